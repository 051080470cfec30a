package dev.nlsql.driver.internal.jdbc;

import java.sql.SQLWarning;

/** A warning with no stack trace, which is slow to record, and which sqlline would print under every answer. */
final class CommandWarning extends SQLWarning {
    private static final long serialVersionUID = 1;

    CommandWarning(String message) {
        super(message, "01000");
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    @Override
    @SuppressWarnings("OverrideThrowableToString") // Users print warnings, and this class is internal.
    public String toString() {
        return SQLWarning.class.getName() + ": " + getMessage();
    }
}
