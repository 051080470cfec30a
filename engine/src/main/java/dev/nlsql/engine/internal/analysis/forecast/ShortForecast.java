package dev.nlsql.engine.internal.analysis.forecast;

import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.analysis.structural.StructuralModel;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.Month;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Forecasts a short series with its {@link StructuralModel}, and allows for the outliers that its history cannot show to
 * be one-offs: the latest period may be a new level, and one that no other cycle covers may be a season.
 */
final class ShortForecast {
    private final TimeSeries series;
    private final StructuralModel model;
    private final double[] values;
    private final double cycle;
    private final List<Forecast.Point> points = new ArrayList<>();

    ShortForecast(TimeSeries series) {
        this.series = series;
        this.model = new StructuralModel(series);
        this.values = series.values();
        this.cycle = series.shortestCycle();
    }

    Forecast compute(int horizon, Consumer<String> warn) {
        for (int step = 0; step < horizon; step++) {
            StructuralModel.Prediction next = model.predict(values.length + step);
            points.add(new Forecast.Point(next.value(), next.low(), next.high()));
        }
        List<Integer> outliers = IntStream.range(0, values.length)
                .filter(model::isSetAside)
                .boxed()
                .toList();
        int setAside = 0;
        for (int outlier : outliers) {
            setAside += allowFor(outlier, warn) ? 0 : 1;
        }
        return new Forecast(points, model.describe() + Forecast.describeOutliers(setAside));
    }

    /** Returns whether the forecast repeats it, as it does a peak at the year's end, or a second bad period in a row. */
    private boolean allowFor(int outlier, Consumer<String> warn) {
        StructuralModel.Judgement judged = model.judge(outlier);
        double excess = values[outlier] - judged.expected();
        List<Integer> recurrences = IntStream.range(0, points.size())
                .filter(step -> isSamePhase(outlier, values.length + step))
                .boxed()
                .toList();
        boolean mayBeSeason = !recurrences.isEmpty()
                && IntStream.range(0, values.length)
                        .noneMatch(i -> i != outlier && isSamePhase(outlier, i) && !Double.isNaN(values[i]));
        boolean isClear = judged.score() >= AnomalyDetector.THRESHOLD;
        boolean isPeak = mayBeSeason && excess > 0 && isAtYearEnd(outlier);
        boolean isLatest = outlier == values.length - 1 && !isPeak;
        boolean goesOn = isLatest
                && model.isSetAside(outlier - 1)
                && excess * (values[outlier - 1] - model.judge(outlier - 1).expected()) > 0;
        boolean repeats = isClear && (isPeak || goesOn);
        for (int step = 0; step < points.size(); step++) {
            if (isLatest || (mayBeSeason && recurrences.contains(step))) {
                Forecast.Point point = points.get(step);
                boolean inProportion = values[outlier] >= 0 && excess < 0 && point.value() > 0;
                double shift = inProportion ? excess * point.value() / judged.expected() : excess;
                points.set(
                        step,
                        new Forecast.Point(
                                point.value() + (repeats ? shift : 0),
                                point.low() + Math.min(0, shift),
                                point.high() + Math.max(0, shift)));
            }
        }
        if (isClear && (isLatest || mayBeSeason)) {
            warn.accept("%s is unusually %s, and the history cannot show whether that will %s. The forecast assumes %s,"
                            .formatted(
                                    Grid.toText(series.period(outlier)),
                                    excess > 0 ? "high" : "low",
                                    isLatest ? "last" : "recur",
                                    repeats ? "so" : "not")
                    + " and its interval allows for both.");
        }
        return repeats;
    }

    private boolean isSamePhase(int first, int second) {
        return cycle > 0 && Math.abs(Math.IEEEremainder(second - first, cycle)) <= 0.5;
    }

    private boolean isAtYearEnd(int period) {
        return series.cadence().isYear(cycle)
                && series.cadence().periodAt(period).getMonth().compareTo(Month.OCTOBER) > 0;
    }
}
