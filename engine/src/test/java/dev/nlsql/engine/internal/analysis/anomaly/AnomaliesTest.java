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
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @CsvSource({"731, 200, 9000", "731, 600, 9000", "731, 200, -1400", "1096, 200, 9000"})
    void aSpikeHasNoEchoInAnotherYear(int days, int day, int size) throws ResultShapeException {
        assertThat(anomalies(days, ChronoUnit.DAYS, i -> 1000 + 3 * i + 400 * Math.sin(i) + (i == day ? size : 0)))
                .containsExactly(day);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 9, 16})
    void norInAnotherWeek(int day) throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        120,
                        ChronoUnit.DAYS,
                        i -> (i % 7 < 5 ? 1000 : 600) + 25 * noise.nextGaussian() + (i == day ? 9000 : 0)))
                .containsExactly(day);
    }

    @Test
    void takesEveryDecembersPeakForASeason() throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        60, ChronoUnit.MONTHS, i -> (i % 12 == 11 ? 2000 : 1000) + 5 * i + 20 * noise.nextGaussian()))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {24, 25, 36})
    void takesADecemberThatPeaksOnlyTwiceOrThriceForASeason(int months) throws ResultShapeException {
        assertThat(anomalies(months, ChronoUnit.MONTHS, i -> (i % 12 == 11 ? 3000 + 5 * i : 1000) + i * 37 % 61))
                .isEmpty();
    }

    @Test
    void findsTheDecemberThatHadNoPeak() throws ResultShapeException {
        assertThat(anomalies(36, ChronoUnit.MONTHS, i -> (i % 12 == 11 && i < 35 ? 3000 : 1000) + i * 37 % 61))
                .containsExactly(35);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 7})
    void findsAFallSmallerThanTheCalendarsOwnSwings(int daysOpenEachWeek) throws ResultShapeException {
        Random noise = new Random(1);
        IntToDoubleFunction total = i -> MONDAY.plusMonths(i)
                .datesUntil(MONDAY.plusMonths(i + 1))
                .filter(day -> day.getDayOfWeek().getValue() <= daysOpenEachWeek)
                .mapToDouble(day -> (i == 18 ? 930 : 1000) + 20 * noise.nextGaussian())
                .sum();

        assertThat(anomalies(23, ChronoUnit.MONTHS, total)).containsExactly(18);
    }

    @Test
    void findsFaultsThatWouldHideOneAnother() throws ResultShapeException {
        assertThat(anomalies(24, ChronoUnit.MONTHS, i -> (i == 4 || i == 9 || i == 19 ? 500 : 1000) + i * 37 % 61))
                .containsExactly(4, 9, 19);
    }

    @Test
    void namesOnlyTheStartOfANewLevel() throws ResultShapeException {
        assertThat(anomalies(30, ChronoUnit.MONTHS, i -> (i < 17 ? 1000 : 1600) + i * 37 % 61))
                .containsExactly(17);
    }

    @Test
    void judgesRareSalesAmongThemselves() throws ResultShapeException {
        Random noise = new Random(1);
        assertThat(anomalies(
                        48,
                        ChronoUnit.MONTHS,
                        i -> i == 30 ? 9000 : i > 1 && noise.nextInt(3) == 0 ? 600 + noise.nextInt(200) : 0))
                .containsExactly(30);
    }

    @Test
    void takesAYearlyPeakInDailyValuesForASeason() throws ResultShapeException {
        Random noise = new Random(1);
        IntToDoubleFunction daily = i -> (i % 364 == 326 || i == 500 ? 3000 : 1000) + 30 * noise.nextGaussian();

        assertThat(anomalies(720, ChronoUnit.DAYS, daily)).containsExactly(500);
    }

    @Test
    void takesSmoothGrowthForNormal() throws ResultShapeException {
        assertThat(anomalies(24, ChronoUnit.MONTHS, i -> 100 + 7 * i)).isEmpty();
        assertThat(anomalies(300, ChronoUnit.DAYS, i -> 100 * Math.pow(1.005, i)))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"24, 0", "100, 0", "100, 0.7", "100, 1", "300, 0.7"})
    void seldomFindsAnyInNoise(int periods, double memory) throws ResultShapeException {
        Random noise = new Random(1);
        int alarms = 0;
        for (int series = 0; series < 15; series++) {
            double[] last = {0};
            alarms += anomalies(
                                    periods,
                                    ChronoUnit.DAYS,
                                    i -> 1000 + (last[0] = memory * last[0] + 30 * noise.nextGaussian()))
                            .isEmpty()
                    ? 0
                    : 1;
        }
        assertThat(alarms).isLessThan(3);
    }
}
