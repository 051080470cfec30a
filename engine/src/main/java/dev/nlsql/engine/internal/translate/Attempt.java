package dev.nlsql.engine.internal.translate;

import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.reply.Reply;
import java.util.List;
import java.util.stream.Stream;

/**
 * A reply whose SQL passed the checks.
 *
 * @param snapshot what it was checked against
 * @param doubts reasons to think that it is wrong, besides the checks' findings
 */
record Attempt(Reply.Sql reply, Verdict.Passed query, Snapshot snapshot, List<String> doubts) {
    Attempt doubting(String doubt) {
        return new Attempt(
                reply,
                query,
                snapshot,
                Stream.concat(doubts.stream(), Stream.of(doubt)).toList());
    }
}
