package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.RowsOf;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** "Customers who bought both tea and coffee" have a row for each, and no one row has both. */
record Intersection(ShortQuery query, QuestionFacts facts) {
    private static final Pattern BOTH = Pattern.compile("(?i)\\bboth\\b(?! (days|dates|inclu\\w+))");

    /** Moves such conditions apart. Returns false if the question seems to have some, and the query does not show which. */
    boolean separate() {
        boolean both = BOTH.matcher(facts.text()).find();
        List<Comparison> pair = findPair(both);
        if (pair.isEmpty()) {
            return !both
                    || (facts.values().isEmpty()
                            && facts.time().periods().isEmpty()
                            && facts.quantities().constants().isEmpty()
                            && query.items.size() > 1);
        }
        if (query.items.size() == 1 && query.items.get(0) instanceof Measure measure && measure.isCount()) {
            query.items.set(0, new Count(measure.table().orElseThrow()));
            Stream.of(measure)
                    .filter(Measure::isSubset)
                    .map(RowsOf::new)
                    .map(Comparison::holds)
                    .forEach(query.filters::add);
        }
        // "Revenue from both tea and coffee" is that of either.
        if (query.isAggregated() && !(query.items.size() == 1 && query.items.get(0) instanceof Count)) {
            return false;
        }
        Term tested = pair.get(0).left();
        query.filters.removeIf(filter -> filter.left().equals(tested));
        query.alternatives.removeAll(pair);
        query.separately.addAll(pair);
        return true;
    }

    private List<Comparison> findPair(boolean both) {
        Map<Term, List<Comparison>> byColumn = Stream.concat(
                        query.filters.stream(), query.alternatives.stream().filter(any -> both))
                .filter(test -> test.left() instanceof Field)
                .flatMap(test -> test.operator().equals("=")
                        ? test.right().stream().map(value -> new Comparison(test.left(), "=", value))
                        : Stream.of(test))
                .collect(Collectors.groupingBy(Comparison::left, LinkedHashMap::new, Collectors.toList()));
        return byColumn.values().stream()
                .filter(tests -> tests.size() == 2)
                .filter(tests ->
                        (both && tests.stream().allMatch(test -> test.operator().equals("=")))
                                || (!facts.text().contains(" or ")
                                        && (liesAbove(tests.get(0), tests.get(1))
                                                || liesAbove(tests.get(1), tests.get(0)))))
                .findFirst()
                .orElse(List.of());
    }

    private static boolean liesAbove(Comparison upper, Comparison lower) {
        return upper.operator().startsWith(">")
                && lower.operator().matches("<=?")
                && upper.right().get(0) instanceof Constant from
                && lower.right().get(0) instanceof Constant to
                && new BigDecimal(from.sql()).compareTo(new BigDecimal(to.sql())) > 0;
    }
}
