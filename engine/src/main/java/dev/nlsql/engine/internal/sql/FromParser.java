package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.From.Alias;
import dev.nlsql.engine.internal.sql.From.Join;
import dev.nlsql.engine.internal.sql.From.JoinType;
import java.util.List;
import java.util.function.Supplier;

/** Parses a {@code FROM} clause and its joins. */
record FromParser(TokenCursor tokens, ExpressionParser expressions, Supplier<Query> subquery, SourceParser sources) {
    /** Parses a {@code SELECT}, at whose end the names of its sources mean nothing any more. */
    Query inScope(Supplier<Query> select) {
        int outer = sources.names().size();
        Query query = select.get();
        sources.names().subList(outer, sources.names().size()).clear();
        return query;
    }

    List<From> clause() {
        return tokens.has(Trait.FROM_DUAL) && tokens.accept("dual") ? List.of() : tokens.list(this::item);
    }

    private From item() {
        return tokens.nested(() -> {
            Span start = tokens.peek().span();
            From item = single(false);
            while (sources.atJoin()) {
                item = sources.atLateralJoin() ? lateralJoin(start, item) : join(start, item);
            }
            return item;
        });
    }

    private From lateralJoin(Span start, From left) {
        boolean view = tokens.accept("lateral", "view");
        JoinType type = tokens.accept("outer") ? JoinType.LEFT : JoinType.CROSS;
        if (!view) {
            tokens.accept("cross");
            tokens.expect("apply");
        }
        From right = view ? lateralView() : single(true);
        return new Join(type, false, left, right, null, List.of(), null, Alias.NONE, tokens.since(start));
    }

    private From lateralView() {
        Span start = tokens.peek().span();
        Expr call = expressions.primary();
        String name = tokens.at("as") ? null : tokens.identifier();
        List<String> columns = tokens.accept("as") ? tokens.list(tokens::identifier) : List.of();
        return new From.Functions(List.of(call), false, new Alias(name, columns, List.of()), tokens.since(start));
    }

    private From join(Span start, From left) {
        if (tokens.has(Trait.MATCH_CONDITIONS) && tokens.accept("asof", "join")) {
            return matchingJoin(start, left);
        }
        boolean natural = tokens.accept("natural");
        JoinType type = tokens.accept(",") ? JoinType.INNER : joinType();
        boolean required = !natural && type != JoinType.CROSS && !tokens.has(Trait.LOOSE_JOINS);
        boolean allowed = required || (!natural && tokens.has(Trait.LOOSE_JOINS));
        // In "a JOIN b JOIN c ON x ON y", the right side is itself a join.
        From right = required ? item() : single(false);
        Expr on = null;
        List<Name> using = List.of();
        String usingAlias = null;
        if (allowed && tokens.accept("using")) {
            using = tokens.parenthesised(() -> tokens.list(this::column));
            usingAlias = tokens.accept("as") ? tokens.identifier() : null;
        } else if (required || (allowed && tokens.at("on"))) {
            tokens.expect("on");
            on = expressions.expression();
        }
        if (type == JoinType.CROSS && (on != null || !using.isEmpty())) {
            type = JoinType.INNER;
        }
        return new Join(type, natural, left, right, on, using, usingAlias, Alias.NONE, tokens.since(start));
    }

    private From matchingJoin(Span start, From left) {
        From right = single(false);
        tokens.expect("match_condition");
        Expr on = tokens.parenthesised(expressions::expression);
        if (tokens.accept("on")) {
            on = new Expr.Construct(Form.AND, false, List.of(on, expressions.expression()), tokens.since(on.span()));
        }
        return new Join(JoinType.LEFT, false, left, right, on, List.of(), null, Alias.NONE, tokens.since(start));
    }

    private Name column() {
        Span span = tokens.peek().span();
        return Name.of(tokens.identifier(), span);
    }

    private JoinType joinType() {
        tokens.accept("asof");
        JoinType type = switch (tokens.peek().value()) {
            case "left" -> JoinType.LEFT;
            case "right" -> JoinType.RIGHT;
            case "full" -> JoinType.FULL;
            case "cross" -> JoinType.CROSS;
            default -> JoinType.INNER;
        };
        tokens.acceptAny("left", "right", "full", "cross", "inner");
        if (tokens.has(Trait.SEMI_JOINS) && (type == JoinType.LEFT || type == JoinType.INNER)) {
            type = tokens.accept("semi") ? JoinType.SEMI : tokens.accept("anti") ? JoinType.ANTI : type;
        }
        tokens.accept("outer");
        tokens.expect("join");
        return type;
    }

    private From single(boolean applied) {
        Span start = tokens.peek().span();
        boolean lateral = tokens.accept("lateral") || applied;
        if (tokens.atSubquery()) {
            return sources.declared(new From.Derived(lateral, subquery.get(), sources.alias(), tokens.since(start)));
        }
        return tokens.at("(") ? parenthesisedJoin(start) : sources.declared(sources.source(start));
    }

    private From parenthesisedJoin(Span start) {
        From inside = tokens.parenthesised(this::item);
        if (!(inside instanceof Join join)) {
            if (tokens.has(Trait.LOOSE_JOINS)) {
                return inside;
            }
            throw Fault.invalid("Syntax error at " + start.position() + ": only a join or a query takes parentheses.");
        }
        Alias alias = sources.alias();
        return alias.name() == null ? join : join.withAlias(alias, tokens.since(start));
    }
}
