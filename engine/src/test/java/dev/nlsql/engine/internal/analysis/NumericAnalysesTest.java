package dev.nlsql.engine.internal.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.ColumnRoles;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.summary.ResultFacts;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.testing.EngineFixture;
import dev.nlsql.engine.testing.FixedSchema;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From a query and its question to the measure, the periods and the groups that are analysed. */
class NumericAnalysesTest {
    private static final String CATALOG = """
            metrics:
              revenue: {formula: sum(sales.amount), time: sales.sold, synonyms: [turnover]}
              sale count: {formula: count(sales.amount), time: sales.sold}
              sale value: {formula: revenue / "sale count"}
              spend: {formula: sum(costs.amount), time: costs.paid}
            """;
    private static final String MONTH = "SELECT strftime('%Y-%m', sold) AS month, ";
    private static final String BY_PRODUCT = MONTH + "product, sum(amount) FROM sales GROUP BY 1, 2";

    private static Connection connection;
    private static EngineFixture engine;

    private final List<String> warnings = new ArrayList<>();
    private LocalDate today = LocalDate.of(2024, 6, 15);

    /**
     * Sales run from 20 January 2022 to 10 March 2024. Tea halves in July 2023, cocoa is withdrawn after 12 January 2024,
     * juice starts on 25 February 2023, and urns sell four times.
     */
    @BeforeAll
    static void fill(@TempDir Path home) throws SQLException {
        connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate("""
                    CREATE TABLE costs (id integer PRIMARY KEY, paid date, amount real);
                    CREATE TABLE sales (sold date, product text, store integer, amount real);
                    WITH RECURSIVE days (day, n) AS (
                        SELECT '2022-01-20', 0 UNION ALL SELECT date(day, '+1 day'), n + 1 FROM days WHERE day < '2024-03-10')
                    INSERT INTO sales
                    SELECT day, 'tea', 1, CASE WHEN day LIKE '2023-07%' THEN 50 ELSE 100 END + n * n % 11 FROM days
                    UNION ALL SELECT day, 'cocoa', 2, 40 + n * n % 7 FROM days WHERE day <= '2024-01-12'
                    UNION ALL SELECT day, 'juice', 2, 20 + n * n % 5 FROM days WHERE day >= '2023-02-25'
                    UNION ALL SELECT day, 'urn', 1, 60 FROM days WHERE n IN (40, 200, 450, 640)
                    UNION ALL SELECT day, 'sample', 1, 1 FROM days WHERE n = 300;
                    INSERT INTO costs (paid, amount) SELECT sold, 5 FROM sales WHERE product = 'tea'""");
        }
        engine = new EngineFixture(connection, home, CATALOG);
    }

    @AfterAll
    static void close() throws SQLException {
        engine.close();
        connection.close();
    }

    private static Grid rows(String sql) throws SQLException {
        return engine.warehouse().read(FixedSchema.execution(), session -> Grid.read(session.query(sql)));
    }

    private SeriesSource source(String sql, String... question) throws SQLException {
        Snapshot snapshot = EngineFixture.onDay(engine.snapshot(), today);
        CheckedQuery query = (CheckedQuery)
                new CompilingChecker(engine.checker(), snapshot, FixedSchema.execution()).compileAndCheck(sql);
        return SeriesSource.read(
                rows(query.sql()),
                query,
                List.of(question),
                snapshot,
                probe -> Optional.of(rows(engine.passed(probe).sql())));
    }

    private NumericAnalyses analyses(String sql) throws SQLException {
        return new NumericAnalyses(source(sql), FixedSchema.execution(), warnings::add);
    }

    private String finishedPeriods(String sql) throws SQLException, ResultShapeException {
        var periods = SeriesColumns.identify(source(sql)).finishedPeriods(warnings::add);
        return periods.firstKey().toLocalDate() + " " + periods.lastKey().toLocalDate();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            revenue by month             | sum(amount) AS revenue, count(*) AS order_count      | revenue
            number of orders by month    | count(*) AS order_count, sum(amount) AS revenue      | order_count
            monthly orders               | count(*) AS order_count, sum(amount) AS revenue      | order_count
            revenue by month             | sum(amount) AS total_revenue, avg(amount) AS avg_revenue | total_revenue
            average revenue by month     | avg(amount) AS avg_revenue, sum(amount) AS revenue   | avg_revenue
            the amount sold by month     | sum(amount) AS a, count(*) AS b                      | a
            turnover by month            | round(MEASURE(revenue)) AS r, count(*) AS n          | r
            how are we doing             | sum(amount) AS a, store                              | a
            """)
    void theMeasureIsTheOneThatTheQuestionNames(String question, String columns, String measure) throws Exception {
        String sql = MONTH + columns + " FROM sales GROUP BY 1" + (columns.endsWith("store") ? ", 3" : "");

        assertThat(SeriesColumns.identify(source(sql, question)).meaning().label())
                .isEqualTo(measure);
    }

    @Test
    void asksWhereTheMeasureIsUnclear() throws Exception {
        String sql = MONTH + "sum(amount) AS revenue, count(*) AS orders FROM sales GROUP BY 1";

        assertThatExceptionOfType(ResultShapeException.class)
                .isThrownBy(() -> SeriesColumns.identify(source(sql, "revenue and orders by month")))
                .extracting(ResultShapeException::choices)
                .isEqualTo(List.of("use the measure revenue", "use the measure orders"));
        assertThat(SeriesColumns.identify(source(sql, "revenue and orders", "use the measure revenue"))
                        .value())
                .isEqualTo(1);
        assertThat(SeriesColumns.identify(source(sql)).value()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            round(sum(amount) / 1000, 1)          | ADDITIVE
            MEASURE(revenue) - MEASURE(spend)     | ADDITIVE
            count(DISTINCT product)               | DISTINCT_COUNT
            coalesce(avg(amount), 0)              | AVERAGE
            100.0 * sum(amount) / nullif(count(*), 0) | RATIO
            MEASURE("sale value")                 | RATIO
            MEASURE(spend) / MEASURE(revenue)     | RATIO
            max(amount)                           | OTHER
            """)
    void knowsHowAMeasureAddsUp(String measure, Additivity additivity) throws Exception {
        String sql = measure.contains("MEASURE")
                ? "SELECT PERIOD_START(metric_time, 'month'), " + measure + " AS m"
                : MONTH + measure + " FROM sales GROUP BY 1";

        assertThat(SeriesColumns.identify(source(sql)).additivity()).isEqualTo(additivity);
    }

    @ParameterizedTest
    @CsvSource({"store AS customer_id", "store", "2000 + store AS product_code", "store AS age", "product"})
    void otherNumbersAreNoPeriods(String column) {
        assertThatThrownBy(() -> analyses("SELECT " + column + ", sum(amount) FROM sales GROUP BY 1")
                        .forecast(2L))
                .hasMessageContaining("has no time column");
    }

    @Test
    void aYearAndAMonthAreOnePeriod() throws Exception {
        String sql = "SELECT CAST(strftime('%Y', sold) AS integer) AS year, strftime('%m', sold) AS month, sum(amount)"
                + " FROM sales GROUP BY 1, 2";

        assertThat(analyses(sql).forecast(1L).toGrid().column(0)).containsExactly("2024-03");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1 = 1                                      | 2022-02-01 2024-02-01
            sold BETWEEN '2022-03-01' AND '2023-06-30' | 2022-03-01 2023-06-01
            sold BETWEEN '2022-03-05' AND '2023-06-25' | 2022-04-01 2023-05-01
            product = 'juice'                          | 2023-03-01 2024-02-01
            product = 'cocoa'                          | 2022-02-01 2024-01-01
            sold LIKE '%-15'                           | 2022-02-01 2024-02-01
            """)
    void leavesOutEndsThatTheRowsCoverInPart(String condition, String periods) throws Exception {
        assertThat(finishedPeriods(MONTH + "sum(amount) FROM sales WHERE " + condition + " GROUP BY 1"))
                .isEqualTo(periods);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT PERIOD_START(metric_time, 'month'), MEASURE(revenue)
            SELECT PERIOD_START(metric_time, 'month'), MEASURE(revenue) - MEASURE(spend) AS profit
            WITH s AS (SELECT * FROM sales), m AS (SELECT date(sold, 'start of month') AS d, sum(amount) AS v FROM s GROUP BY 1) SELECT d, v FROM m
            """)
    void findsTheRowsBehindMetricsAndSubqueries(String sql) throws Exception {
        assertThat(finishedPeriods(sql)).isEqualTo("2022-02-01 2024-02-01");
        assertThat(warnings)
                .containsExactly(
                        "The last period, 2024-03-01, was left out, since its rows end on 2024-03-10.",
                        "The first period, 2022-01-01, was left out, since its rows only start on 2022-01-20.");
    }

    @Test
    void aWeekOfWorkingDaysIsWhole() throws Exception {
        assertThat(finishedPeriods("SELECT PERIOD_START(sold, 'week'), sum(amount) FROM sales"
                        + " WHERE strftime('%w', sold) NOT IN ('0', '6') GROUP BY 1"))
                .isEqualTo("2022-01-24 2024-03-04");
    }

    @Test
    void theWarehousesClockSaysWhatIsOver() throws Exception {
        today = LocalDate.of(2023, 5, 31);

        assertThat(finishedPeriods(BY_PRODUCT)).isEqualTo("2022-02-01 2023-04-01");
    }

    @Test
    void aSummaryTakesNoUnfinishedPeriodForALowOrAFall() throws Exception {
        FinishedRows rows = finishedRows(
                MONTH + "count(*) AS n FROM sales WHERE product = 'tea' GROUP BY 1", "sales by month so far");

        assertThat(ResultFacts.describe(rows.grid(), rows))
                .contains(
                        "n is highest at 31 (2022-03) and lowest at 28 (2022-02).",
                        "n went from 28 (2022-02) to 29 (2024-02), a change of 3.571%.",
                        "Unfinished periods were left out: 2022-01.",
                        "Unfinished periods are included, and their totals may be too low: 2024-03.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sum(amount) | 2022-01-01 | revenue by month                   | 2022-02 | 2024-02
            avg(amount) | 2022-01-01 | the mean sale by month             | 2022-02 | 2024-02
            sum(amount) | 2024-01-01 | revenue by month this year         | 2024-01 | 2024-02
            sum(amount) | 2024-01-01 | revenue by month, year to date     | 2024-01 | 2024-03
            sum(amount) | 2022-01-01 | how does this month compare        | 2022-02 | 2024-03
            sum(amount) | 2024-02-01 | Umsatz in diesem und letztem Monat | 2024-02 | 2024-03
            sum(amount) | 2024-03-01 | revenue this month so far          | 2024-03 | 2024-03
            """)
    void otherAnalysesGetTheFinishedPeriodsAndThoseThatAreAskedFor(
            String measure, String from, String question, String first, String last) throws Exception {
        today = LocalDate.of(2024, 3, 10);

        FinishedRows rows = finishedRows(
                MONTH + measure + " FROM sales WHERE sold >= '" + from + "' GROUP BY 1 ORDER BY 1", question);

        assertThat(rows.grid().column(0)).startsWith(first).endsWith(last);
    }

    @Test
    void aPlanAndAListOfStoredRowsStayWhole() throws Exception {
        today = LocalDate.of(2023, 5, 15);
        assertThat(finishedRows(BY_PRODUCT, "bookings by month").grid().column(0))
                .contains("2023-05", "2024-03");
        today = LocalDate.of(2024, 3, 10);
        assertThat(finishedRows("SELECT sold, product, amount FROM sales WHERE sold > '2024-02-01'", "sales")
                        .remarks())
                .isEmpty();
    }

    private FinishedRows finishedRows(String sql, String question) throws Exception {
        return FinishedRows.of(
                source(sql).withQuestion(List.of(question)), new PeriodReader(today, BusinessCalendar.STANDARD));
    }

    @Test
    void aChartTakesAYearAndAMonthAsOneTime() throws Exception {
        Grid joined = ColumnRoles.joinYearAndPart(rows("SELECT 2023 AS year, 4 AS month, 70 AS revenue"));

        assertThat(joined.labels()).containsExactly("month", "revenue");
        assertThat(joined.column(0)).containsExactly("2023-04");
    }

    @Test
    void aPercentageOfAWholeStaysUnder100() throws Exception {
        String sql = "SELECT id AS period, 59 + 4 * id AS %s FROM costs WHERE id <= 10";

        assertThat(analyses(sql.formatted("paid_percent")).forecast(2L).toGrid().column(1))
                .containsOnly(100.0);
        assertThat(analyses(sql.formatted("growth_percent"))
                        .forecast(2L)
                        .toGrid()
                        .column(1))
                .allMatch(value -> Grid.toDouble(value) > 100);
    }

    @Test
    void forecastsEachGroupForTheSamePeriods() throws Exception {
        Grid forecast = analyses(BY_PRODUCT).forecast(1L).toGrid();

        assertThat(forecast.labels()).containsExactly("period", "forecast", "low", "high", "method", "product");
        assertThat(forecast.column(0)).containsOnly("2024-03");
        assertThat(forecast.column(5)).containsExactly("tea", "cocoa", "juice", "urn");
        assertThat(forecast.column(1).stream().mapToDouble(Grid::toDouble).toArray())
                .containsExactly(new double[] {31 * 104, 0, 31 * 22, 10}, within(30.0));
        assertThat(warnings).contains("Groups left out since too few of their periods have a value: sample.");
    }

    @Test
    void findsEachGroupsAnomaliesAndOneThatVanished() throws Exception {
        assertThat(analyses(BY_PRODUCT).anomalies().rows())
                .map(row -> row.get(5) + " " + row.get(0) + " " + row.get(4))
                .containsExactly("tea 2023-07 down", "cocoa 2024-01 down", "cocoa 2024-02 down");
        assertThat(warnings).contains("Groups left out since they are nearly always 0: urn.");
    }

    @Test
    void aMissingAverageIsNoZero() throws Exception {
        Grid forecast =
                analyses(BY_PRODUCT.replace("sum(", "avg(")).forecast(1L).toGrid();

        assertThat(forecast.column(0)).containsOnly("2024-03");
        assertThat(forecast.column(1).stream().mapToDouble(Grid::toDouble).toArray())
                .containsExactly(new double[] {104, 42, 22}, within(1.0));
    }

    @Test
    void groupsByNumbersAndNotByAPeriodsOtherName() throws Exception {
        Grid forecast = analyses(MONTH + "'m' || strftime('%m', sold) AS name, store AS low, sum(amount) FROM sales"
                        + " GROUP BY 1, 2, 3")
                .forecast(1L)
                .toGrid();

        assertThat(forecast.labels()).endsWith("method", "group_low");
        assertThat(forecast.column(5)).containsExactly(1L, 2L);
    }

    @Test
    void refusesTooManyGroups() {
        String sql =
                "SELECT a.paid, b.id AS item_id, a.amount FROM costs a, costs b" + " WHERE a.id <= 9 AND b.id <= 201";

        assertThatThrownBy(() -> analyses(sql).anomalies()).hasMessageContaining("201 groups, and at most 200");
    }
}
