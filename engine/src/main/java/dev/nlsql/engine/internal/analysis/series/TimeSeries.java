package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One value for each of a run of evenly spaced periods.
 *
 * <p>A period with no row, or with NULL, has the value NaN. The first and the last value are never NaN.
 *
 * @param irregularTimes the result's own times, where they are not those of the cadence
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record TimeSeries(
        Cadence cadence, PeriodFormat periodFormat, double[] values, Map<Integer, LocalDateTime> irregularTimes) {
    private static final int MAX_PERIODS = 500_000;

    /** Unfinished periods are left out. */
    public static TimeSeries read(SeriesSource source, int minPeriods, Consumer<String> warn)
            throws ResultShapeException {
        Grid grid = source.grid();
        SeriesColumns columns = SeriesColumns.identify(source);
        PeriodFormat periodFormat = columns.periodFormat();
        NavigableMap<LocalDateTime, Double> known = measuresByPeriod(columns, warn);
        requireAtLeast(minPeriods, known.size());
        Cadence cadence = Cadence.infer(List.copyOf(known.keySet()), periodFormat.isCalendar());
        long span = cadence.indexOf(known.lastKey()) + 1;
        if (span > Math.min(MAX_PERIODS, 3L * known.size())) {
            throw unevenSpacing("most periods between its first and its last have no value");
        }
        double[] values = new double[(int) span];
        Arrays.fill(values, Double.NaN);
        Map<Integer, LocalDateTime> irregularTimes = new HashMap<>();
        for (Map.Entry<LocalDateTime, Double> period : known.entrySet()) {
            int index = (int) cadence.indexOf(period.getKey());
            if (!Double.isNaN(values[index])) {
                throw unevenSpacing(
                        periodFormat.toText(period.getKey()) + " falls in the same period as the time before it");
            }
            values[index] = period.getValue();
            if (!cadence.periodAt(index).equals(period.getKey())) {
                irregularTimes.put(index, period.getKey());
            }
        }
        if (!irregularTimes.isEmpty()) {
            warn.accept("Times that are off the series' even spacing, and were taken as the nearest period: "
                    + irregularTimes.size() + ".");
        }
        if (columns.others().stream().anyMatch(grid::isNumeric)) {
            warn.accept("Of several columns of numbers, " + grid.labels().get(columns.value()) + " was analysed.");
        }
        return new TimeSeries(cadence, periodFormat, values, irregularTimes);
    }

    private static NavigableMap<LocalDateTime, Double> measuresByPeriod(SeriesColumns columns, Consumer<String> warn)
            throws ResultShapeException {
        NavigableMap<LocalDateTime, Double> known = new TreeMap<>();
        for (var period : columns.finishedPeriods(warn).entrySet()) {
            List<List<@Nullable Object>> rows = period.getValue();
            if (rows.size() > 1) {
                String shown = columns.periodFormat().toText(period.getKey());
                if (rows.size() > 2 || !followsChangeOfClocks(period.getKey())) {
                    throw ResultShapeException.causedByQuery("The period " + shown + " has " + rows.size()
                            + " rows, and duplicate periods are not merged.");
                }
                warn.accept("The clocks changed at " + shown + ", so its two rows were averaged.");
            }
            rows.stream()
                    .mapToDouble(columns::measure)
                    .filter(Double::isFinite)
                    .average()
                    .ifPresent(measure -> known.put(period.getKey(), measure));
        }
        return known;
    }

    /** Drivers give timestamps in the JVM's zone, where daylight saving repeats one hour a year and skips another. */
    private static boolean followsChangeOfClocks(LocalDateTime time) {
        ZoneRules rules = ZoneId.systemDefault().getRules();
        return rules.getTransition(time) != null
                || rules.getValidOffsets(time.minusHours(1)).isEmpty();
    }

    private static void requireAtLeast(int minPeriods, int periods) throws ResultShapeException {
        if (periods < minPeriods) {
            throw ResultShapeException.causedByData(
                    "The result has too few finished periods with a value: " + periods + ".");
        }
    }

    private static ResultShapeException unevenSpacing(String evidence) {
        return ResultShapeException.causedByQuery("The result's times are not evenly spaced: " + evidence + ".");
    }

    /** Returns the period at an index, which may lie past the end, in the result's own format. */
    public Object period(int index) {
        return periodFormat.write(irregularTimes.getOrDefault(index, cadence.periodAt(index)));
    }

    @Override
    public double[] values() {
        return values.clone();
    }

    public long gapCount() {
        return Arrays.stream(values).filter(Double::isNaN).count();
    }

    public boolean isConstant() {
        return Arrays.stream(values).allMatch(value -> Double.isNaN(value) || value == values[0]);
    }

    /** Returns the values with each gap filled by linear interpolation. */
    public double[] interpolated() {
        double[] filled = values();
        for (int known = 0, i = 1; i < filled.length; i++) {
            if (!Double.isNaN(filled[i])) {
                for (int gap = known + 1; gap < i; gap++) {
                    filled[gap] = filled[known] + (filled[i] - filled[known]) * (gap - known) / (i - known);
                }
                known = i;
            }
        }
        return filled;
    }

    /** Returns the candidate season lengths, shortest first: the calendar's, or for numbered periods a guess. */
    public List<Integer> cycles() {
        return (cadence.calendar() ? cadence.cycles() : Seasons.guessCycles(interpolated()))
                .stream().filter(cycle -> 2 * cycle <= values.length).toList();
    }
}
