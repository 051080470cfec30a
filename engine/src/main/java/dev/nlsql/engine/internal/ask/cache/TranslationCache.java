package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Hit;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The translation cache as one statement sees it. It gives only what is up to date and passes the checks. */
public final class TranslationCache {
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
        CacheLookup lookup = new EntryJudge(view).judge(question, first);
        if (!(lookup instanceof Miss miss)) {
            return lookup;
        }
        CachePlace second = view.findAlternative(question, first, freshness).orElse(null);
        if (second == null) {
            return miss;
        }
        CacheLookup other = new EntryJudge(view).judge(question, second);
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

    /** All SQL, present or replaced, that is known to quote what this viewer may not read. */
    public Set<String> findWithheldSql() throws SQLException {
        Set<String> withheld = new HashSet<>();
        for (TranslationRepository.Entry entry : view.repository().listAll(view.execution())) {
            CachedTranslation cached = requireNonNull(entry.translation());
            CachedTranslation.Readers readers = cached.readers();
            if (readers != null
                    && warehouses().contains(readers.warehouse())
                    && !view.samples().mayRead(cached.quoted())) {
                Optional.ofNullable(cached.sql()).ifPresent(withheld::add);
            }
        }
        for (ReplacedSql one : listReplaced()) {
            if (one.quoted() != null && !view.samples().mayRead(one.quoted())) {
                withheld.add(one.oldSql());
            }
        }
        return withheld;
    }

    /** Whoever's it was, and whatever this viewer may read. */
    public List<ReplacedSql> listReplaced() throws SQLException {
        List<ReplacedSql> all = new ArrayList<>();
        for (String warehouse : warehouses()) {
            all.addAll(view.repository().listReplacements(warehouse, view.execution()));
        }
        return all;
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

    /** Lets the entries of an earlier release, whoever's they are, be judged by what the next edit of the catalog says. */
    public void keepNotesOfEarlierRelease() throws SQLException {
        try {
            TranslationBasis.keepNotesOfEarlierRelease(
                    view,
                    view.repository().listAll(view.execution()).stream()
                            .map(entry -> requireNonNull(entry.translation()))
                            .toList());
        } catch (NlsqlException unusable) {
            // The next question reports what is wrong with the store.
            view.execution().checkpoint();
        }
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
