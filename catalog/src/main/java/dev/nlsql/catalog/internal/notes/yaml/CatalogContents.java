package dev.nlsql.catalog.internal.notes.yaml;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** All the documents of a store at one moment, parsed. No note is defined in two places. Immutable. */
public final class CatalogContents {
    public static final CatalogContents EMPTY = new CatalogContents(Map.of(), Map.of(), List.of(), AuthoredNotes.EMPTY);

    private final Map<String, String> texts;
    private final Map<String, CatalogDocument> documents;
    private final List<CatalogEntry> noteEntries;
    private final AuthoredNotes notes;
    private final List<TaughtEntry> taught;

    private CatalogContents(
            Map<String, String> texts,
            Map<String, CatalogDocument> documents,
            List<CatalogEntry> noteEntries,
            AuthoredNotes notes) {
        this.texts = texts;
        this.documents = documents;
        this.noteEntries = noteEntries;
        this.notes = notes;
        this.taught = documents.values().stream()
                .flatMap(document -> document.taught().stream())
                .toList();
    }

    /** Returns what was mined from SQL for a curator to settle, and what has been settled. */
    public List<MinedProposal> proposals() {
        return documents.values().stream()
                .flatMap(document -> document.entries().stream())
                .filter(entry -> entry.section() == CatalogSection.PROPOSALS)
                .map(NotesBinding::toProposal)
                .toList();
    }

    /** Returns the same instance after a change to taught entries alone, so nothing built on it is rebuilt. */
    public AuthoredNotes notes() {
        return notes;
    }

    /** A question may be here twice, as after a merge in git, since that is no reason to fail every other question. */
    public List<TaughtEntry> taught() {
        return taught;
    }

    public boolean isEmpty() {
        return documents.isEmpty();
    }

    /** Returns a digest that is equal for stores that hold the same texts under the same names. */
    public String digest() {
        return UUID.nameUUIDFromBytes(new TreeMap<>(texts).toString().getBytes(StandardCharsets.UTF_8))
                .toString();
    }

    public Collection<CatalogDocument> documents() {
        return documents.values();
    }

    public Map<String, String> texts() {
        return texts;
    }

    /** Returns this instance if the texts are unchanged. Otherwise it parses only the documents that differ. */
    public CatalogContents withTexts(Map<String, String> newTexts, UnaryOperator<String> locator)
            throws CatalogException {
        if (newTexts.equals(texts)) {
            return this;
        }
        // The order of rules must not depend on the file system, or on the case of a file's name.
        Map<String, String> sorted =
                new TreeMap<>(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder()));
        sorted.putAll(newTexts);
        Map<String, CatalogDocument> parsed = new LinkedHashMap<>();
        for (Map.Entry<String, String> text : sorted.entrySet()) {
            String name = text.getKey();
            CatalogDocument known = documents.get(name);
            if (known == null || !known.text().equals(text.getValue())) {
                known = CatalogDocument.parse(name, locator.apply(name), text.getValue());
            }
            parsed.put(name, known);
        }
        List<CatalogEntry> entries = distinctNoteEntries(parsed.values());
        AuthoredNotes bound = entries.equals(noteEntries) ? notes : NotesBinding.fromEntries(entries);
        return new CatalogContents(Map.copyOf(newTexts), parsed, entries, bound);
    }

    /** Refuses a note that is defined twice. A repeated rule or join contradicts nothing, and counts once, unless it is preferred. */
    private static List<CatalogEntry> distinctNoteEntries(Collection<CatalogDocument> documents)
            throws CatalogException {
        Map<List<Object>, String> locations = new HashMap<>();
        List<CatalogEntry> entries = new ArrayList<>();
        for (CatalogDocument document : documents) {
            for (int i = 0; i < document.firstTaughtIndex(); i++) {
                CatalogEntry entry = document.entries().get(i);
                if (entry.section() == CatalogSection.PROPOSALS) {
                    continue;
                }
                String first = locations.putIfAbsent(entry.identity(WrittenNames::tableKey), document.locationOf(i));
                if (first == null
                        || (entry.section() == CatalogSection.JOINS
                                && entry.text("preferred").equals("true"))) {
                    entries.add(entry);
                } else if (entry.section() != CatalogSection.RULES && entry.section() != CatalogSection.JOINS) {
                    throw new CatalogException("%s: %s is also in %s. Keep one of them."
                            .formatted(document.locationOf(i), entry.label(), first));
                }
            }
        }
        return entries;
    }
}
