package dev.nlsql.example.internal.chat;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.Database;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a turn ended early.
 *
 * @param readings come with a clarifying question
 * @param held comes with low confidence
 * @param during the analysis that failed or asks back, where the question's own SQL is not at fault
 */
public record TurnProblem(
        @Nullable String sqlState,
        String message,
        Doubt.@Nullable Readings readings,
        @Nullable Held held,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Analysis during) {

    /** SQL that is held back. {@code uncompiledSql} is null if it is the same as {@code sql}. */
    public record Held(
            String sql,
            String explanation,
            double confidence,
            List<String> reasons,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String uncompiledSql) {
        static Held from(Doubt.LowConfidence doubt) {
            String uncompiled = doubt.uncompiledSql().equals(doubt.sql()) ? null : doubt.uncompiledSql();
            return new Held(doubt.sql(), doubt.explanation(), doubt.confidence(), doubt.reasons(), uncompiled);
        }
    }

    public record Analysis(AnalysisName analysis, String argument) {}

    public static TurnProblem of(String message) {
        return new TurnProblem(null, message, null, null, null);
    }

    public static TurnProblem from(SQLException failure) {
        Doubt doubt = failure instanceof NlsqlException ours ? ours.doubt().orElse(null) : null;
        return new TurnProblem(
                failure.getSQLState(),
                Database.hideSecrets(String.valueOf(failure.getMessage())),
                doubt instanceof Doubt.Readings readings ? readings : null,
                doubt instanceof Doubt.LowConfidence held ? Held.from(held) : null,
                null);
    }

    public boolean needsUserInput() {
        return readings != null || held != null;
    }

    TurnProblem withMessage(String other) {
        return new TurnProblem(sqlState, other, readings, held, during);
    }

    /** SQL that an analysis holds back is the driver's own follow-up, and must not be taught as the question's. */
    TurnProblem in(Analysis analysis) {
        String text = held == null
                ? message
                : "This analysis needs other rows, whose SQL is held back for its low confidence. Ask for them first.";
        return new TurnProblem(sqlState, text, readings, null, analysis);
    }
}
