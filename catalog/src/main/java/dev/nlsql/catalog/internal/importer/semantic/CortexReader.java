package dev.nlsql.catalog.internal.importer.semantic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Meaning;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Metric;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the YAML of Snowflake's Cortex Analyst, which is also that of its semantic views. */
public final class CortexReader {
    public static final String VENDOR = "Snowflake";

    /** {@code measures} is the older word for facts. A filter is a field whose value is true or false. */
    private static final List<Map.Entry<String, Role>> FIELD_LISTS = List.of(
            Map.entry("dimensions", Role.DIMENSION),
            Map.entry("time_dimensions", Role.TIME),
            Map.entry("facts", Role.FACT),
            Map.entry("measures", Role.FACT),
            Map.entry("filters", Role.NONE));

    private final NotesBuilder notes;
    private final LogicalModel model =
            new LogicalModel(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());

    private CortexReader(NotesBuilder notes) {
        this.notes = notes;
    }

    public static boolean recognises(JsonNode root) {
        return root.path("tables").isArray()
                && root.path("tables").valueStream().anyMatch(table -> table.has("base_table"));
    }

    public static void read(Path file, JsonNode root, NotesBuilder notes) throws CatalogException {
        ModelEntry top = new ModelEntry(file, "", root);
        new CortexReader(notes).read(top);
        top.reportUnreadKeys(notes.skipped);
    }

    private void read(ModelEntry top) throws CatalogException {
        notes.introduction.add(top.text("description"));
        notes.rules.add(top.text("custom_instructions"));
        notes.rules.add(top.entry("module_custom_instructions").text("sql_generation"));
        for (ModelEntry table : top.namedEntries("tables")) {
            readTable(table);
        }
        for (ModelEntry relationship : top.entries("relationships")) {
            readRelationship(relationship);
        }
        readMetrics(top, "");
        for (ModelEntry query : top.entries("verified_queries")) {
            model.queries().add(new Pair(List.of(query.required("question")), query.required("sql"), true));
        }
        notes.models.add(model);
    }

    private void readTable(ModelEntry table) throws CatalogException {
        String name = table.required("name");
        ModelEntry base = table.entry("base_table");
        String source = base.text("definition");
        if (source.isEmpty()) {
            source = String.join(".", base.text("database"), base.text("schema"), base.required("table"))
                    .replaceFirst("^\\.+", "");
        }
        List<Field> fields = new ArrayList<>();
        for (Map.Entry<String, Role> list : FIELD_LISTS) {
            for (ModelEntry field : table.namedEntries(list.getKey())) {
                Expression value = new Expression(
                        NotesBuilder.firstNonEmpty(field.text("expr"), field.required("name")), VENDOR, null);
                List<String> values = field.is("is_enum", "true") ? field.texts("sample_values") : List.of();
                fields.add(new Field(field.required("name"), value, meaning(field), list.getValue(), "", values));
                if (list.getKey().equals("measures")
                        || !field.text("default_aggregation").isEmpty()) {
                    model.metrics().add(aggregate(name, field));
                }
            }
        }
        List<List<String>> uniqueKeys = new ArrayList<>();
        for (ModelEntry key : table.entries("unique_keys")) {
            uniqueKeys.add(key.texts("columns"));
        }
        List<String> primaryKey = table.entry("primary_key").texts("columns");
        model.datasets().add(new Dataset(name, source, meaning(table), List.of(), primaryKey, uniqueKeys, fields));
        readMetrics(table, name);
    }

    /** A measure with its default aggregation is a metric. */
    private static Metric aggregate(String table, ModelEntry measure) throws CatalogException {
        String name = measure.required("name");
        String field = name.startsWith("\"") || name.matches("[\\p{L}_]\\w*") ? name : '"' + name + '"';
        String function = measure.text("default_aggregation").toUpperCase(Locale.ROOT);
        Expression expression = switch (function) {
            case "SUM", "AVG", "MIN", "MAX", "MEDIAN", "COUNT" ->
                new Expression(function + "(" + field + ")", VENDOR, null);
            case "COUNT_DISTINCT" -> new Expression("COUNT(DISTINCT " + field + ")", VENDOR, null);
            default -> new Expression(field, VENDOR, "They have no default_aggregation, or one that is not known.");
        };
        return new Metric(name, table, expression, meaning(measure));
    }

    /** Any other key, such as {@code non_additive_dimensions} or {@code using_relationships}, may change the number. */
    private void readMetrics(ModelEntry owner, String table) throws CatalogException {
        for (ModelEntry metric : owner.namedEntries("metrics")) {
            String sql = metric.required("expr");
            Meaning meaning = meaning(metric);
            List<String> others = metric.unreadKeys("access_modifier", "data_type", "sample_values", "tags", "labels");
            String problem = others.isEmpty() ? null : "They depend on " + String.join(" and ", others) + ".";
            model.metrics()
                    .add(new Metric(metric.required("name"), table, new Expression(sql, VENDOR, problem), meaning));
        }
    }

    private void readRelationship(ModelEntry relationship) throws CatalogException {
        String name = relationship.text("name");
        String left = relationship.required("left_table");
        String right = relationship.required("right_table");
        List<String> leftFields = new ArrayList<>();
        List<String> rightFields = new ArrayList<>();
        boolean equal = !relationship.is("relationship_type", "many_to_many");
        for (ModelEntry pair : relationship.entries("relationship_columns")) {
            leftFields.add(pair.text("left_column"));
            rightFields.add(pair.text("right_column"));
            equal &= pair.unreadKeys().isEmpty();
        }
        if (!equal) {
            // With no fields it is reported, like any other that is no foreign key.
            leftFields.clear();
        }
        if (!relationship.text("join_type").matches("(?i)left_outer|")) {
            notes.skipped.add("keys", "relationships.join_type", "Where a row has no match, nlsql keeps it.");
        }
        model.relationships()
                .add(
                        relationship.is("relationship_type", "one_to_many")
                                ? new Relationship(name, right, rightFields, left, leftFields)
                                : new Relationship(name, left, leftFields, right, rightFields));
    }

    private static Meaning meaning(ModelEntry entry) throws CatalogException {
        return new Meaning(entry.text("description"), entry.texts("synonyms"));
    }
}
