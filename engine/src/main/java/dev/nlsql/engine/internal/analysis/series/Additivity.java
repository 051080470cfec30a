package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** How a measure of the whole follows from the measures of its parts. */
public enum Additivity {
    /** A sum or a count. */
    ADDITIVE,
    /** It grows with the period, but one thing may count in several parts. */
    DISTINCT_COUNT,
    AVERAGE,
    RATIO,
    /** An extreme, a median, a running total and the like. */
    OTHER,
    UNKNOWN;

    private static final Set<String> AVERAGE_WORDS = NameWords.wordSet("avg average mean");
    private static final Set<String> RATIO_WORDS = NameWords.wordSet("rate ratio pct percent percentage");
    private static final Set<String> OTHER_WORDS = NameWords.wordSet("min minimum max maximum median cumulative");

    /** Whether a period with no rows has the value 0, and a part of a period has less than the whole. */
    public boolean isTotal() {
        return this == ADDITIVE || this == DISTINCT_COUNT;
    }

    static Additivity ofLabel(String label) {
        List<String> words = NameWords.split(label);
        if (!Collections.disjoint(words, AVERAGE_WORDS)) {
            return AVERAGE;
        } else if (!Collections.disjoint(words, RATIO_WORDS)) {
            return RATIO;
        }
        return Collections.disjoint(words, OTHER_WORDS) ? UNKNOWN : OTHER;
    }

    public static Additivity ofExpression(Expr expression, Bindings bindings, Routines routines) {
        Expr value = Outputs.trace(expression, bindings);
        if (value instanceof Expr.Call call && (call.over() != null || routines.isAggregate(call))) {
            return ofAggregate(call);
        }
        List<Additivity> parts = value.operands().stream()
                .filter(operand -> !operand.is(Form.WHEN))
                .map(operand -> ofExpression(operand, bindings, routines))
                .toList();
        List<Additivity> known = parts.stream().filter(part -> part != UNKNOWN).toList();
        if (known.isEmpty()) {
            return UNKNOWN;
        } else if ((value.binarySymbol().equals("/") || value.function().contains("div")) && parts.size() == 2) {
            return parts.get(1) == UNKNOWN ? parts.get(0) : RATIO;
        } else if (value.binarySymbol().equals("*") && known.size() > 1) {
            return OTHER;
        }
        return Collections.max(known);
    }

    private static Additivity ofAggregate(Expr.Call call) {
        if (call.over() != null) {
            return OTHER;
        } else if (call.isCall("sum", "total", "fsum", "count", "count_if", "countif", "count_star")) {
            return call.distinct() ? DISTINCT_COUNT : ADDITIVE;
        } else if (call.isCall("approx_distinct", "approx_count_distinct")) {
            return DISTINCT_COUNT;
        }
        return call.isCall("avg", "mean", "favg") ? AVERAGE : OTHER;
    }
}
