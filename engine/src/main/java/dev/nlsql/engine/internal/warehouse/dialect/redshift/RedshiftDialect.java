package dev.nlsql.engine.internal.warehouse.dialect.redshift;

import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.QueryDescriber;
import dev.nlsql.engine.internal.warehouse.dialect.compatible.BeginReadOnly;
import dev.nlsql.engine.internal.warehouse.dialect.compatible.PlainPgCatalog;

/** Redshift, through Amazon's driver or pgjdbc. Serverless and Spectrum bill for what a query reads. */
public final class RedshiftDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = new RedshiftLanguage();

    /**
     * Only the {@code svv} views have external tables, and the columns of late-binding views. They list local tables
     * whatever the login's privileges.
     */
    private static final String TABLES = """
            SELECT t.table_schema AS table_schem, t.table_name, t.remarks,
              CASE WHEN t.table_schema ~ '^pg_' THEN 'SYSTEM' ELSE t.table_type END AS table_type
            FROM svv_tables t LEFT JOIN (
              SELECT n.nspname, c.relname FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
              WHERE c.relkind IN ('r', 'v') AND NOT (%s)
            ) denied ON denied.nspname = t.table_schema AND denied.relname = t.table_name
            WHERE t.table_catalog = current_database() AND denied.relname IS NULL
            ORDER BY 1, 2""".formatted(PlainPgCatalog.READABLE);

    private static final String COLUMNS = """
            SELECT table_schema AS table_schem, table_name, column_name, data_type AS type_name, is_nullable, remarks
            FROM svv_columns WHERE table_catalog = current_database() ORDER BY 1, 2, ordinal_position""";

    public RedshiftDialect() {
        super(
                "Redshift",
                LANGUAGE,
                new TypeRules(
                        "float8", /* bigSumIsDecimal= */ false, /* dynamic= */ false, /* integerAverages= */ true),
                PlainPgCatalog.with(TABLES, COLUMNS),
                QueryDescriber.PREPARING,
                new BeginReadOnly(),
                ScanCost.BILLED,
                new LimitSampler(LANGUAGE),
                PlainPgCatalog.ERRORS);
    }
}
