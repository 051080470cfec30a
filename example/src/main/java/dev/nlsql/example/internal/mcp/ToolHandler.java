package dev.nlsql.example.internal.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.TurnProblem;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.AnswerDetails;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.SchemaListing;
import dev.nlsql.example.internal.client.TextRows;
import dev.nlsql.example.internal.client.UserQuery;
import dev.nlsql.example.internal.export.JsonRows;
import dev.nlsql.example.internal.output.Printable;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Implements the tools. The SDK has already validated the arguments against the tool's schema. */
record ToolHandler(ClientSession session, JsonNode arguments) {
    static final int DEFAULT_ROWS = 100;
    static final int MAX_ROWS = 1000;
    static final int MAX_CHARACTERS = 40_000;

    /** A tool's error, with the next step in the terms of these tools. */
    static CallToolResult error(TurnProblem problem) {
        String advice = problem.message();
        Doubt.Readings readings = problem.readings();
        if (readings != null) {
            advice = "The question has more than one reading. " + readings.question()
                    + readings.choices().stream().map(choice -> "\n- " + choice).collect(joining())
                    + "\nAsk the user, and call ask again with the answer added to follow_ups.";
        } else if (ErrorCode.MODEL_FAILED.sqlState().equals(problem.sqlState())) {
            advice += "\nThe other tools need no model: write the SQL yourself, and call run_sql.";
        }
        return reply(advice, true);
    }

    CallToolResult ask() throws SQLException {
        return answer(UserQuery.ofQuestion(text("question"), texts("follow_ups")));
    }

    CallToolResult runSql() throws SQLException {
        return answer(UserQuery.ofSql(text("sql")));
    }

    CallToolResult checkSql() throws SQLException {
        Map<String, String> row =
                session.nlsql("CHECK ?", text("sql")).records().get(0);
        return row.containsKey("problem")
                ? error(TurnProblem.of(row.get("problem")))
                : success(row.entrySet().stream()
                        .map(entry -> entry.getKey() + ": " + entry.getValue())
                        .collect(joining("\n")));
    }

    CallToolResult searchCatalog() throws SQLException {
        TextRows matches = session.nlsql("SEARCH ?", text("text"));
        String none = "Nothing matches. Try other words, or describe_schema.";
        return success(matches.values().isEmpty() ? none : JsonRows.render(matches));
    }

    CallToolResult describeSchema() throws SQLException {
        List<SchemaListing.Table> all = SchemaListing.read(session);
        List<String> globs = texts("tables");
        for (String glob : globs) {
            if (all.stream().noneMatch(table -> table.matches(glob))) {
                throw ErrorCode.NOT_FOUND.error("No table in scope matches " + glob
                        + ". Call search_catalog, or leave out tables to list them.");
            }
        }
        List<SchemaListing.Table> chosen = all.stream()
                .filter(table -> globs.isEmpty() || globs.stream().anyMatch(table::matches))
                .toList();
        String dialect = "Dialect: " + session.metadata().getDatabaseProductName() + "\n\n";
        String whole =
                dialect + chosen.stream().map(ToolHandler::describe).collect(joining("\n\n")) + describeMetrics();
        if (whole.length() <= MAX_CHARACTERS || chosen.size() == 1) {
            return success(whole);
        }
        return success(dialect + "Cut: the " + chosen.size()
                + " tables are too many to give with their columns. Name some in tables.\n"
                + chosen.stream().map(SchemaListing.Table::fullName).collect(joining("\n")));
    }

    /** A catalog that cannot be read has failed the listing of tables already. */
    private String describeMetrics() throws SQLException {
        String metrics = session.nlsql("SHOW METRICS").records().stream()
                .filter(metric -> !metric.containsKey("problem"))
                .map(metric -> prefixed("\n  ", metric.getOrDefault("name", ""))
                        + prefixed(" = ", metric.getOrDefault("formula", ""))
                        + prefixed(", where ", metric.getOrDefault("filter", ""))
                        + prefixed(", cumulative: ", metric.getOrDefault("cumulative", ""))
                        + prefixed(", offset: ", metric.getOrDefault("offset", ""))
                        + prefixed(" -- ", metric.getOrDefault("description", "")))
                .collect(joining());
        return metrics.isEmpty() ? "" : "\n\nMetrics, which a query computes with MEASURE(\"name\"):" + metrics;
    }

    private CallToolResult answer(UserQuery query) throws SQLException {
        AnalysisName analysis = AnalysisName.fromLabel(text("analysis")).orElse(null);
        if (analysis == null && !text("argument").isEmpty()) {
            throw ErrorCode.MALFORMED_STATEMENT.error("An argument belongs to an analysis; name one, or leave it out.");
        }
        // A chart's one row holds all its data, and only its picture is passed on.
        TextRows.Limit limit = analysis == AnalysisName.CHART
                ? TextRows.Limit.SCREEN
                : new TextRows.Limit(arguments.path("max_rows").asInt(DEFAULT_ROWS), MAX_CHARACTERS);
        ClientResult result = session.analyse(query, analysis, text("argument"), limit);
        AnswerDetails details = result.details();
        List<String> notes = new ArrayList<>();
        if (query.hasQuestion()) {
            notes.addAll(List.of(
                    "SQL: " + details.sql(), "Explanation: " + details.explanation(), "Source: " + details.source()));
        }
        details.warnings().forEach(warning -> notes.add("Warning: " + warning));
        CallToolResult.Builder reply = CallToolResult.builder().isError(false);
        if (analysis == AnalysisName.CHART) {
            Optional<ImageContent> image = result.picture()
                    .map(png -> ImageContent.builder(png, "image/png").build());
            image.ifPresentOrElse(reply::addContent, () -> notes.add("These rows give no picture."));
        } else {
            TextRows rows = dropRowsToFit(result.rows());
            reply.addTextContent(JsonRows.render(rows));
            int count = rows.values().size();
            String cut = "Cut: these are only the first " + count
                    + " rows. Aggregate, filter or select less; max_rows goes up to " + MAX_ROWS + ", within "
                    + MAX_CHARACTERS + " characters.";
            notes.add(0, rows.cut() ? cut : "Rows: " + count + ", which is all of them.");
        }
        return (notes.isEmpty() ? reply : reply.addTextContent(truncate(String.join("\n", notes)))).build();
    }

    /** Drops whole rows until the JSON fits, names and escapes included. */
    private static TextRows dropRowsToFit(TextRows rows) {
        int length = JsonRows.render(rows).length();
        int fewer = (int) ((long) rows.values().size() * MAX_CHARACTERS / length);
        return length <= MAX_CHARACTERS
                ? rows
                : dropRowsToFit(new TextRows(rows.columns(), rows.values().subList(0, fewer), true));
    }

    private static String describe(SchemaListing.Table table) {
        return table.fullName() + " (" + table.kind() + ")" + prefixed(" -- ", table.comment())
                + table.columns().stream()
                        .map(column -> "\n  " + column.name() + " " + column.type()
                                + (column.nullable() ? "" : ", not null")
                                + prefixed(", key: ", column.keys()) + prefixed(", refers to ", column.refersTo())
                                + prefixed(", one of: ", column.labels()) + prefixed(" -- ", column.comment()))
                        .collect(joining());
    }

    private static String prefixed(String lead, String text) {
        return text.isEmpty() ? "" : lead + Printable.line(text);
    }

    private static CallToolResult reply(String text, boolean isError) {
        return CallToolResult.builder()
                .isError(isError)
                .addTextContent(truncate(text))
                .build();
    }

    private static String truncate(String text) {
        return text.length() <= MAX_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(MAX_CHARACTERS, -1)) + "\nCut at " + MAX_CHARACTERS
                        + " characters; ask for less.";
    }

    private String text(String name) {
        return arguments.path(name).asText("");
    }

    private List<String> texts(String name) {
        return arguments.path(name).valueStream().map(JsonNode::asText).toList();
    }

    private static CallToolResult success(String text) {
        return reply(text, false);
    }
}
