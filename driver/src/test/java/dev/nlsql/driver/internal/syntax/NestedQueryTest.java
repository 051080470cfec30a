package dev.nlsql.driver.internal.syntax;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.nlsql.engine.NlsqlException;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NestedQueryTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT (ask ? 'k') FROM j",
                "SELECT (ask 'x'), (ask 'y') FROM j",
                "SELECT a, (ask ? 'k') FROM j WHERE (ask ? 'k') AND b IN (1, (ask 'x'))",
                "SELECT * FROM j, k WHERE ((ask ? 'k')) GROUP BY a, (ask ? 'k') ORDER BY a, (ask ? 'k')",
                "SELECT * FROM j JOIN k ON (ask ? 'k') AND f(a, (ask ? 'k')) = ARRAY[a, (ask ? 'k')]",
                "SELECT * FROM f(a, (ask ? 'k')), g((ask 'x'))",
                "SELECT a IS DISTINCT FROM (ask ? 'k'), (ask ? 'k') FROM j",
                "SELECT extract(day FROM (ask 'x')), trim(FROM (ask 'x')), substring(a FROM (ask ? 'k')) FROM j",
                "SELECT j.from, (ask ? 'k'), 1 AS from, (ask ? 'k') FROM j",
                "SELECT * FROM j UNION SELECT a, (ask ? 'k') FROM j",
                "SELECT * FROM (ask a JOIN bid b ON a.x = b.x) WHERE ask ? 'k'",
                "SELECT * FROM (ask FOR VERSION AS OF 1)",
                "SELECT * FROM (nlsql JOIN b ON true)",
                "WITH ask AS (SELECT 1) SELECT a, (ask ? 'k') FROM ask WINDOW w AS (ORDER BY a)",
                "UPDATE j SET a = 1, b = (ask ? 'k') FROM k RETURNING a, (ask ? 'k')",
                "INSERT INTO j (ask, bid) VALUES (ask 'x', 1), (ask 'y', 2)",
                "CREATE TABLE t (a timestamp with time zone, b bool GENERATED ALWAYS AS (ask ? 'k') STORED)",
                "CREATE POLICY p ON j USING (ask ? 'k')",
                "CREATE TABLE p PARTITION OF t FOR VALUES FROM (ask 'a') TO (ask 'b')",
                "SELECT 'FROM (ASK ''q'')', \"FROM (ASK 'q')\"",
                "SELECT 1 -- FROM (ASK 'q')",
                "SELECT 1 /* FROM (ASK 'q') */",
                "SELECT 'never closed FROM (ASK ?)",
                "SELECT 1; DELETE FROM j WHERE ask ? 'k'"
            })
    void leavesPlainSqlAloneEverywhere(String sql) throws NlsqlException {
        for (Flavor flavor : Flavor.values()) {
            assertThat(NestedQuery.parse(sql, flavor, false)).as("%s", flavor).isNull();
            assertThat(NestedQuery.parse(sql, flavor, true)).as("%s", flavor).isNull();
        }
    }

    @Test
    void aQuotedNameIsPlainSql() throws NlsqlException {
        assertThat(CommandDetector.mayContainCommand("SELECT \"ask\", `ask` FROM quotes"))
                .isFalse();
        for (Flavor flavor : List.of(Flavor.SQLITE, Flavor.TRINO, Flavor.OTHER)) {
            assertThat(NestedQuery.parse("SELECT * FROM (ask \"best offer\")", flavor, false))
                    .isNull();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            SELECT $$ FROM (ASK 'q') $$                 => SQLITE MYSQL TRINO SPARK BIGQUERY SQLSERVER
            SELECT $a$ $$ FROM (ASK 'q') $a$            => SQLITE MYSQL TRINO SPARK BIGQUERY SQLSERVER
            SELECT $a$ FROM (ASK 'q') $a$               => SQLITE MYSQL TRINO SPARK SNOWFLAKE BIGQUERY SQLSERVER
            SELECT 1 AS [a]] FROM (ASK 'q') b]          => POSTGRES DUCKDB SQLITE MYSQL TRINO SPARK SNOWFLAKE BIGQUERY
            SELECT a$$ FROM (ASK 'q') b$$               => POSTGRES DUCKDB SQLITE MYSQL TRINO SPARK SNOWFLAKE BIGQUERY SQLSERVER OTHER
            SELECT ` FROM (ASK 'q') `                   => POSTGRES DUCKDB SNOWFLAKE SQLSERVER
            SELECT a[(SELECT 1 FROM (ASK 'q'))]         => POSTGRES DUCKDB MYSQL TRINO SPARK SNOWFLAKE BIGQUERY
            SELECT '\\' FROM (ASK ?) --'                => POSTGRES DUCKDB SQLITE TRINO SQLSERVER OTHER
            SELECT E'\\' FROM (ASK ?) --'               => SQLITE TRINO SQLSERVER
            SELECT r'\\' FROM (ASK ?) --'               => POSTGRES DUCKDB SQLITE TRINO SPARK SQLSERVER OTHER
            SELECT 1 # 2 FROM (ASK 'q')                 => POSTGRES DUCKDB SQLITE TRINO SPARK SNOWFLAKE SQLSERVER OTHER
            SELECT 1--1 FROM (ASK 'q')                  => MYSQL
            SELECT 1 /* /* */ FROM (ASK 'q') -- */      => SQLITE MYSQL TRINO SNOWFLAKE BIGQUERY
            SELECT '''it's''' FROM (ASK ?)              => BIGQUERY
            """)
    void quotesAndCommentsAreEachWarehousesOwn(String sql, String finding) {
        assertThat(List.of(Flavor.values()).stream()
                        .filter(flavor -> finds(sql, flavor))
                        .map(Flavor::name)
                        .collect(joining(" ")))
                .isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            SELECT * FROM (ASK 'q') a;                       => SELECT * FROM (<ASK>) a
            select*from(/* c */ask/**/'q)';)a ; -- end       => select*from(<ASK>)a
            SELECT * FROM t, (ASK ?) a JOIN (NLSQL HELP) b ON a.x = ?, (EXPLAIN ASK ? LIMIT ?) c \
            => SELECT * FROM t, (<ASK 1>) a JOIN (<HELP>) b ON a.x = ?2, (<EXPLAIN_ASK 3 4>) c
            SELECT ? FROM ((ASK 'q') a JOIN (ASK 'r') b ON true) => SELECT ?1 FROM ((<ASK>) a JOIN (<ASK>) b ON true)
            SELECT 1 WHERE 1 IN (SELECT n FROM (NLSQL RUN 'x') a) => SELECT 1 WHERE 1 IN (SELECT n FROM (<RUN>) a)
            (ASK 'q') UNION ALL (ASK 'r')                    => (<ASK>) UNION ALL (<ASK>)
            SELECT j ?? 'k', '?' FROM (ASK 'q') a            => SELECT j <?> 'k', '?' FROM (<ASK>) a
            WITH a AS (ASK 'q'), "b" (x) AS NOT MATERIALIZED (ASK 'r') SELECT 1 FROM (ASK 's') c \
            => WITH a AS (<ASK>), "b" (x) AS NOT MATERIALIZED (<ASK A>) SELECT 1 FROM (<ASK A B>) c
            WITH RECURSIVE a AS (ASK 'q'), b AS (SELECT 1) TABLE a \
            => WITH RECURSIVE a AS (<ASK A B>), b AS (SELECT 1) TABLE a
            SELECT 1 FROM (WITH a AS (SELECT 1) TABLE a) x, (ASK 'q') y \
            => SELECT 1 FROM (WITH a AS (SELECT 1) TABLE a) x, (<ASK>) y
            """)
    void findsCommandsParametersAndVisibleCtes(String sql, String outline) throws NlsqlException {
        assertThat(NestedQuery.mayBeIn(sql)).isTrue();
        assertThat(outline(Objects.requireNonNull(NestedQuery.parse(sql, Flavor.POSTGRES, true))))
                .isEqualTo(outline);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            INSERT INTO t SELECT * FROM (ASK 'q') a                          => 42501 => INSERT at 1:1 is refused
            INSERT INTO t (a) ASK 'q'                                        => 42501 => never writes
            INSERT INTO t (ASK 'q')                                          => 42501 => never writes
            CREATE TABLE t AS ASK 'q'                                        => 42501 => CREATE at 1:1
            CREATE VIEW v AS (ASK 'q')                                       => 42501 => CREATE at 1:1
            CREATE TABLE t AS SELECT * FROM (ASK 'q') a                      => 42501 => CREATE at 1:1
            UPDATE t SET a = 1 FROM (ASK 'q') a                              => 42501 => UPDATE at 1:1
            UPDATE t, (ASK 'q') a SET a = 1                                  => 42501 => UPDATE at 1:1
            DELETE FROM t USING (ASK 'q') a                                  => 42501 => DELETE at 1:1
            MERGE INTO t USING (ASK 'q') a ON true                           => 42501 => MERGE at 1:1
            COPY (SELECT * FROM (ASK 'q') a) TO 'f'                          => 42501 => COPY at 1:1
            SELECT * INTO t FROM (ASK 'q') a                                 => 42501 => INTO at 1:10
            SELECT * FROM (ASK 'q') a INTO OUTFILE 'f'                       => 42501 => INTO at 1:27
            SELECT * FROM (ASK 'q') a FOR UPDATE                             => 42501 => UPDATE at 1:31
            WITH a AS (ASK 'q') DELETE FROM t                                => 42501 => DELETE at 1:21
            WITH d AS (DELETE FROM t RETURNING *) SELECT 1 FROM (ASK 'q') a  => 42501 => DELETE at 1:12
            SELECT * FROM (ASK 'q') a; DROP TABLE t                          => 42601 => second statement starts at 1:28
            SELECT 1; SELECT * FROM (ASK 'q') a                              => 42601 => second statement starts at 1:11
            SELECT 1; ASK 'q'                                                => 42601 => second statement starts at 1:11
            SELECT * FROM (NLSQL FORGET 'q') a                               => 42601 => NLSQL FORGET at 1:16 changes something
            SELECT * FROM (ASK 'q'                                           => 42601 => before ASK at 1:16 is never closed
            SELECT * FROM (ASK 'what's new') a                               => 42601 => APOSTROPHE at 1:25 ends the text
            SELECT * FROM (ASK 'q' please) a WHERE b = 'c'                   => 42601 => Unexpected "please" at 1:24
            SELECT :name FROM (ASK 'q') a                                    => 42601 => :name at 1:8 is named
            """)
    void refusesWhatIsNotOneQuery(String sql, String state, String message) {
        assertThat(NestedQuery.mayBeIn(sql)).isTrue();
        assertThatExceptionOfType(NlsqlException.class)
                .isThrownBy(() -> NestedQuery.parse(sql, Flavor.SQLITE, true))
                .withMessageContaining(message)
                .matches(error -> error.getSQLState().equals(state));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT max(ask), ask - bid, ask / 2 FROM tasks WHERE side = 'ask' AND task = ?",
                "SELECT nlsql_sql FROM kq",
                "k",
                "ask"
            })
    void ordinaryUsesOfTheWordAreNotParsed(String sql) {
        assertThat(NestedQuery.mayBeIn(sql)).isFalse();
    }

    @Test
    void depthDoesNotExhaustTheStack() {
        assertThat(finds("SELECT 1 FROM " + "(".repeat(100_000) + "ASK 'q'" + ")".repeat(100_000), Flavor.POSTGRES))
                .isTrue();
    }

    @Test
    void theQuickScanNeverMissesWhatTheParserFinds() {
        List<String> pieces = List.of(
                " FROM (ASK 'q')",
                "FROM(",
                "ASK",
                "ask ?",
                "NLSQL HELP",
                "EXPLAIN ",
                "(",
                ")",
                "[",
                "'",
                "\"",
                "`",
                "$",
                "\\",
                "?",
                ",",
                ";",
                "--",
                "#",
                "/*",
                "*/",
                "\n",
                " ",
                "WITH a AS ");
        Random random = new Random(1);
        int found = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder sql = new StringBuilder("SELECT ");
            random.ints(random.nextInt(10), 0, pieces.size()).forEach(piece -> sql.append(pieces.get(piece)));
            if (finds(sql.toString(), List.of(Flavor.values()).get(round % Flavor.values().length))) {
                found++;
                assertThat(NestedQuery.mayBeIn(sql.toString())).as("%s", sql).isTrue();
            }
        }
        assertThat(found).isGreaterThan(500);
    }

    private static boolean finds(String sql, Flavor flavor) {
        try {
            return NestedQuery.parse(sql, flavor, true) != null;
        } catch (NlsqlException malformed) {
            return true;
        }
    }

    private static String outline(NestedQuery nest) {
        StringBuilder outline = new StringBuilder();
        for (NestedQuery.Part part : nest.parts()) {
            if (part instanceof NestedQuery.Sql sql) {
                outline.append(sql.text());
            } else if (part instanceof Parameter parameter) {
                outline.append("?" + parameter.index());
            } else if (part instanceof NestedQuery.InnerCommand inner) {
                outline.append("<" + inner.command().kind());
                inner.command().parameters().forEach(parameter -> outline.append(" " + parameter.index()));
                new TreeSet<>(inner.ctes()).forEach(name -> outline.append(" " + name));
                outline.append(">");
            } else {
                outline.append("<?>");
            }
        }
        return outline.toString().strip();
    }
}
