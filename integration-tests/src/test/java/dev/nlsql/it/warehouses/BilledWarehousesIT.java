package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.StandIn;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.h2.tools.SimpleResultSet;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is sent to the warehouses that bill for it. H2 stands in for each, and its catalog for the vendor's. */
class BilledWarehousesIT {
    private static final String SESSION =
            "SELECT CURRENT_CATALOG database_name, 'me' role_name, 'PUBLIC' schema_name, '2025-03-01' today";
    private static final String TABLES =
            "SELECT table_schema table_schem, t.* FROM information_schema.tables t WHERE table_schema = 'PUBLIC'";
    private static final String COLUMNS =
            "SELECT table_schema table_schem, data_type type_name, c.* FROM information_schema.columns c";

    /** Its filter would have a probe look the value up, and its join one count the matches. */
    private static final String SUSPECT =
            "SELECT sum(sales.amount) AS total FROM sales JOIN stores ON stores.id = sales.store_id WHERE stores.city = 'Atlantis'";

    private static final Pattern READS_ROWS = Pattern.compile("(?is)(?!.*LIMIT 0$).*\\b(sales|stores)\\b.*");

    private final ScriptedModel model = new ScriptedModel().always(prompt -> SUSPECT);
    private final Map<String, String> options = new HashMap<>(model.options());

    private int openTransactions;
    private boolean synapse = true;

    @TempDir
    Path catalog;

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @CsvSource({"Snowflake, 2", "Google BigQuery, 1", "Microsoft SQL Server, 1", "Redshift, 2", "Some Cloud, 2"})
    void onlyTheQuestionReadsRowsUntilARefresh(String product, int preparedAndRun) throws Exception {
        StandIn warehouse = standIn(product);
        try (Connection connection = warehouse.nlsql(options)) {
            assertThat(warehouse.sent()).isEmpty();
            assertThat(values(connection, "ASK 'takings in Atlantis'")).containsOnlyNulls();
            assertThat(warehouse.sent())
                    .filteredOn(READS_ROWS.asMatchPredicate())
                    .hasSize(preparedAndRun)
                    .allMatch(SUSPECT::equalsIgnoreCase);
            assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString()).doesNotContain("Lisbon");

            execute(connection, "NLSQL REFRESH");
            assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString()).contains("Lisbon");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"Snowflake", "Google BigQuery", "Microsoft SQL Server", "Redshift"})
    void metricsPeriodsAndNestingWork(String product) throws Exception {
        Files.writeString(catalog.resolve("catalog.yaml"), """
                metrics: {revenue: {formula: sum(SALES.amount)}}
                joins: [{table: sales, columns: [store_id], target: stores, target_columns: [id]}]""");
        options.put("nlsql.catalog", catalog.toString());
        String ranked = run(
                "SELECT STORES.city AS city, MEASURE(revenue) FROM SALES WHERE DURING(sold, 'February 2025') GROUP BY STORES.city ORDER BY 2");
        try (Connection connection = standIn(product).nlsql(options)) {
            assertThat(values(connection, ranked)).containsExactly("Porto", "Lisbon");
            assertThat(values(connection, "SELECT city FROM (" + ranked + " WITHOUT METADATA LIMIT 1) q"))
                    .containsExactly("Porto");
            assertThat(values(connection, "SELECT count(*) FROM (" + ranked + " WITHOUT METADATA) q"))
                    .containsExactly("2");
        }
    }

    @ParameterizedTest
    @CsvSource({"Microsoft SQL Server, float", "Redshift, float8"})
    void anAverageOfIntegersKeepsItsFraction(String product, String type) throws Exception {
        Files.writeString(
                catalog.resolve("catalog.yaml"), "metrics: {middle: {formula: avg(DISTINCT SALES.store_id)}}");
        options.put("nlsql.catalog", catalog.toString());
        String average = "SELECT avg(store_id) AS n FROM sales";
        model.always(prompt -> average);
        StandIn warehouse = standIn(product);
        try (Connection connection = warehouse.nlsql(options)) {
            values(connection, "ASK 'the average store number'");
            assertThat(warehouse.sent()).last(STRING).contains("avg(CAST(store_id AS " + type + "))");

            values(connection, run("SELECT MEASURE(middle)"));
            assertThat(warehouse.sent())
                    .last(STRING)
                    .containsIgnoringCase("avg(DISTINCT CAST(SALES.store_id AS " + type + "))");

            assertThat(table(connection, run(average)).toString()).contains("In doubt: it averages whole numbers");
            assertThat(warehouse.sent()).last(STRING).isEqualTo(average);
        }
    }

    @Test
    void aSqlServerThatIsNotSynapseIsSampledAndItsOpenTransactionLeftAlone() throws SQLException {
        synapse = false;
        try (Connection connection = standIn("Microsoft SQL Server").nlsql(options)) {
            assertThat(table(connection, "NLSQL SHOW PROMPT 'lisbon'").toString())
                    .contains("Lisbon");

            openTransactions = 1;
            fails("25001", () -> values(connection, run("SELECT 1 AS n")));
        }
    }

    @Test
    void withAutocommitOffSnowflakeAnswersAndBigQueryRefuses() throws SQLException {
        try (Connection snowflake = standIn("Snowflake").nlsql(options);
                Connection bigQuery = standIn("Google BigQuery").nlsql(options)) {
            snowflake.setAutoCommit(false);
            execute(snowflake, "DELETE FROM sales WHERE id > 1");
            assertThat(values(snowflake, run("SELECT count(*) FROM sales"))).containsExactly("1");
            assertThat(values(snowflake, "SELECT count(*) FROM sales")).containsExactly("1");

            bigQuery.setAutoCommit(false);
            fails("25001", () -> values(bigQuery, run("SELECT 1 AS n")));
        }
    }

    @Test
    void aNestedQueryOnSqlServerHasNoCteAndNoBareOrder() throws SQLException {
        StandIn warehouse = standIn("Microsoft SQL Server");
        try (Connection connection = warehouse.nlsql(options)) {
            values(connection, "SELECT * FROM (" + run("SELECT city FROM stores ORDER BY city") + ") q");
            assertThat(warehouse.sent()).last(STRING).contains("OFFSET 0 ROWS").doesNotContain("WITH");
        }
    }

    private StandIn standIn(String product) throws SQLException {
        Database shop = TestWarehouse.H2.newShop();
        Map<String, Object> answers = product.equals("Snowflake")
                ? Map.of(
                        "getDatabaseProductName",
                        product,
                        "getPrimaryKeys",
                        new SimpleResultSet(),
                        "getImportedKeys",
                        new SimpleResultSet())
                : Map.of("getDatabaseProductName", product);
        return new StandIn(
                new Database(shop.url() + (product.contains("SQL Server") ? ";MODE=MSSQLServer" : ""), shop.login()),
                answers,
                this::forH2);
    }

    private String forH2(String sql) {
        if (sql.contains("AS today")) {
            return SESSION;
        } else if (sql.contains("AS type_name")) {
            return COLUMNS;
        } else if (sql.contains("table_type")) {
            return TABLES;
        } else if (sql.matches("(?s).*(key_seq|fk_name|function_name|is_owner|READ ONLY).*")) {
            return "SELECT 1 WHERE FALSE";
        } else if (sql.contains("EngineEdition")) {
            return "SELECT 1 WHERE " + !synapse;
        } else if (sql.contains("sp_describe_first_result_set")) {
            return "SELECT CAST(? AS varchar) AS name WHERE FALSE";
        }
        return sql.replace("@@TRANCOUNT", Integer.toString(openTransactions))
                .replace(" TABLESAMPLE SYSTEM (1 PERCENT)", "");
    }
}
