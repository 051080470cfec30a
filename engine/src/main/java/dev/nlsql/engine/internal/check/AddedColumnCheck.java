package dev.nlsql.engine.internal.check;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.check.guard.SchemaTables;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.BoundSql.Precondition;
import dev.nlsql.engine.internal.warehouse.SchemaChangedException;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * Keeps a {@code *} or a whole row from reading a column outside the scope that its table gained after the check.
 *
 * <p>This is not a narrow race: a query that waits for a migration's lock runs right after it, and a repeatable-read
 * transaction lists the old columns while it reads the new. So the warehouse describes the table in the query's own
 * transaction, which on PostgreSQL, SQLite and DuckDB also keeps the table as it is until the query has run.
 */
public final class AddedColumnCheck {
    private AddedColumnCheck() {}

    /** Returns what must hold when the query runs: nothing if the scope names no column or the query has no star. */
    public static List<Precondition> preconditions(Admitted query, ScopedSchema schema) {
        if (!schema.namesColumns() || !mayReadWholeRows(query, schema.dialect())) {
            return List.of();
        }
        return query.tables().stream()
                .filter(table -> !schema.hidesColumnsOf(table) && !SchemaTables.anyAmong(List.of(table)))
                .<Precondition>map(table -> session -> requireNoHiddenColumnAdded(table, schema, session))
                .toList();
    }

    private static boolean mayReadWholeRows(Admitted query, Dialect dialect) {
        return dialect.language().grammar().has(Trait.WHOLE_ROWS)
                || query.bindings()
                        .selects()
                        .flatMap(select -> select.items().stream())
                        .anyMatch(item -> item.value() instanceof Expr.Star);
    }

    private static void requireNoHiddenColumnAdded(Table table, ScopedSchema schema, ReadOnlySession session)
            throws SQLException {
        if (currentColumns(table, schema, session).stream()
                .filter(name -> table.columnNames().stream().noneMatch(name::equalsIgnoreCase))
                .anyMatch(name -> schema.wouldHide(table, name))) {
            throw new SchemaChangedException(schema.toSql(table.name()));
        }
    }

    private static List<String> currentColumns(Table table, ScopedSchema schema, ReadOnlySession session)
            throws SQLException {
        Dialect dialect = schema.dialect();
        try {
            return dialect.describe(session, "SELECT * FROM " + schema.toSql(table.name()));
        } catch (SQLException e) {
            // Some warehouses list only the columns that are granted, and refuse a star by themselves.
            Optional<ErrorCode> code = dialect.canResolve()
                    ? Optional.empty()
                    : dialect.toFault(e, null).map(Fault::code);
            if (code.equals(Optional.of(ErrorCode.REFUSED))) {
                return List.of();
            }
            throw e;
        }
    }
}
