package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.warehouses.WarehouseAnswersIT.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialects;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The read-only transaction and the caller's transaction, on every warehouse. */
@ParameterizedClass
@EnumSource
class WarehouseReadOnlyIT {
    private static final String COUNT = ReadOnlyRuns.run("SELECT count(*) FROM staff");
    private static final Map<String, String> BARE = Map.of("nlsql.columns", "none");

    private final TestWarehouse kind;

    WarehouseReadOnlyIT(TestWarehouse kind) {
        this.kind = kind;
    }

    @Test
    void theTransactionStopsWhatTheGuardNeverSaw() throws SQLException {
        Database shop = kind.newShop();
        List<String> writes = new ArrayList<>(List.of(
                "DELETE FROM staff",
                "SELECT 1; DELETE FROM staff",
                "WITH a AS (SELECT 1 AS x) DELETE FROM staff",
                "WITH a AS (SELECT 1 AS x) INSERT INTO staff SELECT 3, 'Eva', x FROM a",
                "WITH a AS (DELETE FROM staff RETURNING id) SELECT * FROM a",
                "SELECT * FROM OLD TABLE (DELETE FROM staff)"));
        if (kind.speaksMySql()) {
            shop.execute("CREATE FUNCTION wipe() RETURNS int DETERMINISTIC BEGIN DELETE FROM staff; RETURN 1; END");
            writes.add("SELECT wipe()");
        }
        try (Connection plain = shop.plain();
                Warehouse warehouse = unguarded(shop, plain)) {
            for (String sql : writes) {
                assertThatThrownBy(() -> warehouse.run(sql, ReadOnlyRuns.BUFFERED, null, ReadOnlyRuns.execution()), sql)
                        .isInstanceOf(SQLException.class);
            }
            ReadOnlyRuns.execute(plain, "INSERT INTO staff VALUES (2, 'Rui', 1)");
            assertThat(rows(plain, "SELECT count(*) FROM staff")).containsExactly("2");
        }
    }

    @Test
    void anOpenTransactionIsProtectedOrLeftAlone() throws SQLException {
        assumeFalse(kind == TestWarehouse.SPARK, "Spark has no transactions");
        Database shop = kind.newShop();
        try (Connection connection = shop.nlsql(BARE)) {
            connection.setAutoCommit(false);
            assertThat(rows(connection, COUNT)).containsExactly("1");
            assertThat(connection.getAutoCommit()).isFalse();

            boolean writes = begin(connection);
            if (Set.of(TestWarehouse.POSTGRESQL, TestWarehouse.SQLITE, TestWarehouse.H2)
                    .contains(kind)) {
                assertThat(rows(connection, COUNT)).containsExactly("2");
                assertFails("38002", () -> rows(connection, ReadOnlyRuns.run("SELECT abs(id, id, id) FROM staff")));
            } else {
                assertFails("25001", () -> rows(connection, COUNT)).withMessageContaining("nlsql.reader.user");
            }

            assertThat(rows(connection, "SELECT count(*) FROM staff")).containsExactly(writes ? "2" : "1");
            connection.rollback();
            assertThat(rows(connection, COUNT)).containsExactly("1");
        }
    }

    @Test
    void theReaderLoginAnswersDuringATransaction() throws SQLException {
        assumeFalse(kind == TestWarehouse.SPARK, "Spark has no transactions");
        Database shop = kind.newShop();
        Map<String, String> reader =
                new HashMap<>(Map.of("nlsql.reader.user", shop.login().getOrDefault("user", "second")));
        Optional.ofNullable(shop.login().get("password"))
                .ifPresent(password -> reader.put("nlsql.reader.password", password));
        if (kind == TestWarehouse.H2) {
            shop.execute("CREATE USER \"SECOND\" PASSWORD 'pw' ADMIN");
            reader.put("nlsql.reader.password", "pw");
        }
        try (Connection connection = shop.nlsql(BARE, reader)) {
            connection.setAutoCommit(false);
            boolean writes = begin(connection);
            assertThat(rows(connection, COUNT)).containsExactly("1");
            connection.commit();
            assertThat(rows(connection, COUNT)).containsExactly(writes ? "2" : "1");
        }
    }

    /** Begins a transaction, and returns whether it added a row. Trino's memory connector takes no write in one. */
    private boolean begin(Connection connection) throws SQLException {
        if (kind == TestWarehouse.TRINO) {
            rows(connection, "SELECT 1");
            return false;
        }
        ReadOnlyRuns.execute(connection, "INSERT INTO staff VALUES (2, 'Rui', 1)");
        return true;
    }

    private static Warehouse unguarded(Database shop, Connection plain) throws SQLException {
        WarehouseLogin login = new WarehouseLogin(DriverManager.getDriver(shop.url()), shop.url(), new Properties());
        Settings settings = Settings.read(Map.of(), Map.of(), System.getProperties(), Map.of());
        return new Warehouse(plain, login, settings, Dialects.detect(plain).readOnlyStrategy());
    }
}
