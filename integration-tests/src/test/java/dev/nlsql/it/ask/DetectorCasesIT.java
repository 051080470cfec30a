package dev.nlsql.it.ask;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.nlsql.engine.testing.CheckCases;
import dev.nlsql.engine.testing.JoinProbeCases;
import dev.nlsql.it.support.TestWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The probes and mends for arithmetic and dates, on the warehouses that the engine's own tests lack. */
class DetectorCasesIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "DUCKDB", "MARIADB", "MYSQL", "SPARK"})
    void eachCaseHolds(TestWarehouse warehouse, @TempDir Path home) throws SQLException {
        TestWarehouse.Database database = warehouse.empty();
        database.execute(CheckCases.resource("verify/arithmetic.sql").split(";\n"));
        List<String> topics = warehouse == TestWarehouse.POSTGRESQL
                ? List.of("nulls-and-days", "division")
                : List.of("nulls-and-days");
        try (Connection connection = database.plain();
                JoinProbeCases cases = new JoinProbeCases(connection, home)) {
            assertAll(topics.stream()
                    .flatMap(topic -> CheckCases.parse(CheckCases.resource("verify/" + topic + ".cases")).stream())
                    // Spark's tables have no NOT NULL to spare this one its probe.
                    .filter(each -> warehouse != TestWarehouse.SPARK
                            || !each.sql().endsWith("id NOT IN (SELECT order_id FROM refunds)"))
                    .map(each -> () -> cases.assertOutcome(each)));
        }
    }
}
