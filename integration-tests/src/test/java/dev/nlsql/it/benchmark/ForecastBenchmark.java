package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** M4's hourly and weekly series. They have no dates, so they are given some at their own spacing. */
class ForecastBenchmark {
    @ParameterizedTest
    @CsvSource({"hourly, 1", "weekly, 168"})
    void measure(String name, int hoursApart) throws Exception {
        List<JsonObject> all = Benchmarks.records("m4/" + name + ".jsonl");
        DoubleSummaryStatistics scaled = new DoubleSummaryStatistics();
        DoubleSummaryStatistics naive = new DoubleSummaryStatistics();
        DoubleSummaryStatistics covered = new DoubleSummaryStatistics();
        for (JsonObject one : all) {
            double[] train = new Gson().fromJson(one.get("train"), double[].class);
            double[] test = new Gson().fromJson(one.get("test"), double[].class);
            int season = one.get("season").getAsInt();
            double scale = IntStream.range(season, train.length)
                    .mapToDouble(i -> Math.abs(train[i] - train[i - season]))
                    .average()
                    .orElseThrow();
            List<List<Object>> rows = IntStream.range(0, train.length)
                    .mapToObj(i -> List.<Object>of(
                            LocalDateTime.of(1950, 1, 2, 0, 0).plusHours((long) i * hoursApart), train[i]))
                    .toList();
            TimeSeries series = TimeSeries.read(
                    SeriesSource.of(new Grid(List.of("time", "value"), rows), LocalDateTime.MAX),
                    Forecast.MIN_PERIODS,
                    warning -> {});
            List<Forecast.Point> points =
                    Forecast.compute(series, test.length, warning -> {}).points();
            for (int i = 0; i < test.length; i++) {
                scaled.accept(Math.abs(test[i] - points.get(i).value()) / scale);
                naive.accept(Math.abs(test[i] - train[train.length - season + i % season]) / scale);
                covered.accept(
                        test[i] >= points.get(i).low()
                                        && test[i] <= points.get(i).high()
                                ? 100
                                : 0);
            }
        }
        System.out.printf(
                "%s, %d series: MASE %.3f (seasonal naive %.3f), coverage %.1f%%%n",
                name, all.size(), scaled.getAverage(), naive.getAverage(), covered.getAverage());
        assertThat(scaled.getAverage()).isLessThan(naive.getAverage());
    }
}
