package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.function.FailableRunnable;
import org.jspecify.annotations.Nullable;

/** Keeps a warehouse from writing with JDBC alone: by its {@link WriteProtection}, and a last look at the text. */
record DeclaredReadOnlyStrategy(SqlLanguage language, WriteProtection protection, QueryDescriber describer)
        implements ReadOnlyStrategy {
    @Override
    public ReadOnlyTransaction begin(Connection connection) throws SQLException {
        return new Transaction(connection, protection.begin(connection));
    }

    @Override
    public ReadOnlyTransaction beginForMetadata(Connection connection) throws SQLException {
        return new Transaction(connection, protection.beginForMetadata(connection));
    }

    @Override
    public WarehouseLogin loginAs(WarehouseLogin login, String user, @Nullable String password) {
        return LoginCredentials.replace(login, user, password);
    }

    private final class Transaction implements ReadOnlyTransaction {
        private final Connection connection;
        private final FailableRunnable<SQLException> undo;
        private volatile @Nullable Statement describing;

        Transaction(Connection connection, FailableRunnable<SQLException> undo) {
            this.connection = connection;
            this.undo = undo;
        }

        @Override
        public Connection connection() {
            return connection;
        }

        @Override
        public void requireSafeQuery(String sql) throws SQLException {
            SingleQueryCheck.requireWithoutWrites(language, sql);
        }

        @Override
        public List<String> describe(String sql) throws SQLException {
            requireSafeQuery(sql);
            try {
                return describer.describe(sql, text -> {
                    PreparedStatement statement = connection.prepareStatement(text);
                    describing = statement;
                    return statement;
                });
            } finally {
                describing = null;
            }
        }

        @Override
        public Optional<String> withRowLimit(String sql, long rows) {
            return rows == 0 ? describer.withoutRows(sql) : Optional.empty();
        }

        @Override
        public void interrupt(@Nullable Statement running) throws SQLException {
            Statement own = describing;
            ReadOnlyTransaction.super.interrupt(own == null ? running : own);
        }

        @Override
        public int vendorFetchSize(int rows) {
            return protection.fetchSize(rows);
        }

        @Override
        public Map<String, String> sessionSettings() throws SQLException {
            Map<String, String> settings = new HashMap<>();
            Optional.ofNullable(connection.getCatalog()).ifPresent(name -> settings.put("catalog", name));
            Optional.ofNullable(connection.getSchema()).ifPresent(name -> settings.put("schema", name));
            return settings;
        }

        @Override
        public void applySessionSettings(Map<String, String> settings) throws SQLException {
            if (settings.containsKey("catalog") && !settings.get("catalog").equals(connection.getCatalog())) {
                connection.setCatalog(settings.get("catalog"));
            }
            if (settings.containsKey("schema")) {
                connection.setSchema(settings.get("schema"));
            }
        }

        @Override
        public void close() throws SQLException {
            if (!connection.isClosed()) {
                undo.run();
            }
        }
    }
}
