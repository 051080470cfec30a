package dev.nlsql.catalog.internal.importer.openchatbi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenChatBiImporterTest {
    @TempDir
    Path folder;

    private ImportedNotes read(String file, String text) throws IOException, CatalogException {
        Files.writeString(folder.resolve(file), text);
        return Importers.read(folder).orElseThrow();
    }

    @Test
    void readsTablesWithTheirRulesAndMetrics() throws Exception {
        ImportedNotes imported = read("table_info.yaml", """
                lib:
                  loans:
                    type: fact
                    description: Books lent.
                    selection_rule: For lending.
                    owner: desk
                    sql_rule: |
                      #### Dates
                      All are in UTC.
                      #### Renewals
                      - Count once.
                    derived_metric: |
                      #### Ratios
                      Late rate (alias LR): SUM(late) / COUNT(*)
                  holds:
                    derived_metric: "Late rate: AVG(late)"
                """);
        assertThat(imported.notes().tables())
                .containsExactly(Map.entry(
                        "lib.loans",
                        new TableNotes(
                                "Books lent.",
                                "fact",
                                "For lending.",
                                List.of(),
                                List.of("Dates: All are in UTC.", "Renewals: Count once."),
                                Map.of())));
        assertThat(imported.notes().metrics())
                .containsExactly(
                        new AuthoredNotes.Metric(
                                "Late rate", List.of("LR"), "Ratios", "SUM(late) / COUNT(*)", List.of("lib.loans")),
                        new AuthoredNotes.Metric(
                                "Late rate (lib.holds)",
                                List.of("Late rate"),
                                null,
                                "AVG(late)",
                                List.of("lib.holds")));
        assertThat(imported.skipped())
                .extracting(ImportedNotes.Skipped::entry)
                .containsExactly("table_info.yaml: owner");
    }

    @Test
    void readsColumnsAndJoinsKeysToTheirDimensionTables() throws Exception {
        read(
                "table_columns.csv",
                "db_name,table_name,column_name\n,loans,book_id\n,loans,title\n,books,book_id\n,books,title");
        read("common_columns.csv", "column_name,type,dimension_table\nbook_id,int,Books\ntitle,text,books");
        ImportedNotes imported = read("table_spec_columns.csv", """
                db_name,table_name,column_name,display_name,alias,category,tag,description
                ,Loans,fee,Late fee,"fine, penalty",metric,money,In euros
                """);
        assertThat(imported.notes()
                        .tables()
                        .getOrDefault("loans", TableNotes.NONE)
                        .forColumn("fee"))
                .isEqualTo(new ColumnNotes(
                        "Late fee",
                        List.of("fine", "penalty"),
                        "In euros",
                        List.of("money"),
                        ColumnNotes.Role.METRIC,
                        List.of(),
                        null));
        assertThat(imported.notes().joins())
                .containsExactly(new AuthoredNotes.Join("loans", List.of("book_id"), "books", List.of("book_id")));
        assertThat(imported.skipped())
                .extracting(ImportedNotes.Skipped::entry)
                .containsExactly("common_columns.csv: type", "dimension_table: title");
    }

    @Test
    void sortsKnowledgeIntoTermsRulesAndIntroduction() throws Exception {
        AuthoredNotes notes = read("bi.yaml", """
                basic_knowledge_glossary: |
                  We lend books.
                  **Lending:**
                  - Hold (alias reservation): A claim on a book
                    that is out.
                  ## House rules
                  - A loan lasts a month
                text2sql_extra_rule: "- Sort by title"
                """).notes();
        assertThat(notes.introduction()).isEqualTo("We lend books.");
        assertThat(notes.glossary())
                .containsExactly(
                        new AuthoredNotes.Term("Hold", List.of("reservation"), "A claim on a book that is out."));
        assertThat(notes.rules()).containsExactly("A loan lasts a month", "Sort by title");
    }

    @Test
    void keepsSqlAsItIs() throws Exception {
        assertThat(read("sql_example.yaml", "'':\n  loans: |\n    Q: Late?\n    A: SELECT ''x''\n      FROM loans\n")
                        .notes()
                        .examples())
                .containsExactly(new AuthoredNotes.Example("Late?", "SELECT ''x''\n  FROM loans", List.of("loans")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "question,selected_tables\nWho?,\"[\"\"loans\"\", \"\"books\"\"]\"",
                "question,selected_tables\nWho?,\"['loans', 'books']\"",
                "question,selected_tables\nWho?,loans books\n",
                "\uFEFFquestion,selected_tables\r\n\r\n,\r\nWho?,\"loans,books\"\r\n",
                "Question;Selected Tables;\nWho?;loans, books;\n;;",
                "sep=;\nquestion;selected_tables\nWho?;loans,books",
                "Examples,\n question , selected_tables\n Who?\u00A0, \"loans, books\" ",
            })
    void readsASheetHoweverItWasSaved(String text) throws Exception {
        assertThat(read("Table_Selection_Example.CSV", text).notes().examples())
                .containsExactly(new AuthoredNotes.Example("Who?", null, List.of("loans", "books")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "common_columns.csv | name,type~a,b | line 1: no header names column_name",
                "common_columns.csv | column_name,tag,Tag | line 1: the header has tag twice",
                "common_columns.csv | column_name,tag~~a,\"x~y\"~b,x,y | line 5: the row has more cells",
                "common_columns.csv | column_name,tag~a,x~A,y | line 3: line 2 describes a differently",
                "common_columns.csv | column_name,tag~a,\"x~b,y | line 2: a quoted cell does not end",
                "common_columns.csv | column_name,tag~,x | line 2: column_name is empty",
                "table_selection_example.csv | question,selected_tables~Who?,[a | line 2: selected_tables is not a list",
                "table_info.yaml | db:~  a: {}~  a: {} | line 3: \"a\" is on line 2 too",
                "table_info.yaml | db:~  a: text | line 2: \"a\" must hold keys",
                "table_info.yaml | db:~  a: b: c | line 2: this is not valid YAML",
                "table_info.yaml | db:~\ta: b | line 2: YAML does not allow a tab",
                "table_info.yaml | db:~  a:\u00A0b~  c: d | line 2: a no-break space",
                "sql_example.yaml | db:~  a: \"Q: Who?\" | line 2: this question has no SQL",
            })
    void namesTheFileLineAndCause(String file, String text, String cause) {
        assertThatThrownBy(() -> read(file, text.replace('~', '\n')))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining(file + ", " + cause);
    }

    @Test
    void refusesAnotherEncoding() throws Exception {
        Files.writeString(folder.resolve("common_columns.csv"), "column_name\ncafé\n", ISO_8859_1);
        assertThatThrownBy(() -> Importers.read(folder)).hasMessageContaining("save it as UTF-8");
    }

    /** Nothing of the file is read, so it may be one with no blocks on the disk. */
    @ParameterizedTest
    @CsvSource({"common_columns.csv, 100", "bi.yaml, 100", "manifest.json, 1000"})
    void refusesAFileThatIsTooLarge(String name, long megabytes) throws Exception {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve(name).toFile(), "rw")) {
            file.setLength((megabytes << 20) + 1);
        }
        assertThatThrownBy(() -> Importers.read(folder))
                .hasMessageContaining(name + " is over the limit of " + megabytes + " MB");
    }

    @Test
    void refusesALineThatWouldTakeTheParserLong() {
        assertThatThrownBy(() -> read("bi.yaml", "text2sql_extra_rule: " + "x".repeat(100_000)))
                .hasMessageContaining("line 1: the line has over 100000 characters");
    }

    @Test
    void passesOverOtherFolders() throws Exception {
        Files.writeString(folder.resolve("catalog.yaml"), "format: 1");
        assertThat(Importers.read(folder)).isEmpty();
    }
}
