package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;
import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;
import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.AnalysisResult;
import dev.nlsql.engine.internal.analysis.AnalysisTable;
import dev.nlsql.engine.internal.analysis.cause.Causes.Cause;
import dev.nlsql.engine.internal.analysis.cause.MetricBreakdown.Searched;
import dev.nlsql.engine.internal.analysis.cause.ResultPeriods.Asked;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.MeasureChoice;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.ask.question.ChangeQuestion;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Shorthand;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodComparison;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code FOR CAUSES}. The causes are sought in the result's own rows if it has the periods and dimensions, and its
 * measure adds up. Otherwise a result that only selects a metric is queried again by {@link MetricBreakdown}.
 */
public final class CauseAnalysis {
    private static final String FOLLOW_UP = "Give that measure for each ";
    private static final int PERIODS_ASKED_BEFORE = 4;
    private static final double ROUNDING = 0.002;

    private final AnalysisInput input;
    private final @Nullable String at;
    private final Snapshot snapshot;
    private final ChangeQuestion question;
    private final LocalDate today;

    /** Runs SQL as {@code NLSQL RUN} does: checked, read-only, and recorded in the journal. */
    public interface FurtherQueries {
        AnalysisInput run(String sql) throws SQLException;

        boolean mayBillForScans() throws SQLException;
    }

    /** {@code at} is the text after {@code AT}. */
    public CauseAnalysis(AnalysisInput input, @Nullable String at, Snapshot snapshot) throws SQLException {
        this.input = input;
        this.at = at;
        this.snapshot = snapshot.withInferredJoins();
        this.today = snapshot.session().today();
        this.question = ChangeQuestion.read(
                input.steps().stream()
                        .filter(step -> !step.startsWith(FOLLOW_UP) && !MeasureChoice.isAnswer(step))
                        .toList(),
                snapshot);
    }

    public AnalysisResult run(SeriesSource source, FurtherQueries queries, Consumer<String> warn)
            throws SQLException, ResultShapeException {
        SeriesColumns series = identifyIfSeries(source);
        Optional<MetricSelection> metric =
                MetricSelection.ofQuery(input.translation().query(), series, snapshot);
        Metric named = question.metric();
        if (metric.isEmpty()
                && named != null
                && series != null
                && series.others().isEmpty()) {
            metric = MetricSelection.ofMetric(named, snapshot);
        }
        ResultPeriods periods = series == null ? null : new ResultPeriods(series, snapshot.calendar());
        if (metric.isEmpty() || (periods != null && !periods.isOfDays())) {
            return searchRows(SeriesColumns.identify(source), queries, warn);
        }
        if (series != null && series.additivity() == Additivity.ADDITIVE) {
            try {
                return searchRows(series, queries, warn);
            } catch (ResultShapeException lacksRows) {
                // The metric can be asked for whatever periods and dimensions are missing.
            }
        }
        return searchMetric(metric.get(), series, periods, queries, warn);
    }

    private static @Nullable SeriesColumns identifyIfSeries(SeriesSource source) throws ResultShapeException {
        try {
            return SeriesColumns.identify(source);
        } catch (ResultShapeException noSeries) {
            if (!noSeries.choices().isEmpty()) {
                throw noSeries;
            }
            return null;
        }
    }

    private AnalysisResult searchRows(SeriesColumns series, FurtherQueries queries, Consumer<String> warn)
            throws SQLException, ResultShapeException {
        List<Integer> dimensions = ResultDimensions.find(series, warn);
        ResultPeriods periods = new ResultPeriods(series, snapshot.calendar());
        ComparedPeriods compared = periods.compare(periods.choose(question, at, warn), question.asksAboutChange());
        ResultDimensions.reportOddRows(series, dimensions, warn);
        Optional<String> withParts =
                RowMeasure.selectWithParts(series, input.translation().checked().admitted(), snapshot.schema());
        AnalysisInput read = withParts.isPresent() ? queries.run(withParts.get()) : input;
        SeriesColumns rows = Subtotals.remove(
                withParts.isPresent() ? RowMeasure.readWithParts(series, read.grid()) : series, dimensions, warn);
        Cube cube = new Cube(rows, dimensions, RowMeasure.choose(rows, warn), compared, warn);
        Causes causes = new Causes(cube, snapshot.schema().dialect().language());
        String name = series.isRatio() ? "the ratio" : series.meaning().label();
        boolean knowsTotal = rows.isRatio() || cube.additivity == Additivity.ADDITIVE;
        return toResult(new Searched(read, causes, causes.whole()), knowsTotal ? name : null, warn);
    }

    private AnalysisResult searchMetric(
            MetricSelection metric,
            @Nullable SeriesColumns series,
            @Nullable ResultPeriods periods,
            FurtherQueries queries,
            Consumer<String> warn)
            throws SQLException, ResultShapeException {
        Asked asked =
                periods != null && periods.isSeries() ? periods.choose(question, at, warn) : chooseByWords(metric);
        ComparedPeriods compared =
                ComparedPeriods.ofDays(asked.period(), asked.words(), today, today, snapshot.calendar());
        if (periods != null) {
            periods.requireWhole(compared);
        }
        compared = compared.withEarlier(period -> periods == null || periods.isWhole(period));
        Searched searched = new MetricBreakdown(metric, compared, queries, warn).search();
        String name = metric.metric().metric().name();
        if (series != null && !name.equals(series.meaning().metric())) {
            requireSameTotal(series, compared.period(), searched.whole());
        }
        return toResult(searched, name, warn);
    }

    /** For a result that is no series: the period of AT, the question or the query's own DURING, or else last month. */
    private Asked chooseByWords(MetricSelection metric) throws ResultShapeException {
        PeriodComparison typed = at == null ? PeriodComparison.NONE : readWords(at);
        if (at != null && (typed.isEmpty() || !typed.otherWords().isBlank())) {
            throw causedByData("'" + at + "' is no period. Write one such as 2025-03, last month or Q3 against Q2.");
        }
        PeriodComparison words = typed.period() == null ? typed.orElse(question.periods()) : typed;
        if (words.period() == null && !metric.limits().isEmpty()) {
            words = words.orElse(
                    readWords(Shorthand.periodPhrase(metric.limits().get(0)).orElse("")));
            if (words.period() == null) {
                throw causedByQuery("The result has no series of periods, and none is named.");
            }
        }
        return words.period() == null
                ? Asked.lastBefore(today, words, snapshot.calendar())
                : new Asked(Interval.of(words.period()), words);
    }

    private PeriodComparison readWords(String text) {
        return PeriodComparison.read(text, today, snapshot.calendar());
    }

    /** SQL that spells the measure out may mean something else by it than the metric that the question names. */
    private static void requireSameTotal(SeriesColumns series, Interval period, Cause whole)
            throws ResultShapeException {
        double total = series.rowsByPeriod(any -> {}).subMap(period.start(), period.end()).values().stream()
                .flatMap(List::stream)
                .mapToDouble(row -> Grid.toDouble(row.get(series.value())))
                .sum();
        if (whole.actual() == null || !(Math.abs(total - whole.actual()) <= ROUNDING * Math.abs(total))) {
            throw causedByQuery("The result (" + String.join(", ", series.grid().labels()) + ") has 0 dimensions.");
        }
    }

    /** {@code measure} is its name, or null if the total is not known well enough to contradict the question. */
    private AnalysisResult toResult(Searched searched, @Nullable String measure, Consumer<String> warn) {
        List<Cause> causes = new ArrayList<>();
        Double before = searched.whole().baseline();
        Double after = searched.whole().actual();
        if (measure != null && before != null && after != null) {
            int direction = Math.abs(after - before) <= 1e-9 * Math.abs(before) ? 0 : after > before ? 1 : -1;
            String moved = measure + (direction == 0 ? " stayed the same" : direction > 0 ? " rose" : " fell");
            if (question.direction() != 0 && question.direction() != direction) {
                moved += ", and did not " + (question.direction() > 0 ? "rise" : "fall");
                causes.add(new Cause(moved, before, after, null));
            }
            warn.accept("In all, %s: from %s to %s.".formatted(moved, Causes.round(before), Causes.round(after)));
        }
        List<Cause> found = searched.causes().list(question.direction(), searched.whole(), warn);
        if (causes.isEmpty() || !found.equals(List.of(searched.whole()))) {
            causes.addAll(found);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        causes.forEach(cause ->
                rows.add(AnalysisTable.row(cause.condition(), cause.baseline(), cause.actual(), cause.share())));
        return new AnalysisResult(input.withRowsOf(searched.input()), AnalysisTable.of(Analysis.CAUSES, rows));
    }

    /** Returns a follow-up question that asks a model for just the periods that are named, if any are. */
    public Optional<String> askForPeriods() {
        PeriodComparison words = at == null ? question.periods() : readWords(at);
        // A parameter's value is kept from the model, and may be the period.
        if (words.period() == null
                || input.question().template() != null
                || (at == null && !question.asksAboutChange() && question.unit() != null)) {
            return Optional.empty();
        }
        try {
            ComparedPeriods compared =
                    ComparedPeriods.ofDays(Interval.of(words.period()), words, today, today, snapshot.calendar());
            Interval period = compared.period();
            List<Interval> earlier = compared.earlier();
            Interval baseline = requireNonNull(compared.baseline());
            DateRange days = Stream.of(
                            baseline, period, earlier.get(Math.max(0, earlier.size() - PERIODS_ASKED_BEFORE)))
                    .reduce(Interval::span)
                    .orElseThrow()
                    .days();
            Unit unit = Collections.max(Stream.of(period.days(), baseline.days(), days)
                    .map(snapshot.calendar()::largestUnitIn)
                    .toList());
            return Optional.of(FOLLOW_UP
                    + "%s from %s to %s, grouped by the few columns that could explain a change:"
                            .formatted(
                                    unit.name().toLowerCase(Locale.ROOT),
                                    days.start(),
                                    requireNonNull(days.end()).minusDays(1))
                    + " the period's first day first, then those columns, then the measure.");
        } catch (ResultShapeException notOver) {
            return Optional.empty();
        }
    }
}
