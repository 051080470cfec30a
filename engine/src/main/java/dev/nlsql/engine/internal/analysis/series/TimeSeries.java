package dev.nlsql.engine.internal.analysis.series;

import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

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

    /** Reads a result that has no groups, or else its largest group. */
    public static TimeSeries read(SeriesSource source, int minPeriods, Consumer<String> warn)
            throws ResultShapeException {
        return SeriesGroups.read(SeriesColumns.identify(source), minPeriods, warn)
                .groups()
                .get(0)
                .series();
    }

    static TimeSeries of(
            NavigableMap<LocalDateTime, Double> known, PeriodFormat periodFormat, int minPeriods, Consumer<String> warn)
            throws ResultShapeException {
        known.values().removeIf(value -> value.isNaN());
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
        return new TimeSeries(cadence, periodFormat, values, irregularTimes);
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

    /** Returns a series of other values for the periods from {@code first} on, without any gaps at its ends. */
    TimeSeries withValues(int first, double[] others) {
        int[] known = IntStream.range(0, others.length)
                .filter(i -> !Double.isNaN(others[i]))
                .toArray();
        int start = first + known[0];
        Map<Integer, LocalDateTime> shifted = new HashMap<>();
        irregularTimes.forEach((index, time) -> shifted.put(index - start, time));
        return new TimeSeries(
                new Cadence(cadence.periodAt(start), cadence.unit(), cadence.step(), cadence.calendar()),
                periodFormat,
                Arrays.copyOfRange(others, known[0], known[known.length - 1] + 1),
                shifted);
    }

    /** Makes each 0 a gap. The result starts at the first other value. */
    public TimeSeries withoutZeros() {
        return withValues(0, Vectors.of(values.length, i -> values[i] == 0 ? Double.NaN : values[i]));
    }

    public int length() {
        return values.length;
    }

    public long countNonZero() {
        return Arrays.stream(values).filter(value -> Math.abs(value) > 0).count();
    }

    /** Whether it is often 0, and comes back from that again and again, as the sales of a rare product do. */
    public boolean isIntermittent() {
        long returns = IntStream.range(0, values.length)
                .filter(i -> Math.abs(values[i]) > 0 && (i == 0 || values[i - 1] == 0))
                .count();
        return returns >= 3 && 4 * countNonZero() <= 3 * (values.length - gapCount());
    }

    /** Returns the calendar's shortest cycle, however little of it the series covers; else a guess; else 0. */
    public double shortestCycle() {
        return (cadence.calendar() ? cadence.exactCycles() : cycles().stream().mapToDouble(cycle -> cycle))
                .findFirst()
                .orElse(0);
    }

    public long gapCount() {
        return Arrays.stream(values).filter(Double::isNaN).count();
    }

    public boolean isWithin(double low, double high) {
        return Arrays.stream(values).noneMatch(value -> value < low || value > high);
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
