package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Range;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.shortform.Term.Field;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Asks the data whose names a question has. People's names are not sampled, so the model could only guess whether Ada
 * Lovelace is a customer or an employee. Nothing is learned but the column of words that the user wrote.
 */
final class NameProbe {
    private static final int MAX_COLUMNS = 8;
    private static final int MAX_NAMES = 3;
    private static final int MAX_WORDS = 4;

    private final QuestionFacts facts;
    private final Vocabulary vocabulary;

    NameProbe(QuestionFacts facts) {
        this.facts = facts;
        this.vocabulary = facts.vocabulary();
    }

    /** A name counts only if all of it is found: in one column, or as a first and a last name. */
    List<NamedValue> find(Prober prober) throws SQLException {
        List<List<Word>> names = vocabulary.snapshot().searchIndex().sharesValues() ? findCandidates() : List.of();
        Set<String> spellings = new LinkedHashSet<>();
        names.forEach(name -> splits(name)
                .flatMap(List::stream)
                .map(this::textOf)
                .forEach(text -> {
                    spellings.add(text);
                    spellings.add(Stream.of(text.split(" ", -1))
                            .map(StringUtils::capitalize)
                            .collect(joining(" ")));
                }));
        Map<List<String>, Map<Field, String>> places = new HashMap<>();
        for (Field field : spellings.isEmpty() ? List.<Field>of() : findColumns()) {
            for (var row :
                    prober.probe(select(field, spellings)).map(Grid::rows).orElse(List.of())) {
                String stored = String.valueOf(row.get(0));
                places.computeIfAbsent(Word.foldedWords(stored), any -> new LinkedHashMap<>())
                        .put(field, stored);
            }
        }
        return names.stream()
                .flatMap(name -> splits(name)
                        .map(parts -> parts.stream()
                                .map(span -> new NamedValue(
                                        span, places.getOrDefault(Word.foldedWords(textOf(span)), Map.of()), true))
                                .toList())
                        .filter(values -> values.stream()
                                .noneMatch(value -> value.places().isEmpty()))
                        .limit(1))
                .flatMap(List::stream)
                .toList();
    }

    /** The runs of unknown words that have a capital, or more than one word. */
    private List<List<Word>> findCandidates() {
        List<List<Word>> runs = new ArrayList<>();
        int end = -2;
        for (Wording.Token token : new Wording(facts.text(), vocabulary).contentWords()) {
            Word word = token.word();
            if (token.isFiller()
                    || isSettled(word)
                    || (!token.isProperName() && !facts.unknownWords().contains(token))) {
                continue;
            }
            if (word.start() > end + 1) {
                runs.add(new ArrayList<>());
            }
            runs.get(runs.size() - 1).add(word);
            end = word.end();
        }
        return runs.stream()
                .filter(run -> run.size() <= MAX_WORDS
                        && (run.size() > 1
                                || Character.isUpperCase(run.get(0).written().charAt(0))))
                .limit(MAX_NAMES)
                .toList();
    }

    /** A value that is merely like the word, or that an address repeats, may still be somebody's name. */
    private boolean isSettled(Word word) {
        return facts.values().stream()
                .filter(value -> value.certain() && value.span().contains(word.start()))
                .flatMap(value -> value.places().entrySet().stream())
                .anyMatch(place -> Word.foldedWords(place.getValue()).contains(word.folded())
                        && (!place.getKey().shortName().endsWith("name")
                                || vocabulary.label(place.getKey().owner()).contains(place.getKey())));
    }

    /** The whole name, and then its first word apart from the rest. */
    private static Stream<List<Range<Integer>>> splits(List<Word> name) {
        int start = name.get(0).start();
        int end = name.get(name.size() - 1).end();
        return Stream.concat(
                Stream.of(List.of(Range.closedOpen(start, end))),
                name.stream()
                        .skip(1)
                        .limit(1)
                        .map(second -> List.of(
                                Range.closedOpen(start, name.get(0).end()), Range.closedOpen(second.start(), end))));
    }

    private String textOf(Range<Integer> span) {
        return facts.text().substring(span.lowerEndpoint(), span.upperEndpoint());
    }

    private List<Field> findColumns() {
        return vocabulary
                .fields(Kind.TEXT)
                .filter(field -> field.shortName().endsWith("name")
                        && vocabulary.profile(field).isEmpty())
                .sorted(Comparator.comparing(
                        field -> !vocabulary.label(field.owner()).contains(field)))
                .limit(MAX_COLUMNS)
                .toList();
    }

    private String select(Field field, Set<String> spellings) {
        ScopedSchema schema = vocabulary.snapshot().schema();
        return "SELECT DISTINCT %1$s FROM %2$s WHERE %1$s IN (%3$s)"
                .formatted(
                        vocabulary.toSql(field),
                        schema.toSql(field.owner()),
                        spellings.stream()
                                .map(schema.dialect().language()::literal)
                                .collect(joining(", ")));
    }
}
