package dev.nlsql.engine.internal.ask.template;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.ask.cache.Freshness;
import dev.nlsql.engine.internal.ask.cache.TemplateCache.Found;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.slots.QueryTemplate;
import dev.nlsql.engine.internal.ask.slots.StandInValues;
import dev.nlsql.engine.internal.ask.source.AskContext;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a model is asked in place of a question whose values no SQL of its template takes. Each is the question itself if
 * it would hide nothing, or was asked before.
 *
 * @param withKnownValues with values that a model has seen in place of those that are known to be data
 * @param withStandIns the same, with made-up values in place of the other new ones
 */
record MaskedQuestions(QuestionTemplate withKnownValues, QuestionTemplate withStandIns) {
    /** A new follow-up has no translations, and goes by those of the last step that has any. */
    static MaskedQuestions of(QuestionTemplate question, List<Found> known, AskContext context) throws SQLException {
        boolean followsUp = known.isEmpty() && question.steps().size() > 1;
        QuestionTemplate source = followsUp
                ? context.cache().templates().findLastTranslated(question).orElse(question)
                : question;
        List<Found> all = followsUp ? context.cache().templates().find(source.steps(), Freshness.RECENT) : known;
        Optional<QueryTemplate> binding = findSql(
                source,
                Lists.reverse(all).stream()
                        .filter(found -> found.variant().bindsAny())
                        .toList(),
                context);
        Optional<QueryTemplate> oldest = findSql(source, all.stream().limit(1).toList(), context);
        QuestionTemplate masked = binding.map(sql -> question.withValues(sql.withFirstValues(question.values())))
                .filter(one -> isUntried(one, question, known))
                .orElse(question);
        QuestionTemplate madeUp = question.withValues(new StandInValues(
                        masked,
                        Lists.transform(all, Found::firstValues),
                        Stream.concat(binding.stream(), oldest.stream()).toList(),
                        context.snapshot())
                .replaceNew());
        return new MaskedQuestions(masked, isUntried(madeUp, masked, known) ? madeUp : masked);
    }

    /** That of the first of these which needs no model. */
    private static Optional<QueryTemplate> findSql(
            QuestionTemplate question, List<Found> translations, AskContext context) throws SQLException {
        for (Found found : translations) {
            QuestionTemplate first = question.withValues(found.firstValues());
            Optional<Translation> translation = StoredSql.find(first.filled(), context);
            if (translation.isPresent()) {
                return Optional.of(context.cache()
                        .templates()
                        .prepare(first, found, translation.get().query())
                        .template());
            }
        }
        return Optional.empty();
    }

    private static boolean isUntried(QuestionTemplate masked, QuestionTemplate question, List<Found> known) {
        return Stream.concat(Stream.of(question), known.stream().map(one -> question.withValues(one.firstValues())))
                .noneMatch(other -> other.filled().equals(masked.filled()));
    }
}
