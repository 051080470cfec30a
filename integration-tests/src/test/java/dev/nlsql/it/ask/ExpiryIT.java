package dev.nlsql.it.ask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a later day or a new table does to kept SQL. The two time zones are never on the same day. */
class ExpiryIT {
    static final String TOTAL = "SELECT sum(amount) AS total FROM sales";
    static final String TWO_MONTHS =
            "SELECT sum(amount) AS total FROM (SELECT amount FROM sales_202610 UNION ALL SELECT amount FROM sales_202611";

    final TestPostgres db = TestPostgres.create("""
            CREATE TABLE sales AS SELECT current_date + d AS day, 'Oslo' AS city, 100 + d AS amount FROM generate_series(-5, 2) d;
            CREATE TABLE sales_202610 AS SELECT 1 AS amount;
            CREATE TABLE sales_202611 AS SELECT 2 AS amount""");
    final ScriptedModel model = new ScriptedModel();
    final String fixed =
            TOTAL + " WHERE day = '" + LocalDate.now(ZoneOffset.ofHours(-12)).minusDays(1) + "'";

    @TempDir
    Path home;

    @AfterEach
    void stopModel() {
        model.close();
    }

    @Test
    void aFollowUpIsReplacedWithItsStepAndAQuestionOfAGivenDateIsNot() throws SQLException {
        String moving = TOTAL + " WHERE day = current_date - 1";
        String march = TOTAL + " WHERE day >= '2026-03-01' AND day < '2026-04-01'";
        String followed = "ASK 'mauzo ya jana' THEN 'in Oslo'";
        model.reply(fixed, fixed + " AND city = 'Oslo'", march, moving, moving + " AND city = 'Oslo'");
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            Questions.answer(connection, followed);
            Questions.answer(connection, "ASK 'sales in March 2026'");
            assertThat(Questions.answer(connection, followed).source()).contains("cache");

            statement.execute("SET TIME ZONE 'Etc/GMT-14'");

            Results.assertFails("HYC00", () -> statement.execute(followed.replace("ASK", "NLSQL SHOW PROMPT")));
            assertThat(Questions.answer(connection, followed).sql()).startsWith(moving);
            assertThat(Questions.answer(connection, "ASK 'sales in March 2026'").source())
                    .contains("cache");
            statement.execute("SET TIME ZONE 'Etc/GMT+12'");
            assertThat(Questions.answer(connection, followed).source()).contains("cache");
        }
    }

    @Test
    void aNumberPicksTheChoiceThatWasLastShown() throws SQLException {
        String second = "ASK 'recent sales' THEN '2'";
        String week = TOTAL + " WHERE day >= current_date - 7";
        String month = TOTAL + " WHERE day >= date_trunc('month', current_date)";
        model.reply(
                "CLARIFY: Since when?\n1. Since December began\n2. Since a week ago",
                week,
                "CLARIFY: Since when?\n1. Since a week ago\n2. Since December began",
                month);
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            Results.assertFails("38003", () -> statement.execute("ASK 'recent sales'"));
            statement.execute("SET TIME ZONE 'Etc/GMT-14'");

            assertThat(Questions.answer(connection, second).sql()).isEqualTo(week);
            assertThat(model.prompts().get(1)).contains("answered: Since a week ago");
            assertThat(Questions.answer(connection, second).source()).contains("cache");

            Results.assertFails("38003", () -> statement.execute("ASK 'recent sales'"));
            assertThat(Questions.answer(connection, second).sql()).isEqualTo(month);
            assertThat(model.prompts().get(3)).contains("answered: Since December began");
        }
    }

    /** The first release stored such SQL with no day, where a comment had the year. */
    @Test
    void aTranslationThatWasStoredWithoutItsDayComesUnderTheSameRule() throws SQLException, IOException {
        model.reply(fixed, fixed);
        try (Connection connection = connect()) {
            Questions.answer(connection, "ASK 'mauzo ya jana'");
            try (Stream<Path> files = Files.walk(home.resolve("translations"))) {
                for (Path file :
                        files.filter(one -> one.toString().endsWith(".json")).toList()) {
                    Files.writeString(file, Files.readString(file).replaceFirst("(\"onlyOn\" : )\".*\"", "$1null"));
                }
            }

            assertThat(Questions.answer(connection, "ASK 'mauzo ya jana'").source())
                    .contains("model");
            assertThat(Questions.answer(connection, "ASK 'mauzo ya jana'").source())
                    .contains("cache");
        }
    }

    @Test
    void aNewTableOfAFamilyReplacesAUnionAndNotTheQueryOfOneMonth() throws SQLException {
        String november = "ASK 'sales in November 2026'";
        String all = TWO_MONTHS + " UNION ALL SELECT amount FROM sales_202612) s";
        model.reply(TWO_MONTHS + ") s", "SELECT sum(amount) FROM sales_202611", all);
        try (Connection connection = connect()) {
            Questions.answer(connection, "ASK 'total sales'");
            Questions.answer(connection, november);

            db.execute("CREATE TABLE sales_202612 AS SELECT 4 AS amount");

            Answer answer = Questions.answer(connection, "ASK 'total sales'");
            assertThat(answer.sql()).isEqualTo(all);
            assertThat(answer.warnings()).anyMatch(warning -> warning.contains("other tables like"));
            assertThat(model.prompts().get(2)).contains("sales_202610, sales_202611, sales_202612");
            assertThat(Questions.answer(connection, "ASK 'total sales'").source())
                    .contains("cache");
            assertThat(Questions.answer(connection, november).source()).contains("cache");
        }
    }

    @Test
    void approvingFreezesNoDateAndNoListOfTables() throws SQLException {
        model.reply(fixed, TWO_MONTHS + ") s", "SELECT sum(amount) FROM sales_202611");
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            Questions.answer(connection, "ASK 'mauzo ya jana'");
            Questions.answer(connection, "ASK 'total sales'");
            Questions.answer(connection, "ASK 'sales in November 2026'");

            Results.assertFails("42501", () -> statement.execute("NLSQL APPROVE 'mauzo ya jana'"))
                    .withMessageContainingAll("worked out from today", "NLSQL TEACH");
            Results.assertFails("42501", () -> statement.execute("NLSQL APPROVE 'total sales'"))
                    .withMessageContaining("reads up to public.sales_202611");
            statement.execute("NLSQL APPROVE 'sales in November 2026'");
            assertThat(Questions.answer(connection, "ASK 'sales in November 2026'")
                            .source())
                    .contains("verified");
        }
    }

    private Connection connect() throws SQLException {
        Connection connection = db.nlsql(model.options(), Project.temporaryHome(home));
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET TIME ZONE 'Etc/GMT+12'");
        }
        return connection;
    }
}
