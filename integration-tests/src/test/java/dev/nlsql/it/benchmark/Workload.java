package dev.nlsql.it.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.concurrent.Callable;

/** One operation of {@link RawAndWrapped}, as a framework would do it: prepared anew each time, and every cell read. */
final class Workload implements Callable<Long> {
    static final int ROWS = 50_000;
    static final int BATCH = 1_000;
    static final String ANSWER = "SELECT id, name, price FROM items WHERE id = 42";
    static final String CARD = "SELECT items.id, items.name, MEASURE(takings) FROM sales"
            + " WHERE DURING(metric_time, 'from 1950-02-12 to 1950-02-14') GROUP BY 1, 2";
    static final String CATALOG = """
            metrics:
              takings:
                formula: sum(sales.amount)
                filter: sales.status = 'paid'
                time: sales.sold_on
            """;
    static final String SALES = """
            CREATE TABLE sales (sold_on date PRIMARY KEY, item_id integer NOT NULL REFERENCES items, status text, amount numeric);
            INSERT INTO sales SELECT DATE '1950-01-01' + id, id, CASE WHEN id % 5 = 0 THEN 'void' ELSE 'paid' END, price FROM items""";

    private static final LocalDate FIRST_DAY = LocalDate.of(1950, 1, 1);

    private final Connection connection;
    private final String work;
    private int next = 41;

    /** The work is {@code point}, {@code scan}, {@code batch}, {@code template} or {@code card} with their twins {@code literal} and {@code literal card}, or else a statement to run. */
    Workload(Connection connection, String work) {
        this.connection = connection;
        this.work = work;
    }

    @Override
    public Long call() throws SQLException {
        return switch (work) {
            case "point" -> withNextId("SELECT id, name, price FROM items WHERE id = ?");
            case "scan" -> query("SELECT id, name, price FROM items");
            case "batch" -> batch();
            case "template" -> withNextId("ASK 'the item with id ' || ?");
            case "literal" -> query("SELECT id, name, price FROM items WHERE id = " + nextId());
            case "card" -> card(FIRST_DAY.plusDays(nextId()));
            case "literal card" -> literalCard(FIRST_DAY.plusDays(nextId()));
            default -> query(work);
        };
    }

    private long withNextId(String sql) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setInt(1, nextId());
            return read(query.executeQuery());
        }
    }

    private long card(LocalDate from) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("ASK 'takings by item from ' || ? || ' to ' || ?")) {
            query.setObject(1, from);
            query.setObject(2, from.plusDays(2));
            return read(query.executeQuery());
        }
    }

    private long literalCard(LocalDate from) throws SQLException {
        return query("SELECT items.id, items.name, sum(sales.amount) FROM sales JOIN items ON items.id = sales.item_id"
                + " WHERE sales.status = 'paid' AND sales.sold_on >= DATE '" + from + "' AND sales.sold_on < DATE '"
                + from.plusDays(3) + "' GROUP BY 1, 2");
    }

    /** The first is that of {@link #ANSWER} and {@link #CARD}. */
    private int nextId() {
        next = next % ROWS + 1;
        return next;
    }

    private long query(String sql) throws SQLException {
        try (Statement query = connection.createStatement()) {
            return read(query.executeQuery(sql));
        }
    }

    private long batch() throws SQLException {
        connection.setAutoCommit(false);
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO sink VALUES (?, ?, ?)")) {
            for (int row = 0; row < BATCH; row++) {
                insert.setInt(1, row);
                insert.setString(2, "item");
                insert.setDouble(3, row);
                insert.addBatch();
            }
            return insert.executeBatch().length;
        } finally {
            connection.setAutoCommit(true);
        }
    }

    private static long read(ResultSet rows) throws SQLException {
        try (rows) {
            long sum = 0;
            while (rows.next()) {
                sum += rows.getLong(1) + rows.getString(2).length() + (long) rows.getDouble(3);
            }
            return sum;
        }
    }
}
