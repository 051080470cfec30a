package dev.nlsql.engine.internal.ask.verified;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.engine.internal.ask.slots.SlotValues;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** SQL with slots. A {@code {name}} within a string, a quoted name or a comment is not a slot. */
public final class SqlTemplate {
    private static final Pattern LINE_END = Pattern.compile("(?<![ \\t\\r])[ \\t\\r]++\\n");

    private final String sql;
    private final SqlLanguage language;
    private final List<Placeholder> placeholders = new ArrayList<>();
    private final Set<String> quoted = new HashSet<>();
    private final String withStandIns;
    private final List<Token> tokens;

    /** One occurrence of a slot, whose name is case-folded. A row count is the number of rows to return or skip. */
    record Placeholder(String name, int start, int end, boolean isRowCount) {
        int standInOffset() {
            return start + 1;
        }
    }

    /** Throws a {@link Fault} if the SQL cannot be lexed. */
    SqlTemplate(String sql, SqlLanguage language) {
        this.sql = sql;
        this.language = language;
        // The lexer says which braces are slots, since only it knows the dialect's strings and comments.
        String lexable = QuestionText.SLOT
                .matcher(sql)
                .replaceAll(slot -> standIn(slot.group().length()));
        this.tokens = language.lex(lexable).stream()
                .filter(token -> token.kind() != Token.Kind.END)
                .toList();
        StringBuilder text = new StringBuilder(sql);
        Matcher slot = QuestionText.SLOT.matcher(sql);
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            int start = token.span().start();
            if (token.kind() == Token.Kind.NUMBER
                    && start > 0
                    && slot.region(start - 1, sql.length()).lookingAt()) {
                placeholders.add(new Placeholder(name(slot), slot.start(), slot.end(), isRowCount(i)));
                text.replace(slot.start(), slot.end(), standIn(slot.group().length()));
            } else if (token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME) {
                for (slot.region(start, token.span().end()); slot.find(); ) {
                    quoted.add(name(slot));
                }
            }
        }
        this.withStandIns = text.toString();
    }

    private static String name(Matcher slot) {
        return QuestionText.foldCase(Normalizer.normalize(slot.group(1), Normalizer.Form.NFC));
    }

    /** A stand-in is as wide as its slot, so positions stay valid. 0 is a fault as an ORDER BY or GROUP BY key. */
    private static String standIn(int width) {
        return " 0" + " ".repeat(width - 2);
    }

    private boolean isRowCount(int token) {
        return (token > 0 && Stream.of("limit", "offset", "first", "next").anyMatch(tokens.get(token - 1)::is))
                || (token > 2
                        && tokens.get(token - 1).is(",")
                        && tokens.get(token - 3).is("limit"));
    }

    List<Placeholder> placeholders() {
        return placeholders;
    }

    /** Whether {@code IS} follows a slot, as in {@code {city} IS NULL}. */
    boolean testsSlotForNull() {
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).is("is"))
                .anyMatch(i -> placeholders.stream()
                        .anyMatch(slot ->
                                slot.standInOffset() == tokens.get(i - 1).span().start()));
    }

    /** Whether a slot's name stands in quotes, where it is only text. */
    boolean isQuoted(String name) {
        return quoted.contains(name);
    }

    /** Returns the SQL with a number in place of each slot, for the parser. */
    String withStandIns() {
        return withStandIns;
    }

    /** This form is checked, and shown to the user. */
    String withLiterals(Map<String, @Nullable Object> values) {
        return substitute(UnaryOperator.identity(), placeholder -> {
            String literal = language.literal(values.get(placeholder.name()));
            return literal.startsWith("-") ? "(" + literal + ")" : literal;
        });
    }

    /** This form runs, with a parameter for each slot. */
    BoundSql bind(Map<String, @Nullable Object> values, Dialect dialect) {
        if (placeholders.isEmpty()) {
            return new BoundSql(withLiterals(values));
        }
        return new BoundSql(
                substitute(language::escapeForPreparedStatement, placeholder -> "?"),
                placeholders.stream()
                        .map(placeholder -> SlotValues.argument(values.get(placeholder.name()), dialect))
                        .toList());
    }

    /** Drops trailing semicolons and comments. A space keeps a value from running into its neighbour. */
    private String substitute(UnaryOperator<String> between, Function<Placeholder, String> value) {
        Stream<Token> backwards = Lists.reverse(tokens).stream().filter(token -> !token.is(";"));
        int end = backwards.mapToInt(token -> token.span().end()).findFirst().orElse(0);
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Placeholder placeholder : placeholders) {
            text.append(between.apply(sql.substring(done, placeholder.start())))
                    .append(separator(placeholder.start() - 1))
                    .append(value.apply(placeholder))
                    .append(separator(placeholder.end()));
            done = placeholder.end();
        }
        return text.append(between.apply(sql.substring(done, Math.max(done, end))))
                .toString();
    }

    private String separator(int neighbour) {
        boolean atEdge = neighbour < 0 || neighbour >= sql.length();
        return atEdge || " \t\r\n(),;:=<>+-*/".indexOf(sql.charAt(neighbour)) >= 0 ? "" : " ";
    }

    /** Removes spaces and carriage returns at the ends of lines, which YAML could keep only as escapes. */
    String trimLineEnds() {
        return withGaps(gap -> LINE_END.matcher(gap).replaceAll("\n"));
    }

    String withoutComments() {
        return withGaps(gap -> gap.isBlank() ? gap : " ");
    }

    private String withGaps(UnaryOperator<String> gap) {
        Map<Integer, Placeholder> byStandIn =
                placeholders.stream().collect(Collectors.toMap(Placeholder::standInOffset, placeholder -> placeholder));
        StringBuilder text = new StringBuilder();
        int done = 0;
        for (Token token : tokens) {
            Placeholder placeholder = byStandIn.get(token.span().start());
            int start = placeholder == null ? token.span().start() : placeholder.start();
            int end = placeholder == null ? token.span().end() : placeholder.end();
            text.append(gap.apply(sql.substring(done, start))).append(sql, start, end);
            done = end;
        }
        return text.append(gap.apply(sql.substring(done))).toString().strip();
    }

    /** Whether two texts are one query, whatever their spacing, comments, letter case and needless quotes. */
    public static boolean isSameQuery(String one, String other, SqlLanguage language) {
        try {
            return one.equals(other) || significantTokens(one, language).equals(significantTokens(other, language));
        } catch (Fault notSql) {
            return false;
        }
    }

    /** Whether a text is a query's source or its compiled form. People see the second, and may reject that. */
    public static boolean isFormOf(String sql, CheckedQuery query, SqlLanguage language) {
        return isSameQuery(sql, query.source(), language)
                || (query.isCompiled() && isSameQuery(sql, query.sql(), language));
    }

    private static List<String> significantTokens(String sql, SqlLanguage language) {
        return language.lex(sql).stream()
                .filter(token -> !token.is(";") && !token.is("as"))
                .map(Token::value)
                .toList();
    }
}
