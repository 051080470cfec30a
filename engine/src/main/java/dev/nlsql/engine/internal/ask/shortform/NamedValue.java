package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.support.Countries;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Words of a question that seem to mean a stored value.
 *
 * @param places the columns that hold it, the likeliest first, each with its own spelling
 * @param certain whether the question can hardly mean anything else by them
 */
record NamedValue(Range<Integer> span, Map<Field, String> places, boolean certain) {
    private static final double MIN_SCORE = 0.45;
    private static final double CERTAIN_SCORE = 0.72;

    /** People's names are not sampled, so a part of one may be found as some other value. */
    private static final Pattern PROPER_NAME = Pattern.compile("(?<= )\\p{Lu}\\p{Ll}++( \\p{Lu}[\\p{L}'-]++)++");

    private static final Pattern CAPITALS = Pattern.compile("\\b\\p{Lu}\\p{L}++( \\p{Lu}\\p{L}++)*+");

    private static final int MIN_SHARED_LETTERS = 5;

    /** Takes what the index of values found, and adds the values that the question inflects, as "Canadian" does. */
    static List<NamedValue> findAll(
            Wording wording, List<ColumnProfiles.Match> matches, List<NamedValue> names, Vocabulary vocabulary) {
        List<NamedValue> found = new ArrayList<>();
        for (ColumnProfiles.Match match : matches) {
            int start = wording.text().indexOf(match.words());
            if (start >= 0 && !match.partial() && match.score() >= MIN_SCORE && !isChancePart(match, wording)) {
                vocabulary
                        .fields(match.table())
                        .filter(field -> field.kind() == Kind.TEXT
                                && field.column().name().equals(match.column())
                                && !(match.isCoincidence()
                                        && vocabulary.allValues(field).isEmpty()))
                        .forEach(field -> add(
                                found,
                                Range.closedOpen(start, start + match.words().length()),
                                field,
                                match.value(),
                                match.score() >= CERTAIN_SCORE));
            }
        }
        for (Wording.Token token : wording.tokens().stream()
                .filter(token -> !token.stem().isEmpty() && !wording.isName(token))
                .toList()) {
            Range<Integer> span =
                    Range.closedOpen(token.word().start(), token.word().end());
            vocabulary
                    .fields(Kind.TEXT)
                    .forEach(field -> vocabulary
                            .valuesLike(field, token)
                            .filter(value -> inflects(token, field, value))
                            .max(Comparator.comparing(value -> sharedLetters(token, value)))
                            .ifPresent(value -> add(found, span, field, value, true)));
        }
        addInflectedPhrases(found, wording, vocabulary);
        if (vocabulary.fields().anyMatch(vocabulary::isPersonName)) {
            PROPER_NAME
                    .matcher(wording.text())
                    .results()
                    .map(name -> Range.closedOpen(name.start(), name.end()))
                    .forEach(name -> found.removeIf(value -> name.encloses(value.span())
                            && !name.equals(value.span())
                            && !value.isCategory(vocabulary)));
        }
        addOtherNames(found, wording, vocabulary);
        found.removeIf(value -> value.namesCurrency(wording));
        found.removeIf(value -> names.stream().anyMatch(name -> name.span().encloses(value.span())));
        return Stream.concat(found.stream(), names.stream())
                .sorted(Comparator.comparing(value -> value.span().lowerEndpoint()))
                .map(value -> value.ranked(wording, vocabulary))
                .toList();
    }

    /** "Each road bike" names the value "Road Bikes", unless the schema has a name for each of the words. */
    private static void addInflectedPhrases(List<NamedValue> found, Wording wording, Vocabulary vocabulary) {
        List<Wording.Token> unnamed = wording.contentWords().stream()
                .filter(token -> !wording.isName(token))
                .filter(token -> found.stream()
                        .noneMatch(value -> value.certain()
                                && value.span().contains(token.word().start())))
                .toList();
        vocabulary
                .fields(Kind.TEXT)
                .forEach(field -> vocabulary.allValues(field).stream()
                        .filter(value -> !unnamed.isEmpty() && Stems.of(value).size() > 1)
                        .forEach(value -> wording.findNoun(value)
                                .filter(span -> unnamed.stream()
                                        .anyMatch(token ->
                                                span.contains(token.word().start())))
                                .ifPresent(span -> {
                                    found.removeIf(other -> !other.certain() && span.encloses(other.span()));
                                    add(found, span, field, value, true);
                                })));
    }

    /** "The United States" may be stored as USA, and "Tool Boxes" as Tool Box. */
    private static void addOtherNames(List<NamedValue> found, Wording wording, Vocabulary vocabulary) {
        for (Matcher name = CAPITALS.matcher(wording.text()); name.find(); ) {
            Range<Integer> span = Range.closedOpen(name.start(), name.end());
            Map<Field, String> places = new LinkedHashMap<>();
            if (found.stream()
                    .noneMatch(value ->
                            value.span().encloses(span) && value.places().containsValue(value.words(wording.text())))) {
                Countries.namesOf(name.group()).stream()
                        // "IT" is more likely a department than Italy.
                        .filter(any -> !name.group().matches("(?!US|UK).."))
                        .forEach(other -> vocabulary
                                .fields(Kind.TEXT)
                                .filter(field ->
                                        field.shortName().contains("country") && vocabulary.holds(field, other))
                                .forEach(field -> places.put(field, other)));
                singulars(name.group())
                        .forEach(other -> vocabulary
                                .fields(Kind.TEXT)
                                .filter(field -> vocabulary.holds(field, other))
                                .forEach(field -> places.putIfAbsent(field, other)));
            }
            if (!places.isEmpty()) {
                found.removeIf(value -> span.encloses(value.span()));
                found.add(new NamedValue(span, places, true));
            }
        }
    }

    /** What a name of several words may be the plural of. One word is found by its stem. */
    private static Stream<String> singulars(String name) {
        return Stream.of("s", "es")
                .filter(ending -> name.contains(" ") && name.endsWith(ending))
                .map(ending -> name.substring(0, name.length() - ending.length()));
    }

    /** In "albums by Queen" it is no album's title, and in "the album Queen" it is. */
    private NamedValue ranked(Wording wording, Vocabulary vocabulary) {
        Wording rest = wording.without(Stream.of(span));
        Optional<TableName> subject = rest.tables().stream()
                .findFirst()
                .or(() -> vocabulary.measures().findFirst().flatMap(Measure::table));
        Comparator<Field> likelihood = Comparator.comparing((Field field) ->
                        isBeside(rest, vocabulary.nameOf(field.owner())) || isBeside(rest, field.shortName()))
                .thenComparing(field -> !(field.table().equals(subject)
                        && vocabulary.label(field.owner()).contains(field)))
                .thenComparing(field -> rest.tables().contains(field.owner()))
                .thenComparing(field -> rest.mentions(field.owner()))
                .thenComparing(rest::mentions)
                .thenComparing(field ->
                        !vocabulary.description(field.owner(), field.column()).isEmpty())
                .thenComparing(field -> subject.filter(table -> vocabulary.reachesOne(table, field.owner()))
                        .isPresent());
        Map<Field, String> ranked = new LinkedHashMap<>();
        places.keySet().stream().sorted(likelihood.reversed()).forEach(field -> ranked.put(field, places.get(field)));
        return new NamedValue(span, ranked, certain);
    }

    /** "In Canadian dollars" selects no country. */
    private boolean namesCurrency(Wording wording) {
        return places.keySet().stream().allMatch(field -> field.shortName().contains("country"))
                && wording.text()
                        .substring(span.upperEndpoint())
                        .matches("(?is) (dollars?|pounds?|francs?|pesos?|yen|kron\\w+)\\b.*");
    }

    private boolean isBeside(Wording wording, String name) {
        return wording.find(name)
                .filter(found -> Math.abs(span.lowerEndpoint() - found.upperEndpoint()) <= 2
                        || Math.abs(found.lowerEndpoint() - span.upperEndpoint()) <= 2)
                .isPresent();
    }

    /** "Purchased" is no name for the value "Purchased audio file", nor "worth" for "north". */
    private static boolean isChancePart(ColumnProfiles.Match match, Wording wording) {
        List<String> words = Word.foldedWords(match.words());
        return !words.equals(Word.foldedWords(match.value()))
                && wording.tokens().stream()
                        .filter(token -> words.contains(token.word().folded()))
                        .allMatch(Wording.Token::isGeneral);
    }

    /** A general word counts only inside the question: "Return the names" is not about what was returned. */
    private static boolean inflects(Wording.Token token, Field field, String value) {
        boolean sameStem = Stems.of(value).equals(List.of(token.stem()));
        if (token.isGeneral() || Word.split(value).size() != 1) {
            return sameStem && token.word().start() > 0 && value.matches("\\w+ed");
        }
        boolean nationality =
                field.shortName().contains("country") && token.word().written().matches("\\p{Lu}\\w+(ish|ss|ese|ch)");
        return sameStem
                || sharedLetters(token, value) >= (nationality ? 2 : Math.max(MIN_SHARED_LETTERS, value.length() - 3));
    }

    private static int sharedLetters(Wording.Token token, String value) {
        return Strings.commonPrefix(token.word().folded(), String.join(" ", Word.foldedWords(value)))
                .length();
    }

    private static void add(List<NamedValue> found, Range<Integer> span, Field field, String value, boolean certain) {
        found.removeIf(other -> certain && !other.certain() && other.span().equals(span));
        NamedValue same = found.stream()
                .filter(other -> other.span().isConnected(span))
                .findFirst()
                .orElse(null);
        if (same == null) {
            found.add(new NamedValue(span, new LinkedHashMap<>(Map.of(field, value)), certain));
        } else if (same.span().equals(span)) {
            same.places().putIfAbsent(field, value);
        }
    }

    private boolean isCategory(Vocabulary vocabulary) {
        return certain
                && places.keySet().stream()
                        .anyMatch(field -> !vocabulary.allValues(field).isEmpty());
    }

    String words(String question) {
        return question.substring(span.lowerEndpoint(), span.upperEndpoint());
    }

    /** Whether a constant that the model wrote stands for this value. */
    boolean isSpelled(String constant, String question) {
        List<String> words = Word.foldedWords(constant);
        return Stream.concat(places.values().stream(), Stream.of(words(question)))
                .anyMatch(spelling -> Word.foldedWords(spelling).equals(words));
    }
}
