package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.Translation;
import dev.nlsql.engine.internal.grid.Grid;
import java.util.List;

/**
 * A whole result that is to be analysed.
 *
 * @param steps the question behind it; empty for SQL that the caller gave
 */
public record Subject(List<String> steps, Translation translation, Grid grid) {
    /** What the result is meant to show. */
    public String topic() {
        return steps.isEmpty() ? translation.explanation() : String.join("; ", steps);
    }

    public Subject warning(List<String> more) {
        return new Subject(steps, translation.warning(more), grid);
    }
}
