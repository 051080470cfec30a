package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.sql;
import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.stringList;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.dialect.DatabaseFingerprint;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code pg_catalog} in three steps, each taken only if the one before shows a change: whether anything has been
 * committed, whether the catalog's digest differs, and then the tables whose own digests do.
 */
final class PostgresScanner implements SchemaScanner {
    private static final int MAX_CACHED_ROLES = 64;

    private volatile @Nullable CachedVersion cachedVersion;
    private volatile @Nullable CachedScan cachedScan;

    private final Cache<List<Object>, TenantFilters> filtersByRole =
            CacheBuilder.newBuilder().maximumSize(MAX_CACHED_ROLES).build();

    private record CachedVersion(List<Object> key, SessionState state, TenantFilters filters) {}

    private record CachedScan(List<Object> key, PostgresTables tables) {}

    /** Runs a query of our own. */
    private interface Server {
        ResultSet query(String sql) throws SQLException;
    }

    /**
     * The row of {@link PostgresQueries#STATE}.
     *
     * @param versionKey while it stays equal, so does the schema's version; null once the transaction has written
     */
    private record StateRow(
            String database,
            String role,
            List<String> searchPath,
            String today,
            @Nullable List<Object> versionKey) {
        static StateRow read(ResultSet row) throws SQLException {
            row.next();
            // By position, since pgjdbc would index the labels anew for each question.
            String database = row.getString(1);
            String role = row.getString(2);
            List<String> searchPath = stringList(row, 3);
            // The search path tells whose temporary tables count.
            List<Object> key = List.of(row.getString(5), row.getString(6), database, role, searchPath);
            return new StateRow(database, role, searchPath, row.getString(4), row.getString(7) == null ? key : null);
        }

        SessionState toState(Version version, TenantFilters filters, Server server) throws SQLException {
            Optional<String> query = filters.valuesQuery();
            Map<String, String> values =
                    query.isPresent() ? MetadataQueries.toMap(server.query(query.get())) : Map.of();
            return new SessionState(
                    database,
                    role,
                    searchPath,
                    version,
                    LocalDate.parse(today),
                    filters.tenant(role, searchPath, values));
        }
    }

    @Override
    public SessionState readState(ReadOnlySession session) throws SQLException {
        StateRow row = StateRow.read(session.query(PostgresQueries.STATE_THEN_FIX_PATH));
        Optional<SessionState> unchanged = withCachedVersion(row, session::query);
        if (unchanged.isPresent()) {
            return unchanged.get();
        }
        Version version = readVersion(session);
        List<Object> key = List.of(row.database(), row.role(), version);
        TenantFilters filters = filtersByRole.getIfPresent(key);
        if (filters == null) {
            filters = TenantFilters.scan(session);
            filtersByRole.put(key, filters);
        }
        SessionState state = row.toState(version, filters, session::query);
        if (row.versionKey() != null) {
            cachedVersion = new CachedVersion(row.versionKey(), state, filters);
        }
        return state;
    }

    /** Applies only where the query is a transaction of its own, so that its failure can abort none of the caller's. */
    @Override
    public Optional<SessionState> readStateIfUnchanged(Connection connection) throws SQLException {
        if (cachedVersion == null
                || !connection.getAutoCommit()
                || new Pgjdbc(connection).transactionState() != Pgjdbc.TransactionState.IDLE) {
            return Optional.empty();
        }
        try (Statement query = connection.createStatement()) {
            query.setEscapeProcessing(false);
            return withCachedVersion(StateRow.read(query.executeQuery(PostgresQueries.STATE)), query::executeQuery);
        }
    }

    private Optional<SessionState> withCachedVersion(StateRow row, Server server) throws SQLException {
        CachedVersion cached = cachedVersion;
        if (cached == null || !cached.key().equals(row.versionKey())) {
            return Optional.empty();
        }
        // Only the day, and the settings that policies read, can differ under the same key.
        SessionState last = cached.state();
        return Optional.of(
                last.today().toString().equals(row.today())
                                && cached.filters().settings().isEmpty()
                        ? last
                        : row.toState(last.schemaVersion(), cached.filters(), server));
    }

    @Override
    public RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        session.query(PostgresQueries.FIX_PATH);
        ResultSet row = session.query(sql("membership"));
        row.next();
        return new RoleMembership(Set.copyOf(stringList(row, "roles")), row.getBoolean("owner"));
    }

    @Override
    public DatabaseFingerprint fingerprint(ReadOnlySession session, String database) throws SQLException {
        session.query(PostgresQueries.FIX_PATH);
        ResultSet row = session.query(sql("fingerprint"));
        row.next();
        String id = row.getString("database");
        return new DatabaseFingerprint(
                row.getString("started") + " " + id,
                row.getBoolean("may_read_system")
                        ? systemIdentifier(session)
                                .map(system -> system + " " + id)
                                .orElse(null)
                        : null,
                row.getBoolean("replica"),
                new DatabaseFingerprint.Uptime(
                        row.getLong("started"), row.getLong("now"), row.getLong("transactions")));
    }

    private static Optional<String> systemIdentifier(ReadOnlySession session) throws SQLException {
        try {
            ResultSet row = session.query("SELECT system_identifier FROM pg_control_system()");
            return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
        } catch (SQLException e) {
            // A hosted server may have the function and no control file behind it.
            if (String.valueOf(e.getSQLState()).matches("(0A|42|58P|XX).*")) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static Version readVersion(ReadOnlySession session) throws SQLException {
        ResultSet row = session.query(sql("structure"));
        row.next();
        return new Version(String.valueOf(row.getString("local")), row.getString("shared"));
    }

    @Override
    public Scan scan(ReadOnlySession session, SessionState state) throws SQLException {
        List<Object> key = List.of(
                state.database(), state.searchPath(), state.schemaVersion().shared());
        CachedScan latest = cachedScan;
        PostgresTables earlier = latest != null && latest.key().equals(key) ? latest.tables() : null;
        PostgresTables tables = new PostgresTables(session, state.searchPath(), earlier);
        cachedScan = new CachedScan(key, tables);
        List<Routine> routines = new ArrayList<>(PostgresRoutineReader.builtIn(session));
        routines.addAll(PostgresRoutineReader.readUserDefined(session));
        return new Scan(tables.catalog(), new Routines(routines, state.searchPath(), tables.customTypes()));
    }

    @Override
    public Optional<String> viewDefinition(ReadOnlySession session, TableName view) throws SQLException {
        session.query(PostgresQueries.FIX_PATH);
        return MetadataQueries.findText(session, """
                SELECT pg_get_viewdef(c.oid) FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE n.nspname = ? AND c.relname = ?""", view);
    }

    @Override
    public Map<TableName, TableSize> tableSizes(ReadOnlySession session) throws SQLException {
        session.query(PostgresQueries.FIX_PATH);
        Map<TableName, TableSize> sizes = new HashMap<>();
        for (ResultSet row = session.query(sql("sizes")); row.next(); ) {
            long bytes = row.getLong("bytes");
            Long measured = row.wasNull() ? null : bytes;
            sizes.put(
                    new TableName(row.getString("schema"), row.getString("name")),
                    new TableSize(row.getLong("row_count"), measured));
        }
        return sizes;
    }
}
