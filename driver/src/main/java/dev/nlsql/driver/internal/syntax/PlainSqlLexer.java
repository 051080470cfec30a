package dev.nlsql.driver.internal.syntax;

import dev.nlsql.driver.internal.syntax.Flavor.Rule;
import dev.nlsql.engine.internal.sql.Characters;
import dev.nlsql.engine.internal.sql.Span;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Splits the caller's own SQL into tokens. It never fails: a quote or comment that is not closed runs to the end. */
final class PlainSqlLexer {
    enum Type {
        WORD,
        /** A string or a quoted name. */
        QUOTED,
        NAMED_PARAMETER,
        /** MySQL runs what is inside {@code /*!} comments. */
        EXECUTABLE_COMMENT,
        SYMBOL
    }

    /** @param key a word in upper case, a symbol as it is, and otherwise empty */
    record Token(Type type, String key, Span span) {
        /** The name that it spells, in upper case. */
        String name() {
            String text = span.text();
            if (type == Type.QUOTED && text.length() > 1) {
                String quote = text.substring(text.length() - 1);
                text = text.substring(1, text.length() - 1).replace(quote + quote, quote);
            }
            return text.toUpperCase(Locale.ROOT);
        }
    }

    /** No keyword is longer, so a longer word, such as a blob in hexadecimal, is not copied. */
    private static final int MAX_KEY_LENGTH = 20;

    private static final Pattern CONTINUATION =
            Pattern.compile("[ \\t\\f]*+(?:--[^\\n\\r]*+)?[\\n\\r](?:\\s|--[^\\n\\r]*+)*+'");

    private final String sql;
    private final Flavor flavor;
    private int at;

    PlainSqlLexer(String sql, Flavor flavor) {
        this.sql = sql;
        this.flavor = flavor;
    }

    void moveTo(int position) {
        at = position;
    }

    /** Moves past the white space and comments that start there, and gives where they end. */
    int afterBlanks(int from) {
        at = from;
        skipBlanks();
        return at;
    }

    /** Returns null at the end. */
    @Nullable
    Token next() {
        skipBlanks();
        if (at >= sql.length()) {
            return null;
        }
        char c = sql.charAt(at);
        int dollarQuote = c == '$' && flavor.has(Rule.DOLLAR_STRINGS) ? afterDollarQuote() : at;
        if (c == '\'' || flavor.nameQuotes().indexOf(c) >= 0) {
            return token(Type.QUOTED, afterQuote(at, flavor.backslashEscapesIn(c)));
        } else if (flavor.has(Rule.ESCAPE_STRINGS) && (c == 'E' || c == 'e') && sql.startsWith("'", at + 1)) {
            return token(Type.QUOTED, afterEscapeString());
        } else if (flavor.has(Rule.RAW_STRINGS)
                && (sql.regionMatches(true, at, "r'", 0, 2) || sql.regionMatches(true, at, "r\"", 0, 2))) {
            return token(Type.QUOTED, after(sql.substring(at + 1, at + 2), at + 2));
        } else if (dollarQuote > at) {
            return token(Type.QUOTED, dollarQuote);
        } else if (seesExecutableComment()) {
            return token(Type.EXECUTABLE_COMMENT, after("*/", at + 2));
        } else if (flavor.parameterPrefixes().indexOf(c) >= 0
                && isWordPart(at + 1)
                && (c != '?' || Character.isDigit(sql.charAt(at + 1)))) {
            return token(Type.NAMED_PARAMETER, afterWord(at + 1));
        } else if (isWordPart(at)) {
            return token(Type.WORD, afterWord(at));
        }
        boolean doubled = flavor.has(Rule.QUESTION_MARK_OPERATORS) && sql.startsWith("??", at);
        return token(Type.SYMBOL, at + (doubled ? 2 : 1));
    }

    private Token token(Type type, int end) {
        Span span = new Span(sql, at, end);
        at = end;
        boolean word = type == Type.WORD && end - span.start() <= MAX_KEY_LENGTH;
        return new Token(
                type, word ? span.text().toUpperCase(Locale.ROOT) : type == Type.SYMBOL ? span.text() : "", span);
    }

    private void skipBlanks() {
        while (at < sql.length()) {
            if (Characters.isBlank(sql.charAt(at))) {
                at++;
            } else if (seesLineComment()) {
                at = flavor.has(Rule.RETURN_ENDS_COMMENT) ? CommandScanner.afterLineComment(sql, at) : after("\n", at);
            } else if (sql.startsWith("/*", at) && !seesExecutableComment()) {
                int end = flavor.has(Rule.NESTED_COMMENTS)
                        ? CommandScanner.afterBlockComment(sql, at)
                        : after("*/", at + 2);
                at = end > at ? end : sql.length();
            } else {
                return;
            }
        }
    }

    private boolean seesLineComment() {
        if (sql.startsWith("--", at)) {
            return !flavor.has(Rule.SPACE_AFTER_DASHES) || at + 2 == sql.length() || sql.charAt(at + 2) <= ' ';
        }
        return (flavor.has(Rule.HASH_COMMENTS) && sql.charAt(at) == '#')
                || (flavor.has(Rule.SLASH_COMMENTS) && sql.startsWith("//", at));
    }

    private boolean seesExecutableComment() {
        return flavor.has(Rule.EXECUTABLE_COMMENTS) && (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at));
    }

    private int afterTripleQuote(int open) {
        int i = open + 3;
        while (i < sql.length() && !sql.regionMatches(i, sql, open, 3)) {
            i += sql.charAt(i) == '\\' ? 2 : 1;
        }
        return Math.min(i + 3, sql.length());
    }

    private int afterQuote(int open, boolean backslashEscapes) {
        char quote = sql.charAt(open) == '[' ? ']' : sql.charAt(open);
        if (quote == ']' && !flavor.has(Rule.DOUBLED_BRACKETS)) {
            return after("]", open);
        }
        if (flavor.has(Rule.TRIPLE_QUOTES)
                && sql.startsWith(String.valueOf(quote).repeat(3), open)) {
            return afterTripleQuote(open);
        }
        int i = open + 1;
        while (i < sql.length()) {
            char c = sql.charAt(i);
            boolean doubled = c == quote && i + 1 < sql.length() && sql.charAt(i + 1) == quote;
            if (c == quote && !doubled) {
                return i + 1;
            }
            i += doubled || (backslashEscapes && c == '\\') ? 2 : 1;
        }
        return sql.length();
    }

    /** It goes on, with its escapes, at a quote that follows a line break. */
    private int afterEscapeString() {
        int end = afterQuote(at + 1, true);
        Matcher more = CONTINUATION.matcher(sql);
        while (more.region(end, sql.length()).lookingAt()) {
            end = afterQuote(more.end() - 1, true);
        }
        return end;
    }

    /** Returns the current position if the dollar sign opens no string. */
    private int afterDollarQuote() {
        int tagEnd = at + 1;
        while (flavor.has(Rule.TAGGED_STRINGS)
                && tagEnd < sql.length()
                && (sql.charAt(tagEnd) >= 0x80 || (isWordPart(tagEnd) && sql.charAt(tagEnd) != '$'))) {
            tagEnd++;
        }
        return sql.startsWith("$", tagEnd) && !Character.isDigit(sql.charAt(at + 1))
                ? after(sql.substring(at, tagEnd + 1), tagEnd + 1)
                : at;
    }

    private int afterWord(int start) {
        int end = start;
        while (isWordPart(end)) {
            end++;
        }
        return end;
    }

    /** Past ASCII, most warehouses take anything for a letter. */
    private boolean isWordPart(int index) {
        if (index >= sql.length() || sql.charAt(index) < 0x80) {
            return CommandScanner.isWordPart(sql, index);
        }
        boolean secondHalf = index > 0 && Character.isSurrogatePair(sql.charAt(index - 1), sql.charAt(index));
        return secondHalf || !Characters.isStray(sql, index);
    }

    private int after(String closing, int from) {
        int close = sql.indexOf(closing, from);
        return close < 0 ? sql.length() : close + closing.length();
    }
}
