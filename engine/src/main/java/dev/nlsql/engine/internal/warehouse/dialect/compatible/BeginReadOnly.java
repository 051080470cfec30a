package dev.nlsql.engine.internal.warehouse.dialect.compatible;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.commons.lang3.function.FailableRunnable;
import org.apache.commons.lang3.reflect.MethodUtils;

/**
 * A read-only transaction of our own, through pgjdbc or a fork of it. A failure aborts an open transaction, and not
 * every such server has savepoints, whatever its driver says. So nothing runs inside the caller's.
 */
public final class BeginReadOnly implements WriteProtection {
    private static final int DEFAULT_FETCH_SIZE = 1000;

    /** The driver would send a plain {@code BEGIN} first if autocommit were off, and streams only once it is. */
    @Override
    public FailableRunnable<SQLException> begin(Connection connection) throws SQLException {
        if (isInTransaction(connection)) {
            throw ErrorCode.TRANSACTION_UNPROTECTED.error("This warehouse cannot protect an open transaction from a"
                    + " query that fails. Commit or roll back first, or set nlsql.reader.user.");
        }
        boolean autoCommit = connection.getAutoCommit();
        FailableRunnable<SQLException> undo = () -> {
            connection.setAutoCommit(false);
            connection.rollback();
            connection.setAutoCommit(autoCommit);
        };
        try {
            connection.setAutoCommit(true);
            JdbcCalls.execute(connection, "BEGIN READ ONLY");
            connection.setAutoCommit(false);
            return undo;
        } catch (SQLException e) {
            if (!connection.isClosed()) {
                undo.run();
            }
            throw e;
        }
    }

    @Override
    public FailableRunnable<SQLException> beginForMetadata(Connection connection) throws SQLException {
        return isInTransaction(connection) ? () -> {} : begin(connection);
    }

    /** With a size of 0 the driver would read the whole result. */
    @Override
    public int fetchSize(int rows) {
        return rows == 0 ? DEFAULT_FETCH_SIZE : rows;
    }

    /** The driver has the server's last report, which also reflects a {@code BEGIN} that was sent as SQL. */
    private static boolean isInTransaction(Connection connection) throws SQLException {
        Connection vendor = connection.unwrap(Connection.class);
        try {
            return !MethodUtils.invokeMethod(vendor, "getTransactionState")
                    .toString()
                    .equals("IDLE");
        } catch (ReflectiveOperationException otherDriver) {
            return !connection.getAutoCommit();
        }
    }
}
