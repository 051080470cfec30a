package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Query.Cte;
import dev.nlsql.engine.internal.sql.Query.SetOperation;
import dev.nlsql.engine.internal.sql.Query.SetOperator;
import dev.nlsql.engine.internal.sql.Query.Sort;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses one read-only query, by recursive descent over the warehouse's own tokens.
 *
 * <p>The guard can check only what is in the tree, so every token must be in it or be a keyword of the grammar:
 * nothing is skipped, and there is no fallback for text that does not parse. Accepting what the warehouse would reject
 * is harmless, since the warehouse describes the query before it runs.
 */
public final class Parser {
    private final TokenCursor tokens;
    private final ExpressionParser expressions;
    private final SelectParser selects;

    private Parser(TokenCursor tokens) {
        this.tokens = tokens;
        this.expressions = new ExpressionParser(tokens, this::subquery);
        SourceParser sources = new SourceParser(tokens, expressions, new ArrayList<>());
        this.selects =
                new SelectParser(tokens, expressions, new FromParser(tokens, expressions, this::subquery, sources));
    }

    /** Returns the tree of a single query, or throws a {@link Fault} if the tokens hold anything else. */
    public static Query parse(List<Token> all, Grammar grammar) {
        refuseSecondStatement(all);
        all.forEach(token -> refuseForbidden(token, grammar));
        TokenCursor tokens = new TokenCursor(all, grammar);
        Query query = new Parser(tokens).query();
        if (!tokens.at(";") && tokens.peek().kind() != Kind.END) {
            throw tokens.unexpected("the end of the query");
        }
        return query;
    }

    private static void refuseSecondStatement(List<Token> all) {
        all.stream()
                .dropWhile(token -> !token.is(";"))
                .filter(token -> !token.is(";") && token.kind() != Kind.END)
                .findFirst()
                .ifPresent(token -> {
                    throw Fault.notAllowed("A second statement", token.span(), "only one SELECT may run");
                });
    }

    private static void refuseForbidden(Token token, Grammar grammar) {
        grammar.forbidden().forEach((text, reason) -> {
            if (token.is(text)
                    || (token.kind() == Kind.OPERATOR && token.value().contains(text))) {
                throw Fault.notAllowed("\"" + token.span().text() + "\"", token.span(), reason);
            }
        });
    }

    private Query subquery() {
        return tokens.parenthesised(this::query);
    }

    private Query query() {
        return tokens.nested(() -> {
            Span start = tokens.peek().span();
            boolean hasWith = tokens.accept("with");
            boolean recursive = hasWith && !tokens.peek(1).is("as") && tokens.accept("recursive");
            List<Cte> with = hasWith ? tokens.list(this::cte) : List.of();
            Query inner = tokens.has(Trait.FLAT_SET_OPERATIONS)
                    ? setOperation(this::operand, "union", "except", "intersect")
                    : setOperation(() -> setOperation(this::operand, "intersect"), "union", "except", "minus");
            boolean implied = tokens.has(Trait.ALWAYS_RECURSIVE)
                    || (tokens.has(Trait.IMPLIED_RECURSION) && with.stream().anyMatch(Parser::readsItself));
            return withClauses(start, with, recursive || implied, inner);
        });
    }

    private static boolean readsItself(Cte cte) {
        return cte.query().body() instanceof SetOperation union
                && union.operands().stream()
                        .skip(1)
                        .flatMap(operand ->
                                operand.body() instanceof Query.Select select ? select.from().stream() : Stream.empty())
                        .flatMap(From::leaves)
                        .anyMatch(item -> item instanceof From.Named table
                                && table.name().parts().equals(List.of(cte.name())));
    }

    /** Clauses around a parenthesised query belong to that query: its {@code ORDER BY} sees the tables inside. */
    private Query withClauses(Span start, List<Cte> with, boolean recursive, Query inner) {
        List<Sort> order = expressions.orderBy();
        if ((!with.isEmpty() && !inner.with().isEmpty())
                || (!order.isEmpty() && !inner.order().isEmpty())) {
            throw Fault.invalid("The query at " + start.position() + " has two WITH or ORDER BY clauses; keep one.");
        }

        Expr limit = inner.limit();
        boolean ties = inner.ties();
        Expr offset = inner.offset();
        while (true) {
            if (offset == null && tokens.accept("offset")) {
                offset = expressions.expression();
                tokens.acceptAny("row", "rows");
            } else if (limit == null && tokens.accept("limit")) {
                limit = tokens.accept("all") ? null : expressions.expression();
                if (offset == null && tokens.has(Trait.LIMIT_COMMA) && tokens.accept(",")) {
                    offset = limit;
                    limit = expressions.expression();
                } else if (tokens.at(",")) {
                    throw tokens.unexpected("OFFSET");
                }
            } else if (limit == null && tokens.accept("fetch")) {
                limit = fetchCount();
                ties = tokens.accept("with", "ties");
                if (!ties) {
                    tokens.expect("only");
                }
            } else if (tokens.at("for")) {
                boolean formats = tokens.peek(1).is("xml") || tokens.peek(1).is("json");
                throw tokens.refusal(
                        "The FOR clause",
                        formats ? "select plain rows, and join values with STRING_AGG" : "a query may not lock rows");
            } else if (tokens.has(Trait.HINTS) && tokens.accept("option", "(", "maxrecursion")) {
                tokens.number();
                tokens.expect(")");
            } else {
                return new Query(
                        with.isEmpty() ? inner.with() : with,
                        recursive || inner.recursive(),
                        inner.body(),
                        order.isEmpty() ? inner.order() : order,
                        limit,
                        ties,
                        offset,
                        tokens.since(start));
            }
        }
    }

    private Expr fetchCount() {
        tokens.expectAny("first", "next");
        boolean implied = tokens.at("row") || tokens.at("rows");
        Expr count = implied ? new Expr.Literal(new Span("1", 0, 1)) : expressions.expression();
        tokens.expectAny("row", "rows");
        return count;
    }

    private Cte cte() {
        String name = tokens.identifier();
        List<String> columns = tokens.at("(") ? tokens.parenthesised(this::identifiers) : List.of();
        tokens.expect("as");
        if (!tokens.accept("not", "materialized")) {
            tokens.accept("materialized");
        }
        Query query = subquery();
        List<String> added = new ArrayList<>();
        List<Expr> marks = new ArrayList<>();
        if (tokens.accept("search")) {
            tokens.expectAny("depth", "breadth");
            tokens.expect("first", "by");
            added.add(addedColumn());
        }
        if (tokens.accept("cycle")) {
            added.add(addedColumn());
            while (tokens.acceptAny("to", "default")) {
                marks.add(expressions.expression());
            }
            tokens.expect("using");
            added.add(tokens.identifier());
        }
        return new Cte(name, columns, query, added, marks);
    }

    /** The columns before {@code SET} are the CTE's own, so they reach nothing new. */
    private String addedColumn() {
        identifiers();
        tokens.expect("set");
        return tokens.identifier();
    }

    private List<String> identifiers() {
        return tokens.list(tokens::identifier);
    }

    /** A run of one operator makes one node, so that a long {@code UNION} is not a deep tree. */
    private Query setOperation(Supplier<Query> operand, String... keywords) {
        Span start = tokens.peek().span();
        Query left = operand.get();
        Combiner next = combiner(keywords);
        while (next != null) {
            List<Query> operands = new ArrayList<>(List.of(left));
            Combiner current = next;
            Span span = start;
            while (current.equals(next)) {
                operands.add(operand.get());
                span = tokens.since(start);
                next = combiner(keywords);
            }
            left = Query.of(new SetOperation(current.operator, current.byName, operands), span);
        }
        return left;
    }

    private record Combiner(SetOperator operator, boolean byName) {}

    private @Nullable Combiner combiner(String... keywords) {
        String word = tokens.at("minus") ? "except" : tokens.peek().value();
        if ((tokens.at("minus") && !tokens.atOperator(0, "minus")) || !tokens.acceptAny(keywords)) {
            return null;
        }
        boolean all = !tokens.accept("distinct") && tokens.accept("all");
        SetOperator operator = SetOperator.valueOf(word.toUpperCase(Locale.ROOT));
        return new Combiner(
                all && operator == SetOperator.UNION ? SetOperator.UNION_ALL : operator,
                tokens.has(Trait.UNION_BY_NAME) && tokens.accept("by", "name"));
    }

    private Query operand() {
        Token first = tokens.peek();
        if (first.is("(")) {
            return subquery();
        }
        if (first.is("select") || (first.is("from") && tokens.has(Trait.FROM_FIRST))) {
            return selects.select();
        }
        if (tokens.accept("values")) {
            return Query.of(new Query.Values(tokens.list(this::row)), tokens.since(first.span()));
        }
        if (first.is("table")) {
            throw tokens.refusal("TABLE", "write SELECT ... FROM");
        }
        if (first.kind() == Kind.WORD && Keywords.isCommand(first.value())) {
            throw tokens.refusal(first.value().toUpperCase(Locale.ROOT), "only one read-only SELECT may run");
        }
        throw tokens.unexpected("SELECT");
    }

    private List<Expr> row() {
        if (!tokens.has(Trait.BARE_VALUES)) {
            return tokens.parenthesised(expressions::list);
        }
        Expr value = expressions.expression();
        return value.is(Form.ROW) ? value.operands() : List.of(value);
    }
}
