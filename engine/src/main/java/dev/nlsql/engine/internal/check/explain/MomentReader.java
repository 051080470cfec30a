package dev.nlsql.engine.internal.check.explain;

import dev.nlsql.engine.internal.check.explain.Moment.Fixed;
import dev.nlsql.engine.internal.check.explain.Moment.Relative;
import dev.nlsql.engine.internal.check.explain.Moment.Unit;
import dev.nlsql.engine.internal.sql.Expr;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;

/** Reads the points in time in a query. It never looks at the clock, so its words hold on any day. */
record MomentReader(FoldedQuery query) {
    private static final Pattern DATE = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T](\\d\\d:\\d\\d[\\d:.]*))?");
    private static final Pattern INTERVAL = Pattern.compile("\\s*([-+]?\\d{1,6})\\s*([a-z]+)\\s*");

    /** The formats that tell one whole period from another. */
    private static final Map<String, Unit> FORMATS = Map.of(
            "%Y", Unit.YEAR,
            "YYYY", Unit.YEAR,
            "%Y-%m", Unit.MONTH,
            "YYYY-MM", Unit.MONTH,
            "%Y-%m-01", Unit.MONTH,
            "%Y-%m-%d", Unit.DAY,
            "YYYY-MM-DD", Unit.DAY);

    /** The day, month or other period that a time falls in. */
    record Truncation(Expr time, Unit unit) {}

    Optional<Moment> moment(Expr given) {
        Expr expression = query.resolve(given);
        List<Expr> operands = expression.operands();
        if (expression instanceof Expr.Literal) {
            return Constants.text(expression).flatMap(MomentReader::parse);
        }
        if (expression instanceof Expr.Cast cast && cast.type().last().matches("timestamp.*|datetime")) {
            return moment(cast.value());
        }
        if (operands.size() == 2 && (expression.isOperator("+") || expression.isOperator("-"))) {
            return moment(operands.get(0))
                    .flatMap(start -> add(start, operands.get(1), expression.isOperator("+") ? 1 : -1));
        }
        Optional<Truncation> truncation = truncation(expression);
        if (truncation.isPresent()) {
            return moment(truncation.get().time).flatMap(time -> time.startOf(truncation.get().unit));
        }
        if (!(expression instanceof Expr.Call call)) {
            return Optional.empty();
        }
        String name = call.function();
        return switch (name + "/" + operands.size()) {
            case "current_date/0", "curdate/0", "today/0" -> Optional.of(Relative.TODAY);
            case "now/0",
                    "current_timestamp/0",
                    "localtimestamp/0",
                    "current_datetime/0",
                    "getdate/0",
                    "sysdatetime/0" -> Optional.of(Relative.NOW);
            case "date_add/2",
                    "adddate/2",
                    "date_sub/2",
                    "subdate/2",
                    "timestamp_add/2",
                    "timestamp_sub/2",
                    "datetime_add/2",
                    "datetime_sub/2" ->
                moment(operands.get(0)).flatMap(start -> add(start, operands.get(1), name.contains("add") ? 1 : -1));
            case "date_add/3", "dateadd/3", "timestampadd/3" ->
                moment(operands.get(2))
                        .flatMap(start ->
                                add(start, operands.get(1).span().text() + Constants.word(operands.get(0)), 1));
            default ->
                Strings.CS.equalsAny(name, "date", "datetime") && !operands.isEmpty()
                        ? withModifiers(call)
                        : Optional.empty();
        };
    }

    static Optional<Moment> parse(String text) {
        Matcher date = DATE.matcher(text);
        try {
            return date.matches()
                    ? Optional.of(new Fixed(
                            LocalDateTime.parse(date.group(1) + "T" + Objects.toString(date.group(2), "00:00"))))
                    : Optional.empty();
        } catch (DateTimeParseException noSuchDate) {
            return Optional.empty();
        }
    }

    /** As in {@code date('now', 'start of month', '-1 month')}. */
    private Optional<Moment> withModifiers(Expr.Call call) {
        Expr first = call.arguments().get(0);
        Optional<Moment> moment = clockOrMoment(first);
        for (Expr argument : call.arguments().subList(1, call.arguments().size())) {
            String modifier = Constants.word(argument);
            if (modifier.startsWith("start of ")) {
                moment = moment.flatMap(time ->
                        Unit.find(modifier.substring("start of ".length())).flatMap(time::startOf));
            } else {
                // A fixed day of the month may overflow into the next month, which is not what Java would do.
                moment = moment.filter(time ->
                                !(time instanceof Fixed fixed) || fixed.time().getDayOfMonth() <= 28)
                        .flatMap(time -> add(time, modifier, 1));
            }
        }
        return call.function().equals("date") ? moment.flatMap(MomentReader::dateOf) : moment;
    }

    Optional<Moment> clockOrMoment(Expr expression) {
        return Constants.word(expression).equals("now") ? Optional.of(Relative.NOW) : moment(expression);
    }

    private static Optional<Moment> dateOf(Moment time) {
        if (time instanceof Relative relative && relative.period() == Unit.MILLISECOND && relative.steps() == 0) {
            return Relative.TODAY.plus(relative.shift(), relative.shiftUnit()).filter(Moment::isMidnight);
        }
        return time.isMidnight() ? Optional.of(time) : time.startOf(Unit.DAY);
    }

    private static Optional<Moment> add(Moment start, Expr amount, int sign) {
        return amount instanceof Expr.Cast cast && cast.type().last().equals("interval")
                ? add(start, intervalText(cast), sign)
                : Constants.integer(amount)
                        .filter(days -> start.isMidnight())
                        .flatMap(days -> start.plus((long) sign * days, Unit.DAY));
    }

    private static Optional<Moment> add(Moment start, String amount, int sign) {
        Matcher parts = INTERVAL.matcher(amount.toLowerCase(Locale.ROOT));
        return parts.matches()
                ? Unit.find(parts.group(2)).flatMap(unit -> start.plus(sign * Long.parseLong(parts.group(1)), unit))
                : Optional.empty();
    }

    /** The unit of {@code INTERVAL '1' MONTH} is not in the literal. */
    static String intervalText(Expr.Cast interval) {
        return interval.span().excerpt().toLowerCase(Locale.ROOT).replaceAll("^interval\\s*|::\\s*interval$|'", "");
    }

    Optional<Truncation> truncation(Expr given) {
        Expr expression = query.resolve(given);
        if (expression instanceof Expr.Cast cast && cast.type().last().equals("date")) {
            return truncation(cast.value()).or(() -> Optional.of(new Truncation(cast.value(), Unit.DAY)));
        }
        if (!(expression instanceof Expr.Call call) || call.arguments().size() != 2) {
            return Optional.empty();
        }
        Expr first = call.arguments().get(0);
        Expr second = call.arguments().get(1);
        return switch (call.function()) {
            case "period_start" ->
                Unit.find(Constants.word(second).replaceFirst("fiscal.", "")).map(unit -> new Truncation(first, unit));
            case "date_trunc", "datetrunc", "datetime_trunc", "timestamp_trunc" ->
                truncated(second, first).or(() -> truncated(first, second));
            case "strftime", "to_char", "date_format", "format_date", "format_timestamp" ->
                formatted(first, second).or(() -> formatted(second, first));
            default -> Optional.empty();
        };
    }

    private static Optional<Truncation> truncated(Expr time, Expr unit) {
        return Unit.find(Constants.word(unit))
                .filter(any -> !(unit instanceof Expr.Reference))
                .map(found -> new Truncation(time, found));
    }

    private static Optional<Truncation> formatted(Expr time, Expr format) {
        return Constants.text(format).map(FORMATS::get).map(unit -> new Truncation(time, unit));
    }

    /** The time of which this takes the given field, as {@code extract(year FROM t)} and {@code year(t)} do. */
    Optional<Expr> timeOfField(Expr given, Unit field) {
        if (!(query.resolve(given) instanceof Expr.Call call)
                || call.arguments().isEmpty()) {
            return Optional.empty();
        }
        List<Expr> arguments = call.arguments();
        String name =
                call.isCall("extract", "date_part", "datepart") ? Constants.word(arguments.get(0)) : call.function();
        return name.equals(field.noun()) ? Optional.of(arguments.get(arguments.size() - 1)) : Optional.empty();
    }
}
