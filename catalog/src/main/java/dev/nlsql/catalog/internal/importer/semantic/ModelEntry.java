package dev.nlsql.catalog.internal.importer.semantic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A mapping in a model's file. It notes which keys are read, so that all others can be reported. */
final class ModelEntry {
    private final Path file;
    private final String path;
    private final JsonNode node;
    private final Set<String> read = new HashSet<>();
    private final List<ModelEntry> children = new ArrayList<>();

    /** The path is as a message shows it, such as {@code tables[2].metrics[1]}, and counts from 1. */
    ModelEntry(Path file, String path, JsonNode node) {
        this.file = file;
        this.path = path;
        this.node = node;
    }

    JsonNode peek(String key) {
        return node.path(key);
    }

    private JsonNode take(String key) {
        read.add(key);
        return node.path(key);
    }

    String text(String key) throws CatalogException {
        if (peek(key).isContainerNode()) {
            throw error(key, "must be text; put it in quotes");
        }
        return take(key).asText("").strip();
    }

    String required(String key) throws CatalogException {
        if (text(key).isEmpty()) {
            throw error(key, "is missing");
        }
        return text(key);
    }

    boolean is(String key, String value) throws CatalogException {
        return text(key).equalsIgnoreCase(value);
    }

    /** One value stands for a list of one. */
    List<String> texts(String key) throws CatalogException {
        List<JsonNode> items = asList(take(key));
        if (items.stream().anyMatch(JsonNode::isContainerNode)) {
            throw error(key, "must be a list of texts; put quotes around one that has a colon");
        }
        return toTexts(take(key));
    }

    List<List<String>> listsOfTexts(String key) {
        return asList(take(key)).stream().map(ModelEntry::toTexts).toList();
    }

    private static List<String> toTexts(JsonNode value) {
        return asList(value).stream()
                .map(item -> item.asText("").strip())
                .filter(text -> !text.isEmpty())
                .toList();
    }

    /** Returns an entry with no keys if there is none. */
    ModelEntry entry(String key) throws CatalogException {
        return child(key, take(key));
    }

    List<ModelEntry> entries(String key) throws CatalogException {
        List<ModelEntry> entries = new ArrayList<>();
        for (JsonNode item : asList(take(key))) {
            entries.add(child(key + "[" + (entries.size() + 1) + "]", item));
        }
        return entries;
    }

    /** The same, for entries that others refer to by their names. */
    List<ModelEntry> namedEntries(String key) throws CatalogException {
        List<ModelEntry> entries = entries(key);
        Set<String> names = new HashSet<>();
        for (ModelEntry entry : entries) {
            if (!names.add(entry.required("name").toLowerCase(Locale.ROOT))) {
                throw entry.error("name", "is that of an earlier entry; rename or remove one");
            }
        }
        return entries;
    }

    private ModelEntry child(String key, JsonNode value) throws CatalogException {
        if (!value.isObject() && !value.isMissingNode() && !value.isNull()) {
            throw error(key, "must hold keys with values; check the indentation");
        }
        ModelEntry child = new ModelEntry(file, path + key + ".", value);
        children.add(child);
        return child;
    }

    private static List<JsonNode> asList(JsonNode value) {
        return value.isArray()
                ? value.valueStream().toList()
                : value.isMissingNode() || value.isNull() ? List.of() : List.of(value);
    }

    /** Returns the keys that have a value and were not read, leaving out the given ones. */
    List<String> unreadKeys(String... harmless) {
        return node.propertyStream()
                .filter(field -> !asList(field.getValue()).isEmpty())
                .map(Map.Entry::getKey)
                .filter(key -> !read.contains(key) && !List.of(harmless).contains(key))
                .toList();
    }

    void reportUnreadKeys(SkippedEntries skipped) {
        for (String key : unreadKeys()) {
            skipped.add("keys", path.replaceAll("^semantic_model.*?\\.|\\[\\d+]", "") + key, SkippedEntries.NO_PLACE);
        }
        children.forEach(child -> child.reportUnreadKeys(skipped));
    }

    CatalogException error(String key, String problem) {
        return new CatalogException("%s: %s%s %s.".formatted(file, path, key, problem));
    }
}
