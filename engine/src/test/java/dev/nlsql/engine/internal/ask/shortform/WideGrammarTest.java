package dev.nlsql.engine.internal.ask.shortform;

import static dev.nlsql.engine.internal.ask.shortform.BikeHire.WIDE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WideGrammarTest {
    @TempDir
    static Path home;

    private static BikeHire hire;

    @BeforeAll
    static void open() throws SQLException {
        hire = new BikeHire(home, "", "nlsql.reuse=none");
    }

    @AfterAll
    static void close() throws SQLException {
        hire.shutDown();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            the ratio of income to distance in Q1 2024 | SELECT SUM(rides.income) / SUM(rides.distance) FROM data | 10
            the difference of income and distance in 2024 | SELECT SUM(rides.income) - SUM(rides.distance) FROM data | 185
            Cargo income in 2024, but as a percentage | SELECT 100 * SUM(rides.income) FILTER (WHERE bikes.style = 'Cargo') / SUM(rides.income) FROM data | 5
            Cargo income in 2024, but as a share | SELECT SUM(rides.income) FILTER (WHERE bikes.style = 'Cargo') / SUM(rides.income) FILTER (WHERE bikes.style = 'Cargo') FROM data | 5
            How many docks also have income over 35? | SELECT COUNT(*) FROM (SELECT docks.id FROM data GROUP BY docks.id HAVING SUM(rides.income) > 35) | 2
            How long is it from signup to ride in February 2024? | SELECT AVG(DATEDIFF(rides.ride_date, members.signup_date)) FROM data | 2
            distance times weight, but only in 2024 | SELECT SUM(rides.distance * bikes.weight) FROM data | 158 15
            """)
    void computesWhatTheNarrowGrammarCannot(String question, String reply, String rows) throws SQLException {
        assertThat(hire.ask(question, WIDE + reply)).isEqualTo(rows);
    }

    @Test
    void replacesOnlyAReplyThatLeavesMoreOfTheQuestion() throws SQLException {
        String ranking = "SELECT rides.fare FROM data ORDER BY rides.fare ASC LIMIT 1";
        String bothEnds = "SELECT MIN(rides.fare), MAX(rides.fare) FROM data";
        assertThat(hire.ask("the lowest and highest fare in 2024", ranking, WIDE + bothEnds))
                .isEqualTo("10 130");
        assertThat(hire.translation.alarms()).isEmpty();

        String income = "SELECT SUM(rides.income) FROM data";
        assertThat(hire.ask(
                        "income after taxes", income, WIDE + "SELECT SUM(rides.income), MAX(rides.miles) FROM data"))
                .isEqualTo("200");
    }
}
