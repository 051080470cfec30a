package dev.nlsql.engine.internal.ask.cache;

import com.google.common.collect.Sets;
import dev.nlsql.catalog.internal.cache.NotesInForce.Note;
import dev.nlsql.catalog.internal.cache.NotesInForce.Subject;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.NoteSearch;
import dev.nlsql.catalog.internal.search.SearchQuery;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people wrote that may bear on one translation: the rules for all queries, the terms in its question, and the notes,
 * comments, metrics and joins of its tables. The order of entries, and how they are spread over files, play no part.
 *
 * <p>Nor do the metrics and joins of SQL that leaves them to the compiler, which always has the latest. There it
 * counts only which other metrics the question names, since one of those may be what it means.
 *
 * @param texts one for each of the notes, as it is digested
 */
record NotesFingerprint(List<String> texts, List<Note> notes, String digest) {
    private static final int MAX_ADDED = 3;
    private static final int MAX_GUESSES = 2_000;

    static NotesFingerprint ofQuery(List<String> steps, CheckedQuery query, Snapshot snapshot) throws SQLException {
        boolean leavesJoins = !query.metrics().isEmpty()
                || !query.expansions(Expansion.JoinAdded.class).isEmpty();
        return of(steps, query.writtenTables(), query.metrics(), leavesJoins, snapshot);
    }

    /** For SQL that leaves nothing to the compiler. */
    static NotesFingerprint ofTables(List<String> steps, List<TableName> tables, Snapshot snapshot)
            throws SQLException {
        return of(steps, tables, List.of(), false, snapshot);
    }

    private static NotesFingerprint of(
            List<String> steps, List<TableName> tables, List<String> measured, boolean leavesJoins, Snapshot snapshot)
            throws SQLException {
        return snapshot.memo().get(NotesFingerprint.class, List.of(steps, tables, measured, leavesJoins), () -> {
            ResolvedNotes notes = snapshot.notes();
            Texts texts = new Texts();
            texts.about("", Subject.INTRODUCTION, "the introduction", List.of()).add(notes.introduction());
            texts.about("", "the instructions").add(notes.instructions());
            texts.about("", "a rule").add(notes.rules());
            if (!notes.glossary().isEmpty()) { // A process's first search takes a while to load its stemmer.
                for (var term : NoteSearch.findTerms(SearchQuery.parse(String.join("\n", steps)), notes)) {
                    texts.about(term.item().term(), "the term " + term.item().term())
                            .add(term.item().definition());
                }
            }
            for (TableName name : tables) {
                snapshot.schema().visible().findTable(name).ifPresent(table -> texts.addTable(table, notes));
            }
            if (measured.isEmpty()) {
                texts.addMetrics(notes, tables);
            } else {
                texts.addOtherMetrics(notes, measured, Word.foldedWords(String.join("\n", steps)));
            }
            if (!leavesJoins) {
                texts.addJoins(notes, tables);
            }
            return new NotesFingerprint(List.copyOf(texts.all), List.copyOf(texts.notes), digestOf(texts.all.stream()));
        });
    }

    private static String digestOf(Stream<String> texts) {
        return StableDigest.of(texts.sorted().toList());
    }

    /**
     * Whether an earlier digest is that of these notes without some of those that pass a test. It tries all of them, each
     * one, and those of a few subjects. A digest cannot tell what a text said before it was reworded or removed.
     */
    boolean onlyAddsTo(String earlier, Predicate<Note> mayBeNew) {
        List<Note> candidates = notes.stream().filter(mayBeNew).toList();
        Set<String> subjects = candidates.stream().map(Note::about).collect(Collectors.toCollection(TreeSet::new));
        Stream<Set<String>> some = IntStream.rangeClosed(1, Math.min(MAX_ADDED, subjects.size()))
                .boxed()
                .flatMap(count -> Sets.combinations(subjects, count).stream());
        Stream<Predicate<Note>> guesses = Stream.concat(
                candidates.stream().map(one -> one::equals),
                Stream.concat(Stream.of(subjects), some).map(chosen -> note -> chosen.contains(note.about())));
        return guesses.limit(MAX_GUESSES)
                .map(isNew -> IntStream.range(0, notes.size())
                        .filter(i -> !isNew.test(notes.get(i)))
                        .mapToObj(texts::get))
                .anyMatch(rest -> digestOf(rest).equals(earlier));
    }

    /** Collects texts, each after the name of what it is about. Those are part of the stored digest. */
    private static final class Texts {
        final List<String> all = new ArrayList<>();
        final List<Note> notes = new ArrayList<>();

        void addTable(Table table, ResolvedNotes resolved) {
            String name = table.name().toString();
            TableNotes written = resolved.forTable(table.name());
            about(name, "the table " + name)
                    .add(table.comment(), written.description(), written.kind(), written.useWhen())
                    .add(written.synonyms())
                    .add(written.rules());
            for (Column column : table.columns()) {
                String qualified = name + "." + column.name();
                ColumnNotes own = written.forColumn(column.name());
                String role = own.role() == null ? null : own.role().name();
                about(qualified, Subject.COLUMN, "the column " + qualified, names(column.name(), own.synonyms()))
                        .add(column.comment(), own.displayName(), own.description(), role)
                        .add(own.synonyms())
                        .add(own.tags())
                        .add(own.values());
            }
        }

        void addMetrics(ResolvedNotes resolved, List<TableName> tables) {
            for (var resolvedMetric : resolved.metrics()) {
                AuthoredNotes.Metric metric = resolvedMetric.entry();
                if (resolvedMetric.tables().isEmpty() || !Collections.disjoint(resolvedMetric.tables(), tables)) {
                    String name = metric.name();
                    about(name, Subject.METRIC, "the metric " + name, names(name, metric.synonyms()))
                            .add(
                                    metric.description(),
                                    metric.formula(),
                                    metric.filter(),
                                    metric.time(),
                                    metric.cumulative(),
                                    metric.periodAgg(),
                                    metric.offset())
                            .add(metric.synonyms());
                }
            }
        }

        void addOtherMetrics(ResolvedNotes resolved, List<String> measured, List<String> question) {
            for (var resolvedMetric : resolved.metrics()) {
                AuthoredNotes.Metric metric = resolvedMetric.entry();
                if (measured.stream().noneMatch(metric.name()::equalsIgnoreCase)) {
                    about(metric.name(), "the names of the metric " + metric.name())
                            .add(names(metric.name(), metric.synonyms()).stream()
                                    .filter(name -> Collections.indexOfSubList(question, Word.foldedWords(name)) >= 0)
                                    .toList());
                }
            }
        }

        void addJoins(ResolvedNotes resolved, List<TableName> tables) {
            for (Relationship join : resolved.joins()) {
                ForeignKey key = join.key();
                if (tables.contains(join.table()) && tables.contains(key.target())) {
                    String text = join.table() + " " + key.columns() + " " + key.target() + " " + key.targetColumns();
                    all.add(text);
                    notes.add(new Note(Subject.OTHER, "a join", List.of(), text));
                }
            }
        }

        private static List<String> names(String name, List<String> synonyms) {
            return Stream.concat(Stream.of(name), synonyms.stream()).toList();
        }

        Topic about(String prefix, String label) {
            return about(prefix, Subject.OTHER, label, List.of());
        }

        Topic about(String prefix, Subject subject, String label, List<String> names) {
            return new Topic(text -> {
                all.add(prefix + ": " + text);
                notes.add(new Note(subject, label, names, text));
            });
        }
    }

    /** Takes the texts about one thing. */
    private record Topic(Consumer<String> collector) {
        Topic add(@Nullable String... texts) {
            return add(Stream.of(texts).flatMap(Stream::ofNullable).toList());
        }

        Topic add(List<String> texts) {
            texts.forEach(text -> collector.accept(text.strip()));
            return this;
        }
    }
}
