package dev.nlsql.example.internal.export;

import static java.util.stream.Collectors.joining;

import dev.nlsql.example.internal.client.TextRows;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180. A null is an empty field, and empty text is a pair of quotes. */
public final class Csv {
    /** Matches the start of a value that a spreadsheet would take for a formula. */
    private static final Pattern FORMULA = Pattern.compile("[\\t\\r]|(?U)\\s*+[-=+@＝＋－＠]");

    /** A semicolon or a tab is the separator in many spreadsheets. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|[\",;\\t\\r\\n]");

    private Csv() {}

    public static String render(TextRows rows) {
        return rows.values().stream().map(Csv::line).collect(joining("", header(rows.columns()), ""));
    }

    static String header(List<TextRows.Column> columns) {
        return columns.stream().map(column -> field(column.name())).collect(joining(",", "", "\r\n"));
    }

    static String line(List<@Nullable String> row) {
        return row.stream().map(Csv::field).collect(joining(",", "", "\r\n"));
    }

    private static String field(@Nullable String value) {
        if (value == null) {
            return "";
        }
        String text = FORMULA.matcher(value).lookingAt() && !TextRows.isNumber(value) ? "'" + value : value;
        return NEEDS_QUOTES.matcher(text).find() ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
