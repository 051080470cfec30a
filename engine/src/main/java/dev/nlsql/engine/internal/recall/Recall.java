package dev.nlsql.engine.internal.recall;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.meaning.Meaning;
import dev.nlsql.catalog.internal.recall.Kept;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.answer.Confidence;
import dev.nlsql.engine.internal.answer.Translation;
import dev.nlsql.engine.internal.check.Checker;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.library.Archive;
import dev.nlsql.engine.internal.library.Archive.Place;
import dev.nlsql.engine.internal.question.Brief;
import dev.nlsql.engine.internal.question.Brief.Turn;
import dev.nlsql.engine.internal.question.Clarification;
import dev.nlsql.engine.internal.question.Question;
import dev.nlsql.engine.internal.recall.Recollection.Outdated;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.teach.Teacher;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement's view of the kept translations: which still stand, and the keeping of new ones. */
public final class Recall {
    private final Archive archive;
    private final Snapshot snapshot;
    private final Teacher teacher;
    private final Checker checker;
    private final Execution execution;
    private final boolean usesVerified;
    private final Places places;

    public Recall(
            Archive archive, Snapshot snapshot, Teacher teacher, Checker checker, Reuse reuse, Execution execution) {
        this.archive = archive;
        this.snapshot = snapshot;
        this.teacher = teacher;
        this.checker = checker;
        this.execution = execution;
        this.usesVerified = reuse != Reuse.NONE;
        this.places = new Places(archive, snapshot, reuse == Reuse.ALL);
    }

    /** The values of {@code nlsql.reuse}. */
    public enum Reuse {
        ALL,
        VERIFIED,
        NONE
    }

    public Optional<Teacher.Verified> verified(Question question) throws SQLException {
        return usesVerified ? teacher.verified(question, snapshot, execution) : Optional.empty();
    }

    /** {@code fresh} allows no lag behind other machines. */
    public Recollection of(Question question, boolean fresh) throws SQLException {
        Places.Found found = places.find(question, fresh, execution);
        Kept kept = found.read().kept();
        if (kept == null) {
            return new Recollection.Wanted(found.toWrite(), null);
        }
        if (kept.asksBack() != null) {
            return places.isOwn(kept) && change(question, kept).isEmpty()
                    ? new Recollection.Unclear(found.toWrite(), clarification(kept.asksBack()))
                    : new Recollection.Wanted(found.toWrite(), null);
        }
        Kept.Query query = requireNonNull(kept.query());
        if (teacher.rejects(question, query.sql(), snapshot)) {
            return new Recollection.Wanted(found.toWrite(), null);
        }
        Verdict verdict = snapshot.verdict(query.sql(), checker, execution);
        Optional<String> unfit = unfit(verdict, kept, query);
        Optional<String> why = unfit.isPresent() ? unfit : change(question, kept);
        if (why.isPresent()) {
            boolean secret = !places.isOwn(kept) && reveals(String.join("\n", query.columns()));
            return new Recollection.Wanted(
                    found.toWrite(), new Outdated(query.sql(), why.get(), secret ? List.of() : query.columns()));
        }
        Verdict.Passed passed = (Verdict.Passed) verdict;
        return new Recollection.Standing(
                found.toWrite(),
                new Translation(
                        passed,
                        places.isOwn(kept) || !reveals(query.explanation())
                                ? query.explanation()
                                : passed.explanation(),
                        Translation.Source.CACHE,
                        passed.warnings(),
                        query.confidence() == null ? null : new Confidence(query.confidence(), query.reasons()),
                        Translation.Cost.of(Duration.ZERO)));
    }

    /** The fault in another reach's SQL may name what this one hides. */
    private Optional<String> unfit(Verdict verdict, Kept kept, Kept.Query query) {
        if (verdict instanceof Verdict.Failed failed) {
            return Optional.of(
                    places.isOwn(kept)
                            ? "the earlier one no longer passes the checks (%s)"
                                    .formatted(failed.problem().getMessage().replaceFirst("\\.$", ""))
                            : "the earlier one does not pass under this connection's scope and search path");
        }
        Verdict.Passed passed = (Verdict.Passed) verdict;
        if (!passed.tables().equals(query.tables())) {
            return Optional.of("the names in the earlier one now lead to other tables");
        }
        return passed.columns().containsAll(query.columns())
                ? Optional.empty()
                : Optional.of("the earlier one no longer gives the columns that it did");
    }

    private Optional<String> change(Question question, Kept kept) throws SQLException {
        Kept.Basis basis = kept.basis();
        if (basis.onlyOn() != null
                && !basis.onlyOn().equals(snapshot.session().today().toString())) {
            return Optional.of("the earlier one had dates in it that were worked out on " + basis.onlyOn());
        }
        if (!basis.notes().equals(writings(question, kept.query()).digest())) {
            return Optional.of("what people wrote about its tables or terms has changed");
        }
        if (!basis.memory().equals(teacher.memoryStamp(question, snapshot))) {
            return Optional.of("what is remembered for it has changed");
        }
        return buildsOnOldSql(question, kept)
                ? Optional.of("an earlier step has other SQL than it had")
                : Optional.empty();
    }

    private boolean buildsOnOldSql(Question question, Kept kept) throws SQLException {
        if (question.steps().size() == 1) {
            return false;
        }
        Question before = question.before();
        String builtOn = kept.basis().builtOn();
        Optional<Teacher.Verified> verified = verified(before);
        if (verified.isPresent()) {
            return !verified.get().verdict().sql().equals(builtOn);
        }
        if (builtOn != null && teacher.rejects(before, builtOn, snapshot)) {
            return true;
        }
        Kept step = places.find(before, false, execution).read().kept();
        return step != null
                && ((step.query() != null && !step.query().sql().equals(builtOn)) || buildsOnOldSql(before, step));
    }

    /** What came of a step, as far as that is known and may be shown. */
    public Optional<Turn> turn(Question question) throws SQLException {
        Optional<String> sql =
                verified(question).map(verified -> verified.verdict().sql());
        if (sql.isEmpty()) {
            Kept kept = places.find(question, false, execution).read().kept();
            if (kept != null && kept.asksBack() != null && places.isOwn(kept)) {
                return Optional.of(new Turn.Unclear(question.last(), clarification(kept.asksBack())));
            }
            sql = passing(kept);
        }
        return sql.map(text -> new Turn.Translated(question.last(), text));
    }

    /** Every step of a question whose last is known. One of which nothing is kept gets the SQL of the next that has any. */
    public List<Turn> turns(Question question, Turn last) throws SQLException {
        Deque<Turn> turns = new ArrayDeque<>(List.of(last));
        for (int steps = question.steps().size() - 1; steps > 0; steps--) {
            Question step = question.first(steps);
            turns.addFirst(turn(step)
                    .orElse(
                            turns.getFirst() instanceof Turn.Translated next
                                    ? new Turn.Translated(step.last(), next.sql())
                                    : new Turn.Unclear(step.last(), new Clarification("What else?", List.of()))));
        }
        return List.copyOf(turns);
    }

    /** Equal for statements that would keep their translations in the same place. */
    public Object identify(Question question) {
        return places.identify(question);
    }

    /** The SQL that the question last had, if it still passes the checks, outdated or not. */
    public Optional<String> sql(Question question) throws SQLException {
        return passing(places.find(question, true, execution).read().kept());
    }

    private Optional<String> passing(@Nullable Kept kept) throws SQLException {
        return kept != null
                        && kept.query() != null
                        && snapshot.verdict(kept.query().sql(), checker, execution) instanceof Verdict.Passed passed
                ? Optional.of(passed.sql())
                : Optional.empty();
    }

    public boolean drop(Question question) throws SQLException {
        return places.clear(question, execution);
    }

    /** False if another process kept its own first. */
    public boolean keep(Place place, Question question, Brief brief, Translation translation, boolean ran)
            throws SQLException {
        Verdict.Passed verdict = translation.verdict();
        Confidence confidence = translation.confidence();
        Kept.Query query = new Kept.Query(
                verdict.sql(),
                translation.explanation(),
                verdict.columns(),
                verdict.tables(),
                confidence == null ? null : confidence.value(),
                confidence == null ? List.of() : confidence.reasons());
        return archive.write(place, kept(question, brief, query, null, ran), execution);
    }

    public boolean keep(Place place, Question question, Brief brief, Clarification clarification) throws SQLException {
        Kept.AsksBack asksBack = new Kept.AsksBack(clarification.question(), clarification.choices());
        return archive.write(place, kept(question, brief, null, asksBack, false), execution);
    }

    private Kept kept(
            Question question, Brief brief, Kept.@Nullable Query query, Kept.@Nullable AsksBack asksBack, boolean ran)
            throws SQLException {
        Writings writings = writings(question, query);
        LocalDate today = snapshot.session().today();
        String given = Stream.of(
                        question.steps(), writings.texts(), brief.lessons().memories())
                .flatMap(List::stream)
                .collect(Collectors.joining("\n"));
        boolean pinned =
                query != null && PinnedDates.anyIn(snapshot.schema().dialect().lex(query.sql()), given, today);
        Kept.Basis basis = new Kept.Basis(
                places.reach(),
                writings.digest(),
                teacher.memoryStamp(question, snapshot),
                brief.settled() == brief.earlier().size() ? brief.previousSql().orElse(null) : null,
                pinned ? today.toString() : null);
        return new Kept(Kept.FORMAT, question.steps(), query, asksBack, basis, new Kept.Use(1, Kept.Use.today(), ran));
    }

    /** Writes once a day at most, which keeps a translation from being swept and ranks it as an example. */
    public void used(Question question, boolean ran) throws SQLException {
        Place place = places.find(question, false, execution).read();
        Kept kept = place.kept();
        if (kept != null && !kept.use().again(ran).equals(kept.use())) {
            try {
                archive.write(place, kept.with(kept.use().again(ran)), execution);
            } catch (NlsqlException unwritable) {
                // The answer is as good without it, and the next new translation reports the cause.
            }
        }
    }

    /** Confident translations of like questions that ran and still stand, best first. */
    public List<Meaning.Example> learned(Question question) throws SQLException {
        return Learning.examples(question.steps(), places.latest(execution), this::stands);
    }

    private boolean stands(Kept kept) throws SQLException {
        Question question = new Question(kept.steps());
        return places.isOwn(kept)
                && kept.basis().onlyOn() == null
                && verified(question).isEmpty()
                && of(question, false) instanceof Recollection.Standing standing
                && standing.translation().verdict().findings().isEmpty()
                && standing.translation()
                        .verdict()
                        .sql()
                        .equals(requireNonNull(kept.query()).sql());
    }

    private Writings writings(Question question, Kept.@Nullable Query query) throws SQLException {
        return Writings.on(question.steps(), query == null ? List.of() : query.tables(), snapshot);
    }

    private boolean reveals(String text) throws SQLException {
        return snapshot.memo()
                .get(Boolean.class, text, () -> snapshot.fit().discretion().reveals(text));
    }

    private static Clarification clarification(Kept.AsksBack asksBack) {
        return new Clarification(asksBack.question(), asksBack.choices());
    }
}
