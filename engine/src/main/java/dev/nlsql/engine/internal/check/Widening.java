package dev.nlsql.engine.internal.check;

import dev.nlsql.catalog.internal.Catalog;
import dev.nlsql.catalog.internal.Column;
import dev.nlsql.catalog.internal.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.about.SchemaTables;
import dev.nlsql.engine.internal.dialect.Dialect;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.guard.Guard.Admitted;
import dev.nlsql.engine.internal.run.BoundSql.Premise;
import dev.nlsql.engine.internal.run.ReadOnlyScope;
import dev.nlsql.engine.internal.run.StructureChanged;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Trait;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Keeps a {@code *} or a whole row from reading a column outside the scope that its table gained after the check.
 *
 * <p>The window is not small: a query that waits for a migration's lock runs right after it, and a repeatable-read
 * transaction lists the old columns while it reads the new. So the warehouse describes the table in the query's own
 * scope, which on PostgreSQL, SQLite and DuckDB also keeps the table as it is until the query has run.
 */
public final class Widening {
    private Widening() {}

    /** None where the scope names no column, or the query names each one that it reads. */
    public static List<Premise> premises(Admitted query, Schema schema) {
        if (!namesColumns(schema) || !mayReadWholeRows(query, schema.dialect())) {
            return List.of();
        }
        return query.tables().stream()
                .filter(table -> !schema.hidesColumnsOf(table) && !SchemaTables.anyAmong(List.of(table)))
                .<Premise>map(table -> scope -> verify(table, schema, scope))
                .toList();
    }

    private static boolean namesColumns(Schema schema) {
        return Stream.concat(
                        schema.scope().excludes().stream(),
                        schema.scope().includes().stream().flatMap(List::stream))
                .anyMatch(glob -> glob.indexOf('.') != glob.lastIndexOf('.'));
    }

    private static boolean mayReadWholeRows(Admitted query, Dialect dialect) {
        return dialect.language().grammar().has(Trait.WHOLE_ROWS)
                || query.bindings()
                        .selects()
                        .flatMap(select -> select.items().stream())
                        .anyMatch(item -> item.value() instanceof Expr.Star);
    }

    private static void verify(Table table, Schema schema, ReadOnlyScope scope) throws SQLException {
        List<Column> added = columnsNow(table, schema, scope).stream()
                .filter(name -> table.columnNames().stream().noneMatch(name::equalsIgnoreCase))
                .map(name -> new Column(name, "", true, null, List.of(), true))
                .toList();
        if (added.isEmpty()) {
            return;
        }
        Catalog widened = new Catalog(schema.whole().tables().stream()
                .map(other -> other.name().equals(table.name()) ? widened(other, added) : other)
                .toList());
        if (schema.scope()
                .apply(widened)
                .table(table.name())
                .filter(visible -> visible.columns().containsAll(added))
                .isEmpty()) {
            throw new StructureChanged(schema.spell(table.name()));
        }
    }

    private static Table widened(Table table, List<Column> added) {
        return table.with(
                Stream.concat(table.columns().stream(), added.stream()).toList(), table.keys());
    }

    private static List<String> columnsNow(Table table, Schema schema, ReadOnlyScope scope) throws SQLException {
        Dialect dialect = schema.dialect();
        try {
            return dialect.describe(scope, "SELECT * FROM " + schema.spell(table.name()));
        } catch (SQLException e) {
            // Some warehouses list only the columns that are granted, and refuse a star by themselves.
            if (!dialect.resolves()
                    && dialect.fault(e, null)
                            .filter(fault -> fault.code() == ErrorCode.REFUSED)
                            .isPresent()) {
                return List.of();
            }
            throw e;
        }
    }
}
