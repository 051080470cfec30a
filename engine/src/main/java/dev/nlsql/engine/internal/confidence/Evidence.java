package dev.nlsql.engine.internal.confidence;

import dev.nlsql.engine.internal.answer.Confidence;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.question.Brief;
import dev.nlsql.engine.internal.reply.Critique;
import org.jspecify.annotations.Nullable;

/**
 * All that is at hand when a model's SQL has passed the checks.
 *
 * @param repairs the model calls after the first
 * @param assumed whether the model said that it chose among readings
 * @param doubts how many still stand, besides the checks' findings
 * @param critique null without a review
 */
public record Evidence(
        Brief brief,
        Verdict.Passed query,
        Snapshot snapshot,
        int repairs,
        boolean assumed,
        int doubts,
        Run run,
        @Nullable Critique critique) {

    /** Asks neither a model nor the warehouse. */
    public Confidence confidence() {
        Tally tally = new Tally();
        Outline outline = new Outline(query.admitted());
        Grounds grounds = Grounds.of(this);
        Course.weigh(this, tally);
        Shape.weigh(outline, snapshot.schema(), tally);
        new Naming(this, outline, grounds).weigh(tally);
        Constants.weigh(this, outline, grounds, tally);
        Operations.weigh(outline, grounds, tally);
        return tally.confidence();
    }

    /**
     * What running the query showed.
     *
     * @param misses how many of its filters no row meets
     */
    public record Run(boolean empty, int misses) {
        public static final Run NOT_RUN = new Run(false, 0);
    }
}
