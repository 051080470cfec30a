package dev.nlsql.engine.internal.narrate;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.series.Roles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What can be said of a whole result without a model, so that a model has no arithmetic to do. */
public final class Facts {
    private static final int MOST_MEASURES = 4;

    private Facts() {}

    /** A sentence each, the count of rows first. */
    public static List<String> of(Grid grid) {
        int count = grid.rows().size();
        List<String> facts = new ArrayList<>(List.of("The result has " + count + (count == 1 ? " row." : " rows.")));
        Roles roles = Roles.of(grid);
        if (count == 1) {
            facts.add(ofRow(grid, 0));
        } else {
            roles.measures().stream().limit(MOST_MEASURES).forEach(column -> facts.addAll(ofMeasure(roles, column)));
        }
        return facts;
    }

    /** The first values of one row, as a sentence. */
    public static String ofRow(Grid grid, int row) {
        return IntStream.range(0, grid.width())
                .limit(MOST_MEASURES)
                .mapToObj(i -> Excerpt.value(grid.labels().get(i)) + " is "
                        + Excerpt.value(grid.rows().get(row).get(i)))
                .collect(joining(", ", "", "."));
    }

    private static List<String> ofMeasure(Roles roles, int column) {
        ToDoubleFunction<List<@Nullable Object>> measure = row -> Grid.number(row.get(column));
        List<List<@Nullable Object>> rows = roles.grid().rows().stream()
                .filter(row -> !Double.isNaN(measure.applyAsDouble(row)))
                .toList();
        if (rows.isEmpty()) {
            return List.of();
        }
        Function<List<@Nullable Object>, String> named = row -> Excerpt.value(row.get(column))
                + (roles.keys().isEmpty()
                        ? ""
                        : roles.keys().stream()
                                .limit(2)
                                .map(key -> Excerpt.value(row.get(key)))
                                .collect(joining(", ", " (", ")")));
        String label = Excerpt.value(roles.grid().labels().get(column));
        DoubleSummaryStatistics all = rows.stream().mapToDouble(measure).summaryStatistics();
        List<String> facts = new ArrayList<>();
        facts.add("%s is highest at %s and lowest at %s."
                .formatted(
                        label,
                        named.apply(Collections.max(rows, Comparator.comparingDouble(measure))),
                        named.apply(Collections.min(rows, Comparator.comparingDouble(measure)))));
        facts.add("The rows' %s adds up to %s, with a mean of %s."
                .formatted(label, Excerpt.value(all.getSum()), Excerpt.value(all.getAverage())));
        if (roles.hasTime() && roles.categories().isEmpty()) {
            List<List<@Nullable Object>> dated = rows.stream()
                    .filter(row -> roles.time(row) != null)
                    .sorted(Comparator.comparing(row -> Objects.requireNonNull(roles.time(row))))
                    .toList();
            if (dated.size() > 1) {
                List<@Nullable Object> first = dated.get(0);
                List<@Nullable Object> last = dated.get(dated.size() - 1);
                double start = measure.applyAsDouble(first);
                facts.add("%s went from %s to %s%s."
                        .formatted(
                                label,
                                named.apply(first),
                                named.apply(last),
                                start > 0
                                        ? ", a change of "
                                                + Excerpt.value(100 * (measure.applyAsDouble(last) / start - 1)) + "%"
                                        : ""));
            }
        }
        return facts;
    }
}
