package dev.nlsql.engine.internal.analysis.cause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.engine.internal.analysis.cause.CauseFixture.Found;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Causes in a result's own rows. {@code cells} has three cities and three products in months 1 to 21, from January 2023. */
class CausesTest {
    private static CauseFixture fixture;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException, SQLException {
        fixture = new CauseFixture(folder, """
                CREATE TABLE cells (n integer, month date, city text, product text);
                WITH RECURSIVE months(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM months WHERE n < 21)
                INSERT INTO cells SELECT n, date('2022-12-01', n || ' months'), c.column1, p.column1
                FROM months, (VALUES ('Lyon'), ('Porto'), ('York')) c, (VALUES ('cocoa'), ('coffee'), ('tea')) p""", "format: 1");
    }

    @AfterAll
    static void close() throws SQLException {
        fixture.close();
    }

    private static String select(String sales) {
        return "SELECT month, city, product, " + sales + " AS sales FROM cells";
    }

    /** Every cell sells 100, but for the given amount in the last month. */
    private static Found inLastMonth(String sales) throws SQLException {
        return fixture.run(select("iif(n = 21, " + sales + ", 100)"), null);
    }

    @Test
    void namesTheWidestSegmentThatMoved() throws SQLException {
        assertThat(inLastMonth("iif(city = 'Porto', 40, 100)").rows())
                .containsExactly("city = 'Porto' | 300 | 120 | 1");
    }

    @Test
    void narrowsToTwoDimensionsAndHasSharesThatAddUp() throws SQLException {
        assertThat(inLastMonth("iif(city = 'Lyon' OR (city = 'York' AND product = 'tea'), 50, 100)")
                        .rows())
                .containsExactly(
                        "city = 'Lyon' | 300 | 150 | 0.75", "city = 'York' AND product = 'tea' | 100 | 50 | 0.25");
    }

    @Test
    void anEvenChangeHasNoCause() throws SQLException {
        assertThat(inLastMonth("90").rows()).containsExactly("spread evenly over all segments | 900 | 810 | 1");
    }

    @Test
    void anEvenFallInAShortMonthSaysSo() throws SQLException {
        String sql = select("iif(n = 14, 290, 310)") + " WHERE n > 12";

        assertThat(fixture.run(sql, "2024-02").explanation()).contains("The period is 6% shorter");
        assertThat(fixture.run(sql.replace("290", "100"), "2024-02").explanation())
                .doesNotContain("shorter");
    }

    @Test
    void rowsOfTotalsAreNoSegmentsUnlessTheyDoNotAddUp() throws SQLException {
        String cells = select("iif(n = 21 AND city = 'York', 40, 100)");
        String sql = "WITH c AS (" + cells + ") SELECT * FROM c"
                + " UNION ALL SELECT month, city, NULL, sum(sales) FROM c GROUP BY 1, 2"
                + " UNION ALL SELECT month, 'Total', NULL, sum(sales) FROM c GROUP BY 1";

        assertThat(fixture.run(sql, null).rows()).containsExactly("city = 'York' | 300 | 120 | 1");
        String withNull = "WITH c AS (" + cells + ") SELECT month, nullif(city, 'York') AS city, product, sales FROM c"
                + " UNION ALL SELECT month, 'Total', 'all', sum(sales) FROM c GROUP BY 1";
        assertThat(fixture.run(withNull, null).rows()).containsExactly("city IS NULL | 300 | 120 | 1");
    }

    @Test
    void aSegmentThatMovedTheOtherWayHasANegativeShare() throws SQLException {
        Found found = inLastMonth("CASE city WHEN 'Lyon' THEN 40 WHEN 'Porto' THEN 145 ELSE 100 END");

        assertThat(found.rows()).containsExactly("city = 'Lyon' | 300 | 120 | 4", "city = 'Porto' | 300 | 435 | -3");
        assertThat(found.explanation()).contains("city = 'Porto' moved the other way, and offsets 300% of the change.");
    }

    @Test
    void causesThatCancelOutHaveNoShare() throws SQLException {
        assertThat(inLastMonth("CASE city WHEN 'Lyon' THEN 50 WHEN 'Porto' THEN 150 ELSE 100 END")
                        .rows())
                .containsExactlyInAnyOrder("city = 'Lyon' | 300 | 150 | NULL", "city = 'Porto' | 300 | 450 | NULL");
    }

    @Test
    void bothOfTwoOpposingSegmentsAreNamed() throws SQLException {
        String sql = select("iif(n < 21, 100, iif(city = 'Lyon', 50, 160))") + " WHERE city <> 'York'";

        assertThat(fixture.run(sql, null).rows())
                .containsExactly("city = 'Porto' | 300 | 480 | 6", "city = 'Lyon' | 300 | 150 | -5");
    }

    @Test
    void aFallIsNamedThoughAllElseRoseFurther() throws SQLException {
        assertThat(inLastMonth("iif(city = 'Porto', 70, 160)").rows())
                .containsExactly("city = 'Porto' | 300 | 210 | -0.33", "all other segments | 600 | 960 | 1.33");
    }

    /** Lyon gains 20 or 60 a month for each product, so that the total falls or rises. */
    @Test
    void steadyGrowthHidesNoFall() throws SQLException {
        String sales =
                "CASE WHEN city = 'Lyon' THEN 100 + %d * (n - 16) WHEN city = 'Porto' AND n = 21 THEN 50 ELSE 100 END";
        Found rising = fixture.run(select(sales.formatted(60)) + " WHERE n > 15", null);

        assertThat(fixture.run(select(sales.formatted(20)) + " WHERE n > 15", null)
                        .rows())
                .containsExactly("city = 'Porto' | 300 | 150 | 1.67", "city = 'Lyon' | 540 | 600 | -0.67");
        assertThat(rising.rows()).containsExactly("city = 'Porto' | 300 | 150 | -5", "city = 'Lyon' | 1020 | 1200 | 6");
        assertThat(rising.explanation())
                .contains("2024-09-01 is compared with 2024-08-01", "'Lyon' was already gaining");
    }

    @Test
    void anEarlierFaultHidesNoLaterOne() throws SQLException {
        String sales =
                "iif((n, city) IN (VALUES (14, 'Lyon'), (21, 'York')), 60, 100) + (n * length(city || product)) % 5";

        assertThat(fixture.run(select(sales), null).rows())
                .singleElement()
                .asString()
                .startsWith("city = 'York' |");
    }

    @Test
    void comparesTheNamedPeriodWithTheMeanOfThoseBefore() throws SQLException {
        String sql = select("iif(city = 'Lyon', CASE n WHEN 2 THEN 102 WHEN 3 THEN 20 ELSE 100 END, 100)");

        assertThat(fixture.run(sql, "2023-03-15").rows()).containsExactly("city = 'Lyon' | 303 | 60 | 1");
        assertThatThrownBy(() -> fixture.run(sql, "2024")).hasMessageContaining("is not one period");
        assertThatThrownBy(() -> fixture.run(sql, "some day")).hasMessageContaining("is not one period");
        assertThatThrownBy(() -> fixture.run(sql, "2023-01")).hasMessageContaining("no period before");
    }

    @Test
    void addsUpMonthsToTheQuartersThatAreNamed() throws SQLException {
        String sql = select("iif(city = 'York' AND n > 18, 50, iif(product = 'tea' AND n BETWEEN 7 AND 9, 200, 100))");

        assertThat(fixture.run(sql, "Q3 2024 against Q2").rows()).containsExactly("city = 'York' | 900 | 450 | 1");
        assertThat(fixture.run(sql, "2024-Q3").rows()).containsExactly("city = 'York' | 900 | 450 | 1");
        assertThat(fixture.run(sql, "August 2024 year on year").rows())
                .first()
                .asString()
                .startsWith("product = 'tea' | 600 | 250");
    }

    @Test
    void neverExplainsTheMonthThatIsRunning() throws SQLException {
        String sql = "SELECT date('now', 'localtime', 'start of month', (n - 21) || ' months') AS month, city,"
                + " sum(iif(n = 21, 3, iif(n = 20 AND city = 'York', 50, 100))) AS sales FROM cells GROUP BY 1, 2";

        assertThat(fixture.run(sql, null).rows()).containsExactly("city = 'York' | 300 | 150 | 1");
        assertThatThrownBy(() -> fixture.run(sql, "this month"))
                .hasMessageContaining("is not over")
                .hasMessageNotContaining("needs (time");
    }

    @Test
    void takesThePeriodFromTheQuestionAndAsksTheModelForItsRows() throws SQLException {
        String sql = select("iif(n = 15 AND city = 'York', 50, iif(n = 21, 0, 100))");
        fixture.replies.add(sql + " WHERE month BETWEEN '2024-03-01' AND '2024-03-31'");
        fixture.replies.add(sql);

        assertThat(fixture.ask("why did sales fall in March 2024").rows())
                .containsExactly("city = 'York' | 300 | 150 | 1");
        assertThat(fixture.prompts).last().asString().contains("for each month from 2023-11-01 to 2024-03-31");
    }

    @Test
    void anAverageIsNeverSummed() throws SQLException {
        String average = "SELECT month, city, avg(iif(n = 21, 80, 100)) AS basket FROM cells GROUP BY 1, 2";

        assertThat(fixture.run(average, null).rows()).containsExactly("spread evenly over all segments | 100 | 80 | 1");
        assertThat(fixture.run("SELECT * FROM (" + average + ") a", null).rows())
                .containsExactly("spread evenly over all segments | 100 | 80 | 1");
    }

    /** Porto has one product of seven rows, so its fall of 70 takes 10 from the average. */
    @Test
    void anAverageIsWeightedByItsRows() throws SQLException {
        Found found = fixture.run(
                "SELECT month, city, round(avg(iif(n = 21 AND city = 'Porto', 30, 100)), 2) AS basket FROM cells"
                        + " WHERE city <> 'Porto' OR product = 'tea' GROUP BY 1, 2 ORDER BY 3",
                null);

        assertThat(found.rows()).containsExactly("city = 'Porto' | 100 | 30 | 1");
        assertThat(found.explanation()).contains("basket fell: from 100 to 90", "by -10 through its own rate.");
    }

    /** No rate moves, and cheap tea goes from a third of the orders to two thirds. */
    @Test
    void tellsAChangeOfMixFromAChangeOfRate() throws SQLException {
        String orders = "iif(n = 21 AND product = 'tea', 40, 10)";
        Found found = fixture.run(
                "SELECT month, city, product, 1.0 * sum(iif(product = 'tea', 10, 40) * %1$s) / nullif(sum(%1$s), 0) AS basket FROM cells GROUP BY 1, 2, 3"
                        .formatted(orders),
                null);

        assertThat(found.rows()).containsExactly("product = 'tea' | 10 | 10 | 1");
        assertThat(found.explanation())
                .contains("from 30 to 20", "by -10 through the mix, as its part of the whole went from 33% to 67%");
    }

    @Test
    void aDistinctCountIsNeverSummed() throws SQLException {
        String count =
                "SELECT month, city, count(DISTINCT iif(n = 21 AND %s, 'one', product)) AS kinds FROM cells GROUP BY 1, 2";

        assertThat(fixture.run(count.formatted("city = 'York'"), null).rows())
                .containsExactly("city = 'York' | 3 | 1 | NULL");
        assertThat(fixture.run(count.formatted("true"), null).rows())
                .containsExactly("spread evenly over all segments | NULL | NULL | NULL");
    }

    @Test
    void asksWhetherAColumnThatMayNotAddUpDoes() throws SQLException {
        String sql = "SELECT month, city, product, iif(n = 21 AND city = 'York', 2, 4) AS score FROM cells";
        fixture.replies.add(sql);

        assertThatThrownBy(() -> fixture.run(sql, null))
                .hasFieldOrPropertyWithValue("SQLState", "38003")
                .hasMessageContaining("sum() or avg()");
        assertThatThrownBy(() -> fixture.ask("scores"))
                .hasMessageContaining("ASK 'scores' THEN 'use the measure score as an average' FOR CAUSES");
        assertThat(fixture.ask("scores", "use the measure score as an average").rows())
                .containsExactly("city = 'York' | 4 | 2 | 1");
        assertThat(fixture.ask("scores", "use the measure score as a sum").rows())
                .containsExactly("city = 'York' | 12 | 6 | 1");
    }

    @Test
    void codesOfFourDigitsAreNoYears() throws SQLException {
        String sql =
                "SELECT n AS minute, '320' || length(city) AS code, iif(n = 21 AND city = 'Porto', 1, 2) AS hits FROM cells";

        assertThat(fixture.run(sql, null).rows()).containsExactly("code = '3205' | 6 | 3 | 1");
    }
}
