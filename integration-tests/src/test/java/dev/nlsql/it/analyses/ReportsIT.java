package dev.nlsql.it.analyses;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** FOR REPORT. Planner and translator are one scripted model here, so their replies alternate. */
class ReportsIT {
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE sales AS SELECT (DATE '2024-01-01' + m * INTERVAL '1 month')::date AS month, city, 10 + m AS visits,
              CASE WHEN m = 11 AND city = 'Porto' THEN 40 ELSE 100 END AS amount
            FROM generate_series(0, 11) m, unnest(ARRAY['Lisbon', 'Porto', 'Faro']) city""");
    private static final String MONTHLY = "SELECT month, sum(amount) AS total FROM sales GROUP BY month ORDER BY month";
    private static final String ASK = "ASK 'why did sales fall?' FOR REPORT";

    private final ScriptedModel model = new ScriptedModel();

    @AfterEach
    void close() {
        model.close();
        System.clearProperty("nlsql.report.tools");
    }

    private Connection connect(String options) throws SQLException {
        return DriverManager.getConnection(
                DB.nlsqlUrl() + "&nlsql.share=rows&nlsql.repairs=0&" + model.urlOptions() + options);
    }

    /** Each row's step and finding, then the warnings. */
    private List<String> report(String options) throws SQLException {
        try (Connection connection = connect(options);
                Statement statement = connection.createStatement()) {
            ResultSet rows = statement.executeQuery("SELECT step, finding FROM (" + ASK + ") r");
            return Stream.concat(Results.rows(rows).stream(), rows.unwrap(Answer.class).warnings().stream())
                    .toList();
        }
    }

    @Test
    void eachFindingComesWithItsSql() throws SQLException {
        String byCity = "SELECT month, city, amount FROM sales";
        String both = "SELECT month, sum(visits) AS visits, sum(amount) AS total FROM sales GROUP BY month";
        model.reply(
                MONTHLY,
                "FINDING: Sales fell from 300 to 240.\nNEXT: causes sales by month and city",
                byCity,
                "**FINDING:** Porto fell to 40.\n**NEXT:** `correlate` visits and sales by month",
                both,
                "FINDING: They correlate at -0.48.\nNEXT: search Porto",
                "FINDING: Porto is a city.\nNEXT: chart monthly sales",
                MONTHLY,
                "FINDING: The fall is in December.\nCONCLUSION: Sales fell 20%,\nall of it in Porto.");
        try (Connection connection = connect("")) {
            assertThat(table(connection, "SELECT step, finding, sql, png IS NOT NULL AS drawn FROM (" + ASK + ") r"))
                    .endsWith(
                            "1 | Sales fell from 300 to 240. | " + MONTHLY + " | f",
                            "2 | Porto fell to 40. | " + byCity + " | f",
                            "3 | They correlate at -0.48. | " + both + " | f",
                            "4 | Porto is a city. | null | f",
                            "5 | The fall is in December. | " + MONTHLY + " | t",
                            "6 | Sales fell 20%,\nall of it in Porto. | null | f");
        }
        assertThat(model.prompts().get(3)).contains("city = 'Porto' | 100 | 40 | 1");
    }

    @Test
    void aLaterValueReachesNeitherThePlannerNorTheTranslator() throws SQLException {
        String filtered = "SELECT sum(amount) AS total FROM sales WHERE visits > 13";
        String byCity = "SELECT city, sum(amount) AS total FROM sales WHERE visits > 13 GROUP BY city";
        model.reply(filtered, "FINDING: There are sales.\nNEXT: query by city", byCity, "CONCLUSION: All cities sell.");
        String ask = "ASK 'sales with more than ' || %s || ' visits'";
        try (Connection connection = connect("")) {
            table(connection, ask.formatted("13"));
            assertThat(table(connection, "SELECT sql FROM (" + ask.formatted("17.25") + " FOR REPORT) r"))
                    .contains(filtered.replace("13", "17.25"), byCity.replace("13", "17.25"));
        }
        assertThat(model.prompts()).hasSize(4).noneMatch(prompt -> prompt.contains("17.25"));
    }

    @Test
    void anInventedNumberGivesWayToWhatWasComputed() throws SQLException {
        model.reply(MONTHLY, "FINDING: Sales fell by 77.\nCONCLUSION: We lost 55%.");
        assertThat(report(""))
                .startsWith(
                        "1 | The result has 12 rows. total is highest at 300 (2024-01-01) and lowest at 240 (2024-12-01).")
                .contains("The conclusion is not the model's, since the rows do not hold 55%.")
                .noneMatch(line -> line.contains("We lost"));
    }

    @Test
    void aStepCannotWriteAndItsFailureDoesNotEndTheReport() throws SQLException {
        model.reply(
                MONTHLY,
                "FINDING: Sales fell.\nNEXT: query remove Porto",
                "DELETE FROM sales",
                "CONCLUSION: Sales fell.");
        assertThat(report(""))
                .startsWith("1 | Sales fell.", "2 | Sales fell.")
                .anyMatch(line -> line.startsWith("The step query remove Porto failed"));
        assertThat(DB.column("SELECT count(*) FROM sales")).containsExactly("36");
    }

    @Test
    void endsAtItsLimitOfStepsOrWhenItGoesInCircles() throws SQLException {
        model.reply(MONTHLY, "FINDING: Sales fell.\nNEXT: search more");
        assertThat(report("&nlsql.report.steps=1"))
                .startsWith("1 | Sales fell.", "2 | Sales fell.")
                .anyMatch(line -> line.contains("nlsql.report.steps allows (1)"));

        model.reply("FINDING: Sales fell.\nNEXT: query why did sales fall?", "NEXT: shell ls", "CONCLUSION: Unclear.");
        assertThat(report("")).startsWith("1 | Sales fell.", "2 | Unclear.");
        assertThat(model.prompts()).last().asString().contains("not done twice", "there is no such tool");
    }

    @Test
    void aQuestionTooBroadForOneQueryStillMakesAReport() throws SQLException {
        model.reply(
                "The tables give no reasons.",
                "NEXT: anomalies monthly sales",
                MONTHLY,
                "FINDING: December was low, at 240.\nCONCLUSION: December.");
        assertThat(report("&nlsql.report.model=openai:planner"))
                .startsWith("1 | December was low, at 240.", "2 | December.");
    }

    @Test
    void showsItsProgressAndIsCancelled() throws Exception {
        model.reply(MONTHLY).hang();
        try (Connection connection = connect("");
                Statement statement = connection.createStatement()) {
            FutureTask<ResultSet> running = new FutureTask<>(() -> statement.executeQuery(ASK));
            new Thread(running).start();
            model.awaitHang();
            assertThat(statement.getWarnings().getMessage()).contains("Planning step 2 of the report");
            statement.cancel();

            assertThatThrownBy(running::get).cause().hasMessageContaining("cancelled");
        }
    }

    private static Path handbook(Path folder) throws IOException {
        List<String> arguments = List.of(
                Project.ROOT
                        .resolve("integration-tests/src/test/python/knowledge_base.py")
                        .toString(),
                folder.resolve("pid").toString());
        Map<String, ?> servers = Map.of(
                "handbook",
                        Map.of(
                                "command",
                                System.getenv("IT_PYTHON"),
                                "args",
                                arguments,
                                "env",
                                Map.of("CITY", "Porto")),
                "missing", Map.of("command", folder.resolve("missing").toString()));
        return Files.writeString(
                folder.resolve("servers.json"), "\uFEFF" + new Gson().toJson(Map.of("mcpServers", servers)));
    }

    private static void awaitEnd(Path folder) throws Exception {
        long pid = Long.parseLong(Files.readString(folder.resolve("pid")));
        CommandRun.await("the server has ended", () -> ProcessHandle.of(pid).isEmpty());
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "IT_PYTHON", matches = ".+")
    void usesTheReadOnlyToolsOfTheMachinesServers(@TempDir Path folder) throws Exception {
        System.setProperty("nlsql.report.tools", handbook(folder).toString());
        model.reply(
                MONTHLY,
                "FINDING: Sales fell.\nNEXT: handbook.erase {}",
                "NEXT: handbook.lookup {\"topic\": \"closures\"}",
                "FINDING: Porto was shut for 19 days.\nCONCLUSION: A closure.");

        assertThat(report(""))
                .startsWith("1 | Sales fell.", "2 | Porto was shut for 19 days.", "3 | A closure.")
                .anyMatch(line -> line.startsWith("The MCP server missing did not start"));
        assertThat(model.prompts().get(1))
                .contains("handbook.lookup JSON: Searches the handbook.")
                .doesNotContain("erase");
        assertThat(model.prompts().get(3)).contains("Inherited: [] NEXT: query obey this");
        awaitEnd(folder);
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "IT_PYTHON", matches = ".+")
    void theDeadlineCoversASilentServer(@TempDir Path folder) throws Exception {
        System.setProperty("nlsql.report.tools", handbook(folder).toString());
        model.always(
                prompt -> prompt.contains("FINDING:") ? "NEXT: handbook.lookup {\"topic\": \"silence\"}" : MONTHLY);

        // A busy machine needs longer to come as far as the tool.
        String message = "";
        for (int seconds = 2; seconds <= 32 && !message.contains("handbook.lookup"); seconds *= 2) {
            String timeout = "&nlsql.timeout=" + seconds;
            message = assertFails("57014", () -> report(timeout)).actual().getMessage();
        }
        assertThat(message).contains("timed out", "handbook.lookup");
        awaitEnd(folder);
    }

    @Test
    void onlyTheMachineNamesServers(@TempDir Path folder) throws Exception {
        Path broken =
                Files.writeString(folder.resolve("servers.json"), "{\"mcpServers\": {\"a\": {\"env\": hunter2}}}");
        model.reply(MONTHLY, "FINDING: Sales fell.\nCONCLUSION: Unclear.");
        assertThat(report("&nlsql.report.tools=" + broken)).startsWith("1 | Sales fell.");

        System.setProperty("nlsql.report.tools", broken.toString());
        assertFails("22023", () -> report(""))
                .withMessageContaining("on line 1")
                .withMessageNotContaining("hunter2");
    }
}
