package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.analysis.anomaly.Anomalies;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector;
import dev.nlsql.engine.internal.analysis.cause.Causes;
import dev.nlsql.engine.internal.analysis.cause.Cube;
import dev.nlsql.engine.internal.analysis.chart.SeriesChart;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the analyses that need no model, and returns their results as rows. */
record NumericAnalyses(SeriesSource source, Consumer<String> warn) {
    AnalysisTable forecast(@Nullable Long periods, List<String> steps) throws ResultShapeException {
        TimeSeries series = readSeries(Forecast.MIN_PERIODS, "were filled by a straight line between their neighbours");
        int history = series.values().length;
        int horizon = periods == null ? ForecastHorizon.choose(series, steps, source.now()) : periods.intValue();
        if (horizon > history) {
            warn.accept("The forecast goes " + horizon + " periods ahead on a history of " + history
                    + ", so its end is a guess.");
        }
        Forecast forecast = Forecast.compute(series, horizon);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Forecast.Point point : forecast.points()) {
            rows.add(AnalysisTable.row(
                    series.period(history + rows.size()), point.value(), point.low(), point.high(), forecast.method()));
        }
        SeriesChart chart = new SeriesChart(SeriesColumns.identify(source));
        chart.addForecast("", series, forecast);
        return new AnalysisTable(Analysis.FORECAST.columns(series.periodFormat().type()), rows, chart.toJson());
    }

    AnalysisTable anomalies() throws ResultShapeException {
        TimeSeries series = readSeries(Anomalies.MIN_PERIODS, "were not judged");
        List<List<@Nullable Object>> rows = new ArrayList<>();
        List<AnomalyDetector.ScoredPoint> anomalies = Anomalies.findAll(series);
        SeriesChart chart = new SeriesChart(SeriesColumns.identify(source));
        chart.addAnomalies("", series, anomalies);
        for (AnomalyDetector.ScoredPoint point : anomalies) {
            String direction = point.actual() > point.expected() ? "up" : "down";
            rows.add(AnalysisTable.row(
                    series.period(point.index()), point.actual(), point.expected(), point.score(), direction));
        }
        return new AnalysisTable(
                Analysis.ANOMALIES.columns(series.periodFormat().type()), rows, chart.toJson());
    }

    AnalysisTable causes(@Nullable String at, SqlLanguage language) throws ResultShapeException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Causes.Cause cause : new Causes(Cube.read(source.grid(), at, source.now(), warn), language).find(warn)) {
            rows.add(AnalysisTable.row(cause.condition(), cause.baseline(), cause.actual(), cause.share()));
        }
        return AnalysisTable.of(Analysis.CAUSES, rows);
    }

    private TimeSeries readSeries(int minPeriods, String gapTreatment) throws ResultShapeException {
        TimeSeries series = TimeSeries.read(source, minPeriods, warn);
        if (series.gapCount() > 0) {
            warn.accept("Gaps in the series (" + series.gapCount() + " of " + series.values().length + " periods) "
                    + gapTreatment + ". If no row means 0, have the query return 0.");
        }
        if (series.isConstant()) {
            warn.accept("The series is constant at " + Grid.toText(series.values()[0]) + ".");
        }
        return series;
    }
}
