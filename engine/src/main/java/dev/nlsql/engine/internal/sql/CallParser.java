package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Expr.Call;
import dev.nlsql.engine.internal.sql.Query.Sort;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Parses calls: ordinary ones, those with keywords between their arguments, and their windows. */
record CallParser(TokenCursor tokens, ExpressionParser expressions) {
    private static final Set<String> KEYWORD_CALLS =
            Keywords.words("extract position substring substr overlay trim normalize");
    private static final Set<String> WINDOW_CLAUSES = Keywords.words("partition range rows groups");

    boolean atCall() {
        Token first = tokens.peek();
        boolean reserved =
                first.kind() == Kind.WORD && tokens.grammar().reserved().contains(first.value());
        return tokens.peek(tokens.distancePastName()).is("(") && first.isName() && !reserved;
    }

    Expr call() {
        Span start = tokens.peek().span();
        if (tokens.atAny(KEYWORD_CALLS) && tokens.peek(1).is("(")) {
            return keywordCall(start);
        }
        if (tokens.at("approximate") && tokens.peek(1).isName()) {
            tokens.next();
        }
        Name name = tokens.name();
        tokens.expect("(");
        boolean distinct = !tokens.accept("all") && tokens.accept("distinct");
        List<Expr> arguments = arguments(name);
        nullTreatment();
        List<Sort> order = new ArrayList<>();
        if (tokens.has(Trait.HAVING_IN_CALLS) && (tokens.accept("having", "max") || tokens.accept("having", "min"))) {
            order.add(new Sort(expressions.expression(), false, null));
        }
        order.addAll(expressions.orderBy());
        if (tokens.has(Trait.GROUP_CONCAT_CLAUSES) && tokens.accept("separator")) {
            arguments.add(expressions.primary());
        }
        if (tokens.has(Trait.GROUP_CONCAT_CLAUSES) && tokens.accept("limit")) {
            arguments.add(expressions.primary());
        }
        nullTreatment();
        tokens.expect(")");
        nullTreatment();
        if (tokens.accept("within", "group")) {
            order.addAll(tokens.parenthesised(expressions::orderBy));
        }
        Expr filter = null;
        if (tokens.accept("filter", "(")) {
            tokens.accept("where");
            filter = expressions.expression();
            tokens.expect(")");
        }
        Window over = null;
        if (tokens.accept("over")) {
            over = tokens.at("(") ? window() : new Window(tokens.identifier(), List.of(), List.of(), List.of(), null);
        }
        List<Expr> keys = refuseUsing(order).stream().map(Sort::key).toList();
        return new Call(name, distinct, arguments, keys, filter, over, tokens.since(start));
    }

    /** Only {@code count} takes a star, since some databases pass every column to any other function. */
    private List<Expr> arguments(Name function) {
        List<Expr> arguments = new ArrayList<>();
        if (tokens.at(")")
                || ((tokens.has(Trait.SERVER_RESOLVES) || function.last().matches("count(_big)?"))
                        && tokens.accept("*"))) {
            return arguments;
        }
        do {
            boolean part = tokens.peek().kind() == Kind.WORD
                    && function.qualifier() == null
                    && tokens.grammar()
                            .isDatePart(
                                    function.last(),
                                    arguments.size(),
                                    tokens.peek().value());
            arguments.add(part && !tokens.peek(1).is(".") ? datePart() : argument());
            if (tokens.has(Trait.STRUCT_CALLS) && function.last().equals("struct") && tokens.accept("as")) {
                tokens.label();
            }
        } while (tokens.acceptComma());
        return arguments;
    }

    /** A week may name its first day, as in {@code WEEK(MONDAY)}. */
    private Expr datePart() {
        Token part = tokens.next();
        if (part.is("week") && tokens.accept("(")) {
            tokens.expectAny("sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday");
            tokens.expect(")");
        }
        return new Expr.Literal(tokens.since(part.span()));
    }

    private void nullTreatment() {
        if (!tokens.accept("ignore", "nulls")) {
            tokens.accept("respect", "nulls");
        }
    }

    private boolean atLambda() {
        boolean names =
                tokens.atIdentifier() || (tokens.at("(") && tokens.peek(2).is(",")) || tokens.distancePastGroup(0) == 3;
        Token after = tokens.peek(Math.max(1, tokens.distancePastGroup(0)));
        return tokens.has(Trait.LAMBDAS)
                && ((tokens.at("lambda") && !tokens.atIdentifier()) || (names && after.is("->")));
    }

    private Expr lambda() {
        Span start = tokens.peek().span();
        boolean keyword = !tokens.atIdentifier() && tokens.accept("lambda");
        Supplier<List<Expr>> parameters = () -> tokens.list(() -> {
            Span span = tokens.peek().span();
            return new Expr.Reference(Name.of(tokens.identifier(), span), span);
        });
        List<Expr> operands = new ArrayList<>(tokens.at("(") ? tokens.parenthesised(parameters) : parameters.get());
        tokens.expect(keyword ? ":" : "->");
        operands.add(expressions.expression());
        return new Expr.Construct(Form.LAMBDA, false, operands, tokens.since(start));
    }

    private Expr argument() {
        if (atLambda()) {
            return lambda();
        }
        if (tokens.has(Trait.VARIADIC_ARGUMENTS)) {
            tokens.accept("variadic");
        }
        if (tokens.peek().isName() && (tokens.peek(1).is("=>") || tokens.peek(1).is(":="))) {
            tokens.next();
            tokens.next();
        }
        return expressions.expression();
    }

    private Expr keywordCall(Span start) {
        String function = tokens.next().value();
        tokens.expect("(");
        List<Expr> arguments = new ArrayList<>();
        switch (function) {
            case "extract" -> {
                if (!tokens.peek().isName() && tokens.peek().kind() != Kind.STRING) {
                    throw tokens.unexpected("a field such as YEAR");
                }
                arguments.add(datePart());
                tokens.expectAny("from", ",");
                arguments.add(expressions.expression());
            }
            case "position" -> {
                arguments.add(expressions.term());
                tokens.expectAny("in", ",");
                arguments.addAll(tokens.list(expressions::term));
            }
            case "normalize" -> {
                arguments.add(expressions.expression());
                if (tokens.accept(",")) {
                    tokens.expectAny("nfc", "nfd", "nfkc", "nfkd");
                }
            }
            default -> {
                if (function.equals("trim")) {
                    function = tokens.at("leading")
                            ? "ltrim"
                            : tokens.at("trailing") ? "rtrim" : tokens.has(Trait.TRIM_CALLS_BTRIM) ? "btrim" : "trim";
                    tokens.acceptAny("leading", "trailing", "both");
                    tokens.accept("from");
                }
                do {
                    arguments.add(argument());
                } while (tokens.acceptAny(",", "from", "for", "placing", "similar", "escape"));
            }
        }
        tokens.expect(")");
        return Call.plain(Name.of(function, start), arguments, tokens.since(start));
    }

    Window window() {
        tokens.expect("(");
        String base = tokens.atIdentifier() && !tokens.atAny(WINDOW_CLAUSES) ? tokens.identifier() : null;
        List<Expr> partition = tokens.accept("partition", "by") ? expressions.list() : List.of();
        List<Sort> order = refuseUsing(expressions.orderBy());
        List<Expr> bounds = new ArrayList<>();
        Span start = tokens.peek().span();
        boolean framed = tokens.acceptAny("range", "rows", "groups");
        if (framed) {
            if (tokens.accept("between")) {
                frameBound(bounds);
                tokens.expect("and");
            }
            frameBound(bounds);
            if (tokens.accept("exclude") && !tokens.accept("current", "row") && !tokens.accept("no", "others")) {
                tokens.expectAny("group", "ties");
            }
        }
        Span frame = framed ? tokens.since(start) : null;
        tokens.expect(")");
        return new Window(base, partition, order, bounds, frame);
    }

    private void frameBound(List<Expr> bounds) {
        if (tokens.accept("current", "row")) {
            return;
        }
        if (!tokens.accept("unbounded")) {
            bounds.add(expressions.term());
        }
        tokens.expectAny("preceding", "following");
    }

    /** The tree has no place for the {@code USING} operator of these keys, so the guard could not check it. */
    private static List<Sort> refuseUsing(List<Sort> order) {
        for (Sort sort : order) {
            if (sort.using() != null) {
                throw Fault.refused("USING " + sort.using().describe() + " is not allowed here: write ASC or DESC.");
            }
        }
        return order;
    }
}
