package dev.nlsql.it.ask;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.ScriptedShop;
import java.sql.SQLException;
import java.time.Year;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Follow-ups, clarifying questions, and what is required of a model's SQL beyond the checks. */
class ConversationIT {
    private static final String CITIES = "SELECT city FROM customers GROUP BY city ORDER BY city";
    private static final String COUNT = "SELECT count(*) FROM orders";
    private static final String BEST = "CLARIFY: Best by what?\n1. by revenue\n2. by the customer's age";

    @RegisterExtension
    private final ScriptedShop talk = new ScriptedShop();

    @Test
    void aFollowUpIsOneCallThatSeesTheSqlSoFar() throws SQLException {
        talk.model.reply(CITIES, CITIES + " DESC");
        talk.ask("ASK 'cities'");

        assertThat(talk.run("ASK 'cities' THEN 'in reverse'")).containsExactly("Oslo", "Lima");
        assertThat(talk.model.calls()).hasSize(2);
        assertThat(talk.lastPrompt()).containsSubsequence("- cities", CITIES, "Next step: in reverse");
    }

    @Test
    void theStatementInAClarifyingQuestionAnswersItAndSoDoesANumber() throws SQLException {
        talk.model.reply(BEST, CITIES, CITIES);
        SQLException error = talk.failure("ASK 'the shop''s best cities'");

        assertThat(error.getSQLState()).isEqualTo("38003");
        assertThat(error.getMessage()).isEqualTo("""
                The question has more than one reading. Best by what?
                  1. by revenue
                  2. by the customer's age
                Answer with THEN and a choice, its number or your own words:
                  ASK 'the shop''s best cities' THEN 'by revenue'
                  ASK 'the shop''s best cities' THEN 'by the customer''s age'""");

        assertThat(talk.run(error.getMessage().lines().toList().get(5))).hasSize(2);
        assertThat(talk.lastPrompt()).contains("You asked: Best by what?", "answered: by the customer's age");
        assertThat(talk.run("ASK 'the shop''s best cities' THEN '1'")).hasSize(2);
        assertThat(talk.lastPrompt()).contains("answered: by revenue");
    }

    @Test
    void aClarifyingQuestionCanBeRejectedAndEarlierRejectionsStay() throws SQLException {
        talk.model.reply(BEST, BEST, CITIES);
        talk.run("NLSQL REJECT 'the best' AS '" + COUNT + "'");
        for (String which : List.of("", " AS 'Best by what?'")) {
            assertThat(talk.failure("ASK 'the best'").getSQLState()).isEqualTo("38003");
            assertThat(talk.run("NLSQL REJECT 'the best'" + which)).containsExactly("rejected");
        }

        assertThat(talk.ask("ASK 'the best'").sql()).isEqualTo(CITIES);
        assertThat(talk.run("NLSQL SHOW REJECTED")).containsExactly("the best");
    }

    @Test
    void teachingTheSqlThatWasShownKeepsItsPeriodRelative() throws SQLException {
        talk.model.reply(COUNT + " WHERE DURING(day, 'last 30 years')");
        String shown = talk.ask("ASK 'orders of the last 30 years'").sql();
        talk.run("NLSQL TEACH 'orders of the last 30 years' AS '" + shown.replace("'", "''") + "'");

        assertThat(shown).doesNotContain("DURING");
        assertThat(talk.run("SELECT sql FROM (NLSQL SHOW VERIFIED) v"))
                .containsExactly(COUNT + " WHERE DURING(day, 'last 30 years')");
    }

    @Test
    void aDoubtMayEndInAClarifyingQuestion() {
        talk.model.reply("SELECT sum(age) FROM customers c JOIN orders o ON o.customer_id = c.id", BEST);

        assertThat(talk.failure("ASK 'the best'").getSQLState()).isEqualTo("38003");
    }

    @Test
    void anAssumptionIsStatedInTheModelsLanguage() throws SQLException {
        talk.model.reply("```sql\n" + COUNT + "\n```\nZählt die Bestellungen.\nASSUMPTION: Stornierte zählen mit.");

        Answer answer = talk.ask("ASK 'Wie viele Bestellungen?'");

        assertThat(answer.explanation())
                .isEqualTo("Shows the number of orders. In the model's words: Zählt die Bestellungen."
                        + " The model assumed: Stornierte zählen mit.");
        assertThat(answer.warnings()).noneMatch(warning -> warning.contains("Stornierte"));
        assertThat(answer.confidenceReasons()).anyMatch(reason -> reason.contains("chose among readings"));
    }

    @Test
    void whatTheDataCannotAnswerSaysWhatItHoldsInScope() {
        talk.with("exclude", "visits").model.reply("Nothing records the weather.");

        SQLException error = talk.failure("ASK 'will it rain?'");

        assertThat(error.getSQLState()).isEqualTo("38004");
        assertThat(error.getMessage())
                .contains("Nothing records the weather.", "public.customers", "public.orders")
                .doesNotContain("visits");
    }

    @Test
    void aRelativeDateWrittenAsAConstantGoesBackOnceAndThenWarns() throws SQLException {
        int year = Year.now(ZoneId.systemDefault()).getValue();
        String fixed = COUNT + " WHERE day >= '" + year + "-01-01'";
        String moving = COUNT + " WHERE day >= date_trunc('year', CURRENT_DATE)";
        talk.model.reply(fixed, moving, fixed, fixed, fixed);

        assertThat(talk.ask("ASK 'orders this year'").sql()).isEqualTo(moving);
        assertThat(talk.lastPrompt()).contains("out of date on a later day");
        assertThat(talk.ask("ASK '今年的订单'").warnings()).anyMatch(warning -> warning.contains("out of date"));
        assertThat(talk.ask("ASK 'orders from " + year + " until today'").modelCalls())
                .isEqualTo(1);
    }

    @Test
    void rejectedSqlIsNeverGivenAgainHoweverItIsSpelt() throws SQLException {
        String better = COUNT + " WHERE total > 0";
        talk.model.reply(COUNT, "select COUNT(*)\nfrom orders", better, COUNT, better, COUNT);
        talk.ask("ASK 'orders'");
        talk.run("NLSQL REJECT 'orders' BECAUSE 'free ones do not count'");

        assertThat(talk.ask("ASK 'orders'").sql()).isEqualTo(better);
        assertThat(talk.model.prompts().get(1)).contains("Reason: free ones do not count");
        assertThat(talk.lastPrompt()).contains("rejected for this question, because: free ones do not count");

        talk.run("NLSQL REJECT 'orders'");
        SQLException error = talk.failure("ASK 'orders'");
        assertThat(error.getSQLState()).isEqualTo("38002");
        assertThat(error.getMessage()).contains("free ones do not count", "NLSQL TEACH");
    }
}
