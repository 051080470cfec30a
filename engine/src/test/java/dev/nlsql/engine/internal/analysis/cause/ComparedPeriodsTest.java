package dev.nlsql.engine.internal.analysis.cause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.PeriodComparison;
import java.time.LocalDate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparedPeriodsTest {
    private static ComparedPeriods compare(String words, LocalDate today) throws ResultShapeException {
        PeriodComparison asked = PeriodComparison.read(words, today, BusinessCalendar.STANDARD);
        return ComparedPeriods.ofDays(Interval.of(asked.period()), asked, today, today, BusinessCalendar.STANDARD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            last month               | 2025-03-12 | February 2025                   | January 2025
            last month year on year  | 2025-03-12 | February 2025                   | February 2024
            last week year on year   | 2025-03-12 | 3 to 9 March 2025               | 4 to 10 March 2024
            this month               | 2025-03-12 | 1 to 11 March 2025              | 1 to 11 February 2025
            month to date            | 2025-03-12 | 1 to 11 March 2025              | 1 to 11 February 2025
            this month               | 2025-12-31 | 1 to 30 December 2025           | November 2025
            this month vs January    | 2025-03-12 | 1 to 11 March 2025              | 1 to 11 January 2025
            this year                | 2025-03-12 | 1 January to 11 March 2025      | 1 January to 11 March 2024
            the past 7 days          | 2025-03-12 | 5 to 11 March 2025              | 26 February to 4 March 2025
            """)
    void comparesOnlyFinishedDaysWithAsManyOthers(String words, LocalDate today, String period, String baseline)
            throws ResultShapeException {
        ComparedPeriods compared = compare(words, today);

        assertThat(compared.period().name()).isEqualTo(period);
        assertThat(compared.baseline().name()).isEqualTo(baseline);
    }

    @Test
    void refusesWhatCannotBeCompared() {
        LocalDate today = LocalDate.of(2025, 3, 1);

        assertThatThrownBy(() -> compare("this month", today)).hasMessageContaining("March 2025 is not over");
        assertThatThrownBy(() -> compare("today", today)).hasMessageContaining("is not over");
        assertThatThrownBy(() -> compare("Q3 2024 against July 2024", today)).hasMessageContaining("share days");
    }
}
