package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Makes a manifest of dbt's schema files, as far as that can be done without running dbt. Templates are not rendered,
 * and a model's schema is not known, so its table is called by its name alone.
 */
public final class DbtSchemaFiles {
    private static final List<String> RELATIONS = List.of("models", "seeds", "snapshots", "sources");
    private static final List<String> SEMANTICS = List.of("semantic_models", "metrics", "saved_queries");

    private final NotesBuilder notes;
    private final DbtManifest manifest = new DbtManifest(false);
    private final List<Map.Entry<Path, JsonNode>> files = new ArrayList<>();

    public DbtSchemaFiles(NotesBuilder notes) {
        this.notes = notes;
    }

    /** Wren AI's models have a {@code catalog} beside them. Metrics with a formula are ours, written as a list in error. */
    public static boolean recognises(JsonNode root) {
        return !root.has("format")
                && !root.has("catalog")
                && !root.path("metrics").path(0).has("formula")
                && Stream.concat(RELATIONS.stream(), SEMANTICS.stream())
                        .anyMatch(key -> root.path(key).valueStream().anyMatch(entry -> entry.has("name")));
    }

    public void add(Path file, JsonNode root) {
        files.add(Map.entry(file, root));
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    /** Imports the files together, since one may refer to what another defines. */
    public void finish() throws CatalogException {
        DbtSemanticFiles semantics = new DbtSemanticFiles(manifest);
        for (Map.Entry<Path, JsonNode> file : files) {
            for (Map.Entry<String, JsonNode> section : file.getValue().properties()) {
                String key = section.getKey();
                if (RELATIONS.contains(key) || SEMANTICS.contains(key)) {
                    for (ObjectNode entry : entries(file.getKey(), file.getValue(), key)) {
                        add(file.getKey(), key, entry, semantics);
                    }
                } else if (!key.equals("version")) {
                    notes.skipped.add("keys", key, SkippedEntries.NO_PLACE);
                }
            }
        }
        if (!files.isEmpty()) {
            manifest.declareReferencedModels();
            DbtImporter.read(manifest, notes);
        }
    }

    private void add(Path file, String section, ObjectNode entry, DbtSemanticFiles semantics) throws CatalogException {
        switch (section) {
            case "semantic_models" -> {
                for (String list : List.of("entities", "dimensions", "measures")) {
                    entry.set(list, entry.arrayNode().addAll(entries(file, entry, list)));
                }
                semantics.addModel(file, entry);
            }
            case "metrics" -> semantics.addMetric(file, entry, entry.objectNode());
            case "saved_queries" -> manifest.put(file, section, text(entry, "name"), entry);
            case "sources" -> {
                for (ObjectNode table : entries(file, entry, "tables")) {
                    String source = text(entry, "name");
                    String schema = firstNonEmpty(text(entry, "schema"), source);
                    table.put("source_name", source).put("schema", schema.contains("{{") ? "" : schema);
                    addRelation(file, "source", source + "." + text(table, "name"), table);
                }
            }
            default -> {
                if (entry.has("versions")) {
                    notes.skipped.add("models", text(entry, "name"), "They have versions; import the manifest.");
                    return;
                }
                entry.put("alias", text(entry.path("config"), "alias"));
                addRelation(file, section.replaceFirst("s$", ""), text(entry, "name"), entry);
                semantics.addWithinModel(file, entry, entries(file, entry, "metrics"));
            }
        }
    }

    private void addRelation(Path file, String kind, String id, ObjectNode relation) throws CatalogException {
        relation.put("resource_type", kind).set("tags", relation.path("config").path("tags"));
        manifest.put(file, kind.equals("source") ? "sources" : "nodes", id, relation);
        addTests(file, id, "", relation);
        for (ObjectNode column : entries(file, relation, "columns")) {
            addTests(file, id, text(column, "name"), column);
        }
    }

    /** A test is a name alone, or a name with arguments, which stand under {@code arguments} since dbt 1.10. */
    private void addTests(Path file, String relation, String column, JsonNode owner) throws CatalogException {
        for (JsonNode written : items(owner, owner.has("data_tests") ? "data_tests" : "tests")) {
            boolean flat = !written.isObject() || written.isEmpty() || written.has("test_name");
            String kind = flat
                    ? firstNonEmpty(written.asText(), text(written, "test_name"))
                    : written.fieldNames().next();
            JsonNode body = flat ? written : written.path(kind);
            ObjectNode test = manifest.newNode().put("resource_type", "test");
            test.put("attached_node", relation).put("column_name", column);
            test.putObject("config")
                    .put("where", firstNonEmpty(text(body.path("config"), "where"), text(body, "where")));
            test.putObject("test_metadata")
                    .put("name", kind)
                    .set("kwargs", body.has("arguments") ? body.path("arguments") : body);
            if (isEnabled(body)) {
                manifest.put(file, "nodes", "test." + manifest.section("nodes").size(), test);
            }
        }
    }

    /** Returns the entries of a list that are enabled, without the descriptions that are templates. */
    private List<ObjectNode> entries(Path file, JsonNode owner, String list) throws CatalogException {
        if (owner.hasNonNull(list) && !owner.path(list).isArray()) {
            throw new CatalogException("%s: %s must be a list; start each entry with \"- \".".formatted(file, list));
        }
        List<ObjectNode> entries = new ArrayList<>();
        for (JsonNode item : items(owner, list)) {
            if (!(item instanceof ObjectNode entry) || text(entry, "name").isEmpty()) {
                throw new CatalogException("%s: an entry of %s has no name.".formatted(file, list));
            }
            if (text(entry, "description").contains("{{")) {
                entry.remove("description");
                notes.skipped.add("descriptions", text(entry, "name"), "They are templates; import the manifest.");
            }
            if (isEnabled(entry)) {
                entries.add(entry);
            } else {
                notes.skipped.add(list.replace('_', ' '), text(entry, "name"), "They are not enabled.");
            }
        }
        return entries;
    }

    private static boolean isEnabled(JsonNode entry) {
        return !DbtManifest.isFalse(entry.path("config").path("enabled"));
    }
}
