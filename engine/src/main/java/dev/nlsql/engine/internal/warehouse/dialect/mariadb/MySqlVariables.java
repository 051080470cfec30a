package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds the user variables by which a view may tell tenants apart. A view can read one only through a stored function.
 * MySQL lists a session's variables only with a grant on {@code performance_schema}, so their names are taken from the
 * functions' text. A function on which the login has no privilege at all cannot be seen.
 */
final class MySqlVariables {
    private static final String FUNCTIONS = """
            SELECT CONCAT(routine_schema, '.', routine_name), routine_definition FROM information_schema.routines
            WHERE routine_type = 'FUNCTION' AND routine_schema <> 'sys' LIMIT 100000""";

    private static final String CALLED_BY_VIEWS = """
            SELECT CONCAT(specific_schema, '.', specific_name) FROM information_schema.view_routine_usage
            WHERE table_schema <> 'sys' ORDER BY 1 LIMIT 100000""";

    private static final Pattern VARIABLE = Pattern.compile("(?<!@)@[`'\"]?([\\w$.]{1,64})");

    private MySqlVariables() {}

    static TenantContext tenant(ReadOnlySession session, List<String> schemas) throws SQLException {
        Set<String> unreadable = new HashSet<>();
        Set<String> names = new TreeSet<>();
        for (ResultSet row = session.query(FUNCTIONS); row.next(); ) {
            String text = row.getString(2);
            if (text == null) {
                unreadable.add(row.getString(1));
            } else {
                VARIABLE.matcher(text.toLowerCase(Locale.ROOT)).results().forEach(found -> names.add(found.group(1)));
            }
        }
        boolean called = false;
        if (!names.isEmpty() || !unreadable.isEmpty()) {
            for (ResultSet row = session.query(CALLED_BY_VIEWS); row.next(); called = true) {
                if (unreadable.contains(row.getString(1))) {
                    return new TenantContext(
                            schemas, Map.of(), true, "the function " + row.getString(1), Colleagues.NONE);
                }
            }
        }
        return TenantContext.of(schemas, called && !names.isEmpty() ? values(session, names) : Map.of());
    }

    private static Map<String, String> values(ReadOnlySession session, Set<String> names) throws SQLException {
        return MetadataQueries.toMap(session.query(names.stream()
                .map(name -> "SELECT '@%1$s', CAST(@%1$s AS CHAR)".formatted(name))
                .collect(joining(" UNION ALL ", "", " LIMIT 100000"))));
    }
}
