package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.engine.internal.analysis.series.PeriodCoverage.Extent;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the periods at each end of a result that hold only a part of their rows.
 *
 * <p>A last period is never left out for its value alone, since a sudden fall there is what people most want to hear of.
 */
final class UnfinishedPeriods {
    /** A period is partial if its rows miss this much more of it than the rows of other periods do. */
    private static final double MIN_MISSING = 0.06;

    private static final int PERIODS_COMPARED = 12;

    private final SeriesColumns columns;
    private final NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods;
    private final Cadence cadence;
    private final Consumer<String> warn;

    private UnfinishedPeriods(
            SeriesColumns columns,
            NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods,
            Consumer<String> warn) {
        this.columns = columns;
        this.periods = periods;
        this.cadence = Cadence.infer(List.copyOf(periods.keySet()), true);
        this.warn = warn;
    }

    static void removeFrom(
            NavigableMap<LocalDateTime, List<List<@Nullable Object>>> periods,
            SeriesColumns columns,
            Consumer<String> warn) {
        if (periods.size() > 1 && columns.periodFormat().isCalendar()) {
            UnfinishedPeriods unfinished = new UnfinishedPeriods(columns, periods, warn);
            unfinished.removeCurrent();
            unfinished.removePartialLast();
            unfinished.removePartialFirst();
        }
    }

    /** A result that lies wholly in the future, as a plan does, is taken as it is. */
    private void removeCurrent() {
        LocalDateTime now = columns.source().now();
        Optional<LocalDateTime> current = Stream.of(periods.floorKey(now), periods.ceilingKey(now))
                .filter(start -> start != null
                        && (cadence.contains(start, now) || (start.isAfter(now) && !start.equals(periods.firstKey()))))
                .findFirst();
        current.ifPresent(start -> {
            warn.accept(
                    start.equals(periods.lastKey())
                            ? "The last period, " + show(start) + ", is not over, so it was left out."
                            : "The periods from " + show(start) + " on are not over, so they were left out.");
            periods.tailMap(start, true).clear();
        });
    }

    private void removePartialLast() {
        List<Extent> extents = columns.source().coverage().fromEnd();
        if (!periods.isEmpty()
                && isPartial(
                        periods.lastKey(),
                        extents,
                        extent -> fraction(extent.last(), cadence.endOf(cadence.periodOf(extent.first()))))) {
            warn.accept("The last period, %s, was left out, since its rows end on %s."
                    .formatted(
                            show(periods.pollLastEntry().getKey()),
                            Grid.toText(extents.get(0).last())));
        }
    }

    private void removePartialFirst() {
        List<Extent> extents = columns.source().coverage().fromStart();
        if (periods.isEmpty()) {
            return;
        }
        LocalDateTime first = periods.firstKey();
        if (isPartial(
                first,
                extents,
                extent -> fraction(cadence.startOf(cadence.periodOf(extent.first())), extent.first()))) {
            warn.accept("The first period, %s, was left out, since its rows only start on %s."
                    .formatted(show(first), Grid.toText(extents.get(0).first())));
            periods.remove(first);
        } else if (extents.isEmpty() && mayBeTotal() && startsFarTooLow(totals())) {
            warn.accept("The first period, " + show(first)
                    + ", was left out, since it is so far below the next ones that it seems to be partial.");
            periods.remove(first);
        }
    }

    /** Compares with the other periods, so that weekends, rare rows and rows dated once a month make none partial. */
    private boolean isPartial(LocalDateTime period, List<Extent> extents, ToDoubleFunction<Extent> missing) {
        if (extents.size() < 2
                || cadence.unit() == Cadence.Unit.WEEKDAYS
                || !cadence.contains(period, extents.get(0).first())) {
            return false;
        }
        double[] others = extents.stream()
                .skip(1)
                .limit(Math.max(1, extents.size() - 2))
                .mapToDouble(missing)
                .toArray();
        double usual = StatUtils.percentile(others, 50);
        double scatter = StatUtils.percentile(others, 90) - usual;
        return missing.applyAsDouble(extents.get(0)) > usual + Math.max(MIN_MISSING, 2 * scatter);
    }

    private double fraction(LocalDateTime from, LocalDateTime to) {
        return Duration.between(from, to).toSeconds() / cadence.meanSeconds();
    }

    private boolean mayBeTotal() {
        return columns.additivity().isTotal() || columns.additivity() == Additivity.UNKNOWN;
    }

    private double[] totals() {
        return periods.values().stream()
                .limit(PERIODS_COMPARED + 2)
                .mapToDouble(rows -> rows.stream()
                        .mapToDouble(columns::measure)
                        .filter(Double::isFinite)
                        .sum())
                .toArray();
    }

    /**
     * Where its rows cannot be seen, a first period is partial if it is well under each of the next ones, and the fewer
     * those are, the further. Fast growth from a small start is no sign, so the first step must be much the steepest.
     */
    static boolean startsFarTooLow(double[] values) {
        if (values.length < 4) {
            return false;
        }
        double[] next = Arrays.copyOfRange(values, 1, Math.min(values.length, PERIODS_COMPARED + 2));
        double growth = Math.max(1, next[1] / next[0]);
        return values[0] >= 0 && values[0] * growth < (next.length < 8 ? 0.5 : 0.8) * StatUtils.min(next);
    }

    private String show(LocalDateTime period) {
        return columns.periodFormat().toText(period);
    }
}
