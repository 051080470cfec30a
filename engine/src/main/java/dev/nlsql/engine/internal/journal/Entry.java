package dev.nlsql.engine.internal.journal;

import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.model.ModelCall;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What is known so far of one request. A statement has one for each question nested in it. */
final class Entry {
    final Request request;
    final String id = new UUID(
                    ThreadLocalRandom.current().nextLong(),
                    ThreadLocalRandom.current().nextLong())
            .toString();
    final Instant start = Instant.now();
    final long startNanos = System.nanoTime();
    final List<ModelCall> calls = new ArrayList<>();

    /** Each program that was handed to the sandbox. */
    final List<String> python = new ArrayList<>();

    /** The last is the one that the request ended with. */
    final List<Attempt> attempts = new ArrayList<>();

    @Nullable
    Translation translation;

    /** The rows that an analysis read, where they are not the statement's own. */
    @Nullable
    Long count;

    /** A failure that the statement went on after. */
    @Nullable
    Exception failure;

    /** Some SQL, with its verdict if it passed the checks, and its problem if it had one then or later. */
    record Attempt(
            Instant time,
            String sql,
            Verdict.@Nullable Passed verdict,
            @Nullable SQLException problem) {}

    Entry(Request request) {
        this.request = request;
    }

    void passed(Verdict.Passed verdict) {
        dropUnsettled(verdict.sql());
        attempts.add(new Attempt(Instant.now(), verdict.sql(), verdict, null));
    }

    void failed(String sql, SQLException problem) {
        Attempt earlier = dropUnsettled(sql);
        attempts.add(new Attempt(Instant.now(), sql, earlier == null ? null : earlier.verdict(), problem));
    }

    /** Several stages may note the same SQL on its way, which is still one attempt. */
    @Nullable
    Attempt dropUnsettled(String sql) {
        Attempt last = last();
        return last != null && last.problem() == null && last.sql().equals(sql)
                ? attempts.remove(attempts.size() - 1)
                : null;
    }

    @Nullable
    Attempt last() {
        return attempts.isEmpty() ? null : attempts.get(attempts.size() - 1);
    }
}
