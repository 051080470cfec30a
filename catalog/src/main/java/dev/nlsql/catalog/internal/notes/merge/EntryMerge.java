package dev.nlsql.catalog.internal.notes.merge;

import static dev.nlsql.catalog.internal.notes.yaml.WrittenNames.columnKey;
import static dev.nlsql.catalog.internal.notes.yaml.WrittenNames.unquote;

import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.notes.yaml.YamlShape;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Fields;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Items;
import dev.nlsql.catalog.internal.notes.yaml.YamlValue.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Merges two entries about the same thing, by adding to ours what only theirs has. Nothing of ours is changed or lost,
 * except that with {@code optOutWins} their {@code sample: false} overrules our {@code true}.
 */
final class EntryMerge {
    private final List<String> added = new ArrayList<>();
    private final List<String> conflicts = new ArrayList<>();
    private final boolean optOutWins;
    private final CatalogEntry result;

    EntryMerge(CatalogEntry ours, CatalogEntry theirs, boolean optOutWins) {
        this.optOutWins = optOutWins;
        CatalogSection section = ours.section();
        // The entries have the same identity, so only the keys that are no part of it are compared.
        YamlValue value = switch (section) {
            case RULES, REJECTED, MEMORY -> ours.value();
            case JOINS -> mergeKey(ours, theirs, "preferred");
            case VERIFIED -> mergeKey(ours, theirs, "sql");
            case PROPOSALS -> mergeKey(ours.withValue(mergeKey(ours, theirs, "status")), theirs, "reason");
            default -> merge(section.entryShape(), "", ours.value(), theirs.value());
        };
        // A metric with no filter is defined over all rows, so to add one would change it.
        if (section == CatalogSection.METRICS && !ours.text("formula").isBlank()) {
            added.stream()
                    .filter(Set.of("filter", "cumulative", "period_agg", "offset")::contains)
                    .forEach(conflicts::add);
        }
        // If the formula or the query differs, the other entry's tables and synonyms do not belong to ours.
        if (!conflicts.isEmpty() && (section == CatalogSection.METRICS || section == CatalogSection.EXAMPLES)) {
            added.clear();
        }
        result = added.isEmpty() ? ours : ours.withValue(value);
    }

    CatalogEntry result() {
        return result;
    }

    /** Returns the paths that were added within the entry, such as {@code columns.total.synonyms}. */
    List<String> added() {
        return added;
    }

    List<String> conflicts() {
        return conflicts;
    }

    private YamlValue mergeKey(CatalogEntry ours, CatalogEntry theirs, String key) {
        return merge(
                ours.section().entryShape(), "", ours.value(), new Fields(Map.of(key, new Text(theirs.text(key)))));
    }

    private YamlValue merge(YamlShape shape, String path, YamlValue ours, YamlValue theirs) {
        if (ours instanceof Fields fields) {
            return merge(shape, path, fields, (Fields) theirs);
        }
        if (theirs.isBlank() || comparable(path, ours).equals(comparable(path, theirs))) {
            return ours;
        }
        if (ours.isBlank() || (optOutWins && path.matches("(?s)(.*\\.)?sample") && theirs.equals(new Text("false")))) {
            added.add(path);
            return theirs;
        }
        if (shape instanceof YamlShape.Sequence sequence && !sequence.indivisible()) {
            List<YamlValue> items = new ArrayList<>(((Items) ours).items());
            Set<Object> known =
                    items.stream().map(item -> comparable(path, item)).collect(Collectors.toSet());
            List<YamlValue> missing = new ArrayList<>(((Items) theirs).items());
            missing.removeIf(item -> known.contains(comparable(path, item)));
            if (items.addAll(missing)) {
                added.add(path);
            }
            return new Items(items);
        }
        conflicts.add(path);
        return ours;
    }

    private Fields merge(YamlShape shape, String path, Fields ours, Fields theirs) {
        Map<String, YamlValue> fields = new LinkedHashMap<>(ours.fields());
        theirs.fields().forEach((theirKey, value) -> {
            String key = fields.containsKey(theirKey) ? theirKey : ourSpelling(theirKey, fields.keySet());
            String childPath = path.isEmpty() ? key : path + "." + key;
            YamlValue existing = fields.get(key);

            if (existing != null) {
                fields.put(key, merge(shape.child(key), childPath, existing, value));
            } else if (shape instanceof YamlShape.Named || !value.isEmpty()) {
                fields.put(key, value);
                added.add(childPath);
            }
        });
        return new Fields(fields);
    }

    private static String ourSpelling(String name, Set<String> ours) {
        Stream<String> exact = ours.stream().filter(our -> unquote(our).equals(unquote(name)));
        Stream<String> alike = ours.stream().filter(our -> columnKey(our).equals(columnKey(name)));
        return Stream.concat(exact, alike).findFirst().orElse(name);
    }

    /**
     * Returns a value in the form in which it is compared. White space counts only in a column's values, and letter
     * case counts there and in prose and SQL.
     */
    private static Object comparable(String path, YamlValue value) {
        if (value instanceof Items list) {
            return list.items().stream().map(item -> comparable(path, item)).toList();
        }
        String text = ((Text) value).text();
        return switch (path.substring(path.lastIndexOf('.') + 1)) {
            case "values" -> text;
            case "synonyms", "tags", "tables", "question", "kind" -> WrittenNames.normalize(text);
            default -> text.strip().replaceAll("\\s+", " ");
        };
    }
}
