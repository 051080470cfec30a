package dev.nlsql.engine.internal.ask.generate;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.AskEvent;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.reply.Reply;
import dev.nlsql.engine.internal.ask.shortform.ShortForm;
import dev.nlsql.engine.internal.ask.shortform.ShortReply;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks the local model in the {@linkplain ShortForm short form}, and then in full SQL unless a metric or a period settles
 * the matter. Where the short form has no query, it asks for full SQL twice.
 *
 * <p>The two queries fail in different ways. If they give the same rows, those are very likely right. Otherwise the more
 * confident one is used, and the user is told, unless the other plainly misses the question.
 */
final class ShortFormSource extends ForwardingSource {
    private static final String DISAGREEMENT =
            "The model wrote two queries for this question, and they give different results, so check its SQL.";

    private static final String UNCONFIRMED =
            "Of 2 queries written for this question, only 1 gave this result, so check its SQL.";

    /** How much less confident full SQL may be, and still win over a short form that leaves something of the question. */
    private static final double DOUBT_MARGIN = 0.05;

    /** A query is no second opinion on one that is this much more confident. */
    private static final double CLEAR_LEAD = 0.2;

    /** Below this confidence, a query is more likely wrong than right. */
    private static final double PLAUSIBLE = 0.5;

    private final AskContext context;
    private final PromptRequest request;
    private final ShortForm form;
    private final ModelConversation plain;
    private final ModelReviewer reviewer;
    private final RunMode mode;
    private final NestedPipeline pipeline;
    private final List<ModelConversation> conversations = new ArrayList<>();
    private final List<VoteCandidate> candidates = new ArrayList<>();
    private @Nullable SqlSource winner;

    ShortFormSource(
            AskContext context,
            PromptRequest request,
            ShortForm form,
            ModelConversation plain,
            ModelReviewer reviewer,
            RunMode mode,
            NestedPipeline pipeline) {
        this.context = context;
        this.request = request;
        this.form = form;
        this.plain = plain;
        this.reviewer = reviewer;
        this.mode = mode;
        this.pipeline = pipeline;
    }

    @Override
    public Step propose() throws SQLException {
        ModelConversation conversation = plain.withAdvice("");
        conversations.add(conversation);
        ShortReply reply = form.ask(conversation::ask);
        if (reply instanceof ShortReply.Declined declined) {
            return decline(declined);
        } else if (reply instanceof ShortReply.Unclear unclear) {
            return new Step.NeedsClarification(unclear.clarification());
        } else if (reply instanceof ShortReply.Query query) {
            return tryShortForm(query, conversation);
        }
        return tryFullSql(form.fits());
    }

    private Step tryShortForm(ShortReply.Query query, ModelConversation conversation) throws SQLException {
        boolean seemsUnanswerable = !query.missing().isEmpty();
        boolean compares = (!query.compiled() || seemsUnanswerable) && mayRunCandidates();
        RunMode trial = compares ? VoteCandidate.COMPARED : RunMode.DRY_RUN;
        Optional<Step.Outcome> failure = enter(newSource(conversation).withOnly(query.sql()), trial);
        if (failure.isPresent() && isFinal(failure.get(), query)) {
            return failure.get();
        }
        if (failure.isEmpty() && compares) {
            // Repairs are slow, and are worth it only if their result may be preferred.
            RepairingSource full =
                    newSource(seemsUnanswerable ? plain : advised().forSqlOnly());
            boolean repairs = query.guided() || candidates.get(0).confidence() < PLAUSIBLE;
            Optional<Step.Outcome> cancelled = enterSecond(repairs ? full : full.withoutRepairs());
            if (cancelled.isPresent()) {
                return cancelled.get();
            }
        }
        if (seemsUnanswerable) {
            return haveSameRows()
                    ? elect(candidates.get(0), query.doubts())
                    : decline(ShortReply.Declined.missing(query.missing()));
        }
        return failure.isPresent()
                ? tryFullSql(failure.get() instanceof Step.Refused)
                : choose(query.isSuspect() ? DOUBT_MARGIN : 0, query.doubts());
    }

    /** A small model that may decline does so for no reason, so it may only where the question has unknown words. */
    private Step tryFullSql(boolean shortFormFailed) throws SQLException {
        ModelConversation first = form.hasUnknownWords() ? advised() : advised().forSqlOnly();
        if (!mayRunCandidates()) {
            conversations.add(first);
            first.countCostOf(conversations);
            winner = new RepairingSource(context, request, first, reviewer);
            return winner.propose();
        }
        Optional<Step.Outcome> failure = enter(newSource(first), VoteCandidate.COMPARED);
        if (failure.isPresent() && !isInvalid(failure.get())) {
            return failure.get();
        }
        ModelConversation second = form.likelyColumns().isEmpty() ? plain.variant(1) : plain;
        Optional<Step.Outcome> cancelled =
                enterSecond(newSource(second.forSqlOnly()).withoutRepairs());
        if (cancelled.isPresent()) {
            return cancelled.get();
        }
        // Where three attempts differ or fail, the likeliest cause is that the schema lacks what a word names.
        if (shortFormFailed && !haveSameRows() && !form.unknownNouns().isEmpty()) {
            return decline(ShortReply.Declined.missing(form.unknownNouns()));
        }
        return candidates.isEmpty() ? failure.orElseThrow() : choose(0, List.of(UNCONFIRMED));
    }

    /**
     * The first candidate has a handicap of {@code margin}, and the doubts hold for it unless the second confirms it. Of two
     * that are as confident, the one that reads more unnamed tables has most likely joined one for no reason.
     */
    private Step choose(double margin, List<String> doubts) throws SQLException {
        VoteCandidate first = candidates.get(0);
        VoteCandidate last = candidates.get(candidates.size() - 1);
        double lead = first.confidence() - last.confidence();
        if (haveSameRows()) {
            return elect(lead < 0 ? last : first, List.of());
        } else if (candidates.size() == 1 || lead >= CLEAR_LEAD) {
            return elect(first, doubts);
        }
        boolean prefersLast = lead < margin || (lead == 0 && countUnnamedTables(last) < countUnnamedTables(first));
        return elect(prefersLast ? last : first, -lead >= CLEAR_LEAD ? List.of() : List.of(DISAGREEMENT));
    }

    private long countUnnamedTables(VoteCandidate candidate) {
        return candidate.sql().result().tables().stream()
                .filter(table -> !form.names(table))
                .count();
    }

    private boolean haveSameRows() {
        return candidates.size() == 2 && candidates.get(0).hasRowsOf(candidates.get(1));
    }

    private ModelConversation advised() {
        return plain.withAdvice(form.likelyColumns());
    }

    private RepairingSource newSource(ModelConversation conversation) {
        return new RepairingSource(context, request, conversation, ModelReviewer.none(pipeline));
    }

    /** Returns its outcome if that is no query. */
    private Optional<Step.Outcome> enter(RepairingSource source, RunMode trial) throws SQLException {
        conversations.add(source.conversation());
        return VoteCandidate.enter(source, trial, pipeline, candidates);
    }

    /** The question can do without a second query, so only a cancellation is returned. */
    private Optional<Step.Outcome> enterSecond(RepairingSource source) throws SQLException {
        candidates.forEach(first -> context.execution()
                .publish(new AskEvent.SetAside(first.sql().result().sql())));
        return enter(source, VoteCandidate.COMPARED)
                .filter(failure -> failure instanceof Step.Refused refused
                        && refused.error().code() == ErrorCode.CANCELLED);
    }

    /** Full SQL could only guess which of several joins a metric is meant by, or get round a metric that is refused. */
    private static boolean isFinal(Step.Outcome failure, ShortReply.Query query) {
        return failure instanceof Step.Refused ? !isInvalid(failure) : query.compiled();
    }

    private static boolean isInvalid(Step.Outcome failure) {
        return failure instanceof Step.Refused refused && refused.error().code() == ErrorCode.INVALID_SQL;
    }

    /** Nothing runs for a statement that only translates, nor twice where each run costs money. */
    private boolean mayRunCandidates() throws SQLException {
        AskServices services = context.services();
        return mode instanceof RunMode.Run
                && !services.dialect().isOrMayBeBilled(services.warehouse(), context.execution());
    }

    private Step elect(VoteCandidate candidate, List<String> doubts) throws SQLException {
        winner = candidate.source();
        candidate.source().conversation().countCostOf(conversations);
        candidate.source().elect(doubts, haveSameRows(), reviewer);
        return beforeRun(candidate.sql());
    }

    private Step decline(ShortReply.Declined declined) {
        return newSource(plain).declined(new Reply.Prose(declined.reason()));
    }

    @Override
    SqlSource chosen() {
        return requireNonNull(winner);
    }
}
