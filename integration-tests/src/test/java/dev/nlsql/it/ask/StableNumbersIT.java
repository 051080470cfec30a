package dev.nlsql.it.ask;

import static dev.nlsql.it.support.Team.OTHER;
import static dev.nlsql.it.support.Team.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Team;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plain    | Count status paid     | Count status PAID                  | model
            plain    | what was sent         | what was sent and paid             | model
            plain    | those who buy         | those who once bought              | cache
            plain    | columns: id           | columns: freight                   | cache
            joined   | columns: id           | columns: freight                   | model
            plain    | [size]                | [size, shipments]                  | model
            plain    | [size]                | [size, volume]                     | cache
            measured | [size]                | [size, shipments]                  | model
            measured | [size]                | [size, volume]                     | cache
            measured | [carriage]            | [carriage, shipments]              | cache
            """)
    void anEditOfARuleATermAJoinOrASynonym(String kind, String before, String after, String source) throws Exception {
        String notes = """
                rules: [Count status paid]
                glossary: {shipments: what was sent, clients: those who buy}
                joins: [{table: orders, columns: id, target: staff, target_columns: [id]}]
                metrics:
                  fees: {formula: sum(orders.freight), synonyms: [carriage]}
                  parcels: {formula: count(orders.id), synonyms: [size]}
                """;
        String sql = switch (kind) {
            case "plain" -> OTHER;
            case "joined" -> TOTAL + " JOIN staff ON staff.id = orders.id";
            default -> "SELECT MEASURE(fees) AS total FROM orders";
        };
        team.writeNotes(notes);
        team.model.always(prompt -> sql);
        String explain = "SELECT source FROM (EXPLAIN ASK 'how are shipments doing overall') e";
        team.run("ana", explain);
        team.writeNotes(notes.replace(before, after));

        assertThat(team.run("bob", explain)).isEqualTo(source);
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
