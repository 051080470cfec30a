package dev.nlsql.engine.internal.ask.generate;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/**
 * {@code nlsql.candidates}: has several queries written for one step, and proposes the one whose result most of them
 * share. It stops as soon as one result has a majority.
 */
final class VotingSource extends ForwardingSource {
    private final int size;
    private final Function<ModelConversation, RepairingSource> newSource;
    private final ModelConversation first;
    private final ModelReviewer reviewer;
    private final RunMode mode;
    private final NestedPipeline pipeline;
    private final List<ModelConversation> conversations = new ArrayList<>();
    private final List<VoteCandidate> candidates = new ArrayList<>();

    VotingSource(
            int size,
            Function<ModelConversation, RepairingSource> newSource,
            ModelConversation first,
            ModelReviewer reviewer,
            RunMode mode,
            NestedPipeline pipeline) {
        this.size = size;
        this.newSource = newSource;
        this.first = first;
        this.reviewer = reviewer;
        this.mode = mode instanceof RunMode.Run ? VoteCandidate.COMPARED : mode;
        this.pipeline = pipeline;
    }

    @Override
    public Step propose() throws SQLException {
        Step.Outcome firstFailure = null;
        while (conversations.size() < size && !hasMajority()) {
            Optional<Step.Outcome> failure = addCandidate();
            if (failure.isEmpty()) {
                continue;
            }
            NlsqlException error = failure.get() instanceof Step.Refused refused ? refused.error() : null;
            ErrorCode code = error == null ? ErrorCode.AMBIGUOUS : error.code();
            // The first reply is the model's best, so it decides if the model declines, asks back or cannot be reached.
            if (code == ErrorCode.CANCELLED || (conversations.size() == 1 && code != ErrorCode.INVALID_SQL)) {
                return failure.get();
            }
            // A model that has failed, retries and all, is not asked for more.
            if (error != null && code == ErrorCode.MODEL_FAILED) {
                return candidates.isEmpty()
                        ? failure.get()
                        : elect("Of %d queries wanted for this question, only %d could be had, so check its SQL. %s"
                                .formatted(size, candidates.size(), error.getMessage()));
            }
            firstFailure = Objects.requireNonNullElse(firstFailure, failure.get());
        }
        if (candidates.isEmpty()) {
            return requireNonNull(firstFailure);
        }
        return elect("Of %d queries written for this question, only %d %s, so check its SQL."
                .formatted(size, votes(leader()), leader().rows() == null ? "read like this one" : "gave this result"));
    }

    /** Takes one more conversation through the pipeline, and returns its outcome if that is no query. */
    private Optional<Step.Outcome> addCandidate() throws SQLException {
        ModelConversation conversation = conversations.isEmpty() ? first : first.variant(conversations.size());
        conversations.add(conversation);
        return VoteCandidate.enter(newSource.apply(conversation), mode, pipeline, candidates);
    }

    /** The doubt holds unless the leader has a majority. */
    private Step elect(String doubt) throws SQLException {
        VoteCandidate winner = leader();
        winner.source().conversation().countCostOf(conversations);
        winner.source().elect(hasMajority() ? List.of() : List.of(doubt), hasMajority(), reviewer);
        return beforeRun(winner.sql());
    }

    @Override
    SqlSource chosen() {
        return leader().source();
    }

    private boolean hasMajority() {
        return !candidates.isEmpty() && 2 * votes(leader()) > size;
    }

    /** Among equals, one that has rows, and then the earliest. */
    private VoteCandidate leader() {
        return Collections.max(
                candidates, Comparator.comparingLong(this::votes).thenComparing(candidate -> !candidate.isEmpty()));
    }

    private long votes(VoteCandidate candidate) {
        return candidates.stream().filter(candidate::agreesWith).count();
    }
}
