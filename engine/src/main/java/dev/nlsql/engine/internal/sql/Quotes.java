package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;

/**
 * One form of string or quoted name.
 *
 * @param open what starts it, with any letters before the quote, in either case
 */
public record Quotes(Kind kind, String open, String close, Escapes escapes) {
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
