package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Hit;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.cache.TranslationBasis.Change;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges one stored entry against the warehouse and the catalog as they are now, and words it for this viewer. */
record EntryJudge(CacheView view) {
    private static final String ASKED_ANEW = "a colleague has had it translated anew";

    CacheLookup judge(Question question, CachePlace found) throws SQLException {
        CachedTranslation cached = found.origin().translation();
        if (cached == null) {
            return new Miss(found, null);
        }
        CachedTranslation.Clarification asked = cached.asksBack();
        if (asked == null) {
            return judgeQuery(question, found, cached);
        }
        Optional<Clarification> clarification = view.findClarification(cached);
        return clarification.isPresent()
                        && isStillOpen(clarification.get())
                        && TranslationBasis.ofChoices(view, question, asked.choices())
                                .findChange(cached)
                                .isEmpty()
                ? new CacheLookup.Unclear(found, clarification.get())
                : new Miss(found, null);
    }

    /** The catalog may have come to prefer one of the join paths, and the schema to have others. */
    private boolean isStillOpen(Clarification asked) throws SQLException {
        return asked.sql() == null
                || (SqlCompiler.compile(asked.sql(), view.snapshot().withInferredJoins())
                                instanceof CompileResult.Ambiguous now
                        && now.paths().equals(asked.choices()));
    }

    /** What was made under another scope may name what this one hides, in its fault, its columns or its explanation. */
    private CacheLookup judgeQuery(Question question, CachePlace found, CachedTranslation cached) throws SQLException {
        CachedTranslation.Query query = requireNonNull(cached.query());
        if (view.verified().isRejected(question, query.sql(), view.snapshot())) {
            return new Miss(found, null);
        }
        CompileAndCheckResult result = view.check(query.sql());
        if (result instanceof CompileAndCheckResult.Failed failed) {
            if (failed.compiled() instanceof CompileResult.Denied) {
                return new CacheLookup.Denied(found, failed.problem());
            }
            Optional<Clarification> paths = view.findClarification(cached);
            if (paths.isPresent()) {
                return new CacheLookup.Unclear(found, paths.get());
            }
        } else if (result instanceof CheckedQuery checked
                && checked.isCompiled()
                && view.verified().isRejected(question, checked.sql(), view.snapshot())) {
            return new Miss(found, null);
        }
        Optional<Change> change = findChange(question, cached, query, result);
        if (change.isPresent()) {
            List<String> columns = mayShow(cached, String.join("\n", query.columns())) ? query.columns() : List.of();
            return new Miss(
                    found,
                    new Outdated(query.sql(), change.get().cause(), change.get().details(), false, columns));
        }
        CheckedQuery passed = (CheckedQuery) result;
        Translation translation = new Translation(
                passed,
                explain(cached, query.additions(), passed),
                Translation.Source.CACHE,
                passed.result().otherWarnings(),
                query.confidence() == null ? null : new Confidence(query.confidence(), query.reasons()),
                Translation.Cost.of(Duration.ZERO));
        return new Hit(found, translation.withWarnings(tellOfReplacement(found, cached)));
    }

    /** Each login is told once that a colleague's statement has replaced the SQL that it had. */
    private static List<String> tellOfReplacement(CachePlace place, CachedTranslation now) {
        CachedTranslation had = place.formerOwn();
        CachedTranslation.Query before = had == null ? null : had.query();
        if (before == null || before.sql().equals(now.sql())) {
            return List.of();
        }
        String why = Optional.ofNullable(now.origin())
                .map(CachedTranslation.Origin::reason)
                .orElse(ASKED_ANEW);
        return List.of(Outdated.warning(
                why, before.columns().equals(requireNonNull(now.query()).columns())));
    }

    /** The query is put into words anew, since the catalog may have changed and the stored text may be a model's claim. */
    private Explanation explain(
            CachedTranslation cached, CachedTranslation.@Nullable Additions stored, CheckedQuery query)
            throws SQLException {
        String derived = query.explain(view.snapshot());
        if (stored == null) {
            return new Explanation(derived);
        }
        List<String> remarks = new ArrayList<>();
        for (String remark : stored.remarks()) {
            if (mayShow(cached, remark)) {
                remarks.add(remark);
            }
        }
        return new Explanation(
                derived, ifShowable(cached, stored.paraphrase()), ifShowable(cached, stored.assumption()), remarks);
    }

    private @Nullable String ifShowable(CachedTranslation cached, @Nullable String text) throws SQLException {
        return text != null && mayShow(cached, text) ? text : null;
    }

    private Optional<Change> findChange(
            Question question, CachedTranslation cached, CachedTranslation.Query query, CompileAndCheckResult result)
            throws SQLException {
        if (result instanceof CompileAndCheckResult.Failed failed) {
            String fault = failed.problem().getMessage().replaceFirst("\\.$", "");
            return view.isFamiliar(cached)
                    ? Optional.of(new Change("the earlier one no longer passes the checks", List.of(fault)))
                    : Change.of("the earlier one does not pass under this connection's scope and search path");
        }
        CheckedQuery passed = (CheckedQuery) result;
        if (!passed.writtenTables().equals(query.tables())) {
            return Change.of("the names in the earlier one now lead to other tables");
        }
        if (!passed.result().columns().containsAll(query.columns())) {
            return Change.of("the earlier one no longer gives the columns that it did");
        }
        return TranslationBasis.ofQuery(view, question, passed).findChange(cached);
    }

    private boolean mayShow(CachedTranslation cached, String text) throws SQLException {
        Snapshot snapshot = view.snapshot();
        ScopeFilter scope = snapshot.resolution().scopeFilter();
        return view.isFamiliar(cached)
                || !snapshot.memo().get(Boolean.class, text, () -> scope.revealsHiddenName(text));
    }
}
