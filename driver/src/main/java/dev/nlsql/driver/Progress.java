package dev.nlsql.driver;

import java.sql.SQLWarning;

/**
 * What a statement is doing now, such as asking the model. While it executes, {@code Statement.getWarnings()} gives
 * another thread the latest one, without waiting. None is left once the execution has ended.
 */
public final class Progress extends SQLWarning {
    private static final long serialVersionUID = 1;

    public Progress(String message) {
        super(message, "01000");
    }

    /** It has no stack trace, which would take longer to record than the step that it reports. */
    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }
}
