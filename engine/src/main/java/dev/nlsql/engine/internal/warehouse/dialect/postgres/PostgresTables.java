package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.sql;
import static dev.nlsql.engine.internal.warehouse.dialect.postgres.PostgresQueries.stringList;
import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Keys;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables as one scan read them. Columns are most of the work, so an unchanged table reuses the last scan's. */
final class PostgresTables {
    private final Map<Long, TableParts> tables = new LinkedHashMap<>();

    /** One version of a table's columns, by their numbers. */
    private record Columns(String version, Map<Integer, Column> byNumber, Set<String> customTypes) {}

    /** A table while its parts arrive. */
    private record TableParts(
            Table header,
            List<String> parents,
            Columns columns,
            List<String> primary,
            List<List<String>> unique,
            List<ForeignKey> foreign) {
        TableParts(Table header, List<String> parents, Columns columns) {
            this(header, parents, columns, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        }
        /** {@code numbers} are separated by commas. */
        List<String> names(String numbers) {
            List<String> names = new ArrayList<>();
            for (String number : numbers.split(",", -1)) {
                Column column = columns.byNumber().get(Integer.valueOf(number));
                if (column != null) {
                    names.add(column.name());
                }
            }
            return List.copyOf(names);
        }
    }

    /** {@code earlier} must have had the same role, search path, types and memberships. */
    PostgresTables(ReadOnlySession session, List<String> searchPath, @Nullable PostgresTables earlier)
            throws SQLException {
        String changed = readTables(session.query(sql("tables")), earlier == null ? Map.of() : earlier.tables);
        readColumns(session.query(sql("columns").formatted(changed)), searchPath);
        readKeys(session.query(sql("keys")));
        tables.values().forEach(this::copyKeysToParents);
    }

    DatabaseSchema catalog() {
        return new DatabaseSchema(tables.values().stream().map(this::toTable).toList());
    }

    /** The column types that are, or may hold, an extension's type. */
    Set<String> customTypes() {
        return tables.values().stream()
                .flatMap(table -> table.columns().customTypes().stream())
                .collect(Collectors.toSet());
    }

    /** Returns the ids of the tables whose columns have to be read, separated by commas. */
    private String readTables(ResultSet row, Map<Long, TableParts> earlier) throws SQLException {
        StringJoiner changed = new StringJoiner(",");
        while (row.next()) {
            long id = row.getLong("id");
            Table header = new Table(
                    new TableName(row.getString("schema"), row.getString("name")),
                    Table.Kind.valueOf(row.getString("kind")),
                    row.getString("comment"),
                    List.of(),
                    Keys.NONE,
                    row.getBoolean("system"),
                    row.getBoolean("row_security"),
                    List.of(),
                    id);
            Columns columns = new Columns(row.getString("version"), new LinkedHashMap<>(), new HashSet<>());
            TableParts known = earlier.get(id);
            if (known != null && known.columns().version().equals(columns.version())) {
                columns = known.columns();
            } else {
                changed.add(Long.toString(id));
            }
            tables.put(id, new TableParts(header, stringList(row, "parents"), columns));
        }
        return changed.toString();
    }

    private void readColumns(ResultSet row, List<String> searchPath) throws SQLException {
        Map<String, String> types = new HashMap<>();
        while (row.next()) {
            String type = types.computeIfAbsent(row.getString("type"), name -> withoutPathSchema(name, searchPath));
            Column column = new Column(
                    row.getString("name"),
                    type,
                    row.getBoolean("nullable"),
                    row.getString("comment"),
                    stringList(row, "labels"),
                    row.getBoolean("readable"));
            int number = row.getInt("number");
            boolean custom = row.getBoolean("custom");
            for (String id : stringList(row, "table_ids")) {
                Columns columns = requireNonNull(tables.get(Long.valueOf(id))).columns();
                columns.byNumber().put(number, column);
                if (custom) {
                    columns.customTypes().add(type);
                }
            }
        }
    }

    /** The scan's own search path makes the server spell out every user type's schema. */
    private static String withoutPathSchema(String type, List<String> searchPath) {
        int dot = type.indexOf('.');
        return dot > 0 && searchPath.contains(type.substring(0, dot)) ? type.substring(dot + 1) : type;
    }

    private void readKeys(ResultSet row) throws SQLException {
        while (row.next()) {
            TableParts table = tables.get(row.getLong("table_id"));
            TableParts target = tables.get(row.getLong("target_id"));
            if (table == null) {
                continue;
            }
            List<String> columns = table.names(row.getString("columns"));
            if (target != null) {
                List<String> targetColumns = target.names(row.getString("target_columns"));
                // The two can differ only if a table is altered between the scan's queries.
                if (columns.size() == targetColumns.size() && !columns.isEmpty()) {
                    TableName name = target.header().name();
                    table.foreign().add(new ForeignKey(columns, name, targetColumns, ForeignKey.Origin.DECLARED));
                }
            } else if (row.getBoolean("is_primary")) {
                table.primary().addAll(columns);
            } else if (row.getLong("target_id") == 0) {
                table.unique().add(columns);
            }
        }
    }

    /** Older schemas declare a foreign key on each partition, and none on the table that queries name. */
    private void copyKeysToParents(TableParts partition) {
        if (partition.header().kind() == Table.Kind.PARTITION) {
            for (TableParts parent : parents(partition)) {
                List<ForeignKey> known = List.copyOf(parent.foreign());
                partition.foreign().stream().filter(key -> !known.contains(key)).forEach(parent.foreign()::add);
                copyKeysToParents(parent);
            }
        }
    }

    private List<TableParts> parents(TableParts table) {
        return table.parents().stream()
                .flatMap(id -> Stream.ofNullable(tables.get(Long.valueOf(id))))
                .toList();
    }

    private Table toTable(TableParts parts) {
        Table header = parts.header();
        return new Table(
                header.name(),
                header.kind(),
                header.comment(),
                List.copyOf(parts.columns().byNumber().values()),
                new Keys(parts.primary(), parts.unique(), parts.foreign()),
                header.system(),
                header.rowSecurity(),
                parents(parts).stream().map(parent -> parent.header().name()).toList(),
                header.id());
    }
}
