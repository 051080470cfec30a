package dev.nlsql.engine.internal.verify;

import com.google.common.collect.Comparators;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.engine.internal.check.guard.RowSource.SourceColumn;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Infers the types of one query's expressions from those of its columns, as far as the detectors need them. */
public final class ExpressionTypes {
    /** The numeric ones are in the order in which they widen. */
    public enum InferredType {
        INTEGER,
        BIG_INTEGER,
        FRACTIONAL,
        /** A date, or a timestamp that is always a midnight. */
        DATE,
        TIMESTAMP,
        /** Text of no known format. */
        TEXT,
        UNKNOWN;

        public boolean isInteger() {
            return this == INTEGER || this == BIG_INTEGER;
        }

        public boolean isTemporal() {
            return this == DATE || this == TIMESTAMP;
        }
    }

    /** MariaDB adds a comment to the type of some views' columns. */
    private static final Pattern MODIFIERS = Pattern.compile("\\s*\\(.*\\)| unsigned| /\\*.*");

    private static final Map<Pattern, InferredType> NAMES = Map.of(
            Pattern.compile("u?(tiny|small|medium)?int(eger|[24])?|(un)?signed"), InferredType.INTEGER,
            Pattern.compile("u?(big|huge)int|int8|int64"), InferredType.BIG_INTEGER,
            Pattern.compile("real|float\\d*|double( precision)?"), InferredType.FRACTIONAL,
            Pattern.compile("date"), InferredType.DATE,
            Pattern.compile("timestamp[\\w ]*|(small)?datetime(2|offset)?"), InferredType.TIMESTAMP,
            Pattern.compile("text|string|n?(var)?char|character( varying)?"), InferredType.TEXT);
    private static final Pattern DATE_CONSTANT = Pattern.compile("'\\d{4}-\\d\\d-\\d\\d'");
    private static final Pattern TIME_OF_DAY = Pattern.compile("(?i)hour|min|sec|\\d:\\d|\\d ?[hms]\\b");

    private final QueryUnderReview query;
    private final TypeRules rules;

    /** A chain of CTEs can use one expression exponentially often. */
    private final IdentityHashMap<Expr, InferredType> known = new IdentityHashMap<>();

    public ExpressionTypes(QueryUnderReview query) {
        this.query = query;
        this.rules = query.dialect().typeRules();
    }

    public InferredType typeOf(Expr expression) {
        Expr defined = query.definition(expression);
        InferredType type = known.putIfAbsent(defined, InferredType.UNKNOWN);
        if (type == null) {
            type = infer(defined);
            known.put(defined, type);
        }
        return type;
    }

    private InferredType infer(Expr expression) {
        if (expression instanceof Expr.Literal) {
            String text = expression.span().text();
            if (text.matches("[\\d.]+([eE][-+]?\\d+)?")) {
                return text.matches("\\d+") ? InferredType.INTEGER : InferredType.FRACTIONAL;
            }
            return DATE_CONSTANT.matcher(text).matches() ? InferredType.DATE : InferredType.UNKNOWN;
        } else if (expression instanceof Expr.Reference) {
            return query.storedColumn(expression).map(this::ofColumn).orElseGet(() -> ofDerivedColumn(expression));
        } else if (expression instanceof Expr.Cast cast) {
            InferredType type = ofName(cast.type().last());
            return type == InferredType.TIMESTAMP && typeOf(cast.value()) == InferredType.DATE
                    ? InferredType.DATE
                    : type;
        } else if (expression instanceof Expr.Subquery subquery) {
            return ofOutput(subquery.query(), 0);
        } else if (expression instanceof Expr.Operator operator) {
            return ofOperator(operator);
        } else if (expression instanceof Expr.Construct construct) {
            return ofConstruct(construct);
        }
        return expression instanceof Expr.Call call ? ofCall(call) : InferredType.UNKNOWN;
    }

    private InferredType ofName(String declared) {
        String name = MODIFIERS.matcher(declared.toLowerCase(Locale.ROOT)).replaceAll("");
        if (name.equals("numeric") || name.equals("decimal")) {
            return rules.dynamic() ? InferredType.UNKNOWN : InferredType.FRACTIONAL;
        }
        return NAMES.entrySet().stream()
                .filter(entry -> entry.getKey().matcher(name).matches())
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(rules.dynamic() ? InferredType.TEXT : InferredType.UNKNOWN);
    }

    /** Where dates are text, the samples know better than the declaration whether they have a time. */
    private InferredType ofColumn(StoredColumn stored) {
        InferredType declared = ofName(stored.column().type());
        return query.profiles()
                .findProfile(stored.tableName(), stored.name())
                .map(ColumnProfile::format)
                .filter(format -> declared == InferredType.TEXT || declared.isTemporal())
                .map(format -> format.equals("YYYY-MM-DD")
                        ? InferredType.DATE
                        : format.startsWith("YYYY-MM-DD") ? InferredType.TIMESTAMP : InferredType.UNKNOWN)
                .orElse(declared);
    }

    private InferredType ofDerivedColumn(Expr reference) {
        List<SourceColumn> read = query.bindings().columnsRead(reference);
        Query source = read.size() == 1 ? read.get(0).source().query() : null;
        return source == null
                ? InferredType.UNKNOWN
                : ofOutput(source, read.get(0).index());
    }

    private InferredType ofOutput(Query source, int index) {
        if (source.body() instanceof Query.SetOperation combination) {
            return combination.operands().stream()
                    .map(operand -> ofOutput(operand, index))
                    .reduce(ExpressionTypes::wider)
                    .orElseThrow();
        }
        List<Expr> values =
                source.body() instanceof Query.Select select ? query.bindings().outputValues(select) : List.of();
        return index < values.size() ? typeOf(values.get(index)) : InferredType.UNKNOWN;
    }

    private InferredType ofOperator(Expr.Operator operator) {
        List<Expr> operands = operator.operands();
        return switch (operator.symbol().last()) {
            case "+", "-" ->
                operands.size() == 2 && typeOf(operands.get(0)).isTemporal()
                        ? ofShifted(operands.get(0), operands.get(1))
                        : common(operands);
            case "*", "%", "//" -> common(operands);
            case "/" -> rules.quotientType() == null ? InferredType.FRACTIONAL : common(operands);
            default -> InferredType.UNKNOWN;
        };
    }

    private InferredType ofShifted(Expr time, Expr amount) {
        InferredType type = typeOf(time);
        if (typeOf(amount).isTemporal()) {
            return type == InferredType.DATE && typeOf(amount) == InferredType.DATE
                    ? InferredType.INTEGER
                    : InferredType.UNKNOWN;
        }
        String text = amount.span().text();
        boolean wholeDays = typeOf(amount).isInteger()
                || (amount instanceof Expr.Cast && !TIME_OF_DAY.matcher(text).find());
        return type == InferredType.TIMESTAMP || wholeDays ? type : InferredType.UNKNOWN;
    }

    private InferredType ofConstruct(Expr.Construct construct) {
        List<Expr> operands = construct.operands();
        return switch (construct.form()) {
            case COALESCE, GREATEST, LEAST, ELSE -> common(operands);
            case NULLIF -> common(operands.stream().limit(1).toList());
            case CASE ->
                common(operands.stream()
                        .skip(1)
                        .filter(part -> !(part instanceof Expr.Construct when && when.form() == Form.WHEN))
                        .toList());
            default -> InferredType.UNKNOWN;
        };
    }

    private InferredType ofCall(Expr.Call call) {
        List<Expr> arguments = call.arguments();
        InferredType first = arguments.isEmpty() ? InferredType.UNKNOWN : typeOf(arguments.get(0));
        return switch (call.function()) {
            case "count", "count_big", "count_if", "countif", "row_number", "rank", "dense_rank", "approx_distinct" ->
                InferredType.BIG_INTEGER;
            case "length",
                    "len",
                    "datediff",
                    "datediff_big",
                    "datepart",
                    "char_length",
                    "cardinality",
                    "array_length",
                    "date_diff",
                    "year" -> InferredType.INTEGER;
            case "avg", "total", "julianday" -> InferredType.FRACTIONAL;
            case "round" -> rules.dynamic() ? InferredType.FRACTIONAL : InferredType.UNKNOWN;
            case "sum" ->
                first == InferredType.BIG_INTEGER && rules.bigSumIsDecimal()
                        ? InferredType.FRACTIONAL
                        : first.isInteger() ? InferredType.BIG_INTEGER : first;
            case "abs", "lag", "lead", "first_value", "last_value", "any_value" -> first;
            case "min", "max", "ifnull", "nvl" -> common(arguments);
            case "isnull" -> arguments.size() == 1 ? InferredType.UNKNOWN : first;
            case "if", "iff", "iif" -> common(arguments.stream().skip(1).toList());
            case "current_date",
                    "curdate",
                    "today",
                    "date",
                    "make_date",
                    "to_date",
                    "last_day",
                    "last_day_of_month",
                    "eomonth",
                    "datefromparts",
                    "date_from_parts",
                    "parse_date" -> InferredType.DATE;
            case "datetime", "to_timestamp", "from_unixtime", "convert_tz", "convert_timezone" ->
                InferredType.TIMESTAMP;
            case "timezone" ->
                typeOf(arguments.get(arguments.size() - 1)) == InferredType.TIMESTAMP ? InferredType.TIMESTAMP : first;
            case "date_trunc", "datetrunc", "datetime_trunc", "timestamp_trunc" ->
                // BigQuery names the unit after the time.
                arguments.size() < 2
                                || isTimeOfDay(arguments.get(
                                        arguments.get(0) instanceof Expr.Literal
                                                        || !(arguments.get(1) instanceof Expr.Literal)
                                                ? 0
                                                : 1))
                        ? InferredType.TIMESTAMP
                        : InferredType.DATE;
            case "dateadd" ->
                arguments.size() == 3 ? ofDateadd(arguments.get(0), arguments.get(2)) : InferredType.UNKNOWN;
            case "date_add", "date_sub", "adddate", "subdate" ->
                arguments.size() == 2 && first.isTemporal()
                        ? ofShifted(arguments.get(0), arguments.get(1))
                        : InferredType.UNKNOWN;
            default -> InferredType.UNKNOWN;
        };
    }

    private InferredType ofDateadd(Expr unit, Expr time) {
        InferredType type = typeOf(time);
        return type == InferredType.TIMESTAMP || (type == InferredType.DATE && !isTimeOfDay(unit))
                ? type
                : InferredType.UNKNOWN;
    }

    private static boolean isTimeOfDay(Expr unit) {
        return TIME_OF_DAY.matcher(unit.span().text()).find()
                || unit.span().text().matches("(?i)'?(hh?|hrs?|mi?|n|ss?|[mun]s)'?");
    }

    private InferredType common(List<Expr> values) {
        return values.stream()
                .filter(value -> !value.span().text().matches("(?i)(else\\s+)?null"))
                .map(this::typeOf)
                .reduce(ExpressionTypes::wider)
                .orElse(InferredType.UNKNOWN);
    }

    private static InferredType wider(InferredType one, InferredType other) {
        if (one == InferredType.FRACTIONAL || other == InferredType.FRACTIONAL) {
            return InferredType.FRACTIONAL;
        }
        boolean alike = (one.isInteger() && other.isInteger()) || (one.isTemporal() && other.isTemporal());
        return alike ? Comparators.max(one, other) : InferredType.UNKNOWN;
    }
}
