package dev.nlsql.engine.internal.narrate;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.prompt.Quoting;
import dev.nlsql.engine.internal.prompt.Tokens;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a model is shown of a result: its first rows, and facts that were computed over all of them.
 *
 * @param shown how many rows the text holds
 */
public record Excerpt(String text, int shown, Figures figures) {
    private static final int MOST_ROWS = 100;
    private static final int MOST_COLUMNS = 20;
    private static final int LONGEST_VALUE = 80;

    public static Excerpt of(Grid grid, int tokens) {
        return of(grid, Facts.of(grid), tokens);
    }

    public static Excerpt of(Grid grid, List<String> facts, int tokens) {
        StringBuilder text = new StringBuilder(Tokens.cut(String.join("\n", facts), tokens / 2));
        text.append("\nRows:\n").append(line(grid.labels()));
        int room = tokens - Tokens.of(text.toString());
        int shown = 0;
        for (; shown < Math.min(MOST_ROWS, grid.rows().size()); shown++) {
            String line = line(grid.rows().get(shown));
            room -= Tokens.of(line);
            if (room < 0) {
                break;
            }
            text.append(line);
        }
        if (shown < grid.rows().size()) {
            text.append("(only the first ").append(shown).append(" rows are shown)\n");
        }
        return new Excerpt(text.toString(), shown, Figures.in(text.toString()));
    }

    private static String line(List<? extends @Nullable Object> values) {
        return values.stream()
                .limit(MOST_COLUMNS)
                .map(Excerpt::value)
                .collect(joining(" | ", "", values.size() > MOST_COLUMNS ? " | ...\n" : "\n"));
    }

    /** A number keeps two decimals, or four digits if that is more. */
    static String value(@Nullable Object value) {
        if (Double.isNaN(Grid.number(value))) {
            return Quoting.line(Grid.text(value), LONGEST_VALUE);
        }
        BigDecimal exact = new BigDecimal(Grid.text(value));
        return Grid.text(exact.setScale(Math.max(2, 4 - exact.precision() + exact.scale()), RoundingMode.HALF_UP));
    }
}
