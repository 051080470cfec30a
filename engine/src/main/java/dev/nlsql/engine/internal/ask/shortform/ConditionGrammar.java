package dev.nlsql.engine.internal.ask.shortform;

import static dev.nlsql.engine.internal.ask.shortform.GrammarRules.when;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of {@link ShortGrammar} for conditions. Their constants come from the question and the notes alone. */
final class ConditionGrammar {
    private static final Pattern NUMBER = Pattern.compile("\\b\\d+(\\.\\d+)?\\b");

    /** Digits that start with a zero are text, such as a phone number. */
    private static final Pattern CODE = Pattern.compile("(?<![\\w.,])0\\d{3,30}\\b");

    private static final Pattern QUOTED = Pattern.compile("(?<!\\w)['\"“‘]([^'\"”’\\n]{1,80})['\"”’]");
    private static final int MAX_PHRASE_WORDS = 4;

    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;
    private final GrammarRules rules;

    ConditionGrammar(QuestionFacts facts, GrammarRules rules) {
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
        this.rules = rules;
    }

    /** Adds the rules {@code condition}, {@code operator} and {@code threshold}, where the question gives cause for them. */
    void define(boolean wide) {
        String guidance = String.join("\n", facts.guidance());
        boolean negates = wording.has(Cue.NEGATION, Cue.EXCLUSION)
                || guidance.matches("(?is).*\\b(no|not|never|null|exclud\\w+|ignore|out)\\b.*|.*(<>|!=).*");
        List<String> numbers = Stream.concat(
                        facts.quantities().constants().stream(),
                        NUMBER.matcher(guidance).results().map(MatchResult::group))
                .toList();
        rules.defineWords("constant", numbers.stream());
        rules.defineWords(
                "threshold",
                Stream.concat(
                        numbers.stream(),
                        facts.quantities().counts().stream()
                                .map(count -> ((Constant) count.right().get(0)).sql())));
        defineStrings(guidance, wide);
        rules.define("operator", "' = '", "' > '", "' < '", "' >= '", "' <= '", when(negates, "' != ' | ' <> '"));
        rules.defineFields("text", vocabulary.fields(Kind.TEXT));
        rules.defineFields(
                "numeric",
                vocabulary
                        .fields()
                        .filter(field -> field.kind() == Kind.NUMBER || (field.kind() == Kind.ID && namesId(field))));
        rules.defineFields(
                "named",
                vocabulary
                        .fields(Kind.NUMBER)
                        .filter(field -> isFlag(field)
                                ? facts.mentions(field) || isDescribed(field)
                                : facts.mentions(field)
                                        && (negates || wording.text().matches("(?is).*\\b(out of|(are|is) in) .*"))));
        rules.defineFields("flag", vocabulary.fields(Kind.BOOLEAN).filter(field -> facts.mentions(field)));
        rules.defineFields(
                "nullable",
                vocabulary
                        .fields()
                        .filter(field -> field.column().nullable()
                                && facts.mentions(field)
                                && (!field.shortName().endsWith("name") || wording.hasAllOf(field.shortName()))));
        rules.defineWords("table", vocabulary.tables().stream().map(vocabulary::nameOf));
        boolean bare = !rules.has("threshold");
        rules.define(
                "test",
                "<text> (' = '" + when(negates, " | ' != ' | ' <> '") + ") <string>",
                "<text> " + when(negates, "' NOT'? ") + "' IN (' <string> (', ' <string>){0,9} ')'",
                "<open> ' = ' <phrase>",
                when(
                        wording.has(Cue.PATTERN) || !facts.unknownWords().isEmpty(),
                        "<text> " + when(negates, "' NOT'? ") + "' LIKE ' <pattern>"),
                "<numeric> <operator> <constant>",
                "<metric> <operator> <constant>",
                when(wide, "<aggregate> <operator> <threshold>"),
                when(wide && negates, "<row> ' IS ' 'NOT '? 'NULL'"),
                when(wide && negates, "<nullable> ' IS NOT NULL'"),
                "<numeric> ' BETWEEN ' <constant> ' AND ' <constant>",
                "<numeric> ' IN (' <constant> (', ' <constant>){0,9} ')'",
                when(!wording.has(Cue.AVERAGE) && !wording.asksForExtreme(), "<named> <operator> [01]"),
                "<flag> ' = ' ('TRUE' | 'FALSE' | 'true' | 'false')",
                when(facts.asksFor(Cue.COMPARISON) && bare, "<numeric> <operator> <numeric>"),
                when(facts.asksFor(Cue.COMPARISON) && bare, "<time> <operator> <time>"),
                when(
                        wording.has(Cue.COMPARISON) && (wording.has(Cue.AVERAGE) || wording.asksForExtreme()),
                        "<numeric> <operator> '(SELECT ' <function> <numeric> ') FROM data)'"),
                when(negates || wording.has(Cue.MISSING_VALUE), "<nullable> ' IS NULL'"),
                when(
                        wording.text().matches("(?is).*\\b(have|has|with|given|gave)( us)? an? .*")
                                || (negates && !facts.notes().isEmpty()),
                        "<nullable> ' IS NOT NULL'"));
        String absence = "<row> ' NOT IN (SELECT ' <alias> '.' <alias> ' FROM ' <table>";
        rules.define(
                "condition",
                "<test>",
                when(wording.text().contains(" or "), "'(' <test> ' OR ' <test> ')'"),
                when(wording.has(Cue.NEGATION), absence + (rules.has("test") ? " (' WHERE ' <test>)?" : "") + " ')'"));
    }

    /** Stored values, and words of the question that may be values which were not sampled. */
    private void defineStrings(String guidance, boolean wide) {
        List<Wording.Token> unknown = facts.unknownWords();
        Stream<String> stored = vocabulary
                .fields(Kind.TEXT)
                .flatMap(field -> vocabulary.allValues(field).stream())
                .filter(value -> (value.length() > 2 && guidance.contains(value))
                        || unknown.stream().anyMatch(token -> !token.isFiller() && token.mayStandFor(value)));
        Stream<String> quoted =
                QUOTED.matcher(facts.text() + "\n" + guidance).results().map(found -> found.group(1));
        Stream<String> ofMetrics = vocabulary
                .fields(Kind.TEXT)
                .flatMap(field -> vocabulary.allValues(field).stream())
                .filter(value -> wide && wording.find(value).isPresent());
        Stream<String> named = facts.values().stream().flatMap(value -> value.places().values().stream());
        List<String> strings = Streams.concat(
                        named,
                        ofMetrics,
                        stored,
                        quoted,
                        CODE.matcher(facts.text()).results().map(MatchResult::group),
                        phrases(unknown.stream()
                                .filter(token -> !token.word()
                                                .written()
                                                .equals(token.word().folded())
                                        && token.word().start() > 0)
                                .toList()))
                .toList();
        rules.defineWords("string", strings.stream().map(ShortPrompt::literal));
        rules.defineWords(
                "phrase",
                phrases(unknown.stream().filter(token -> !token.isFiller()).toList())
                        .map(ShortPrompt::literal));
        rules.defineFields(
                "open",
                vocabulary
                        .fields(Kind.TEXT)
                        .filter(field -> vocabulary.profile(field).isEmpty()
                                && (vocabulary.label(field.owner()).contains(field)
                                        || wording.mentions(field)
                                        || !vocabulary.snapshot().searchIndex().sharesValues())));
        if (wording.has(Cue.PATTERN) || !strings.isEmpty()) {
            rules.define("pattern", "[\\x27] [^\\x27\\n(]{1,40} [\\x27]");
        }
    }

    /** Each of these words, alone and up to each of the next few. */
    private Stream<String> phrases(List<Wording.Token> words) {
        return words.stream()
                .flatMap(first -> words.stream()
                        .filter(last -> last.word().end() > first.word().start())
                        .limit(MAX_PHRASE_WORDS)
                        .map(last -> facts.text()
                                .substring(first.word().start(), last.word().end()))
                        .filter(phrase -> Word.split(phrase).size() <= MAX_PHRASE_WORDS));
    }

    /** "We still sell it" is about the flag "1 if we no longer sell it". */
    private boolean isDescribed(Field flag) {
        return wording.hasAnyOf(vocabulary.description(flag.owner(), flag.column()))
                && wording.mentions(flag.owner())
                && wording.text().matches("(?is).*\\b(still|no longer|any ?more)\\b.*");
    }

    private boolean isFlag(Field field) {
        return vocabulary.description(field.owner(), field.column()).matches("(?s)[01] if .*")
                || vocabulary
                        .profile(field)
                        .filter(profile -> "0".equals(profile.lowest()) && "1".equals(profile.highest()))
                        .isPresent()
                || Set.of("0", "1").equals(Set.copyOf(vocabulary.allValues(field)));
    }

    /** Whether the question gives an id, as in "order 17" or "the customer with id 5". */
    private boolean namesId(Field id) {
        return wording.text().matches("(?is).*\\bid\\W+(is |of )?\\d.*")
                || wording.find(vocabulary.nameOf(id.owner()))
                        .filter(span ->
                                wording.text().substring(span.upperEndpoint()).matches("(?s) (number |#)?\\d.*"))
                        .isPresent();
    }
}
