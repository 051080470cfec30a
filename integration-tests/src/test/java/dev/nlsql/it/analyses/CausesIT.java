package dev.nlsql.it.analyses;

import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The SQL that the engine writes to break a metric down runs on every warehouse. */
class CausesIT {
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "SQLITE") // The engine's own tests run on it.
    void findsTheCauseFromAMetricAndRecordsEachQuery(TestWarehouse warehouse, @TempDir Path home)
            throws IOException, SQLException {
        List<String> rows = new ArrayList<>();
        for (int month = 1; month <= 6; month++) {
            for (int shop = 1; shop <= 3; shop++) {
                rows.add("(%d, DATE '2024-0%d-10', %d)".formatted(shop, month, month == 5 && shop == 2 ? 40 : 100));
            }
        }
        Database database = warehouse.empty();
        database.execute(
                "CREATE TABLE shops (id integer, town varchar(20))",
                "CREATE TABLE receipts (shop_id integer, paid date, amount integer)",
                "INSERT INTO shops VALUES (1, 'Faro'), (2, 'Porto'), (3, 'York')",
                "INSERT INTO receipts VALUES " + String.join(", ", rows));
        Path catalog = Files.createDirectory(home.resolve("notes"));
        Files.writeString(catalog.resolve("catalog.yaml"), """
                format: 1
                metrics:
                  takings: {formula: sum(receipts.amount), time: receipts.paid}
                  basket: {formula: avg(receipts.amount), time: receipts.paid}
                joins:
                  - {table: receipts, columns: shop_id, target: shops, target_columns: id}
                """);
        Path audit = home.resolve("audit.jsonl");
        try (Connection connection = database.nlsql(
                Project.temporaryHome(home),
                Map.of(
                        "nlsql.catalog",
                        catalog.toString(),
                        "nlsql.audit.file",
                        audit.toString(),
                        "nlsql.columns",
                        "none"))) {
            for (String question :
                    List.of("takings fall in May 2024", "basket fall from 5 May to 14 May 2024 against April")) {
                assertThat(table(connection, "ASK 'why did " + question + "' FOR CAUSES"))
                        .hasSize(2)
                        .last()
                        .asString()
                        .endsWith(" = 'Porto' | 100.0 | 40.0 | 1.0");
            }
        }
        assertThat(Files.readAllLines(audit))
                .filteredOn(line -> line.contains("NLSQL RUN"))
                .hasSize(2)
                .allMatch(line -> line.matches("(?i).*shops.town.*"));
    }
}
