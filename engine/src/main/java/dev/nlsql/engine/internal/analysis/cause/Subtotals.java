package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the rows that {@code ROLLUP} or a {@code UNION} adds as totals, which would pass for the largest segment. */
final class Subtotals {
    private static final Pattern LABEL = Pattern.compile("(?i)\\b(?:(?:sub)?totals?|all|overall)\\b");
    private static final double ROUNDING = 0.001;

    private Subtotals() {}

    /** A NULL may stand for a total, as in {@code ROLLUP}, or be a segment beside a total that has a name. */
    static SeriesColumns remove(SeriesColumns series, List<Integer> dimensions, Consumer<String> warn) {
        Predicate<List<@Nullable Object>> isNamed = row -> dimensions.stream()
                .anyMatch(column -> row.get(column) instanceof String text
                        && LABEL.matcher(text).find());
        Predicate<List<@Nullable Object>> hasNull =
                row -> dimensions.stream().anyMatch(column -> row.get(column) == null);
        var periods = series.rowsByPeriod(any -> {}).values();
        for (Predicate<List<@Nullable Object>> isTotal : List.of(isNamed.or(hasNull), isNamed)) {
            if (periods.stream().allMatch(rows -> repeatsTheRest(rows, isTotal, series))) {
                warn.accept("Rows that are totals of the others were left out.");
                Grid grid = new Grid(
                        series.grid().labels(),
                        series.grid().rows().stream().filter(isTotal.negate()).toList());
                return new SeriesColumns(
                        series.source(),
                        grid,
                        series.time(),
                        series.periodFormat(),
                        series.value(),
                        series.denominator(),
                        series.others());
            }
        }
        return series;
    }

    /** Each level of totals repeats the sum of the other rows once. */
    private static boolean repeatsTheRest(
            List<List<@Nullable Object>> rows, Predicate<List<@Nullable Object>> isTotal, SeriesColumns series) {
        double levels =
                sum(rows.stream().filter(isTotal), series) / sum(rows.stream().filter(isTotal.negate()), series);
        return levels > 0.5 && Math.abs(levels - Math.rint(levels)) < ROUNDING;
    }

    private static double sum(Stream<List<@Nullable Object>> rows, SeriesColumns series) {
        return rows.mapToDouble(row -> Grid.toDouble(row.get(series.value())))
                .filter(Double::isFinite)
                .sum();
    }
}
