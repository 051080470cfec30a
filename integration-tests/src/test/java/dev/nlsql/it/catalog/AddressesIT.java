package dev.nlsql.it.catalog;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.FaultProxy;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One database keeps one catalog under all its addresses. */
class AddressesIT {
    private final ScriptedModel model = new ScriptedModel().always(prompt -> "SELECT 0");

    @TempDir
    Path home;

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void anotherAddressHasAllThatWasKeptAndAnotherDatabaseNothing(TestWarehouse kind) throws Exception {
        Database database = kind.empty();
        database.execute("CREATE TABLE t (n int)");
        try (FaultProxy relay = new FaultProxy(database);
                Connection direct = connect(database);
                Connection relayed = connect(relay.database());
                Connection other = connect(kind.empty())) {
            execute(direct, "ASK 'asked'");
            execute(relayed, "NLSQL TEACH 'taught' AS 'SELECT 1'");
            assertThat(answer(relayed, "ASK 'asked'").source()).hasValue("cache");

            assertThat(values(direct, "ASK 'taught'")).containsExactly("1");
            assertThat(table(direct, "NLSQL SHOW HISTORY")).hasSize(5);
            assertThat(values(other, "NLSQL SHOW VERIFIED")).isEmpty();
        }
    }

    @Test
    void aLoginThatMayNotReadTheSystemIdentifierIsRecognisedToo() throws Exception {
        Database database = TestWarehouse.POSTGRESQL.empty();
        database.execute(
                "REVOKE ALL ON FUNCTION pg_control_system() FROM PUBLIC",
                "CREATE ROLE addresses_guest LOGIN PASSWORD 'pw'");
        try (FaultProxy relay = new FaultProxy(database);
                Connection admin = connect(database);
                Connection guest = connect(
                        new Database(relay.database().url(), Map.of("user", "addresses_guest", "password", "pw")))) {
            execute(admin, "NLSQL TEACH 'taught' AS 'SELECT 1'");
            assertThat(values(guest, "ASK 'taught'")).containsExactly("1");
        }
    }

    @Test
    void aNewAddressOfARestartedServerHasItsVerifiedQueries() throws Exception {
        Database database = TestWarehouse.POSTGRESQL.empty();
        try (Connection direct = connect(database)) {
            execute(direct, "NLSQL TEACH 'taught' AS 'SELECT 1'");
        }
        // Other tests share the server, so the record is made that of a run which ended long ago.
        Path known = home.resolve("addresses").toFile().listFiles()[0].toPath();
        Files.writeString(
                known,
                Files.readString(known)
                        .replaceFirst("\"server\":\"\\w+\"", "\"server\":\"earlier\"")
                        .replaceFirst("\"now\":\\d+", "\"now\":1"));
        try (FaultProxy relay = new FaultProxy(database);
                Connection relayed = connect(relay.database())) {
            assertThat(values(relayed, "ASK 'taught'")).containsExactly("1");
            assertThat(home.resolve("catalogs").toFile().list()).hasSize(2);
        }
    }

    @Test
    void anAddressIsRecordedOnceSomethingIsKeptThere() throws Exception {
        Database database = TestWarehouse.POSTGRESQL.empty();
        try (FaultProxy relay = new FaultProxy(database);
                Connection direct = database.nlsql(Project.temporaryHome(home), Map.of("nlsql.history", "0"));
                Connection relayed = connect(relay.database())) {
            execute(direct, "NLSQL SHOW VERIFIED");
            assertThat(home.resolve("addresses")).doesNotExist();
            execute(direct, "NLSQL TEACH 'taught' AS 'SELECT 1'");
            assertThat(values(relayed, "ASK 'taught'")).containsExactly("1");
        }
    }

    @Test
    void aFolderFromBeforeIsFoundUnderAnotherNameOfThisMachine() throws Exception {
        Database database = TestWarehouse.POSTGRESQL.empty();
        write(database, "verified: [{question: old, sql: SELECT 1}]");
        try (Connection connection =
                connect(new Database(database.url().replace("127.0.0.1", "localhost"), database.login()))) {
            assertThat(values(connection, "ASK 'old'")).containsExactly("1");
        }
    }

    @Test
    void whatTwoAddressesKeptApartIsJoinedWithNothingLost() throws Exception {
        Database database = TestWarehouse.POSTGRESQL.empty();
        database.execute("CREATE TABLE t AS SELECT 'Zanzibar' AS stage, 'Harbour' AS kind");
        try (FaultProxy relay = new FaultProxy(database)) {
            write(database, """
                    tables: {t: {columns: {stage: {sample: true}}}}
                    verified: [{question: first, sql: SELECT 1}, {question: both, sql: SELECT 1}]""");
            Path second = write(relay.database(), """
                    tables: {t: {columns: {stage: {sample: false}}}}
                    verified: [{question: second, sql: SELECT 2}, {question: both, sql: SELECT 2}]""");
            try (Connection apart = connect(relay.database())) {
                execute(apart, "ASK 'asked'");
            }
            Files.move(home.resolve("addresses"), home.resolve("forgotten"));

            try (Connection direct = connect(database);
                    Connection relayed =
                            relay.database().nlsql(model.options(), Map.of("nlsql.home", home.toString()))) {
                assertThat(values(direct, "NLSQL SHOW VERIFIED")).containsOnly("first", "both");
                assertThat(values(relayed, "NLSQL SHOW VERIFIED")).containsOnly("first", "second", "both");
                assertThat(values(direct, "ASK 'second'")).containsExactly("2");
                assertThat(table(relayed, "NLSQL SHOW HISTORY").toString()).contains("asked");
                assertThat(answer(relayed, "ASK 'asked'").source()).hasValue("cache");
                execute(relayed, "NLSQL REFRESH");
                assertThat(table(relayed, "NLSQL SEARCH 'zanzibar harbour'").toString())
                        .contains("Harbour")
                        .doesNotContain("Zanzibar");
                assertThat(table(relayed, "NLSQL CHECK CATALOG").toString()).contains("carried-over.txt");
                assertThat(second.resolveSibling("carried-over.txt")).content().contains("\"both\"");
                assertThat(second).content().contains("{question: both, sql: SELECT 2}");
                execute(direct, "NLSQL FORGET 'second'");
            }
            try (Connection later =
                    relay.database().nlsql(Map.of("nlsql.home", home.toString(), "nlsql.scan.rows", "7"))) {
                assertThat(values(later, "NLSQL SHOW VERIFIED")).containsOnly("first", "both");
            }
        }
    }

    private Path write(Database database, String yaml) throws IOException {
        String name = database.url().replace("jdbc:postgresql://", "").replaceAll("[:/]", "-");
        return Files.writeString(
                Files.createDirectories(home.resolve("catalogs").resolve(name)).resolve("notes.yaml"), yaml);
    }

    private Connection connect(Database database) throws SQLException {
        return database.nlsql(model.options(), Project.temporaryHome(home));
    }
}
