package dev.nlsql.engine.internal.ask.shortform;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.model.Completion;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShortFormTest {
    private static final String COUNT = "SELECT COUNT(bikes.id) FROM data";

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

    @BeforeEach
    void forgetCalls() {
        hire.replies.clear();
        hire.prompts.clear();
        hire.grammars.clear();
        hire.callsForSqlOnly = 0;
    }

    private static String block(String sql) {
        return "```sql\n" + sql + "\n```";
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/shortform/answers.txt", delimiter = '|', quoteCharacter = '~')
    void completesAndMendsTheReply(String question, String reply, String rows) throws SQLException {
        assertThat(hire.ask(question, reply).replaceAll("(\\.\\d{3})\\d+", "$1"))
                .isEqualTo(rows.replaceAll("(\\.\\d{3})\\d+", "$1"));
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/shortform/answers.txt", delimiter = '|', quoteCharacter = '~')
    void readsWhateverTheGrammarAdmits(String question) throws SQLException {
        ShortForm form = hire.prepare(question);
        for (boolean wide : List.of(false, true)) {
            Supplier<String> replies = GrammarPattern.sampler(form.options(wide).grammar(), new Random(1));
            for (int i = 0; i < 25; i++) {
                Completion reply = new Completion(replies.get(), false, 1, 1, List.of());

                assertThatCode(() -> form.read(reply)).as(reply.text()).doesNotThrowAnyException();
            }
        }
    }

    @Test
    void takesOneCallForAMetricAndKeepsItUncompiled() throws SQLException {
        hire.ask("income by dock in 2024", "SELECT docks.name, SUM(rides.income) FROM data");

        assertThat(hire.translation.query().source())
                .contains("MEASURE(income)", "DURING(metric_time, '2024')")
                .doesNotContain("JOIN");
        assertThat(hire.translation.alarms()).isEmpty();
        assertThat(hire.prompts).hasSize(1);
        assertThat(hire.prompts.get(0).get(1).text()).isEqualTo("Q: income by dock");
    }

    @Test
    void startsEveryPromptAlikeWithExamplesFromTheSchema() throws SQLException {
        hire.ask("income in Utrecht", "SELECT SUM(rides.income) FROM data");
        hire.ask("distance in 2024", "SELECT SUM(rides.distance) FROM data");

        assertThat(hire.prompts.get(0).get(0)).isEqualTo(hire.prompts.get(1).get(0));
        assertThat(hire.prompts.get(0).get(0).text())
                .contains("rides.income (takings)", "Q: How many rides are there?\nA: SELECT COUNT(rides.id) FROM data")
                .doesNotContain("town_id");
        assertThat(hire.prompts.get(0).get(1).text()).endsWith("Values: towns.name = 'Utrecht'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT SUM(rides.distance) FROM data",
                "SELECT SUM(rides.fare) FROM data",
                "SELECT AVG(rides.ride_date) FROM data",
                "SELECT docks.size FROM data",
                "SELECT SUM(rides.income) FROM data WHERE rides.status = 'finished'",
                "SELECT SUM(rides.income) FROM data WHERE docks.id = 1",
                "SELECT SUM(rides.income) FROM data WHERE members.email IS NOT NULL",
                "SELECT SUM(rides.income) FROM data LIMIT 5",
                "SELECT SUM(rides.income) FROM rides JOIN docks",
                "MISSING income"
            })
    void admitsOnlyWhatTheQuestionGivesCauseFor(String reply) throws SQLException {
        hire.ask("income by dock in Utrecht", "SELECT SUM(rides.income) FROM data");

        assertThat(reply).doesNotMatch(hire.grammars.get(0));
    }

    @Test
    void isQuietWhereFullSqlAgreesAndWarnsWhereItDoesNot() throws SQLException {
        assertThat(hire.ask("How many shiny bikes?", COUNT, block("SELECT count(name) FROM bikes")))
                .isEqualTo("4");
        assertThat(hire.translation.cost().modelCalls()).isEqualTo(3);

        hire.ask("How many heavy bikes?", COUNT, block("SELECT count(*) FROM bikes WHERE weight > 20"));
        assertThat(hire.translation.alarms()).anyMatch(alarm -> alarm.contains("\"heavy\""));
    }

    @Test
    void fallsBackOnFullSqlAndComparesTwoAttempts() throws SQLException {
        String heaviest = block("SELECT max(weight) FROM bikes");
        assertThat(hire.ask("What is the median weight?", heaviest, block("SELECT min(weight) FROM bikes")))
                .isEqualTo("30");
        assertThat(hire.translation.alarms()).anyMatch(alarm -> alarm.contains("different results"));

        hire.ask("What is the median fare?", heaviest, block("SELECT nothing FROM nowhere"));
        assertThat(hire.translation.alarms()).anyMatch(alarm -> alarm.contains("only 1 gave this result"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            income by dock in 2024 THEN only Sweden | income by dock for Sweden | Market 130, Castle 40
            income in Sweden in 2024 THEN What about Netherlands? | income for Netherlands | 30
            income in Q1 2024 THEN and in Q2 2024? | income | 130
            What is our income? THEN by style | What is our income by style | Racing 190, Cargo 10
            income by dock THEN without Sweden | income by dock excluding Sweden | Harbour 30
            """)
    void restatesASimpleFollowUp(String steps, String restated, String rows) throws SQLException {
        String reply = "SELECT SUM(rides.income) FROM data";

        assertThat(hire.ask(steps, reply, reply)).isEqualTo(rows);
        assertThat(hire.prompts.get(1).get(1).text().lines()).contains("Q: " + restated);
    }

    @Test
    void leavesAnyOtherFollowUpToFullSql() throws SQLException {
        String edited = block("SELECT MEASURE(income) / 2 FROM rides");

        assertThat(hire.ask("total income THEN halve it", "SELECT SUM(rides.income) FROM data", edited))
                .isEqualTo("100");
        assertThat(hire.grammars).hasSize(1);
    }

    @Test
    void runsNoSecondQueryToExplain() throws SQLException {
        hire.replies.add(COUNT);

        assertThat(hire.pipeline()
                        .explain(Question.of(List.of("How many bikes?")))
                        .cost()
                        .modelCalls())
                .isEqualTo(1);
    }

    @Test
    void saysWhatAMetricsQueryLeavesOut() throws SQLException {
        hire.ask("income after taxes", "SELECT SUM(rides.income) FROM data");
        assertThat(hire.translation.explanation()).contains("the question's \"taxes\"");

        hire.ask(
                "income of cancelled and finished rides",
                "SELECT SUM(rides.income) FROM data WHERE rides.status = 'cancelled'");
        assertThat(hire.translation.explanation()).contains("filter of its own on status");
    }

    @Test
    void givesNoRowsForAMetricThatLeavesOutWhatIsAsked() {
        assertThatThrownBy(() -> hire.ask("income of cancelled rides", "SELECT SUM(rides.income) FROM data"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.UNANSWERABLE)
                .hasMessageContaining("filter of its own on status");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            How many Racing bikes are there? | SELECT COUNT(bikes.id) FROM data | SELECT count(*) FROM bikes | 2
            Which town is the Castle dock in? | SELECT towns.name FROM data | SELECT name FROM docks WHERE name = 'Castle' | Malmö
            How many bikes are there? | SELECT COUNT(bikes.id) FROM data | SELECT count(*) FROM bikes GROUP BY style | 4
            How many docks are there? | SELECT COUNT(docks.id) FROM data | SELECT count(*) FROM members WHERE town_id < 3 | 3
            How many rides started in Utrecht? | SELECT COUNT(rides.id) FROM data | SELECT nothing FROM nowhere | 2
            """)
    void ignoresFullSqlThatPlainlyMissesTheQuestion(String question, String reply, String full, String rows)
            throws SQLException {
        assertThat(hire.ask(question, reply, block(full))).isEqualTo(rows);
        assertThat(hire.translation.alarms()).isEmpty();
    }

    @Test
    void neitherDoubtsNorDeclinesForAnOrdinaryWord() throws SQLException {
        assertThat(hire.ask("How has income moved by year since we've started?", "SELECT SUM(rides.income) FROM data"))
                .isEqualTo("2024-01-01 200");
        assertThat(hire.translation.alarms()).isEmpty();

        assertThat(read(hire, "How many bikes have moved?", "MISSING moved"))
                .isInstanceOf(ShortReply.NeedsFullSql.class);
        assertThat(read(hire, "Who sponsors Anouk Visser?", "MISSING sponsors"))
                .isInstanceOf(ShortReply.NeedsFullSql.class);
    }

    @Test
    void leavesAnEarlierPeriodToFullSqlWhereNoneIsNamed() throws SQLException {
        assertThat(hire.prepare("income by dock versus the previous year").fits())
                .isFalse();
    }

    @Test
    void keepsTheMonthBeforeLastRelative() throws SQLException {
        hire.ask("Which docks had lower income last month than in the month before?", "SELECT docks.name FROM data");

        assertThat(hire.translation.query().source()).contains("'last month')", "'2 months ago')", " < ");

        hire.ask(
                "How did income change last month against the same month a year earlier?",
                "SELECT SUM(rides.income) FROM data");
        assertThat(hire.translation.query().source()).contains("'last month')", "'13 months ago')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            income of dented bikes | SELECT SUM(rides.income) FROM data WHERE bikes.name = 'DHL'
            Which docks have more income than others? | SELECT docks.name, SUM(rides.income) FROM data WHERE rides.fare > rides.miles
            """)
    void dropsAQueryThatTheQuestionGivesNoCauseFor(String question, String reply) throws SQLException {
        assertThat(read(hire, question, reply)).isInstanceOf(ShortReply.NeedsFullSql.class);
    }

    private static ShortReply read(BikeHire hire, String question, String reply) throws SQLException {
        return hire.prepare(question).read(new Completion(reply, false, 1, 1, List.of()));
    }

    @Test
    void usesOnlyTheMetricsAndTermsThatAreMeant() throws SQLException {
        BikeHire rich = new BikeHire(home, """
                  finished rides: {formula: count(rides.id), filter: "rides.status = 'finished'", time: rides.ride_date}
                  average ride value: {formula: 'income / "finished rides"'}
                glossary:
                  long ride: A ride with miles > 3.
                  rider: A member, whatever their email.
                """);
        try {
            assertThat(rich.ask(
                            "How many different members finished a ride in 2024?",
                            "SELECT COUNT(DISTINCT members.id) FROM data"))
                    .isEqualTo("2");
            assertThat(rich.translation.alarms()).isEmpty();

            assertThat(rich.ask(
                            "What percentage of the rides were finished?",
                            "SELECT SUM(rides.finished_rides) FROM data"))
                    .isEqualTo("4 5 80");

            assertThat(rich.ask("What is the average fare of a finished ride?", "SELECT AVG(rides.fare) FROM data"))
                    .isEqualTo("50");
            assertThat(rich.ask("the highest miles among finished rides in 2025", "SELECT MAX(rides.miles) FROM data"))
                    .isEqualTo("NULL");

            assertThat(read(rich, "total value of the rides", "SELECT SUM(rides.average_ride_value) FROM data"))
                    .isInstanceOf(ShortReply.NeedsFullSql.class);

            rich.ask("income by rider", "SELECT members.last_name, SUM(rides.income) FROM data");
            assertThat(rich.translation.alarms()).isEmpty();
            rich.ask("How many rides in 2024?", "SELECT COUNT(rides.id) FROM data");
            assertThat(rich.translation.alarms()).isEmpty();
            rich.ask("How many long rides in 2024?", "SELECT COUNT(rides.id) FROM data");
            assertThat(rich.translation.explanation()).contains("notes speak of miles");
        } finally {
            rich.shutDown();
        }
    }

    @Test
    void doubtsAYearThatIsTakenForAnAmount() throws SQLException {
        assertThat(read(hire, "Count 1997 bikes", "SELECT COUNT(bikes.id) FROM data WHERE rides.miles >= 1997"))
                .isInstanceOfSatisfying(
                        ShortReply.Query.class,
                        query -> assertThat(query.doubts()).anyMatch(doubt -> doubt.contains("a year")));
    }

    @Test
    void declinesWhatTheSchemaLacks() {
        assertThatThrownBy(() -> hire.ask("How many docks have a roof?", "MISSING roof"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.UNANSWERABLE)
                .hasMessageContaining("\"roof\"");
        assertThatThrownBy(() -> hire.ask("Which town invented the steam engine?", "SELECT towns.name FROM data"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.UNANSWERABLE)
                .hasMessageContaining("\"invented\", \"steam\", \"engine\"");
    }

    @Test
    void declinesForAnUnknownWordWhereNoTwoAttemptsAgree() throws SQLException {
        String question = "income of Racing bikes with a bell";
        String invented = "SELECT SUM(rides.income) FROM data WHERE bikes.name LIKE '%ring%'";
        String all = block("SELECT MEASURE(income) FROM rides");

        assertThatThrownBy(() -> hire.ask(question, invented, all, block("SELECT bell FROM bikes")))
                .hasFieldOrPropertyWithValue("code", ErrorCode.UNANSWERABLE)
                .hasMessageContaining("\"bell\"");
    }

    @Test
    void asksBackByWhichMetric() throws SQLException {
        assertThatThrownBy(() -> hire.ask("How is Castle doing?", "ASK"))
                .hasFieldOrPropertyWithValue("code", ErrorCode.AMBIGUOUS)
                .hasMessageContaining("1. by income\n  2. by distance");
        assertThat(hire.ask("How is Castle doing? THEN by distance", "SELECT SUM(rides.distance) FROM data"))
                .isEqualTo("4");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "What is the median weight?",
                "Wie viele Fahrräder gibt es?",
                "有多少辆自行车",
                "How many tables are there?"
            })
    void leavesOtherQuestionsToFullSql(String question) throws SQLException {
        assertThat(hire.ask(question, block("SELECT count(*) FROM bikes"))).isEqualTo("4");
        assertThat(hire.grammars).isEmpty();
    }

    @Test
    void usesTheMoreConfidentQueryAndTheShortFormAmongEquals() throws SQLException {
        assertThat(hire.ask("How many bikes?", COUNT, block("SELECT count(weight) FROM bikes")))
                .isEqualTo("4");
        assertThat(hire.translation.alarms()).anyMatch(alarm -> alarm.contains("different results"));

        String lightest = block("SELECT style FROM bikes WHERE weight > 0 ORDER BY weight LIMIT 1");
        assertThat(hire.ask("the style of the bike with the lowest weight", "SELECT bikes.style FROM data", lightest))
                .isEqualTo("Racing");
        assertThat(hire.translation.alarms()).isEmpty();
    }

    @Test
    void prefersTheQueryWithNoNeedlessTable() throws SQLException {
        String joined = block("SELECT bikes.style FROM bikes JOIN rides ON rides.bike_id = bikes.id");

        assertThat(hire.ask("the style of each bike, but quickly", joined, block("SELECT style FROM bikes")))
                .isEqualTo("Cargo, Racing, Racing, Tandem");
    }

    @Test
    void tellsFullSqlOfTheLikelyColumnsAndJoins() throws SQLException {
        hire.ask("What is the weight of the bikes ridden from Castle?", "SELECT bikes.weight FROM data");

        assertThat(hire.prompts.get(1).get(1).text())
                .endsWith("Likely tables: bikes, docks. Likely columns: docks.name, bikes.weight."
                        + " Joins: rides.bike_id = bikes.id, docks.id = rides.dock_id.");
        assertThat(hire.prepare("income by dock").likelyColumns()).isEmpty();
        assertThat(hire.prepare("Which columns do bikes have?").likelyColumns()).isEmpty();
    }

    @Test
    void letsFullSqlDeclineOnlyForAWordThatTheSchemaLacks() throws SQLException {
        assertThatThrownBy(() -> hire.ask("What is the median salary of the mechanics?", "There are no salaries."))
                .hasFieldOrPropertyWithValue("code", ErrorCode.UNANSWERABLE);
        assertThat(hire.callsForSqlOnly).isZero();

        hire.ask("the weight of the bikes, and also their style", block("SELECT weight, style FROM bikes"));
        assertThat(hire.callsForSqlOnly).isOne();
    }

    @Test
    void showsNothingThatIsHiddenOrNotShared() throws SQLException {
        BikeHire guarded = new BikeHire(home, "", "nlsql.exclude=members,*.bikes.weight", "nlsql.share=schema");
        try {
            guarded.ask("income in Utrecht", "SELECT SUM(rides.income) FROM data WHERE towns.name = 'Utrecht'");

            assertThat(guarded.prompts.get(0).get(0).text()).doesNotContain("members", "weight", "Sweden", "Cargo");
            assertThat(guarded.prompts.get(0).get(1).text()).doesNotContain("Values");
        } finally {
            guarded.shutDown();
        }
    }

    @Test
    void findsThePluralOfAValueInALongListAndValuesAStock() throws SQLException {
        BikeHire large = BikeHire.changedBy("""
        UPDATE bikes SET name = 'Alpine Cross' WHERE id = 2;
        WITH RECURSIVE n (i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 50)
        INSERT INTO bikes (id, name, style) SELECT i, 'Roadster ' || i, 'Racing' FROM n;
        CREATE TABLE parts (id integer PRIMARY KEY, units_in_stock integer, price integer);
        INSERT INTO parts VALUES (1, 2, 10), (2, 3, 100)""", home);
        try {
            assertThat(large.ask("income from Alpine Crosses", "SELECT SUM(rides.income) FROM data"))
                    .isEqualTo("60");
            assertThat(large.ask("What is the stock of parts worth?", "SELECT SUM(parts.units_in_stock) FROM data"))
                    .isEqualTo("320");
        } finally {
            large.shutDown();
        }
    }

    @Test
    void takesOneColumnForOneWord() throws SQLException {
        BikeHire billed = BikeHire.changedBy(
                "ALTER TABLE rides ADD billing_country text; UPDATE rides SET billing_country = 'Land ' || id", home);
        try {
            assertThat(billed.ask(
                            "income by country, highest first",
                            "SELECT rides.billing_country, towns.country, SUM(rides.income) FROM data"))
                    .isEqualTo("Sweden 170, Netherlands 30");
        } finally {
            billed.shutDown();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        Which docks did not grow income from January to February 2024? | SELECT docks.name, SUM(rides.income) FROM data
        income excluding Anouk Visser | SELECT SUM(rides.income) FROM data
        income from Anouk Visser and Nils Berg | SELECT SUM(rides.income) FROM data
        """)
    void leavesToFullSqlWhatItWouldGetWrong(String question, String reply) throws SQLException {
        assertThat(hire.prepare(question).read(new Completion(reply, false, 1, 1, List.of())))
                .isInstanceOf(ShortReply.NeedsFullSql.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "How much more income did Market make in Q2 2024 than Castle in Q1 2024?",
                "Which members took rides in 2024 but no Cargo rides in 2025?"
            })
    void dropsNoWordBetweenTwoPeriods(String question) throws SQLException {
        assertThat(hire.prepare(question).fits()).isFalse();
    }

    @Test
    void keepsOtherConditionsBesideTheAverage() throws SQLException {
        ShortForm form = hire.prepare("Which docks have an income above the average and at least 2 rides?");
        String reply = "SELECT docks.name FROM data GROUP BY docks.name HAVING COUNT(rides.id) >= 2";

        assertThat(form.read(new Completion(reply, false, 1, 1, List.of())))
                .isInstanceOfSatisfying(
                        ShortReply.Query.class,
                        query -> assertThat(query.sql()).contains(">= 2", "> (SELECT AVG(total)"));
    }

    @Test
    void readsAnAverageOfHighestValues() throws SQLException {
        ShortForm form = hire.prepare("What is the average of members' highest fare by dock?");
        String reply =
                "SELECT AVG(m) FROM (SELECT members.id, docks.name, MAX(rides.fare) AS m FROM data GROUP BY members.id, docks.name)";

        assertThat(form.read(new Completion(reply, false, 1, 1, List.of())))
                .isInstanceOfSatisfying(
                        ShortReply.Query.class,
                        query -> assertThat(query.sql()).contains("AVG(total)", "MAX(rides.fare) AS total"));
    }

    @Test
    void takesAllOfATableForNoFilter() throws SQLException {
        assertThat(hire.ask("total income, all docks", "SELECT SUM(rides.income) FROM data"))
                .isEqualTo("200");
        assertThat(hire.translation.alarms()).isEmpty();
    }

    @Test
    void followsARuleOrSaysThatItDoesNot() throws SQLException {
        BikeHire ruled = new BikeHire(home, "rules: [\"Leave out bikes whose style is 'Cargo'.\"]\n");
        try {
            assertThat(ruled.ask("total income", "SELECT SUM(rides.income) FROM data WHERE bikes.style != 'Cargo'"))
                    .isEqualTo("190");
            assertThat(ruled.translation.alarms()).isEmpty();

            ruled.ask("income by bike", "SELECT bikes.name, SUM(rides.income) FROM data");
            assertThat(ruled.translation.explanation()).contains("notes speak of style");
        } finally {
            ruled.shutDown();
        }
    }
}
