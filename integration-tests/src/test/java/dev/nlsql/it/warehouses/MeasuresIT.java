package dev.nlsql.it.warehouses;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.nlsql.engine.testing.MeasureCases;
import dev.nlsql.it.support.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The cases of {@code MEASURE} on the warehouses that the engine's own tests do not run them on. */
class MeasuresIT {
    private static final Pattern FOREIGN_KEY =
            Pattern.compile(", FOREIGN KEY \\((.*?)\\) REFERENCES (\\w+) \\((.*?)\\)");

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "MYSQL", "TRINO", "SPARK"})
    void metricsGiveTheRightRows(TestWarehouse kind, @TempDir Path catalog) throws SQLException, IOException {
        boolean keyless = !kind.hasKeys();
        TestWarehouse.Database database = kind.empty();
        database.execute(MeasureCases.schema(false).stream()
                .map(sql -> keyless ? withoutKeys(sql) : sql)
                .toArray(String[]::new));
        Files.writeString(catalog.resolve("catalog.yaml"), MeasureCases.catalog() + (keyless ? keysAsJoins() : ""));
        try (Connection connection = database.nlsql(Map.of("nlsql.catalog", catalog.toString()))) {
            assertAll(MeasureCases.all().stream()
                    .filter(each -> each.runsOn(kind.name()))
                    .map(each -> () -> check(each, connection)));
        }
    }

    private static void check(MeasureCases.Case test, Connection connection) {
        String statement = "NLSQL RUN '" + test.sql().replace("'", "''") + "'";
        try {
            List<String> rows = MeasureCases.rows(connection, statement);
            assertThat(test.error()).as(test.title()).isEmpty();
            test.assertRows(rows, test.title());
        } catch (SQLException e) {
            assertThat(test.error()).as("%s: %s", test.title(), e).isNotEmpty();
            assertThat(e.getMessage()).as(test.title()).contains(test.error());
        }
    }

    private static String withoutKeys(String sql) {
        return FOREIGN_KEY.matcher(sql).replaceAll("").replaceAll(", PRIMARY KEY \\(.*?\\)| PRIMARY KEY| NOT NULL", "");
    }

    /** Returns more items for the catalog's {@code joins}, which has the preferred one already. */
    private static String keysAsJoins() {
        return MeasureCases.schema(false).stream()
                .flatMap(sql -> FOREIGN_KEY
                        .matcher(sql)
                        .results()
                        .filter(key -> !key.group(1).equals("customer_id"))
                        .map(key -> "  - {table: %s, columns: [%s], target: %s, target_columns: [%s]}\n"
                                .formatted(sql.split(" ", 4)[2], key.group(1), key.group(2), key.group(3))))
                .collect(joining());
    }
}
