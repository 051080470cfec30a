package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.TextFiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports other tools' own samples into DuckDB, and compares each metric with a hand-written query. */
class SemanticModelsBenchmark {
    /** Some customers and one store have no sales, and some sales have no customer. */
    private static final String RETAIL = """
            CREATE TABLE date_dim AS SELECT i d_date_sk, DATE '2024-01-01' + i::int d_date, 2024 d_year,
              '2024Q1' d_quarter_name, 'January' d_month_name FROM range(30) t(i);
            CREATE TABLE customer AS SELECT i c_customer_sk, 'c' || i c_customer_id, 'f' || i c_first_name,
              'l' || i c_last_name, 'e' || i c_email_address FROM range(50) t(i);
            CREATE TABLE item AS SELECT i i_item_sk, 'i' || i i_item_id, 'd' || i i_item_desc, 'b' || i % 4 i_brand,
              'k' || i % 3 i_category, i::decimal(7, 2) i_current_price FROM range(20) t(i);
            CREATE TABLE store AS SELECT i s_store_sk, 's' || i s_store_id, 'n' || i s_store_name, 'y' || i s_city,
              'z' || i % 2 s_state, 3 + i s_number_employees FROM range(6) t(i);
            CREATE TABLE store_sales AS SELECT i % 30 ss_sold_date_sk, i % 20 ss_item_sk, nullif(i % 41, 7) ss_customer_sk,
              i % 5 ss_store_sk, i ss_ticket_number, 1 + i % 3 ss_quantity, (i % 17)::decimal(7, 2) ss_sales_price,
              (i * 37 % 101 / 4)::decimal(7, 2) ss_ext_sales_price, (i % 13 - 4)::decimal(7, 2) ss_net_profit FROM range(999) t(i)""";

    private static final String SALES = "SELECT sum(ss_ext_sales_price) FROM store_sales";
    private static final Map<String, String> RETAIL_BY_HAND = Map.of(
            "SELECT MEASURE(total_sales)",
            SALES,
            "SELECT MEASURE(total_profit)",
            "SELECT sum(ss_net_profit) FROM store_sales",
            "SELECT MEASURE(customer_lifetime_value)",
            "SELECT (" + SALES + ") / count(*) FROM customer",
            "SELECT item.i_brand, MEASURE(sales_by_brand) FROM store_sales",
            "SELECT i_brand, sum(ss_ext_sales_price) FROM store_sales JOIN item ON i_item_sk = ss_item_sk GROUP BY 1",
            "SELECT MEASURE(store_productivity)",
            "SELECT (" + SALES + ") / sum(s_number_employees) FROM store",
            "SELECT store.s_state, MEASURE(store_productivity) FROM store_sales",
            "SELECT s_state, sum((" + SALES
                    + " WHERE ss_store_sk = s_store_sk)) / sum(s_number_employees) FROM store GROUP BY 1");

    private static final Map<String, String> REVENUE_BY_HAND = Map.of(
            "SELECT MEASURE(daily_revenue), MEASURE(daily_cogs), MEASURE(daily_forecasted_revenue)",
            "SELECT sum(revenue), sum(cogs), sum(forecasted_revenue) FROM daily_revenue",
            "SELECT product_dim.product_line, MEASURE(daily_forecast_abs_error) FROM daily_revenue WHERE DURING(metric_time, '2023')",
            "SELECT product_line, avg(abs(forecasted_revenue - revenue)) FROM daily_revenue JOIN product_dim USING (product_id)"
                    + " WHERE year(date) = 2023 GROUP BY 1");

    private static final Pattern NUMBER = Pattern.compile("(?<![\\w.-])-?\\d+(\\.\\d+)?(E\\d+)?(?![\\w.-])");

    @TempDir
    Path folder;

    @Test
    void ossie() throws Exception {
        Path first = folder.resolve("1/model.yaml");
        Path second = folder.resolve("2/model.yaml");
        try (Connection connection = connect(RETAIL)) {
            print(connection, "NLSQL IMPORT '" + Benchmarks.data("semantic/ossie/tpcds_semantic_model.yaml") + "'");
            compare(connection, RETAIL_BY_HAND);
            print(connection, "NLSQL EXPORT OSSIE '" + first + "'");
        }
        try (Connection connection = connect(RETAIL)) {
            Results.table(connection, "NLSQL IMPORT '" + first + "'");
            compare(connection, RETAIL_BY_HAND);
            Results.table(connection, "NLSQL EXPORT OSSIE '" + second + "'");
        }
        assertValid(first);
        assertThat(second).hasSameTextualContentAs(first);
    }

    @Test
    void cortex() throws Exception {
        String tables = """
                CREATE TABLE daily_revenue AS SELECT * REPLACE (date::date AS date) FROM '%1$s/daily_revenue.csv';
                CREATE TABLE product_dim AS FROM '%1$s/product.csv';
                CREATE TABLE region_dim AS SELECT region_id, region sales_region, state FROM '%1$s/region.csv'""";
        try (Connection connection = connect(tables.formatted(Benchmarks.data("semantic/cortex")))) {
            print(connection, "NLSQL IMPORT '" + Benchmarks.data("semantic/cortex/revenue_timeseries.yaml") + "'");
            compare(connection, REVENUE_BY_HAND);
            assertThat(rows(connection, "ASK 'daily cumulative expenses in 2023 dec' WITHOUT METADATA"))
                    .isEqualTo(
                            rows(
                                    connection,
                                    "SELECT date, sum(cogs) OVER (ORDER BY date) FROM daily_revenue WHERE strftime(date, '%Y%m') = '202312'"));
            print(connection, "NLSQL EXPORT OSSIE '" + folder.resolve("model.json") + "'");
        }
        assertValid(folder.resolve("model.json"));
    }

    /** The pairs are in Snowflake's SQL, and name a database that is not there. */
    @Test
    void vanna() throws Exception {
        String tables = """
                CREATE TABLE region (r_regionkey int, r_name text);
                CREATE TABLE nation (n_nationkey int, n_name text, n_regionkey int);
                CREATE TABLE part (p_partkey int, p_name text, p_mfgr text, p_brand text, p_type text, p_size int,
                  p_container text, p_retailprice decimal);
                CREATE TABLE supplier (s_suppkey int, s_name text, s_address text, s_nationkey int, s_phone text,
                  s_acctbal decimal, s_comment text);
                CREATE TABLE partsupp (ps_partkey int, ps_suppkey int, ps_availqty int, ps_supplycost decimal);
                CREATE TABLE customer (c_custkey int, c_name text, c_address text, c_nationkey int, c_phone text,
                  c_acctbal decimal, c_mktsegment text, c_comment text);
                CREATE TABLE orders (o_orderkey int, o_custkey int, o_orderstatus text, o_totalprice decimal,
                  o_orderdate date, o_orderpriority text, o_shippriority int, o_comment text);
                CREATE TABLE lineitem (l_orderkey int, l_partkey int, l_suppkey int, l_quantity decimal,
                  l_extendedprice decimal, l_discount decimal, l_tax decimal, l_returnflag text, l_linestatus text,
                  l_shipdate date, l_commitdate date, l_receiptdate date, l_shipinstruct text, l_shipmode text)""";
        try (Connection connection = connect(tables)) {
            List<String> report = Results.table(
                    connection, "NLSQL IMPORT '" + Benchmarks.data("semantic/vanna/tpc-h-questions.json") + "'");
            report.stream().filter(row -> !row.startsWith("added")).forEach(System.out::println);
            System.out.println("examples: "
                    + report.stream()
                            .filter(row -> row.startsWith("added | example"))
                            .count());
            assertThat(report).anyMatch(row -> row.startsWith("added | example"));
            assertThat(Results.table(connection, "NLSQL CHECK CATALOG")).hasSize(1);
        }
    }

    private static void assertValid(Path model) {
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(TextFiles.read(Benchmarks.data("semantic/ossie/osi-schema.json")))
                        .validate(TextFiles.read(model), InputFormat.YAML))
                .isEmpty();
    }

    private static void compare(Connection connection, Map<String, String> byHand) throws SQLException {
        for (Map.Entry<String, String> pair : byHand.entrySet()) {
            assertThat(rows(connection, "NLSQL RUN '" + pair.getKey().replace("'", "''") + "' WITHOUT METADATA"))
                    .as(pair.getKey())
                    .isNotEmpty()
                    .isEqualTo(rows(connection, pair.getValue()));
        }
    }

    /** Returns them sorted, with each number rounded to nine digits. */
    private static List<String> rows(Connection connection, String sql) throws SQLException {
        return Results.table(connection, sql).stream()
                .skip(1)
                .map(row -> NUMBER.matcher(row)
                        .replaceAll(number -> new BigDecimal(number.group(), new MathContext(9))
                                .stripTrailingZeros()
                                .toPlainString()))
                .sorted()
                .toList();
    }

    private static void print(Connection connection, String sql) throws SQLException {
        Results.table(connection, sql).forEach(System.out::println);
    }

    private Connection connect(String tables) throws Exception {
        Properties options = new Properties();
        options.putAll(Project.temporaryHome(Files.createTempDirectory(folder, "home")));
        options.put("nlsql.files", "*");
        Connection connection = DriverManager.getConnection("jdbc:nlsql:duckdb:", options);
        try (Statement statement = connection.createStatement()) {
            statement.execute(tables);
        }
        return connection;
    }
}
