package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.grid.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /** With one column, {@code ratio}, in place of a numerator and a denominator. */
    public Subject withRatio() {
        List<String> labels = grid.labels().stream()
                .map(label -> label.toLowerCase(Locale.ROOT))
                .toList();
        int above = labels.indexOf("numerator");
        int below = labels.indexOf("denominator");
        if (above < 0 || below < 0) {
            return this;
        }
        List<Integer> others = IntStream.range(0, grid.width())
                .filter(i -> i != above && i != below)
                .boxed()
                .toList();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : grid.rows()) {
            double ratio = Grid.number(row.get(above)) / Grid.number(row.get(below));
            List<@Nullable Object> values = new ArrayList<>();
            others.forEach(column -> values.add(row.get(column)));
            values.add(Double.isFinite(ratio) ? Double.valueOf(ratio) : null);
            rows.add(values);
        }
        return new Subject(
                steps,
                translation,
                new Grid(
                        Stream.concat(others.stream().map(grid.labels()::get), Stream.of("ratio"))
                                .toList(),
                        rows));
    }
}
