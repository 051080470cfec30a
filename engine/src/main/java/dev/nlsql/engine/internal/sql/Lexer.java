package dev.nlsql.engine.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits SQL where the warehouse's own scanner does. If the two disagreed on where a string or comment ends, the guard
 * would check one query and the server run another, so what versions or settings read differently is rejected.
 */
public final class Lexer {
    private static final int MAX_NAME_BYTES = 63;
    private static final int MAX_OPERATOR_LENGTH = 3;
    private static final String OPERATOR_CHARACTERS = "~!@#^&|`?%+-*/<>=";
    private static final Map<String, String> USUAL_SPELLINGS = Map.of("!=", "<>", "==", "=", "!<", ">=", "!>", "<=");
    private static final Pattern NUMBER = Pattern.compile("(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?");
    private static final Pattern NUMBER_OR_HEX = Pattern.compile("0x\\p{XDigit}++|" + NUMBER.pattern());

    private static final Pattern NUMBER_SUFFIX = Pattern.compile("(?i)(?:bd|[lsyfd])(?!\\w)");

    private final Grammar grammar;
    private final TextCursor text;
    private final CommentScanner comments;
    private final QuoteScanner quotes;
    private final List<Token> tokens = new ArrayList<>();

    private Lexer(String sql, Grammar grammar) {
        this.grammar = grammar;
        this.text = new TextCursor(sql);
        this.comments = new CommentScanner(text, grammar);
        this.quotes = new QuoteScanner(text, grammar);
    }

    /** Returns the tokens, which end in {@link Kind#END}, or throws a {@link Fault}. */
    public static List<Token> lex(String sql, Grammar grammar) {
        // A vendor's driver sends half a surrogate pair as "?", which is an operator or a parameter.
        int invalid = Characters.indexOfInvalid(sql, 0, sql.length());
        if (invalid >= 0) {
            throw unexpected(sql, invalid);
        }
        int variable = grammar.has(Trait.SUBSTITUTED_VARIABLES) ? sql.indexOf("${") : -1;
        if (variable >= 0) {
            throw Fault.refused("The ${ at " + new Span(sql, variable, variable).position()
                    + " is not allowed: this database may put a variable's value there, also in a string or comment.");
        }
        return new Lexer(sql, grammar).readAll();
    }

    private List<Token> readAll() {
        for (; !text.atEnd(); text.start = text.offset) {
            if (TextCursor.SPACE.indexOf(text.peek(0)) >= 0) {
                text.offset++;
            } else if (!comments.skip()) {
                token();
            }
        }
        add(Kind.END, "");
        if (grammar.has(Trait.SEMICOLON_BEFORE_WITH)
                && tokens.get(0).is(";")
                && tokens.get(1).is("with")) {
            tokens.remove(0);
        }
        if (grammar.has(Trait.REWRITTEN_SPACES)) {
            UnicodeSpaceCheck.check(tokens, text.sql);
        }
        return tokens;
    }

    private void token() {
        char c = text.peek(0);
        Quotes form = quotes.find();
        if (form != null) {
            quoted(form);
        } else if (text.startsWith("u&\"") || text.startsWith("u&'")) {
            throw text.refusal(text.startsWith("u&'") ? "The U& string" : "The U& name", "spell it without escapes");
        } else if (c == '"') {
            // There is no respelling, since either a name or text may be meant.
            throw text.malformed("this database reads double quotes as text; put a name in backticks, and text in"
                    + " single quotes");
        } else if (startsWord(text.offset)) {
            word();
        } else if (isDigit(c) || (c == '.' && isDigit(text.peek(1)))) {
            number();
        } else if (OPERATOR_CHARACTERS.indexOf(c) < 0) {
            punctuation(c);
        } else if (grammar.has(Trait.OPERATOR_RUNS)) {
            operatorRun();
        } else {
            operator(c);
        }
    }

    private void quoted(Quotes form) {
        String inside = quotes.read(form);
        if (form.kind() == Kind.STRING) {
            add(Kind.STRING, text.span().text());
            return;
        }
        int part = 0;
        int quote = text.start;
        for (int dot; grammar.has(Trait.QUOTED_PATHS) && (dot = inside.indexOf('.', part)) >= 0; part = dot + 1) {
            int at = quote + 1 + dot;
            tokens.add(new Token(
                    Kind.QUOTED_NAME, lookupKey(inside.substring(part, dot)), new Span(text.sql, text.start, at)));
            tokens.add(new Token(Kind.PUNCTUATION, ".", new Span(text.sql, at, at + 1)));
            text.start = at + 1;
        }
        add(Kind.QUOTED_NAME, lookupKey(inside.substring(part)));
    }

    private void word() {
        while (startsWord(text.offset)
                || isDigit(text.peek(0))
                || (text.startsWith("$") && grammar.has(Trait.DOLLARS_IN_NAMES))) {
            text.offset += Character.charCount(text.sql.codePointAt(text.offset));
        }
        String word = Ascii.toLowerCase(text.span().text());
        // Oracle's q'[...]' and BigQuery's r'...' end elsewhere than a plain string would. A type of that name is
        // unknown.
        if (text.startsWith("'") && !grammar.has(Trait.TYPED_CONSTANTS) && word.matches("n?q|[rbe]{1,2}")) {
            throw text.malformed("write a plain string, with no letter before it");
        }
        if (word.contains("$$") && !grammar.has(Trait.DOLLAR_QUOTES)) {
            throw text.malformed("$$ may start a string, so put a space before it, or the name in quotes");
        }
        // Case folding must not turn a name into a keyword, as it would a word with a Kelvin sign for its K.
        String name = lookupKey(word);
        add(name.equals(word) || !grammar.ignoresCase() ? Kind.WORD : Kind.QUOTED_NAME, name);
    }

    private void number() {
        Pattern form = grammar.has(Trait.HEX_NUMBERS) ? NUMBER_OR_HEX : NUMBER;
        Matcher number = form.matcher(text.sql).region(text.offset, text.sql.length());
        text.offset = number.lookingAt() ? number.end() : text.offset + 1;
        if (grammar.has(Trait.NUMBER_SUFFIXES)) {
            Matcher suffix = NUMBER_SUFFIX.matcher(text.sql).region(text.offset, text.sql.length());
            text.offset = suffix.lookingAt() ? suffix.end() : text.offset;
        }
        if (startsWord(text.offset)) {
            throw text.malformed(
                    "a number runs into a word. Write plain digits, and put a name that starts with one in "
                            + grammar.quoteDescription());
        }
        add(Kind.NUMBER, text.span().text());
    }

    private void operator(char c) {
        if (c == '`') {
            throw backtick(text.offset);
        }
        for (int length = MAX_OPERATOR_LENGTH; length > 0; length--) {
            String symbol = text.sql.substring(text.offset, Math.min(text.offset + length, text.sql.length()));
            if (grammar.operators().contains(symbol) || grammar.forbidden().containsKey(symbol)) {
                text.offset += symbol.length();
                addOperator(symbol);
                return;
            }
        }
        throw unexpected(c);
    }

    private void operatorRun() {
        do {
            text.offset++;
        } while (OPERATOR_CHARACTERS.indexOf(text.peek(0)) >= 0 && !text.startsWith("--") && !text.startsWith("/*"));
        String run = text.span().text();
        if (run.contains("`")) {
            throw backtick(text.start + run.indexOf('`'));
        }
        // "a<-1" is "a < -1": a sign ends an operator only beside a character that standard SQL does not use.
        int end = text.offset;
        if (run.chars().allMatch(c -> "+-*/<>=".indexOf(c) >= 0)) {
            while (text.offset > text.start + 1 && "+-".indexOf(text.peek(-1)) >= 0) {
                text.offset--;
            }
        }
        addOperator(text.span().text());
        while (text.offset < end) {
            text.start = text.offset++;
            addOperator(text.span().text());
        }
    }

    private void addOperator(String symbol) {
        String usual = grammar.operators().contains(symbol) || symbol.equals("!=")
                ? USUAL_SPELLINGS.getOrDefault(symbol, symbol)
                : symbol;
        add(symbol.equals("=>") ? Kind.PUNCTUATION : Kind.OPERATOR, usual);
    }

    private Fault backtick(int open) {
        int close = text.sql.indexOf('`', open + 1);
        Span span = new Span(text.sql, open, Math.max(open, close) + 1);
        Fault fault = Fault.invalid("Syntax error at " + span.position() + ": quote names with "
                + (grammar.quoted("").startsWith("[") ? "[ and ]" : "\"") + ", not backticks.");
        return close < 0 ? fault : fault.withRespelling(span, grammar.quoted(text.sql.substring(open + 1, close)));
    }

    private void punctuation(char c) {
        boolean braces = grammar.has(Trait.BRACE_LITERALS);
        if (c == '{' && !braces) {
            throw text.refusal("The JDBC escape", "write plain SQL");
        }
        if (("(),;.:" + (grammar.has(Trait.ARRAYS) || grammar.has(Trait.NUMBERED_SUBSCRIPTS) ? "[]" : "")
                                + (braces ? "{}" : ""))
                        .indexOf(c)
                < 0) {
            throw unexpected(c);
        }
        text.offset += text.startsWith("::") || text.startsWith(":=") ? 2 : 1;
        add(Kind.PUNCTUATION, text.span().text());
    }

    private Fault unexpected(char c) {
        return c == '?'
                ? text.malformed("a query takes no ? parameters; write the value")
                : unexpected(text.sql, text.offset);
    }

    private static Fault unexpected(String sql, int at) {
        int c = sql.codePointAt(at);
        return Fault.invalid("Syntax error at %s: unexpected character %s; %s."
                .formatted(new Span(sql, at, at).position(), Characters.describe(c), Characters.remedy(c)));
    }

    private String lookupKey(String name) {
        if (!grammar.has(Trait.TRUNCATED_NAMES)) {
            return grammar.lookupKey(name);
        }
        String prefix = name.substring(0, Math.min(name.length(), MAX_NAME_BYTES + 1));
        while (prefix.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            prefix = prefix.substring(0, prefix.offsetByCodePoints(prefix.length(), -1));
        }
        return prefix;
    }

    /**
     * PostgreSQL takes any character beyond ASCII for a letter, and would read {@code t LIMIT 1} with no-break spaces
     * as one name. Other warehouses take some of them for spaces. Such characters start no word, so they are rejected.
     */
    private boolean startsWord(int index) {
        int c = index < text.sql.length() ? text.sql.codePointAt(index) : 0;
        return c == '_'
                || Character.isAlphabetic(c)
                || Character.getType(c) == Character.NON_SPACING_MARK
                || (c >= 0x80 && grammar.has(Trait.NON_ASCII_NAMES) && !Characters.isStray(text.sql, index));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private void add(Kind kind, String value) {
        tokens.add(new Token(kind, value, text.span()));
    }
}
