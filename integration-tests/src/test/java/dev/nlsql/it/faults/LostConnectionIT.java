package dev.nlsql.it.faults;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.TestWarehouse.MARIADB;
import static dev.nlsql.it.support.TestWarehouse.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.nlsql.driver.NlsqlDataSource;
import dev.nlsql.example.internal.postgres.EmbeddedPostgres;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.FaultProxy;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.ServerFolder;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import dev.nlsql.it.support.WarehouseFaults;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The warehouse goes away, or falls silent, in the middle of a question. */
class LostConnectionIT extends WarehouseFaults {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL"})
    void aConnectionLostAtAnyRequestLooksLostAndCostsNoTranslation(TestWarehouse kind) throws Exception {
        model.reply(CITIES);
        try (FaultProxy relay = new FaultProxy(kind.shop())) {
            int request = 0;
            do {
                AtomicInteger left = new AtomicInteger(++request);
                try (Connection connection = relay.database().nlsql(model.options(), UNSAMPLED);
                        Statement statement = connection.createStatement()) {
                    assertThat(values(connection, ASK)).isEqualTo(ALL);
                    statement.setFetchSize(2);
                    relay.before(any -> left.decrementAndGet() == 0, relay::reset);
                    SQLException lost =
                            catchThrowableOfType(SQLException.class, () -> values(statement.executeQuery(ASK)));
                    if (!relay.sprung()) {
                        left.set(-1);
                    } else if (lost != null) {
                        assertThat(lost.getSQLState()).as(lost.toString()).startsWith("08");
                    }
                }
            } while (relay.sprung());
            assertThat(request).isGreaterThan(4);
        }
        assertThat(model.calls()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"pg_inherits, 0", "FROM stores, 1", RUNNING + ", 1"})
    void aPoolReplacesABackendThatWasTerminated(String stage, int callsBefore) throws Exception {
        model.reply(CITIES, CITIES);
        try (FaultProxy relay = new FaultProxy(POSTGRESQL.shop());
                HikariDataSource pool = pool(relay.database().nlsqlUrl())) {
            model.options().forEach(pool::addDataSourceProperty);
            UNSAMPLED.forEach(pool::addDataSourceProperty);
            try (Connection connection = pool.getConnection()) {
                String end = "SELECT pg_terminate_backend("
                        + values(connection, "SELECT pg_backend_pid()").get(0) + ", 60000)";
                relay.before(stage, () -> POSTGRESQL.shop().execute(end));
                assertThat(catchThrowableOfType(SQLException.class, () -> values(connection, ASK))
                                .getSQLState())
                        .isIn("57P01", "08006");
                assertThat(connection.isClosed()).isTrue();
            }
            assertThat(model.calls()).hasSize(callsBefore);
            try (Connection next = pool.getConnection()) {
                assertThat(values(next, ASK)).isEqualTo(ALL);
            }
        }
    }

    /** The server answers the crash of one backend by ending them all, and starting again. */
    @Test
    void aPoolAndTheReaderLoginRecoverFromARestart() throws Exception {
        model.reply(CITIES);
        try (EmbeddedPostgres server = EmbeddedPostgres.start();
                HikariDataSource pool = new HikariDataSource()) {
            Database shop = new Database(server.url("postgres"), Map.of());
            shop.execute(
                    "CREATE TABLE stores AS SELECT * FROM (VALUES (1, 'Lisbon'), (2, 'Porto'), (3, 'São Paulo')) v (id, city)",
                    "CHECKPOINT");
            pool.setJdbcUrl(shop.nlsqlUrl());
            pool.setMaximumPoolSize(1);
            model.options().forEach(pool::addDataSourceProperty);
            pool.addDataSourceProperty("nlsql.reader.user", EmbeddedPostgres.SUPERUSER);
            pool.addDataSourceProperty("nlsql.reader.password", server.password());
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement();
                    Connection crashing = shop.plain()) {
                statement.setFetchSize(1);
                ResultSet rows = statement.executeQuery(ASK);
                ProcessHandle backend = backendOf(crashing);
                ProcessHandle callers = backendOf(connection);
                backend.destroyForcibly();
                CommandRun.await("the restart", () -> !callers.isAlive() && isUp(shop));
                fails("28000", () -> values(rows)).hasMessageContaining("was lost");
                assertThat(catchThrowableOfType(SQLException.class, () -> values(connection, ASK))
                                .getSQLState())
                        .matches("08...|57P02");
                assertThat(connection.isClosed()).isTrue();
            }
            try (Connection next = pool.getConnection()) {
                assertThat(values(next, ASK)).isEqualTo(ALL);
            }
            assertThat(model.calls()).hasSize(1);
        }
    }

    @Test
    void aSessionThatTheServerEndsInMidStreamLooksLost() throws Exception {
        try (Connection connection = POSTGRESQL.shop().nlsql();
                Connection observer = POSTGRESQL.shop().plain();
                Statement statement = connection.createStatement()) {
            String process = values(connection, "SELECT pg_backend_pid()").get(0);
            assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
            execute(connection, "SET idle_in_transaction_session_timeout = 1000");
            statement.setFetchSize(1);
            ResultSet rows = statement.executeQuery(run(CITIES));
            ReadOnlyRuns.await(observer, "NOT EXISTS (SELECT FROM pg_stat_activity WHERE pid = " + process + ")");
            fails("08006", () -> values(rows));
        }
    }

    @Test
    void aPoolOnEitherSideKeepsTheTransactionAfterAnErrorThatLooksLikeALoss() throws Exception {
        Database shop = POSTGRESQL.newShop();
        shop.execute(
                "CREATE FUNCTION raises() RETURNS int LANGUAGE plpgsql AS"
                        + " $$BEGIN RAISE 'no route to the other server' USING ERRCODE = '08001'; END$$",
                "CREATE VIEW remote AS SELECT raises() AS n");
        try (HikariDataSource outside = pool(shop.nlsqlUrl());
                HikariDataSource inside = pool(shop.url())) {
            for (DataSource source : List.of(outside, new NlsqlDataSource(inside, Map.of()))) {
                try (Connection connection = source.getConnection()) {
                    connection.setAutoCommit(false);
                    execute(connection, "INSERT INTO secrets VALUES (2, 'pending')");
                    fails("58000", () -> values(connection, run("SELECT n FROM remote")))
                            .hasMessageContaining("no route to the other server");
                    String distinct = "count(DISTINCT city) OVER ()";
                    fails("38002", () -> values(connection, run("SELECT " + distinct + " FROM stores")));
                    fails("38002", () -> values(connection, "SELECT " + distinct + " FROM (" + run(CITIES) + ") c"));
                    assertThat(values(connection, "SELECT token FROM secrets WHERE id = 2"))
                            .containsExactly("pending");
                }
            }
        }
    }

    @Test
    void aSlowQueryThatCannotBeCancelledCostsNoTransaction() throws Exception {
        Database shop = POSTGRESQL.newShop();
        shop.execute("CREATE VIEW slow AS SELECT 1 AS n FROM pg_sleep(6.5)");
        model.reply("SELECT n FROM slow");
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection =
                        relay.database().nlsql(model.options(), UNSAMPLED, Map.of("nlsql.slowQuery", "1"))) {
            relay.refuseNewOnes();
            connection.setAutoCommit(false);
            execute(connection, "INSERT INTO secrets VALUES (2, 'pending')");
            assertThat(values(connection, ASK)).containsExactly("1");
            assertThat(values(connection, "SELECT token FROM secrets WHERE id = 2"))
                    .containsExactly("pending");
        }
    }

    @Test
    void aPoolEndsTheTransactionThatAQuestionBegan() throws Exception {
        Database shop = TestWarehouse.H2.newShop();
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(shop.url());
            pool.setMaximumPoolSize(1);
            pool.setAutoCommit(false);
            pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            DataSource asking = new NlsqlDataSource(pool, UNSAMPLED);
            try (Connection connection = asking.getConnection()) {
                assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
                connection.commit();
                assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
            }
            shop.execute("UPDATE stores SET city = 'Faro'");
            try (Connection next = asking.getConnection()) {
                assertThat(values(next, CITIES)).containsOnly("Faro");
            }
        }
    }

    /** Each waits out the same few seconds, so all run at once. */
    @Test
    void aSilentNetworkEndsAtACancel() throws Exception {
        Database postgres = POSTGRESQL.shop();
        List<Callable<String>> cases = new ArrayList<>();
        for (String stage : List.of("txid_current_snapshot", "BEGIN READ ONLY", "DECLARE", "ROLLBACK")) {
            cases.add(() -> cancelledInSilence(postgres, stage));
        }
        if (ServerFolder.setting("servers").equals(Optional.of("true"))) {
            for (Database shop : List.of(MARIADB.shop(), TestWarehouse.MYSQL.shop())) {
                cases.add(() -> cancelledInSilence(shop, "ORDER BY id"));
            }
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        for (Future<String> message : threads.invokeAll(cases)) {
            assertThat(message.get()).contains("cancelled", "did not answer");
        }
        threads.shutdown();
    }

    private static String cancelledInSilence(Database shop, String stage) throws Exception {
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(UNSAMPLED);
                Statement statement = connection.createStatement()) {
            assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
            statement.setFetchSize(2);
            relay.before(stage, () -> {
                relay.silence();
                statement.cancel();
            });
            SQLException lost = catchThrowableOfType(SQLException.class, () -> statement.executeQuery(run(CITIES)));
            assertThat(lost.getSQLState()).as(lost.toString()).isEqualTo("08006");
            assertThat(connection.isClosed()).isTrue();
            return lost.getMessage();
        }
    }

    @Test
    void theReaderLoginsTroubleLeavesTheCallerAlone() throws Exception {
        Database shop = POSTGRESQL.shop();
        Map<String, String> reader = Map.of(
                "nlsql.reader.user",
                shop.login().get("user"),
                "nlsql.reader.password",
                shop.login().get("password"));
        try (FaultProxy relay = new FaultProxy(shop);
                Connection connection = relay.database().nlsql(reader);
                Statement statement = connection.createStatement()) {
            connection.setAutoCommit(false);
            execute(connection, "SET LOCAL app.mark = 'kept'");
            relay.before(
                    RUNNING,
                    () -> shop.execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity"
                            + " WHERE datname = current_database() AND query LIKE 'SELECT pg_catalog.set_config($1%'"));
            fails("28000", () -> statement.executeQuery(run(CITIES))).hasMessageContaining("was lost");

            CountDownLatch released = new CountDownLatch(1);
            relay.before(RUNNING, () -> {
                statement.cancel();
                released.await();
            });
            fails("57014", () -> statement.executeQuery(run(CITIES)));
            released.countDown();

            assertThat(values(connection, run(CITIES))).isEqualTo(ALL);
            assertThat(values(connection, "SHOW app.mark")).containsExactly("kept");
        }
    }

    private static ProcessHandle backendOf(Connection connection) throws SQLException {
        return ProcessHandle.of(Long.parseLong(
                        values(connection, "SELECT pg_backend_pid()").get(0)))
                .orElseThrow();
    }

    private static boolean isUp(Database database) {
        try {
            database.execute("SELECT 1");
            return true;
        } catch (SQLException starting) {
            return false;
        }
    }

    private static HikariDataSource pool(String url) throws SQLException {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        pool.setMaximumPoolSize(1);
        POSTGRESQL.shop().login().forEach(pool::addDataSourceProperty);
        return pool;
    }
}
