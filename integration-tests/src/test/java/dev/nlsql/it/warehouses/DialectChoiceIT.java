package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.StandIn;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DialectChoiceIT {
    private static final String COUNT = run("SELECT count(*) FROM stores");

    @Test
    void postgresIsTriedOnceForALoginAndInsideTheCallersTransaction() throws SQLException {
        StandIn postgres = new StandIn(TestWarehouse.POSTGRESQL.newShop(), Map.of(), sql -> sql);
        for (int i = 0; i < 3; i++) {
            try (Connection connection = postgres.nlsql(Map.of())) {
                connection.setAutoCommit(false);
                ReadOnlyRuns.execute(connection, "INSERT INTO stores (id) VALUES (9)");
                assertThat(values(connection, COUNT)).containsExactly("4");
            }
        }
        assertThat(postgres.sent())
                .filteredOn(sql -> sql.endsWith("pg_class LIMIT 1"))
                .hasSize(1);
    }

    @Test
    void theOptionNamesTheDialectOfADriverThatHidesIt() throws SQLException {
        StandIn hidden =
                new StandIn(TestWarehouse.POSTGRESQL.shop(), Map.of("getDatabaseProductName", "Gateway"), sql -> sql);
        try (Connection connection = hidden.nlsql(Map.of("nlsql.dialect", "postgresql"))) {
            assertThat(values(connection, run("SELECT count(*) FILTER (WHERE city ILIKE 'p%') FROM stores")))
                    .containsExactly("1");
        }
    }

    @Test
    void aMismatchStopsQuestionsAndNoPlainSql() throws SQLException {
        try (Connection connection = TestWarehouse.POSTGRESQL.shop().nlsql(Map.of("nlsql.dialect", "bigquery"))) {
            assertThatThrownBy(() -> values(connection, COUNT)).hasMessageContaining("but the warehouse is postgresql");
            assertThat(values(connection, "SELECT count(*) FROM stores")).containsExactly("3");
        }
    }
}
