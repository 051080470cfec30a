package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.nlsql.engine.internal.ask.shortform.Term.Aggregate;
import dev.nlsql.engine.internal.ask.shortform.Term.Calculation;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Operator;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the quotient that a question asks for. The model gives only what goes into it. */
record Arithmetic(ShortQuery query, QuestionFacts facts) {
    private static final Pattern DIVIDED = Pattern.compile(
            "(?i) (per|divided by|over|for (each|every)|as an? (percent\\w*|share|proportion|%) of) (the )?");

    void find() {
        findQuotient();
        query.replace(this::toWorth);
        if (facts.asksFor(Cue.SHARE) || facts.asksForShare()) {
            query.replace(Arithmetic::toPercentage);
        }
    }

    /** What a stock is worth is its units times their price, of which the model gives the units. */
    private Term toWorth(Term term) {
        if (!(term instanceof Aggregate sum
                && sum.function().equals("SUM")
                && sum.argument() instanceof Field units
                && units.shortName().matches(".*(units|quantity|qty|stock).*")
                && facts.wording().hasAnyOf("worth value"))) {
            return term;
        }
        List<Field> prices = facts.vocabulary()
                .fields(units.owner())
                .filter(field ->
                        field.kind() == Kind.NUMBER && field.shortName().endsWith("price"))
                .toList();
        return prices.size() == 1 ? new Aggregate("SUM", List.of(units, prices.get(0))) : term;
    }

    /** The model may filter the whole as it does the part. */
    private static Term toPercentage(Term term) {
        if (!(term instanceof Calculation ratio) || ratio.operator() != Operator.DIVIDED_BY) {
            return term;
        }
        return Operator.PERCENT_OF.of(
                ratio.left(),
                ratio.right() instanceof Filtered whole && whole.equals(ratio.left())
                        ? whole.aggregate()
                        : ratio.right());
    }

    /** Shows a quotient beside its two figures, and ranks by it. */
    private void divide(Term dividend, Operator operator, Term divisor) {
        Term quotient = operator.of(dividend, divisor);
        Stream.of(dividend, divisor, quotient).forEach(query::select);
        if (query.order == null || query.order.isAggregate()) {
            query.descending |= query.order == null;
            query.order = query.dimensions().isEmpty()
                            || (query.order == null && query.bucket().isPresent())
                    ? null
                    : quotient;
        }
    }

    /** "Revenue per unit sold" divides one metric by another. */
    private void findQuotient() {
        List<Measure> named = facts.certainMetrics().stream()
                .sorted(Comparator.comparing(measure -> span(measure).lowerEndpoint()))
                .toList();
        if (named.size() == 2
                && !query.calculates(Operator.DIVIDED_BY)
                && query.measures().containsAll(named)
                && !span(named.get(0)).isEmpty()) {
            int from = span(named.get(0)).upperEndpoint();
            int to = Math.max(from, span(named.get(1)).lowerEndpoint());
            if (DIVIDED.matcher(facts.text().substring(from, to)).matches()) {
                divide(named.get(0), Operator.DIVIDED_BY, named.get(1));
                query.averagedOver = null;
            }
        }
    }

    /**
     * "What share of orders were late" divides a metric that counts some rows by the count of all. Returns whether it is such
     * a share, given the filters that would otherwise select the part.
     */
    boolean findRate(List<Comparison> parts) {
        if (query.aggregates().size() != 1
                || !(query.aggregates().get(0) instanceof Measure measure)
                || !measure.isCount()) {
            return false;
        }
        String filter = Strings.nullToEmpty(measure.metric().filter());
        boolean isBreakdown = !query.dimensions().isEmpty()
                && facts.metrics().containsKey(measure)
                && !span(measure).isEmpty()
                && !facts.wording().hasAllOf("rate");
        if (filter.isEmpty()
                || isBreakdown
                || !parts.stream().allMatch(part -> part.left() instanceof Field field && Flaws.names(filter, field))) {
            return false;
        }
        query.filters.removeAll(parts);
        divide(measure, Operator.PERCENT_OF, new Count(measure.table().orElseThrow()));
        return true;
    }

    private Range<Integer> span(Measure measure) {
        return requireNonNull(facts.metrics().get(measure));
    }
}
