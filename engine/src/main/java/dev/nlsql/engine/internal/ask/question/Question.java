package dev.nlsql.engine.internal.ask.question;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.sql.Characters;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A question and its follow-ups, in the order asked.
 *
 * @param steps with any values among their words
 * @param template the same with the values kept apart; null if it has no parameters
 */
public record Question(List<String> steps, @Nullable QuestionTemplate template) {
    private static final int MAX_LENGTH = 10_000;
    private static final int MAX_STEPS = 100;

    public Question(List<String> steps) {
        this(steps, null);
    }

    public static Question of(QuestionTemplate template) throws NlsqlException {
        return new Question(
                of(template.filled().steps()).steps(), template.values().isEmpty() ? null : template);
    }

    public static Question of(List<String> steps) throws NlsqlException {
        if (steps.size() > MAX_STEPS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The question has %d steps, and the limit is %d; start a new one."
                    .formatted(steps.size(), MAX_STEPS));
        }
        List<String> tidied = new ArrayList<>();
        for (String step : steps) {
            tidied.add(cleanStep(step));
        }
        return new Question(List.copyOf(tidied));
    }

    public static String cleanStep(String step) throws NlsqlException {
        String words = Characters.strip(step);
        if (words.isEmpty()) {
            throw ErrorCode.MALFORMED_STATEMENT.error("The question is empty; write one, such as 'sales by month'.");
        }
        if (step.length() > MAX_LENGTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The question has %d characters, and the limit is %d; shorten it."
                    .formatted(step.length(), MAX_LENGTH));
        }
        return words;
    }

    public String last() {
        return steps.get(steps.size() - 1);
    }

    public Question withFollowUp(String step) throws NlsqlException {
        QuestionTemplate before = template == null ? new QuestionTemplate(steps, List.of()) : template;
        return of(new QuestionTemplate(
                Stream.concat(before.steps().stream(), Stream.of(step)).toList(), before.values()));
    }

    /** As {@link #before}, but its parameters stay parameters. */
    public Question withoutFollowUp() throws NlsqlException {
        return template == null ? before() : of(template.before());
    }

    /** The question as it stood after so many steps. */
    public Question first(int count) {
        return new Question(steps.subList(0, count));
    }

    /** Without its last step, which must not be its only one. */
    public Question before() {
        return first(steps.size() - 1);
    }

    /** As a statement spells it: {@code 'sales' THEN 'by month'}. */
    @Override
    public String toString() {
        return steps.stream().map(step -> "'" + step.replace("'", "''") + "'").collect(Collectors.joining(" THEN "));
    }
}
