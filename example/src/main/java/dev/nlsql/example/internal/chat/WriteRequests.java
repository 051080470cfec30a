package dev.nlsql.example.internal.chat;

import dev.nlsql.example.internal.client.UserQuery;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells a person who asks for a change to the data that there will be none, whatever the model makes of it. */
final class WriteRequests {
    static final String ONLY_READS = "nlsql only reads, so nothing was changed.";

    /** How the guard refuses a statement that is no query. It tells of a request in any language. */
    private static final String REFUSAL = "only one read-only SELECT may run";

    private static final Set<String> UNANSWERED = Set.of("38002", "38004", "42501");
    private static final Pattern VERB =
            Pattern.compile("(?i)((please|can you|could you),? )*(delete|erase|truncate|purge"
                    + "|wipe|drop|remove|insert|update|alter|rename|set|change|(create|add)( an?)? (new|table|column))"
                    + " (?!(in|on|of|by|per|rate) )");

    private WriteRequests() {}

    /** In a follow-up, such words are about the answer, as in "remove the cancelled ones". */
    static boolean asksToWrite(UserQuery query) {
        return query.steps().size() == 1 && VERB.matcher(query.steps().get(0)).lookingAt();
    }

    static TurnProblem explain(UserQuery query, TurnProblem problem) {
        if (problem.message().contains(REFUSAL)) {
            return problem.withMessage(ONLY_READS + " The model's SQL would have written, and did not run.");
        }
        return asksToWrite(query) && UNANSWERED.contains(String.valueOf(problem.sqlState()))
                ? problem.withMessage(ONLY_READS + "\n" + problem.message())
                : problem;
    }
}
