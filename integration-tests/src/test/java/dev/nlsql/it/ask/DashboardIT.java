package dev.nlsql.it.ask;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** A dashboard of twelve cards costs twelve model calls, whoever opens it and however its filters are set. */
class DashboardIT {
    private static final int LOGINS = 20;
    private static final int FILTER_SETS = 50;
    private static final List<String> STATUSES = List.of("paid", "refunded", "cancelled", "lost");
    private static final List<String> CITIES = List.of("Oslo", "Lima", "Porto", "O'Fallon");
    private static final List<String> UNITS = List.of("month", "week", "day", "quarter");
    private static final Pattern PARAMETER = Pattern.compile(":(from|to|statuses|status|city|top|unit|month)\\b");

    private static final String SHOP = """
            CREATE TABLE customers (id int PRIMARY KEY, name text, city text);
            INSERT INTO customers SELECT i, 'c' || i, (ARRAY['Oslo', 'Lima', 'Porto'])[1 + i % 3] FROM generate_series(1, 20) i;
            CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, placed_at timestamp, status text,
                freight numeric);
            INSERT INTO orders SELECT i, nullif(i % 21, 0), timestamp '2025-09-01 00:30' + i * interval '7 hours',
                (ARRAY['paid', 'refunded', 'paid', 'cancelled'])[1 + i % 4], 5 + i % 7 FROM generate_series(1, 400) i;
            CREATE TABLE lines (order_id int NOT NULL REFERENCES orders, line int, product text, amount numeric,
                PRIMARY KEY (order_id, line));
            INSERT INTO lines SELECT o, l, 'p' || (o + l) % 9, l * o % 50 FROM generate_series(1, 400) o, generate_series(1, 3) l;
            ANALYZE;
            CREATE ROLE dashboard_readers;
            GRANT SELECT ON ALL TABLES IN SCHEMA public TO dashboard_readers""";

    private static final String CATALOG = """
            introduction: The orders of a small %s.
            metrics:
              revenue:
                formula: sum(lines.amount)
                filter: orders.status <> 'cancelled'
                time: orders.placed_at
            """;

    private static final String IN_RANGE = "o.placed_at::date BETWEEN :from AND :to";
    private static final String OF_STATUS = "(:status IS NULL OR o.status = :status)";
    private static final String SOLD = " FROM lines l JOIN orders o ON o.id = l.order_id"
            + " LEFT JOIN customers c ON c.id = o.customer_id WHERE o.status <> 'cancelled' AND ";

    /** The question, what the model writes for the first filters, and SQL by hand for any. */
    private record Card(String question, String model, String byHand) {}

    private static final List<Card> CARDS = List.of(
            new Card(
                    "revenue from :from to :to",
                    "SELECT MEASURE(revenue) FROM orders WHERE DURING(metric_time, 'from 2025-09-03 to 2025-09-20')",
                    "SELECT sum(l.amount)" + SOLD + IN_RANGE),
            new Card(
                    "revenue by city from :from to :to",
                    "SELECT customers.city, MEASURE(revenue) FROM orders"
                            + " WHERE DURING(metric_time, 'from 2025-09-03 to 2025-09-20') GROUP BY 1",
                    "SELECT c.city, sum(l.amount)" + SOLD + IN_RANGE + " GROUP BY 1"),
            new Card(
                    "revenue by :unit in :month",
                    "SELECT PERIOD_START(metric_time, 'month'), MEASURE(revenue) FROM orders"
                            + " WHERE DURING(metric_time, 'September 2025') GROUP BY 1",
                    "SELECT date_trunc(:unit, o.placed_at)::date, sum(l.amount)" + SOLD
                            + "to_char(o.placed_at, 'FMMonth YYYY') = :month GROUP BY 1"),
            new Card(
                    "the top :top products by revenue in :month",
                    "SELECT lines.product, MEASURE(revenue) FROM lines WHERE DURING(metric_time, 'September 2025')"
                            + " GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
                    "SELECT l.product, sum(l.amount)" + SOLD
                            + "to_char(o.placed_at, 'FMMonth YYYY') = :month GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT :top"),
            new Card(
                    "revenue from customers in :city",
                    "SELECT MEASURE(revenue) AS oslo_revenue FROM orders WHERE customers.city = 'Oslo'",
                    "SELECT sum(l.amount)" + SOLD + "(:city IS NULL OR c.city = :city)"),
            new Card(
                    "freight between :from and :to",
                    "SELECT sum(freight) FROM orders WHERE placed_at BETWEEN '2025-09-03' AND '2025-09-20'",
                    "SELECT sum(freight) FROM orders o WHERE " + IN_RANGE),
            new Card(
                    "number of orders with status :status from :from to :to",
                    "SELECT count(*) AS paid_orders FROM orders"
                            + " WHERE status = 'paid' AND placed_at >= DATE '2025-09-03' AND placed_at < DATE '2025-09-21'",
                    "SELECT count(*) FROM orders o WHERE " + OF_STATUS + " AND " + IN_RANGE),
            new Card(
                    "freight by status where status is one of :statuses",
                    "SELECT status, sum(freight) AS freight FROM orders WHERE status IN ('paid', 'refunded') GROUP BY 1",
                    "SELECT status, sum(freight) FROM orders"
                            + " WHERE cardinality(:statuses) = 0 OR status = ANY (:statuses) GROUP BY 1"),
            new Card(
                    "orders by :unit since :from",
                    "SELECT date_trunc('month', placed_at) AS month, count(*) AS orders FROM orders"
                            + " WHERE placed_at >= '2025-09-03' GROUP BY month ORDER BY month",
                    "SELECT date_trunc(:unit, placed_at), count(*) FROM orders WHERE placed_at >= :from GROUP BY 1"),
            new Card(
                    "number of customers in :city",
                    "SELECT count(*) AS customers FROM customers WHERE lower(city) = 'oslo'",
                    "SELECT count(*) FROM customers WHERE :city IS NULL OR city = :city"),
            new Card(
                    "the latest :top orders with status :status until :to",
                    "SELECT id, freight FROM orders WHERE status = 'paid'"
                            + " AND placed_at < DATE '2025-09-20' + INTERVAL '1 day' ORDER BY placed_at DESC LIMIT 5",
                    "SELECT id, freight FROM orders o WHERE " + OF_STATUS
                            + " AND placed_at::date <= :to ORDER BY placed_at DESC LIMIT :top"),
            new Card(
                    "average freight in :month",
                    "SELECT round(avg(freight), 2) AS september_average FROM orders"
                            + " WHERE placed_at >= '2025-09-01' AND placed_at < '2025-10-01'",
                    "SELECT round(avg(freight), 2) FROM orders WHERE to_char(placed_at, 'FMMonth YYYY') = :month"));

    private final Map<Card, List<String>> columns = new HashMap<>();

    @Test
    void twelveCardsCostTwelveCalls() throws Exception {
        TestPostgres db = TestPostgres.create(
                SHOP,
                IntStream.range(0, LOGINS)
                        .mapToObj("CREATE ROLE dashboard_%d LOGIN PASSWORD 'pw' IN ROLE dashboard_readers"::formatted)
                        .collect(joining(";")));
        // Left for the build to clean, since sampling may write there after the test has ended.
        Path folder =
                Files.createTempDirectory(Files.createDirectories(Project.HOME.resolveSibling("case-homes")), "cards");
        Path catalog = Files.createDirectory(folder.resolve("catalog")).resolve("catalog.yaml");
        Files.writeString(catalog, CATALOG.formatted("shpo"));
        Path home = folder.resolve("before");

        try (ScriptedModel model = new ScriptedModel();
                Connection plain = db.plain()) {
            CARDS.forEach(card -> model.reply("```sql\n" + card.model() + "\n```"));
            for (int set = 0; set < FILTER_SETS; set++) {
                if (set == 15) {
                    home = restart(home, folder.resolve("after"));
                } else if (set == 30) {
                    Files.writeString(catalog, CATALOG.formatted("shop"));
                }
                Map<String, String> options = Map.of(
                        "user",
                        "dashboard_" + set % LOGINS,
                        "password",
                        "pw",
                        "nlsql.home",
                        home.toString(),
                        "nlsql.catalog",
                        catalog.getParent().toString(),
                        "nlsql.columns",
                        "none");
                try (Connection connection = db.nlsql(model.options(), options)) {
                    if (set == 30) {
                        assertThat(Results.table(connection, "NLSQL SHOW PROMPT 'x'")
                                        .toString())
                                .contains("small shop");
                    }
                    for (Card card : CARDS) {
                        show(card, filters(set), connection, plain);
                    }
                }
            }
            assertThat(model.calls()).hasSize(CARDS.size());
        }
        assertThat(columns.values().stream().flatMap(List::stream))
                .noneMatch(name -> name.matches(".*(oslo|paid|september|month).*"));
    }

    /** Nothing that is held in memory belongs to another home folder, so only the stored translations carry over. */
    private static Path restart(Path home, Path next) throws IOException {
        Files.move(home.resolve("translations"), Files.createDirectory(next).resolve("translations"));
        return next;
    }

    /** The first set is the one that the model sees. The dates come in the classes that tools send. */
    private static Map<String, Object> filters(int set) {
        LocalDate from = LocalDate.of(2025, 9, 3).plusDays(set * 2L);
        LocalDate to = from.plusDays((17 + set * 11) % 40);
        List<Function<LocalDate, Object>> classes = List.of(
                Date::valueOf,
                day -> Timestamp.valueOf(day.atStartOfDay()),
                day -> day.atStartOfDay().atOffset(ZoneOffset.ofHours(9)),
                day -> java.util.Date.from(
                        day.atStartOfDay(ZoneId.systemDefault()).toInstant()),
                LocalDate::toString);
        Map<String, Object> filters = new HashMap<>();
        filters.put("from", new Day(from, classes.get(set % 5).apply(from)));
        filters.put("to", new Day(to, classes.get(set % 5).apply(to)));
        filters.put("status", set % 7 == 6 ? null : STATUSES.get(set % 4));
        filters.put("statuses", STATUSES.subList(set % 3, 2 + set % 3 - (set % 4 == 3 ? 2 : set % 2)));
        filters.put("city", set % 9 == 8 ? null : CITIES.get(set % 4));
        filters.put("top", 1 + (4 + set) % 8);
        filters.put("unit", UNITS.get(set % 4));
        filters.put(
                "month",
                DateTimeFormatter.ofPattern("MMMM uuuu", Locale.ENGLISH).format(from));
        return filters;
    }

    private record Day(LocalDate date, Object sent) {}

    private void show(Card card, Map<String, Object> filters, Connection connection, Connection plain)
            throws SQLException {
        String ask = "ASK '" + PARAMETER.matcher(card.question()).replaceAll("' || ? || '") + "'";
        String byHand = PARAMETER.matcher(card.byHand()).replaceAll(name -> literal(filters.get(name.group(1))));
        try (PreparedStatement statement = connection.prepareStatement(ask);
                Statement check = plain.createStatement()) {
            int index = 0;
            for (MatchResult name : PARAMETER.matcher(card.question()).results().toList()) {
                Object value = filters.get(name.group(1));
                statement.setObject(++index, value instanceof Day day ? day.sent() : value);
            }
            ResultSet rows = statement.executeQuery();
            List<String> labels = Results.labels(rows);
            assertThat(labels).as(card.question()).isEqualTo(columns.computeIfAbsent(card, first -> labels));
            assertThat(Results.rows(rows))
                    .as("%s with %s", card.question(), filters)
                    .containsExactlyInAnyOrderElementsOf(Results.rows(check.executeQuery(byHand)));
        }
    }

    private static String literal(@Nullable Object value) {
        if (value instanceof Day day) {
            return "DATE '" + day.date() + "'";
        } else if (value instanceof List<?> items) {
            return items.stream().map(DashboardIT::literal).collect(joining(", ", "ARRAY[", "]::text[]"));
        }
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : String.valueOf(value);
    }
}
