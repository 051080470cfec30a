package dev.nlsql.example.internal.client;

import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The source of a result: a question with its follow-ups, or SQL. Either is checked, and runs read-only.
 *
 * @param steps empty for SQL
 * @param sql empty for a question
 */
public record UserQuery(List<String> steps, String sql) {
    public static UserQuery ofQuestion(String question) {
        return ofQuestion(question, List.of());
    }

    public static UserQuery ofQuestion(String question, List<String> followUps) {
        return new UserQuery(
                Stream.concat(Stream.of(question), followUps.stream()).toList(), "");
    }

    public static UserQuery ofSql(String sql) {
        return new UserQuery(List.of(), sql);
    }

    /** A follow-up to SQL is a new question. */
    public UserQuery withFollowUp(String step) {
        return new UserQuery(Stream.concat(steps.stream(), Stream.of(step)).toList(), "");
    }

    public boolean hasQuestion() {
        return !steps.isEmpty();
    }

    /** Whether two steps differ at most in letter case, spacing and final punctuation. */
    public static boolean isSameText(String one, String other) {
        return bare(one).equalsIgnoreCase(bare(other));
    }

    private static String bare(String step) {
        return step.strip().replaceAll("\\s+", " ").replaceFirst(" ?[.?!]{1,3}$", "");
    }

    /** The question as the listings of what was taught spell it. */
    public String spell() {
        return steps.size() == 1
                ? steps.get(0)
                : steps.stream()
                        .map(step -> "'" + step.replace("'", "''") + "'")
                        .collect(Collectors.joining(" THEN "));
    }

    /** A {@code ?} for each of {@link #texts}. */
    String placeholders() {
        return String.join(" THEN ", Collections.nCopies(texts().size(), "?"));
    }

    List<String> texts() {
        return hasQuestion() ? steps : List.of(sql);
    }
}
