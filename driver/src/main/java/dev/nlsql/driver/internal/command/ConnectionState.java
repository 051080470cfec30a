package dev.nlsql.driver.internal.command;

import dev.nlsql.engine.internal.Engine;
import dev.nlsql.engine.internal.model.ApplicationModelSpec;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One connection's settings and engine. The first command creates the engine, so plain SQL loads none of it. */
public final class ConnectionState {
    private final Connection vendor;
    private final WarehouseLogin.Lookup login;
    private final @Nullable ApplicationModelSpec model;
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private volatile Settings settings;
    private volatile MetadataColumns metadataColumns;
    private volatile @Nullable Engine engine;
    private volatile @Nullable Function<JDBCType, String> typeNames;
    private boolean closed;

    public ConnectionState(
            Connection vendor,
            WarehouseLogin.Lookup login,
            Settings settings,
            MetadataColumns metadataColumns,
            @Nullable ApplicationModelSpec model) {
        this.model = model;
        this.vendor = vendor;
        this.login = login;
        this.settings = settings;
        this.metadataColumns = metadataColumns;
    }

    /** Returns the timeout that applies where the client sets none. */
    public Duration timeout() {
        return settings.timeout();
    }

    public Optional<String> namedDialect() {
        return settings.text(Option.DIALECT);
    }

    /** Takes the connection back from a result that is still streaming, which keeps its rows. */
    public void yieldConnection() {
        Engine started = engine;
        if (started != null) {
            started.yieldConnection();
        }
    }

    /** Returns the warehouse's own name for a type. This creates no engine. */
    public String typeName(JDBCType type) throws SQLException {
        Function<JDBCType, String> known = typeNames;
        if (known == null) {
            known = Engine.typeNames(vendor);
            typeNames = known;
        }
        return known.apply(type);
    }

    MetadataColumns metadataColumns() {
        return metadataColumns;
    }

    /** Returns the engine, which the first call creates. Until {@link #end}, closing the connection cancels the execution. */
    Engine begin(Execution execution) throws SQLException {
        running.add(execution);
        synchronized (this) {
            if (closed) {
                throw new SQLException("The connection is closed; open another.", "08003");
            }
            Engine started = engine;
            if (started == null) {
                settings = settings.requireComplete();
                metadataColumns = MetadataColumns.fromSettings(settings);
                started = new Engine(vendor, login.get(), settings, model, execution);
                engine = started;
            }
            return started;
        }
    }

    void end(Execution execution) {
        running.remove(execution);
    }

    /** Stops what other threads are running, and releases the engine. */
    public void close() {
        // Cancel before taking the lock too, since one of them may hold it while it creates the engine.
        running.forEach(Execution::cancel);
        Engine started;
        synchronized (this) {
            started = closed ? null : engine;
            closed = true;
        }
        running.forEach(Execution::cancel);
        if (started != null) {
            started.close();
        }
    }
}
