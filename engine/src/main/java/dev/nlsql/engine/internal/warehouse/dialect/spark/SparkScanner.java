package dev.nlsql.engine.internal.warehouse.dialect.spark;

import com.google.common.base.Splitter;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogListing;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetaDataScanner;
import dev.nlsql.engine.internal.warehouse.dialect.common.SchemaBuilder;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession.RowReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Reads the session's current catalog, in bulk through the driver where it can, and otherwise table by table. */
final class SparkScanner extends MetaDataScanner {
    /** A setting shows in what it does, since Databricks lets no one read most of them. */
    private static final String SESSION = """
            SELECT current_catalog() AS database_name, current_user() AS role_name,
              nullif(current_database(), '') AS schema_name, CAST(current_date() AS STRING) AS today,
              CASE WHEN length('\\\\') > 1 THEN 'spark.sql.parser.escapedStringLiterals'
                WHEN transform(array(0), a -> A)[0] = 1 THEN 'spark.sql.caseSensitive'
                WHEN size(array(`A.*`)) > 1 THEN 'spark.sql.parser.quotedRegexColumnNames' END AS setting
            FROM (SELECT 1 AS A, 1 AS `A.*`) probe""";

    private static final String PRIMARY_KEYS = """
            SELECT k.table_schema AS table_schem, k.table_name, k.column_name, k.ordinal_position AS key_seq
            FROM information_schema.key_column_usage k
            JOIN information_schema.table_constraints c USING (constraint_catalog, constraint_schema, constraint_name)
            WHERE c.constraint_type = 'PRIMARY KEY'""";

    private static final String FOREIGN_KEYS = """
            SELECT f.constraint_name AS fk_name, f.table_schema AS fktable_schem, f.table_name AS fktable_name,
              f.column_name AS fkcolumn_name, p.table_schema AS pktable_schem, p.table_name AS pktable_name,
              p.column_name AS pkcolumn_name
            FROM information_schema.key_column_usage f
            JOIN information_schema.referential_constraints r USING (constraint_catalog, constraint_schema, constraint_name)
            JOIN information_schema.key_column_usage p ON p.constraint_catalog = r.unique_constraint_catalog
              AND p.constraint_schema = r.unique_constraint_schema AND p.constraint_name = r.unique_constraint_name
              AND p.ordinal_position = f.position_in_unique_constraint
            WHERE p.table_catalog = current_catalog() ORDER BY 2, 3, 1, f.ordinal_position""";

    static final CatalogQueries QUERIES = new CatalogQueries(
            SparkScanner::listSession,
            /* roles= */ CatalogListing.NONE,
            SparkScanner::listTables,
            CatalogQueries.JDBC.columns(),
            inUnityCatalog(PRIMARY_KEYS),
            inUnityCatalog(FOREIGN_KEYS),
            /* uniqueKeys= */ CatalogListing.NONE,
            /* functions= */ CatalogListing.NONE,
            /* viewDefinition= */ null);

    private final Dialect dialect;

    /** What {@code DESCRIBE EXTENDED} says of a table. */
    private record Description(List<Column> columns, Map<String, String> details) {}

    SparkScanner(Dialect dialect) {
        super(dialect.language(), QUERIES);
        this.dialect = dialect;
    }

    private static void listSession(CatalogListing.Source source, RowReader reader) throws SQLException {
        CatalogListing.query(SESSION).forEachRow(source, row -> {
            String setting = row.getString("setting");
            if (setting != null) {
                throw ErrorCode.UNSUPPORTED.error("With " + setting + " on, Spark would read a query otherwise than"
                        + " nlsql's checks do. Turn it off for this connection.");
            }
            reader.read(row);
        });
    }

    /** Leaves out the session's temporary views, which have no schema. */
    private static void listTables(CatalogListing.Source source, RowReader reader) throws SQLException {
        CatalogQueries.JDBC.tables().forEachRow(source, row -> {
            if (StringUtils.isNotEmpty(row.getString("TABLE_SCHEM"))) {
                reader.read(row);
            }
        });
    }

    /** No other catalog has keys, or an {@code information_schema}. */
    private static CatalogListing inUnityCatalog(String query) {
        return (source, reader) -> {
            try {
                CatalogListing.query(query).forEachRow(source, reader);
            } catch (SQLException e) {
                if (!String.valueOf(e.getMessage()).contains("information_schema")) {
                    throw e;
                }
            }
        };
    }

    /** Hive's driver does not tell it. */
    @Override
    protected String url(ReadOnlySession session) throws SQLException {
        return isHiveDriver(session) ? "" : super.url(session);
    }

    private static boolean isHiveDriver(ReadOnlySession session) throws SQLException {
        return session.connection().getMetaData().getDriverName().equals("Hive JDBC");
    }

    /** Spark has no roles, and Databricks does not list a login's groups. */
    @Override
    public RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        return new RoleMembership(Set.copyOf(values(session, "SELECT current_user()")), false);
    }

    /** Through Hive's driver, the server lists its built-in catalog whichever one is asked for. */
    @Override
    protected DatabaseSchema readTables(ReadOnlySession session, String catalog, boolean withKeys) throws SQLException {
        if (catalog.equals("spark_catalog") || !isHiveDriver(session)) {
            try {
                return super.readTables(session, catalog, withKeys);
            } catch (SQLException e) {
                // One table that cannot be loaded fails the whole listing, as does one VARIANT column in Spark 4.0.
                dialect.rethrowUnlessFault(e);
            }
        }
        SchemaBuilder builder = new SchemaBuilder();
        for (String schema : values(session, "SHOW SCHEMAS")) {
            try {
                describeSchema(session, StringUtils.unwrap(schema, '`'), builder);
            } catch (SQLException e) {
                dialect.rethrowUnlessFault(e);
            }
        }
        return builder.build();
    }

    private void describeSchema(ReadOnlySession session, String schema, SchemaBuilder builder) throws SQLException {
        for (ResultSet row = session.query("SHOW TABLES IN " + dialect.quote(schema)); row.next(); ) {
            TableName name = new TableName(schema, row.getString("tableName"));
            Optional<Description> found = row.getBoolean("isTemporary") ? Optional.empty() : describe(session, name);
            found.ifPresent(table -> {
                builder.addTable(
                        name,
                        "VIEW".equals(table.details().get("Type")) ? Table.Kind.VIEW : Table.Kind.TABLE,
                        table.details().get("Comment"),
                        schema.equalsIgnoreCase("information_schema"));
                table.columns().forEach(column -> builder.addColumn(name, column));
            });
        }
    }

    /** The columns come first, up to a blank row or a heading. Empty if the table is broken, or not for this login. */
    private Optional<Description> describe(ReadOnlySession session, TableName name) throws SQLException {
        ResultSet row;
        try {
            row = session.query(
                    "DESCRIBE TABLE EXTENDED " + dialect.quote(name.schema()) + "." + dialect.quote(name.name()));
        } catch (SQLException e) {
            dialect.rethrowUnlessFault(e);
            return Optional.empty();
        }
        Description table = new Description(new ArrayList<>(), new HashMap<>());
        while (row.next() && StringUtils.isNotEmpty(row.getString(2))) {
            String comment = StringUtils.defaultIfBlank(row.getString(3), null);
            table.columns().add(new Column(row.getString(1), row.getString(2), true, comment, List.of(), true));
        }
        while (row.next()) {
            table.details().put(row.getString(1), row.getString(2));
        }
        return Optional.of(table);
    }

    /** A call reaches a user's function if that is temporary, or if this release has no built-in one of its name. */
    @Override
    protected List<Routine> readRoutines(ReadOnlySession session) throws SQLException {
        List<Routine> functions = new ArrayList<>();
        try {
            for (String name : values(session, "SHOW USER FUNCTIONS")) {
                List<String> parts = Splitter.on('.').splitToList(name.replace("`", ""));
                String schema = parts.size() == 1 ? "" : parts.get(parts.size() - 2);
                functions.add(Routine.userDefined(schema, parts.get(parts.size() - 1), false));
            }
        } catch (SQLException e) {
            if (!String.valueOf(e.getMessage()).contains("does not support functions")) {
                throw e;
            }
        }
        return functions;
    }

    @Override
    public Optional<String> viewDefinition(ReadOnlySession session, TableName view) throws SQLException {
        return describe(session, view).map(found -> found.details().get("View Text"));
    }

    private static List<String> values(ReadOnlySession session, String query) throws SQLException {
        List<String> values = new ArrayList<>();
        for (ResultSet row = session.query(query); row.next(); ) {
            values.add(row.getString(1));
        }
        return values;
    }
}
