package dev.nlsql.engine.internal.mining.parse;

import com.google.common.base.Strings;
import dev.nlsql.engine.internal.mining.parse.FromScope.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.BooleanValue;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateUnitExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.AllColumns;
import org.jspecify.annotations.Nullable;

/**
 * Writes an aggregate or a condition as the catalog has them, so that equal ones read alike however they were spelt:
 * with each column after its table, and without the parentheses and casts that a warehouse adds to a view.
 *
 * <p>It knows only the forms below, and gives up on any other. So no name outside the scope, and no constant that may
 * not be kept, can pass through it. An instance writes one expression.
 */
final class CanonicalWriter {
    private static final Set<String> AGGREGATES =
            Set.of("sum", "count", "avg", "min", "max", "median", "stddev", "stddev_samp", "stddev_pop", "variance");
    private static final Set<String> FUNCTIONS = Set.of(
            "coalesce",
            "ifnull",
            "nullif",
            "abs",
            "round",
            "floor",
            "ceil",
            "greatest",
            "least",
            "if",
            "iif",
            "lower",
            "upper",
            "length");

    /** The subject of a {@code CASE} is written for each branch, so nested ones would take for ever. */
    private static final int MAX_NODES = 1_000;

    private static final int COMPARISON = 4;
    private static final int OPERAND = 9;
    private static final Map<String, Integer> PRECEDENCE = Map.ofEntries(
            Map.entry("OR", 1),
            Map.entry("AND", 2),
            Map.entry("=", COMPARISON),
            Map.entry("<>", COMPARISON),
            Map.entry("<", COMPARISON),
            Map.entry("<=", COMPARISON),
            Map.entry(">", COMPARISON),
            Map.entry(">=", COMPARISON),
            Map.entry("+", 5),
            Map.entry("-", 5),
            Map.entry("*", 6),
            Map.entry("/", 6));

    private final FromScope scope;
    private final MinedNames names;
    private final List<Stored> columns = new ArrayList<>();
    private int nodes;
    private boolean failed;
    private boolean inAggregate;
    private boolean hasAggregate;
    private boolean hasBareColumn;
    private boolean countsRows;

    CanonicalWriter(FromScope scope, MinedNames names) {
        this.scope = scope;
        this.names = names;
    }

    /** Takes off parentheses, and the casts to text with which PostgreSQL compares a {@code varchar}. */
    static Expression unwrap(Expression expression) {
        // A column that is called day or year is parsed as a unit.
        if (expression instanceof DateUnitExpression unit) {
            return new Column(unit.toString());
        }
        if (expression instanceof ParenthesedExpressionList<?> list && list.size() == 1) {
            return unwrap(list.get(0));
        }
        return expression instanceof CastExpression cast
                        && Strings.isNullOrEmpty(cast.keyword)
                        && cast.getColDataType().getDataType().equals("text")
                ? unwrap(cast.getLeftExpression())
                : expression;
    }

    Optional<String> writeCondition(Expression condition) {
        return Optional.of(write(condition, 2)).filter(sql -> !failed && !hasAggregate && !columns.isEmpty());
    }

    Optional<String> writeFormula(Expression formula) {
        return Optional.of(write(formula, 0)).filter(sql -> !failed && hasAggregate && !hasBareColumn);
    }

    /** Whether it has an aggregate such as {@code count(*)}, which does not say whose rows it counts. */
    boolean countsRows() {
        return countsRows;
    }

    List<Stored> columns() {
        return columns;
    }

    /** Puts the result in parentheses if its operator binds less tightly than {@code precedence}. */
    private String write(Expression given, int precedence) {
        failed |= ++nodes > MAX_NODES;
        if (failed) {
            return "";
        }
        Expression expression = unwrap(given);
        if (expression instanceof Column) {
            Optional<Stored> column = scope.findColumn(expression);
            column.ifPresent(columns::add);
            hasBareColumn |= !inAggregate;
            return column.map(names::toSql).orElseGet(() -> writeConstant(expression, null));
        } else if (expression instanceof BinaryExpression binary) {
            return writeBinary(binary, precedence);
        } else if (expression instanceof NotExpression not) {
            return enclose("NOT " + write(not.getExpression(), OPERAND), 3, precedence);
        } else if (expression instanceof IsNullExpression test) {
            String suffix = test.isNot() || test.isUseNotNull() ? " IS NOT NULL" : " IS NULL";
            return enclose(write(test.getLeftExpression(), OPERAND) + suffix, COMPARISON, precedence);
        } else if (expression instanceof IsBooleanExpression test) {
            String suffix = (test.isNot() ? " IS NOT " : " IS ") + (test.isTrue() ? "TRUE" : "FALSE");
            return enclose(write(test.getLeftExpression(), OPERAND) + suffix, COMPARISON, precedence);
        } else if (expression instanceof InExpression in && in.getRightExpression() instanceof ExpressionList<?> list) {
            return enclose(writeIn(in.getLeftExpression(), in.isNot(), list), COMPARISON, precedence);
        } else if (expression instanceof CaseExpression choice) {
            return writeCase(choice);
        } else if (expression instanceof Function call && call.getAttribute() == null && call.getKeep() == null) {
            List<? extends Expression> arguments = call.getParameters() == null ? List.of() : call.getParameters();
            return writeCall(call.getName(), call.isDistinct(), arguments, null);
        } else if (expression instanceof AnalyticExpression call && call.getType() == AnalyticType.FILTER_ONLY) {
            List<Expression> arguments = call.getExpression() == null ? List.of() : List.of(call.getExpression());
            return writeCall(call.getName(), call.isDistinct(), arguments, call.getFilterExpression());
        } else if (expression instanceof CastExpression cast && !(withoutCasts(cast) instanceof StringValue)) {
            String type = cast.getColDataType().toString().toLowerCase(Locale.ROOT);
            failed |= !type.matches(
                    "(numeric|decimal|real|float[48]?|double( precision)?|(big|small)?int(eger)?|date)[ (),\\d]{0,9}");
            return "CAST(" + write(cast.getLeftExpression(), 0) + " AS " + type + ")";
        }
        return writeConstant(expression, null);
    }

    private static String enclose(String sql, int own, int needed) {
        return own < needed ? "(" + sql + ")" : sql;
    }

    private String writeBinary(BinaryExpression binary, int precedence) {
        String operator = binary.getStringExpression().toUpperCase(Locale.ROOT).replace("!=", "<>");
        int own = PRECEDENCE.getOrDefault(operator, 0);
        failed |= own == 0;
        Expression left = binary.getLeftExpression();
        Expression right = unwrap(binary.getRightExpression());
        if (own != COMPARISON && own != 0) {
            return enclose(write(left, own) + " " + operator + " " + write(right, own + 1), own, precedence);
        }
        if (right instanceof Function call
                && call.getParameters() != null
                && call.getParameters().size() == 1
                && withoutCasts(call.getParameters().get(0)) instanceof ArrayConstructor array) {
            failed |= !(operator + call.getName()).matches("(?i)=any|<>all");
            return enclose(writeIn(left, operator.equals("<>"), array.getExpressions()), own, precedence);
        }
        if (operator.equals("=")
                && right instanceof BooleanValue truth
                && scope.findColumn(left).isPresent()) {
            return truth.getValue() ? write(left, precedence) : enclose("NOT " + write(left, OPERAND), 3, precedence);
        }
        return enclose(writeCompared(left, right) + " " + operator + " " + writeCompared(right, left), own, precedence);
    }

    private String writeIn(Expression left, boolean negated, List<? extends Expression> values) {
        String operand = write(left, OPERAND);
        List<String> list = values.stream()
                .map(value -> writeCompared(value, left))
                .distinct()
                .sorted()
                .toList();
        return list.size() == 1
                ? operand + (negated ? " <> " : " = ") + list.get(0)
                : operand + (negated ? " NOT IN (" : " IN (") + String.join(", ", list) + ")";
    }

    /** A constant is judged by the columns that it is compared with, however they are wrapped. */
    private String writeCompared(Expression operand, Expression other) {
        return findConstant(operand).isEmpty() ? write(operand, COMPARISON + 1) : writeConstant(operand, other);
    }

    private String writeConstant(Expression constant, @Nullable Expression compared) {
        if (withoutCasts(constant) instanceof NullValue || withoutCasts(constant) instanceof BooleanValue) {
            return withoutCasts(constant).toString().toUpperCase(Locale.ROOT);
        }
        String value = findConstant(constant).orElse(null);
        if (value == null) {
            failed = true;
            return "";
        }
        List<Stored> others = compared == null ? List.of() : new ColumnFinder(scope).find(compared);
        boolean isText = withoutCasts(constant) instanceof StringValue || withoutCasts(constant) instanceof Column;
        // Zero and one are flags and signs, and tell nothing about anyone.
        failed |= !(!isText && value.matches("-?[01](\\.0*)?"))
                && !(others.isEmpty()
                        ? names.mayKeep(value)
                        : others.stream().allMatch(column -> names.mayKeep(value, column)));
        return isText && !failed ? names.schema().dialect().language().literal(value) : value;
    }

    private Optional<String> findConstant(Expression expression) {
        Expression bare = withoutCasts(expression);
        if (bare instanceof StringValue text) {
            return Optional.of(text.getValue().replace("''", "'"));
        }
        if (bare instanceof Column name
                && names.isText(name)
                && scope.findColumn(name).isEmpty()) {
            return Optional.of(FromScope.unquote(name.getColumnName()));
        }
        Expression unsigned = bare instanceof SignedExpression signed ? signed.getExpression() : bare;
        return unsigned instanceof LongValue || unsigned instanceof DoubleValue
                ? Optional.of(bare.toString())
                : Optional.empty();
    }

    private static Expression withoutCasts(Expression expression) {
        return unwrap(expression) instanceof CastExpression cast
                ? withoutCasts(cast.getLeftExpression())
                : unwrap(expression);
    }

    private String writeCase(CaseExpression choice) {
        Expression subject = choice.getSwitchExpression();
        String branches = choice.getWhenClauses().stream()
                .map(when -> " WHEN "
                        + (subject == null
                                ? write(when.getWhenExpression(), 0)
                                : writeIn(subject, false, List.of(when.getWhenExpression())))
                        + " THEN " + write(when.getThenExpression(), 0))
                .collect(Collectors.joining());
        return "CASE" + branches
                + (choice.getElseExpression() == null ? "" : " ELSE " + write(choice.getElseExpression(), 0)) + " END";
    }

    private String writeCall(
            String written, boolean distinct, List<? extends Expression> arguments, @Nullable Expression filter) {
        String name = FromScope.key(written);
        boolean aggregates = AGGREGATES.contains(name) && arguments.size() <= 1 && !inAggregate;
        failed |= !aggregates && !FUNCTIONS.contains(name);
        hasAggregate |= aggregates;
        inAggregate |= aggregates;
        int columnsBefore = columns.size();
        boolean all = name.equals("count")
                && arguments.stream().allMatch(one -> one.getClass() == AllColumns.class || one instanceof LongValue);
        String sql = name + "(" + (distinct ? "DISTINCT " : "")
                + (all ? "*" : arguments.stream().map(one -> write(one, 0)).collect(Collectors.joining(", "))) + ")";
        countsRows |= aggregates && columns.size() == columnsBefore;
        sql += filter == null ? "" : " FILTER (WHERE " + write(filter, 0) + ")";
        inAggregate &= !aggregates;
        return sql;
    }
}
