package dev.nlsql.engine.internal.analysis.series;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongBiFunction;
import java.util.stream.DoubleStream;

/** The even spacing of periods from an origin, as a number of months, weekdays or seconds. */
public record Cadence(LocalDateTime origin, Unit unit, long step, boolean calendar) {
    private static final long DAY = 86_400;
    private static final double YEAR = 365.25 * DAY;

    public enum Unit {
        MONTHS,
        MONTH_ENDS,
        WEEKDAYS,
        SECONDS
    }

    /** Infers the spacing from the most common gap between the times, which must be distinct and sorted. */
    public static Cadence infer(List<LocalDateTime> times, boolean calendar) {
        LocalDateTime first = times.get(0);
        boolean starts = times.stream().allMatch(time -> time.getDayOfMonth() == first.getDayOfMonth());
        boolean ends = times.stream().allMatch(time -> time.plusDays(1).getDayOfMonth() == 1);
        long months = mostCommonGap(times, Cadence::monthsBetween);
        if (calendar && (starts || ends) && months > 0) {
            return new Cadence(first, ends ? Unit.MONTH_ENDS : Unit.MONTHS, months, true);
        }
        long seconds = Math.max(1, mostCommonGap(times, ChronoUnit.SECONDS::between));
        boolean weekdays = calendar
                && seconds == DAY
                && times.size() >= 10
                && times.stream().allMatch(time -> time.getDayOfWeek().getValue() <= 5);
        return new Cadence(first, weekdays ? Unit.WEEKDAYS : Unit.SECONDS, weekdays ? 1 : seconds, calendar);
    }

    private static long mostCommonGap(List<LocalDateTime> times, ToLongBiFunction<LocalDateTime, LocalDateTime> gap) {
        Map<Long, Integer> counts = new TreeMap<>();
        for (int i = 1; i < times.size(); i++) {
            counts.merge(gap.applyAsLong(times.get(i - 1), times.get(i)), 1, Integer::sum);
        }
        return counts.isEmpty() ? 0 : Collections.max(counts.keySet(), Comparator.comparing(counts::get));
    }

    private static long monthsBetween(LocalDateTime from, LocalDateTime to) {
        return ChronoUnit.MONTHS.between(YearMonth.from(from), YearMonth.from(to));
    }

    /** Returns the zero-based index of the period that starts nearest to this time. */
    long indexOf(LocalDateTime time) {
        double units = switch (unit) {
            case MONTHS, MONTH_ENDS -> monthsBetween(origin, time);
            case WEEKDAYS -> {
                long days =
                        ChronoUnit.DAYS.between(origin.with(DayOfWeek.MONDAY).toLocalDate(), time);
                yield days / 7 * 5 + days % 7 - origin.getDayOfWeek().getValue() + 1;
            }
            case SECONDS -> ChronoUnit.SECONDS.between(origin, time);
        };
        return Math.round(units / step);
    }

    public LocalDateTime periodAt(long index) {
        return switch (unit) {
            case MONTHS -> origin.plusMonths(index * step);
            case MONTH_ENDS -> origin.plusMonths(index * step).with(TemporalAdjusters.lastDayOfMonth());
            case WEEKDAYS -> {
                long days = index + origin.getDayOfWeek().getValue() - 1;
                yield origin.with(DayOfWeek.MONDAY).plusDays(days / 5 * 7 + days % 5);
            }
            case SECONDS -> origin.plusSeconds(index * step);
        };
    }

    /** Whether a period, given by its start or by the last day of its month, contains a time. */
    public boolean contains(LocalDateTime period, LocalDateTime time) {
        return !time.isBefore(startOf(period)) && time.isBefore(endOf(period));
    }

    /** Returns the period that contains a time. */
    public LocalDateTime periodOf(LocalDateTime time) {
        long nearest = indexOf(time);
        long index = time.isBefore(startOf(periodAt(nearest))) ? nearest - 1 : nearest;
        return periodAt(time.isBefore(endOf(periodAt(index))) ? index : index + 1);
    }

    public LocalDateTime startOf(LocalDateTime period) {
        return unit == Unit.MONTH_ENDS ? period.plusDays(1).minusMonths(step) : period;
    }

    /** Returns the first moment after a period. */
    public LocalDateTime endOf(LocalDateTime period) {
        return switch (unit) {
            case MONTHS, MONTH_ENDS -> startOf(period).plusMonths(step);
            case WEEKDAYS -> period.plusDays(1);
            case SECONDS -> period.plusSeconds(step);
        };
    }

    public double meanSeconds() {
        return switch (unit) {
            case MONTHS, MONTH_ENDS -> step * YEAR / 12;
            case WEEKDAYS -> DAY * 7 / 5.0;
            case SECONDS -> step;
        };
    }

    /** Returns how many periods make a day, a week and a year, where that is more than one. */
    public List<Integer> cycles() {
        return exactCycles().mapToObj(periods -> (int) Math.round(periods)).toList();
    }

    /** A year has a fraction of a week or a day over, and any other cycle is whole. */
    DoubleStream exactCycles() {
        return DoubleStream.of(DAY, 7 * DAY, meanSeconds() >= DAY ? YEAR : 0)
                .map(cycle -> cycle / meanSeconds())
                .map(periods -> Math.abs(periods - Math.rint(periods)) < 0.1 ? Math.rint(periods) : periods)
                .filter(periods -> periods >= 2 && (periods > 50 || periods == Math.rint(periods)));
    }

    public boolean isYear(double periods) {
        return calendar && Math.abs(periods * meanSeconds() / YEAR - 1) < 0.01;
    }

    public boolean isInMonths() {
        return unit == Unit.MONTHS || unit == Unit.MONTH_ENDS;
    }

    /** Working days are Monday to Friday. */
    public long countDays(int index, boolean workingDaysOnly) {
        LocalDateTime period = periodAt(index);
        return startOf(period)
                .toLocalDate()
                .datesUntil(endOf(period).toLocalDate())
                .filter(day -> !workingDaysOnly || day.getDayOfWeek().getValue() <= 5)
                .count();
    }
}
