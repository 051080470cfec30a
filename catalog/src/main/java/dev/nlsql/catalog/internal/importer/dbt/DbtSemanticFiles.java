package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.isFalse;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.io.CatalogException;
import java.nio.file.Path;
import java.util.List;

/** Writes out the short forms of semantic models and metrics in schema files, as dbt does for its manifest. */
record DbtSemanticFiles(DbtManifest manifest) {
    void addModel(Path file, ObjectNode model) throws CatalogException {
        manifest.put(file, "semantic_models", text(model, "name"), model);
        for (JsonNode measure : items(model, "measures")) {
            if (DbtManifest.isTrue(measure.path("create_metric"))) {
                ObjectNode metric = measure.<ObjectNode>deepCopy().retain("name", "label", "description");
                metric.put("type", "simple").putObject("type_params").put("measure", text(measure, "name"));
                // A metric of the same name that is written out takes its place.
                manifest.putDefault("metrics", text(metric, "name"), expand(metric));
            }
        }
    }

    /** Since dbt 1.12, a model may hold its semantic model and metrics, and a column its entity and dimension. */
    void addWithinModel(Path file, ObjectNode model, List<ObjectNode> metrics) throws CatalogException {
        JsonNode own = model.path("semantic_model");
        ObjectNode semantic = manifest.newNode();
        semantic.put("name", firstNonEmpty(text(own, "name"), text(model, "name")))
                .put("model", "ref('" + text(model, "name") + "')")
                .put("primary_entity", text(model, "primary_entity"));
        semantic.putObject("defaults").put("agg_time_dimension", text(model, "agg_time_dimension"));
        for (JsonNode column : items(model, "columns")) {
            addElement(semantic.withArray("entities"), column.path("entity"), column);
            addElement(semantic.withArray("dimensions"), column.path("dimension"), column);
        }
        for (String list : List.of("entities", "dimensions")) {
            items(model.path("derived_semantics"), list)
                    .forEach(element -> addElement(semantic.withArray(list), element, element));
        }
        if (own.isObject() ? !isFalse(own.path("enabled")) : DbtManifest.isTrue(own)) {
            addModel(file, semantic);
        }
        for (ObjectNode metric : metrics) {
            addMetric(file, metric, semantic);
        }
    }

    /** An element may be its type alone. */
    private static void addElement(ArrayNode list, JsonNode written, JsonNode column) {
        if (written.isObject() || written.isTextual()) {
            ObjectNode element =
                    written.isObject() ? written.deepCopy() : list.objectNode().put("type", written.asText());
            element.put("name", firstNonEmpty(text(written, "name"), text(column, "name")))
                    .put("expr", DbtSemanticModels.expression(column))
                    .putObject("type_params")
                    .put("time_granularity", text(column, "granularity"));
            list.add(element);
        }
    }

    void addMetric(Path file, ObjectNode metric, JsonNode semanticModel) throws CatalogException {
        if (!metric.has("type_params") && !DbtPackageMetrics.isOne(metric)) {
            nestParameters(metric, semanticModel);
        }
        manifest.put(file, "metrics", text(metric, "name"), expand(metric));
    }

    /** Since dbt 1.12, the parameters may stand beside the name. */
    private static void nestParameters(ObjectNode metric, JsonNode semanticModel) {
        ObjectNode parameters = metric.deepCopy();
        if (metric.has("agg")) {
            ObjectNode aggregation = metric.deepCopy().put("semantic_model", text(semanticModel, "name"));
            aggregation
                    .putObject("agg_params")
                    .put("percentile", text(metric, "percentile"))
                    .put(
                            "use_discrete_percentile",
                            text(metric, "percentile_type").equalsIgnoreCase("discrete"));
            parameters.set("metric_aggregation_params", aggregation);
        }
        parameters.set("metrics", metric.path("input_metrics"));
        parameters.set("conversion_type_params", metric.deepCopy());
        parameters.set("cumulative_type_params", metric.deepCopy().set("metric", metric.get("input_metric")));
        metric.put("type", firstNonEmpty(text(metric, "type"), "simple")).set("type_params", parameters);
    }

    /** A filter may be text or a list, an input its name alone, and a window text such as {@code 7 days}. */
    private static ObjectNode expand(ObjectNode owner) {
        JsonNode filter = owner.path("filter");
        if (filter.isTextual() || filter.isArray()) {
            ArrayNode all = owner.putObject("filter").putArray("where_filters");
            (filter.isArray() ? filter : List.of(filter))
                    .forEach(each -> all.addObject()
                            .put("where_sql_template", each.asText().strip()));
        }
        for (String key : List.of("window", "offset_window")) {
            String[] window = text(owner, key).split("\\s+", 2);
            if (!window[0].isEmpty()) {
                owner.putObject(key)
                        .put("count", window[0])
                        .put("granularity", window[window.length - 1].replaceFirst("s$", ""));
            }
        }
        for (String key : List.of(
                "type_params",
                "cumulative_type_params",
                "conversion_type_params",
                "measure",
                "metric",
                "numerator",
                "denominator",
                "base_measure",
                "conversion_measure",
                "base_metric",
                "conversion_metric")) {
            if (owner.hasNonNull(key)) {
                owner.set(key, expandInput(owner.path(key), owner));
            }
        }
        if (owner.path("metrics") instanceof ArrayNode inputs) {
            for (int i = 0; i < inputs.size(); i++) {
                inputs.set(i, expandInput(inputs.path(i), owner));
            }
        }
        return owner;
    }

    private static ObjectNode expandInput(JsonNode input, ObjectNode owner) {
        return input instanceof ObjectNode full
                ? expand(full)
                : owner.objectNode().put("name", input.asText());
    }
}
