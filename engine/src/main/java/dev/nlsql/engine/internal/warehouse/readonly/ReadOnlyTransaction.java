package dev.nlsql.engine.internal.warehouse.readonly;

import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A connection while it is kept from writing, by a read-only transaction or the nearest thing that the warehouse has.
 * The default methods need no more of the vendor's driver than forward-only JDBC.
 */
public interface ReadOnlyTransaction extends AutoCloseable {
    Connection connection();

    /** Waits for a lock that every query needs, where the vendor's own wait would not heed {@link #interrupt}. */
    default void awaitAccess() throws SQLException {}

    /** Refuses text that could end the read-only transaction from inside, such as a {@code COMMIT}. */
    void requireSafeQuery(String sql) throws SQLException;

    /** See {@link ReadOnlySession#describe}. */
    default List<String> describe(String sql) throws SQLException {
        requireSafeQuery(sql);
        try (PreparedStatement statement = connection().prepareStatement(sql)) {
            return columnLabels(statement.getMetaData());
        }
    }

    /** See {@link ReadOnlySession#grantedColumns}. */
    default Optional<Set<String>> grantedColumns(String table) throws SQLException {
        return Optional.empty();
    }

    static List<String> columnLabels(@Nullable ResultSetMetaData columns) throws SQLException {
        List<String> labels = new ArrayList<>();
        for (int i = 1; columns != null && i <= columns.getColumnCount(); i++) {
            labels.add(columns.getColumnLabel(i));
        }
        return labels;
    }

    /**
     * Wraps a query so that it gives only its first rows, with the same columns and order. Returns empty where wrapping
     * could change either; the limit then goes through {@link Statement#setMaxRows}.
     */
    default Optional<String> withRowLimit(String sql, long rows) throws SQLException {
        return Optional.empty();
    }

    /**
     * Returns a script that begins the transaction, runs the query and rolls back in one round trip. It is present only
     * after {@link ReadOnlyStrategy#beginForOneQuery}, which may then leave the beginning to it.
     */
    default Optional<String> singleRoundTripScript(String query) {
        return Optional.empty();
    }

    /**
     * Present if a result with no fetch size is read whole, can scroll, and outlives the transaction. Any other result
     * streams through the vendor's fetch size, and is copied into memory.
     */
    default Optional<CursorSyntax> cursorSyntax() {
        return Optional.empty();
    }

    /** Returns what to send for a query whose result streams, where the vendor's driver cannot be left to bind it. */
    default BoundSql asSent(BoundSql query) throws SQLException {
        return query;
    }

    /** Configures a prepared statement that is executed only once. */
    default void configureForSingleUse(PreparedStatement statement) throws SQLException {}

    /** Returns the {@link Statement#setFetchSize} value that makes the vendor hold at most so many rows; for 0, few. */
    default int vendorFetchSize(int rows) throws SQLException {
        return rows;
    }

    /** Throws if the result that has just ended was cut short by a failure that the vendor's driver did not report. */
    default void checkResultComplete() throws SQLException {}

    /** Closes a statement whose result may have rows left, without waiting for them. */
    default void closeUnfinished(Statement unfinished) throws SQLException {
        unfinished.close();
    }

    /** Returns the settings that decide what a query means, such as the time zone and the search path. */
    Map<String, String> sessionSettings() throws SQLException;

    /** Applies the caller's settings to the reader's connection. They may outlast this, since each use sets them anew. */
    void applySessionSettings(Map<String, String> settings) throws SQLException;

    /** Comes before a query that nlsql may stop unasked, which must then leave the caller's other results alone. */
    default void prepareForTimeLimit() throws SQLException {}

    /**
     * Asks the warehouse to stop whatever the connection is running, and returns once it has been told. Called from
     * another thread, and repeatedly. No statement is running during {@link #describe}.
     */
    default void interrupt(@Nullable Statement running) throws SQLException {
        if (running != null) {
            running.cancel();
        }
    }

    /** Undoes all that happened inside, also after a failure, and leaves the connection as it was found. */
    @Override
    void close() throws SQLException;

    /** The SQL for a server-side cursor that ends with the transaction. */
    interface CursorSyntax {
        String declare(String sql);

        String fetch(long rows);

        /**
         * Returns a query for the first rows that needs no cursor. If they would take over so many bytes in the
         * vendor's driver, it fails before it sends any. {@link Long#MAX_VALUE} means all rows.
         */
        String withSizeLimit(String sql, long rows, long bytes);

        /** Whether a query from {@link #withSizeLimit} failed because of its size. */
        boolean isTooLarge(SQLException failure);
    }
}
