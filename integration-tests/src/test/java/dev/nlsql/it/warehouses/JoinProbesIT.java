package dev.nlsql.it.warehouses;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.nlsql.engine.testing.JoinProbeCases;
import dev.nlsql.it.support.TestWarehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The probes of joins, and the definitions of views, on the warehouses that the unit tests cannot reach. */
class JoinProbesIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "DUCKDB", "MARIADB", "MYSQL", "TRINO", "SPARK"})
    void theCasesHold(TestWarehouse kind, @TempDir Path home) throws SQLException {
        boolean keyless = !kind.hasKeys();
        TestWarehouse.Database database = kind.empty();
        database.execute(JoinProbeCases.setup().stream()
                .map(sql -> kind == TestWarehouse.TRINO ? forTrino(sql) : sql)
                .map(sql -> kind == TestWarehouse.MYSQL ? forMySql(sql) : sql)
                .toArray(String[]::new));
        try (Connection connection = database.plain();
                JoinProbeCases cases = new JoinProbeCases(connection, home)) {
            assertAll(JoinProbeCases.cases().stream()
                    .filter(each -> !keyless || each.sql().matches("(?s).*(sum\\(.*fct_|1 ORDER BY count).*"))
                    .map(each -> () -> cases.assertOutcome(each)));
        }
    }

    /** MySQL ignores a {@code REFERENCES} that follows a column's type. */
    private static String forMySql(String sql) {
        return sql.replaceAll("(\\w+) integer REFERENCES", "$1 integer, FOREIGN KEY ($1) REFERENCES");
    }

    /** Trino has no keys, reads no text as a date, and takes no list of a view's columns. */
    private static String forTrino(String sql) {
        return sql.replaceAll(",? PRIMARY KEY( \\(.*?\\))?| REFERENCES \\w+ \\(id\\)| \\(n, carriage\\)", "")
                .replace("'2025", "DATE '2025");
    }
}
