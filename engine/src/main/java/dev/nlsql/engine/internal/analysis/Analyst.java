package dev.nlsql.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.cause.CauseAnalysis;
import dev.nlsql.engine.internal.analysis.chart.Chart;
import dev.nlsql.engine.internal.analysis.python.PythonAnalysis;
import dev.nlsql.engine.internal.analysis.report.ReportWriter;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.summary.ResultSummary;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.journal.Journal;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Runs one statement's analysis: has its query answered, and analyses the whole result. */
public final class Analyst {
    private final AnalysisCalls calls;
    private final ModelLease models;
    private final Settings settings;
    private final Execution execution;

    public Analyst(
            QueryService queries,
            Journal journal,
            ModelLease models,
            Settings settings,
            Execution execution,
            UsageTotals usage) {
        this.calls = new AnalysisCalls(queries, journal, settings, execution, usage);
        this.models = models;
        this.settings = settings;
        this.execution = execution;
    }

    public AnalysisResult ask(Question question, AnalysisRequest request) throws SQLException {
        requireAllowed(JournalRequest.ofQuestion("ASK", question.steps()), request);
        return analyse(() -> calls.answer(question), question, request);
    }

    public AnalysisResult run(String sql, AnalysisRequest request) throws SQLException {
        requireAllowed(JournalRequest.ofSql("NLSQL RUN", sql), request);
        return analyse(() -> calls.run(sql), new Question(List.of()), request);
    }

    /** Refuses an analysis before its query costs anything. The refusal is still recorded. */
    private void requireAllowed(JournalRequest journalRequest, AnalysisRequest request) throws NlsqlException {
        Analysis analysis = request.analysis();
        try {
            ForecastHorizon.requireInRange(request.periods());
            if (analysis == Analysis.PYTHON) {
                PythonAnalysis.requireWorking(settings, execution);
            } else if ((analysis == Analysis.SUMMARY || analysis == Analysis.REPORT)
                    && !settings.share().includesRows()) {
                throw ErrorCode.REFUSED.error("FOR " + analysis + " shows rows to the model, so it needs"
                        + " nlsql.share=rows, in the connection and wherever the machine sets it.");
            }
        } catch (NlsqlException e) {
            calls.journal().begin(journalRequest, execution);
            throw e;
        }
    }

    private AnalysisResult analyse(SqlCallable<AnalysisInput> query, Question question, AnalysisRequest request)
            throws SQLException {
        AnalysisResult result = request.analysis() == Analysis.REPORT
                ? new ReportAnalysis(this, calls).run(query, question, models)
                : analyseResult(query.call(), request, !question.steps().isEmpty());
        AnalysisInput input = result.input();
        Translation withUsage = calls.usage().applyTo(input.translation());
        return new AnalysisResult(new AnalysisInput(input.question(), withUsage, input.grid()), result.table());
    }

    /** With {@code mayReshape}, a result of the wrong shape gets one follow-up question, which is cached as usual. */
    AnalysisResult analyseResult(AnalysisInput input, AnalysisRequest request, boolean mayReshape) throws SQLException {
        Analysis analysis = request.analysis();
        List<String> warnings = new ArrayList<>();
        execution.progress("Working on the " + analysis.label());
        try {
            AnalysisResult result = analysis == Analysis.CAUSES
                    ? causes(input, request).run(calls.source(input), calls, warnings::add)
                    : analysis.readsSeries()
                            ? new AnalysisResult(input, analyseSeries(input, request, warnings::add))
                            : analyseFinishedRows(input, request, warnings::add);
            execution.checkpoint();
            return new AnalysisResult(
                    result.input().withWarnings(warnings).withRemarks(analysis.readsSeries() ? warnings : List.of()),
                    result.table());
        } catch (ResultShapeException wrongShape) {
            if (!wrongShape.choices().isEmpty()) {
                throw askBack(wrongShape, input, request);
            }
            // No other shape would help causes for a period that is not over, or that has no rows.
            String message = analysis == Analysis.CAUSES && !wrongShape.isCausedByQuery()
                    ? requireNonNull(wrongShape.getMessage())
                    : wrongShape.getMessage() + " FOR " + analysis + " needs " + analysis.requiredShape() + ".";
            NlsqlException fault = SqlErrorMessages.withSql(ErrorCode.UNANSWERABLE.error(message), input.sql());
            Translation.Source source = input.translation().source();
            boolean isModels = source == Translation.Source.MODEL || source == Translation.Source.CACHE;
            if (mayReshape && wrongShape.isCausedByQuery() && isModels) {
                return analyseResult(askWithRequiredShape(input, request, fault), request, false);
            }
            throw fault;
        }
    }

    private static NlsqlException askBack(ResultShapeException doubt, AnalysisInput input, AnalysisRequest request) {
        String question = requireNonNull(doubt.getMessage());
        if (input.steps().isEmpty()) {
            return SqlErrorMessages.withSql(ErrorCode.AMBIGUOUS.error(question), input.sql());
        }
        StringBuilder message = new StringBuilder(question).append(" Answer with THEN:");
        for (String choice : doubt.choices()) {
            message.append("\n  ASK %s THEN %s %s"
                    .formatted(new Question(input.steps()), new Question(List.of(choice)), request.toClause()));
        }
        return new Doubt.Readings(question, doubt.choices()).error(message.toString());
    }

    private AnalysisTable analyseSeries(AnalysisInput input, AnalysisRequest request, Consumer<String> warn)
            throws SQLException, ResultShapeException {
        NumericAnalyses analyses = new NumericAnalyses(calls.source(input), execution, warn);
        return request.analysis() == Analysis.FORECAST ? analyses.forecast(request.periods()) : analyses.anomalies();
    }

    private AnalysisResult analyseFinishedRows(AnalysisInput whole, AnalysisRequest request, Consumer<String> warn)
            throws SQLException, ResultShapeException {
        Analysis analysis = request.analysis();
        AnalysisModel model = null;
        if (analysis != Analysis.CHART || settings.chartChooser() == Option.ChartChooser.MODEL) {
            calls.beginRequest(analysis, request.text());
            model = calls.model(models);
        }
        FinishedRows finished = calls.finishedRows(whole);
        finished.remarks().forEach(warn);
        AnalysisInput input = whole.withGrid(finished.grid());
        AnalysisTable table = switch (analysis) {
            case SUMMARY ->
                AnalysisTable.ofRow(
                        analysis, ResultSummary.write(input.withRatio(), finished, requireNonNull(model), warn));
            case CHART -> Chart.draw(input.withRatio(), model, warn);
            case PYTHON ->
                new PythonAnalysis(settings, requireNonNull(model)).run(requireNonNull(request.text()), input.grid());
            default -> throw new IllegalArgumentException(analysis + " takes more than a result's rows.");
        };
        return new AnalysisResult(whole.withRemarks(finished.remarks()), table);
    }

    private CauseAnalysis causes(AnalysisInput input, AnalysisRequest request) throws SQLException {
        return new CauseAnalysis(input, request.text(), calls.queries().snapshot(execution));
    }

    private AnalysisInput askWithRequiredShape(AnalysisInput input, AnalysisRequest request, NlsqlException fault)
            throws SQLException {
        Optional<String> forPeriods =
                request.analysis() == Analysis.CAUSES ? causes(input, request).askForPeriods() : Optional.empty();
        Question followUp = input.question()
                .withFollowUp(forPeriods.orElse(request.analysis().reshapeFollowUp()));
        try {
            String warning = "The question's own result has the wrong shape for this analysis, so it was asked as ";
            return calls.answer(followUp).withWarnings(List.of(warning + followUp + "."));
        } catch (NlsqlException e) {
            if (!ReportWriter.isRecoverable(e)) {
                throw e;
            }
            fault.addSuppressed(e);
            throw fault;
        }
    }
}
