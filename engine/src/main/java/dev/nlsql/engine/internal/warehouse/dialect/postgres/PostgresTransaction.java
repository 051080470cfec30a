package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction.columnLabels;

import com.google.common.collect.MapMaker;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.SingleQueryCheck;
import dev.nlsql.engine.internal.warehouse.dialect.postgres.Pgjdbc.TransactionState;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A read-only transaction of our own or, inside the caller's, a read-only savepoint.
 *
 * <p>It is made with SQL alone, so the connection's autocommit, read-only and isolation flags are never touched. It
 * always ends in a rollback, which releases its locks, closes its cursor, and undoes its settings and what little a
 * read-only transaction may still change: temporary tables, large objects, notifications.
 *
 * <p>pgjdbc's autosave is off meanwhile. It would run each statement under a savepoint of its own, and releasing that
 * one makes the transaction writable again.
 */
final class PostgresTransaction implements ReadOnlyTransaction, ReadOnlyTransaction.CursorSyntax {
    private static final String SAVEPOINT = "nlsql_read_only";
    private static final String CURSOR = "nlsql_rows";
    private static final SqlLanguage LANGUAGE = new PostgresLanguage();

    private static final String READ_ONLY = "SET LOCAL transaction_read_only = on";

    /** Each comma of a row's text is widened to the 24 bytes that pgjdbc needs around a value. */
    private static final String BYTES_SO_FAR = "pg_catalog.sum(pg_catalog.octet_length(pg_catalog.replace("
            + "pg_catalog.concat(ROW(nlsql.*), ',,,'), ',', '" + " ".repeat(24)
            + "'))) OVER (ROWS UNBOUNDED PRECEDING)";

    /** Every row counts as more than this many bytes, so sums in this unit never tie. */
    private static final int SIZE_UNIT = 64;

    private static final long MAX_OID = 0xFFFF_FFFFL;

    /** The texts that were found to be one query, by identity. A cached question brings the same one each time. */
    private static final Set<String> SINGLE_QUERIES =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

    private final Connection connection;
    private final Pgjdbc driver;
    private final String autosave;
    private String undo = "";
    private boolean singleRoundTrip;

    private PostgresTransaction(Connection connection, Pgjdbc driver) throws SQLException {
        this.connection = connection;
        this.driver = driver;
        this.autosave = driver.autosave();
    }

    static ReadOnlyTransaction open(Connection connection, boolean oneQuery) throws SQLException {
        Pgjdbc driver = new Pgjdbc(connection);
        if (driver.transactionState() == TransactionState.FAILED) {
            throw ErrorCode.TRANSACTION_UNPROTECTED.error("An earlier statement failed and aborted this transaction."
                    + " Roll it back, or back to a savepoint, then run the statement again.");
        }
        PostgresTransaction transaction = new PostgresTransaction(connection, driver);
        try {
            transaction.begin(oneQuery);
            return transaction;
        } catch (SQLException | RuntimeException e) {
            try (transaction) {
                throw e;
            }
        }
    }

    private void begin(boolean oneQuery) throws SQLException {
        driver.setAutosave("NEVER");
        String strings = driver.hasStandardStrings() ? "" : "; SET LOCAL standard_conforming_strings = on";
        if (driver.transactionState() == TransactionState.OPEN) {
            JdbcCalls.execute(connection, "SAVEPOINT " + SAVEPOINT);
            undo = "ROLLBACK TO SAVEPOINT " + SAVEPOINT + "; RELEASE SAVEPOINT " + SAVEPOINT;
            JdbcCalls.execute(connection, READ_ONLY + strings);
        } else {
            undo = "ROLLBACK";
            singleRoundTrip = oneQuery && connection.getAutoCommit() && strings.isEmpty();
            if (!singleRoundTrip) {
                // With autocommit off, pgjdbc sends the BEGIN.
                JdbcCalls.execute(connection, (connection.getAutoCommit() ? "BEGIN READ ONLY" : READ_ONLY) + strings);
            }
        }
    }

    /** If the query fails, the server skips the rollback, and {@link #close} sends it. */
    @Override
    public Optional<String> singleRoundTripScript(String query) {
        return singleRoundTrip ? Optional.of("BEGIN READ ONLY;" + query + "\n;ROLLBACK") : Optional.empty();
    }

    /** One query cannot end the transaction. It has to be one both to the server and to pgjdbc, which splits scripts. */
    @Override
    public void requireSafeQuery(String sql) throws SQLException {
        if (!SINGLE_QUERIES.contains(sql)) {
            SingleQueryCheck.require(LANGUAGE, sql);
            SINGLE_QUERIES.add(sql);
        }
        if (sql.contains(";") && driver.splits(sql)) {
            throw SingleQueryCheck.refusal();
        }
    }

    @Override
    public List<String> describe(String sql) throws SQLException {
        if (driver.queryMode().equals("SIMPLE")) {
            return describeByQuery(connection.nativeSQL(sql));
        }
        requireSafeQuery(sql);
        // The comment keeps pgjdbc from sharing what the server holds for a statement of the caller's.
        try (PreparedStatement statement = connection.prepareStatement(sql + "\n-- nlsql")) {
            return columnLabels(driver.describe(statement));
        }
    }

    /**
     * The simple protocol has no describe, and pgjdbc would run the query in its place. A subquery that cannot be merged
     * ({@code OFFSET}) under a false condition is analysed, but neither planned nor run.
     */
    private List<String> describeByQuery(String sql) throws SQLException {
        requireSafeQuery(sql);
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            String empty = "SELECT * FROM (SELECT * FROM (" + sql + "\n) described OFFSET 0) unplanned WHERE false";
            return columnLabels(statement.executeQuery(empty).getMetaData());
        }
    }

    @Override
    public Optional<Set<String>> grantedColumns(String table) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("""
                SELECT attname FROM pg_catalog.pg_attribute
                WHERE attrelid OPERATOR(pg_catalog.=) CAST(? AS pg_catalog.text)::pg_catalog.regclass::pg_catalog.oid
                  AND attnum OPERATOR(pg_catalog.>) 0 AND pg_catalog.has_column_privilege(attrelid, attnum, 'SELECT')""")) {
            configureForSingleUse(statement);
            statement.setString(1, table);
            Set<String> granted = new HashSet<>();
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                granted.add(row.getString(1));
            }
            return Optional.of(granted);
        }
    }

    @Override
    public Connection connection() {
        return connection;
    }

    /**
     * A statement that is prepared on the server fails with 0A000 once its columns have changed, and pgjdbc does not
     * prepare it again within a transaction. Behind a pooler it may not exist at all.
     */
    @Override
    public void configureForSingleUse(PreparedStatement statement) throws SQLException {
        driver.keepUnnamed(statement);
    }

    @Override
    public Optional<CursorSyntax> cursorSyntax() {
        return Optional.of(this);
    }

    /** The protocol has a row limit of its own, but a query that runs under it gets no parallel workers. */
    @Override
    public Optional<String> withRowLimit(String sql, long rows) {
        return Optional.of("SELECT * FROM (" + sql + "\n) nlsql LIMIT " + rows);
    }

    /** The setting makes the server plan the query as it would without a cursor. */
    @Override
    public String declare(String sql) {
        return "SET LOCAL cursor_tuple_fraction = 1; DECLARE " + CURSOR + " NO SCROLL CURSOR FOR " + sql;
    }

    @Override
    public String fetch(long rows) {
        return "FETCH FORWARD " + Math.min(rows, Integer.MAX_VALUE) + " FROM " + CURSOR;
    }

    /**
     * A cursor gets no parallel workers, and without one pgjdbc reads all that it is sent. So the server adds the rows'
     * sizes up, in the one clause that adds no column. The sum only grows, so sorting by it keeps the order.
     *
     * <p>The sum is offset so that it overflows an OID at the limit. A {@code CASE} could raise an error in our own
     * words, but needs the sum more than once, and the server takes as long to analyse that as to run a small query.
     */
    @Override
    public String withSizeLimit(String sql, long rows, long bytes) {
        return "SELECT * FROM (" + withRowLimit(sql, rows).orElseThrow() + ") nlsql"
                + " ORDER BY /* fails if too large to hold */ pg_catalog.oid(pg_catalog.int8pl(pg_catalog.int84div("
                + BYTES_SO_FAR + ", " + SIZE_UNIT + "), " + Math.max(0, MAX_OID - bytes / SIZE_UNIT) + "))";
    }

    /** The message is "OID out of range", in the server's language. */
    @Override
    public boolean isTooLarge(SQLException failure) {
        return "22003".equals(failure.getSQLState())
                && String.valueOf(failure.getMessage()).lines().limit(1).anyMatch(line -> line.contains("OID"));
    }

    /** The search path is the effective one, since {@code "$user"} would mean another schema to another login. */
    @Override
    public Map<String, String> sessionSettings() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("""
                        SELECT pg_catalog.current_setting('TimeZone'), pg_catalog.array_to_string(ARRAY(
                            SELECT pg_catalog.quote_ident(name)
                            FROM pg_catalog.unnest(pg_catalog.current_schemas(false)) name), ', ')""")) {
            row.next();
            return Map.of("TimeZone", row.getString(1), "search_path", row.getString(2));
        }
    }

    @Override
    public void applySessionSettings(Map<String, String> settings) throws SQLException {
        for (Map.Entry<String, String> setting : settings.entrySet()) {
            try (PreparedStatement statement =
                    connection.prepareStatement("SELECT pg_catalog.set_config(?, ?, true)")) {
                configureForSingleUse(statement);
                statement.setString(1, setting.getKey());
                statement.setString(2, setting.getValue());
                statement.execute();
            }
        }
    }

    @Override
    public void interrupt(@Nullable Statement running) throws SQLException {
        driver.cancelQuery();
    }

    @Override
    public void close() throws SQLException {
        try {
            rollBack();
        } catch (SQLException e) {
            // A proxy may pass a cancel request on after it has acknowledged it.
            if (!"57014".equals(e.getSQLState())) {
                throw e;
            }
            rollBack();
        } finally {
            driver.setAutosave(autosave);
        }
    }

    private void rollBack() throws SQLException {
        if (!undo.isEmpty() && driver.transactionState() != TransactionState.IDLE) {
            JdbcCalls.execute(connection, undo);
        }
    }
}
