package dev.nlsql.example.internal.client;

import dev.nlsql.driver.Answer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One result of plain SQL: either rows, or the number of rows that it changed. */
public record PlainSqlResult(@Nullable ClientResult result, int changed, List<String> warnings) {
    /** An ASK with no clause after it gives the rows of the model's SQL, which can then be analysed. */
    private static final Pattern BARE_ASK = Pattern.compile("(?i)\\s*ASK(?:\\s*(?:THEN\\s*)?'[^']*+')++\\s*");

    static List<PlainSqlResult> execute(Statement statement, String sql) throws SQLException {
        boolean hasRows = statement.execute(sql);
        List<String> warnings = new ArrayList<>();
        for (SQLWarning one = statement.getWarnings(); one != null; one = one.getNextWarning()) {
            warnings.add(String.valueOf(one.getMessage()));
        }
        List<PlainSqlResult> results = new ArrayList<>();
        while (hasRows || statement.getUpdateCount() >= 0) {
            List<String> own = results.isEmpty() ? warnings : List.of();
            results.add(
                    hasRows
                            ? new PlainSqlResult(result(statement.getResultSet(), sql), 0, own)
                            : new PlainSqlResult(null, statement.getUpdateCount(), own));
            hasRows = statement.getMoreResults();
        }
        return results;
    }

    private static ClientResult result(ResultSet rows, String sql) throws SQLException {
        AnswerDetails details = BARE_ASK.matcher(sql).matches()
                ? AnswerDetails.from(rows.unwrap(Answer.class))
                : AnswerDetails.forPlainSql(sql);
        return new ClientResult(null, "", readFirstRows(rows), details, null);
    }

    private static TextRows readFirstRows(ResultSet result) throws SQLException {
        TextRows rows = TextRows.read(result, TextRows.Limit.SCREEN, false);
        while (rows.cut() && result.next()) {
            // Where rows stream, a query that calls a function which writes has done only as much as was read.
        }
        return rows;
    }
}
