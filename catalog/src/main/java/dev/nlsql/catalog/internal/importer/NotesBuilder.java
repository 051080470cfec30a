package dev.nlsql.catalog.internal.importer;

import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Skipped;
import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Term;
import dev.nlsql.catalog.internal.notes.ColumnNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects notes during an import. Names are compared without letter case, and empty text means that there is none. */
public final class NotesBuilder {
    public final SkippedEntries skipped = new SkippedEntries();
    public final List<String> introduction = new ArrayList<>();
    public final Set<String> rules = new LinkedHashSet<>();
    public final Set<AuthoredNotes.Join> joins = new LinkedHashSet<>();
    public final Map<String, AuthoredNotes.Metric> metrics = new LinkedHashMap<>();
    public final Map<String, AuthoredNotes.Example> examples = new LinkedHashMap<>();
    public final List<Path> sqlFiles = new ArrayList<>();
    public final List<CatalogEntry> entries = new ArrayList<>();
    public final List<LogicalModel> models = new ArrayList<>();
    public final List<Pair> pairs = new ArrayList<>();
    public final Columns shared = new Columns();
    private final Map<String, Term> glossary = new LinkedHashMap<>();
    private final Map<String, TableBuilder> tables = new LinkedHashMap<>();

    public static final class TableBuilder {
        public final String name;
        public final Set<String> rules = new LinkedHashSet<>();
        public final Set<String> synonyms = new LinkedHashSet<>();
        public final Columns columns = new Columns();
        public String description = "";
        public String kind = "";
        public String useWhen = "";

        private TableBuilder(String name) {
            this.name = name;
        }

        private TableNotes notes() {
            String text = emptyToNull(description);
            return new TableNotes(
                    text,
                    emptyToNull(kind),
                    emptyToNull(useWhen),
                    List.copyOf(synonyms),
                    nonEmpty(rules),
                    columns.notes());
        }
    }

    public static final class ColumnBuilder {
        public final String name;
        public final Set<String> synonyms = new LinkedHashSet<>();
        public final Set<String> tags = new LinkedHashSet<>();
        public final Set<String> values = new LinkedHashSet<>();
        public String displayName = "";
        public String description = "";
        public ColumnNotes.@Nullable Role role;

        /** The first row of a CSV file that described this column. */
        public CsvFile.@Nullable Row describedBy;

        private ColumnBuilder(String name) {
            this.name = name;
        }

        private ColumnNotes notes() {
            String name = emptyToNull(displayName);
            String text = emptyToNull(description);
            return new ColumnNotes(
                    name, List.copyOf(synonyms), text, List.copyOf(tags), role, List.copyOf(values), null);
        }
    }

    public static final class Columns {
        private final Map<String, ColumnBuilder> byName = new LinkedHashMap<>();

        public ColumnBuilder getOrAdd(String name) {
            return byName.computeIfAbsent(key(name), absent -> new ColumnBuilder(name));
        }

        public boolean has(String name) {
            return byName.containsKey(key(name));
        }

        private Map<String, ColumnNotes> notes() {
            Map<String, ColumnNotes> notes = new LinkedHashMap<>();
            byName.values().forEach(column -> notes.put(column.name, column.notes()));
            return Collections.unmodifiableMap(notes);
        }
    }

    public static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public static @Nullable String emptyToNull(String text) {
        return text.isEmpty() ? null : text;
    }

    public static String firstNonEmpty(String... texts) {
        return Stream.of(texts).filter(text -> !text.isEmpty()).findFirst().orElse("");
    }

    public TableBuilder table(String name) {
        return tables.computeIfAbsent(key(name), absent -> new TableBuilder(name));
    }

    public List<TableBuilder> tables() {
        return List.copyOf(tables.values());
    }

    /** A term that is defined twice keeps both definitions. */
    public void addTerm(String name, List<String> synonyms, String definition) {
        Term term = new Term(name, synonyms, definition);
        Term first = glossary.get(key(name));
        if (first != null && !first.equals(term)) {
            term = new Term(first.term(), union(first.synonyms(), synonyms), first.definition() + "\n" + definition);
        }
        glossary.put(key(name), term);
    }

    /** A value that is computed from a table's columns has no column to describe, and so is a term. */
    public void addComputedField(String name, List<String> synonyms, String table, String sql, String description) {
        addTerm(name, synonyms, ("In " + table + ": " + sql + "\n" + description).strip());
    }

    public static List<String> union(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }

    public ImportedNotes build() {
        Map<String, TableNotes> notes = new LinkedHashMap<>();
        tables.values().forEach(table -> notes.put(table.name, table.notes()));
        notes.values().removeIf(TableNotes.NONE::equals);
        return new ImportedNotes(
                new AuthoredNotes(
                        emptyToNull(String.join("\n\n", nonEmpty(introduction)).strip()),
                        null,
                        nonEmpty(rules),
                        List.copyOf(glossary.values()),
                        shared.notes(),
                        Collections.unmodifiableMap(notes),
                        List.copyOf(metrics.values()),
                        List.copyOf(joins),
                        List.copyOf(examples.values()),
                        null),
                List.copyOf(entries),
                List.copyOf(models),
                List.copyOf(pairs),
                List.copyOf(sqlFiles),
                skipped.list());
    }

    private static List<String> nonEmpty(Collection<String> texts) {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }

    /** Collects what an import leaves out, as one line for each kind and reason, however many entries that covers. */
    public static final class SkippedEntries {
        public static final String NO_PLACE = "nlsql has no place for them.";

        private final Map<List<String>, Set<String>> names = new LinkedHashMap<>();

        public void add(String kind, String name, String reason) {
            names.computeIfAbsent(List.of(kind, reason), absent -> new LinkedHashSet<>())
                    .add(name);
        }

        public List<Skipped> list() {
            List<Skipped> lines = new ArrayList<>();
            names.forEach((line, all) -> lines.add(new Skipped(line.get(0), List.copyOf(all), line.get(1))));
            return List.copyOf(lines);
        }
    }
}
