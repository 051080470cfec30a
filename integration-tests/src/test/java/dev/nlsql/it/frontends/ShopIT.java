package dev.nlsql.it.frontends;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.example.internal.shop.Shop;
import dev.nlsql.it.analyses.AnalysesIT;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The demo's data has the properties that the manual promises. */
class ShopIT {
    private static final LocalDate TODAY = LocalDate.of(2026, 8, 1);
    private static final String SALES = """
            CREATE VIEW sales AS
            SELECT order_date, to_char(order_date, 'YYYY-MM') AS month, cities.name AS city, stores.name AS store,
                   category, quantity * unit_price AS revenue
            FROM order_lines JOIN orders ON orders.id = order_id JOIN products ON products.id = product_id
            JOIN stores ON stores.id = store_id JOIN cities ON cities.id = city_id
            WHERE status = 'completed'""";

    private static TestPostgres shop;

    @BeforeAll
    static void fillShop() throws IOException, SQLException {
        shop = filled(TODAY);
    }

    @Test
    void hasOrdersOnEveryDayOfTheTwoYears() {
        assertThat(
                        shop.column(
                                "SELECT concat_ws(' ', min(order_date), max(order_date), count(DISTINCT order_date)) FROM orders"))
                .containsExactly("2024-08-01 2026-08-01 731");
    }

    @Test
    void theSameDateGivesTheSameRows() {
        assertThat(shop.column("SELECT count(*) || ' ' || sum(revenue) FROM sales"))
                .containsExactly("63815 1339754.18");
    }

    @Test
    void everyDeclaredKeyHolds() {
        List<String> additions = shop.column("""
                SELECT format('ALTER TABLE %s ADD %s', conrelid::regclass, pg_get_constraintdef(oid))
                FROM pg_constraint WHERE contype = 'f'""");
        assertThat(additions).hasSize(6);
        // Adding a key checks the rows that are there; loading did not.
        shop.execute("BEGIN;" + String.join(";", additions) + ";ROLLBACK");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(DISTINCT status) = 3 FROM orders",
                "SELECT count(customer_id) BETWEEN 0.6 * count(*) AND 0.8 * count(*) FROM orders",
                "SELECT count(email) < count(*) AND count(city_id) < count(*) FROM customers",
                "SELECT count(DISTINCT name) = 600 FROM customers",
                "SELECT bool_and(signup_date <= order_date) FROM orders JOIN customers ON customers.id = customer_id",
                "SELECT max(signup_date) <= '2026-08-01' FROM customers",
                "SELECT count(*) > 0 FROM customers WHERE NOT EXISTS (SELECT FROM orders WHERE customer_id = customers.id)",
                "SELECT count(*) = 1 FROM products WHERE NOT EXISTS (SELECT FROM order_lines WHERE product_id = id)",
                "SELECT count(*) = 0 FROM orders WHERE NOT EXISTS (SELECT FROM order_lines WHERE order_id = id)",
                "SELECT bool_or(unit_price < price) FROM order_lines JOIN products ON id = product_id",
                "SELECT count(*) = 1 FROM cities WHERE name ILIKE 'SÃO PAULO'",
                "SELECT obj_description('order_lines'::regclass) LIKE 'Revenue%completed%'"
            })
    void looksLikeRealData(String claim) {
        assertThat(shop.column(claim)).containsExactly("t");
    }

    @Test
    void saturdayIsBusiestInEveryMonth() {
        assertThat(shop.column("""
                SELECT DISTINCT ON (month) weekday
                FROM (SELECT month, to_char(order_date, 'Dy') AS weekday, sum(revenue) / count(DISTINCT order_date) AS mean
                      FROM sales WHERE month < '2026-08' GROUP BY 1, 2) AS days
                ORDER BY month, mean DESC""")).hasSize(24).containsOnly("Sat");
    }

    @Test
    void salesFallOnceAndOnlyInSaoPaulo() {
        assertOneFall(shop, "2026-07");
    }

    @Test
    void theFallMovesWithTheDate() throws IOException, SQLException {
        assertOneFall(filled(LocalDate.of(2028, 3, 31)), "2028-02");
    }

    private static void assertOneFall(TestPostgres shop, String month) {
        assertThat(monthsBelow(shop, 0.77, "true")).containsExactly(month);
        assertThat(monthsBelow(shop, 0.9, "true")).containsExactly(month);
        assertThat(monthsBelow(shop, 0.2, "store = 'Paulista'")).containsExactly(month);
        assertThat(monthsBelow(shop, 0.2, "store = 'Pinheiros'")).containsExactly(month);
        assertThat(monthsBelow(shop, 0.9, "city <> 'São Paulo'")).isEmpty();
        assertThat(monthsBelow(shop, 0.5, "city = 'Brasília'")).isEmpty();
    }

    /** The full months whose revenue per day is under a share of the mean of the four before. */
    private static List<String> monthsBelow(TestPostgres shop, double share, String filter) {
        return shop.column("SELECT month FROM (SELECT month, daily / avg(daily) OVER"
                + " (ORDER BY month ROWS BETWEEN 4 PRECEDING AND 1 PRECEDING) AS ratio FROM"
                + " (SELECT month, sum(revenue) FILTER (WHERE " + filter + ") / count(DISTINCT order_date) AS daily"
                + " FROM sales GROUP BY month HAVING count(DISTINCT order_date) >= 28) AS months) AS ratios"
                + " WHERE ratio < " + share);
    }

    private static TestPostgres filled(LocalDate today) throws IOException, SQLException {
        TestPostgres database = TestPostgres.create();
        try (Connection connection = database.plain()) {
            Shop.fill(connection, database.user(), today);
        }
        database.execute(SALES);
        return database;
    }

    @ParameterizedTest
    @ValueSource(strings = {"2025-01-15", "2025-02-01", "2025-06-20", "2025-10-17"})
    void theAnalysesFindTheFallAndItsCause(LocalDate today) throws IOException, SQLException {
        YearMonth fall = YearMonth.from(today).minusMonths(1);
        String finished = " FROM sales WHERE month <= '" + fall + "' GROUP BY 1";
        try (Connection connection = filled(today).nlsql()) {
            String months = AnalysesIT.run("SELECT month, sum(revenue)" + finished, "ANOMALIES");
            String days = AnalysesIT.run("SELECT order_date, sum(revenue) FROM sales GROUP BY 1", "ANOMALIES");
            String causes =
                    AnalysesIT.run("SELECT month, city, category, sum(revenue)" + finished + ", 2, 3", "CAUSES");

            assertThat(Results.table(connection, "SELECT period, direction FROM (" + months + ") a"))
                    .containsExactly("period | direction", fall + " | down");
            assertThat(Results.table(connection, "SELECT to_char(period, 'YYYY-MM') FROM (" + days + ") a"))
                    .hasSizeLessThan(40)
                    .filteredOn(fall.toString()::equals)
                    .hasSizeGreaterThan(25);
            assertThat(Results.table(connection, "SELECT cause FROM (" + causes + ") c"))
                    .containsExactly("cause", "city = 'São Paulo'");
        }
    }

    @Test
    void theCatalogsMetricAloneFindsLastMonthsCause() throws IOException, SQLException {
        LocalDate today = LocalDate.parse(shop.column("SELECT current_date").get(0));
        Map<String, String> options = Map.of(
                "nlsql.catalog",
                Project.ROOT
                        .resolve("example/src/main/resources/dev/nlsql/example/internal/shop")
                        .toString());
        String byMonth = "SELECT PERIOD_START(metric_time, 'month') AS month, MEASURE(revenue)";
        try (Connection connection = filled(today).nlsql(options)) {
            for (String causes :
                    List.of("ASK 'why did revenue fall last month?' FOR CAUSES", AnalysesIT.run(byMonth, "CAUSES"))) {
                assertThat(Results.table(connection, "SELECT cause FROM (" + causes + ") c"))
                        .containsExactly("cause", "city = 'São Paulo'");
            }
        }
    }
}
