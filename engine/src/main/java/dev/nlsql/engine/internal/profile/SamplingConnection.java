package dev.nlsql.engine.internal.profile;

import dev.nlsql.engine.internal.dialect.Dialect;
import dev.nlsql.engine.internal.run.Connecting;
import dev.nlsql.engine.internal.run.Login;
import dev.nlsql.engine.internal.run.Warehouse;
import dev.nlsql.engine.internal.run.Work;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The one connection that a round of sampling uses: the caller's if it was lent, or else its own, opened at first need.
 * Each call has a wall, and so locks, of its own.
 */
final class SamplingConnection implements AutoCloseable {
    /** The longest that a user's DDL may have to wait for us. */
    private static final Duration LONGEST_CALL = Duration.ofSeconds(5);

    private final Login login;
    private final String role;
    private final Dialect dialect;
    private final @Nullable Warehouse lent;
    private @Nullable Connection own;

    SamplingConnection(Login login, String role, Dialect dialect, @Nullable Warehouse lent) {
        this.login = login;
        this.role = role;
        this.dialect = dialect;
        this.lent = lent;
    }

    /** Throws if the login fails. */
    void open(Execution round) throws SQLException {
        if (lent == null) {
            own(round);
        }
    }

    private Connection own(Execution round) throws SQLException {
        if (own == null || own.isClosed()) {
            own = Connecting.to(login, round);
        }
        return own;
    }

    <T> T call(Execution round, Work<T> work) throws SQLException {
        Work<T> restrained = scope -> {
            dialect.sampler().restrain(scope, role, LONGEST_CALL);
            return work.in(scope);
        };
        open(round);
        Execution call = new Execution(LONGEST_CALL, progress -> {});
        try (Execution.Registration stop = round.onStop(call::cancel)) {
            return lent == null
                    ? Warehouse.read(own(round), dialect.wall(), call, restrained)
                    : lent.read(call, restrained);
        } catch (SQLException e) {
            if ("57014".equals(e.getSQLState())) {
                throw new SQLTimeoutException("reading it took over " + LONGEST_CALL.toSeconds() + " s.", "57014", e);
            }
            throw e;
        }
    }

    @Override
    public void close() throws SQLException {
        if (own != null) {
            own.close();
        }
    }
}
