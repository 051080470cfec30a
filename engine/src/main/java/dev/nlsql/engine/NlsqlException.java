package dev.nlsql.engine;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure of nlsql's own. What the warehouse raises on plain SQL is never wrapped in one. */
public final class NlsqlException extends SQLException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;
    private final String message;
    private final transient @Nullable Doubt doubt;

    NlsqlException(ErrorCode code, String message, @Nullable Doubt doubt) {
        super(message, code.sqlState(), code.number());
        this.code = code;
        this.message = message;
        this.doubt = doubt;
    }

    public ErrorCode code() {
        return code;
    }

    /** With {@code 38003}, the choices or the SQL held back. Empty otherwise, and where they would show a secret. */
    public Optional<Doubt> doubt() {
        return Optional.ofNullable(doubt);
    }

    @Override
    public String getMessage() {
        return message;
    }
}
