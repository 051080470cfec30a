package dev.nlsql.catalog.internal.notes.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.notes.merge.CatalogMerge;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.store.CatalogFixtures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CatalogFormatTest {
    @Test
    void scalarsStayAsWrittenAndOneServesForAList() throws Exception {
        AuthoredNotes notes = CatalogFixtures.notes("""
                rules: Only one
                columns:
                  007:
                    description: 1.10
                    synonyms: no
                    values: [no, 007, 1.10, 2024-01-02, null, 0x1F, '', 'A ']
                    sample: No
                    tags: ~
                """);
        assertThat(notes.rules()).containsExactly("Only one");
        assertThat(notes.columns().get("007"))
                .isEqualTo(new ColumnNotes(
                        null,
                        List.of("no"),
                        "1.10",
                        List.of(),
                        null,
                        List.of("no", "007", "1.10", "2024-01-02", "null", "0x1F", "", "A "),
                        false));
    }

    @Test
    void aFileFromNotepadReadsLikeACleanOne() throws Exception {
        String clean = "tables:\n  t:\n    use_when: |\n      a\n      b\n    columns:\n      c: {role: metric}\n";
        String saved =
                "\uFEFF\n\nTABLES:\n\n  t:\n    Use When: |\n      a\n      b\n\n    Columns:\n      c: {Role: METRIC}";
        assertThat(CatalogFixtures.notes(saved.replace("\n", "\r\n"))).isEqualTo(CatalogFixtures.notes(clean));
    }

    @Test
    void blanksSayNothing() throws Exception {
        assertThat(CatalogFixtures.notes("introduction:\nrules:\n  -\nglossary:\n  word:\n"))
                .isEqualTo(AuthoredNotes.EMPTY);
    }

    @Test
    void aBlankColumnIsKeptForChecking() throws Exception {
        assertThat(CatalogFixtures.notes("tables:\n  t:\n    kind:\n    columns:\n      c:\n")
                        .tables())
                .isEqualTo(Map.of(
                        "t", new TableNotes(null, null, null, List.of(), List.of(), Map.of("c", ColumnNotes.NONE))));
    }

    @Test
    void quotesTellApartNamesThatDifferByCase() throws Exception {
        assertThat(CatalogFixtures.notes("tables:\n  orders: a\n  '\"Orders\"': b")
                        .tables())
                .containsOnlyKeys("orders", "\"Orders\"");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tables:/  t:/    descripton: x        | 3 | unknown key "descripton" in "t"; did you mean "description"?
            services:/  db: x                     | 1 | The keys there are format, introduction
            verified: x/format: 2                 | 2 | format 2 is newer than this release
            format: one                           | 1 | Write "format: 1"
            introduction: [a]                     | 1 | "introduction" must be text, not a list
            rules:/  - Note: this                 | 2 | Put 'quotes' around
            tables:/  - orders                    | 2 | "tables" must hold names, not a list
            joins:/  table: a                     | 2 | "joins" must be a list
            metrics:/  m:/    offset: all time    | 2 | a length such as "1 year"
            metrics:/  m:/    period_agg: median  | 2 | first, last or average
            metrics:/  m:/    cumulative: weekly  | 2 | a window such as "7 days"
            calendar:/  week_start: 1             | 2 | Write monday or tuesday
            just words                            | 1 | the file must hold keys
            rules: a/Rules: b                     | 2 | "Rules" repeats "rules" of line 1
            tables:/  orders: a/  ORDERS: b       | 3 | "ORDERS" repeats "orders" of line 2
            columns:/  c:/    role: measure       | 3 | Write dimension or metric
            tables:/→t: x                         | 2 | does not allow a tab
            format:·1/rules: a                    | 1 | a no-break space
            tables:/··t: x                        | 2 | a no-break space
            tables:/  t:/    kind:fact            | 3 | a plain colon and space
            rules: 'open/glossary:                | 1 | not valid YAML
            rules: a/---/rules: b                 | 2 | a second document
            introduction: !important fact         | 1 | for a tag
            columns:/  a: &a {tags: x}/  b: {<<: *a} | 3 | merge key
            examples:/  - question: Why?          | 2 | its sql or its tables
            joins:/  - {table: a, columns: [x, y], target: b, target_columns: x} | 2 | as many target_columns
            examples:/  - {question: Q, sql: a}/  - {question: q, sql: b} | 3 | is also in catalog.yaml, line 2
            """)
    void aFaultGivesFileLineAndCause(String yaml, int line, String cause) {
        assertThatThrownBy(() -> CatalogFixtures.notes(
                        yaml.replace('/', '\n').replace('→', '\t').replace('·', '\u00A0')))
                .isInstanceOf(CatalogException.class)
                .hasMessageStartingWith("catalog.yaml, line " + line + ": ")
                .hasMessageContaining(cause);
    }

    @Test
    void limitsHold() {
        String repeated = "introduction: &a " + "x".repeat(90_000) + "\nrules:\n" + "  - *a\n".repeat(1_000);
        Map.of(
                        "rules: " + "[".repeat(5_000),
                        "past a limit",
                        "rules: " + "x".repeat(100_001),
                        "line has over",
                        repeated,
                        "aliases repeat",
                        "tables: &a {t: *a}",
                        "unknown key",
                        "r\0u\0",
                        "save the file as UTF-8",
                        "#\n".repeat(9 << 20),
                        "over 16 MB")
                .forEach((yaml, cause) ->
                        assertThatThrownBy(() -> CatalogFixtures.notes(yaml)).hasMessageContaining(cause));
    }

    @Test
    void anyTextComesBackAsItWasWritten() throws Exception {
        String[] pieces = {
            "a",
            " ",
            "\n",
            "\n\n",
            "#",
            ": ",
            "- ",
            "'",
            "\"",
            "\\",
            "\t",
            "null",
            "~",
            "é",
            "😀",
            "\u2028",
            "\u0085",
            "\u0007",
            "[",
            "}",
            ",",
            "&",
            "*",
            "!",
            "|",
            ">",
            "%",
            "---",
            "<<",
            "description:",
            "?",
            "007",
            "\r",
            "\uFEFF",
            "\u00a0"
        };
        Random random = new Random(1);
        for (int i = 0; i < 300; i++) {
            String text = random.ints(1 + random.nextInt(5), 0, pieces.length)
                    .mapToObj(piece -> pieces[piece])
                    .collect(Collectors.joining());
            String prose = text.isBlank() ? "x" : text.strip().replaceAll("[\\s\u2028&&[^\n]]+\n", "\n");
            ColumnNotes column = new ColumnNotes(null, List.of(), prose, List.of(), null, List.of(text), true);
            TableNotes table = new TableNotes(prose, null, null, List.of(), List.of(prose), Map.of(prose, column));
            AuthoredNotes notes = new AuthoredNotes(
                    prose,
                    null,
                    List.of(prose),
                    List.of(),
                    Map.of(),
                    Map.of("t", table),
                    List.of(),
                    List.of(),
                    List.of(),
                    null);
            CatalogContents target = CatalogFixtures.contents(
                    List.of("", "rules: []\ntables:\n  t:\n    rules:\n", "{tables: {t: {rules: }}}")
                            .get(i % 3));
            Map<String, String> texts = new HashMap<>(target.texts());
            texts.putAll(new CatalogMerge(target, MergeSource.from(notes), CatalogFixtures.NO_TABLES, false).writes());
            assertThat(target.withTexts(texts, name -> name).notes())
                    .as("%s", texts)
                    .isEqualTo(notes);
        }
    }

    @Test
    void emojiReadWhereverTheParsersBufferEnds() throws Exception {
        for (String start : List.of("", "x")) {
            String text = start + "😀".repeat(2_000);
            assertThat(CatalogFixtures.notes("introduction: " + text).introduction())
                    .isEqualTo(text);
        }
    }
}
