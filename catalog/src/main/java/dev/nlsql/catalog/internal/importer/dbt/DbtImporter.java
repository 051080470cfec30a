package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.dbt.DbtRelations.Relation;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import java.util.List;
import java.util.Optional;

/** Makes notes from dbt's manifest. Where two nodes describe one table, a model's text comes before a source's. */
public final class DbtImporter {
    private static final String NOT_DESCRIPTIVE = "They say nothing of what the data means.";

    private final NotesBuilder notes;
    private final DbtRelations relations;

    private DbtImporter(DbtManifest manifest, NotesBuilder notes) {
        this.notes = notes;
        this.relations = new DbtRelations(manifest, notes);
    }

    public static void read(DbtManifest manifest, NotesBuilder notes) {
        DbtImporter dbt = new DbtImporter(manifest, notes);
        dbt.relations.all().forEach(dbt::describe);
        manifest.section("nodes").values().forEach(dbt::importNode);
        DbtSemanticModels semantics = new DbtSemanticModels(manifest, dbt.relations, notes);
        new DbtMetrics(manifest, dbt.relations, semantics).addTo(notes);
        for (String section : List.of("exposures", "saved_queries", "unit_tests", "functions")) {
            for (JsonNode entry : manifest.section(section).values()) {
                notes.skipped.add(section.replace('_', ' '), text(entry, "name"), "nlsql has no such entries.");
            }
        }
    }

    private void describe(Relation relation) {
        JsonNode node = relation.node();
        NotesBuilder.TableBuilder table = relation.table();
        List<String> tags = texts(node, "tags");
        String tagged = tags.isEmpty() ? "" : "\nTags: '" + String.join("', '", tags) + "'.";
        table.description = firstNonEmpty(table.description, (text(node, "description") + tagged).strip());
        String kind = text(node, "resource_type");
        table.kind = firstNonEmpty(table.kind, kind.equals("model") ? "" : kind);
        for (JsonNode written : items(node, "columns")) {
            String name = DbtRelations.unquote(text(written, "name"));
            NotesBuilder.ColumnBuilder column = table.columns.getOrAdd(name);
            column.description = firstNonEmpty(column.description, text(written, "description"));
            column.tags.addAll(texts(written, "tags"));
            column.tags.addAll(texts(written.path("config"), "tags"));
            items(written, "constraints").forEach(constraint -> importConstraint(relation, List.of(name), constraint));
        }
        items(node, "constraints")
                .forEach(constraint -> importConstraint(relation, texts(constraint, "columns"), constraint));
    }

    private void importConstraint(Relation relation, List<String> columns, JsonNode constraint) {
        Optional<String> target = relations.tableOf(text(constraint, "to"), relation.node());
        List<String> targetColumns = texts(constraint, "to_columns");
        if (target.isPresent() && !columns.isEmpty() && columns.size() == targetColumns.size()) {
            notes.joins.add(new Join(relation.table().name, columns, target.get(), targetColumns));
        } else {
            String reason = "Only a foreign key with \"to\" and \"to_columns\" is imported.";
            notes.skipped.add("constraints", text(constraint, "type"), reason);
        }
    }

    private void importNode(JsonNode node) {
        String kind = text(node, "resource_type");
        if (kind.equals("test")) {
            importTest(node);
        } else if (!DbtRelations.KINDS.contains(kind)) {
            notes.skipped.add("analyses and hooks", text(node, "name"), NOT_DESCRIPTIVE);
        }
    }

    private void importTest(JsonNode test) {
        String kind = text(test.path("test_metadata"), "name");
        if (!kind.equals("relationships") && !kind.equals("accepted_values")) {
            notes.skipped.add(
                    "tests", firstNonEmpty(kind, "singular"), "Only relationships and accepted_values are imported.");
            return;
        }
        JsonNode arguments = test.path("test_metadata").path("kwargs");
        Optional<Relation> owner = relations
                .byId(text(test, "attached_node"))
                .or(() -> relations.resolveReference(text(arguments, "model"), test));
        Optional<String> column =
                DbtRelations.asColumnName(firstNonEmpty(text(test, "column_name"), text(arguments, "column_name")));
        // A test's own name runs its table's and column's together, so that one outside the scope would not be seen.
        String name = kind
                + owner.map(relation -> " of " + relation.table().name).orElse("")
                + column.map(each -> "." + each).orElse("");
        if (owner.isEmpty() || column.isEmpty()) {
            notes.skipped.add("tests", name, "They are not on a column of a table in the warehouse.");
        } else if (kind.equals("relationships")) {
            importRelationship(name, test, owner.get().table(), column.get());
        } else {
            importAcceptedValues(name, test, owner.get().table().columns.getOrAdd(column.get()));
        }
    }

    private void importRelationship(String name, JsonNode test, NotesBuilder.TableBuilder table, String column) {
        JsonNode arguments = test.path("test_metadata").path("kwargs");
        Optional<String> target = relations.tableOf(text(arguments, "to"), test);
        Optional<String> field = DbtRelations.asColumnName(text(arguments, "field"));
        if (target.isPresent() && field.isPresent()) {
            notes.joins.add(new Join(table.name, List.of(column), target.get(), List.of(field.get())));
        } else {
            notes.skipped.add("tests", name, "They do not lead to a column of a table in the warehouse.");
        }
    }

    private void importAcceptedValues(String name, JsonNode test, NotesBuilder.ColumnBuilder column) {
        List<String> values = texts(test.path("test_metadata").path("kwargs"), "values");
        if (!text(test.path("config"), "where").isEmpty()) {
            notes.skipped.add("tests", name, "Their values hold for only some of the rows.");
        } else if (values.isEmpty() || values.stream().anyMatch(value -> value.contains("{{"))) {
            notes.skipped.add("tests", name, "Their values are worked out only when dbt runs.");
        } else {
            column.values.addAll(values);
        }
    }
}
