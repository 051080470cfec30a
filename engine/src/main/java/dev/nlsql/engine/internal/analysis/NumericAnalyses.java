package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.anomaly.Anomalies;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector;
import dev.nlsql.engine.internal.analysis.chart.SeriesChart;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesGroups;
import dev.nlsql.engine.internal.analysis.series.SeriesGroups.Group;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Computes forecasts and anomalies, for each group of a result, and returns them as rows. */
record NumericAnalyses(SeriesSource source, Execution execution, Consumer<String> warn) {
    private static final int MAX_GROUPS = 200;
    private static final int MAX_REMARKS = 3;

    /** Every group's forecast covers the same periods, which start where the result ends. */
    AnalysisTable forecast(@Nullable Long periods) throws ResultShapeException, SQLException {
        SeriesGroups all = read(Forecast.MIN_PERIODS, "were filled in from the periods around them");
        List<Group> groups = without(
                all.groups(), group -> 3 * group.lag() > group.series().length(), "their values ended long ago");
        Group longest = groups.stream()
                .min(Comparator.comparingInt(Group::lag)
                        .thenComparingInt(group -> -group.series().length()))
                .orElseThrow(() -> ResultShapeException.causedByData("No group has values up to the result's end."));
        int history = longest.series().length();
        int horizon = periods == null
                ? ForecastHorizon.choose(longest.series(), source.question(), source.now())
                : periods.intValue();
        if (horizon > history) {
            warn.accept("The forecast goes " + horizon + " periods ahead on a history of " + history
                    + ", so its end is a guess.");
        }
        SeriesTable table = new SeriesTable(Analysis.FORECAST, all);
        SeriesChart chart = new SeriesChart(all.columns());
        List<String> remarks = new ArrayList<>();
        for (Group group : groups) {
            execution.checkpoint();
            TimeSeries series = group.series();
            String prefix = all.groups().size() > 1 ? "For " + group.name() + ", " : "";
            Forecast forecast = Forecast.compute(series, group.lag() + horizon, remark -> remarks.add(prefix + remark));
            if (all.columns().meaning().isNamedAsPercentage() && series.isWithin(0, 100)) {
                forecast = forecast.atMost(100);
            }
            chart.addForecast(group.name(), series, forecast);
            for (int step = group.lag(); step < forecast.points().size(); step++) {
                Forecast.Point point = forecast.points().get(step);
                table.add(group, series.length() + step, point.value(), point.low(), point.high(), forecast.method());
            }
        }
        remarks.stream().limit(MAX_REMARKS).forEach(warn);
        if (remarks.size() > MAX_REMARKS) {
            warn.accept(
                    "Further unusual periods that the intervals allow for: " + (remarks.size() - MAX_REMARKS) + ".");
        }
        return table.build(chart);
    }

    AnalysisTable anomalies() throws ResultShapeException, SQLException {
        SeriesGroups all = read(Anomalies.MIN_PERIODS, "were not judged");
        boolean isGrouped = all.groups().size() > 1;
        if (!isGrouped && Anomalies.isTooSparse(all.groups().get(0).series())) {
            warn.accept("The series is nearly always 0, so its other values are too few to judge.");
        }
        SeriesTable table = new SeriesTable(Analysis.ANOMALIES, all);
        SeriesChart chart = new SeriesChart(all.columns());
        Predicate<Group> isSparse = group -> isGrouped && group.series().countNonZero() < Anomalies.MIN_PERIODS;
        for (Group group : without(all.groups(), isSparse, "they are nearly always 0")) {
            execution.checkpoint();
            List<AnomalyDetector.ScoredPoint> anomalies = Anomalies.findAll(group.series());
            chart.addAnomalies(group.name(), group.series(), anomalies);
            for (AnomalyDetector.ScoredPoint point : anomalies) {
                String direction = point.actual() > point.expected() ? "up" : "down";
                table.add(group, point.index(), point.actual(), point.expected(), point.score(), direction);
            }
        }
        return table.build(chart);
    }

    private SeriesGroups read(int minPeriods, String gapTreatment) throws ResultShapeException, NlsqlException {
        SeriesColumns columns = SeriesColumns.identify(source);
        SeriesGroups all = SeriesGroups.read(columns, minPeriods, warn);
        List<Group> groups = all.groups();
        if (groups.size() > MAX_GROUPS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The result has " + groups.size() + " groups, and at most "
                    + MAX_GROUPS + " are analysed at once. Ask for the largest ones, or group by fewer columns.");
        }
        if (columns.others().stream()
                .anyMatch(column ->
                        source.grid().isNumeric(column) && !all.dimensions().contains(column))) {
            warn.accept("Of several columns of numbers, " + columns.meaning().label() + " was analysed.");
        }
        long gaps =
                groups.stream().mapToLong(group -> group.series().gapCount()).sum();
        if (gaps > 0) {
            int periods =
                    groups.stream().mapToInt(group -> group.series().length()).sum();
            warn.accept("Gaps in the series (" + gaps + " of " + periods + " periods) " + gapTreatment
                    + ". If no row means 0, have the query return 0.");
        }
        if (groups.size() == 1 && groups.get(0).series().isConstant()) {
            warn.accept("The series is constant at "
                    + Grid.toText(groups.get(0).series().values()[0]) + ".");
        }
        return all;
    }

    private List<Group> without(List<Group> groups, Predicate<Group> isUnfit, String reason) {
        List<String> names = groups.stream().filter(isUnfit).map(Group::name).toList();
        if (!names.isEmpty()) {
            warn.accept("Groups left out since " + reason + ": " + SeriesGroups.list(names) + ".");
        }
        return groups.stream().filter(isUnfit.negate()).toList();
    }
}
