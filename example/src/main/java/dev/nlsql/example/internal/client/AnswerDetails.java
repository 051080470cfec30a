package dev.nlsql.example.internal.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.nlsql.driver.Answer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link Answer} says of its SQL, as a value that can be saved.
 *
 * @param uncompiledSql null if it is the same as {@code sql}
 */
public record AnswerDetails(
        String sql,
        String explanation,
        @Nullable String source,
        List<String> checks,
        List<String> tables,
        List<Answer.Lineage> lineage,
        List<String> warnings,
        @Nullable String suggestion,
        @Nullable Double confidence,
        List<String> confidenceReasons,
        int modelCalls,
        long millis,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String uncompiledSql) {

    static AnswerDetails from(Answer answer) {
        return new AnswerDetails(
                answer.sql(),
                answer.explanation(),
                answer.source().orElse(null),
                answer.checks(),
                answer.tables(),
                answer.lineage(),
                answer.warnings(),
                answer.suggestion().orElse(null),
                answer.confidence().isPresent() ? answer.confidence().getAsDouble() : null,
                answer.confidenceReasons(),
                answer.modelCalls(),
                answer.millis(),
                answer.uncompiledSql().equals(answer.sql()) ? null : answer.uncompiledSql());
    }

    static AnswerDetails forPlainSql(String sql) {
        return new AnswerDetails(
                sql, "", null, List.of(), List.of(), List.of(), List.of(), null, null, List.of(), 0, 0, null);
    }
}
