package dev.nlsql.catalog.internal.importer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.importer.Documents.Located;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads questions with their SQL from CSV, JSON, JSON Lines or a YAML list, for an import or an evaluation. */
public final class PairsFile {
    private static final String QUESTION = "question";
    private static final List<String> SQL_KEYS = List.of("sql", "gold", "query", "sql_query", "gold_sql");

    /** Vanna's names for the SQL. Other files have prose under them. */
    private static final List<String> ANSWER_KEYS = List.of("answer", "content");

    private static final Pattern QUERY = Pattern.compile("(?is)([\\s(]*+(select|with|from|values)\\b|--|/\\*).*");
    private static final Pattern FENCED = Pattern.compile("(?is)```(?:sql)?\\s(.*)```");

    private PairsFile() {}

    /**
     * One question.
     *
     * @param sql alternatives, any of which is right; empty if the data cannot answer, and null if the file does not say
     * @param fields the others, by their names in snake_case: text from CSV, and any JSON value otherwise
     */
    public record Row(
            FileLine location, String question, @Nullable List<String> sql, Map<String, Object> fields) {}

    public static List<Row> read(Path file) throws CatalogException {
        String head = ImportFolder.readHead(file);
        boolean csv = !Documents.isJson(head)
                && (file.toString().matches("(?is).*\\.[ct]sv") || CsvFile.hasHeader(head, List.of(QUESTION)));
        return csv ? readCsv(file, new SkippedEntries()) : toRows(Documents.read(file));
    }

    static boolean isCsv(Path file, String head) {
        return file.toString().matches("(?is).*\\.[ct]sv")
                ? CsvFile.hasHeader(head, List.of(QUESTION))
                : Stream.concat(SQL_KEYS.stream(), ANSWER_KEYS.stream())
                        .anyMatch(key -> CsvFile.hasHeader(head, List.of(QUESTION, key)));
    }

    static boolean arePairs(List<Located> values) {
        return unwrap(values).stream().anyMatch(item -> hasQuestion(item.value()));
    }

    private static boolean hasQuestion(JsonNode item) {
        return item.propertyStream()
                .anyMatch(field -> CsvFile.toHeader(field.getKey()).equals(QUESTION));
    }

    /** The list may be the value of a key, as in {@code {"data": [...]}}, unless that is one of the catalog's own. */
    private static List<Located> unwrap(List<Located> values) {
        if (values.size() != 1 || hasQuestion(values.get(0).value())) {
            return values;
        }
        boolean yaml = values.get(0).location().file().toString().matches("(?is).*\\.ya?ml");
        List<Located> items = values.get(0)
                .value()
                .propertyStream()
                .filter(field -> !yaml || !isCatalogKey(field.getKey()))
                .map(Map.Entry::getValue)
                .filter(list -> list.isArray() && list.valueStream().anyMatch(PairsFile::hasQuestion))
                .flatMap(JsonNode::valueStream)
                .map(item -> new Located(values.get(0).location(), item))
                .toList();
        return items.isEmpty() ? values : items;
    }

    static boolean isCatalogKey(String key) {
        return Stream.of(CatalogSection.values())
                .anyMatch(section -> section.key().equals(key));
    }

    static List<Row> readCsv(Path file, SkippedEntries skipped) throws CatalogException {
        List<Row> rows = new ArrayList<>();
        for (CsvFile.Row row : CsvFile.read(file, List.of(QUESTION), skipped)) {
            Map<String, Object> fields = new LinkedHashMap<>(row.cells());
            // These have a meaning only in JSON.
            fields.keySet().removeAll(Set.of("turn", "data_missing", "gold_broken"));
            rows.add(toRow(row.location(), fields, "sql"));
        }
        return rows;
    }

    static List<Row> toRows(List<Located> values) throws CatalogException {
        List<Row> rows = new ArrayList<>();
        for (Located item : unwrap(values)) {
            if (!item.value().isObject()) {
                throw item.location().error("it is neither a JSON object nor a CSV header that names question.");
            }
            Map<String, Object> fields = new LinkedHashMap<>();
            item.value()
                    .propertyStream()
                    .filter(field -> !field.getValue().isNull())
                    .forEach(field -> fields.put(
                            CsvFile.toHeader(field.getKey()),
                            Documents.JSON.convertValue(field.getValue(), Object.class)));
            rows.add(toRow(item.location(), fields, "gold"));
        }
        return rows;
    }

    private static Row toRow(FileLine location, Map<String, Object> fields, String firstKey) throws CatalogException {
        String question = fields.remove(QUESTION) instanceof String text ? text : "";
        for (String key : Stream.of(List.of(firstKey), SQL_KEYS, ANSWER_KEYS)
                .flatMap(List::stream)
                .toList()) {
            Object value = fields.get(key);
            List<?> queries = value instanceof List<?> list ? list : value == null ? List.of() : List.of(value);
            boolean texts = queries.stream().allMatch(String.class::isInstance);
            if (!texts && key.equals("gold")) {
                throw location.error("\"gold\" cannot be read; it must be SQL, or a list of it.");
            }
            List<String> sql = queries.stream().map(PairsFile::withoutFence).toList();
            boolean isSql = !ANSWER_KEYS.contains(key)
                    || (!sql.isEmpty() && QUERY.matcher(sql.get(0)).matches());
            if (value != null && texts && isSql) {
                fields.remove(key);
                return new Row(location, question, sql, fields);
            }
        }
        return new Row(location, question, null, fields);
    }

    private static String withoutFence(@Nullable Object sql) {
        return FENCED.matcher(String.valueOf(sql).strip()).replaceFirst("$1").strip();
    }

    /** Adds each question with the first of its queries. */
    static void addTo(NotesBuilder notes, Path file, List<Row> rows) throws CatalogException {
        if (rows.stream().allMatch(row -> row.sql() == null)) {
            throw new CatalogException(
                    file + " has no question with SQL. Each row needs a question, and its SQL under the name sql.");
        }
        Map<Object, List<String>> conversations = new HashMap<>();
        for (Row row : rows) {
            String place = row.location().fileName() + " line " + row.location().line();
            List<String> sql = Objects.requireNonNullElse(row.sql(), List.of());
            Map<String, Object> fields = new LinkedHashMap<>(row.fields());
            Object conversation = fields.remove("conversation");
            List<String> steps = conversation == null
                    ? new ArrayList<>()
                    : conversations.computeIfAbsent(conversation, absent -> new ArrayList<>());
            steps.add(row.question().strip());
            if (row.question().isBlank() || sql.isEmpty() || sql.get(0).isEmpty()) {
                notes.skipped.add("pairs", place, "They lack the question or the SQL.");
            } else if (!Objects.requireNonNullElse(fields.remove("gold_broken"), false)
                    .equals(false)) {
                notes.skipped.add("pairs", place, "Their SQL is marked as broken.");
            } else {
                notes.pairs.add(new Pair(List.copyOf(steps), sql.get(0), false));
                if (sql.size() > 1) {
                    notes.skipped.add("further queries of pairs", place, "A question takes only its first.");
                }
            }
            fields.keySet().forEach(key -> notes.skipped.add("fields of pairs", key, SkippedEntries.NO_PLACE));
        }
    }
}
