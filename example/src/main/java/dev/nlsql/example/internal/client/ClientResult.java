package dev.nlsql.example.internal.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a query, or of an analysis of it.
 *
 * @param argument what the analysis was given, or empty
 * @param chart for a forecast or anomalies, their chart in Vega-Lite
 */
public record ClientResult(
        @Nullable AnalysisName analysis,
        String argument,
        TextRows rows,
        AnswerDetails details,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String chart) {
    public String sql() {
        return details.sql();
    }

    /** Keeps the columns, and marks the rows as cut. */
    public ClientResult withoutRows() {
        return new ClientResult(analysis, argument, new TextRows(rows.columns(), List.of(), true), details, null);
    }

    /** The last picture that an analysis drew, in Base64. */
    public Optional<String> picture() {
        return analysis == null
                ? Optional.empty()
                : rows.records().stream()
                        .flatMap(row -> Stream.ofNullable(row.get("png")))
                        .reduce((first, next) -> next);
    }
}
