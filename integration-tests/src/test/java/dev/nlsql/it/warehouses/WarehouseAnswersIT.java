package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Results.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A question's whole way, on every warehouse. */
@ParameterizedClass
@EnumSource
public class WarehouseAnswersIT {
    public static final String BY_CITY = "SELECT s.city, count(*) AS n FROM stores s JOIN sales x ON x.store_id = s.id"
            + " GROUP BY s.city ORDER BY s.city DESC";
    private static final Map<String, String> BARE = Map.of("nlsql.columns", "none");

    private final TestWarehouse kind;
    private final ScriptedModel model = new ScriptedModel();

    WarehouseAnswersIT(TestWarehouse kind) {
        this.kind = kind;
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @Test
    void aQuestionIsAnsweredOnceAndThenReused() throws SQLException {
        model.reply(BY_CITY);
        for (String source : List.of("model", "cache")) {
            try (Connection connection = kind.shop().nlsql(model.options(), TestWarehouse.SCOPE, BARE)) {
                Answer answer = Questions.answer(connection, "ASK 'sales by city'");
                assertThat(answer.source()).hasValue(source);
                assertThat(answer.checks()).containsExactly("guard", "calcite", "warehouse");
                assertThat(answer.lineage().get(0).sources().get(0)).endsWithIgnoringCase("stores.city");
                // A join on no key brings the confidence under the line for a warning.
                assertThat(answer.warnings())
                        .filteredOn(warning -> !warning.startsWith("The model "))
                        .filteredOn(warning -> kind.hasKeys() || !warning.startsWith("Confidence in this"))
                        .hasSize(kind == TestWarehouse.H2 ? 1 : 0);
                assertThat(rows(connection, "ASK 'sales by city'"))
                        .containsExactly("São Paulo | 2", "Porto | 1", "Lisbon | 2");
            }
        }
        assertThat(model.prompts())
                .singleElement()
                .asString()
                .containsIgnoringCase("store_id")
                .doesNotContainIgnoringCase("salary", "secrets", "hunter2");
    }

    @Test
    void theWarehousesOwnComplaintReachesTheRepair() throws SQLException {
        model.reply("SELECT abs(id, id, id) FROM stores", BY_CITY);
        try (Connection connection = kind.shop().nlsql(model.options())) {
            assertThat(Questions.answer(connection, "ASK 'repaired'").modelCalls())
                    .isEqualTo(2);
        }
        assertThat(model.prompts().get(1)).contains(" reports");
    }

    @Test
    void valuesKeepTheVendorsTypes() throws SQLException {
        String sql =
                "SELECT x.id, amount, sold, city, x.id, amount > 6 FROM sales x JOIN stores s ON s.id = store_id ORDER BY 1";
        try (Connection plain = kind.shop().plain();
                Connection connection = kind.shop().nlsql(BARE)) {
            assertThat(objects(connection, ReadOnlyRuns.run(sql))).isEqualTo(objects(plain, sql));
            assertThat(Results.table(connection, ReadOnlyRuns.run(sql))).isEqualTo(Results.table(plain, sql));
        }
    }

    @Test
    void theScanFindsColumnsKeysAndValues() throws SQLException {
        try (Connection connection = kind.newShop().nlsql(TestWarehouse.SCOPE)) {
            String columns =
                    String.join("\n", rows(connection, "NLSQL SHOW COLUMNS")).toLowerCase(Locale.ROOT);
            assertThat(columns).contains("stores | city", "staff | name").doesNotContain("salary", "secrets");
            if (kind.hasKeys()) {
                assertThat(columns)
                        .containsPattern("sales \\| store_id .*stores\\.id")
                        .contains("primary");
            }
            rows(connection, "NLSQL REFRESH");
            assertThat(rows(connection, "NLSQL SHOW PROMPT 'sales in sao paulo'")
                            .toString())
                    .contains("'São Paulo'");
            assertThat(rows(connection, ReadOnlyRuns.run("SELECT count(*) FROM nlsql_tables WHERE column_count > 2"))
                            .get(0))
                    .startsWith("2 | ");
        }
    }

    @Test
    void aChangeOfStructureIsSeenAtOnce() throws SQLException {
        try (Connection connection = kind.newShop().nlsql(BARE)) {
            String sql = ReadOnlyRuns.run("SELECT count(note) FROM notes");
            assertFails("38002", () -> rows(connection, sql)).withMessageContaining("Unknown table");
            ReadOnlyRuns.execute(connection, "CREATE TABLE notes (note varchar(9))");
            if (kind == TestWarehouse.TRINO || kind == TestWarehouse.SPARK) {
                rows(connection, "NLSQL REFRESH");
            }
            assertThat(rows(connection, sql)).containsExactly("0");
        }
    }

    @Test
    void aValueThatNoRowHoldsIsPointedOut() throws SQLException {
        try (Connection connection = kind.shop().nlsql()) {
            Answer answer = Questions.answer(
                    connection, ReadOnlyRuns.run("SELECT T1.id FROM stores T1 WHERE T1.city = 'Lisboa'"));
            assertThat(answer.warnings().toString()).contains("No row of", "'Lisboa'");
        }
    }

    @Test
    void aVerifiedQueryTakesItsSlotsAsParameters() throws SQLException {
        try (Connection connection = kind.newShop().nlsql(BARE)) {
            rows(connection, "NLSQL REFRESH");
            rows(
                    connection,
                    "NLSQL TEACH 'sales in {place} since {day} over {sum}' AS 'SELECT count(*) FROM sales x JOIN stores s"
                            + " ON s.id = x.store_id WHERE s.city = {place} AND x.sold >= {day} AND x.amount > {sum}'");
            assertThat(rows(connection, "ASK 'sales in lisbon since 2025-01-01 over 10.25'"))
                    .containsExactly("2");
            assertThat(rows(connection, "ASK 'sales in Lisbon since 2025-01-02 over 3'"))
                    .containsExactly("1");
            assertThat(rows(connection, "SELECT * FROM (ASK 'sales in Porto since 2025-01-01 over 3') a"))
                    .containsExactly("1");
        }
    }

    @Test
    void rowsStreamAndYieldToTheCallersNextStatement() throws SQLException {
        try (Connection connection = kind.shop().nlsql(BARE);
                Statement statement = connection.createStatement()) {
            statement.setFetchSize(2);
            ResultSet rows = statement.executeQuery(ReadOnlyRuns.run("SELECT id FROM sales ORDER BY id DESC"));
            assertThat(rows.next()).isTrue();
            assertThat(ReadOnlyRuns.values(connection, "SELECT count(*) FROM stores"))
                    .containsExactly("3");
            assertThat(Results.rows(rows)).containsExactly("4", "3", "2", "1");
        }
    }

    @Test
    void aStreamCanBeLeftUnfinished() throws SQLException {
        assumeFalse(kind == TestWarehouse.SPARK, "Spark computes a whole result before its first row");
        String vast = TestWarehouse.endless().replaceFirst("max\\(", "(");
        try (Connection connection = kind.shop().nlsql(BARE, Map.of("nlsql.maxRows", "0"))) {
            if (kind == TestWarehouse.MYSQL) {
                // Its hash joins would hold most of the product before they gave a row.
                ReadOnlyRuns.execute(connection, "SET optimizer_switch = 'block_nested_loop=off'");
            }
            try (Statement statement = connection.createStatement()) {
                statement.setFetchSize(10);
                assertThat(statement.executeQuery(ReadOnlyRuns.run(vast)).next())
                        .isTrue();
            }
            assertThat(ReadOnlyRuns.values(connection, "SELECT count(*) FROM stores"))
                    .containsExactly("3");
        }
    }

    @Test
    void theRowLimitIsLoudAndTheClientsOwnIsNot() throws SQLException {
        String sql = ReadOnlyRuns.run("SELECT id FROM sales ORDER BY id DESC");
        try (Connection connection = kind.shop().nlsql(BARE, Map.of("nlsql.maxRows", "3"));
                Statement statement = connection.createStatement()) {
            assertFails("54000", () -> rows(connection, sql));
            statement.setMaxRows(4);
            assertThat(Results.rows(statement.executeQuery(sql))).containsExactly("5", "4", "3", "2");
            assertThat(ReadOnlyRuns.values(connection, "SELECT id FROM sales")).hasSize(5);
        }
    }

    @Test
    void aResultScrollsWhereTheVendorsDo() throws SQLException {
        try (Connection connection = kind.shop().nlsql(BARE)) {
            if (Set.of(TestWarehouse.SQLITE, TestWarehouse.DUCKDB, TestWarehouse.TRINO)
                    .contains(kind)) {
                assertThat(connection.getMetaData().supportsResultSetType(ResultSet.TYPE_SCROLL_INSENSITIVE))
                        .isFalse();
                return;
            }
            ResultSet rows = connection
                    .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
                    .executeQuery(ReadOnlyRuns.run("SELECT id FROM sales ORDER BY id DESC"));
            assertThat(rows.last()).isTrue();
            assertThat(rows.absolute(3)).isTrue();
            assertThat(Results.rows(rows)).containsExactly("2", "1");
        }
    }

    @Test
    void aTimeoutStopsTheQueryAndSparesTheConnection() throws SQLException {
        try (Connection connection = kind.shop().nlsql(BARE);
                Statement statement = connection.createStatement()) {
            assertThat(CheckRow.of(connection, TestWarehouse.endless()).problem())
                    .isNull();
            statement.setQueryTimeout(2);
            assertFails("57014", () -> statement.executeQuery(ReadOnlyRuns.run(TestWarehouse.endless())));
            assertThat(rows(connection, ReadOnlyRuns.run("SELECT count(*) FROM stores")))
                    .containsExactly("3");
        }
    }

    public static List<String> rows(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return Results.rows(statement.executeQuery(sql));
        }
    }

    private static List<Object> objects(Connection connection, String sql) throws SQLException {
        List<Object> cells = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    cells.add(rows.getObject(i));
                }
            }
        }
        return cells;
    }
}
