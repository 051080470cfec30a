package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import org.apache.commons.lang3.function.FailableRunnable;

/** What a connection does around a query so that it cannot write, or harm the caller's transaction. */
public interface WriteProtection {
    /** Nothing, for a warehouse where no query can write and a failed one leaves an open transaction alone. */
    WriteProtection NONE = connection -> () -> {};

    /** The same, but a failed query would abort an open transaction. */
    WriteProtection AUTOCOMMIT_ONLY = connection -> {
        if (!connection.getAutoCommit()) {
            throw cannotShareTransaction();
        }
        return () -> {};
    };

    /**
     * A transaction of our own or, inside the caller's, a savepoint, which is always rolled back. It undoes a write,
     * and does not prevent one.
     */
    WriteProtection ROLLBACK = connection -> {
        if (!connection.getMetaData().supportsTransactions()) {
            return () -> {};
        }
        if (connection.getAutoCommit()) {
            connection.setAutoCommit(false);
            return () -> {
                connection.rollback();
                connection.setAutoCommit(true);
            };
        }
        if (!connection.getMetaData().supportsSavepoints()) {
            throw cannotShareTransaction();
        }
        Savepoint savepoint = connection.setSavepoint();
        return () -> connection.rollback(savepoint);
    };

    /** Returns how to leave the connection as it was. If this throws, it is so already. */
    FailableRunnable<SQLException> begin(Connection connection) throws SQLException;

    /** The same for nlsql's own queries on the session and the schema, which may run in any transaction. */
    default FailableRunnable<SQLException> beginForMetadata(Connection connection) throws SQLException {
        return () -> {};
    }

    /** See {@link ReadOnlyTransaction#vendorFetchSize}. */
    default int fetchSize(int rows) {
        return rows;
    }

    private static NlsqlException cannotShareTransaction() {
        return ErrorCode.TRANSACTION_UNPROTECTED.error("This database has no savepoints, so a query cannot be kept"
                + " apart from your transaction. Turn autocommit on, or set nlsql.reader.user.");
    }
}
