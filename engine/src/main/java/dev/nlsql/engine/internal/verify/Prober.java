package dev.nlsql.engine.internal.verify;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.Optional;

/** Runs small read-only queries on the data, as the caller and within the scope. */
public interface Prober {
    /** At most so many of a probe's rows are read. */
    int MAX_ROWS = 100;

    /** Empty if the probe could not be run, failed or took too long. That proves nothing. It may say {@code LIMIT} anywhere. */
    Optional<Grid> probe(String sql) throws SQLException;

    /** The query that defines a view, if it can be read. It may name what is outside the scope, so never show it. */
    default Optional<String> viewDefinition(TableName view) throws SQLException {
        return Optional.empty();
    }

    /** Whether the probe has a row; empty as for {@link #probe}. */
    default Optional<Boolean> hasRow(String sql) throws SQLException {
        return probe(sql).map(result -> !result.rows().isEmpty());
    }
}
