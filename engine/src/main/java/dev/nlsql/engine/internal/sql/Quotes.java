package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One form of string or quoted name.
 *
 * @param open what starts it, with any letters before the quote, in either case
 */
public record Quotes(Kind kind, String open, String close, Escapes escapes) {
    private static final Pattern PLAIN_STRING = Pattern.compile("[nN]?'((?:[^'\\\\]++|'')*+)'|\"([^\"\\\\]*+)\"");

    private static final Pattern SIMPLE_ESCAPE = Pattern.compile("\\\\(['\"\\\\])|'(')");

    /** What keeps a closing quote from ending the text. */
    public enum Escapes {
        /** Nothing does. */
        NONE,
        /** It is written twice. A backslash is a plain character. */
        DOUBLED,
        /** A backslash comes before it. A doubled quote is rejected, since it is a mistake or depends on the version. */
        BACKSLASH,
        DOUBLED_OR_BACKSLASH,
        /** It is written twice. A backslash may be an escape under some settings, so none may come before a quote. */
        DOUBLED_AND_MAYBE_BACKSLASH,
        /** The rules are not known, so the text may hold neither a backslash nor a doubled quote. */
        UNKNOWN
    }

    /**
     * Returns the text of a string constant that means the same wherever it is a string: {@code 'a''b'}, {@code N'a'} or
     * {@code "a"}. What a backslash means depends on the warehouse and its settings, so one with a backslash is empty.
     */
    public static Optional<String> plainText(String written) {
        Matcher string = PLAIN_STRING.matcher(written);
        if (!string.matches() || written.matches("(?s)'{3}[^'].*'{3}")) {
            return Optional.empty();
        }
        return Optional.of(
                string.group(1) == null ? string.group(2) : string.group(1).replace("''", "'"));
    }

    /** Returns the text of a string in these quotes, if it surely has escapes, and only for quotes and backslashes. */
    Optional<String> unescape(String written) {
        if (kind != Kind.STRING
                || (escapes != Escapes.BACKSLASH && escapes != Escapes.DOUBLED_OR_BACKSLASH)
                || !open.equals("'")
                || !written.startsWith(open)
                || written.startsWith("'''")) {
            return Optional.empty();
        }
        Matcher escape = SIMPLE_ESCAPE.matcher(written.substring(1, written.length() - 1));
        return escape.replaceAll("").contains("\\") ? Optional.empty() : Optional.of(escape.replaceAll("$1$2"));
    }

    /** Writes a name between these quotes. */
    String enclose(String name) {
        return open
                + (escapes == Escapes.BACKSLASH
                        ? name.replace("\\", "\\\\").replace(close, "\\" + close)
                        : name.replace(close, close + close))
                + close;
    }

    String noun() {
        return kind == Kind.STRING ? "string" : "quoted name";
    }
}
