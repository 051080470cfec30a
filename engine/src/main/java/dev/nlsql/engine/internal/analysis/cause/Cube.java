package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;
import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.analysis.series.Cadence;
import dev.nlsql.engine.internal.analysis.series.PeriodFormat;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.Vectors;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/** The measure in the period to explain and in its baseline periods, for each combination of dimension values. */
public final class Cube {
    private static final int MAX_BASELINE_PERIODS = 4;
    private static final int MAX_DIMENSIONS = 12;

    final List<String> dimensions;
    final List<CubeCell> cells;
    final int periods;
    final CubeCell total;
    private final boolean ratio;

    private Cube(List<String> dimensions, List<CubeCell> cells, int periods, boolean ratio) {
        this.dimensions = dimensions;
        this.cells = cells;
        this.periods = periods;
        this.ratio = ratio;
        CubeCell sums = CubeCell.sum(cells, periods);
        cells.forEach(cell -> setChangeAndWeight(cell, sums));
        this.total = CubeCell.sum(cells, periods);
    }

    /** {@code at} names the period to explain. If it is null, the last period is used. */
    public static Cube read(Grid grid, @Nullable String at, LocalDateTime now, Consumer<String> warn)
            throws ResultShapeException {
        SeriesColumns series = SeriesColumns.identify(SeriesSource.of(grid, now));
        List<Integer> columns = dimensions(series, warn);
        var all = series.rowsByPeriod(warn);
        LocalDateTime period = at == null ? all.lastKey() : series.findPeriod(at, all.navigableKeySet());
        List<LocalDateTime> compared = Lists.reverse(all.headMap(period, true).descendingKeySet().stream()
                .limit(MAX_BASELINE_PERIODS + 1)
                .toList());
        PeriodFormat format = series.periodFormat();
        if (compared.size() < 2) {
            throw causedByData("The result has no period before " + format.toText(period) + " to compare it with.");
        }
        String baseline = compared.size() == 2 ? "" : "the mean of the " + (compared.size() - 1) + " periods from ";
        warn.accept(format.toText(period) + " is compared with " + baseline + format.toText(compared.get(0)) + ".");
        if (format.isCalendar()
                && Cadence.infer(List.copyOf(all.keySet()), true).contains(period, now)) {
            warn.accept(
                    format.toText(period) + " is not over, so its totals are too low. Name a finished period with AT.");
        }
        List<CubeCell> cells =
                cells(series, columns, compared.stream().map(all::get).toList(), warn);
        Cube cube =
                new Cube(columns.stream().map(grid.labels()::get).toList(), cells, compared.size(), series.isRatio());
        if (!Double.isFinite(cube.total.change)) {
            throw causedByData(
                    "The denominators of " + format.toText(period) + ", or of the periods before it, add up to 0.");
        }
        return cube;
    }

    /** Whole numbers may be codes. Columns with fractions are other measures, and are not analysed. */
    private static List<Integer> dimensions(SeriesColumns series, Consumer<String> warn) throws ResultShapeException {
        Grid grid = series.grid();
        List<Integer> columns = new ArrayList<>();
        for (int column : series.others()) {
            if (grid.column(column).stream().anyMatch(value -> Math.abs(Grid.toDouble(value) % 1) > 0)) {
                warn.accept(grid.labels().get(column) + " holds fractions, so it was not taken as a dimension.");
            } else {
                columns.add(column);
            }
        }
        for (Integer column : Lists.reverse(List.copyOf(columns))) {
            if (columns.size() > 1 && grid.isNumeric(column) && looksLikeMeasure(series, columns, column)) {
                warn.accept(
                        grid.labels().get(column) + " looks like another measure, so it was not taken as a dimension.");
                columns.remove(column);
            }
        }
        if (columns.isEmpty() || columns.size() > MAX_DIMENSIONS) {
            throw causedByQuery("The result (%s) has %d dimensions, and from 1 to %d can be searched."
                    .formatted(String.join(", ", grid.labels()), columns.size(), MAX_DIMENSIONS));
        }
        return columns;
    }

    /** A count is not needed to tell rows apart, and varies by period, whereas a segment's code does not. */
    private static boolean looksLikeMeasure(SeriesColumns series, List<Integer> columns, int column) {
        Set<List<?>> seen = new HashSet<>();
        Map<List<?>, Optional<Object>> firstValues = new HashMap<>();
        boolean varies = false;
        for (List<@Nullable Object> row : series.grid().rows()) {
            List<?> segment = columns.stream()
                    .filter(other -> other != column)
                    .map(row::get)
                    .toList();
            if (!seen.add(Arrays.asList(row.get(series.time()), segment))) {
                return false;
            }
            Optional<Object> value = Optional.ofNullable(row.get(column));
            varies |= !firstValues.computeIfAbsent(segment, any -> value).equals(value);
        }
        return varies;
    }

    private static List<CubeCell> cells(
            SeriesColumns series,
            List<Integer> columns,
            List<List<List<@Nullable Object>>> periods,
            Consumer<String> warn) {
        Map<List<@Nullable Object>, CubeCell> cells = new LinkedHashMap<>();
        int repeated = 0;
        int unknown = 0;
        for (int period = 0; period < periods.size(); period++) {
            Set<CubeCell> seen = new HashSet<>();
            for (List<@Nullable Object> row : periods.get(period)) {
                List<@Nullable Object> values = new ArrayList<>(columns.size());
                columns.forEach(column -> values.add(row.get(column)));
                CubeCell cell = cells.computeIfAbsent(values, any -> new CubeCell(values, periods.size()));
                double amount = Grid.toDouble(row.get(series.value()));
                double denominator = series.isRatio() ? Grid.toDouble(row.get(series.denominator())) : 0;
                repeated += seen.add(cell) ? 0 : 1;
                unknown += Double.isNaN(amount + denominator) ? 1 : 0;
                cell.amounts[period] += Double.isNaN(amount) ? 0 : amount;
                cell.denominators[period] += Double.isNaN(denominator) ? 0 : denominator;
            }
        }
        if (repeated > 0) {
            warn.accept(
                    "Duplicate rows, which were added to another of the same period and segment: " + repeated + ".");
        }
        if (unknown > 0) {
            warn.accept("Rows whose NULL was counted as 0: " + unknown + ".");
        }
        return List.copyOf(cells.values());
    }

    /**
     * A ratio's change is counted in the numerator's units, beyond what the overall rate would give. A segment
     * therefore counts when its own rate moves, and also when it grows or shrinks with a rate unlike the others'.
     */
    private void setChangeAndWeight(CubeCell cell, CubeCell sums) {
        double actual = CubeCell.actual(cell.amounts);
        double baseline = CubeCell.baseline(cell.amounts);
        if (!ratio) {
            cell.change = actual - baseline;
            cell.weight = (Math.abs(actual) + Math.abs(baseline)) / 2;
            return;
        }
        double rate = CubeCell.baseline(sums.amounts) / CubeCell.baseline(sums.denominators);
        double growth = CubeCell.actual(sums.denominators) / CubeCell.baseline(sums.denominators);
        double atThatRate = rate * CubeCell.actual(cell.denominators);
        cell.change = growth == 0
                ? Double.NaN
                : actual - atThatRate - growth * (baseline - rate * CubeCell.baseline(cell.denominators));
        cell.weight = (Math.abs(actual) + Math.abs(actual - cell.change)) / 2;
    }

    boolean isUnchanged() {
        return Math.abs(total.change) <= 1e-9 * total.weight;
    }

    /** Returns null for a ratio whose denominator is zero. */
    @Nullable
    Double measure(CubeCell sum, ToDoubleFunction<double[]> period) {
        double measure = period.applyAsDouble(sum.amounts) / (ratio ? period.applyAsDouble(sum.denominators) : 1);
        return Double.isFinite(measure) ? measure : null;
    }

    /** Estimates the chance variance of a change per unit of weight from the baseline periods; 0 if there is one. */
    double noiseVariance() {
        int before = periods - 1;
        double[] ratios = cells.stream()
                .filter(cell -> before > 1 && CubeCell.baseline(cell.amounts) != 0)
                .mapToDouble(cell -> relativeVariance(cell, before))
                .toArray();
        return ratios.length == 0 ? 0 : StatUtils.mean(ratios) * (1 + 1.0 / before);
    }

    private double relativeVariance(CubeCell cell, int before) {
        double mean = CubeCell.baseline(cell.amounts);
        double overall = CubeCell.baseline(total.amounts);
        double[] residuals =
                Vectors.of(before, i -> cell.amounts[i] - (overall == 0 ? mean : mean * total.amounts[i] / overall));
        return StatUtils.sumSq(residuals) / (before - 1) / Math.abs(mean);
    }
}
