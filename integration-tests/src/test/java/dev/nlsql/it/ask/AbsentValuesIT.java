package dev.nlsql.it.ask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TextFiles;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Values and JSON keys that a query asks for and the data does not have. The cases are in absent-values.txt. */
class AbsentValuesIT {
    private static final String COUNT = "SELECT count(*) FROM orders WHERE ";

    private final ScriptedModel model = new ScriptedModel();
    private final List<String> messages = new CopyOnWriteArrayList<>();

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE", "DUCKDB", "MARIADB", "MYSQL", "TRINO", "SPARK"})
    void eachCaseHasItsOutcome(TestWarehouse kind) throws SQLException {
        SoftAssertions softly = new SoftAssertions();
        String cases = TextFiles.read(Project.ROOT.resolve("integration-tests/src/test/resources/absent-values.txt"));
        try (Connection connection = connect(orders(kind), Map.of())) {
            for (String line :
                    cases.lines().filter(text -> text.matches("[A-Z].*")).toList()) {
                String[] parts = line.split(" \\| ", -1);
                if (parts[0].contains(
                        kind == TestWarehouse.SPARK ? "K" : kind.name().substring(0, 1))) {
                    softly.assertThat(outcome(connection, parts[1], parts[2]))
                            .as(line)
                            .startsWith(parts[3] + ":");
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void aMendWritesNoValueThatAModelMayNotSee() throws SQLException {
        TestWarehouse.Database database = orders(TestWarehouse.SQLITE);
        try (Connection connection = connect(database, Map.of())) {
            assertThat(outcome(connection, "refunded", "status = 'Refunded'")).endsWith("status = 'refunded'");
            assertThat(outcome(connection, "of mara", "customer_name IN ('mara', 'X')"))
                    .startsWith("mended 120")
                    .endsWith("lower(customer_name) IN ('mara', 'x')");
            assertThat(outcome(connection, "from the north", "origin = 'oslo'")).endsWith("lower(origin) = 'oslo'");
            assertThat(outcome(connection, "from the south", "origin = 'Sao Paulo'"))
                    .startsWith("refused");
        }
        try (Connection connection = connect(database, Map.of("nlsql.share", "schema"))) {
            assertThat(outcome(connection, "from oslo", "origin = 'OSLO'")).endsWith("lower(origin) = 'oslo'");
            assertThat(outcome(connection, "plan tier", "meta->>'plan_tier' = 'gold'"))
                    .startsWith("refused");
        }
        assertThat(messages.toString()).doesNotContain("Mara", "São");
        assertThat(messages.get(messages.size() - 1)).contains("wrong result").doesNotContain("planTier");
    }

    @Test
    void aSpellingThatTheQuestionQuotesIsKeptIfTheModelStandsByIt() throws SQLException {
        try (Connection connection = connect(orders(TestWarehouse.SQLITE), Map.of())) {
            assertThat(outcome(connection, "Wie oft steht dort 'Refunded'?", "status = 'Refunded'"))
                    .startsWith("remark 0:")
                    .endsWith("status = 'Refunded'");
        }
        assertThat(messages).hasSize(2).last().asString().contains("that very spelling", "'refunded'");
    }

    @Test
    void whatIsNotInTheFirstRowsOfALargeTableIsNotCalledAbsent() throws SQLException {
        TestWarehouse.Database database = TestWarehouse.DUCKDB.empty();
        database.execute("""
                CREATE VIEW orders AS SELECT CASE WHEN i < 1500000 THEN 'cancelled' WHEN i % 2 = 0 THEN 'Cancelled'
                    ELSE 'paid' END AS status FROM range(1500010) t(i)""");
        try (Connection connection = connect(database, Map.of())) {
            assertThat(outcome(connection, "paid", "status = 'paid'")).startsWith("quiet 5:");
            assertThat(outcome(connection, "Cancelled", "status = 'Cancelled'")).startsWith("mended 1500005:");
            assertThat(outcome(connection, "canceled", "status = 'canceled'")).startsWith("doubt 0:");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE", "DUCKDB", "MARIADB", "MYSQL"})
    void thePromptShowsKeysElementsAndEpochs(TestWarehouse kind) throws SQLException {
        try (Connection connection = connect(orders(kind), Map.of())) {
            assertThat(Results.table(connection, "NLSQL SHOW PROMPT 'orders'").toString())
                    .contains(
                            "JSON keys include $.planTier (one of 'basic', 'gold'), $.shipping.method (one of 'air')",
                            "elements: such as 'new', among others",
                            "format Unix time in milliseconds");
        }
    }

    private String outcome(Connection connection, String question, String condition) throws SQLException {
        String sql = condition.matches("(SELECT|WITH) .*") ? condition : COUNT + condition;
        model.always(message -> {
            messages.add(message);
            return sql;
        });
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("ASK '" + question.replace("'", "''") + "'")) {
            Answer answer = rows.unwrap(Answer.class);
            String absent = "(?s).*No row of.*";
            String outcome = answer.warnings().toString().matches(absent)
                    ? "doubt"
                    : !answer.sql().equals(sql)
                            ? "mended"
                            : answer.explanation().matches(absent) ? "remark" : "quiet";
            return outcome + " " + (rows.next() ? rows.getLong(1) : 0) + ": " + answer.warnings() + answer.sql();
        } catch (SQLException e) {
            return (e.getMessage().contains("would give a wrong result") ? "refused: " : "failed: ") + e.getMessage();
        }
    }

    private Connection connect(TestWarehouse.Database database, Map<String, String> options) throws SQLException {
        Connection connection = database.nlsql(model.options(), Map.of("nlsql.reuse", "none"), options);
        ReadOnlyRuns.execute(connection, "NLSQL REFRESH");
        return connection;
    }

    private static TestWarehouse.Database orders(TestWarehouse kind) throws SQLException {
        String types = switch (kind) {
            case POSTGRESQL -> "stage stage, meta jsonb, tags text[]";
            case DUCKDB -> "stage stage, meta json, tags text[]";
            case MARIADB, MYSQL -> "stage text, meta json, tags json";
            case TRINO -> "stage varchar, meta varchar, tags array(varchar)";
            case SPARK -> "stage string, meta string, tags array<string>";
            default -> "stage text, meta text, tags json";
        };
        TestWarehouse.Database database = kind.empty();
        if (types.startsWith("stage stage")) {
            database.execute("CREATE TYPE stage AS ENUM ('Open', 'CLOSED')");
        }
        String tags =
                types.endsWith("json") ? "'[\"%s\"]'" : kind == TestWarehouse.SPARK ? "array('%s')" : "ARRAY['%s']";
        database.execute(
                """
                CREATE TABLE orders (status varchar(20), origin varchar(20), destination varchar(20), country varchar(20),
                    coupon varchar(20), customer_name varchar(20), created bigint, %s)""".formatted(types),
                IntStream.range(0, 240)
                        .mapToObj(i -> row(i, tags))
                        .collect(joining(", ", "INSERT INTO orders VALUES ", "")),
                "CREATE VIEW states AS SELECT status AS state FROM orders");
        return database;
    }

    private static String row(int i, String tags) {
        return """
                ('%s', '%s', '%s', '%s', %s, '%s', %s, '%s', '{"planTier": "%s", "shipping": {"method": "air"}}', %s)""".formatted(
                        pick(i, "paid", "refunded", "cancelled"),
                        pick(i, "Oslo", "Lima", "São Paulo"),
                        pick(i, "Porto", "Oslo"),
                        pick(i, "USA", "Ireland"),
                        pick(i, "' SPRING'", "NULL"),
                        pick(i, "Mara", "O''Kafor"),
                        1_762_000_000_000L + i,
                        pick(i, "Open", "CLOSED"),
                        pick(i, "gold", "basic"),
                        tags.formatted(pick(i, "VIP", "new")));
    }

    private static String pick(int i, String... values) {
        return values[i % values.length];
    }
}
