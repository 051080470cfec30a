package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the quotient or difference that a question asks for. The model gives only what goes into it. */
record Arithmetic(ShortQuery query, QuestionFacts facts) {
    private static final Pattern DIVIDED = Pattern.compile("(?i) (per|divided by|over|for (each|every)) (the )?");
    private static final Pattern DIFFERENCE =
            Pattern.compile("(?i)\\bhow (?:much|many) (?:(more|higher|bigger)|less|fewer|lower)\\b.*\\bthan\\b");

    void find() {
        findQuotient();
        findDifference();
    }

    /** "Revenue per unit sold" divides one metric by another. */
    private void findQuotient() {
        List<Measure> named = facts.certainMetrics().stream()
                .sorted(Comparator.comparing(measure -> span(measure).lowerEndpoint()))
                .toList();
        if (named.size() == 2
                && query.measures().containsAll(named)
                && !span(named.get(0)).isEmpty()) {
            int from = span(named.get(0)).upperEndpoint();
            int to = Math.max(from, span(named.get(1)).lowerEndpoint());
            if (DIVIDED.matcher(facts.text().substring(from, to)).matches()) {
                query.quotient = List.of(named.get(0), named.get(1));
                query.averagedOver = null;
            }
        }
    }

    /** "How much more did A sell than B" subtracts one value's figure from the other's. */
    private void findDifference() {
        Matcher asked = DIFFERENCE.matcher(facts.text());
        List<Comparison> pairs = query.filters.stream()
                .filter(filter ->
                        filter.operator().equals("=") && filter.right().size() == 2)
                .toList();
        if (!asked.find()
                || pairs.size() != 1
                || query.aggregates().size() != 1
                || facts.asksFor(Cue.AVERAGE)
                || !(pairs.get(0).left() instanceof Field field)) {
            return;
        }
        Comparison pair = pairs.get(0);
        List<Comparison> inOrder = facts.values().stream()
                .flatMap(value -> Stream.ofNullable(value.places().get(field)))
                .map(Text::new)
                .filter(pair.right()::contains)
                .map(value -> new Comparison(pair.left(), "=", value))
                .toList();
        if (inOrder.size() == 2 && List.of(pair.left()).containsAll(query.dimensions())) {
            query.filters.remove(pair);
            query.items.remove(pair.left());
            query.groups.clear();
            query.subtracted.addAll(asked.group(1) == null ? Lists.reverse(inOrder) : inOrder);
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
        query.quotient = List.of(measure, new Count(measure.table().orElseThrow()));
        query.quotient.forEach(query::select);
        return true;
    }

    private Range<Integer> span(Measure measure) {
        return requireNonNull(facts.metrics().get(measure));
    }
}
