package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.driver.internal.command.ConnectionState;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Wrapper;

/**
 * What all wrappers share. They are equal only to themselves, and public only so that reflection may call them.
 *
 * <p>The generated subclasses call hooks by name: {@link #yieldConnection} before anything that may reach the server,
 * and {@code wrap} on each returned object that leads back to the connection.
 */
public abstract class VendorWrapper implements Wrapper {
    final ConnectionState state;
    private final Wrapper vendor;

    VendorWrapper(Wrapper vendor, ConnectionState state) {
        this.vendor = vendor;
        this.state = state;
    }

    /** A streaming ASK keeps the connection in a read-only transaction, which the caller's own work must not join. */
    final void yieldConnection() {
        state.yieldConnection();
    }

    final boolean wraps(Wrapper other) {
        return vendor == other;
    }

    @Override
    public final <T> T unwrap(Class<T> type) throws SQLException {
        if (type.isInstance(this)) {
            return type.cast(this);
        }
        yieldConnection();
        return type.isInstance(vendor) ? type.cast(vendor) : vendor.unwrap(type);
    }

    @Override
    public final boolean isWrapperFor(Class<?> type) throws SQLException {
        try {
            return type.isInstance(this) || type.isInstance(vendor) || vendor.isWrapperFor(type);
        } catch (SQLFeatureNotSupportedException e) {
            // Hive's driver wraps nothing, and a client must still be able to ask whether a result is an Answer.
            return false;
        }
    }

    @Override
    public String toString() {
        return vendor.toString();
    }
}
