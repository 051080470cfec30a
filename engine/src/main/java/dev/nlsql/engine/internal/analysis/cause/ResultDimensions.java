package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells a result's dimensions from its further measures. */
final class ResultDimensions {
    static final int MAX_DIMENSIONS = 12;

    private ResultDimensions() {}

    /** Whole numbers may be codes, unless they are aggregates. Columns with fractions are not analysed. */
    static List<Integer> find(SeriesColumns series, Consumer<String> warn) throws ResultShapeException {
        Grid grid = series.grid();
        List<Integer> columns = new ArrayList<>();
        for (int column : series.others()) {
            if (grid.isNumeric(column) && series.source().meanings().get(column).additivity() != Additivity.UNKNOWN) {
                continue;
            }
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

    /** Warns of rows that are not what a result grouped by these dimensions would have. */
    static void reportOddRows(SeriesColumns series, List<Integer> columns, Consumer<String> warn) {
        List<List<@Nullable Object>> rows = series.grid().rows();
        long repeated = rows.size()
                - rows.stream()
                        .map(row -> Arrays.asList(row.get(series.time()), Lists.transform(columns, row::get)))
                        .distinct()
                        .count();
        if (repeated > 0) {
            warn.accept("Duplicate rows, which were combined with another of the same period and segment: " + repeated
                    + ".");
        }
        long unknown =
                rows.stream().filter(row -> row.get(series.value()) == null).count();
        if (unknown > 0) {
            warn.accept("Rows whose measure is NULL, which count as missing: " + unknown + ".");
        }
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
}
