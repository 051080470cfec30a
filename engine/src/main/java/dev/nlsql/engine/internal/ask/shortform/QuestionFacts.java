package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.search.Scored;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.knowledge.retrieval.QuestionMatches;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the engine reads out of a question by itself.
 *
 * @param wording of the question without its periods, and with its values overwritten
 * @param metrics those that it names, with where it does
 * @param subsets the metrics whose names it uses for the rows that they count, as in "income from late rides"
 * @param notes what people wrote that the answer must follow: rules, terms and memories
 * @param demands the notes whose columns a query should use, which a term does not if it is merely like the question
 * @param guidance the notes, and the descriptions that explain a word of the question which is no name
 * @param unknownWords the content words that are like no name or value, and stand in no guidance
 */
record QuestionFacts(
        Vocabulary vocabulary,
        Wording wording,
        TimeFacts time,
        Map<Measure, Range<Integer>> metrics,
        List<Measure> subsets,
        List<NamedValue> values,
        Quantities quantities,
        List<String> notes,
        List<String> demands,
        List<String> guidance,
        List<Wording.Token> unknownWords) {
    /** A definition with no constant, operator or identifier is prose, in which a column's name is just a word. */
    private static final Pattern CONDITION =
            Pattern.compile("[\\d=<>_]|\\w\\.\\w|(?<!\\w)['\"]|(?i:\\b(null|true|false)\\b)");

    private static final Pattern BEFORE_ROWS = Pattern.compile("(?i)\\b(from|on|in|among|for|across|list"
            + "|(?<!number |count |share |percent |percentage |proportion |fraction |% |rate )of)( our| the| all)* $");

    static QuestionFacts read(String question, QuestionMatches matches, List<NamedValue> names, Vocabulary vocabulary) {
        TimeFacts time = TimeFacts.read(question, vocabulary);
        Wording wording = new Wording(time.rest(), vocabulary);
        List<NamedValue> stored = NamedValue.findAll(wording, matches.values(), names, vocabulary);
        Map<Measure, Range<Integer>> metrics = findMetrics(wording, stored, vocabulary);
        List<Measure> subsets = metrics.keySet().stream()
                .filter(measure ->
                        measure.isSubset() && namesRows(wording.text(), requireNonNull(metrics.get(measure))))
                .toList();
        subsets.forEach(metrics::remove);
        List<NamedValue> values = stored.stream()
                .filter(value -> metrics.values().stream().noneMatch(span -> span.encloses(value.span())))
                .toList();
        Wording rest =
                wording.without(values.stream().filter(NamedValue::certain).map(NamedValue::span));
        List<Wording.Token> unnamed = rest.contentWords().stream()
                .filter(token -> !rest.isName(token))
                .toList();
        var terms = matches.terms().stream()
                .map(Scored::item)
                .filter(term -> wording.hasAllOf(term.term()) || hasAny(term.term() + " " + term.definition(), unnamed))
                .filter(term -> vocabulary
                        .measures()
                        .flatMap(Measure::names)
                        .noneMatch(name -> Stems.of(name).equals(Stems.of(term.term()))))
                .toList();
        List<String> notes = Streams.concat(
                        vocabulary.rules().stream(),
                        matches.memories().stream(),
                        terms.stream().map(term -> term.term() + ": " + term.definition()))
                .toList();
        List<String> demands = Streams.concat(
                        vocabulary.rules().stream(),
                        matches.memories().stream(),
                        terms.stream()
                                .filter(term -> wording.hasAllOf(term.term()))
                                .map(term -> term.definition())
                                .filter(CONDITION.asPredicate()))
                .toList();
        List<String> guidance = Stream.concat(notes.stream(), findDescriptions(unnamed, vocabulary))
                .toList();
        Set<String> described = Set.copyOf(Stems.of(String.join(" ", guidance)));
        List<Wording.Token> unknown = unnamed.stream()
                .filter(token -> !described.contains(token.stem()))
                .filter(token -> values.stream()
                        .noneMatch(value -> value.span().contains(token.word().start())))
                .toList();
        return new QuestionFacts(
                vocabulary,
                rest,
                time,
                metrics,
                subsets,
                values,
                Quantities.read(rest, vocabulary),
                notes,
                demands,
                guidance,
                unknown);
    }

    private static Stream<String> findDescriptions(List<Wording.Token> words, Vocabulary vocabulary) {
        return Streams.concat(
                        vocabulary.tables().stream().map(vocabulary::description),
                        vocabulary.fields().map(field -> vocabulary.description(field.owner(), field.column())),
                        vocabulary
                                .measures()
                                .map(measure ->
                                        Strings.nullToEmpty(measure.metric().description())))
                .filter(text -> hasAny(text, words));
    }

    private static boolean hasAny(String text, List<Wording.Token> words) {
        return words.stream().anyMatch(token -> Stems.of(text).contains(token.stem()));
    }

    /** A name means rows where it is in the singular, or follows a word such as "from". */
    private static boolean namesRows(String text, Range<Integer> span) {
        String name = text.substring(span.lowerEndpoint(), span.upperEndpoint());
        return !span.isEmpty()
                && !text.substring(span.upperEndpoint()).matches("(?is) (count|rate|percent\\w*|share|volume)\\b.*")
                && (!name.endsWith("s")
                        || BEFORE_ROWS
                                .matcher(text.substring(0, span.lowerEndpoint()))
                                .find());
    }

    /**
     * Of two names in the same words the longer counts, so "sales agent" does not name "sales". Failing any, "units of tea
     * sold" names "units sold".
     */
    private static Map<Measure, Range<Integer>> findMetrics(
            Wording wording, List<NamedValue> values, Vocabulary vocabulary) {
        List<Range<Integer>> spans = Streams.concat(
                        vocabulary.measures().flatMap(Measure::names),
                        vocabulary.tables().stream().flatMap(table -> vocabulary.namesOf(table).stream()),
                        vocabulary.fields().map(Field::shortName),
                        Stream.of("sales rep", "sales representative", "sales agent", "sales person", "sales manager"))
                .flatMap(name -> wording.find(name).stream())
                .collect(Collectors.toCollection(ArrayList::new));
        values.stream().filter(NamedValue::certain).map(NamedValue::span).forEach(spans::add);
        Map<Measure, Range<Integer>> found = new LinkedHashMap<>();
        vocabulary
                .measures()
                .forEach(measure -> measure.names()
                        .flatMap(name -> wording.findNoun(name).stream())
                        .filter(span -> spans.stream().noneMatch(other -> other.encloses(span) && !other.equals(span)))
                        .findFirst()
                        .ifPresent(span -> found.put(measure, span)));
        if (found.keySet().stream().allMatch(measure -> measure.names().anyMatch(vocabulary::isAlsoTableOrColumn))) {
            vocabulary
                    .measures()
                    .filter(measure ->
                            measure.names().anyMatch(name -> Stems.of(name).size() > 1 && wording.hasAllOf(name)))
                    .filter(measure -> measure.isTotal()
                            || wording.has(Cue.AVERAGE)
                            || !Cue.AVERAGE.isIn(measure.metric().name()))
                    .forEach(measure -> found.putIfAbsent(measure, Range.closedOpen(0, 0)));
        }
        return found;
    }

    /** The metrics that it names in words which can mean nothing else. */
    List<Measure> certainMetrics() {
        return metrics.keySet().stream()
                .filter(measure -> !vocabulary.isAlsoTableOrColumn(textOf(requireNonNull(metrics.get(measure)))))
                .toList();
    }

    private String textOf(Range<Integer> span) {
        return span.isEmpty() ? "?" : wording.text().substring(span.lowerEndpoint(), span.upperEndpoint());
    }

    /** Whether a cue stands outside the names of metrics and columns, as "rate" does not in "rental rate". */
    boolean asksFor(Cue cue) {
        Stream<Range<Integer>> columns = vocabulary.fields().flatMap(field -> wording.find(field.shortName()).stream());
        return wording.has(cue)
                && wording.without(Stream.concat(metrics.values().stream(), columns))
                        .has(cue);
    }

    /** "By what percentage did it grow" asks for none. */
    boolean asksForShare() {
        return (asksFor(Cue.SHARE) || wording.text().matches("(?s).*(?<!\\d) %(?!\\S).*"))
                && !(asksFor(Cue.GROWTH)
                        && (time.unit() != null || time.relation() == TimeFacts.Relation.SIDE_BY_SIDE));
    }

    /** Whether a word may name something that the schema lacks. A key is not listed, but it is there. */
    boolean mayBeMissing(Wording.Token token) {
        return !token.isFiller()
                && vocabulary.tables().stream()
                        .flatMap(table -> vocabulary.table(table).columns().stream())
                        .noneMatch(column ->
                                column.readable() && Stems.of(column.name()).contains(token.stem()));
    }

    /** Whether the question, or what guides its answer, speaks of a column. */
    boolean mentions(Field field) {
        return wording.mentions(field)
                || guidance().stream()
                        .anyMatch(text -> Flaws.names(text, field)
                                || text.equals(vocabulary.description(field.owner(), field.column())));
    }

    /** The question without its periods. */
    String text() {
        return time.rest();
    }

    boolean isEnglish() {
        return wording.has(Cue.ENGLISH)
                || (2 * unknownWords().size()
                                < wording.tokens().size()
                                        + metrics.size()
                                        + time.periods().size()
                        && wording.tokens().stream()
                                .allMatch(token -> token.word().folded().matches("\\w+")));
    }
}
