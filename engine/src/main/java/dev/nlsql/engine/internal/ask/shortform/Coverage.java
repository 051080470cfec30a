package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.ask.shortform.Term.RowsOf;
import dev.nlsql.engine.internal.ask.shortform.Term.Text;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a query leaves of its question. A grammar makes every reply valid, so this is how a wrong one shows.
 *
 * @param unknown words for which the schema has nothing
 * @param unused words for which it has something that the query does not read
 * @param flaws sentences that say what else does not fit
 * @param accounted how many content words and values the query does account for
 */
record Coverage(List<String> unknown, List<String> unused, List<String> flaws, int accounted) {

    static Coverage of(ShortQuery query, QuestionFacts facts) {
        List<String> names = namesUsed(query, facts);
        List<String> constants = query.comparisons()
                .filter(one -> !isGuessedName(one, facts))
                .flatMap(Comparison::terms)
                .flatMap(term -> term instanceof Text text ? Stream.of(text.value()) : Stream.empty())
                .toList();
        List<String> inferred = constants.stream()
                .filter(constant -> facts.values().stream()
                        .noneMatch(value -> value.places().containsValue(constant)))
                .filter(constant -> !facts.wording().hasAllOf(constant))
                .toList();
        List<String> unknown = new ArrayList<>();
        List<String> unused = new ArrayList<>();
        List<Wording.Token> unknownWords = facts.unknownWords();
        for (Wording.Token token : facts.wording().contentWords()) {
            if (Wording.means(token, names) || Wording.means(token, constants)) {
                continue;
            }
            if (completesName(token, query, facts)
                    || namesAllRows(token, query, facts)
                    || (token.isFiller() && unknownWords.contains(token))) {
                continue;
            }
            if (!unknownWords.contains(token) || !facts.mayBeMissing(token)) {
                unused.add(token.word().folded());
            } else if (inferred.stream().noneMatch(constant -> token.mayStandFor(constant))) {
                unknown.add(token.word().folded());
            }
        }
        int accounted = facts.wording().contentWords().size()
                - (int) unknownWords.stream().filter(Wording.Token::isFiller).count()
                - unknown.size()
                - unused.size()
                + facts.values().size()
                + facts.metrics().size();
        // A metric that the question does not name may be what one of its unknown words means.
        boolean guessesMetric =
                query.measures().stream().anyMatch(measure -> !facts.metrics().containsKey(measure));
        return new Coverage(
                unknown,
                unused,
                new Flaws(query, facts).find(),
                accounted + (guessesMetric && !facts.values().isEmpty() ? 2 : 0));
    }

    /** A model that has no column for "credit card" may look for it among people's names. */
    private static boolean isGuessedName(Comparison comparison, QuestionFacts facts) {
        return comparison.left() instanceof Field field
                && facts.vocabulary().isPersonName(field)
                && comparison.operator().equals("=")
                && comparison.right().stream()
                        .allMatch(term ->
                                term instanceof Text name && name.value().matches("\\P{Lu}*"));
    }

    /** "Email address" is the column {@code email}, and "bags of tea" are its units. */
    private static boolean completesName(Wording.Token token, ShortQuery query, QuestionFacts facts) {
        List<Wording.Token> tokens = facts.wording().tokens();
        int at = tokens.indexOf(token);
        List<String> columns = query.terms()
                .filter(Field.class::isInstance)
                .map(field -> ((Field) field).shortName())
                .toList();
        return (at > 0
                        && !tokens.get(at - 1).isGeneral()
                        && columns.stream()
                                .anyMatch(name -> Stems.of(name)
                                        .equals(List.of(tokens.get(at - 1).stem()))))
                || facts.values().stream()
                        .anyMatch(value -> value.span().lowerEndpoint()
                                        == token.word().end() + " of ".length()
                                && facts.text().startsWith("s of ", token.word().end() - 1)
                                && !query.measures().isEmpty());
    }

    /** "Income, all docks" says only that no dock is left out. */
    private static boolean namesAllRows(Wording.Token token, ShortQuery query, QuestionFacts facts) {
        return !query.measures().isEmpty()
                && facts.wording().tableAfter(token.word().start()).isPresent()
                && facts.text()
                        .substring(0, token.word().start())
                        .matches("(?is).*(,|\\b(across|over)) all (the |our )?");
    }

    private static List<String> namesUsed(ShortQuery query, QuestionFacts facts) {
        Vocabulary vocabulary = facts.vocabulary();
        List<String> names = new ArrayList<>(facts.notes());
        tablesRead(query, vocabulary).forEach(table -> {
            names.addAll(vocabulary.namesOf(table));
            names.add(vocabulary.description(table));
        });
        query.terms()
                .map(term -> term instanceof RowsOf rows ? rows.measure() : term)
                .forEach(term -> {
                    if (term instanceof Field field) {
                        names.addAll(vocabulary.namesOf(field));
                        names.add(field.shortName().contains("birth") ? "age" : "");
                        names.add(vocabulary.description(field.owner(), field.column()));
                    } else if (term instanceof Measure measure) {
                        measure.names().forEach(names::add);
                        names.add((measure.metric().formula() + " "
                                        + measure.metric().time())
                                .replace('.', ' '));
                        names.add(Strings.nullToEmpty(measure.metric().description()));
                    }
                });
        return names;
    }

    /** The listed tables that a query names, and those on the way between them. */
    static Set<TableName> tablesRead(ShortQuery query, Vocabulary vocabulary) {
        Set<TableName> tables = new LinkedHashSet<>();
        Streams.concat(
                        query.terms().flatMap(term -> term.table().stream()),
                        query.measures().stream().flatMap(measure -> measure.metric().tables().stream()),
                        Stream.ofNullable(query.absent))
                .forEach(table -> {
                    tables.add(table);
                    query.subject()
                            .ifPresent(subject ->
                                    vocabulary.paths(subject, table).forEach(path -> tables.addAll(path.tables())));
                });
        tables.retainAll(vocabulary.tables());
        return tables;
    }

    /** Whether most of what the question is about is nowhere in the schema. */
    boolean isMostlyUnknown() {
        long things =
                unknown.stream().filter(word -> !word.matches(".{3,}(ing|ly)")).count();
        return things >= 2 && things >= accounted;
    }

    /** How much speaks against the query. */
    int weight() {
        return (int) Stream.concat(unknown.stream(), unused.stream()).distinct().count() + 2 * flaws.size();
    }

    List<String> doubts() {
        List<String> words =
                Stream.concat(unknown.stream(), unused.stream()).distinct().toList();
        Stream<String> left = words.isEmpty()
                ? Stream.empty()
                : Stream.of(words.stream()
                        .collect(joining("\", \"", "Nothing in the query stands for the question's \"", "\".")));
        return Stream.concat(flaws.stream(), left).toList();
    }
}
