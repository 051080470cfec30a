package dev.nlsql.engine.internal.chart;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.engine.internal.chart.Plot.Mark;
import dev.nlsql.engine.internal.chart.Plot.Scale;

/** A plot in Vega-Lite 5. Fields have fixed names, since a column's own could be read as a path or an expression. */
final class Spec {
    private Spec() {}

    static String of(Plot plot) {
        ObjectNode spec = JsonNodeFactory.instance
                .objectNode()
                .put("$schema", "https://vega.github.io/schema/vega-lite/v5.json")
                .put("width", 600);
        ObjectNode mark = spec.putObject("mark").put("tooltip", true);
        ObjectNode encoding = spec.putObject("encoding");
        switch (plot.kind()) {
            case NUMBER -> {
                spec.put("title", plot.y()).put("height", 100);
                mark.put("type", "text").put("fontSize", 64);
                value(encoding.putObject("text"), plot).put("format", ",");
            }
            case PIE -> {
                mark.put("type", "arc");
                value(encoding.putObject("theta"), plot);
                place(encoding.putObject("color"), plot);
            }
            default -> {
                mark.put("type", plot.kind() == Kind.LINE ? "line" : plot.kind() == Kind.SCATTER ? "point" : "bar");
                axes(encoding, plot);
            }
        }
        ArrayNode values = spec.putObject("data").putArray("values");
        plot.marks().forEach(one -> write(one, values.addObject()));
        return spec.toString();
    }

    private static void axes(ObjectNode encoding, Plot plot) {
        String along = plot.isSideways() ? "y" : "x";
        place(encoding.putObject(along), plot);
        value(encoding.putObject(plot.isSideways() ? "x" : "y"), plot);
        if (plot.series().size() > 1) {
            encoding.putObject("color")
                    .put("field", "series")
                    .put("type", "nominal")
                    .put("title", plot.legend())
                    .putNull("sort");
        }
        if (plot.kind() == Kind.GROUPED_BAR) {
            encoding.putObject(along + "Offset").put("field", "series").putNull("sort");
        }
    }

    private static void place(ObjectNode channel, Plot plot) {
        channel.put("field", "place")
                .put("title", plot.x())
                .put(
                        "type",
                        switch (plot.scale()) {
                            case TIME -> "temporal";
                            case NUMBER -> "quantitative";
                            case CATEGORY -> "nominal";
                        });
        if (plot.scale() == Scale.CATEGORY) {
            channel.putNull("sort");
        }
    }

    private static ObjectNode value(ObjectNode channel, Plot plot) {
        return channel.put("field", "value").put("type", "quantitative").put("title", plot.y());
    }

    private static void write(Mark mark, ObjectNode datum) {
        if (mark.place() instanceof Double number) {
            datum.put("place", number);
        } else {
            datum.put("place", mark.place().toString());
        }
        datum.put("series", mark.series())
                .put("value", Double.isFinite(mark.value()) ? Double.valueOf(mark.value()) : null);
    }
}
