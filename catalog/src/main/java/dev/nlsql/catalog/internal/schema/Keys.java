package dev.nlsql.catalog.internal.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table's keys. {@code primary} may be empty, and {@code unique} are the other column sets that identify a row. */
public record Keys(List<String> primary, List<List<String>> unique, List<ForeignKey> foreign) {
    public static final Keys NONE = new Keys(List.of(), List.of(), List.of());

    public Keys {
        primary = List.copyOf(primary);
        unique = List.copyOf(unique);
        foreign = List.copyOf(foreign);
    }

    /** Returns every set of columns that identifies a row, the primary key first. */
    public List<List<String>> candidateKeys() {
        return Stream.concat(Stream.of(primary), unique.stream())
                .filter(key -> !key.isEmpty())
                .toList();
    }

    /** Returns what a column refers to, each as {@code schema.table.column}, and marked if that is only inferred. */
    public List<String> describeTargets(String column) {
        return foreign.stream()
                .filter(key -> key.columns().contains(column))
                .map(key -> key.target() + "."
                        + key.targetColumns().get(key.columns().indexOf(column))
                        + (key.isInferred() ? " (inferred)" : ""))
                .toList();
    }

    /** Returns the keys that use only the given columns, and whose targets pass the test. */
    Keys restrictedTo(List<String> columns, Predicate<ForeignKey> target) {
        List<List<String>> keptUnique = new ArrayList<>(unique);
        keptUnique.removeIf(key -> !columns.containsAll(key));
        List<ForeignKey> keptForeign = new ArrayList<>(foreign);
        keptForeign.removeIf(key -> !columns.containsAll(key.columns()) || !target.test(key));
        return new Keys(columns.containsAll(primary) ? primary : List.of(), keptUnique, keptForeign);
    }
}
