package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.JoinPaths;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.sql.Trait;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A warehouse's schema as one role and search path see it, and the part of it that is in scope.
 *
 * @param database the current one, which a three-part name must start with
 * @param whole for resolving names as the warehouse would; never shown to a model or a user
 * @param visible the part in scope
 * @param unmatchedExclusions the scope's exclusions that match nothing
 */
public record ScopedSchema(
        Dialect dialect,
        String database,
        List<String> searchPath,
        Routines routines,
        DatabaseSchema whole,
        Scope scope,
        DatabaseSchema visible,
        List<String> unmatchedExclusions) {

    /** Throws {@link IllegalArgumentException} if the scope is malformed. */
    public static ScopedSchema of(Dialect dialect, List<String> searchPath, SchemaScanner.Scan scan, Scope scope) {
        DatabaseSchema whole = scan.catalog();
        DatabaseSchema visible = scope.apply(whole);
        List<String> unmatched = scope.unmatchedExclusions(whole);
        return new ScopedSchema(dialect, "", searchPath, scan.routines(), whole, scope, visible, unmatched);
    }

    public ScopedSchema withDatabase(String current) {
        return new ScopedSchema(dialect, current, searchPath, routines, whole, scope, visible, unmatchedExclusions);
    }

    public ScopedSchema withSearchPath(List<String> path) {
        return new ScopedSchema(dialect, database, path, routines, whole, scope, visible, unmatchedExclusions);
    }

    /** Adds joins that people wrote, or that were inferred, among the tables in scope. */
    public ScopedSchema withJoins(List<Relationship> joins) {
        return joins.isEmpty() ? this : withVisible(visible.withRelationships(joins));
    }

    /** Replaces the description of the tables in scope. */
    public ScopedSchema withVisible(DatabaseSchema inScope) {
        return new ScopedSchema(dialect, database, searchPath, routines, whole, scope, inScope, unmatchedExclusions);
    }

    /** Finds and names tables as the catalog does. */
    public TableLookup tableLookup() {
        return new TableLookup(whole, visible, searchPath);
    }

    /** Whether a table in scope has columns that are not. */
    public boolean hidesColumnsOf(Table table) {
        return whole.findTable(table.name()).orElse(table).columns().size()
                > table.columns().size() + searchColumns(table).size();
    }

    /** The columns of a full-text table that a star leaves out. They tell nothing that its others do not. */
    public List<String> searchColumns(Table table) {
        if (!dialect.language().grammar().has(Trait.FULL_TEXT_COLUMNS)) {
            return List.of();
        }
        List<String> unreadable = whole.findTable(table.name()).orElse(table).columns().stream()
                .filter(column -> !column.readable())
                .map(Column::name)
                .toList();
        return unreadable.contains(table.name().name()) ? unreadable : List.of();
    }

    /** Whether a column of this name would be outside the scope, if the table had one. */
    public boolean wouldHide(Table table, String column) {
        Column added = new Column(column, "", true, null, List.of(), true);
        DatabaseSchema widened = new DatabaseSchema(whole.tables().stream()
                .map(other -> other.name().equals(table.name())
                        ? other.withColumnsAndKeys(
                                Stream.concat(other.columns().stream(), Stream.of(added))
                                        .toList(),
                                other.keys())
                        : other)
                .toList());
        return scope.apply(widened)
                .findTable(table.name())
                .filter(found -> found.columns().contains(added))
                .isEmpty();
    }

    /** Whether the scope has a pattern for columns, and not only for whole tables. */
    public boolean namesColumns() {
        return Stream.concat(
                        scope.excludes().stream(), scope.includes().stream().flatMap(List::stream))
                .anyMatch(glob -> glob.indexOf('.') != glob.lastIndexOf('.'));
    }

    /** Whether the table, or any of its columns, is outside the scope. */
    public boolean hidesAnyOf(Table table) {
        return visible().findTable(table.name()).map(this::hidesColumnsOf).orElse(true);
    }

    /** Returns the shortest way to write a table's name in SQL. */
    public String toSql(TableName table) {
        Optional<Table> found = whole.findOnSearchPath(table.name(), searchPath);
        boolean onPath = found.isPresent() && found.get().name().equals(table);
        return (onPath ? "" : dialect.quote(table.schema()) + ".") + dialect.quote(table.name());
    }

    /** Writes a join's condition, between tables that the query calls {@code from} and {@code to}. */
    public String toSql(JoinPaths.Step step, String from, String to) {
        return IntStream.range(0, step.fromColumns().size())
                .mapToObj(i -> to + "." + dialect.quote(step.toColumns().get(i)) + " = " + from + "."
                        + dialect.quote(step.fromColumns().get(i)))
                .collect(Collectors.joining(" AND "));
    }

    /** Writes the {@code JOIN} clauses along a path, from a table that the query calls {@code start}. */
    public String toSql(List<JoinPaths.Step> path, String start) {
        StringBuilder joins = new StringBuilder();
        String from = start;
        for (JoinPaths.Step step : path) {
            String to = toSql(step.to());
            joins.append(" JOIN ").append(to).append(" ON ").append(toSql(step, from, to));
            from = to;
        }
        return joins.toString().strip();
    }
}
