package dev.nlsql.engine.internal.analysis.series;

import com.google.common.collect.Lists;
import dev.nlsql.catalog.internal.sampling.NameWords;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Chooses the measure among several columns of numbers. */
public final class MeasureChoice {
    private static final String ANSWER = "use the measure ";

    /** These words say how a measure is written down, and not which it is. */
    private static final Set<String> FILLERS = NameWords.wordSet(
            "total sum of the per by in hourly daily weekly monthly quarterly yearly hour day week month quarter year");

    private MeasureChoice() {}

    /** Whether a step of a question answers which measure is meant, so that it needs no other SQL. */
    public static boolean isAnswer(String step) {
        return step.regionMatches(true, 0, ANSWER, 0, ANSWER.length());
    }

    public static String toAnswer(String words) {
        return ANSWER + words;
    }

    /** Takes the column that the latest step names. With no question, it takes the only metric, or else the last. */
    static int choose(SeriesSource source, List<Integer> candidates) throws ResultShapeException {
        List<ColumnMeaning> meanings = source.meanings();
        List<Integer> metrics = candidates.stream()
                .filter(column -> meanings.get(column).metric() != null)
                .toList();
        if (candidates.size() == 1 || source.question().isEmpty()) {
            return metrics.size() == 1 ? metrics.get(0) : candidates.get(candidates.size() - 1);
        }
        List<String> labels = source.grid().distinctLabels();
        List<Integer> possible = candidates;
        for (String step : Lists.reverse(source.question())) {
            Optional<Integer> answered = candidates.stream()
                    .filter(column -> step.equalsIgnoreCase(ANSWER + labels.get(column)))
                    .findFirst();
            possible = answered.map(List::of).orElse(bestNamed(step, possible, meanings));
            if (possible.size() == 1) {
                return possible.get(0);
            }
        }
        throw ResultShapeException.ambiguous(
                "Which measure is to be analysed?", Lists.transform(possible, column -> ANSWER + labels.get(column)));
    }

    /** Keeps the best named columns, but for one whose words only occur within another's, as "order" in "order value". */
    private static List<Integer> bestNamed(String step, List<Integer> columns, List<ColumnMeaning> meanings) {
        Set<String> asked = words(step);
        List<Match> matches = columns.stream()
                .map(column -> match(meanings.get(column), asked))
                .toList();
        int best = Collections.max(Lists.transform(matches, Match::strength));
        return columns.stream()
                .filter(column -> {
                    Match match = matches.get(columns.indexOf(column));
                    return match.strength() == best && matches.stream().noneMatch(match::isWithin);
                })
                .toList();
    }

    /** The strength is 3 for a whole name, 2 for a part of one, 1 for a column that it is computed from, and else 0. */
    private record Match(int strength, Set<String> words) {
        boolean isWithin(Match other) {
            return other.strength == strength && other.words.size() > words.size() && other.words.containsAll(words);
        }
    }

    private static Match match(ColumnMeaning column, Set<String> asked) {
        List<Set<String>> names = Stream.concat(Stream.of(column.label()), column.synonyms().stream())
                .map(MeasureChoice::words)
                .filter(name -> !Collections.disjoint(name, asked))
                .toList();
        Set<String> found = new HashSet<>();
        names.forEach(found::addAll);
        found.retainAll(asked);
        if (!names.isEmpty()) {
            return new Match(names.stream().anyMatch(asked::containsAll) ? 3 : 2, found);
        }
        boolean namesInput = column.inputs().stream()
                .map(MeasureChoice::words)
                .anyMatch(input -> !input.isEmpty() && asked.containsAll(input));
        return new Match(namesInput ? 1 : 0, found);
    }

    private static Set<String> words(String text) {
        Set<String> words = new HashSet<>();
        for (String word : NameWords.split(text)) {
            words.add(
                    switch (word) {
                        case "avg", "mean" -> "average";
                        case "number", "num", "n", "cnt", "many" -> "count";
                        case "qty" -> "quantity";
                        default -> word;
                    });
        }
        words.removeAll(FILLERS);
        return words;
    }
}
