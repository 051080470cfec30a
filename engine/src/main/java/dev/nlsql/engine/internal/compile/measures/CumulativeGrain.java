package dev.nlsql.engine.internal.compile.measures;

import com.google.common.base.Enums;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.engine.internal.compile.periods.PeriodPass;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The aggregates of a cumulative metric, whose value for a period is over a window that ends with that period, or of
 * a metric with an offset, whose value is that of an earlier period.
 *
 * <p>A condition on the time says which periods to show, and where the last one ends, but not which rows count. The rows
 * are totalled by day where the aggregate allows it, and each period is joined to the days of its window. The periods are
 * those in which any of the block's metrics has rows, so a gap in this one's rows leaves no gap in its values.
 */
final class CumulativeGrain {
    private final List<MetricAggregate> aggregates;
    private final MetricTiming timing;
    private final @Nullable Accumulation window;
    private final PeriodDays periodDays;
    private final GrainColumns columns;
    private final MeasureContext context;
    private final DateSyntax dates;
    private final Grain grain;
    private final String name;
    private DateRange shown = TimeConditionReader.ALL;

    /** The index of the key that is the time, or -1. */
    private int period = -1;

    private Unit unit = Unit.DAY;
    private UnaryOperator<String> periodOfDay = UnaryOperator.identity();

    CumulativeGrain(List<MetricAggregate> aggregates, GrainColumns columns, GroupKeys keys, BlockNames names) {
        this.aggregates = aggregates;
        this.timing = aggregates.get(0).timing();
        this.window = timing.window();
        this.periodDays = new PeriodDays(timing, names.context);
        this.columns = columns;
        this.context = names.context;
        this.dates = context.dialect().language().dates();
        this.grain = new Grain(columns, context);
        this.name = aggregates.get(0).name();
        if (keys.hasSets()) {
            throw cannot("have subtotals; leave out ROLLUP");
        }
        for (int i = 0; i < keys.all().size(); i++) {
            addKey(keys.all().get(i), i, keys.nameOf(i));
        }
        names.from.filters.forEach(this::addFilter);
        if (!timing.offsets().isEmpty()
                && aggregates.stream()
                        .flatMap(each -> each.queryFilters().stream())
                        .anyMatch(columns::readsTime)) {
            throw cannot("have its time in FILTER; write the period in WHERE");
        }
        addWindowBounds();
        if (period >= 0) {
            grain.addKey(day(), "day");
        }
        grain.addAggregates(aggregates);
        if (period >= 0
                && columns.time().reads().stream().anyMatch(columns.joins::isMany)
                && !aggregates.stream().allMatch(MetricAggregate::ignoresRepeats)) {
            throw cannot("be accumulated, since one of its rows has many times; count DISTINCT keys");
        }
    }

    private Fault cannot(String what) {
        return Fault.invalid("The metric \"%s\" %s, and cannot %s."
                .formatted(name, timing.offsets().isEmpty() ? "is cumulative" : "has an offset", what));
    }

    private void addKey(Expr key, int index, String keyName) {
        if (columns.readsTime(key)) {
            Optional<Unit> own = unitOf(key).filter(any -> period < 0);
            unit = own.orElseThrow(() -> cannot("be grouped by " + key.span().excerpt()
                    + "; group by one period, such as PERIOD_START(metric_time, 'month')"));
            period = index;
            // Finding the period of each day is cheaper than finding that of each row.
            if (Shorthand.periodUnit(key).isPresent() || !timing.offsets().isEmpty()) {
                periodOfDay = day -> replaceTime(key, day);
                grain.addKey(day(), "day");
                return;
            }
        }
        grain.addKey(columns.ofQuery(key), keyName);
    }

    private String replaceTime(Expr part, String day) {
        return columns.isTime(part) ? day : ExpressionText.withOperands(part, operand -> replaceTime(operand, day));
    }

    private RowExpression day() {
        RowExpression time = columns.time();
        return new RowExpression(periodDays.periodStart(time.sql(), Unit.DAY), time.reads(), null);
    }

    private Optional<Unit> unitOf(Expr key) {
        List<Expr> operands = key.operands();
        if (columns.isTime(key)) {
            return Optional.of(Unit.DAY).filter(any -> !columns.isTimeATimestamp());
        }
        if (key.isCall("date")
                || (key instanceof Expr.Cast cast && cast.type().last().equals("date"))) {
            return operands.size() > 1
                    ? Optional.empty()
                    : columns.isTime(key.operand(0)) ? Optional.of(Unit.DAY) : unitOf(key.operand(0));
        }
        Optional<String> word = key.isCall("date_trunc") && operands.size() == 2 && columns.isTime(key.operand(1))
                ? Optional.of(key.operand(0).span().text().replace("'", ""))
                : Shorthand.periodUnit(key).filter(any -> columns.isTime(key.operand(0)));
        return word.map(text -> text.strip().toUpperCase(Locale.ROOT).replaceAll("^(FISCAL|CALENDAR)[ _]|S$", ""))
                .flatMap(text -> Enums.getIfPresent(Unit.class, text).toJavaUtil())
                .filter(found -> found != Unit.HOUR);
    }

    private void addFilter(Expr filter) {
        if (!columns.readsTime(filter)) {
            grain.addCondition(RowCondition.of(filter, columns::ofQuery));
            return;
        }
        DateRange days = new TimeConditionReader(columns::isTime, context.compilation())
                .read(filter)
                .orElseThrow(
                        () -> cannot(
                                "be filtered by " + filter.span().excerpt()
                                        + "; write a period, as in DURING(metric_time, 'last year'), or compare metric_time with a date"));
        shown = TimeConditionReader.intersect(shown, days);
    }

    /** With no time among the keys there is one window, which ends with the days asked for, or else today. */
    private void addWindowBounds() {
        LocalDate end = shown.end();
        LocalDate firstEnd = shown.start() == null ? null : shown.start().plusDays(1);
        if (period < 0) {
            end = end == null && !(window instanceof Accumulation.AllTime)
                    ? context.compilation().today().plusDays(1)
                    : end;
            firstEnd = end;
        }
        LocalDate start = null;
        if (!timing.offsets().isEmpty() && period < 0) {
            if (shown.start() == null && (window == null || end == null)) {
                throw cannot("be computed for all time; group by PERIOD_START(metric_time, 'month'), or write a period,"
                        + " as in DURING(metric_time, 'last month')");
            }
            end = end == null ? context.compilation().today().plusDays(1) : end;
            DateRange earlier = periodDays.moveBack(Objects.requireNonNullElse(shown.start(), end.minusDays(1)), end);
            start = window == null ? earlier.start() : null;
            end = earlier.end();
            firstEnd = end;
        } else if (firstEnd != null) {
            DateRange earlier = periodDays.moveBack(firstEnd.minusDays(1), firstEnd);
            start = window == null ? earlier.start() : null;
            firstEnd = earlier.end();
        }
        if (firstEnd != null && window instanceof Accumulation.Trailing trailing) {
            Unit by = PeriodDays.unitOf(trailing.unit());
            start = timing.needsEachDay()
                    ? by.add(firstEnd.minusDays(1), -trailing.count()).plusDays(1)
                    : by.add(firstEnd, -trailing.count());
        } else if (firstEnd != null && window instanceof Accumulation.ToDate toDate) {
            start = context.compilation()
                    .snapshot()
                    .calendar()
                    .startOf(PeriodDays.unitOf(toDate.unit()), firstEnd.minusDays(1));
        }
        if (start != null || end != null) {
            String phrase = end == null
                    ? "since " + start
                    : (start == null ? "until " : "from " + start + " to ") + end.minusDays(1);
            RowExpression time = columns.time();
            String sql = "%s(%s, '%s')"
                    .formatted(PeriodPass.callableName(PeriodPass.DURING, context.schema()), time.sql(), phrase);
            grain.addCondition(
                    new RowCondition(sql, time.reads(), time.column() == null ? Set.of() : time.reads(), List.of()));
        }
    }

    /** Adds cumulative grains after all the others, whose periods they need. */
    static void addAll(List<CumulativeGrain> grains, CombinedGrains combined, AddedCtes ctes) {
        grains.stream().filter(each -> each.period < 0).forEach(each -> combined.add(each.grain.toSelect(ctes, false)));
        List<CumulativeGrain> periodic =
                grains.stream().filter(each -> each.period >= 0).toList();
        if (periodic.isEmpty()) {
            return;
        }
        int period = periodic.get(0).period;
        if (periodic.stream().anyMatch(each -> each.period != period)) {
            throw periodic.get(0)
                    .cannot("stand beside one that is accumulated over another of the keys; use metric_time");
        }
        List<GrainSelect> days =
                periodic.stream().map(each -> each.selectDays(ctes)).toList();
        List<String> sources = new ArrayList<>();
        for (int i = 0; i < days.size(); i++) {
            sources.add(periodic.get(i).selectPeriods(days.get(i)));
        }
        sources.addAll(combined.selectKey(period));
        String periods = ctes.add("periods", String.join("\nUNION\n", sources));
        for (int i = 0; i < days.size(); i++) {
            CumulativeGrain each = periodic.get(i);
            combined.add(
                    each.timing.offsets().isEmpty() && !each.timing.needsEachDay()
                            ? each.selectWindows(days.get(i), periods + ".period_start", periods)
                            : each.selectRanges(days.get(i), periods, ctes));
        }
    }

    /** Returns the aggregates over a CTE that has each day's totals, or its rows where totals cannot be combined. */
    private GrainSelect selectDays(AddedCtes ctes) {
        boolean additive = aggregates.stream()
                .map(MetricAggregate::call)
                .allMatch(call -> call.isCall("min", "max") || (call.isCall("sum", "count") && !call.distinct()));
        GrainSelect rows = grain.toSelect(ctes, !additive);
        if (!additive) {
            return rows;
        }
        SqlNamer namer = SqlNamer.forColumns(context);
        Map<String, String> items = new LinkedHashMap<>();
        for (int i = 0; i < rows.keys().size(); i++) {
            items.putIfAbsent(rows.keys().get(i), namer.next(grain.keyName(i)));
        }
        String groupBy = "\nGROUP BY " + String.join(", ", items.keySet());
        rows.aggregates().forEach((aggregate, sql) -> items.putIfAbsent(sql, namer.next(aggregate.name())));
        String cte =
                ctes.add(name + " by day", "SELECT " + ExpressionText.selectList(items) + "\n" + rows.rows() + groupBy);
        Map<MetricAggregate, String> totals = new LinkedHashMap<>();
        rows.aggregates()
                .forEach((aggregate, sql) -> totals.put(
                        aggregate,
                        "%s(%s.%s)"
                                .formatted(
                                        aggregate.isCount()
                                                ? "sum"
                                                : aggregate.call().function(),
                                        cte,
                                        items.get(sql))));
        return new GrainSelect(
                name,
                rows.keys().stream().map(key -> cte + "." + items.get(key)).toList(),
                totals,
                "FROM " + cte);
    }

    /** With an offset, the periods that take their values from its rows are shown too, even after its last row. */
    private String selectPeriods(GrainSelect days) {
        String day = days.keys().get(days.keys().size() - 1);
        String select = "SELECT DISTINCT %s AS period_start %s%s";
        String own = select.formatted(
                periodOfDay.apply(days.keys().get(period)),
                days.rows(),
                shown.start() == null ? "" : " WHERE " + day + " >= " + periodDays.literal(shown.start()));
        String later = periodDays.moveForward(day);
        if (later.equals(day)) {
            return own;
        }
        List<String> bounds = Stream.concat(
                        Stream.ofNullable(shown.start()).map(start -> later + " >= " + periodDays.literal(start)),
                        Stream.ofNullable(shown.end()).map(end -> later + " < " + periodDays.literal(end)))
                .toList();
        return own + "\nUNION\n"
                + select.formatted(
                        periodOfDay.apply(later),
                        days.rows(),
                        bounds.isEmpty() ? "" : " WHERE " + String.join(" AND ", bounds));
    }

    /** Joins the days to each period's range, or with a {@code period_agg} to each day of that range. */
    private GrainSelect selectRanges(GrainSelect days, String periods, AddedCtes ctes) {
        boolean byDay = timing.needsEachDay() && unit != Unit.DAY;
        String whole = periodDays.addRanges(periods, unit, shown, ctes);
        String ranges = byDay ? periodDays.addEachDay(whole, unit, ctes) : whole;
        String windows = periodDays.addWindows(ranges, ctes);
        String day = Iterables.getLast(days.keys());
        String last = windows + ".last_day";
        String from = window instanceof Accumulation.AllTime ? "" : " AND " + day + " >= " + windows + ".first_day";
        // Trino 434 never finishes a join on a range whose two ends are the same expression.
        String on = unit == Unit.DAY && window == null ? day + " = " + last : day + " <= " + last + from;
        GrainSelect joined = joinPeriods(days, windows + ".period_start", windows, on);
        return byDay ? aggregateDailyValues(joined, last, ctes) : joined;
    }

    private GrainSelect aggregateDailyValues(GrainSelect joined, String day, AddedCtes ctes) {
        SqlNamer namer = SqlNamer.forColumns(context);
        Map<String, String> items = new LinkedHashMap<>();
        joined.keys()
                .forEach(key -> items.computeIfAbsent(
                        key, any -> namer.next(grain.keyName(joined.keys().indexOf(key)))));
        String groups = String.join(", ", items.keySet());
        joined.aggregates()
                .forEach((aggregate, sql) -> items.computeIfAbsent(sql, any -> namer.next(aggregate.name())));
        boolean averages = timing.periodAggregation() == PeriodAggregation.AVERAGE;
        String number = namer.next("day number");
        if (!averages) {
            String order = timing.periodAggregation() == PeriodAggregation.LAST ? day + " DESC" : day;
            items.put("row_number() OVER (PARTITION BY %s ORDER BY %s)".formatted(groups, order), number);
        }
        String cte = ctes.add(
                name + " daily",
                "SELECT %s\n%s\nGROUP BY %s, %s"
                        .formatted(ExpressionText.selectList(items), joined.rows(), groups, day));
        return new GrainSelect(
                joined.name(),
                joined.keys().stream().map(key -> cte + "." + items.get(key)).toList(),
                Maps.transformValues(
                        joined.aggregates(),
                        sql -> "%s(%s.%s)".formatted(averages ? "avg" : "max", cte, items.get(sql))),
                "FROM " + cte + (averages ? "" : "\nWHERE " + cte + "." + number + " = 1"));
    }

    private GrainSelect selectWindows(GrainSelect days, String start, String periods) {
        String day = Iterables.getLast(days.keys());
        String end = periodDays.plus(start, 1, unit, true);
        String on = day + " < " + end;
        if (shown.end() != null && unit != Unit.DAY) {
            end = "CASE WHEN %1$s < %2$s THEN %1$s ELSE %2$s END".formatted(end, periodDays.literal(shown.end()));
        }
        if (window instanceof Accumulation.Trailing trailing) {
            boolean endsMonth = shown.end() == null && unit != Unit.DAY && unit != Unit.WEEK;
            on += " AND " + day + " >= "
                    + periodDays.plus(end, -trailing.count(), PeriodDays.unitOf(trailing.unit()), endsMonth);
        } else if (window instanceof Accumulation.ToDate toDate) {
            on += " AND " + day + " >= "
                    + periodDays.periodStart(dates.plus(end, -1, Unit.DAY), PeriodDays.unitOf(toDate.unit()));
        }
        return joinPeriods(days, start, periods, on);
    }

    private GrainSelect joinPeriods(GrainSelect days, String start, String periods, String on) {
        List<String> keys = new ArrayList<>(days.keys().subList(0, days.keys().size() - 1));
        keys.set(period, start);
        return new GrainSelect(
                name + " by period", keys, days.aggregates(), days.rows() + "\nJOIN " + periods + " ON " + on);
    }
}
