package dev.nlsql.engine.internal.warehouse.dialect.compatible;

import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.QueryDescriber;
import dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresLanguage;

/** A server that pgjdbc reaches, and that lacks what PostgreSQL's own dialect reads. It may be a cloud service. */
public final class CompatibleDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = PostgresLanguage.withoutResolver();

    /** A partition counts as the system's, since it holds the rows of a table that may be excluded. */
    private static final String TABLES = """
            SELECT n.nspname AS table_schem, c.relname AS table_name, d.description AS remarks,
              CASE WHEN n.nspname ~ '^(pg|mz|rw|gp)_|^crdb_internal$'
                     OR c.oid IN (SELECT inhrelid FROM pg_catalog.pg_inherits) THEN 'SYSTEM'
                   WHEN c.relkind = 'v' THEN 'VIEW' WHEN c.relkind = 'm' THEN 'MATERIALIZED VIEW'
                   WHEN c.relkind = 'f' THEN 'FOREIGN TABLE' ELSE 'TABLE' END AS table_type
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = 0
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND %s
            ORDER BY 1, 2""".formatted(PlainPgCatalog.READABLE);

    private static final String COLUMNS = """
            SELECT n.nspname AS table_schem, c.relname AS table_name, a.attname AS column_name,
              format_type(a.atttypid, a.atttypmod) AS type_name, d.description AS remarks,
              CASE WHEN a.attnotnull THEN 'NO' ELSE 'YES' END AS is_nullable
            FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid
            LEFT JOIN pg_catalog.pg_description d ON d.objoid = c.oid AND d.objsubid = a.attnum
            WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND a.attnum > 0 AND NOT a.attisdropped
            ORDER BY 1, 2, a.attnum""";

    public CompatibleDialect() {
        super(
                "PostgreSQL-compatible",
                LANGUAGE,
                new TypeRules("numeric", /* bigSumIsDecimal= */ true, /* dynamic= */ false),
                PlainPgCatalog.with(TABLES, COLUMNS),
                // In the simple query mode, which some of these servers need, pgjdbc would run what it describes.
                QueryDescriber.nestingIn("SELECT * FROM (%s) described LIMIT 0"),
                new BeginReadOnly(),
                ScanCost.BILLED,
                new LimitSampler(LANGUAGE),
                PlainPgCatalog.ERRORS);
    }
}
