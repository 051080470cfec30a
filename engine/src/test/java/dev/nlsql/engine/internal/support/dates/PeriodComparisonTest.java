package dev.nlsql.engine.internal.support.dates;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodComparisonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            why did it fall last month?                  | 2025-10-01 2025-11-01 |
            why did it fall in March                     | 2025-03-01 2025-04-01 |
            why did May revenue fall                     | 2025-05-01 2025-06-01 |
            why did Q3 revenue fall                      | 2025-07-01 2025-10-01 |
            why did April Smith's sales fall             |                       |
            why may it have fallen                       |                       |
            why did orders over 2000 dollars fall        |                       |
            Q3 against Q2                                | 2025-07-01 2025-10-01 | 2025-04-01 2025-07-01
            why was it lower in Q3 2023 than in Q2?      | 2023-07-01 2023-10-01 | 2023-04-01 2023-07-01
            Q3 vs Q2 2023                                | 2023-07-01 2023-10-01 | 2023-04-01 2023-07-01
            March vs March 2024                          | 2025-03-01 2025-04-01 | 2024-03-01 2024-04-01
            in January compared with December            | 2025-01-01 2025-02-01 | 2024-12-01 2025-01-01
            why did it fall from January to March        | 2025-03-01 2025-04-01 | 2025-01-01 2025-02-01
            why did it fall between 2023 and 2024        | 2024-01-01 2025-01-01 | 2023-01-01 2024-01-01
            from 1 March to 15 March                     | 2025-03-01 2025-03-16 |
            this month versus last month                 | 2025-11-01 2025-12-01 | 2025-10-01 2025-11-01
            why has it fallen since June                 |                       | 2025-06-01 2025-07-01
            in March compared to the month before        | 2025-03-01 2025-04-01 |
            last month, year on year                     | 2025-10-01 2025-11-01 | year earlier
            2024-11 YoY                                  | 2024-11-01 2024-12-01 | year earlier
            in March against the same month last year    | 2025-03-01 2025-04-01 | year earlier
            of those who joined in 2023 fall last week   | 2025-11-03 2025-11-10 |
            """)
    void readsThePeriodAndItsBaseline(String text, String period, String baseline) {
        PeriodComparison read = PeriodComparison.read(text, LocalDate.of(2025, 11, 12), BusinessCalendar.STANDARD);

        assertThat(toText(read.period())).isEqualTo(period);
        assertThat(read.yearEarlier() ? "year earlier" : toText(read.baseline()))
                .isEqualTo(baseline);
    }

    private static String toText(DateRange range) {
        return range == null ? null : range.start() + " " + range.end();
    }
}
