package dev.nlsql.catalog.internal.importer.dbt;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Skipped;
import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DbtSchemaFilesTest {
    @TempDir
    Path folder;

    private ImportedNotes read(String name, String text) throws Exception {
        return Importers.read(Files.writeString(folder.resolve(name), text)).orElseThrow();
    }

    private static List<String> metrics(ImportedNotes read) {
        return read.notes().metrics().stream()
                .map(metric -> Stream.of(
                                metric.name(),
                                metric.formula(),
                                metric.tables(),
                                metric.filter(),
                                metric.time(),
                                metric.cumulative(),
                                metric.offset())
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(Collectors.joining(" | ")))
                .toList();
    }

    private static List<String> withoutSchema(Collection<?> entries) {
        return entries.stream()
                .map(entry -> entry.toString().replace("shop.", ""))
                .toList();
    }

    @Test
    void aProjectsSchemaFilesSayWhatItsManifestDoes() throws Exception {
        Path models = Path.of(requireNonNull(getClass().getResource("bakery/models/tables.yml"))
                        .toURI())
                .resolveSibling(".")
                .normalize();
        AuthoredNotes parsed = Importers.read(models.resolveSibling("manifest.json"))
                .orElseThrow()
                .notes();

        AuthoredNotes written = Importers.read(models).orElseThrow().notes();

        assertThat(withoutSchema(written.metrics()))
                .containsExactlyInAnyOrderElementsOf(withoutSchema(parsed.metrics().stream()
                        .filter(metric -> !metric.name().equals("regulars_revenue"))
                        .toList()));
        assertThat(withoutSchema(written.joins())).containsExactlyInAnyOrderElementsOf(withoutSchema(parsed.joins()));
        assertThat(written.tables().get("fct_sales")).isEqualTo(parsed.tables().get("shop.fct_sales"));
    }

    @Test
    void readsTheMetricsThatStandWithinAModel() throws Exception {
        ImportedNotes read = read("schema.yml", """
                models:
                  - name: sales
                    description: "{{ doc('sales') }}"
                    semantic_model: true
                    agg_time_dimension: sold
                    columns:
                      - {name: id, entity: {type: primary, name: sale}}
                      - {name: sold_on, granularity: day, dimension: {type: time, name: sold}}
                      - {name: status, dimension: categorical}
                    metrics:
                      - {name: paid, agg: sum, expr: amount, filter: "{{ Dimension('sale__status') }} = 'paid'"}
                      - {name: top, agg: percentile, expr: amount, percentile: 0.9, percentile_type: discrete}
                      - {name: weekly, type: cumulative, input_metric: paid, window: 7 days}
                      - {name: hourly, type: cumulative, input_metric: paid, window: 6 hours}
                      - {name: again, type: conversion, base_metric: paid, conversion_metric: paid}
                      - {name: taxed, agg: sum, expr: "amount * {{ var('tax') }}"}
                      - {name: retired, agg: sum, expr: amount, config: {enabled: no}}
                metrics:
                  - {name: before, type: derived, expr: b, input_metrics: [{name: top, alias: b, offset_window: 1 year}]}
                """);

        assertThat(metrics(read))
                .containsExactly(
                        "paid | SUM(amount) | [sales] | status = 'paid' | sold_on",
                        "top | percentile_disc(0.9) WITHIN GROUP (ORDER BY amount) | [sales] | sold_on",
                        "weekly | paid | [sales] | 7 days",
                        "hourly | [sales]",
                        "again | [sales]",
                        "before | before__b | []",
                        "before__b | percentile_disc(0.9) WITHIN GROUP (ORDER BY amount) | [sales] | sold_on | 1 year");
        assertThat(read.skipped())
                .flatExtracting(Skipped::names)
                .containsExactlyInAnyOrder("sales", "retired", "hourly", "again", "taxed");
    }

    @Test
    void readsASemanticManifest() throws Exception {
        assertThat(metrics(read("layer.json", """
                {"semantic_models": [{"name": "sales", "node_relation": {"alias": "fct_sales", "schema_name": "shop"},
                   "measures": [{"name": "amount", "agg": "sum", "expr": null}]}],
                 "metrics": [{"name": "revenue", "type": "simple", "type_params": {"measure": {"name": "amount"}}}]}"""))).containsExactly("revenue | SUM(amount) | [shop.fct_sales]");
    }

    @Test
    void readsTheMetricsOfAManifestFromBeforeTheSemanticLayer() throws Exception {
        ImportedNotes read = read("manifest.json", """
                {"metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v8.json"},
                 "nodes": {"model.p.sales": {"resource_type": "model", "name": "sales", "schema": "shop"}},
                 "metrics": {
                  "a": {"name": "paid", "calculation_method": "sum", "expression": "amount", "timestamp": "sold_on",
                        "filters": [{"field": "status", "operator": "=", "value": "'paid'"}, {"field": "gift", "operator": "is", "value": "false"}],
                        "window": {"count": null, "period": null}, "depends_on": {"nodes": ["model.p.sales"]}},
                  "b": {"name": "usual", "type": "average", "sql": "amount", "config": {"treat_null_values_as_zero": false},
                        "depends_on": {"nodes": ["model.p.sales"]}},
                  "c": {"name": "rolling", "calculation_method": "sum", "expression": "amount",
                        "window": {"count": 14, "period": "day"}, "depends_on": {"nodes": ["model.p.sales"]}},
                  "d": {"name": "orders", "calculation_method": "derived", "expression": "paid / usual"},
                  "e": {"name": "daily", "calculation_method": "derived", "expression": "rolling / 14"}}}""");

        assertThat(metrics(read))
                .containsExactly(
                        "paid | COALESCE(SUM(amount), 0) | [shop.sales] | (status = 'paid') AND (gift is false) | sold_on",
                        "usual | AVG(amount) | [shop.sales]",
                        "rolling | [shop.sales]",
                        "orders | paid / usual | []",
                        "daily | [shop.sales]");
        assertThat(read.skipped()).extracting(Skipped::entry).containsExactly("formulas of metrics: rolling, daily");
    }
}
