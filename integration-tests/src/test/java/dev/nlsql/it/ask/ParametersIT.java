package dev.nlsql.it.ask;

import dev.nlsql.it.support.Scenarios;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A question with parameters is translated once, and later values give the right rows with no model call. */
class ParametersIT {
    @TestFactory
    Stream<DynamicTest> onPostgres() throws SQLException {
        return Stream.concat(
                Scenarios.tests("dashboards.json", TestWarehouse.POSTGRESQL),
                Scenarios.tests("portable-dashboards.json", TestWarehouse.POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> onSqlite() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.SQLITE);
    }

    @TestFactory
    Stream<DynamicTest> onDuckDb() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.DUCKDB);
    }

    @TestFactory
    Stream<DynamicTest> onMariaDb() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.MARIADB);
    }

    @TestFactory
    Stream<DynamicTest> onMySql() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.MYSQL);
    }

    @TestFactory
    Stream<DynamicTest> onTrino() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.TRINO);
    }

    @TestFactory
    Stream<DynamicTest> onSpark() throws SQLException {
        return Scenarios.tests("portable-dashboards.json", TestWarehouse.SPARK);
    }
}
