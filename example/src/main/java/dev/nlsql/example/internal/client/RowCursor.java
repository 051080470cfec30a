package dev.nlsql.example.internal.client;

import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows as {@link TextRows} has them, one at a time. */
public record RowCursor(List<TextRows.Column> columns, Source source) {
    public interface Source {
        @Nullable
        List<@Nullable String> next() throws SQLException;
    }

    /** Returns null after the last row. */
    public @Nullable List<@Nullable String> next() throws SQLException {
        return source.next();
    }
}
