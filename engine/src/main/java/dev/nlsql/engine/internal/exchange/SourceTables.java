package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the tables that another tool names, which it may have known in a database or schema that this warehouse lacks.
 * Such a table is found by the rest of its name, and that is reported.
 */
final class SourceTables {
    private final ScopedSchema schema;
    private final TableLookup lookup;
    private final SkippedEntries skipped;
    private final Set<String> schemas;

    /** {@code missing} is the database or schema that was passed over, or empty. */
    private record Found(String source, TableName table, String missing) {}

    SourceTables(ScopedSchema schema, SkippedEntries skipped) {
        this.schema = schema;
        this.lookup = schema.tableLookup();
        this.skipped = skipped;
        this.schemas = schema.whole().tables().stream()
                .map(table -> WrittenNames.normalize(table.name().schema()))
                .collect(Collectors.toSet());
    }

    TableLookup lookup() {
        return lookup;
    }

    /** Returns those that are found, in scope or not. Of {@code live.sales} and {@code old.sales}, neither is guessed. */
    Map<String, TableName> findAll(Collection<String> sources) {
        List<Found> found = new ArrayList<>();
        sources.forEach(source -> find(source, found));
        Map<String, TableName> tables = new HashMap<>();
        for (Found each : found) {
            if (each.missing().isEmpty()) {
                tables.put(each.source(), each.table());
            } else if (found.stream()
                    .noneMatch(other -> other.table().equals(each.table())
                            && !other.missing().equalsIgnoreCase(each.missing()))) {
                tables.put(each.source(), each.table());
                String reason = "The warehouse has none of that name, so their tables were found without it.";
                skipped.add("databases and schemas", each.missing(), reason);
            }
        }
        return tables;
    }

    private void find(String source, List<Found> found) {
        List<String> written = WrittenNames.parts(source.replace("`", ""));
        List<String> parts = written.stream().map(WrittenNames::unquote).toList();
        int count = parts.size();
        if (count == 0) {
            return;
        }
        boolean lacksSchema = count > 1 && !schemas.contains(WrittenNames.normalize(parts.get(count - 2)));
        boolean lacksDatabase = count > 2 && !parts.get(count - 3).equalsIgnoreCase(schema.database());
        int kept = Math.max(0, lacksSchema ? count - 1 : lacksDatabase ? count - 2 : 0);
        List<TableName> tables = lookup.resolve(String.join(".", written.subList(kept, count)));
        if (tables.isEmpty()) {
            tables = lookup.resolve(String.join(".", parts.subList(kept, count)));
        }
        if (tables.size() == 1) {
            found.add(new Found(source, tables.get(0), String.join(".", parts.subList(0, kept))));
        }
    }

    /** Returns a query with its qualified tables as this warehouse calls them. */
    String relocate(String sql) {
        List<Token> tokens = schema.dialect().lex(sql);
        List<Span> names = new ArrayList<>();
        for (int first = 1; first < tokens.size(); first++) {
            int last = first;
            while (tokens.get(last).isName() && tokens.get(last + 1).is(".")) {
                last += 2;
            }
            Token before = tokens.get(first - 1);
            // After a comma, two parts are more often a column's name.
            if (last > first && (before.is("from") || before.is("join") || (before.is(",") && last == first + 4))) {
                names.add(tokens.get(first).span().to(tokens.get(last).span()));
            }
            first = last;
        }
        Map<String, TableName> tables = findAll(names.stream().map(Span::text).toList());
        List<Edit> edits = new ArrayList<>();
        for (Span name : names) {
            TableName table = tables.get(name.text());
            if (table != null) {
                edits.add(new Edit(name, schema.toSql(table)));
            }
        }
        return Edit.apply(new Span(sql, 0, sql.length()), edits.stream());
    }
}
