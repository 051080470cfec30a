package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Copies an expression's text with some of its parts replaced, so that the warehouse's own syntax survives. */
final class ExpressionText {
    private ExpressionText() {}

    /** Returns its text with each direct operand rewritten. */
    static String withOperands(Expr expression, Function<Expr, String> rewrite) {
        return Edit.apply(
                expression.span(),
                expression.operands().stream().map(operand -> new Edit(operand.span(), rewrite.apply(operand))));
    }

    /** Indents each line but the first. A line break within a string or a name is part of it, and stays as it is. */
    static String indent(String sql, int levels, Dialect dialect) {
        if (levels == 0 || !sql.contains("\n")) {
            return sql;
        }
        String lineStart = "\n" + "  ".repeat(levels);
        StringBuilder text = new StringBuilder();
        int copied = 0;
        for (Token token : dialect.lex(sql)) {
            text.append(sql.substring(copied, token.span().start()).replace("\n", lineStart))
                    .append(token.span().text());
            copied = token.span().end();
        }
        return text.append(sql, copied, sql.length()).toString();
    }

    /** Writes an entry of a select list, with an alias unless it is a column of that name. */
    static String named(String sql, String name) {
        return isColumnCalled(sql, name) ? sql : sql + " AS " + name;
    }

    static boolean isColumnCalled(String sql, String name) {
        return sql.endsWith("." + name)
                && CharMatcher.anyOf(" \t\n(:+-*/%|").matchesNoneOf(sql)
                && sql.indexOf('.') == sql.lastIndexOf('.');
    }

    /** Writes a select list, given the name of each expression. */
    static String selectList(Map<String, String> names) {
        return names.entrySet().stream()
                .map(entry -> named(entry.getKey(), entry.getValue()))
                .collect(joining(", "));
    }

    /** Puts the SQL that was written for an expression in parentheses, unless it is one operand already. */
    static String asOperand(Expr expression, String sql) {
        boolean open = expression instanceof Expr.Operator
                || (expression instanceof Expr.Construct construct && !isClosed(construct.form()))
                || expression.isCall("timezone", "overlaps");
        return open ? "(" + sql + ")" : sql;
    }

    private static boolean isClosed(Form form) {
        return switch (form) {
            case CASE, COALESCE, NULLIF, GREATEST, LEAST, GROUPING -> true;
            default -> false;
        };
    }

    /**
     * Writes a division so that it keeps its fraction, and is NULL where the divisor is 0. Multiplying, unlike a cast, also
     * serves a dividend that is an interval or money.
     */
    static String division(Expr.Operator division, Function<Expr, String> rewrite, TypeRules rules) {
        Expr dividend = division.operand(0);
        Expr divisor = division.operand(1);
        String factor = rules.quotientFactor();
        boolean fractional = factor.equals("* 1.0 ") && (hasDecimalFactor(dividend) || hasDecimalFactor(divisor));
        boolean guarded = divisor.is(Form.NULLIF) || divisor.span().text().matches("[0.]*[1-9][\\d.]*");
        String below = rewrite.apply(divisor);
        return Edit.apply(
                division.span(),
                Stream.of(
                        new Edit(dividend.span(), rewrite.apply(dividend)),
                        Edit.before(division.symbol().span(), fractional ? "" : factor),
                        new Edit(divisor.span(), guarded ? below : "NULLIF(" + below + ", 0)")));
    }

    private static boolean hasDecimalFactor(Expr value) {
        return value.span().text().matches("\\d*\\.\\d+")
                || (value.binarySymbol().equals("*")
                        && value.operands().stream().anyMatch(ExpressionText::hasDecimalFactor));
    }

    /** MariaDB's {@code DIV} is not one, since it asks for a whole number. */
    static boolean isDivision(Expr expression) {
        return expression instanceof Expr.Operator operator
                && operator.operands().size() == 2
                && operator.symbol().span().text().equals("/");
    }
}
