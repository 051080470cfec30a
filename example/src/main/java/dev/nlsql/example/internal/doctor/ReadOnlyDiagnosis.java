package dev.nlsql.example.internal.doctor;

import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.LOGIN;
import static dev.nlsql.example.internal.doctor.Diagnosis.Subject.READ_ONLY;
import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.TextRows;
import dev.nlsql.example.internal.client.UserQuery;
import dev.nlsql.example.internal.client.WarehouseProduct;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.UUID;

/**
 * What stands between a model's SQL and a write. Nothing here could write even with every defence gone: the one
 * {@code DELETE} names no real table, and the rest only reads settings and privileges.
 *
 * <p>SQL around a nested {@code NLSQL RUN} is not guarded, yet runs in the same kind of read-only transaction and under
 * the same login as a model's. So it can ask the server about both.
 */
final class ReadOnlyDiagnosis {
    private static final String GUARD_REFUSED = "The guard refused a DELETE. ";

    private static final String POSTGRES_WRITES = """
            current_user AS login, (SELECT count(*) FROM pg_catalog.pg_class c
                JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind IN ('r', 'p', 'f', 'v') AND n.nspname !~ '^(pg_|information_schema$)'
                  AND (pg_catalog.has_table_privilege(c.oid, 'DELETE, TRUNCATE')
                    OR pg_catalog.has_any_column_privilege(c.oid, 'INSERT, UPDATE'))) AS writable""";

    private static final String MARIADB_WRITES = """
            current_user() AS login, (SELECT count(DISTINCT table_schema, table_name) FROM information_schema.columns
                WHERE privileges LIKE '%insert%' OR privileges LIKE '%update%') AS writable""";

    private ReadOnlyDiagnosis() {}

    static Diagnosis checkReadOnly(ClientSession session) throws SQLException {
        if (!refusesDelete(session)) {
            return READ_ONLY.failed(
                    "The guard did not refuse a DELETE. Ask no questions on this database, and report it.");
        }
        DatabaseMetaData server = session.metadata();
        return switch (WarehouseProduct.of(server)) {
            case POSTGRESQL -> confirmed(session, "pg_catalog.current_setting('transaction_read_only')");
            case MARIADB -> {
                boolean mariaDb = server.getDatabaseProductVersion().contains("MariaDB");
                yield confirmed(session, mariaDb ? "@@tx_read_only" : "@@transaction_read_only");
            }
            case SQLITE -> unconfirmed("a compiled query that would write is refused");
            case DUCKDB, REDSHIFT -> unconfirmed("queries run in a read-only transaction");
            case TRINO ->
                READ_ONLY.warning(GUARD_REFUSED + "Trino has no read-only mode behind it, only its grammar of a query."
                        + "\nGive the login no more than SELECT in Trino's access control.");
            case SPARK, SNOWFLAKE, BIGQUERY, SQLSERVER ->
                READ_ONLY.warning(GUARD_REFUSED + server.getDatabaseProductName()
                        + " has no read-only transaction behind it, only its grammar of a query."
                        + "\nUse a login that can only read.");
            case OTHER ->
                READ_ONLY.warning(GUARD_REFUSED + "On " + server.getDatabaseProductName()
                        + " there is no read-only transaction behind it: a query is only rolled back."
                        + "\nUse a login that can only read, or set nlsql.reader.user to one.");
        };
    }

    static Diagnosis checkLogin(ClientSession session) throws SQLException {
        return switch (WarehouseProduct.of(session.metadata())) {
            case POSTGRESQL -> privileges(session, POSTGRES_WRITES, "change", "run the SQL that `nlsql grants` prints");
            case MARIADB ->
                privileges(session, MARIADB_WRITES, "insert into or update", "create a login with only SELECT");
            case SQLITE, DUCKDB -> LOGIN.skipped("This database has no logins: the file's permissions decide.");
            case TRINO, SPARK, SNOWFLAKE, BIGQUERY, SQLSERVER, REDSHIFT, OTHER ->
                LOGIN.skipped("This database cannot be asked whether the login may write.");
        };
    }

    private static boolean refusesDelete(ClientSession session) throws SQLException {
        String nowhere = "absent_" + UUID.randomUUID().toString().replace("-", "");
        try {
            session.query(UserQuery.ofSql("DELETE FROM " + nowhere + " WHERE 1 = 0"), TextRows.Limit.SCREEN);
            return false;
        } catch (SQLException refusal) {
            if (ErrorCode.REFUSED.sqlState().equals(refusal.getSQLState())) {
                return true;
            }
            throw refusal;
        }
    }

    private static Diagnosis confirmed(ClientSession session, String setting) throws SQLException {
        String readOnly =
                String.valueOf(queryBesideRun(session, setting + " AS setting").get("setting"));
        return readOnly.matches("(?i)on|1")
                ? READ_ONLY.ok(GUARD_REFUSED + "Behind it, the server confirms that queries run read-only.")
                : READ_ONLY.failed(GUARD_REFUSED + "But the server says that queries do not run read-only."
                        + "\nConnect without any proxy that changes transactions, or use a login that can only read.");
    }

    private static Diagnosis unconfirmed(String protection) {
        return READ_ONLY.ok(
                GUARD_REFUSED + "Behind it, " + protection + ". Only a write could prove that, so it was not tried.");
    }

    private static Diagnosis privileges(ClientSession session, String columns, String verb, String remedy)
            throws SQLException {
        Map<String, String> row = queryBesideRun(session, columns);
        String who = "Generated SQL runs as " + row.get("login");
        return "0".equals(row.get("writable"))
                ? LOGIN.ok(who + ", who may " + verb + " no table.")
                : LOGIN.warning(who + ". Tables that this login may " + verb + ": " + row.get("writable")
                        + ".\nFor a defence that does not rest on nlsql, " + remedy + ", and set nlsql.reader.user.");
    }

    private static Map<String, String> queryBesideRun(ClientSession session, String columns) throws SQLException {
        String sql = "SELECT " + columns + " FROM (NLSQL RUN 'SELECT 1 AS n') probe";
        ClientResult result = requireNonNull(session.executePlainSql(sql).get(0).result());
        return result.rows().records().get(0);
    }
}
