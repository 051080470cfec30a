package dev.nlsql.engine.internal.compile;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import dev.nlsql.engine.internal.check.explain.QueryExplainer;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Explains a query, and then what the compiler wrote into it. One that asks for metrics is explained as its author wrote
 * it, since their compiled form only says how the sums are kept apart.
 */
record SourceExplainer(CheckedQuery query, Snapshot snapshot) {
    String explain() throws SQLException {
        boolean measures = query.written().bindings().shorthand().anyMatch(Shorthand::isMeasure);
        List<String> sentences = new ArrayList<>(
                List.of(measures ? explainSource() : explain(query.result().admitted())));
        query.expansions(Expansion.PeriodApplied.class).stream()
                .filter(period -> isWritten(period.phrase()))
                .map(period -> "The period \"%s\" is %s."
                        .formatted(period.phrase(), period.range().describe()))
                .forEach(sentences::add);
        if (!query.metrics().isEmpty()) {
            sentences.add(describeMetrics());
        }
        if (!query.expansions(Expansion.GroupsOverlap.class).isEmpty()) {
            sentences.add("The groups can overlap: what belongs to several counts in each, so they may not add up.");
        }
        query.expansions(Expansion.JoinAdded.class).stream()
                .filter(Expansion.JoinAdded::inferred)
                .map(join -> "The join " + join.condition() + " is inferred: no key declares it.")
                .forEach(sentences::add);
        return CharMatcher.javaIsoControl()
                .replaceFrom(sentences.stream().distinct().collect(joining(" ")), ' ');
    }

    private String explain(Guard.Admitted tree) {
        return QueryExplainer.explain(tree, snapshot.schema(), snapshot.notes());
    }

    /** The words for some SQL with one period, which they quote. */
    private record WithPeriod(String words, String quotedPhrase) {}

    /** Once for all the queries that differ only in their period, as a dashboard's card does from one filter to the next. */
    private String explainSource() throws SQLException {
        Guard.Admitted written = query.written();
        List<Expr> periods = written.bindings()
                .shorthand()
                .filter(part -> Shorthand.periodPhrase(part).isPresent())
                .toList();
        if (periods.size() != 1) {
            return explain(written);
        }
        String phrase = '"' + Shorthand.periodPhrase(periods.get(0)).orElseThrow() + '"';
        WithPeriod first = snapshot.memo()
                .get(
                        WithPeriod.class,
                        periods.get(0).operand(1).span().replacedBy(""),
                        () -> new WithPeriod(explain(written), phrase));
        return StringUtils.countMatches(first.words, first.quotedPhrase) == 1
                ? first.words.replace(first.quotedPhrase, phrase)
                : explain(written);
    }

    /** Once for all the queries that use the same metrics in the same way. */
    private String describeMetrics() throws SQLException {
        List<Object> key = List.of(
                query.expansions().stream()
                        .filter(expansion -> !(expansion instanceof Expansion.PeriodApplied))
                        .toList(),
                usesMetricTime());
        return snapshot.memo()
                .get(
                        String.class,
                        key,
                        () -> query.metrics().stream()
                                .flatMap(name -> query.expansions().contains(new Expansion.FilterSetAside(name))
                                        ? Stream.of("Uses the formula of " + name + ".")
                                        : withParts(name).map(this::definition))
                                .distinct()
                                .collect(joining(" ")));
    }

    /** A cumulative metric has periods of the compiler's own. */
    private boolean isWritten(String phrase) {
        return query.written()
                .bindings()
                .shorthand()
                .flatMap(part -> Shorthand.periodPhrase(part).stream())
                .anyMatch(written -> written.strip().equalsIgnoreCase(phrase.strip()));
    }

    private Stream<Metric> withParts(String name) {
        return snapshot.metrics().find(name).stream()
                .flatMap(metric ->
                        Stream.concat(Stream.of(metric), metric.parts().stream().flatMap(this::withParts)));
    }

    private String definition(Metric metric) {
        StringBuilder words = new StringBuilder("Uses ").append(metric.name()).append(", as defined");
        if (!metric.parts().isEmpty()) {
            words.append(": ").append(inWords(metric.formula(), metric));
        }
        if (metric.cumulative() != null) {
            words.append(", accumulated (").append(metric.cumulative().text()).append(')');
        }
        if (metric.periodAggregation() != null) {
            words.append(", taking a period's ")
                    .append(metric.periodAggregation().word())
                    .append(" daily value");
        }
        if (metric.offset() != null) {
            words.append(", ").append(metric.offset().describe());
        }
        if (metric.time() != null && isDatedBy(metric.time())) {
            words.append(", dated by ").append(inWords(metric.time(), metric));
        }
        if (metric.filter() != null) {
            words.append(", counting only where ").append(inWords(metric.filter(), metric));
        }
        return words.append('.').toString();
    }

    private boolean isDatedBy(String time) {
        return usesMetricTime() || query.expansions().contains(new Expansion.OwnTimeUsed(time));
    }

    private boolean usesMetricTime() {
        return query.written().bindings().shorthand().anyMatch(Shorthand::isMetricTime);
    }

    /** The formula stands beside it, so that a column is named with its table if the metric reads several. */
    private String inWords(String expression, Metric metric) {
        try {
            Guard.Admitted select =
                    Guard.readSource("SELECT " + expression + ", " + metric.formula(), snapshot.schema());
            return QueryExplainer.explainFirstItem(select, snapshot.schema(), snapshot.notes())
                    .orElse(expression);
        } catch (Fault unreadable) {
            return expression;
        }
    }
}
