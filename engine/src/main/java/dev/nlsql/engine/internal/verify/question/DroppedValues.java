package dev.nlsql.engine.internal.verify.question;

import com.google.common.collect.Iterables;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles.Match;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.support.dates.CalendarNames;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Mistake;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import dev.nlsql.engine.internal.verify.Suspicion;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds the stored values that a question names and its query lacks. Any word is stored somewhere, so it must be written
 * as a name, or be one of the few values of a column of the query's own tables, and stand where such a value would.
 */
final class DroppedValues {
    private static final double MIN_SCORE = 0.7;
    private static final int MIN_LENGTH = 3;

    /** What is in quotes, capitalised within a sentence, or said to be a place. */
    private static final Pattern NAME = Pattern.compile("(?U)(?<=(?<!\\w)['\"“‘「])\\w[^'\"”’」]{0,80}(?=['\"”’」])"
            + "|(?<=[\\w,] )\\p{Lu}[\\w-]*+(?: \\p{Lu}[\\w-]*+){0,8}"
            + "|(?<=\\b(?:in|from) (?:the )?)(?!(?:the|each|all|total|which|descending|ascending|order)\\b)\\p{Ll}++");

    private static final Set<String> LEADING_WORDS = NameWords.wordSet("is are was were not only in from as");

    private DroppedValues() {}

    static Stream<Suspicion> find(String question, QueryTraces traces, QueryUnderReview query) {
        Map<String, List<Match>> byValue = Stream.concat(
                        names(question, traces, query), categories(question, traces, query))
                .filter(match -> !traces.isInNotes(match.words()))
                .collect(Collectors.groupingBy(Match::words, TreeMap::new, Collectors.toList()));
        return byValue.values().stream()
                .filter(matches -> matches.stream()
                        .noneMatch(match -> traces.groupsBy(match.column()) || isOnlyValue(match, query)))
                .map(matches -> prober -> isReachedByCode(matches, traces.unexplainedFilters(), query, prober)
                        ? Finding.CLEARED
                        : new Finding.Unsettled(evidence(matches.get(0).words())));
    }

    /** Whether one of the filters may stand for the value. The data can show that a code or an id is not the value's. */
    private static boolean isReachedByCode(
            List<Match> matches, List<Expr> filters, QueryUnderReview query, Prober prober) throws SQLException {
        for (Expr filter : filters) {
            List<String> probes = matches.stream()
                    .flatMap(match -> rowWithBoth(match, filter, query).stream())
                    .distinct()
                    .toList();
            for (String probe : probes) {
                if (prober.hasRow(probe).orElse(true)) {
                    return true;
                }
            }
            if (probes.isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Empty unless the filter sets a column of the value's table, or one that refers to it, equal to a constant. */
    private static Optional<String> rowWithBoth(Match match, Expr filter, QueryUnderReview query) {
        if (!(filter.binarySymbol().equals("=") && filter.operand(1) instanceof Expr.Literal code)) {
            return Optional.empty();
        }
        Dialect dialect = query.dialect();
        return query.storedColumn(filter.operand(0))
                .flatMap(stored -> stored.tableName().equals(match.table())
                        ? Optional.of(stored.name())
                        : stored.table().keys().foreign().stream()
                                .filter(key -> key.target().equals(match.table())
                                        && key.columns().equals(List.of(stored.name())))
                                .map(key -> key.targetColumns().get(0))
                                .findFirst())
                .map(column -> "SELECT 1 FROM %s WHERE %s = %s AND %s = %s LIMIT 1"
                        .formatted(
                                query.schema().toSql(match.table()),
                                dialect.quote(match.column()),
                                dialect.language().literal(match.value()),
                                dialect.quote(column),
                                code.span().text()));
    }

    /** The search is too slow for every question, so it gets only the names that the query lacks. */
    private static Stream<Match> names(String question, QueryTraces traces, QueryUnderReview query) {
        return NAME.matcher(question)
                .results()
                .map(MatchResult::group)
                .filter(name -> name.length() >= MIN_LENGTH && !traces.hasWordLike(name))
                .filter(name -> CalendarNames.findAll(name).isEmpty())
                // "European" and "Asian" name Europe and Asia.
                .flatMap(name -> name.matches("\\p{Lu}\\p{Ll}{2,}an")
                        ? Stream.of(name, StringUtils.chop(name), name.substring(0, name.length() - 2))
                        : Stream.of(name))
                .flatMap(name -> query.profiles().findMatches(name).stream()
                        .filter(match -> match.score() >= MIN_SCORE
                                && Word.foldedWords(match.value()).equals(Word.foldedWords(name))));
    }

    private static Stream<Match> categories(String question, QueryTraces traces, QueryUnderReview query) {
        String lowerCase = question.toLowerCase(Locale.ROOT);
        List<Match> found = new ArrayList<>();
        for (Table table : query.checked().admitted().tables()) {
            // After a restart a profile must be waited for, so none is asked of a column that cannot hold a word.
            for (Column column : Iterables.filter(table.columns(), one -> isText(one, query))) {
                query.profiles().findProfile(table.name(), column.name()).stream()
                        .flatMap(profile -> profile.typical().stream())
                        .filter(value -> lowerCase.contains(value.toLowerCase(Locale.ROOT))
                                && value.chars().anyMatch(Character::isLetter)
                                && !traces.hasWordLike(value)
                                && standsAsValue(value, question, table, column))
                        .flatMap(value -> query.profiles().findMatches(value).stream()
                                .filter(match -> match.value().equals(value)
                                        && match.column().equals(column.name())))
                        .filter(match -> match.score() >= MIN_SCORE)
                        .forEach(found::add);
            }
        }
        return found.stream();
    }

    private static boolean isText(Column column, QueryUnderReview query) {
        return query.dialect().sampler().valueKind(column) == ValueKind.TEXT;
    }

    /** As in "refunded orders", "status refunded" and "that were refunded". */
    private static boolean standsAsValue(String value, String question, Table table, Column column) {
        List<String> words = Word.foldedWords(question);
        List<String> phrase = Word.foldedWords(value);
        int at = Collections.indexOfSubList(words, phrase);
        if (at < 0 || Word.isUnspaced(phrase.get(0))) {
            return at >= 0 && phrase.size() > 1;
        }
        Set<String> nouns = NameWords.split(table.name().name() + " " + column.name()).stream()
                .map(NameWords::singular)
                .collect(Collectors.toSet());
        String before = at == 0 ? "" : words.get(at - 1);
        String after = at + phrase.size() == words.size() ? "" : words.get(at + phrase.size());
        return nouns.contains(NameWords.singular(after))
                || NameWords.split(column.name()).contains(before)
                || LEADING_WORDS.contains(before);
    }

    private static boolean isOnlyValue(Match match, QueryUnderReview query) {
        return query.profiles()
                .findProfile(match.table(), match.column())
                .filter(profile -> profile.typical().size() == 1)
                .isPresent();
    }

    /** That the words are a stored value is told only to those who may see it. */
    private static Evidence evidence(String words) {
        return new Evidence(
                Mistake.DROPPED_FROM_QUESTION,
                "The question names something that the query does not filter by.",
                "Apply it, unless the query already accounts for it.",
                visible -> visible.findMatches(words).stream()
                        .filter(match -> !match.partial())
                        .findFirst()
                        .map(match -> "\"%s\" is a value of %s.%s."
                                .formatted(match.value(), match.table().name(), match.column()))
                        .orElse(""));
    }
}
