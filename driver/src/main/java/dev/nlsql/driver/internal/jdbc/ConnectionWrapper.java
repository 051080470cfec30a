package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.driver.internal.command.ConnectionState;
import dev.nlsql.driver.internal.syntax.Command;
import dev.nlsql.driver.internal.syntax.Flavor;
import dev.nlsql.driver.internal.syntax.NestedQuery;
import dev.nlsql.driver.internal.syntax.ParsedStatement;
import dev.nlsql.engine.ErrorCode;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A connection that also understands nlsql's statements. Preparing one only parses it. A plain statement of the
 * vendor's holds its settings, and its results are read-only whatever concurrency was asked for.
 */
public final class ConnectionWrapper extends ForwardingConnection {
    private final Connection vendor;
    private volatile @Nullable Flavor flavor;

    public ConnectionWrapper(Connection vendor, ConnectionState state) {
        super(vendor, state);
        this.vendor = vendor;
    }

    @Override
    Statement wrap(Statement statement) {
        return new StatementWrapper(statement, this);
    }

    @Override
    PreparedStatement wrap(PreparedStatement statement) {
        return new PreparedStatementWrapper(statement, this);
    }

    @Override
    CallableStatement wrap(CallableStatement statement) {
        return new CallableStatementWrapper(statement, this);
    }

    @Override
    DatabaseMetaData wrap(DatabaseMetaData metadata) {
        return new DatabaseMetaDataWrapper(metadata, this);
    }

    /** Returns whether the statement is or holds a command. Most plain SQL is recognised without being parsed. */
    boolean containsCommand(String sql, boolean prepared) throws SQLException {
        return Command.startsIn(sql)
                || (NestedQuery.mayBeIn(sql) && NestedQuery.parse(sql, flavor(), prepared) != null);
    }

    /** Parses a statement for which {@link #containsCommand} is true. */
    ParsedStatement parse(String sql, boolean prepared) throws SQLException {
        return Command.startsIn(sql)
                ? Command.parse(sql)
                : Objects.requireNonNull(NestedQuery.parse(sql, flavor(), prepared));
    }

    private Flavor flavor() throws SQLException {
        Flavor known = flavor;
        if (known == null) {
            known = Flavor.of(vendor.getMetaData().getDatabaseProductName(), state.namedDialect());
            flavor = known;
        }
        return known;
    }

    private String requirePlainSql(String sql) throws SQLException {
        if (containsCommand(sql, true)) {
            throw ErrorCode.UNSUPPORTED.error(
                    "ASK and NLSQL statements are not procedure calls; use prepareStatement.");
        }
        return sql;
    }

    private PreparedStatement prepareCommand(String sql) throws SQLException {
        return prepareCommand(sql, ResultSet.TYPE_FORWARD_ONLY);
    }

    private PreparedStatement prepareCommand(String sql, int type) throws SQLException {
        return withResultSetType(new PreparedCommand(sql, parse(sql, true), vendor.createStatement(), this), type);
    }

    private static <T extends Statement> T withResultSetType(T statement, int type) {
        if (statement instanceof FetchingStatement ours) {
            ours.setResultSetType(type);
        }
        return statement;
    }

    @Override
    public Statement createStatement(int type, int concurrency) throws SQLException {
        return withResultSetType(super.createStatement(type, concurrency), type);
    }

    @Override
    public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
        return withResultSetType(super.createStatement(type, concurrency, holdability), type);
    }

    @Override
    public PreparedStatement prepareStatement(String sql) throws SQLException {
        return containsCommand(sql, true) ? prepareCommand(sql) : super.prepareStatement(sql);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int generatedKeys) throws SQLException {
        return containsCommand(sql, true) ? prepareCommand(sql) : super.prepareStatement(sql, generatedKeys);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int[] keyIndexes) throws SQLException {
        return containsCommand(sql, true) ? prepareCommand(sql) : super.prepareStatement(sql, keyIndexes);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, String[] keyNames) throws SQLException {
        return containsCommand(sql, true) ? prepareCommand(sql) : super.prepareStatement(sql, keyNames);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency) throws SQLException {
        return containsCommand(sql, true) ? prepareCommand(sql, type) : super.prepareStatement(sql, type, concurrency);
    }

    @Override
    public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
            throws SQLException {
        return containsCommand(sql, true)
                ? prepareCommand(sql, type)
                : super.prepareStatement(sql, type, concurrency, holdability);
    }

    @Override
    public CallableStatement prepareCall(String sql) throws SQLException {
        return super.prepareCall(requirePlainSql(sql));
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
        return super.prepareCall(requirePlainSql(sql), type, concurrency);
    }

    @Override
    public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability) throws SQLException {
        return super.prepareCall(requirePlainSql(sql), type, concurrency, holdability);
    }

    @Override
    public void close() throws SQLException {
        try {
            state.close();
        } finally {
            super.close();
        }
    }

    @Override
    public void abort(Executor executor) throws SQLException {
        super.abort(executor);
        executor.execute(state::close);
    }
}
