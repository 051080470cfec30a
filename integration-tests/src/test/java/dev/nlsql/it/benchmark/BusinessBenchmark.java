package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.analysis.anomaly.Anomalies;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.it.benchmark.BusinessSeries.Shape;
import java.time.LocalDateTime;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Forecasts and anomalies on seeded {@link BusinessSeries}, each as it is and with planted faults. */
class BusinessBenchmark {
    /** The constants were chosen with seeds 1 and 2. */
    private static final int SEED = Integer.getInteger("benchmark.seed", 3);

    private static final class Scores {
        final DoubleSummaryStatistics error = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics naiveError = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics covered = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics precision = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics recall = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics falseAlarms = new DoubleSummaryStatistics();

        void add(Scores other) {
            error.combine(other.error);
            naiveError.combine(other.naiveError);
            covered.combine(other.covered);
            precision.combine(other.precision);
            recall.combine(other.recall);
            falseAlarms.combine(other.falseAlarms);
        }

        void print(String name) {
            System.out.printf(
                    "%-18s error %.2f of seasonal naive's, coverage %.0f%%, precision %.0f%%, recall %.0f%%,"
                            + " clean series with an alarm %.0f%%%n",
                    name,
                    error.getSum() / naiveError.getSum(),
                    100 * covered.getAverage(),
                    100 * precision.getAverage(),
                    100 * recall.getAverage(),
                    100 * falseAlarms.getAverage());
        }
    }

    @ParameterizedTest
    @CsvSource({"monthly, false, 20", "weekly, false, 5", "monthly, true, 40", "weekly, true, 10"})
    void measure(String cadence, boolean heldOut, int seriesPerShape) throws ResultShapeException {
        Scores all = new Scores();
        for (Shape shape : Shape.values()) {
            if (shape.isHeldOut() == heldOut) {
                Random random = new Random((long) SEED * shape.name().hashCode());
                Scores scores = new Scores();
                for (int i = 0; i < seriesPerShape; i++) {
                    BusinessSeries clean = BusinessSeries.generate(shape, cadence.equals("monthly"), random);
                    BusinessSeries faulty = clean.withFaults(random);
                    scoreForecast(i % 2 == 0 ? clean : faulty, scores);
                    scores.falseAlarms.accept(anomalies(clean).isEmpty() ? 0 : 1);
                    List<Integer> found = anomalies(faulty);
                    found.forEach(
                            period -> scores.precision.accept(faulty.faults().contains(period) ? 1 : 0));
                    faulty.faults().forEach(period -> scores.recall.accept(found.contains(period) ? 1 : 0));
                }
                scores.print(shape.name());
                all.add(scores);
            }
        }
        all.print(cadence + (heldOut ? ", held out" : ", tuned on"));
        assertThat(all.error.getSum()).isLessThan(all.naiveError.getSum());
    }

    /** Errors are in proportion to the mean of the future values. */
    private static void scoreForecast(BusinessSeries series, Scores scores) throws ResultShapeException {
        double[] values = series.values();
        double level = StatUtils.mean(values, series.history(), series.horizon());
        int period = series.history();
        for (Forecast.Point point :
                Forecast.compute(read(series), series.horizon(), warning -> {}).points()) {
            double actual = values[period];
            scores.error.accept(Math.abs(actual - point.value()) / level);
            scores.naiveError.accept(Math.abs(actual - values[period - series.season()]) / level);
            scores.covered.accept(actual >= point.low() && actual <= point.high() ? 1 : 0);
            period++;
        }
    }

    private static List<Integer> anomalies(BusinessSeries series) throws ResultShapeException {
        TimeSeries read = read(series);
        int leftOut = series.history() - read.values().length;
        return Anomalies.findAll(read).stream()
                .map(point -> leftOut + point.index())
                .toList();
    }

    private static TimeSeries read(BusinessSeries series) throws ResultShapeException {
        return TimeSeries.read(
                SeriesSource.of(series.toGrid(), LocalDateTime.MAX), Anomalies.MIN_PERIODS, warning -> {});
    }
}
