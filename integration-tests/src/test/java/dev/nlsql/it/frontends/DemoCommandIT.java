package dev.nlsql.it.frontends;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoCommandIT {
    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @Test
    void answersAQuestionWithoutTheXzProgramAndLeavesNothing(@TempDir Path programs) throws Exception {
        model.reply("SELECT name FROM cities WHERE country = 'Brazil' ORDER BY id");
        Path xz = Files.writeString(programs.resolve("xz"), "#!/bin/sh\nexit 1\n");
        Files.setPosixFilePermissions(xz, PosixFilePermissions.fromString("rwx------"));
        String path = programs + File.pathSeparator + System.getenv("PATH");
        try (CommandRun run = demoOnPath(path, "demo", "Which cities are in Brazil?")) {
            run.expectExit(0);
            assertThat(run.out()).containsSubsequence("SELECT name FROM cities", "São Paulo\nBrasília\n(2 rows)");
            assertThat(run.err()).contains(" s] Starting PostgreSQL\n").doesNotContain("\033", "No model");
            assertThat(model.prompts())
                    .singleElement()
                    .asString()
                    .contains("Which cities are in Brazil?", "sum(quantity * unit_price)", "returned");
            assertThat(run.leftovers()).isEmpty();
        }
    }

    @Test
    void asksItsOwnQuestionsAndGoesOnAfterAFailure() throws Exception {
        model.fail(400, "Out of credit").fail(400, "Out of credit").reply("SELECT max(price) FROM products");
        try (CommandRun run = demo("demo")) {
            run.expectExit(1);
            assertThat(run.err())
                    .containsSubsequence("Error: ", "Out of credit", "Error: The same as above.")
                    .doesNotContain("\tat ");
            assertThat(run.out())
                    .containsSubsequence("> ", "> ", "> ", "640.00\n(1 row)", "nlsql.catalog", "  revenue:\n");
            assertThat(run.leftovers()).isEmpty();
        }
    }

    @Test
    void keepsTheShopUpUntilItIsStopped() throws Exception {
        model.reply("SELECT count(*) FROM stores", "SELECT count(*) FROM products");
        try (CommandRun run = demo("demo", "--keep", "How many stores?")) {
            CommandRun.await(
                    "it is up",
                    () -> run.out().contains("ASK '") || !run.process().isAlive());
            assertThat(run.out()).contains("nlsql.jar", "dev.nlsql.driver.NlsqlDriver", "nlsql.model=openai:scripted");
            Matcher printed = Pattern.compile("jdbc:nlsql:\\S+").matcher(run.out());
            assertThat(printed.find()).isTrue();
            String url = printed.group() + "&" + model.urlOptions();
            assertThat(firstValue(url, "ASK 'How many products?'")).isEqualTo("24");
            Matcher catalog = Pattern.compile("nlsql.catalog=(.+)").matcher(run.out());
            assertThat(catalog.find()).isTrue();
            assertThat(firstValue(
                            url + "&nlsql.catalog=" + URLEncoder.encode(catalog.group(1), UTF_8), "NLSQL SHOW METRICS"))
                    .isEqualTo("revenue");
            assertThat(firstValue(url, "SHOW is_superuser")).isEqualTo("off");
            assertThat(run.leftovers()).isNotEmpty();

            run.process().destroy();
            run.expectExit(143);
            assertThat(run.leftovers()).isEmpty();
            assertThatThrownBy(() -> firstValue(url, "SELECT 1")).hasMessageContaining("refused");
        }
    }

    @Test
    void theServerAndItsFilesGoEvenWhenItIsKilled() throws Exception {
        model.hang();
        try (CommandRun run = demo("demo", "How many stores?")) {
            model.awaitHang();
            CommandRun.await("the stage is shown", () -> run.err().contains("model"));
            run.process().destroyForcibly();
            run.expectExit(137);
            CommandRun.await(
                    "at most an empty folder is left",
                    () -> run.leftovers().stream().allMatch(DemoCommandIT::isEmptyFolder));
        }
    }

    private CommandRun demo(String... arguments) throws IOException {
        return demoOnPath(System.getenv("PATH"), arguments);
    }

    private CommandRun demoOnPath(String path, String... arguments) throws IOException {
        return CommandRun.nlsql(
                Map.of("NLSQL_MODEL", "openai:scripted", "NLSQL_BASE_URL", model.baseUrl(), "PATH", path), arguments);
    }

    private static boolean isEmptyFolder(String leftover) {
        String[] entries = new File(leftover).list();
        return entries != null && entries.length == 0;
    }

    private static String firstValue(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }
}
