package dev.nlsql.engine.internal.analysis;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.report.ReportContext;
import dev.nlsql.engine.internal.analysis.report.ReportWriter;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one {@code FOR REPORT}, and answers the further questions that its planner asks. */
final class ReportAnalysis implements ReportContext {
    private final Analyst analyst;
    private final AnalysisCalls calls;
    private @Nullable AnalysisInput first;

    ReportAnalysis(Analyst analyst, AnalysisCalls calls) {
        this.analyst = analyst;
        this.calls = calls;
    }

    /**
     * If no single query answers the question, the report's first successful query provides the metadata. A question with
     * bound values fails instead, since the planner could keep its filters only by being told them.
     */
    AnalysisResult run(SqlCallable<AnalysisInput> query, Question question, ModelLease models) throws SQLException {
        List<String> steps = question.steps();
        Settings settings = calls.settings();
        Optional<String> plannerName = settings.text(Option.REPORT_MODEL);
        try (ModelLease planner = plannerName.isEmpty()
                ? null
                : new ModelLease(settings, ModelSpec.forName(plannerName.get(), settings))) {
            AnalysisModel model = calls.model(planner == null ? models : planner);
            NlsqlException failure = null;
            try {
                first = query.call();
            } catch (NlsqlException e) {
                if (steps.isEmpty()
                        || !ReportWriter.isRecoverable(e)
                        || queries().hasBoundValues(question, calls.execution())) {
                    throw e;
                }
                failure = e;
                warn("No one query answers the question, so the report takes it in its own way. " + e.getMessage());
            }
            calls.beginRequest(Analysis.REPORT, null);
            String topic = first == null ? String.join("; ", steps) : first.topicWithoutValues();
            AnalysisTable table = new ReportWriter(topic, model, this::warn).write(first, this, settings);
            if (first == null) {
                throw requireNonNull(failure);
            }
            return new AnalysisResult(first, table);
        }
    }

    @Override
    public AnalysisResult ask(String question, @Nullable Analysis analysis) throws SQLException {
        AnalysisInput input = calls.answer(
                first != null && first.hasHiddenValues()
                        ? first.question().withFollowUp(question)
                        : Question.of(List.of(question)));
        AnalysisResult analysed = analysis == null
                ? new AnalysisResult(input, new AnalysisTable(List.of(), List.of()))
                : analyst.analyseResult(input, new AnalysisRequest(analysis, null, null), true);
        if (first == null) {
            first = analysed.input();
        } else {
            warnOn(question, analysed.input().translation().warnings());
        }
        return analysed;
    }

    @Override
    public FinishedRows finishedRows(AnalysisInput input) throws SQLException {
        FinishedRows finished = calls.finishedRows(input);
        if (first != null && input.question().equals(first.question())) {
            first = first.withWarnings(finished.remarks()).withRemarks(finished.remarks());
        } else {
            warnOn(input.question().last(), finished.remarks());
        }
        return finished;
    }

    private void warnOn(String question, List<String> warnings) {
        warnings.forEach(warning -> warn("On " + new Question(List.of(question)) + ": " + warning));
    }

    @Override
    public QueryService queries() {
        return calls.queries();
    }

    @Override
    public void recordStep(String tool) throws NlsqlException {
        calls.beginRequest(Analysis.REPORT, tool);
    }

    private void warn(String warning) {
        calls.usage().addWarnings(List.of(warning));
    }
}
