package dev.nlsql.catalog.internal.importer.dbt;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.importer.FileLine;
import dev.nlsql.catalog.internal.importer.ImportFolder;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.sampling.NameWords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The parts of dbt's manifest that describe the warehouse. It is read as a stream, since most of it is code. */
public final class DbtManifest {
    private static final int MAX_MEGABYTES = 1_000;
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Set<String> SECTIONS = Set.of(
            "nodes", "sources", "metrics", "semantic_models", "exposures", "saved_queries", "unit_tests", "functions");
    private static final Set<String> FIELDS = NameWords.wordSet("""
            resource_type name database schema alias identifier source_name description tags columns constraints
            config depends_on test_metadata attached_node column_name label type type_params filter defaults
            entities primary_entity dimensions measures model calculation_method expression sql timestamp filters
            window""");

    private final Map<String, Map<String, JsonNode>> sections = new HashMap<>();

    /** The ids of the entries that another of the same id may replace. */
    private final Set<String> defaults = new HashSet<>();

    /** Whether dbt wrote it, so that it has the whole project and no templates. */
    final boolean isParsed;

    DbtManifest(boolean isParsed) {
        this.isParsed = isParsed;
    }

    public static boolean isSemanticManifest(JsonNode root) {
        return root.has("project_configuration")
                || root.path("semantic_models").path(0).has("node_relation");
    }

    /** A semantic manifest has lists in place of maps, and names each semantic model's table in place of its node. */
    public static DbtManifest fromSemanticManifest(Path file, JsonNode root) throws CatalogException {
        DbtManifest manifest = new DbtManifest(true);
        for (String section : List.of("semantic_models", "metrics", "saved_queries")) {
            for (JsonNode item : items(root, section)) {
                if (!(item instanceof ObjectNode entry) || text(entry, "name").isEmpty()) {
                    throw new CatalogException("%s: an entry of %s has no name.".formatted(file, section));
                }
                manifest.put(file, section, text(entry, "name"), entry);
                if (entry.path("node_relation") instanceof ObjectNode relation) {
                    String id = relation.toString();
                    entry.putObject("depends_on").putArray("nodes").add(id);
                    relation.put("resource_type", "model").put("schema", text(relation, "schema_name"));
                    manifest.putDefault("nodes", id, relation);
                }
            }
        }
        return manifest;
    }

    ObjectNode newNode() {
        return JSON.createObjectNode();
    }

    void put(Path file, String section, String id, JsonNode entry) throws CatalogException {
        if (section(section).put(id, entry) != null && !defaults.remove(section + id)) {
            throw new CatalogException("%s: %s is defined twice; remove one.".formatted(file, id));
        }
    }

    void putDefault(String section, String id, JsonNode entry) {
        if (section(section).putIfAbsent(id, entry) == null) {
            defaults.add(section + id);
        }
    }

    /** A schema file may refer to a model that it does not describe. */
    void declareReferencedModels() {
        for (String section : List.of("nodes", "semantic_models", "metrics")) {
            List.copyOf(section(section).values()).stream()
                    .flatMap(entry -> Stream.of("to", "model").flatMap(key -> entry.findValuesAsText(key).stream()))
                    .flatMap(text -> DbtRelations.REFERENCE.matcher(text).results())
                    .filter(call -> call.group(1).equals("ref"))
                    .map(call -> call.group(call.group(3) == null ? 2 : 3))
                    .forEach(name -> putDefault(
                            "nodes",
                            name,
                            newNode().put("resource_type", "model").put("name", name)));
        }
    }

    /** Returns empty if the file is JSON of another kind. */
    public static Optional<DbtManifest> read(Path file) throws CatalogException {
        DbtManifest manifest = new DbtManifest(true);
        String version = "";
        try (InputStream bytes = Files.newInputStream(file);
                JsonParser parser = JSON.createParser(bytes)) {
            ImportFolder.checkSize(MAX_MEGABYTES, file);
            boolean object = parser.nextToken() == JsonToken.START_OBJECT;
            while (object && parser.nextToken() == JsonToken.FIELD_NAME) {
                String section = parser.currentName();
                if (parser.nextToken() == JsonToken.START_OBJECT && SECTIONS.contains(section)) {
                    manifest.sections.put(section, entries(parser, file));
                } else if (section.equals("metadata")) {
                    version = text(JSON.readTree(parser), "dbt_schema_version");
                } else {
                    parser.skipChildren();
                }
            }
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            String column = location == null ? "" : " at column " + location.getColumnNr();
            String cause =
                    "the JSON is broken or cut short" + column + ", or is not UTF-8; \"dbt parse\" writes it anew.";
            throw new FileLine(file, location == null ? 1 : location.getLineNr()).error(cause, e);
        } catch (IOException e) {
            throw ImportFolder.unreadable(file, e);
        }
        return version.contains("/manifest/") ? Optional.of(manifest) : Optional.empty();
    }

    private static Map<String, JsonNode> entries(JsonParser parser, Path file) throws IOException, CatalogException {
        Map<String, JsonNode> entries = new LinkedHashMap<>();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String id = parser.currentName();
            FileLine entryLine =
                    new FileLine(file, parser.currentTokenLocation().getLineNr());
            parser.nextToken();
            JsonNode value = JSON.readTree(parser);
            if (!(value instanceof ObjectNode entry) || text(entry, "name").isEmpty()) {
                throw entryLine.error(id + " has no name; \"dbt parse\" writes the manifest anew.");
            }
            if (entry.get("config") instanceof ObjectNode config) {
                config.retain("materialized", "where", "tags", "treat_null_values_as_zero");
            }
            if (entries.put(id, entry.retain(FIELDS)) != null) {
                throw entryLine.error(id + " is there twice; \"dbt parse\" writes the manifest anew.");
            }
        }
        return entries;
    }

    /** Returns a section's entries by unique id, in the file's order. */
    Map<String, JsonNode> section(String name) {
        return sections.computeIfAbsent(name, absent -> new LinkedHashMap<>());
    }

    /** Returns the empty string if the field is missing or null. */
    static String text(JsonNode node, String field) {
        return node.path(field).asText("").strip();
    }

    /** dbt reads YAML 1.1, in which each truth value has several words. */
    static boolean isTrue(JsonNode value) {
        return value.asText().matches("(?i)true|yes|on");
    }

    static boolean isFalse(JsonNode value) {
        return value.asText().matches("(?i)false|no|off");
    }

    static List<JsonNode> items(JsonNode node, String field) {
        return node.path(field).valueStream().toList();
    }

    static List<String> texts(JsonNode node, String field) {
        JsonNode value = node.path(field);
        Stream<String> items =
                (value.isTextual() ? Stream.of(value) : value.valueStream()).map(item -> item.asText(""));
        return items.filter(item -> !item.isBlank()).toList();
    }
}
