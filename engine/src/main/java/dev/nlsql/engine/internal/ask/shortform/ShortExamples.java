package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes examples from the user's own schema, which teach a small model more than examples about another. */
final class ShortExamples {
    /** An example is left out if the schema has nothing for one of its slots. Slots in capitals are written as SQL. */
    private static final List<String> TEMPLATES = List.of(
            "How many {children} are there?|SELECT COUNT({CHILD}) FROM data",
            "Show the {label} and {number} of {things} with {number} above 10|SELECT {LABEL}, {NUMBER} FROM data WHERE {NUMBER} > 10",
            "{metric} by {parent}|SELECT {PARENT}, SUM({METRIC}) FROM data GROUP BY {PARENT}",
            "What is the average {number} for {value}?|SELECT AVG({NUMBER}) FROM data WHERE {VALUE}",
            "How many {children} have a helipad?|MISSING helipad",
            "Which {parent} has the most {children}?|SELECT {PARENT} FROM data GROUP BY {PARENT} ORDER BY COUNT({CHILD}) DESC LIMIT 1",
            "Which {things} have {metric} over 500?|SELECT {LABEL} FROM data GROUP BY {LABEL} HAVING SUM({METRIC}) > 500",
            "Number of {children} per month|SELECT MONTH({TIME}), COUNT({CHILD}) FROM data GROUP BY MONTH({TIME})",
            "Which {thing} has the lowest {number}?|SELECT {LABEL} FROM data ORDER BY {NUMBER} ASC LIMIT 1",
            "Which {parents} have no {children}?|SELECT {PARENT} FROM data WHERE {PARENT_ID} NOT IN (SELECT {PARENT_ID} FROM {CHILDREN})",
            "How is each {parent} doing?|ASK{SEVERAL_METRICS}",
            "Who painted the Mona Lisa?|MISSING painted");

    /** What only the wide grammar admits. */
    private static final List<String> WIDE_TEMPLATES = List.of(
            "{metric} for {value} and for the rest in two columns, for each {parent}|SELECT {PARENT}, SUM({METRIC}) FILTER (WHERE {VALUE}), SUM({METRIC}) FILTER (WHERE {NOT_VALUE}) FROM data GROUP BY {PARENT}",
            "How many {parents} have {metric} over 500?|SELECT COUNT(*) FROM (SELECT {PARENT_ID} FROM data GROUP BY {PARENT_ID} HAVING SUM({METRIC}) > 500)",
            "How much {metric} is there per {child} on average, leaving out {value}?|SELECT SUM({METRIC}) / COUNT(DISTINCT {CHILD}) FROM data WHERE {NOT_VALUE}");

    private static final Pattern SLOT = Pattern.compile("\\{(\\w+)}");
    private static final int MAX_VALUE_LENGTH = 30;

    private final Vocabulary vocabulary;
    private final Map<String, String> slots = new HashMap<>();

    ShortExamples(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
        fillRelatedTables();
        fillNumber();
        List<Measure> totals = vocabulary.measures().filter(Measure::isTotal).toList();
        totals.stream()
                .findFirst()
                .ifPresent(measure -> fill("metric", words(measure.metric().name()), measure.name()));
        if (totals.size() > 1) {
            slots.put("SEVERAL_METRICS", "");
        }
    }

    String write() {
        return write(TEMPLATES);
    }

    String writeWide() {
        return write(WIDE_TEMPLATES);
    }

    private String write(List<String> templates) {
        return templates.stream()
                .filter(template -> SLOT.matcher(template).results().allMatch(slot -> slots.containsKey(slot.group(1))))
                .map(template -> ShortPrompt.question(
                                filled(template.substring(0, template.indexOf('|'))),
                                template.contains("{value}") ? List.of(filled("{VALUE}")) : List.of())
                        + "A: " + filled(template.substring(template.indexOf('|') + 1)) + "\n")
                .collect(joining());
    }

    private String filled(String template) {
        return SLOT.matcher(template).replaceAll(slot -> Matcher.quoteReplacement(slots.get(slot.group(1))));
    }

    /** The child is the table that looks most like a record of events, and the parent one with a name that it refers to. */
    private void fillRelatedTables() {
        TableName child = Collections.max(
                vocabulary.tables(),
                Comparator.comparing((TableName table) -> namedParent(table).isPresent())
                        .thenComparing(table -> vocabulary.key(table).size() == 1)
                        .thenComparing(table -> time(table).isPresent())
                        .thenComparing(table -> vocabulary.parents(table).count()));
        fill("children", plural(child), vocabulary.nameOf(child));
        slots.put("child", singular(child));
        slots.put("CHILD", vocabulary.rowName(child));
        time(child).ifPresent(time -> slots.put("TIME", time.name()));
        namedParent(child).ifPresent(parent -> {
            fill("parent", singular(parent), labelOf(parent));
            slots.put("parents", plural(parent));
            slots.put("PARENT_ID", vocabulary.rowName(parent));
        });
    }

    private Optional<TableName> namedParent(TableName table) {
        return vocabulary
                .parents(table)
                .filter(parent -> !vocabulary.label(parent).isEmpty())
                .findFirst();
    }

    private Optional<Field> time(TableName table) {
        return vocabulary
                .fields(table)
                .filter(field -> field.kind() == Kind.TIME
                        && !TimeColumns.isBookkeeping(field)
                        && !field.shortName().contains("birth"))
                .findFirst();
    }

    private void fillNumber() {
        Optional<Field> found = vocabulary
                .fields(Kind.NUMBER)
                .filter(field -> !field.isCode())
                .max(Comparator.comparing((Field field) ->
                                !vocabulary.label(field.owner()).isEmpty())
                        .thenComparing(field -> field.shortName().matches(".*(price|amount|cost|rate|age)")));
        found.ifPresent(number -> {
            TableName table = number.owner();
            fill("number", words(number.shortName()), number.name());
            slots.put("thing", singular(table));
            slots.put("things", plural(table));
            vocabulary.label(table).stream()
                    .findFirst()
                    .ifPresent(label -> fill("label", words(label.shortName()), label.name()));
            vocabulary
                    .fields(Kind.TEXT)
                    .filter(field -> vocabulary.reachesOne(table, field.owner())
                            && !vocabulary.label(table).contains(field))
                    .flatMap(field ->
                            vocabulary.allValues(field).stream().limit(1).map(value -> Map.entry(field, value)))
                    .filter(place ->
                            place.getValue().length() > 2 && place.getValue().length() <= MAX_VALUE_LENGTH)
                    .findFirst()
                    .ifPresent(place -> {
                        fill("value", place.getValue(), ShortPrompt.equality(place.getKey(), place.getValue()));
                        slots.put("NOT_VALUE", place.getKey().name() + " <> " + ShortPrompt.literal(place.getValue()));
                    });
        });
    }

    private void fill(String slot, String words, String sql) {
        slots.put(slot, words);
        slots.put(slot.toUpperCase(Locale.ROOT), sql);
    }

    private String labelOf(TableName table) {
        List<Field> label = vocabulary.label(table);
        return label.get(label.size() - 1).name();
    }

    private static String words(String name) {
        return name.replace('_', ' ');
    }

    private String singular(TableName table) {
        return String.join(" ", NameWords.split(vocabulary.nameOf(table)));
    }

    private String plural(TableName table) {
        return singular(table).replaceFirst("(?<=[^aeiou])y$", "ie").replaceFirst("(s|x|ch|sh)$", "$1e") + "s";
    }
}
