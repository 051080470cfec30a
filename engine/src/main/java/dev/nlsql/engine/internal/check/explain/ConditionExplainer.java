package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.quoted;
import static dev.nlsql.engine.internal.check.explain.English.series;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Expr.Construct;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Puts conditions into words, each as a clause such as "the order date is in November 2025". */
record ConditionExplainer(ExplanationContext context, FoldedQuery query) {
    private static final int MAX_LISTED_VALUES = 12;
    private static final Map<String, String> OPPOSITES =
            Map.of("=", "<>", "<>", "=", "<", ">=", ">=", "<", ">", "<=", "<=", ">");
    private static final Map<String, String> COMPARISONS = Map.of(
            "=", "is",
            "<>", "is not",
            "<", "is less than",
            "<=", "is at most",
            ">", "is more than",
            ">=", "is at least");
    private static final Map<String, String> COMPARISONS_OF_TIMES =
            Map.of("<", "is before", "<=", "is no later than", ">", "is later than", ">=", "is no earlier than");
    private static final Map<String, String> OTHER_OPERATORS = Map.of(
            "@>", "contains",
            "<@", "is contained in",
            "&&", "overlaps",
            "?", "has the key",
            "@@", "matches the search for",
            "~", "matches the pattern",
            "!~", "does not match the pattern",
            "~*", "matches, in any letter case, the pattern");

    static boolean isCondition(Expr expression) {
        return expression instanceof Construct construct
                ? construct.form().compareTo(Form.EXISTS) <= 0
                : OPPOSITES.containsKey(symbol(expression)) || OTHER_OPERATORS.containsKey(symbol(expression));
    }

    private static String symbol(Expr expression) {
        return expression.binarySymbol().replace("!=", "<>").replace("==", "=");
    }

    String explain(Expr condition) {
        return explainAll(Expr.conjuncts(query.resolve(condition)).toList());
    }

    /** Conditions that must all hold. Two that make one period are said as one. */
    String explainAll(List<Expr> conditions) {
        return series(explainEach(conditions, condition -> explain(condition, false)), "and");
    }

    /** The same for the conditions that every row meets, which alone can be said to follow a rule. */
    List<String> explainFilters(List<Expr> filters) {
        return explainEach(filters, filter -> explain(filter, false) + rule(filter));
    }

    private List<String> explainEach(List<Expr> conditions, Function<Expr, String> words) {
        List<Expr> rest = new ArrayList<>(conditions);
        List<String> clauses = new ArrayList<>();
        while (!rest.isEmpty()) {
            Expr next = rest.remove(0);
            clauses.add(takePeriod(next, rest).orElseGet(() -> words.apply(next)));
        }
        return clauses.stream().distinct().toList();
    }

    /** What follows a noun to say which of those rows are meant. */
    String restriction(RowSource subject, List<Expr> conditions) {
        return conditions.isEmpty()
                ? ""
                : " (where " + context.withSubject(subject, () -> explainAll(conditions)) + ")";
    }

    private Optional<String> takePeriod(Expr condition, List<Expr> others) {
        for (int i = 0; i < others.size() && context.periods.isAboutTime(condition); i++) {
            Expr other = others.get(i);
            Optional<TimeBounds> both = context.periods
                    .combine(condition, other, this::isSame)
                    .or(() -> context.periods.combine(other, condition, this::isSame));
            if (both.isPresent()) {
                others.remove(i);
                return both.map(this::period);
            }
        }
        return Optional.empty();
    }

    private boolean isSame(Expr one, Expr other) {
        return value(one).equals(value(other));
    }

    private String period(TimeBounds bounds) {
        return value(bounds.time()) + " is " + bounds.describe(query.isTimestamp(bounds.time()));
    }

    private String rule(Expr condition) {
        List<Expr> operands = condition.operands();
        if (!condition.is(Form.IN) && !condition.isOperator("=") && !condition.isOperator("<>")) {
            return "";
        }
        boolean excludes = condition.isOperator("<>") || (condition instanceof Construct in && in.negated());
        List<String> values = operands.stream().skip(1).map(Constants::word).toList();
        return query.stored(operands.get(0))
                .flatMap(stored -> context.words.findRule(stored, values, excludes))
                .map(rule -> " (by the rule " + quoted(rule.replaceFirst("\\.$", "")) + ")")
                .orElse("");
    }

    private String explain(Expr given, boolean negated) {
        Expr condition = query.resolve(given);
        Optional<TimeBounds> bounds = negated ? Optional.empty() : context.periods.bounds(condition);
        if (bounds.isPresent()) {
            return period(bounds.get());
        }
        Optional<String> phrase = Shorthand.periodPhrase(condition);
        if (phrase.isPresent()) {
            return context.explain(condition.operands().get(0)) + (negated ? " is not in " : " is in ") + "the period "
                    + English.quoted(phrase.get());
        }
        if (!isCondition(condition)) {
            return flag(condition, negated);
        }
        return condition instanceof Construct construct
                ? construct(construct, negated)
                : comparison((Expr.Operator) condition, negated);
    }

    /** A column such as {@code is_active} is a clause already. */
    private String flag(Expr value, boolean negated) {
        StoredColumn stored = query.column(value)
                .filter(column -> column.source().table() != null)
                .flatMap(column -> query.stored(value))
                .orElse(null);
        if (stored == null) {
            return value(value) + (negated ? " is false" : " is true");
        }
        String label = context.words.label(stored);
        String owner = "the " + context.noun(stored.source());
        if (label.startsWith("has ")) {
            return owner + (negated ? " has no " : " has ") + label.substring("has ".length());
        }
        return owner
                + (negated ? " is not " : " is ")
                + (label.startsWith("is ") ? label.substring("is ".length()) : "marked " + label);
    }

    private String comparison(Expr.Operator operator, boolean negated) {
        Expr left = operator.operand(0);
        Expr right = operator.operand(1);
        String written = symbol(operator);
        if (!OPPOSITES.containsKey(written) || (negated && (right.is(Form.ANY) || right.is(Form.ALL)))) {
            String verb = COMPARISONS.getOrDefault(written, OTHER_OPERATORS.get(written));
            return negate(value(left) + " " + verb + " " + value(right), negated);
        }
        String symbol = negated ? requireNonNull(OPPOSITES.get(written)) : written;
        if (symbol.equals("=") || symbol.equals("<>")) {
            boolean differs = symbol.equals("<>");
            if (differs && (right.is(Form.ALL) || right.is(Form.ANY))) {
                return value(left)
                        + (right.is(Form.ALL) ? " is none of " : " differs from at least one of ")
                        + value(right).replaceFirst("^a(ny|ll) of ", "");
            }
            if (Constants.is(right, "true") || Constants.is(right, "false")) {
                return explain(left, differs == Constants.is(right, "true"));
            }
            Optional<String> special = matchInAnyCase(left, right, text -> (differs ? "is not " : "is ") + quoted(text))
                    .or(() -> differs ? Optional.empty() : context.subqueries.belonging(left, right));
            if (special.isPresent()) {
                return special.get();
            }
        }
        if (query.column(left).isPresent() && query.column(right).isPresent() && isSame(left, right)) {
            return context.withSubject(null, () -> compare(left, symbol, right));
        }
        return compare(left, symbol, right);
    }

    private String compare(Expr left, String symbol, Expr right) {
        boolean times = Strings.CS.startsWithAny(query.type(left), "date", "timestamp")
                || context.moments.moment(right).isPresent();
        String verb = times && COMPARISONS_OF_TIMES.containsKey(symbol)
                ? COMPARISONS_OF_TIMES.get(symbol)
                : COMPARISONS.get(symbol);
        boolean cutsDay = query.isTimestamp(left)
                && context.moments.truncation(left).isEmpty()
                && context.moments.moment(right).filter(Moment::isMidnight).isPresent()
                && !value(right).startsWith("the start");
        return value(left) + " " + verb + (cutsDay ? " the start of " : " ") + value(right);
    }

    /** As in {@code lower(city) = 'porto'}. With {@code 'Porto'} nothing would match, and that is said as it stands. */
    private Optional<String> matchInAnyCase(Expr left, Expr right, UnaryOperator<String> predicate) {
        if (!(query.resolve(left) instanceof Expr.Call call)
                || !call.isCall("lower", "upper")
                || call.arguments().size() != 1) {
            return Optional.empty();
        }
        boolean lower = call.isCall("lower");
        Optional<String> text = right instanceof Expr.Call other
                        && other.isCall(call.function())
                        && other.arguments().size() == 1
                ? Constants.text(other.arguments().get(0))
                : Constants.text(right)
                        .filter(given ->
                                given.equals(lower ? given.toLowerCase(Locale.ROOT) : given.toUpperCase(Locale.ROOT)));
        return text.map(found -> value(call.arguments().get(0)) + " " + predicate.apply(found) + " in any letter case");
    }

    private String construct(Construct construct, boolean outerNot) {
        List<Expr> operands = construct.operands();
        Expr first = operands.get(0);
        boolean negated = outerNot != construct.negated();
        String is = negated ? " is not " : " is ";
        return switch (construct.form()) {
            case AND -> negate(explain(construct), negated);
            case OR ->
                (negated ? "none of these holds (%s)" : "either %s")
                        .formatted(
                                series(operands.stream().map(this::alternative).toList(), "or"));
            case NOT -> explain(first, !negated);
            case IS_NULL -> value(first) + (negated ? " is known" : " is missing");
            case IS -> {
                String test =
                        construct.span().text().replaceFirst("(?s).*\\W", "").toLowerCase(Locale.ROOT);
                yield test.matches("true|false")
                        ? negate(explain(first, test.equals("false")), negated)
                        : value(first) + is + test;
            }
            case IS_DISTINCT -> value(first) + (negated ? " is " : " is different from ") + value(operands.get(1));
            case BETWEEN -> value(first) + is + "between " + value(operands.get(1)) + " and " + value(operands.get(2));
            case IN -> among(construct, negated);
            case EXISTS -> context.subqueries.existence(((Expr.Subquery) first).query(), negated);
            default -> pattern(construct, negated);
        };
    }

    private String alternative(Expr condition) {
        return query.resolve(condition).is(Form.AND) ? "(" + explain(condition) + ")" : explain(condition);
    }

    private String among(Construct in, boolean negated) {
        Expr tested = in.operand(0);
        if (in.operand(1) instanceof Expr.Subquery subquery) {
            return context.subqueries.membership(tested, subquery.query(), negated);
        }
        List<String> values = in.operands().stream()
                .skip(1)
                .limit(MAX_LISTED_VALUES)
                .map(this::value)
                .collect(toCollection(ArrayList::new));
        int more = in.operands().size() - 1 - values.size();
        if (more > 0) {
            values.add("one of " + English.count(more, "more value") + " in the SQL");
        }
        return value(tested) + (negated ? " is not " : " is ") + series(values, "or");
    }

    private String pattern(Construct match, boolean negated) {
        Expr tested = match.operand(0);
        Expr pattern = match.operand(1);
        boolean simple = !match.is(Form.SIMILAR) && match.operands().size() == 2;
        UnaryOperator<String> predicate = text -> {
            String inner = text.replaceAll("^%|%$", "");
            if (!simple || inner.isEmpty() || StringUtils.containsAny(inner, "%_\\")) {
                return (negated ? "does not match the pattern " : "matches the pattern ") + quoted(text);
            }
            String verb = text.startsWith("%")
                    ? (text.endsWith("%") ? "contain" : "end with")
                    : text.endsWith("%") ? "start with" : "";
            return (verb.isEmpty()
                            ? (negated ? "is not" : "is")
                            : negated ? "does not " + verb : verb.replaceFirst("^\\w+", "$0s"))
                    + " " + quoted(inner);
        };
        return matchInAnyCase(tested, pattern, predicate)
                .orElseGet(() -> Constants.text(pattern)
                                .map(text -> value(tested) + " " + predicate.apply(text))
                                .orElseGet(() -> negate(value(tested) + " matches " + value(pattern), negated))
                        + (match.is(Form.ILIKE) ? " in any letter case" : ""));
    }

    private static String negate(String clause, boolean negated) {
        return negated ? "it is not the case that (" + clause + ")" : clause;
    }

    private String value(Expr expression) {
        return context.explain(expression);
    }
}
