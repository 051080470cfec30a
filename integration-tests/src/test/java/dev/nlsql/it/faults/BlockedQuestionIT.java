package dev.nlsql.it.faults;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.ReadOnlyRuns.whenWaiting;
import static dev.nlsql.it.support.TestWarehouse.MARIADB;
import static dev.nlsql.it.support.TestWarehouse.POSTGRESQL;
import static dev.nlsql.it.support.TestWarehouse.SQLITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import dev.nlsql.it.support.WarehouseFaults;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A question waits in the warehouse, until something ends it. */
class BlockedQuestionIT extends WarehouseFaults {
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, BEGIN; LOCK stores, SET lock_timeout = 50",
        "SQLITE, BEGIN EXCLUSIVE, PRAGMA busy_timeout = 250",
        "MARIADB, LOCK TABLES stores WRITE, SET lock_wait_timeout = 1",
        "MYSQL, LOCK TABLES stores WRITE, SET lock_wait_timeout = 1"
    })
    void aLockIsWaitedForUntilTheDeadlineAndIsNotTheModelsFault(TestWarehouse kind, String lock, String impatience)
            throws Exception {
        Database shop = kind.shop();
        model.reply(CITIES);
        try (Connection connection = shop.nlsql(model.options(), UNSAMPLED);
                Statement statement = connection.createStatement()) {
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            if (kind == SQLITE) {
                execute(connection, "PRAGMA busy_timeout = 600000");
            }
            try (Connection writer = shop.plain()) {
                execute(writer, lock);
                statement.setQueryTimeout(1);
                fails("57014", () -> statement.executeQuery(ASK)).hasMessageContainingAll("timed out", "lock");
                // SQL that is new to the connection waits as it is described.
                fails("57014", () -> statement.executeQuery(run("SELECT opened FROM stores")));
                if (kind == SQLITE) {
                    assertThat(values(connection, "PRAGMA busy_timeout")).containsExactly("600000");
                }
                execute(connection, impatience);
                assertThatThrownBy(() -> values(connection, ASK)).hasMessageFindingMatch("(?i)lock");
            }
            assertThat(values(connection, ASK)).isEqualTo(ALL);
            assertThat(model.calls()).hasSize(1);
        }
    }

    @Test
    void aLockOnTheCatalogBlocksTheScanUntilTheDeadlineAndSparesTheTransaction() throws Exception {
        Database shop = POSTGRESQL.newShop();
        try (Connection connection = shop.nlsql();
                Statement statement = connection.createStatement()) {
            assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
            execute(connection, "BEGIN; INSERT INTO secrets VALUES (2, 'pending')");
            try (Connection maintenance = shop.plain()) {
                execute(maintenance, "BEGIN; LOCK pg_catalog.pg_description");
                statement.setQueryTimeout(1);
                fails("57014", () -> statement.executeQuery(run(CITIES))).hasMessageContaining("lock");
            }
            assertThat(values(connection, run("SELECT token FROM secrets WHERE id = 2")))
                    .containsExactly("pending");
        }
    }

    @Test
    void aQueryThatAnAdministratorKillsIsNotSentBackAsSlow() throws Exception {
        Database shop = MARIADB.shop();
        model.reply(TestWarehouse.endless());
        try (Connection connection = shop.nlsql(model.options(), UNSAMPLED)) {
            execute(connection, "SET max_statement_time = 1");
            fails("70100", () -> values(connection, ASK));
            assertThat(model.calls()).hasSize(1);
        }
    }

    @Test
    void anInterruptACloseAndAnAbortEachEndAQuestionThatWaits() throws Exception {
        Database shop = POSTGRESQL.shop();
        Thread asking = Thread.currentThread();
        try (Connection migration = shop.plain();
                Connection observer = shop.plain();
                Connection first = shop.nlsql();
                Connection second = shop.nlsql()) {
            execute(migration, "BEGIN; LOCK stores");
            CompletableFuture<Void> stop = whenWaiting(observer, "relation", asking::interrupt);
            fails("57014", () -> values(first, run(CITIES))).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            stop.join();
            assertThat(values(first, run("SELECT name FROM staff"))).containsExactly("Ana");

            stop = whenWaiting(observer, "relation", first::close);
            fails("57014", () -> values(first, run(CITIES)));
            stop.join();

            stop = whenWaiting(observer, "relation", () -> second.abort(Runnable::run));
            fails("08006", () -> values(second, run(CITIES)));
            stop.join();
        }
    }
}
