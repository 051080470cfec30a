package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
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

    /** Runs the query, at {@code %s}, inside another that the warehouse answers without reading a row. */
    static QueryDescriber nestingIn(String template) {
        return (sql, prepare) -> {
            try (PreparedStatement statement = prepare.apply(template.formatted(sql + "\n"));
                    ResultSet empty = statement.executeQuery()) {
                return ReadOnlyTransaction.columnLabels(empty.getMetaData());
            }
        };
    }
}
