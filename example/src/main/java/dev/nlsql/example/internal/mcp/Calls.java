package dev.nlsql.example.internal.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.example.internal.chat.Problem;
import dev.nlsql.example.internal.client.Analysis;
import dev.nlsql.example.internal.client.Details;
import dev.nlsql.example.internal.client.Query;
import dev.nlsql.example.internal.client.Result;
import dev.nlsql.example.internal.client.Rows;
import dev.nlsql.example.internal.client.Schema;
import dev.nlsql.example.internal.client.Session;
import dev.nlsql.example.internal.export.JsonRows;
import dev.nlsql.example.internal.output.Printable;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ImageContent;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What each tool does. The SDK has held the arguments to the tool's schema. */
record Calls(Session session, JsonNode arguments) {
    static final int USUAL_ROWS = 100;
    static final int MOST_ROWS = 1000;
    static final int MOST_CHARACTERS = 40_000;

    /** A tool's error, with the next step in the terms of these tools. */
    static CallToolResult refusal(Problem problem) {
        String advice = problem.message();
        if (problem.readings() != null) {
            advice = "The question has more than one reading. "
                    + problem.readings().question()
                    + problem.readings().choices().stream()
                            .map(choice -> "\n- " + choice)
                            .collect(joining())
                    + "\nAsk the user, and call ask again with the answer added to follow_ups.";
        } else if (ErrorCode.MODEL_FAILED.sqlState().equals(problem.sqlState())) {
            advice += "\nThe other tools need no model: write the SQL yourself, and call run_sql.";
        }
        return CallToolResult.builder()
                .isError(true)
                .addTextContent(bounded(advice))
                .build();
    }

    CallToolResult ask() throws SQLException {
        return answer(Query.asking(Stream.concat(Stream.of(text("question")), texts("follow_ups").stream())
                .toList()));
    }

    CallToolResult runSql() throws SQLException {
        return answer(Query.running(text("sql")));
    }

    CallToolResult checkSql() throws SQLException {
        Map<String, String> verdict =
                session.nlsql("CHECK ?", text("sql")).records().get(0);
        return verdict.containsKey("problem")
                ? refusal(new Problem(null, verdict.get("problem"), null, null))
                : success(verdict.entrySet().stream()
                        .map(entry -> entry.getKey() + ": " + entry.getValue())
                        .collect(joining("\n")));
    }

    CallToolResult searchCatalog() throws SQLException {
        Rows matches = session.nlsql("SEARCH ?", text("text"));
        return success(
                matches.values().isEmpty()
                        ? "Nothing matches. Try other words, or describe_schema."
                        : JsonRows.of(matches));
    }

    CallToolResult describeSchema() throws SQLException {
        List<Schema.Table> all = Schema.read(session);
        List<String> globs = texts("tables");
        for (String glob : globs) {
            if (all.stream().noneMatch(table -> table.matches(glob))) {
                throw ErrorCode.NOT_FOUND.error("No table in scope matches " + glob
                        + ". Call search_catalog, or leave out tables to list them.");
            }
        }
        List<Schema.Table> chosen = all.stream()
                .filter(table -> globs.isEmpty() || globs.stream().anyMatch(table::matches))
                .toList();
        String dialect = "Dialect: " + session.metadata().getDatabaseProductName() + "\n\n";
        String whole = dialect + chosen.stream().map(Calls::describe).collect(joining("\n\n"));
        return success(
                whole.length() <= MOST_CHARACTERS || chosen.size() == 1
                        ? whole
                        : dialect + "Cut: the " + chosen.size()
                                + " tables are too many to give with their columns. Name some in tables.\n"
                                + chosen.stream().map(Schema.Table::fullName).collect(joining("\n")));
    }

    private CallToolResult answer(Query query) throws SQLException {
        Analysis analysis = Analysis.named(text("analysis")).orElse(null);
        if (analysis == null && !text("argument").isEmpty()) {
            throw ErrorCode.MALFORMED_STATEMENT.error("An argument belongs to an analysis; name one, or leave it out.");
        }
        // A chart's one row holds all its data, and only its picture is passed on.
        Rows.Limit limit = analysis == Analysis.CHART
                ? Rows.Limit.SCREEN
                : new Rows.Limit(arguments.path("max_rows").asInt(USUAL_ROWS), MOST_CHARACTERS);
        Result result = session.result(query, analysis, text("argument"), limit);
        Details details = result.details();
        List<String> notes = new ArrayList<>();
        if (query.asks()) {
            notes.addAll(List.of(
                    "SQL: " + details.sql(), "Explanation: " + details.explanation(), "Source: " + details.source()));
        }
        details.warnings().forEach(warning -> notes.add("Warning: " + warning));
        CallToolResult.Builder reply = CallToolResult.builder().isError(false);
        if (analysis == Analysis.CHART) {
            result.picture()
                    .ifPresentOrElse(
                            png -> reply.addContent(
                                    ImageContent.builder(png, "image/png").build()),
                            () -> notes.add("These rows give no picture."));
        } else {
            Rows rows = fitted(result.rows());
            reply.addTextContent(JsonRows.of(rows));
            notes.add(
                    0,
                    rows.cut()
                            ? "Cut: these are only the first " + rows.values().size()
                                    + " rows. Aggregate, filter or select less; max_rows goes up to " + MOST_ROWS
                                    + ", within " + MOST_CHARACTERS + " characters."
                            : "Rows: " + rows.values().size() + ", which is all of them.");
        }
        return (notes.isEmpty() ? reply : reply.addTextContent(bounded(String.join("\n", notes)))).build();
    }

    /** Drops whole rows until the JSON fits, names and escapes included. */
    private static Rows fitted(Rows rows) {
        int length = JsonRows.of(rows).length();
        int fewer = (int) ((long) rows.values().size() * MOST_CHARACTERS / length);
        return length <= MOST_CHARACTERS
                ? rows
                : fitted(new Rows(rows.columns(), rows.values().subList(0, fewer), true));
    }

    private static String describe(Schema.Table table) {
        return table.fullName() + " (" + table.kind() + ")" + after(" -- ", table.comment())
                + table.columns().stream()
                        .map(column ->
                                "\n  " + column.name() + " " + column.type() + (column.nullable() ? "" : ", not null")
                                        + after(", key: ", column.keys()) + after(", refers to ", column.refersTo())
                                        + after(", one of: ", column.labels()) + after(" -- ", column.comment()))
                        .collect(joining());
    }

    private static String after(String lead, String text) {
        return text.isEmpty() ? "" : lead + Printable.line(text);
    }

    private static CallToolResult success(String text) {
        return CallToolResult.builder()
                .isError(false)
                .addTextContent(bounded(text))
                .build();
    }

    private static String bounded(String text) {
        return text.length() <= MOST_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(MOST_CHARACTERS, -1)) + "\nCut at " + MOST_CHARACTERS
                        + " characters; ask for less.";
    }

    private String text(String name) {
        return arguments.path(name).asText("");
    }

    private List<String> texts(String name) {
        return arguments.path(name).valueStream().map(JsonNode::asText).toList();
    }
}
