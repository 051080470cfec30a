package dev.nlsql.engine.internal.question;

import dev.nlsql.catalog.internal.meaning.Meaning;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people taught that bears on one question, as far as its viewer may see it.
 *
 * @param rejected translations of this very question
 * @param memories best first
 * @param examples verified queries for like questions, best first, with any slot shown as {@code {name}}
 * @param closeness of the first example to the question, from 0 to 1
 */
public record Lessons(
        List<Rejected> rejected, List<String> memories, List<Meaning.Example> examples, double closeness) {
    public static final Lessons NONE = new Lessons(List.of(), List.of(), List.of(), 0);

    /** With one more that must not be given again. */
    public Lessons plus(Rejected latest) {
        return new Lessons(Stream.concat(Stream.of(latest), rejected.stream()).toList(), memories, examples, closeness);
    }

    /** With facts that were given with the question, which come before those that were remembered. */
    public Lessons given(List<String> facts) {
        return new Lessons(
                rejected, Stream.concat(facts.stream(), memories.stream()).toList(), examples, closeness);
    }

    /** SQL that somebody found wrong. */
    public record Rejected(String sql, @Nullable String reason) {}
}
