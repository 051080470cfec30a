package dev.nlsql.engine.internal.compile;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Rewrites what most warehouses read, for one that lacks it: {@code LIMIT}, {@code GROUP BY 1}, a nested {@code WITH} and
 * the like. The other passes, the probes and the mends can therefore write one SQL for all. Valid SQL keeps its meaning.
 */
public final class DialectPass implements CompilerPass {
    @Override
    public String rewrite(ParsedSql sql, Compilation compilation) {
        try {
            return rewrite(sql, compilation.schema());
        } catch (Fault unknownName) {
            // The check says so, and may know how to respell it.
            return sql.text();
        }
    }

    /** Throws a {@link Fault} if the text is not one query, or names what is not in scope. */
    public static String rewriteProbe(String sql, ScopedSchema schema) {
        String limited = schema.dialect().language().withOwnLimits(sql);
        return rewrite(ParsedSql.parse(limited, schema.dialect()), schema);
    }

    private static String rewrite(ParsedSql sql, ScopedSchema schema) {
        Dialect dialect = schema.dialect();
        Grammar grammar = dialect.language().grammar();
        String text = sql.with(wordEdits(sql.tokens(), grammar));
        if (grammar.has(Trait.NO_GROUPING_BY_OUTPUT)) {
            text = withGroupKeysSpeltOut(ParsedSql.parse(text, dialect), schema);
        }
        if (grammar.has(Trait.WHOLE_GROUP_KEYS)) {
            text = RepeatedGroupKeys.aggregate(ParsedSql.parse(text, dialect), schema);
        }
        if (grammar.has(Trait.OUTERMOST_WITH)) {
            text = withCtesOutermost(ParsedSql.parse(text, dialect), schema);
        }
        // A database that has no dialect may know LIMIT after all.
        return grammar.has(Trait.TOP) ? dialect.language().withOwnLimits(text) : text;
    }

    private static List<Edit> wordEdits(List<Token> tokens, Grammar grammar) {
        List<Edit> edits = new ArrayList<>();
        for (int i = 1; i < tokens.size() - 1; i++) {
            Token token = tokens.get(i);
            Token before = tokens.get(i - 1);
            if (token.kind() == Token.Kind.WORD && !before.is(".") && spells(tokens, i + 1, "(")) {
                grammar.synonymOf(token.value()).ifPresent(own -> edits.add(new Edit(token.span(), own)));
            }
            if (grammar.has(Trait.QUANTIFIED_SET_OPERATORS)
                    && (token.is("union") || token.is("except") || token.is("intersect"))
                    && !before.is("*")
                    && (spells(tokens, i + 1, "select") || spells(tokens, i + 1, "("))) {
                edits.add(Edit.after(token.span(), " DISTINCT"));
            }
            if (grammar.has(Trait.OUTERMOST_WITH)
                    && spells(tokens, i - 1, "with", "recursive")
                    && !spells(tokens, i + 1, "as")) {
                edits.add(new Edit(before.span().to(token.span()), before.span().text()));
            }
            if (grammar.has(Trait.ORDERED_ROW_NUMBERS) && spells(tokens, i, "row_number", "(", ")", "over", "(", ")")) {
                edits.add(Edit.after(tokens.get(i + 4).span(), "ORDER BY (SELECT NULL)"));
            }
        }
        return edits;
    }

    private static boolean spells(List<Token> tokens, int start, String... words) {
        return IntStream.range(0, words.length)
                .allMatch(
                        i -> start + i < tokens.size() && tokens.get(start + i).is(words[i]));
    }

    private static String withGroupKeysSpeltOut(ParsedSql sql, ScopedSchema schema) {
        Bindings bindings = Guard.bind(sql.query(), schema);
        List<Edit> edits = new ArrayList<>();
        for (Select select : bindings.selects().toList()) {
            // A star's columns have no text of their own.
            if (select.items().stream().noneMatch(item -> item.value() instanceof Expr.Star)) {
                select.groupBy().stream()
                        .flatMap(Expr::descendants)
                        .filter(key -> bindings.outputIndex(key).isPresent())
                        .forEach(key -> edits.add(new Edit(
                                key.span(),
                                bindings.keyValue(key, select).span().text())));
            }
        }
        return sql.with(edits);
    }

    /**
     * Moves one nested {@code WITH} after another to the statement's own. One whose name is also used outside its query
     * stays, since it would take the place of something else.
     */
    private static String withCtesOutermost(ParsedSql given, ScopedSchema schema) {
        ParsedSql sql = given;
        for (Optional<Query> nested = findMovable(sql, schema); nested.isPresent(); nested = findMovable(sql, schema)) {
            List<Token> clause = withClause(nested.get(), sql);
            Span whole = clause.get(0).span().to(clause.get(clause.size() - 1).span());
            String ctes = clause.get(1).span().to(whole).text();
            sql = ParsedSql.parse(
                    sql.with(List.of(definition(ctes, whole, sql), new Edit(whole, ""))), schema.dialect());
        }
        return sql.text();
    }

    private static Optional<Query> findMovable(ParsedSql sql, ScopedSchema schema) {
        if (sql.tokens().stream().skip(1).noneMatch(token -> token.is("with"))) {
            return Optional.empty();
        }
        return Guard.bind(sql.query(), schema)
                .queries()
                .filter(query -> !query.with().isEmpty()
                        && !query.span().equals(sql.query().span()))
                .filter(query -> query.with().stream().noneMatch(cte -> isTableOutside(cte.name(), query.span(), sql)))
                .min(Comparator.comparingInt(query -> query.span().start()));
    }

    /** Whether the name stands elsewhere as a table's or a CTE's, and not only as a column's or an alias. */
    private static boolean isTableOutside(String name, Span query, ParsedSql sql) {
        List<Token> tokens = sql.tokens();
        return IntStream.range(1, tokens.size())
                .filter(i -> tokens.get(i).value().equals(name)
                        && !query.contains(tokens.get(i).span()))
                .anyMatch(i -> Stream.of("from", "join", "with", ",", "(").anyMatch(tokens.get(i - 1)::is));
    }

    /** Returns the tokens from {@code WITH} to the parenthesis that closes the last CTE. */
    private static List<Token> withClause(Query query, ParsedSql sql) {
        int end = query.with().get(query.with().size() - 1).query().span().end();
        List<Token> rest = sql.tokens().stream()
                .dropWhile(token -> token.span().start() < query.span().start() || !token.is("with"))
                .toList();
        return rest.subList(0, Iterables.indexOf(rest, token -> token.span().start() >= end) + 1);
    }

    /** Puts the CTEs after those of the statement that come before them. */
    private static Edit definition(String ctes, Span from, ParsedSql sql) {
        Query top = sql.query();
        if (top.with().isEmpty()) {
            return Edit.before(top.span(), "WITH " + ctes + "\n");
        }
        return top.with().stream()
                .map(cte -> cte.query().span())
                .filter(cte -> cte.end() < from.start())
                .reduce((earlier, later) -> later)
                .map(last -> Iterables.find(sql.tokens(), token -> token.span().start() >= last.end()))
                .map(closing -> Edit.after(closing.span(), ",\n" + ctes))
                .orElseGet(() -> Edit.after(withClause(top, sql).get(0).span(), " " + ctes + ",\n"));
    }
}
