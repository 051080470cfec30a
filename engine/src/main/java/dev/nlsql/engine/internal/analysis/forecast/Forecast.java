package dev.nlsql.engine.internal.analysis.forecast;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.analysis.anomaly.Anomalies;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector.ScoredPoint;
import dev.nlsql.engine.internal.analysis.forecast.Backtest.Trial;
import dev.nlsql.engine.internal.analysis.series.Seasons;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.analysis.series.Vectors;
import dev.nlsql.engine.internal.analysis.structural.StructuralModel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;

/**
 * The forecast periods, each with a 95% interval, and the names of the blended methods and the seasons.
 *
 * <p>A short series gets a {@link ShortForecast}. For a long one, every method is backtested from several origins, and weighted by its errors there. Those few errors show how the
 * blend compares with a naive forecast, but not how its error grows with distance. The interval therefore takes its
 * shape from the naive forecast's errors over the whole recent history.
 */
public record Forecast(List<Point> points, String method) {
    public static final int MIN_PERIODS = 6;

    private static final int MAX_VALUES = 5_000;
    private static final int MAX_BACKTESTS = 6;

    /** A method's weight is inversely proportional to this power of its error. */
    private static final double WEIGHT_EXPONENT = 4;

    private static final double MIN_WEIGHT = 0.05;

    /** The blend is chosen on the same errors that measure it, so those errors are too small. */
    private static final double INTERVAL_INFLATION = 1.25;

    public record Point(double value, double low, double high) {}

    public static Forecast compute(TimeSeries series, int horizon, Consumer<String> warn) {
        double[] values = series.interpolated();
        if (series.isConstant()) {
            return new Forecast(Collections.nCopies(horizon, new Point(values[0], values[0], values[0])), "constant");
        }
        Forecast forecast = StructuralModel.suits(series)
                ? new ShortForecast(series).compute(horizon, warn)
                : blendMethods(series, horizon);
        return StatUtils.min(Vectors.last(values, MAX_VALUES)) >= 0 ? forecast.withoutNegatives() : forecast;
    }

    private Forecast withoutNegatives() {
        return new Forecast(
                points.stream()
                        .map(point -> new Point(
                                Math.max(0, point.value),
                                Math.max(0, point.low),
                                point.high + Math.max(0, -point.value)))
                        .toList(),
                method);
    }

    public Forecast atMost(double limit) {
        return new Forecast(
                points.stream()
                        .map(point -> new Point(
                                Math.min(limit, point.value),
                                point.low - Math.max(0, point.value - limit),
                                Math.min(limit, point.high)))
                        .toList(),
                method);
    }

    static String describeOutliers(int setAside) {
        return setAside == 0 ? "" : "; outliers set aside: " + setAside;
    }

    private static Forecast blendMethods(TimeSeries series, int horizon) {
        double[] all = series.interpolated();
        List<ScoredPoint> outliers = isolatedOutliers(series);
        outliers.forEach(outlier -> all[outlier.index()] = outlier.expected());
        double[] values = Vectors.last(all, MAX_VALUES);
        List<Integer> seasons = Seasons.detect(series.cycles(), values);
        Backtest backtest = Backtest.of(values, horizon, seasons.isEmpty() ? 1 : seasons.get(0), MAX_BACKTESTS);
        boolean logScale = StatUtils.min(values) > StatUtils.max(values) / 1000 && StatUtils.min(values) > 0;
        List<Trial> trials = ForecastMethod.candidates(seasons, logScale).stream()
                .flatMap(method -> backtest.evaluate(method).stream())
                .sorted(Comparator.comparingDouble(Trial::error))
                .toList();
        double[] weights = weights(trials);
        double[] forecast = blend(trials, weights, Trial::forecast);
        double[] widths = backtest.intervalHalfWidths(blend(trials, weights, Trial::errors));
        List<Point> points = new ArrayList<>();
        for (int i = 0; i < horizon; i++) {
            double width = INTERVAL_INFLATION * widths[i];
            points.add(new Point(forecast[i], forecast[i] - width, forecast[i] + width));
        }
        return new Forecast(points, describe(trials, weights, seasons) + describeOutliers(outliers.size()));
    }

    /** Finds extreme anomalies that last one period, which a seasonal method would otherwise repeat. */
    private static List<ScoredPoint> isolatedOutliers(TimeSeries series) {
        int length = series.length();
        List<ScoredPoint> anomalies = Anomalies.findSudden(series);
        Set<Integer> periods = Set.copyOf(Lists.transform(anomalies, ScoredPoint::index));
        return anomalies.stream()
                .filter(anomaly -> anomaly.score() >= 2 * AnomalyDetector.THRESHOLD
                        && anomaly.index() < length - 1
                        && !periods.contains(anomaly.index() - 1)
                        && !periods.contains(anomaly.index() + 1))
                .toList();
    }

    /** The weights add up to 1. The trials must be sorted with the best first. */
    private static double[] weights(List<Trial> trials) {
        double best = trials.get(0).error();
        double[] weights = trials.stream()
                .mapToDouble(trial -> trial.error() == best ? 1 : Math.pow(best / trial.error(), WEIGHT_EXPONENT))
                .map(weight -> weight < MIN_WEIGHT ? 0 : weight)
                .toArray();
        return MathArrays.normalizeArray(weights, 1);
    }

    private static double[] blend(List<Trial> trials, double[] weights, Function<Trial, List<Double>> part) {
        List<List<Double>> parts = trials.stream().map(part).toList();
        return Vectors.of(
                parts.get(0).size(),
                i -> Vectors.sum(weights.length, k -> weights[k] * parts.get(k).get(i)));
    }

    private static String describe(List<Trial> trials, double[] weights, List<Integer> seasons) {
        Map<String, Double> shares = new LinkedHashMap<>();
        for (int i = 0; i < weights.length && weights[i] > 0; i++) {
            shares.merge(trials.get(i).name(), weights[i], Double::sum);
        }
        String methods = shares.entrySet().stream()
                .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                .map(share ->
                        share.getKey() + (shares.size() > 1 ? " " + Math.round(100 * share.getValue()) + "%" : ""))
                .collect(joining(", "));
        return methods + (seasons.isEmpty() ? "" : "; season of " + StringUtils.join(seasons, " and ") + " periods");
    }
}
