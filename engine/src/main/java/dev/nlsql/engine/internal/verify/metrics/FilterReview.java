package dev.nlsql.engine.internal.verify.metrics;

import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.metrics.FilterCheck.Outcome;
import dev.nlsql.engine.internal.verify.metrics.MetricForms.Component;
import dev.nlsql.engine.internal.verify.metrics.NormalForms.TableColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Settles whether the aggregates that have a metric's formula also cover its rows. */
record FilterReview(MetricUse use) {
    static final String WITHOUT_FILTER =
            "If the question is about those rows, do not use MEASURE: write the formula itself, with your own condition in place of the filter.";

    private static final String SHARE_OF_METRIC =
            "(" + MetricWording.SHARE + ") of( the| total| overall)* " + MetricQuestion.METRIC;

    /** What the compiler wrote is as defined. Only a question about the rows that it leaves out, or another date, spoils it. */
    Finding settleCompiled() throws SQLException {
        Prober textOnly = sql -> Optional.empty();
        for (Component component : use.definition().components()) {
            List<Outcome> outcomes = new ArrayList<>();
            for (Expr spelling : use.findSpellings(component.form())) {
                outcomes.add(compare(component, spelling, textOnly));
            }
            if (outcomes.contains(Outcome.DEFEATS_QUESTION) && !outcomes.contains(Outcome.WAIVED)) {
                return waiveFilter(component);
            }
        }
        boolean askedAlone = use.wording().isPlain() && use.question().metrics().equals(List.of(use.metric()));
        if (askedAlone && isOnlyAPart()) {
            return use.doubt(use.evidence("gives only a metric that is built on it"));
        }
        return askedAlone
                        && use.metric().cumulative() == null
                        && !use.definition().hasOffset()
                ? checkTime(use.findSpellings(use.definition().form()))
                : Finding.CLEARED;
    }

    /** "Revenue per order" and "revenue so far" may well mean a metric that is built on revenue. */
    private boolean isOnlyAPart() {
        return !use.query().query().metrics().contains(use.metric().name())
                && !use.question().has("per|each|far|until|date|annual|\\w+ly");
    }

    /** {@code mendable} is false where the expressions only resemble the component, as its mean does its sum. */
    Finding settle(Component component, List<Expr> spellings, boolean mendable, Prober prober) throws SQLException {
        Map<Outcome, List<Expr>> byOutcome = new EnumMap<>(Outcome.class);
        for (Expr spelling : spellings) {
            Outcome outcome = compare(component, spelling, prober);
            if (outcome == Outcome.HOLDS || !belongsToAnother(component, spelling, prober)) {
                byOutcome.computeIfAbsent(outcome, absent -> new ArrayList<>()).add(spelling);
            }
        }
        Outcome worst = byOutcome.isEmpty() ? Outcome.HOLDS : Collections.max(byOutcome.keySet());
        boolean someHolds = byOutcome.containsKey(Outcome.HOLDS);
        // Beside the metric itself, a count of other rows is the whole of which it is a share, and the like.
        if (worst == Outcome.HOLDS
                || (someHolds
                        && (worst == Outcome.WAIVED || component.aggregation().counts()))) {
            return checkTime(spellings);
        }
        Evidence unfiltered = use.evidence("does not keep to the same rows");
        return switch (worst) {
            case HOLDS, UNKNOWN -> use.doubt(use.evidence("may not keep to the same rows"));
            case WAIVED ->
                new Finding.Remark(use.evidence("sets that filter aside, since the question asks for other rows"));
            case MISSING -> {
                List<Expr> missing = byOutcome.getOrDefault(worst, List.of());
                // Of two aggregates that differ in their rows, both are the metric only where one is a share of the
                // other.
                boolean evident = byOutcome.size() == 1
                        ? missing.stream().noneMatch(new StandIns(use)::hasOtherPurpose)
                        : byOutcome.keySet().equals(Set.of(Outcome.HOLDS, worst))
                                && use.question().has(SHARE_OF_METRIC);
                if (!evident) {
                    yield use.doubt(unfiltered);
                }
                yield mendable && component.metric() != null
                        ? use.mend(unfiltered, missing, component.metric())
                        : use.refuse(
                                mendable
                                        ? unfiltered
                                        : use.evidence("does not keep to the same rows", "Apply that condition."));
            }
            case OTHER_ROWS ->
                use.refuse(use.evidence(
                        "picks other rows",
                        "Write " + use.measureOf(use.metric())
                                + ", and no condition of your own on the columns of its filter."));
            case DEFEATS_QUESTION -> byOutcome.containsKey(Outcome.WAIVED) ? Finding.CLEARED : waiveFilter(component);
        };
    }

    /** Whether it keeps to the metric's rows. The aggregate with the fewest conditions tells, as a rate's denominator does. */
    boolean keepsToCommonFilter(Expr given, Prober prober) throws SQLException {
        Optional<Aggregation> widest = use.forms()
                .aggregations(given)
                .min(Comparator.comparingInt(each -> each.conditions().size()));
        return widest.isPresent()
                && use.filterCheck(use.definition().commonFilter(), widest.get())
                                .compare(prober)
                        == Outcome.HOLDS;
    }

    Outcome compare(Component component, Expr spelling, Prober prober) throws SQLException {
        Outcome worst = Outcome.HOLDS;
        for (Aggregation aggregation : use.forms().aggregations(spelling).toList()) {
            worst = Collections.max(List.of(
                    worst, use.filterCheck(component.filter(), aggregation).compare(prober)));
        }
        return worst;
    }

    /** Two metrics, or two parts of one, may differ only in their filters. */
    private boolean belongsToAnother(Component component, Expr spelling, Prober prober) throws SQLException {
        for (MetricForms other : use.wanted()) {
            FilterReview review = new FilterReview(
                    new MetricUse(other, use.relevant(), use.forms(), use.question(), use.wording(), use.query()));
            for (Component theirs : other.components()) {
                if (theirs.form().equals(use.forms().form(spelling))
                        && !theirs.equals(component)
                        && review.compare(theirs, spelling, prober) == Outcome.HOLDS) {
                    return true;
                }
            }
        }
        return false;
    }

    /** "The revenue of cancelled orders" can only mean the formula without the condition that leaves them out. */
    private Finding waiveFilter(Component component) {
        Evidence evidence = use.evidence("applies that filter, which leaves out rows that it is about", WITHOUT_FILTER);
        List<FilterCheck> checks = use.findSpellings(component.form()).stream()
                .flatMap(use.forms()::aggregations)
                .map(aggregation -> use.filterCheck(component.filter(), aggregation))
                .toList();
        if (checks.stream().noneMatch(FilterCheck::coversNoRow)) {
            return use.refuse(evidence);
        }
        List<Edit> removals = checks.stream()
                .flatMap(FilterCheck::findContradictions)
                .distinct()
                .flatMap(conjunct -> removal(conjunct).stream())
                .toList();
        String name = use.metric().name();
        String change =
                "The filter of " + name + " is set aside where it leaves out the rows that the question asks for.";
        return removals.isEmpty() || !use.wording().isPlain()
                ? new Finding.Wrong(evidence)
                : new Finding.Mendable(
                        evidence, removals.subList(0, 1), change, List.of(new Expansion.FilterSetAside(name)));
    }

    /** Takes a conjunct out of its {@code AND}, if it is in one. */
    private Optional<Edit> removal(Expr conjunct) {
        return use.query()
                .expressions()
                .filter(and -> and.is(Form.AND) && and.operands().contains(conjunct))
                .findFirst()
                .map(and -> {
                    int index = and.operands().indexOf(conjunct);
                    Span own = conjunct.span().withParentheses();
                    Span other = and.operand(index == 0 ? 1 : index - 1).span().withParentheses();
                    return index == 0
                            ? new Span(own.sql(), own.start(), other.start())
                            : new Span(own.sql(), other.end(), own.end());
                })
                .map(span -> new Edit(span, ""));
    }

    /** A period must be on the metric's own time, and not on another date of that table that the question does not name. */
    Finding checkTime(List<Expr> spellings) {
        TableColumn time = use.definition().timeColumn().orElse(null);
        List<TableColumn> used = spellings.stream()
                .flatMap(use.forms()::aggregations)
                .flatMap(aggregation -> Stream.concat(
                        use.forms().groupKeys(aggregation),
                        use.conditionsOf(aggregation).stream()
                                .filter(condition -> !condition.expression().is(Form.IS_NULL))
                                .flatMap(condition -> condition.columns().stream())))
                .toList();
        if (time == null || used.contains(time)) {
            return Finding.CLEARED;
        }
        return used.stream()
                .filter(column -> {
                    List<String> own = MetricWording.wordsOfOtherTime(column, use.definition());
                    return !own.isEmpty() && own.stream().noneMatch(use.question()::mentions);
                })
                .findFirst()
                .map(column -> use.refuse(use.evidence(
                        "dates it by " + column.name() + ", not by " + time.name(),
                        "Use " + use.metric().time() + " for its periods.")))
                .orElse(Finding.CLEARED);
    }
}
