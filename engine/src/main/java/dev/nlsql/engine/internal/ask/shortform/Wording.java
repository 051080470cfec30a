package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The words of a question, and which tables and columns they name. */
final class Wording {
    /** The similarity from which a word is taken for a name. */
    static final double SIMILAR = 0.5;

    private static final int MAX_ADJECTIVES = 3;

    /** These say what to do with the data, or nothing at all, so no column need answer to them. */
    private static final Set<String> GENERAL = Set.copyOf(Stems.of("""
            show list find give return tell get got display provide calculate compute identify determine please see look
            can will may us many much number count total sum overall altogether combined amount value figure average avg
            mean typical maximum minimum max min top bottom highest lowest largest smallest greatest biggest best worst
            least greater larger higher lower bigger smaller less fewer fewest high low big small leading rank ranking
            popular common frequent frequently often busiest exceed one two three four five six seven eight nine ten twenty
            hundred thousand million different distinct unique sort sorted ascending descending alphabetical alphabetically
            per every among along whose across within without never ever always still yet already currently current now far
            corresponding correspond respective information data record entry row percentage percent share proportion
            fraction rate need want know use make made take took taken come came bring brought generate earn place put go
            went receive belong locate live base exist happen occur involve associate relate call named name first last
            new time day daily weekday week weekly month monthly quarter quarterly year yearly annual trend date growth grow grew
            change increase decrease decline drop fell fallen shrink shrank shrunk difference gap ratio cumulative running compare comparison versus vs breakdown break broken split group
            distribution dollar usd euro eur include exclude except outside contain start begin end letter word substring
            either whether none nobody nothing zero missing empty blank kind type thing something anything anyone well just
            exactly together single individual sell sold selling seller buy bought purchase spend spent spending money worth perform
            performance work handle account contribute offer carry run produce serve file register like latest earliest
            recent recently newest longest shortest weakest strongest oldest chart plot graph summarize summary lifetime world database"""));

    /** Function words, and verbs that only carry a sentence. They may be part of a value, but alone they name nothing. */
    private static final Set<String> FILLERS = Set.copyOf(Stems.of("""
            away back around round out off onto upon via since until till while whilst though although however toward towards
            throughout beside behind beyond amongst whereas whenever wherever whatever whichever else also again even quite rather
            really actually roughly approximately basically usually typically generally normally anyway indeed
            once might must shall ought able going gone done given gave kept keep move evolve develop progress vary
            become became seem appear turn stand stood say said think wonder let pull fetch thanks hold held people folks right side inclusive cover
            next alongside column leave leaving aside ignore job range hand mix net gross catalog catalogue"""));

    /** One word. Its stem is empty if it is one such as "the". */
    record Token(Word word, String stem, boolean startsSentence) {
        /** Whether it may be another word for a stored value, as "Polish" is for "Poland" and "female" for "F". */
        boolean mayStandFor(String value) {
            return (isProperName() || value.length() <= 3) && value.regionMatches(true, 0, word.folded(), 0, 1);
        }

        /** Whether the letters of a code stand in it in their order, as those of "mgr" do in "manager". */
        boolean isShortenedTo(String code) {
            return word.folded()
                    .matches(code.toLowerCase(Locale.ROOT)
                            .codePoints()
                            .mapToObj(letter -> Pattern.quote(Character.toString(letter)) + ".*")
                            .collect(joining()));
        }

        boolean isFiller() {
            return FILLERS.contains(stem) && !isProperName();
        }

        boolean isProperName() {
            return !startsSentence && word.written().matches("\\p{Lu}\\p{Ll}.*");
        }

        boolean isGeneral() {
            return stem.length() < 2
                    || GENERAL.contains(stem)
                    || !Character.isLetter(stem.charAt(0))
                    || stem.matches("x+");
        }
    }

    private final String text;
    private final Vocabulary vocabulary;
    private final List<Token> tokens;

    Wording(String text, Vocabulary vocabulary) {
        this.text = text;
        this.vocabulary = vocabulary;
        // The "order" of "in descending order" is no table.
        this.tokens = Word.split(Cue.SORT.blankIn(text).replaceAll("(?i)(n['’]t|['’](ve|ll|re))\\b", "   ")).stream()
                .map(word -> new Token(
                        word,
                        Stems.of(word.folded()).stream().findFirst().orElse(""),
                        word.start() == 0
                                || text.substring(Math.max(0, word.start() - 5), word.start())
                                        .matches("(?s).*([?!]|[^A-Z.]{3}\\.) ")))
                .toList();
    }

    /** The same with these parts of the text overwritten, so that they name nothing and ask for nothing. */
    Wording without(Stream<Range<Integer>> spans) {
        char[] masked = text.toCharArray();
        spans.forEach(span -> Arrays.fill(masked, span.lowerEndpoint(), span.upperEndpoint(), 'x'));
        return new Wording(new String(masked), vocabulary);
    }

    String text() {
        return text;
    }

    List<Token> tokens() {
        return tokens;
    }

    /** The words that carry its subject. */
    List<Token> contentWords() {
        return tokens.stream().filter(token -> !token.isGeneral()).toList();
    }

    boolean has(Cue... cues) {
        return Stream.of(cues).anyMatch(cue -> cue.isIn(text));
    }

    boolean asksForExtreme() {
        return has(Cue.LOW, Cue.HIGH, Cue.EXTREME);
    }

    /** Finds the words of a name, side by side and in any inflection. */
    Optional<Range<Integer>> find(String name) {
        List<String> wanted = Stems.of(name);
        List<Token> words =
                tokens.stream().filter(token -> !token.stem().isEmpty()).toList();
        int at = wanted.isEmpty() ? -1 : Collections.indexOfSubList(Lists.transform(words, Token::stem), wanted);
        return at < 0
                ? Optional.empty()
                : Optional.of(Range.closedOpen(
                        words.get(at).word().start(),
                        words.get(at + wanted.size() - 1).word().end()));
    }

    /** The same, but only in the singular or the plural: "shipped" does not name "shipping". */
    Optional<Range<Integer>> findNoun(String name) {
        return find(name)
                .filter(span -> NameWords.split(name)
                        .containsAll(
                                NameWords.split(text.substring(span.lowerEndpoint(), span.upperEndpoint())).stream()
                                        .filter(word -> !Stems.of(word).isEmpty())
                                        .toList()));
    }

    /** Whether it has every word of a name, in any order. */
    boolean hasAllOf(String name) {
        return !Stems.of(name).isEmpty() && Lists.transform(tokens, Token::stem).containsAll(Stems.of(name));
    }

    boolean hasAnyOf(String name) {
        return !Collections.disjoint(Lists.transform(tokens, Token::stem), Stems.of(name));
    }

    /** Whether it has a word of a column's name, other than those of its table. */
    boolean mentions(Field field) {
        return tokens.stream()
                .filter(token -> !token.stem().isEmpty())
                .filter(token -> !field.shortName().contains("_")
                        || !Stems.of(vocabulary.nameOf(field.owner())).contains(token.stem()))
                .anyMatch(token -> means(token, vocabulary.namesOf(field)));
    }

    boolean mentions(TableName table) {
        return tokens.stream().anyMatch(token -> !token.stem().isEmpty() && means(token, vocabulary.namesOf(table)));
    }

    static boolean means(Token token, List<String> names) {
        return names.stream().anyMatch(name -> Stems.similarity(token.stem(), name) >= SIMILAR);
    }

    /** The tables that it names, in order. */
    List<TableName> tables() {
        return IntStream.range(0, tokens.size())
                .mapToObj(this::tableEndingAt)
                .flatMap(Optional::stream)
                .distinct()
                .toList();
    }

    /** The table that the noun phrase at a position names, as "loyal customers" does. */
    Optional<TableName> tableAfter(int position) {
        return Streams.findLast(phraseAfter(position).boxed().flatMap(index -> tableEndingAt(index).stream()));
    }

    /** The first plural in the noun phrase at a position, which is its head. */
    Optional<Token> pluralAfter(int position) {
        return phraseAfter(position)
                .filter(index ->
                        isPlural(index) || tokens.get(index).word().folded().equals("people"))
                .mapToObj(tokens::get)
                .findFirst();
    }

    /** The columns whose whole name, or else whose last word, is in the noun phrase at a position. */
    List<Field> fieldsAfter(int position) {
        List<String> phrase = phraseAfter(position)
                .mapToObj(index -> tokens.get(index).stem())
                .toList();
        List<Field> whole = vocabulary
                .fields()
                .filter(field -> vocabulary.namesOf(field).stream()
                        .map(Stems::of)
                        .anyMatch(name -> !name.isEmpty() && phrase.containsAll(name)))
                .toList();
        return whole.isEmpty()
                ? vocabulary
                        .fields()
                        .filter(field -> phrase.contains(Iterables.getLast(Stems.of(field.shortName()), "?")))
                        .toList()
                : whole;
    }

    /** The words from a position up to the first that is a plural, or before one such as "of". */
    private IntStream phraseAfter(int position) {
        int first = (int) tokens.stream()
                .takeWhile(token -> token.word().start() < position)
                .count();
        return IntStream.range(first, Math.min(tokens.size(), first + MAX_ADJECTIVES + 1))
                .takeWhile(index -> !tokens.get(index).stem().isEmpty()
                        && (index == first
                                || !isPlural(index - 1)
                                || tableEndingAt(index - 1).isEmpty()));
    }

    private boolean isPlural(int index) {
        String word = tokens.get(index).word().folded();
        return !NameWords.singular(word).equals(word);
    }

    /** A table is named by all its words, or else by the last of them, if no other table ends in that. */
    private Optional<TableName> tableEndingAt(int index) {
        List<String> before = Lists.transform(tokens.subList(0, index + 1), Token::stem);
        Map<Integer, List<TableName>> byMatch = new TreeMap<>(Comparator.reverseOrder());
        for (TableName table : vocabulary.tables()) {
            for (String name : vocabulary.namesOf(table)) {
                List<String> stems = Stems.of(name);
                if (!stems.isEmpty() && stems.get(stems.size() - 1).equals(before.get(index))) {
                    boolean whole =
                            stems.equals(before.subList(Math.max(0, before.size() - stems.size()), before.size()));
                    if (whole || !tokens.get(index).isGeneral()) {
                        byMatch.computeIfAbsent(whole ? stems.size() : 0, any -> new ArrayList<>())
                                .add(table);
                    }
                }
            }
        }
        return byMatch.values().stream()
                .findFirst()
                .filter(best -> Set.copyOf(best).size() == 1)
                .map(best -> best.get(0));
    }

    /** The tables that it names, and those that it names by a word which no other table has. */
    List<TableName> tablesAlluded() {
        Stream<TableName> byOneWord = contentWords().stream()
                .map(token -> vocabulary.tables().stream()
                        .filter(table -> Stems.of(vocabulary.nameOf(table)).contains(token.stem()))
                        .toList())
                .filter(tables -> tables.size() == 1)
                .map(tables -> tables.get(0));
        return Stream.concat(tables().stream(), byOneWord).distinct().toList();
    }

    /** Whether any name in the schema or the catalog is like a word. */
    boolean isName(Token token) {
        return vocabulary.tables().stream().anyMatch(table -> means(token, vocabulary.namesOf(table)))
                || vocabulary.fields().anyMatch(field -> means(token, vocabulary.namesOf(field)))
                || vocabulary
                        .measures()
                        .anyMatch(measure -> means(token, measure.names().toList()));
    }
}
