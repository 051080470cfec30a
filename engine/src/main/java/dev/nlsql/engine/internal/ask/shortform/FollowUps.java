package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Restates a question and its follow-ups as one question, where each follow-up only gives a period, a value, a breakdown or
 * a limit. Asked to edit SQL with a metric in it, a small model adds joins that do not exist.
 */
final class FollowUps {
    private static final Pattern FILLER = Pattern.compile(
            "(?i)^((and|now|only|just|(what|how) about|(the )?same|show( me)?|split( it)?|break (it|that|this) down),? )+|( only| instead| please)*[?.! ]*$");
    /** Stored values are overwritten with x in a {@link QuestionFacts#wording}. */
    private static final Pattern VALUE =
            Pattern.compile("(?i)((in|for|from|at|excluding|except|without) )?(the )?x+( \\w+)?");

    private static final Pattern BREAKDOWN = Pattern.compile("(?i)(by|per) \\w+( \\w+){0,2}");
    private static final Pattern LIMIT = Pattern.compile("(?i)\\b(the )?(top|bottom) \\d+");

    private FollowUps() {}

    static Optional<String> restate(List<String> steps, Function<String, QuestionFacts> reader) {
        Optional<String> question = Optional.of(steps.get(0));
        for (String step : steps.subList(1, steps.size())) {
            QuestionFacts next = reader.apply(FILLER.matcher(step).replaceAll(""));
            question = question.map(reader).flatMap(before -> refine(before, next, step.contains("instead")));
        }
        return question;
    }

    /** A new period replaces the old one, and so does a new value of the same column. */
    private static Optional<String> refine(QuestionFacts before, QuestionFacts step, boolean instead) {
        List<PeriodPhrase> periods =
                (step.time().periods().isEmpty() ? before : step).time().periods();
        String during = periods.stream()
                .map(period -> " " + (period.leadStart() < period.start() ? "in " : "") + period.text())
                .collect(joining(" and"));
        return Optional.of(step)
                .filter(any -> step.unknownWords().isEmpty()
                        && step.time().isUnderstood()
                        && before.time().isUnderstood())
                .flatMap(any -> refineWords(before, step, instead))
                .map(words -> words.strip() + during);
    }

    private static Optional<String> refineWords(QuestionFacts before, QuestionFacts step, boolean instead) {
        String base = before.text().replaceFirst("[?.! ]+$", "");
        String added = step.text().strip();
        if (added.isEmpty()) {
            return Optional.of(base).filter(any -> !step.time().periods().isEmpty());
        } else if (step.values().size() == 1
                && VALUE.matcher(step.wording().text().strip()).matches()) {
            String kept = step.wording().has(Cue.EXCLUSION, Cue.NEGATION)
                    ? base
                    : withoutValuesOf(step.values().get(0), base, before);
            return Optional.of(kept
                    + (step.wording().text().startsWith("x") ? " for " : " ")
                    + added.replaceFirst("(?i)^without", "excluding"));
        } else if (LIMIT.matcher(added).matches()
                && (LIMIT.matcher(base).find() || !before.wording().asksForExtreme())) {
            return Optional.of(
                    added + " " + LIMIT.matcher(base).replaceFirst("").strip());
        }
        boolean addsBreakdown = BREAKDOWN.matcher(added).matches()
                && !instead
                && !before.wording().asksForExtreme()
                && (step.certainMetrics().isEmpty() || before.certainMetrics().isEmpty())
                && (step.time().unit() == null || before.time().unit() == null);
        return Optional.of(base + " " + added).filter(any -> addsBreakdown);
    }

    private static String withoutValuesOf(NamedValue value, String base, QuestionFacts before) {
        String text = base;
        for (NamedValue old : Lists.reverse(before.values())) {
            if (!Collections.disjoint(old.places().keySet(), value.places().keySet())) {
                text = text.substring(0, old.span().lowerEndpoint())
                                .replaceFirst("(?i)\\b(in|for|from|at|and|excluding|except) (the )?$", "")
                        + text.substring(Math.min(text.length(), old.span().upperEndpoint()));
            }
        }
        return text.strip();
    }
}
