package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.testing.EngineFixture;
import dev.nlsql.engine.testing.MeasureCases;
import dev.nlsql.it.support.TestPostgres;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The time to compile a query over metrics, and that of running the result beside a hand-written query, on PostgreSQL. */
class MeasuresBenchmark {
    private static final String ROWS = """
            INSERT INTO customers SELECT i, 'c' || i, 's' || i % 7, DATE '2024-01-01' + i % 500 FROM generate_series(10, 5009) i;
            INSERT INTO orders SELECT i, nullif(10 + i % 5000, 10), NULL, 1 + i % 4, DATE '2024-01-01' + i % 701,
              (ARRAY['paid', 'paid', 'open', 'paid', 'cancelled'])[1 + i % 5], i % 9 FROM generate_series(100, 30099) i;
            INSERT INTO order_lines SELECT o, l, 1 + (o + l) % 4, l, 1 + o % 20 FROM generate_series(100, 30099) o, generate_series(1, 3) l;
            INSERT INTO payments SELECT i, 100 + i % 20000, (ARRAY['card', 'cash', 'gift'])[1 + i % 3], 10 FROM generate_series(100, 30099) i;
            INSERT INTO spend SELECT 1 + i % 5, DATE '2024-01-01' + i % 701, 'radio', 10 FROM generate_series(1, 10000) i;
            ANALYZE""";

    private static final String SOLD = " FROM order_lines l JOIN orders o ON o.id = l.order_id ";
    private static final String NOT_CANCELLED = " WHERE o.status <> 'cancelled' ";

    private record Pair(String name, String source, String byHand) {}

    private static final List<Pair> PAIRS = List.of(
            new Pair(
                    "one grain",
                    "SELECT customers.segment, MEASURE(revenue) FROM orders WHERE DURING(metric_time, '2025') GROUP BY 1",
                    "SELECT c.segment, sum(quantity * price)" + SOLD + "LEFT JOIN customers c ON c.id = o.customer_id"
                            + NOT_CANCELLED + "AND placed >= '2025-01-01' AND placed < '2026-01-01' GROUP BY 1"),
            new Pair(
                    "two grains, 5,000 groups",
                    "SELECT customer_id, MEASURE(revenue), MEASURE(shipping) FROM orders WHERE customer_id > 0 GROUP BY 1",
                    "SELECT customer_id, revenue, shipping FROM (SELECT customer_id, sum(quantity * price) revenue"
                            + SOLD
                            + NOT_CANCELLED
                            + "AND customer_id > 0 GROUP BY 1) r FULL JOIN (SELECT customer_id, sum(freight)"
                            + " shipping FROM orders WHERE customer_id > 0 GROUP BY 1) s USING (customer_id)"),
            new Pair(
                    "a ratio of two facts",
                    "SELECT PERIOD_START(metric_time, 'quarter'), MEASURE(return_on_spend) FROM orders WHERE DURING(metric_time, '2025') GROUP BY 1",
                    "SELECT q::date, revenue::numeric / nullif(spent, 0) FROM (SELECT date_trunc('quarter', placed) q,"
                            + " sum(quantity * price) revenue" + SOLD + NOT_CANCELLED
                            + "AND placed >= '2025-01-01' GROUP BY 1) r"
                            + " FULL JOIN (SELECT date_trunc('quarter', spent) q, sum(amount) spent FROM spend"
                            + " WHERE spent >= '2025-01-01' GROUP BY 1) s USING (q)"),
            new Pair(
                    "a filter on many rows",
                    "SELECT status, MEASURE(shipping) FROM orders o JOIN payments p ON p.order_id = o.id WHERE method = 'card' GROUP BY 1",
                    "SELECT status, sum(freight) FROM orders WHERE id IN (SELECT order_id FROM payments WHERE method = 'card') GROUP BY 1"),
            new Pair(
                    "a dimension on many rows",
                    "SELECT payments.method, MEASURE(shipping) FROM orders GROUP BY 1",
                    "SELECT method, sum(freight) FROM orders o LEFT JOIN (SELECT DISTINCT order_id, method FROM payments) p"
                            + " ON p.order_id = o.id GROUP BY 1"),
            new Pair(
                    "cumulative",
                    "SELECT PERIOD_START(metric_time, 'month'), MEASURE(revenue_so_far) FROM orders WHERE DURING(metric_time, '2025') GROUP BY 1",
                    "SELECT * FROM (SELECT date_trunc('month', placed)::date m, sum(sum(quantity * price)) OVER (ORDER BY"
                            + " date_trunc('month', placed)::date)" + SOLD + NOT_CANCELLED
                            + "GROUP BY 1) t WHERE m >= '2025-01-01'"));

    @Test
    void measure(@TempDir Path home) throws SQLException {
        TestPostgres database = TestPostgres.create(String.join(";", MeasureCases.schema(false)) + ";" + ROWS);
        try (Connection connection = database.plain();
                EngineFixture warehouse = new EngineFixture(connection, home, MeasureCases.catalog())) {
            Snapshot snapshot = warehouse.snapshot();
            for (Pair warming : PAIRS) {
                millisToCompile(warming.source() + " ", snapshot);
            }
            for (Pair pair : PAIRS) {
                String sql = ((CompileResult.Compiled) SqlCompiler.compile(pair.source(), snapshot)).sql();
                assertThat(MeasureCases.rows(connection, sql))
                        .containsExactlyInAnyOrderElementsOf(MeasureCases.rows(connection, pair.byHand()));
                // The fastest runs are those that other work on the machine has disturbed least.
                double compiled = Double.MAX_VALUE;
                double byHand = Double.MAX_VALUE;
                for (int i = 0; i < 31; i++) {
                    compiled = Math.min(compiled, millisToRun(connection, sql));
                    byHand = Math.min(byHand, millisToRun(connection, pair.byHand()));
                }
                System.out.printf(
                        "%s: compiles in %.2f ms; runs in %.0f ms, %.2f times the hand-written query%n",
                        pair.name(), millisToCompile(pair.source(), snapshot), compiled, compiled / byHand);
            }
        }
    }

    /**
     * In processor time, which other work on the machine disturbs less. Each text ends in another comment, since the compiler
     * remembers those that it has seen.
     */
    private static double millisToCompile(String source, Snapshot snapshot) throws SQLException {
        ThreadMXBean clock = ManagementFactory.getThreadMXBean();
        double[] times = new double[600];
        for (int i = 0; i < times.length; i++) {
            long start = clock.getCurrentThreadCpuTime();
            SqlCompiler.compile(source + " -- " + i, snapshot);
            times[i] = (clock.getCurrentThreadCpuTime() - start) / 1e6;
        }
        return median(Arrays.copyOfRange(times, times.length / 2, times.length));
    }

    private static double millisToRun(Connection connection, String sql) throws SQLException {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
        return (System.nanoTime() - start) / 1e6;
    }

    private static double median(double[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }
}
