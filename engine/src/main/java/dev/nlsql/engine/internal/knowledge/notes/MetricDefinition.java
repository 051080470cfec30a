package dev.nlsql.engine.internal.knowledge.notes;

import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.knowledge.metrics.UnusableMetric.Reason;
import dev.nlsql.engine.internal.knowledge.notes.MetricChecker.Rejection;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Span;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A metric whose expressions have passed the checks, and the rules for whether it can also be compiled.
 *
 * @param formula with a scalar subquery in the place of each part
 * @param parts the metrics in the formula, in order, once for each time that they stand there
 * @param listed the tables that the catalog lists for it
 */
record MetricDefinition(
        MetricExpression formula,
        @Nullable MetricExpression filter,
        @Nullable MetricExpression time,
        List<Part> parts,
        List<Table> listed) {

    /**
     * A metric as those that are built on it see it.
     *
     * @param query computes a value of its type
     * @param time its own, or the one that all of its parts have
     * @param readsOtherPeriods whether it or one of its parts is cumulative or has an offset
     */
    record Part(Metric metric, String query, @Nullable String time, boolean readsOtherPeriods) {}

    List<TableName> tables() {
        return Stream.of(
                        formula.tables(),
                        parts.stream().flatMap(part -> part.metric().tables().stream()),
                        Stream.of(filter, time).filter(Objects::nonNull).flatMap(MetricExpression::tables))
                .flatMap(tables -> tables)
                .distinct()
                .toList();
    }

    /** Completes the entry that prompts show, or throws why it is only that. */
    Part compile(AuthoredNotes.Metric entry) throws Rejection {
        List<Expr> subqueries = formula.subqueriesOutsideAggregates();
        if (subqueries.size() != parts.size()) {
            throw textOnly("Its formula is or holds a query, where an expression such as sum(orders.total) is needed.");
        }
        if (formula.hasWindow()) {
            throw textOnly("Its formula has a window. For a running total, use the key cumulative.");
        }
        if (formula.hasColumnOutsideAggregates() || (parts.isEmpty() && !formula.hasAggregate())) {
            throw textOnly("Its formula needs an aggregate, such as sum or count, around every column.");
        }
        Map<Span, String> measures = new HashMap<>();
        for (int i = 0; i < parts.size(); i++) {
            String name = formula.schema()
                    .dialect()
                    .language()
                    .grammar()
                    .quoted(parts.get(i).metric().name());
            measures.put(subqueries.get(i).span(), "MEASURE(" + name + ")");
        }
        Accumulation cumulative = entry.cumulative() == null
                ? null
                : Accumulation.parse(entry.cumulative()).orElseThrow();
        PeriodAggregation periodAggregation = entry.periodAgg() == null
                ? null
                : PeriodAggregation.parse(entry.periodAgg()).orElseThrow();
        TimeOffset offset =
                entry.offset() == null ? null : TimeOffset.parse(entry.offset()).orElseThrow();
        boolean partReadsOtherPeriods = parts.stream().anyMatch(Part::readsOtherPeriods);
        String effectiveTime = time == null ? findTimeOfParts() : time.qualify(Map.of());
        if (cumulative != null && effectiveTime == null) {
            throw new Rejection(Reason.STALE, "A cumulative metric needs a time, such as orders.order_date.");
        }
        if (offset != null && effectiveTime == null && formula.hasAggregate()) {
            throw new Rejection(Reason.STALE, "A metric with an offset needs a time, such as orders.order_date.");
        }
        if (periodAggregation != null && cumulative == null) {
            throw new Rejection(Reason.STALE, "Only a cumulative metric can have a period_agg.");
        }
        if (cumulative != null && partReadsOtherPeriods) {
            throw new Rejection(
                    Reason.STALE,
                    "A cumulative metric cannot be built on another cumulative one, or on one with an offset.");
        }
        TableName counted = formula.countsRows() ? findCountedTable() : null;
        Metric metric = new Metric(
                entry.name(),
                entry.synonyms(),
                entry.description(),
                formula.qualify(measures),
                filter == null ? null : filter.qualify(Map.of()),
                time == null && cumulative == null ? null : effectiveTime,
                cumulative,
                periodAggregation,
                offset,
                counted,
                Stream.of(formula.columnTables().stream(), Stream.ofNullable(counted), tables().stream())
                        .flatMap(tables -> tables)
                        .distinct()
                        .toList(),
                parts.stream().map(part -> part.metric().name()).distinct().toList());
        return new Part(
                metric,
                formula.query().sql(),
                effectiveTime,
                cumulative != null || offset != null || partReadsOtherPeriods);
    }

    private @Nullable String findTimeOfParts() {
        return !formula.hasAggregate()
                        && parts.stream().map(Part::time).distinct().count() == 1
                ? parts.get(0).time()
                : null;
    }

    private TableName findCountedTable() throws Rejection {
        List<TableName> others = Stream.of(filter, time)
                .filter(Objects::nonNull)
                .flatMap(expression -> expression.columnTables().stream())
                .distinct()
                .toList();
        boolean nothingElse = listed.isEmpty() && formula.columnTables().isEmpty();
        return Stream.of(
                        listed.stream().map(Table::name).toList(),
                        formula.columnTables(),
                        nothingElse ? others : List.<TableName>of())
                .filter(tables -> tables.size() == 1)
                .findFirst()
                .orElseThrow(() -> textOnly("Its formula does not say whose rows it counts. Count a column, as in"
                        + " count(orders.id), or give one table under tables."))
                .get(0);
    }

    private static Rejection textOnly(String problem) {
        return new Rejection(Reason.TEXT_ONLY, problem);
    }
}
