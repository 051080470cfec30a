package dev.nlsql.example.internal.client;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the results of plain SQL: rows, or else how many it changed. */
public record Plain(@Nullable Result result, int changed, List<String> warnings) {
    static List<Plain> execute(Statement statement, String sql) throws SQLException {
        boolean hasRows = statement.execute(sql);
        List<String> warnings = new ArrayList<>();
        for (SQLWarning one = statement.getWarnings(); one != null; one = one.getNextWarning()) {
            warnings.add(String.valueOf(one.getMessage()));
        }
        List<Plain> results = new ArrayList<>();
        while (hasRows || statement.getUpdateCount() >= 0) {
            List<String> own = results.isEmpty() ? warnings : List.of();
            results.add(
                    hasRows
                            ? new Plain(
                                    new Result(null, "", start(statement.getResultSet()), Details.ofPlain(sql)), 0, own)
                            : new Plain(null, statement.getUpdateCount(), own));
            hasRows = statement.getMoreResults();
        }
        return results;
    }

    private static Rows start(ResultSet result) throws SQLException {
        Rows rows = Rows.read(result, Rows.Limit.SCREEN);
        while (rows.cut() && result.next()) {
            // Where rows stream, a query that calls a function which writes has done only as much as was read.
        }
        return rows;
    }
}
