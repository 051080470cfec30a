package dev.nlsql.engine.internal.ask.template;

import dev.nlsql.engine.internal.ask.cache.TemplateCache;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.support.dates.CalendarNames;
import dev.nlsql.engine.internal.verify.Author;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.Strings;

/**
 * A template's SQL with the caller's values in it.
 *
 * @param translation that of the first question
 */
record FilledTemplate(
        QuestionTemplate first,
        QuestionTemplate question,
        Translation translation,
        TemplateCache.Prepared prepared,
        String sql) {
    private static final Pattern NAMES_TIME = Pattern.compile("\\d|(?i:\\b(?:" + CalendarNames.MONTH + ")\\b)");

    boolean hasOtherSql() {
        return !sql.equals(translation.query().source());
    }

    Author author() {
        return translation.source() == Translation.Source.VERIFIED
                ? Author.PERSON
                : new Author.ModelFor(question.filled().steps());
    }

    /** The query is put into words anew. Of all that was said of the first one, only what holds for any value is kept. */
    Translation toTranslation(Step.Checked checked) throws SQLException {
        Explanation earlier = translation.explained();
        List<String> remarks =
                new ArrayList<>(earlier.remarks().stream().filter(this::holds).toList());
        if (checked.verification().findings().isEmpty()
                && checked.verification().mends().isEmpty()) {
            remarks.addAll(prepared.template()
                    .describeAbsent(question.values(), checked.snapshot().profiles()));
        }
        Optional.ofNullable(prepared.columnsNote()).ifPresent(remarks::add);
        String assumption =
                Optional.ofNullable(earlier.assumption()).filter(this::holds).orElse(null);
        Confidence confidence = translation.confidence();
        return new Translation(
                checked.query(),
                new Explanation(checked.explain(), null, assumption, remarks),
                translation.source() == Translation.Source.MODEL ? Translation.Source.MODEL : Translation.Source.CACHE,
                Stream.concat(
                                translation.ownWarnings().stream().filter(this::holds),
                                checked.result().otherWarnings().stream())
                        .distinct()
                        .toList(),
                confidence == null
                        ? null
                        : new Confidence(
                                confidence.value(),
                                confidence.reasons().stream()
                                        .filter(this::holds)
                                        .toList()),
                Translation.Cost.of(Duration.ZERO));
    }

    private boolean holds(String sentence) {
        return IntStream.range(0, first.values().size())
                .filter(i -> !first.values()
                        .get(i)
                        .items()
                        .equals(question.values().get(i).items()))
                .mapToObj(first.values()::get)
                .noneMatch(value -> value.items().stream().anyMatch(item -> Strings.CI.contains(sentence, item.strip()))
                        || (NAMES_TIME.matcher(sentence).find()
                                && !prepared.template().isPlainText(value)));
    }
}
