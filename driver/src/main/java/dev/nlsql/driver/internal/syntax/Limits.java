package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;

/** The bounds of a statement that is or holds a command. Plain SQL has none. */
public final class Limits {
    /** Of the statement, and of its texts with their parameters filled in. */
    public static final int CHARACTERS = 1_000_000;

    static final int PARAMETERS = 65_535;
    static final int COMMANDS = 100;

    /** Of the brackets in the SQL around a command. */
    static final int DEPTH = 200;

    private Limits() {}

    static NlsqlException tooLong(String sql) {
        return over("The statement has " + sql.length() + " characters", CHARACTERS, "shorten it");
    }

    static NlsqlException textTooLong() {
        return over("The statement's parameters make its text too long", CHARACTERS, "bind fewer characters");
    }

    static NlsqlException tooManyParameters() {
        return over("The statement has too many parameters", PARAMETERS, "bind fewer");
    }

    static NlsqlException tooManyCommands() {
        return over("The query nests too many ASK and NLSQL statements", COMMANDS, "split it");
    }

    static NlsqlException tooDeep() {
        return over("The SQL around ASK or NLSQL nests its brackets too deeply", DEPTH, "write it flatter");
    }

    private static NlsqlException over(String problem, int limit, String next) {
        return ErrorCode.LIMIT_EXCEEDED.error(problem + ", and the limit is " + limit + "; " + next + ".");
    }
}
