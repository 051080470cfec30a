package dev.nlsql.it.catalog;

import static dev.nlsql.it.support.Results.assertFails;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.Scenarios;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Other tools' semantic models and pairs, from the file to the rows, and the catalog as Ossie. */
class SemanticModelsIT {
    private static final Path FILES = Project.ROOT.resolve("integration-tests/src/test/resources/semantic");
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE ships (code int, name text, seats int);
            CREATE TABLE tickets (id int PRIMARY KEY, ship int, fare int, fee int, commission int, sailed date);
            INSERT INTO ships VALUES (1, 'Alma', 4), (2, 'Bore', 8), (3, 'Cora', 20);
            INSERT INTO tickets VALUES (1, 1, 10, 1, 3, '2024-01-05'), (2, 1, 20, 0, 3, '2024-02-05'),
                (3, 2, 30, 5, 3, '2024-02-06'), (4, 2, 40, NULL, 3, '2024-02-07');
            """);

    private static final String CATALOG = """
            introduction: We run ferries.
            rules: [Fares are in euros., "Two lines:\\n- one\\n- two"]
            glossary: {regular: Sails each week.}
            calendar: {week_start: sunday}
            tables:
              tickets:
                description: "On"
                kind: fact
                rules: [Fees may be NULL.]
                columns: {fare: {description: In euros., role: metric}, sailed: {role: dimension, synonyms: [day]}}
            joins: [{table: tickets, columns: ship, target: ships, target_columns: code, preferred: true}]
            metrics:
              takings: {formula: sum(tickets.fare), synonyms: [turnover]}
              sold: {formula: count(*), tables: tickets}
              fleet: {formula: count(*), tables: ships}
              on alma: {formula: takings, filter: ships.name = 'Alma' OR tickets.fee = 5, description: Mostly Alma's.}
              dear: {formula: count(*), tables: tickets, filter: tickets.fare > 15, time: tickets.sailed}
              dear share: {formula: dear / sold}
              used seats: {formula: sum(ships.seats), filter: tickets.fare > 15}
              so far: {formula: takings, time: tickets.sailed, cumulative: all time}
              payout: {formula: sum(tickets.commission)}
            examples: [{question: how many ships, sql: SELECT count(*) FROM ships}]
            verified: [{question: all fees, sql: SELECT sum(fee) FROM tickets}]
            """;

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> cases() throws SQLException {
        return Scenarios.tests("importing.json", TestWarehouse.POSTGRESQL);
    }

    @Test
    void anOssieMetricGivesItsOwnNumberOrIsReported() throws Exception {
        try (Connection connection = connect("catalog", "")) {
            String report = run(connection, "IMPORT", FILES.resolve("ossie.yaml"));

            assertMeasures(
                    connection,
                    Map.of(
                            "turnover",
                            100.0,
                            "doubled",
                            108.0,
                            "per seat",
                            100 / 32.0,
                            "shares",
                            1.5,
                            "what_is_left",
                            88.0));
            assertThat(
                            rows(
                                    connection,
                                    "NLSQL RUN 'SELECT ships.name, MEASURE(takings) FROM tickets WHERE DURING(metric_time, ''February 2024'') GROUP BY 1 ORDER BY 1' WITHOUT METADATA"))
                    .containsExactly("Alma|20", "Bore|70");
            assertThat(report)
                    .contains("all_rows|They do not say whose rows", "in_cube|They are written only in MDX")
                    .contains("of_recent|They need recent", "formulas of metrics: unknown_function|")
                    .contains("datasets: recent|They are queries", "ai_context.examples", "warehouse.harbour");
            assertThat(run(connection, "IMPORT", FILES.resolve("ossie.yaml")))
                    .contains("added: 0, extended: 0, conflict: 0");
            assertThat(rows(connection, "NLSQL CHECK CATALOG")).isEmpty();
        }
    }

    @Test
    void aCortexMetricOrQueryGivesSnowflakesNumberOrIsReported() throws Exception {
        try (Connection connection = connect("catalog", "")) {
            String report = run(connection, "IMPORT", FILES.resolve("cortex.yaml"));

            assertMeasures(
                    connection,
                    Map.of(
                            "paid",
                            100.0,
                            "fee",
                            500.0,
                            "dear_share",
                            0.75,
                            "fee_ratio",
                            0.16,
                            "tickets_per_ship",
                            4 / 3.0));
            assertThat(report)
                    .contains("margin|They have no default_aggregation", "doubtful|In tickets, fee is both")
                    .contains("best|GREATEST may give other values", "seats_sold|They aggregate one dataset's")
                    .contains("last_fare|They depend on non_additive_dimensions", "queries: \"labels\"|CONCAT")
                    .contains("added|example \"labels\"");
            assertThat(rows(connection, "ASK 'top fee by vessel' WITHOUT METADATA"))
                    .containsExactly("1|100", "2|500");
            assertThat(number(connection, "ASK 'paid in eighths'")).isEqualTo(12.5);
            assertThat(model.calls()).isEmpty();
            assertThat(run(connection, "IMPORT", FILES.resolve("cortex.yaml")))
                    .contains("added: 0, extended: 0, conflict: 0");
        }
    }

    @Test
    void aMetricIsNotBuiltOnTheCatalogsOtherMetricOfTheSameName() throws Exception {
        try (Connection connection = connect("catalog", "metrics: {takings: {formula: sum(tickets.fee)}}")) {
            assertThat(run(connection, "IMPORT", FILES.resolve("ossie.yaml")))
                    .contains("conflict|metric takings", "per seat, what_is_left|They are built on a metric that");
            assertFails("38002", () -> number(connection, "NLSQL RUN 'SELECT MEASURE(what_is_left)'"));
        }
    }

    @Test
    void dbtsMetricsComeFromSchemaFilesOfAnyVersion() throws Exception {
        Path file = write("schema.yml", """
                models:
                  - name: tickets
                    semantic_model: true
                    agg_time_dimension: sailed
                    columns: [{name: sailed, granularity: day, dimension: time}]
                    metrics:
                      - {name: takings, agg: sum, expr: fare}
                      - {name: so_far, type: cumulative, input_metric: takings, period_agg: last}
                      - {name: knots, agg: sum, expr: speed}
                      - {name: doubled, type: derived, expr: 2 * knots, input_metrics: [knots]}
                metrics:
                  - name: late_fees
                    model: ref('tickets')
                    calculation_method: sum
                    expression: fee
                    timestamp: sailed
                    filters: [{field: id, operator: ">", value: 3}]
                """);
        try (Connection connection = connect("catalog", "metrics: {knots: {formula: sum(ships.seats)}}")) {
            assertThat(run(connection, "IMPORT", file))
                    .contains("MEASURE of metrics: knots|", "formulas of metrics: doubled|");

            assertThat(rows(connection, "NLSQL RUN 'SELECT MEASURE(late_fees)' WITHOUT METADATA"))
                    .containsExactly("0");
            assertThat(
                            rows(
                                    connection,
                                    "NLSQL RUN 'SELECT PERIOD_START(metric_time, ''month''), MEASURE(so_far) FROM tickets ORDER BY 1' WITHOUT METADATA"))
                    .containsExactly("2024-01-01|10", "2024-02-01|100");
        }
    }

    @Test
    void nothingOutOfScopeIsStoredOrNamed() throws Exception {
        write("files/schema.yml", """
                models:
                  - name: ships
                    description: Our fleet.
                    columns: [{name: seats, tests: [{accepted_values: {values: ["{{ var('x') }}"]}}]}]
                metrics:
                  - {name: cut, model: ref('tickets'), calculation_method: sum, expression: commission}
                  - {name: halved, calculation_method: derived, expression: "{{ metric('cut') }} / 2"}
                """);
        write("files/pairs.csv", "question,sql\nberths,SELECT seats FROM ships\nthe lot,SELECT * FROM tickets\n");
        Files.copy(FILES.resolve("ossie.yaml"), folder.resolve("files/ossie.yaml"));
        try (Connection connection =
                connect("catalog", "", "nlsql.exclude", "public.ships,public.tickets.commission")) {
            String report = run(connection, "IMPORT", folder.resolve("files"));

            assertThat(report + texts(folder.resolve("catalog")))
                    .contains("entries out of scope", "takings")
                    .doesNotContain(
                            "ships", "seat", "commission", "kickback", "payout", "what_is_left", "cut", "halved")
                    .doesNotContain("berths", "fleet");
        }
        try (Connection connection =
                connect("whole", CATALOG, "nlsql.exclude", "public.ships,public.tickets.commission")) {
            assertThat(run(connection, "EXPORT OSSIE", folder.resolve("out.yaml")) + texts(folder.resolve("out.yaml")))
                    .contains("notes out of scope", "takings")
                    .doesNotContainPattern("\\bships")
                    .doesNotContain("seats", "commission", "payout", "Alma");
        }
    }

    @Test
    void pairsBecomeExamplesOrOnRequestVerifiedQueries() throws Exception {
        Path csv = write(
                "pairs.csv", "Question,SQL\r\nfares by ship,\"SELECT ship, sum(fare) FROM tickets GROUP BY 1\"\r\n");
        Path json = write("pairs.json", """
                [{"question": "all fares", "answer": "SELECT sum(t.fare) FROM warehouse.harbour.tickets t;"},
                 {"question": "tidy up", "sql": "DELETE FROM tickets"},
                 {"question": "knots", "sql": "SELECT speed FROM ships"}]""");
        try (Connection connection = connect("catalog", "")) {
            run(connection, "IMPORT", csv);
            assertThat(rows(connection, "NLSQL SHOW PROMPT 'fares by ship last year'")
                            .toString())
                    .contains("sum(fare) FROM tickets");
            assertThat(rows(connection, "NLSQL SHOW VERIFIED")).isEmpty();

            assertThat(run(connection, "IMPORT VERIFIED", json))
                    .contains("skipped|pairs: \"tidy up\"", "skipped|pairs: \"knots\"", "added: 1,");
            assertThat(number(connection, "ASK 'all fares'")).isEqualTo(100);
            assertThat(run(connection, "IMPORT VERIFIED", json)).contains("added: 0, extended: 0, conflict: 0");
        }
    }

    @Test
    void aBadFileInAFolderChangesNothing() throws Exception {
        write("files/a.csv", "question,sql\nships,SELECT * FROM ships\n");
        write("files/b.json", "[{\"question\": \"cut short");
        try (Connection connection = connect("catalog", "")) {
            assertFails("F0000", () -> run(connection, "IMPORT", folder.resolve("files")))
                    .withMessageContaining("b.json, line 1");
            assertThat(texts(folder.resolve("catalog"))).isEmpty();
        }
    }

    @Test
    void theCatalogSurvivesARoundTripThroughOssie() throws Exception {
        Path first = folder.resolve("1/model.yaml");
        Path second = folder.resolve("2/model.yaml");
        List<String> metrics;
        try (Connection connection = connect("catalog", CATALOG)) {
            metrics = rows(connection, "NLSQL SHOW METRICS");
            assertThat(run(connection, "EXPORT OSSIE", first))
                    .contains("expressions of metrics: used seats|", "expressions of metrics: so far|");
            assertThat(run(connection, "IMPORT", first)).contains("added: 0, extended: 0, conflict: 0");
            assertFails("F0000", () -> run(connection, "EXPORT OSSIE", write("mine.yaml", "a: b")))
                    .withMessageContaining("replaces nothing");
            assertFails("F0000", () -> run(connection, "EXPORT OSSIE", folder.resolve("catalog/model.yaml")));
        }
        try (Connection connection = connect("copy", "")) {
            run(connection, "IMPORT", first);
            run(connection, "EXPORT OSSIE", second);

            assertThat(rows(connection, "NLSQL SHOW METRICS")).containsExactlyInAnyOrderElementsOf(metrics);
            assertThat(number(connection, "ASK 'all fees'")).isEqualTo(6);
            assertThat(Files.readAllLines(second))
                    .filteredOn(line -> !line.contains("digest"))
                    .hasSameSizeAs(Files.readAllLines(first).stream()
                            .filter(line -> !line.contains("digest"))
                            .toList());
        }
    }

    @Test
    void theExpressionsAloneGiveTheSameNumbersAndAnEditToThemWins() throws Exception {
        Path file = folder.resolve("model.yaml");
        try (Connection connection = connect("catalog", CATALOG)) {
            run(connection, "EXPORT OSSIE", file);
        }
        Files.writeString(file, Files.readString(file).replace("\"count(tickets.id)", "\"2 * count(tickets.id)"));
        try (Connection connection = connect("copy", "")) {
            assertThat(run(connection, "IMPORT", file)).contains("was edited after its export");
            assertMeasures(
                    connection, Map.of("sold", 8.0, "fleet", 3.0, "on alma", 60.0, "dear", 3.0, "dear share", 0.75));
        }
    }

    private static void assertMeasures(Connection connection, Map<String, Double> expected) throws SQLException {
        for (Map.Entry<String, Double> metric : expected.entrySet()) {
            assertThat(number(connection, "NLSQL RUN 'SELECT MEASURE(\"" + metric.getKey() + "\")'"))
                    .as(metric.getKey())
                    .isCloseTo(metric.getValue(), within(1e-9));
        }
    }

    private static double number(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            assertThat(result.next()).isTrue();
            return result.getDouble(1);
        }
    }

    private static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            return Results.rows(result).stream()
                    .map(row -> row.replace(" | ", "|"))
                    .toList();
        }
    }

    private static String run(Connection connection, String keywords, Path path) throws SQLException {
        return String.join("\n", rows(connection, "NLSQL " + keywords + " '" + path + "'"));
    }

    private static String texts(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(Files::isRegularFile).map(TextFiles::read).collect(joining());
        }
    }

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    private Connection connect(String catalog, String yaml, String... option) throws Exception {
        write(catalog + "/catalog.yaml", yaml);
        return DB.nlsql(
                model.options(),
                Map.of("nlsql.catalog", folder.resolve(catalog).toString(), "nlsql.files", "*"),
                option.length == 0 ? Map.of() : Map.of(option[0], option[1]));
    }
}
