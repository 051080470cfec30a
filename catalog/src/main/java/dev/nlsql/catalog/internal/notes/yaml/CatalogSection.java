package dev.nlsql.catalog.internal.notes.yaml;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Fields;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Items;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A key at the top of a document. Any document may have any of them. */
public enum CatalogSection {
    INTRODUCTION("introduction", "catalog"),
    INSTRUCTIONS("instructions", "catalog"),
    RULES("rule", "catalog"),
    CALENDAR("calendar", "catalog"),
    GLOSSARY("term", "glossary"),
    COLUMNS("shared column", "columns"),
    TABLES("table", "tables"),
    METRICS("metric", "metrics"),
    JOINS("join", "joins"),
    EXAMPLES("example", "examples"),
    USAGE("tables in use", "usage"),
    PROPOSALS("proposal", "proposals"),
    VERIFIED("verified query", "verified"),
    REJECTED("rejected query", "rejected"),
    MEMORY("memory", "memory");

    private final String noun;
    private final String defaultDocument;

    CatalogSection(String noun, String fileStem) {
        this.noun = noun;
        this.defaultDocument = fileStem;
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    String noun() {
        return noun;
    }

    /** Returns the document for a new entry that does not come from a document, as in an import. */
    public String defaultDocument() {
        return defaultDocument + ".yaml";
    }

    /** Whether its entries are each a {@link TaughtEntry}, and so no part of the {@link AuthoredNotes}. */
    public boolean isTaught() {
        return this == VERIFIED || this == REJECTED || this == MEMORY;
    }

    YamlShape shape() {
        return CatalogFormat.DOCUMENT.child(key());
    }

    public YamlShape entryShape() {
        return shape() instanceof YamlShape.Scalar || shape() instanceof YamlShape.Keyed ? shape() : shape().child("");
    }

    List<CatalogEntry> split(@Nullable YamlValue value) {
        if (value instanceof Fields named && shape() instanceof YamlShape.Named) {
            return named.fields().entrySet().stream()
                    .map(entry -> new CatalogEntry(this, entry.getKey(), entry.getValue()))
                    .toList();
        }
        if (value instanceof Items list) {
            return list.items().stream()
                    .map(item -> new CatalogEntry(this, "", item))
                    .toList();
        }
        return value == null || value.isBlank() ? List.of() : List.of(new CatalogEntry(this, "", value));
    }

    /** Reverses {@link #split}. There must be at least one entry. */
    YamlValue join(List<CatalogEntry> entries) {
        if (shape() instanceof YamlShape.Named) {
            Map<String, YamlValue> named = new LinkedHashMap<>();
            entries.forEach(entry -> named.put(entry.name(), entry.value()));
            return new Fields(named);
        }
        return shape() instanceof YamlShape.Sequence
                ? new Items(entries.stream().map(CatalogEntry::value).toList())
                : entries.get(0).value();
    }
}
