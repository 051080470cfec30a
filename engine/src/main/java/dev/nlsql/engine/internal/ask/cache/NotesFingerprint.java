package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.ForeignKey;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.NoteSearch;
import dev.nlsql.catalog.internal.search.SearchQuery;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What people wrote that bears on one translation: the rules for all queries, the terms in its question, and the notes,
 * comments, metrics and joins of its tables. The order of entries, and how they are spread over files, play no part.
 *
 * <p>Nor do the metrics and joins of SQL that leaves them to the compiler, which always has the latest.
 */
record NotesFingerprint(List<String> texts, String digest) {
    static NotesFingerprint of(List<String> steps, @Nullable CheckedQuery query, Snapshot snapshot)
            throws SQLException {
        List<TableName> tables = query == null ? List.of() : query.writtenTables();
        boolean measures = query != null && !query.metrics().isEmpty();
        boolean leavesJoins = measures
                || (query != null
                        && !query.expansions(Expansion.JoinAdded.class).isEmpty());
        return snapshot.memo().get(NotesFingerprint.class, List.of(steps, tables, measures, leavesJoins), () -> {
            ResolvedNotes notes = snapshot.notes();
            Texts texts = new Texts();
            texts.add("", notes.introduction(), notes.instructions()).add("", notes.rules());
            if (!notes.glossary().isEmpty()) { // A process's first search takes a while to load its stemmer.
                for (var term : NoteSearch.findTerms(SearchQuery.parse(String.join("\n", steps)), notes)) {
                    texts.add(term.item().term(), term.item().definition());
                }
            }
            for (TableName name : tables) {
                snapshot.schema().visible().findTable(name).ifPresent(table -> texts.addTable(table, notes));
            }
            if (!measures) {
                texts.addMetrics(notes, tables);
            }
            if (!leavesJoins) {
                texts.addJoins(notes, tables);
            }
            List<String> sorted = texts.all.stream().sorted().toList();
            return new NotesFingerprint(sorted, StableDigest.of(sorted));
        });
    }

    /** Collects texts, each after the name of what it is about. */
    private static final class Texts {
        final List<String> all = new ArrayList<>();

        void addTable(Table table, ResolvedNotes resolved) {
            String name = table.name().toString();
            TableNotes notes = resolved.forTable(table.name());
            add(name, table.comment(), notes.description(), notes.kind(), notes.useWhen());
            add(name, notes.synonyms()).add(name, notes.rules());
            for (Column column : table.columns()) {
                String about = name + "." + column.name();
                ColumnNotes own = notes.forColumn(column.name());
                String role = own.role() == null ? null : own.role().name();
                add(about, column.comment(), own.displayName(), own.description(), role);
                add(about, own.synonyms()).add(about, own.tags()).add(about, own.values());
            }
        }

        void addMetrics(ResolvedNotes notes, List<TableName> tables) {
            for (var about : notes.metrics()) {
                AuthoredNotes.Metric metric = about.entry();
                if (about.tables().isEmpty() || !Collections.disjoint(about.tables(), tables)) {
                    add(
                                    metric.name(),
                                    metric.description(),
                                    metric.formula(),
                                    metric.filter(),
                                    metric.time(),
                                    metric.cumulative())
                            .add(metric.name(), metric.synonyms());
                }
            }
        }

        void addJoins(ResolvedNotes notes, List<TableName> tables) {
            for (Relationship join : notes.joins()) {
                ForeignKey key = join.key();
                if (tables.contains(join.table()) && tables.contains(key.target())) {
                    all.add(join.table() + " " + key.columns() + " " + key.target() + " " + key.targetColumns());
                }
            }
        }

        Texts add(String about, @Nullable String... texts) {
            return add(about, Stream.of(texts).flatMap(Stream::ofNullable).toList());
        }

        Texts add(String about, List<String> texts) {
            texts.forEach(text -> all.add(about + ": " + text.strip()));
            return this;
        }
    }
}
