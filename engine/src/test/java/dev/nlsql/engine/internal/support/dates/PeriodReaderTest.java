package dev.nlsql.engine.internal.support.dates;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PeriodReaderTest {
    /** A Wednesday. */
    private static final LocalDate TODAY = LocalDate.of(2026, 5, 13);

    private static final PeriodReader STANDARD = new PeriodReader(TODAY, BusinessCalendar.STANDARD);
    private static final PeriodReader FISCAL =
            new PeriodReader(TODAY, new BusinessCalendar(Month.FEBRUARY, DayOfWeek.SUNDAY));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            today                                        | 2026-05-13 | 2026-05-14 | true
            Yesterday                                    | 2026-05-12 | 2026-05-13 | true
            the day before yesterday                     | 2026-05-11 | 2026-05-12 | true
            this week                                    | 2026-05-11 | 2026-05-18 | true
            last week                                    | 2026-05-04 | 2026-05-11 | true
            last month                                   | 2026-04-01 | 2026-05-01 | true
            last_month                                   | 2026-04-01 | 2026-05-01 | true
            the previous month                           | 2026-04-01 | 2026-05-01 | true
            the month before last                        | 2026-03-01 | 2026-04-01 | true
            next quarter                                 | 2026-07-01 | 2026-10-01 | true
            the last quarter                             | 2026-01-01 | 2026-04-01 | true
            last year                                    | 2025-01-01 | 2026-01-01 | true
            in the last month                            | 2026-04-13 | 2026-05-14 | true
            the past 30 days                             | 2026-04-13 | 2026-05-14 | true
            last three months                            | 2026-02-13 | 2026-05-14 | true
            the last 3 full months                       | 2026-02-01 | 2026-05-01 | true
            the last 2 quarters                          | 2025-10-01 | 2026-04-01 | true
            last 6 months excluding the current month    | 2025-11-01 | 2026-05-01 | true
            last 6 months, including this month          | 2025-12-01 | 2026-06-01 | true
            the last 7 days including today              | 2026-05-07 | 2026-05-14 | true
            the past 2 weeks excluding today             | 2026-04-29 | 2026-05-13 | true
            the next 7 days                              | 2026-05-13 | 2026-05-21 | true
            two months ago                               | 2026-03-01 | 2026-04-01 | true
            more than 90 days ago                        |            | 2026-02-12 | true
            since 2 months ago                           | 2026-03-13 |            | true
            year-to-date                                 | 2026-01-01 | 2026-05-14 | true
            QTD                                          | 2026-04-01 | 2026-05-14 | true
            so far this month                            | 2026-05-01 | 2026-05-14 | true
            same month last year                         | 2025-05-01 | 2025-06-01 | true
            the same week last year                      | 2025-05-12 | 2025-05-19 | true
            last Friday                                  | 2026-05-08 | 2026-05-09 | true
            2024                                         | 2024-01-01 | 2025-01-01 | false
            FY25                                         | 2025-01-01 | 2026-01-01 | false
            Q3 2025                                      | 2025-07-01 | 2025-10-01 | false
            2025-Q3                                      | 2025-07-01 | 2025-10-01 | false
            Q3                                           | 2025-07-01 | 2025-10-01 | true
            Q1 last year                                 | 2025-01-01 | 2025-04-01 | true
            H1                                           | 2026-01-01 | 2026-07-01 | true
            the second half of 2024                      | 2024-07-01 | 2025-01-01 | false
            the last quarter of 2024                     | 2024-10-01 | 2025-01-01 | false
            the first 2 months of 2024                   | 2024-01-01 | 2024-03-01 | false
            March 2025                                   | 2025-03-01 | 2025-04-01 | false
            2025-03                                      | 2025-03-01 | 2025-04-01 | false
            March                                        | 2026-03-01 | 2026-04-01 | true
            June                                         | 2025-06-01 | 2025-07-01 | true
            last May                                     | 2025-05-01 | 2025-06-01 | true
            March of last year                           | 2025-03-01 | 2025-04-01 | true
            2025-03-01                                   | 2025-03-01 | 2025-03-02 | false
            March 1st, 2025                              | 2025-03-01 | 2025-03-02 | false
            29 Feb 2024                                  | 2024-02-29 | 2024-03-01 | false
            between 2025-03-01 and 2025-03-15            | 2025-03-01 | 2025-03-16 | false
            between 2019 and 2021                        | 2019-01-01 | 2022-01-01 | false
            from November to February 2025               | 2024-11-01 | 2025-03-01 | false
            from January to June                         | 2026-01-01 | 2026-07-01 | true
            from March 2024 to May                       | 2024-03-01 | 2024-06-01 | false
            from March 2025 to now                       | 2025-03-01 | 2026-05-14 | true
            Jan-Mar 2025                                 | 2025-01-01 | 2025-04-01 | false
            March 1-15, 2025                             | 2025-03-01 | 2025-03-16 | false
            March 1 to 15 April 2025                     | 2025-03-01 | 2025-04-16 | false
            between 1 and 15 March 2025                  | 2025-03-01 | 2025-03-16 | false
            the 12 months to June 2025                   | 2024-07-01 | 2025-07-01 | false
            the year ending March 2025                   | 2024-04-01 | 2025-04-01 | false
            since Monday                                 | 2026-05-11 | 2026-05-14 | true
            since the start of the year                  | 2026-01-01 | 2026-05-14 | true
            the past couple of weeks                     | 2026-04-29 | 2026-05-14 | true
            since March 2025                             | 2025-03-01 |            | false
            since the start of last year                 | 2025-01-01 |            | true
            after 2024                                   | 2025-01-01 |            | false
            on or after 2025-03-01                       | 2025-03-01 |            | false
            2020 or later                                | 2020-01-01 |            | false
            before 2024                                  |            | 2024-01-01 | false
            until March 2025                             |            | 2025-04-01 | false
            before the end of 2024                       |            | 2025-01-01 | false
            """)
    void readsAPhrase(String phrase, LocalDate start, LocalDate end, boolean relative) {
        PeriodPhrase read = STANDARD.parse(phrase).orElseThrow();
        assertThat(read.range()).isEqualTo(new DateRange(start, end));
        assertThat(read.relative()).isEqualTo(relative);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            this week             | 2026-05-10 | 2026-05-17
            last quarter          | 2026-02-01 | 2026-05-01
            last fiscal quarter   | 2026-02-01 | 2026-05-01
            last calendar quarter | 2026-01-01 | 2026-04-01
            last year             | 2025-02-01 | 2026-02-01
            last calendar year    | 2025-01-01 | 2026-01-01
            YTD                   | 2026-02-01 | 2026-05-14
            2025                  | 2025-01-01 | 2026-01-01
            FY2025                | 2024-02-01 | 2025-02-01
            FY 2024/25            | 2024-02-01 | 2025-02-01
            FYTD                  | 2026-02-01 | 2026-05-14
            Q1 2025               | 2024-02-01 | 2024-05-01
            calendar Q1 2025      | 2025-01-01 | 2025-04-01
            H2 FY25               | 2024-08-01 | 2025-02-01
            January 2025          | 2025-01-01 | 2025-02-01
            March FY2025          | 2024-03-01 | 2024-04-01
            """)
    void honoursTheCalendar(String phrase, LocalDate start, LocalDate end) {
        assertThat(FISCAL.parse(phrase).orElseThrow().range()).isEqualTo(new DateRange(start, end));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "recently",
                "30 February 2025",
                "2025-13",
                "H3",
                "FY2023-2025",
                "March 15-1, 2025",
                "from 2025 to 2020",
                "last month or so",
                "03/04/2025",
                "the end of March"
            })
    void readsNothingElse(String phrase) {
        assertThat(STANDARD.parse(phrase)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            revenue by city last month                          | last month
            What was last month's revenue?                      | last month
            top 30 products in the past 30 days                 | the past 30 days
            orders over the last 3 months                       | the last 3 months
            orders from March                                   | March
            sales in May by store                               | May
            revenue for 2024                                    | 2024
            2025 revenue by month                               | 2025
            cars made in 2000                                   | 2000
            revenue in 2024 vs 2025                             | 2024;2025
            this month compared with the same month last year   | this month;the same month last year
            March 2025 compared with the previous month         | March 2025
            where did sales fall last month                     | last month
            what did we sell in fall 2024                       |
            orders in each month of last year                   | last year
            votes in both 2010 and 2011                         | 2010;2011
            sales in the past 30 days, inclusive of 30 days ago | the past 30 days
            sales in March and April 2024                       |
            orders with the ids 2013 and 2016                   |
            singers born between 1948 and 1952                  | between 1948 and 1952
            orders placed after '2025-03-01'                    | after '2025-03-01'
            how many orders have shipped today                  | today
            stores that sold over 2000 units                    |
            products stocked in 2000 stores                     |
            products with a price between 1999 and 2049         |
            a salary of 2024                                    |
            the lines of order 2024                             |
            the last name on the last order                     |
            orders placed by May                                |
            orders for April Smith                              |
            customers who may leave                             |
            the product 'Best of 2024'                          |
            customers born in March                             |
            sales on the last day of each month                 |
            sales in the first week of March 2025               |
            sales in the last 3 days of March                   |
            each month against the same period last year        |
            growth over the previous month                      |
            stock as of yesterday                               |
            how many customers do we have today                 |
            logins since 2025-03-01 10:30                       |
            orders on 30 February 2025                          |
            sales in the past 7 days, inclusive of today        |
            orders on 03/04/2025                                |
            orders in the 30 days before March 2025             |
            compare 2024 to 2025                                | 2024;2025
            compare this month to last month                    | this month;last month
            revenue since Friday 1 May                          | since Friday 1 May
            revenue last year to date                           |
            revenue in 12 months to June 2025                   |
            goals in the first half                             |
            the 2023-24 season                                  |
            """)
    void findsThePeriodsOfAQuestion(String question, String expected) {
        List<PeriodPhrase> found = STANDARD.findAll(question);
        assertThat(found.stream()
                        .map(period -> question.substring(period.start(), period.end()))
                        .collect(Collectors.joining(";")))
                .isEqualTo(expected == null ? "" : expected);
        assertThat(found)
                .allSatisfy(period -> assertThat(STANDARD.parse(period.text()).map(PeriodPhrase::range))
                        .contains(period.range()));
    }

    @Test
    void givesTheWordThatLeadsIntoAPeriod() {
        assertThat(STANDARD.findAll("sales during Q3 2025").get(0).leadStart()).isEqualTo("sales ".length());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            yesterday          | 12 May 2026
            last month         | 1 to 30 April 2026
            Q3 2025            | 1 July to 30 September 2025
            the past 6 months  | 13 November 2025 to 13 May 2026
            before 2024        | 31 December 2023 or earlier
            since 2024         | 1 January 2024 or later
            """)
    void describesARange(String phrase, String expected) {
        assertThat(STANDARD.parse(phrase).orElseThrow().range().describe()).isEqualTo(expected);
    }
}
