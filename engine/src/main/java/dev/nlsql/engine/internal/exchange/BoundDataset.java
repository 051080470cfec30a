package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.sql.Fault;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A dataset with its table. Names are compared without letter case or quotes, since each warehouse folds its own way. */
final class BoundDataset {
    final Dataset dataset;
    final boolean hidden;

    /** The keys of its columns that are out of scope, and of the fields that rest on something that is. */
    final Set<String> hiddenNames = new HashSet<>();

    private final @Nullable Table table;

    /** The table has only its columns in scope, and is null if it was not found or is hidden. */
    BoundDataset(Dataset dataset, @Nullable Table table, boolean hidden) {
        this.dataset = dataset;
        this.table = table;
        this.hidden = hidden;
    }

    static String key(String name) {
        return WrittenNames.unquote(name).toLowerCase(Locale.ROOT);
    }

    String name() {
        return WrittenNames.unquote(dataset.name());
    }

    boolean isFound() {
        return table != null;
    }

    Table table() {
        if (table == null) {
            throw Fault.invalid("They need " + name() + ", whose table was not found.");
        }
        return table;
    }

    boolean sharesTableWith(BoundDataset other) {
        return !equals(other)
                && isFound()
                && other.isFound()
                && table().name().equals(other.table().name());
    }

    Optional<Field> findField(String name) {
        List<Field> fields = dataset.fields().stream()
                .filter(field -> key(field.name()).equals(key(name)))
                .toList();
        Optional<Field> exact =
                fields.stream().filter(field -> field.name().equals(name)).findFirst();
        return exact.or(() -> fields.stream().findFirst());
    }

    Optional<Column> findColumn(String name) {
        List<Column> columns = table == null ? List.of() : table.columns();
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .or(() -> columns.stream()
                        .filter(column -> key(column.name()).equals(key(name)))
                        .findFirst());
    }

    /** Returns a field's column, if the field is nothing more. */
    Optional<Column> columnOf(Field field) {
        String sql = field.expression().sql().strip();
        List<String> parts = WrittenNames.parts(sql);
        return parts.size() == 2 && key(parts.get(0)).equals(key(name()))
                ? findColumn(WrittenNames.unquote(parts.get(1)))
                : findColumn(WrittenNames.unquote(sql));
    }

    /** Throws if a name is both a column and a field with another value, since tools differ on which is meant. */
    void requireOneMeaning(String name) {
        Optional<Column> column = findColumn(name);
        if (column.isPresent()
                && findField(name)
                        .filter(field -> !columnOf(field).equals(column))
                        .isPresent()) {
            throw Fault.invalid("In " + name() + ", " + name + " is both a column and a field with another value.");
        }
    }
}
