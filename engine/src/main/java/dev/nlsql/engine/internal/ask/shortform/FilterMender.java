package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Filtered;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a query's conditions those of the question: none invented, none dropped, and each value where it is stored. */
final class FilterMender {
    private static final Pattern NEGATED = Pattern.compile(
            "(?is).*(\\b(not|non|except|exclud(e|ing)|ignor(e|ing)|(leav(e|ing)|left) out|other than|outside|(apart|aside) from|besides|not counting)|n['’]t)[ -]((in|of|from|for|the|an?|been) )*");
    private static final Pattern PLACE = Pattern.compile("(?is).*\\b(in|at|for|among|of) (the |each |all )?");

    private static final Pattern BEFORE_NAME =
            Pattern.compile("(?is).*(\\b(named?|called|titled|is|for|by|from|did|does|has|of|to) |['\"“‘])");
    private static final Pattern ID =
            Pattern.compile("(?i)\\b(?<noun>\\p{L}*[^s\\P{L}]) (number |no\\.? |#)?(?<number>\\d+)\\b(?![.,]\\d)");

    private final ShortQuery query;
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;
    private final Map<NamedValue, Field> placed = new HashMap<>();

    FilterMender(ShortQuery query, QuestionFacts facts) {
        this.query = query;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    void mend() {
        query.replace(this::placeValuesOfAggregate);
        replaceAll(query.filters, this::placeValues);
        replaceAll(query.alternatives, this::placeValues);
        query.filters.removeIf(this::takesWordForName);
        replaceAll(query.filters, this::placePerson);
        restoreValues();
        restoreWeekdays();
        restoreIds();
        mergeEqualities(query.filters);
        mergeEqualities(query.alternatives);
        if (query.alternatives.size() == 1) {
            query.filters.add(query.alternatives.remove(0));
        }
        if (!facts.quantities().counts().isEmpty()) {
            query.filters.removeIf(filter -> filter.left() instanceof Count
                    || (filter.left().isAggregate()
                            && facts.quantities().constants().isEmpty()));
            query.filters.addAll(facts.quantities().counts());
        }
        findAbsence();
    }

    private static void replaceAll(List<Comparison> comparisons, Function<Comparison, Stream<Comparison>> change) {
        List<Comparison> changed =
                comparisons.stream().flatMap(change).distinct().toList();
        comparisons.clear();
        comparisons.addAll(changed);
    }

    /** Several aggregates may be filtered by one value, which then selects no rows of the whole query. */
    private Term placeValuesOfAggregate(Term term) {
        if (!(term instanceof Filtered filtered)) {
            return term;
        }
        Map<NamedValue, Field> before = Map.copyOf(placed);
        placed.clear();
        List<Comparison> conditions = new ArrayList<>(filtered.conditions());
        replaceAll(conditions, this::placeValues);
        mergeEqualities(conditions);
        placed.putAll(before);
        return conditions.isEmpty() ? filtered.aggregate() : new Filtered(filtered.aggregate(), conditions);
    }

    private void restoreWeekdays() {
        List<Term> days = facts.time().weekdays().stream().<Term>map(Text::new).toList();
        if (!days.isEmpty()) {
            query.filters.add(new Comparison(new Bucket(Bucket.WEEKDAY), "=", days));
        }
    }

    private Stream<Comparison> placeValues(Comparison comparison) {
        if (comparison.right().contains(comparison.left())) {
            return Stream.empty();
        }
        if (!(comparison.left() instanceof Field field)
                || comparison.right().stream().noneMatch(Text.class::isInstance)) {
            return Stream.of(comparison);
        }
        return comparison.right().stream()
                .filter(Text.class::isInstance)
                .flatMap(text -> place(field, comparison.operator(), ((Text) text).value()).stream());
    }

    /** As "Ada Lovelace" does a first and a last name, each of which is put back. */
    private boolean joinsValues(String constant) {
        List<String> words = facts.values().stream()
                .filter(NamedValue::certain)
                .flatMap(value -> Word.foldedWords(value.words(facts.text())).stream())
                .toList();
        return !Word.foldedWords(constant).isEmpty() && words.containsAll(Word.foldedWords(constant));
    }

    private Optional<Comparison> place(Field field, String operator, String constant) {
        boolean isPattern = operator.endsWith("LIKE") && wording.has(Cue.PATTERN);
        NamedValue named = facts.values().stream()
                .filter(value -> value.isSpelled(constant, facts.text()))
                .findFirst()
                .orElse(null);
        if (named == null || isPattern) {
            if (named != null) {
                placed.put(named, field);
            }
            // The model may search free text for the name of a table.
            boolean idle = operator.equals("LIKE")
                    && !isPattern
                    && !new Wording(constant, vocabulary).tables().isEmpty()
                    && Word.split(constant).size() == 1;
            return idle || (!isPattern && joinsValues(constant))
                    ? Optional.empty()
                    : Optional.of(new Comparison(field, operator, new Text(constant)));
        }
        if (placed.containsKey(named)
                && (query.alternatives.isEmpty() || !wording.text().contains(" or "))) {
            return Optional.empty();
        }
        boolean negated =
                (operator.equals("<>") || operator.startsWith("NOT")) && wording.has(Cue.NEGATION, Cue.EXCLUSION);
        return Optional.of(equality(
                named,
                named.places().containsKey(field) && !query.items.equals(List.of(field)) && !isFarFetched(field, named)
                        ? field
                        : likeliestPlace(named),
                negated));
    }

    /** The model may look for "Ada Lovelace" among first names. */
    private Stream<Comparison> placePerson(Comparison filter) {
        if (!(filter.left() instanceof Field field)
                || !vocabulary.isPersonName(field)
                || placed.containsValue(field)
                || !filter.operator().equals("=")
                || !(filter.right().get(0) instanceof Text name)) {
            return Stream.of(filter);
        }
        List<Field> label = vocabulary.label(field.owner());
        String[] parts = name.value().split(" ", label.size());
        if (parts.length == label.size()) {
            return IntStream.range(0, parts.length)
                    .mapToObj(i -> new Comparison(label.get(i), "=", new Text(parts[i])));
        }
        return Stream.of(filter);
    }

    /** The model takes any word that it cannot place for somebody's name, as it does the "job" of "job titles". */
    private boolean takesWordForName(Comparison filter) {
        return filter.left() instanceof Field field
                && field.shortName().endsWith("name")
                && vocabulary.snapshot().searchIndex().sharesValues()
                && !placed.containsValue(field)
                && filter.operator().equals("=")
                && filter.right().get(0) instanceof Text name
                && wording.tokens().stream()
                        .filter(token -> token.word().written().equals(name.value()) && !token.isProperName())
                        .anyMatch(token -> token.word().start() > 0
                                && !BEFORE_NAME
                                        .matcher(wording.text()
                                                .substring(0, token.word().start()))
                                        .matches());
    }

    /** "Ride 17" is the ride with that id. */
    private void restoreIds() {
        for (Matcher id = ID.matcher(wording.text()); id.find(); ) {
            Constant number = new Constant(id.group("number"));
            new Wording(id.group("noun"), vocabulary)
                    .tableAfter(0)
                    .map(vocabulary::key)
                    .filter(key -> key.size() == 1
                            && vocabulary.label(key.get(0).owner()).isEmpty()
                            && !query.items.equals(key))
                    .filter(key -> facts.quantities().constants().contains(number.sql()))
                    .ifPresent(key -> {
                        query.filters.removeIf(filter -> filter.right().contains(number));
                        query.filters.add(new Comparison(key.get(0), "=", number));
                    });
        }
    }

    private void restoreValues() {
        for (NamedValue value : facts.values()) {
            if (value.certain() && !placed.containsKey(value)) {
                query.filters.add(equality(value, likeliestPlace(value), false));
            }
        }
    }

    /** "Staff in Lund" are not those with customers there, if staff have a town of their own. */
    private boolean isFarFetched(Field field, NamedValue value) {
        TableName likeliest = likeliestPlace(value).owner();
        return !field.owner().equals(likeliest)
                && !wording.mentions(field.owner())
                && !wording.mentions(field)
                && (wording.mentions(likeliest) || !query.measures().isEmpty());
    }

    private Comparison equality(NamedValue value, Field field, boolean negated) {
        placed.put(value, field);
        boolean excluded = query.absent == null
                && (negated
                        || NEGATED.matcher(textBefore(value)).matches()
                        || wording.text().startsWith(" aside", value.span().upperEndpoint()));
        return new Comparison(
                field,
                excluded ? "<>" : "=",
                new Text(requireNonNull(value.places().get(field))));
    }

    private String textBefore(NamedValue value) {
        return wording.text().substring(0, value.span().lowerEndpoint());
    }

    /** Nobody asks for the value that they give, so a column that is selected is the least likely. */
    private Field likeliestPlace(NamedValue value) {
        return Collections.max(
                value.places().keySet(),
                Comparator.comparing((Field field) -> placed.containsValue(field))
                        .thenComparing(field -> !query.items.contains(field)));
    }

    /** No row has two values in one column, so "Tea and Coffee" means either. */
    private static void mergeEqualities(List<Comparison> comparisons) {
        Map<Object, Comparison> merged = new LinkedHashMap<>();
        for (Comparison one : comparisons) {
            merged.merge(
                    one.operator().equals("=") ? one.left() : one,
                    one,
                    (first, next) -> new Comparison(
                            first.left(),
                            first.operator(),
                            Stream.concat(first.right().stream(), next.right().stream())
                                    .distinct()
                                    .toList()));
        }
        comparisons.clear();
        comparisons.addAll(merged.values());
    }

    /** "Customers who have not bought tea" are not those who have bought something else. */
    private void findAbsence() {
        TableName subject = query.subject().orElse(null);
        if (subject == null || !wording.has(Cue.NEGATION) || !query.measures().isEmpty()) {
            return;
        }
        replaceAll(query.filters, filter -> {
            TableName table = filter.left().table().orElse(subject);
            if (vocabulary.reachesOne(subject, table) || !filter.operator().matches("<>|IS NULL")) {
                return Stream.of(filter);
            }
            query.absent = table;
            return filter.right().isEmpty()
                    ? Stream.empty()
                    : Stream.of(new Comparison(filter.left(), "=", filter.right()));
        });
        boolean negated =
                query.comparisons().anyMatch(filter -> filter.operator().matches("<>|NOT.*|IS NULL"));
        if (subject.equals(query.absent)
                || (query.absent == null
                        && !negated
                        && facts.quantities().counts().isEmpty())) {
            query.absent = new Wording(wording.text().substring(Cue.NEGATION.indexIn(wording.text())), vocabulary)
                    .tables().stream()
                            .filter(table -> !vocabulary.reachesOne(subject, table))
                            .findFirst()
                            .orElse(null);
        }
    }

    /**
     * Moves the filters that select the part of a share. In "what share of orders in Berlin were returned", the others
     * select the whole.
     */
    void separatePart() {
        List<Comparison> rows = query.filters.stream()
                .filter(filter -> !filter.left().isAggregate())
                .toList();
        List<Comparison> parts = rows.stream()
                .filter(filter -> placed.entrySet().stream()
                        .noneMatch(place -> place.getValue().equals(filter.left())
                                && PLACE.matcher(textBefore(place.getKey())).matches()))
                .toList();
        if (new Arithmetic(query, facts).findRate(parts)) {
            return;
        }
        boolean grouped = !query.dimensions().isEmpty();
        query.part.addAll(
                parts.isEmpty() && !grouped && query.absent == null
                        ? rows.stream().skip(Math.max(0, rows.size() - 1)).toList()
                        : parts);
        query.filters.removeAll(query.part);
    }

    /** "Countries with stores" are not all countries, though the model has no way to say so. */
    void requireRelatedRows() {
        TableName subject = query.subject().orElseThrow();
        if (!query.measures().isEmpty() || wording.has(Cue.NEGATION)) {
            return;
        }
        Set<TableName> read = Coverage.tablesRead(query, vocabulary);
        Set<String> namesRead = Set.copyOf(Stems.of(query.terms()
                .map(term -> term instanceof Field field ? field.name().replace('.', ' ') : "")
                .collect(joining(" "))));
        wording.tablesAlluded().stream()
                .filter(table -> !read.contains(table) && !namesRead.containsAll(Stems.of(vocabulary.nameOf(table))))
                .filter(table -> wording.tables().contains(table)
                        || Collections.disjoint(namesRead, Stems.of(vocabulary.nameOf(table))))
                .filter(table -> !vocabulary.reachesOne(subject, table)
                        && vocabulary.paths(subject, table).size() == 1)
                .flatMap(table -> vocabulary.key(table).stream().limit(1))
                .forEach(key -> query.filters.add(new Comparison(key, Comparison.IS_NOT_NULL)));
    }
}
