package dev.nlsql.example.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.example.internal.client.TextRows;
import java.io.InputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportsTest {
    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1+1", "@SUM(A1)", " =1", "\u00a0=1", "＝1"})
    void csvDisarmsAFormula(String text) {
        assertThat(Csv.render(rows(text, text))).isEqualTo("'" + text + "\r\n'" + text + "\r\n");
    }

    @Test
    void csvKeepsNumbersAndTellsNullFromEmpty() {
        assertThat(Csv.render(rows("a", "-1.5e3", null, "", "x;=1", "say \"hi\"\nthere")))
                .isEqualTo("a\r\n-1.5e3\r\n\r\n\"\"\r\n\"x;=1\"\r\n\"say \"\"hi\"\"\nthere\"\r\n");
    }

    @Test
    void jsonGivesEachColumnAKeyOfItsOwn() {
        List<TextRows.Column> columns = Stream.of("a", "a", "a_2")
                .map(name -> new TextRows.Column(name, TextRows.Type.TEXT))
                .toList();
        assertThat(JsonRows.render(new TextRows(columns, List.of(List.of("1", "2", "3")), false)))
                .contains("{\"a\":\"1\",\"a_3\":\"2\",\"a_2\":\"3\"}");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3})
    void aFileHasTheSameTextAsTheRenderedRows(int count) throws Exception {
        TextRows rows = new TextRows(rows("é").columns(), Collections.nCopies(count, List.of("x,\"y")), false);
        try (InputStream csv = RowFiles.write(rows.cursor(), ExportFormat.CSV);
                InputStream json = RowFiles.write(rows.cursor(), ExportFormat.JSON)) {
            assertThat(new String(csv.readAllBytes(), UTF_8)).isEqualTo("\uFEFF" + Csv.render(rows));
            assertThat(new String(json.readAllBytes(), UTF_8)).isEqualTo(JsonRows.render(rows));
        }
    }

    @Test
    void markdownKeepsTextAsText() {
        MarkdownWriter markdown = new MarkdownWriter();
        markdown.paragraph("![x](http://h/x) <b>\n- 1. ok\n2. two");
        markdown.table(rows("a|b", "x\n# y", "-3.5"));
        markdown.code("'\n```\n<b>'");
        assertThat(markdown.finish("")).isEqualTo("""
                !\\[x\\](http\\://h/x) \\<b\\>

                \\- 1. ok

                2\\. two

                | a\\|b |
                | --- |
                | x\\\\n\\# y |
                | -3.5 |

                ````
                '
                ```
                <b>'
                ````
                """);
    }

    private static TextRows rows(String name, String... values) {
        return new TextRows(
                List.of(new TextRows.Column(name, TextRows.Type.TEXT)),
                Stream.of(values).map(Collections::singletonList).toList(),
                false);
    }
}
