package dev.nlsql.engine.internal.verify;

import com.google.common.collect.Comparators;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.AddedColumnCheck;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.check.guard.SchemaTables;
import dev.nlsql.engine.internal.compile.DialectPass;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One query's probes. They pass the same checks as any SQL, run as it does, and share a budget of time. None runs where
 * the warehouse may bill for it.
 */
final class WarehouseProber implements Prober {
    private static final int MAX_PROBES = 16;
    private static final Duration BUDGET = Duration.ofSeconds(3);
    private static final Duration MAX_PER_PROBE = Duration.ofSeconds(2);

    /** After these the connection, or the caller's transaction, is lost, which the caller must be told. */
    private static final Pattern FATAL_STATES = Pattern.compile("(08|25|40|57P).*");

    private static final FetchOptions FIRST_ROWS = new FetchOptions(MAX_ROWS, 0, ResultSet.TYPE_FORWARD_ONLY);

    private final Warehouse warehouse;
    private final SqlChecker checker;
    private final ScopedSchema schema;
    private final Execution execution;
    private final Map<String, Optional<Grid>> results = new HashMap<>();
    private final boolean shortOfTime;
    private Duration left;

    WarehouseProber(Warehouse warehouse, SqlChecker checker, ScopedSchema schema, Execution execution) {
        this.warehouse = warehouse;
        this.checker = checker;
        this.schema = schema;
        this.execution = execution;
        // A probe can take as long as the query, which must still have time to run.
        this.left = Comparators.min(scaled(BUDGET), execution.remaining().dividedBy(4));
        this.shortOfTime = !left.equals(scaled(BUDGET));
    }

    private Duration scaled(Duration usual) {
        return usual.multipliedBy(schema.dialect().probeTimeFactor());
    }

    /** Whether a statement with more time might have learned more. */
    boolean wasHurried() {
        return shortOfTime && (left.toMillis() <= 0 || results.containsValue(Optional.empty()));
    }

    @Override
    public Optional<Grid> probe(String sql) throws SQLException {
        if (results.isEmpty() && left.toMillis() > 0 && schema.dialect().isOrMayBeBilled(warehouse, execution)) {
            left = Duration.ZERO;
        }
        if (!results.containsKey(sql) && results.size() < MAX_PROBES && left.toMillis() > 0) {
            execution.progress("Checking the query against the data");
            execution.publish(new ProbeStarted(sql));
            results.put(sql, runWithinBudget(sql));
        }
        return results.getOrDefault(sql, Optional.empty());
    }

    @Override
    public Optional<String> viewDefinition(TableName view) throws SQLException {
        try {
            return warehouse.read(
                    execution, session -> schema.dialect().newScanner().viewDefinition(session, view));
        } catch (SQLException e) {
            schema.dialect().rethrowUnlessFault(e);
            return Optional.empty();
        }
    }

    private Optional<Grid> runWithinBudget(String sql) throws SQLException {
        long start = System.nanoTime();
        try {
            return checkAndRun(sql);
        } catch (SQLException e) {
            execution.checkpoint();
            if (FATAL_STATES.matcher(String.valueOf(e.getSQLState())).matches()) {
                schema.dialect().rethrowUnlessFault(e);
            }
            return Optional.empty();
        } finally {
            left = left.minusNanos(System.nanoTime() - start);
        }
    }

    private Optional<Grid> checkAndRun(String sql) throws SQLException {
        CheckResult result;
        try {
            result = checker.check(DialectPass.rewriteProbe(sql, schema), schema, execution);
        } catch (Fault refused) {
            return Optional.empty();
        }
        if (!(result instanceof CheckResult.Passed passed)
                || SchemaTables.anyAmong(passed.admitted().tables())) {
            return Optional.empty();
        }
        BoundSql query =
                new BoundSql(passed.sql(), List.of(), AddedColumnCheck.preconditions(passed.admitted(), schema));
        return Optional.of(
                Grid.read(warehouse.run(query, FIRST_ROWS, Comparators.min(left, scaled(MAX_PER_PROBE)), execution)));
    }
}
