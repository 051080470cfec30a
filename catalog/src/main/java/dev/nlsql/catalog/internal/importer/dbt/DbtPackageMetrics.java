package dev.nlsql.catalog.internal.importer.dbt;

import static dev.nlsql.catalog.internal.importer.NotesBuilder.firstNonEmpty;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.items;
import static dev.nlsql.catalog.internal.importer.dbt.DbtManifest.text;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.dbt.DbtMetrics.UnsupportedMetricException;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the metrics of dbt 1.0 to 1.5, which the package dbt_metrics computed. Their keys were renamed in 1.3. */
final class DbtPackageMetrics {
    private static final Pattern INPUT = Pattern.compile("\\{\\{\\s*metric\\(\\s*['\"](\\w+)['\"]\\s*\\)\\s*}}");

    private DbtPackageMetrics() {}

    static boolean isOne(JsonNode metric) {
        return metric.has("calculation_method") || metric.has("sql") || metric.has("timestamp");
    }

    static String method(JsonNode metric) {
        return firstNonEmpty(text(metric, "calculation_method"), text(metric, "type"));
    }

    static boolean isDerived(JsonNode metric) {
        return method(metric).matches("derived|expression");
    }

    /** Returns it with each other metric as a plain name, as a manifest has it. */
    static String expression(JsonNode metric) {
        return INPUT.matcher(firstNonEmpty(text(metric, "expression"), text(metric, "sql")))
                .replaceAll("$1");
    }

    static String formula(JsonNode metric) throws UnsupportedMetricException {
        if (metric.path("window").hasNonNull("count")) {
            throw new UnsupportedMetricException("They have a window of the package dbt_metrics.");
        }
        if (isDerived(metric)) {
            if (!conditions(metric).isEmpty()) {
                throw new UnsupportedMetricException("They filter other metrics' results.");
            }
            return expression(metric);
        }
        String value = DbtFilters.endLineComment(firstNonEmpty(expression(metric), "*"));
        String sql = DbtMetrics.aggregate(method(metric), metric.path("agg_params"), value);
        boolean keepsNull = DbtManifest.isFalse(metric.path("config").path("treat_null_values_as_zero"));
        return keepsNull || method(metric).startsWith("count") ? sql : "COALESCE(" + sql + ", 0)";
    }

    static List<String> conditions(JsonNode metric) {
        return items(metric, "filters").stream()
                .map(filter -> text(filter, "field") + " " + text(filter, "operator") + " " + text(filter, "value"))
                .toList();
    }
}
