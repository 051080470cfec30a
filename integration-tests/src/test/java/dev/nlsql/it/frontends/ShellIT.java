package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TeaShop;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A conversation in the shell, through a pseudo-terminal. */
@Tag("front-end")
class ShellIT {
    private static final TestPostgres DB = TeaShop.create();

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    private Path folder;

    @Test
    void aQuestionIsFollowedUpCorrectedDrawnSavedAndResumed() throws Exception {
        model.reply(TeaShop.BY_TEA, "SELECT name, stock FROM teas WHERE stock > 100", TeaShop.IN_STOCK);
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("each tea's stock!!"))
                    .containsSubsequence(TeaShop.BY_TEA, "Maté  |    12", "抹茶  |     3", "(3 rows)", "then=> ");
            assertThat(shell.raw()).containsPattern("\033\\[[0-9;]*mSELECT\033");
            assertThat(shell.enter("only the well stocked")).contains("(0 rows)");
            assertThat(shell.enter("\\reject over 10 is enough")).contains(TeaShop.IN_STOCK, "(2 rows)");
            assertThat(shell.enter("plot that"))
                    .contains("Assam " + "█".repeat(50) + " 40", "Maté  " + "█".repeat(15) + " 12");
            assertThat(shell.enter("\\explain")).contains("guard, calcite, warehouse", "stock <- public.teas.stock");
            for (String format : List.of("csv", "json", "png", "md", "html")) {
                assertThat(shell.enter("\\save my tea." + format)).contains("Saved ");
            }
            assertThat(shell.enter("\\save my tea.csv")).contains("Replace it?");
            assertThat(shell.enter("n")).contains("left as it is");
            shell.start("\\q");
            assertThat(shell.exitStatus()).isZero();
        }
        assertThat(model.prompts()).hasSize(3);
        assertThat(model.prompts().get(1)).contains("each tea's stock!!", TeaShop.BY_TEA);
        assertThat(model.prompts().get(2)).contains("over 10 is enough");
        assertThat(Files.readString(folder.resolve("my tea.csv")))
                .isEqualTo("\uFEFFname,stock\r\nMaté,12\r\nAssam,40\r\n");
        assertThat(Files.readString(folder.resolve("my tea.json"))).contains("{\"name\":\"Maté\",\"stock\":12}");
        assertThat(javax.imageio.ImageIO.read(folder.resolve("my tea.png").toFile())
                        .getWidth())
                .isPositive();
        assertThat(Files.readString(folder.resolve("my tea.md")))
                .contains("| Assam | 40 |", TeaShop.IN_STOCK, "](data:image/png;base64,iVBOR");
        assertThat(Files.readString(folder.resolve("my tea.html")))
                .contains("<td>Assam</td>", "stock &gt; 10", "<img ");

        model.reply(TeaShop.IN_STOCK + " LIMIT 1");
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("\\resume")).containsPattern("1 \\| .* \\| each tea's stock!!");
            assertThat(shell.enter("\\resume 1"))
                    .containsSubsequence("only the well stocked", "Reject: over 10", "plot that");
            assertThat(shell.enter("the first")).contains("(1 row)");
            shell.press("\022well");
            shell.awaitText("only the well stocked");
        }
        assertThat(model.prompts().get(3)).contains(TeaShop.IN_STOCK);
    }

    @Test
    void aQuestionBackIsAnsweredInPlaceAndSuggestionsAreFollowed() throws Exception {
        model.reply(TeaShop.BEST_BY_WHAT, TeaShop.BY_TEA, TeaShop.BY_MONTH, TeaShop.BY_MONTH_AND_CITY);
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("the best teas"))
                    .containsSubsequence("Best by what?", "1. by stock", "2. by name")
                    .doesNotContain("THEN");
            assertThat(shell.enter("2")).contains("(3 rows)");
            assertThat(shell.enter("\\history"))
                    .containsSubsequence("the best teas", "asked back", "by name", "rows: 3");
            assertThat(shell.enter("\\new sales by month")).contains("(24 rows)");
            assertThat(shell.enter("\\forecast 2"))
                    .containsSubsequence("Forecast 2", "2025-01-01", "2025-02-01", "(2 rows)");
            assertThat(shell.enter("\\anomalies")).contains("2024-12-01", "down");
            assertThat(shell.enter("\\summary")).contains("Error: ", "nlsql.share");
            assertThat(shell.enter("\\forecast 1; DROP TABLE teas")).contains("takes a number of periods");
            shell.enter("\\pager");
            assertThat(shell.enter("why did they fall?")).containsSubsequence("Causes", "city = 'Porto'");
        }
        assertThat(model.prompts().get(2)).doesNotContain("the best teas");
    }

    @Test
    void anAnswerUnderTheGateIsRejectedEditedOrApprovedInPlace() throws Exception {
        model.reply(
                "SELECT id FROM cups WHERE id = 7",
                "SELECT id FROM cups WHERE id = 8",
                "SELECT id FROM cups WHERE id = 9");
        try (ShellRun shell = shell("&nlsql.minConfidence=0.99")) {
            assertThat(shell.enter("the odd one"))
                    .containsSubsequence("id = 7", "held back", "Approve (a)")
                    .doesNotContain("(1 row)");
            assertThat(shell.enter("r")).contains("What is wrong");
            assertThat(shell.enter("too small")).containsSubsequence("id = 8", "held back");
            shell.start("e");
            shell.awaitText("id = 8");
            shell.press("1\r");
            assertThat(shell.awaitText("(1 row)")).containsSubsequence("Saved as verified", "81");

            assertThat(shell.enter("\\new the other one")).contains("held back");
            assertThat(shell.enter("a")).containsSubsequence("Saved as verified", " 9", "(1 row)");
            assertThat(shell.enter("The odd one?")).contains("id = 81");
        }
        assertThat(model.prompts()).hasSize(3);
    }

    @Test
    void anEditOfHeldSqlKeepsItsPeriodInWords() throws Exception {
        model.reply("SELECT count(*) FROM sales WHERE DURING(month, 'last month') AND amount > 8");
        try (ShellRun shell = shell("&nlsql.minConfidence=0.99")) {
            assertThat(shell.enter("the big sales of last month"))
                    .contains("held back")
                    .doesNotContain("DURING");
            shell.start("e");
            shell.awaitText("amount > 8");
            shell.press("1\r");
            shell.awaitText("(1 row)");
            assertThat(shell.enter("\\sql NLSQL SHOW VERIFIED;")).contains("DURING");
        }
    }

    @Test
    void onlyExplicitSqlWrites() throws Exception {
        DB.execute("CREATE TABLE test_orders AS SELECT 1 AS id");
        model.reply("DELETE FROM test_orders", "DELETE FROM test_orders", "DELETE FROM test_orders");
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("delete the test orders")).contains("Error: ");
            assertThat(shell.enter("DELETE FROM test_orders;")).contains("looks like SQL");
            assertThat(DB.column("SELECT id FROM test_orders")).containsExactly("1");
            assertThat(shell.enter("\\sql DELETE FROM test_orders -- not yet;")).endsWith("sql-> ");
            assertThat(shell.enter("WHERE id = 2;")).contains("Rows changed: 0");
            assertThat(shell.enter("\\sql DELETE FROM test_orders;")).contains("Rows changed: 1");
            assertThat(DB.column("SELECT id FROM test_orders")).isEmpty();

            assertThat(shell.enter("\\sql SELECT pg_terminate_backend(pg_backend_pid());"))
                    .contains("has been made again");
            assertThat(shell.enter("\\sql SELECT note FROM notes;")).contains("\\u001b]0;taken\\u0007");
            assertThat(shell.raw()).doesNotContain("\033]0;");
            shell.enter("\\save note.csv");
            assertThat(Files.readString(folder.resolve("note.csv"))).contains("\"'=1+1 ");
        }
    }

    @Test
    void plainSqlRunsToItsEnd() throws Exception {
        DB.execute("CREATE SEQUENCE tickets");
        try (ShellRun shell = shell("")) {
            shell.enter("\\pager");
            assertThat(shell.enter("\\sql SELECT nextval('tickets') FROM cups;"))
                    .contains("only the first 1,000");
            shell.enter("\\x");
            assertThat(shell.enter("\\sql SELECT last_value FROM tickets;")).contains("last_value | 1500");
        }
    }

    @Test
    void aRejectedAnswerIsNotSavedAndAFailedQuestionCanBeTaught() throws Exception {
        model.reply(TeaShop.BY_TEA, TeaShop.BY_TEA, TeaShop.BY_TEA, "The data has no prices.");
        try (ShellRun shell = shell("&nlsql.repairs=1")) {
            shell.enter("teas to order");
            assertThat(shell.enter("\\reject only the low ones")).contains("Error: ", "\\edit gives it");
            assertThat(shell.enter("\\save wrong.csv")).contains("has been rejected");
            assertThat(shell.enter("\\edit SELECT name FROM teas WHERE stock < 5"))
                    .contains("抹茶", "(1 row)");

            assertThat(shell.enter("and their prices")).contains("no prices");
            assertThat(shell.enter("\\approve")).contains("no SQL to approve");
            shell.enter("\\edit SELECT 5 AS price");
            shell.enter("\\sql NLSQL TEACH 'stock of {tea}' AS 'SELECT stock FROM teas WHERE name = {tea}';");
            assertThat(shell.enter("\\new teas to order")).contains("抹茶");
            assertThat(shell.enter("stock of Assam")).contains("40", "(1 row)");
        }
        assertThat(model.prompts()).hasSize(4);
    }

    @Test
    void exportAndImportReachAnyFolder() throws Exception {
        Path place = folder.resolve("elsewhere");
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("\\sql NLSQL EXPORT '" + place + "';")).doesNotContain("Error");
            assertThat(shell.enter("\\sql NLSQL IMPORT '" + place + "';")).contains("done");
        }
        assertThat(place).isNotEmptyDirectory();
    }

    @Test
    void controlCCancelsTheQuestionAndKeepsTheShell() throws Exception {
        model.hang().reply(TeaShop.ENDLESS, TeaShop.BY_TEA);
        try (ShellRun shell = shell("")) {
            shell.start("think for ever");
            model.awaitHang();
            assertThat(shell.awaitText(" s] Asking")).containsPattern("\\[\\d+ s] Asking");
            shell.press(ShellRun.CTRL_C);
            assertThat(shell.awaitPrompt()).contains("cancelled");

            shell.start("count for ever");
            CommandRun.await("the query runs", () -> TeaShop.isBusy(DB));
            shell.press(ShellRun.CTRL_C);
            assertThat(shell.awaitPrompt()).contains("cancelled");
            assertThat(TeaShop.isBusy(DB)).isFalse();

            shell.press("half a line" + ShellRun.CTRL_C);
            assertThat(shell.enter("teas")).contains("(3 rows)");
            shell.press("\004");
            assertThat(shell.exitStatus()).isZero();
        }
    }

    @Test
    void namesAreCompletedListedAndPaged() throws Exception {
        try (ShellRun shell = shell("")) {
            assertThat(shell.enter("\\?")).contains("\\resume [N]", "\\save FILE");
            assertThat(shell.enter("\\conni\t"))
                    .contains("PostgreSQL", "openai:scripted")
                    .doesNotContain(DB.password());
            assertThat(shell.enter("\\dt")).contains("teas", "cups").doesNotContain("salaries");
            assertThat(shell.enter("\\d tea\t"))
                    .containsSubsequence("public.teas", "id ", "not null", "primary", "stock");
            assertThat(shell.enter("\\d nothing;")).contains("No table in scope matches nothing; ");
            assertThat(shell.enter("\\remember A pot holds 4 cups")).contains("A pot holds 4 cups", "(1 row)");
            assertThat(shell.enter("\\forget A pot holds 4 cups")).doesNotContain("Error");
            assertThat(shell.enter("\\remember")).contains("(0 rows)");
            assertThat(shell.enter("\\chart")).contains("ask a question first");
            assertThat(shell.enter("\\nonsense")).contains("There is no command");

            shell.start("\\sql SELECT id FROM cups ORDER BY id;");
            assertThat(shell.awaitText("q quits")).doesNotContain("999");
            shell.press("G");
            shell.awaitText("only the first 1,000 rows");
            shell.press("q");
            shell.enter("\\save cups.csv");
            assertThat(Files.readAllLines(folder.resolve("cups.csv"))).hasSize(1501);
        }
    }

    @Test
    void aFirstRunAsksAndSavesForTheOwnerAlone() throws Exception {
        URI address = URI.create(DB.address().substring("jdbc:".length()));
        try (ShellRun shell = new ShellRun(folder, Map.of())) {
            for (String answer : List.of(
                    address.getHost(),
                    String.valueOf(address.getPort()),
                    DB.user(),
                    address.getPath().substring(1))) {
                shell.enter(answer);
            }
            assertThat(shell.enter("wrong")).contains("password authentication failed");
            assertThat(shell.enter(DB.password())).contains("Save this connection");
            assertThat(shell.enter("y")).contains("No model is set");
            shell.enter("openai:some");
            shell.enter("sk-secret");
            assertThat(shell.enter("y")).contains("Connected to");
            assertThat(shell.raw()).doesNotContain(DB.password(), "sk-secret");
        }
        for (String file : List.of("connection.properties", "config.properties", "shell_history")) {
            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(folder.resolve("home").resolve(file))))
                    .isEqualTo("rw-------");
        }
        assertThat(folder.resolve("home/shell_history")).isEmptyFile();
        try (ShellRun shell = new ShellRun(folder, Map.of())) {
            assertThat(shell.enter("\\conninfo")).contains(address.getPath(), "openai:some");
        }
    }

    @Test
    void psqlsFlagsConnect() throws Exception {
        URI address = URI.create(DB.address().substring("jdbc:".length()));
        Map<String, String> variables = Map.of("PGPASSWORD", DB.password(), "PGPORT", "1", "NLSQL_MODEL", "local");
        try (ShellRun shell = new ShellRun(
                folder,
                variables,
                "-h",
                address.getHost(),
                "-p",
                "" + address.getPort(),
                "-U",
                DB.user(),
                "-d",
                address.getPath().substring(1))) {
            assertThat(shell.enter("\\d teas")).contains("stock");
        }
    }

    @Test
    void theDemoOutlivesAControlC() throws Exception {
        model.hang().reply("SELECT count(*) AS stores FROM stores");
        try (ShellRun shell =
                new ShellRun(folder, Map.of("NLSQL_BASE_URL", model.baseUrl()), "--demo", "--model", "openai:x")) {
            shell.start("wait");
            model.awaitHang();
            shell.press(ShellRun.CTRL_C);
            assertThat(shell.enter("how many stores?")).containsSubsequence("10", "(1 row)");
            shell.start("exit");
            assertThat(shell.exitStatus()).isZero();
        }
    }

    private ShellRun shell(String options) throws IOException {
        return new ShellRun(folder, Map.of(), "--url", TeaShop.url(DB, model) + options);
    }
}
