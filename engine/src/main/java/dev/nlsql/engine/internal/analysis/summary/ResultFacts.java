package dev.nlsql.engine.internal.analysis.summary;

import static dev.nlsql.engine.internal.analysis.summary.ResultExcerpt.formatValue;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.internal.analysis.series.ColumnRoles;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** States facts about a whole result, so that the model has no arithmetic to do. */
public final class ResultFacts {
    private static final int MAX_MEASURES = 4;

    private ResultFacts() {}

    /** Returns one sentence for each fact, starting with the row count. No unfinished total is a low or a fall. */
    public static List<String> describe(Grid grid, FinishedRows finished) {
        int count = grid.rows().size();
        List<String> facts = new ArrayList<>(List.of("The result has " + count + (count == 1 ? " row." : " rows.")));
        ColumnRoles roles = ColumnRoles.identify(grid);
        if (count == 1) {
            facts.add(describeRow(grid, 0));
        } else {
            Iterables.limit(roles.measures(), MAX_MEASURES)
                    .forEach(one -> facts.addAll(describeMeasure(roles, one, finished.unfinishedTotals())));
        }
        facts.addAll(finished.remarks());
        return facts;
    }

    /** Returns the first values of one row as a sentence. */
    public static String describeRow(Grid grid, int row) {
        return IntStream.range(0, grid.width())
                .limit(MAX_MEASURES)
                .mapToObj(i -> formatValue(grid.labels().get(i)) + " is "
                        + formatValue(grid.rows().get(row).get(i)))
                .collect(joining(", ", "", "."));
    }

    private static List<String> describeMeasure(ColumnRoles roles, int column, Set<List<@Nullable Object>> unfinished) {
        ToDoubleFunction<List<@Nullable Object>> measure = row -> Grid.toDouble(row.get(column));
        List<List<@Nullable Object>> rows = roles.grid().rows().stream()
                .filter(row -> !Double.isNaN(measure.applyAsDouble(row)))
                .toList();
        if (rows.isEmpty()) {
            return List.of();
        }
        List<List<@Nullable Object>> finished =
                rows.stream().filter(row -> !unfinished.contains(row)).toList();
        Function<List<@Nullable Object>, String> named = row -> formatValue(row.get(column)) + describeKeys(roles, row);
        String label = formatValue(roles.grid().labels().get(column));
        DoubleSummaryStatistics all = rows.stream().mapToDouble(measure).summaryStatistics();
        List<String> facts = new ArrayList<>();
        String highest = named.apply(Collections.max(rows, Comparator.comparingDouble(measure)));
        String lowest =
                named.apply(Collections.min(finished.isEmpty() ? rows : finished, Comparator.comparingDouble(measure)));
        facts.add("%s is highest at %s and lowest at %s.".formatted(label, highest, lowest));
        facts.add("The rows' %s adds up to %s, with a mean of %s."
                .formatted(label, formatValue(all.getSum()), formatValue(all.getAverage())));
        if (roles.hasTime() && roles.categories().isEmpty()) {
            List<List<@Nullable Object>> dated = finished.stream()
                    .filter(row -> roles.time(row) != null)
                    .sorted(Comparator.comparing(row -> Objects.requireNonNull(roles.time(row))))
                    .toList();
            if (dated.size() > 1) {
                List<@Nullable Object> first = dated.get(0);
                List<@Nullable Object> last = dated.get(dated.size() - 1);
                double start = measure.applyAsDouble(first);
                double percent = 100 * (measure.applyAsDouble(last) / start - 1);
                String change = start > 0 ? ", a change of " + formatValue(percent) + "%" : "";
                facts.add("%s went from %s to %s%s.".formatted(label, named.apply(first), named.apply(last), change));
            }
        }
        return facts;
    }

    private static String describeKeys(ColumnRoles roles, List<@Nullable Object> row) {
        Stream<String> keys = roles.keys().stream().limit(2).map(key -> formatValue(row.get(key)));
        return roles.keys().isEmpty() ? "" : keys.collect(joining(", ", " (", ")"));
    }
}
