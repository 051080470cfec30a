package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.dbt.DbtSemanticModels.SemanticModel;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The metrics of a manifest, and the measures, metrics and tables that each is built of. */
final class DbtMetricInputs {
    static final Pattern TOKEN = Pattern.compile("'[^']*'|\\w+(?![\\w(])");
    private static final List<String> INPUT_KEYS =
            List.of("metrics", "metric", "numerator", "denominator", "base_metric", "conversion_metric");

    final Map<String, JsonNode> metrics = new LinkedHashMap<>();
    private final DbtRelations relations;
    private final DbtSemanticModels semantics;

    /** What a simple metric aggregates. {@code aggregation} has the function and its parameters. */
    record Measure(SemanticModel model, JsonNode aggregation, String expression) {}

    DbtMetricInputs(DbtManifest manifest, DbtRelations relations, DbtSemanticModels semantics) {
        this.relations = relations;
        this.semantics = semantics;
        manifest.section("metrics").values().forEach(metric -> metrics.put(text(metric, "name"), metric));
    }

    /** A simple metric names a measure, or holds the aggregation itself. */
    Optional<Measure> measure(JsonNode metric) {
        JsonNode parameters = metric.path("type_params");
        JsonNode own = parameters.path("metric_aggregation_params");
        if (own.isObject()) {
            String expression = firstNonEmpty(text(parameters, "expr"), text(own, "expr"), text(metric, "name"));
            return semantics.named(text(own, "semantic_model")).map(model -> new Measure(model, own, expression));
        }
        String name = text(parameters.path("measure"), "name");
        return semantics
                .withMeasure(name)
                .flatMap(model -> model.element("measures", name)
                        .map(measure -> new Measure(model, measure, DbtSemanticModels.expression(measure))));
    }

    List<String> tablesOf(JsonNode metric) {
        Set<String> tables = new LinkedHashSet<>();
        collectTables(metric, new HashSet<>(), tables);
        return List.copyOf(tables);
    }

    private void collectTables(JsonNode metric, Set<String> seen, Set<String> tables) {
        if (!seen.add(text(metric, "name"))) {
            return;
        }
        JsonNode parameters = metric.path("type_params");
        Stream.concat(
                        measure(metric).map(Measure::model).stream(),
                        Stream.of("input_measures", "conversion_type_params")
                                .flatMap(key -> parameters.path(key).findValuesAsText("name").stream())
                                .flatMap(name -> semantics.withMeasure(name).stream()))
                .forEach(model -> tables.add(model.relation().table().name));
        if (DbtPackageMetrics.isOne(metric)) {
            relations.modelOf(metric).ifPresent(relation -> tables.add(relation.table().name));
        }
        inputsOf(metric).forEach(input -> collectTables(input, seen, tables));
    }

    List<JsonNode> inputsOf(JsonNode metric) {
        Stream<String> names = DbtPackageMetrics.isOne(metric) && DbtPackageMetrics.isDerived(metric)
                ? TOKEN.matcher(DbtPackageMetrics.expression(metric)).results().map(MatchResult::group)
                : INPUT_KEYS.stream()
                        .flatMap(key -> metric.path("type_params").findValues(key).stream())
                        .flatMap(input -> input.findValuesAsText("name").stream());
        return names.flatMap(name -> Stream.ofNullable(metrics.get(name))).toList();
    }

    /** Returns the measures that no metric names, and that dbt itself cannot be asked for. */
    Set<String> unusedMeasures() {
        Set<String> unused = new TreeSet<>(semantics.measureNames());
        metrics.values()
                .forEach(metric -> unused.removeAll(metric.path("type_params").findValuesAsText("name")));
        return unused;
    }
}
