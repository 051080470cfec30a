package dev.nlsql.it.frontends;

import static dev.nlsql.example.internal.doctor.Diagnosis.Level.FAILED;
import static dev.nlsql.example.internal.doctor.Diagnosis.Level.OK;
import static dev.nlsql.example.internal.doctor.Diagnosis.Level.SKIPPED;
import static dev.nlsql.example.internal.doctor.Diagnosis.Level.WARNING;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.CATALOG;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.CONNECTION;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.HOME;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.LOGIN;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.MODEL;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.READ_ONLY;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.SETTINGS;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.nlsql.example.internal.client.Database;
import dev.nlsql.example.internal.doctor.Diagnosis;
import dev.nlsql.example.internal.doctor.Diagnosis.Level;
import dev.nlsql.example.internal.doctor.Diagnosis.Subject;
import dev.nlsql.example.internal.doctor.Doctor;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctorIT {
    private static final String COUNT = "SELECT count(*) FROM orders";
    private static final TestPostgres SHOP = TestPostgres.create("""
            CREATE TABLE orders (id int, buyer text); INSERT INTO orders VALUES (1, 'Ana');
            CREATE TABLE wages (amount int);
            CREATE ROLE doctor_reader LOGIN PASSWORD 'reader-secret'; GRANT SELECT ON orders TO doctor_reader""");

    private final Map<Subject, Diagnosis> findings = new EnumMap<>(Subject.class);

    private Duration patience = Duration.ofMinutes(2);

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    private Path home;

    @Test
    void passesASoundSetupWithOneSmallCallAndKeepsNothing() throws Exception {
        model.reply(COUNT, COUNT);
        for (int run = 0; run < 2; run++) {
            examine(shop("&nlsql.reader.user=doctor_reader&nlsql.reader.password=reader-secret&nlsql.share=rows"));
            assertThat(findings.values()).hasSize(7).allMatch(finding -> finding.level() == OK);
        }
        found(READ_ONLY, OK, "The guard refused a DELETE", "the server confirms");
        found(LOGIN, OK, "doctor_reader", "may change no table");
        assertThat(model.prompts()).hasSize(2);
        assertThat(model.prompts().get(0)).contains("orders").doesNotContain("buyer", "Ana", "wages");
        try (Stream<Path> kept = Files.list(home)) {
            assertThat(kept).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRESQL   | OK      | the server confirms | WARNING | may change: 4.
            MARIADB      | OK      | the server confirms | WARNING | may insert into or update: 4.
            MYSQL        | OK      | the server confirms | WARNING | a login with only SELECT
            SQLITE       | OK      | it was not tried    | SKIPPED | no logins
            DUCKDB       | OK      | it was not tried    | SKIPPED | no logins
            TRINO        | WARNING | no read-only mode   | SKIPPED | cannot be asked
            SPARK        | WARNING | no read-only transaction   | SKIPPED | cannot be asked
            H2           | WARNING | no read-only transaction   | SKIPPED | cannot be asked
            """)
    void saysWhatKeepsEachWarehouseReadOnly(
            TestWarehouse warehouse, Level readOnly, String ofReadOnly, Level login, String ofLogin) throws Exception {
        TestWarehouse.Database shop = warehouse.shop();
        model.reply("SELECT 1 AS n");
        examine(with(with(Database.fromUrl(shop.url()), shop.login()), model.options()));
        found(READ_ONLY, readOnly, ofReadOnly);
        found(LOGIN, login, ofLogin);
        found(MODEL, OK);
    }

    @Test
    void checksTheHomeAndTheModelThoughTheLoginIsRefused() throws Exception {
        model.reply(COUNT);
        examine(Database.fromUrl(SHOP.address() + "?user=doctor_reader&password=wrong-secret&" + model.urlOptions()));
        found(CONNECTION, FAILED, "password authentication failed", "Check the address, the login");
        found(READ_ONLY, SKIPPED);
        found(HOME, OK);
        found(MODEL, OK);
    }

    @Test
    void givesUpOnAServerThatSaysNothing() throws Exception {
        patience = Duration.ofSeconds(1);
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            examine(Database.fromUrl("jdbc:postgresql://127.0.0.1:" + silent.getLocalPort() + "/shop?user=ana"));
        }
        found(CONNECTION, FAILED, "did not answer in 1 s", "Check the address");
    }

    @Test
    void saysWhatToDoAboutAMissingDriverAndAFileThatIsNoDatabase() throws Exception {
        examine(Database.fromUrl("jdbc:nothing:shop"));
        found(CONNECTION, FAILED, "No JDBC driver", "--driver JAR");
        examine(Database.fromUrl("jdbc:sqlite:" + Files.writeString(home.resolve("shop.csv"), "id,name\n")));
        assertThat(findings.values())
                .anyMatch(finding ->
                        finding.level() == FAILED && finding.text().matches("(?s).*not a database.*\nCheck .*"));
    }

    @Test
    void doesNotCreateADatabaseWhoseNameIsMistyped() throws Exception {
        for (String kind : new String[] {"sqlite", "duckdb"}) {
            examine(Database.fromUrl("jdbc:" + kind + ":" + home.resolve("shpo.db")));
            found(CONNECTION, FAILED, "There is no file", "shpo.db");
            assertThat(home.resolve("shpo.db")).doesNotExist();
        }
    }

    @Test
    void stopsAtSettingsThatCannotBeRead() throws Exception {
        Files.writeString(home.resolve("config.properties"), "nlsql.modle=local");
        examine(shop(""));
        found(SETTINGS, FAILED, "nlsql.modle", "nlsql.model");
        assertThat(findings).hasSize(1);
    }

    @Test
    void findsAnEmptyScopeAndARefusedReader() throws Exception {
        model.reply(COUNT, COUNT);
        examine(shop("&nlsql.include=ordres"));
        found(TABLES, FAILED, "No table is in scope", "nlsql.include");
        found(MODEL, OK);
        examine(shop("&nlsql.reader.user=doctor_reader&nlsql.reader.password=wrong-secret"));
        found(TABLES, FAILED, "doctor_reader");
        found(MODEL, OK);
    }

    @Test
    void findsAHomeThatCannotBeWritten() throws Exception {
        model.reply(COUNT, COUNT);
        Files.createFile(home.resolve("translations"));
        examine(shop(""));
        found(HOME, FAILED, "translations", "set nlsql.home");
        examine(shop("&nlsql.home=" + home.resolve("new/home")));
        found(HOME, OK, "can be made");
        assertThat(home.resolve("new")).doesNotExist();
    }

    @Test
    void findsStaleAndUnreadableEntriesAndGoesOn() throws Exception {
        model.reply(COUNT, COUNT);
        for (Map.Entry<String, String> file : Map.of(
                        "stale", "tables:\n  ordres:\n    description: Sales.", "torn", "tables: [")
                .entrySet()) {
            Files.writeString(Files.createDirectory(home.resolve(file.getKey())).resolve("shop.yaml"), file.getValue());
        }
        examine(shop("&nlsql.catalog=" + home.resolve("stale")));
        found(CATALOG, WARNING, "Stale entries: 1", "ordres");
        examine(shop("&nlsql.catalog=" + home.resolve("torn")));
        found(CATALOG, FAILED, "shop.yaml");
        found(READ_ONLY, OK);
        found(MODEL, OK);
    }

    @Test
    void writesNothingToASharedStore() throws Exception {
        TestPostgres store = TestPostgres.create();
        model.reply(COUNT);
        examine(shop("").with("nlsql.catalog", store.url()));
        found(CATALOG, OK);
        assertThat(store.column("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                .isEmpty();
    }

    @Test
    void tellsTheModelsFaultsApart() throws Exception {
        examine(Database.fromUrl(SHOP.url()));
        found(MODEL, FAILED, "nlsql.model=local", "nlsql.apiKey=KEY, or");
        examine(Database.fromUrl(SHOP.url()).withModel("anthropic:scripted").with("nlsql.baseUrl", model.baseUrl()));
        found(MODEL, FAILED, "nlsql.apiKey");
        model.fail(404, "No model is called scripted")
                .fail(401, "Bad key key-secret")
                .reply("SELECT nothing FROM orders");
        examine(shop(""));
        found(MODEL, FAILED, "No model is called scripted");
        examine(shop("&nlsql.apiKey=key-secret"));
        found(MODEL, FAILED, "Bad key");
        examine(shop(""));
        found(MODEL, WARNING, "replies, but gave no valid SQL");
        examine(shop("&nlsql.verifiedOnly=true"));
        found(MODEL, SKIPPED, "nlsql.verifiedOnly");
        model.close();
        examine(shop(""));
        found(MODEL, FAILED, "127.0.0.1");
    }

    @Test
    void exitsWithZeroAfterWarningsAndDownloadsNoModel() throws Exception {
        // A hub that never answers: a download that was not cancelled would fail after a minute.
        try (ServerSocket hub = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                CommandRun run = CommandRun.nlsql(
                        Map.of("HF_ENDPOINT", "http://127.0.0.1:" + hub.getLocalPort(), "HF_HOME", home.toString()),
                        "doctor",
                        "--model=local",
                        "--url=" + SHOP.url())) {
            int status = run.awaitExit();
            assumeFalse(run.out().contains("libgomp"), run.out());
            assertThat(status).as(run.out()).isZero();
            assertThat(run.out())
                    .containsSubsequence(
                            "ok       connection  PostgreSQL",
                            "warning  login       Generated SQL runs as",
                            "`nlsql grants`",
                            "warning  model       local is not on this machine yet");
            assertThat(run.leftovers()).isEmpty();
        }
    }

    @Test
    void exitsWithOneAfterAFailure() throws Exception {
        try (CommandRun run = CommandRun.nlsql("doctor", "--url=jdbc:nothing:shop?password=url-secret&nlsql.modle=x")) {
            run.expectExit(1);
            assertThat(run.out()).startsWith("failed   settings").doesNotContain("url-secret");
        }
    }

    private Database shop(String options) {
        return Database.fromUrl(SHOP.url() + "&" + model.urlOptions() + options);
    }

    private static Database with(Database database, Map<String, String> properties) {
        Database result = database;
        for (Map.Entry<String, String> property : properties.entrySet()) {
            result = result.with(property.getKey(), property.getValue());
        }
        return result;
    }

    private void examine(Database database) throws Exception {
        findings.clear();
        Doctor.examine(database.with("nlsql.home", home.toString()), patience, one -> findings.put(one.subject(), one));
        assertThat(findings.toString()).doesNotContain("-secret", SHOP.password());
    }

    private void found(Subject subject, Level level, String... words) {
        assertThat(findings.get(subject).level()).as("%s", findings).isEqualTo(level);
        Stream.of(words)
                .forEach(word -> assertThat(findings.get(subject).text()).contains(word));
    }
}
