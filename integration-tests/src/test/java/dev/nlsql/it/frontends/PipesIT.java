package dev.nlsql.it.frontends;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.warehouses.WarehouseAnswersIT;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command among other programs: formats, standard input, variables and exit statuses. */
class PipesIT {
    private static final TestPostgres DB = TeaShop.create();

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @Test
    void csvIsEveryRowAndNothingElse() throws Exception {
        model.reply("SELECT -id AS id, note FROM cups, notes ORDER BY 1");
        try (CommandRun run = ask("--format", "csv", "cups")) {
            run.expectExit(0);
            assertThat(run.out().lines())
                    .hasSize(1501)
                    .startsWith("id,note", "-1500,\"'" + TeaShop.HOSTILE.replace("\"", "\"\"") + "\"");
            assertThat(run.err()).contains("FROM cups, notes");
        }
    }

    @Test
    void jsonKeepsTypesAndEveryCharacter() throws Exception {
        model.reply(
                "SELECT note, 12345678901234567890.10 AS n, true AS n, NULL AS gap, 'NaN'::float8 AS odd FROM notes");
        try (CommandRun run = ask("--format", "json", "notes")) {
            run.expectExit(0);
            assertThat(run.out())
                    .contains("\"n\":12345678901234567890.10,\"n_2\":true,\"gap\":null,\"odd\":\"NaN\"")
                    .doesNotContain("\033");
            assertThat(JsonParser.parseString(run.out())
                            .getAsJsonArray()
                            .get(0)
                            .getAsJsonObject()
                            .get("note")
                            .getAsString())
                    .isEqualTo(TeaShop.HOSTILE);
        }
    }

    @Test
    void aResultOverTheLimitGivesNoPartOfItself() throws Exception {
        model.reply("SELECT id FROM cups");
        try (CommandRun run = CommandRun.nlsql(
                "ask", "--url", TeaShop.url(DB, model) + "&nlsql.maxRows=100", "--format=csv", "cups")) {
            run.expectExit(1);
            assertThat(run.out()).isEmpty();
            assertThat(run.err()).contains("nlsql.maxRows");
        }
    }

    @Test
    void theStatusTellsAQuestionBackFromARefusal() throws Exception {
        model.reply(TeaShop.BEST_BY_WHAT, "The data has no weather.");
        try (CommandRun run = ask("best teas")) {
            run.expectExit(4);
            assertThat(run.err()).contains("by stock", "--then");
        }
        try (CommandRun run = ask("the weather")) {
            run.expectExit(5);
            assertThat(run.out()).isEmpty();
        }
    }

    @Test
    void theQuestionMayBePipedAndFollowedUp() throws Exception {
        model.reply(TeaShop.BY_TEA, TeaShop.IN_STOCK);
        try (CommandRun run = ask("--format", "table", "-", "--then", "well stocked")) {
            pipe(run, "\uFEFFthés?\r\n");
            run.expectExit(0);
            assertThat(run.out()).startsWith("name  | stock").endsWith("(2 rows)\n");
        }
        assertThat(model.prompts().get(0)).contains("thés?").doesNotContain("\uFEFF");
    }

    @Test
    void theShellReadsAScriptAndGptsqlsVariables() throws Exception {
        URI address = URI.create(DB.address().substring("jdbc:".length()));
        Map<String, String> variables = Map.of(
                "DBHOST",
                address.getHost(),
                "DBPORT",
                "" + address.getPort(),
                "DBNAME",
                address.getPath().substring(1),
                "DBUSER",
                DB.user(),
                "DBPASSWORD",
                DB.password(),
                "NLSQL_BASE_URL",
                model.baseUrl());
        model.reply(TeaShop.BY_TEA);
        try (CommandRun run = CommandRun.nlsql(variables, "shell", "--model", "openai:x")) {
            pipe(run, "\uFEFFteas\r\n\\nonsense\r\n\\sql DELETE FROM teas;\r\n");
            run.expectExit(1);
            assertThat(run.out()).contains("抹茶", "(3 rows)").doesNotContain("=>", "\033");
            assertThat(run.err()).contains("There is no command \\nonsense;");
        }
        assertThat(DB.column("SELECT id FROM teas")).hasSize(3);
    }

    @Test
    void aScriptThatEndsOnAQuestionBackFails() throws Exception {
        model.reply(TeaShop.BEST_BY_WHAT);
        try (CommandRun run = CommandRun.nlsql("shell", "--url", TeaShop.url(DB, model))) {
            pipe(run, "best teas");
            run.expectExit(1);
            assertThat(run.out()).contains("Best by what?");
        }
    }

    @Test
    void aScriptInAnotherEncodingWritesNothing() throws Exception {
        try (CommandRun run = CommandRun.nlsql("shell", "--url", TeaShop.url(DB, model))) {
            try (OutputStream in = run.process().getOutputStream()) {
                in.write("\\sql UPDATE teas SET name = 'Maté';".getBytes(ISO_8859_1));
            }
            run.expectExit(1);
            assertThat(run.err()).contains("not in UTF-8");
        }
        assertThat(DB.column("SELECT name FROM teas")).contains("Assam");
    }

    @Test
    void sqliteIsSentOneStatementAtATime() throws Exception {
        try (CommandRun run = CommandRun.nlsql(
                "shell", "--url", TestWarehouse.SQLITE.newShop().url())) {
            pipe(
                    run,
                    "\\sql UPDATE stores SET city = ';';\n\\sql CREATE TABLE a (b);\n\\sql DELETE FROM staff; DELETE FROM sales;");
            run.expectExit(1);
            assertThat(run.out()).isEqualTo("Rows changed: 3\nDone.\n");
            assertThat(run.err()).contains("one at a time");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "DUCKDB", "MARIADB", "MYSQL", "TRINO"})
    void theCommandBringsEachWarehousesDriver(TestWarehouse kind) throws Exception {
        TestWarehouse.Database shop = kind.newShop();
        String login = shop.login().containsKey("user")
                ? shop.login().entrySet().stream()
                        .map(Object::toString)
                        .collect(joining("&", shop.url().contains("?") ? "&" : "?", ""))
                : "";
        model.reply(WarehouseAnswersIT.BY_CITY);
        try (CommandRun run = CommandRun.nlsql(
                Map.of("NLSQL_MODEL", "openai:x", "NLSQL_BASE_URL", model.baseUrl()),
                "shell",
                "--url",
                // The command has only MariaDB's driver, which also reaches MySQL.
                shop.url().replace("jdbc:mysql:", "jdbc:mariadb:") + login)) {
            pipe(run, "\\conninfo\n\\d stores\nsales by city\nplot that\n\\approve\n\\sql SELECT 6 * 7 AS n;\n");
            run.expectExit(0);
            assertThat(run.out()).containsSubsequence("opened", "São Paulo | 2", "█ 1", "Saved as verified", "42");
        }
    }

    @Test
    void duckDbsSumIsANumber() throws Exception {
        model.reply("SELECT sum(id) AS total FROM stores");
        Map<String, String> variables = Map.of("NLSQL_MODEL", "openai:x", "NLSQL_BASE_URL", model.baseUrl());
        try (CommandRun run = CommandRun.nlsql(
                variables, "ask", "--url", TestWarehouse.DUCKDB.newShop().url(), "--format=json", "total")) {
            run.expectExit(0);
            assertThat(run.out()).contains("{\"total\":6}");
        }
    }

    @Test
    void anotherDatabasesDriverComesFromItsJar(@TempDir Path folder) throws Exception {
        String url = TestWarehouse.H2.newShop().url() + ";" + model.urlOptions().replace('&', ';');
        model.reply("SELECT count(*) AS n FROM stores");
        String jar = Project.locationOf(org.h2.Driver.class).toString();
        try (CommandRun run = CommandRun.nlsql("ask", "--driver", jar, "--url", url, "--format", "csv", "stores")) {
            run.expectExit(0);
            assertThat(run.out()).isEqualTo("N\r\n3\r\n");
        }
        Path empty = Files.writeString(folder.resolve("empty.jar"), "");
        try (CommandRun run = CommandRun.nlsql("ask", "--driver", empty.toString(), "--url", url, "stores")) {
            run.expectExit(1);
            assertThat(run.err()).contains("no JDBC driver in " + empty);
        }
    }

    private CommandRun ask(String... arguments) throws IOException {
        return CommandRun.nlsql(Stream.concat(Stream.of("ask", "--url", TeaShop.url(DB, model)), Stream.of(arguments))
                .toArray(String[]::new));
    }

    private static void pipe(CommandRun run, String text) throws IOException {
        try (OutputStream in = run.process().getOutputStream()) {
            in.write(text.getBytes(UTF_8));
        }
    }
}
