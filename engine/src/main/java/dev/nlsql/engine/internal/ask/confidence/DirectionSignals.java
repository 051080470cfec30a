package dev.nlsql.engine.internal.ask.confidence;

import static dev.nlsql.engine.internal.ask.confidence.QuestionContext.words;

import dev.nlsql.catalog.internal.search.NameMatcher;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Evidence from whether the query sorts and compares the way round that an English question says. */
final class DirectionSignals {
    static final String HIGH = "most|max|maximum|top|highest|largest|greatest|biggest|longest|latest|best";
    static final String LOW = "least|min|minimum|lowest|smallest|fewest|shortest|earliest|worst|cheapest";

    private static final Pattern AT_BOUND = words("at (?:least|most)");
    private static final Pattern UPWARDS = words(HIGH + "|descending|decreasing");
    private static final Pattern DOWNWARDS = words(LOW + "|ascending|increasing|alphabetical(?:ly)?");

    /** With these, the best may be the lowest figure, and the top the first in an ascending order. */
    private static final Pattern EITHER_WAY = words("best|worst|top|rank\\w*|any|all|revers\\w+|youngest|oldest");

    private static final Pattern OLDEST_FIRST = words("oldest(?! to)(?<!to oldest)(?<!to the oldest)|oldest to");
    private static final Pattern YOUNGEST_FIRST =
            words("youngest(?! to)(?<!to youngest)(?<!to the youngest)|youngest to");

    /** The words before a number, with perhaps a noun between, for each operator that compares with it. */
    private static final Map<String, Pattern> BOUNDS = Map.of(
            ">", bound("(?:more|greater|higher|larger|bigger|longer|later) than|above|over|after"),
            "<", bound("(?:less|fewer|lower|smaller|shorter|earlier) than|below|under|before"),
            ">=", bound("at least"),
            "<=", bound("at most"));

    private DirectionSignals() {}

    private static Pattern bound(String words) {
        return Pattern.compile(
                "(?i)(?<!\\b(?:or|no|not) )\\b(?:" + words + ") (?:[a-z]+ )?(\\d+(?:\\.\\d+)?)\\b(?! or)");
    }

    static void addSignals(QueryParts query, QuestionContext context, ConfidenceScore score) {
        score.addIf(
                context.isUnguidedEnglish()
                        && (sortsWrongly(query, context.question()) || comparesWrongly(query, context.question())),
                ConfidenceSignal.REVERSED);
    }

    private static boolean sortsWrongly(QueryParts query, String asked) {
        String question = AT_BOUND.matcher(asked).replaceAll("");
        boolean high = UPWARDS.matcher(question).find();
        if (high != DOWNWARDS.matcher(question).find()
                && !EITHER_WAY.matcher(question).find()) {
            return sortsTowards(query, !high, key -> true) && !sortsTowards(query, high, key -> true);
        }
        boolean oldest = OLDEST_FIRST.matcher(question).find();
        Predicate<Expr> isAge =
                key -> query.reads(key).anyMatch(read -> NameMatcher.similarity("age", read.column()) == 1);
        Predicate<Expr> isBirth =
                key -> query.reads(key).anyMatch(read -> NameMatcher.similarity("birth", read.column()) > 0);
        return oldest != YOUNGEST_FIRST.matcher(question).find()
                && (sortsTowards(query, !oldest, isAge) || sortsTowards(query, oldest, isBirth))
                && !sortsTowards(query, oldest, isAge)
                && !sortsTowards(query, !oldest, isBirth);
    }

    private static boolean sortsTowards(QueryParts query, boolean high, Predicate<Expr> key) {
        return query.expressions.stream()
                        .anyMatch(part -> (QueryParts.isCall(part, high ? "max" : "min") && key.test(part))
                                || (part instanceof Expr.Call call && call.over() != null))
                || query.queries.stream()
                        .flatMap(part -> part.order().stream().limit(1))
                        .anyMatch(sort -> sort.descending() == high && key.test(sort.key()));
    }

    /** A negation on either side may turn a comparison round, and so may a subtraction from a date. */
    private static boolean comparesWrongly(QueryParts query, String question) {
        if (OperationSignals.negates(query)
                || query.hasConstruct(Form.IS_NULL)
                || words("not?|never|without|\\w+n['’]t").matcher(question).find()) {
            return false;
        }
        return BOUNDS.entrySet().stream()
                .anyMatch(bound -> bound.getValue().matcher(question).results().anyMatch(match -> {
                    List<String> used = operatorsBefore(match.group(1), query);
                    return !used.isEmpty() && !used.contains(bound.getKey());
                }));
    }

    private static List<String> operatorsBefore(String number, QueryParts query) {
        return query.expressions.stream()
                .filter(part -> part instanceof Expr.Operator operator
                        && operator.operands().size() == 2
                        && operator.operands().get(1).span().text().equals(number))
                .map(part -> ((Expr.Operator) part).symbol().last())
                .filter(BOUNDS::containsKey)
                .toList();
    }
}
