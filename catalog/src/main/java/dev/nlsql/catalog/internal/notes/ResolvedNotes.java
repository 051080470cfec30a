package dev.nlsql.catalog.internal.notes;

import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of the {@link AuthoredNotes} that matches the tables in scope, and so may go to a model. Names are spelt as
 * in the warehouse, and the notes of a shared column are copied to each table that has it.
 */
public record ResolvedNotes(
        @Nullable String introduction,
        @Nullable String instructions,
        List<String> rules,
        List<AuthoredNotes.Term> glossary,
        Map<TableName, TableNotes> tables,
        List<WithTables<AuthoredNotes.Metric>> metrics,
        List<Relationship> joins,
        List<WithTables<AuthoredNotes.Example>> examples,
        Set<TableName> usedTables) {

    public static final ResolvedNotes NONE =
            new ResolvedNotes(null, null, List.of(), List.of(), Map.of(), List.of(), List.of(), List.of(), Set.of());

    /** An entry with the tables that it names or reads. */
    public record WithTables<T>(T entry, List<TableName> tables) {}

    public TableNotes forTable(TableName name) {
        return tables.getOrDefault(name, TableNotes.NONE);
    }
}
