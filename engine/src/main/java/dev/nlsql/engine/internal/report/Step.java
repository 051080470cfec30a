package dev.nlsql.engine.internal.report;

import dev.nlsql.engine.internal.analysis.Outcome;
import dev.nlsql.engine.internal.narrate.Figures;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one use of a tool gave.
 *
 * @param seen what the model is shown, and so the numbers that its finding may have
 * @param plain the finding to give if the model has none that holds
 */
record Step(
        String action,
        String seen,
        Figures figures,
        String plain,
        @Nullable String sql,
        Optional<byte[]> png) {
    /** From a tool that ran no query. */
    static Step ofText(String action, String seen, String plain) {
        return new Step(action, seen, Figures.inProse(seen), plain, null, Optional.empty());
    }

    List<@Nullable Object> row(int number, String finding) {
        return Outcome.row(number, finding, sql, png.orElse(null));
    }
}
