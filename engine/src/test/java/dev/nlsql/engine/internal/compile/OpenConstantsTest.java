package dev.nlsql.engine.internal.compile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.testing.EngineFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever the constants are, compiling once gives what compiling each query would. */
class OpenConstantsTest {
    private static final String CATALOG = """
            metrics:
              takings: {formula: sum(orders.freight), filter: orders.status = 'paid', time: orders.placed_on}
              running: {formula: sum(orders.freight), time: orders.placed_on, cumulative: 7 days}
            """;

    private static final List<List<String>> VALUES = List.of(
            List.of("March 2025", "open", "5"),
            List.of("since 2025-04-02", "paid", "908172635000"),
            List.of("last month", "O''Hara", "2.5"),
            List.of("2024", OpenConstants.MARKER + "0", "7"),
            List.of("2023", "2023", "2023"));

    private static Snapshot snapshot;

    @BeforeAll
    static void scan(@TempDir Path home) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE TABLE customers (id int PRIMARY KEY, city text);
                    CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers (id), status text,
                        freight numeric, placed_on date, shipped_on date)""");
            try (EngineFixture engine = new EngineFixture(connection, home, CATALOG)) {
                snapshot = EngineFixture.onDay(engine.snapshot(), LocalDate.of(2026, 1, 20));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT MEASURE(takings) FROM orders WHERE DURING(metric_time, '%s') AND customers.city = '%s' AND id > %s",
                "SELECT id FROM orders WHERE DURING(placed_on, '%1$s') OR NOT DURING(shipped_on, '%1$s') OR status = '%2$s'",
                "SELECT metric_time, MEASURE(running) FROM orders WHERE DURING(metric_time, '%s') AND status = '%s'"
            })
    void givesWhatTheCompilerGives(String query) throws SQLException {
        for (List<String> values : VALUES) {
            String sql = String.format(query, values.toArray());

            assertThat(OpenConstants.compile(sql, any -> true, snapshot))
                    .isInstanceOf(CompileResult.Compiled.class)
                    .isEqualTo(SqlCompiler.compile(sql, snapshot));
        }
        assertThat(OpenConstants.compile(String.format(query, "never", "open", 5), any -> true, snapshot))
                .isInstanceOf(CompileResult.Invalid.class);
    }
}
