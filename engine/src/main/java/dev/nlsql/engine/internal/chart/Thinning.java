package dev.nlsql.engine.internal.chart;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import dev.nlsql.engine.internal.chart.Plot.Mark;
import dev.nlsql.engine.internal.chart.Plot.Scale;
import java.math.RoundingMode;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Cuts a plot down to what can be read, and says what it cut. */
record Thinning(Consumer<String> warn) {
    private static final int MOST_SERIES = 8;
    private static final int MOST_SLICES = 8;
    private static final int MOST_POINTS = 5_000;

    /** Of periods that are drawn as categories, the latest are kept, and of other categories the largest. */
    Plot of(Plot plot, boolean periods) {
        List<Mark> marks = plot.kind() == Kind.SCATTER ? plot.marks() : added(plot.marks());
        if (plot.kind() == Kind.PIE) {
            return plot.with(sliced(marks));
        }
        marks = keeping(marks, Mark::series, largestFirst(marks, Mark::series), MOST_SERIES, "largest", "series");
        if (plot.scale() == Scale.CATEGORY) {
            List<Object> ranked = periods ? Lists.reverse(plot.places()) : largestFirst(marks, Mark::place);
            return plot.with(keeping(
                    marks,
                    Mark::place,
                    ranked,
                    Plot.MOST_CATEGORIES,
                    periods ? "latest" : "largest",
                    "values of " + plot.x()));
        }
        return plot.with(marks).series().values().stream()
                .map(this::sampled)
                .collect(Collectors.collectingAndThen(
                        Collectors.flatMapping(List::stream, Collectors.toList()), plot::with));
    }

    private List<Mark> added(List<Mark> marks) {
        Map<List<Object>, Mark> sums = new LinkedHashMap<>();
        marks.forEach(mark -> sums.merge(
                List.of(mark.place(), mark.series()),
                mark,
                (one, other) -> Double.isNaN(one.value())
                        ? other
                        : new Mark(one.place(), one.series(), one.value() + orZero(other))));
        if (sums.size() < marks.size()) {
            warn.accept(
                    "Values that the chart adds to another in the same place: " + (marks.size() - sums.size()) + ".");
        }
        return List.copyOf(sums.values());
    }

    /** A pie must be whole, so its small slices become one. */
    private List<Mark> sliced(List<Mark> marks) {
        List<Mark> ranked = marks.stream()
                .filter(mark -> mark.value() >= 0)
                .sorted(Comparator.comparingDouble(Mark::value).reversed())
                .toList();
        if (ranked.size() <= MOST_SLICES) {
            return ranked;
        }
        List<Mark> rest = ranked.subList(MOST_SLICES - 1, ranked.size());
        Mark others = new Mark(
                "(" + rest.size() + " others)",
                rest.get(0).series(),
                rest.stream().mapToDouble(Mark::value).sum());
        return Stream.concat(ranked.stream().limit(MOST_SLICES - 1), Stream.of(others))
                .toList();
    }

    private List<Mark> keeping(
            List<Mark> marks, Function<Mark, Object> key, List<Object> ranked, int most, String which, String what) {
        if (ranked.size() <= most) {
            return marks;
        }
        warn.accept("The chart shows the %d %s of %d %s.".formatted(most, which, ranked.size(), what));
        return marks.stream()
                .filter(mark -> ranked.subList(0, most).contains(key.apply(mark)))
                .toList();
    }

    private static List<Object> largestFirst(List<Mark> marks, Function<Mark, Object> key) {
        return marks.stream()
                .collect(Collectors.groupingBy(
                        key, LinkedHashMap::new, Collectors.summingDouble(mark -> Math.abs(orZero(mark)))))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<Object, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    private List<Mark> sampled(List<Mark> series) {
        int step = IntMath.divide(series.size(), MOST_POINTS, RoundingMode.CEILING);
        if (step > 1) {
            warn.accept("The chart shows one point in " + step + ".");
        }
        return Lists.partition(series, step).stream().map(run -> run.get(0)).toList();
    }

    private static double orZero(Mark mark) {
        return Double.isNaN(mark.value()) ? 0 : mark.value();
    }
}
