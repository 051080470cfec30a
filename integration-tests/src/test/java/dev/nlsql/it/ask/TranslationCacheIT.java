package dev.nlsql.it.ask;

import static dev.nlsql.it.support.Results.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One question, one SQL: what keeps a translation, and what replaces it. */
class TranslationCacheIT {
    static final String SCHEMA = """
            CREATE TABLE sales (id int PRIMARY KEY, city text, amount int, units int, day date, margin int);
            INSERT INTO sales VALUES (1, 'Oslo', 10, 1, current_date, 3), (2, 'Rome', 20, 2, current_date, 4);
            CREATE TABLE staff (id int PRIMARY KEY, name text)""";
    static final String TOTAL = "SELECT sum(amount) AS total FROM sales";
    static final String OTHER = "SELECT sum(units) AS total FROM sales";

    final TestPostgres db = TestPostgres.create(SCHEMA);
    final ScriptedModel model = new ScriptedModel();

    @TempDir
    Path home;

    @AfterEach
    void stopModel() {
        model.close();
    }

    @Test
    void aTranslationOutlivesTheProcessAndNeedsNoModel() throws Exception {
        model.reply("```sql\n" + TOTAL + "\n```\nAdds up the amounts.");
        ask();

        try (CommandRun run =
                CommandRun.nlsql(Map.of("NLSQL_HOME", home.toString()), "ask", "--url", db.url(), "takings")) {
            run.expectExit(0);
            assertThat(run.out() + run.err())
                    .contains("30", "Shows the total amount across all sales.")
                    .doesNotContain("Adds up");
        }
        assertThat(model.calls()).hasSize(1);
    }

    @Test
    void twentyThreadsMakeOneCall() throws Exception {
        model.reply(TOTAL);

        assertThat(atOnce(20, () -> ask().sql())).containsOnly(TOTAL);
        assertThat(model.calls()).hasSize(1);
    }

    @Test
    void aWaiterTakesOverFromACancelledStatementAndCanBeCancelledItself() throws Exception {
        model.hang().reply(TOTAL);
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Connection first = connect(Map.of());
                Statement leading = first.createStatement();
                Connection second = connect(Map.of());
                Statement impatient = second.createStatement()) {
            Future<?> led = threads.submit(() -> assertFails("57014", () -> leading.executeQuery("ASK 'takings'")));
            model.awaitHang();
            Future<Answer> waiting = threads.submit(() -> ask());
            impatient.setQueryTimeout(1);
            assertFails("57014", () -> impatient.executeQuery("ASK 'takings'")).withMessageContaining("Waiting");

            leading.cancel();

            led.get();
            assertThat(waiting.get().sql()).isEqualTo(TOTAL);
        } finally {
            threads.shutdown();
        }
    }

    @Test
    void machinesShareThroughTheTeamsStoreAndAgreeOnOneSqlInARace() throws Exception {
        String store = TestPostgres.create().url();
        model.reply(TOTAL, OTHER, TOTAL, OTHER);
        AtomicInteger machines = new AtomicInteger();
        Callable<String> onAnotherMachine = () -> ask(Map.of(
                        "nlsql.catalog",
                        store,
                        "nlsql.home",
                        home.resolve("machine" + machines.incrementAndGet()).toString()))
                .sql();

        List<String> first = atOnce(3, onAnotherMachine);
        int calls = model.calls().size();

        assertThat(first).containsOnly(onAnotherMachine.call());
        assertThat(model.calls()).hasSize(calls);
        assertThat(kept()).isEmpty();
    }

    @Test
    void changesElsewhereReplaceNothing() throws Exception {
        model.reply(TOTAL);
        ask();

        db.execute("ALTER TABLE sales ADD note text; COMMENT ON TABLE staff IS 'People'; CREATE TABLE other (n int)");

        for (Map<String, String> options : List.of(
                Map.<String, String>of(),
                Map.of("nlsql.exclude", "staff"),
                Map.of("nlsql.model", "openai:newer"),
                notes("tables: {staff: {description: Who works here}}\nglossary: {churn: Leavers}"))) {
            Answer answer = ask(options);
            assertThat(answer.source()).contains("cache");
            assertThat(answer.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tables: {sales: {rules: [Takings are counted in units.]}}",
                "tables: {sales: {columns: {amount: {description: Before tax}}}}",
                "rules: [Never add up amounts.]",
                "glossary: {takings: Units sold}"
            })
    void newNotesReplaceItOnceWithAWarning(String yaml) throws Exception {
        model.reply(TOTAL, OTHER);
        ask();
        Map<String, String> noted = notes(yaml);

        Answer replaced = ask(noted);

        assertThat(replaced.sql()).isEqualTo(OTHER);
        assertThat(replaced.warnings()).singleElement().asString().contains("new SQL", "what people wrote");
        assertThat(ask(noted).source()).contains("cache");
    }

    @Test
    void aReplacementKeepsTheColumnsOrFailsSayingWhy() throws Exception {
        String renamed = "SELECT sum(price) AS sum_price FROM sales";
        model.reply(TOTAL, renamed, renamed, "SELECT sum(price) AS total FROM sales");
        ask();
        db.execute("ALTER TABLE sales RENAME amount TO price");

        assertFails("38002", () -> ask(Map.of("nlsql.repairs", "0")))
                .withMessageContainingAll("no longer passes", "amount", "total", "NLSQL FORGET");

        Answer answer = ask();
        assertThat(answer.sql()).isEqualTo("SELECT sum(price) AS total FROM sales");
        assertThat(answer.warnings()).anyMatch(warning -> warning.contains("Its columns are the same"));
    }

    @Test
    void aStarThatLosesAColumnNoLongerStands() throws Exception {
        model.reply("SELECT * FROM staff");
        ask();
        db.execute("ALTER TABLE staff RENAME name TO full_name");

        assertFails("38001", this::ask).withMessageContaining("no longer gives the columns");
    }

    @Test
    void sqlThatStartsToFailOnTheDataIsReplaced() throws Exception {
        String safe = "SELECT amount / nullif(units, 0) AS each FROM sales";
        model.reply("SELECT amount / units AS each FROM sales", safe);
        ask();
        db.execute("UPDATE sales SET units = 0");

        Answer answer = ask();

        assertThat(answer.sql()).isEqualTo(safe);
        assertThat(answer.warnings()).anyMatch(warning -> warning.contains("failed as it ran"));
        assertThat(model.prompts().get(1)).contains("amount / units");
    }

    @Test
    void aNarrowerScopeGetsItsOwnSqlAndLearnsNothingOfTheWiderOne() throws Exception {
        String wide = "SELECT city, margin FROM sales";
        model.reply(wide, "SELECT city FROM sales");
        ask();

        Answer narrow = ask(Map.of("nlsql.exclude", "public.sales.margin"));

        assertThat(narrow.warnings().toString() + model.prompts().get(1)).doesNotContain("margin");
        assertThat(ask().sql()).isEqualTo(wide);
        assertThat(ask(Map.of("nlsql.exclude", "public.sales.margin")).sql()).isEqualTo(narrow.sql());
    }

    @Test
    void anotherSearchPathIsNotGivenSqlMeantForOtherTables() throws Exception {
        db.execute("CREATE SCHEMA eu; CREATE TABLE eu.sales (amount int, units int)");
        model.reply(TOTAL, OTHER);
        ask();

        assertThat(ask(Map.of("currentSchema", "eu")).sql()).isEqualTo(OTHER);
        assertThat(ask().sql()).isEqualTo(TOTAL);
    }

    @Test
    void rolesAndTenantsShareNothing() throws Exception {
        db.execute("CREATE ROLE reuse_clerk; GRANT SELECT ON sales TO reuse_clerk");
        model.reply(TOTAL, TOTAL, TOTAL);
        try (Connection connection = connect(Map.of("nlsql.identity", "current_setting('app.tenant', true)"));
                Statement statement = connection.createStatement()) {
            assertFails("22023", () -> statement.executeQuery("ASK 'takings'")).withMessageContaining("no value");
            List<String> sources = new ArrayList<>();
            for (String change :
                    List.of("app.tenant = 'a'", "app.tenant = 'b'", "app.tenant = 'a'", "ROLE reuse_clerk")) {
                statement.execute("SET " + change);
                sources.add(
                        Questions.answer(connection, "ASK 'takings'").source().orElseThrow());
            }

            assertThat(sources).containsExactly("model", "model", "cache", "model");
        }
    }

    /** These two zones are never on the same day. */
    @Test
    void aDateThatTheModelWorkedOutHoldsForOneDayAndARelativeOneForAll() throws Exception {
        String relative = TOTAL + " WHERE day > current_date - 7";
        model.reply(
                TOTAL + " WHERE day > DATE '" + LocalDate.now(ZoneOffset.UTC).minusDays(7) + "'", relative);
        try (Connection connection = connect(Map.of());
                Statement statement = connection.createStatement()) {
            List<Answer> answers = new ArrayList<>();
            for (String zone : List.of("Etc/GMT+12", "Etc/GMT+12", "Etc/GMT-14", "Etc/GMT+12")) {
                statement.execute("SET TIME ZONE '" + zone + "'");
                answers.add(Questions.answer(connection, "ASK 'fresh takings'"));
            }

            assertThat(answers)
                    .map(answer -> answer.source().orElseThrow())
                    .containsExactly("model", "cache", "model", "cache");
            assertThat(answers.get(2).warnings()).anyMatch(warning -> warning.contains("dates in it"));
            assertThat(answers.get(3).sql()).isEqualTo(relative);
        }
    }

    @Test
    void aConnectionThatDoesNotReuseLeavesTheOthersSqlAlone() throws Exception {
        model.reply(TOTAL, OTHER, OTHER);
        ask();

        assertThat(ask(Map.of("nlsql.reuse", "none")).source()).contains("model");
        assertThat(ask(Map.of("nlsql.reuse", "verified")).source()).contains("model");
        assertThat(ask().sql()).isEqualTo(TOTAL);
    }

    @Test
    void aDamagedRecordIsMadeAgainAndALaterFormatIsLeftAlone() throws Exception {
        model.reply(TOTAL, OTHER);
        ask();
        for (Path file : kept()) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");
            Files.writeString(file, "{\"format\": 1, \"ste");
        }
        assertThat(ask().sql()).isEqualTo(OTHER);

        for (Path file : kept()) {
            Files.writeString(file, "{\"format\": 2}");
        }
        assertFails("F0000", this::ask).withMessageContaining("format 2");
        assertThat(kept()).isNotEmpty().allSatisfy(file -> assertThat(file).hasContent("{\"format\": 2}"));
    }

    @Test
    void whatCannotBeStoredIsAnsweredWithAWarningAndHeldInMemory() throws Exception {
        Files.writeString(home.resolve("translations"), "not a folder");
        model.reply(TOTAL);

        assertThat(ask().warnings()).anyMatch(warning -> warning.contains("in memory only"));
        assertThat(ask().source()).contains("cache");
    }

    private Map<String, String> notes(String yaml) throws IOException {
        Path folder = Files.createDirectories(home.resolve("notes"));
        Files.writeString(folder.resolve("catalog.yaml"), "format: 1\n" + yaml);
        return Map.of("nlsql.catalog", folder.toString());
    }

    private List<Path> kept() throws IOException {
        try (Stream<Path> files = Files.walk(home)) {
            return files.filter(file -> file.toString().matches(".*/translations/.*/\\w{32}/.*\\.json"))
                    .toList();
        }
    }

    private static <T> List<T> atOnce(int count, Callable<T> work) throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(count);
        try {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(Collections.nCopies(count, work))) {
                results.add(result.get());
            }
            return results;
        } finally {
            threads.shutdown();
        }
    }

    private Connection connect(Map<String, String> options) throws SQLException {
        return db.nlsql(model.options(), Project.temporaryHome(home), options);
    }

    private Answer ask() throws SQLException {
        return ask(Map.of());
    }

    private Answer ask(Map<String, String> options) throws SQLException {
        try (Connection connection = connect(options)) {
            return Questions.answer(connection, "ASK 'takings'");
        }
    }
}
