package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.cache.CacheKeys.Partition;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository.Entry;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.Colleagues;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;

/**
 * The stored translations and the verified queries as one statement sees them, before any is judged.
 *
 * <p>Colleagues read one shared entry. Each login also keeps a copy of what it last got, from which it learns of a
 * replacement, and which keeps its SQL the same when its grants or its model change. A login whose own entry has other
 * SQL than its colleagues' keeps that for as long as it is up to date.
 */
record CacheView(
        TranslationRepository repository,
        CacheKeys keys,
        TranslationTerms terms,
        Snapshot snapshot,
        VerifiedQueries verified,
        SqlChecker checker,
        Option.Reuse reuse,
        Execution execution) {

    /** Returns the entry that this viewer gets, if that is up to date. A login that has had the shared one reads no other. */
    CachePlace find(Question question, Freshness freshness) throws SQLException {
        QuestionKey key = QuestionKey.of(question, snapshot);
        Entry shared = findShared(question, freshness).orElse(null);
        CachedTranslation colleagues = shared == null ? null : shared.translation();
        if (colleagues != null && colleagues.lastDayOf(login()) > 0) {
            return new CachePlace(requireNonNull(shared), null, shared);
        }
        CachePlace own = findOwn(key, freshness);
        if (shared == null) {
            return own;
        }
        CachedTranslation mine = own.origin().translation();
        if (mine == null
                || mine.isCopyOf(shared.key().owner())
                || (colleagues != null && (mine.sql() == null || Objects.equals(mine.sql(), colleagues.sql())))) {
            return new CachePlace(shared, own.own(), shared);
        }
        return new CachePlace(own.origin(), own.own(), colleagues == null ? shared : null);
    }

    /** Returns the other of the login's entry and the colleagues', if it holds a translation of its own. */
    Optional<CachePlace> findAlternative(Question question, CachePlace first, Freshness freshness) throws SQLException {
        Entry shared = findShared(question, freshness).orElse(null);
        if (shared == null || shared.translation() == null) {
            return Optional.empty();
        }
        if (!first.isShared()) {
            return Optional.of(new CachePlace(shared, first.own(), shared));
        }
        CachePlace own = findOwn(QuestionKey.of(question, snapshot), freshness);
        CachedTranslation mine = own.origin().translation();
        return mine == null || mine.isCopyOf(shared.key().owner())
                ? Optional.empty()
                : Optional.of(new CachePlace(own.origin(), own.own(), first.shared()));
    }

    /**
     * Empty if the viewer shares with nobody, has taught itself something that bears on the question, or would learn from
     * the entry of values that it may not read.
     */
    Optional<Entry> findShared(Question question, Freshness freshness) throws SQLException {
        Optional<Partition> shared = keys.shared();
        if (shared.isEmpty() || verified.hasOwnAdvice(question, snapshot)) {
            return Optional.empty();
        }
        return Optional.of(read(shared.get(), QuestionKey.of(question, snapshot), freshness))
                .filter(entry -> entry.translation() == null || mayKnowConstants(entry.translation()));
    }

    private boolean mayKnowConstants(CachedTranslation cached) {
        return cached.lastDayOf(login()) > 0 || samples().mayRead(cached.quoted());
    }

    QuotedSamples samples() {
        return new QuotedSamples(snapshot);
    }

    CachePlace findOwn(QuestionKey key, Freshness freshness) throws SQLException {
        Entry common = read(keys.common(), key, freshness);
        if (hasSameReach(common)) {
            return moved(common, keys.common(), key, freshness);
        }
        Entry own = read(keys.own(), key, freshness);
        if (own.translation() != null) {
            return new CachePlace(own, own, null);
        }
        for (Partition partition : keys.others()) {
            Entry other = read(partition, key, freshness);
            if (hasSameReach(other)) {
                return new CachePlace(other, other, null);
            }
        }
        if (common.translation() == null) {
            return new CachePlace(findRespelt(key).orElse(common), common, null);
        }
        boolean usable = keys.mayUse(common.translation())
                && samples().mayReadColumns(common.translation().quoted());
        return new CachePlace(usable ? common : own, own, null);
    }

    /** What an earlier release stored under a question's exact text goes under its folded key, if that is free. */
    private CachePlace moved(Entry found, Partition partition, QuestionKey key, Freshness freshness)
            throws NlsqlException {
        if (requireNonNull(found.translation()).readers() != null) {
            return new CachePlace(found, found, null);
        }
        Entry folded = read(partition.key(key.folded()), freshness);
        return new CachePlace(found, folded.translation() == null ? folded : found, null);
    }

    /** Finds what an earlier release stored for the question in another letter case, or with another closing mark. */
    private Optional<Entry> findRespelt(QuestionKey key) throws SQLException {
        for (CachedTranslation listed : repository.listRecent(keys.owner(), execution)) {
            if (listed.readers() == null && keys.hasSameReach(listed)) {
                QuestionKey theirs = QuestionKey.of(listed.steps());
                if (theirs.folded().equals(key.folded()) && key.fits(listed, snapshot)) {
                    return Optional.of(read(keys.common().key(theirs.exact()), Freshness.CURRENT))
                            .filter(this::hasSameReach);
                }
            }
        }
        return Optional.empty();
    }

    Optional<CachedTranslation> findTranslation(Question question, Freshness freshness) throws SQLException {
        return Optional.ofNullable(find(question, freshness).origin().translation());
    }

    private boolean hasSameReach(Entry entry) {
        return entry.translation() != null && keys.hasSameReach(entry.translation());
    }

    /** Returns the question's entry in a partition, or else the free one that it would get. */
    Entry read(Partition partition, QuestionKey key, Freshness freshness) throws SQLException {
        Entry folded = read(partition.key(key.folded()), freshness);
        CachedTranslation there = folded.translation();
        if (there != null && there.steps().equals(key.steps())) {
            return folded;
        }
        Entry exact = read(partition.key(key.exact()), freshness);
        return exact.translation() == null && (there == null || key.fits(there, snapshot)) ? folded : exact;
    }

    private Entry read(TranslationStore.Key key, Freshness freshness) throws NlsqlException {
        return freshness == Freshness.CURRENT ? repository.readFresh(key, execution) : repository.read(key, execution);
    }

    String login() {
        return snapshot.viewer().login();
    }

    Colleagues colleagues() {
        return snapshot.session().tenant().colleagues();
    }

    /** Whether this login has had an entry under this scope, so that nothing in it can be news. */
    boolean isFamiliar(CachedTranslation cached) {
        return keys.hasSameReach(cached)
                && (cached.readers() == null || cached.lastDays().containsKey(login()));
    }

    Optional<VerifiedQueries.Match> findVerified(Question question) throws SQLException {
        return reuse == Option.Reuse.NONE ? Optional.empty() : verified.find(question, snapshot, execution);
    }

    CompileAndCheckResult check(String sql) throws SQLException {
        return new CompilingChecker(checker, snapshot, execution).compileAndCheckOnce(sql);
    }

    /** What the user must settle before an entry can answer: the model's question, or the join path of its SQL. */
    Optional<Clarification> findClarification(CachedTranslation cached) throws SQLException {
        CachedTranslation.Clarification asked = cached.asksBack();
        if (asked != null) {
            return keys.hasSameReach(cached)
                    ? Optional.of(new Clarification(asked.question(), asked.choices(), asked.sql()))
                    : Optional.empty();
        }
        return keys.hasSameReach(cached)
                        && check(requireNonNull(cached.query()).sql()) instanceof CompileAndCheckResult.Failed failed
                        && failed.compiled() instanceof CompileResult.Ambiguous paths
                ? Optional.of(Clarification.of(paths, failed.source()))
                : Optional.empty();
    }

    /** Its SQL, if it has any that still passes the checks. */
    Optional<CheckedQuery> findPassing(Optional<CachedTranslation> cached) throws SQLException {
        CachedTranslation.Query query = cached.map(CachedTranslation::query).orElse(null);
        return query != null && check(query.sql()) instanceof CheckedQuery passed
                ? Optional.of(passed)
                : Optional.empty();
    }
}
