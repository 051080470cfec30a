package dev.nlsql.example.internal.client;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What rows come from: a question with its follow-ups, or else SQL. Either is checked, and runs read-only.
 *
 * @param steps empty for SQL
 * @param sql empty for a question
 */
public record Query(List<String> steps, String sql) {
    public static Query asking(List<String> steps) {
        return new Query(List.copyOf(steps), "");
    }

    public static Query running(String sql) {
        return new Query(List.of(), sql);
    }

    /** With a follow-up. After SQL, that is a new question. */
    public Query then(String step) {
        return asking(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    public boolean asks() {
        return !steps.isEmpty();
    }

    /** A {@code ?} for each of {@link #texts}. */
    String placeholders() {
        return String.join(" THEN ", Collections.nCopies(texts().size(), "?"));
    }

    List<String> texts() {
        return asks() ? steps : List.of(sql);
    }
}
