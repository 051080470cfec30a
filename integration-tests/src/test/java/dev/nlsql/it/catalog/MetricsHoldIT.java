package dev.nlsql.it.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The catalog's metrics from the YAML or dbt's manifest to the rows, for logins that may and may not read them. */
class MetricsHoldIT {
    private static final String CATALOG = "metrics: {revenue: {formula: sum(fct_sales.amount), synonyms: takings%s}}";

    private final TestPostgres db = TestPostgres.create("""
            CREATE SCHEMA shop;
            CREATE TABLE shop.buyers (buyer_id int PRIMARY KEY, country_code text, card_number int UNIQUE);
            CREATE TABLE shop.fct_sales (receipt_id int PRIMARY KEY, buyer_id int, card_number int, amount int, status text, sold_on date);
            INSERT INTO shop.buyers VALUES (1, 'FI', 7), (2, 'SE', 8);
            INSERT INTO shop.fct_sales VALUES (1, 1, 8, 60, 'paid', '2024-01-01'), (2, 2, 7, 30, 'paid', '2024-01-02'),
                (3, 2, 7, 8, 'refunded', '2024-01-02'), (4, 1, 7, 2, 'paid', '2024-01-03');
            """);

    @AutoClose
    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    Path folder;

    @Test
    void aTranslationThatWasCachedBeforeTheFilterCameIsNotServed() throws Exception {
        model.always(prompt -> "SELECT sum(amount) AS revenue FROM shop.fct_sales");
        Files.writeString(folder.resolve("metrics.yaml"), CATALOG.formatted(""));
        try (Connection connection = connect()) {
            assertThat(rows(connection, "ASK 'total revenue'", 1)).containsExactly("100");

            Files.writeString(folder.resolve("metrics.yaml"), CATALOG.formatted(", filter: status = 'paid'"));
            rows(connection, "NLSQL REFRESH", 1);

            assertThat(rows(connection, "ASK 'total revenue'", 1)).containsExactly("92");
            assertThat(rows(connection, "NLSQL SHOW METRICS", 3))
                    .containsExactly("revenue sum(fct_sales.amount) status = 'paid'");
        }
    }

    @Test
    void aLoginThatCannotReadAMetricGetsAnErrorAndNoOtherFigure() throws Exception {
        db.execute("""
                CREATE ROLE metrics_clerk LOGIN PASSWORD 'clerk';
                GRANT USAGE ON SCHEMA shop TO metrics_clerk;
                GRANT SELECT (receipt_id) ON shop.fct_sales TO metrics_clerk""");
        Files.writeString(folder.resolve("metrics.yaml"), CATALOG.formatted(""));
        Map<String, String> clerk =
                Map.of("user", "metrics_clerk", "password", "clerk", "nlsql.catalog", folder.toString());
        try (Connection connection = db.nlsql(model.options(), clerk)) {
            for (String sql :
                    List.of("ASK 'Our takings so far'", "NLSQL RUN 'SELECT MEASURE(takings) FROM shop.fct_sales'")) {
                assertThatThrownBy(() -> rows(connection, sql, 1))
                        .isInstanceOfSatisfying(
                                SQLException.class,
                                e -> assertThat(e.getSQLState()).isEqualTo("42501"))
                        .hasMessageContaining("\"takings\"")
                        .message()
                        .doesNotContain("amount", "revenue");
            }
            assertThat(rows(connection, "NLSQL SHOW METRICS", 1)).isEmpty();
            assertThat(model.calls()).isEmpty();
        }
    }

    @Test
    void dbtsMetricsAreComputedAsDbtDefinesThem() throws Exception {
        Path manifest = Project.ROOT.resolve(
                "catalog/src/test/resources/dev/nlsql/catalog/internal/importer/dbt/bakery/manifest.json");
        try (Connection connection = connect()) {
            rows(connection, "NLSQL IMPORT '" + manifest + "'", 1);

            String totals =
                    "SELECT MEASURE(net_revenue), MEASURE(finnish_revenue), round(MEASURE(large_share), 2) FROM shop.fct_sales s";
            assertThat(rows(connection, "NLSQL RUN '" + totals + "'", 3)).containsExactly("92 62 0.25");
            String running = "SELECT sold_on, MEASURE(running_revenue) FROM shop.fct_sales GROUP BY 1 ORDER BY 1";
            assertThat(rows(connection, "NLSQL RUN '" + running + "'", 2))
                    .containsExactly("2024-01-01 60", "2024-01-02 98", "2024-01-03 100");
            String monthly =
                    "SELECT PERIOD_START(metric_time, ''month''), MEASURE(running_revenue), MEASURE(growth__earlier), MEASURE(growth) FROM shop.fct_sales ORDER BY 1";
            assertThat(rows(connection, "NLSQL RUN '" + monthly + "'", 4))
                    .containsExactly("2024-01-01 60 null null", "2024-02-01 100 100 null");
        }
    }

    @Test
    void everyKeySurvivesAnExportToADatabaseAndAnImportFromIt(@TempDir Path other) throws Exception {
        Files.writeString(folder.resolve("catalog.yaml"), """
                calendar: {fiscal_year_start: april, week_start: sunday}
                joins:
                  - {table: shop.fct_sales, columns: buyer_id, target: shop.buyers, target_columns: buyer_id}
                  - {table: shop.fct_sales, columns: card_number, target: shop.buyers, target_columns: card_number, preferred: true}
                metrics:
                  revenue: {formula: sum(fct_sales.amount), filter: status = 'paid', time: sold_on}
                  recent revenue: {formula: revenue, cumulative: 2 days}
                """);
        String store = TestPostgres.create("SELECT 1").url();
        try (Connection connection = connect()) {
            rows(connection, "NLSQL EXPORT '" + store + "'", 1);
        }
        try (Connection connection = connect(other.toString())) {
            rows(connection, "NLSQL IMPORT '" + store + "'", 1);
        }
        for (String catalog : List.of(store, other.toString())) {
            try (Connection connection = connect(catalog)) {
                String finnish = """
                        SELECT PERIOD_START(metric_time, ''year''), PERIOD_START(metric_time, ''week''), MEASURE(revenue)
                        FROM shop.fct_sales WHERE buyers.country_code = ''FI'' GROUP BY 1, 2""";
                assertThat(rows(connection, "NLSQL RUN '" + finnish + "'", 3))
                        .containsExactly("2023-04-01 2023-12-31 32");
                String recent = "SELECT sold_on, MEASURE(\"recent revenue\") FROM shop.fct_sales GROUP BY 1 ORDER BY 1";
                assertThat(rows(connection, "NLSQL RUN '" + recent + "'", 2))
                        .startsWith("2024-01-01 60", "2024-01-02 90", "2024-01-03 32");
            }
        }
    }

    private Connection connect() throws SQLException {
        return connect(folder.toString());
    }

    private Connection connect(String catalog) throws SQLException {
        return db.nlsql(model.options(), Map.of("nlsql.catalog", catalog, "nlsql.files", "*"));
    }

    private static List<String> rows(Connection connection, String sql, int columns) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= columns; column++) {
                    values.add(result.getString(column));
                }
                rows.add(String.join(" ", values));
            }
        }
        return rows;
    }
}
