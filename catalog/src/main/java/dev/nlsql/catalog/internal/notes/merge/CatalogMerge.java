package dev.nlsql.catalog.internal.notes.merge;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.FileNames;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogFormat;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.notes.yaml.YamlEditor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Works out what a source adds to a store. An entry that the store has is extended where it stands, and a new one goes
 * to a document with the name of the one that it came from. Nothing is changed or moved, so any subset of the writes
 * leaves a valid catalog, and merging again writes only what is still missing.
 */
public final class CatalogMerge {
    private static final int MAX_LISTED_PATHS = 12;

    private final TableLookup tables;
    private final boolean optOutWins;
    private final Map<String, PendingDocument> documents = new LinkedHashMap<>();
    private final Map<String, PendingDocument> byFile = new HashMap<>();
    private final Map<List<Object>, Position> positions = new HashMap<>();
    private final Map<String, String> writes = new LinkedHashMap<>();
    private final List<Outcome> outcomes = new ArrayList<>();

    /** What became of an entry of the source. Entries that the store had in full have no outcome. */
    public record Outcome(Kind kind, String entry, String detail) {}

    /** The kinds of outcome, those that need attention first. */
    public enum Kind {
        CONFLICT,
        SKIPPED,
        ADDED,
        EXTENDED
    }

    private record Position(PendingDocument pending, int index) {}

    /** A document that is being added to. */
    private static final class PendingDocument {
        private final String name;
        private final String text;
        private final List<CatalogEntry> before;
        private final List<CatalogEntry> entries;
        private final Map<Integer, Outcome> changes = new TreeMap<>();

        PendingDocument(String name, String text, List<CatalogEntry> before) {
            this.name = name;
            this.text = text;
            this.before = before;
            this.entries = new ArrayList<>(before);
        }
    }

    /** With {@code optOutWins}, the source's {@code sample: false} overrules the store's {@code true}. */
    public CatalogMerge(CatalogContents target, MergeSource source, TableLookup tables, boolean optOutWins)
            throws CatalogException {
        this.tables = tables;
        this.optOutWins = optOutWins;
        target.documents().forEach(document -> open(document.name(), document.text(), document.entries()));
        for (MergeSource.Part part : source.parts()) {
            add(part);
        }
        for (PendingDocument pending : documents.values()) {
            finish(pending, target.texts().containsKey(pending.name));
        }
        outcomes.sort(Comparator.comparing(Outcome::kind));
    }

    public List<Outcome> outcomes() {
        return outcomes;
    }

    /** Returns the text of each document that is new or changed. */
    public Map<String, String> writes() {
        return writes;
    }

    private PendingDocument open(String name, String text, List<CatalogEntry> entries) {
        PendingDocument pending = new PendingDocument(name, text, entries);
        documents.put(name, pending);
        byFile.putIfAbsent(FileNames.documentKey(name), pending);
        for (int i = 0; i < entries.size(); i++) {
            Position position = new Position(pending, i);
            identities(entries.get(i)).forEach(identity -> positions.putIfAbsent(identity, position));
        }
        return pending;
    }

    /** Returns the entry's identity by the spelling of its tables, and by the tables that they resolve to. */
    private Stream<List<Object>> identities(CatalogEntry entry) {
        return Stream.of(entry.identity(WrittenNames::tableKey), entry.identity(tables::identity));
    }

    private Optional<Position> findPosition(CatalogEntry entry) {
        return identities(entry).map(positions::get).filter(Objects::nonNull).findFirst();
    }

    private void add(MergeSource.Part part) {
        String name = FileNames.documentPath(part.document());
        PendingDocument destination =
                byFile.getOrDefault(FileNames.documentKey(part.document()), byFile.get(FileNames.documentKey(name)));
        if (destination == null
                && part.text() != null
                && part.entries().stream().allMatch(entry -> findPosition(entry).isEmpty())) {
            PendingDocument copy = open(name, part.text(), part.entries());
            IntStream.range(0, part.entries().size()).forEach(index -> recordAdded(copy, index));
            return;
        }
        for (CatalogEntry entry : part.entries()) {
            Optional<String> problem = entry.findProblem();
            Optional<Position> position = findPosition(entry);
            if (problem.isPresent()) {
                outcomes.add(new Outcome(Kind.SKIPPED, entry.label(), problem.get()));
            } else if (position.isPresent()) {
                extend(position.get().pending(), position.get().index(), entry);
            } else {
                if (destination == null) {
                    destination = open(name, CatalogFormat.NEW_DOCUMENT, List.of());
                }
                Position added = new Position(destination, destination.entries.size());
                identities(entry).forEach(identity -> positions.put(identity, added));
                destination.entries.add(entry);
                recordAdded(destination, added.index());
            }
        }
    }

    private static void recordAdded(PendingDocument pending, int index) {
        pending.changes.put(
                index, new Outcome(Kind.ADDED, pending.entries.get(index).label(), pending.name));
    }

    /** The message of a conflict quotes neither side, since the store's may be about something out of scope. */
    private void extend(PendingDocument pending, int index, CatalogEntry theirs) {
        EntryMerge merge = new EntryMerge(pending.entries.get(index), theirs, optOutWins);
        pending.entries.set(index, merge.result());
        if (!merge.added().isEmpty()) {
            String gain = pending.name + " gained " + listPaths(merge.added());
            pending.changes.putIfAbsent(index, new Outcome(Kind.EXTENDED, theirs.label(), gain));
        }
        for (String path : merge.conflicts()) {
            String detail =
                    (path.isEmpty() ? "the text" : path) + " differs from that in " + pending.name + ", which was kept";
            outcomes.add(new Outcome(Kind.CONFLICT, theirs.label(), detail));
        }
    }

    private static String listPaths(List<String> paths) {
        int more = paths.size() - MAX_LISTED_PATHS;
        return more <= 0
                ? String.join(", ", paths)
                : String.join(", ", paths.subList(0, MAX_LISTED_PATHS)) + " and " + more + " more";
    }

    private void finish(PendingDocument pending, boolean exists) throws CatalogException {
        Optional<String> text = pending.entries.equals(pending.before)
                ? Optional.of(pending.text)
                : YamlEditor.extend(pending.name, pending.text, pending.entries);
        if (!exists || text.filter(result -> !result.equals(pending.text)).isPresent()) {
            writes.put(pending.name, text.orElse(pending.text));
        }
        String reason = pending.name + " cannot take this without changing what it says, as when an alias shares the "
                + "entry; add it by hand";
        for (Outcome change : pending.changes.values()) {
            outcomes.add(text.isPresent() ? change : new Outcome(Kind.SKIPPED, change.entry(), reason));
        }
    }
}
