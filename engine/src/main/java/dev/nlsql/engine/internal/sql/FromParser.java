package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.From.Alias;
import dev.nlsql.engine.internal.sql.From.Join;
import dev.nlsql.engine.internal.sql.From.JoinType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/** Parses the items of a {@code FROM} clause. */
record FromParser(TokenCursor tokens, ExpressionParser expressions, Supplier<Query> subquery) {
    private static final Set<String> JOINS = Keywords.words("join inner left right full cross natural");

    /** These words are not reserved in every dialect, but are never an alias without {@code AS}. */
    private static final Set<String> AFTER_ITEM =
            Keywords.words("join inner left right full cross natural limit offset fetch window tablesample");

    List<From> clause() {
        return tokens.has(Trait.FROM_DUAL) && tokens.accept("dual") ? List.of() : tokens.list(this::item);
    }

    private From item() {
        return tokens.nested(() -> {
            Span start = tokens.peek().span();
            From item = single(false);
            while (atJoin() || atLateralJoin()) {
                item = atLateralJoin() ? lateralJoin(start, item) : join(start, item);
            }
            return item;
        });
    }

    private boolean atJoin() {
        return tokens.atAny(JOINS)
                || (tokens.at(",") && tokens.has(Trait.COMMA_IS_JOIN))
                || (tokens.at("asof") && tokens.has(Trait.ASOF_JOINS))
                || (tokens.has(Trait.SEMI_JOINS) && (tokens.at("semi", "join") || tokens.at("anti", "join")));
    }

    private boolean atLateralJoin() {
        return (tokens.has(Trait.LATERAL_VIEWS) && tokens.at("lateral", "view"))
                || (tokens.has(Trait.APPLY_JOINS) && (tokens.at("cross", "apply") || tokens.at("outer", "apply")));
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
            return new From.Derived(lateral, subquery.get(), alias(), tokens.since(start));
        }
        if (tokens.at("(")) {
            return parenthesisedJoin(start);
        }
        if (tokens.accept("rows", "from")) {
            return functions(start, tokens.parenthesised(() -> tokens.list(expressions::primary)));
        }
        if (tokens.has(Trait.TABLE_CALLS) && tokens.accept("table")) {
            return functions(start, List.of(tokens.parenthesised(expressions::primary)));
        }
        if (expressions.atCall()) {
            return functions(start, List.of(expressions.primary()));
        }
        if (tokens.has(Trait.FILE_TABLES) && tokens.peek().kind() == Token.Kind.STRING) {
            throw tokens.refusal("The file", "read the tables in scope");
        }
        boolean only = tokens.has(Trait.TABLE_INHERITANCE) && tokens.accept("only");
        Name name = only && tokens.at("(") ? tokens.parenthesised(this::table) : table();
        if (tokens.has(Trait.TABLE_INHERITANCE)) {
            tokens.accept("*");
        }
        List<Expr> sample = new ArrayList<>(tokens.has(Trait.SIZED_SAMPLES) ? sample() : List.of());
        Alias alias = alias();
        if (tokens.has(Trait.TABLE_OPTIONS) && !alias.columns().isEmpty()) {
            throw Fault.notAllowed("A list in parentheses after the table", start, "leave it out");
        }
        sample.addAll(sample());
        if (tokens.has(Trait.TABLE_HINTS) && tokens.accept("with", "(")) {
            if (!tokens.acceptAny("nolock", "readuncommitted", "readcommitted", "noexpand") || !tokens.accept(")")) {
                throw tokens.refusal("The table hint", "leave it out");
            }
        }
        return new From.Named(name, alias, sample, tokens.since(start));
    }

    private Name table() {
        if (!tokens.atIdentifier()) {
            throw tokens.unexpected("a name");
        }
        return tokens.name();
    }

    private From parenthesisedJoin(Span start) {
        From inside = tokens.parenthesised(this::item);
        if (!(inside instanceof Join join)) {
            if (tokens.has(Trait.LOOSE_JOINS)) {
                return inside;
            }
            throw Fault.invalid("Syntax error at " + start.position() + ": only a join or a query takes parentheses.");
        }
        Alias alias = alias();
        return alias.name() == null ? join : join.withAlias(alias, tokens.since(start));
    }

    private From functions(Span start, List<Expr> calls) {
        boolean ordinality = tokens.accept("with", "ordinality");
        Alias alias = alias();
        if (tokens.has(Trait.ELEMENT_ALIASES)) {
            List<String> columns = new ArrayList<>(List.of(Objects.requireNonNullElse(alias.name(), "unnest")));
            if (tokens.accept("with", "offset")) {
                columns.add(Objects.requireNonNullElse(alias().name(), "offset"));
            }
            alias = new Alias(alias.name(), columns, List.of());
        }
        return new From.Functions(calls, ordinality, alias, tokens.since(start));
    }

    private List<Expr> sample() {
        boolean sized = tokens.has(Trait.SIZED_SAMPLES);
        if (!tokens.accept("tablesample")
                && !(atSample() && (tokens.accept("using", "sample") || tokens.accept("sample")))) {
            return List.of();
        }
        List<Expr> sample = new ArrayList<>(List.of(sized ? sampleSize() : expressions.primary()));
        if (tokens.accept("repeatable") || (sized && tokens.accept("seed"))) {
            sample.add(tokens.parenthesised(expressions::expression));
        }
        return sample;
    }

    private boolean atSample() {
        return tokens.has(Trait.SIZED_SAMPLES)
                && (tokens.at("using", "sample") || (tokens.at("sample") && !tokens.atIdentifier()));
    }

    private Expr sampleSize() {
        tokens.acceptAny("bernoulli", "system", "reservoir", "row", "block");
        boolean enclosed = tokens.accept("(");
        Expr size = tokens.number();
        tokens.acceptAny("%", "percent", "rows");
        if (enclosed) {
            tokens.expect(")");
        }
        return size;
    }

    private Alias alias() {
        if (!tokens.accept("as")
                && (!tokens.atIdentifier()
                        || tokens.atAny(AFTER_ITEM)
                        || atJoin()
                        || atLateralJoin()
                        || tokens.atEndOfList())) {
            return Alias.NONE;
        }
        String name = tokens.at("(") ? null : tokens.identifier();
        List<String> columns = new ArrayList<>();
        List<Name> types = new ArrayList<>();
        if (tokens.accept("(")) {
            do {
                columns.add(tokens.identifier());
                if (tokens.peek().isName()) {
                    types.addAll(TypeParser.types(tokens));
                }
            } while (tokens.accept(","));
            tokens.expect(")");
        }
        return new Alias(name, columns, types);
    }
}
