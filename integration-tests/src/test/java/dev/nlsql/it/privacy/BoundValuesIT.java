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

    private List<String> ask(String login, String statement, Object value) throws SQLException {
        try (Connection connection = team.connect(login, Map.of());
                PreparedStatement ask = connection.prepareStatement(statement)) {
            ask.setObject(1, value);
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
    void soIsARepair() throws SQLException {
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
