package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.testing.FixedSchema.SHOP;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.testing.CheckCases;
import dev.nlsql.engine.testing.FixedSchema;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code explanations.cases} leaves out: other dialects, the catalog's words, and queries that are too involved. */
class QueryExplainerTest {
    private static final TableName ORDERS = new TableName("public", "orders");
    private static final TableName ITEMS = new TableName("public", "order_items");
    private static final ResolvedNotes NOTES = new ResolvedNotes(
            null,
            null,
            List.of("Leave out pending and refunded orders."),
            List.of(),
            Map.of(
                    ORDERS,
                    new TableNotes(
                            null,
                            null,
                            null,
                            List.of(),
                            List.of("Leave out cancelled orders."),
                            Map.of(
                                    "shipping_fee",
                                    new ColumnNotes("freight", List.of(), null, List.of(), null, List.of(), null)))),
            List.of(
                    metric("revenue", "sum(order_items.quantity * unit_price)", ITEMS),
                    metric("order value", "sum(orders.total) / count(*)", ORDERS),
                    metric("refund count", "count(*) FILTER (WHERE status = 'refunded')", ORDERS)),
            List.of(),
            List.of(),
            Set.of());

    private static WithTables<Metric> metric(String name, String formula, TableName table) {
        return new WithTables<>(new Metric(name, List.of(), null, formula, List.of()), List.of(table));
    }

    private static String explain(FixedSchema schema, String sql, ResolvedNotes notes) {
        return QueryExplainer.explain(schema.admit(sql), schema.schema(), notes);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "|", quoteCharacter = '§', textBlock = """
            SQLITE  | SELECT sum(amount) FROM sales WHERE sold >= date('now', 'start of month', '-1 month') AND sold < date('now', 'start of month') | Shows the total amount across sales where the date sold is last month.
            SQLITE  | SELECT strftime('%Y-%m', sold), count(*) FROM sales WHERE strftime('%Y', sold) = '2025' GROUP BY 1 | For each month of the date sold, shows the number of sales where the date sold is in 2025.
            MARIADB | SELECT count(*) FROM sales WHERE sold >= date_sub(curdate(), interval 7 day) | Shows the number of sales where the date sold is in the last 7 days (or in the future).
            MARIADB | SELECT count(*) FROM sales WHERE year(sold) = year(curdate()) | Shows the number of sales where the date sold is this year.
            TRINO   | SELECT count(*) FROM sales WHERE sold >= date_add('day', -7, current_date) | Shows the number of sales where the date sold is in the last 7 days (or in the future).
            DUCKDB  | SELECT store_id, sum(amount) FROM sales GROUP BY ALL ORDER BY ALL | For each store, shows the total amount across sales. Sorted by every column.
            DUCKDB  | SELECT * EXCLUDE (opened) FROM stores | Shows all details but the opened of all stores.
            DUCKDB  | SELECT id FROM sales QUALIFY rank() OVER (ORDER BY amount) = 1 | Shows the ID of sales. Keeps only those where the rank (by amount) is 1.
            MARIADB | SELECT sold FROM sales GROUP BY 1 WITH ROLLUP | Shows each date sold (with subtotals) among sales.
            MARIADB | SELECT id FROM sales LIMIT 2, 3 | Shows the ID of sales. Skips the first 2. Keeps any 3 of them.
            SQLITE  | SELECT id FROM stores WHERE city = "Porto" | Shows the ID of stores where the city is "Porto".
            SQLITE  | SELECT id FROM stores WHERE city IS NOT 'a' | Shows the ID of stores where the city is different from "a".
            TRINO   | SELECT x FROM (VALUES 1, 2) v (x) | Shows the x from step 1. Step 1 finds the given values 1 and 2.
            H2      | SELECT city FROM stores JOIN sales USING (id) | Shows the city of stores where the store's ID is the sale's ID.
            """)
    void explainsEachDialectsSyntax(FixedSchema schema, String sql, String expected) {
        assertThat(explain(schema, sql, ResolvedNotes.NONE)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "|", quoteCharacter = '§', textBlock = """
            SELECT sum(shipping_fee) FROM orders | Shows the total freight across all orders.
            SELECT sum(i.unit_price * i.quantity) FROM order_items i | Shows the revenue across all order items.
            WITH t AS (SELECT quantity * unit_price AS v FROM order_items) SELECT sum(v) FROM t | Shows the revenue across all order items.
            SELECT sum(DISTINCT unit_price * quantity) FROM order_items | Shows the total of the different values of (the unit price times the quantity) across all order items.
            SELECT sum(total) / count(*) FROM orders | Shows the order value.
            SELECT sum(total) / count(*) FROM orders o JOIN order_items i ON i.order_id = o.id | Shows the sum of the order totals divided by the number of order items. Counts each order once for each order item.
            SELECT count(*) FILTER (WHERE status = 'refunded') FROM orders | Shows the refund count across all orders. Refund count is the number of orders where the status is "refunded".
            SELECT count(*) FROM orders WHERE status <> 'cancelled' | Shows the number of orders where the status is not "cancelled" (by the rule "Leave out cancelled orders").
            SELECT count(*) FROM orders WHERE status = 'cancelled' | Shows the number of orders where the status is "cancelled".
            SELECT count(*) FROM orders WHERE status <> 'pending' | Shows the number of orders where the status is not "pending".
            SELECT count(*) FROM orders WHERE status <> 'cancelled' OR id = 1 | Shows the number of orders where either the status is not "cancelled" or the ID is 1.
            """)
    void usesTheCatalogsWordsOnlyWhereTheyFit(String sql, String expected) {
        assertThat(explain(SHOP, sql, NOTES)).isEqualTo(expected);
    }

    /** Dates are reworded, and so are left to the case file. */
    @Test
    void noTextThatAQueryFiltersByGoesUnsaid() {
        for (CheckCases.Case each : SHOP.cases()) {
            if (!each.needsServer() && each.options().isEmpty() && each.kind().matches("ok|warns|explains|lineage")) {
                Guard.Admitted query = SHOP.admit(each.sql());
                String explanation = QueryExplainer.explain(query, SHOP.schema(), ResolvedNotes.NONE);
                query.bindings()
                        .conditions()
                        .flatMap(Expr::descendants)
                        .flatMap(part -> Constants.text(part).stream())
                        .filter(text -> text.matches("[a-zA-Z ]+") && !explanation.contains("in the SQL"))
                        .forEach(text -> assertThat(explanation).as(each.sql()).contains(text));
            }
        }
    }

    @Test
    void conditionsThatAreTooLongToSayAreNotLeftOutInSilence() {
        String conditions =
                IntStream.range(0, 200).mapToObj(i -> "total <> " + i).collect(joining(" AND "));

        assertThat(explain(SHOP, "SELECT count(*) FROM orders WHERE " + conditions, NOTES))
                .isEqualTo(
                        "Shows the number of orders. The SQL has further conditions or steps, which are too long to give here.");
    }

    @Test
    void aCalculationThatDoublesWithEachCteIsOnlyOutlined() {
        String ctes = IntStream.range(0, 30)
                .mapToObj(i -> ", t%d AS (SELECT v + v AS v FROM t%d)".formatted(i + 1, i))
                .collect(joining());

        assertThat(explain(SHOP, "WITH t0 AS (SELECT total AS v FROM orders)" + ctes + " SELECT v FROM t30", NOTES))
                .startsWith("Draws on orders")
                .endsWith(QueryExplainer.MORE_IN_SQL);
    }
}
