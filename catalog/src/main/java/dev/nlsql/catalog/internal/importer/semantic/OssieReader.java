package dev.nlsql.catalog.internal.importer.semantic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Dataset;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Field;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Meaning;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Metric;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Relationship;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Role;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import dev.nlsql.catalog.internal.notes.yaml.TaughtBinding;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Apache Ossie, formerly the Open Semantic Interchange. A file has a list of models, or is one model. */
public final class OssieReader {
    private static final List<String> STANDARD_DIALECTS = List.of("ANSI_SQL", "OSSIE_SQL_2026", "");
    private static final Pattern CHANGE_OF_ROWS = Pattern.compile("(?i)\"(filter|where)\"\\s*:");
    private static final Pattern CHANGE_OF_METRIC =
            Pattern.compile("(?i)\"\\w*(filter|where|window|cumulative|rolling|offset|additive)\\w*\"\\s*:");
    private static final String FROM_DBT = "dbt's osi_document.json drops a metric's window and offset, and does not"
            + " say which had one. Import the manifest.json beside it.";

    private final NotesBuilder notes;
    private final boolean writtenByDbt;
    private final LogicalModel model =
            new LogicalModel(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), List.of());
    private OssieExtension own = OssieExtension.NONE;

    /** Whether an extension filters the rows of the model, or of a dataset. */
    private boolean narrowed;

    /** An {@code ai_context}, which may be text alone. */
    private record Context(String instructions, List<String> synonyms) {
        /** Each item of a Markdown list is a rule of its own. */
        List<String> rules() {
            return instructions.startsWith("- ")
                    ? Stream.of(instructions.substring(2).split("\n- ", -1))
                            .map(rule -> rule.replace("\n  ", "\n"))
                            .toList()
                    : List.of(instructions);
        }
    }

    private OssieReader(NotesBuilder notes, boolean writtenByDbt) {
        this.writtenByDbt = writtenByDbt;
        this.notes = notes;
    }

    public static boolean recognises(JsonNode root) {
        return root.has("semantic_model") || root.path("datasets").path(0).has("source");
    }

    public static void read(Path file, JsonNode root, NotesBuilder notes) throws CatalogException {
        ModelEntry top = new ModelEntry(file, "", root);
        top.text("version");
        List<ModelEntry> models = root.has("semantic_model") ? top.entries("semantic_model") : List.of(top);
        if (models.isEmpty()) {
            throw top.error("semantic_model", "is empty");
        }
        for (ModelEntry model : models) {
            new OssieReader(notes, root.has("dialects") && model.is("name", "semantic_model")).read(file, model);
        }
        top.reportUnreadKeys(notes.skipped);
    }

    private void read(Path file, ModelEntry top) throws CatalogException {
        for (ModelEntry extension : top.entries("custom_extensions")) {
            if (extension.is("vendor_name", OssieExtension.VENDOR)) {
                own = OssieExtension.read(file, extension, top);
            } else {
                extension.text("data");
                notes.skipped.add("extensions", extension.text("vendor_name"), "They are for other tools.");
            }
        }
        top.text("name");
        List<ModelEntry> datasets = top.namedEntries("datasets");
        narrowed =
                Stream.concat(Stream.of(top), datasets.stream()).anyMatch(each -> changesValues(each, CHANGE_OF_ROWS));
        notes.introduction.add(top.text("description"));
        notes.rules.addAll(context(top).rules());
        for (ModelEntry dataset : datasets) {
            readDataset(dataset);
        }
        if (model.datasets().isEmpty()) {
            throw top.error("datasets", "is missing");
        }
        for (ModelEntry each : top.entries("relationships")) {
            model.relationships()
                    .add(new Relationship(
                            each.text("name"),
                            each.required("from"),
                            each.texts("from_columns"),
                            each.required("to"),
                            each.texts("to_columns")));
        }
        readMetrics(top, "");
        addOwnEntries();
        notes.models.add(model);
    }

    private void readDataset(ModelEntry dataset) throws CatalogException {
        List<Field> fields = new ArrayList<>();
        for (ModelEntry field : dataset.namedEntries("fields")) {
            fields.add(
                    new Field(field.required("name"), expression(field), meaning(field), role(field), "", List.of()));
        }
        Context context = context(dataset);
        model.datasets()
                .add(new Dataset(
                        dataset.required("name"),
                        dataset.required("source"),
                        new Meaning(dataset.text("description"), context.synonyms()),
                        context.rules(),
                        dataset.texts("primary_key"),
                        dataset.listsOfTexts("unique_keys"),
                        fields));
        readMetrics(dataset, dataset.required("name"));
    }

    /** In a file of our own, a metric that has a time says so in the extension. */
    private Role role(ModelEntry field) throws CatalogException {
        ModelEntry dimension = field.entry("dimension");
        boolean time = dimension.text("is_time").isEmpty()
                ? field.peek("datatype").asText().startsWith("Date")
                : dimension.is("is_time", "true");
        return !field.peek("dimension").isObject() ? Role.NONE : time && !own.isCurrent() ? Role.TIME : Role.DIMENSION;
    }

    private void readMetrics(ModelEntry owner, String dataset) throws CatalogException {
        for (ModelEntry metric : owner.namedEntries("metrics")) {
            Expression expression = expression(metric);
            Meaning meaning = meaning(metric);
            List<String> others = metric.unreadKeys("datatype", "label", "access_modifier", "custom_extensions");
            if (!others.isEmpty()) {
                expression = expression.withProblem("They depend on " + String.join(" and ", others) + ".");
            } else if (narrowed || changesValues(metric, CHANGE_OF_METRIC)) {
                expression = expression.withProblem("Another tool's extension gives them a filter or a window.");
            } else if (writtenByDbt) {
                expression = expression.withProblem(FROM_DBT);
            }
            model.metrics().add(new Metric(metric.required("name"), dataset, expression, meaning));
        }
    }

    /** Converters keep in an extension what Ossie cannot say, and leave an expression that lacks it. */
    private static boolean changesValues(ModelEntry owner, Pattern key) {
        return owner.peek("custom_extensions")
                .valueStream()
                .filter(extension -> !extension.path("vendor_name").asText().equals(OssieExtension.VENDOR))
                .anyMatch(extension ->
                        key.matcher(extension.path("data").asText()).find());
    }

    /** A metric's exact definition takes the place of its expression, unless the file has been edited. */
    private void addOwnEntries() {
        Map<String, Metric> expressed = new HashMap<>();
        model.metrics().forEach(metric -> expressed.put(metric.name(), metric));
        for (AuthoredNotes.Metric exact : own.contents().notes().metrics()) {
            Metric metric = expressed.get(exact.name());
            if (metric == null) {
                notes.metrics.put(exact.name(), exact);
            } else if (own.isCurrent()) {
                model.metrics().remove(metric);
                String description = NotesBuilder.emptyToNull(metric.meaning().description());
                notes.metrics.put(
                        exact.name(),
                        exact.withMeaning(description, metric.meaning().synonyms()));
            } else {
                String reason = "The model was edited after its export, so their expressions are taken instead.";
                notes.skipped.add("nlsql's own definitions of metrics", exact.name(), reason);
            }
        }
        own.contents().documents().stream()
                .flatMap(document -> document.entries().stream())
                .filter(entry -> entry.section() != CatalogSection.METRICS)
                .filter(entry -> !entry.section().isTaught()
                        || TaughtBinding.fromEntry(entry).audience().equals(TaughtEntry.Audience.TEAM))
                .forEach(notes.entries::add);
    }

    /** Early versions list the dialects directly, and late ones allow text alone. */
    private static Expression expression(ModelEntry owner) throws CatalogException {
        JsonNode written = owner.peek("expression");
        if (!written.isContainerNode()) {
            return Expression.of(owner.required("expression"));
        }
        Map<String, String> byDialect = new LinkedHashMap<>();
        for (ModelEntry each : written.isArray()
                ? owner.entries("expression")
                : owner.entry("expression").entries("dialects")) {
            byDialect.putIfAbsent(each.text("dialect").toUpperCase(Locale.ROOT), each.required("expression"));
        }
        if (byDialect.isEmpty()) {
            throw owner.error("expression.dialects", "is missing");
        }
        for (String dialect : Stream.concat(
                        STANDARD_DIALECTS.stream(), Stream.of("SNOWFLAKE", "DATABRICKS", "BIGQUERY"))
                .toList()) {
            String sql = byDialect.get(dialect);
            // In the last two, double quotes make text.
            if (sql != null && !(dialect.matches("DATABRICKS|BIGQUERY") && sql.contains("\""))) {
                return new Expression(sql, STANDARD_DIALECTS.contains(dialect) ? "" : dialect, null);
            }
        }
        String problem = "They are written only in " + String.join(" and ", byDialect.keySet()) + ".";
        return Expression.of(String.join("\n", byDialect.values())).withProblem(problem);
    }

    private static Meaning meaning(ModelEntry entry) throws CatalogException {
        Context context = context(entry);
        return new Meaning((entry.text("description") + "\n" + context.instructions()).strip(), context.synonyms());
    }

    private static Context context(ModelEntry owner) throws CatalogException {
        if (!owner.peek("ai_context").isObject()) {
            return new Context(owner.text("ai_context"), List.of());
        }
        ModelEntry context = owner.entry("ai_context");
        return new Context(context.text("instructions"), context.texts("synonyms"));
    }
}
