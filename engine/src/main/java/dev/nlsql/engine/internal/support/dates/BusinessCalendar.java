package dev.nlsql.engine.internal.support.dates;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.TemporalAdjusters;
import java.util.stream.Stream;

/** Where a business starts its years, and so its quarters, and its weeks. */
public record BusinessCalendar(Month fiscalYearStart, DayOfWeek firstDayOfWeek) {
    public static final BusinessCalendar STANDARD = new BusinessCalendar(Month.JANUARY, DayOfWeek.MONDAY);

    public BusinessCalendar withoutFiscalYear() {
        return new BusinessCalendar(Month.JANUARY, firstDayOfWeek);
    }

    /** By how many months the years or the quarters start after the calendar's own. It is 0 for other units. */
    public int monthsOffset(Unit unit) {
        return (fiscalYearStart.getValue() - 1) % (unit == Unit.YEAR ? 12 : unit == Unit.QUARTER ? 3 : 1);
    }

    /** The first day of the period that a day is in. */
    public LocalDate startOf(Unit unit, LocalDate day) {
        int monthOfYear = Math.floorMod(day.getMonthValue() - fiscalYearStart.getValue(), 12);
        return switch (unit) {
            case YEAR -> day.withDayOfMonth(1).minusMonths(monthOfYear);
            case QUARTER -> day.withDayOfMonth(1).minusMonths(monthOfYear % 3);
            case MONTH -> day.withDayOfMonth(1);
            case WEEK -> day.with(TemporalAdjusters.previousOrSame(firstDayOfWeek));
            case DAY, HOUR -> day;
        };
    }

    /** Returns the longest unit of which a range holds only whole periods. */
    public Unit largestUnitIn(DateRange range) {
        return Stream.of(Unit.values())
                .filter(unit ->
                        range.bounds().allMatch(day -> startOf(unit, day).equals(day)))
                .findFirst()
                .orElseThrow();
    }

    /** A fiscal year is named for the year in which it ends. */
    LocalDate startOfYear(int year) {
        return startOf(Unit.YEAR, LocalDate.of(year, 1, 1));
    }
}
