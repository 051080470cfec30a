package dev.nlsql.engine.internal.mining.parse;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Suppliers;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.sampling.sensitive.SensitiveNames;
import dev.nlsql.catalog.internal.sampling.sensitive.ShareableProfiles;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.mining.parse.FromScope.RowSet;
import dev.nlsql.engine.internal.mining.parse.FromScope.Source;
import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.sf.jsqlparser.schema.Column;
import org.jspecify.annotations.Nullable;

/** Decides which tables a statement's names mean, and which of its constants may be kept. It is for one thread. */
public final class MinedNames {
    /** Numbers that convert units or make percentages. */
    private static final Pattern FACTOR = Pattern.compile("(10*|12|24|52|60|365|1024|3600|86400|\\d)(\\.0*)?|0?\\.0*1");

    private static final int MAX_VERDICTS = 20_000;

    private final ScopedSchema schema;
    private final ResolvedNotes notes;
    private final boolean sharesValues;
    private final ShareableProfiles shareable;
    private final ListMultimap<String, Table> tablesByName;
    private final Supplier<Set<String>> columnNames;
    private final Set<String> nameWords;
    private final Map<TableName, Source> sources = new HashMap<>();
    private final Map<List<Object>, String> spellings = new HashMap<>();
    private final Map<List<Object>, Boolean> privateColumns = new HashMap<>();
    private final Map<List<Object>, Boolean> verdicts = new HashMap<>();

    /** {@code sharesValues} is whether {@code nlsql.share} allows any stored value to be shown. */
    public MinedNames(ScopedSchema schema, ResolvedNotes notes, boolean sharesValues) {
        this.schema = schema;
        this.notes = notes;
        this.sharesValues = sharesValues;
        this.shareable = new ShareableProfiles(ColumnProfiles.NONE, notes, "");
        this.columnNames = Suppliers.memoize(() -> schema.whole().tables().stream()
                .flatMap(table -> table.columnNames().stream())
                .map(FromScope::key)
                .collect(Collectors.toSet()));
        this.tablesByName = Multimaps.index(
                schema.whole().tables(), table -> FromScope.key(table.name().name()));
        Splitter words =
                Splitter.on(CharMatcher.forPredicate(StatementShape::isInWord).negate());
        this.nameWords = schema.visible().tables().stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.name().schema(), table.name().name()), table.columnNames().stream()))
                .flatMap(name -> words.splitToStream(name.toLowerCase(Locale.ROOT)))
                .collect(Collectors.toSet());
    }

    /** Whether a word in lower case is the name of something in scope, or a part of such a name. */
    boolean isWordOfName(String word) {
        return nameWords.contains(word);
    }

    ScopedSchema schema() {
        return schema;
    }

    /** Finds a table in scope. Hidden tables take part in the search, so that a namesake is not taken for one. */
    Optional<Table> findTable(@Nullable String schemaName, String name) {
        List<Table> all = tablesByName.get(FromScope.key(name));
        Stream<String> path =
                schemaName == null ? schema.searchPath().stream() : Stream.of(FromScope.unquote(schemaName));
        List<Table> found = path.map(one -> all.stream()
                        .filter(table -> table.name().schema().equalsIgnoreCase(one))
                        .toList())
                .filter(tables -> !tables.isEmpty())
                .findFirst()
                .orElse(schemaName == null ? all : List.of());
        if (found.size() > 1) {
            String spelt = name.equals(FromScope.unquote(name)) ? FromScope.key(name) : FromScope.unquote(name);
            found = found.stream()
                    .filter(table -> table.name().name().equals(spelt))
                    .toList();
        }
        return found.size() == 1
                ? schema.visible().findTable(found.get(0).name()).filter(table -> !table.system())
                : Optional.empty();
    }

    Source sourceOf(Table table) {
        return sources.computeIfAbsent(table.name(), name -> {
            Map<String, Stored> columns = new LinkedHashMap<>();
            table.columns().forEach(column -> columns.put(FromScope.key(column.name()), new Stored("", table, column)));
            // Of two columns that differ only in letter case, neither can be told from the other.
            columns.keySet()
                    .removeIf(key -> columns.size() < table.columns().size()
                            && table.columnNames().stream()
                                            .filter(key::equalsIgnoreCase)
                                            .count()
                                    > 1);
            return new Source("", columns, new RowSet(List.of(table), List.of()));
        });
    }

    /** Whether a word in double quotes that names no column in scope is text. It is not if it may be a hidden column. */
    boolean isText(Column name) {
        Grammar grammar = schema.dialect().language().grammar();
        return grammar.has(Trait.QUOTED_TEXT)
                && name.getTableName() == null
                && name.getColumnName().startsWith("\"")
                && !columnNames.get().contains(FromScope.key(name.getColumnName()));
    }

    String toSql(Stored stored) {
        return spellings.computeIfAbsent(
                keyOf(stored),
                key -> schema.toSql(stored.table().name()) + "."
                        + schema.dialect().quote(stored.column().name()));
    }

    /** Whether a constant that is compared with a column is one that a hosted model could be shown of that column. */
    boolean mayKeep(String value, Stored compared) {
        if (!sharesValues || privateColumns.computeIfAbsent(keyOf(compared), key -> isPrivate(compared))) {
            return false;
        }
        if (verdicts.size() > MAX_VERDICTS) {
            verdicts.clear();
        }
        return verdicts.computeIfAbsent(
                List.of(keyOf(compared), value),
                key -> shareable.allows(
                        compared.table().name(), compared.column().name(), value));
    }

    /** The same for a constant that is compared with no column. */
    boolean mayKeep(String value) {
        return FACTOR.matcher(value).matches() || (sharesValues && shareable.allows(value));
    }

    private boolean isPrivate(Stored stored) {
        String column = stored.column().name();
        Boolean sample = notes.forTable(stored.table().name()).forColumn(column).sample();
        return sample != null
                ? !sample
                : stored.table().rowSecurity()
                        || new SensitiveNames(stored.table().name().name())
                                .isSensitive(column, schema.dialect().sampler().valueKind(stored.column()));
    }

    private static List<Object> keyOf(Stored stored) {
        return List.of(stored.table().name(), stored.column().name());
    }
}
