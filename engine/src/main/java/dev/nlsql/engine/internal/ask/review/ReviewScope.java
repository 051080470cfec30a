package dev.nlsql.engine.internal.ask.review;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.CachedTranslation.SampledColumn;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.cache.QuotedSamples;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which records of questions one statement may show. Anyone sees their own. A curator also sees a colleague's
 * if they could have asked it themselves: its tenant is theirs to curate, and they may read its tables, its columns and
 * the rows that its values may come from.
 */
public final class ReviewScope {
    private final Snapshot snapshot;
    private final SqlChecker checker;
    private final boolean curator;
    private final Colleagues colleagues;
    private final Map<String, Table> tablesByName;
    private final boolean hidesNothing;
    private final Map<Item, Boolean> decided = new HashMap<>();

    /**
     * A record of a question.
     *
     * @param logins whose it is
     * @param group as in {@link Colleagues}
     * @param text all that it says, but for its SQL
     * @param tables those that its SQL read at the time, as {@code schema.table}
     */
    public record Item(
            Set<String> logins,
            @Nullable String identity,
            @Nullable String group,
            String text,
            List<String> queries,
            List<String> tables) {
        static Item of(CachedTranslation cached) {
            CachedTranslation.Query query = cached.query();
            return of(
                    requireNonNull(cached.readers()),
                    String.join("\n", cached.steps()),
                    Stream.ofNullable(cached.sql()),
                    query == null ? List.of() : query.tables());
        }

        static Item of(ReplacedSql one) {
            return of(
                    one.readers(),
                    String.join("\n", one.steps()) + "\n" + one.reason(),
                    Stream.concat(Stream.of(one.oldSql()), Stream.ofNullable(one.newSql())),
                    one.tables());
        }

        private static Item of(
                CachedTranslation.Readers readers, String text, Stream<String> queries, List<TableName> tables) {
            return new Item(
                    readers.lastDays().keySet(),
                    readers.identity(),
                    readers.group(),
                    text,
                    queries.toList(),
                    tables.stream().map(TableName::toString).toList());
        }
    }

    public ReviewScope(Snapshot snapshot, SqlChecker checker, boolean curator) {
        this.snapshot = snapshot;
        this.checker = checker;
        this.curator = curator;
        this.colleagues = snapshot.session().tenant().colleagues();
        List<Table> whole = snapshot.schema().whole().tables();
        this.tablesByName = whole.stream()
                .collect(Collectors.toMap(table -> table.name().toString(), table -> table, (first, second) -> first));
        this.hidesNothing = whole.stream()
                .allMatch(table -> table.system() || !snapshot.schema().hidesAnyOf(table));
    }

    public boolean isCurator() {
        return curator;
    }

    /** Whether no colleague can have been shown a value that this viewer may not read. */
    public boolean seesEverything() {
        return hidesNothing && snapshot.schema().dialect().listsUnreadableTables() && !colleagues.rowsFiltered();
    }

    /** {@code quoted} is where a record's constants may come from, or null if that is not known. */
    boolean mayReadSources(Item item, @Nullable List<SampledColumn> quoted) {
        QuotedSamples samples = new QuotedSamples(snapshot);
        return seesEverything()
                || (quoted == null
                        ? isOwn(item)
                        : isOwn(item) ? samples.mayReadColumns(quoted) : samples.mayRead(quoted));
    }

    /** What was taught holds no more than its author wrote, so only its names count, as they do for a proposal. */
    boolean mayReadTaught(Item item) {
        String all =
                item.text() + "\n" + String.join("\n", item.queries()) + "\n" + Strings.nullToEmpty(item.identity());
        return (isOwn(item)
                        || (curator && (isSameTenant(item) || snapshot.viewer().identity() == null)))
                && !snapshot.resolution().scopeFilter().revealsHiddenName(all);
    }

    public boolean mayRead(Item item) throws SQLException {
        Boolean known = decided.get(item);
        if (known == null) {
            known = mayReadTaught(item) && mayReadData(item);
            decided.put(item, known);
        }
        return known;
    }

    private boolean mayReadData(Item item) throws SQLException {
        List<Table> tables = new ArrayList<>();
        boolean resolved = !item.queries().isEmpty();
        for (String name : item.tables()) {
            Table table = tablesByName.get(name);
            if (table == null) {
                resolved = false;
            } else if (snapshot.schema().visible().findTable(table.name()).isEmpty()) {
                return false;
            } else {
                tables.add(table);
            }
        }
        for (String sql : item.queries()) {
            CompileResult compiled = SqlCompiler.compile(sql, snapshot);
            if (compiled instanceof CompileResult.Denied) {
                return false;
            }
            try {
                Guard.Admitted query = checker.admit(
                        compiled instanceof CompileResult.Compiled written ? written.sql() : sql, snapshot.schema());
                tables.addAll(query.tables());
                resolved &= query.unresolved() == null;
            } catch (Fault fault) {
                if (snapshot.resolution()
                        .scopeFilter()
                        .mayReachOutsideScope(sql, fault.code().error(""))) {
                    return false;
                }
                resolved = false;
            }
        }
        return isOwn(item) || seesWhatItsAskerSaw(item, tables, resolved);
    }

    /** {@code resolved} says that the tables are all that it is about, which is not known where a question failed. */
    private boolean seesWhatItsAskerSaw(Item item, List<Table> tables, boolean resolved) {
        if (isSameTenant(item) && item.group() != null && item.group().equals(colleagues.group())) {
            return tables.stream().noneMatch(table -> colleagues.isPersonal(table) && colleagues.mayMissRowsOf(table));
        }
        // Under another tenant's search path, the same names may lead to other tables.
        if (!isSameTenant(item) && item.tables().isEmpty() && !hidesNothing) {
            return false;
        }
        return resolved
                ? tables.stream().noneMatch(colleagues::mayMissRowsOf)
                : snapshot.schema().dialect().listsUnreadableTables() && !colleagues.rowsFiltered();
    }

    private boolean isOwn(Item item) {
        return isSameTenant(item) && item.logins().contains(snapshot.viewer().login());
    }

    private boolean isSameTenant(Item item) {
        return Objects.equals(item.identity(), snapshot.viewer().identity());
    }

    /** Who else asks a question is for curators to know. */
    Set<String> visibleLogins(Set<String> logins) {
        return curator
                ? logins
                : Sets.intersection(logins, Set.of(snapshot.viewer().login()));
    }
}
