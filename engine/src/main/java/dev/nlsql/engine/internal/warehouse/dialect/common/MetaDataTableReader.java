package dev.nlsql.engine.internal.warehouse.dialect.common;

import com.google.common.base.Strings;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** Reads a database's tables, once. Where there are no schemas, the database's name stands for one. */
final class MetaDataTableReader {
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("information_schema", "pg_catalog", "sys", "system");

    private final CatalogQueries queries;
    private final CatalogListing.Source source;
    private final List<CatalogListing.BaseTable> baseTables = new ArrayList<>();
    private final SchemaBuilder builder = new SchemaBuilder();

    MetaDataTableReader(CatalogQueries queries, ReadOnlySession session, String database) {
        this.queries = queries;
        this.source = new CatalogListing.Source(session, Strings.emptyToNull(database), baseTables);
    }

    DatabaseSchema read(boolean withKeys) throws SQLException {
        queries.tables().forEachRow(source, this::addTable);
        queries.columns().forEachRow(source, row -> builder.addColumn(name(row, ""), column(row)));
        if (withKeys) {
            readPrimaryKeys();
            queries.foreignKeys().forEachRow(source, this::addForeignKeyColumn);
            queries.uniqueKeys()
                    .forEachRow(
                            source,
                            row -> builder.addUniqueKeyColumn(
                                    name(row, ""), row.getString("INDEX_NAME"), row.getString("COLUMN_NAME")));
        }
        return builder.build();
    }

    private void addTable(ResultSet row) throws SQLException {
        TableName name = name(row, "");
        String type = String.valueOf(row.getString("TABLE_TYPE")).toUpperCase(Locale.ROOT);
        boolean system =
                type.contains("SYSTEM") || SYSTEM_SCHEMAS.contains(name.schema().toLowerCase(Locale.ROOT));
        if (!type.matches(".*(INDEX|SEQUENCE|TYPE).*")) {
            builder.addTable(name, kind(type), row.getString("REMARKS"), system);
            if (!system && kind(type) == Table.Kind.TABLE) {
                baseTables.add(new CatalogListing.BaseTable(row.getString("TABLE_SCHEM"), name.name()));
            }
        }
    }

    /** A synonym may stand for anything, so it is trusted no more than a view. */
    private static Table.Kind kind(String type) {
        if (type.matches(".*(FOREIGN|EXTERNAL|LINK).*")) {
            return Table.Kind.FOREIGN_TABLE;
        }
        if (type.contains("MATERIALIZED")) {
            return Table.Kind.MATERIALIZED_VIEW;
        }
        return type.contains("TABLE") && !type.contains("TEMPORARY") ? Table.Kind.TABLE : Table.Kind.VIEW;
    }

    private static Column column(ResultSet row) throws SQLException {
        String name = row.getString("COLUMN_NAME");
        String type = row.getString("TYPE_NAME");
        String comment = StringUtils.defaultIfBlank(row.getString("REMARKS"), null);
        boolean nullable = !"NO".equals(row.getString("IS_NULLABLE"));
        return new Column(name, Objects.toString(type, ""), nullable, comment, List.of(), true);
    }

    /** JDBC sorts a key's columns by their names. */
    private void readPrimaryKeys() throws SQLException {
        ListMultimap<Integer, Map.Entry<TableName, String>> byPosition =
                MultimapBuilder.treeKeys().arrayListValues().build();
        queries.primaryKeys().forEachRow(source, row -> {
            Map.Entry<TableName, String> column = Map.entry(name(row, ""), row.getString("COLUMN_NAME"));
            byPosition.put(row.getInt("KEY_SEQ"), column);
        });
        byPosition.values().forEach(column -> builder.addPrimaryKeyColumn(column.getKey(), column.getValue()));
    }

    private void addForeignKeyColumn(ResultSet row) throws SQLException {
        TableName target = name(row, "PK");
        String targetColumn = row.getString("PKCOLUMN_NAME");
        TableName table = name(row, "FK");
        String column = row.getString("FKCOLUMN_NAME");
        builder.addForeignKeyColumn(table, target + " " + row.getString("FK_NAME"), column, target, targetColumn);
    }

    private static TableName name(ResultSet row, String prefix) throws SQLException {
        String schema = row.getString(prefix + "TABLE_SCHEM");
        return new TableName(
                schema == null ? Objects.toString(row.getString(prefix + "TABLE_CAT"), "") : schema,
                row.getString(prefix + "TABLE_NAME"));
    }
}
