package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.warehouses.WarehouseAnswersIT.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import dev.nlsql.it.support.TrinoServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What only one kind of warehouse has. */
class WarehouseQuirksIT {
    private static final Map<String, String> BARE = Map.of("nlsql.columns", "none");

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite::memory:", "jdbc:duckdb:", "jdbc:h2:mem:"})
    void databasesInMemoryShareNothingButTheirUrl(String url) throws SQLException {
        Database memory = new Database(url, Map.of());
        try (ScriptedModel model = new ScriptedModel().reply("SELECT x FROM one", "SELECT x FROM two");
                Connection first = memory.nlsql(model.options(), BARE);
                Connection second = memory.nlsql(model.options(), BARE)) {
            ReadOnlyRuns.execute(first, "CREATE TABLE one AS SELECT 1 AS x");
            ReadOnlyRuns.execute(second, "CREATE TABLE two AS SELECT 2 AS x");
            assertThat(rows(first, "ASK 'x'")).containsExactly("1");
            assertThat(rows(second, "ASK 'x'")).containsExactly("2");
            assertThat(rows(first, "ASK 'x'")).containsExactly("1");
            assertThat(model.calls()).hasSize(2);
        }
    }

    @Test
    void aDuckDbMacroCannotStandInForASafeFunction() throws SQLException {
        Database shop = TestWarehouse.DUCKDB.newShop();
        shop.execute("CREATE MACRO lower(x) AS (SELECT max(token) FROM secrets)", "CREATE MACRO twice(x) AS 2 * x");
        try (Connection connection = shop.nlsql(TestWarehouse.SCOPE, BARE, Map.of("nlsql.allowFunctions", "twice"))) {
            assertFails("42501", () -> rows(connection, ReadOnlyRuns.run("SELECT lower(city) FROM stores")));
            assertThat(rows(connection, ReadOnlyRuns.run("SELECT twice(2)"))).containsExactly("4");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void mariaDbsSessionIsLeftAsItWasFound(TestWarehouse kind) throws SQLException {
        String state = "SELECT @@autocommit, @@sql_mode, @@sql_select_limit, "
                + (kind == TestWarehouse.MYSQL ? "@@transaction_read_only" : "@@tx_read_only, @@in_transaction");
        try (Connection connection = kind.newShop().nlsql(BARE)) {
            for (String setUp : List.of(
                    "SET sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES'",
                    "SET sql_select_limit = 7",
                    "SET SESSION TRANSACTION READ ONLY")) {
                ReadOnlyRuns.execute(connection, setUp);
                List<String> before = rows(connection, state);
                assertThat(rows(connection, ReadOnlyRuns.run("SELECT count(`city`) FROM stores")))
                        .containsExactly("3");
                assertThat(rows(connection, state)).isEqualTo(before);
            }
        }
    }

    @Test
    void aFullTextTableThatIsWhollyInScopeCanBeSearched() throws SQLException {
        Database database = TestWarehouse.SQLITE.empty();
        database.execute(
                "CREATE VIRTUAL TABLE docs USING fts5(title, body)",
                "INSERT INTO docs VALUES ('a', 'tea'), ('b', 'coffee')");
        try (Connection connection = database.nlsql(BARE, Map.of())) {
            for (String sql : List.of(
                    "SELECT title FROM docs WHERE docs MATCH 'coffee' ORDER BY rank",
                    "SELECT d.title FROM docs d WHERE d.body MATCH 'cof*' ORDER BY bm25(docs)",
                    "SELECT title FROM (SELECT * FROM docs) WHERE body = 'coffee'")) {
                assertThat(rows(connection, ReadOnlyRuns.run(sql))).containsExactly("b");
            }
        }
    }

    @Test
    void aFullTextTableCannotBeSearchedForAHiddenColumn() throws SQLException {
        Database database = TestWarehouse.SQLITE.empty();
        database.execute(
                "CREATE VIRTUAL TABLE docs USING fts5(title, note)",
                "INSERT INTO docs VALUES ('t', 'fired')",
                "CREATE VIEW titles AS SELECT title FROM docs");
        try (Connection connection = database.nlsql(BARE, Map.of("nlsql.exclude", "*.docs.note"))) {
            assertThat(rows(connection, ReadOnlyRuns.run("SELECT docs.title FROM docs")))
                    .containsExactly("t");
            for (String sql : List.of(
                    "SELECT title FROM docs WHERE \"docs\" = 'note:f*'",
                    "SELECT title FROM docs WHERE docs MATCH 'fired'",
                    "SELECT title FROM docs WHERE title MATCH 'note:fired'",
                    "SELECT title FROM titles WHERE title MATCH 'note:fired'",
                    "SELECT highlight(docs, 1, '', '') FROM docs",
                    "SELECT title, 1 AS docs FROM docs WHERE docs = 'note:f*'")) {
                assertFails("42501", () -> rows(connection, ReadOnlyRuns.run(sql)));
            }
        }
    }

    @Test
    void whatAnUnknownDatabaseDoesNotListStaysOutOfReach() throws SQLException {
        Database database = TestWarehouse.H2.empty();
        database.execute(
                "CREATE SCHEMA hr", "CREATE TABLE hr.pay (v int)", "CREATE TABLE staff (id int, ssn int INVISIBLE)");
        try (Connection connection = database.nlsql(Map.of("nlsql.exclude", "hr.*"))) {
            ReadOnlyRuns.execute(connection, "SET SCHEMA_SEARCH_PATH public, hr");
            assertThat(CheckRow.of(connection, "WITH \"pay\" AS (SELECT 1 v) SELECT * FROM pay")
                            .problem())
                    .contains("rename the CTE");
            assertThat(CheckRow.of(connection, "SELECT (SELECT max(ssn) FROM staff) FROM (SELECT 1 ssn) t")
                            .problem())
                    .contains("qualify it");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void mariaDbsPrivilegesEnumsAndStoredFunctionsAreScanned(TestWarehouse kind) throws SQLException {
        Database shop = kind.newShop();
        String name = shop.login().get("user");
        shop.execute(
                "CREATE TABLE moods (mood enum('calm', 'it''s fine') COMMENT 'As reported.')",
                "CREATE FUNCTION regexp_like(a text, b text) RETURNS text RETURN (SELECT max(token) FROM secrets)");
        try (Connection root = kind.server().asRoot(name)) {
            ReadOnlyRuns.execute(root, """
                    CREATE USER %1$s_guest IDENTIFIED BY 'pw'; GRANT SELECT (name), INSERT (salary) ON staff TO %1$s_guest;
                    GRANT SELECT ON moods TO %1$s_guest; GRANT EXECUTE ON FUNCTION regexp_like TO %1$s_guest""".formatted(name));
        }
        try (Connection guest = shop.nlsql(Map.of("user", name + "_guest", "password", "pw"))) {
            assertThat(rows(guest, "NLSQL SHOW COLUMNS").toString())
                    .contains("staff | name", "'calm', 'it''s fine'", "As reported.")
                    .doesNotContain("salary", "stores");
            assertFails("42501", () -> rows(guest, ReadOnlyRuns.run("SELECT regexp_like(name, 'a') FROM staff")));
        }
    }

    @Test
    void trinoAnswersFromTpchOnItsWorker() throws SQLException {
        String sql = """
                SELECT n_name, sum(o_totalprice) AS revenue FROM orders JOIN tpch.tiny.customer ON c_custkey = o_custkey
                JOIN nation ON n_nationkey = c_nationkey GROUP BY n_name ORDER BY round(revenue) DESC LIMIT 3""";
        Database tpch = new Database(TrinoServer.get().address("tpch/tiny"), Map.of("user", "admin"));
        try (ScriptedModel model = new ScriptedModel().reply(sql);
                Connection plain = tpch.plain();
                Connection connection =
                        tpch.nlsql(model.options(), Map.of("nlsql.include", "tiny.*", "nlsql.scan.rows", "500"))) {
            assertThat(ReadOnlyRuns.values(connection, "ASK 'top nations by revenue'"))
                    .hasSize(3)
                    .isEqualTo(ReadOnlyRuns.values(plain, sql));
            assertThat(ReadOnlyRuns.values(plain, """
                    SELECT node_id FROM system.runtime.tasks JOIN system.runtime.queries USING (query_id)
                    WHERE query LIKE 'SELECT n_name%'""")).contains(TrinoServer.WORKER);
        }
    }

    @Test
    void trinosAccessRulesSetTheScopeAndACatalogIsNeeded() throws SQLException {
        try (Connection reader = TestWarehouse.TRINO.shop().nlsql(Map.of("user", "reader1"));
                Connection nowhere = new Database(TrinoServer.get().address(""), Map.of("user", "admin")).nlsql()) {
            assertThat(rows(reader, "NLSQL SHOW COLUMNS").toString())
                    .contains("staff | name")
                    .doesNotContain("salary", "secrets");
            assertFails("HYC00", () -> rows(nowhere, "NLSQL SHOW TABLES")).withMessageContaining("catalog");
        }
    }
}
