package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.texts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The models, seeds, snapshots and sources that are in the warehouse, under the names that they have there. */
final class DbtRelations {
    static final Set<String> KINDS = Set.of("model", "seed", "snapshot", "source");

    static final Pattern REFERENCE =
            Pattern.compile("\\b(ref|source)\\(\\s*['\"]([^'\"]+)['\"](?:\\s*,\\s*['\"]([^'\"]+)['\"])?");
    private static final Pattern COLUMN = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$]*|\"[^\"]+\"|`[^`]+`");

    private final Map<String, Relation> byId = new LinkedHashMap<>();

    record Relation(JsonNode node, String schema, String name, NotesBuilder.TableBuilder table) {
        String sql() {
            return (schema.isEmpty() ? "" : quote(schema) + ".") + quote(name);
        }

        private static String quote(String name) {
            return name.matches("[A-Za-z_]\\w*") ? name : '"' + name.replace("\"", "\"\"") + '"';
        }
    }

    DbtRelations(DbtManifest manifest, NotesBuilder notes) {
        Map<String, String> databases = new HashMap<>();
        for (String section : List.of("nodes", "sources")) {
            manifest.section(section).forEach((id, node) -> {
                if (KINDS.contains(text(node, "resource_type"))) {
                    add(id, node, databases, notes);
                }
            });
        }
    }

    private void add(String id, JsonNode node, Map<String, String> databases, NotesBuilder notes) {
        String schema = unquote(text(node, "schema"));
        String name = unquote(firstNonEmpty(text(node, "alias"), text(node, "identifier"), text(node, "name")));
        String full = schema.isEmpty() ? name : schema + "." + (name.contains(".") ? '"' + name + '"' : name);
        String database = NotesBuilder.key(text(node, "database"));
        if (text(node.path("config"), "materialized").equals("ephemeral")) {
            notes.skipped.add("ephemeral models", text(node, "name"), "They are not in the warehouse.");
        } else if (database.equals(databases.computeIfAbsent(NotesBuilder.key(full), absent -> database))) {
            byId.put(id, new Relation(node, schema, name, notes.table(full)));
        } else {
            notes.skipped.add(
                    "tables", database + "." + full, "One of that schema and name in another database came first.");
        }
    }

    List<Relation> all() {
        return List.copyOf(byId.values());
    }

    Optional<Relation> byId(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /**
     * Finds what a {@code ref(...)} or {@code source(...)} means, among what a node depends on. Of two versions of a
     * model, it takes the one that the test is not attached to.
     */
    Optional<Relation> resolveReference(String expression, JsonNode from) {
        Matcher call = REFERENCE.matcher(expression);
        if (!call.find()) {
            return Optional.empty();
        }
        String name = call.group(3) == null ? call.group(2) : call.group(3);
        String source = call.group(1).equals("source") ? call.group(2) : "";
        // What is made of schema files lists no dependencies, and has the names as ids.
        String written = source.isEmpty() ? name : source + "." + name;
        return (from.has("depends_on") ? texts(from.path("depends_on"), "nodes") : List.of(written))
                .stream()
                        .sorted(Comparator.comparing(text(from, "attached_node")::equals))
                        .flatMap(id -> byId(id).stream())
                        .filter(relation -> text(relation.node(), "name").equals(name)
                                && text(relation.node(), "source_name").equals(source))
                        .findFirst();
    }

    /** Finds the relation of a semantic model, or of a metric from before dbt 1.6. */
    Optional<Relation> modelOf(JsonNode node) {
        return texts(node.path("depends_on"), "nodes").stream()
                .flatMap(id -> byId(id).stream())
                .findFirst()
                .or(() -> resolveReference(text(node, "model"), node));
    }

    /** Finds a reference's table. A compiled manifest has {@code "database"."schema"."table"} in its place. */
    Optional<String> tableOf(String expression, JsonNode from) {
        List<String> parts = List.of(expression.split("\\.", -1));
        if (parts.size() > 1
                && parts.stream().allMatch(part -> asColumnName(part).isPresent())) {
            return Optional.of(unquote(parts.get(parts.size() - 2)) + "." + unquote(parts.get(parts.size() - 1)));
        }
        return resolveReference(expression, from).map(relation -> relation.table().name);
    }

    /** Returns the column's name, if the expression is nothing more. */
    static Optional<String> asColumnName(String expression) {
        return COLUMN.matcher(expression).matches() && !expression.matches("(?i)true|false|null")
                ? Optional.of(unquote(expression))
                : Optional.empty();
    }

    static String unquote(String name) {
        return name.replaceFirst("^([\"`])(.+)\\1$", "$2");
    }
}
