package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.importer.dbt.DbtMetrics.UnsupportedMetricException;
import dev.nlsql.catalog.internal.importer.dbt.DbtSemanticModels.SemanticModel;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the templates of a metric's filters into conditions on the rows of the metric's own table. */
record DbtFilters(DbtSemanticModels semantics, SemanticModel model, String timeDimension) {
    private static final Pattern CALL =
            Pattern.compile("\\{\\{\\s*(Dimension|TimeDimension|Entity)\\(\\s*['\"](\\w+)['\"]"
                    + "\\s*(?:,\\s*(?:time_granularity_name\\s*=\\s*)?['\"](\\w+)['\"]\\s*)?\\)"
                    + "(?:\\.grain\\(\\s*['\"](\\w+)['\"]\\s*\\))?\\s*}}");
    private static final Pattern GRAIN = Pattern.compile("second|minute|hour|day|week|month|quarter|year");
    static final String UNSUPPORTED_FILTER =
            "Their filters need another metric, or a dimension that cannot be reached.";

    /** Returns the templates of a metric's filter, or of the filter of one of its inputs. */
    static List<String> templatesOf(JsonNode owner) {
        return items(owner.path("filter"), "where_filters").stream()
                .map(filter -> text(filter, "where_sql_template"))
                .toList();
    }

    static String parenthesize(String expression) {
        return DbtRelations.asColumnName(expression).isPresent() ? expression : "(" + endLineComment(expression) + ")";
    }

    /** Ends the line if the expression may hold a comment, so that more SQL can follow. */
    static String endLineComment(String expression) {
        return expression.contains("--") ? expression + "\n" : expression;
    }

    String condition(String template) throws UnsupportedMetricException {
        StringBuilder sql = new StringBuilder();
        Matcher call = CALL.matcher(template);
        while (call.find()) {
            String grain = call.group(3) != null ? call.group(3) : call.group(4) != null ? call.group(4) : "";
            String list = call.group(1).equals("Entity") ? "entities" : "dimensions";
            call.appendReplacement(sql, Matcher.quoteReplacement(value(list, call.group(2), NotesBuilder.key(grain))));
        }
        String condition = call.appendTail(sql).toString();
        if (condition.contains("{{") || condition.contains("{%")) {
            throw new UnsupportedMetricException(UNSUPPORTED_FILTER);
        }
        return endLineComment(condition);
    }

    private String value(String list, String reference, String grain) throws UnsupportedMetricException {
        List<String> path = List.of(reference.split("__", -1));
        String last = path.get(path.size() - 1);
        if (path.size() > 1
                && GRAIN.matcher(last).matches()
                && model.element(list, last).isEmpty()) {
            return value(list, reference.substring(0, reference.lastIndexOf("__")), last);
        }
        if (!grain.isEmpty() && !GRAIN.matcher(grain).matches()) {
            throw new UnsupportedMetricException("Their filters use a calendar of their own.");
        }
        String name = reference.equals("metric_time") ? timeDimension : last;
        return reach(model, model.relation().sql(), path.subList(0, path.size() - 1), list, name, grain)
                .orElseThrow(() -> new UnsupportedMetricException(UNSUPPORTED_FILTER));
    }

    /**
     * Follows entities from a model that the query calls {@code alias}. Each step is a subquery, which keeps to dbt's own
     * join where the tables have several.
     */
    private Optional<String> reach(
            SemanticModel from, String alias, List<String> entities, String list, String name, String grain) {
        boolean own = entities.isEmpty()
                || (entities.size() == 1
                        && (text(from.node(), "primary_entity").equals(entities.get(0))
                                || semantics.identifiedBy(entities.get(0)).contains(from)));
        Optional<JsonNode> element = from.element(list, name);
        if (entities.isEmpty() || (own && element.isPresent())) {
            return element.map(found -> truncateToGrain(found, grain));
        }
        String entity = entities.get(0);
        String related = entities.size() == 1 ? "related" : "related" + entities.size();
        for (SemanticModel other : semantics.identifiedBy(entity)) {
            Optional<String> value = reach(other, related, entities.subList(1, entities.size()), list, name, grain);
            if (value.isPresent()
                    && from.key(entity).isPresent()
                    && other.key(entity).isPresent()) {
                return Optional.of("(SELECT %s FROM %s AS %s WHERE %s.%s = %s.%s)"
                        .formatted(
                                value.get(),
                                other.relation().sql(),
                                related,
                                related,
                                other.key(entity).get(),
                                alias,
                                from.key(entity).get()));
            }
        }
        return Optional.empty();
    }

    private static String truncateToGrain(JsonNode element, String grain) {
        String unit = NotesBuilder.firstNonEmpty(grain, text(element.path("type_params"), "time_granularity"));
        String value = parenthesize(DbtSemanticModels.expression(element));
        return unit.isEmpty() ? value : "date_trunc('" + unit + "', " + value + ")";
    }
}
