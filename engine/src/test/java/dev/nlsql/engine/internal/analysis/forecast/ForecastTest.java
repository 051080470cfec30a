package dev.nlsql.engine.internal.analysis.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ForecastTest {
    private static final double[] WEEK = {100, 120, 130, 125, 160, 60, 40};

    private static Forecast forecast(int days, int horizon, IntToDoubleFunction value) throws ResultShapeException {
        List<List<Object>> rows = IntStream.range(0, days)
                .mapToObj(i -> List.<Object>of(LocalDate.of(2001, 1, 1).plusDays(i), value.applyAsDouble(i)))
                .toList();
        Grid grid = new Grid(List.of("day", "value"), rows);
        return Forecast.compute(
                TimeSeries.read(SeriesSource.of(grid, LocalDateTime.MAX), Forecast.MIN_PERIODS, warning -> {}),
                horizon);
    }

    private static double[] values(Forecast forecast) {
        return forecast.points().stream().mapToDouble(Forecast.Point::value).toArray();
    }

    @Test
    void aConstantStaysConstantWithNoInterval() throws ResultShapeException {
        assertThat(forecast(10, 2, i -> 5).points()).hasSize(2).containsOnly(new Forecast.Point(5, 5, 5));
    }

    @Test
    void continuesAStraightLine() throws ResultShapeException {
        assertThat(values(forecast(20, 3, i -> 10 + 3 * i))).containsExactly(new double[] {70, 73, 76}, within(1e-6));
    }

    @Test
    void continuesAWeeklySeasonOnATrend() throws ResultShapeException {
        Forecast forecast = forecast(70, 7, i -> WEEK[i % 7] + i);

        assertThat(values(forecast)).containsExactly(new double[] {170, 191, 202, 198, 234, 135, 116}, within(0.5));
        assertThat(forecast.method()).endsWith("season of 7 periods");
    }

    @Test
    void doesNotRepeatLastWeeksOutlier() throws ResultShapeException {
        Forecast forecast = forecast(70, 7, i -> i == 65 ? 900 : WEEK[i % 7]);

        assertThat(values(forecast)).containsExactly(WEEK, within(0.5));
        assertThat(forecast.method()).endsWith("outliers set aside: 1");
    }

    @Test
    void goesBelowZeroOnlyIfTheHistoryDoes() throws ResultShapeException {
        assertThat(values(forecast(20, 3, i -> 205 - 10 * i))).containsExactly(new double[] {5, 0, 0}, within(1e-6));
        assertThat(values(forecast(20, 2, i -> 185 - 10 * i))).containsExactly(new double[] {-15, -25}, within(1e-6));
    }

    @Test
    void intervalsCoverAboutNineteenInTwentyFutureValues() throws ResultShapeException {
        Random noise = new Random(1);
        int covered = 0;
        for (int series = 0; series < 100; series++) {
            for (Forecast.Point point :
                    forecast(60, 5, i -> 1000 + 20 * noise.nextGaussian()).points()) {
                double actual = 1000 + 20 * noise.nextGaussian();
                covered += point.low() <= actual && actual <= point.high() ? 1 : 0;
                // The true interval is 2 * 1.96 * 20 = 78 wide.
                assertThat(point.high() - point.low()).isLessThan(3 * 78);
            }
        }
        assertThat(covered).isGreaterThanOrEqualTo(465);
    }
}
