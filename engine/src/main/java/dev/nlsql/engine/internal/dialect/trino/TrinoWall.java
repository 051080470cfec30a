package dev.nlsql.engine.internal.dialect.trino;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.dialect.common.Credentials;
import dev.nlsql.engine.internal.run.Enclosure;
import dev.nlsql.engine.internal.run.Login;
import dev.nlsql.engine.internal.run.ReadOnlyWall;
import java.lang.reflect.Field;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Trino's grammar is its wall: no query writes, unless a table function passes a statement on to another database, which
 * a read-only transaction would not stop either. A query that fails aborts the transaction around it, so nothing runs
 * inside the caller's.
 */
record TrinoWall(Language language) implements ReadOnlyWall {

    @Override
    public Enclosure raise(Connection connection) throws SQLException {
        if (isInTransaction(connection)) {
            throw ErrorCode.TRANSACTION_UNPROTECTED.error("Trino cannot protect an open transaction from a query that"
                    + " fails. Commit or roll back first, or set nlsql.reader.user.");
        }
        return peek(connection);
    }

    @Override
    public Enclosure peek(Connection connection) throws SQLException {
        return new TrinoEnclosure(connection, language, isInTransaction(connection));
    }

    /** Only the driver knows, and asking the server would begin one. */
    private static boolean isInTransaction(Connection connection) throws SQLException {
        Connection vendor = connection.unwrap(Connection.class);
        try {
            Field id = vendor.getClass().getDeclaredField("transactionId");
            id.setAccessible(true);
            return ((AtomicReference<?>) id.get(vendor)).get() != null;
        } catch (ReflectiveOperationException | RuntimeException unknown) {
            return !connection.getAutoCommit();
        }
    }

    @Override
    public Login loginAs(Login login, String user, @Nullable String password) {
        return Credentials.replaced(login, user, password);
    }

    /** Each request has a socket of its own, so a silent one says nothing of the connection, and {@code abort} ends none. */
    @Override
    public void cut(Connection connection) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }
}
