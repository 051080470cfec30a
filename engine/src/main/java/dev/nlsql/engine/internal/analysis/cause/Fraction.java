package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Span;
import java.util.Optional;

/** An average or a ratio as the SQL of its two parts, which can be added up where the whole cannot. */
record Fraction(String numerator, String denominator) {
    /** Splits an expression, looking through rounding, casts and constant factors. */
    static Optional<Fraction> split(Expr value) {
        String symbol = value.binarySymbol();
        if (value instanceof Expr.Call call && call.isCall("avg", "mean") && call.over() == null && !call.distinct()) {
            String arguments = new Span(
                            call.span().sql(),
                            call.name().span().end(),
                            call.span().end())
                    .text();
            return Optional.of(new Fraction("sum" + arguments, "count" + arguments));
        } else if (value instanceof Expr.Cast
                || value.isCall("round")
                || (value.is(Form.COALESCE) && value.operands().size() == 2 && isConstant(value.operand(1)))) {
            return split(value.operand(0));
        } else if ((symbol.equals("*") || symbol.equals("/")) && isConstant(value.operand(1))) {
            return split(value.operand(0)).map(part -> part.scaled(symbol, value.operand(1)));
        } else if (symbol.equals("*") && isConstant(value.operand(0))) {
            return split(value.operand(1)).map(part -> part.scaled(symbol, value.operand(0)));
        } else if (symbol.equals("/")) {
            Expr divisor = value.operand(1).is(Form.NULLIF) ? value.operand(1).operand(0) : value.operand(1);
            return Optional.of(
                    new Fraction(value.operand(0).span().text(), divisor.span().text()));
        }
        return Optional.empty();
    }

    private static boolean isConstant(Expr value) {
        return value instanceof Expr.Literal || (value instanceof Expr.Cast && isConstant(value.operand(0)));
    }

    private Fraction scaled(String symbol, Expr factor) {
        return new Fraction(
                "(" + numerator + ") * 1.0 " + symbol + " " + factor.span().text(), denominator);
    }

    String toSelectItems() {
        return numerator + " AS numerator, " + denominator + " AS denominator";
    }
}
