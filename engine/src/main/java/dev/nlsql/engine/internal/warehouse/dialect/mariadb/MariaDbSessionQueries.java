package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import com.google.common.base.Splitter;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import dev.nlsql.engine.internal.warehouse.dialect.DatabaseFingerprint;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a session can tell of its server, its login and its variables, with no privilege. */
final class MariaDbSessionQueries {
    private static final Pattern GRANT = Pattern.compile("GRANT (.+?) ON (?:\\*|[`\"](.+?)[`\"])\\.\\* TO ");
    private static final Pattern GRANT_TO_READ =
            Pattern.compile("GRANT (?:ALL PRIVILEGES|.*?\\bSELECT\\b( \\(.*?\\))?.*?) ON (.+) TO ");
    private static final Pattern IN_LIKE = Pattern.compile("(?s)\\\\?(.)");

    /** A view reads a variable through a stored function, whose text few logins may see. So every variable counts. */
    private static final String VARIABLES = """
            SELECT CONCAT('@', LOWER(variable_name)), variable_value FROM information_schema.user_variables
            WHERE EXISTS (SELECT 1 FROM information_schema.tables WHERE table_type = 'VIEW' AND table_schema <> 'sys'
                          AND table_schema <> 'mysql') LIMIT 10000""";

    private MariaDbSessionQueries() {}

    /** Works on MariaDB alone. See {@link MySqlVariables}. */
    static Map<String, String> variables(ReadOnlySession session) throws SQLException {
        return MetadataQueries.toMap(session.query(VARIABLES));
    }

    /** A database has no owner, so a login with all privileges on it counts as one. */
    static RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        ResultSet row = session.query("SELECT CURRENT_USER(), CURRENT_ROLE() LIMIT 1");
        row.next();
        Set<String> names = new HashSet<>();
        String roles = Objects.toString(row.getString(2), "").replace("`", "");
        for (String account : Splitter.on(',').split(row.getString(1) + "," + roles)) {
            names.add(account);
            names.add(account.replaceFirst("@[^@]*$", ""));
        }
        boolean owner = false;
        for (ResultSet grants = session.query("SHOW GRANTS"); grants.next(); ) {
            owner |= makesOwner(grants.getString(1), database);
        }
        return new RoleMembership(names, owner);
    }

    /**
     * Logins are colleagues if the same things are granted to them to read. A view may ask who the user is, and few
     * logins may see its text, so every view counts as personal.
     */
    static Colleagues colleagues(ReadOnlySession session, String database) throws SQLException {
        Set<String> readable = new TreeSet<>();
        boolean owner = false;
        for (ResultSet grants = session.query("SHOW GRANTS"); grants.next(); ) {
            String statement = grants.getString(1);
            Matcher grant = GRANT_TO_READ.matcher(statement);
            if (grant.lookingAt()) {
                String columns = Objects.toString(grant.group(1), "").replaceAll("^ \\(|\\)$", "");
                Splitter.on(", ").split(columns).forEach(column -> readable.add(grant.group(2) + " " + column));
            } else if (statement.startsWith("REVOKE ")) {
                readable.add(statement.replaceFirst(" FROM \\S+$", ""));
            }
            owner |= makesOwner(statement, database);
        }
        return Colleagues.of(String.join("\n", readable), !owner, Set.of(Table.Kind.VIEW, Table.Kind.FOREIGN_TABLE));
    }

    private static boolean makesOwner(String statement, String database) {
        Matcher grant = GRANT.matcher(statement);
        return grant.lookingAt()
                && grant.group(1).matches("ALL PRIVILEGES|.*\\bSUPER\\b.*")
                && (grant.group(2) == null || (!database.isEmpty() && isLike(database, grant.group(2))));
    }

    private static boolean isLike(String name, String pattern) {
        return name.matches(IN_LIKE.matcher(pattern)
                .results()
                .map(one -> switch (one.group()) {
                    case "%" -> ".*";
                    case "_" -> ".";
                    default -> Pattern.quote(one.group(1));
                })
                .collect(Collectors.joining()));
    }

    /** The upper bits of {@code UUID_SHORT} hold the second at which the server started. */
    static DatabaseFingerprint fingerprint(ReadOnlySession session, String database) throws SQLException {
        ResultSet row = session.query(
                "SELECT CONCAT_WS(' ', @@hostname, @@port, @@datadir, @@server_id), UUID_SHORT() >> 24 LIMIT 1");
        row.next();
        String lineage = row.getString(1) + " " + database;
        return new DatabaseFingerprint(lineage + " " + row.getString(2), lineage, false, null);
    }
}
