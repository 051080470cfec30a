package dev.nlsql.it.privacy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.Team;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Once a question with parameters is translated, its values reach no model and no colleague. */
class BoundValuesIT {
    private static final String CARD = "ASK 'freight of rep ' || ?";
    private static final String SQL = "SELECT sum(freight) AS total FROM orders WHERE rep = 'team_ana'";
    private static final String SECRET = "zq-secret";

    @RegisterExtension
    final Team team = new Team();

    private List<String> ask(String login, String statement, Object... values) throws SQLException {
        try (Connection connection = team.connect(login, Map.of());
                PreparedStatement ask = connection.prepareStatement(statement)) {
            for (int i = 0; i < values.length; i++) {
                ask.setObject(i + 1, values[i]);
            }
            return Results.rows(ask.executeQuery());
        }
    }

    @Test
    void aNewTranslationIsOfTheFirstValues() throws SQLException {
        team.model.reply(SQL, SQL.replace("freight", "cost"));
        ask("ana", CARD, "team_ana");
        team.db.execute("ALTER TABLE orders RENAME freight TO cost; INSERT INTO orders VALUES (4, 'open', 7, '" + SECRET
                + "')");

        assertThat(ask("bob", CARD, SECRET))
                .singleElement()
                .asString()
                .startsWith("7 |")
                .doesNotContain("team_ana");
        assertThat(team.model.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains(SECRET));
    }

    @Test
    void whereTheFirstSqlLeavesADoubtTheModelGetsMadeUpValues() throws SQLException {
        String card = "ASK 'freight sold by ' || ? WITHOUT METADATA";
        team.db.execute("INSERT INTO orders VALUES (4, 'open', 7, '" + SECRET + "')");
        team.model.reply(SQL + " AND id = 1", SQL.replace("team_ana", "SampleOrdersRepA"));
        ask("ana", card, "team_ana");

        assertThat(ask("ana", card, SECRET)).containsExactly("7");
        assertThat(ask("bob", card, "team_bob")).containsExactly("20");
        assertThat(team.model.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains(SECRET));
    }

    @Test
    void soItDoesWhereTwoFirstValuesWereEqual() throws SQLException {
        String card = "ASK 'orders with an id over ' || ? || ' and freight over ' || ? WITHOUT METADATA";
        String sql = "SELECT count(*) AS n FROM orders WHERE id > %d AND freight > %d";
        team.model.reply(sql.formatted(2, 2), sql.formatted(37, 53));
        ask("ana", card, 2, 2);

        assertThat(ask("ana", card, -7654, 15)).containsExactly("2");
        assertThat(team.model.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains("7654"));
    }

    @Test
    void andWhereAFilterThatWasNullIsSetToASampledValue() throws SQLException {
        String card = "ASK 'total freight for ' || ? WITHOUT METADATA";
        team.db.execute("INSERT INTO orders SELECT i, 'held', 1, 'x' FROM generate_series(11, 40) i; ANALYZE");
        team.options.remove("nlsql.scan.seconds");
        team.model.reply(Team.TOTAL, Team.TOTAL + " WHERE status = 'SampleOrdersStatusA'");
        team.run("ana", "NLSQL WARM UP");
        ask("ana", card, new Object[] {null});

        assertThat(ask("ana", card, "held")).containsExactly("30");
        assertThat(team.model.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains("for held"));
    }

    @Test
    void aCardIsExplainedWithItsOwnPeriod() throws Exception {
        String card = "ASK 'carriage in ' || ?";
        team.db.execute("ALTER TABLE orders ADD placed date DEFAULT '2025-04-10'");
        team.writeNotes("metrics: {carriage: {formula: sum(orders.freight), time: orders.placed}}");
        team.model.reply("SELECT MEASURE(carriage) FROM orders WHERE DURING(metric_time, 'March 2025')");
        ask("ana", card, "March 2025");

        assertThat(ask("ana", card, "April 2025"))
                .singleElement()
                .asString()
                .startsWith("70 |")
                .contains("is in the period \"April 2025\"")
                .doesNotContain("March");
    }

    @Test
    void aRepairIsOfTheFirstValues() throws SQLException {
        String dividing = "SELECT sum(100.0 / freight) AS total FROM orders WHERE rep = 'team_ana'";
        team.model.reply(dividing, dividing.replace("/ freight", "/ nullif(freight, 0)"));
        ask("ana", CARD, "team_ana");

        team.db.execute("INSERT INTO orders VALUES (4, 'open', 0, '" + SECRET + "')");
        assertThatThrownBy(() -> ask("ana", CARD, SECRET)).hasMessageContaining("division by zero");
        assertThat(team.model.calls()).hasSize(1);

        team.db.execute("UPDATE orders SET freight = 0 WHERE id = 1");
        assertThat(ask("ana", CARD, SECRET)).singleElement().asString().startsWith("null |");
        assertThat(team.model.prompts()).hasSize(2).noneMatch(prompt -> prompt.contains(SECRET));
    }

    @Test
    void followUpsSummariesAndExamplesHaveNoValue() throws SQLException {
        team.options.putAll(Map.of("nlsql.share", "rows", "nlsql.learn", "true"));
        team.model.reply(SQL, SQL + " AND status = 'paid'", "There is none.", Team.TOTAL);
        ask("ana", CARD, "team_ana");

        assertThat(ask("ana", CARD + " THEN 'only paid orders'", SECRET))
                .singleElement()
                .asString()
                .contains(SECRET, "paid");
        assertThat(ask("ana", CARD + " FOR SUMMARY", SECRET))
                .singleElement()
                .asString()
                .startsWith("There is none.");
        team.ask("ana", "freight of any rep");

        assertThat(team.model.prompts()).hasSize(4).noneMatch(prompt -> prompt.contains(SECRET));
        assertThat(team.lastPrompt()).doesNotContain("freight of rep team_ana");
    }

    @Test
    void twoNewFollowUpsAtOnceHaveNoValue() throws SQLException {
        String paid = SQL + " AND status = 'paid'";
        team.db.execute("INSERT INTO orders VALUES (4, 'paid', 7, '" + SECRET + "')");
        team.model.reply(SQL, paid, paid.replace("sum", "max"));
        ask("ana", CARD, "team_ana");

        assertThat(ask("ana", CARD + " THEN 'only paid orders' THEN 'the highest' WITHOUT METADATA", SECRET))
                .containsExactly("7");
        assertThat(team.model.prompts()).hasSize(3).noneMatch(prompt -> prompt.contains(SECRET));
    }

    @Test
    void aReportWhoseOwnQueryFailsTellsThePlannerNoValue() throws SQLException {
        team.options.putAll(Map.of("nlsql.share", "rows", "nlsql.maxRows", "1"));
        team.db.execute("INSERT INTO orders SELECT i, 'paid', 7, '" + SECRET + "' FROM generate_series(4, 5) i");
        team.model.reply(SQL.replace("sum(freight)", "freight"), "CONCLUSION: Nothing is known.");
        ask("ana", CARD, "team_ana");

        assertThatThrownBy(() -> ask("ana", CARD + " FOR REPORT", SECRET)).hasMessageContaining("at most 1 rows");
        assertThat(team.model.prompts()).hasSize(1);
    }

    @Test
    void aSummaryHasNoPeriodThatIsMostOfItsQuestion() throws Exception {
        team.options.put("nlsql.share", "rows");
        team.db.execute("ALTER TABLE orders ADD placed date DEFAULT '2025-04-10'");
        team.model.reply(Team.TOTAL + " WHERE DURING(placed, 'March 2025')", "It is 70.");
        ask("ana", "ASK 'freight ' || ?", "March 2025");

        assertThat(ask("ana", "ASK 'freight ' || ? FOR SUMMARY WITHOUT METADATA", "April 2025"))
                .containsExactly("It is 70.");
        assertThat(team.model.prompts()).hasSize(2).last().asString().doesNotContain("April");
    }

    @Test
    void colleaguesWhoOpenACardAtOnceWaitForOneTranslation() throws Exception {
        Queue<String> asked = new ConcurrentLinkedQueue<>();
        team.model.always(prompt -> {
            asked.add(prompt);
            return prompt.contains("rep team_bob") ? SQL.replace("ana", "bob") : SQL;
        });
        ExecutorService threads = Executors.newFixedThreadPool(2);
        try {
            Future<List<String>> ana = threads.submit(() -> ask("ana", CARD + " WITHOUT METADATA", "team_ana"));
            Future<List<String>> bob = threads.submit(() -> ask("bob", CARD + " WITHOUT METADATA", "team_bob"));

            assertThat(ana.get()).containsExactly("10");
            assertThat(bob.get()).containsExactly("20");
            assertThat(asked).hasSize(1);
        } finally {
            threads.shutdown();
        }
    }

    /** The first release joined a value to the question as Java prints it. */
    @Test
    void whatWasStoredWithATimestampStillAnswers() throws SQLException {
        Timestamp day = Timestamp.valueOf("2025-11-11 00:00:00");
        team.model.always(prompt -> Team.TOTAL);
        team.ask("ana", "freight as of " + day);
        team.run("ana", "NLSQL TEACH 'orders as of " + day + "' AS 'SELECT count(*) FROM orders'");
        team.model.goDown();

        assertThat(ask("ana", "ASK 'freight as of ' || ? WITHOUT METADATA", day))
                .containsExactly("70");
        assertThat(ask("ana", "ASK 'orders as of ' || ? WITHOUT METADATA", day)).containsExactly("3");
    }
}
