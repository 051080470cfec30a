package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.isTrue;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.dbt.DbtMetricInputs.Measure;
import dev.nlsql.catalog.internal.importer.dbt.DbtRelations.Relation;
import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns the semantic layer's metrics into the catalog's. One that cannot be written exactly keeps its name, description
 * and tables, and gets no formula, since a formula that is nearly right would be trusted.
 *
 * <p>dbt may filter an input of a ratio or a derived metric, and reads such a filter anew for each table. That input
 * becomes a metric of its own, a copy with the filter added, named like {@code large_share__numerator}. So does an input
 * with an offset.
 */
final class DbtMetrics {
    private static final int MAX_DEPTH = 20;
    private static final int MAX_COPIES = 50;
    private static final String TOO_LARGE = "They are built of too many other metrics, or of themselves.";
    private static final String TEMPLATE = "They hold a template, which only dbt can render; import the manifest.";
    private static final String MISSING = "They are built of something that the files do not define.";

    private final DbtManifest manifest;
    private final DbtMetricInputs sources;
    private final Set<String> importable = new HashSet<>();
    private final DbtRelations relations;
    private final DbtSemanticModels semantics;

    private record Definition(
            String formula,
            List<String> tables,
            @Nullable String filter,
            @Nullable String time,
            @Nullable String cumulative,
            @Nullable String periodAgg) {
        Definition(String formula) {
            this(formula, List.of(), null, null, null, null);
        }

        Definition withTables(List<String> others) {
            return new Definition(formula, others, filter, time, cumulative, periodAgg);
        }

        Metric toMetric(String name, List<String> synonyms, String description, @Nullable String offset) {
            return new Metric(
                    name,
                    synonyms,
                    NotesBuilder.emptyToNull(description),
                    formula,
                    tables,
                    filter,
                    time,
                    cumulative,
                    periodAgg,
                    offset);
        }
    }

    /**
     * Where a metric is being defined.
     *
     * @param filters the templates that it inherits from the metrics that it is an input of
     * @param hasOffset whether it, or a metric that it is an input of, is taken from an earlier time
     * @param copies collects the inputs that have a filter or an offset
     */
    private record Context(String name, List<String> filters, boolean hasOffset, int depth, List<Metric> copies) {}

    DbtMetrics(DbtManifest manifest, DbtRelations relations, DbtSemanticModels semantics) {
        this.relations = relations;
        this.semantics = semantics;
        this.manifest = manifest;
        this.sources = new DbtMetricInputs(manifest, relations, semantics);
    }

    void addTo(NotesBuilder notes) {
        sources.unusedMeasures().forEach(name -> notes.skipped.add("measures", name, "No metric is built of them."));
        sources.metrics.forEach((name, metric) -> {
            String label = text(metric, "label");
            String description = text(metric, "description");
            List<String> synonyms = label.isEmpty() || label.equalsIgnoreCase(name) ? List.of() : List.of(label);
            List<Metric> copies = new ArrayList<>();
            try {
                Definition definition = define(metric, new Context(name, List.of(), false, 0, copies));
                if (definition.cumulative() != null && definition.tables().isEmpty()) {
                    definition = definition.withTables(sources.tablesOf(metric));
                }
                notes.metrics.put(name, definition.toMetric(name, synonyms, description, null));
                copies.forEach(copy -> notes.metrics.putIfAbsent(copy.name(), copy));
                reportDifferences(name, metric, notes);
            } catch (UnsupportedMetricException e) {
                notes.skipped.add("formulas of metrics", name, String.valueOf(e.getMessage()));
                if (!manifest.isParsed
                        && List.of(MISSING, TEMPLATE, DbtFilters.UNSUPPORTED_FILTER)
                                .contains(e.getMessage())) {
                    // The manifest may define it, and would then conflict with what we stored.
                    return;
                }
                String type = ("a " + DbtPackageMetrics.method(metric)).strip();
                description = (description + "\nIt is " + type + " metric of dbt's, with no formula here.").strip();
                notes.metrics.put(name, new Metric(name, synonyms, description, null, sources.tablesOf(metric)));
            }
        });
    }

    private static void reportDifferences(String name, JsonNode metric, NotesBuilder notes) {
        JsonNode parameters = metric.path("type_params");
        if (isTrue(parameters.path("join_to_timespine"))
                || isTrue(parameters.path("measure").path("join_to_timespine"))) {
            notes.skipped.add(
                    "join_to_timespine of metrics",
                    name,
                    "A period that has no rows is left out, and period_agg skips a day whose window has none.");
        }
    }

    private Definition define(JsonNode metric, Context outer) throws UnsupportedMetricException {
        if (outer.depth() > MAX_DEPTH || outer.copies().size() > MAX_COPIES) {
            throw new UnsupportedMetricException(TOO_LARGE);
        }
        List<String> filters = NotesBuilder.union(outer.filters(), DbtFilters.templatesOf(metric));
        Context context = new Context(outer.name(), filters, outer.hasOffset(), outer.depth(), outer.copies());
        Definition definition =
                DbtPackageMetrics.isOne(metric) ? definePackageMetric(metric, context) : defineByType(metric, context);
        if ((definition.formula() + definition.filter() + definition.time()).matches("(?s).*\\{[{%].*")) {
            throw new UnsupportedMetricException(TEMPLATE);
        }
        return definition;
    }

    private Definition definePackageMetric(JsonNode metric, Context context) throws UnsupportedMetricException {
        String formula = DbtPackageMetrics.formula(metric);
        if (DbtPackageMetrics.isDerived(metric)) {
            for (JsonNode input : sources.inputsOf(metric)) {
                input(input, "", context);
            }
            return new Definition(formula);
        }
        Relation relation = relations.modelOf(metric).orElseThrow(() -> new UnsupportedMetricException(MISSING));
        String time = NotesBuilder.emptyToNull(text(metric, "timestamp"));
        return new Definition(
                formula, List.of(relation.table().name), allOf(DbtPackageMetrics.conditions(metric)), time, null, null);
    }

    private static @Nullable String allOf(List<String> conditions) {
        return conditions.size() < 2
                ? NotesBuilder.emptyToNull(String.join("", conditions))
                : conditions.stream().collect(joining(") AND (", "(", ")"));
    }

    private Definition defineByType(JsonNode metric, Context context) throws UnsupportedMetricException {
        JsonNode parameters = metric.path("type_params");
        return switch (NotesBuilder.key(text(metric, "type"))) {
            case "simple" -> defineSimple(metric, context);
            case "ratio" ->
                new Definition("1.0 * %s / NULLIF(%s, 0)"
                        .formatted(
                                input(parameters.path("numerator"), "numerator", context),
                                input(parameters.path("denominator"), "denominator", context)));
            case "derived" -> defineDerived(parameters, context);
            case "cumulative" -> defineCumulative(metric, context);
            case "conversion" -> throw new UnsupportedMetricException("They match one event with another.");
            default -> throw new UnsupportedMetricException("They are not of a type that the semantic layer has.");
        };
    }

    /** Returns the name by which a formula refers to an input. */
    private String input(JsonNode input, String role, Context owner) throws UnsupportedMetricException {
        String name = text(input, "name");
        JsonNode metric = sources.metrics.get(name);
        if (metric == null) {
            throw new UnsupportedMetricException(MISSING);
        }
        String offset = readOffset(input);
        boolean hasOffset = owner.hasOffset() || offset != null;
        List<String> filters = NotesBuilder.union(owner.filters(), DbtFilters.templatesOf(input));
        if (filters.isEmpty() && !hasOffset) {
            if (!importable.contains(name)) {
                define(metric, new Context(name, filters, false, owner.depth() + 1, new ArrayList<>()));
                importable.add(name);
            }
            return name;
        }
        // dbt allows no two underscores in a name of its own.
        String copy = owner.name() + "__" + role;
        Definition definition =
                define(metric, new Context(copy, filters, hasOffset, owner.depth() + 1, owner.copies()));
        owner.copies().add(definition.toMetric(copy, List.of(), "", offset));
        return copy;
    }

    private static @Nullable String readOffset(JsonNode input) throws UnsupportedMetricException {
        JsonNode window = input.path("offset_window");
        String grain = text(input, "offset_to_grain");
        String offset = window.isObject()
                ? text(window, "count") + " " + text(window, "granularity")
                : grain.isEmpty() ? null : "start of " + grain;
        if (offset != null && TimeOffset.parse(offset).isEmpty()) {
            throw new UnsupportedMetricException("Their offset is shorter than a day, or in a calendar of their own.");
        }
        return offset;
    }

    private Definition defineDerived(JsonNode parameters, Context context) throws UnsupportedMetricException {
        Map<String, String> inputs = new HashMap<>();
        for (JsonNode input : items(parameters, "metrics")) {
            String alias = firstNonEmpty(text(input, "alias"), text(input, "name"));
            inputs.put(NotesBuilder.key(alias), input(input, alias, context));
        }
        return new Definition(DbtMetricInputs.TOKEN
                .matcher(text(parameters, "expr"))
                .replaceAll(token ->
                        Matcher.quoteReplacement(inputs.getOrDefault(NotesBuilder.key(token.group()), token.group()))));
    }

    /** It accumulates a measure or, since dbt 1.12, a metric. Before 1.9 its window stood beside the measure. */
    private Definition defineCumulative(JsonNode metric, Context context) throws UnsupportedMetricException {
        JsonNode parameters = metric.path("type_params");
        JsonNode own = parameters.path("cumulative_type_params");
        JsonNode window = (own.hasNonNull("window") ? own : parameters).path("window");
        String grain = firstNonEmpty(text(own, "grain_to_date"), text(parameters, "grain_to_date"));
        String written = window.isObject()
                ? text(window, "count") + " " + text(window, "granularity")
                : grain.isEmpty() ? "all time" : grain + " to date";
        Accumulation accumulation = Accumulation.parse(written)
                .orElseThrow(() -> new UnsupportedMetricException(
                        "Their window is shorter than a day, or in a calendar of their own."));
        Definition base = own.hasNonNull("metric")
                ? new Definition(input(own.path("metric"), "input", context))
                : defineSimple(metric, context);
        // dbt's default is the first day.
        String periodAgg = PeriodAggregation.parse(text(own, "period_agg"))
                .orElse(PeriodAggregation.FIRST)
                .word();
        return new Definition(
                base.formula(), base.tables(), base.filter(), base.time(), accumulation.text(), periodAgg);
    }

    private Definition defineSimple(JsonNode metric, Context context) throws UnsupportedMetricException {
        Measure measure = sources.measure(metric).orElseThrow(() -> new UnsupportedMetricException(MISSING));
        if (measure.aggregation().hasNonNull("non_additive_dimension")) {
            throw new UnsupportedMetricException("They take only the first or last rows of a period.");
        }
        JsonNode parameters = metric.path("type_params");
        String time = firstNonEmpty(
                text(measure.aggregation(), "agg_time_dimension"),
                text(measure.model().node().path("defaults"), "agg_time_dimension"));
        Optional<JsonNode> timeDimension = measure.model().element("dimensions", time);
        if (!time.isEmpty() && timeDimension.isEmpty()) {
            throw new UnsupportedMetricException(MISSING);
        }
        DbtFilters filters = new DbtFilters(semantics, measure.model(), time);
        List<String> conditions = new ArrayList<>();
        for (String template :
                NotesBuilder.union(context.filters(), DbtFilters.templatesOf(parameters.path("measure")))) {
            if (context.hasOffset()
                    && Pattern.compile("(?i)['\"_](metric_time|" + Pattern.quote(time) + ")(['\"]|__)")
                            .matcher(template)
                            .find()) {
                throw new UnsupportedMetricException(
                        "They have an offset and a filter on their time, which dbt may apply after the offset.");
            }
            conditions.add(filters.condition(template));
        }
        JsonNode aggregation = measure.aggregation();
        String sql = aggregate(
                text(aggregation, "agg"),
                aggregation.path("agg_params"),
                DbtFilters.endLineComment(measure.expression()));
        String fallback =
                firstNonEmpty(text(parameters.path("measure"), "fill_nulls_with"), text(parameters, "fill_nulls_with"));
        return new Definition(
                fallback.isEmpty() ? sql : "COALESCE(" + sql + ", " + fallback + ")",
                List.of(measure.model().relation().table().name),
                allOf(conditions),
                timeDimension.map(DbtSemanticModels::expression).orElse(null),
                null,
                null);
    }

    static String aggregate(String function, JsonNode parameters, String value) throws UnsupportedMetricException {
        return switch (NotesBuilder.key(function)) {
            case "sum" -> "SUM(" + value + ")";
            case "min" -> "MIN(" + value + ")";
            case "max" -> "MAX(" + value + ")";
            case "average" -> "AVG(" + value + ")";
            case "count" -> "COUNT(" + value + ")";
            case "count_distinct" -> "COUNT(DISTINCT " + value + ")";
            case "sum_boolean" -> "SUM(CAST(" + value + " AS integer))";
            case "median" -> "percentile_cont(0.5) WITHIN GROUP (ORDER BY " + value + ")";
            case "percentile" -> {
                String kind = isTrue(parameters.path("use_discrete_percentile")) ? "disc" : "cont";
                yield "percentile_%s(%s) WITHIN GROUP (ORDER BY %s)"
                        .formatted(kind, text(parameters, "percentile"), value);
            }
            default -> throw new UnsupportedMetricException("Their aggregation is not known.");
        };
    }

    /** A metric cannot be written exactly. The message is a reason for users. */
    static final class UnsupportedMetricException extends Exception {

        UnsupportedMetricException(String reason) {
            super(reason, null, false, false);
        }
    }
}
