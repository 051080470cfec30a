package dev.nlsql.it.ask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A probe that is slow or fails leaves a doubt, and harms nothing of the caller's. */
class ProbesIT {
    private static final Map<String, String> DEADLINE = Map.of("nlsql.timeout", "20");

    /** It has its one row at once, while a probe for a lost row reads all there are. */
    private static final String FIRST_ROW =
            "SELECT 1 AS one FROM %s WHERE CASE WHEN %s <= '%s' THEN 1 ELSE 2 END > 0 LIMIT 1";

    /** Ten to the power of {@code count} rows. */
    private static String product(int count) {
        return IntStream.range(0, count).mapToObj(i -> "digits d" + i).collect(joining(" CROSS JOIN "));
    }

    /** A time that the warehouse cannot know before it has joined them all. */
    private static String timeOfProduct(int count) {
        return IntStream.range(0, count).mapToObj(i -> "d" + i + ".logged_at").collect(joining(", ", "coalesce(", ")"));
    }

    private static TestWarehouse.Database withEvents(TestWarehouse warehouse) throws SQLException {
        TestWarehouse.Database database = warehouse.empty();
        database.execute(
                "CREATE TABLE digits (n integer, logged_at timestamp)",
                IntStream.range(0, 10)
                        .mapToObj(n -> "(" + n + ", '2025-11-1" + n + " 10:00:00')")
                        .collect(joining(", ", "INSERT INTO digits VALUES ", "")),
                "CREATE VIEW events AS SELECT " + timeOfProduct(8) + " AS logged_at FROM " + product(8),
                "CREATE TABLE notes (body varchar(30))",
                "INSERT INTO notes VALUES ('no date'), ('2025-11-01 10:00:00')");
        return database;
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE", "DUCKDB", "MARIADB", "MYSQL"})
    void theCallersTransactionAndOpenResultOutliveThem(TestWarehouse warehouse) throws SQLException {
        TestWarehouse.Database database = withEvents(warehouse);
        // These two take questions in a transaction only on a second connection. In DuckDB any query ends a stream.
        Map<String, String> options = switch (warehouse) {
            case DUCKDB -> Map.of("nlsql.reader.user", "any", "jdbc_stream_results", "false");
            case MARIADB, MYSQL ->
                Map.of(
                        "nlsql.reader.user",
                        database.login().get("user"),
                        "nlsql.reader.password",
                        database.login().get("password"));
            default -> Map.of();
        };
        try (Connection connection = database.nlsql(options, DEADLINE);
                Statement writing = connection.createStatement();
                Statement reading = connection.createStatement()) {
            connection.setAutoCommit(false);
            writing.execute("INSERT INTO notes VALUES ('no date')");
            reading.setFetchSize(2);
            ResultSet open = reading.executeQuery("SELECT n FROM digits");
            open.next();

            assertThat(explanation(connection, FIRST_ROW.formatted(product(11), timeOfProduct(11), "2025-11-30")))
                    .contains("In doubt");
            if (warehouse != TestWarehouse.SQLITE && !warehouse.speaksMySql()) {
                String failsUnguarded = "SELECT CASE WHEN body <> 'no date'"
                        + " THEN CAST(body AS timestamp) = DATE '2025-11-30' END FROM notes";
                assertThat(explanation(connection, failsUnguarded)).contains("In doubt");
            }

            assertThat(Results.rows(open)).hasSize(9);
            connection.commit();
            assertThat(ReadOnlyRuns.values(connection, "SELECT count(*) FROM notes"))
                    .containsExactly("3");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE", "DUCKDB", "MARIADB", "MYSQL"})
    void aHundredMillionRowsLeaveTimeToAnswer(TestWarehouse warehouse) throws SQLException {
        try (Connection connection = withEvents(warehouse).nlsql(DEADLINE)) {
            assertThat(explanation(connection, FIRST_ROW.formatted("events", "logged_at", "2025-11-10")))
                    .contains("This result is wrong");
            assertThat(explanation(connection, FIRST_ROW.formatted("events", "logged_at", "2025-11-30")))
                    .doesNotContain("This result is wrong");
        }
    }

    @Test
    void theyRunUnderTheReaderLoginAndAreNotRecorded(@TempDir Path folder) throws Exception {
        TestPostgres database = TestPostgres.create("""
                CREATE ROLE probes_reader LOGIN PASSWORD 'pw';
                CREATE TABLE items AS SELECT 1 AS id;
                CREATE VIEW hidden AS SELECT CASE WHEN current_user <> 'probes_reader' THEN 2 END AS id;
                GRANT SELECT ON items, hidden TO probes_reader""");
        Path audit = folder.resolve("audit.jsonl");
        try (Connection connection = database.nlsql(Map.of(
                "nlsql.reader.user", "probes_reader",
                "nlsql.reader.password", "pw",
                "nlsql.audit.file", audit.toString()))) {
            assertThat(explanation(connection, "SELECT count(*) FROM items WHERE id NOT IN (SELECT id FROM hidden)"))
                    .contains("This result is wrong");
        }
        assertThat(audit).content().hasLineCount(1).doesNotContain("attempts", "AS hit");
    }

    private static String explanation(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(ReadOnlyRuns.run(sql))) {
            assertThat(rows.next()).isTrue();
            return rows.getString("nlsql_explanation");
        }
    }
}
