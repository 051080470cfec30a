package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.driver.Progress;
import dev.nlsql.driver.internal.command.CommandExecutor.Invocation;
import dev.nlsql.driver.internal.result.CommandResultSet;
import dev.nlsql.driver.internal.result.ResultOwner;
import dev.nlsql.driver.internal.syntax.Arguments;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The state of one execution of a command: its result, its warnings and its cancellation. Each execution has its own,
 * so that a late cancel cannot reach the next.
 *
 * <p>Any thread may cancel it, end it, and read or clear its warnings. Reading them never blocks.
 */
final class CommandState implements ResultOwner {
    private final StatementWrapper statement;
    private final FetchOptions fetch;
    private final Execution execution;
    private volatile boolean running = true;
    private volatile boolean ended;
    private volatile @Nullable Progress progress;
    private volatile @Nullable SQLWarning warnings;
    private volatile @Nullable CommandResultSet result;
    private boolean movedPast;

    /** Takes the statement's settings as they are now, and starts the clock. */
    CommandState(StatementWrapper statement) throws SQLException {
        if (statement.isClosed()) {
            throw ErrorCode.UNSUPPORTED.error("The statement is closed; create another.");
        }
        this.statement = statement;
        this.fetch = statement.fetch();
        int seconds = statement.getQueryTimeout();
        this.execution = new Execution(
                seconds > 0 ? Duration.ofSeconds(seconds) : statement.state.timeout(),
                message -> progress = new Progress(message));
    }

    Invocation newInvocation(Arguments arguments, boolean columnsOnly) {
        return new Invocation(arguments, fetch, columnsOnly, execution, this);
    }

    /** Makes the result the statement's current one, unless another thread has closed the statement meanwhile. */
    void setResult(CommandResultSet newResult) throws SQLException {
        result = newResult;
        if (ended) {
            newResult.discard();
            throw ErrorCode.CANCELLED.error("The statement was closed while it ran.");
        }
    }

    void markReturned() {
        running = false;
    }

    @Override
    public void warn(String message) {
        SQLWarning warning = new CommandWarning(message);
        SQLWarning first = warnings;
        if (first == null) {
            warnings = warning;
        } else {
            first.setNextWarning(warning);
        }
    }

    @Nullable
    ResultSet current() {
        return movedPast ? null : result;
    }

    /** Moves past the only result, as {@link Statement#getMoreResults(int)} does. */
    boolean nextResult(int current) throws SQLException {
        CommandResultSet result = this.result;
        boolean close =
                current == Statement.CLOSE_ALL_RESULTS || (current == Statement.CLOSE_CURRENT_RESULT && !movedPast);
        movedPast = true;
        if (result != null && close) {
            result.discard();
        }
        return false;
    }

    @Nullable
    SQLWarning warnings() {
        return running ? progress : warnings;
    }

    void clearWarnings() {
        progress = null;
        warnings = null;
    }

    /** Does nothing once all rows have arrived, since Metabase cancels after every query. */
    void cancel() {
        if (running || isStreaming()) {
            execution.cancel();
        }
    }

    private boolean isStreaming() {
        CommandResultSet result = this.result;
        return result != null && result.isStreaming();
    }

    /** Stops it if it is running, and closes its result. */
    void end() throws SQLException {
        ended = true;
        if (running) {
            execution.cancel();
        }
        CommandResultSet result = this.result;
        if (result != null) {
            result.discard();
        }
    }

    @Override
    public Statement statement() {
        return statement;
    }

    @Override
    public String typeName(JDBCType type) throws SQLException {
        return statement.state.typeName(type);
    }

    @Override
    public ResultSet wrapCursor(ResultSet cursor) {
        return new ResultSetWrapper(cursor, statement.connection, statement);
    }

    @Override
    public void resultClosed() throws SQLException {
        CommandResultSet result = this.result;
        if (!ended && result != null && result.isClosed() && statement.isCloseOnCompletion()) {
            statement.close();
        }
    }
}
