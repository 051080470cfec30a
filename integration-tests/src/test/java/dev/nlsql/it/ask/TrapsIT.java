package dev.nlsql.it.ask;

import dev.nlsql.it.support.Scenarios;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A model's classic mistakes give the right rows or none, and the right queries that look like them pass in silence. */
class TrapsIT {
    @TestFactory
    Stream<DynamicTest> onPostgres() throws SQLException {
        return Stream.concat(
                Scenarios.tests("traps.json", TestWarehouse.POSTGRESQL),
                Scenarios.tests("portable-traps.json", TestWarehouse.POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> onSqlite() throws SQLException {
        return Scenarios.tests("portable-traps.json", TestWarehouse.SQLITE);
    }

    @TestFactory
    Stream<DynamicTest> onDuckDb() throws SQLException {
        return Scenarios.tests("portable-traps.json", TestWarehouse.DUCKDB);
    }

    @TestFactory
    Stream<DynamicTest> onMariaDb() throws SQLException {
        return Scenarios.tests("portable-traps.json", TestWarehouse.MARIADB);
    }

    @TestFactory
    Stream<DynamicTest> onMySql() throws SQLException {
        return Scenarios.tests("portable-traps.json", TestWarehouse.MYSQL);
    }

    @TestFactory
    Stream<DynamicTest> onSpark() throws SQLException {
        return Scenarios.tests("portable-traps.json", TestWarehouse.SPARK);
    }
}
