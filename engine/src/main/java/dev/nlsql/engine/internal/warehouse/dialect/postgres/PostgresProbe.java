package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy;
import dev.nlsql.engine.internal.warehouse.readonly.WatchedConnection;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.Set;

/**
 * Tells PostgreSQL from a server that only speaks its protocol, by trying what {@link PostgresScanner} needs of it. A
 * pool opens an engine for each loan, so a login that has passed is not tried again.
 */
public final class PostgresProbe {
    private static final int MAX_LOGINS = 10_000;

    private static final String QUERY = PostgresQueries.STATE + ", xmin, ctid FROM pg_catalog.pg_class LIMIT 1";

    /** Unsupported, unknown or withheld, and the internal error that some servers give for those. */
    private static final String LACKING = "(0A|42|XX).*";

    private static final Set<String> PASSED = Collections.newSetFromMap(CacheBuilder.newBuilder()
            .maximumSize(MAX_LOGINS)
            .<String, Boolean>build()
            .asMap());

    private PostgresProbe() {}

    /** Where the caller's transaction has already failed, nothing can be asked, and the answer is yes. */
    public static boolean isPostgres(Connection connection, WarehouseLogin login, Execution execution)
            throws SQLException {
        String key = Sha256.hex(login.url() + "\n" + login.properties().getProperty("user"));
        if (PASSED.contains(key) || new Pgjdbc(connection).transactionState() == Pgjdbc.TransactionState.FAILED) {
            return true;
        }
        ReadOnlyStrategy strategy = new PostgresReadOnlyStrategy();
        WatchedConnection watched = WatchedConnection.ofCaller(connection, strategy);
        try (ReadOnlySession session = ReadOnlySession.open(watched, strategy::begin, execution)) {
            session.query(QUERY);
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).matches(LACKING)) {
                return false;
            }
            throw watched.markIfConnectionLost(e);
        }
        PASSED.add(key);
        return true;
    }
}
