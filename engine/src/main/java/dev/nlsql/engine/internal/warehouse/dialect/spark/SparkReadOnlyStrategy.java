package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.LoginCredentials;
import dev.nlsql.engine.internal.warehouse.dialect.common.SingleQueryCheck;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Spark has no read-only transaction. A query cannot write a table, but a function can run any code, so the guard and
 * the login's own rights are all that there is.
 */
record SparkReadOnlyStrategy(SqlLanguage language) implements ReadOnlyStrategy {
    /** A limit and an offset must add up to an int, and so large a one would spare the server nothing. */
    private static final int MAX_LIMIT = 100_000_000;

    /** Only Databricks has transactions, and no savepoint to keep a query that fails from spoiling one. */
    @Override
    public ReadOnlyTransaction begin(Connection connection) throws SQLException {
        WriteProtection.AUTOCOMMIT_ONLY.begin(connection);
        return beginForMetadata(connection);
    }

    @Override
    public ReadOnlyTransaction beginForMetadata(Connection connection) {
        return new Transaction(connection);
    }

    @Override
    public WarehouseLogin loginAs(WarehouseLogin login, String user, @Nullable String password) {
        return LoginCredentials.replace(login, user, password);
    }

    private final class Transaction implements ReadOnlyTransaction {
        private final Connection connection;
        private volatile @Nullable Statement describing;

        Transaction(Connection connection) {
            this.connection = connection;
        }

        @Override
        public Connection connection() {
            return connection;
        }

        @Override
        public void requireSafeQuery(String sql) throws SQLException {
            SingleQueryCheck.requireWithoutWrites(language, sql);
        }

        /** Hive's driver cannot describe a prepared statement, and would take the query's text apart. */
        @Override
        public List<String> describe(String sql) throws SQLException {
            requireSafeQuery(sql);
            try (Statement statement = connection.createStatement()) {
                describing = statement;
                List<String> labels = new ArrayList<>();
                for (ResultSet row = statement.executeQuery("DESCRIBE QUERY " + sql); row.next(); ) {
                    labels.add(row.getString(1));
                }
                return labels;
            } finally {
                describing = null;
            }
        }

        /** The server collects a whole result in its memory, whatever the driver's own limit is. */
        @Override
        public Optional<String> withRowLimit(String sql, long rows) {
            return rows > MAX_LIMIT ? Optional.empty() : Optional.of("(" + sql + "\n) LIMIT " + rows);
        }

        @Override
        public BoundSql asSent(BoundSql query) throws SQLException {
            return query.isPrepared() ? new BoundSql(InlinedParameters.inline(query, language)) : query;
        }

        @Override
        public void interrupt(@Nullable Statement running) throws SQLException {
            Statement own = describing;
            ReadOnlyTransaction.super.interrupt(own == null ? running : own);
        }

        /** Hive's driver knows of no catalogs. */
        @Override
        public Map<String, String> sessionSettings() throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(
                            "SELECT current_catalog(), current_database(), current_timezone()")) {
                row.next();
                String schema = row.getString(2).isEmpty() ? "" : "." + language.quote(row.getString(2));
                return Map.of(
                        "USE",
                        language.quote(row.getString(1)) + schema,
                        "SET TIME ZONE",
                        language.literal(row.getString(3)));
            }
        }

        @Override
        public void applySessionSettings(Map<String, String> settings) throws SQLException {
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                JdbcCalls.execute(connection, setting.getKey() + " " + setting.getValue());
            }
        }

        @Override
        public void close() {}
    }
}
