package dev.nlsql.engine.internal.analysis.anomaly;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Doubles;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector.ScoredPoint;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.analysis.structural.StructuralModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the anomalous periods of a whole series. */
public final class Anomalies {
    public static final int MIN_PERIODS = 8;

    private Anomalies() {}

    /** Returns the single anomalous periods and the periods of level shifts, in time order. */
    public static List<ScoredPoint> findAll(TimeSeries series) {
        if (StructuralModel.suits(series)) {
            return findInShort(series);
        }
        Map<Integer, ScoredPoint> all = new TreeMap<>();
        LevelShifts.find(series.values(), series.cycles()).forEach(point -> all.put(point.index(), point));
        findSudden(series).forEach(point -> all.put(point.index(), point));
        return withoutYearly(List.copyOf(all.values()), series);
    }

    /** A few years of days are too few to learn a yearly season from, but what recurs a year apart is no anomaly. */
    private static List<ScoredPoint> withoutYearly(List<ScoredPoint> found, TimeSeries series) {
        Optional<Integer> year = series.cadence().cycles().stream()
                .filter(cycle -> cycle > 12)
                .filter(series.cadence()::isYear)
                .findFirst();
        NavigableMap<Integer, Double> excesses = new TreeMap<>();
        found.forEach(point -> excesses.put(point.index(), point.actual() - point.expected()));
        return found.stream()
                .filter(point -> year.stream()
                        .flatMap(periods -> Stream.of(point.index() - periods, point.index() + periods))
                        .flatMap(other -> excesses.subMap(other - 1, true, other + 1, true).values().stream())
                        .map(excess -> excess / (point.actual() - point.expected()))
                        .noneMatch(ratio -> ratio > 0.5 && ratio < 2))
                .toList();
    }

    /** Whether a series is so seldom anything but 0 that no value of it can be called unusual. */
    public static boolean isTooSparse(TimeSeries series) {
        return StructuralModel.suits(series) && series.isIntermittent() && series.countNonZero() < MIN_PERIODS;
    }

    /** Where 0 is common, the other values are judged among themselves. */
    private static List<ScoredPoint> findInShort(TimeSeries whole) {
        double[] values = whole.values();
        boolean intermittent = whole.isIntermittent();
        TimeSeries series = intermittent ? whole.withoutZeros() : whole;
        if (series.isConstant() || isTooSparse(whole)) {
            return List.of();
        }
        int first = Doubles.indexOf(values, series.values()[0]);
        StructuralModel model = new StructuralModel(series);
        List<ScoredPoint> anomalies = new ArrayList<>();
        for (int i = 0; i < series.length(); i++) {
            StructuralModel.Judgement judged = model.judge(i);
            if (judged.score() >= AnomalyDetector.THRESHOLD) {
                double score = Math.min(judged.score(), AnomalyDetector.MAX_SCORE);
                anomalies.add(new ScoredPoint(first + i, values[first + i], judged.expected(), score));
            }
        }
        return anomalies;
    }

    /** Finds single anomalous periods. The first periods have too little history, so they are scored in reverse. */
    public static List<ScoredPoint> findSudden(TimeSeries series) {
        double[] values = series.values();
        double[] reversed = series.values();
        Doubles.reverse(reversed);
        List<Integer> cycles = series.cycles();
        AnomalyDetector forwards = detectorOver(values, cycles);
        AnomalyDetector backwards = detectorOver(reversed, cycles);
        List<ScoredPoint> anomalies = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            int index = i;
            forwards.score(index)
                    .or(() -> backwards.score(values.length - 1 - index))
                    .filter(point -> point.score() >= AnomalyDetector.THRESHOLD)
                    .ifPresent(point ->
                            anomalies.add(new ScoredPoint(index, point.actual(), point.expected(), point.score())));
        }
        for (int cycle : cycles) {
            removeEchoes(
                    anomalies,
                    values,
                    cycle,
                    cycles.stream().filter(other -> other < cycle).toList());
        }
        return anomalies;
    }

    /**
     * With under three cycles to go by, no median keeps a spike out of the prediction for the same point of another cycle.
     * That point is then ordinary beside its neighbours, and in just one other cycle it is not.
     */
    private static void removeEchoes(List<ScoredPoint> anomalies, double[] values, int cycle, List<Integer> shorter) {
        Supplier<AnomalyDetector> unseasonal = Suppliers.memoize(() -> detectorOver(values, shorter));
        anomalies.removeIf(point -> {
            double excess = point.actual() - point.expected();
            IntToDoubleFunction share = index -> index < 0 || index >= values.length
                    ? Double.NaN
                    : unseasonal
                            .get()
                            .score(index)
                            .map(other -> (other.actual() - other.expected()) / excess)
                            .orElse(Double.NaN);
            return point.index() < 3 * cycle + 2
                    && cycle < values.length
                    && Math.abs(share.applyAsDouble(point.index())) < 0.5
                    && IntStream.of(-2, -1, 1, 2)
                                    .filter(away -> share.applyAsDouble(point.index() + away * cycle) < -0.5)
                                    .count()
                            == 1;
        });
    }

    private static AnomalyDetector detectorOver(double[] values, List<Integer> cycles) {
        AnomalyDetector detector = new AnomalyDetector(values, cycles);
        for (int i = 0; i < values.length; i++) {
            detector.advance();
        }
        return detector;
    }
}
