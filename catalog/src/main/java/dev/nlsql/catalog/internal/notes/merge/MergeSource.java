package dev.nlsql.catalog.internal.notes.merge;

import dev.nlsql.catalog.internal.io.FileNames;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.notes.yaml.CatalogDocument;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import dev.nlsql.catalog.internal.notes.yaml.NotesBinding;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Fields;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Text;
import dev.nlsql.catalog.internal.schema.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Entries to be merged into a store, each with the document that it goes to if it is new there.
 *
 * @param withheldCount how many entries, or parts of them, were left out of an export
 */
public record MergeSource(List<Part> parts, int withheldCount) {
    /** Every file is checked for changes before each question, so a large warehouse gets several tables to a file. */
    private static final int MAX_SINGLE_TABLE_FILES = 200;

    private static final int TABLES_PER_FILE = 50;

    private static final String STARTER_DOCUMENT = """
            # What nlsql should know about this warehouse. Fill in what helps; a blank says nothing.
            # In tables/, write after a column's name what it holds, and add any column that is not listed.
            # A table also takes kind, use_when, synonyms and rules. In place of its text, a column takes description,
            # display_name, synonyms, tags, role (dimension or metric), values and sample (true or false).
            format: 1

            # What the business is, and what the warehouse holds.
            introduction:

            # What holds for every query, each on a line that starts with "- ".
            rules:

            # Words of the business, each as "word: what it means".
            glossary:
            """;

    /** The entries of one document, with its text as people wrote it if that may be copied, comments and all. */
    record Part(
            String document,
            List<CatalogEntry> entries,
            @Nullable String text) {}

    public static MergeSource from(CatalogContents contents) {
        List<Part> parts = contents.documents().stream()
                .map(document -> new Part(document.name(), document.entries(), document.text()))
                .toList();
        return new MergeSource(parts, 0);
    }

    public static MergeSource from(AuthoredNotes notes) {
        return new MergeSource(assignDocuments(NotesBinding.toEntries(notes)), 0);
    }

    public static MergeSource from(AuthoredNotes notes, List<MinedProposal> proposals) {
        List<CatalogEntry> entries =
                proposals.stream().map(NotesBinding::toEntry).toList();
        return from(notes).and(new MergeSource(assignDocuments(entries), 0));
    }

    public MergeSource and(MergeSource other) {
        return new MergeSource(
                Stream.concat(parts.stream(), other.parts.stream()).toList(), withheldCount + other.withheldCount);
    }

    /** Leaves out whatever is about something outside the scope, and counts it as withheld. */
    public static MergeSource inScope(List<CatalogEntry> entries, TableLookup tables) {
        ExportFilter filter = new ExportFilter(tables);
        List<CatalogEntry> shown =
                entries.stream().flatMap(entry -> filter.filter(entry).stream()).toList();
        return new MergeSource(assignDocuments(shown), filter.withheldCount());
    }

    /** Returns what a store holds that is in scope, followed by a blank entry for each table in scope. */
    public static MergeSource forExport(CatalogContents contents, TableLookup tables) {
        ExportFilter filter = new ExportFilter(tables);
        List<Part> parts = new ArrayList<>();
        for (CatalogDocument document : contents.documents()) {
            List<CatalogEntry> shown = document.entries().stream()
                    .flatMap(entry -> filter.filter(entry).stream())
                    .toList();
            boolean hiddenFileName = filter.mentionsHiddenName(document.name());
            boolean copyable =
                    !hiddenFileName && shown.equals(document.entries()) && !filter.mentionsHiddenName(document.text());
            String name = hiddenFileName ? CatalogSection.RULES.defaultDocument() : document.name();
            parts.add(new Part(name, shown, copyable ? document.text() : null));
        }
        if (contents.notes().introduction() == null) {
            parts.add(new Part(CatalogSection.INTRODUCTION.defaultDocument(), List.of(), STARTER_DOCUMENT));
        }
        parts.addAll(assignDocuments(tables.visible().tables().stream()
                .filter(table -> table.kind() != Table.Kind.PARTITION)
                .map(table -> blankEntry(tables.shortestName(table.name()), table))
                .toList()));
        return new MergeSource(parts, filter.withheldCount());
    }

    /**
     * Comments and types are not copied: they reach the model from the warehouse, and a copy would go stale. A column
     * gets no blank if a key or a comment explains it, or if it is a view's, and so comes from a table.
     */
    private static CatalogEntry blankEntry(String name, Table table) {
        Set<String> keys = new HashSet<>(table.keys().primary());
        table.keys().foreign().forEach(key -> keys.addAll(key.columns()));
        boolean isView = table.kind() == Table.Kind.VIEW || table.kind() == Table.Kind.MATERIALIZED_VIEW;
        List<String> names = table.columnNames();
        Map<String, YamlValue> columns = new LinkedHashMap<>();
        table.columns().stream()
                .filter(column -> !isView && column.comment() == null && !keys.contains(column.name()))
                .forEach(column ->
                        columns.put(WrittenNames.quoteIfAmbiguous(column.name(), names), new Fields(Map.of())));
        Map<String, YamlValue> fields = new LinkedHashMap<>(Map.of("description", new Text("")));
        if (!columns.isEmpty()) {
            fields.put("columns", new Fields(columns));
        }
        return new CatalogEntry(CatalogSection.TABLES, name, new Fields(fields));
    }

    private static List<Part> assignDocuments(List<CatalogEntry> entries) {
        Stream<CatalogSection> sections = entries.stream().map(CatalogEntry::section);
        boolean filePerTable = sections.filter(CatalogSection.TABLES::equals).count() <= MAX_SINGLE_TABLE_FILES;
        Map<String, List<CatalogEntry>> documents = new LinkedHashMap<>();
        int tables = 0;
        for (CatalogEntry entry : entries) {
            String document = entry.section().defaultDocument();
            if (entry.section() == CatalogSection.TABLES) {
                String file = filePerTable
                        ? FileNames.sanitize(entry.name().replace("\"", ""))
                        : String.format(Locale.ROOT, "part-%03d", tables++ / TABLES_PER_FILE + 1);
                document = "tables/" + file + ".yaml";
            }
            documents.computeIfAbsent(document, absent -> new ArrayList<>()).add(entry);
        }
        return documents.entrySet().stream()
                .map(document -> new Part(document.getKey(), document.getValue(), null))
                .toList();
    }

    public List<CatalogEntry> entries() {
        return parts.stream().flatMap(part -> part.entries().stream()).toList();
    }

    /** Removes the entries that fail a test, and counts them as withheld. */
    public MergeSource filter(Predicate<CatalogEntry> test) {
        List<Part> narrowed = new ArrayList<>();
        int removed = 0;
        for (Part part : parts) {
            List<CatalogEntry> entries = part.entries().stream().filter(test).toList();
            removed += part.entries().size() - entries.size();
            narrowed.add(entries.size() == part.entries().size() ? part : new Part(part.document(), entries, null));
        }
        return new MergeSource(narrowed, withheldCount + removed);
    }
}
