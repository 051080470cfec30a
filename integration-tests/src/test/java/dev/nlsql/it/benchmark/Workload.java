package dev.nlsql.it.benchmark;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;

/** One operation of {@link RawAndWrapped}, as a framework would do it: prepared anew each time, and every cell read. */
final class Workload implements Callable<Long> {
    static final int ROWS = 50_000;
    static final int BATCH = 1_000;
    static final String ANSWER = "SELECT id, name, price FROM items WHERE id = 42";

    private final Connection connection;
    private final String work;
    private int next = 41;

    /** The work is {@code point}, {@code scan}, {@code batch}, {@code template}, {@code literal}, or else a statement to run. */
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
            default -> query(work);
        };
    }

    private long withNextId(String sql) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement(sql)) {
            query.setInt(1, nextId());
            return read(query.executeQuery());
        }
    }

    /** The first is that of {@link #ANSWER}. */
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
