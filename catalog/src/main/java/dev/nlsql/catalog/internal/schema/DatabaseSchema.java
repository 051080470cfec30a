package dev.nlsql.catalog.internal.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A warehouse's tables, columns and keys at one moment. It is immutable, so any thread may read it. */
public final class DatabaseSchema {
    private final List<Table> tables;
    private final Map<TableName, Table> byName = new HashMap<>();
    private volatile @Nullable JoinPaths joins;

    public DatabaseSchema(List<Table> tables) {
        this.tables = List.copyOf(tables);
        tables.forEach(table -> byName.put(table.name(), table));
    }

    /**
     * Returns this schema with more foreign keys, which must come most reliable first. A key is left out if it names
     * something that is not here, or if its columns already have a key.
     */
    public DatabaseSchema withRelationships(List<Relationship> relationships) {
        Map<TableName, List<Relationship>> byTable =
                relationships.stream().collect(Collectors.groupingBy(Relationship::table));
        return new DatabaseSchema(tables.stream()
                .map(table -> withRelationships(table, byTable.getOrDefault(table.name(), List.of())))
                .toList());
    }

    private Table withRelationships(Table table, List<Relationship> added) {
        Keys keys = table.keys();
        List<ForeignKey> foreign = new ArrayList<>(keys.foreign());
        for (Relationship relationship : added) {
            ForeignKey key = relationship.key();
            // People may give one column several targets, but an inferred key is added only to columns that have none.
            Predicate<ForeignKey> covers = known -> known.columns().equals(key.columns())
                    && (key.isInferred() || known.target().equals(key.target()));
            if (hasColumnsOf(table, key) && foreign.stream().noneMatch(covers)) {
                foreign.add(key);
            }
        }
        Keys extended = new Keys(keys.primary(), keys.unique(), foreign);
        return added.isEmpty() ? table : table.withColumnsAndKeys(table.columns(), extended);
    }

    private boolean hasColumnsOf(Table table, ForeignKey key) {
        return table.columnNames().containsAll(key.columns())
                && findTable(key.target())
                        .filter(target -> target.columnNames().containsAll(key.targetColumns()))
                        .isPresent();
    }

    /** The graph is built at first use, since most schemas are never asked for it. */
    public JoinPaths joins() {
        JoinPaths built = joins;
        if (built == null) {
            built = new JoinPaths(tables);
            joins = built;
        }
        return built;
    }

    public List<Table> tables() {
        return tables;
    }

    public Optional<Table> findTable(TableName name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Finds the table that an unqualified name means: the first of that name along the search path. */
    public Optional<Table> findOnSearchPath(String name, List<String> searchPath) {
        return searchPath.stream()
                .flatMap(schema -> findTable(new TableName(schema, name)).stream())
                .findFirst();
    }
}
