package dev.nlsql.catalog.internal.importer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Skipped;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In a file's text, {@code ~} stands for a line break. */
class ImportersTest {
    @TempDir
    Path folder;

    private Path write(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).resolveSibling("."));
        return Files.writeString(folder.resolve(name), text.replace('~', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            a.csv   | \uFEFFQuestion,SQL\r~how many,SELECT 1\r~
            a.txt   | Our reports~~question;Query~how many;SELECT 1
            a.csv   | id,question,content,training_data_type~1,how many,SELECT 1,sql~2,,Ships have seats.,documentation
            a.json  | [{"question": "how many", "answer": "SELECT 1"}]
            a.json  | {"data": [{"Question": "how many", "SQL": "```sql\\nSELECT 1\\n```"}]}
            a.json  | [{"question": "how many", "sql": {"select": []}, "query": "SELECT 1"}]
            a.dat   | {"question": "how many", "gold": ["SELECT 1", "SELECT 2"]}~~{"question": "why", "gold": []}~
            a.jsonl | {"question": "how many", "sql": "SELECT 1"}
            a.yaml  | - question: how many~  sql: SELECT 1
            """)
    void readsPairsInAnyContainer(String name, String text) throws Exception {
        assertThat(Importers.read(write(name, text)).orElseThrow().pairs())
                .containsExactly(new Pair(List.of("how many"), "SELECT 1", false));
    }

    @Test
    void keepsAConversationsStepsAndReportsWhatAPairCannotHold() throws Exception {
        ImportedNotes read = Importers.read(write("a.jsonl", """
                {"question": "sales", "gold": ["SELECT 1"], "conversation": "a", "instructions": "in euros"}
                {"question": "who", "gold": ["SELECT 2"], "gold_broken": "no such column"}
                {"question": "by month", "gold": ["SELECT 3"], "conversation": "a"}
                {"question": "why", "answer": "Because of the weather."}""")).orElseThrow();

        assertThat(read.pairs())
                .extracting(Pair::steps)
                .containsExactly(List.of("sales"), List.of("sales", "by month"));
        assertThat(read.skipped())
                .extracting(Skipped::entry)
                .containsExactly(
                        "fields of pairs: instructions, answer", "pairs: a.jsonl line 2", "pairs: a.jsonl line 4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            m.txt  | semantic_model:~- name: m~  datasets: [{name: t, source: s.t}]
            m.json | {"version": "0.2.0.dev0", "semantic_model": [{"datasets": [{"name": "t", "source": "s.t"}]}]}
            m.yml  | name: m~datasets: [{name: t, source: s.t, fields: [{name: a, expression: a}]}]
            m.yaml | shared: &base {schema: s, table: x}~tables: [{name: t, base_table: {<<: *base, table: t}}]
            """)
    void recognisesAModelByItsContent(String name, String text) throws Exception {
        assertThat(Importers.read(write(name, text)).orElseThrow().models())
                .singleElement()
                .satisfies(model -> assertThat(model.datasets().get(0).source()).isEqualTo("s.t"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            a.txt     | view: orders {~  sql_table_name: orders ;;~}                        | is LookML
            a.lkml    | connection: "x"                                                     | Convert it to Apache Ossie
            a.yml     | cubes:~  - name: orders~    sql_table: orders                       | is a Cube data model
            a.js      | cube(`orders`, {})                                                  | is a Cube data model
            a.json    | {"compatibilityLevel": 1550, "model": {"tables": []}}               | is a Power BI model
            a.yaml    | source: a.b.c~joins: []~measures:~  - name: n                       | Databricks metric view
            a.sql     | -- sales~CREATE OR REPLACE SEMANTIC VIEW v TABLES (t)               | READ_YAML_FROM_SEMANTIC_VIEW
            a.json    | {"metadata": {"dbt_schema_version": "https://x/dbt/catalog/v1"}}    | Import the manifest.json
            a.xlsx    | PK                                                                  | Save it as CSV
            a.json    | {"name": "a web app"}                                               | is in no known format
            a.json    | ^ ^                                                                 | is empty
            a.csv     | question,reply~how many,12                                          | has no question with SQL
            a.json    | [{"question": "a", "sql": "b"},~{"question": }]                     | line 2: the JSON is broken
            a.json    | // pairs~[{"question": "a", "sql": "SELECT a FROM b"}]              | JSON starts with { or [
            a.yaml    | semantic_model:~- name: m~  name: n                                 | line 3: "name" is there twice
            a.yaml    | semantic_model:~- datasets: [{name: t}]                             | semantic_model[1].datasets[1].source is missing
            a.yaml    | datasets: [{name: t, source: a}, {name: T, source: b}]              | datasets[2].name is that of an earlier entry
            a.yaml    | semantic_model: &a [*a]                                             | too large or too deep
            a.yaml    | tables: [{name: t, base_table: t}]                                  | tables[1].base_table must hold keys
            a.yaml    | models: [{name: t, columns: [{description: d}]}]                    | an entry of columns has no name
            """)
    void namesWhatItCannotRead(String name, String text, String message) throws Exception {
        Path file = write(name, text);

        assertThatThrownBy(() -> Importers.read(file))
                .isInstanceOf(CatalogException.class)
                .hasMessageContaining(message);
    }

    @Test
    void namesAWrongEncoding() throws Exception {
        Path file = Files.writeString(folder.resolve("a.csv"), "question,sql\na,SELECT 1", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> Importers.read(file)).hasMessageContaining("not UTF-8");
    }

    @Test
    void leavesACatalogToItsOwnReaderWhateverLiesBesideIt() throws Exception {
        Path own = write("notes/examples.yaml", "examples: [{question: how many, sql: SELECT 1}]");
        write("a.yaml", "columns: {'\"A\"': one, '\"a\"': other}");
        write("schema.sql", "CREATE TABLE t (a int);");
        write("cases.json", "[{\"question\": \"cut short");

        assertThat(Importers.read(own)).isEmpty();
        assertThat(Importers.read(folder)).isEmpty();
    }

    @Test
    void readsEachFileOfAFolderAndNamesTheRest() throws Exception {
        write("a/orders.view.lkml", "view: orders {~}");
        assertThatThrownBy(() -> Importers.read(folder)).hasMessageContaining("orders.view.lkml is LookML");

        write("pairs.csv", "question,sql~how many,SELECT 1");
        write(".git/pairs.csv", "question,sql~hidden,SELECT 1");
        ImportedNotes read = Importers.read(folder).orElseThrow();

        assertThat(read.pairs()).hasSize(1);
        assertThat(read.skipped())
                .flatExtracting(Skipped::names)
                .containsExactly(Path.of("a", "orders.view.lkml").toString());
    }

    @Test
    void takesNoFormulaThatAnExtensionCompletes() throws Exception {
        Path file = write("a.yaml", """
                datasets: [{name: t, source: t}]
                metrics:
                  - {name: a, expression: SUM(t.a), custom_extensions: [{vendor_name: X, data: '{"format": "#"}'}]}
                  - {name: b, expression: SUM(t.a), custom_extensions: [{vendor_name: X, data: '{"window": "7 days"}'}]}""");

        assertThat(Importers.read(file).orElseThrow().models().get(0).metrics())
                .extracting(metric -> metric.expression().problem() == null)
                .containsExactly(true, false);
    }

    @Test
    void takesNoFormulaFromTheOssieThatDbtWrites() throws Exception {
        Path file = write("osi_document.json", """
                {"dialects": ["ANSI_SQL"], "semantic_model": [{"name": "semantic_model",
                  "datasets": [{"name": "t", "source": "t"}], "metrics": [{"name": "so_far", "expression": "SUM(t.a)"}]}]}""");

        assertThat(Importers.read(file)
                        .orElseThrow()
                        .models()
                        .get(0)
                        .metrics()
                        .get(0)
                        .expression()
                        .problem())
                .contains("drops a metric's window");
    }
}
