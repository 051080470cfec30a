package dev.nlsql.example.internal.chat;

import dev.nlsql.engine.Doubt;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.chat.TurnProblem.Analysis;
import dev.nlsql.example.internal.client.AnalysisName;
import dev.nlsql.example.internal.client.ClientResult;
import dev.nlsql.example.internal.client.ClientSession;
import dev.nlsql.example.internal.client.ClientSettings;
import dev.nlsql.example.internal.client.TextRows;
import dev.nlsql.example.internal.client.UserQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one turn, and collects their results. */
final class TurnBuilder {
    private static final Pattern SLOT = Pattern.compile("\\{[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*+}");

    private final Chat chat;
    private final ClientSession session;
    private final ClientSettings settings;
    private final UserQuery query;

    private final List<String> notes = new ArrayList<>();
    private final List<ClientResult> results = new ArrayList<>();
    private boolean withdraws;

    /** Says what a failure means at the point that the turn has reached. */
    private UnaryOperator<TurnProblem> explainFailure = problem -> problem;

    TurnBuilder(Chat chat, UserQuery query) {
        this.chat = chat;
        this.session = chat.session();
        this.settings = chat.settings();
        this.query = query;
    }

    void answer() throws SQLException {
        explainFailure = problem -> WriteRequests.explain(query, problem);
        answerFrom(query);
        if (WriteRequests.asksToWrite(query)) {
            notes.add(WriteRequests.ONLY_READS);
        }
    }

    void note(String note) {
        notes.add(note);
    }

    /** Answers with SQL that has just been taught. */
    void answerWith(String sql) throws SQLException {
        answerFrom(settings.usesVerified() && slot().isEmpty() ? query : UserQuery.ofSql(sql));
    }

    void teach(String sql) throws SQLException {
        Optional<String> slot = slot();
        if (slot.isPresent()) {
            notes.add("Not saved as verified, where " + slot.get()
                    + " would stand for any value. To save it, ask without the braces.");
            return;
        }
        TextRows taught = session.teach(query, sql);
        notes.add(
                settings.usesVerified()
                        ? "Saved as verified. This question will not need a model again."
                        : "Saved as verified, though with nlsql.reuse=none this connection will still ask the model.");
        taught.records().stream()
                .flatMap(row -> Stream.ofNullable(row.get("detail")))
                .forEach(notes::add);
    }

    /** Teaches SQL that has not run yet. The checks cannot tell whether it fails on the data. */
    void tryAndTeach(String sql) throws SQLException {
        explainFailure = problem -> problem.withMessage("Nothing was saved. " + problem.message());
        if (settings.allowsTeaching()) {
            session.tryOut(sql);
        }
        teach(sql);
        explainFailure = problem -> problem;
    }

    void correct(String sql) throws SQLException {
        tryAndTeach(sql);
        withdraws = true;
        answerWith(sql);
    }

    void reject(String sql, String reason) throws SQLException {
        session.reject(query, sql, reason);
        withdraws = true;
        notes.add("That SQL will not be given for this question again.");
        answer();
    }

    /** Drops the clarifying question that is cached, if there still is one, and asks again. */
    void rejectQuestionBack() throws SQLException {
        try {
            if (settings.cachesTranslations()) {
                session.explain(query);
            }
        } catch (NlsqlException failure) {
            if (!(failure.doubt().orElse(null) instanceof Doubt.Readings asked)) {
                throw failure;
            }
            session.reject(query, asked.question(), "");
        }
        answer();
    }

    void forget() throws SQLException {
        session.forget(query);
        notes.add("What was kept for this question is forgotten.");
        answer();
    }

    /** Analyses the rows of SQL that an earlier turn showed. The question may have other SQL by now. */
    void analyse(String sql, Analysis analysis, @Nullable String choice) throws SQLException {
        explainFailure = problem -> problem.in(analysis);
        UserQuery source = session.sourceOf(sql, query);
        addAnalysis(
                choice != null && source.hasQuestion() ? source.withFollowUp(choice) : source,
                analysis.analysis(),
                analysis.argument());
    }

    ChatTurn build(String said, @Nullable Integer about, @Nullable SQLException failure) {
        TurnProblem problem = failure == null ? null : explainFailure.apply(TurnProblem.from(failure));
        return new ChatTurn(said, query, about, withdraws, notes, results, problem);
    }

    private void answerFrom(UserQuery source) throws SQLException {
        ClientResult answer = add(session.query(source, TextRows.Limit.SCREEN));
        // The question is better than its SQL, since an analysis also reads its words.
        UserQuery same = settings.cachesTranslations() ? query : UserQuery.ofSql(answer.sql());
        Optional<AnalysisName> suggested =
                Optional.ofNullable(answer.details().suggestion()).flatMap(AnalysisName::fromLabel);
        TextRows rows = answer.rows();
        if (suggested.isPresent()) {
            addAnalysis(same, suggested.get(), "");
        } else if (chat.illustrates() && rows.values().size() > 1 && !rows.cut()) {
            if (AutomaticChart.suits(rows, answer.sql())) {
                addAnalysis(same, AnalysisName.CHART, "");
            }
            if (settings.allows(AnalysisName.SUMMARY) && !settings.verifiedOnly()) {
                addAnalysis(same, AnalysisName.SUMMARY, "");
            }
        }
    }

    /** Finds text that {@code TEACH} would take for a slot, though in the question as it was asked it is only text. */
    private Optional<String> slot() {
        Matcher slot = SLOT.matcher(String.join(" ", query.steps()));
        return slot.find() ? Optional.of(slot.group()) : Optional.empty();
    }

    private void addAnalysis(UserQuery source, AnalysisName analysis, String argument) throws SQLException {
        explainFailure = problem -> problem.in(new Analysis(analysis, argument));
        add(session.analyse(source, analysis, argument, TextRows.Limit.SCREEN));
    }

    private ClientResult add(ClientResult result) {
        results.add(result);
        chat.resultListener().accept(result);
        return result;
    }
}
