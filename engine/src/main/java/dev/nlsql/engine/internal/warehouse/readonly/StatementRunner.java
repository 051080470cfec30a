package dev.nlsql.engine.internal.warehouse.readonly;

import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.Optional;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/** Runs the vendor's statements in a transaction, one at a time. Only {@link #interrupt} may be called concurrently. */
final class StatementRunner implements AutoCloseable {
    private final ReadOnlyTransaction transaction;
    private volatile @Nullable Statement running;
    private volatile boolean interrupted;

    /** The statement whose result is still being read from the warehouse. */
    private @Nullable Statement streaming;

    StatementRunner(ReadOnlyTransaction transaction) {
        this.transaction = transaction;
    }

    /** Closing the result closes its statement. */
    ResultSet select(BoundSql query, int type) throws SQLException {
        Optional<BoundSql> script =
                transaction.singleRoundTripScript(query.text()).map(query::withText);
        Statement statement = open(script.orElse(query), type);
        try {
            ResultSet result =
                    script.isPresent() ? secondResult(statement, script.get()) : start(statement, query, 0, 0);
            statement.closeOnCompletion();
            return result;
        } catch (SQLException | RuntimeException e) {
            try (statement) {
                throw e;
            }
        }
    }

    /** Returns a forward-only result that is valid until the next one or {@link #close}. A size of 0 sets no limit. */
    ResultSet selectStreaming(BoundSql query, long maxRows, int fetchSize) throws SQLException {
        close();
        BoundSql sent = transaction.asSent(query);
        streaming = open(sent, ResultSet.TYPE_FORWARD_ONLY);
        return start(streaming, sent, maxRows, fetchSize);
    }

    boolean isStreaming() {
        return streaming != null;
    }

    /** Closes the streaming result after its last row. Throws if it ended only because it was stopped, or failed. */
    void finishStreaming() throws SQLException {
        try (Statement finished = streaming) {
            streaming = null;
            running = null;
        }
        checkInterrupt();
        transaction.checkResultComplete();
    }

    void execute(BoundSql sql) throws SQLException {
        try (Statement statement = open(sql, ResultSet.TYPE_FORWARD_ONLY)) {
            execute(statement, sql);
        }
    }

    private static void execute(Statement statement, BoundSql sql) throws SQLException {
        if (statement instanceof PreparedStatement prepared && sql.isPrepared()) {
            sql.bind(prepared);
            prepared.execute();
        } else {
            statement.execute(sql.text());
        }
    }

    private static ResultSet secondResult(Statement statement, BoundSql script) throws SQLException {
        statement.setFetchSize(0);
        execute(statement, script);
        statement.getMoreResults();
        return statement.getResultSet();
    }

    private Statement open(BoundSql sql, int type) throws SQLException {
        checkInterrupt();
        Statement statement;
        if (sql.isPrepared()) {
            PreparedStatement prepared =
                    transaction.connection().prepareStatement(sql.text(), type, ResultSet.CONCUR_READ_ONLY);
            transaction.configureForSingleUse(prepared);
            statement = prepared;
        } else {
            statement = transaction.connection().createStatement(type, ResultSet.CONCUR_READ_ONLY);
            ifSupported(() -> statement.setEscapeProcessing(false));
        }
        running = statement;
        return statement;
    }

    private static ResultSet start(Statement statement, BoundSql query, long maxRows, int fetchSize)
            throws SQLException {
        if (maxRows > 0 && maxRows <= Integer.MAX_VALUE) {
            ifSupported(() -> statement.setMaxRows((int) maxRows));
        }
        // Even 0 is set: a connection's default fetch size would leave rows in a cursor, which ends with the
        // transaction.
        ifSupported(() -> statement.setFetchSize(maxRows > 0 ? (int) Math.min(fetchSize, maxRows) : fetchSize));
        if (statement instanceof PreparedStatement prepared && query.isPrepared()) {
            query.bind(prepared);
            return prepared.executeQuery();
        }
        return statement.executeQuery(query.text());
    }

    private static void ifSupported(FailableRunnable<SQLException> setter) throws SQLException {
        try {
            setter.run();
        } catch (SQLFeatureNotSupportedException e) {
            // The guard refuses escapes, and rows are counted as they are copied.
        }
    }

    void interrupt() throws SQLException {
        interrupted = true;
        transaction.interrupt(running);
    }

    /** Between two rows there may be nothing for the vendor to cancel. */
    void checkInterrupt() throws SQLException {
        if (interrupted) {
            throw new SQLException("The query was stopped.", "57014");
        }
    }

    @Override
    public void close() throws SQLException {
        Statement unfinished = streaming;
        streaming = null;
        running = null;
        if (unfinished != null) {
            transaction.closeUnfinished(unfinished);
        }
    }
}
