package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the end of a string or a quoted name. */
record QuoteScanner(TextCursor text, Grammar grammar) {
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?!\\d)[\\w\\x{80}-\\x{10FFFF}]*+\\$");

    private static final Pattern ESCAPE = Pattern.compile("\\\\.", Pattern.DOTALL);

    /** Returns the form of the string or quoted name that comes next, if one does. */
    @Nullable
    Quotes find() {
        if (text.startsWith("$") && grammar.has(Trait.DOLLAR_QUOTES)) {
            String tag = dollarTag();
            return new Quotes(Kind.STRING, tag, tag, Escapes.NONE);
        }
        Quotes longest = null;
        for (Quotes form : grammar.quotes()) {
            if (text.startsWith(form.open())
                    && (longest == null || form.open().length() > longest.open().length())) {
                longest = form;
            }
        }
        return longest;
    }

    /** Skips a string or quoted name, and returns what is between its quotes. */
    String read(Quotes form) {
        refuseTriple(form, form.open().length() - 1);
        text.offset += form.open().length();
        skipToEnd(form);
        while (grammar.has(Trait.CONTINUED_STRINGS) && form.close().equals("'") && skipToContinuation()) {
            text.offset++;
            skipToEnd(form);
        }
        String inside = text.sql.substring(
                text.start + form.open().length(), text.offset - form.close().length());
        refuseDoubtfulEscapes(form, inside);
        return inside.replace(form.close().repeat(2), form.close());
    }

    private void skipToEnd(Quotes form) {
        String close = form.close();
        Escapes escapes = form.escapes();
        boolean doubles = escapes != Escapes.NONE && close.length() == 1;
        while (true) {
            if (text.atEnd()) {
                throw text.unclosed(form.noun());
            } else if (text.sql.startsWith(close, text.offset)) {
                text.offset += close.length();
                if (!doubles || !text.startsWith(close)) {
                    return;
                }
                refuseTriple(form, 0);
            } else if (text.peek(0) == '\\' && escapes != Escapes.NONE && escapes != Escapes.DOUBLED) {
                text.offset++;
                boolean doubtful = escapes == Escapes.DOUBLED_AND_MAYBE_BACKSLASH
                        || (escapes == Escapes.UNKNOWN && form.kind() == Kind.STRING);
                if (doubtful && text.startsWith(close)) {
                    throw text.malformed("a backslash before a quote ends this " + form.noun()
                            + " under some settings and not under others; to write a quote, "
                            + (escapes == Escapes.UNKNOWN ? "use CONCAT with CHR(39)" : "double it"));
                }
            }
            text.offset++;
        }
    }

    /** Rejects the string or name just read, if the warehouse may give it another value or end it elsewhere. */
    private void refuseDoubtfulEscapes(Quotes form, String inside) {
        boolean unknown = form.escapes() == Escapes.UNKNOWN;
        String quote = form.close();
        if (!unknown && form.escapes() != Escapes.BACKSLASH) {
            return;
        }
        if (form.kind() == Kind.QUOTED_NAME && (inside.contains(quote) || inside.contains("\\"))) {
            throw text.malformed("a quoted name cannot hold a backtick or a backslash here");
        }
        if (unknown && inside.contains("\\")) {
            throw text.malformed("this database reads a backslash as an escape; use CONCAT, with CHR(92) for a"
                    + " backslash and CHR(39) for a quote");
        }
        if (ESCAPE.matcher(inside).replaceAll("").contains(quote) && quote.length() == 1) {
            Fault fault = text.malformed("a doubled quote is no quote in this database; "
                    + (unknown ? "use CONCAT with CHR(39)" : "write \\" + quote));
            String meant = unknown
                    ? "CONCAT('" + inside.replace("''", "', CHR(39), '") + "')"
                    : quote + inside.replace(quote + quote, "\\" + quote) + quote;
            throw form.open().equals(quote) && !inside.contains("\\")
                    ? fault.withRespelling(text.span(), meant)
                    : fault;
        }
    }

    /**
     * In a database where a doubled quote is no escape, it ends one string, and three quotes after that open another.
     * If three more do not follow to close it, such a database rejects the query itself.
     */
    private void refuseTriple(Quotes form, int ahead) {
        String triple = form.close().repeat(3);
        if (grammar.has(Trait.AMBIGUOUS_TRIPLE_QUOTES)
                && text.sql.startsWith(triple, text.offset + ahead)
                && text.sql.indexOf(triple, text.offset + ahead + 3) >= 0) {
            throw text.malformed("some databases start a string of another kind at three quotes; write "
                    + (form.escapes() == Escapes.UNKNOWN
                            ? "a plain string, with CONCAT and CHR(39) for a quote"
                            : "text that starts with a quote as LTRIM(' ''text'), and join parts with ||"));
        }
    }

    /** A string continues, under the same escape rules, at a quote after a line break. Returns whether it does. */
    private boolean skipToContinuation() {
        boolean lineBreak = false;
        boolean comment = false;
        int ahead = 0;
        for (char c = text.peek(0); c != '\0'; c = text.peek(++ahead)) {
            boolean endsLine = c == '\n' || c == '\r';
            comment = !endsLine && (comment || (c == '-' && text.peek(ahead + 1) == '-'));
            lineBreak |= endsLine;
            if (!comment && TextCursor.SPACE.indexOf(c) < 0) {
                break;
            }
        }
        boolean continues = lineBreak && text.peek(ahead) == '\'';
        text.offset += continues ? ahead : 0;
        return continues;
    }

    private String dollarTag() {
        Matcher tag = DOLLAR_QUOTE.matcher(text.sql).region(text.offset, text.sql.length());
        if (!tag.lookingAt()) {
            throw text.malformed("a query takes no $ parameters; write the value");
        }
        if (!grammar.has(Trait.NON_ASCII_NAMES) && tag.group().chars().anyMatch(c -> c >= 0x80)) {
            throw text.malformed("write a dollar quote's tag in ASCII");
        }
        return tag.group();
    }
}
