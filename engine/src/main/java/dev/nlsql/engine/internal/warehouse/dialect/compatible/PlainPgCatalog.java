package dev.nlsql.engine.internal.warehouse.dialect.compatible;

import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogListing;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;

/** Queries on {@code pg_catalog} that need nothing newer than PostgreSQL 8.0, and nothing of its storage. */
public final class PlainPgCatalog {
    /** A condition on a {@code pg_class c} and its {@code pg_namespace n}. Temporary tables are not listed. */
    public static final String READABLE =
            "has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')"
                    + " AND n.nspname !~ '^pg_temp'";

    private static final String SESSION = """
            SELECT current_database() AS database_name, current_user AS role_name,
              (current_schemas(true))[s.i] AS schema_name, CAST(current_date AS varchar) AS today
            FROM generate_series(1, 64) s(i) ORDER BY s.i""";

    private static final String ROLES = """
            SELECT u.usename AS role_name, CASE WHEN u.usesuper OR u.usesysid = d.datdba THEN 1 ELSE 0 END AS is_owner
            FROM pg_catalog.pg_user u, pg_catalog.pg_database d
            WHERE u.usename = current_user AND d.datname = current_database()""";

    private static final String KEYS = """
            SELECT n.nspname AS table_schem, c.relname AS table_name, k.conname AS index_name,
              a.attname AS column_name, s.i AS key_seq
            FROM pg_catalog.pg_constraint k, pg_catalog.pg_class c, pg_catalog.pg_namespace n,
              pg_catalog.pg_attribute a, generate_series(1, 32) s(i)
            WHERE k.contype = '%s' AND c.oid = k.conrelid AND n.oid = c.relnamespace
              AND a.attrelid = c.oid AND a.attnum = k.conkey[s.i]
            ORDER BY s.i""";

    private static final String FOREIGN_KEYS = """
            SELECT k.conname AS fk_name, n.nspname AS fktable_schem, c.relname AS fktable_name, a.attname AS fkcolumn_name,
              tn.nspname AS pktable_schem, t.relname AS pktable_name, ta.attname AS pkcolumn_name
            FROM pg_catalog.pg_constraint k, generate_series(1, 32) s(i),
              pg_catalog.pg_class c, pg_catalog.pg_namespace n, pg_catalog.pg_attribute a,
              pg_catalog.pg_class t, pg_catalog.pg_namespace tn, pg_catalog.pg_attribute ta
            WHERE k.contype = 'f'
              AND c.oid = k.conrelid AND n.oid = c.relnamespace AND a.attrelid = c.oid AND a.attnum = k.conkey[s.i]
              AND t.oid = k.confrelid AND tn.oid = t.relnamespace AND ta.attrelid = t.oid AND ta.attnum = k.confkey[s.i]
            ORDER BY s.i""";

    /** An extension's overloads, as of {@code max} for its own type, are left out. */
    private static final String FUNCTIONS = """
            SELECT DISTINCT n.nspname AS function_schem, p.proname AS function_name
            FROM pg_catalog.pg_proc p JOIN pg_catalog.pg_namespace n ON n.oid = p.pronamespace
            WHERE n.nspname NOT IN ('pg_catalog', 'information_schema') AND has_schema_privilege(n.oid, 'USAGE')
              AND p.oid NOT IN (SELECT objid FROM pg_catalog.pg_depend WHERE deptype = 'e')
            ORDER BY 1, 2""";

    private static final String VIEW_DEFINITION = """
            SELECT pg_get_viewdef(c.oid) FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ?""";

    /** Later lines of a message hold hints, which are cut with them. */
    public static final VendorErrors ERRORS =
            new VendorErrors(VendorErrors.NONE, /* overLimit= */ "54", /* environmental= */ "55P03", "^ERROR: ");

    private PlainPgCatalog() {}

    /** Takes the two listings in which such servers differ. */
    public static CatalogQueries with(String tables, String columns) {
        return new CatalogQueries(
                CatalogListing.query(SESSION),
                CatalogListing.query(ROLES),
                CatalogListing.query(tables),
                CatalogListing.query(columns),
                CatalogListing.query(KEYS.formatted("p")),
                CatalogListing.query(FOREIGN_KEYS),
                CatalogListing.query(KEYS.formatted("u")),
                CatalogListing.query(FUNCTIONS),
                VIEW_DEFINITION);
    }
}
