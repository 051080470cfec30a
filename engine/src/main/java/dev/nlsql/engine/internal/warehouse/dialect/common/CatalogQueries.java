package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession.RowReader;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * How a warehouse lists its current database. Rows are read by the labels that {@link DatabaseMetaData} gives them, in
 * any letter case, so a query and a call of the driver's can stand in for each other.
 *
 * @param session {@code database_name}, {@code role_name}, {@code schema_name} and {@code today} as ISO text, with a
 *     row for each schema on the search path. The role is all that decides what the session may read. With no rows,
 *     the driver is asked, and today is the machine's.
 * @param roles {@code role_name} and {@code is_owner} (1 or 0), for each role that the login acts in
 * @param tables {@code table_schem}, {@code table_name}, {@code table_type} and {@code remarks}, in a fixed order
 * @param columns {@code table_schem}, {@code table_name}, {@code column_name}, {@code type_name}, {@code is_nullable}
 *     and {@code remarks}, in each table's order
 * @param primaryKeys {@code table_schem}, {@code table_name}, {@code column_name} and {@code key_seq}
 * @param foreignKeys {@code fk_name}, and {@code table_schem}, {@code table_name} and {@code column_name} each with the
 *     prefixes {@code fk} and {@code pk}
 * @param uniqueKeys {@code table_schem}, {@code table_name}, {@code index_name} and {@code column_name}
 * @param functions {@code function_schem} and {@code function_name}, in a fixed order, of those that users made and
 *     that a call with a built-in one's name could reach
 * @param viewDefinition a query for a view's text, whose parameters are its schema and name
 */
public record CatalogQueries(
        CatalogListing session,
        CatalogListing roles,
        CatalogListing tables,
        CatalogListing columns,
        CatalogListing primaryKeys,
        CatalogListing foreignKeys,
        CatalogListing uniqueKeys,
        CatalogListing functions,
        @Nullable String viewDefinition) {

    /** What every driver has. */
    public static final CatalogQueries JDBC = new CatalogQueries(
            /* session= */ CatalogListing.NONE,
            /* roles= */ CatalogListing.NONE,
            CatalogListing.jdbc((metadata, database) -> metadata.getTables(database, null, "%", null)),
            CatalogListing.jdbc((metadata, database) -> metadata.getColumns(database, null, "%", "%")),
            CatalogListing.jdbcPerTable(DatabaseMetaData::getPrimaryKeys),
            CatalogListing.jdbcPerTable(DatabaseMetaData::getImportedKeys),
            CatalogQueries::listUniqueIndexes,
            /* functions= */ CatalogListing.NONE,
            // JDBC has no call for this, and most warehouses have the standard's view.
            "SELECT VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?");

    /** Leaves out the rows of statistics, and partial indexes. */
    private static void listUniqueIndexes(CatalogListing.Source source, RowReader reader) throws SQLException {
        CatalogListing.jdbcPerTable((metadata, database, schema, table) ->
                        metadata.getIndexInfo(database, schema, table, true, true))
                .forEachRow(source, row -> {
                    if (row.getString("INDEX_NAME") != null && row.getString("FILTER_CONDITION") == null) {
                        reader.read(row);
                    }
                });
    }
}
