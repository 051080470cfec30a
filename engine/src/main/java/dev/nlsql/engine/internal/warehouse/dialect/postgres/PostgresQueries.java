package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** The queries on {@code pg_catalog}. The longer ones are resources in this package. None locks a user's table. */
final class PostgresQueries {
    private static final Pattern PLAIN_ARRAY = Pattern.compile("\\{[a-z0-9_,]++}");

    /**
     * Precedes every question, so it is as simple as can be: the server parses and plans it each time. It is safe under
     * any search path. The snapshot and the start time stay the same until some transaction commits a write.
     */
    static final String STATE = """
            SELECT pg_catalog.current_database() AS database, current_user AS role, \
            pg_catalog.current_schemas(true) AS search_path, current_date AS today, \
            pg_catalog.txid_current_snapshot() AS snapshot, pg_catalog.pg_postmaster_start_time() AS started, \
            pg_catalog.txid_current_if_assigned() AS writing""";

    private static final String SAFE_SETTINGS = """
            pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true), \
            pg_catalog.set_config('jit', 'off', true)""";

    /** Keeps a user's operator from standing in for one of ours in the queries that follow it in the transaction. */
    static final String FIX_PATH = "SELECT " + SAFE_SETTINGS;

    /** {@code OFFSET} makes the server read the search path before it changes it. */
    static final String STATE_THEN_FIX_PATH =
            "SELECT state.*, " + SAFE_SETTINGS + " FROM (" + STATE + " OFFSET 0) state";

    private static final Map<String, String> TEXTS = new ConcurrentHashMap<>();

    private PostgresQueries() {}

    static String sql(String name) {
        return TEXTS.computeIfAbsent(name, absent -> MetadataQueries.load(PostgresQueries.class, name));
    }

    /** Returns an array column's elements, or none for NULL. */
    static List<String> stringList(ResultSet row, String column) throws SQLException {
        return stringList(row, row.findColumn(column));
    }

    static List<String> stringList(ResultSet row, int column) throws SQLException {
        String text = row.getString(column);
        if (text == null || text.equals("{}")) {
            return List.of();
        }
        // The driver is slow to make an Array, and most have only names that need no quotes.
        return PLAIN_ARRAY.matcher(text).matches()
                ? List.of(text.substring(1, text.length() - 1).split(","))
                : Arrays.stream((Object[]) row.getArray(column).getArray())
                        .map(Object::toString)
                        .toList();
    }
}
