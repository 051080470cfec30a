package dev.nlsql.engine.internal.compile.joins;

import com.google.common.base.Suppliers;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Name;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Supplier;

/**
 * The tables in scope, and the declared, written and inferred references between them. Thread-safe. Each index is built
 * when it is first needed, so SQL that leaves out no table pays for none.
 */
public final class JoinGraph {
    private static final int MAX_CACHED_SEARCHES = 2_000;

    private final ScopedSchema schema;
    private final Supplier<ListMultimap<String, Table>> tablesByName;
    private final Supplier<ListMultimap<TableName, JoinStep>> steps;
    private final Supplier<ListMultimap<String, JoinStep>> stepsByRole;
    private final Map<List<Object>, List<JoinPath>> searches = CacheBuilder.newBuilder()
            .maximumSize(MAX_CACHED_SEARCHES)
            .<List<Object>, List<JoinPath>>build()
            .asMap();

    public JoinGraph(ScopedSchema schema, BiPredicate<TableName, ForeignKey> preferred) {
        this.schema = schema;
        this.tablesByName = Suppliers.memoize(() -> Multimaps.index(
                schema.whole().tables(), table -> lookupKey(table.name().name())));
        this.steps = Suppliers.memoize(() -> indexSteps(preferred));
        this.stepsByRole = Suppliers.memoize(this::indexRoles);
    }

    public static JoinGraph of(Snapshot snapshot) throws SQLException {
        return snapshot.memo().get(JoinGraph.class, "", () -> new JoinGraph(snapshot.schema(), snapshot::isPreferred));
    }

    private ListMultimap<TableName, JoinStep> indexSteps(BiPredicate<TableName, ForeignKey> preferred) {
        ImmutableListMultimap.Builder<TableName, JoinStep> index = ImmutableListMultimap.builder();
        for (Table table : schema.visible().tables()) {
            for (ForeignKey key : new LinkedHashSet<>(table.keys().foreign())) {
                TableReference reference =
                        TableReference.of(table, key, table(key.target()), preferred.test(table.name(), key));
                index.put(table.name(), new JoinStep(reference, true));
                index.put(key.target(), new JoinStep(reference, false));
            }
        }
        return index.build();
    }

    private ListMultimap<String, JoinStep> indexRoles() {
        ImmutableListMultimap.Builder<String, JoinStep> index = ImmutableListMultimap.builder();
        steps.get().values().stream()
                .filter(JoinStep::forward)
                .forEach(step -> step.reference().roleNames().forEach(role -> index.put(role, step)));
        return index.build();
    }

    ScopedSchema schema() {
        return schema;
    }

    String lookupKey(String name) {
        return schema.dialect().language().grammar().lookupKey(name);
    }

    /** Returns the part in scope of a table that is known to be in scope. */
    Table table(TableName name) {
        return schema.visible().findTable(name).orElseThrow();
    }

    /** Finds the table in scope that a name in SQL means, given as {@link Name#parts}, with or without its schema. */
    public Optional<Table> findTable(List<String> parts) {
        List<Table> named = tablesByName.get().get(parts.get(parts.size() - 1));
        List<String> schemas = parts.size() > 1 ? List.of(parts.get(parts.size() - 2)) : schema.searchPath();
        return schemas.stream()
                .flatMap(name -> named.stream()
                        .filter(table -> lookupKey(table.name().schema()).equals(lookupKey(name))))
                .findFirst()
                .flatMap(table -> schema.visible().findTable(table.name()));
    }

    /** Finds the stored name of a table's column. */
    Optional<String> findColumn(Table table, String word) {
        return table.columnNames().stream()
                .filter(column -> lookupKey(column).equals(word))
                .findFirst();
    }

    public List<JoinStep> stepsFrom(TableName table) {
        return steps.get().get(table);
    }

    /**
     * Returns the path to take from any of the starts to another table. There are several if the user must choose, and
     * none if no keys lead there.
     */
    public List<JoinPath> findPaths(Set<TableName> starts, TableName target) {
        return PathRanking.best(findCandidates(starts, target), Set.of());
    }

    /**
     * Returns the paths that one word of a qualifier may mean, as {@link #findPaths(Set, TableName)} does. The word is a
     * table's name, or else a {@link TableReference#role role}.
     */
    public List<JoinPath> findPaths(Set<TableName> starts, String word) {
        return PathRanking.best(findCandidates(starts, word), Set.of());
    }

    List<JoinPath> findCandidates(Set<TableName> starts, TableName target) {
        return searches.computeIfAbsent(
                List.of(starts, target), any -> new PathSearch(this, starts, Set.of(target)).candidates());
    }

    List<JoinPath> findCandidates(Set<TableName> starts, String word) {
        return findTables(word).stream().anyMatch(table -> !starts.contains(table))
                ? findTables(word).stream()
                        .flatMap(table -> findCandidates(starts, table).stream())
                        .toList()
                : searches.computeIfAbsent(List.of(starts, word), any -> searchForRole(starts, word));
    }

    /** Returns the table of that name on the search path, or else those in scope in any schema. */
    List<TableName> findTables(String word) {
        return findTable(List.of(word))
                .map(table -> List.of(table.name()))
                .orElseGet(() -> tablesByName.get().get(word).stream()
                        .map(Table::name)
                        .filter(name -> schema.visible().findTable(name).isPresent())
                        .toList());
    }

    public boolean isTableOrRole(String word) {
        return !findTables(word).isEmpty() || stepsByRole.get().containsKey(TableReference.fold(word));
    }

    /** A role is that of a start if one has it, and otherwise that of the first table on the way that does. */
    private List<JoinPath> searchForRole(Set<TableName> starts, String role) {
        ListMultimap<TableName, JoinStep> byOwner =
                Multimaps.index(stepsByRole.get().get(TableReference.fold(role)), JoinStep::from);
        List<JoinPath> own = byOwner.values().stream()
                .filter(step -> starts.contains(step.from()))
                .map(step -> new JoinPath(List.of(step)))
                .toList();
        return !own.isEmpty()
                ? own
                : new PathSearch(this, starts, byOwner.keySet())
                        .candidates().stream()
                                .flatMap(path -> byOwner.get(path.to()).stream().map(path::then))
                                .toList();
    }
}
