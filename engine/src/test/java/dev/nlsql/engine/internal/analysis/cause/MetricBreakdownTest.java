package dev.nlsql.engine.internal.analysis.cause;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.cause.CauseFixture.Found;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.testing.FixedSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each of four stores has ten orders a month from January 2023 to September 2024, each with tea for 10 and a cup for 30.
 * In March 2024, Porto's two stores lose six orders in ten. In June 2024, cups cost 15.
 */
class MetricBreakdownTest {
    private static final String SHOP = """
            CREATE TABLE cities (id integer PRIMARY KEY, name text NOT NULL UNIQUE, country text);
            CREATE TABLE stores (id integer PRIMARY KEY, name text, city_id integer NOT NULL REFERENCES cities (id));
            CREATE TABLE customers (id integer PRIMARY KEY, name text, email text, city_id integer REFERENCES cities (id));
            CREATE TABLE products (id integer PRIMARY KEY, category text, description text, sku text);
            CREATE TABLE tags (product_id integer REFERENCES products (id), tag text);
            CREATE TABLE orders (id integer PRIMARY KEY, store_id integer NOT NULL REFERENCES stores (id),
                customer_id integer REFERENCES customers (id), placed date, status text, origin text);
            CREATE TABLE lines (order_id integer NOT NULL REFERENCES orders (id),
                product_id integer NOT NULL REFERENCES products (id), amount real);
            INSERT INTO cities VALUES (1, 'Porto', 'PT'), (2, 'Faro', 'PT'), (3, 'York', 'UK');
            INSERT INTO stores VALUES (1, 'Quay', 1), (2, 'Hill', 1), (3, 'Beach', 2), (4, 'Wall', 3);
            INSERT INTO products VALUES (1, 'tea', 'Leaves', 'A1'), (2, 'cups', 'China', 'B2');
            INSERT INTO tags VALUES (1, 'hot'), (1, 'green');
            WITH RECURSIVE i(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM i WHERE n < 39)
            INSERT INTO customers SELECT n, 'Person ' || n, n || '@example.com', 1 + n % 3 FROM i;
            INSERT INTO orders (store_id, customer_id, placed, status, origin)
            SELECT 1 + c.id / 10, c.id, date('2023-01-01', m.id || ' months', (c.id % 10 * 3) || ' days'), 'paid',
                iif(c.id < 20 AND c.id % 10 BETWEEN 2 AND 7, 'a@example.com', 'b@example.com')
            FROM customers c, customers m WHERE m.id < 21 AND NOT (m.id = 14 AND c.id < 20 AND c.id % 10 BETWEEN 2 AND 7);
            INSERT INTO orders (store_id, customer_id, placed, status) VALUES (4, 1, '2024-03-05', 'void');
            INSERT INTO lines SELECT o.id, p.id, iif(p.id = 1, 10, iif(placed LIKE '2024-06%', 15, 30)) FROM orders o, products p""";
    private static final String CATALOG = """
            format: 1
            tables:
              cities: {columns: {name: {role: dimension}}}
            metrics:
              revenue: {formula: sum(lines.amount), filter: "orders.status = 'paid'", time: orders.placed, synonyms: [sales]}
              order count: {formula: count(orders.id), filter: "orders.status = 'paid'", time: orders.placed}
              order value: {formula: revenue / "order count"}
              line value: {formula: avg(lines.amount), filter: "orders.status = 'paid'", time: orders.placed}
              buyers: {formula: count(DISTINCT orders.customer_id), filter: "orders.status = 'paid'", time: orders.placed}
            """;
    private static final String WHY = "why did revenue fall in March 2024?";
    private static final String PORTO = "city = 'Porto' | 800 | 320 | 1";
    private static final FetchOptions ALL = new FetchOptions(0, 0, ResultSet.TYPE_FORWARD_ONLY);

    @TempDir
    static Path folder;

    private static CauseFixture shop;

    @BeforeAll
    static void open() throws IOException, SQLException {
        shop = new CauseFixture(folder, SHOP, CATALOG);
    }

    @AfterAll
    static void close() throws SQLException {
        shop.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            why did revenue fall in March 2024?                     ; city = 'Porto' | 800 | 320 | 1
            What caused the drop in sales in June 2024              ; category = 'cups' | 1200 | 600 | 1
            why did revenue rise in April 2024                      ; city = 'Porto' | 320 | 800 | 1
            why was revenue lower in Q2 2024 than in Q4 2023        ; category = 'cups' | 3600 | 3000 | 1
            why was revenue down in March 2024, year on year        ; city = 'Porto' | 800 | 320 | 1
            why did revenue change from 1 March to 14 March 2024    ; city = 'Porto' | 400 | 160 | 1
            why did line value fall in June 2024                    ; category = 'cups' | 30 | 15 | 1
            why did order value fall in June 2024                   ; spread evenly over all segments | 40 | 25 | 1
            why did buyers fall in March 2024                       ; city = 'Porto' | 20 | 8 | NULL
            """)
    void findsTheCauseFromTheMetricAlone(String question, String cause) throws SQLException {
        Found found = shop.ask(question);

        assertThat(found.rows()).containsExactly(cause);
        assertThat(found.translation().source()).isEqualTo(Translation.Source.METRIC);
        assertThat(found.translation().cost().modelCalls()).isZero();
    }

    @Test
    void triesNoIdentifierFreeTextPersonOrChildTable() throws SQLException {
        Found found = shop.ask(WHY);

        assertThat(found.explanation())
                .contains(
                        "March 2024 is compared with February 2024",
                        "revenue fell: from 1600 to 1120",
                        "customer_city");
        assertThat(found.translation().checked().sql())
                .doesNotContain("email", "customers.name", "sku", "description", "tag");
    }

    @Test
    void saysWhenThePremiseIsFalse() throws SQLException {
        assertThat(shop.ask("why did revenue fall in April 2024").rows())
                .containsExactly(
                        "revenue rose, and did not fall | 1120 | 1600 | NULL", "city = 'Porto' | 320 | 800 | 1");
        assertThat(shop.ask("why did revenue grow in August 2024").rows())
                .containsExactly("revenue stayed the same, and did not rise | 1600 | 1600 | NULL");
    }

    @Test
    void takesTheLastPeriodWithRowsAndSaysWhenANamedOneHasNone() throws SQLException {
        assertThat(shop.ask("why did revenue change").explanation())
                .contains("September 2024 is compared with August 2024");
        assertThatThrownBy(() -> shop.ask("why did revenue fall last month"))
                .hasMessageContaining("There are no rows for");
    }

    @Test
    void refusesAPeriodWhoseRowsStopEarly() throws IOException, SQLException {
        try (CauseFixture cut =
                new CauseFixture(folder, SHOP + "; DELETE FROM orders WHERE placed > '2024-09-10'", CATALOG)) {
            assertThatThrownBy(() -> cut.ask("why did revenue fall in September 2024"))
                    .hasMessageContainingAll("September 2024 are incomplete", "end on 2024-09-10");
        }
    }

    @Test
    void keepsTheConditionsOfAQueryWithNoDimension() throws SQLException {
        String byMonth = "SELECT PERIOD_START(metric_time, 'month') AS month, MEASURE(revenue) FROM orders o WHERE"
                + " products.category = 'tea' AND DURING(metric_time, 'from March to May 2024')";

        assertThat(shop.run(byMonth, "2024-03-01").rows()).containsExactly("city = 'Porto' | 200 | 80 | 1");
        assertThat(shop.run("SELECT MEASURE(revenue) WHERE DURING(metric_time, 'March 2024')", null)
                        .rows())
                .containsExactly(PORTO);
    }

    @Test
    void leavesAQuestionWithOtherWordsToTheModel() throws SQLException {
        shop.replies.add(
                "SELECT MEASURE(revenue) FROM lines WHERE products.category = 'cups' AND DURING(metric_time, 'March 2024')");

        assertThat(shop.ask("why did revenue from cups fall in March 2024").rows())
                .containsExactly("city = 'Porto' | 600 | 240 | 1");
    }

    @Test
    void goesOnFromSqlThatSpellsTheMetricOutOnlyIfItAgrees() throws SQLException {
        String sql = "SELECT strftime('%Y-%m', placed) AS month, sum(amount) AS revenue FROM lines"
                + " JOIN orders ON orders.id = order_id WHERE status = 'paid'%s GROUP BY 1";
        shop.engine.teaching(FixedSchema.execution()).teach(List.of("revenue by month"), sql.replace("%s", ""));
        shop.engine
                .teaching(FixedSchema.execution())
                .teach(List.of("monthly revenue"), sql.replace("%s", " AND store_id = 4"));

        assertThat(shop.askAt("2024-03", "revenue by month").rows()).containsExactly(PORTO);
        assertThatThrownBy(() -> shop.askAt("2024-03", "monthly revenue")).hasMessageContaining("has 0 dimensions");
    }

    @Test
    void staysWithinTheScopeAndTheRowLimit() throws IOException, SQLException {
        try (CauseFixture narrow =
                new CauseFixture(folder, SHOP, CATALOG, "nlsql.exclude=cities", "nlsql.maxRows=60")) {
            Found found = narrow.ask(WHY);

            assertThat(found.rows())
                    .containsExactlyInAnyOrder("store = 'Quay' | 400 | 160 | 0.5", "store = 'Hill' | 400 | 160 | 0.5");
            assertThat(found.explanation() + found.translation().checked().sql())
                    .doesNotContain("cit", "country");
        }
    }

    @Test
    void yieldsToWhatPeopleDecided() throws IOException, SQLException {
        try (CauseFixture strict = new CauseFixture(folder, SHOP, CATALOG, "nlsql.verifiedOnly=true")) {
            assertThatThrownBy(() -> strict.ask(WHY)).hasMessageContaining("verifiedOnly");
            strict.engine.teaching(FixedSchema.execution()).approve(List.of(WHY));
            assertThat(strict.ask(WHY).rows()).containsExactly(PORTO);
        }
        String rejected = "why was revenue down in March 2024";
        shop.engine.teaching(FixedSchema.execution()).reject(List.of(rejected), null, null);
        shop.replies.add("SELECT MEASURE(revenue) WHERE DURING(metric_time, 'March 2024')");

        assertThat(shop.ask(rejected).translation().source()).isEqualTo(Translation.Source.MODEL);
    }

    @ParameterizedTest
    @CsvSource({"revenue, false, 1", "revenue, true, 1", "buyers, false, 7", "buyers, true, 2"})
    void runsFewQueriesWhereScansAreBilled(String metric, boolean isBilled, int count) throws Exception {
        List<String> steps = List.of("why did " + metric + " fall in March 2024");
        AnalysisInput input = read(shop.engine.ask(Question.of(steps), ALL, FixedSchema.execution()), steps);
        List<String> queries = new ArrayList<>();

        new CauseAnalysis(input, null, shop.engine.snapshot(FixedSchema.execution()))
                .run(
                        SeriesSource.of(input.grid(), LocalDateTime.of(2025, 1, 1, 0, 0)),
                        new CauseAnalysis.FurtherQueries() {
                            @Override
                            public AnalysisInput run(String sql) throws SQLException {
                                queries.add(sql);
                                return read(shop.engine.run(sql, ALL, FixedSchema.execution()), List.of());
                            }

                            @Override
                            public boolean mayBillForScans() {
                                return isBilled;
                            }
                        },
                        warning -> {});

        assertThat(queries).hasSize(count);
    }

    private static AnalysisInput read(AnsweredQuery answered, List<String> steps) throws SQLException {
        return new AnalysisInput(new Question(steps), answered.translation(), Grid.read(answered.rows()));
    }
}
