package dev.nlsql.engine.internal.analysis.chart;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.engine.internal.analysis.chart.Plot.Mark;
import dev.nlsql.engine.internal.analysis.chart.Plot.Scale;

/** Writes a plot in Vega-Lite 5. Field names are fixed, since a column's name could be read as a path or formula. */
record VegaLiteSpec(Plot plot) {
    static ObjectNode start() {
        return JsonNodeFactory.instance.objectNode().put("$schema", "https://vega.github.io/schema/vega-lite/v5.json");
    }

    String toJson() {
        ObjectNode spec = start().put("width", 600);
        ObjectNode mark = spec.putObject("mark").put("tooltip", true);
        ObjectNode encoding = spec.putObject("encoding");
        switch (plot.kind()) {
            case NUMBER -> {
                spec.put("title", plot.y()).put("height", 100);
                mark.put("type", "text").put("fontSize", 64);
                encodeValue(encoding.putObject("text")).put("format", ",");
            }
            case PIE -> {
                mark.put("type", "arc");
                encodeValue(encoding.putObject("theta"));
                encodePosition(encoding.putObject("color"));
            }
            default -> {
                boolean isScatter = plot.kind() == ChartKind.SCATTER;
                mark.put("type", plot.kind() == ChartKind.LINE ? "line" : isScatter ? "point" : "bar");
                encodeAxes(encoding);
            }
        }
        ArrayNode values = spec.putObject("data").putArray("values");
        plot.marks().forEach(datum -> writeDatum(datum, values.addObject()));
        return spec.toString();
    }

    private void encodeAxes(ObjectNode encoding) {
        String along = plot.isHorizontal() ? "y" : "x";
        encodePosition(encoding.putObject(along));
        encodeValue(encoding.putObject(plot.isHorizontal() ? "x" : "y"));
        if (plot.series().size() > 1) {
            ObjectNode colour = encoding.putObject("color").put("field", "series");
            colour.put("type", "nominal").put("title", plot.legend()).putNull("sort");
        }
        if (plot.kind() == ChartKind.GROUPED_BAR) {
            encoding.putObject(along + "Offset").put("field", "series").putNull("sort");
        }
    }

    private void encodePosition(ObjectNode channel) {
        String type = switch (plot.scale()) {
            case TIME -> "temporal";
            case NUMBER -> "quantitative";
            case CATEGORY -> "nominal";
        };
        channel.put("field", "place").put("title", plot.x()).put("type", type);
        if (plot.scale() == Scale.CATEGORY) {
            channel.putNull("sort");
        }
    }

    private ObjectNode encodeValue(ObjectNode channel) {
        return channel.put("field", "value").put("type", "quantitative").put("title", plot.y());
    }

    private static void writeDatum(Mark mark, ObjectNode datum) {
        if (mark.position() instanceof Double number) {
            datum.put("place", number);
        } else {
            datum.put("place", mark.position().toString());
        }
        datum.put("series", mark.series())
                .put("value", Double.isFinite(mark.value()) ? Double.valueOf(mark.value()) : null);
    }
}
