package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.driver.internal.result.CommandResultMetaData;
import dev.nlsql.driver.internal.syntax.Command;
import dev.nlsql.driver.internal.syntax.ParsedStatement;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** A prepared statement of nlsql's. Nothing reaches the model or the warehouse until it is executed or described. */
public final class PreparedCommand extends BindingStatement {
    private final String sql;
    private final ParsedStatement parsed;
    private final BoundParameters parameters;
    private @Nullable ResultSetMetaData described;

    PreparedCommand(String sql, ParsedStatement parsed, Statement vendor, ConnectionWrapper connection) {
        super(vendor, connection);
        this.sql = sql;
        this.parsed = parsed;
        this.parameters = new BoundParameters(parsed);
    }

    /** Every method that takes SQL asks this first, and JDBC forbids them all on a prepared statement. */
    @Override
    boolean isCommand(String sql) throws SQLException {
        throw ErrorCode.UNSUPPORTED.error(
                "A PreparedStatement runs only the SQL that it was prepared with; call executeQuery() with no argument.");
    }

    @Override
    void bind(int index, @Nullable Object value, @Nullable Calendar zone, BoundSql.Argument setter)
            throws SQLException {
        described = null;
        parameters.set(index, value, zone, setter);
    }

    @Override
    public void clearParameters() {
        described = null;
        parameters.clear();
    }

    @Override
    public ParameterMetaData getParameterMetaData() throws SQLException {
        return new CommandParameterMetaData(parameters, state);
    }

    @Override
    public int getResultSetType() {
        return cursorType();
    }

    /**
     * With no result open, this translates the questions and runs nothing. It is null, as JDBC allows, while a
     * parameter of a text is not set, and for a statement that changes something.
     */
    @Override
    public @Nullable ResultSetMetaData getMetaData() throws SQLException {
        ResultSet result = hasRunCommand() ? getResultSet() : null;
        if (result != null && !result.isClosed()) {
            return result.getMetaData();
        }
        boolean changes = parsed instanceof Command command && !command.kind().isReadOnly();
        if (described == null && !changes && parameters.textsAreSet()) {
            CommandState latest = beginCommand();
            ResultSet empty = runCommand(latest, parsed, parameters::getOrNull, true);
            try {
                described = CommandResultMetaData.copyOf(empty.getMetaData());
            } finally {
                latest.nextResult(CLOSE_ALL_RESULTS);
            }
        }
        return described;
    }

    @Override
    public ResultSet executeQuery() throws SQLException {
        return runCommand(beginCommand(), parsed, parameters, false);
    }

    @Override
    public boolean execute() throws SQLException {
        executeQuery();
        return true;
    }

    @Override
    public int executeUpdate() throws SQLException {
        throw notAnUpdate();
    }

    @Override
    public long executeLargeUpdate() throws SQLException {
        throw notAnUpdate();
    }

    @Override
    public void addBatch() throws SQLException {
        throw notAnUpdate();
    }

    /** Logs and tracers take this for the statement's text. It has no values, which may be private. */
    @Override
    public String toString() {
        return sql;
    }
}
