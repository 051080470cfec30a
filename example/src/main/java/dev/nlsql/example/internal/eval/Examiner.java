package dev.nlsql.example.internal.eval;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.Rehearsal;
import dev.nlsql.engine.internal.grid.Agreement;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks one database's cases, and marks the answers. */
record Examiner(
        Venue venue,
        Tape tape,
        Model model,
        boolean baseline,
        @Nullable Judge judge) {
    private static final Pattern CLOSING = Pattern.compile(";[;\\s]*+$");

    /** A gold query's result. */
    private record Gold(Grid rows, boolean ordered) {}

    /** The cases follow each other up. */
    List<Result> examine(List<Case> conversation) throws SQLException {
        List<Result> results = new ArrayList<>();
        List<@Nullable String> given = new ArrayList<>();
        boolean broken = false;
        for (Case asked : conversation) {

            String skipped = asked.skipped() == null && asked.gold() == null && judge == null
                    ? "It has no gold SQL, and there is no --judge."
                    : asked.skipped();
            boolean needed = skipped == null || results.size() < conversation.size() - 1;
            Attempt attempt = needed && !broken ? attempt(asked, given) : Attempt.NONE;
            Outcome failed = attempt.failure() == null ? null : Outcome.of(attempt.failure());
            Result result = failed == Outcome.MODEL_FAILED
                    ? Result.of(
                            asked,
                            failed,
                            attempt,
                            Objects.requireNonNull(attempt.failure()).getMessage())
                    : skipped != null ? Result.of(asked, Outcome.SKIPPED, attempt, skipped) : mark(asked, attempt);
            results.add(result);
            given.add(result.sql());
            // A follow-up fails with the question before it, unless that was asked back or only failed to run.
            broken |= !baseline && failed != null && failed != Outcome.ASKED_BACK && failed != Outcome.OVER_A_LIMIT;
        }
        return results;
    }

    private Attempt attempt(Case asked, List<@Nullable String> earlier) {
        tape.start(asked.id());
        Execution execution = venue.execution();
        long start = System.nanoTime();
        Rehearsal.Answer answer = null;
        SQLException failure = null;
        try {
            answer = baseline
                    ? new Baseline(venue.rehearsal(), model).ask(asked, earlier, execution)
                    : venue.rehearsal()
                            .ask(
                                    new Question(asked.steps()),
                                    Stream.ofNullable(asked.instructions())
                                            .filter(text -> !text.isBlank())
                                            .toList(),
                                    execution);
        } catch (SQLException e) {
            failure = e;
        }
        Usage usage = tape.usage()
                .within(
                        Duration.ofNanos(System.nanoTime() - start),
                        execution.trail().queryTime());
        return new Attempt(
                answer,
                failure,
                answer == null || baseline
                        ? List.of()
                        : answer.translation().warnings().stream()
                                .filter(warning -> !tape.isNotice(warning))
                                .toList(),
                usage);
    }

    private Result mark(Case asked, Attempt attempt) throws SQLException {
        Rehearsal.Answer answer = attempt.answer();
        SQLException failure = attempt.failure();
        Outcome failed = failure == null ? Outcome.EARLIER_TURN_FAILED : Outcome.of(failure);
        String problem = failure == null ? null : failure.getMessage();
        if (asked.gold() == null) {
            return answer == null
                    ? Result.of(asked, Outcome.JUDGED_WRONG, attempt, problem)
                    : judge(asked, attempt, answer.translation().verdict().sql());
        }
        if (asked.gold().isEmpty()) {
            Outcome unanswered = failed == Outcome.DECLINED ? Outcome.RIGHT : failed;
            return Result.of(asked, answer == null ? unanswered : Outcome.ANSWERED_THE_UNANSWERABLE, attempt, problem);
        }
        List<Gold> golds;
        try {
            golds = golds(asked.gold());
        } catch (SQLException e) {
            if (String.valueOf(e.getSQLState()).startsWith("08")) {
                throw e;
            }
            return Result.of(asked, Outcome.SKIPPED, attempt, Result.BROKEN_GOLD + e.getMessage());
        }
        Outcome outcome = answer == null
                ? failed
                : Outcome.of(Collections.min(golds.stream()
                        .map(gold -> Agreement.of(gold.rows(), answer.rows(), gold.ordered()))
                        .toList()));
        return Result.of(asked, outcome, attempt, problem);
    }

    private Result judge(Case asked, Attempt attempt, String sql) throws SQLException {
        Execution execution = venue.execution();
        try {
            return Objects.requireNonNull(judge)
                    .rule(asked, attempt, sql, venue.rehearsal().definitions(execution), execution);
        } catch (NlsqlException e) {
            return Result.of(asked, Outcome.MODEL_FAILED, attempt, "The judge failed. " + e.getMessage());
        }
    }

    /** Those that run. If none does, throws the last one's failure. */
    private List<Gold> golds(List<String> alternatives) throws SQLException {
        List<Gold> golds = new ArrayList<>();
        for (Iterator<String> each = alternatives.iterator(); each.hasNext(); ) {
            String sql = CLOSING.matcher(each.next()).replaceFirst("");
            try {
                golds.add(new Gold(
                        venue.rehearsal().select(sql, venue.execution()), Agreement.orders(sql, venue.language())));
            } catch (SQLException | Fault e) {
                if (golds.isEmpty() && !each.hasNext()) {
                    throw e instanceof SQLException failure ? failure : new SQLException(e.getMessage(), e);
                }
            }
        }
        return golds;
    }
}
