package dev.nlsql.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.cause.CauseAnalysis;
import dev.nlsql.engine.internal.analysis.chart.Chart;
import dev.nlsql.engine.internal.analysis.python.PythonAnalysis;
import dev.nlsql.engine.internal.analysis.report.ReportContext;
import dev.nlsql.engine.internal.analysis.report.ReportWriter;
import dev.nlsql.engine.internal.analysis.series.MeasureChoice;
import dev.nlsql.engine.internal.analysis.series.ResultShapeException;
import dev.nlsql.engine.internal.analysis.series.SeriesSource;
import dev.nlsql.engine.internal.analysis.summary.ResultSummary;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.journal.Journal;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.journal.StatementRecord;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one statement's analysis: has its query answered, reads the whole result, and analyses it. */
public record Analyst(
        QueryService queries,
        Journal journal,
        ModelLease models,
        Settings settings,
        Execution execution,
        UsageTotals usage) {
    private static final int MAX_ROWS = 1_000_000;

    public AnalysisResult ask(Question question, AnalysisRequest request) throws SQLException {
        requireAllowed(JournalRequest.ofQuestion("ASK", question.steps()), request);
        return analyse(() -> answer(question), question.steps(), request);
    }

    public AnalysisResult run(String sql, AnalysisRequest request) throws SQLException {
        requireAllowed(JournalRequest.ofSql("NLSQL RUN", sql), request);
        return analyse(
                () -> read(queries.run(sql, fetchOptions(), execution), new Question(List.of())), List.of(), request);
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
            journal.begin(journalRequest, execution);
            throw e;
        }
    }

    private AnalysisResult analyse(SqlCallable<AnalysisInput> query, List<String> steps, AnalysisRequest request)
            throws SQLException {
        AnalysisResult result = request.analysis() == Analysis.REPORT
                ? report(query, steps)
                : analyseResult(query.call(), request, !steps.isEmpty());
        AnalysisInput input = result.input();
        Translation withUsage = usage.applyTo(input.translation());
        return new AnalysisResult(new AnalysisInput(input.question(), withUsage, input.grid()), result.table());
    }

    /** With {@code mayReshape}, a result of the wrong shape gets one follow-up question, which is cached as usual. */
    private AnalysisResult analyseResult(AnalysisInput input, AnalysisRequest request, boolean mayReshape)
            throws SQLException {
        Analysis analysis = request.analysis();
        List<String> warnings = new ArrayList<>();
        execution.progress("Working on the " + analysis.label());
        try {
            AnalysisResult result = analysis == Analysis.CAUSES
                    ? causes(input, request).run(source(input), new CauseQueries(), warnings::add)
                    : new AnalysisResult(input, compute(input, request, warnings::add));
            execution.checkpoint();
            return new AnalysisResult(
                    result.input().withWarnings(warnings).withRemarks(analysis.readsSeries() ? warnings : List.of()),
                    result.table());
        } catch (ResultShapeException wrongShape) {
            if (!wrongShape.choices().isEmpty()) {
                throw askBack(wrongShape, input, request);
            }
            String message = wrongShape.getMessage() + " FOR " + analysis + " needs " + analysis.requiredShape() + ".";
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

    private AnalysisTable compute(AnalysisInput input, AnalysisRequest request, Consumer<String> warn)
            throws SQLException, ResultShapeException {
        Analysis analysis = request.analysis();
        AnalysisModel model = null;
        if (analysis == Analysis.SUMMARY
                || analysis == Analysis.PYTHON
                || (analysis == Analysis.CHART && settings.chartChooser() == Option.ChartChooser.MODEL)) {
            beginRequest(analysis, request.text());
            model = analysisModel(models);
        }
        return switch (analysis) {
            case SUMMARY ->
                AnalysisTable.ofRow(
                        analysis,
                        ResultSummary.write(
                                input.withRatio(), source(input).findUnfinishedRows(), requireNonNull(model), warn));
            case CHART -> Chart.draw(input.withRatio(), model, warn);
            case FORECAST -> new NumericAnalyses(source(input), execution, warn).forecast(request.periods());
            case ANOMALIES -> new NumericAnalyses(source(input), execution, warn).anomalies();
            case PYTHON ->
                new PythonAnalysis(settings, requireNonNull(model)).run(requireNonNull(request.text()), input.grid());
            case CAUSES, REPORT -> throw new IllegalArgumentException(analysis + " takes more than a result.");
        };
    }

    private CauseAnalysis causes(AnalysisInput input, AnalysisRequest request) throws SQLException {
        return new CauseAnalysis(input, request.text(), queries.snapshot(execution));
    }

    private final class CauseQueries implements CauseAnalysis.FurtherQueries {
        @Override
        public AnalysisInput run(String sql) throws SQLException {
            return read(queries.run(sql, fetchOptions(), execution), new Question(List.of()));
        }

        @Override
        public boolean mayBillForScans() throws SQLException {
            return queries.mayBillForScans(execution);
        }
    }

    private SeriesSource source(AnalysisInput input) throws SQLException {
        return input.toSource(queries, execution);
    }

    private AnalysisInput askWithRequiredShape(AnalysisInput input, AnalysisRequest request, NlsqlException fault)
            throws SQLException {
        Optional<String> forPeriods =
                request.analysis() == Analysis.CAUSES ? causes(input, request).askForPeriods() : Optional.empty();
        Question followUp = input.question()
                .withFollowUp(forPeriods.orElse(request.analysis().reshapeFollowUp()));
        try {
            String warning = "The question's own result has the wrong shape for this analysis, so it was asked as ";
            return answer(followUp).withWarnings(List.of(warning + followUp + "."));
        } catch (NlsqlException e) {
            if (!ReportWriter.isRecoverable(e)) {
                throw e;
            }
            fault.addSuppressed(e);
            throw fault;
        }
    }

    /** If no single query answers the question, the report's first successful query provides the metadata. */
    private AnalysisResult report(SqlCallable<AnalysisInput> query, List<String> steps) throws SQLException {
        Optional<String> plannerName = settings.text(Option.REPORT_MODEL);
        try (ModelLease planner = plannerName.isEmpty()
                ? null
                : new ModelLease(settings, ModelSpec.forName(plannerName.get(), settings))) {
            AnalysisModel model = analysisModel(planner == null ? models : planner);
            ReportQueries context = new ReportQueries();
            AnalysisInput opening = null;
            NlsqlException failure = null;
            try {
                opening = context.collectWarnings(query.call());
            } catch (NlsqlException e) {
                if (steps.isEmpty() || !ReportWriter.isRecoverable(e)) {
                    throw e;
                }
                failure = e;
                usage.addWarnings(List.of(
                        "No one query answers the question, so the report takes it in its own way. " + e.getMessage()));
            }
            beginRequest(Analysis.REPORT, null);
            String topic = opening == null ? String.join("; ", steps) : opening.topicWithoutValues();
            ReportWriter writer = new ReportWriter(topic, model, warning -> usage.addWarnings(List.of(warning)));
            AnalysisTable table = writer.write(opening, context, settings);
            if (context.first == null) {
                throw requireNonNull(failure);
            }
            return new AnalysisResult(context.first, table);
        }
    }

    private final class ReportQueries implements ReportContext {
        private @Nullable AnalysisInput first;

        @Override
        public AnalysisResult ask(String question, @Nullable Analysis analysis) throws SQLException {
            AnalysisInput input = answer(
                    first != null && first.hasHiddenValues()
                            ? first.question().withFollowUp(question)
                            : Question.of(List.of(question)));
            AnalysisResult analysed = analysis == null
                    ? new AnalysisResult(input, new AnalysisTable(List.of(), List.of()))
                    : analyseResult(input, new AnalysisRequest(analysis, null, null), true);
            collectWarnings(analysed.input());
            return analysed;
        }

        private AnalysisInput collectWarnings(AnalysisInput input) {
            if (first == null) {
                first = input;
            } else {
                usage.addWarnings(input.translation().warnings().stream()
                        .map(warning -> "On " + new Question(input.steps()).first(1) + ": " + warning)
                        .toList());
            }
            return input;
        }

        @Override
        public QueryService queries() {
            return queries;
        }

        @Override
        public void recordStep(String tool) throws NlsqlException {
            beginRequest(Analysis.REPORT, tool);
        }
    }

    /** Last steps that only pick the measure are for the analysis, and need no other SQL. */
    private AnalysisInput answer(Question question) throws SQLException {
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

    /** An analysis that calls a model or runs a program is recorded as a request of its own. */
    private void beginRequest(Analysis analysis, @Nullable String text) throws NlsqlException {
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

    private AnalysisModel analysisModel(ModelLease source) throws SQLException {
        return new AnalysisModel(source.get(), source.contextTokens(), execution, call -> {
            usage.addCost(new Translation.Cost(1, call.inputTokens(), call.outputTokens(), Duration.ZERO));
            usage.addWarnings(call.warnings());
        });
    }
}
