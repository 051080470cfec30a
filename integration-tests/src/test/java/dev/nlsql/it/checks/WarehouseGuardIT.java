package dev.nlsql.it.checks;

import static dev.nlsql.it.warehouses.WarehouseAnswersIT.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.testing.CheckCases;
import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each dialect's guard against the real engine, by the case files under {@code dialects}. A case that is {@code ok}
 * must give the vendor's rows. One that is {@code refused} must fail the guard itself, and is never sent.
 */
class WarehouseGuardIT {
    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, common",
        "SQLITE, common sqlite",
        "DUCKDB, common duckdb",
        "MARIADB, common mariadb only-mariadb",
        "MYSQL, common mariadb only-mysql",
        "TRINO, common trino",
        "SPARK, common spark",
        "H2, common standard"
    })
    void casesGetTheirVerdicts(TestWarehouse kind, String files) throws SQLException {
        List<String> surprises = new ArrayList<>();
        try (Connection plain = kind.shop().plain();
                Connection connection = kind.shop().nlsql(TestWarehouse.SCOPE, Map.of("nlsql.columns", "none"))) {
            for (String file : files.split(" ", -1)) {
                for (CheckCases.Case each : CheckCases.dialectCases(List.of(file))) {
                    if (kind == TestWarehouse.SPARK && each.sql().startsWith("WITH RECURSIVE")) {
                        continue; // Spark has it from 4.1.
                    }
                    CheckRow checked = CheckRow.of(connection, each.sql());
                    // An explanation or a lineage needs no warehouse, and is compared in the engine's tests.
                    String warning = each.kind().equals("ok") ? each.detail() : "";
                    boolean expected = !each.kind().equals("refused")
                            ? checked.ok()
                                    && checked.checks().contains("calcite")
                                    && String.valueOf(checked.warnings()).contains(warning)
                                    && rows(connection, ReadOnlyRuns.run(each.sql()))
                                            .equals(rows(plain, each.sql()))
                            : !checked.ok()
                                    && !String.valueOf(checked.checks()).contains("guard")
                                    && checked.problem().contains(each.detail());
                    if (!expected) {
                        surprises.add(each.sql() + " gave " + checked + "\n");
                    }
                }
            }
        }
        assertThat(surprises).isEmpty();
    }
}
