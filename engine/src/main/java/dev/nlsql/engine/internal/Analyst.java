package dev.nlsql.engine.internal;

import dev.nlsql.catalog.internal.Catalog;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysed;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.Calculator;
import dev.nlsql.engine.internal.analysis.Horizon;
import dev.nlsql.engine.internal.analysis.Order;
import dev.nlsql.engine.internal.analysis.Outcome;
import dev.nlsql.engine.internal.analysis.Subject;
import dev.nlsql.engine.internal.answer.Answered;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.chart.Chart;
import dev.nlsql.engine.internal.check.Faults;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.journal.Request;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.narrate.Consultant;
import dev.nlsql.engine.internal.narrate.Summary;
import dev.nlsql.engine.internal.prompt.Hit;
import dev.nlsql.engine.internal.python.Programmer;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.report.Desk;
import dev.nlsql.engine.internal.report.Report;
import dev.nlsql.engine.internal.run.Fetch;
import dev.nlsql.engine.internal.run.Work;
import dev.nlsql.engine.internal.series.Misshapen;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One analysis of one statement: has its query answered, reads the whole result and hands it on. */
public final class Analyst {
    private static final int MOST_ROWS = 1_000_000;

    private final Engine engine;
    private final Models models;
    private final Settings settings;
    private final Execution execution;
    private final Tab tab = new Tab();

    private interface Query {
        Subject answer() throws SQLException;
    }

    Analyst(Engine engine, Models models, Settings settings, Execution execution) {
        this.engine = engine;
        this.models = models;
        this.settings = settings;
        this.execution = execution;
    }

    public Analysed ask(Question question, Order order) throws SQLException {
        admit(Request.ofQuestion("ASK", question.steps()), order);
        return analyse(() -> answer(question), question.steps(), order);
    }

    public Analysed run(String sql, Order order) throws SQLException {
        admit(Request.ofSql("NLSQL RUN", sql), order);
        return analyse(() -> read(engine.run(sql, fetch(), execution), List.of()), List.of(), order);
    }

    /** Whatever can refuse an analysis does so before its query costs anything, and is recorded all the same. */
    private void admit(Request request, Order order) throws NlsqlException {
        Analysis analysis = order.analysis();
        try {
            Horizon.check(order.periods());
            if (analysis == Analysis.PYTHON) {
                Programmer.requireWorking(settings, execution);
            } else if ((analysis == Analysis.SUMMARY || analysis == Analysis.REPORT)
                    && !settings.strictest(Option.SHARE, "schema").equals("rows")) {
                throw ErrorCode.REFUSED.error(
                        "FOR " + analysis
                                + " shows rows to the model, so it needs nlsql.share=rows, in the connection and wherever the machine sets it.");
            }
        } catch (NlsqlException e) {
            engine.journal().begin(request, execution);
            throw e;
        }
    }

    private Analysed analyse(Query query, List<String> steps, Order order) throws SQLException {
        return order.analysis() == Analysis.REPORT
                ? report(query, steps)
                : settled(work(query.answer(), order, !steps.isEmpty()));
    }

    /** If it {@code mayReshape}, a result of the wrong shape gets one follow-up, which is kept as any other is. */
    private Desk.Work work(Subject subject, Order order, boolean mayReshape) throws SQLException {
        Analysis analysis = order.analysis();
        List<String> notes = new ArrayList<>();
        Calculator calculator = new Calculator(LocalDateTime.now(ZoneId.systemDefault()), notes::add);
        execution.progress("Working on the " + analysis.label());
        boolean modelChooses = analysis == Analysis.CHART
                && settings.text(Option.CHART).orElseThrow().equals("model");
        if (modelChooses || analysis == Analysis.SUMMARY || analysis == Analysis.PYTHON) {
            begin(analysis, order.text());
        }
        try {
            Desk.Work work = switch (analysis) {
                case SUMMARY ->
                    one(
                            subject,
                            analysis,
                            Outcome.row(Summary.of(subject.withRatio(), consultant(models), notes::add)));
                case CHART ->
                    one(
                            subject,
                            analysis,
                            Chart.of(subject.withRatio(), modelChooses ? consultant(models) : null, notes::add));
                case FORECAST ->
                    new Desk.Work(subject, calculator.forecast(subject.grid(), order.periods(), subject.steps()));
                case ANOMALIES -> new Desk.Work(subject, calculator.anomalies(subject.grid()));
                case CAUSES ->
                    new Desk.Work(subject, calculator.causes(subject.grid(), order.text(), engine.language()));
                case PYTHON ->
                    one(
                            subject,
                            analysis,
                            new Programmer(settings, consultant(models))
                                    .solve(Objects.requireNonNull(order.text()), subject.grid()));
                case REPORT -> throw new IllegalArgumentException(analysis + " takes more than a result.");
            };
            execution.checkpoint();
            return new Desk.Work(subject.warning(notes), work.outcome());
        } catch (Misshapen misshapen) {
            NlsqlException fault = Faults.showingSql(
                    ErrorCode.UNANSWERABLE.error(
                            misshapen.getMessage() + " FOR " + analysis + " needs " + analysis.needs() + "."),
                    subject.translation().verdict().sql());
            if (mayReshape && misshapen.mendable() && subject.translation().source() != Translation.Source.VERIFIED) {
                return work(reshaped(subject, analysis, fault), order, false);
            }
            throw fault;
        }
    }

    private Subject reshaped(Subject subject, Analysis analysis, NlsqlException fault) throws SQLException {
        Question followed = Question.of(Stream.concat(subject.steps().stream(), Stream.of(analysis.reshaping()))
                .toList());
        try {
            return answer(followed)
                    .warning(List.of(
                            "The question's own result has the wrong shape for this analysis, so it was asked as "
                                    + followed + "."));
        } catch (NlsqlException e) {
            if (!Report.survives(e)) {
                throw e;
            }
            fault.addSuppressed(e);
            throw fault;
        }
    }

    /** A question that no one query answers may still make a report, which then stands on its first query. */
    private Analysed report(Query query, List<String> steps) throws SQLException {
        Optional<String> own = settings.text(Option.REPORT_MODEL);
        try (Models planner = own.isEmpty() ? null : new Models(settings, ModelSpec.named(own.get(), settings))) {
            Consultant consultant = consultant(planner == null ? models : planner);
            Reporting desk = new Reporting();
            Subject opening = null;
            NlsqlException failure = null;
            try {
                opening = desk.noted(query.answer());
            } catch (NlsqlException e) {
                if (steps.isEmpty() || !Report.survives(e)) {
                    throw e;
                }
                failure = e;
                tab.note(List.of(
                        "No one query answers the question, so the report takes it in its own way. " + e.getMessage()));
            }
            begin(Analysis.REPORT, null);
            Outcome outcome = new Report(
                            opening == null ? String.join("; ", steps) : opening.topic(),
                            consultant,
                            note -> tab.note(List.of(note)))
                    .write(opening, desk, settings);
            if (desk.first == null) {
                throw Objects.requireNonNull(failure);
            }
            return settled(new Desk.Work(desk.first, outcome));
        }
    }

    private final class Reporting implements Desk {
        private @Nullable Subject first;

        @Override
        public Work ask(String question, @Nullable Analysis analysis) throws SQLException {
            Subject subject = answer(Question.of(List.of(question)));
            Work work = analysis == null
                    ? new Work(subject, new Outcome(List.of(), List.of()))
                    : work(subject, Order.of(analysis), true);
            noted(work.subject());
            return work;
        }

        private Subject noted(Subject subject) {
            if (first == null) {
                first = subject;
            } else {
                tab.note(subject.translation().warnings().stream()
                        .map(warning -> "On " + new Question(subject.steps()).first(1) + ": " + warning)
                        .toList());
            }
            return subject;
        }

        @Override
        public List<Hit> search(String words) throws SQLException {
            return engine.curator().search(words, execution);
        }

        @Override
        public void used(String tool) throws NlsqlException {
            begin(Analysis.REPORT, tool);
        }

        @Override
        public Catalog catalog() throws SQLException {
            return engine.curator().catalog(execution);
        }
    }

    private Subject answer(Question question) throws SQLException {
        try {
            return read(engine.ask(question, fetch(), execution), question.steps());
        } catch (NlsqlException e) {
            execution.trail().survived(e);
            throw e;
        }
    }

    /** What calls a model or a program is on record apart from its query. */
    private void begin(Analysis analysis, @Nullable String text) throws NlsqlException {
        engine.journal().begin(new Request("FOR " + analysis, List.of(), null, text), execution);
    }

    /** The client's limit is for the analysis's rows. Were it the query's, a part would pass for the whole. */
    private Fetch fetch() {
        return new Fetch(mostRows() + 1L, 0, ResultSet.TYPE_FORWARD_ONLY);
    }

    private int mostRows() {
        return settings.number(Option.MAX_ROWS)
                .filter(most -> most > 0 && most < MOST_ROWS)
                .orElse(MOST_ROWS);
    }

    private Subject read(Answered answered, List<String> steps) throws SQLException {
        Translation translation = answered.translation();
        tab.add(translation.cost());
        Grid grid = Grid.read(answered.rows());
        execution.trail().consumed();
        if (grid.rows().size() > mostRows()) {
            throw Faults.showingSql(
                    ErrorCode.LIMIT_EXCEEDED.error(
                            "An analysis reads at most " + mostRows() + " rows (nlsql.maxRows, up to " + MOST_ROWS
                                    + "), and the result has more. Aggregate it, as to one row for each period or segment."),
                    translation.verdict().sql());
        }
        return new Subject(steps, translation, grid);
    }

    private Consultant consultant(Models source) throws SQLException {
        return new Consultant(source.get(), source.budget(), execution, call -> {
            tab.add(new Translation.Cost(1, call.inputTokens(), call.outputTokens(), Duration.ZERO));
            tab.note(call.notices());
        });
    }

    private static Desk.Work one(Subject subject, Analysis analysis, List<@Nullable Object> row) {
        return new Desk.Work(subject, Outcome.of(analysis, List.of(row)));
    }

    private Analysed settled(Desk.Work work) {
        return new Analysed(tab.settle(work.subject().translation()), work.outcome());
    }
}
