package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.cause.CauseAnalysis;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.analysis.series.MeasureChoice;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.journal.Journal;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.journal.StatementRecord;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries and model calls of one statement's analysis. Each is recorded, and counted in its usage. */
record AnalysisCalls(QueryService queries, Journal journal, Settings settings, Execution execution, UsageTotals usage)
        implements CauseAnalysis.FurtherQueries {
    private static final int MAX_ROWS = 1_000_000;

    /** Last steps that only pick the measure are for the analysis, and need no other SQL. */
    AnalysisInput answer(Question question) throws SQLException {
        Question forSql = question;
        while (forSql.steps().size() > 1 && MeasureChoice.isAnswer(forSql.last())) {
            forSql = forSql.withoutFollowUp();
        }
        try {
            return read(queries.ask(forSql, fetchOptions(), execution), question);
        } catch (NlsqlException e) {
            StatementRecord.of(execution).markRequestFailed(e);
            throw e;
        }
    }

    @Override
    public AnalysisInput run(String sql) throws SQLException {
        return read(queries.run(sql, fetchOptions(), execution), new Question(List.of()));
    }

    @Override
    public boolean mayBillForScans() throws SQLException {
        return queries.mayBillForScans(execution);
    }

    SeriesSource source(AnalysisInput input) throws SQLException {
        return input.toSource(queries, execution);
    }

    FinishedRows finishedRows(AnalysisInput input) throws SQLException {
        Snapshot snapshot = queries.snapshot(execution);
        return FinishedRows.of(
                source(input), new PeriodReader(snapshot.session().today(), snapshot.calendar()));
    }

    /** An analysis that calls a model or runs a program is recorded as a request of its own. */
    void beginRequest(Analysis analysis, @Nullable String text) throws NlsqlException {
        journal.begin(new JournalRequest("FOR " + analysis, List.of(), null, text), execution);
    }

    /** Ignores the client's row limit, which is for the analysis's rows: a partial input would pass for the whole. */
    private FetchOptions fetchOptions() {
        return new FetchOptions(maxRows() + 1L, 0, ResultSet.TYPE_FORWARD_ONLY);
    }

    private int maxRows() {
        return settings.number(Option.MAX_ROWS)
                .filter(limit -> limit > 0 && limit < MAX_ROWS)
                .orElse(MAX_ROWS);
    }

    private AnalysisInput read(AnsweredQuery answered, Question question) throws SQLException {
        Translation translation = answered.translation();
        usage.addCost(translation.cost());
        Grid grid = Grid.read(answered.rows());
        StatementRecord.of(execution).markRowsConsumed();
        if (grid.rows().size() > maxRows()) {
            NlsqlException tooMany = ErrorCode.LIMIT_EXCEEDED.error(
                    "An analysis reads at most " + maxRows() + " rows (nlsql.maxRows, up to " + MAX_ROWS
                            + "), and the result has more. Aggregate it, as to one row for each period or segment.");
            throw SqlErrorMessages.withSql(tooMany, translation.checked().sql());
        }
        return new AnalysisInput(question, translation, grid);
    }

    AnalysisModel model(ModelLease source) throws SQLException {
        return new AnalysisModel(source.get(), source.contextTokens(), execution, call -> {
            usage.addCost(new Translation.Cost(1, call.inputTokens(), call.outputTokens(), Duration.ZERO));
            usage.addWarnings(call.warnings());
        });
    }
}
