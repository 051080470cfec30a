package dev.nlsql.engine.internal.sql;

import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** Recognises what SQL may say before it is compiled, and no warehouse knows. */
public final class Shorthand {
    private Shorthand() {}

    public static boolean isAny(Expr expression) {
        return isMeasure(expression)
                || isMetricTime(expression)
                || periodPhrase(expression).isPresent()
                || periodUnit(expression).isPresent();
    }

    /** The name in {@code MEASURE(name)}. */
    public static Optional<String> metricName(Expr expression) {
        if (!isCall(expression, "measure", 1)) {
            return Optional.empty();
        }
        Expr name = expression.operands().get(0);
        return Optional.of(
                name instanceof Expr.Reference reference ? reference.name().last() : unquoted(name));
    }

    public static boolean isMeasure(Expr expression) {
        return isCall(expression, "measure", 1);
    }

    /** The phrase in {@code DURING(time, 'last month')}. */
    public static Optional<String> periodPhrase(Expr expression) {
        return isCall(expression, "during", 2)
                ? Optional.of(unquoted(expression.operands().get(1)))
                : Optional.empty();
    }

    /** The unit in {@code PERIOD_START(time, 'month')}. */
    public static Optional<String> periodUnit(Expr expression) {
        return isCall(expression, "period_start", 2)
                ? Optional.of(unquoted(expression.operands().get(1)))
                : Optional.empty();
    }

    public static boolean isMetricTime(Expr expression) {
        return expression instanceof Expr.Reference reference
                && reference.name().last().equalsIgnoreCase("metric_time");
    }

    private static boolean isCall(Expr expression, String name, int arguments) {
        return expression instanceof Expr.Call call
                && call.name().qualifier() == null
                && (call.name().last().equals(name) || call.name().last().equals("nlsql_" + name))
                && call.arguments().size() == arguments;
    }

    private static String unquoted(Expr text) {
        String written = text.span().text();
        return StringUtils.unwrap(written, written.startsWith("'") ? '\'' : '"');
    }
}
