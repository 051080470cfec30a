package dev.nlsql.engine.internal.analysis.anomaly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AnomaliesTest {
    private static final LocalDate MONDAY = LocalDate.of(2001, 1, 1);

    private static List<Integer> anomalies(int periods, ChronoUnit unit, IntToDoubleFunction value)
            throws ResultShapeException {
        List<List<Object>> rows = IntStream.range(0, periods)
                .mapToObj(i -> List.<Object>of(MONDAY.plus(i, unit), value.applyAsDouble(i)))
                .toList();
        return Anomalies.findAll(TimeSeries.read(
                        SeriesSource.of(new Grid(List.of("period", "value"), rows), LocalDateTime.MAX),
                        Anomalies.MIN_PERIODS,
                        warning -> {}))
                .stream()
                .map(AnomalyDetector.ScoredPoint::index)
                .toList();
    }

    @Test
    void findsABusyDayAtAQuietDaysLevel() throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        120,
                        ChronoUnit.DAYS,
                        i -> (i % 7 < 5 && i != 79 ? 1000 : 600) + 2 * i + 25 * noise.nextGaussian()))
                .containsExactly(79);
    }

    @Test
    void findsAMonthOfDaysThatAreEachWithinTheNoise() throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        400, ChronoUnit.DAYS, i -> (i >= 300 && i < 330 ? 750 : 1000) + i + 100 * noise.nextGaussian()))
                .hasSizeGreaterThan(25)
                .allMatch(i -> i >= 297 && i < 333);
    }

    @Test
    void takesEveryDecembersPeakForASeason() throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        60, ChronoUnit.MONTHS, i -> (i % 12 == 11 ? 2000 : 1000) + 5 * i + 20 * noise.nextGaussian()))
                .isEmpty();
    }

    @Test
    void takesSmoothGrowthForNormal() throws ResultShapeException {
        assertThat(anomalies(24, ChronoUnit.MONTHS, i -> 100 + 7 * i)).isEmpty();
        assertThat(anomalies(300, ChronoUnit.DAYS, i -> 100 * Math.pow(1.005, i)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"24, 0", "100, 0", "400, 0", "100, 0.7", "400, 0.7", "100, 1", "400, 1"})
    void seldomFindsAnyInNoise(int periods, double memory) throws ResultShapeException {
        Random noise = new Random(1);
        int alarms = 0;
        for (int series = 0; series < 100; series++) {
            double[] last = {0};
            alarms += anomalies(
                                    periods,
                                    ChronoUnit.DAYS,
                                    i -> 1000 + (last[0] = memory * last[0] + 30 * noise.nextGaussian()))
                            .isEmpty()
                    ? 0
                    : 1;
        }
        assertThat(alarms).isLessThan(10);
    }
}
