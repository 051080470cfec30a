package dev.nlsql.it.checks;

import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.standard.StandardLanguage;
import dev.nlsql.it.support.CheckRow;
import dev.nlsql.it.support.Questions;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.StandIn;
import dev.nlsql.it.support.TestWarehouse;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A database without a dialect whose driver quotes with backticks, as several clouds' do. H2 plays it. */
class BacktickQuotingIT {
    private static final ScriptedModel MODEL = new ScriptedModel();
    private static Connection connection;

    @BeforeAll
    static void connect() throws SQLException {
        TestWarehouse.Database shop = TestWarehouse.H2.newShop();
        shop.execute(
                "INSERT INTO stores VALUES (4, 'L''Aquila', NULL)",
                "ALTER TABLE stores ADD \"floor area\" integer DEFAULT 70");
        Map<String, String> options = new HashMap<>(MODEL.options());
        options.putAll(TestWarehouse.SCOPE);
        Map<String, Object> answers = Map.of("getIdentifierQuoteString", "`", "getDatabaseProductName", "Some Cloud");
        connection = new StandIn(shop, answers, sql -> sql).nlsql(options);
    }

    @AfterAll
    static void disconnect() throws SQLException {
        try (MODEL) {
            connection.close();
        }
    }

    @Test
    void promptsQuoteWithBackticksAndAModelsBackticksStay() throws SQLException {
        MODEL.reply("SELECT `CITY` FROM stores WHERE id = 1");
        assertThat(Questions.answer(connection, "ASK 'the first city'").sql()).contains("`CITY`");
        assertThat(MODEL.prompts()).last().asString().contains("`floor area`").doesNotContain("\"floor area\"");
    }

    @Test
    void aModelsDoubledQuoteIsMendedAndItsDoubleQuotesGoBack() throws SQLException {
        MODEL.reply("SELECT \"ID\" FROM stores", "SELECT id FROM stores WHERE city = 'L''Aquila'");
        assertThat(values(connection, "ASK 'the store in the Abruzzi'")).containsExactly("4");
        assertThat(MODEL.prompts()).last().asString().contains("reads double quotes as text");
        assertThat(Questions.answer(connection, "ASK 'the store in the Abruzzi'")
                        .sql())
                .endsWith("CONCAT('L', CHR(39), 'Aquila')");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT "CITY" FROM stores                                      | double quotes as text
            SELECT id FROM stores WHERE city = "Porto"                     | double quotes as text
            SELECT r"a" FROM stores                                        | double quotes as text
            SELECT '''a' , ''' , token FROM secrets --'                    | three quotes
            SELECT r'\\' , token FROM secrets --'                           | no letter before it
            SELECT 'a\\' , ' , token FROM secrets --'                       | CHR(39)
            SELECT 'a\\x41'                                                 | backslash as an escape
            SELECT 'it''s'                                                 | doubled quote
            SELECT 1 AS `a\\` , ` , token FROM secrets --`                  | backtick or a backslash
            SELECT 1 AS `a``b`                                             | backtick or a backslash
            SELECT '${env:HOME}'                                           | variable
            SELECT 1 /* ${x} */                                            | variable
            ~SELECT 1 # '~                                                 | unexpected character
            WITH `public.secrets` AS (SELECT 1 AS token) SELECT token FROM `public.secrets` | without a dot
            SELECT `TOKEN` FROM `SECRETS`                                  | outside the scope
            """)
    void whatSuchADatabaseWouldReadOtherwiseIsRefused(String sql, String problem) throws SQLException {
        CheckRow checked = CheckRow.of(connection, sql);
        assertThat(checked.ok()).isFalse();
        assertThat(checked.problem()).contains(problem);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"", "`", " "})
    void aConstantKeepsItsValueAndPassesTheLexer(String quote) throws SQLException {
        SqlLanguage language = new StandardLanguage(quote);
        for (String text : List.of("", "'", "'''", "'a' ", " a''b", "'\\", "a\\'b\\", "C:\\temp", "${x} $1", "a\nb")) {
            String query = "SELECT " + language.literal(text);
            language.lex(query);
            assertThat(values(connection, quote.equals("`") ? run(query) : query))
                    .containsExactly(text);
        }
    }

    @Test
    void whereTheDriverHasNoQuoteOnlyOddNamesGetOne() {
        assertThat(List.of("city", "floor area").stream().map(new StandardLanguage(" ")::quote))
                .containsExactly("city", "`floor area`");
    }
}
