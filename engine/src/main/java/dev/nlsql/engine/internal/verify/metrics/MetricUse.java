package dev.nlsql.engine.internal.verify.metrics;

import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Mistake;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import java.util.List;
import java.util.stream.Stream;

/**
 * One metric, and the query that may compute it.
 *
 * @param relevant all the metrics that the question names or the query measures, this one included
 */
record MetricUse(
        MetricForms definition,
        List<MetricForms> relevant,
        QueryForms forms,
        MetricQuestion question,
        MetricWording wording,
        QueryUnderReview query) {

    Metric metric() {
        return definition.metric();
    }

    /** Whether the compiler wrote it, for itself or as a part of another metric. */
    boolean isCompiled() {
        return query.query().metrics().stream().flatMap(this::withParts).anyMatch(metric().name()::equals);
    }

    private Stream<String> withParts(String name) {
        Stream<String> parts = query.snapshot().metrics().find(name).stream().flatMap(found -> found.parts().stream());
        return Stream.concat(Stream.of(name), parts.flatMap(this::withParts));
    }

    /** Returns the metrics that have a place in the query. In a plain question, one that it does not name has none. */
    List<MetricForms> wanted() {
        return relevant.stream()
                .filter(other -> !wording.isPlain() || question.metrics().contains(other.metric()))
                .toList();
    }

    /** Returns the smallest expressions of the query that have a form, such as an aggregate or the difference of two. */
    List<Expr> findSpellings(Polynomial form) {
        return query.expressions()
                .filter(part -> part instanceof Expr.Call || part instanceof Expr.Operator)
                .filter(part -> forms.form(part).equals(form))
                .filter(part -> part.operands().stream()
                        .noneMatch(operand -> forms.form(operand).equals(form)))
                .distinct()
                .toList();
    }

    Stream<Aggregation> aggregations() {
        return query.expressions().flatMap(part -> forms.aggregation(part).stream());
    }

    FilterCheck filterCheck(List<Condition> filter, Aggregation aggregation) {
        return new FilterCheck(filter, aggregation, conditionsOf(aggregation), this);
    }

    List<Condition> conditionsOf(Aggregation aggregation) {
        return forms.conditionsOf(aggregation).stream()
                .map(condition -> Condition.of(condition, forms))
                .toList();
    }

    /** {@code problem} goes on from "and the query". */
    Evidence evidence(String problem) {
        return evidence(problem, "Write " + measureOf(metric()) + " in place of computing it.");
    }

    Evidence evidence(String problem, String advice) {
        return new Evidence(
                Mistake.METRIC_NOT_AS_DEFINED,
                "The catalog defines " + describe(metric()) + ", and the query " + problem + ".",
                advice);
    }

    private String describe(Metric metric) {
        // A user knows the parts by their bare names.
        return metric.name() + " as " + metric.formula().replaceAll("MEASURE\\(([\"`].*?[\"`])\\)", "$1")
                + (metric.offset() == null ? "" : " " + metric.offset().describe())
                + (metric.filter() == null ? "" : " where " + metric.filter())
                + (metric.cumulative() == null
                        ? ""
                        : ", over " + metric.cumulative().text());
    }

    /** The advice is hedged, since a model that is told to write {@code MEASURE} does so even where it was right. */
    Finding doubt(Evidence evidence) {
        String advice = "If the question asks for something other than that definition, keep the query. Otherwise: ";
        return new Finding.Unsettled(new Evidence(evidence.mistake(), evidence.fact(), advice + evidence.advice()));
    }

    Finding refuse(Evidence evidence) {
        return wording.isPlain() ? new Finding.Wrong(evidence) : doubt(evidence);
    }

    /** Puts a metric in the place of expressions, unless that would lose something of the query, or bend the metric. */
    Finding mend(Evidence evidence, List<Expr> replaced, Metric replacement) {
        boolean lossless = replaced.stream()
                        .allMatch(part -> forms.aggregations(part).findAny().isPresent())
                && replaced.stream()
                        .flatMap(forms::aggregations)
                        .allMatch(aggregation -> isReplaceable(aggregation)
                                && replaced.stream()
                                        .anyMatch(part -> part.span()
                                                .contains(aggregation.call().span())));
        return lossless && wording.isPlain()
                ? new Finding.Mendable(
                        evidence,
                        replaced.stream()
                                .map(part -> new Edit(part.span(), measureOf(replacement)))
                                .toList(),
                        "The model computed " + replacement.name()
                                + " in another way, so the catalog's definition was used.")
                : refuse(evidence);
    }

    /**
     * Its window or its own conditions would be lost. Its block's conditions would stay, which is wrong for those of a
     * ratio's numerator, and for the filter of another metric that the compiler wrote there.
     */
    private boolean isReplaceable(Aggregation aggregation) {
        List<Polynomial> filter = definition.components().stream()
                .flatMap(component -> component.filter().stream())
                .map(Condition::form)
                .toList();
        List<Polynomial> common =
                definition.commonFilter().stream().map(Condition::form).toList();
        return aggregation.call().over() == null
                && forms.isOverTables(aggregation)
                && aggregation.conditions().stream().map(forms::form).allMatch(filter::contains)
                && forms.conditionsOf(aggregation).stream()
                        .filter(condition -> !aggregation.conditions().contains(condition))
                        .map(forms::form)
                        .noneMatch(condition -> filter.contains(condition) && !common.contains(condition))
                && relevant.stream()
                        .filter(other ->
                                query.query().metrics().contains(other.metric().name()))
                        .noneMatch(measured -> measured.hasComponent(forms.form(aggregation.call())));
    }

    String measureOf(Metric metric) {
        return "MEASURE(" + query.dialect().quote(metric.name()) + ")";
    }
}
