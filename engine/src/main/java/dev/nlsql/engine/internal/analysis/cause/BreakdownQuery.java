package dev.nlsql.engine.internal.analysis.cause;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.analysis.cause.MetricDimensions.Dimension;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.compile.PathChoices;
import dev.nlsql.engine.internal.compile.periods.PeriodPass;
import dev.nlsql.engine.internal.sql.From;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes the SQL for a metric in the compared periods: the period, any dimensions, and the metric or its two parts. */
final class BreakdownQuery {
    private final MetricSelection selection;
    private final MetricParts parts;
    private final ScopedSchema schema;
    private final List<Interval> periods;
    private final Optional<Fraction> fraction;
    private final Additivity additivity;

    BreakdownQuery(MetricSelection selection, ComparedPeriods compared) throws SQLException {
        this.selection = selection;
        this.parts = selection.metric();
        this.schema = parts.snapshot().schema();
        this.periods = compared.all();
        Additivity own = parts.additivity();
        this.fraction = own != Additivity.ADDITIVE && selectsFromGrain() ? parts.findFraction() : Optional.empty();
        this.additivity = fraction.isPresent() ? Additivity.RATIO : own.isTotal() ? own : Additivity.OTHER;
    }

    /** Aggregates that are written out in place of {@code MEASURE} are over the rows of {@code FROM}. */
    private boolean selectsFromGrain() {
        List<From> from = selection.from();
        return from.isEmpty()
                || parts.ownGrains()
                        .allMatch(grain -> from.size() == 1
                                && from.get(0) instanceof From.Named named
                                && parts.graph()
                                        .findTable(named.name().parts())
                                        .filter(table -> table.name().equals(grain))
                                        .isPresent());
    }

    Additivity additivity() {
        return additivity;
    }

    /** Whether the result for several dimensions also gives that for each of them, and the total. */
    boolean addsUp() {
        return additivity == Additivity.ADDITIVE || additivity == Additivity.RATIO;
    }

    String toSql(List<Dimension> dimensions) {
        String ownTime = parts.metric().time();
        String time = fraction.isPresent() && ownTime != null ? ownTime : "metric_time";
        List<String> conditions = new ArrayList<>(List.of(inAnyPeriod(time)));
        conditions.addAll(selection.conditions());
        fraction.map(any -> parts.metric().filter()).ifPresent(conditions::add);
        String period = periodOf(time);
        TableName grain = parts.grains().get(0);
        String from = selection.from().isEmpty()
                ? schema.toSql(grain)
                : selection.from().stream().map(item -> item.span().text()).collect(joining(", "));
        String sql = "SELECT %s AS %s, %s%s\nFROM %s\nWHERE %s\nGROUP BY %s"
                .formatted(
                        period,
                        schema.dialect().quote("period"),
                        dimensions.stream()
                                .map(one ->
                                        one.sql() + " AS " + schema.dialect().quote(one.label()) + ", ")
                                .collect(joining()),
                        fraction.map(Fraction::toSelectItems).orElse(parts.toMeasure()),
                        from,
                        conditions.size() == 1
                                ? conditions.get(0)
                                : conditions.stream()
                                        .map(one -> "(" + one + ")")
                                        .collect(joining(" AND ")),
                        Stream.concat(Stream.of(period), dimensions.stream().map(Dimension::sql))
                                .collect(joining(", ")));
        return PathChoices.inherit(selection.source(), sql);
    }

    /** Gives the first day of a row's period, or of the calendar's period that is or starts with it. */
    private String periodOf(String time) {
        var calendar = parts.snapshot().calendar();
        return Stream.of(Unit.YEAR, Unit.QUARTER, Unit.MONTH, Unit.WEEK, Unit.DAY)
                .filter(unit -> periods.stream().allMatch(period -> {
                    LocalDate start = period.start().toLocalDate();
                    return calendar.startOf(unit, start).equals(start)
                            && !period.end().toLocalDate().isAfter(unit.add(start, 1));
                }))
                .reduce((longer, shorter) -> shorter)
                .map(unit -> "%s(%s, '%s')"
                        .formatted(
                                PeriodPass.callableName(PeriodPass.PERIOD_START, schema),
                                time,
                                unit.name().toLowerCase(Locale.ROOT)))
                .orElseGet(() -> periods.stream()
                        .map(period -> "WHEN %s THEN '%s'"
                                .formatted(during(time, period), period.start().toLocalDate()))
                        .collect(joining(" ", "CASE ", " END")));
    }

    private String inAnyPeriod(String time) {
        List<Interval> runs = new ArrayList<>();
        for (Interval period : periods) {
            int last = runs.size() - 1;
            if (last >= 0 && runs.get(last).end().equals(period.start())) {
                runs.set(last, runs.get(last).span(period));
            } else {
                runs.add(period);
            }
        }
        return runs.stream().map(run -> during(time, run)).collect(joining(" OR "));
    }

    private String during(String time, Interval period) {
        return "%s(%s, 'from %s to %s')"
                .formatted(
                        PeriodPass.callableName(PeriodPass.DURING, schema),
                        time,
                        period.start().toLocalDate(),
                        period.end().toLocalDate().minusDays(1));
    }
}
