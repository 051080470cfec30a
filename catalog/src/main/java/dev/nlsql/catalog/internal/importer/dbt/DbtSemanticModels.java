package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.dbt.DbtRelations.Relation;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import dev.nlsql.catalog.internal.notes.ColumnNotes.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The semantic models of a manifest: their entities are joins, and their dimensions and measures describe columns. */
final class DbtSemanticModels {
    private static final Set<String> UNIQUE = Set.of("primary", "unique");

    private final Map<String, SemanticModel> models = new LinkedHashMap<>();
    private final Map<String, SemanticModel> byMeasure = new HashMap<>();
    private final Map<String, List<SemanticModel>> byUniqueEntity = new HashMap<>();

    record SemanticModel(JsonNode node, Relation relation) {
        /** Finds one of its {@code entities}, {@code dimensions} or {@code measures}. */
        Optional<JsonNode> element(String list, String name) {
            return items(node, list).stream()
                    .filter(element -> text(element, "name").equalsIgnoreCase(name))
                    .findFirst();
        }

        /** Returns an entity's column, unless it is computed. */
        Optional<String> key(String entity) {
            return element("entities", entity)
                    .map(DbtSemanticModels::expression)
                    .filter(expression -> DbtRelations.asColumnName(expression).isPresent());
        }
    }

    DbtSemanticModels(DbtManifest manifest, DbtRelations relations, NotesBuilder notes) {
        for (JsonNode node : manifest.section("semantic_models").values()) {
            relations
                    .modelOf(node)
                    .ifPresentOrElse(
                            relation -> index(new SemanticModel(node, relation)),
                            () -> notes.skipped.add(
                                    "semantic models", text(node, "name"), "Their tables are not in the warehouse."));
        }
        models.values().forEach(model -> describe(model, notes));
    }

    static String expression(JsonNode element) {
        return firstNonEmpty(text(element, "expr"), text(element, "name"));
    }

    Optional<SemanticModel> named(String name) {
        return Optional.ofNullable(models.get(name));
    }

    Optional<SemanticModel> withMeasure(String name) {
        return Optional.ofNullable(byMeasure.get(name));
    }

    Set<String> measureNames() {
        return byMeasure.keySet();
    }

    /** Returns the models that have one row for each value of the entity. */
    List<SemanticModel> identifiedBy(String entity) {
        return byUniqueEntity.getOrDefault(entity, List.of());
    }

    private void index(SemanticModel model) {
        models.put(text(model.node(), "name"), model);
        items(model.node(), "measures").forEach(measure -> byMeasure.put(text(measure, "name"), model));
        for (JsonNode entity : items(model.node(), "entities")) {
            if (UNIQUE.contains(text(entity, "type"))) {
                byUniqueEntity
                        .computeIfAbsent(text(entity, "name"), absent -> new ArrayList<>())
                        .add(model);
            }
        }
    }

    private void describe(SemanticModel model, NotesBuilder notes) {
        NotesBuilder.TableBuilder table = model.relation().table();
        table.description = firstNonEmpty(table.description, text(model.node(), "description"));
        for (JsonNode dimension : items(model.node(), "dimensions")) {
            if (!describe(table, dimension, Role.DIMENSION)) {
                String label = text(dimension, "label");
                notes.addComputedField(
                        text(dimension, "name"),
                        label.isEmpty() ? List.of() : List.of(label),
                        table.name,
                        expression(dimension),
                        text(dimension, "description"));
            }
        }
        for (JsonNode measure : items(model.node(), "measures")) {
            // A count of a column, or its greatest value, is not what the column holds.
            if (text(measure, "agg").equals("sum")) {
                describe(table, measure, Role.METRIC);
            }
        }
        for (JsonNode entity : items(model.node(), "entities")) {
            if (!text(entity, "type").equals("primary")) {
                join(model, entity, notes);
            }
        }
    }

    /** Returns false if the element is computed, and so describes no column. */
    private static boolean describe(NotesBuilder.TableBuilder table, JsonNode element, Role role) {
        Optional<String> name = DbtRelations.asColumnName(expression(element));
        if (name.isPresent()) {
            NotesBuilder.ColumnBuilder column = table.columns.getOrAdd(name.get());
            column.role = role;
            column.displayName = firstNonEmpty(column.displayName, text(element, "label"));
            column.description = firstNonEmpty(column.description, text(element, "description"));
            if (!text(element, "name").equalsIgnoreCase(column.name)) {
                column.synonyms.add(text(element, "name"));
            }
        }
        return name.isPresent();
    }

    private void join(SemanticModel model, JsonNode entity, NotesBuilder notes) {
        String name = text(entity, "name");
        if (identifiedBy(name).isEmpty()) {
            notes.skipped.add("entities", name, "No semantic model here has them as its primary or a unique one.");
        }
        for (SemanticModel target : identifiedBy(name)) {
            String from = model.relation().table().name;
            String to = target.relation().table().name;
            Optional<String> column = model.key(name).map(DbtRelations::unquote);
            Optional<String> key = target.key(name).map(DbtRelations::unquote);
            if (from.equals(to) && column.equals(key)) {
                continue;
            }
            if (column.isEmpty() || key.isEmpty()) {
                notes.skipped.add("entities", name, "They join on an expression, and a join here is of columns.");
            } else if (!notes.joins.contains(new Join(to, List.of(key.get()), from, List.of(column.get())))) {
                notes.joins.add(new Join(from, List.of(column.get()), to, List.of(key.get())));
            }
        }
    }
}
