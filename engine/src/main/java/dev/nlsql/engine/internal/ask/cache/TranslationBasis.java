package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.NotesInForce;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a translation or a clarifying question rests on, as it is now. A cached one is outdated once this has changed. */
final class TranslationBasis {
    private final CacheView view;
    private final Question question;
    private final NotesFingerprint notes;
    private final String memories;

    /** Null for a clarifying question, which has its choices instead. */
    private final @Nullable TranslationExpiry expiry;

    private final List<String> choices;

    /** What has happened since a translation was made: a clause that follows "because", and the particulars. */
    record Change(String cause, List<String> details) {
        static Optional<Change> of(String cause) {
            return Optional.of(new Change(cause, List.of()));
        }
    }

    private TranslationBasis(
            CacheView view,
            Question question,
            NotesFingerprint notes,
            @Nullable CheckedQuery query,
            List<String> choices)
            throws SQLException {
        this.view = view;
        this.question = question;
        this.notes = notes;
        this.memories = view.verified().memoryFingerprint(question, view.snapshot());
        this.expiry =
                query == null ? null : new TranslationExpiry(question, query, view.snapshot(), this::writtenTexts);
        this.choices = choices;
    }

    static TranslationBasis ofQuery(CacheView view, Question question, CheckedQuery query) throws SQLException {
        NotesFingerprint notes = NotesFingerprint.ofQuery(question.steps(), query, view.snapshot());
        return new TranslationBasis(view, question, notes, query, List.of());
    }

    static TranslationBasis ofChoices(CacheView view, Question question, List<String> choices) throws SQLException {
        NotesFingerprint notes = NotesFingerprint.ofTables(question.steps(), List.of(), view.snapshot());
        return new TranslationBasis(view, question, notes, null, choices);
    }

    /** For the login's own entries, once for each catalog. */
    static void keepNotesOfEarlierRelease(CacheView view) throws SQLException {
        String owner = view.keys().owner();
        view.snapshot().memo().get(Boolean.class, List.of(TranslationBasis.class, owner), () -> {
            keepNotesOfEarlierRelease(view, view.repository().listRecent(owner, view.execution()));
            return true;
        });
    }

    /**
     * An earlier release stored only digests. This stores the notes for those of its entries that still have the present
     * ones, so that a question need not be asked between the upgrade and an edit.
     */
    static void keepNotesOfEarlierRelease(CacheView view, List<CachedTranslation> entries) throws SQLException {
        Set<String> kept = new HashSet<>();
        for (CachedTranslation cached : entries) {
            CachedTranslation.Query query = cached.query();
            if (cached.readers() == null && query != null) {
                NotesFingerprint notes = NotesFingerprint.ofTables(cached.steps(), query.tables(), view.snapshot());
                var now = new TranslationBasis(view, new Question(cached.steps()), notes, null, List.of());
                if (cached.basis().notes().startsWith(notes.digest()) && kept.add(notes.digest() + now.memories)) {
                    now.keepNotes();
                }
            }
        }
    }

    CachedTranslation.Basis toStored(@Nullable String builtOn) throws SQLException {
        String reach = view.keys().storedReach();
        return new CachedTranslation.Basis(reach, notesDigest(), memories, builtOn, lastsOneDay() ? today() : null);
    }

    /** For a translation that is still up to date, so that the next change is told from the notes as they are now. */
    CachedTranslation.Basis renew(CachedTranslation.Basis then) throws SQLException {
        return new CachedTranslation.Basis(
                view.keys().storedReach(), notesDigest(), memories, then.builtOn(), then.onlyOn());
    }

    /** Stores the notes themselves, since a translation has only their digests. */
    void keepNotes() throws SQLException {
        if (view.keys().isReused()) {
            view.repository().keepNotes(notes.digest() + "-" + memories, notesInForce(), view.execution());
        }
    }

    private NotesInForce notesInForce() {
        Stream<NotesInForce.Note> remembered = view.verified().memories(question, view.snapshot()).stream()
                .map(memory -> new NotesInForce.Note(NotesInForce.Subject.MEMORY, "a memory", List.of(), memory));
        return new NotesInForce(
                Stream.concat(notes.notes().stream(), remembered).toList());
    }

    Optional<Change> findChange(CachedTranslation cached) throws SQLException {
        CachedTranslation.Basis then = cached.basis();
        if (then.onlyOn() == null ? lastsOneDay() : !then.onlyOn().equals(today())) {
            return Change.of("the earlier one may have had dates in it that were worked out on "
                    + Objects.requireNonNullElse(then.onlyOn(), "an earlier day"));
        }
        if (!then.notes().equals(notesDigest()) || !then.memory().equals(memories)) {
            List<Object> inputs = List.of(question, then, Objects.toString(cached.sql()), memories);
            Optional<Change> change = view.snapshot()
                    .memo()
                    .get(Judgement.class, inputs, () -> new Judgement(findChangeOfNotes(then)))
                    .change();
            if (change.isPresent()) {
                return change;
            }
        }
        return new EarlierSteps(view).haveChanged(question, cached)
                ? Change.of("an earlier step has other SQL or other choices than it had")
                : Optional.empty();
    }

    private record Judgement(Optional<Change> change) {}

    /** Where the notes of that time are not stored, any difference counts that is not shown to be an addition. */
    private Optional<Change> findChangeOfNotes(CachedTranslation.Basis then) throws SQLException {
        String digest = StringUtils.left(then.notes(), notes.digest().length());
        if (!then.notes().substring(digest.length()).equals(tablesLeftOut())) {
            return Change.of("there are other tables like those that the earlier one reads");
        }
        String cause = digest.equals(notes.digest())
                ? "what is remembered for it has changed"
                : "what people wrote about its tables or terms has changed";
        Optional<NotesInForce> before = view.repository().findNotes(digest + "-" + then.memory(), view.execution());
        NoteChanges judge = NoteChanges.of(question, expiry == null ? null : expiry.query(), view.snapshot());
        if (before.isEmpty()) {
            return then.memory().equals(memories) && notes.onlyAddsTo(digest, note -> !judge.bears(note))
                    ? Optional.empty()
                    : Change.of(cause + ", and no copy of what it said before was kept");
        }
        List<String> changes = judge.find(before.get(), notesInForce());
        ScopeFilter scope = view.snapshot().resolution().scopeFilter();
        List<String> shown = changes.stream()
                .filter(change -> !scope.revealsHiddenName(change))
                .toList();
        return changes.isEmpty() ? Optional.empty() : Optional.of(new Change(cause, shown));
    }

    /** Throws if the query would go out of date as a verified one. */
    void requireLasting() throws SQLException {
        requireNonNull(expiry).requireLasting();
    }

    /** The digest of what people wrote, followed by that of any tables which the query leaves out. */
    private String notesDigest() throws SQLException {
        return notes.digest() + tablesLeftOut();
    }

    private String tablesLeftOut() throws SQLException {
        return expiry == null ? "" : expiry.tablesLeftOut();
    }

    /** Asked at every cache hit, so it is remembered. Not for a follow-up, whose earlier steps may be taught at any time. */
    private boolean lastsOneDay() throws SQLException {
        if (expiry == null) {
            return DateRule.lastsOneDay(question.steps(), choices);
        }
        if (question.steps().size() > 1) {
            return expiry.lastsOneDay();
        }
        List<Object> inputs = List.of(question, expiry.query().source(), today(), memories);
        return view.snapshot().memo().get(Boolean.class, inputs, expiry::lastsOneDay);
    }

    /** All that people wrote from which the model may have taken a date. */
    private List<String> writtenTexts() throws SQLException {
        List<String> texts = new ArrayList<>(notes.texts());
        TaughtContext taught = view.verified().taughtContext(question, view.snapshot(), view.execution());
        texts.addAll(taught.memories());
        for (int steps = 1; steps < question.steps().size(); steps++) {
            view.findVerified(question.first(steps)).ifPresent(step -> texts.add(step.sql()));
        }
        return texts;
    }

    private String today() {
        return view.snapshot().session().today().toString();
    }
}
