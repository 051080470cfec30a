package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.quoted;
import static dev.nlsql.engine.internal.check.explain.English.series;
import static dev.nlsql.engine.internal.check.explain.English.toSeries;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.check.guard.RowSource;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Expr.Construct;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Shorthand;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Puts values into words, each as a noun phrase such as "the quantity times the unit price". */
record ExpressionExplainer(ExplanationContext context, FoldedQuery query) {
    private static final String UNSAID_CASTS = "float.*|double|numeric|text|varchar|jsonb?|timestamp.*|datetime";
    private static final Pattern OPEN_ENDED = Pattern.compile(
            " (plus|minus|times|divided by|modulo|power of|followed by|percentage of|where|if) |whether |, ");

    List<String> explainAll(List<Expr> expressions) {
        return expressions.stream().map(this::explain).toList();
    }

    String explain(Expr given) {
        Expr expression = simplify(given);
        if (Shorthand.isMetricTime(expression)
                && query.bindings().columnsRead(expression).isEmpty()) {
            return "the date";
        }
        if (expression instanceof Expr.Reference reference) {
            return reference(reference);
        }
        Optional<String> measured = Shorthand.metricName(expression);
        if (measured.isPresent()) {
            List<Expr> filter =
                    Expr.conjuncts(((Expr.Call) expression).filter()).toList();
            return "the " + context.words.metricName(measured.get())
                    + (filter.isEmpty() ? "" : " where " + context.conditions.explainAll(filter));
        }
        return findMetric(given)
                .or(() -> findMetric(expression))
                .or(() -> context.moments.moment(expression).map(Moment::describe))
                .or(() -> context.moments
                        .truncation(expression)
                        .map(period -> "the " + period.unit().noun() + " of " + operand(period.time())))
                .orElseGet(() -> spellOut(expression));
    }

    /** Leaves out what only steers the arithmetic: casts between numbers or to text, and {@code * 1.0}. */
    Expr simplify(Expr given) {
        Expr expression = query.resolve(given);
        List<Expr> operands = expression.operands();
        if (expression.is(Form.COLLATE)
                || (expression instanceof Expr.Cast cast && cast.type().last().matches(UNSAID_CASTS))) {
            return simplify(operands.get(0));
        }
        int one = expression.isOperator("*") ? Iterables.indexOf(operands, operand -> Constants.is(operand, 1)) : -1;
        return one >= 0 && operands.size() == 2 ? simplify(operands.get(1 - one)) : expression;
    }

    private Optional<String> findMetric(Expr expression) {
        if (expression instanceof Expr.Literal) {
            return Optional.empty();
        }
        Optional<String> metric = context.words.findMetric(expression, query::resolve, this::storedName);
        // A filter within the formula is a filter of the query, and so must be said.
        if (metric.isPresent()
                && query.parts(expression)
                        .anyMatch(part -> part.is(Form.CASE)
                                || ConditionExplainer.isCondition(part)
                                || (part instanceof Expr.Call call && call.filter() != null))) {
            context.note(StringUtils.capitalize(metric.get()) + " is " + spellOut(simplify(expression)) + ".");
        }
        return metric.map(name -> "the " + name);
    }

    private String storedName(Expr part) {
        if (part instanceof Expr.Reference) {
            return query.column(part)
                    .filter(column -> column.source().table() != null)
                    .map(column -> requireNonNull(column.source().table()).name() + "." + column.name())
                    .orElse("");
        }
        List<RowSource> grain = context.rows().grain();
        Table table = grain.size() == 1 && context.rows().outerJoins().isEmpty()
                ? grain.get(0).table()
                : null;
        return table == null ? "" : table.name().toString();
    }

    private String spellOut(Expr expression) {
        if (ConditionExplainer.isCondition(expression)) {
            return "whether " + context.conditions.explain(expression);
        } else if (expression instanceof Expr.Star star) {
            String excluded = star.excluded().stream()
                    .map(name -> "the " + English.readable(name))
                    .collect(toSeries());
            String replaced = star.replaced().stream()
                    .map(item -> explain(item.value()) + " as the " + English.readable(String.valueOf(item.alias())))
                    .collect(toSeries());
            return (excluded.isEmpty() ? "all details" : "all details but " + excluded)
                    + (replaced.isEmpty() ? "" : ", with " + replaced);
        } else if (expression instanceof Expr.Subquery subquery) {
            return context.subqueries.phrase(subquery.query());
        } else if (expression instanceof Expr.Cast cast) {
            return cast(cast);
        } else if (expression instanceof Expr.Field field) {
            return (field.field() == null
                            ? "all parts"
                            : "the " + English.readable(field.field().last())) + " of " + explain(field.row());
        } else if (expression instanceof Expr.Operator operator) {
            return new ArithmeticExplainer(this).explain(operator);
        } else if (expression instanceof Expr.Call call) {
            return new CallExplainer(context, query).explain(call);
        } else if (expression instanceof Construct construct) {
            return construct(construct);
        }
        return Constants.is(expression, "null")
                ? "nothing"
                : Constants.text(expression)
                        .map(text -> quoted(StringUtils.abbreviate(text, 100)))
                        .orElse(expression.span().excerpt());
    }

    private String reference(Expr.Reference reference) {
        List<SourceColumn> columns = query.bindings().columnsRead(reference);
        if (columns.isEmpty()) {
            // It is text in double quotes, or a name that only the warehouse knows.
            return reference.span().text().startsWith("\"")
                    ? reference.span().excerpt()
                    : "the " + English.readable(reference.name().last());
        }
        boolean wholeRow = columns.size() > 1
                && columns.get(0).source().id() == columns.get(1).source().id();
        return wholeRow ? "the whole " + context.noun(columns.get(0).source()) : context.names.column(columns.get(0));
    }

    private String cast(Expr.Cast cast) {
        String type = cast.type().last();
        if (type.equals("interval")) {
            return cast.value() instanceof Expr.Literal
                    ? MomentReader.intervalText(cast)
                    : unknown("a length of time from", cast.operands());
        }
        if (cast.value() instanceof Expr.Literal) {
            return explain(cast.value());
        }
        return type.matches("time(tz)?")
                ? "the time of day of " + operand(cast.value())
                : operand(cast.value()) + (type.matches("int\\d?|(un)?signed") ? " as a whole number" : "");
    }

    /** In brackets if the words alone would not show where it ends. */
    String operand(Expr expression) {
        String words = explain(expression);
        return isOpenEnded(words) ? "(" + words + ")" : words;
    }

    static boolean isOpenEnded(String words) {
        String outside = words.replaceAll("\"[^\"]*+\"", "");
        for (String before = ""; !before.equals(outside); outside = outside.replaceAll("\\([^()]*+\\)", "")) {
            before = outside;
        }
        return OPEN_ENDED.matcher(outside).find();
    }

    private String construct(Construct construct) {
        List<Expr> operands = construct.operands();
        if (construct.is(Form.CASE)) {
            return branches(construct);
        }
        if (operands.isEmpty()) {
            return "an empty list";
        }
        List<String> words = construct.is(Form.ANY) || construct.is(Form.ALL)
                ? explainAll(operands.get(0).is(Form.ARRAY) ? operands.get(0).operands() : operands)
                : explainAll(operands);
        List<String> rest = words.stream().skip(1).toList();
        return switch (construct.form()) {
            case ANY -> "any of " + series(words, "or");
            case ALL -> "all of " + series(words, "and");
            case COALESCE -> operand(operands.get(0)) + (rest.isEmpty() ? "" : " (or else " + series(rest, "or") + ")");
            case NULLIF -> words.get(0) + " (unless it is " + series(rest, "or") + ")";
            case GREATEST -> "the greatest of " + series(words, "and");
            case LEAST -> "the least of " + series(words, "and");
            case ARRAY -> "the list of " + series(words, "and");
            case SUBSCRIPT -> "item " + String.join(" to ", rest) + " of " + words.get(0);
            case GROUPING -> "whether the row is a total over " + series(words, "and");
            case ROW ->
                "the combination of "
                        + words.stream().map(English::withoutArticle).collect(toSeries());
            default -> unknown("a calculation with", operands);
        };
    }

    private String branches(Construct construct) {
        List<Expr> operands = construct.operands();
        boolean simple = !operands.get(0).is(Form.WHEN);
        List<String> branches = new ArrayList<>();
        for (int i = simple ? 1 : 0; i < operands.size(); i += 2) {
            Expr inner = operands.get(i).operand(0);
            if (operands.get(i).is(Form.ELSE)) {
                branches.add("otherwise " + explain(inner));
            } else {
                String test =
                        simple ? explain(operands.get(0)) + " is " + explain(inner) : context.conditions.explain(inner);
                branches.add((branches.isEmpty() ? "" : "else ") + explain(operands.get(i + 1)) + " if " + test);
            }
        }
        return "the value (" + String.join("; ", branches) + ")";
    }

    /** Names what goes into something that has no words, and leaves the rest to the SQL. */
    String unknown(String lead, List<Expr> operands) {
        context.leaveToSql();
        return operands.isEmpty() ? lead.replaceFirst(" \\w+$", "") : lead + " " + series(explainAll(operands), "and");
    }
}
