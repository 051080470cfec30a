package dev.nlsql.it.ask;

import static dev.nlsql.it.support.Team.OTHER;
import static dev.nlsql.it.support.Team.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Team;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which edits of the catalog keep a question's SQL, and what the model and people are told of the others. */
class StableNumbersIT {
    private static final String QUESTION = "total freight";
    private static final String NOTES = """
            introduction: We are a smal shop. Our freigth is in euros.
            rules: [Never round a resutl.]
            tables:
              orders:
                description: One row for each purchse.
                columns: {freight: What we charge, rep: Who sold it}
            """;

    @RegisterExtension
    final Team team = new Team();

    @Test
    void editsThatDoNotBearOnAQuestionKeepItsSql() throws Exception {
        team.writeNotes(NOTES);
        team.model.reply(TOTAL);
        team.ask("ana", QUESTION);

        team.writeNotes(NOTES.replace("smal shop.", "small shop. We close on Sundays.")
                        .replace("freigth", "freight")
                        .replace("resutl", "result")
                        .replace("purchse", "purchase")
                        .replace("Who sold it", "The seller")
                + "metrics: {sellers: {formula: count(orders.rep)}}");

        for (String login : List.of("ana", "bob")) {
            Answer answer = team.ask(login, QUESTION);
            assertThat(answer.source()).contains("cache");
            assertThat(answer.warnings()).isEmpty();
        }
    }

    @Test
    void anEditThatBearsIsShownToTheModelWithTheOldSqlAndEveryLoginIsTold() throws Exception {
        team.writeNotes(NOTES);
        team.model.reply(TOTAL, OTHER);
        team.ask("ana", QUESTION);
        team.ask("bob", QUESTION);

        team.writeNotes(NOTES.replace("What we charge", "Counts once it is paid"));

        assertThat(team.ask("ana", QUESTION).warnings()).anyMatch(warning -> warning.contains("once it is paid"));
        assertThat(team.lastPrompt())
                .contains(
                        TOTAL,
                        "removed, for the column public.orders.freight: What we charge",
                        "added, for the column public.orders.freight: Counts once it is paid");
        Answer told = team.ask("bob", QUESTION);
        assertThat(told.sql()).isEqualTo(OTHER);
        assertThat(told.warnings()).singleElement().asString().contains("new SQL", "what people wrote");
        assertThat(team.ask("bob", QUESTION).warnings()).isEmpty();
    }

    @Test
    void aSentenceOfTheIntroductionBearsOnTheQuestionsThatItIsAbout() throws Exception {
        team.writeNotes(NOTES);
        team.model.reply(TOTAL, "SELECT count(*) FROM staff", TOTAL);
        team.ask("ana", QUESTION);
        team.ask("ana", "headcount");

        team.writeNotes(NOTES.replace("freigth is in euros", "freight is in cents"));

        assertThat(team.ask("ana", "headcount").source()).contains("cache");
        assertThat(team.ask("ana", QUESTION).source()).contains("model");
        assertThat(team.ask("ana", QUESTION).source()).contains("cache");
    }
}
