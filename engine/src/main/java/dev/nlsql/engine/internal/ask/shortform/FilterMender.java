package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes a query's conditions those of the question: none invented, none dropped, and each value where it is stored. */
final class FilterMender {
    private static final Pattern NEGATED = Pattern.compile(
            "(?is).*(\\b(not|non|except|excluding|other than|outside|apart from|besides)|n['’]t)[ -]((in|of|from|for|the|an?|been) )*");
    private static final Pattern PLACE = Pattern.compile("(?is).*\\b(in|at|for|among|of) (the |each |all )?");

    private static final String STAFF = Stems.of("employee").get(0);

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
        replaceAll(query.filters, this::placeValues);
        replaceAll(query.alternatives, this::placeValues);
        query.filters.removeIf(this::takesAdjectiveForName);
        replaceAll(query.filters, this::placePerson);
        restoreValues();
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
            return idle ? Optional.empty() : Optional.of(new Comparison(field, operator, new Text(constant)));
        }
        if (placed.containsKey(named)
                && (query.alternatives.isEmpty() || !wording.text().contains(" or "))) {
            return Optional.empty();
        }
        boolean negated =
                (operator.equals("<>") || operator.startsWith("NOT")) && wording.has(Cue.NEGATION, Cue.EXCLUSION);
        return Optional.of(equality(
                named,
                named.places().containsKey(field) && !query.items.equals(List.of(field))
                        ? field
                        : likeliestPlace(named),
                negated));
    }

    /**
     * People's names are not sampled, so the model can only guess whose a name is. It may also look for "Ada Lovelace" among
     * first names.
     */
    private Stream<Comparison> placePerson(Comparison filter) {
        if (!(filter.left() instanceof Field field)
                || !vocabulary.isPersonName(field)
                || !filter.operator().equals("=")
                || !(filter.right().get(0) instanceof Text name)) {
            return Stream.of(filter);
        }
        TableName table = vocabulary.tables().stream()
                .filter(staff -> wording.has(Cue.SELLING)
                        && !wording.mentions(field.owner())
                        && vocabulary.label(staff).size()
                                >= vocabulary.label(field.owner()).size())
                .filter(staff -> Stems.similarity(STAFF, vocabulary.nameOf(staff)) >= Wording.SIMILAR)
                .findFirst()
                .orElse(field.owner());
        List<Field> label = vocabulary.label(table);
        String[] parts = name.value().split(" ", label.size());
        if (parts.length == label.size()) {
            return IntStream.range(0, parts.length)
                    .mapToObj(i -> new Comparison(label.get(i), "=", new Text(parts[i])));
        }
        return Stream.of(
                filter.withLeft(label.get(vocabulary.label(field.owner()).indexOf(field))));
    }

    /** The "job" of "job titles" is nobody's name. */
    private boolean takesAdjectiveForName(Comparison filter) {
        List<Wording.Token> tokens = wording.tokens();
        return filter.left() instanceof Field field
                && vocabulary.isPersonName(field)
                && IntStream.range(1, tokens.size())
                        .filter(i -> filter.right()
                                .equals(List.of(
                                        new Text(tokens.get(i - 1).word().written()))))
                        .anyMatch(i -> tokens.get(i - 1)
                                        .word()
                                        .written()
                                        .equals(tokens.get(i - 1).word().folded())
                                && vocabulary
                                        .fields(Field.Kind.TEXT)
                                        .anyMatch(other -> Stems.of(other.shortName())
                                                .equals(List.of(tokens.get(i).stem()))));
    }

    private void restoreValues() {
        for (NamedValue value : facts.values()) {
            if (value.certain() && !placed.containsKey(value)) {
                query.filters.add(equality(value, likeliestPlace(value), false));
            }
        }
    }

    private Comparison equality(NamedValue value, Field field, boolean negated) {
        placed.put(value, field);
        boolean excluded = query.absent == null
                && (negated || NEGATED.matcher(textBefore(value)).matches());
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
