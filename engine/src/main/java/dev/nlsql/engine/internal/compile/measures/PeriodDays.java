package dev.nlsql.engine.internal.compile.measures;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import dev.nlsql.engine.internal.compile.periods.PeriodPass;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The days that each period stands for, after a metric's offsets.
 *
 * <p>A day that the earlier month lacks becomes that month's last. A period of several days that ends with a month still
 * does after the offset, so April is compared with all of March.
 */
record PeriodDays(MetricTiming timing, MeasureContext context) {
    /** Moves a range that has a start and an end. */
    DateRange moveBack(LocalDate start, LocalDate end) {
        LocalDate first = start;
        LocalDate last = end.minusDays(1);
        for (TimeOffset offset : timing.offsets()) {
            Unit unit = unitOf(offset.unit());
            boolean oneDay = offset.isToStart() || first.equals(last);
            first = offset.isToStart()
                    ? context.compilation().snapshot().calendar().startOf(unit, first)
                    : unit.add(first, -offset.count());
            last = oneDay
                    ? first
                    : Comparators.max(
                            unit.add(last, -offset.count()),
                            unit.add(last.plusDays(1), -offset.count()).minusDays(1));
        }
        return new DateRange(first, last.plusDays(1));
    }

    /** Writes a later day that takes its value from the given one. */
    String moveForward(String day) {
        String later = day;
        for (TimeOffset offset : Lists.reverse(timing.offsets())) {
            later = offset.isToStart() ? later : plus(later, offset.count(), unitOf(offset.unit()), false);
        }
        return later;
    }

    /** Adds a CTE with the {@code period_start}, {@code first_day} and {@code last_day} of each period, and returns its name. */
    String addRanges(String periods, Unit unit, DateRange shown, AddedCtes ctes) {
        String first = dates().toDate("period_start");
        String last = unit == Unit.DAY ? first : plus(plus("period_start", 1, unit, true), -1, Unit.DAY, false);
        if (unit != Unit.DAY) {
            first = shown.start() == null ? first : choose(first, ">", literal(shown.start()));
            last = shown.end() == null
                    ? last
                    : choose(last, "<", literal(shown.end().minusDays(1)));
        }
        String select = "SELECT DISTINCT period_start, %s AS first_day, %s AS last_day\nFROM %s";
        String ranges = ctes.add("period ranges", select.formatted(first, last, periods));
        for (TimeOffset offset : timing.offsets()) {
            Unit by = unitOf(offset.unit());
            first = offset.isToStart() ? periodStart("first_day", by) : plus("first_day", -offset.count(), by, false);
            last = offset.isToStart() ? first : plus("last_day", -offset.count(), by, false);
            if (offset.isToStart() && unit != Unit.DAY && unit != Unit.WEEK && unit.compareTo(by) >= 0) {
                // As in dbt, the start of the year is all of January where the periods are months.
                last = choose(plus(plus(first, 1, unit, true), -1, Unit.DAY, false), "<", "last_day");
            } else if (!offset.isToStart() && unit != Unit.DAY && by != Unit.DAY && by != Unit.WEEK) {
                String end = plus(plus("last_day", 1, Unit.DAY, false), -offset.count(), by, false);
                last = "CASE WHEN first_day < last_day AND %1$s > %2$s THEN %1$s ELSE %2$s END"
                        .formatted(plus(end, -1, Unit.DAY, false), last);
            }
            ranges = ctes.add("earlier ranges", select.formatted(first, last, ranges));
        }
        return ranges;
    }

    /** Adds a CTE with a row for each day of the ranges, as its {@code last_day}. Not every warehouse can generate a series. */
    String addEachDay(String ranges, Unit unit, AddedCtes ctes) {
        // Two digits count to 36 or 400, which leaves room for a range that an offset has made longer.
        int base = unit == Unit.WEEK || unit == Unit.MONTH ? 6 : 20;
        String digits = ctes.add(
                "digits",
                IntStream.range(1, base)
                        .mapToObj(n -> " UNION ALL SELECT " + n)
                        .collect(joining("", "SELECT 0 AS n", "")));
        String numbers =
                ctes.add("numbers", "SELECT %d * a.n + b.n AS n FROM %s a CROSS JOIN %2$s b".formatted(base, digits));
        String day = dates().plusDays("first_day", "n");
        return ctes.add(
                "period days",
                "SELECT period_start, %s AS last_day\nFROM %s\nJOIN %s ON %1$s <= last_day"
                        .formatted(day, ranges, numbers));
    }

    /** Adds a CTE whose {@code first_day} starts the window. {@code DISTINCT} keeps it from being computed anew for each joined row. */
    String addWindows(String ranges, AddedCtes ctes) {
        String first = timing.window() == null ? "first_day" : "last_day";
        if (timing.window() instanceof Accumulation.Trailing trailing) {
            Unit by = unitOf(trailing.unit());
            // dbt counts back from the last day and not from the one after it, which differs at the end of a month.
            first = timing.needsEachDay()
                    ? plus(plus("last_day", -trailing.count(), by, false), 1, Unit.DAY, false)
                    : plus(plus("last_day", 1, Unit.DAY, false), -trailing.count(), by, false);
        } else if (timing.window() instanceof Accumulation.ToDate toDate) {
            first = periodStart("last_day", unitOf(toDate.unit()));
        }
        return ctes.add(
                "windows", "SELECT DISTINCT period_start, %s AS first_day, last_day\nFROM %s".formatted(first, ranges));
    }

    private static String choose(String one, String comparison, String other) {
        return "CASE WHEN %1$s %2$s %3$s THEN %1$s ELSE %3$s END".formatted(one, comparison, other);
    }

    String plus(String date, long count, Unit of, boolean fromFirstOfMonth) {
        if (of == Unit.DAY || of == Unit.WEEK) {
            return dates().plus(date, of == Unit.WEEK ? 7 * count : count, Unit.DAY);
        }
        long months = count * (of == Unit.YEAR ? 12 : of == Unit.QUARTER ? 3 : 1);
        return fromFirstOfMonth ? dates().plus(date, months, Unit.MONTH) : dates().plusMonths(date, months);
    }

    String periodStart(String time, Unit of) {
        return "%s(%s, '%s')"
                .formatted(
                        PeriodPass.callableName(PeriodPass.PERIOD_START, context.schema()),
                        time,
                        of.name().toLowerCase(Locale.ROOT));
    }

    String literal(LocalDate day) {
        return context.dialect().language().literal(day);
    }

    private DateSyntax dates() {
        return context.dialect().language().dates();
    }

    static Unit unitOf(Accumulation.Unit unit) {
        return Unit.valueOf(unit.name());
    }
}
