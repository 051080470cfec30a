package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.function.FailableFunction;

/** How a warehouse is made to analyse a query, and to name its columns, without reading a row. */
public interface QueryDescriber {
    /** For a driver whose {@link PreparedStatement#getMetaData} asks the server, and does not run the query. */
    QueryDescriber PREPARING = (sql, prepare) -> {
        try (PreparedStatement statement = prepare.apply(sql)) {
            return ReadOnlyTransaction.columnLabels(statement.getMetaData());
        }
    };

    /** {@code prepare} makes a statement that a cancel can stop. */
    List<String> describe(String sql, FailableFunction<String, PreparedStatement, SQLException> prepare)
            throws SQLException;

    /** Returns a query for the same columns and no rows, where that is the only way to learn them without a scan. */
    default Optional<String> withoutRows(String sql) {
        return Optional.empty();
    }

    /**
     * Runs the query, at {@code %s}, inside another that the warehouse answers without reading a row. A recursive CTE is
     * prepared instead, since some warehouses take it only at the top.
     */
    static QueryDescriber nestingIn(String template) {
        Pattern recursive = Pattern.compile("(?i)\\bWITH\\s+RECURSIVE\\b");
        return new QueryDescriber() {
            @Override
            public Optional<String> withoutRows(String sql) {
                return recursive.matcher(sql).find() ? Optional.empty() : Optional.of(template.formatted(sql + "\n"));
            }

            @Override
            public List<String> describe(String sql, FailableFunction<String, PreparedStatement, SQLException> prepare)
                    throws SQLException {
                Optional<String> nested = withoutRows(sql);
                if (nested.isEmpty()) {
                    return PREPARING.describe(sql, prepare);
                }
                try (PreparedStatement statement = prepare.apply(nested.get());
                        ResultSet empty = statement.executeQuery()) {
                    return ReadOnlyTransaction.columnLabels(empty.getMetaData());
                }
            }
        };
    }
}
