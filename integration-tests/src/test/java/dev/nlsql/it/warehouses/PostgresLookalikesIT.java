package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.StandIn;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A PostgreSQL from which its transaction functions are withheld stands in for a server that only speaks its protocol.
 * With two views more and Redshift's version, it runs the catalog queries and transactions of that dialect too.
 */
@ParameterizedClass
@ValueSource(strings = {"PostgreSQL-compatible", "Redshift"})
class PostgresLookalikesIT {
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE ROLE lookalike LOGIN PASSWORD 'pw';
            REVOKE ALL ON FUNCTION txid_current_snapshot(), txid_current_if_assigned(), pg_postmaster_start_time() FROM PUBLIC;
            CREATE TABLE stores (id int PRIMARY KEY, city text, budget int, code text);
            CREATE TABLE sales (id int PRIMARY KEY, store_id int REFERENCES stores, amount int, sold date);
            COMMENT ON TABLE sales IS 'One row a receipt.';
            CREATE TABLE ungranted (n int);
            CREATE SEQUENCE tickets; CREATE VIEW next_ticket AS SELECT nextval('tickets') AS n;
            CREATE FUNCTION initcap(int) RETURNS text LANGUAGE sql AS 'SELECT max(code) FROM stores';
            INSERT INTO stores VALUES (1, 'Lisbon', 100, 'hunter2'), (2, 'Porto', 50, 'hunter2');
            INSERT INTO sales VALUES (1, 1, 10, '2025-01-01'), (2, 1, 20, '2025-02-01'), (3, 2, 5, '2025-02-02');
            GRANT ALL ON stores, sales, tickets, next_ticket TO lookalike;

            CREATE SCHEMA svv; GRANT USAGE ON SCHEMA svv TO PUBLIC;
            CREATE VIEW svv.svv_tables AS SELECT current_database() AS table_catalog, relnamespace::regnamespace::text AS table_schema,
              relname AS table_name, CASE relkind WHEN 'v' THEN 'VIEW' ELSE 'BASE TABLE' END AS table_type, obj_description(oid) AS remarks
              FROM pg_class WHERE relkind IN ('r', 'v') AND relnamespace = 'public'::regnamespace;
            CREATE VIEW svv.svv_columns AS SELECT *, NULL AS remarks FROM information_schema.columns;
            GRANT SELECT ON ALL TABLES IN SCHEMA svv TO PUBLIC""");

    private static final Database LOGIN = new Database(DB.address(), Map.of("user", "lookalike", "password", "pw"));

    private final String dialect;
    private final Map<String, String> options = new HashMap<>(Map.of("nlsql.exclude", "*.stores.code,svv.*"));

    PostgresLookalikesIT(String dialect) {
        this.dialect = dialect;
    }

    @Test
    void isDetectedScannedAndAsked(@TempDir Path catalog) throws Exception {
        Files.writeString(catalog.resolve("catalog.yaml"), "metrics: {revenue: {formula: sum(sales.amount)}}");
        options.put("nlsql.catalog", catalog.toString());
        try (ScriptedModel model = new ScriptedModel().reply("""
                SELECT stores.city, MEASURE(revenue)::int FROM sales WHERE DURING(sold, 'February 2025')
                GROUP BY 1 ORDER BY 1 LIMIT 5""")) {
            options.putAll(model.options());
            try (Connection connection = connect()) {
                assertThat(values(connection, "ASK 'revenue by city in February 2025'"))
                        .containsExactly("Lisbon", "Porto");
                assertThat(answer(connection, "ASK 'revenue by city in February 2025'")
                                .source())
                        .hasValue("cache");
                assertThat(table(connection, "NLSQL REFRESH")).hasSize(2);
                assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString())
                        .contains("Lisbon");
            }
            assertThat(model.prompts().get(0))
                    .contains(dialect, "One row a receipt.")
                    .doesNotContain("ungranted", "hunter2");
        }
    }

    @Test
    void theGuardGoesByNamesAndTheTransactionIsReadOnly() throws SQLException {
        try (Connection connection = connect()) {
            for (String sql : List.of(
                    "SELECT code FROM stores",
                    "SELECT * FROM stores",
                    "SELECT s FROM stores s",
                    "SELECT s.row_to_json FROM stores s",
                    "SELECT initcap(1)",
                    "SELECT (city).ts_stat FROM stores",
                    "SELECT n FROM ungranted")) {
                CheckRow checked = CheckRow.of(connection, sql);
                assertThat(checked.ok()).as(sql).isFalse();
                assertThat(String.valueOf(checked.checks())).as(sql).doesNotContain("warehouse");
            }
            assertThatThrownBy(() -> values(connection, run("SELECT n FROM next_ticket")))
                    .hasMessageContaining("read-only transaction");
            assertThat(connection.getAutoCommit()).isTrue();
            assertThat(values(connection, "SHOW transaction_read_only")).containsExactly("off");
        }
    }

    @Test
    void anOpenTransactionIsLeftAlone() throws SQLException {
        try (Connection connection = connect()) {
            connection.setAutoCommit(false);
            assertThat(values(connection, run("SELECT count(*) FROM sales"))).containsExactly("3");
            assertThat(connection.getAutoCommit()).isFalse();

            execute(connection, "INSERT INTO sales VALUES (4, 1, 1, NULL)");
            fails("25001", () -> values(connection, run("SELECT count(*) FROM sales")));
            assertThat(values(connection, "SELECT count(*) FROM sales")).containsExactly("4");
            connection.rollback();
            assertThat(values(connection, "SELECT count(*) FROM sales")).containsExactly("3");
        }
    }

    private Connection connect() throws SQLException {
        return dialect.equals("Redshift")
                ? new StandIn(
                                LOGIN,
                                Map.of("getDatabaseProductVersion", "8.0.2"),
                                sql -> sql.replace("svv_", "svv.svv_"))
                        .nlsql(options)
                : LOGIN.nlsql(options);
    }
}
