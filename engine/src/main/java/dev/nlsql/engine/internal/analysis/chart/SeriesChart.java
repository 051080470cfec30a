package dev.nlsql.engine.internal.analysis.chart;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.math.IntMath;
import dev.nlsql.engine.internal.analysis.anomaly.AnomalyDetector.ScoredPoint;
import dev.nlsql.engine.internal.analysis.forecast.Forecast;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Writes a forecast or anomalies in Vega-Lite, over the history that was analysed. Each group has a panel of its own,
 * since bands that overlap cannot be read. Groups are added largest first.
 */
public final class SeriesChart {
    private static final int MAX_PANELS = 12;
    private static final int MAX_POINTS = 500;

    /** Before a forecast, this many times its length of the history is shown, so that it is not a sliver at the end. */
    private static final int HISTORY_PER_HORIZON = 12;

    private record Panel(String group, TimeSeries series, List<Forecast.Point> forecast, List<ScoredPoint> anomalies) {}

    private final String time;
    private final String measure;
    private final List<Panel> panels = new ArrayList<>();

    public SeriesChart(SeriesColumns columns) {
        this.time = columns.grid().labels().get(columns.time());
        this.measure = columns.isRatio() ? "ratio" : columns.grid().labels().get(columns.value());
    }

    /** {@code group} is empty if the result has no groups. */
    public void addForecast(String group, TimeSeries series, Forecast forecast) {
        panels.add(new Panel(group, series, forecast.points(), List.of()));
    }

    public void addAnomalies(String group, TimeSeries series, List<ScoredPoint> anomalies) {
        panels.add(new Panel(group, series, List.of(), anomalies));
    }

    public String toJson() {
        boolean isForecast = panels.stream().anyMatch(panel -> !panel.forecast().isEmpty());
        ObjectNode spec = VegaLiteSpec.start();
        if (panels.stream().allMatch(panel -> panel.group().isEmpty())) {
            encodeLayers(spec.put("width", 600), isForecast);
        } else {
            spec.put("columns", 3)
                    .putObject("facet")
                    .put("field", "series")
                    .putNull("title")
                    .putNull("sort");
            spec.putObject("resolve").putObject("scale").put("x", "independent").put("y", "independent");
            encodeLayers(spec.putObject("spec").put("width", 300).put("height", 150), isForecast);
        }
        if (panels.size() > MAX_PANELS) {
            spec.put(
                    "description",
                    "The chart shows %d of %d groups: the largest%s."
                            .formatted(
                                    MAX_PANELS, panels.size(), isForecast ? "" : ", and first those with anomalies"));
        }
        ArrayNode values = spec.putObject("data").putArray("values");
        List<Panel> shown = panels.stream()
                .sorted(Comparator.comparing(panel -> panel.anomalies().isEmpty()))
                .limit(MAX_PANELS)
                .toList();
        for (Panel panel : shown) {
            if (isForecast) {
                writeForecast(panel, values);
            } else {
                writeAnomalies(panel, values);
            }
        }
        return spec.toString();
    }

    private void encodeLayers(ObjectNode unit, boolean isForecast) {
        ObjectNode x = unit.putObject("encoding").putObject("x");
        x.put("field", "place").put("type", "nominal").put("title", time).putNull("sort");
        x.putObject("axis").put("labelOverlap", true).put("ticks", false);
        ArrayNode layers = unit.putArray("layer");
        addLayer(layers, "line", "value", measure);
        if (isForecast) {
            ObjectNode line = addLayer(layers, "line", "forecast", "forecast");
            line.withObjectProperty("mark").putArray("strokeDash").add(5).add(3);
            ObjectNode band = addLayer(layers, "area", "low", "95% interval");
            band.withObjectProperty("mark").put("opacity", 0.25);
            band.withObjectProperty("encoding").putObject("y2").put("field", "high");
        } else {
            addLayer(layers, "point", "anomaly", "anomaly")
                    .withObjectProperty("mark")
                    .put("color", "#d55e00");
        }
    }

    private ObjectNode addLayer(ArrayNode layers, String type, String field, String name) {
        ObjectNode layer = layers.addObject();
        layer.putObject("mark").put("type", type).put("description", name).put("tooltip", true);
        ObjectNode y = layer.putObject("encoding").putObject("y");
        y.put("field", field).put("type", "quantitative").put("title", measure);
        y.putObject("scale").put("zero", false);
        return layer;
    }

    private static void writeForecast(Panel panel, ArrayNode rows) {
        double[] values = panel.series().values();
        List<Forecast.Point> points = panel.forecast();
        int history = Math.min(MAX_POINTS, HISTORY_PER_HORIZON * Math.max(points.size(), 5));
        for (int i = Math.max(0, values.length - history); i < values.length; i++) {
            ObjectNode row = addRow(panel, i, values[i], rows);
            if (i == values.length - 1) {
                // The forecast and its band start from the last known value.
                row.put("forecast", values[i]).put("low", values[i]).put("high", values[i]);
            }
        }
        for (int i = 0; i < points.size(); i++) {
            addRow(panel, values.length + i, Double.NaN, rows)
                    .put("forecast", points.get(i).value())
                    .put("low", points.get(i).low())
                    .put("high", points.get(i).high());
        }
    }

    /** A long series is thinned to one period of each run: its worst anomaly, or else its first. */
    private static void writeAnomalies(Panel panel, ArrayNode rows) {
        double[] values = panel.series().values();
        Map<Integer, ScoredPoint> anomalies = panel.anomalies().stream().collect(toMap(ScoredPoint::index, one -> one));
        int step = IntMath.divide(values.length, MAX_POINTS, RoundingMode.CEILING);
        for (int start = 0; start < values.length; start += step) {
            ScoredPoint worst = IntStream.range(start, start + step)
                    .filter(anomalies::containsKey)
                    .mapToObj(anomalies::get)
                    .max(Comparator.comparingDouble(point -> Math.abs(point.score())))
                    .orElse(null);
            if (worst == null) {
                addRow(panel, start, values[start], rows);
            } else {
                addRow(panel, worst.index(), worst.actual(), rows)
                        .put("anomaly", worst.actual())
                        .put("expected", worst.expected());
            }
        }
    }

    private static ObjectNode addRow(Panel panel, int index, double value, ArrayNode rows) {
        return rows.addObject()
                .put("place", Grid.toText(panel.series().period(index)))
                .put("series", panel.group())
                .put("value", Double.isFinite(value) ? Double.valueOf(value) : null);
    }
}
