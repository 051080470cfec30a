package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.ask.question.Clarification;
import java.util.List;

/** What a reply in the short form comes to. */
public sealed interface ShortReply {
    /** How much speaks against it. Of two replies, the one with less is taken. */
    default int doubtWeight() {
        return 0;
    }

    /**
     * SQL for the compile step.
     *
     * @param doubts what it leaves of the question
     * @param compiled whether it has a metric or a period, which a small model's own SQL seldom gets right
     * @param guided whether rules or descriptions bear on it, which the short form may be too small to follow
     * @param missing the question's words, if most of them are nowhere in the schema
     */
    record Query(
            String sql, List<String> doubts, int doubtWeight, boolean compiled, boolean guided, List<String> missing)
            implements ShortReply {
        public boolean isSuspect() {
            return guided || !doubts.isEmpty();
        }
    }

    /** No query can answer the question, for the reason that this sentence gives. */
    record Declined(String reason) implements ShortReply {
        @Override
        public int doubtWeight() {
            return 1;
        }

        public static Declined missing(List<String> words) {
            return new Declined(
                    words.stream().collect(joining("\", \"", "No table or column seems to hold \"", "\".")));
        }
    }

    record Unclear(Clarification clarification) implements ShortReply {}

    /** The question needs more than the short form has. */
    record NeedsFullSql() implements ShortReply {
        @Override
        public int doubtWeight() {
            return Integer.MAX_VALUE;
        }
    }
}
