package dev.nlsql.engine.internal.warehouse.dialect.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads the longer queries on a warehouse's system tables from resource files, and reads their results. */
public final class MetadataQueries {
    private MetadataQueries() {}

    /** Maps the first column to the second, without the rows in which the second is null or empty. */
    public static Map<String, String> toMap(ResultSet rows) throws SQLException {
        Map<String, String> pairs = new HashMap<>();
        while (rows.next()) {
            String value = rows.getString(2);
            if (value != null && !value.isEmpty()) {
                pairs.put(rows.getString(1), value);
            }
        }
        return pairs;
    }

    /** Returns the first column, without its nulls. */
    public static List<String> toList(ResultSet rows) throws SQLException {
        List<String> texts = new ArrayList<>();
        while (rows.next()) {
            Optional.ofNullable(rows.getString(1)).ifPresent(texts::add);
        }
        return texts;
    }

    /** Runs a query for one text about a table, whose schema and name are its two parameters. */
    public static Optional<String> findText(ReadOnlySession session, String sql, TableName table) throws SQLException {
        ResultSet row = session.query(BoundSql.withStrings(sql, table.schema(), table.name()));
        return row.next() ? Optional.ofNullable(row.getString(1)) : Optional.empty();
    }

    public static String load(Class<?> owner, String name) {
        try {
            return Resources.toString(Resources.getResource(owner, name + ".sql"), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
