package dev.nlsql.engine.internal.ask.shortform;

import static dev.nlsql.engine.internal.ask.shortform.GrammarRules.when;
import static java.util.stream.Collectors.joining;

import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Builds the GBNF grammar for one question. It has only real columns, and only the clauses and constants that the question
 * gives cause for.
 *
 * <p>Forbidding a token does not change a model's mind: it writes the nearest nonsense instead. So this admits what the
 * model likes to write, such as aliases, or a value beside the wrong column, and the menders put that right.
 */
final class ShortGrammar {
    private final QuestionFacts facts;
    private final Vocabulary vocabulary;
    private final Wording wording;
    private final boolean wide;
    private final GrammarRules rules = new GrammarRules();

    /** A wide grammar has every metric and number column, and arithmetic on aggregates with filters of their own. */
    ShortGrammar(QuestionFacts facts, boolean wide) {
        this.wide = wide;
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
        this.wording = facts.wording();
    }

    String write() {
        defineTerms();
        new ConditionGrammar(facts, rules).define(wide);
        if (wide) {
            defineArithmetic();
        }
        boolean ranks = wording.asksForExtreme();
        rules.define("where", "' WHERE ' <condition> ((' AND ' | ' OR ') <condition>){0,4}");
        rules.define("group", "' GROUP BY ' <dimension> (', ' <dimension>){0,3}");
        rules.define(
                "having",
                "' HAVING ' <aggregate> <operator> <threshold> (' AND ' <aggregate> <operator> <threshold>)?");
        rules.define(
                "order", when(ranks || wording.has(Cue.SORT), "' ORDER BY ' (<term> | <alias>) (' ASC' | ' DESC')?"));
        rules.define("limit", when(ranks, "' LIMIT ' [1-9] [0-9]{0,3}"));
        rules.define("item", "<term> (' AS ' <alias>)?", "<calculation> (' AS ' <alias>)?");
        // The engine computes a share. A model that is kept from doing so fills the list with attempts.
        rules.define(
                "items",
                facts.asksForShare() || facts.asksFor(Cue.SHARE)
                        ? "(<dimension> ', '){0,2} <item>"
                        : "<item> (', ' <item>){0,5}");
        String clauses = Stream.of("where", "group", "having", "order", "limit")
                .filter(rules::has)
                .map(clause -> " <" + clause + ">?")
                .collect(joining());
        rules.defineWords(
                "unknown",
                facts.unknownWords().stream()
                        .filter(token -> !token.isProperName())
                        .map(token -> token.word().folded()));
        String query = "'SELECT ' 'DISTINCT '? <items> ' FROM data'" + clauses;
        rules.define(
                "root",
                query + " [;\\n]?",
                when(wide, "'SELECT ' ('COUNT(*)' | 'AVG(' <alias> ')') (' AS ' <alias>)? ' FROM (' " + query + " ')'"),
                when(!wide, "'MISSING ' <unknown>"),
                when(
                        !wide
                                && wording.has(Cue.VAGUE)
                                && facts.metrics().isEmpty()
                                && vocabulary.measures().count() > 1,
                        "'ASK'"),
                when(!wide && !facts.guidance().isEmpty(), "'FULL SQL'"));
        return rules.text();
    }

    private void defineTerms() {
        boolean named = !wide && !facts.certainMetrics().isEmpty();
        boolean hasMetrics = vocabulary.measures().findAny().isPresent();
        rules.define("alias", "[a-z] [a-z_0-9]{0,30}");
        rules.defineFields("column", vocabulary.fields().filter(field -> field.kind() != Kind.REFERENCE));
        rules.defineFields("time", vocabulary.fields(Kind.TIME));
        rules.defineFields(
                "number",
                vocabulary
                        .fields(Kind.NUMBER)
                        .filter(field -> wide
                                || !hasMetrics
                                || facts.mentions(field)
                                || (!named
                                        && (wording.has(Cue.PROPERTY)
                                                || !facts.unknownWords().isEmpty()))));
        rules.defineWords("row", vocabulary.tables().stream().map(vocabulary::rowName));
        rules.defineWords(
                "metric",
                vocabulary
                        .measures()
                        .filter(measure -> wide
                                || facts.metrics().containsKey(measure)
                                || (!named && !wording.has(Cue.PROPERTY) && mayBeMeant(measure)))
                        .map(Measure::name));
        rules.define("function", "'SUM('", "'AVG('", "'MIN('", "'MAX('");
        rules.define(
                "aggregate",
                "<function> <metric> ')'",
                "<metric>",
                "<function> <number> (' * ' <number>)? ')'",
                when(!named || wording.has(Cue.COUNT), "'COUNT(' 'DISTINCT '? (<row> | <column>) ')'"),
                when(wide, "'COUNT(*)'"),
                when(wide, "<function> <metric> ' * ' <number> ')'"),
                when(wide, "<function> 'DATEDIFF(' <time> ', ' <time> '))'"),
                when(wide, "'COUNT(DISTINCT ' ('DATE(' | 'WEEK(' | 'MONTH(') <time> '))'"),
                when(!named && wording.has(Cue.AVERAGE), "'AVG(' <row> ')'"),
                when(!named && wording.asksForExtreme(), "('MIN(' | 'MAX(') <time> ')'"));
        String unit = facts.time().unit();
        rules.define(
                "dimension", "<column>", unit == null ? "" : "'" + unit.toUpperCase(Locale.ROOT) + "(' <time> ')'");
        rules.define("term", "<dimension>", "<aggregate>");
    }

    private void defineArithmetic() {
        rules.define("figure", "<aggregate>", "<aggregate> ' FILTER (WHERE ' <test> (' AND ' <test>)? ')'");
        rules.define("operand", "<figure>", "'(' <figure> ')'", "'100' '.0'?", "<constant>");
        boolean isAsked =
                facts.asksForShare() || wording.has(Cue.ARITHMETIC, Cue.AVERAGE, Cue.GROWTH, Cue.NEEDS_WIDE_GRAMMAR);
        rules.define("sign", when(isAsked, "' / ' | ' * ' | ' - ' | ' + '"));
        rules.define(
                "calculation",
                "<figure>",
                "<operand> (<sign> <operand>){1,2}",
                "'(' <figure> <sign> <operand> ')' (<sign> <operand>){0,2}",
                "<number> <sign> <number>",
                "'DATEDIFF(' <time> ', ' <time> ')'");
    }

    /** "Spent" or "sold" may mean the first metric or a quantity. Any other metric needs a word of its name. */
    private boolean mayBeMeant(Measure measure) {
        return (measure.isTotal()
                        && !measure.isCount()
                        && (vocabulary.measures().findFirst().orElseThrow().equals(measure)
                                || measure.names().anyMatch(wording::hasAnyOf)
                                || measure.isQuantity()))
                || (!measure.isCount()
                        && measure.names()
                                .anyMatch(name -> Word.foldedWords(name).stream()
                                                .filter(wording::hasAllOf)
                                                .count()
                                        > 1))
                || facts.guidance().contains(measure.metric().description());
    }
}
