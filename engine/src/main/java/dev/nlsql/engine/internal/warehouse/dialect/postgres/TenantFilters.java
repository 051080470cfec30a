package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.sql;

import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What tells one role's tenants apart, for one version of the schema: the settings that policies and views read,
 * followed through the functions and views that those use.
 *
 * @param defaults the settings of a new session
 * @param opaqueFilter a policy or view that depends on more than named settings, if there is one
 */
record TenantFilters(
        Set<String> settings,
        Map<String, String> defaults,
        @Nullable String opaqueFilter,
        Colleagues colleagues) {
    private static final Pattern PATH_ENTRY = Pattern.compile("\"((?:[^\"]|\"\")*+)\"|[^,\\s]++");

    /** The server's functions and views that give each session, or each transaction, something of its own. */
    private static final String SESSION_SPECIFIC = "[cn](pg_backend_pid|inet_client_\\w+|currval|lastval"
            + "|pg_settings|pg_show_all_settings|pg_stat_(get_)?activity|pg_stat_ssl|pg_locks|pg_cursors|system_user"
            + "|pg_prepared_statements|pg_my_temp_schema|txid_current\\w*|pg_current_xact_id\\w*|query_to_xml\\w*)";

    /** The server's functions that tell of the caller. Any of its own tables may do so too. */
    private static final String ROLE_SPECIFIC =
            "c(\\w+_user|getpgusername|pg_has_role|has_\\w+_privilege|row_security_active)|n.*";

    /** The parts of a tree that change when a table is rebuilt, or the same text is laid out otherwise. */
    private static final Pattern INCIDENTAL = Pattern.compile(":(?:\\w*location|stmt_len|relid|resorigtbl) -?\\d+");

    private record Filter(boolean isPolicy, String name, SessionDependencies reads, boolean binds, boolean reaches) {}

    /** The session's search path must be fixed, as {@link PostgresQueries#FIX_PATH} leaves it. */
    static TenantFilters scan(ReadOnlySession session) throws SQLException {
        List<Filter> filters = new ArrayList<>();
        Set<String> texts = new TreeSet<>();
        for (ResultSet row = session.query(sql("policies")); row.next(); ) {
            texts.add(row.getString("target") + row.getBoolean("binds") + row.getString("tree"));
            filters.add(new Filter(
                    row.getBoolean("is_policy"),
                    row.getString("name"),
                    SessionDependencies.ofTree(row.getString("tree")),
                    row.getBoolean("binds"),
                    row.getBoolean("reaches")));
        }
        Map<String, SessionDependencies> definitions = definitions(session, filters, texts);
        Set<String> settings = new TreeSet<>();
        String opaqueFilter = null;
        boolean perLogin = false;
        for (Filter filter : filters) {
            boolean restricts = filter.isPolicy() && filter.binds();
            for (SessionDependencies reads : transitiveDependencies(filter.reads(), definitions)) {
                // The server's own settings have a value in every session, so they count only where they hide rows.
                reads.settings().stream()
                        .filter(name -> restricts || name.contains("."))
                        .forEach(settings::add);
                if ((restricts && reads.opaque()) || (filter.binds() && reads.unnamedSetting())) {
                    opaqueFilter = filter.name();
                }
                perLogin |= filter.reaches() && reads.mayDependOnLogin();
            }
        }
        settings.removeAll(List.of(SessionDependencies.ROLE, "search_path"));
        Map<String, String> defaults = MetadataQueries.toMap(session.query(sql("defaults")));
        String all = INCIDENTAL.matcher(String.join("\n", texts)).replaceAll("");
        return new TenantFilters(
                settings,
                defaults,
                opaqueFilter,
                readColleagues(session, perLogin).withFilters(all));
    }

    /** A foreign table's rows depend on the role's user mapping. */
    private static Colleagues readColleagues(ReadOnlySession session, boolean perLogin) throws SQLException {
        Set<Table.Kind> personal = Set.of(Table.Kind.FOREIGN_TABLE);
        if (perLogin) {
            return new Colleagues(null, true, personal, "");
        }
        ResultSet row = session.query(sql("colleagues"));
        row.next();
        return Colleagues.of(row.getString("name"), row.getBoolean("rows_filtered"), personal);
    }

    /**
     * Reads all that the filters use, directly or not, keyed by reference, and adds its code to {@code texts}. Functions
     * of one name count as one.
     */
    private static Map<String, SessionDependencies> definitions(
            ReadOnlySession session, List<Filter> filters, Set<String> texts) throws SQLException {
        Map<String, SessionDependencies> known = new HashMap<>();
        Set<String> wanted = new HashSet<>();
        filters.forEach(filter -> wanted.addAll(filter.reads().references()));
        while (!wanted.isEmpty()) {
            ResultSet row = session.query(BoundSql.withStrings(sql("definitions"), String.join("\n", wanted)));
            wanted.forEach(reference -> known.put(reference, SessionDependencies.of(false)));
            Set<String> next = new HashSet<>();
            while (row.next()) {
                SessionDependencies reads = definition(row);
                texts.add(row.getString("name") + row.getString("source") + row.getString("tree"));
                next.addAll(reads.references());
                Stream.of(row.getString("id"), row.getString("name"))
                        .filter(wanted::contains)
                        .forEach(reference -> known.merge(reference, reads, SessionDependencies::merge));
            }
            wanted.clear();
            next.stream().filter(reference -> !known.containsKey(reference)).forEach(wanted::add);
        }
        return known;
    }

    private static SessionDependencies definition(ResultSet row) throws SQLException {
        if (row.getBoolean("built_in")) {
            String name = row.getString("name");
            Set<String> settings = name.matches(ROLE_SPECIFIC) ? Set.of(SessionDependencies.ROLE) : Set.of();
            return new SessionDependencies(settings, Set.of(), false, name.matches(SESSION_SPECIFIC));
        }
        return SessionDependencies.of(row.getBoolean("unreadable"))
                .merge(SessionDependencies.ofSource(Objects.toString(row.getString("source"), "")))
                .merge(SessionDependencies.ofTree(Objects.toString(row.getString("tree"), "")));
    }

    private static List<SessionDependencies> transitiveDependencies(
            SessionDependencies start, Map<String, SessionDependencies> definitions) {
        List<SessionDependencies> found = new ArrayList<>(List.of(start));
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < found.size(); i++) {
            for (String reference : found.get(i).references()) {
                if (seen.add(reference)) {
                    found.add(Objects.requireNonNull(definitions.get(reference)));
                }
            }
        }
        return found;
    }

    /** Returns a query for each setting's name and value, if there are any. It needs no fixed search path. */
    Optional<String> valuesQuery() {
        return settings.stream()
                .map(name -> "E'" + name.replace("\\", "\\\\").replace("'", "''") + "'")
                .map("SELECT %1$s::pg_catalog.text, pg_catalog.current_setting(%1$s, true)"::formatted)
                .reduce((union, next) -> union + " UNION ALL " + next);
    }

    /** Leaves out a setting that has the database's default value, and a login that is the same as the role. */
    TenantContext tenant(String role, List<String> searchPath, Map<String, String> values) {
        Set<String> usual = PATH_ENTRY
                .matcher(defaults.getOrDefault("search_path", ""))
                .results()
                .map(entry -> entry.group(1) == null
                        ? entry.group().toLowerCase(Locale.ROOT)
                        : entry.group(1).replace("\"\"", "\""))
                .map(schema -> schema.equals("$user") ? role : schema)
                .collect(Collectors.toSet());
        Map<String, String> own = new HashMap<>(values);
        own.entrySet().removeAll(defaults.entrySet());
        own.remove(SessionDependencies.LOGIN, role);
        List<String> schemas = searchPath.stream()
                .filter(schema -> !schema.startsWith("pg_") && !usual.contains(schema))
                .toList();
        return new TenantContext(schemas, own, !settings.isEmpty() || opaqueFilter != null, opaqueFilter, colleagues);
    }
}
