package dev.nlsql.it.ask;

import dev.nlsql.it.support.Scenarios;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Metrics, periods and joins that were left out give the right rows, and follow the catalog once cached or taught. */
class MetricsIT {
    @TestFactory
    Stream<DynamicTest> cachedAndTaught() throws SQLException {
        return Scenarios.tests("compiled-questions.json", TestWarehouse.POSTGRESQL);
    }

    @TestFactory
    Stream<DynamicTest> onPostgres() throws SQLException {
        return Stream.concat(
                Scenarios.tests("metrics.json", TestWarehouse.POSTGRESQL),
                Scenarios.tests("portable-metrics.json", TestWarehouse.POSTGRESQL));
    }

    @TestFactory
    Stream<DynamicTest> onSqlite() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.SQLITE);
    }

    @TestFactory
    Stream<DynamicTest> onDuckDb() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.DUCKDB);
    }

    @TestFactory
    Stream<DynamicTest> onMariaDb() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.MARIADB);
    }

    @TestFactory
    Stream<DynamicTest> onMySql() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.MYSQL);
    }

    @TestFactory
    Stream<DynamicTest> onTrino() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.TRINO);
    }

    @TestFactory
    Stream<DynamicTest> onSpark() throws SQLException {
        return Scenarios.tests("portable-metrics.json", TestWarehouse.SPARK);
    }
}
