package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.CachedTranslation.SampledColumn;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Hit;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Miss;
import dev.nlsql.engine.internal.ask.cache.CacheLookup.Outdated;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.Confidence;
import dev.nlsql.engine.internal.ask.question.Explanation;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the entries for what one statement has translated or used, and says who may have them. */
record CacheUpdate(CacheView view) {
    private static final String MENDED = "the earlier one was mended, since it would now give a wrong result";

    /** Returns false if another process has written there since the miss. */
    boolean put(Miss miss, Question question, PromptRequest request, Translation translation, boolean ran)
            throws SQLException {
        CachePlace place = miss.destination();
        CheckedQuery query = translation.query();
        CachedTranslation before = replacedBy(place);
        Outdated outdated = miss.outdated();
        String cause = outdated == null ? "the earlier one was rejected" : outdated.cause();
        boolean personal = new SharingRules(view)
                .isPersonal(question, place, request, query, translation.cost().modelCalls() > 1);
        var origin = new CachedTranslation.Origin(
                view.terms().stored(),
                personal,
                before == null ? null : cause,
                findQuoted(question, translation, before));
        TranslationBasis basis = TranslationBasis.ofQuery(view, question, query);
        var cached = new CachedTranslation(
                CachedTranslation.FORMAT,
                question.steps(),
                toStored(translation),
                null,
                basis.toStored(EarlierSteps.builtOn(request)),
                before == null
                        ? firstUse(ran)
                        : new CachedTranslation.Use(before.use().days(), CachedTranslation.Use.today(), ran),
                origin,
                null);
        if (!writer().write(question, place, cached, !personal)) {
            return false;
        }
        basis.keepNotes();
        TranslationBasis.keepNotesOfEarlierRelease(view);
        recordReplacement(place, query.source(), outdated == null || outdated.failed() ? cause : outdated.why());
        return true;
    }

    /** New SQL may keep constants of the old, which today's samples need not have. */
    private List<SampledColumn> findQuoted(
            Question question, Translation translation, @Nullable CachedTranslation before) {
        return Stream.concat(
                        view.samples().findSources(question, translation).stream(),
                        Stream.ofNullable(before).flatMap(old -> old.quoted().stream()))
                .distinct()
                .toList();
    }

    /** An entry of another reach stays as it is, and is not replaced. */
    private @Nullable CachedTranslation replacedBy(CachePlace place) {
        CachedTranslation before = place.origin().translation();
        return before != null && before.query() != null && view.keys().hasSameReach(before) ? before : null;
    }

    private static CachedTranslation.Query toStored(Translation translation) {
        CheckedQuery passed = translation.query();
        Confidence confidence = translation.confidence();
        Explanation explained = translation.explained();
        return new CachedTranslation.Query(
                passed.source(),
                translation.explanation(),
                new CachedTranslation.Additions(explained.paraphrase(), explained.assumption(), explained.remarks()),
                passed.result().columns(),
                passed.writtenTables(),
                confidence == null ? null : confidence.value(),
                confidence == null ? List.of() : confidence.reasons());
    }

    /** Stores a clarifying question. Returns false if another process has written there since the miss. */
    boolean put(Miss miss, Question question, PromptRequest request, Clarification clarification) throws SQLException {
        CachedTranslation.Clarification asked = new CachedTranslation.Clarification(
                clarification.question(), clarification.choices(), clarification.sql());
        boolean personal = new SharingRules(view).isPersonal(question, miss.destination(), request, null, true);
        TranslationBasis basis = TranslationBasis.ofChoices(view, question, asked.choices());
        var cached = new CachedTranslation(
                CachedTranslation.FORMAT,
                question.steps(),
                null,
                asked,
                basis.toStored(EarlierSteps.builtOn(request)),
                firstUse(false),
                new CachedTranslation.Origin(
                        view.terms().stored(), personal, null, view.samples().findSources(question, clarification)),
                null);
        basis.keepNotes();
        return writer().write(question, miss.destination(), cached, !personal);
    }

    private static CachedTranslation.Use firstUse(boolean ran) {
        return new CachedTranslation.Use(1, CachedTranslation.Use.today(), ran);
    }

    /**
     * Writes once a day for each login, which keeps a translation from being evicted and ranks it as an example. If its
     * source was mended, that is stored at once, so that it is what gets approved, followed up and learned from.
     */
    void markUsed(Hit hit, Question question, Translation used, boolean ran) throws SQLException {
        CachePlace place = hit.destination();
        CachedTranslation cached = requireNonNull(place.origin().translation());
        CachedTranslation.Use use = cached.use().usedToday(ran);
        boolean mended = !used.query().source().equals(hit.translation().query().source());
        SharingRules rules = new SharingRules(view);
        boolean publishes = rules.awaitsPublishing(place)
                && rules.isSameForAll(question, used.query())
                && (cached.origin() != null || view.samples().isSelfEvident(question, used.query()));
        try {
            if (cached.readers() == null) {
                TranslationBasis.keepNotesOfEarlierRelease(view);
            }
            if (!mended && !view.keys().hasSameReach(cached)) {
                if (!use.equals(cached.use())) {
                    writer().write(place.origin(), cached.with(cached.basis(), use));
                }
            } else if (mended
                    || publishes
                    || !use.equals(cached.use())
                    || cached.lastDayOf(view.login()) < CachedTranslation.Use.today()) {
                TranslationBasis basis = TranslationBasis.ofQuery(view, question, used.query());
                CachedTranslation latest = (mended
                                ? withMend(question, cached, used)
                                : publishes ? withOrigin(question, cached, used) : cached)
                        .with(basis.renew(cached.basis()), use);
                if (writer().write(question, place, latest, publishes || place.isShared())) {
                    basis.keepNotes();
                    recordReplacement(place, used.query().source(), MENDED);
                }
            }
        } catch (NlsqlException unwritable) {
            // The answer is as good without it, and the next new translation reports the cause.
        }
    }

    /** An earlier release recorded none. Its SQL is published only if all that it looks for comes from its own tables. */
    private CachedTranslation withOrigin(Question question, CachedTranslation cached, Translation used) {
        var origin = new CachedTranslation.Origin(
                null, false, null, view.samples().findRowsLookedUp(question, used.query()));
        return cached.origin() != null
                ? cached
                : new CachedTranslation(
                        cached.format(),
                        cached.steps(),
                        cached.query(),
                        null,
                        cached.basis(),
                        cached.use(),
                        origin,
                        null);
    }

    /** A mend of another reach's SQL is stored for this reach, and must not pass for its own work. */
    private CachedTranslation withMend(Question question, CachedTranslation cached, Translation mended)
            throws SQLException {
        CachedTranslation.Origin before = cached.origin();
        var origin = new CachedTranslation.Origin(
                before == null ? null : before.terms(),
                !view.keys().hasSameReach(cached)
                        || (before == null
                                ? !view.samples().isSelfEvident(question, mended.query())
                                : before.personal()),
                MENDED,
                findQuoted(question, mended, cached));
        return new CachedTranslation(
                cached.format(), cached.steps(), toStored(mended), null, cached.basis(), cached.use(), origin, null);
    }

    /** Records that other SQL has replaced what was read, and any SQL of its own that the login had until now. */
    private void recordReplacement(CachePlace place, String sql, String reason) throws SQLException {
        writer().recordReplacement(replacedBy(place), sql, reason);
        CachedTranslation had = place.formerOwn();
        if (had != null && !had.isCopyOf(place.origin().key().owner())) {
            writer().recordReplacement(had, sql, "it was out of date, and colleagues had other SQL");
        }
    }

    private CacheWriter writer() {
        return new CacheWriter(view);
    }
}
