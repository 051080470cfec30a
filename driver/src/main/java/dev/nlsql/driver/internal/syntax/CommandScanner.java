package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.sql.Characters;
import dev.nlsql.engine.internal.sql.Span;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A position in a statement, always at the start of a token or at the end. The static methods allocate nothing. */
final class CommandScanner {
    private static final Pattern CONSTANT = Pattern.compile(
            "(?i)(?:true|false|null|(?<number>[-+]?(?:\\d{1,100}+(?:\\.\\d{0,100}+)?+|\\.\\d{1,100}+)(?:e[-+]?\\d{1,3})?))(?![\\w.])");

    private final String sql;
    private final boolean nested;
    private int at;
    private int parameters;

    /** Starts within a statement, after so many of its parameters. */
    CommandScanner(String sql, int start, int parameters) {
        this.sql = sql;
        this.nested = start > 0;
        this.parameters = parameters;
        advance(start);
    }

    /** Where the white space and comments that start here end. A comment that is never closed is not passed. */
    static int afterBlanks(String sql, int from) {
        int at = from;
        while (at < sql.length()) {
            char c = sql.charAt(at);
            int next = at;
            if (Characters.isBlank(c)) {
                next = at + 1;
            } else if (c == '#' || sql.startsWith("--", at)) {
                next = afterLineComment(sql, at);
            } else if (sql.startsWith("/*", at)) {
                next = afterBlockComment(sql, at);
            }
            if (next == at) {
                break;
            }
            at = next;
        }
        return at;
    }

    static int afterLineComment(String sql, int start) {
        int at = start;
        while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
            at++;
        }
        return at;
    }

    /** Block comments nest, as in the SQL standard and PostgreSQL. */
    static int afterBlockComment(String sql, int start) {
        int depth = 0;
        int at = start;
        while (at < sql.length()) {
            if (sql.startsWith("/*", at)) {
                depth++;
                at += 2;
            } else if (sql.startsWith("*/", at)) {
                at += 2;
                if (--depth == 0) {
                    return at;
                }
            } else {
                at++;
            }
        }
        return start;
    }

    static boolean isKeyword(String sql, int at, String keyword) {
        for (int i = 0; i < keyword.length(); i++) {
            if (at + i >= sql.length() || !sameLetter(sql.charAt(at + i), keyword.charAt(i))) {
                return false;
            }
        }
        return !isWordPart(sql, at + keyword.length());
    }

    /** Compares in ASCII only, since Java's case folding takes the Kelvin sign for a K. */
    static boolean sameLetter(int c, char upperCase) {
        return c == upperCase || c == Character.toLowerCase(upperCase);
    }

    static boolean isWordPart(String sql, int at) {
        return at >= 0
                && at < sql.length()
                && (Character.isLetterOrDigit(sql.charAt(at)) || sql.charAt(at) == '_' || sql.charAt(at) == '$');
    }

    boolean atEnd() {
        return at == sql.length();
    }

    boolean sees(String symbol) {
        return sql.startsWith(symbol, at);
    }

    boolean seesKeyword(String keyword) {
        return isKeyword(sql, at, keyword);
    }

    /** Whether a word starts right after a closing quote, as the s of {@code 'what's} does. */
    boolean seesWordAgainstQuote() {
        return isWordPart(sql, at) && sql.startsWith("'", at - 1);
    }

    boolean accept(String symbol) {
        return sees(symbol) && advance(at + symbol.length());
    }

    boolean acceptKeyword(String keyword) {
        return seesKeyword(keyword) && advance(at + keyword.length());
    }

    /** Reads the word that starts here, if one does. */
    Optional<String> word() {
        int start = at;
        int end = at;
        while (isWordPart(sql, end)) {
            end++;
        }
        advance(end);
        return Optional.of(sql.substring(start, end)).filter(word -> !word.isEmpty());
    }

    /** What is inside the literal whose opening quote is here; empty, without moving, if it is never closed. */
    Optional<Span> literal() {
        int close = sql.indexOf('\'', at + 1);
        while (close >= 0 && sql.startsWith("''", close)) {
            close = sql.indexOf('\'', close + 2);
        }
        if (close < 0) {
            return Optional.empty();
        }
        Span inside = new Span(sql, at + 1, close);
        advance(close + 1);
        return Optional.of(inside);
    }

    /** Reads the number, truth value or NULL that starts here, if one does. */
    Optional<CommandText.Constant> constant() {
        Matcher found = CONSTANT.matcher(sql).region(at, sql.length());
        if (!found.lookingAt()) {
            return Optional.empty();
        }
        String text = found.group("number") == null
                ? found.group().toLowerCase(Locale.ROOT)
                : new BigDecimal(found.group()).toPlainString().replaceFirst("\\.0*$", "");
        Span span = new Span(sql, at, found.end());
        advance(found.end());
        return Optional.of(new CommandText.Constant(
                text.equals("null") ? ParameterValue.ALL : ParameterValue.of(List.of(text), true), span));
    }

    /** Reads a number that starts a text, which it does only if {@code ||} follows. */
    Optional<CommandText.Constant> leadingNumber() {
        int start = at;
        Optional<CommandText.Constant> number = constant().filter(constant -> sees("||"));
        at = number.isPresent() ? at : start;
        return number;
    }

    Parameter parameter(Parameter.Role role) throws NlsqlException {
        if (parameters >= CommandLimits.MAX_PARAMETERS) {
            throw CommandLimits.tooManyParameters();
        }
        Parameter parameter = new Parameter(++parameters, role, here());
        advance(at + 1);
        return parameter;
    }

    /** Returns the rest of the command. For a nested one it stops at the next closing parenthesis, which is a guess. */
    String rest() {
        int close = nested ? sql.indexOf(')', at) : -1;
        return sql.substring(at, close < 0 ? sql.length() : close);
    }

    Span lastQuote() {
        int quote = Math.max(0, sql.lastIndexOf('\'', at - 1));
        return new Span(sql, quote, quote + 1);
    }

    Span here() {
        return new Span(sql, at, at);
    }

    /** This place as {@code line:column}, both from 1. */
    String position() {
        return here().position();
    }

    private boolean advance(int tokenEnd) {
        at = afterBlanks(sql, tokenEnd);
        return true;
    }
}
