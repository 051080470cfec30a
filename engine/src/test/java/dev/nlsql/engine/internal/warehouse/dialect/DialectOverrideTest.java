package dev.nlsql.engine.internal.warehouse.dialect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.engine.internal.settings.Settings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DialectOverrideTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "OTHER, snowflake, SNOWFLAKE",
        "OTHER, MySQL, MARIADB",
        "MARIADB, mysql, MARIADB",
        "POSTGRESQL, postgresql-compatible, POSTGRESQL_COMPATIBLE",
        "SQLSERVER, standard, OTHER"
    })
    void fillsInOrFallsBack(WarehouseType detected, String value, WarehouseType expected) throws SQLException {
        assertThat(apply(detected, Map.of("nlsql.dialect", value), Map.of())).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL, redshift", "POSTGRESQL, standard", "MARIADB, bigquery", "REDSHIFT, postgresql"})
    void neverContradictsTheDriver(WarehouseType detected, String value) {
        assertThatThrownBy(() -> apply(detected, Map.of("nlsql.dialect", value), Map.of()))
                .hasMessageContaining("nlsql.dialect is " + value + ", but the warehouse is " + detected.optionValue());
    }

    @Test
    void aWrongValueGetsTheRightOnes() {
        assertThatThrownBy(() -> apply(WarehouseType.OTHER, Map.of("nlsql.dialect", "postgres"), Map.of()))
                .hasMessageContainingAll("nlsql.dialect must be one of postgresql, ", "sqlserver", "standard");
    }

    @Test
    void onlyTheMachineChoosesWhereItHasSetTheScope() throws SQLException {
        Map<String, String> scope = Map.of("NLSQL_EXCLUDE", "secrets");
        assertThatThrownBy(() -> apply(WarehouseType.OTHER, Map.of("nlsql.dialect", "bigquery"), scope))
                .hasMessageContaining("Set nlsql.dialect on the machine");
        assertThat(apply(
                        WarehouseType.OTHER, Map.of(), Map.of("NLSQL_EXCLUDE", "secrets", "NLSQL_DIALECT", "bigquery")))
                .isEqualTo(WarehouseType.BIGQUERY);
    }

    private WarehouseType apply(WarehouseType detected, Map<String, String> connection, Map<String, String> machine)
            throws SQLException {
        Properties system = new Properties();
        system.setProperty("nlsql.home", home.toString());
        return DialectOverride.apply(detected, Settings.read(Map.of(), connection, system, machine));
    }
}
