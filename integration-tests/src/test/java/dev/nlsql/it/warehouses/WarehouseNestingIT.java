package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.warehouses.WarehouseAnswersIT.BY_CITY;
import static dev.nlsql.it.warehouses.WarehouseAnswersIT.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** What clients do to a statement, on every warehouse: wrap it, page it, count it and describe it. */
@ParameterizedClass
@EnumSource
class WarehouseNestingIT {
    private final TestWarehouse kind;
    private final ScriptedModel model = new ScriptedModel().reply(BY_CITY);
    private Connection connection;

    WarehouseNestingIT(TestWarehouse kind) {
        this.kind = kind;
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = kind.shop().nlsql(model.options());
    }

    @AfterEach
    void close() throws SQLException {
        model.close();
        if (connection != null) {
            connection.close();
        }
    }

    @Test
    void everyWrappingSharesOneTranslationAndItsColumns() throws SQLException {
        List<String> alone = Results.table(connection, "ASK 'by city'");
        assertThat(Results.table(connection, "SELECT * FROM (\nASK 'by city'\n) z_q ORDER BY 1 DESC"))
                .isEqualTo(alone);
        assertThat(rows(connection, "SELECT COUNT(*) FROM (ASK 'by city'\n) dbvrcnt"))
                .containsExactly("3");
        assertThat(rows(connection, "-- note\nWITH a AS (ASK 'by city') SELECT city FROM a WHERE n = 1;"))
                .containsExactly("Porto");
        assertThat(rows(connection, "SELECT * FROM (ASK 'by city') a WHERE 1=0"))
                .isEmpty();
        assertThat(model.calls()).hasSize(1);
    }

    @Test
    void pagesKeepTheQuestionsOrder() throws SQLException {
        String ask = "ASK 'by city' WITHOUT METADATA ";
        assertThat(rows(connection, ask + "LIMIT 1 OFFSET 1")).containsExactly("Porto | 1");
        assertThat(rows(connection, ask + "OFFSET 2 ROWS")).containsExactly("Lisbon | 2");
        assertThat(Results.table(connection, ask + "LIMIT 0"))
                .singleElement()
                .asString()
                .isEqualToIgnoringCase("city | n");
        assertThat(rows(connection, "SELECT * FROM (" + ask + "LIMIT 1) a")).containsExactly("São Paulo | 2");
        assertThat(rows(connection, "SELECT * FROM (" + ask + "OFFSET 2) a")).containsExactly("Lisbon | 2");
        try (PreparedStatement page = connection.prepareStatement(ask + "offset ? rows fetch next ? rows only")) {
            page.setInt(1, 1);
            page.setInt(2, 5);
            assertThat(Results.rows(page.executeQuery())).containsExactly("Porto | 1", "Lisbon | 2");
        }
    }

    @Test
    void parametersAreNumberedAcrossQuestionsAndSql() throws SQLException {
        model.reply("SELECT city, id FROM stores WHERE city <> 'what''s this?'");
        try (PreparedStatement both = connection.prepareStatement("""
                SELECT a.city, b.id + ? FROM (ASK 'by ' || ?) a JOIN (ASK ?) b ON b.city = a.city
                WHERE a.n = ? ORDER BY 1""")) {
            assertThat(both.getParameterMetaData().getParameterCount()).isEqualTo(4);
            assertThat(model.calls()).isEmpty();
            both.setInt(1, 100);
            both.setString(2, "city");
            both.setString(3, "the stores");
            both.setLong(4, 2);
            assertThat(Results.rows(both.executeQuery())).containsExactly("Lisbon | 101", "São Paulo | 103");
        }
    }

    @Test
    void columnsAreKnownBeforeExecution() throws SQLException {
        for (String sql : List.of("ASK 'by city'", "SELECT * FROM (ASK 'by city') a")) {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                ResultSetMetaData columns = statement.getMetaData();
                assertThat(columns.getColumnCount()).isEqualTo(4);
                assertThat(columns.getColumnLabel(3)).isEqualToIgnoringCase("nlsql_sql");
                assertThat(columns.isReadOnly(1)).isTrue();
            }
        }
    }

    @Test
    void listingsAndAwkwardTextNest() throws SQLException {
        String quote = kind == TestWarehouse.H2 ? "\"" : "";
        assertThat(rows(connection, "SELECT " + quote + "model_calls" + quote + " + 1 FROM (EXPLAIN ASK 'by city') e"))
                .containsExactly("2");
        assertThat(rows(connection, "SELECT count(*) FROM (NLSQL SHOW TABLES) t"))
                .containsExactly("4");
        String sql = "SELECT id, id, 'a\\b ''?'' {x} ;' AS t FROM stores WHERE id = 1"
                .replace("''", kind == TestWarehouse.SPARK ? "\\'" : "''");
        assertThat(rows(
                        connection,
                        "SELECT " + quote + "nlsql_sql" + quote + " FROM (" + ReadOnlyRuns.run(sql) + ") r"))
                .containsExactly(sql);
    }

    @Test
    void aNameThatIsAskIsLeftAlone() throws SQLException {
        assertThat(rows(connection, "SELECT (ask) FROM (SELECT id AS ask FROM stores) ask WHERE ask.ask = 2"))
                .containsExactly("2");
        assertThat(model.calls()).isEmpty();
    }

    @Test
    void aStatementThatHoldsAQuestionNeverWrites() throws SQLException {
        for (String sql : List.of(
                "INSERT INTO staff SELECT 9, city, n FROM (ASK 'by city') a",
                "CREATE TABLE copied AS SELECT * FROM (ASK 'by city') a",
                "WITH a AS (ASK 'by city') DELETE FROM sales",
                "SELECT * INTO copied FROM (ASK 'by city') a")) {
            assertFails("42501", () -> ReadOnlyRuns.execute(connection, sql));
        }
        assertThat(model.calls()).isEmpty();
    }
}
