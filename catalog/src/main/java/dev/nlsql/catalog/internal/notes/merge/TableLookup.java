package dev.nlsql.catalog.internal.notes.merge;

import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves the table names that people write to the warehouse's tables. */
public final class TableLookup {
    private final DatabaseSchema whole;
    private final DatabaseSchema visible;
    private final List<String> searchPath;
    private final Map<String, List<TableName>> byName;

    public TableLookup(DatabaseSchema whole, DatabaseSchema visible, List<String> searchPath) {
        this.whole = whole;
        this.visible = visible;
        this.searchPath = searchPath;
        this.byName =
                whole.tables().stream().map(Table::name).collect(Collectors.groupingBy(name -> fold(name.name())));
    }

    DatabaseSchema whole() {
        return whole;
    }

    DatabaseSchema visible() {
        return visible;
    }

    /** Returns the tables that a name may mean: none if it is stale, several if it is ambiguous. */
    public List<TableName> resolve(String written) {
        List<String> parts = WrittenNames.parts(written);
        if (parts.isEmpty()) {
            return List.of();
        }
        String name = parts.get(parts.size() - 1);
        List<TableName> tables = byName.getOrDefault(fold(WrittenNames.unquote(name)), List.of()).stream()
                .filter(table -> WrittenNames.matches(name, table.name()))
                .filter(table -> parts.size() == 1 || WrittenNames.matches(parts.get(parts.size() - 2), table.schema()))
                .toList();
        for (String schema : searchPath) {
            tables = preferring(tables, table -> table.schema().equals(schema));
        }
        return preferring(tables, table -> table.name().equals(name));
    }

    private static List<TableName> preferring(List<TableName> tables, Predicate<TableName> test) {
        return tables.stream().anyMatch(test) ? tables.stream().filter(test).toList() : tables;
    }

    /** Returns a key that is equal for two names of one table, such as {@code orders} and {@code public.Orders}. */
    Object identity(String written) {
        List<TableName> tables = resolve(written);
        return tables.size() == 1 ? tables.get(0) : WrittenNames.tableKey(written);
    }

    /** Returns the shortest name that means this table alone. */
    public String shortestName(TableName table) {
        List<TableName> sameName = byName.getOrDefault(fold(table.name()), List.of());
        String name = quoteIfNeeded(table.name(), sameName.stream().map(TableName::name));
        String schema = quoteIfNeeded(table.schema(), sameName.stream().map(TableName::schema));
        return sameName.size() == 1 && searchPath.contains(table.schema()) ? name : schema + "." + name;
    }

    private static String quoteIfNeeded(String name, Stream<String> others) {
        return name.contains(".") || name.contains("\"")
                ? WrittenNames.quote(name)
                : WrittenNames.quoteIfAmbiguous(name, others.toList());
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
