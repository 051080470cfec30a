package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.catalog.internal.cache.NotesInForce;
import dev.nlsql.catalog.internal.cache.NotesInForce.Note;
import dev.nlsql.catalog.internal.cache.NotesInForce.Subject;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.NoteSearch;
import dev.nlsql.catalog.internal.search.SearchQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.retrieval.SqlNames;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the changes to what people wrote that bear on one translation. A correction of spelling never does. Any other
 * change does, but for one to a sentence of the introduction, a column or a metric that the question and its SQL have
 * nothing to do with.
 *
 * @param names of the tables and columns that the SQL reads, in lower case
 * @param spelling knows the words that mean something as they are
 */
record NoteChanges(String question, Set<String> names, SpellingEdit spelling) {
    private static final Pattern SENTENCE_END =
            Pattern.compile("(?<=[.!?])\\s++|(?<=[。！？])|\\n\\s*\\n|\\n(?=\\s*[-*] )");

    /** {@code query} is null for a clarifying question. */
    static NoteChanges of(Question question, @Nullable CheckedQuery query, Snapshot snapshot) {
        String asked = String.join("\n", question.steps());
        Set<String> names = new HashSet<>();
        Set<String> meaningful = new HashSet<>(Word.foldedWords(asked));
        Set<String> values = new HashSet<>();
        if (query != null) {
            for (QueryConstants.Constant constant : new QueryConstants(query.written()).all()) {
                if (constant.use() != QueryConstants.Use.OTHER) {
                    Word.split(constant.span().text()).forEach(word -> values.add(word.written()));
                }
            }
            SqlNames inSql = SqlNames.parse(query.sql(), snapshot.schema());
            meaningful.addAll(Word.foldedWords(query.sql()));
            for (Table table : query.result().admitted().tables()) {
                names.add(table.name().name().toLowerCase(Locale.ROOT));
                for (String column : table.columnNames()) {
                    meaningful.addAll(Word.foldedWords(column));
                    if (inSql.contains(column) || query.result().columns().contains(column)) {
                        names.add(column.toLowerCase(Locale.ROOT));
                    }
                }
            }
        }
        return new NoteChanges(asked, names, new SpellingEdit(meaningful, values));
    }

    /** Returns a line for each text that is gone, and then for each new one. */
    List<String> find(NotesInForce before, NotesInForce now) {
        List<Note> removed = split(before);
        List<Note> added = split(now);
        cancel(removed, added, String::equals);
        cancel(removed, added, spelling::isCorrection);
        return Stream.concat(
                        removed.stream().filter(this::bears).map(NoteChanges::describeRemoval),
                        added.stream()
                                .filter(this::bears)
                                .map(note -> "added, for " + note.about() + ": " + note.text()))
                .distinct()
                .toList();
    }

    private static List<Note> split(NotesInForce all) {
        return all.notes().stream()
                .flatMap(note -> note.subject() == Subject.INTRODUCTION
                        ? SENTENCE_END
                                .splitAsStream(note.text())
                                .map(sentence -> new Note(note.subject(), note.about(), note.names(), sentence.strip()))
                        : Stream.of(note))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Takes out of both lists the pairs that say the same of the same thing. */
    private static void cancel(List<Note> removed, List<Note> added, BiPredicate<String, String> same) {
        removed.removeIf(old -> added.stream()
                .filter(note -> note.about().equals(old.about()) && same.test(old.text(), note.text()))
                .findFirst()
                .map(added::remove)
                .orElse(false));
    }

    /** What people have had forgotten goes to no model again. */
    private static String describeRemoval(Note note) {
        return note.subject() == Subject.MEMORY
                ? "removed: a memory, which must no longer be followed"
                : "removed, for " + note.about() + ": " + note.text();
    }

    boolean bears(Note note) {
        String ownNames = String.join("\n", note.names());
        return switch (note.subject()) {
            case INTRODUCTION -> mentions(note.text(), question + "\n" + String.join("\n", names));
            case COLUMN ->
                note.names().stream().limit(1).anyMatch(name -> names.contains(name.toLowerCase(Locale.ROOT)))
                        || mentions(ownNames + "\n" + note.text(), question);
            case METRIC -> mentions(ownNames, question);
            case MEMORY, OTHER -> true;
        };
    }

    private static boolean mentions(String text, String subject) {
        return !NoteSearch.findMentioning(SearchQuery.parse(subject), List.of(text))
                .isEmpty();
    }
}
