package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Expr.Construct;
import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** Parses the operands of an expression: values, names and bracketed constructs. */
record PrimaryParser(TokenCursor tokens, ExpressionParser expressions, CallParser calls) {
    private static final Set<String> CONSTANTS = Keywords.words("true false null");
    private static final Set<String> LIST_FORMS = Keywords.words("coalesce nullif greatest least row grouping");

    Expr primary() {
        Span start = tokens.peek().span();
        Expr value = unsubscripted(start);
        boolean inPath = false;
        while (tokens.at("[") || tokens.at(".") || (tokens.at(":") && tokens.has(Trait.COLON_PATHS))) {
            inPath |= tokens.at(":");
            if (tokens.at("[")) {
                value = subscript(start, value);
            } else {
                tokens.next();
                value = inPath ? key(start, value) : field(start, value);
            }
        }
        return value;
    }

    private Expr key(Span start, Expr json) {
        Expr key = new Expr.Literal(tokens.peek().span());
        tokens.label();
        return construct(Form.SUBSCRIPT, List.of(json, key), start);
    }

    private Expr unsubscripted(Span start) {
        Token token = tokens.peek();
        if (token.kind() == Kind.STRING || token.kind() == Kind.NUMBER || tokens.atAny(CONSTANTS)) {
            return new Expr.Literal(tokens.next().span());
        }
        if (tokens.atSubquery()) {
            return expressions.subquery();
        }
        if (tokens.at("(")) {
            List<Expr> values = tokens.parenthesised(expressions::list);
            return values.size() == 1 ? values.get(0) : construct(Form.ROW, values, start);
        }
        if (tokens.accept("case")) {
            return caseExpression(start);
        }
        if (tokens.has(Trait.ARRAYS) && (tokens.at("array", "(") || tokens.at("array", "["))) {
            tokens.next();
            if (tokens.at("[")) {
                return elements(start);
            }
            return construct(Form.ARRAY, tokens.atSubquery() ? List.of(expressions.subquery()) : arguments(), start);
        }
        if (tokens.has(Trait.LIST_LITERALS) && tokens.at("[")) {
            return elements(start);
        }
        if (tokens.has(Trait.ANGLED_TYPES) && (tokens.at("array", "<") || tokens.at("struct", "<"))) {
            List<Name> types = TypeParser.types(tokens);
            Expr members = tokens.at("[") ? elements(start) : construct(Form.ROW, arguments(), start);
            return TypeParser.cast(members, types, tokens.since(start));
        }
        if (tokens.at("{")) {
            return struct(start);
        }
        if (tokens.has(Trait.APPROXIMATE_AGGREGATES)
                && tokens.peek(2).is("(")
                && tokens.peek(1).isName()
                && tokens.at("approximate")) {
            return calls.call();
        }
        ConversionParser conversions = new ConversionParser(tokens, expressions);
        if (conversions.atConversion()) {
            return conversions.conversion();
        }
        if (tokens.atAny(tokens.grammar().niladic())
                && !(calls.atCall() && tokens.peek(2).kind() == Kind.STRING)) {
            tokens.next();
            if (!tokens.accept("(", ")")) {
                TypeParser.modifiers(tokens);
            }
            return Expr.Call.plain(Name.of(token.value(), start), List.of(), tokens.since(start));
        }
        if (tokens.at("exists", "(") && (tokens.atSubquery(1) || !calls.atCall() || !tokens.has(Trait.LAMBDAS))) {
            tokens.next();
            return construct(Form.EXISTS, List.of(expressions.subquery()), start);
        }
        if (tokens.peek(1).is("(") && tokens.atAny(LIST_FORMS)) {
            Form form = Form.valueOf(tokens.next().value().toUpperCase(Locale.ROOT));
            return construct(form, arguments(), start);
        }
        return callOrReference(start);
    }

    private List<Expr> arguments() {
        return tokens.accept("(", ")") ? List.of() : tokens.parenthesised(expressions::list);
    }

    private Expr callOrReference(Span start) {
        if (calls.atCall()) {
            return calls.call();
        }
        if (!tokens.atIdentifier()) {
            throw tokens.unexpected("an expression");
        }
        Name name = tokens.name();
        return tokens.accept(".", "*")
                ? new Expr.Star(name, tokens.since(start))
                : new Expr.Reference(name, name.span());
    }

    private Expr caseExpression(Span start) {
        List<Expr> operands = new ArrayList<>();
        if (!tokens.at("when")) {
            operands.add(expressions.expression());
        }
        do {
            Span branch = tokens.peek().span();
            tokens.expect("when");
            operands.add(construct(Form.WHEN, List.of(expressions.expression()), branch));
            tokens.expect("then");
            operands.add(expressions.expression());
        } while (tokens.at("when"));
        Span otherwise = tokens.peek().span();
        if (tokens.accept("else")) {
            operands.add(construct(Form.ELSE, List.of(expressions.expression()), otherwise));
        }
        tokens.expect("end");
        return construct(Form.CASE, operands, start);
    }

    private Expr elements(Span start) {
        tokens.expect("[");
        Supplier<Expr> element = () ->
                tokens.at("[") ? tokens.nested(() -> elements(tokens.peek().span())) : expressions.expression();
        List<Expr> elements = tokens.at("]") ? List.of() : tokens.list(element);
        if (elements.size() == 1 && tokens.has(Trait.LIST_COMPREHENSIONS) && tokens.accept("for")) {
            return comprehension(start, elements.get(0));
        }
        tokens.expect("]");
        return construct(Form.ARRAY, elements, start);
    }

    /** The warehouse reads it as a call with a lambda, and so does the guard. */
    private Expr comprehension(Span start, Expr value) {
        Span at = tokens.peek().span();
        Expr variable = new Expr.Reference(Name.of(tokens.identifier(), at), at);
        tokens.expect("in");
        Expr list = expressions.expression();
        if (tokens.accept("if")) {
            list = withLambda("list_filter", list, variable, expressions.expression(), at);
        }
        tokens.expect("]");
        return withLambda("list_apply", list, variable, value, start);
    }

    private Expr withLambda(String function, Expr list, Expr variable, Expr body, Span start) {
        Expr lambda = new Construct(Form.LAMBDA, false, List.of(variable, body), body.span());
        return Expr.Call.plain(Name.of(function, start), List.of(list, lambda), tokens.since(start));
    }

    private Expr struct(Span start) {
        tokens.expect("{");
        List<Expr> values = tokens.list(() -> {
            if (!tokens.peek().isName() && tokens.peek().kind() != Kind.STRING) {
                throw tokens.unexpected("a key");
            }
            tokens.next();
            tokens.expect(":");
            return expressions.expression();
        });
        tokens.expect("}");
        return construct(Form.ROW, values, start);
    }

    private Expr field(Span start, Expr row) {
        Span span = tokens.peek().span();
        boolean path = tokens.has(Trait.DOTTED_FIELDS)
                && (row instanceof Expr.Field || row.span().text().endsWith("]"));
        if (tokens.has(Trait.FIELDS_MAY_BE_CALLS) && !path) {
            throw tokens.refusal("A field of a value", "it could be a call, so select a column instead");
        }
        // As "('...').type" this is a typed literal, which the warehouse evaluates while it is still analysing.
        if (row instanceof Expr.Literal) {
            throw tokens.refusal("A field of a constant", "write CAST(... AS type)");
        }
        if (tokens.peek(1).is("(")) {
            throw Fault.invalid("Syntax error at " + span.position() + ": write a call as f(x), not as x.f().");
        }
        return new Expr.Field(row, tokens.accept("*") ? null : Name.of(tokens.label(), span), tokens.since(start));
    }

    private Expr subscript(Span start, Expr array) {
        List<Expr> operands = new ArrayList<>(List.of(array));
        tokens.expect("[");
        boolean numbered = tokens.has(Trait.NUMBERED_SUBSCRIPTS);
        if (numbered || !tokens.at(":")) {
            operands.add(numbered ? tokens.number() : expressions.expression());
        }
        if (!numbered && tokens.accept(":") && !tokens.at("]")) {
            operands.add(expressions.expression());
        }
        tokens.expect("]");
        return construct(Form.SUBSCRIPT, operands, start);
    }

    private Expr construct(Form form, List<Expr> operands, Span start) {
        return new Construct(form, false, operands, tokens.since(start));
    }
}
