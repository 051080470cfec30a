package dev.nlsql.it.faults;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.ReadOnlyRuns.whenWaiting;
import static dev.nlsql.it.support.TestWarehouse.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.FaultProxy;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import dev.nlsql.it.support.WarehouseFaults;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A table or a privilege changes between the check of a query and its run. */
class ChangedStructureIT extends WarehouseFaults {
    private static final Map<String, String> NO_PINS = Map.of("nlsql.exclude", "*.*.pin");
    private static final String ADD_PIN = "ALTER TABLE stores ADD COLUMN pin integer DEFAULT 4711";

    @Test
    void anExcludedColumnThatAMigrationAddsMeanwhileIsNotRead() throws Exception {
        Database shop = POSTGRESQL.newShop();
        try (Connection connection = shop.nlsql(NO_PINS);
                Connection migration = shop.plain();
                Connection observer = shop.plain()) {
            for (String statement : List.of(
                    run("SELECT * FROM stores"),
                    run("SELECT to_json(s) FROM stores s"),
                    "SELECT * FROM (" + run("SELECT * FROM stores") + ") nested")) {
                execute(migration, "BEGIN; " + ADD_PIN);
                CompletableFuture<Void> commit = whenWaiting(observer, "relation", () -> execute(migration, "COMMIT"));
                fails(statement.startsWith("SELECT") ? "58000" : "42501", () -> values(connection, statement));
                commit.join();
                execute(migration, "ALTER TABLE stores DROP COLUMN pin");
            }
        }
    }

    @Test
    void aRepeatableReadTransactionReadsNoExcludedColumnThatItCannotList() throws Exception {
        Database shop = POSTGRESQL.newShop();
        try (Connection connection = shop.nlsql(NO_PINS)) {
            execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            shop.execute("ALTER TABLE stores ADD COLUMN floors integer");
            assertThat(values(connection, run("SELECT * FROM stores"))).hasSize(3);
            shop.execute(ADD_PIN);
            fails("58000", () -> values(connection, run("SELECT * FROM stores")))
                    .hasMessageContainingAll("stores", "repeatable-read");
        }
    }

    @Test
    void aTableThatChangesBeforeTheRunIsAskedAboutAfresh() throws Exception {
        Database shop = POSTGRESQL.newShop();
        model.reply(CITIES, "SELECT town FROM stores ORDER BY id");
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(model.options(), UNSAMPLED)) {
            relay.before(RUNNING, () -> shop.execute("ALTER TABLE stores RENAME city TO town"));
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            assertThat(model.prompts().get(1)).contains("town").doesNotContain("failed as it ran");

            relay.before(
                    RUNNING, () -> shop.execute("ALTER TABLE stores RENAME TO old", "CREATE VIEW stores AS TABLE old"));
            assertThat(values(connection, ASK)).isEqualTo(ALL);

            relay.before(RUNNING, () -> shop.execute("DROP VIEW stores"));
            fails("38002", () -> values(connection, run("SELECT town FROM stores")))
                    .hasMessageContaining("stores");
            assertThat(model.calls()).hasSize(2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void soIsOneWhoseStructureIsKnownByListing(TestWarehouse kind) throws Exception {
        Database shop = kind.newShop();
        model.reply(CITIES, "SELECT city FROM shops ORDER BY id");
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(model.options(), UNSAMPLED)) {
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            relay.before(CITIES, () -> shop.execute("ALTER TABLE stores RENAME TO shops"));
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            assertThat(model.prompts().get(1)).contains("shops").doesNotContain("failed as it ran");
        }
    }

    @Test
    void theReaderLoginsPrivilegeIsRevokedAndGrantedAgain() throws Exception {
        Database shop = POSTGRESQL.newShop();
        shop.execute("CREATE ROLE faults_reader LOGIN PASSWORD 'pw'", "GRANT SELECT ON stores, sales TO faults_reader");
        Map<String, String> reader = Map.of("nlsql.reader.user", "faults_reader", "nlsql.reader.password", "pw");
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(reader)) {
            relay.before(RUNNING, () -> shop.execute("REVOKE SELECT ON stores FROM faults_reader"));
            assertThatThrownBy(() -> values(connection, run(CITIES))).hasMessageContaining("stores");
            assertThat(values(connection, CITIES)).isEqualTo(ALL);
            shop.execute("GRANT SELECT ON stores TO faults_reader");
            assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
        }
    }

    @Test
    void aPrivilegeThatIsRevokedAndGrantedAgainCostsNoTranslation() throws Exception {
        Database shop = POSTGRESQL.newShop();
        shop.execute("CREATE ROLE faults_clerk", "GRANT SELECT ON stores, sales TO faults_clerk");
        model.reply(CITIES, "The data has no cities.");
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(model.options(), UNSAMPLED)) {
            execute(connection, "SET ROLE faults_clerk");
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            relay.before(RUNNING, () -> shop.execute("REVOKE SELECT ON stores FROM faults_clerk"));
            fails("38004", () -> values(connection, ASK)).hasMessageContaining("stores");
            assertThat(model.prompts().get(1)).doesNotContain("failed as it ran");

            shop.execute("GRANT SELECT ON stores TO faults_clerk");
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            assertThat(model.calls()).hasSize(2);
        }
    }

    @Test
    void aPreparedStatementOutlivesAChangeOfItsColumns() throws Exception {
        Database shop = POSTGRESQL.newShop();
        try (Connection connection = shop.nlsql();
                PreparedStatement statement =
                        connection.prepareStatement("SELECT * FROM (" + run(CITIES) + ") c WHERE city > ?")) {
            statement.setString(1, "A");
            for (int use = 1; use <= 8; use++) {
                assertThat(values(statement.executeQuery())).hasSize(3);
                if (use == 7) {
                    shop.execute("ALTER TABLE stores ALTER city TYPE text");
                }
            }
            // A pooler in transaction mode could not hand these on.
            assertThat(values(connection, "SELECT statement FROM pg_prepared_statements"))
                    .isEmpty();
        }
    }
}
