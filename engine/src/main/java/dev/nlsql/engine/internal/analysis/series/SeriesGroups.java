package dev.nlsql.engine.internal.analysis.series;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A result as one series for each combination of its dimensions' values. With no dimension, it has one group.
 *
 * @param dimensions the indexes of the columns that tell the groups apart
 * @param groups those that can be analysed, with the largest first
 */
public record SeriesGroups(SeriesColumns columns, List<Integer> dimensions, List<Group> groups) {
    private static final int MAX_NAMED = 5;

    /** A group with fewer rows is no series, however many zeros would follow them. */
    private static final int MIN_VALUES = 3;

    /** {@code lag} is the number of periods by which the series ends before the result does. */
    public record Group(List<@Nullable Object> key, TimeSeries series, int lag) {
        public String name() {
            return SeriesGroups.name(key);
        }
    }

    public static SeriesGroups read(SeriesColumns columns, int minPeriods, Consumer<String> warn)
            throws ResultShapeException {
        NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods = columns.finishedPeriods(warn);
        List<Integer> dimensions = findDimensions(columns, periods.values());
        Map<List<@Nullable Object>, NavigableMap<LocalDateTime, Double>> byKey = new LinkedHashMap<>();
        for (var period : periods.entrySet()) {
            for (var segment : split(period.getValue(), dimensions).entrySet()) {
                double measure = measure(columns, period.getKey(), segment.getValue(), warn);
                byKey.computeIfAbsent(segment.getKey(), any -> new TreeMap<>()).put(period.getKey(), measure);
            }
        }
        if (byKey.size() <= 1) {
            var known = byKey.values().stream().findFirst().orElse(new TreeMap<>());
            TimeSeries only = TimeSeries.of(known, columns.periodFormat(), minPeriods, warn);
            return new SeriesGroups(
                    columns,
                    dimensions,
                    List.of(new Group(byKey.keySet().iterator().next(), only, 0)));
        }
        NavigableMap<LocalDateTime, Double> anyValues = new TreeMap<>(Maps.transformValues(periods, any -> 0.0));
        TimeSeries whole = TimeSeries.of(anyValues, columns.periodFormat(), minPeriods, warn);
        return new SeriesGroups(columns, dimensions, toGroups(byKey, whole, columns, minPeriods, warn));
    }

    /**
     * A column that follows from the period, as a month's name does, is none. Whole numbers that the query does not show
     * to be a dimension count as one if the rows cannot be told apart without them.
     */
    private static List<Integer> findDimensions(
            SeriesColumns columns, Collection<List<List<@Nullable Object>>> periods) {
        Grid grid = columns.grid();
        Predicate<Integer> variesInAPeriod = column ->
                periods.stream().anyMatch(rows -> split(rows, List.of(column)).size() > 1);
        List<Integer> dimensions = new ArrayList<>(columns.groups());
        dimensions.removeIf(column -> !variesInAPeriod.test(column) && countDistinct(grid, column) > 1);
        for (int column : columns.others()) {
            boolean repeats = periods.stream()
                            .filter(rows -> split(rows, dimensions).size() < rows.size())
                            .count()
                    > 1;
            if (repeats
                    && !columns.groups().contains(column)
                    && 4 * countDistinct(grid, column) <= grid.rows().size()
                    && grid.column(column).stream().noneMatch(value -> Math.abs(Grid.toDouble(value) % 1) > 0)) {
                dimensions.add(column);
            }
        }
        return dimensions.stream().sorted().toList();
    }

    private static long countDistinct(Grid grid, int column) {
        return grid.column(column).stream().distinct().count();
    }

    private static Map<List<@Nullable Object>, List<List<@Nullable Object>>> split(
            List<List<@Nullable Object>> rows, List<Integer> dimensions) {
        Map<List<@Nullable Object>, List<List<@Nullable Object>>> segments = new LinkedHashMap<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> key = new ArrayList<>(dimensions.size());
            dimensions.forEach(column -> key.add(row.get(column)));
            segments.computeIfAbsent(key, any -> new ArrayList<>(1)).add(row);
        }
        return segments;
    }

    private static double measure(
            SeriesColumns columns, LocalDateTime period, List<List<@Nullable Object>> rows, Consumer<String> warn)
            throws ResultShapeException {
        if (rows.size() > 1) {
            String shown = columns.periodFormat().toText(period);
            if (rows.size() > 2 || !followsChangeOfClocks(period)) {
                throw ResultShapeException.causedByQuery(
                        "The period " + shown + " has " + rows.size() + " rows, and duplicate periods are not merged.");
            }
            warn.accept("The clocks changed at " + shown + ", so its two rows were averaged.");
        }
        return rows.stream()
                .mapToDouble(columns::measure)
                .filter(Double::isFinite)
                .average()
                .orElse(Double.NaN);
    }

    /** Drivers give timestamps in the JVM's zone, where daylight saving repeats one hour a year and skips another. */
    private static boolean followsChangeOfClocks(LocalDateTime time) {
        ZoneRules rules = ZoneId.systemDefault().getRules();
        return rules.getTransition(time) != null
                || rules.getValidOffsets(time.minusHours(1)).isEmpty();
    }

    private static List<Group> toGroups(
            Map<List<@Nullable Object>, NavigableMap<LocalDateTime, Double>> byKey,
            TimeSeries whole,
            SeriesColumns columns,
            int minPeriods,
            Consumer<String> warn)
            throws ResultShapeException {
        List<Group> groups = new ArrayList<>();
        List<String> tooShort = new ArrayList<>();
        boolean isTotal = columns.additivity().isTotal();
        byKey.forEach((key, known) -> {
            known.values().removeIf(value -> value.isNaN());
            Group group = known.size() < MIN_VALUES ? null : toGroup(key, known, whole, isTotal);
            if (group == null || group.series.length() - group.series.gapCount() < minPeriods) {
                tooShort.add(name(key));
            } else {
                groups.add(group);
            }
        });
        if (groups.isEmpty()) {
            throw ResultShapeException.causedByQuery(
                    "None of the result's " + byKey.size() + " groups has a value in enough periods.");
        } else if (!tooShort.isEmpty()) {
            warn.accept("Groups left out since too few of their periods have a value: " + list(tooShort) + ".");
        }
        groups.sort(Comparator.<Group>comparingDouble(group -> -Arrays.stream(group.series.values())
                        .filter(Double::isFinite)
                        .map(Math::abs)
                        .sum())
                .thenComparing(Group::name));
        return groups;
    }

    /** A group starts with its first row. From then on, a total is 0 in each period in which only others have rows. */
    private static Group toGroup(
            List<@Nullable Object> key, NavigableMap<LocalDateTime, Double> known, TimeSeries whole, boolean isTotal) {
        double[] values = whole.values();
        Arrays.setAll(values, i -> isTotal ? values[i] : Double.NaN);
        known.forEach((period, value) -> values[(int) whole.cadence().indexOf(period)] = value);
        int first = (int) whole.cadence().indexOf(known.firstKey());
        int end = isTotal ? values.length : (int) whole.cadence().indexOf(known.lastKey()) + 1;
        boolean startsMidway =
                isTotal && first > 0 && UnfinishedPeriods.startsFarTooLow(Arrays.copyOfRange(values, first, end));
        if (startsMidway) {
            first = (int) whole.cadence().indexOf(Objects.requireNonNull(known.higherKey(known.firstKey())));
        }
        return new Group(key, whole.withValues(first, Arrays.copyOfRange(values, first, end)), values.length - end);
    }

    private static String name(List<@Nullable Object> key) {
        return key.stream().map(Grid::toText).collect(joining(" / "));
    }

    /** Names the first few, and counts the rest. */
    public static String list(List<String> names) {
        return names.stream().limit(MAX_NAMED).collect(joining(", "))
                + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : "");
    }
}
