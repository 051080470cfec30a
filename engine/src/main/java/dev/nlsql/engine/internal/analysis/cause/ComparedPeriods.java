package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;

import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodComparison;
import java.time.LocalDate;
import java.time.Period;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The period to explain, and what it is compared with.
 *
 * @param baseline null to have it chosen from the earlier periods
 * @param earlier like periods before it, in order, which show how far a segment moves by chance
 */
record ComparedPeriods(Interval period, @Nullable Interval baseline, List<Interval> earlier) {
    static final int MAX_EARLIER = 12;

    /** Each part of a period is a condition of its own in the SQL, and a sentence in the explanation. */
    private static final int MAX_EARLIER_PARTS = 6;

    private static final int MAX_YEARS_BACK = 4;

    /**
     * Compares a range of days with the one that is named, or else with the one before it. Of a range that is still
     * running, only the days before {@code finishedUntil} count, and just as many of each other range.
     */
    static ComparedPeriods ofDays(
            Interval whole, PeriodComparison asked, LocalDate finishedUntil, LocalDate today, BusinessCalendar calendar)
            throws ResultShapeException {
        LocalDate start = whole.start().toLocalDate();
        LocalDate wholeEnd = whole.end().toLocalDate();
        boolean isRunning = wholeEnd.isAfter(today);
        LocalDate end = isRunning ? finishedUntil : wholeEnd;
        if (!start.isBefore(end)) {
            throw notOver(whole);
        }
        Period step = wholeEnd.equals(today.plusDays(1)) ? stepToDate(start, today, calendar) : length(start, wholeEnd);
        Period elapsed = step.toTotalMonths() > 0 ? Period.between(start, end) : days(start, end);
        Function<LocalDate, Interval> like = from -> Interval.of(from, earliest(from.plus(elapsed), from.plus(step)));
        List<Interval> earlier = new ArrayList<>();
        for (int back = 1; back <= (isRunning ? MAX_EARLIER_PARTS : MAX_EARLIER); back++) {
            LocalDate from = start.minus(step.multipliedBy(back));
            if (back == 1 || !from.isBefore(start.minusYears(MAX_YEARS_BACK))) {
                earlier.add(0, like.apply(from));
            }
        }
        Interval baseline = earlier.get(earlier.size() - 1);
        DateRange named = asked.baseline();
        if (named != null) {
            baseline = isRunning ? like.apply(Interval.of(named).start().toLocalDate()) : Interval.of(named);
        } else if (asked.yearEarlier()) {
            // Days and weeks go back 52 weeks, so that they have the same weekdays.
            baseline = like.apply(step.toTotalMonths() > 0 ? start.minusYears(1) : start.minusWeeks(52));
        }
        if (baseline.end().toLocalDate().isAfter(today)) {
            throw notOver(baseline);
        }
        Interval period = Interval.of(start, end);
        if (baseline.overlaps(period)) {
            throw causedByData(
                    period.name() + " cannot be compared with " + baseline.name() + ", since they share days.");
        }
        return new ComparedPeriods(period, baseline, earlier);
    }

    static ResultShapeException notOver(Interval period) {
        return causedByData(period.name() + " is not over, so its totals would be too low. Name a finished period.");
    }

    /** A range that ends today is the part so far of the period that it starts, if there is one. */
    private static Period stepToDate(LocalDate start, LocalDate today, BusinessCalendar calendar) {
        return Stream.of(Unit.MONTH, Unit.WEEK, Unit.QUARTER, Unit.YEAR)
                .filter(unit -> calendar.startOf(unit, today).equals(start))
                .findFirst()
                .map(unit -> length(start, unit.add(start, 1)))
                .orElse(days(start, today));
    }

    private static Period length(LocalDate start, LocalDate end) {
        return start.getDayOfMonth() == 1 && end.getDayOfMonth() == 1 ? Period.between(start, end) : days(start, end);
    }

    private static Period days(LocalDate start, LocalDate end) {
        return Period.ofDays((int) ChronoUnit.DAYS.between(start, end));
    }

    private static LocalDate earliest(LocalDate one, LocalDate other) {
        return one.isBefore(other) ? one : other;
    }

    /** Keeps the earlier periods that the test accepts and that do not share days with the baseline. */
    ComparedPeriods withEarlier(Predicate<Interval> test) {
        return new ComparedPeriods(
                period,
                baseline,
                earlier.stream()
                        .filter(one -> baseline == null || one.equals(baseline) || !one.overlaps(baseline))
                        .filter(test)
                        .toList());
    }

    /** Returns every period once, in order. */
    List<Interval> all() {
        return Stream.concat(earlier.stream(), Stream.concat(Stream.ofNullable(baseline), Stream.of(period)))
                .distinct()
                .sorted(Comparator.comparing(Interval::start))
                .toList();
    }
}
