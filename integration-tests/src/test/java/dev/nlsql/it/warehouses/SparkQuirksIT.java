package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.warehouses.WarehouseAnswersIT.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.SparkServer;
import dev.nlsql.it.support.StandIn;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** What Spark and Hive's driver do as no other warehouse does. */
class SparkQuirksIT {
    private static final Map<String, String> BARE = Map.of("nlsql.columns", "none", "nlsql.scan.seconds", "0");

    @Test
    void aBoundValueStaysOneValue() throws SQLException {
        try (Connection connection = TestWarehouse.SPARK.shop().nlsql(BARE);
                PreparedStatement statement = connection.prepareStatement(
                        "SELECT ?, r'?\\', year(?), ? AS `?` /* ? */ FROM (" + run("SELECT 1 AS n") + ") one")) {
            statement.setDate(2, Date.valueOf("2025-01-31"));
            statement.setNull(3, Types.INTEGER);
            for (String text : List.of("a\\', 'b\\", "it's ${system:user.name} \\u0041 \\% ?\n--")) {
                statement.setString(1, text);
                assertThat(Results.rows(statement.executeQuery())).containsExactly(text + " | ?\\ | 2025 | null");
            }
        }
    }

    @Test
    void aSettingThatChangesWhatAQueryMeansIsNamed() throws SQLException {
        try (Connection connection = TestWarehouse.SPARK.shop().nlsql(BARE)) {
            for (String setting :
                    List.of("caseSensitive", "parser.escapedStringLiterals", "parser.quotedRegexColumnNames")) {
                execute(connection, "SET spark.sql." + setting + " = true");
                assertFails("HYC00", () -> rows(connection, run("SELECT 1"))).withMessageContaining(setting);
                execute(connection, "SET spark.sql." + setting + " = false");
            }
            assertThat(rows(connection, run("SELECT 1"))).containsExactly("1");
        }
    }

    @Test
    void aComplaintSuggestsNoHiddenName() throws SQLException {
        try (Connection connection = TestWarehouse.SPARK.shop().nlsql(BARE, TestWarehouse.SCOPE)) {
            assertThat(CheckRow.of(
                                    connection,
                                    "SELECT timestampadd(DAY, 1, now()), upper(name) FROM staff WHERE date_add(day, 1) IS NULL")
                            .problem())
                    .contains("Spark SQL reports", "`day`")
                    .doesNotContain("salary", "org.apache");
        }
    }

    /** Spark stands in for it, since the two differ here only in the name that the driver reports. */
    @Test
    void databricksIsNeitherSampledNorProbed() throws SQLException {
        String suspect = "SELECT count(*) AS n FROM stores WHERE city = 'Atlantis'";
        StandIn databricks = new StandIn(
                TestWarehouse.SPARK.shop(), Map.of("getDatabaseProductName", "SparkSQL"), UnaryOperator.identity());
        try (ScriptedModel model = new ScriptedModel().always(prompt -> suspect);
                Connection connection = databricks.nlsql(model.options())) {
            assertThat(rows(connection, "ASK 'how many stores are in Atlantis'"))
                    .singleElement()
                    .asString()
                    .startsWith("0");
            assertThat(databricks.sent())
                    .filteredOn(sql -> sql.matches("(?s)(?!DESCRIBE).*(stores|sales).*"))
                    .singleElement()
                    .asString()
                    .contains(suspect);
        }
    }

    @Test
    void aUsersFunctionNeedsLeave() throws SQLException {
        Database shop = TestWarehouse.SPARK.empty();
        shop.execute("CREATE FUNCTION iff(n INT) RETURNS INT RETURN 2 * n");
        try (Connection strict = shop.nlsql(BARE);
                Connection lenient = shop.nlsql(BARE, Map.of("nlsql.allowFunctions", "iff"))) {
            assertFails("42501", () -> rows(strict, run("SELECT iff(2)")));
            assertThat(rows(lenient, run("SELECT iff(2)"))).containsExactly("4");
        }
    }

    /** The server's own listing is always of its built-in catalog. */
    @Test
    void anotherCatalogIsReadTableByTableAndTheReaderFollows() throws SQLException {
        Database database = TestWarehouse.SPARK.empty();
        String name = SparkServer.schema(database.url());
        String catalog = "?spark.sql.catalog.other=org.apache.spark.sql.execution.datasources.v2.jdbc.JDBCTableCatalog"
                + ";spark.sql.catalog.other.url=jdbc:derby:memory:" + name + ";spark.sql.catalog.other.create=true";
        Map<String, String> options =
                Map.of("user", "admin", "nlsql.exclude", "*.items.cost", "nlsql.reader.user", "reader");
        try (Connection connection = new Database(database.url() + catalog, options).nlsql(BARE)) {
            execute(connection, "USE other.APP");
            execute(connection, "CREATE TABLE ITEMS (id INT, cost INT)");
            execute(connection, "SET TIME ZONE 'Asia/Tokyo'");
            assertThat(rows(connection, run("SELECT count(id), current_timezone() FROM ITEMS")))
                    .containsExactly("0 | Asia/Tokyo");
            assertFails("42501", () -> rows(connection, run("SELECT * FROM ITEMS")));
        }
    }

    /** The views stand in for Unity Catalog's, with the columns that its manual gives them. */
    @Test
    void keysAreReadFromAnInformationSchema() throws SQLException {
        Database shop = TestWarehouse.SPARK.newShop();
        String schema = "'spark_catalog', '" + SparkServer.schema(shop.url()) + "'";
        String view =
                "CREATE OR REPLACE VIEW information_schema.%s (constraint_catalog, constraint_schema, constraint_name, %s) AS VALUES %s";
        shop.execute(
                "CREATE SCHEMA IF NOT EXISTS information_schema",
                view.formatted(
                                "table_constraints",
                                "constraint_type",
                                "(@, 'p', 'PRIMARY KEY'), (@, 'f', 'FOREIGN KEY')")
                        .replace("@", schema),
                view.formatted(
                                "referential_constraints",
                                "unique_constraint_catalog, unique_constraint_schema, unique_constraint_name",
                                "(@, 'f', @, 'p')")
                        .replace("@", schema),
                view.formatted(
                                "key_column_usage",
                                "table_catalog, table_schema, table_name, column_name, ordinal_position, position_in_unique_constraint",
                                "(@, 'p', @, 'stores', 'id', 1, NULL), (@, 'f', @, 'sales', 'store_id', 1, 1)")
                        .replace("@", schema));
        try (Connection connection = shop.nlsql(BARE)) {
            assertThat(String.join("\n", rows(connection, "NLSQL SHOW COLUMNS")))
                    .containsPattern("(?i)stores \\| id .*primary")
                    .containsPattern("sales \\| store_id .*stores\\.id");
        } finally {
            shop.execute("DROP SCHEMA information_schema CASCADE");
        }
    }
}
