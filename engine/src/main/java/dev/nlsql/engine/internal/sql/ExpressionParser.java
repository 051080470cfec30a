package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Expr.Construct;
import dev.nlsql.engine.internal.sql.Query.Sort;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses operators and predicates by precedence climbing. */
final class ExpressionParser {
    private static final Set<String> QUANTIFIERS = Keywords.words("any some all");

    /** The operators that are words, each with the symbol that is nearest in meaning. */
    private static final Map<String, String> WORD_OPERATORS = Map.of("div", "/", "mod", "%", "xor", "<>");

    /** From the loosest to the tightest. */
    private enum Precedence {
        NONE,
        OR,
        XOR,
        AND,
        NOT,
        IS,
        COMPARISON,
        PREDICATE,
        OTHER_OPERATOR,
        SUM,
        PRODUCT,
        POWER,
        TIME_ZONE,
        COLLATE,
        SIGN,
        CAST
    }

    private final TokenCursor tokens;
    private final Supplier<Query> subquery;
    private final CallParser calls;
    private final PrimaryParser primaries;

    ExpressionParser(TokenCursor tokens, Supplier<Query> subquery) {
        this.tokens = tokens;
        this.subquery = subquery;
        this.calls = new CallParser(tokens, this);
        this.primaries = new PrimaryParser(tokens, this, calls);
    }

    Expr expression() {
        return tighterThan(Precedence.NONE);
    }

    /** An expression that stops before a comparison or predicate, such as the {@code IN} of {@code position}. */
    Expr term() {
        return tighterThan(Precedence.PREDICATE);
    }

    Expr primary() {
        return primaries.primary();
    }

    boolean atCall() {
        return calls.atCall();
    }

    Window window() {
        return calls.window();
    }

    List<Expr> list() {
        return tokens.list(this::expression);
    }

    Expr subquery() {
        Span start = tokens.peek().span();
        return new Expr.Subquery(subquery.get(), tokens.since(start));
    }

    /** Parses the keys of an {@code ORDER BY}, if one comes next. */
    List<Sort> orderBy() {
        return tokens.accept("order", "by") ? tokens.list(this::sort) : List.of();
    }

    private Sort sort() {
        boolean all = tokens.has(Trait.BY_ALL) && tokens.at("all");
        Expr key = all ? new Expr.Literal(tokens.next().span()) : expression();
        Name using = tokens.accept("using") ? symbol() : null;
        boolean descending = using != null ? using.last().equals(">") : !tokens.accept("asc") && tokens.accept("desc");
        if (tokens.accept("nulls")) {
            tokens.expectAny("first", "last");
        }
        return new Sort(key, descending, using);
    }

    private Expr tighterThan(Precedence floor) {
        return tokens.nested(() -> {
            Span start = tokens.peek().span();
            Expr left = prefix(start);
            for (Precedence level = nextPrecedence(); level.compareTo(floor) > 0; level = nextPrecedence()) {
                left = infix(start, left, level);
            }
            return left;
        });
    }

    private Expr prefix(Span start) {
        if (tokens.accept("not")) {
            return new Construct(Form.NOT, false, List.of(tighterThan(Precedence.NOT)), tokens.since(start));
        }
        if (tokens.atOperator(0, "binary") && tokens.accept("binary")) {
            return new Expr.Cast(tighterThan(Precedence.SIGN), Name.of("binary", start), tokens.since(start));
        }
        Precedence level = nextPrecedence();
        if (level == Precedence.SUM || level == Precedence.OTHER_OPERATOR) {
            Name symbol = symbol();
            Expr operand = tighterThan(level == Precedence.SUM ? Precedence.SIGN : level);
            return new Expr.Operator(symbol, List.of(operand), tokens.since(start));
        }
        return primary();
    }

    private Precedence nextPrecedence() {
        int ahead = tokens.at("not") ? 1 : 0;
        Token token = tokens.peek(ahead);
        boolean isOperator = tokens.atOperator(ahead, token.value());
        Precedence level = token.kind() == Kind.QUOTED_NAME
                ? Precedence.NONE
                : switch (token.value()) {
                    case "or" -> Precedence.OR;
                    case "and" -> Precedence.AND;
                    case "is", "isnull", "notnull" -> Precedence.IS;
                    case "=", "<>", "<", "<=", ">", ">=" -> Precedence.COMPARISON;
                    case "between", "in", "like", "ilike", "overlaps" -> Precedence.PREDICATE;
                    case "glob", "regexp", "rlike", "match" -> isOperator ? Precedence.PREDICATE : Precedence.NONE;
                    case "xor" -> isOperator ? Precedence.XOR : Precedence.NONE;
                    case "div", "mod" -> isOperator ? Precedence.PRODUCT : Precedence.NONE;
                    case "similar" ->
                        tokens.at("similar", "to") || tokens.at("not") ? Precedence.PREDICATE : Precedence.NONE;
                    case "operator" -> tokens.at("operator", "(") ? Precedence.OTHER_OPERATOR : Precedence.NONE;
                    case "+", "-" -> Precedence.SUM;
                    case "*", "/", "%" -> Precedence.PRODUCT;
                    case "^" -> Precedence.POWER;
                    case "at" ->
                        tokens.at("at", "time") || tokens.at("at", "local") ? Precedence.TIME_ZONE : Precedence.NONE;
                    case "collate" -> Precedence.COLLATE;
                    case "::" -> Precedence.CAST;
                    default -> token.kind() == Kind.OPERATOR ? Precedence.OTHER_OPERATOR : Precedence.NONE;
                };
        if (tokens.at("not", "null") && tokens.has(Trait.POSTFIX_NOT_NULL)) {
            return Precedence.IS;
        }
        return tokens.at("not") && level != Precedence.PREDICATE ? Precedence.NONE : level;
    }

    private Expr infix(Span start, Expr left, Precedence level) {
        return switch (level) {
            case OR -> junction(start, left, Form.OR, level);
            case AND -> junction(start, left, Form.AND, level);
            case IS -> testPredicate(start, left);
            case PREDICATE -> predicate(start, left);
            case TIME_ZONE -> {
                Name function = Name.of("timezone", tokens.next().span());
                boolean zoned = tokens.accept("time", "zone");
                if (!zoned) {
                    tokens.expect("local");
                }
                List<Expr> arguments = zoned ? List.of(tighterThan(level), left) : List.of(left);
                yield Expr.Call.plain(function, arguments, tokens.since(start));
            }
            case COLLATE -> {
                tokens.next();
                if (tokens.peek().kind() == Kind.STRING) {
                    tokens.next();
                } else {
                    tokens.name();
                }
                yield new Construct(Form.COLLATE, false, List.of(left), tokens.since(start));
            }
            case CAST -> {
                tokens.next();
                yield TypeParser.cast(left, TypeParser.types(tokens), tokens.since(start));
            }
            default -> new Expr.Operator(symbol(), List.of(left, rightSide(level)), tokens.since(start));
        };
    }

    /** A run of {@code AND} or {@code OR} makes one node, so that a long one is not a deep tree. */
    private Expr junction(Span start, Expr first, Form form, Precedence level) {
        List<Expr> operands = new ArrayList<>(List.of(first));
        while (nextPrecedence() == level) {
            tokens.next();
            operands.add(tighterThan(level));
        }
        return new Construct(form, false, operands, tokens.since(start));
    }

    private Expr testPredicate(Span start, Expr value) {
        Token keyword = tokens.next();
        boolean negated = keyword.is("notnull")
                || (keyword.is("not") && tokens.accept("null"))
                || (keyword.is("is") && tokens.accept("not"));
        if (!keyword.is("is") || tokens.accept("null")) {
            return new Construct(Form.IS_NULL, negated, List.of(value), tokens.since(start));
        }
        if (tokens.accept("distinct", "from")) {
            return new Construct(
                    Form.IS_DISTINCT, negated, List.of(value, tighterThan(Precedence.IS)), tokens.since(start));
        }
        if (tokens.has(Trait.IS_OPERATOR) && !tokens.at("true") && !tokens.at("false")) {
            return new Construct(
                    Form.IS_DISTINCT, !negated, List.of(value, tighterThan(Precedence.IS)), tokens.since(start));
        }
        if (tokens.accept("json")) {
            tokens.acceptAny("value", "scalar", "array", "object");
        } else {
            tokens.acceptAny("nfc", "nfd", "nfkc", "nfkd");
            tokens.expectAny("null", "true", "false", "unknown", "normalized");
        }
        return new Construct(Form.IS, negated, List.of(value), tokens.since(start));
    }

    private Expr predicate(Span start, Expr value) {
        boolean negated = tokens.accept("not");
        Token keyword = tokens.next();
        List<Expr> operands = new ArrayList<>(List.of(value));
        switch (keyword.value()) {
            case "overlaps" -> {
                operands.add(term());
                return Expr.Call.plain(Name.of("overlaps", keyword.span()), operands, tokens.since(start));
            }
            case "match" -> {
                operands.add(term());
                Expr match = new Expr.Operator(Name.of("match", keyword.span()), operands, tokens.since(start));
                return negated ? new Construct(Form.NOT, false, List.of(match), match.span()) : match;
            }
            case "in" -> operands.addAll(inOperands());
            case "between" -> {
                tokens.acceptAny("symmetric", "asymmetric");
                operands.add(term());
                tokens.expect("and");
                operands.add(term());
            }
            default -> {
                if (keyword.is("similar")) {
                    tokens.expect("to");
                }
                operands.add(rightSide(Precedence.PREDICATE));
                if (tokens.accept("escape")) {
                    operands.add(term());
                }
            }
        }
        Form form = switch (keyword.value()) {
            case "glob", "regexp", "rlike" -> Form.SIMILAR;
            default -> Form.valueOf(keyword.value().toUpperCase(Locale.ROOT));
        };
        return new Construct(form, negated, operands, tokens.since(start));
    }

    /** Parses what follows {@code IN}. SQLite also takes a table's name there, which is not accepted. */
    private List<Expr> inOperands() {
        if (tokens.atSubquery()) {
            return List.of(subquery());
        }
        boolean collection = tokens.has(Trait.LIST_LITERALS) && !tokens.at("(");
        return collection ? List.of(term()) : tokens.parenthesised(this::list);
    }

    private Expr rightSide(Precedence level) {
        if (!tokens.atAny(QUANTIFIERS) || !tokens.peek(1).is("(")) {
            return tighterThan(level);
        }
        Token quantifier = tokens.next();
        List<Expr> values = tokens.atSubquery() ? List.of(subquery()) : tokens.parenthesised(this::list);
        return new Construct(
                quantifier.is("all") ? Form.ALL : Form.ANY, false, values, tokens.since(quantifier.span()));
    }

    private Name symbol() {
        Span start = tokens.peek().span();
        if (tokens.atAny(WORD_OPERATORS.keySet())) {
            return Name.of(WORD_OPERATORS.getOrDefault(tokens.next().value(), ""), start);
        }
        if (!tokens.accept("operator", "(")) {
            return bareSymbol(start, null);
        }
        String schema = tokens.peek().isName() ? tokens.identifier() : null;
        tokens.accept(".");
        Name symbol = bareSymbol(start, schema);
        tokens.expect(")");
        return symbol;
    }

    private Name bareSymbol(Span start, @Nullable String schema) {
        if (tokens.peek().kind() != Kind.OPERATOR) {
            throw tokens.unexpected("an operator");
        }
        Token symbol = tokens.next();
        return schema == null
                ? Name.of(symbol.value(), symbol.span())
                : new Name(List.of(schema, symbol.value()), List.of(start, symbol.span()));
    }
}
