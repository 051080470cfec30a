package dev.nlsql.engine.internal.analysis.series;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;
import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;

import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of the time, measure and other columns in a result that is read as a series. The denominator is -1 unless
 * the measure is a ratio, whose numerator is then {@code value}.
 */
public record SeriesColumns(
        SeriesSource source,
        Grid grid,
        int time,
        PeriodFormat periodFormat,
        int value,
        int denominator,
        List<Integer> others) {

    public static SeriesColumns identify(SeriesSource source) throws ResultShapeException {
        Grid grid = source.grid();
        if (grid.rows().isEmpty()) {
            throw causedByData("The result has no rows.");
        }
        TimeColumn time = TimeColumn.find(grid, source.meanings())
                .orElseThrow(() -> causedByQuery("The result (" + String.join(", ", grid.labels())
                        + ") has no time column: dates, timestamps, text such as 2025-03 or 2025-W07, or whole numbers in a"
                        + " column with a name such as period or week."));
        List<String> labels = grid.lowerCaseLabels();
        boolean ratio = labels.contains("numerator") && labels.contains("denominator");
        int denominator = ratio ? labels.indexOf("denominator") : -1;
        List<Integer> others = IntStream.range(0, grid.width()).boxed().collect(Collectors.toList());
        others.removeAll(time.indexes());
        int value = ratio ? labels.indexOf("numerator") : findMeasure(source, others);
        for (int column : ratio ? List.of(value, denominator) : List.of(value)) {
            if (grid.column(column).stream().allMatch(Objects::isNull)) {
                throw causedByData("Every value of " + grid.labels().get(column) + " is NULL.");
            } else if (!grid.isNumeric(column)) {
                throw causedByQuery("The column " + grid.labels().get(column) + " does not hold numbers.");
            }
            others.remove((Integer) column);
        }
        return new SeriesColumns(
                source, time.withWholePeriods(grid), time.index(), time.format(), value, denominator, others);
    }

    /** Dimensions and columns of NULLs are measures only if there is no other, the latter for a clearer error. */
    private static int findMeasure(SeriesSource source, List<Integer> columns) throws ResultShapeException {
        Grid grid = source.grid();
        List<IntPredicate> preferences = List.of(
                column ->
                        grid.isNumeric(column) && !source.meanings().get(column).isDimension(),
                column -> grid.column(column).stream().allMatch(Objects::isNull),
                column ->
                        grid.isNumeric(column) && !source.meanings().get(column).isIdentifier());
        for (IntPredicate preference : preferences) {
            List<Integer> candidates = columns.stream().filter(preference::test).toList();
            if (!candidates.isEmpty()) {
                return MeasureChoice.choose(source, candidates);
            }
        }
        throw causedByQuery("The result (" + String.join(", ", grid.labels()) + ") has no numbers beside its time.");
    }

    public ColumnMeaning meaning() {
        return source.meanings().get(value);
    }

    public Additivity additivity() {
        return isRatio() ? Additivity.RATIO : meaning().additivity();
    }

    /** Returns those of the other columns that are dimensions. The rest are further measures. */
    public List<Integer> groups() {
        return others.stream()
                .filter(column -> source.meanings().get(column).isDimension()
                        || grid.column(column).stream().anyMatch(cell -> cell != null && !(cell instanceof Number)))
                .toList();
    }

    /** Returns {@link #rowsByPeriod} without the unfinished periods at both ends, which may leave none. */
    public NavigableMap<LocalDateTime, List<List<@Nullable Object>>> finishedPeriods(Consumer<String> warn) {
        NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods = rowsByPeriod(warn);
        UnfinishedPeriods.removeFrom(periods, this, warn);
        return periods;
    }

    public boolean isRatio() {
        return denominator >= 0;
    }

    /** Groups the rows by period, in time order. Rows with no time are left out, with a warning. */
    public NavigableMap<LocalDateTime, List<List<@Nullable Object>>> rowsByPeriod(Consumer<String> warn) {
        Map<@Nullable Object, List<List<@Nullable Object>>> byValue = new HashMap<>();
        for (var row : grid.rows()) {
            byValue.computeIfAbsent(row.get(time), any -> new ArrayList<>()).add(row);
        }
        NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods = new TreeMap<>();
        byValue.forEach((period, rows) -> {
            LocalDateTime start = periodFormat.read(period);
            if (start == null) {
                warn.accept("Rows left out since their " + grid.labels().get(time) + " is NULL: " + rows.size() + ".");
            } else {
                periods.computeIfAbsent(start, any -> new ArrayList<>()).addAll(rows);
            }
        });
        return periods;
    }

    /** Returns NaN for NULL, and for a ratio whose denominator is zero. */
    double measure(List<@Nullable Object> row) {
        double measure = Grid.toDouble(row.get(value)) / (isRatio() ? Grid.toDouble(row.get(denominator)) : 1);
        return Double.isFinite(measure) ? measure : Double.NaN;
    }

    /** Finds the period that the user typed, or the one that contains the time they typed. */
    public LocalDateTime findPeriod(String typed, NavigableSet<LocalDateTime> periods) throws ResultShapeException {
        String text = typed.strip();
        Cadence cadence = Cadence.infer(List.copyOf(periods), periodFormat.isCalendar());
        List<String> texts = periods.stream().map(periodFormat::toText).toList();
        boolean spansSeveral = periodFormat.isCalendar()
                && !texts.contains(text)
                && texts.stream().filter(period -> period.startsWith(text)).count() > 1;
        return periodFormat
                .parseUserText(text)
                .filter(any -> !spansSeveral)
                .flatMap(at -> Optional.ofNullable(periods.floor(at)).filter(start -> cadence.contains(start, at)))
                .orElseThrow(() -> causedByData("'%s' is not one period of the result, which runs from %s to %s."
                        .formatted(text, texts.get(0), texts.get(texts.size() - 1))));
    }
}
