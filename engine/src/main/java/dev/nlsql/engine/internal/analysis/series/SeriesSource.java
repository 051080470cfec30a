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
import java.util.List;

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

    public SeriesSource withQuestion(List<String> steps) {
        return new SeriesSource(grid, meanings, steps, now, coverage);
    }
}
