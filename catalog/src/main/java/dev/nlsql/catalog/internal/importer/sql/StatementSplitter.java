package dev.nlsql.catalog.internal.importer.sql;

import java.sql.SQLException;
import java.util.regex.Pattern;

/**
 * Splits text into statements without their comments, as it arrives line by line.
 *
 * <p>People leave out semicolons, write titles between queries, and have logs that end in the middle of a string. So a
 * statement also ends where a line plainly starts another, and one that is broken does not take the rest with it.
 * Dollar quotes are not recognised, so the queries in a function's body count as statements.
 */
public final class StatementSplitter {
    /** A longer statement is cut here, and so cannot be parsed. */
    public static final int MAX_LENGTH = 200_000;

    private static final Pattern STARTS_STATEMENT = Pattern.compile(
            "(?i)(select|create|insert\\s+into|delete\\s+from|update\\s+\\S+\\s+set|with\\s+(recursive|\\S+\\s+as))\\b");
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?is)\\s*(go|/|```\\w*|\\\\.*|#.*)\\s*");
    private static final Pattern SELECT = Pattern.compile("(?i)select\\b");
    private static final Pattern AWAITS_QUERY =
            Pattern.compile("(?is).*\\b(union|all|distinct|except|intersect|minus)\\s*");
    private static final Pattern LEADS_TO_QUERY =
            Pattern.compile("(?is)(with|create|insert|explain|declare|prepare|replace|merge)\\b");
    private static final Pattern COPY_WITH_ROWS = Pattern.compile("(?is)copy\\b.*\\bfrom\\s+stdin\\b.*");

    private final boolean backslashEscapes;
    private final Sink sink;
    private final StringBuilder statement = new StringBuilder();
    private long firstLine;
    private char quote;
    private int depth;
    private boolean inComment;
    private boolean inCopiedRows;
    private boolean hasSelect;
    private boolean afterSemicolon;

    /** Takes each statement, with the line on which it starts. */
    public interface Sink {
        void accept(String statement, long line) throws SQLException;
    }

    StatementSplitter(boolean backslashEscapes, Sink sink) {
        this.backslashEscapes = backslashEscapes;
        this.sink = sink;
    }

    public static void split(String text, boolean backslashEscapes, Sink sink) throws SQLException {
        StatementSplitter splitter = new StatementSplitter(backslashEscapes, sink);
        splitter.addWhole(text, 1);
    }

    /** Takes a text whose last statement ends with it. */
    void addWhole(String text, long number) throws SQLException {
        for (String line : text.lines().toList()) {
            addLine(line + "\n", number);
        }
        finish();
    }

    /** Takes a line with its line break, or a part of a very long one. */
    void addLine(String line, long number) throws SQLException {
        if (inCopiedRows) {
            inCopiedRows = !line.startsWith("\\.");
            return;
        }
        if (!inComment && quote == 0 && SEPARATOR_LINE.matcher(line).matches()) {
            if (!line.stripLeading().startsWith("#") && depth == 0) {
                endStatement();
            }
            return;
        }
        if (!inComment && !statement.isEmpty() && STARTS_STATEMENT.matcher(line).lookingAt() && cannotGoOn()) {
            endStatement();
        }
        for (int at = 0; at < line.length(); at++) {
            at = addCharacter(line, at, number);
        }
        afterSemicolon = line.isBlank() ? afterSemicolon : line.stripTrailing().endsWith(";");
    }

    /** Whether a query on the next line would be no part of this statement. */
    private boolean cannotGoOn() {
        if (afterSemicolon) {
            return true;
        }
        if (depth > 0) {
            return false;
        }
        return hasSelect
                ? !AWAITS_QUERY
                        .matcher(statement.substring(Math.max(0, statement.length() - 200)))
                        .matches()
                : !LEADS_TO_QUERY.matcher(statement).lookingAt() && statement.charAt(0) != '(';
    }

    /** Returns the position of the last character that it has used. */
    private int addCharacter(String line, int at, long number) throws SQLException {
        char c = line.charAt(at);
        if (inComment) {
            inComment = !line.startsWith("*/", at);
            return inComment ? at : at + 1;
        }
        if (quote != 0) {
            append(c, number);
            if (c == '\\' && backslashEscapes && at + 1 < line.length()) {
                append(line.charAt(++at), number);
            } else if (c == quote) {
                quote = 0;
            }
        } else if (line.startsWith("--", at)) {
            append('\n', number);
            return line.length();
        } else if (line.startsWith("/*", at)) {
            append(' ', number);
            inComment = true;
            at++;
        } else if (c == ';') {
            endStatement();
        } else {
            quote = c == '\'' || c == '"' || c == '`' ? c : 0;
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            hasSelect |= depth == 0
                    && line.regionMatches(true, at, "select", 0, 6)
                    && SELECT.matcher(line).region(at, line.length()).lookingAt();
            // Editors and web pages leave no-break spaces, and joined files have byte-order marks inside.
            append(Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B' ? ' ' : c, number);
        }
        return at;
    }

    private void append(char c, long number) {
        if (statement.isEmpty()) {
            firstLine = number;
        }
        if (statement.length() < MAX_LENGTH && !(statement.isEmpty() && Character.isWhitespace(c))) {
            statement.append(c);
        }
    }

    /** Ends the statement, and any comment that is still open. */
    void finish() throws SQLException {
        endStatement();
        inComment = false;
        inCopiedRows = false;
    }

    private void endStatement() throws SQLException {
        String text = statement.toString().strip();
        statement.setLength(0);
        quote = 0;
        depth = 0;
        hasSelect = false;
        inCopiedRows = COPY_WITH_ROWS.matcher(text).matches();
        if (!text.isEmpty()) {
            sink.accept(text, firstLine);
        }
    }
}
