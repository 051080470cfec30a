package dev.nlsql.engine.internal.knowledge.notes;

import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Quotes;
import dev.nlsql.engine.internal.sql.Span;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * The metrics that a formula is built on. Outside an aggregate, a name means a metric if there is one; in {@code
 * sum(revenue)} it means a column.
 *
 * @param parts by their places in the formula, in order
 * @param isProse whether the formula does not parse
 */
record FormulaParts(String formula, Map<Span, Metric> parts, boolean isProse) {

    static FormulaParts find(String formula, MetricChecker checker, Function<String, Optional<Metric>> metricNamed) {
        Query parsed;
        try {
            parsed = checker.parse(formula);
        } catch (Fault fault) {
            return new FormulaParts(formula, Map.of(), fault.code() == ErrorCode.INVALID_SQL);
        }
        List<Expr> candidates = MetricExpression.findSelect(parsed).stream()
                .flatMap(select ->
                        MetricExpression.downToAggregates(select.items().get(0).value(), checker.schema()))
                .toList();
        Map<Span, Metric> parts = new TreeMap<>(Comparator.comparingInt(Span::start));
        for (Expr candidate : candidates) {
            Expr name =
                    candidate.isCall("measure") && candidate.operands().size() == 1 ? candidate.operand(0) : candidate;
            Span place = new Span(
                    formula,
                    candidate.span().start() - MetricChecker.FORMULA_OFFSET,
                    candidate.span().end() - MetricChecker.FORMULA_OFFSET);
            if (parts.keySet().stream().noneMatch(outer -> outer.contains(place))) {
                asName(name).flatMap(metricNamed).ifPresent(part -> parts.put(place, part));
            }
        }
        return new FormulaParts(formula, parts, false);
    }

    /** A catalog names a metric in double quotes also for a warehouse that would read them as text. */
    private static Optional<String> asName(Expr expression) {
        String written = expression.span().text();
        if (expression instanceof Expr.Reference reference) {
            return Optional.of(reference.name().last())
                    .filter(any -> reference.name().qualifier() == null);
        }
        return expression instanceof Expr.Literal && written.startsWith("\"")
                ? Quotes.plainText(written)
                : Optional.empty();
    }

    /** Returns the formula with other text in the place of each part. */
    String replacedBy(Function<Metric, String> replacement) {
        return Edit.apply(
                new Span(formula, 0, formula.length()),
                parts.entrySet().stream().map(part -> new Edit(part.getKey(), replacement.apply(part.getValue()))));
    }
}
