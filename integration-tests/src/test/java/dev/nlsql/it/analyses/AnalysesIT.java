package dev.nlsql.it.analyses;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Forecasts, anomalies and causes as statements: on their own, nested and prepared. */
public class AnalysesIT {
    private static final Map<String, String> BARE = Map.of("nlsql.columns", "none");
    private static final String DAILY = "SELECT sold, sum(amount) AS total FROM takings GROUP BY sold";
    private static final String BY_CITY = "SELECT sold, city, amount FROM takings";
    private static final Map<TestWarehouse, Database> DATABASES = new EnumMap<>(TestWarehouse.class);

    /** Eight weeks from a Monday, with quiet weekends. On the last Friday, Porto takes nothing. */
    private static Database takings(TestWarehouse warehouse) throws SQLException {
        if (!DATABASES.containsKey(warehouse)) {
            List<String> rows = new ArrayList<>();
            Random noise = new Random(1);
            for (int day = 0; day < 56; day++) {
                for (String city : List.of("Lisbon", "Porto", "Faro")) {
                    int amount =
                            day == 53 && city.equals("Porto") ? 0 : (day % 7 < 5 ? 300 : 200) + noise.nextInt(7) - 3;
                    rows.add("(%s'%s', '%s', %d)"
                            .formatted(
                                    warehouse == TestWarehouse.SQLITE ? "" : "DATE ",
                                    LocalDate.of(2025, 1, 6).plusDays(day),
                                    city,
                                    amount));
                }
            }
            Database database = warehouse.empty();
            database.execute(
                    "CREATE TABLE takings (sold date, city varchar(20), amount integer)",
                    "INSERT INTO takings VALUES " + String.join(", ", rows));
            DATABASES.put(warehouse, database);
        }
        return DATABASES.get(warehouse);
    }

    private static Connection postgres() throws SQLException {
        return takings(TestWarehouse.POSTGRESQL).nlsql(BARE);
    }

    public static String run(String sql, String analysis) {
        return "NLSQL RUN '" + sql.replace("'", "''") + "' FOR " + analysis;
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "H2") // It would need the names in quotes.
    void eachNestsOnEveryWarehouse(TestWarehouse warehouse) throws SQLException {
        try (Connection connection = takings(warehouse).nlsql()) {
            assertThat(table(
                            connection,
                            "SELECT f.period FROM (" + run(DAILY, "FORECAST 7")
                                    + ") f WHERE f.forecast < 700 ORDER BY 1"))
                    .endsWith("2025-03-08", "2025-03-09")
                    .hasSize(3);
            assertThat(table(
                            connection,
                            "SELECT t.city, a.direction FROM (" + run(DAILY, "ANOMALIES")
                                    + ") a JOIN takings t ON t.sold = a.period AND t.amount = 0"))
                    .endsWith("Porto | down")
                    .hasSize(2);
            List<String> cause =
                    table(connection, "WITH c AS (" + run(BY_CITY, "CAUSES AT '2025-02-28'") + ") SELECT cause FROM c");
            assertThat(cause).hasSize(2);
            assertThat(table(connection, "SELECT count(*) AS n FROM takings WHERE amount = 0 AND " + cause.get(1)))
                    .endsWith("1");
            assertThat(table(connection, "SELECT period, city FROM (" + run(BY_CITY, "ANOMALIES") + ") a"))
                    .endsWith("2025-02-28 | Porto")
                    .hasSize(2);
            try (Statement statement = connection.createStatement();
                    ResultSet chart = statement.executeQuery("SELECT png FROM (" + run(DAILY, "CHART") + ") c")) {
                assertThat(chart.next()).isTrue();
                assertThat(chart.getBytes(1)).startsWith(0x89, 'P', 'N', 'G');
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void describesTheColumnsThatItThenGives(TestWarehouse warehouse) throws SQLException {
        try (Connection connection = takings(warehouse).nlsql();
                PreparedStatement statement = connection.prepareStatement("NLSQL RUN ? FOR FORECAST ? LIMIT ?")) {
            statement.setString(1, DAILY);
            statement.setInt(2, 7);
            statement.setInt(3, 2);
            int described = statement.getMetaData().getColumnType(1);
            ResultSet rows = statement.executeQuery();

            assertThat(rows.getMetaData().getColumnType(1)).isEqualTo(described);
            assertThat(Results.labels(rows))
                    .containsExactly("period", "forecast", "low", "high", "method", "nlsql_sql", "nlsql_explanation");
            assertThat(Results.rows(rows)).hasSize(2).first().asString().startsWith("2025-03-03 | ");
            try (PreparedStatement grouped = connection.prepareStatement(run(BY_CITY, "FORECAST"))) {
                assertThat(grouped.getMetaData().getColumnLabel(6)).isEqualToIgnoringCase("city");
            }
        }
    }

    @Test
    void aClientsRowLimitDoesNotCutTheHistory() throws SQLException {
        try (Connection connection = postgres();
                Statement statement = connection.createStatement()) {
            statement.setMaxRows(1);
            ResultSet rows = statement.executeQuery(run(DAILY, "FORECAST"));

            assertThat(rows.next()).isTrue();
            assertThat(rows.getObject("period")).isEqualTo(java.sql.Date.valueOf("2025-03-03"));
            assertThat(rows.getObject("period", LocalDate.class)).isEqualTo("2025-03-03");
            assertThat(rows.getDouble("forecast"))
                    .isCloseTo(900, within(90.0))
                    .isBetween(rows.getDouble("low"), rows.getDouble("high"));
            assertThat(rows.next()).isFalse();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '"', textBlock = """
            SELECT city, sum(amount) FROM takings GROUP BY 1                          => FORECAST  => has no time column
            SELECT amount AS customer_id, count(*) FROM takings GROUP BY 1            => FORECAST  => has no time column
            SELECT sold, amount FROM takings                                          => FORECAST  => duplicate periods are not merged
            SELECT sold, sum(amount) FROM takings GROUP BY 1 ORDER BY 1 LIMIT 3       => FORECAST  => too few finished periods
            SELECT DISTINCT sold, CAST(NULL AS integer) AS v FROM takings             => ANOMALIES => Every value of v is NULL
            SELECT sold, amount FROM takings WHERE amount < 0                         => ANOMALIES => has no rows
            SELECT sold, sum(amount) FROM takings GROUP BY 1                          => CAUSES    => has 0 dimensions
            """)
    void aResultOfTheWrongShapeIsToldWhatIsNeeded(String sql, String analysis, String cause) throws SQLException {
        try (Connection connection = postgres()) {
            assertFails("38004", () -> table(connection, run(sql, analysis)))
                    .withMessageContainingAll(cause, "needs (time, ", sql);
        }
    }

    @Test
    void refusesPastItsLimits() throws SQLException {
        try (Connection connection = takings(TestWarehouse.POSTGRESQL).nlsql(Map.of("nlsql.maxRows", "55"))) {
            assertFails("54000", () -> table(connection, run(DAILY, "FORECAST")))
                    .withMessageContainingAll("at most 55 rows", "Aggregate");
            assertFails("54000", () -> table(connection, run(DAILY, "FORECAST 1001")))
                    .withMessageContaining("from 1 to 1000");
            assertFails("42601", () -> table(connection, run(DAILY, "FORECAST 0")))
                    .withMessageContaining("from 1 to 1000");
            assertFails("42501", () -> table(connection, run("DELETE FROM takings", "FORECAST")));
        }
    }

    @Test
    void aConstantSeriesGetsAPlainAnswer() throws SQLException {
        String constant = "SELECT DISTINCT sold, 5 AS five FROM takings";
        try (Connection connection = postgres()) {
            assertThat(table(connection, run(constant, "FORECAST 1")))
                    .endsWith("2025-03-03 | 5.0 | 5.0 | 5.0 | constant");
            assertThat(table(connection, run(constant, "ANOMALIES")))
                    .containsExactly("period | actual | expected | score | direction");
            assertThat(Questions.answer(connection, run(constant, "ANOMALIES")).warnings())
                    .containsExactly("The series is constant at 5.");
        }
    }

    @Test
    void saysWhatItFilledAndLeftOut() throws SQLException {
        String recent =
                "SELECT sold + (current_date - DATE '2025-03-02') AS d, sum(amount) FROM takings WHERE sold <> DATE '2025-02-03' GROUP BY 1";
        try (Connection connection = postgres()) {
            assertThat(String.join(
                            "\n",
                            Questions.answer(connection, run(recent, "FORECAST"))
                                    .warnings()))
                    .contains("is not over, so it was left out", "Gaps in the series (1 of 55 periods) were filled");
        }
    }

    @Test
    void explainsRatiosByNumericCodes() throws SQLException {
        String ratio = "SELECT sold, length(city) AS code, amount AS numerator, 1000 AS denominator FROM takings";
        try (Connection connection = postgres()) {
            assertThat(table(connection, "SELECT cause, actual FROM (" + run(ratio, "CAUSES AT '2025-02-28'") + ") c"))
                    .endsWith("code = 5 | 0")
                    .hasSize(2);
        }
    }

    @Test
    void aSecondMeasureIsNoDimension() throws SQLException {
        try (Connection connection = postgres()) {
            assertThat(table(
                            connection,
                            "SELECT cause FROM ("
                                    + run(
                                            "SELECT sold, city, amount * 3 AS items, amount FROM takings",
                                            "CAUSES AT '2025-02-28'")
                                    + ") c"))
                    .containsExactly("cause", "city = 'Porto'");
        }
    }

    @Test
    void periodsToComeAreNoHistory() throws SQLException {
        String straddling =
                "SELECT sold + (current_date - DATE '2025-02-20') AS d, sum(amount) FROM takings GROUP BY 1";
        try (Connection connection = postgres()) {
            assertThat(table(connection, "SELECT period = current_date FROM (" + run(straddling, "FORECAST 1") + ") f"))
                    .endsWith("t");
        }
    }

    @Test
    void theHistoryHasRefusalsAndNoRowsOfAnAnalysis(@TempDir Path home) throws SQLException {
        try (Connection connection = takings(TestWarehouse.POSTGRESQL)
                .nlsql(
                        Project.temporaryHome(home),
                        Map.of(
                                "nlsql.audit.file",
                                home.resolve("audit.jsonl").toString(),
                                "nlsql.audit.literals",
                                "true"))) {
            assertFails("42501", () -> table(connection, run(DAILY, "SUMMARY")));
            table(connection, "SELECT * FROM (" + run(DAILY, "FORECAST 3") + ") f");

            assertThat(table(connection, "SELECT outcome, row_count FROM (NLSQL SHOW HISTORY) h"))
                    .endsWith("ok | 56", "refused | null");
            assertThat(home.resolve("audit.jsonl"))
                    .content()
                    .contains("/* an analysis */")
                    .doesNotContain("2025-03-03");
        }
    }

    @Test
    void saysWhenAChangeIsSpreadEvenly() throws SQLException {
        try (Connection connection = postgres()) {
            assertThat(table(connection, run(BY_CITY, "CAUSES AT '2025-02-22'")))
                    .hasSize(2)
                    .last()
                    .asString()
                    .startsWith("spread evenly");
        }
    }

    @Test
    void aQuestionSuggestsItsAnalysisAndItsHorizon() throws SQLException {
        String ask = "ASK 'forecast takings for the next two weeks'";
        try (ScriptedModel model = new ScriptedModel().reply(DAILY);
                Connection connection = takings(TestWarehouse.POSTGRESQL).nlsql(model.options())) {
            assertThat(Questions.answer(connection, "EXPLAIN " + ask + " FOR FORECAST")
                            .suggestion())
                    .contains("forecast");
            assertThat(table(connection, ask)).hasSize(1 + 56);
            assertThat(table(connection, ask + " FOR FORECAST")).hasSize(1 + 14);
            assertThat(model.prompts()).singleElement().asString().contains("return the whole history");
        }
    }

    @Test
    void asksWhichMeasureAndTakesTheAnswerWithNoModelCall() throws SQLException {
        String ask = "ASK 'how is trade'";
        try (ScriptedModel model = new ScriptedModel()
                        .reply("SELECT sold, sum(amount) AS total, count(*) AS cities FROM takings GROUP BY 1");
                Connection connection = takings(TestWarehouse.POSTGRESQL).nlsql(model.options())) {
            String answer = ask + " THEN 'use the measure total' FOR FORECAST 1";

            assertFails("38003", () -> table(connection, ask + " FOR FORECAST 1"))
                    .withMessageContaining(answer);
            assertThat(table(connection, "SELECT forecast > 800, nlsql_explanation FROM (" + answer + ") f")
                            .get(1))
                    .startsWith("t | ")
                    .contains("Of several columns of numbers, total was analysed.");
            assertThat(model.prompts()).hasSize(1);
        }
    }

    @Test
    void aQuestionOfTheWrongShapeIsFollowedUpOnce() throws SQLException {
        try (ScriptedModel model = new ScriptedModel().reply("SELECT sum(amount) FROM takings", DAILY);
                Connection connection = takings(TestWarehouse.POSTGRESQL).nlsql(model.options())) {
            Answer first = Questions.answer(connection, "ASK 'takings' FOR ANOMALIES");

            assertThat(first.sql()).isEqualTo(DAILY);
            assertThat(first.modelCalls()).isEqualTo(2);
            assertThat(first.warnings())
                    .anyMatch(warning -> warning.contains("so it was asked as 'takings' THEN 'Give the whole history"));
            assertThat(Questions.answer(connection, "ASK 'takings' FOR ANOMALIES")
                            .modelCalls())
                    .isZero();
        }
    }
}
