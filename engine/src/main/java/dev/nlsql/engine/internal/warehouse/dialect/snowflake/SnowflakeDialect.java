package dev.nlsql.engine.internal.warehouse.dialect.snowflake;

import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogListing;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.QueryDescriber;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;

/**
 * Snowflake, through its own driver. Questions are about the connection's database. It has no read-only transaction:
 * a query cannot write, and one that fails leaves an open transaction as it was.
 */
public final class SnowflakeDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = new SnowflakeLanguage();

    /**
     * Needs no running warehouse. The path is the default {@code SEARCH_PATH}. Under one that starts elsewhere it is
     * empty, so that every table is named with its schema.
     */
    private static final String SESSION = """
            SELECT CURRENT_DATABASE() AS database_name, CURRENT_USER() || ' as ' || CURRENT_ROLE() AS role_name,
              IFF(STARTSWITH(CURRENT_SCHEMAS(), '["' || CURRENT_DATABASE() || '.' || CURRENT_SCHEMA() || '"'),
                  CURRENT_SCHEMA(), NULL) AS schema_name,
              TO_VARCHAR(CURRENT_DATE, 'YYYY-MM-DD') AS today""";

    private static final String ROLES = """
            SELECT CURRENT_ROLE() AS role_name, IFF(CURRENT_ROLE() IN (database_owner, 'ACCOUNTADMIN'), 1, 0) AS is_owner
            FROM information_schema.databases WHERE database_name = CURRENT_DATABASE()""";

    private static final String TABLES = """
            SELECT table_schema AS table_schem, table_name, table_type, comment AS remarks
            FROM information_schema.tables WHERE table_catalog = CURRENT_DATABASE() ORDER BY 1, 2, 3""";

    /** The driver would use {@code SHOW COLUMNS}, which stops at 10,000. A temporary table may repeat another's. */
    private static final String COLUMNS = """
            SELECT DISTINCT table_schema AS table_schem, table_name, ordinal_position, column_name,
              IFF(data_type = 'NUMBER', 'NUMBER(' || numeric_precision || ',' || numeric_scale || ')', data_type) AS type_name,
              is_nullable, comment AS remarks
            FROM information_schema.columns WHERE table_catalog = CURRENT_DATABASE() ORDER BY 1, 2, 3""";

    /** With no schema and no table, the driver lists the keys of the whole database in one {@code SHOW}. */
    private static final CatalogQueries CATALOG = new CatalogQueries(
            CatalogListing.query(SESSION),
            CatalogListing.query(ROLES),
            CatalogListing.query(TABLES),
            CatalogListing.query(COLUMNS),
            CatalogListing.jdbc((metadata, database) -> metadata.getPrimaryKeys(database, null, null)),
            CatalogListing.jdbc((metadata, database) -> metadata.getImportedKeys(database, null, null)),
            /* uniqueKeys= */ CatalogListing.NONE,
            /* functions= */ CatalogListing.NONE,
            "SELECT view_definition FROM information_schema.views WHERE table_schema = ? AND table_name = ?");

    /** The codes from 200000 are the driver's own and the login's, and those from 90000 are of warehouses and quotas. */
    private static final VendorErrors ERRORS = new VendorErrors(
            /* refused= */ "\\w*/3001/",
            /* overLimit= */ "54",
            /* environmental= */ "XX|\\w*/(9\\d{4}|[23]\\d{5})/",
            /* noise= */ "^SQL compilation error:( error line \\d+ at position \\d+)?|\\s*\\n");

    public SnowflakeDialect() {
        super(
                "Snowflake",
                LANGUAGE,
                TypeRules.EXACT_DIVISION,
                CATALOG,
                QueryDescriber.PREPARING,
                WriteProtection.NONE,
                ScanCost.BILLED,
                new LimitSampler(LANGUAGE),
                ERRORS);
    }
}
