package dev.nlsql.it.packaging;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.nlsql.catalog.internal.sampling.SampleStore;
import dev.nlsql.driver.Answer;
import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.command.InProcess;
import dev.nlsql.example.internal.login.SavedLogin;
import dev.nlsql.it.faults.HomeFaultsIT;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the first release left on disks and in shared stores still opens. */
class ReleasedFormatsIT {
    private static final Path SAMPLES = Project.ROOT.resolve("integration-tests/src/test/resources/format-1");

    @TempDir
    Path folder;

    private Path home;
    private Map<String, String> options;

    @BeforeEach
    void copyTheHome() throws IOException {
        home = folder.resolve("home");
        HomeFaultsIT.copy(SAMPLES.resolve("home"), home);
        options = new HashMap<>(Project.temporaryHome(home));
        // Its model must never be called.
        Files.move(home.resolve("config.properties"), folder.resolve("config.properties"));
    }

    @Test
    void theCatalogAndTheTranslationsOfAHomeFolder() throws Exception {
        try (Connection connection = ReleasedShop.connect(options)) {
            assertKnowsAll(connection);
            assertThat(table(connection, "ASK 'takings' THEN 'by city'"))
                    .satisfiesExactly(
                            labels -> assertThat(labels).startsWith("city | takings"),
                            row -> assertThat(row).startsWith("Évora | 20"),
                            row -> assertThat(row).startsWith("Lisbon | 40"));
        }
    }

    /** Once used, they are found in any letter case, outlast a typo's correction, and go to a colleague. */
    @Test
    void itsTranslationsGetTheNewKeys() throws Exception {
        Path notes = home.resolve("catalogs/db.example.com-5432-released_shop/notes.yaml");
        try (Connection connection = ReleasedShop.connect(options);
                Statement statement = connection.createStatement()) {
            assertThat(answer(connection, "ASK 'Takings?' THEN 'By city.'").source())
                    .contains("cache");
            assertThat(answer(connection, "ASK 'TAKINGS'").source()).contains("cache");
            assertThat(answer(connection, "ASK 'Sales in Lisbon?'").source()).contains("verified");

            Files.writeString(notes, Files.readString(notes).replace("each purchase.", "each purchases"));
            assertThat(table(connection, "NLSQL SHOW UNVERIFIED").toString()).contains("takings", "by city");
            statement.execute("CREATE ROLE released_colleague SUPERUSER; SET ROLE released_colleague");
            assertThat(answer(connection, "ASK 'takings'").sql()).isEqualTo("SELECT sum(total) AS takings FROM sales");
            assertThat(answer(connection, "ASK 'takings' THEN 'by city'").source())
                    .contains("cache");
        }
    }

    @Test
    void aTranslationOutlastsACorrectionThoughItWasNotUsedSinceTheUpgrade() throws Exception {
        Path notes = home.resolve("catalogs/db.example.com-5432-released_shop/notes.yaml");
        try (ScriptedModel model = new ScriptedModel()) {
            model.reply("SELECT 1 AS n");
            options.putAll(model.options());
            try (Connection connection = ReleasedShop.connect(options)) {
                answer(connection, "ASK 'the number one'");
                Files.writeString(notes, Files.readString(notes).replace("each purchase.", "each purchases"));
                table(connection, "NLSQL SHOW MEMORY");

                assertThat(answer(connection, "ASK 'takings'").source()).contains("cache");
            }
        }
    }

    /** It stored only a digest of the notes, from which an addition can be told, and a new wording cannot. */
    @ParameterizedTest
    @CsvSource({
        "false, '      city: Where the shop is.', each purchase., cache",
        "true, '', each purchases, cache",
        "false, '', each purchases, model"
    })
    void anEditBeforeTheFirstQuestion(boolean warmsUp, String added, String wording, String source) throws Exception {
        Path notes = home.resolve("catalogs/db.example.com-5432-released_shop/notes.yaml");
        try (ScriptedModel model = new ScriptedModel().reply("SELECT sum(total) + 0 AS takings FROM sales")) {
            options.putAll(model.options());
            try (Connection connection = ReleasedShop.connect(options)) {
                table(connection, warmsUp ? "NLSQL WARM UP" : "SELECT 1");
                Files.writeString(notes, Files.readString(notes).replace("each purchase.", wording) + added + "\n");
                table(connection, "NLSQL SHOW MEMORY");

                assertThat(answer(connection, "ASK 'takings'").source()).contains(source);
                assertThat(table(connection, "NLSQL SHOW REPLACED").stream().skip(1))
                        .hasSize(model.calls().size())
                        .allSatisfy(row -> assertThat(row).contains("sum(total) AS", "sum(total) + 0", "no copy"));
            }
        }
    }

    /** It named a file by the digest of the exact text, so one of its files is given other words and their name. */
    @ParameterizedTest
    @ValueSource(strings = {"Takings?", "takings"})
    void aQuestionThatItStoredWithACapitalAndAMarkIsFoundInAnySpelling(String first) throws Exception {
        Path stored = home.resolve("translations/db.example.com-5432-released_shop/cf66d2d532fc0c77e2b5144063e959da");
        Path file = stored.resolve("5b56d0a4cbd7ea69b2527681001c4596.json");
        Files.writeString(
                stored.resolve("94000857f3ca3b0b0e0d301549ca79fc.json"),
                Files.readString(file).replaceFirst("\"takings\"", "\"Takings?\""));
        Files.delete(file);

        try (Connection connection = ReleasedShop.connect(options)) {
            for (String question : List.of(first, "TAKINGS", "Takings?")) {
                assertThat(answer(connection, "ASK '" + question + "'").source())
                        .contains("cache");
            }
            table(connection, "NLSQL FORGET 'takings'");
            assertFails("38001", () -> answer(connection, "ASK 'Takings?'"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theTablesOfASharedStore(boolean inPostgres) throws Exception {
        String store = inPostgres ? TestPostgres.create().url() : "jdbc:sqlite:" + folder.resolve("store.db");
        execute(store, Files.readString(SAMPLES.resolve("store.sql")));
        options.put("nlsql.catalog", store);
        options.put("nlsql.home", folder.resolve("empty").toString());

        try (Connection connection = ReleasedShop.connect(options)) {
            assertKnowsAll(connection);
        }
    }

    private static void assertKnowsAll(Connection connection) throws SQLException {
        Answer kept = answer(connection, "ASK 'takings'");
        assertThat(kept.source()).contains("cache");
        assertThat(kept.sql()).isEqualTo("SELECT sum(total) AS takings FROM sales");
        assertThat(kept.explanation()).isEqualTo("Shows the sum of the sale totals.");
        assertThat(table(connection, "SELECT n FROM (ASK 'sales in Lisbon') s")).containsExactly("n", "2");
        try (PreparedStatement bound = connection.prepareStatement("ASK 'takings' THEN 'by ' || ?")) {
            bound.setString(1, "city");
            assertThat(bound.executeQuery().unwrap(Answer.class).source()).contains("cache");
        }
        assertThat(table(connection, "NLSQL SHOW REJECTED").toString())
                .contains("refunds", "SELECT 0 AS n", "That is a constant.");
        assertThat(table(connection, "NLSQL SHOW PROMPT 'totals of the week'").toString())
                .contains(
                        "A week starts on Monday.",
                        "One row for each purchase.",
                        "In euros.",
                        "Always give totals in euros: €");
    }

    @Test
    void theHistory() throws Exception {
        try (Connection connection = ReleasedShop.connect(options)) {
            assertThat(
                            table(
                                    connection,
                                    "SELECT statement, outcome, source, row_count, input_tokens, sql_state FROM (NLSQL SHOW HISTORY) h ORDER BY started"))
                    .containsExactly(
                            "statement | outcome | source | row_count | input_tokens | sql_state",
                            "NLSQL IMPORT | ok | null | null | 0 | null",
                            "NLSQL REFRESH | ok | null | null | 0 | null",
                            "NLSQL REMEMBER | ok | null | null | 0 | null",
                            "NLSQL TEACH | ok | null | null | 0 | null",
                            "ASK | ok | model | 1 | 200 | null",
                            "ASK | ok | model | 2 | 100 | null",
                            "ASK | ok | model | 1 | 100 | null",
                            "NLSQL REJECT | ok | null | null | 0 | null",
                            "NLSQL RUN | refused | null | null | 0 | 42501");
        }
    }

    /** Other programs read the log, so each field must still be written. */
    @Test
    void theAuditLogGoesOnWithTheSameFields() throws Exception {
        Path log = Files.copy(SAMPLES.resolve("audit.jsonl"), folder.resolve("audit.jsonl"));
        List<String> old = Files.readAllLines(log);
        try (ScriptedModel model = new ScriptedModel()) {
            options.putAll(model.options());
            options.put("nlsql.home", folder.resolve("empty").toString());
            options.putAll(Map.of("nlsql.audit.file", "" + log, "nlsql.price.input", "1", "nlsql.price.output", "2"));
            try (Connection connection = ReleasedShop.connect(options)) {
                ReleasedShop.use(connection, model);
            }
        }

        List<String> all = Files.readAllLines(log);
        assertThat(all.subList(0, old.size())).isEqualTo(old);
        assertThat(fields(all.subList(old.size(), all.size()))).containsAll(fields(old));
    }

    private static List<String> fields(List<String> lines) {
        return lines.stream()
                .flatMap(line -> fields("", JsonParser.parseString(line)))
                .toList();
    }

    private static Stream<String> fields(String path, JsonElement value) {
        if (value.isJsonObject()) {
            return value.getAsJsonObject().entrySet().stream()
                    .flatMap(field -> fields(path + "." + field.getKey(), field.getValue()));
        }
        return value.isJsonArray()
                ? value.getAsJsonArray().asList().stream().flatMap(item -> fields(path + "[]", item))
                : Stream.of(path + (value.getAsJsonPrimitive().isNumber() ? ": number" : ": text"));
    }

    /** The file's name is a digest of the login, so it is given that of a simpler one. */
    @Test
    void theSamples() throws Exception {
        String digest =
                HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest("ana".getBytes(UTF_8)), 0, 16);
        try (Stream<Path> files = Files.list(home.resolve("samples"))) {
            Files.move(files.findFirst().orElseThrow(), folder.resolve("samples-" + digest + ".v1.zip"));
        }

        assertThat(new SampleStore(folder, "ana").publish().indexedValueCount()).isEqualTo(2);
    }

    @Test
    void theSavedLoginAndSettings() throws Exception {
        Database saved =
                new SavedLogin(home.resolve("connection.properties")).read().orElseThrow();

        assertThat(saved.url()).isEqualTo("jdbc:nlsql:postgresql://db.example.com/released_shop");
        assertThat(saved.properties()).isEqualTo(Map.of("user", "ana", "password", " p\\n#é=: "));
        assertThat(Database.none().with("nlsql.home", folder.toString()).option(Database.MODEL))
                .contains("ollama:qwen2.5-coder");
    }

    @Test
    @Tag("front-end")
    void aRecordingReplaysToTheRunThatWasSaved() throws Exception {
        String shop = "jdbc:sqlite:" + folder.resolve("shop.db");
        execute(shop, ReleasedShop.TABLES);
        Path eval = SAMPLES.resolve("eval");
        String again = folder.resolve("again.json").toString();

        assertThat(InProcess.nlsql(
                        0,
                        "eval",
                        "--url",
                        shop,
                        "--json",
                        again,
                        "--replay",
                        "" + eval.resolve("replies.json"),
                        "" + eval.resolve("cases.jsonl")))
                .contains("3 of 4, 75.0%", "backwards: other order", "125 tokens in, 25 out");
        assertThat(InProcess.nlsql(0, "compare", "" + eval.resolve("run.json"), again))
                .contains("3 of 4", "+0.0 points");
    }

    private static void execute(String url, String script) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
    }
}
