package dev.nlsql.engine.internal.analysis.cause;

import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByData;
import static dev.nlsql.engine.internal.analysis.series.ResultShapeException.causedByQuery;

import com.google.common.collect.Lists;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.cause.CauseAnalysis.FurtherQueries;
import dev.nlsql.engine.internal.analysis.cause.Causes.Cause;
import dev.nlsql.engine.internal.analysis.cause.MetricDimensions.Dimension;
import dev.nlsql.engine.internal.analysis.series.Additivity;
import dev.nlsql.engine.internal.analysis.series.PeriodFormat;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesColumns;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Queries a metric by its dimensions, with no model.
 *
 * <p>A metric whose parts add up takes one query for all dimensions. If that has too many rows, or for any other metric,
 * each dimension takes one. Where a scan may be billed, they are never tried one after another.
 */
final class MetricBreakdown {
    /** A result with too many rows cannot be asked for again there, so it has to be small. */
    private static final int MAX_BILLED_DIMENSIONS = 4;

    private static final int MAX_COMBINED_DIMENSIONS = 3;

    private final MetricSelection selection;
    private final Snapshot snapshot;
    private final ComparedPeriods periods;
    private final BreakdownQuery query;
    private final FurtherQueries queries;
    private final Consumer<String> warn;

    /** The causes in one query's result. */
    record Searched(AnalysisInput input, Causes causes, Cause whole) {}

    private record Tried(Dimension dimension, Searched searched) {}

    MetricBreakdown(MetricSelection selection, ComparedPeriods periods, FurtherQueries queries, Consumer<String> warn)
            throws SQLException {
        this.selection = selection;
        this.snapshot = selection.metric().snapshot();
        this.periods = periods;
        this.query = new BreakdownQuery(selection, periods);
        this.queries = queries;
        this.warn = warn;
    }

    Searched search() throws SQLException, ResultShapeException {
        boolean isBilled = queries.mayBillForScans();
        List<Dimension> dimensions = chooseDimensions(
                !isBilled ? ResultDimensions.MAX_DIMENSIONS : query.addsUp() ? MAX_BILLED_DIMENSIONS : 1);
        if (query.addsUp()) {
            Optional<AnalysisInput> together =
                    isBilled ? Optional.of(queries.run(query.toSql(dimensions))) : runIfSmall(dimensions);
            if (together.isPresent()) {
                return search(together.get(), dimensions).orElseThrow(this::noDimension);
            }
        }
        List<Tried> tried = new ArrayList<>();
        for (Dimension dimension : dimensions) {
            Optional<AnalysisInput> alone = runIfSmall(List.of(dimension));
            if (alone.isPresent()) {
                search(alone.get(), List.of(dimension)).ifPresent(found -> tried.add(new Tried(dimension, found)));
            }
        }
        tried.sort(Comparator.comparingDouble(one -> -one.searched().causes().strength()));
        Searched best =
                tried.stream().findFirst().orElseThrow(this::noDimension).searched();
        if (!query.addsUp()) {
            warn.accept("The segments of %s do not add up to its total, so they have no share."
                    .formatted(selection.metric().metric().name()));
            return new Searched(best.input(), best.causes(), queryWhole());
        }
        List<Dimension> strongest = tried.stream()
                .limit(MAX_COMBINED_DIMENSIONS)
                .map(Tried::dimension)
                .toList();
        Optional<AnalysisInput> combined = runIfSmall(strongest);
        return combined.isPresent() ? search(combined.get(), strongest).orElse(best) : best;
    }

    /** Takes the query's own, or else those that the metric reaches and that the compiler can join beyond doubt. */
    private List<Dimension> chooseDimensions(int limit) throws SQLException, ResultShapeException {
        boolean isOwn = !selection.dimensions().isEmpty();
        List<Dimension> all = isOwn ? selection.dimensions() : new MetricDimensions(selection.metric()).list();
        List<Dimension> chosen = new ArrayList<>();
        int next = 0;
        for (; next < all.size() && (chosen.size() < limit || (isOwn && query.addsUp())); next++) {
            if (SqlCompiler.compile(query.toSql(List.of(all.get(next))), snapshot) instanceof CompileResult.Compiled) {
                chosen.add(all.get(next));
            }
        }
        if (chosen.isEmpty()) {
            throw noDimension();
        }
        String names = String.join(", ", Lists.transform(chosen, Dimension::label));
        warn.accept("These dimensions were tried: " + names + "."
                + (next == all.size()
                        ? ""
                        : " To try one of the other " + (all.size() - next) + ", name it in the question."));
        return chosen;
    }

    private ResultShapeException noDimension() {
        return causedByQuery("The metric " + selection.metric().metric().name()
                + " reaches no column that divides it into segments. Mark one in the catalog with role: dimension.");
    }

    private Optional<AnalysisInput> runIfSmall(List<Dimension> dimensions) throws SQLException {
        try {
            return Optional.of(queries.run(query.toSql(dimensions)));
        } catch (NlsqlException e) {
            if (e.code() != ErrorCode.LIMIT_EXCEEDED) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Is empty if no column turns out to hold segments. */
    private Optional<Searched> search(AnalysisInput input, List<Dimension> dimensions) throws ResultShapeException {
        Grid grid = input.grid();
        SeriesColumns series = toSeries(grid, dimensions.size());
        List<Integer> columns = series.others().stream()
                .filter(column ->
                        !selection.dimensions().isEmpty() || MetricDimensions.holdsSegments(grid.column(column)))
                .toList();
        Cube cube = new Cube(series, columns, query.additivity(), periods, warn);
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        Causes causes = new Causes(cube, snapshot.schema().dialect().language());
        return Optional.of(new Searched(input, causes, causes.whole()));
    }

    private Cause queryWhole() throws SQLException, ResultShapeException {
        SeriesColumns series = toSeries(queries.run(query.toSql(List.of())).grid(), 0);
        Cube cube = new Cube(series, List.of(), query.additivity(), periods, warn);
        return Causes.toWhole(cube, null);
    }

    private SeriesColumns toSeries(Grid grid, int dimensions) throws ResultShapeException {
        PeriodFormat format = PeriodFormat.detect(grid.column(0))
                .orElseThrow(() ->
                        causedByData("There are no rows for " + periods.period().name() + "."));
        return new SeriesColumns(
                SeriesSource.of(grid, snapshot.session().today().atStartOfDay()),
                grid,
                0,
                format,
                dimensions + 1,
                query.additivity() == Additivity.RATIO ? dimensions + 2 : -1,
                IntStream.rangeClosed(1, dimensions).boxed().toList());
    }
}
