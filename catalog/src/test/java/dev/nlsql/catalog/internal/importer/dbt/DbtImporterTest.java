package dev.nlsql.catalog.internal.importer.dbt;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DbtImporterTest {
    private static Path manifest() throws URISyntaxException {
        return Path.of(requireNonNull(DbtImporterTest.class.getResource("bakery/manifest.json"))
                .toURI());
    }

    private static ImportedNotes bakery() throws Exception {
        return Importers.read(manifest()).orElseThrow();
    }

    private static Join join(String table, String column, String target, String key) {
        return new Join(table, List.of(column), target, List.of(key));
    }

    @Test
    void describesRelationsUnderTheirRealNames() throws Exception {
        var tables = bakery().notes().tables();
        assertThat(tables)
                .containsOnlyKeys(
                        "shop.buyers",
                        "shop.days",
                        "shop.fct_sales",
                        "shop.countries",
                        "shop_history.buyer_history",
                        "raw.till_receipts");
        TableNotes sales = requireNonNull(tables.get("shop.fct_sales"));
        assertThat(sales.description()).isEqualTo("One row per receipt.\nTags: 'finance'.");
        assertThat(sales.forColumn("status").values()).containsExactly("paid", "refunded");
        assertThat(sales.forColumn("status").displayName()).isEqualTo("Payment status");
        assertThat(sales.forColumn("till").values()).containsExactly("1", "2");
        assertThat(sales.forColumn("channel").values()).isEmpty();
        assertThat(sales.forColumn("amount").role()).isEqualTo(ColumnNotes.Role.METRIC);
        assertThat(requireNonNull(tables.get("shop.buyers")).forColumn("email").tags())
                .containsExactly("contact");
    }

    @Test
    void makesJoinsOfTestsConstraintsAndEntities() throws Exception {
        assertThat(bakery().notes().joins())
                .containsExactlyInAnyOrder(
                        join("shop.buyers", "country_code", "shop.countries", "code"),
                        join("shop.buyers", "referrer_id", "shop.buyers", "buyer_id"),
                        join("shop.fct_sales", "buyer_id", "shop.buyers", "buyer_id"),
                        join("shop.fct_sales", "card_number", "shop.buyers", "card_number"),
                        join("shop.fct_sales", "receipt_id", "raw.till_receipts", "id"),
                        join("raw.till_receipts", "buyer", "shop.buyers", "buyer_id"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "revenue | SUM(amount) | | sold_on |",
                "paying_buyers | COUNT(DISTINCT buyer_id) | | sold_on |",
                "usual_basket | percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) | | sold_on |",
                "recent_revenue | SUM(amount) | date_trunc('month', sold_on) >= '2024-01-01' | sold_on |",
                "finnish_revenue | SUM(amount) | (SELECT country_code FROM shop.buyers AS related WHERE related.buyer_id = shop.fct_sales.buyer_id) = 'FI' | sold_on |",
                "refunds | COALESCE(SUM(amount), 0) | status = 'refunded' | sold_on |",
                "large_share | 1.0 * large_share__numerator / NULLIF(receipts, 0) | | |",
                "large_share__numerator | SUM(1) | (amount > 50) | sold_on |",
                "net_revenue | revenue - refunds | | |",
                "running_revenue | SUM(amount) | | sold_on | all time",
                "growth | revenue - growth__earlier | | |",
                "growth__earlier | SUM(amount) | | sold_on |",
                "closing_float | | | |",
                "regulars_revenue | | | |",
            })
    void givesAMetricItsExactDefinitionOrNone(
            String name, String formula, String filter, String time, String cumulative) throws Exception {
        assertThat(bakery().notes().metrics())
                .filteredOn(metric -> metric.name().equals(name))
                .extracting(Metric::formula, Metric::filter, Metric::time, Metric::cumulative)
                .containsExactly(tuple(formula, filter, time, cumulative));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"measure": {"name": "amount"}, "window": {"count": 7, "granularity": "day"}}          | SUM(amount) | 7 days
            {"measure": {"name": "amount"}, "cumulative_type_params": {"grain_to_date": "month"}}  | SUM(amount) | month to date
            {"cumulative_type_params": {"metric": {"name": "revenue"}, "window": {"count": 1, "granularity": "year"}}} | revenue | 1 year
            {"measure": {"name": "amount"}, "window": {"count": 6, "granularity": "hour"}}         | |
            """)
    void readsEachVersionOfACumulativeMetric(String parameters, String formula, String cumulative, @TempDir Path folder)
            throws Exception {
        assertThat(importWith("running_revenue", parameters, folder).notes().metrics())
                .filteredOn(metric -> metric.name().equals("running_revenue"))
                .extracting(Metric::formula, Metric::cumulative)
                .containsExactly(tuple(formula, cumulative));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            growth | {"expr": "a", "metrics": [{"name": "revenue", "alias": "a", "offset_window": {"count": 1, "granularity": "hour"}}]} | shorter than a day
            growth | {"expr": "a", "metrics": [{"name": "recent_revenue", "alias": "a", "offset_to_grain": "month"}]} | a filter on their time
            growth | {"expr": "a", "metrics": [{"name": "refunds", "alias": "a", "offset_to_grain": "month"}]} |
            running_revenue | {"measure": {"name": "amount", "join_to_timespine": true}} | skips a day
            running_revenue | {"measure": {"name": "amount"}} |
            """)
    void namesAMetricThatDiffersFromDbtsWithTheReason(
            String name, String parameters, String reason, @TempDir Path folder) throws Exception {
        List<String> reports = importWith(name, parameters, folder).skipped().stream()
                .filter(skipped -> skipped.entry().contains(name))
                .map(ImportedNotes.Skipped::toString)
                .toList();

        assertThat(reports).hasSize(reason == null ? 0 : 1).allMatch(report -> report.contains(reason));
    }

    @Test
    void namesEveryMetricThatGetsNoFormula(@TempDir Path folder) throws Exception {
        ObjectMapper json = new ObjectMapper();
        JsonNode manifest = json.readTree(manifest().toFile());
        ObjectNode metrics = (ObjectNode) manifest.get("metrics");
        for (int i = 1; i <= 6; i++) {
            ObjectNode copy = metrics.get("metric.bakery.closing_float").deepCopy();
            metrics.set("metric.bakery.g" + i, copy.put("name", "g" + i));
        }
        Path file = Files.writeString(folder.resolve("manifest.json"), manifest.toString());

        assertThat(Importers.read(file).orElseThrow().skipped())
                .extracting(ImportedNotes.Skipped::entry)
                .contains("formulas of metrics: closing_float, g1, g2, g3, g4, g5, g6");
    }

    /** Imports the bakery with other {@code type_params} for one metric. */
    private static ImportedNotes importWith(String metric, String parameters, Path folder) throws Exception {
        ObjectMapper json = new ObjectMapper();
        JsonNode manifest = json.readTree(manifest().toFile());
        ((ObjectNode) manifest.at("/metrics/metric.bakery." + metric)).set("type_params", json.readTree(parameters));
        return Importers.read(Files.writeString(folder.resolve("manifest.json"), manifest.toString()))
                .orElseThrow();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            growth | {"expr": "a", "metrics": [{"name": "revenue", "alias": "a", "offset_window": {"count": 2, "granularity": "week"}}]} | growth__a | 2 week |
            growth | {"expr": "a", "metrics": [{"name": "running_revenue", "alias": "a", "offset_to_grain": "month"}]} | growth__a | start of month | first
            running_revenue | {"measure": {"name": "amount"}} | running_revenue | | first
            running_revenue | {"measure": {"name": "amount"}, "cumulative_type_params": {"period_agg": "average"}} | running_revenue | | average
            """)
    void keepsOffsetsAndPeriodAggregations(
            String changed, String parameters, String name, String offset, String periodAgg, @TempDir Path folder)
            throws Exception {
        assertThat(importWith(changed, parameters, folder).notes().metrics())
                .filteredOn(metric -> metric.name().equals(name))
                .extracting(Metric::offset, Metric::periodAgg)
                .containsExactly(tuple(offset, periodAgg));
    }

    @Test
    void reportsTheRestByKind() throws Exception {
        assertThat(bakery().skipped())
                .extracting(ImportedNotes.Skipped::entry)
                .contains(
                        "formulas of metrics: closing_float",
                        "ephemeral models: cleaned",
                        "tests: unique, not_null",
                        "exposures: morning_report");
    }

    @Test
    void findsAProjectsManifest(@TempDir Path project) throws Exception {
        Files.writeString(project.resolve("dbt_project.yml"), "name: bakery");
        assertThatThrownBy(() -> Importers.read(project)).hasMessageContaining("dbt parse");
        Files.copy(manifest(), Files.createDirectory(project.resolve("target")).resolve("manifest.json"));
        assertThat(Importers.read(project)).contains(bakery());
    }

    @Test
    void refusesWhatIsNoManifest(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("manifest.json"), "{\n\"nodes\": {");
        assertThatThrownBy(() -> Importers.read(file))
                .hasMessageContaining("manifest.json, line 2: the JSON is broken");
        Files.writeString(file, "{\"name\": \"a web app\"}");
        assertThatThrownBy(() -> Importers.read(file)).hasMessageContaining("not a dbt manifest");
    }
}
