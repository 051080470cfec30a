package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.analysis.cause.MetricDimensions.Dimension;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.joins.JoinGraph;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A query that only selects a metric, without its periods, so that it can be asked again for others.
 *
 * @param source the SQL before compiling, for its choices of join paths
 * @param from is empty if the query needs none but the metric's own
 * @param conditions those that do not limit the metric's time
 * @param dimensions what it groups by, besides the time
 * @param limits the conditions that do limit the time
 */
record MetricSelection(
        MetricParts metric,
        String source,
        List<From> from,
        List<String> conditions,
        List<Dimension> dimensions,
        List<Expr> limits) {
    private static final Set<String> ORDERINGS = Set.of("<", "<=", "=", ">=", ">");

    static Optional<MetricSelection> ofMetric(Metric metric, Snapshot snapshot) throws SQLException {
        return Optional.of(new MetricParts(metric, snapshot, JoinGraph.of(snapshot)))
                .filter(MetricParts::hasTime)
                .map(parts -> new MetricSelection(parts, "", List.of(), List.of(), List.of(), List.of()));
    }

    /** {@code series} is null if the result has no time column. Is empty for a query that does more than select. */
    static Optional<MetricSelection> ofQuery(CheckedQuery checked, @Nullable SeriesColumns series, Snapshot snapshot)
            throws SQLException {
        Query query = checked.written().query();
        Optional<Metric> named = Optional.ofNullable(
                        series != null
                                ? series.meaning().metric()
                                : checked.metrics().size() == 1
                                        ? checked.metrics().get(0)
                                        : null)
                .flatMap(snapshot.metrics()::find);
        if (named.isEmpty()
                || !query.with().isEmpty()
                || !(query.body() instanceof Query.Select select)
                || select.having() != null
                || select.qualify() != null
                || !select.distinctOn().isEmpty()
                || select.groupBy().stream().anyMatch(key -> key.is(Form.GROUPING_SETS))) {
            return Optional.empty();
        }
        MetricParts metric = new MetricParts(named.get(), snapshot, JoinGraph.of(snapshot));
        Set<String> timeColumns = metric.timeColumns();
        Predicate<Expr> isTime = value -> Shorthand.isMetricTime(value)
                || (value instanceof Expr.Reference column
                        && timeColumns.contains(column.name().last()));
        List<Dimension> dimensions = new ArrayList<>();
        boolean selectsMetric = false;
        for (int i = 0; i < select.items().size(); i++) {
            Expr value = select.items().get(i).value();
            boolean readsTime = value.descendants().anyMatch(isTime);
            if (value.descendants()
                    .anyMatch(part -> Shorthand.isMeasure(part)
                            || snapshot.schema().routines().isAggregate(part))) {
                selectsMetric |= (series == null || i == series.value()) && isPlainMeasure(value);
            } else if (series != null && i == series.time() && !readsTime) {
                return Optional.empty();
            } else if (series == null ? !readsTime : series.others().contains(i)) {
                dimensions.add(new Dimension(
                        value.span().text(), checked.result().columns().get(i)));
            }
        }
        if (!selectsMetric || !metric.hasTime() || (query.limit() != null && !dimensions.isEmpty())) {
            return Optional.empty();
        }
        List<Expr> limits = Expr.conjuncts(select.where())
                .filter(condition -> limits(condition, isTime))
                .toList();
        List<String> conditions = Expr.conjuncts(select.where())
                .filter(condition -> !limits.contains(condition))
                .map(condition -> condition.span().text())
                .toList();
        boolean needsFrom = !conditions.isEmpty()
                || !dimensions.isEmpty()
                || select.from().stream().anyMatch(item -> !(item instanceof From.Named));
        return Optional.of(new MetricSelection(
                metric, checked.source(), needsFrom ? select.from() : List.of(), conditions, dimensions, limits));
    }

    private static boolean isPlainMeasure(Expr value) {
        return (value instanceof Expr.Cast || value.isCall("round") || value.is(Form.COALESCE))
                ? isPlainMeasure(value.operand(0))
                : Shorthand.isMeasure(value) && ((Expr.Call) value).filter() == null;
    }

    /** A condition on the weekday, say, picks rows in every period, and is no limit. */
    private static boolean limits(Expr condition, Predicate<Expr> isTime) {
        if (condition.is(Form.OR) || condition.is(Form.AND)) {
            return condition.operands().stream().allMatch(part -> limits(part, isTime));
        }
        boolean bounds = Shorthand.periodPhrase(condition).isPresent()
                || condition.is(Form.BETWEEN)
                || ORDERINGS.contains(condition.binarySymbol());
        return bounds
                && isTimeOrItsPeriod(condition.operand(0), isTime)
                && MetricParts.references(condition.operands().stream().skip(1))
                        .findAny()
                        .isEmpty();
    }

    private static boolean isTimeOrItsPeriod(Expr value, Predicate<Expr> isTime) {
        return isTime.test(value)
                || ((value instanceof Expr.Cast
                                || value.isCall("date_trunc", "date")
                                || Shorthand.periodUnit(value).isPresent())
                        && value.operands().stream().anyMatch(part -> isTimeOrItsPeriod(part, isTime)));
    }
}
