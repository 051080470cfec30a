package dev.nlsql.engine.internal;

import static dev.nlsql.engine.internal.Listing.Field.text;

import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.Listing.Field;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.review.Review;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.verified.Proposal;
import dev.nlsql.engine.internal.ask.verified.TeachingResult;
import dev.nlsql.engine.internal.ask.verified.TeachingStatement;
import dev.nlsql.engine.internal.journal.Journal;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.mining.ProposalReview;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.lang3.function.FailableFunction;
import org.jspecify.annotations.Nullable;

/**
 * The statements that teach, and that list what was taught. An instance serves one execution. A question comes as its
 * steps, unchecked, so that a statement with a malformed one is recorded too.
 */
public record TeachingCommands(Journal journal, AskServices services, Execution execution) {
    private static final List<Field<TeachingResult>> RESULT_FIELDS = List.of(
            text("outcome", TeachingResult::outcome),
            text("entry", result -> spell(result.steps())),
            text("sql", TeachingResult::sql),
            text("detail", TeachingResult::detail));

    private static final List<Field<TaughtEntry.Verified>> VERIFIED_FIELDS =
            List.of(text("question", entry -> spell(entry.steps())), text("sql", TaughtEntry.Verified::sql));
    private static final List<Field<TaughtEntry.Rejected>> REJECTED_FIELDS = List.of(
            text("question", entry -> spell(entry.steps())),
            text("sql", TaughtEntry.Rejected::sql),
            text("reason", TaughtEntry.Rejected::reason));
    private static final List<Field<Proposal>> PROPOSAL_FIELDS = List.of(
            text("question", proposal -> spell(proposal.taught().steps())),
            text("sql", proposal -> proposal.taught().sql()),
            text("kind", Proposal::kind),
            text("reason", proposal -> proposal.taught().reason()),
            text("id", Proposal::id));

    public Listing teach(List<String> steps, String sql) throws SQLException {
        return listResult(begin("TEACH", steps, sql, null).teach(Question.of(steps), sql));
    }

    public Listing approve(List<String> steps) throws SQLException {
        TeachingStatement teaching = begin("APPROVE", steps, null, null);
        return settle(steps, () -> review("APPROVE").approve(Question.of(steps), teaching), mined()::approve);
    }

    public Listing reject(List<String> steps, @Nullable String sql, @Nullable String reason) throws SQLException {
        TeachingStatement teaching = begin("REJECT", steps, sql, reason);
        SqlCallable<TeachingResult> ofQuestion =
                () -> review("REJECT").reject(Question.of(steps), sql, reason, teaching);
        return sql == null
                ? settle(steps, ofQuestion, proposal -> mined().reject(proposal, reason))
                : listResult(ofQuestion.call());
    }

    /** A text that is both a question and the name of a mined proposal means the question. */
    private Listing settle(
            List<String> steps,
            SqlCallable<TeachingResult> ofQuestion,
            FailableFunction<MinedProposal, TeachingResult, SQLException> ofMined)
            throws SQLException {
        String text = String.join("\n", steps);
        try {
            return listResult(ofQuestion.call());
        } catch (NlsqlException e) {
            Optional<MinedProposal> proposal = e.code() == ErrorCode.NOT_FOUND ? mined().find(text) : Optional.empty();
            return listResult(ofMined.apply(proposal.orElseThrow(() -> e)));
        }
    }

    private ProposalReview mined() {
        return new ProposalReview(
                services.snapshots(), services.verifiedQueries().sqlChecker(), execution);
    }

    public Listing forget(List<String> steps) throws SQLException {
        TeachingStatement teaching = begin("FORGET", steps, null, null);
        return Listing.of(review("FORGET").forget(Question.of(steps), teaching), RESULT_FIELDS);
    }

    public Listing restore(String id) throws SQLException {
        TeachingStatement teaching = begin("RESTORE", List.of(), null, id);
        return listResult(review("RESTORE").restore(id, teaching));
    }

    public Listing remember(String fact) throws SQLException {
        return listResult(begin("REMEMBER", List.of(), null, fact).remember(fact));
    }

    public Listing showVerified() throws SQLException {
        return listWithOrigin(
                services.verifiedQueries().visibleEntries(execution).verified(), VERIFIED_FIELDS, entry -> entry);
    }

    public Listing showRejected() throws SQLException {
        return listWithOrigin(
                services.verifiedQueries().visibleEntries(execution).rejected(), REJECTED_FIELDS, entry -> entry);
    }

    public Listing showMemory() throws SQLException {
        List<TaughtEntry.Memory> memories =
                services.verifiedQueries().visibleEntries(execution).memories();
        return listWithOrigin(memories, List.of(text("memory", TaughtEntry.Memory::text)), entry -> entry);
    }

    public Listing showProposals() throws SQLException {
        Listing taught =
                listWithOrigin(services.verifiedQueries().proposals(execution), PROPOSAL_FIELDS, Proposal::taught);
        List<List<@Nullable Object>> rows = new ArrayList<>(taught.rows());
        for (MinedProposal one : mined().list()) {
            // Nobody taught it, so the columns of its origin are empty.
            @Nullable Object[] values = {one.title(), one.sql(), one.kind(), one.evidence(), one.id()};
            rows.add(Arrays.asList(Arrays.copyOf(values, taught.columns().size())));
        }
        return new Listing(taught.columns(), rows);
    }

    private TeachingStatement begin(String keyword, List<String> steps, @Nullable String sql, @Nullable String text)
            throws SQLException {
        journal.begin(new JournalRequest("NLSQL " + keyword, steps, sql, text), execution);
        return services.verifiedQueries().beginStatement(keyword, execution);
    }

    private Review review(String keyword) throws SQLException {
        return new Review(keyword, services, execution);
    }

    private static Listing listResult(TeachingResult result) {
        return Listing.of(List.of(result), RESULT_FIELDS);
    }

    private static <T> Listing listWithOrigin(List<T> items, List<Field<T>> first, Function<T, TaughtEntry> entry) {
        List<Field<T>> fields = new ArrayList<>(first);
        fields.add(text("identity", row -> entry.apply(row).audience().identity()));
        fields.add(text("login", row -> entry.apply(row).audience().login()));
        fields.add(text("author", row -> entry.apply(row).authorship().author()));
        fields.add(text("taught_at", row -> entry.apply(row).authorship().time()));
        return Listing.of(items, fields);
    }

    /** A question with follow-ups is spelled as in a statement. */
    static String spell(List<String> steps) {
        return steps.size() == 1 ? steps.get(0) : new Question(steps).toString();
    }
}
