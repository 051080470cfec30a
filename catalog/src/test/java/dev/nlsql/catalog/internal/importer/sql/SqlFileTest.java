package dev.nlsql.catalog.internal.importer.sql;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.io.CatalogException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlFileTest {
    @TempDir
    Path folder;

    @Test
    void aScriptIsSplitAtSemicolonsOutsideQuotesAndComments() throws Exception {
        assertThat(read(
                        "a.sql",
                        "\uFEFF-- it's; a title\r\nSELECT ';', \"a;b\" /* ; */ FROM t;\r\n\r\nselect\u00A01; select 2"))
                .containsExactly("2 SELECT ';', \"a;b\" FROM t", "4 select 1", "4 select 2");
    }

    @Test
    void semicolonsMayBeLeftOut() throws Exception {
        assertThat(read("a.sql", """
                Monthly figures
                SELECT 1 FROM a
                UNION ALL
                SELECT 2 FROM b
                WITH c AS (
                SELECT 3)
                SELECT * FROM c
                GO
                INSERT INTO d
                SELECT 4
                """))
                .containsExactly(
                        "1 Monthly figures",
                        "2 SELECT 1 FROM a UNION ALL SELECT 2 FROM b",
                        "5 WITH c AS ( SELECT 3) SELECT * FROM c",
                        "9 INSERT INTO d SELECT 4");
    }

    @Test
    void coloursAndFencesAreLeftOut() throws Exception {
        assertThat(read("a.sql", "```sql\n\u001B[32mSELECT 1\u001B[0m\n```\nSELECT 2"))
                .containsExactly("2 SELECT 1", "4 SELECT 2");
    }

    @Test
    void aStrayQuoteCostsOneStatement() throws Exception {
        assertThat(read("a.sql", "this isn't SQL;\nSELECT 1;\nBob's report\nSELECT (2;\nSELECT 3;"))
                .contains("2 SELECT 1", "4 SELECT (2", "5 SELECT 3");
    }

    @Test
    void theRowsOfADumpAreNoStatements() throws Exception {
        assertThat(read("a.sql", "\\connect shop\nCOPY t (a) FROM stdin;\nO'Neil; select 1\n\\.\nSELECT 2;"))
                .containsExactly("2 COPY t (a) FROM stdin", "5 SELECT 2");
    }

    @Test
    void readsPostgresAndMySqlLogs() throws Exception {
        assertThat(read("postgresql.log", """
                2025-01-02 10:00:00 UTC [7] LOG:  statement: SELECT a
                \tFROM t WHERE b = 'cut sho
                2025-01-02 10:00:01 UTC [7] LOG:  duration: 1.2 ms  execute <unnamed>: SELECT $1
                2025-01-02 10:00:01 UTC [7] DETAIL:  parameters: $1 = 'Ann'
                2025-01-02 10:00:02 UTC [7] ERROR:  column "x" does not exist
                2025-01-02 10:00:02 UTC [7] STATEMENT:  SELECT x
                \tFROM t
                """)).containsExactly("1 SELECT a FROM t WHERE b = 'cut sho", "3 SELECT $1");
        assertThat(read(
                        "general",
                        "Time Id Command Argument\n2025-01-02T10:00:00Z\t 8 Query\tSELECT a\nFROM t\n\t\t 8 Quit\t\n"))
                .containsExactly("2 SELECT a FROM t");
        assertThat(read("slow.log", "# Time: 250102\n# User@Host: ann[ann]\nSET timestamp=1;\nSELECT a FROM t;\n"))
                .containsExactly("3 SET timestamp=1", "4 SELECT a FROM t");
    }

    @Test
    void readsHistoriesAsCsvAndJson() throws Exception {
        assertThat(read("h.csv", "calls,query\n3,\"SELECT a, b\nFROM t\"\n")).containsExactly("2 SELECT a, b FROM t");
        assertThat(read("h.csv", "Export, March\nQuery Text;User\nSELECT a, b FROM t;ann\n"))
                .containsExactly("3 SELECT a, b FROM t");
        assertThat(read("h.csv", "query\n\"SELECT a, b FROM t\"\n")).containsExactly("2 SELECT a, b FROM t");
        assertThat(read(
                        "h.jsonl",
                        "{\"user\": \"ann\", \"message\": \"statement: SELECT a FROM t\"}\n{\"sql\": \"select 2\"}"))
                .containsExactly("1 SELECT a FROM t", "2 select 2");
    }

    @Test
    void readsAZippedFile() throws Exception {
        Path file = folder.resolve("a.log.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("SELECT a FROM t;".getBytes(UTF_8));
        }
        assertThat(SqlFile.holdsSql(file)).isTrue();
        assertThat(read(file)).containsExactly("1 SELECT a FROM t");
    }

    @Test
    void aBadFileIsNamedWithItsFault() throws Exception {
        Path wide = Files.writeString(folder.resolve("a.sql"), "SELECT 1", UTF_16);
        assertThatThrownBy(() -> read(wide))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining("a.sql is not UTF-8");
        assertThatThrownBy(() -> read("h.jsonl", "{\"sql\": \"select 1\"}\n{\"sql\": \"sel"))
                .hasMessageContaining("h.jsonl, line 2");
    }

    private List<String> read(String name, String text) throws Exception {
        return read(Files.writeString(folder.resolve(name), text));
    }

    private static List<String> read(Path file) throws Exception {
        List<String> statements = new ArrayList<>();
        SqlFile.read(file, false, (sql, line) -> statements.add(line + " " + sql.replaceAll("\\s+", " ")));
        return statements;
    }
}
