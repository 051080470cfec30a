package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import dev.nlsql.engine.internal.warehouse.dialect.DatabaseFingerprint;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.SessionState;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.TableSize;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetaDataScanner;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.SchemaBuilder;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/** Reads {@code information_schema}, which lists only what the login has some privilege on. Each database is a schema. */
final class MariaDbScanner extends MetaDataScanner {
    private static final String SYSTEM = "('information_schema', 'mysql', 'performance_schema', 'sys')";

    /** Without a limit of its own, a query would be cut by the session's {@code sql_select_limit}. */
    private static final String NO_LIMIT = " LIMIT 100000000";

    private static final String TABLES = """
            SELECT table_schema, table_name, table_type, engine, table_comment FROM information_schema.tables
            WHERE table_schema NOT IN %1$s
            UNION ALL SELECT table_schema, table_name, 'SYSTEM', '', '' FROM information_schema.tables
            WHERE table_schema IN %1$s ORDER BY 1, 2""".formatted(SYSTEM) + NO_LIMIT;

    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, column_type, is_nullable, column_comment, privileges
            FROM information_schema.columns WHERE table_schema NOT IN %s ORDER BY ordinal_position""".formatted(SYSTEM) + NO_LIMIT;

    private static final String KEYS = """
            SELECT table_schema, table_name, constraint_name, column_name,
              referenced_table_schema, referenced_table_name, referenced_column_name
            FROM information_schema.key_column_usage WHERE table_schema NOT IN %s
            ORDER BY ordinal_position""".formatted(SYSTEM) + NO_LIMIT;

    private static final String FUNCTIONS = """
            SELECT routine_schema, routine_name FROM information_schema.routines
            WHERE routine_type = 'FUNCTION' ORDER BY 1, 2""" + NO_LIMIT;

    private static final Set<String> REMOTE_ENGINES = Set.of("FEDERATED", "CONNECT", "SPIDER", "S3");

    private final boolean mariaDb;
    private volatile @Nullable KnownColleagues known;

    private record KnownColleagues(List<Object> key, Colleagues colleagues) {}

    MariaDbScanner(SqlLanguage language, boolean mariaDb) {
        super(language, CatalogQueries.JDBC);
        this.mariaDb = mariaDb;
    }

    @Override
    public SessionState readState(ReadOnlySession session) throws SQLException {
        ResultSet row = session.query(
                "SELECT DATABASE(), CURRENT_USER(), CURRENT_ROLE(), CAST(CURRENT_DATE AS CHAR)" + NO_LIMIT);
        row.next();
        String database = Objects.toString(row.getString(1), "");
        String active = Objects.toString(row.getString(3), "NONE");
        String role = row.getString(2) + (active.equals("NONE") ? "" : " as " + active);
        Version version = version(session, database, role);
        List<Object> key = List.of(database, role, version);
        KnownColleagues latest = known;
        if (latest == null || !latest.key().equals(key)) {
            latest = new KnownColleagues(key, MariaDbSessionQueries.colleagues(session, database));
            known = latest;
        }
        List<String> schemas = database.isEmpty() ? List.of() : List.of(database);
        TenantContext tenant = mariaDb
                ? TenantContext.of(schemas, MariaDbSessionQueries.variables(session))
                : MySqlVariables.tenant(session, schemas);
        return new SessionState(
                database,
                role,
                List.of(database),
                version,
                LocalDate.parse(row.getString(4)),
                tenant.withColleagues(latest.colleagues()));
    }

    @Override
    public RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        return MariaDbSessionQueries.membership(session, database);
    }

    @Override
    public DatabaseFingerprint fingerprint(ReadOnlySession session, String database) throws SQLException {
        return MariaDbSessionQueries.fingerprint(session, database);
    }

    @Override
    protected DatabaseSchema readTables(ReadOnlySession session, String database, boolean withKeys)
            throws SQLException {
        SchemaBuilder builder = new SchemaBuilder();
        for (ResultSet row = session.query(TABLES); row.next(); ) {
            String type = row.getString(3);
            boolean view = type.equals("VIEW");
            Table.Kind kind = REMOTE_ENGINES.contains(String.valueOf(row.getString(4)))
                    ? Table.Kind.FOREIGN_TABLE
                    : Table.Kind.TABLE;
            builder.addTable(
                    table(row, 1),
                    view ? Table.Kind.VIEW : kind,
                    view ? null : row.getString(5),
                    type.matches("SYSTEM|SEQUENCE"));
        }
        for (ResultSet row = session.query(COLUMNS); row.next(); ) {
            builder.addColumn(table(row, 1), column(row));
        }
        if (withKeys) {
            for (ResultSet row = session.query(KEYS); row.next(); ) {
                addKey(row, builder);
            }
        }
        return builder.build();
    }

    private static Column column(ResultSet row) throws SQLException {
        List<String> labels = SchemaBuilder.enumLabels(row.getString(4));
        return new Column(
                row.getString(3),
                labels.isEmpty() ? row.getString(4).replaceFirst("(?<=int)\\(\\d\\d+\\)", "") : "enum",
                row.getString(5).equals("YES"),
                Strings.emptyToNull(row.getString(6)),
                labels,
                row.getString(7).contains("select"));
    }

    private static void addKey(ResultSet row, SchemaBuilder builder) throws SQLException {
        String key = row.getString(3);
        if (row.getString(6) != null) {
            builder.addForeignKeyColumn(table(row, 1), key, row.getString(4), table(row, 5), row.getString(7));
        } else if (key.equals("PRIMARY")) {
            builder.addPrimaryKeyColumn(table(row, 1), row.getString(4));
        } else {
            builder.addUniqueKeyColumn(table(row, 1), key, row.getString(4));
        }
    }

    @Override
    protected List<Routine> readRoutines(ReadOnlySession session) throws SQLException {
        List<Routine> functions = new ArrayList<>();
        for (ResultSet row = session.query(FUNCTIONS); row.next(); ) {
            functions.add(Routine.userDefined(row.getString(1), row.getString(2), false));
        }
        return functions;
    }

    @Override
    public Optional<String> viewDefinition(ReadOnlySession session, TableName view) throws SQLException {
        return MetadataQueries.findText(
                session,
                "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?"
                        + NO_LIMIT,
                view);
    }

    @Override
    public Map<TableName, TableSize> tableSizes(ReadOnlySession session) throws SQLException {
        Map<TableName, TableSize> sizes = new HashMap<>();
        for (ResultSet row = statistics(session, "table_rows, data_length + index_length"); row.next(); ) {
            sizes.put(table(row, 1), new TableSize(row.getLong(3), row.getLong(4)));
        }
        return sizes;
    }

    /** Selects each table's schema and name, followed by the given expressions. */
    static ResultSet statistics(ReadOnlySession session, String figures) throws SQLException {
        return session.query("SELECT table_schema, table_name, " + figures + " FROM information_schema.tables"
                + " WHERE table_rows IS NOT NULL AND table_schema NOT IN " + SYSTEM + NO_LIMIT);
    }

    static TableName table(ResultSet row, int first) throws SQLException {
        return new TableName(row.getString(first), row.getString(first + 1));
    }
}
