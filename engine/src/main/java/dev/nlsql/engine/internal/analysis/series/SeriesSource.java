package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A result that is to be read as a series, with what its query, its question and the warehouse say of it.
 *
 * @param question has no steps if the caller gave the SQL
 */
public record SeriesSource(
        Grid grid, List<ColumnMeaning> meanings, List<String> question, LocalDateTime now, PeriodCoverage coverage) {

    /** For rows of which only the labels are known. */
    public static SeriesSource of(Grid grid, LocalDateTime now) {
        return new SeriesSource(
                grid,
                grid.labels().stream().map(ColumnMeaning::ofLabel).toList(),
                List.of(),
                now,
                PeriodCoverage.UNKNOWN);
    }

    public static SeriesSource read(
            Grid grid, CheckedQuery query, List<String> question, Snapshot snapshot, Prober prober)
            throws SQLException {
        List<ColumnMeaning> meanings = ColumnMeaning.readAll(grid.labels(), query, snapshot);
        List<Integer> time = TimeColumn.find(grid, meanings)
                .filter(found -> found.format().isCalendar())
                .map(TimeColumn::indexes)
                .orElse(List.of());
        PeriodCoverage coverage = PeriodCoverage.probe(query.result().admitted(), time, prober);
        return new SeriesSource(
                grid, meanings, question, nowOn(snapshot.session().today()), coverage);
    }

    /** The warehouse gives its date alone, so this is the moment of that day that is nearest to this machine's time. */
    private static LocalDateTime nowOn(LocalDate today) {
        LocalDateTime here = LocalDateTime.now(ZoneId.systemDefault());
        int order = here.toLocalDate().compareTo(today);
        return order == 0 ? here : today.atTime(order < 0 ? LocalTime.MIN : LocalTime.MAX);
    }

    /** Returns the rows whose periods are unfinished, if the result is one of totals by period, and otherwise none. */
    public Set<List<@Nullable Object>> findUnfinishedRows() {
        return findUnfinishedPeriods().keySet().stream().map(grid.rows()::get).collect(Collectors.toSet());
    }

    /** Returns a warning for an analysis that keeps such rows. */
    public Optional<String> describeUnfinishedPeriods() {
        List<String> periods =
                findUnfinishedPeriods().values().stream().distinct().toList();
        return periods.isEmpty()
                ? Optional.empty()
                : Optional.of("Unfinished periods are included, and their totals may be too low: "
                        + SeriesGroups.list(periods) + ".");
    }

    /** Maps the index of each such row to its period. */
    private Map<Integer, String> findUnfinishedPeriods() {
        try {
            SeriesColumns columns = SeriesColumns.identify(withQuestion(List.of()));
            if (!columns.additivity().isTotal()) {
                return Map.of();
            }
            Set<LocalDateTime> finished = columns.finishedPeriods(any -> {}).keySet();
            List<@Nullable Object> periods = columns.grid().column(columns.time());
            Map<Integer, String> unfinished = new LinkedHashMap<>();
            for (int row = 0; row < periods.size(); row++) {
                LocalDateTime period = columns.periodFormat().read(periods.get(row));
                if (period != null && !finished.contains(period)) {
                    unfinished.put(row, columns.periodFormat().toText(period));
                }
            }
            return unfinished;
        } catch (ResultShapeException noSeries) {
            return Map.of();
        }
    }

    public SeriesSource withQuestion(List<String> steps) {
        return new SeriesSource(grid, meanings, steps, now, coverage);
    }
}
