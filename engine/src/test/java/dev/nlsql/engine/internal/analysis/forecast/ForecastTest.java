package dev.nlsql.engine.internal.analysis.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForecastTest {
    private static final double[] WEEK = {100, 120, 130, 125, 160, 60, 40};

    private final List<String> warnings = new ArrayList<>();

    private Forecast forecast(int days, int horizon, IntToDoubleFunction value) throws ResultShapeException {
        return forecast(days, ChronoUnit.DAYS, horizon, value);
    }

    /** The first period starts on Monday 1 January 2001. */
    private Forecast forecast(int periods, ChronoUnit unit, int horizon, IntToDoubleFunction value)
            throws ResultShapeException {
        List<List<Object>> rows = IntStream.range(0, periods)
                .mapToObj(i -> List.<Object>of(LocalDate.of(2001, 1, 1).plus(i, unit), value.applyAsDouble(i)))
                .toList();
        Grid grid = new Grid(List.of("day", "value"), rows);
        return Forecast.compute(
                TimeSeries.read(SeriesSource.of(grid, LocalDateTime.MAX), Forecast.MIN_PERIODS, warning -> {}),
                horizon,
                warnings::add);
    }

    private static double[] values(Forecast forecast) {
        return forecast.points().stream().mapToDouble(Forecast.Point::value).toArray();
    }

    @Test
    void aConstantStaysConstantWithNoInterval() throws ResultShapeException {
        assertThat(forecast(10, 2, i -> 5).points()).hasSize(2).containsOnly(new Forecast.Point(5, 5, 5));
    }

    @Test
    void fourteenMonthsHaveASeasonOnlyIfItStandsOutOfTheNoise() throws ResultShapeException {
        Random noise = new Random(1);
        int[] seasons = new int[2];
        for (int i = 0; i < 44; i++) {
            int phase = i;
            int size = i < 40 ? 0 : 500;
            Forecast forecast = forecast(
                    14,
                    ChronoUnit.MONTHS,
                    1,
                    month -> 1000 + size * Math.sin((month + phase) * Math.PI / 6) + 50 * noise.nextGaussian());
            seasons[size == 0 ? 0 : 1] += forecast.method().contains("season") ? 1 : 0;
        }
        assertThat(seasons[0]).as("of 40 that are noise").isLessThanOrEqualTo(2);
        assertThat(seasons[1]).isEqualTo(4);
    }

    @Test
    void continuesAStraightLine() throws ResultShapeException {
        assertThat(values(forecast(20, 3, i -> 10 + 3 * i))).containsExactly(new double[] {70, 73, 76}, within(0.05));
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
        assertThat(values(forecast(20, 3, i -> 205 - 10 * i))).containsExactly(new double[] {5, 0, 0}, within(0.05));
        assertThat(values(forecast(20, 2, i -> 185 - 10 * i))).containsExactly(new double[] {-15, -25}, within(0.05));
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 23, 24, 30, 36})
    void repeatsDecembersPeak(int months) throws ResultShapeException {
        List<Forecast.Point> points = forecast(
                        months, ChronoUnit.MONTHS, 12, i -> (i % 12 == 11 ? 3000 : 1000) + i * 37 % 61)
                .points();

        for (int step = 0; step < 12; step++) {
            assertThat(points.get(step).value()).isCloseTo((months + step) % 12 == 11 ? 3030 : 1030, within(100.0));
        }
        assertThat(warnings).hasSize(months < 24 ? 1 : 0);
    }

    @Test
    void averagesPeaksOfDifferentHeights() throws ResultShapeException {
        Forecast.Point december = forecast(
                        24, ChronoUnit.MONTHS, 12, i -> (i == 11 ? 3200 : i == 23 ? 2800 : 1000) + i * 37 % 61)
                .points()
                .get(11);

        assertThat(december.value()).isCloseTo(3030, within(150.0));
        assertThat(december.low()).isLessThan(2830);
        assertThat(december.high()).isGreaterThan(3230);
    }

    @Test
    void allowsThatASpikeSeenOnceMayRecur() throws ResultShapeException {
        List<Forecast.Point> points = forecast(15, ChronoUnit.MONTHS, 3, i -> (i == 4 ? 3000 : 1000) + i * 37 % 61)
                .points();

        assertThat(points).allMatch(point -> Math.abs(point.value() - 1030) < 60);
        assertThat(points).extracting(point -> point.high() > 3000).containsExactly(false, true, false);
        assertThat(warnings).singleElement().asString().startsWith("2001-05-01 is unusually high");
    }

    @Test
    void allowsThatTheLatestFallMayLast() throws ResultShapeException {
        Forecast.Point next = forecast(26, ChronoUnit.MONTHS, 1, i -> (i == 25 ? 600 : 1000) + i * 37 % 61)
                .points()
                .get(0);

        assertThat(next.value()).isCloseTo(1030, within(60.0));
        assertThat(next.low()).isLessThan(620);
    }

    @Test
    void goesOnFromANewLevel() throws ResultShapeException {
        assertThat(values(forecast(26, ChronoUnit.MONTHS, 2, i -> (i >= 22 ? 600 : 1000) + i * 37 % 61)))
                .containsExactly(new double[] {630, 630}, within(50.0));
    }

    @Test
    void givesEachMonthItsDays() throws ResultShapeException {
        Forecast forecast = forecast(
                12, ChronoUnit.MONTHS, 3, i -> 100 * YearMonth.of(2001, i + 1).lengthOfMonth());

        assertThat(values(forecast)).containsExactly(new double[] {3100, 2800, 3100}, within(1.0));
    }

    @Test
    void forecastsTheMeanOfRareSales() throws ResultShapeException {
        assertThat(values(forecast(
                        30,
                        ChronoUnit.MONTHS,
                        2,
                        i -> Set.of(0, 5, 9, 16, 22, 27).contains(i) ? 500 : 0)))
                .containsExactly(new double[] {100, 100}, within(40.0));
    }

    @Test
    void fastGrowthLevelsOff() throws ResultShapeException {
        double[] values = values(forecast(12, ChronoUnit.MONTHS, 1000, i -> 100 * Math.pow(1.2, i)));

        assertThat(values[0]).isCloseTo(892, within(20.0));
        assertThat(values[999]).isLessThan(20_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 70})
    void intervalsCoverAboutNineteenInTwentyFutureValues(int days) throws ResultShapeException {
        Random noise = new Random(1);
        int covered = 0;
        for (int series = 0; series < 40; series++) {
            for (Forecast.Point point :
                    forecast(days, 5, i -> 1000 + 20 * noise.nextGaussian()).points()) {
                double actual = 1000 + 20 * noise.nextGaussian();
                covered += point.low() <= actual && actual <= point.high() ? 1 : 0;
                // The true interval is 2 * 1.96 * 20 = 78 wide.
                assertThat(point.high() - point.low()).isLessThan(3 * 78);
            }
        }
        assertThat(covered).isGreaterThanOrEqualTo(184);
    }
}
