package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogListing;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;

/** The queries on SQL Server's catalog views. Their names are in lower case, which a case-sensitive database needs. */
final class SqlServerCatalog {
    /** A name is looked up in the user's default schema, and then in {@code dbo}. */
    private static final String SESSION = """
            SELECT DB_NAME() AS database_name, CONCAT(SUSER_SNAME(), ' as ', USER_NAME()) AS role_name, schema_name,
              CONVERT(char(10), GETDATE(), 23) AS today
            FROM (SELECT 1 AS place, SCHEMA_NAME() AS schema_name UNION ALL SELECT 2, 'dbo') path ORDER BY place""";

    private static final String ROLES = """
            SELECT name AS role_name, CASE name WHEN 'db_owner' THEN 1 ELSE 0 END AS is_owner
            FROM sys.database_principals WHERE type = 'R' AND IS_MEMBER(name) = 1""";

    private static final String TABLES = """
            SELECT SCHEMA_NAME(o.schema_id) AS table_schem, o.name AS table_name,
              CASE WHEN o.is_ms_shipped = 1 THEN 'SYSTEM TABLE' WHEN o.type = 'V' THEN 'VIEW'
                   WHEN o.type = 'ET' OR t.is_external = 1 THEN 'EXTERNAL TABLE' ELSE 'TABLE' END AS table_type,
              CAST(p.value AS nvarchar(4000)) AS remarks
            FROM sys.objects o LEFT JOIN sys.tables t ON t.object_id = o.object_id
            LEFT JOIN sys.extended_properties p
              ON p.class = 1 AND p.major_id = o.object_id AND p.minor_id = 0 AND p.name = 'MS_Description'
            WHERE o.type IN ('U', 'V', 'ET') ORDER BY 1, 2""";

    /** Any permission on a table shows all its columns. The type that is called {@code timestamp} holds no time. */
    private static final String COLUMNS = """
            SELECT SCHEMA_NAME(o.schema_id) AS table_schem, o.name AS table_name, c.name AS column_name,
              CASE WHEN c.system_type_id = 189 THEN 'rowversion'
                   WHEN c.system_type_id IN (106, 108) THEN CONCAT('decimal(', c.precision, ',', c.scale, ')')
                   ELSE COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)) END AS type_name,
              CASE c.is_nullable WHEN 1 THEN 'YES' ELSE 'NO' END AS is_nullable, CAST(p.value AS nvarchar(4000)) AS remarks
            FROM sys.objects o JOIN sys.columns c ON c.object_id = o.object_id
            LEFT JOIN sys.extended_properties p
              ON p.class = 1 AND p.major_id = c.object_id AND p.minor_id = c.column_id AND p.name = 'MS_Description'
            WHERE o.type IN ('U', 'V', 'ET') AND HAS_PERMS_BY_NAME(
              CONCAT(QUOTENAME(SCHEMA_NAME(o.schema_id)), '.', QUOTENAME(o.name)), 'OBJECT', 'SELECT',
              c.name, 'COLUMN') = 1
            ORDER BY 1, 2, c.column_id""";

    private static final String UNIQUE_INDEXES = """
            SELECT OBJECT_SCHEMA_NAME(i.object_id) AS table_schem, OBJECT_NAME(i.object_id) AS table_name,
              i.name AS index_name, COL_NAME(k.object_id, k.column_id) AS column_name, k.key_ordinal AS key_seq
            FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
            WHERE i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0
              AND i.is_primary_key = %s ORDER BY k.key_ordinal""";

    private static final String FOREIGN_KEYS = """
            SELECT OBJECT_NAME(constraint_object_id) AS fk_name,
              OBJECT_SCHEMA_NAME(parent_object_id) AS fktable_schem, OBJECT_NAME(parent_object_id) AS fktable_name,
              COL_NAME(parent_object_id, parent_column_id) AS fkcolumn_name,
              OBJECT_SCHEMA_NAME(referenced_object_id) AS pktable_schem, OBJECT_NAME(referenced_object_id) AS pktable_name,
              COL_NAME(referenced_object_id, referenced_column_id) AS pkcolumn_name
            FROM sys.foreign_key_columns WHERE OBJECT_NAME(referenced_object_id) IS NOT NULL
            ORDER BY constraint_column_id""";

    /** A user's scalar function is always called with its schema, so none can stand in for a built-in one. */
    static final CatalogQueries QUERIES = new CatalogQueries(
            CatalogListing.query(SESSION),
            CatalogListing.query(ROLES),
            CatalogListing.query(TABLES),
            CatalogListing.query(COLUMNS),
            CatalogListing.query(UNIQUE_INDEXES.formatted(1)),
            CatalogListing.query(FOREIGN_KEYS),
            CatalogListing.query(UNIQUE_INDEXES.formatted(0)),
            /* functions= */ CatalogListing.NONE,
            "SELECT OBJECT_DEFINITION(OBJECT_ID(CONCAT(QUOTENAME(?), '.', QUOTENAME(?))))");

    private SqlServerCatalog() {}
}
