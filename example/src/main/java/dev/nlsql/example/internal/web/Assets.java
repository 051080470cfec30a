package dev.nlsql.example.internal.web;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import java.util.List;
import java.util.Map;

/** The page's files, which hold no data and need no token. A request can only pick one from this list. */
final class Assets {
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private static final String D3 = "/META-INF/resources/webjars/d3/7.9.0/dist/d3.min.js";

    static final List<String> PATHS = List.of("""
            / /icon.svg /frame.css /turns.css /app.js /api.js /dom.js /turn.js /result.js /catalog.js
            /advice.js /drafts.js /menu.js /toolbar.js /dialog.js /review.js
            /charts.css /d3.js /chart.js /plot.js /numbers.js""".split("\\s"));

    private Assets() {}

    static void send(String path, Context request) {
        String name = path.equals("/") ? "index.html" : path.substring(1);
        request.contentType(TYPES.get(name.substring(name.indexOf('.') + 1)) + "; charset=utf-8")
                .result(requireNonNull(Assets.class.getResourceAsStream(name.equals("d3.js") ? D3 : name)));
    }
}
