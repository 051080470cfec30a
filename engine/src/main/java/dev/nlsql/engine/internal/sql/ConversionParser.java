package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.List;
import java.util.Set;

/** Parses what gives a value a type: casts, typed constants and intervals. */
record ConversionParser(TokenCursor tokens, ExpressionParser expressions) {
    private static final Set<String> COMMON_CONSTANTS = Keywords.words("date time timestamp interval _utf8mb4");

    boolean atConversion() {
        return atCast() || atConvert() || atCountedInterval() || atConstant();
    }

    Expr conversion() {
        Span start = tokens.peek().span();
        if (atCast()) {
            return cast(start);
        }
        if (atConvert()) {
            return convert(start);
        }
        return atCountedInterval() ? countedInterval(start) : constant(start);
    }

    private boolean atCast() {
        return tokens.peek(1).is("(")
                && (tokens.atAny(tokens.grammar().casts())
                        || (tokens.at("convert") && tokens.has(Trait.CHARACTER_SETS)));
    }

    private boolean atConvert() {
        return tokens.has(Trait.CONVERT_TYPE_FIRST) && (tokens.at("convert", "(") || tokens.at("try_convert", "("));
    }

    private Expr convert(Span start) {
        tokens.next();
        tokens.expect("(");
        List<Name> types = TypeParser.types(tokens);
        tokens.expect(",");
        Expr value = expressions.expression();
        if (tokens.accept(",")) {
            tokens.number();
        }
        tokens.expect(")");
        return TypeParser.cast(value, types, tokens.since(start));
    }

    private Expr cast(Span start) {
        boolean convert = tokens.next().is("convert");
        tokens.expect("(");
        Expr value = expressions.expression();
        List<Name> types;
        if (convert && tokens.accept("using")) {
            types = List.of(Name.of("varchar", tokens.peek().span()));
            tokens.label();
        } else {
            tokens.expect(convert ? "," : "as");
            types = TypeParser.types(tokens);
            // A pattern or a culture to read the text by.
            if (tokens.peek(1).kind() == Kind.STRING && tokens.acceptAny("format", "using")) {
                tokens.next();
            }
        }
        tokens.expect(")");
        return TypeParser.cast(value, types, tokens.since(start));
    }

    /** Whether an interval with an unquoted count comes next, as in {@code INTERVAL 3 DAY}. */
    private boolean atCountedInterval() {
        Token count = tokens.peek(1);
        return tokens.at("interval")
                && !(count.kind() == Kind.STRING && tokens.has(Trait.INTERVAL_NUMBERS))
                && (tokens.has(Trait.INTERVAL_EXPRESSIONS)
                        || (tokens.has(Trait.INTERVAL_NUMBERS) && (count.kind() == Kind.NUMBER || count.is("("))));
    }

    private Expr countedInterval(Span start) {
        tokens.next();
        Expr count = tokens.has(Trait.INTERVAL_EXPRESSIONS) ? expressions.expression() : expressions.primary();
        if (!TypeParser.intervalFields(tokens)) {
            throw tokens.unexpected("a unit such as DAY");
        }
        return new Expr.Cast(count, Name.of("interval", start), tokens.since(start));
    }

    /** Without typed constants, {@code word 'text'} is a column and its alias, unless the word is a common type. */
    private boolean atConstant() {
        boolean known = tokens.has(Trait.TYPED_CONSTANTS)
                || (tokens.atAny(COMMON_CONSTANTS) && !tokens.has(Trait.DYNAMIC_TYPES));
        return known && tokens.atIdentifier() && TypeParser.atTypedLiteral(tokens);
    }

    private Expr constant(Span start) {
        List<Name> types = tokens.accept("_utf8mb4") ? List.of(Name.of("varchar", start)) : TypeParser.types(tokens);
        if (tokens.peek().kind() != Kind.STRING) {
            throw tokens.unexpected("a string");
        }
        Expr text = new Expr.Literal(tokens.next().span());
        if (start.text().equalsIgnoreCase("interval")) {
            TypeParser.intervalFields(tokens);
        }
        return TypeParser.cast(text, types, tokens.since(start));
    }
}
