package dev.nlsql.engine.internal.analysis.series;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimeSeriesTest {
    private final List<String> warnings = new ArrayList<>();

    /** Takes each row's period and value in turn. */
    private TimeSeries read(LocalDateTime now, Object... cells) throws ResultShapeException {
        return TimeSeries.read(
                SeriesSource.of(new Grid(List.of("period", "value"), Lists.partition(Arrays.asList(cells), 2)), now),
                2,
                warnings::add);
    }

    private TimeSeries read(Object... cells) throws ResultShapeException {
        return read(LocalDateTime.MAX, cells);
    }

    @Test
    void sortsPeriodsAndInterpolatesGaps() throws ResultShapeException {
        TimeSeries series = read("2024-06", 70, "2024-01", 10, "2024-02", 20, "2024-03", null, "2024-05", 50);

        assertThat(series.gapCount()).isEqualTo(2);
        assertThat(series.interpolated()).containsExactly(10, 20, 30, 40, 50, 70);
    }

    @ParameterizedTest
    @CsvSource({
        "2024-11, 2024-12, 2025-01",
        "2024-Q3, 2024-Q4, 2025-Q1",
        "2020-W52, 2020-W53, 2021-W01",
        "2024/02/27, 2024/02/28, 2024/02/29",
        "2023-12-31, 2024-01-31, 2024-02-29",
        "2024-12-31 22:00, 2024-12-31 23:00, 2025-01-01 00:00"
    })
    void writesTheNextPeriodAsTheResultDoes(String first, String second, String next) throws ResultShapeException {
        assertThat(read(first, 1, second, 2).period(2)).isEqualTo(next);
    }

    @Test
    void tellsMonthsWrittenAsNumbersFromNumberedPeriods() throws ResultShapeException {
        assertThat(read(202411, 1, 202412, 2).period(2)).isEqualTo(202501L);
        assertThat(read(11, 1, 12, 2).period(2)).isEqualTo(13L);
    }

    @Test
    void leavesOutThePeriodInProgress() throws ResultShapeException {
        TimeSeries series = read(LocalDateTime.of(2024, 3, 15, 0, 0), "2024-01", 30, "2024-02", 31, "2024-03", 14);

        assertThat(series.values()).containsExactly(30, 31);
        assertThat(warnings).containsExactly("The last period, 2024-03, is not over, so it was left out.");
    }

    @Test
    void leavesOutAFirstPeriodFarBelowTheRestButNoLowLastOneNorFastGrowth() throws ResultShapeException {
        assertThat(read("2024-01", 1, "2024-02", 29, "2024-03", 31, "2024-04", 30)
                        .values())
                .containsExactly(29, 31, 30);
        assertThat(read("2024-01", 31, "2024-02", 29, "2024-03", 31, "2024-04", 1)
                        .length())
                .isEqualTo(4);
        assertThat(read("2024-01", 1, "2024-02", 3, "2024-03", 9, "2024-04", 27).length())
                .isEqualTo(4);
    }

    @Test
    void dividesANumeratorByItsDenominator() throws ResultShapeException {
        Grid grid = new Grid(
                List.of("denominator", "month", "numerator"),
                List.of(
                        List.of(4, "2024-01", 1),
                        List.of(0, "2024-02", 1),
                        List.of(4, "2024-03", 3),
                        List.of(2, "2024-04", 2)));

        assertThat(TimeSeries.read(SeriesSource.of(grid, LocalDateTime.MAX), 2, warnings::add)
                        .interpolated())
                .containsExactly(0.25, 0.5, 0.75, 1);
    }

    @Test
    void blamesTheQueryForDuplicatePeriodsAndTheDataForTooFew() {
        assertThatExceptionOfType(ResultShapeException.class)
                .isThrownBy(() -> read("2024-01", 1, "2024-01", 2, "2024-02", 3))
                .withMessageContaining("2024-01 has 2 rows")
                .matches(ResultShapeException::isCausedByQuery);
        assertThatExceptionOfType(ResultShapeException.class)
                .isThrownBy(() -> read("2024-01", 1))
                .withMessageContaining("too few")
                .matches(e -> !e.isCausedByQuery());
    }

    @Test
    void refusesTimesThatAreMostlyGaps() {
        assertThatThrownBy(() -> read("2024-01-01", 1, "2024-01-02", 2, "2024-01-03", 3, "2024-06-10", 4))
                .hasMessageContaining("not evenly spaced");
    }

    @Test
    void guessesTheCycleOfNumberedPeriods() throws ResultShapeException {
        Object[] cells = IntStream.range(0, 90)
                .flatMap(i -> IntStream.of(i, i % 9 * 10 + i))
                .boxed()
                .toArray();

        assertThat(read(cells).cycles()).containsExactly(9);
    }
}
