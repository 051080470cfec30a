package dev.nlsql.engine.internal.analysis;

import org.jspecify.annotations.Nullable;

/**
 * An analysis as a statement asks for it.
 *
 * @param periods how far a forecast goes; null to leave that to the question and the data
 * @param text the period after {@code CAUSES AT}, or the task after {@code PYTHON}
 */
public record AnalysisRequest(
        Analysis analysis, @Nullable Long periods, @Nullable String text) {
    /** Returns the clause as a statement spells it. */
    String toClause() {
        String quoted =
                text == null ? "" : (analysis == Analysis.CAUSES ? " AT '" : " '") + text.replace("'", "''") + "'";
        return "FOR " + analysis + (periods == null ? "" : " " + periods) + quoted;
    }
}
