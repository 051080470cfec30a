package dev.nlsql.engine.internal.verify.metrics;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.metrics.FilterCheck.Outcome;
import dev.nlsql.engine.internal.verify.metrics.MetricForms.Component;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Settles whether a query that does not say {@code MEASURE} computes a metric by its formula, or in another way. */
record FormulaReview(MetricUse use) {
    private static final List<Class<? extends Finding>> MILDEST_FIRST = List.of(
            Finding.Cleared.class,
            Finding.Remark.class,
            Finding.Unsettled.class,
            Finding.Mendable.class,
            Finding.Wrong.class);

    Finding settle(Prober prober) throws SQLException {
        if (use.definition().hasOffset()) {
            return use.doubt(use.evidence("may not take the earlier period that it needs"));
        }
        List<Component> components = use.definition().components();
        boolean hasWhole = use.query().expressions().anyMatch(this::isWholeFormula);
        boolean spelt = hasWhole
                || components.stream()
                        .noneMatch(part -> use.findSpellings(part.form()).isEmpty());
        StandIns standIns = new StandIns(use);
        Optional<Expr> standIn = standIns.findUnscaled()
                .filter(unscaled -> !hasWhole)
                .or(() -> spelt ? standIns.labelled().filter(this::isMisshapen).findFirst() : standIns.find());
        if (standIn.isPresent()) {
            return settleStandIn(standIn.get(), standIns, prober);
        }
        Finding worst = Finding.CLEARED;
        for (Component component : spelt ? components : List.<Component>of()) {
            Finding finding =
                    new FilterReview(use).settle(component, use.findSpellings(component.form()), true, prober);
            worst = MILDEST_FIRST.indexOf(finding.getClass()) > MILDEST_FIRST.indexOf(worst.getClass())
                    ? finding
                    : worst;
        }
        List<Expr> whole = use.findSpellings(use.definition().form());
        if (worst instanceof Finding.Mendable part
                && components.size() > 1
                && !whole.isEmpty()
                && use.metric().cumulative() == null) {
            return use.mend(part.evidence(), whole, use.metric());
        }
        return spelt && failsToAccumulate() ? use.refuse(use.evidence("gives each period alone")) : worst;
    }

    private boolean isWholeFormula(Expr expression) {
        return use.definition().isWhole(use.forms().form(expression));
    }

    /** Whether it is other arithmetic on the aggregates, which no share, mean, comparison or second metric explains. */
    private boolean isMisshapen(Expr labelled) {
        Expr value = unrounded(labelled);
        return use.wording().isPlain()
                && use.question().metrics().size() == 1
                && !use.question().has(MetricWording.SHARE + "|" + MetricWording.MEAN)
                && value instanceof Expr.Operator
                && !isWholeFormula(value)
                && value.descendants().noneMatch(Expr.Subquery.class::isInstance)
                && use.forms()
                        .aggregations(value)
                        .allMatch(each -> use.forms().isOverRows(each)
                                && each.conditions().isEmpty()
                                && use.definition().components().stream()
                                        .anyMatch(part -> each.hasFunctionOf(part.aggregation())));
    }

    private Expr unrounded(Expr expression) {
        Expr value = use.forms().definition(expression);
        return value.isCall("round") && !isWholeFormula(value) ? unrounded(value.operand(0)) : value;
    }

    private boolean failsToAccumulate() {
        return use.metric().cumulative() != null
                && use.query().bindings().selects().count() == 1
                && use.aggregations()
                        .noneMatch(aggregation -> aggregation.call().over() != null)
                && use.aggregations()
                        .flatMap(use.forms()::groupKeys)
                        .anyMatch(key -> use.definition().timeColumn().equals(Optional.of(key)));
    }

    private Finding settleStandIn(Expr standIn, StandIns standIns, Prober prober) throws SQLException {
        Component component = use.definition().components().get(0);
        List<Aggregation> given = use.forms().aggregations(standIn).toList();
        boolean single = use.definition().components().size() == 1 && given.size() == 1;
        boolean sameFunction = single && given.get(0).hasFunctionOf(component.aggregation());
        FilterReview filters = new FilterReview(use);
        ValueProbes probes = new ValueProbes(use, prober);
        // A statistic of the formula's values, as in "the highest shipping", has the filter to keep and no more.
        if (single
                && !given.get(0).counts()
                && (sameFunction || isAskedStatistic(given.get(0)))
                && use.findSpellings(component.form()).isEmpty()
                && probes.hasSameValues(component.aggregation(), given.get(0))) {
            List<Expr> spellings =
                    use.findSpellings(use.forms().form(given.get(0).call()));
            return filters.settle(component, spellings, sameFunction, prober);
        }
        Expr item = unrounded(standIns.enclosingItem(standIn));
        if (filters.keepsToCommonFilter(item, prober) && probes.hasSameResult(item)) {
            return filters.checkTime(List.of(standIn));
        }
        Evidence evidence = use.evidence("computes something else");
        Outcome rows = filters.compare(component, standIn, prober);
        if (rows == Outcome.UNKNOWN || standIns.mayBeRight(standIn)) {
            return use.doubt(evidence);
        }
        if (rows == Outcome.WAIVED) {
            return use.refuse(use.evidence("computes something else", FilterReview.WITHOUT_FILTER));
        }
        boolean evident = (rows == Outcome.HOLDS || rows == Outcome.MISSING)
                && (sameFunction || standIns.labelled().anyMatch(standIn::equals))
                && use.metric().cumulative() == null;
        Expr replaced = sameFunction && !(standIn instanceof Expr.Operator)
                ? given.get(0).call()
                : standIn;
        List<Expr> everywhere = use.findSpellings(use.forms().form(replaced));
        return evident
                ? use.mend(evidence, everywhere.isEmpty() ? List.of(replaced) : everywhere, use.metric())
                : use.refuse(evidence);
    }

    /**
     * "The average revenue per order" is not the mean over the lines, and "the city with the highest revenue" is not the one
     * with the largest line.
     */
    private boolean isAskedStatistic(Aggregation given) {
        MetricQuestion question = use.question();
        boolean grouped = use.forms().groupKeys(given).findAny().isPresent();
        List<String> afterPer =
                question.words().stream().dropWhile(word -> !word.equals("per")).toList();
        boolean perOwnRow = use.forms()
                .columns(given.call())
                .map(column -> NameWords.split(column.table().name().name()))
                .anyMatch(table -> !table.isEmpty() && afterPer.contains(table.get(table.size() - 1)));
        return switch (given.function()) {
            case "avg" -> question.has(MetricWording.MEAN + "|typical") && (grouped || afterPer.isEmpty() || perOwnRow);
            case "min", "max" ->
                question.has("\\w+est|most|least|top|m(in|ax)(imum)?") && (!grouped || question.has("per|each|by"));
            default -> !use.wording().isPlain() || question.has("total|sum");
        };
    }
}
