package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Query.Item;
import dev.nlsql.engine.internal.sql.Query.Select;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses {@code SELECT} and its clauses, up to but without {@code ORDER BY}. */
record SelectParser(TokenCursor tokens, ExpressionParser expressions, FromParser sources) {

    Query select() {
        return sources.inScope(this::clauses);
    }

    private Query clauses() {
        Span start = tokens.peek().span();
        List<From> from = tokens.accept("from") ? sources.clause() : List.of();
        boolean listed = tokens.accept("select");
        List<Expr> distinctOn = tokens.accept("distinct", "on") ? tokens.parenthesised(expressions::list) : List.of();
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        if (tokens.has(Trait.STRUCT_CALLS)) {
            tokens.accept("as", "struct");
        }
        Expr top = tokens.has(Trait.TOP) && tokens.accept("top") ? topCount() : null;
        boolean ties = top != null && tokens.accept("with", "ties");
        distinct |= top != null && tokens.accept("distinct");
        List<Item> items = listed ? items() : List.of(new Item(new Expr.Star(null, start), null));
        if (tokens.at("into")) {
            throw tokens.refusal("INTO", "it would create a table");
        }
        if (from.isEmpty() && tokens.accept("from")) {
            from = sources.clause();
        }
        Expr where = tokens.accept("where") ? expressions.expression() : null;
        List<Expr> groupBy = tokens.accept("group", "by") ? groupKeys() : List.of();
        Expr having = tokens.accept("having") ? expressions.expression() : null;
        Expr qualify = qualify();
        Map<String, Window> windows = windows();
        qualify = qualify == null ? qualify() : qualify;
        Select select = new Select(distinct, distinctOn, items, from, where, groupBy, having, qualify, windows);
        return new Query(List.of(), false, select, List.of(), top, ties, null, tokens.since(start));
    }

    /** A share of the rows is kept as an operation, so that no later step takes it for a number of them. */
    private Expr topCount() {
        Span start = tokens.peek().span();
        Expr count = tokens.at("(") ? tokens.parenthesised(expressions::expression) : tokens.number();
        return tokens.accept("percent")
                ? new Expr.Operator(Name.of("%", start), List.of(count), tokens.since(start))
                : count;
    }

    private List<Item> items() {
        return tokens.has(Trait.EMPTY_SELECT_LISTS) && tokens.atEndOfList() ? List.of() : tokens.list(this::item);
    }

    private List<Expr> groupKeys() {
        Span start = tokens.peek().span();
        if (tokens.has(Trait.BY_ALL) && tokens.accept("all")) {
            return List.of(new Expr.Literal(start));
        }
        tokens.acceptAny("all", "distinct");
        List<Expr> keys = tokens.list(this::groupKey);
        return tokens.has(Trait.WITH_ROLLUP) && (tokens.accept("with", "rollup") || tokens.accept("with", "cube"))
                ? List.of(new Expr.Construct(Form.GROUPING_SETS, false, keys, tokens.since(start)))
                : keys;
    }

    private Item item() {
        if ((tokens.peek(1).is("=") && tokens.has(Trait.ASSIGNED_ALIASES) && (tokens.atIdentifier() || atStringAlias()))
                || (tokens.peek(1).is(":") && tokens.has(Trait.PREFIX_ALIASES))) {
            String alias = aliasName();
            tokens.next();
            return new Item(expressions.expression(), alias);
        }
        Expr value = tokens.at("*") ? new Expr.Star(null, tokens.next().span()) : expressions.expression();
        if (value instanceof Expr.Star plain) {
            Expr.Star star = modified(plain);
            return new Item(star, star.table() == null || !star.isPlain() ? null : alias());
        }
        return new Item(value, alias());
    }

    private Expr.Star modified(Expr.Star star) {
        List<String> excluded = List.of();
        if (acceptExclusion()) {
            excluded = tokens.at("(")
                    ? tokens.parenthesised(() -> tokens.list(tokens::identifier))
                    : List.of(tokens.identifier());
        }
        List<Item> replaced = tokens.has(Trait.STAR_REPLACE) && tokens.accept("replace")
                ? tokens.parenthesised(() -> tokens.list(this::replacement))
                : List.of();
        return excluded.isEmpty() && replaced.isEmpty()
                ? star
                : new Expr.Star(star.table(), excluded, replaced, tokens.since(star.span()));
    }

    private Item replacement() {
        Expr value = expressions.expression();
        tokens.expect("as");
        return new Item(value, tokens.identifier());
    }

    private boolean acceptExclusion() {
        if (tokens.has(Trait.STAR_EXCEPT)
                && tokens.at("except", "(")
                && tokens.peek(2).isName()) {
            return (tokens.peek(3).is(",") || tokens.peek(3).is(")")) && tokens.accept("except");
        }
        return tokens.has(Trait.STAR_EXCLUDE) && tokens.accept("exclude");
    }

    private @Nullable String alias() {
        // In some databases a reserved word would start the next statement.
        boolean name = tokens.has(Trait.RESERVED_ALIASES) ? tokens.peek().isName() : tokens.atIdentifier();
        return tokens.accept("as") || atStringAlias() || (name && !tokens.atEndOfList()) ? aliasName() : null;
    }

    private boolean atStringAlias() {
        return tokens.has(Trait.STRING_ALIASES) && tokens.peek().span().text().startsWith("'");
    }

    private String aliasName() {
        if (!atStringAlias()) {
            return tokens.label();
        }
        String quoted = tokens.next().value();
        return tokens.grammar()
                .lookupKey(quoted.substring(1, quoted.length() - 1).replace("''", "'"));
    }

    private Expr groupKey() {
        Span start = tokens.peek().span();
        if (tokens.accept("(", ")")) {
            return new Expr.Construct(Form.GROUPING_SETS, false, List.of(), tokens.since(start));
        }
        if (tokens.accept("grouping", "sets") || (tokens.peek(1).is("(") && tokens.acceptAny("rollup", "cube"))) {
            List<Expr> keys = tokens.nested(() -> tokens.parenthesised(() -> tokens.list(this::groupKey)));
            return new Expr.Construct(Form.GROUPING_SETS, false, keys, tokens.since(start));
        }
        return expressions.expression();
    }

    private @Nullable Expr qualify() {
        return tokens.has(Trait.QUALIFY) && tokens.accept("qualify") ? expressions.expression() : null;
    }

    private Map<String, Window> windows() {
        Map<String, Window> windows = new LinkedHashMap<>();
        for (boolean more = tokens.accept("window"); more; more = tokens.accept(",")) {
            Span start = tokens.peek().span();
            String name = tokens.identifier();
            tokens.expect("as");
            if (windows.put(name, expressions.window()) != null) {
                throw Fault.invalid("Window " + Name.of(name, start).describe() + " is defined twice; rename one.");
            }
        }
        return windows;
    }
}
