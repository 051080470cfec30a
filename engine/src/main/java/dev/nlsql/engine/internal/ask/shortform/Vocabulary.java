package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.compile.joins.JoinPath;
import dev.nlsql.engine.internal.compile.joins.JoinStep;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables, columns and metrics that the short form can name, under the plain names that the model sees. */
final class Vocabulary {
    private static final Pattern HUMP = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Pattern TABLE_AFFIX =
            Pattern.compile("^(tbl|dim|fact|fct|ref)_|_(list|data|info|table|master|dim|fact)$");
    private static final Pattern ROLE_DEFINITION = Pattern.compile("(?i)the (\\w+) (who|that)\\b[^\\d=<>_]*");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?|(?i:null)");

    private final Snapshot snapshot;
    private final ColumnProfiles profiles;
    private final JoinGraph joins;
    private final BiMap<TableName, String> tableNames = HashBiMap.create();
    private final Map<TableName, Table> tables = new LinkedHashMap<>();
    private final Map<String, Field> fields = new LinkedHashMap<>();
    private final Map<String, Measure> measures = new LinkedHashMap<>();
    private final ListMultimap<TableName, String> termsFor = ArrayListMultimap.create();

    Vocabulary(List<Table> listed, Snapshot snapshot, ColumnProfiles profiles) throws SQLException {
        this.snapshot = snapshot;
        this.profiles = profiles;
        this.joins = JoinGraph.of(snapshot);
        for (Table table : listed) {
            tables.put(table.name(), table);
            tableNames.put(table.name(), unique(plain(table.name().name()), tableNames.values()));
        }
        for (Table table : listed) {
            for (Column column : table.columns()) {
                String name = unique(nameOf(table.name()) + "." + plain(column.name()), fields.keySet());
                kindOf(table, column).ifPresent(kind -> fields.put(name, new Field(table.name(), column, name, kind)));
            }
        }
        for (Metric metric : snapshot.metrics().all()) {
            if (!metric.tables().isEmpty() && tables.containsKey(metric.tables().get(0))) {
                String name = unique(nameOf(metric.tables().get(0)) + "." + plain(metric.name()), measures.keySet());
                measures.put(name, new Measure(metric, name));
            }
        }
        findTermsForTables();
    }

    private static String plain(String name) {
        String words = String.join("_", Word.foldedWords(HUMP.matcher(name).replaceAll(" ")));
        return words.matches("\\p{L}.*") ? words : "x" + words;
    }

    private static String unique(String name, Set<String> taken) {
        return taken.contains(name) ? unique(name + "_", taken) : name;
    }

    /** Shown a foreign key, a small model invents a join or an id. One that holds a code says something, and stays. */
    private Optional<Kind> kindOf(Table table, Column column) {
        ValueKind stored = snapshot.schema().dialect().sampler().valueKind(column);
        Optional<ColumnProfile> profile = profiles.findProfile(table.name(), column.name());
        boolean numeric = stored == ValueKind.INTEGER
                || stored == ValueKind.DECIMAL
                || profile.map(ColumnProfile::typical)
                        .filter(values -> !values.isEmpty() && values.stream().allMatch(NUMBER.asMatchPredicate()))
                        .isPresent();
        boolean id = numeric || stored == ValueKind.UUID || plain(column.name()).endsWith("id");
        if (!column.readable()) {
            return Optional.empty();
        } else if (id && table.keys().primary().equals(List.of(column.name()))) {
            return Optional.of(Kind.ID);
        } else if (id && isReference(table, column)) {
            return Optional.of(Kind.REFERENCE)
                    .filter(kind -> description(table.name(), column).matches("(?is).*\\bnull\\b.*"));
        } else if (stored == ValueKind.TIME
                || column.type().matches("(?i)date(time)?|timestamp")
                || profile.map(ColumnProfile::format).orElse("").startsWith("YYYY-MM-DD")) {
            return Optional.of(Kind.TIME);
        } else if (column.type().matches("(?i)bool(ean)?")) {
            return Optional.of(Kind.BOOLEAN);
        } else if (numeric) {
            return Optional.of(plain(column.name()).matches("(.*_)?id") ? Kind.ID : Kind.NUMBER);
        }
        return Optional.of(Kind.TEXT)
                .filter(kind -> stored == ValueKind.TEXT || !column.labels().isEmpty());
    }

    private boolean isReference(Table table, Column column) {
        return table.keys().foreign().stream()
                .anyMatch(key -> key.columns().contains(column.name()) && tables.containsKey(key.target()));
    }

    Snapshot snapshot() {
        return snapshot;
    }

    List<TableName> tables() {
        return List.copyOf(tables.keySet());
    }

    Table table(TableName name) {
        return requireNonNull(tables.get(name));
    }

    String nameOf(TableName table) {
        return requireNonNull(tableNames.get(table));
    }

    /** A column as the warehouse's SQL and the metrics' formulas spell it. */
    String toSql(Field field) {
        ScopedSchema schema = snapshot.schema();
        return schema.toSql(field.owner()) + "."
                + schema.dialect().quote(field.column().name());
    }

    Optional<TableName> findTable(String name) {
        return Optional.ofNullable(tableNames.inverse().get(name));
    }

    /** A name that a column and a metric share means the column. Its sum is then taken for the metric. */
    Optional<Term> find(String name) {
        return Optional.ofNullable(fields.containsKey(name) ? fields.get(name) : measures.get(name));
    }

    Stream<Field> fields() {
        return fields.values().stream();
    }

    Stream<Field> fields(Kind kind) {
        return fields().filter(field -> field.kind() == kind);
    }

    Stream<Field> fields(TableName table) {
        return fields().filter(field -> field.owner().equals(table));
    }

    Stream<Measure> measures() {
        return measures.values().stream();
    }

    /** The columns of the primary key, whether or not they are listed. */
    List<Field> key(TableName name) {
        Table table = table(name);
        return table.keys().primary().stream()
                .flatMap(column -> table.findColumn(column).stream())
                .map(column -> fields(name)
                        .filter(field -> field.column().equals(column))
                        .findFirst()
                        .orElse(new Field(name, column, nameOf(name) + "." + plain(column.name()), Kind.ID)))
                .toList();
    }

    /** What the model writes in {@code COUNT} for a table's rows: its key, or an id that it does not have. */
    String rowName(TableName table) {
        List<Field> key = key(table);
        return key.size() == 1 ? key.get(0).name() : nameOf(table) + ".id";
    }

    /** The columns by which people know a row of a table: its name or title, or a first and a last name. */
    List<Field> label(TableName table) {
        String noun = String.join("_?", NameWords.split(nameOf(table)));
        return Stream.of(
                        "name|full_?name|" + noun + "s?(_?name)?",
                        "(f|l|first|last|given|family|sur)_?name",
                        "title",
                        isEvent(table) ? "" : ".*name")
                .map(pattern -> fields(table)
                        .filter(field ->
                                field.kind() == Kind.TEXT && field.shortName().matches(pattern))
                        .limit(pattern.contains("first") ? 2 : 1)
                        .sorted(Comparator.comparing(field -> !field.shortName().matches("(f|first|given)_?name")))
                        .toList())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Rows that have a date and link several others, as orders do, are known by their numbers. */
    private boolean isEvent(TableName table) {
        return parents(table).count() > 1 && fields(table).anyMatch(field -> field.kind() == Kind.TIME);
    }

    /** Whether a column is a table's label, and has not been sampled, as the names of people are not. */
    boolean isPersonName(Field field) {
        List<Field> label = label(field.owner());
        return label.contains(field)
                && (label.size() == 2
                        || (profile(field).isEmpty() && snapshot.searchIndex().sharesValues()));
    }

    /** Every value that a column is known to hold, or none if they are not all known. */
    List<String> allValues(Field field) {
        if (!field.column().labels().isEmpty() || !snapshot.searchIndex().sharesValues()) {
            return field.column().labels();
        }
        List<String> documented = notes(field.owner(), field.column()).values();
        return documented.isEmpty()
                ? profile(field)
                        .filter(ColumnProfile::complete)
                        .map(ColumnProfile::typical)
                        .orElse(List.of())
                : documented;
    }

    /** All of a column's values, or for a long list of countries, those that are like a word. */
    Stream<String> valuesLike(Field field, Wording.Token word) {
        return allValues(field).isEmpty()
                        && word.isProperName()
                        && field.shortName().contains("country")
                ? profiles
                        .findSimilarValues(
                                field.owner(),
                                field.column().name(),
                                word.word().written())
                        .stream()
                : allValues(field).stream();
    }

    /** Whether the samples of a column have a value. */
    boolean holds(Field field, String value) {
        return profiles.findSpellings(value).stream()
                .anyMatch(match -> match.table().equals(field.owner())
                        && match.column().equals(field.column().name())
                        && match.value().equals(value));
    }

    Optional<ColumnProfile> profile(Field field) {
        return profiles.findProfile(field.owner(), field.column().name());
    }

    /** The name of a column, and then its synonyms. */
    List<String> namesOf(Field field) {
        ColumnNotes notes = notes(field.owner(), field.column());
        return Streams.concat(
                        Stream.of(field.shortName()), Stream.ofNullable(notes.displayName()), notes.synonyms().stream())
                .toList();
    }

    List<String> namesOf(TableName table) {
        String bare = TABLE_AFFIX.matcher(nameOf(table)).replaceAll("");
        return Streams.concat(
                        Stream.of(nameOf(table)),
                        Stream.of(bare).filter(name -> !tableNames.containsValue(name)),
                        snapshot.notes().forTable(table).synonyms().stream(),
                        termsFor.get(table).stream())
                .toList();
    }

    /** "Rider: the member who took a ride" gives the members another name, and a definition with a condition does not. */
    private void findTermsForTables() {
        for (var term : snapshot.notes().glossary()) {
            Matcher noun = ROLE_DEFINITION.matcher(term.definition());
            if (noun.matches()) {
                tableNames.forEach((table, name) -> {
                    if (Stems.of(name).equals(Stems.of(noun.group(1)))) {
                        termsFor.put(table, term.term());
                    }
                });
            }
        }
    }

    /** Whether the words for a metric may as well mean a table or a column, as "orders" may. */
    boolean isAlsoTableOrColumn(String name) {
        return Stream.concat(
                        tables.keySet().stream().flatMap(table -> namesOf(table).stream()),
                        fields().map(Field::shortName))
                .anyMatch(other -> Stems.of(other).equals(Stems.of(name)));
    }

    String description(TableName table, Column column) {
        return Objects.requireNonNullElse(notes(table, column).description(), Strings.nullToEmpty(column.comment()));
    }

    String description(TableName table) {
        return Objects.requireNonNullElse(
                snapshot.notes().forTable(table).description(),
                Strings.nullToEmpty(table(table).comment()));
    }

    /** What the catalog asks of every query on these tables. */
    List<String> rules() {
        ResolvedNotes notes = snapshot.notes();
        return Streams.concat(
                        Stream.ofNullable(notes.instructions()),
                        notes.rules().stream(),
                        tables.keySet().stream().flatMap(table -> notes.forTable(table).rules().stream()))
                .toList();
    }

    private ColumnNotes notes(TableName table, Column column) {
        return snapshot.notes().forTable(table).forColumn(column.name());
    }

    /** The ways that the compile step would choose among to join one table to another. */
    List<JoinPath> paths(TableName from, TableName to) {
        return joins.findPaths(Set.of(from), to);
    }

    /** Whether a row of the first table has at most one row of the second. */
    boolean reachesOne(TableName from, TableName to) {
        return from.equals(to) || paths(from, to).stream().anyMatch(JoinPath::isToOne);
    }

    /** The listed tables that a table refers to. */
    Stream<TableName> parents(TableName table) {
        return joins.stepsFrom(table).stream()
                .filter(JoinStep::forward)
                .map(JoinStep::to)
                .filter(parent -> !parent.equals(table) && tables.containsKey(parent));
    }
}
