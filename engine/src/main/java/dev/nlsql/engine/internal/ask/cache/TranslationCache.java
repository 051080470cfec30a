package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Hit;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.cache.TranslationBasis.Change;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The translation cache as one statement sees it. It gives only what is up to date and passes the checks. */
public final class TranslationCache {
    private static final String ASKED_ANEW = "a colleague has had it translated anew";

    private final CacheView view;

    public TranslationCache(
            TranslationRepository repository,
            Snapshot snapshot,
            VerifiedQueries verified,
            SqlChecker checker,
            Option.Reuse reuse,
            TranslationTerms terms,
            Execution execution)
            throws SQLException {
        this.view = new CacheView(
                repository, CacheKeys.of(snapshot, reuse, terms), terms, snapshot, verified, checker, reuse, execution);
    }

    /** The verified query, which comes before anything cached, unless {@code nlsql.reuse} rules it out. */
    public Optional<VerifiedQueries.Match> findVerified(Question question) throws SQLException {
        return view.findVerified(question);
    }

    public CacheLookup lookUp(Question question, Freshness freshness) throws SQLException {
        CachePlace first = view.find(question, freshness);
        CacheLookup lookup = judge(question, first);
        if (!(lookup instanceof Miss miss)) {
            return lookup;
        }
        CachePlace second = view.findAlternative(question, first, freshness).orElse(null);
        if (second == null) {
            return miss;
        }
        CacheLookup other = judge(question, second);
        List<String> columns = columnsOf(miss);
        boolean keepsColumns = columns.isEmpty() || columns.equals(columnsOf(other));
        // Where both are out of date, one replacement serves the login and its colleagues.
        return keepsColumns && (other instanceof Hit || (other instanceof Miss && second.isShared())) ? other : miss;
    }

    private static List<String> columnsOf(CacheLookup lookup) {
        if (lookup instanceof Hit hit) {
            return hit.translation().checked().columns();
        }
        return lookup instanceof Miss miss && miss.outdated() != null
                ? miss.outdated().columns()
                : List.of();
    }

    private CacheLookup judge(Question question, CachePlace found) throws SQLException {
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

    /** Returns false if another process has written there since the miss. */
    public boolean put(Miss miss, Question question, PromptRequest request, Translation translation, boolean ran)
            throws SQLException {
        return new CacheUpdate(view).put(miss, question, request, translation, ran);
    }

    /** The same for a clarifying question. */
    public boolean put(Miss miss, Question question, PromptRequest request, Clarification clarification)
            throws SQLException {
        return new CacheUpdate(view).put(miss, question, request, clarification);
    }

    /** A follow-up can go to colleagues only after the step that it builds on, which nobody may ask for by itself. */
    public void markUsed(Hit hit, Question question, Translation used, boolean ran) throws SQLException {
        if (question.steps().size() > 1
                && new SharingRules(view).awaitsPublishing(hit.destination())
                && lookUp(question.before(), Freshness.RECENT) instanceof Hit earlier) {
            markUsed(earlier, question.before(), earlier.translation(), false);
        }
        new CacheUpdate(view).markUsed(hit, question, used, ran);
    }

    /** {@code reason} is a clause that follows "because". */
    public VerifiedQueries.Removal remove(Question question, boolean curator, String reason) throws SQLException {
        VerifiedQueries.Removal ofTemplate = new TemplateSearch(view).remove(question, curator, reason);
        return ofTemplate == VerifiedQueries.Removal.NOTHING
                ? new CacheWriter(view).remove(question, curator, reason)
                : ofTemplate;
    }

    /** Removes any login's entry, and returns whether it was still there. */
    public boolean remove(TranslationRepository.Entry entry, String reason) throws SQLException {
        return new CacheWriter(view).remove(entry, reason);
    }

    /** Whether an entry, whoever's it is, is for this question. */
    public boolean answers(Question question, CachedTranslation cached) throws SQLException {
        QuestionKey key = QuestionKey.of(question, view.snapshot());
        return key.folded().equals(QuestionKey.of(cached.steps()).folded()) && key.fits(cached, view.snapshot());
    }

    /** What entries and records hold for this warehouse, under its present name first. */
    public List<String> warehouses() {
        return view.keys().warehouses();
    }

    /** Equal for statements that would store their translations under the same key. */
    public Object keyOf(Question question) throws SQLException {
        CacheKeys keys = view.keys();
        return keys.shared()
                .orElse(keys.own())
                .key(QuestionKey.of(question, view.snapshot()).folded());
    }

    public TemplateCache templates() {
        return new TemplateCache(view);
    }

    public EarlierSteps earlierSteps() {
        return new EarlierSteps(view);
    }

    /** The SQL that the question last had, if it still passes the checks, outdated or not. */
    public Optional<CheckedQuery> findQuery(Question question) throws SQLException {
        Optional<CheckedQuery> ofTemplate = new TemplateSearch(view).findQuery(question);
        return ofTemplate.isPresent()
                ? ofTemplate
                : view.findPassing(view.findTranslation(question, Freshness.CURRENT));
    }

    /** Throws if that SQL would go out of date once it is approved. */
    public void requireLasting(Question question, CheckedQuery query) throws SQLException {
        TranslationBasis.ofQuery(view, question, query).requireLasting();
    }

    /** Confident translations of similar questions that ran and are up to date, best first. */
    public List<AuthoredNotes.Example> learnedExamples(Question question) throws SQLException {
        List<CachedTranslation> recent =
                view.repository().listRecent(view.keys().owner(), view.execution());
        // The value of a parameter is shown to no model but the one that translates its question.
        Set<List<String>> withValues = new TemplateSearch(view).firstQuestions();
        return LearnedExamples.select(
                question.steps(), recent, cached -> !withValues.contains(cached.steps()) && isGoodExample(cached));
    }

    private boolean isGoodExample(CachedTranslation cached) throws SQLException {
        Question question = new Question(cached.steps());
        String sql = requireNonNull(cached.query()).sql();
        return view.keys().hasSameReach(cached)
                && cached.basis().onlyOn() == null
                && findVerified(question).isEmpty()
                && lookUp(question, Freshness.RECENT) instanceof Hit hit
                && hit.translation().checked().joinWarnings().isEmpty()
                && sql.equals(hit.translation().query().source());
    }
}
