package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;

import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.Vectors;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The measure in the period to explain, its baseline and earlier periods, for each combination of dimension values. */
final class Cube {
    private static final int MAX_BASELINE_PERIODS = 4;

    /** A mean is no baseline if it is further from the period before than this fraction of the change since then. */
    private static final double MAX_BASELINE_GAP = 1 / 3.0;

    final List<String> dimensions;
    final List<List<@Nullable Object>> cells;

    /** It is {@code RATIO} only if the denominators are known, and never {@code UNKNOWN}. */
    final Additivity additivity;

    final List<CubeSlice> earlier = new ArrayList<>();
    final CubeSlice baseline;
    final CubeSlice actual;

    /** The number of periods that the baseline is the mean of. */
    final int baselinePeriods;

    /** The length of the period over that of its baseline. It is 1 if that is a mean, or not of the calendar. */
    final double relativeLength;

    private final SeriesColumns series;
    private final List<Integer> columns;
    private final NavigableMap<LocalDateTime, List<List<@Nullable Object>>> rows;
    private final Map<List<@Nullable Object>, Integer> cellNumbers = new LinkedHashMap<>();

    Cube(
            SeriesColumns series,
            List<Integer> columns,
            Additivity additivity,
            ComparedPeriods periods,
            Consumer<String> warn)
            throws ResultShapeException {
        this.series = series;
        this.columns = columns;
        this.additivity = additivity;
        this.rows = series.rowsByPeriod(warn);
        this.dimensions = columns.stream().map(series.grid().labels()::get).toList();
        periods.all()
                .forEach(period ->
                        rowsIn(period).forEach(row -> cellNumbers.putIfAbsent(cellOf(row), cellNumbers.size())));
        this.cells = List.copyOf(cellNumbers.keySet());
        List<Interval> known = periods.earlier().stream()
                .filter(period -> !rowsIn(period).isEmpty())
                .toList();
        known.forEach(period -> earlier.add(slice(period)));
        this.actual = requireSlice(periods.period());
        List<Interval> compared = periods.baseline() == null ? chooseBaseline(known) : List.of(periods.baseline());
        this.baselinePeriods = compared.size();
        this.baseline = baselinePeriods == 1 ? requireSlice(compared.get(0)) : meanOfLast(baselinePeriods);
        this.relativeLength = baselinePeriods == 1 && series.periodFormat().isCalendar()
                ? periods.period().seconds() / compared.get(0).seconds()
                : 1;
        String mean = baselinePeriods == 1 ? "" : "the mean of the " + baselinePeriods + " periods from ";
        warn.accept(periods.period().name() + " is compared with " + mean
                + compared.get(0).name() + ".");
        if (additivity == Additivity.RATIO && (actual.size(allCells()) == 0 || baseline.size(allCells()) == 0)) {
            throw causedByData("The denominators of " + periods.period().name() + ", or of its baseline, add up to 0.");
        }
    }

    /** A mean has less noise than one period, but lags behind a measure that grows, shrinks or has a season. */
    private List<Interval> chooseBaseline(List<Interval> known) {
        int count = Math.min(MAX_BASELINE_PERIODS, known.size());
        double previous = level(meanOfLast(1), allCells());
        double gap = Math.abs(level(meanOfLast(count), allCells()) - previous);
        boolean lags = series.periodFormat().isCalendar()
                && gap > MAX_BASELINE_GAP * Math.abs(level(actual, allCells()) - previous);
        return known.subList(known.size() - (lags ? 1 : count), known.size());
    }

    private CubeSlice meanOfLast(int count) {
        return CubeSlice.mean(earlier.subList(earlier.size() - count, earlier.size()));
    }

    private List<List<@Nullable Object>> rowsIn(Interval period) {
        return rows.subMap(period.start(), period.end()).values().stream()
                .flatMap(Collection::stream)
                .toList();
    }

    private List<@Nullable Object> cellOf(List<@Nullable Object> row) {
        List<@Nullable Object> values = new ArrayList<>(columns.size());
        columns.forEach(column -> values.add(row.get(column)));
        return values;
    }

    private CubeSlice requireSlice(Interval period) throws ResultShapeException {
        if (rowsIn(period).isEmpty()) {
            throw causedByData("There are no rows for " + period.name() + ".");
        }
        return slice(period);
    }

    /** A NULL counts as if its row were missing. */
    private CubeSlice slice(Interval period) {
        CubeSlice slice = new CubeSlice(new double[cells.size()], new double[cells.size()]);
        for (List<@Nullable Object> row : rowsIn(period)) {
            int cell = cellNumbers.getOrDefault(cellOf(row), -1);
            double amount = Grid.toDouble(row.get(series.value()));
            double size =
                    series.isRatio() ? Grid.toDouble(row.get(series.denominator())) : Double.isNaN(amount) ? 0 : 1;
            slice.amounts()[cell] += Double.isNaN(amount) ? 0 : amount;
            slice.sizes()[cell] += Double.isNaN(size) ? 0 : size;
        }
        return slice;
    }

    BitSet allCells() {
        BitSet all = new BitSet();
        all.set(0, cells.size());
        return all;
    }

    CellChanges changes(CubeSlice before, CubeSlice after) {
        return switch (additivity) {
            case ADDITIVE -> CellChanges.between(before.amounts(), after.amounts());
            case RATIO -> CellChanges.ofRatio(before, after, after.size(allCells()) / before.size(allCells()));
            default -> CellChanges.between(meansByRow(before), meansByRow(after));
        };
    }

    /** With no row, a count is 0 and any other measure is unknown. */
    private double[] meansByRow(CubeSlice slice) {
        double leastSize = additivity == Additivity.DISTINCT_COUNT ? 1 : 0;
        return Vectors.of(cells.size(), i -> slice.amounts()[i] / Math.max(leastSize, slice.sizes()[i]));
    }

    private double level(CubeSlice slice, BitSet segment) {
        return slice.amount(segment) / (additivity.isTotal() ? 1 : slice.size(segment));
    }

    /** Returns a segment's measure in one period, or null if it does not follow from the rows. */
    @Nullable
    Double measure(CubeSlice slice, BitSet segment) {
        boolean combines = additivity != Additivity.DISTINCT_COUNT && additivity != Additivity.OTHER;
        boolean isOneRow = segment.cardinality() == 1 && slice.size(segment) <= 1;
        double level = level(slice, segment);
        return (combines || isOneRow) && Double.isFinite(level) ? level : null;
    }

    /** Returns the steps from each earlier period to the next. */
    List<CellChanges> history(BiFunction<CubeSlice, CubeSlice, CellChanges> step) {
        return IntStream.range(1, earlier.size())
                .mapToObj(i -> step.apply(earlier.get(i - 1), earlier.get(i)))
                .toList();
    }
}
