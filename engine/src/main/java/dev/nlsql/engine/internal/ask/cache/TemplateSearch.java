package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.catalog.internal.cache.StoredTemplate;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.engine.internal.ask.cache.TemplateCache.Found;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries.Removal;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds templates by a question that has their values among its words, as the history shows it. It reads them all. */
record TemplateSearch(CacheView view) {
    private record Filled(Found found, Question first, CheckedQuery query) {}

    /** The SQL that a template gives, unless the question has a translation of its own. */
    Optional<CheckedQuery> findQuery(Question question) throws SQLException {
        return find(question).map(Filled::query);
    }

    /** Removes the template that answers a question, with its SQL. */
    Removal remove(Question question, boolean curator, String reason) throws SQLException {
        Filled filled = find(question).orElse(null);
        Removal removal =
                filled == null ? Removal.NOTHING : new CacheWriter(view).remove(filled.first, curator, reason);
        if (filled != null && removal == Removal.REMOVED) {
            view.repository().templates().update(filled.found.key(), old -> Optional.empty(), view.execution());
        }
        return removal;
    }

    private Optional<Filled> find(Question question) throws SQLException {
        TemplateCache templates = new TemplateCache(view);
        boolean hasOwn = view.findTranslation(question, Freshness.CURRENT).isPresent();
        for (StoredTemplate stored : list()) {
            for (Found found : templates.find(stored.steps(), Freshness.RECENT)) {
                QuestionTemplate first = new QuestionTemplate(stored.steps(), found.firstValues());
                Optional<List<ParameterValue>> values = first.readValues(question)
                        .filter(read -> found.mayTake(read) && (!hasOwn || read.equals(first.values())));
                Optional<CheckedQuery> query = values.isEmpty() ? Optional.empty() : findFirstQuery(first.filled());
                Optional<String> sql = query.isEmpty()
                        ? Optional.empty()
                        : templates
                                .prepare(first, found, query.get())
                                .template()
                                .fill(values.orElseThrow());
                if (sql.isPresent() && view.check(sql.get()) instanceof CheckedQuery filled) {
                    return Optional.of(new Filled(found, first.filled(), filled));
                }
            }
        }
        return Optional.empty();
    }

    private Optional<CheckedQuery> findFirstQuery(Question first) throws SQLException {
        Optional<CheckedQuery> taught = view.findVerified(first).map(VerifiedQueries.Match::checked);
        return taught.isPresent() ? taught : view.findPassing(view.findTranslation(first, Freshness.CURRENT));
    }

    /** The steps of the questions that hold a value which is bound. */
    Set<List<String>> firstQuestions() throws SQLException {
        return list().stream()
                .flatMap(stored -> stored.variants().stream()
                        .filter(StoredTemplate.Variant::bindsAny)
                        .map(variant -> new QuestionTemplate(stored.steps(), TemplateCache.valuesOf(variant))))
                .map(first -> first.filled().steps())
                .collect(Collectors.toSet());
    }

    private List<StoredTemplate> list() throws SQLException {
        List<StoredTemplate> all = new ArrayList<>();
        for (TranslationStore.Key key : new TemplateCache(view).keys(List.of())) {
            all.addAll(view.repository().templates().list(key.owner(), view.execution()));
        }
        return all;
    }
}
