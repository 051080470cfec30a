package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.sql;
import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.stringList;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Kind;
import dev.nlsql.engine.internal.warehouse.dialect.Routine.Trust;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the functions, operators, types and casts, and judges how far each can be trusted. */
final class PostgresRoutineReader {
    private static final int MAX_CACHED_DATABASES = 8;

    /** By the database and the microsecond at which its server started. They are the same for every login. */
    private static final Cache<String, List<Routine>> BUILT_IN = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MAX_CACHED_DATABASES)
            .build();

    private PostgresRoutineReader() {}

    /** Returns the thousands that come with the server, which no change to a table or a user's function affects. */
    static List<Routine> builtIn(ReadOnlySession session) throws SQLException {
        ResultSet row = session.query(
                "SELECT concat_ws(' ', extract(epoch FROM pg_postmaster_start_time()), version(), current_database())");
        row.next();
        String key = row.getString(1);
        List<Routine> routines = BUILT_IN.getIfPresent(key);
        if (routines == null) {
            routines = readBuiltIn(session);
            BUILT_IN.put(key, routines);
        }
        return routines;
    }

    private static List<Routine> readBuiltIn(ReadOnlySession session) throws SQLException {
        List<Routine> routines = read(session, true);
        for (String name : PostgresAllowlist.SYNTAX) {
            Trust trust = PostgresAllowlist.FUNCTIONS.contains(name) ? Trust.SAFE : Trust.BUILT_IN;
            routines.add(Routine.of(Kind.FUNCTION, "pg_catalog", name, trust, name.endsWith("agg"), List.of()));
        }
        return List.copyOf(routines);
    }

    static List<Routine> readUserDefined(ReadOnlySession session) throws SQLException {
        return read(session, false);
    }

    private static List<Routine> read(ReadOnlySession session, boolean builtIn) throws SQLException {
        List<Routine> routines = new ArrayList<>();
        for (ResultSet row = session.query(sql("routines").formatted(builtIn)); row.next(); ) {
            Kind kind = Kind.valueOf(row.getString("kind"));
            List<String> rowResults = stringList(row, "row_results");
            routines.add(new Routine(
                    kind,
                    row.getLong("id"),
                    row.getString("schema"),
                    row.getString("name"),
                    trust(kind, row),
                    row.getString("implementation"),
                    row.getString("extension"),
                    row.getBoolean("aggregate"),
                    rowResults.isEmpty() ? stringList(row, "named_results") : rowResults));
        }
        return routines;
    }

    private static Trust trust(Kind kind, ResultSet row) throws SQLException {
        if (row.getBoolean("built_in")) {
            Set<String> safe = kind == Kind.TYPE ? PostgresAllowlist.TYPES : PostgresAllowlist.FUNCTIONS;
            return kind == Kind.OPERATOR || safe.contains(row.getString("name")) ? Trust.SAFE : Trust.BUILT_IN;
        }
        String extension = row.getString("extension");
        if (row.getBoolean("harmless")
                || (extension != null
                        && row.getBoolean("declared_pure")
                        && PostgresAllowlist.isPure(extension, row.getString("code"), row.getBoolean("compiled")))) {
            return Trust.SAFE;
        }
        if (row.getBoolean("composite")) {
            return Trust.ROW_TYPE;
        }
        return extension != null && (kind == Kind.CAST || row.getBoolean("takes_custom_type"))
                ? Trust.FOR_EXTENSION_TYPES
                : Trust.USER_DEFINED;
    }
}
