package dev.nlsql.engine.internal.warehouse.dialect.trino;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.SessionState;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the current catalog's {@code information_schema}, which access control has filtered. Trino has no keys. */
final class TrinoScanner extends MetaDataScanner {
    private static final String COLUMNS = """
            SELECT table_schema, table_name, column_name, data_type, is_nullable, comment
            FROM information_schema.columns ORDER BY 1, 2, ordinal_position""";

    private static final String TABLES = """
            SELECT t.table_schema, t.table_name, t.table_type, c.comment FROM information_schema.tables t
            LEFT JOIN (SELECT * FROM system.metadata.table_comments WHERE catalog_name = current_catalog) c
              ON c.schema_name = t.table_schema AND c.table_name = t.table_name ORDER BY 1, 2""";

    TrinoScanner(SqlLanguage language) {
        super(language, CatalogQueries.JDBC);
    }

    @Override
    public SessionState readState(ReadOnlySession session) throws SQLException {
        ResultSet row =
                session.query("SELECT current_catalog, current_schema, current_user, CAST(current_date AS varchar)");
        row.next();
        String catalog = row.getString(1);
        if (catalog == null) {
            throw ErrorCode.UNSUPPORTED.error("Questions on Trino are about one catalog, and this connection has none."
                    + " Name it in the URL, as in jdbc:nlsql:trino://host:8080/catalog/schema, or run USE.");
        }
        return new SessionState(
                catalog,
                row.getString(3),
                Stream.ofNullable(row.getString(2)).toList(),
                version(session, catalog, row.getString(3)),
                LocalDate.parse(row.getString(4)),
                TenantContext.of(
                        List.of(catalog + (row.getString(2) == null ? "" : "." + row.getString(2))), Map.of()));
    }

    /** A catalog has no owner, and Trino no superuser. */
    @Override
    public RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        Set<String> names = new HashSet<>();
        for (ResultSet row = session.query("SELECT current_user UNION SELECT * FROM UNNEST(current_groups())");
                row.next(); ) {
            names.add(row.getString(1));
        }
        return new RoleMembership(names, false);
    }

    /** Tables' comments are slow to list, so a change to them alone is seen only at a refresh. */
    @Override
    protected String schemaListing(ReadOnlySession session, String database) throws SQLException {
        StringBuilder listing = new StringBuilder();
        for (ResultSet row = session.query(COLUMNS); row.next(); ) {
            listing.append(table(row)).append(column(row));
        }
        return listing.toString();
    }

    @Override
    protected DatabaseSchema readTables(ReadOnlySession session, String database, boolean withKeys)
            throws SQLException {
        SchemaBuilder builder = new SchemaBuilder();
        for (ResultSet row = session.query(TABLES); row.next(); ) {
            TableName name = table(row);
            builder.addTable(
                    name,
                    row.getString(3).equals("VIEW") ? Table.Kind.VIEW : Table.Kind.TABLE,
                    row.getString(4),
                    database.equals("system") || name.schema().equals("information_schema"));
        }
        for (ResultSet row = session.query(COLUMNS); row.next(); ) {
            builder.addColumn(table(row), column(row));
        }
        return builder.build();
    }

    @Override
    public Optional<String> viewDefinition(ReadOnlySession session, TableName view) throws SQLException {
        return MetadataQueries.findText(
                session,
                "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?",
                view);
    }

    private static TableName table(ResultSet row) throws SQLException {
        return new TableName(row.getString(1), row.getString(2));
    }

    private static Column column(ResultSet row) throws SQLException {
        return new Column(
                row.getString(3),
                row.getString(4),
                row.getString(5).equals("YES"),
                Strings.emptyToNull(row.getString(6)),
                List.of(),
                true);
    }
}
