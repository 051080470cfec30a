package dev.nlsql.engine.internal.analysis.series;

import com.google.common.collect.Sets;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A result without its unfinished periods, for the analyses that take any result. One that is no series stays whole.
 *
 * <p>A period stays if the question asks for it, or if too few would be left. So do those that are not over in a result
 * that runs on into the future, as a plan or a list of bookings does.
 *
 * @param unfinishedTotals the rows that stayed, and may be too low
 * @param remarks what the user is told of both
 */
public record FinishedRows(Grid grid, Set<List<@Nullable Object>> unfinishedTotals, List<String> remarks) {
    private static final int MIN_LEFT = 2;
    private static final Pattern UP_TO_NOW = Pattern.compile(
            "(?i)\\b(?:(?:so|thus) far|to[ -]date|[wmqy]td|(?:until|till|up to|to|through|as of) (?:now|today)"
                    + "|(?:including|with) (?:the (?:current|running)|this|today)|unfinished|incomplete|partial)\\b|至今|到目前");

    public static FinishedRows of(SeriesSource source, PeriodReader reader) {
        try {
            SeriesColumns columns = SeriesColumns.identify(source.withQuestion(List.of()));
            var periods = columns.rowsByPeriod(any -> {});
            if (periods.size() > 1 && columns.periodFormat().isCalendar()) {
                Cadence cadence = Cadence.infer(List.copyOf(periods.keySet()), true);
                if (isByPeriod(columns, periods.navigableKeySet(), cadence)) {
                    return split(
                            columns, periods.navigableKeySet(), cadence, String.join("\n", source.question()), reader);
                }
            }
        } catch (ResultShapeException noSeries) {
            // It has no periods to leave out.
        }
        return new FinishedRows(source.grid(), Set.of(), List.of());
    }

    /** Stored rows that merely have a date, such as orders, are not. Those of a table of daily or monthly figures are. */
    private static boolean isByPeriod(SeriesColumns columns, NavigableSet<LocalDateTime> periods, Cadence cadence) {
        boolean hasNoGap = cadence.periodAt(periods.size() - 1L).equals(periods.last());
        return columns.additivity().isTotal()
                || columns.meaning().metric() != null
                || columns.source().meanings().stream().anyMatch(ColumnMeaning::isGroupKey)
                || (hasNoGap
                        && (columns.grid().rows().size() == periods.size()
                                || cadence.meanSeconds() >= Duration.ofDays(7).toSeconds()));
    }

    private static FinishedRows split(
            SeriesColumns columns,
            NavigableSet<LocalDateTime> all,
            Cadence cadence,
            String question,
            PeriodReader reader) {
        NavigableSet<LocalDateTime> finished =
                columns.finishedPeriods(any -> {}).navigableKeySet();
        LocalDateTime now = columns.source().now();
        boolean keepsEnd =
                UP_TO_NOW.matcher(question).find() || (all.last().isAfter(now) && !cadence.contains(all.last(), now));
        List<PeriodPhrase> named = reader.findAll(question);
        Map<Boolean, Set<LocalDateTime>> byStaying = Sets.difference(all, finished).stream()
                .collect(Collectors.partitioningBy(
                        period -> finished.size() < MIN_LEFT
                                || (keepsEnd && period.isAfter(finished.last()))
                                || named.stream().anyMatch(phrase -> isWithin(phrase.range(), period, cadence)),
                        Collectors.toCollection(TreeSet::new)));
        Set<LocalDateTime> leftOut = byStaying.getOrDefault(false, Set.of());
        Set<LocalDateTime> low = columns.additivity().isTotal() ? byStaying.getOrDefault(true, Set.of()) : Set.of();
        Grid whole = columns.source().grid();
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Set<List<@Nullable Object>> unfinished = new HashSet<>();
        for (int i = 0; i < whole.rows().size(); i++) {
            LocalDateTime period =
                    columns.periodFormat().read(columns.grid().rows().get(i).get(columns.time()));
            if (period == null || !leftOut.contains(period)) {
                rows.add(whole.rows().get(i));
            }
            if (period != null && low.contains(period)) {
                unfinished.add(whole.rows().get(i));
            }
        }
        return new FinishedRows(
                new Grid(whole.labels(), rows),
                unfinished,
                Stream.concat(
                                describe("Unfinished periods were left out: ", leftOut, columns),
                                describe(
                                        "Unfinished periods are included, and their totals may be too low: ",
                                        low,
                                        columns))
                        .toList());
    }

    private static boolean isWithin(DateRange range, LocalDateTime period, Cadence cadence) {
        return range.start() != null
                && range.end() != null
                && cadence.contains(period, range.start().atStartOfDay())
                && cadence.contains(period, range.end().atStartOfDay().minusSeconds(1));
    }

    private static Stream<String> describe(String opening, Set<LocalDateTime> periods, SeriesColumns columns) {
        List<String> names =
                periods.stream().map(columns.periodFormat()::toText).toList();
        return names.isEmpty() ? Stream.empty() : Stream.of(opening + SeriesGroups.list(names) + ".");
    }
}
