package dev.nlsql.catalog.internal.notes.yaml;

import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.CALENDAR;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.COLUMNS;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.EXAMPLES;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.GLOSSARY;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.INSTRUCTIONS;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.INTRODUCTION;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.JOINS;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.METRICS;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.RULES;
import static dev.nlsql.catalog.internal.notes.yaml.CatalogSection.TABLES;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Fields;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Items;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Converts between catalog entries and {@link AuthoredNotes}. Jackson binds each key of {@link CatalogFormat} to the
 * record component of the same name, so a new key needs no code here. It never sees the text: {@link YamlReader} has
 * already checked that, and reports mistakes with their lines.
 */
public final class NotesBinding {
    private static final JsonSetter.Value EMPTY_IF_ABSENT = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .withConfigOverride(List.class, override -> override.setSetterInfo(EMPTY_IF_ABSENT))
            .withConfigOverride(Map.class, override -> override.setSetterInfo(EMPTY_IF_ABSENT))
            .build();

    private NotesBinding() {}

    /** Drops blank entries, except that a table and its columns stay, so that their names are checked too. */
    static AuthoredNotes fromEntries(List<CatalogEntry> entries) {
        ObjectNode notes = MAPPER.createObjectNode();
        for (CatalogEntry entry : entries) {
            if (entry.section() != TABLES && entry.value().isBlank()) {
                continue;
            }
            String key = entry.section().key();
            JsonNode value = toTree(entry.value());
            switch (entry.section()) {
                case INTRODUCTION, INSTRUCTIONS, CALENDAR -> notes.set(key, value);
                case USAGE -> notes.set("used_tables", value.get("tables"));
                case COLUMNS, TABLES -> notes.withObjectProperty(key).set(entry.name(), value);
                case METRICS -> notes.withArrayProperty(key).add(((ObjectNode) value).put("name", entry.name()));
                case GLOSSARY -> {
                    ((ObjectNode) value).put("term", entry.name()).put("definition", entry.text("definition"));
                    notes.withArrayProperty(key).add(value);
                }
                default -> notes.withArrayProperty(key).add(value);
            }
        }
        return MAPPER.convertValue(notes, AuthoredNotes.class);
    }

    /** Returns a document with these entries as JSON, which is YAML too. */
    public static ObjectNode toDocument(List<CatalogEntry> entries) {
        ObjectNode document = MAPPER.createObjectNode().put(CatalogFormat.VERSION_KEY, CatalogFormat.VERSION);
        entries.stream()
                .collect(Collectors.groupingBy(CatalogEntry::section, TreeMap::new, Collectors.toList()))
                .forEach((section, all) -> document.set(section.key(), toTree(section.join(all))));
        return document;
    }

    /** A key with blank text is left out, and so binds to null. */
    private static JsonNode toTree(YamlValue value) {
        if (value instanceof Text text) {
            return MAPPER.getNodeFactory().textNode(text.text());
        }
        if (value instanceof Items list) {
            return MAPPER.createArrayNode()
                    .addAll(list.items().stream().map(NotesBinding::toTree).toList());
        }
        ObjectNode object = MAPPER.createObjectNode();
        ((Fields) value).fields().forEach((key, child) -> {
            if (!(child instanceof Text && child.isBlank())) {
                object.set(key, toTree(child));
            }
        });
        return object;
    }

    /** Returns the entries that say what imported notes say, with their keys in the order of the format. */
    public static List<CatalogEntry> toEntries(AuthoredNotes notes) {
        JsonNode tree = MAPPER.valueToTree(notes);
        List<CatalogEntry> entries = new ArrayList<>();
        for (CatalogSection section : List.of(INTRODUCTION, INSTRUCTIONS, RULES, CALENDAR, COLUMNS)) {
            entries.addAll(section.split(toValue(section.shape(), section.key(), tree.path(section.key()))));
        }
        tree.path("glossary")
                .forEach(term -> entries.add(entry(GLOSSARY, term.path("term").asText(), term)));
        tree.path("tables").forEachEntry((name, table) -> entries.add(entry(TABLES, name, table)));
        tree.path("metrics")
                .forEach(
                        metric -> entries.add(entry(METRICS, metric.path("name").asText(), metric)));
        tree.path("joins").forEach(join -> entries.add(entry(JOINS, "", join)));
        tree.path("examples").forEach(example -> entries.add(entry(EXAMPLES, "", example)));
        if (!notes.usedTables().isEmpty()) {
            entries.add(new CatalogEntry(
                    CatalogSection.USAGE, "", new Fields(Map.of("tables", Items.of(notes.usedTables())))));
        }
        return entries;
    }

    public static CatalogEntry toEntry(MinedProposal proposal) {
        return entry(CatalogSection.PROPOSALS, "", MAPPER.valueToTree(proposal));
    }

    static MinedProposal toProposal(CatalogEntry entry) {
        return MAPPER.convertValue(toTree(entry.value()), MinedProposal.class);
    }

    private static CatalogEntry entry(CatalogSection section, String name, JsonNode node) {
        return new CatalogEntry(section, name.strip(), toValue(section.entryShape(), section.key(), node));
    }

    private static YamlValue toValue(YamlShape shape, String key, JsonNode node) {
        if (shape instanceof YamlShape.Scalar scalar) {
            return new Text(
                    scalar.choices().isEmpty() ? trimLines(node.asText("")) : WrittenNames.normalize(node.asText("")));
        }
        if (shape instanceof YamlShape.Sequence) {
            // A column's values are data, in which spaces and the empty string count.
            Stream<String> texts = node.valueStream().map(JsonNode::asText);
            if (!key.equals("values")) {
                texts = texts.map(NotesBinding::trimLines).filter(text -> !text.isEmpty());
            }
            return Items.of(texts.toList());
        }
        Map<String, YamlValue> fields = new LinkedHashMap<>();
        if (shape instanceof YamlShape.Keyed keyed) {
            keyed.keys().forEach((name, child) -> fields.put(name, toValue(child, name, node.path(name))));
            fields.values().removeIf(YamlValue::isEmpty);
        } else {
            List<String> names = node.propertyStream().map(Map.Entry::getKey).toList();
            node.forEachEntry((name, child) ->
                    fields.put(WrittenNames.quoteIfAmbiguous(name, names), toValue(shape.child(name), name, child)));
        }
        return new Fields(fields);
    }

    /** Spaces at the end of a line would keep YAML from writing a block. They stay where they may be in a SQL string. */
    private static String trimLines(String text) {
        List<String> lines = new ArrayList<>();
        long quotes = 0;
        for (String line : text.strip().split("\r?\n", -1)) {
            quotes += line.chars().filter(c -> c == '\'').count();
            lines.add(quotes % 2 == 0 ? line.stripTrailing() : line);
        }
        return String.join("\n", lines);
    }
}
