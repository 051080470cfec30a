package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.series;
import static dev.nlsql.engine.internal.check.explain.English.toSeries;
import static dev.nlsql.engine.internal.check.explain.English.withoutArticle;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Window;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts the calls that analysts use most into words, with their filters and windows. */
record CallExplainer(ExplanationContext context, FoldedQuery query) {
    /** Each line has the names of functions with their number of arguments, and then their wording. */
    private static final Map<String, String> WORDINGS = table("""
            array_agg/1 list/1 string_agg/2 group_concat/1 group_concat/2 listagg/2 json_agg/1 jsonb_agg/1: a list of %s
            stddev/1 stdev/1 stddev_samp/1 stddev_pop/1: the standard deviation of %s
            variance/1 var_samp/1 var_pop/1: the variance of %s
            median/1: the median of %s
            corr/2: the correlation of %s and %s
            row_number/0: the position
            rank/0 dense_rank/0: the rank
            percent_rank/0 cume_dist/0: the percentile rank
            ntile/1: the band out of %s
            lag/1: the previous value of %s
            lag/2: the value of %s from %s places before
            lead/1: the next value of %s
            lead/2: the value of %s from %s places after
            first_value/1: the first value of %s
            round/1: %s (rounded)
            round/2: %s (rounded to the nearest %2$s)
            floor/1: %s (rounded down)
            ceil/1 ceiling/1: %s (rounded up)
            abs/1: %s (without its sign)
            ifnull/2 isnull/2 nvl/2: %s (or else %s)
            lower/1: %s in lower case
            upper/1: %s in upper case
            trim/1 btrim/1: %s (trimmed)
            length/1 len/1 char_length/1 cardinality/1 array_length/2 jsonb_array_length/1: the length of %s
            left/2: the first %2$s characters of %1$s
            right/2: the last %2$s characters of %1$s
            substr/3 substring/3: %3$s characters of %1$s from position %2$s
            split_part/3: part %3$s of %1$s (split at %2$s)
            replace/3: %s (with %s replaced by %s)
            concat/2: %s followed by %s
            concat/3: %s followed by %s followed by %s
            unnest/1 jsonb_array_elements/1 jsonb_array_elements_text/1 json_each/1: each item of %s
            generate_series/2: each value from %s to %s
            generate_series/3: each value from %s to %s in steps of %s
            json_extract/2 json_value/2 json_extract_scalar/2 get_json_object/2: the %2$s in %1$s
            timezone/2: %2$s in time zone %1$s
            date/1 to_date/1: the day of %s
            year/1: the year of %s
            month/1: the month number of %s
            age/1: the time since %s
            age/2: the time from %2$s to %1$s
            datediff/2: the days from %2$s to %1$s
            eomonth/1 last_day/1: the last day of the month of %s
            safe_divide/2 div0/2: %s divided by %s
            julianday/1: %s in days
            to_char/2 date_format/2: %s (written as %s)
            random/0 rand/0: a random number
            """);

    private static final Map<String, String> DATE_FIELDS = Map.of(
            "month", "month number",
            "quarter", "quarter number",
            "week", "week number",
            "day", "day number",
            "dow", "weekday",
            "isodow", "weekday",
            "epoch", "seconds");

    private static final Pattern MOVING =
            Pattern.compile("(?i)rows\\s+(?:between\\s+)?(\\d+)\\s+preceding(?:\\s+and\\s+current\\s+row)?");
    private static final Pattern RUNNING = Pattern.compile(
            "(?i)(?:rows|range)\\s+(?:between\\s+)?unbounded\\s+preceding(?:\\s+and\\s+current\\s+row)?");

    private static Map<String, String> table(String lines) {
        Map<String, String> wordings = new HashMap<>();
        lines.lines()
                .map(line -> line.split(": ", 2))
                .forEach(parts -> Stream.of(parts[0].split(" ")).forEach(name -> wordings.put(name, parts[1])));
        return Map.copyOf(wordings);
    }

    String explain(Expr.Call call) {
        List<Expr> conditions = new ArrayList<>(Expr.conjuncts(call.filter()).toList());
        String name = call.function();
        String words = name.matches("count|sum|avg|min|max") && call.arguments().size() <= 1
                ? new AggregateExplainer(context, query).explain(call, conditions)
                : function(call);
        if (!conditions.isEmpty()) {
            words += " where " + context.conditions.explainAll(conditions);
        }
        return call.over() == null ? words : overWindow(words, call, call.over());
    }

    private String function(Expr.Call call) {
        String name = call.function();
        List<Expr> arguments = call.arguments();
        ExpressionExplainer values = context.values;
        if (name.matches("extract|date_part|datepart") && arguments.size() == 2) {
            String field = Constants.word(arguments.get(0));
            String time = values.operand(arguments.get(1));
            return "the "
                    + (time.matches("the time (since|from) .*") && field.equals("year")
                            ? "whole years"
                            : DATE_FIELDS.getOrDefault(field, English.readable(field)))
                    + " of " + time;
        }
        if (name.matches("datediff|date_diff|timestamp_?diff") && arguments.size() == 3) {
            // Where the unit comes last, the later time comes first.
            List<Expr> ordered =
                    Moment.Unit.find(Constants.word(arguments.get(2))).isPresent()
                                    && arguments.get(2) instanceof Expr.Literal
                            ? Lists.reverse(arguments)
                            : arguments;
            Optional<Moment.Unit> unit = Moment.Unit.find(Constants.word(ordered.get(0)));
            if (unit.isPresent()) {
                return "the %ss from %s to %s"
                        .formatted(unit.get().noun(), values.operand(ordered.get(1)), values.operand(ordered.get(2)));
            }
        }
        if (name.matches("percentile_(cont|disc)")
                && arguments.size() == 1
                && arguments.get(0) instanceof Expr.Literal
                && call.order().size() == 1) {
            String fraction = values.explain(arguments.get(0));
            return "the " + (fraction.matches("0?\\.50*") ? "median" : fraction + " quantile") + " of "
                    + values.operand(call.order().get(0));
        }
        String wording = WORDINGS.get(name + "/" + arguments.size());
        Optional<Integer> places = name.equals("round") && arguments.size() == 2
                ? Constants.integer(arguments.get(1)).filter(count -> Math.abs(count) < 20)
                : Optional.empty();
        if (wording == null || (wording.contains("nearest") && places.isEmpty())) {
            return values.unknown(
                    "the " + English.quoted(English.readable(name)) + " of",
                    Stream.concat(arguments.stream(), call.order().stream()).toList());
        }
        List<String> words = new ArrayList<>();
        for (Expr argument : arguments) {
            words.add((call.distinct() ? "each different value of " : "")
                    + (name.equals("round") ? values.explain(argument) : values.operand(argument)));
        }
        places.ifPresent(
                count -> words.set(1, BigDecimal.ONE.movePointLeft(count).toPlainString()));
        return wording.formatted(words.toArray())
                + (call.order().isEmpty()
                        ? ""
                        : " (ordered by " + series(values.explainAll(call.order()), "and") + ")");
    }

    private String overWindow(String words, Expr.Call call, Window own) {
        Window base = own.base() == null ? own : context.findWindow(own.base()).orElse(own);
        List<Expr> partition = own.partition().isEmpty() ? base.partition() : own.partition();
        List<Query.Sort> order = own.order().isEmpty() ? base.order() : own.order();
        Span frame = own.frame() == null ? base.frame() : own.frame();
        boolean aggregates =
                context.routines.isAggregate(call.name()) && !call.function().matches(".*rank|cume_dist");
        Matcher moving = MOVING.matcher(frame == null ? "" : frame.text());
        List<String> details = new ArrayList<>();
        if (moving.matches()) {
            details.add("over this row and the " + moving.group(1) + " before it");
        } else if ((frame != null && !RUNNING.matcher(frame.text()).matches()) || base.base() != null) {
            details.add("over a range of rows");
            context.leaveToSql();
        } else if (aggregates && (frame != null || !order.isEmpty())) {
            details.add("running");
        } else if (partition.isEmpty() && order.isEmpty()) {
            details.add("over all rows");
        }
        if (!partition.isEmpty()) {
            details.add(
                    "within each " + partition.stream().map(context.names::kind).collect(toSeries()));
        }
        if (!order.isEmpty()) {
            details.add("by " + context.orders.order(order, key -> key));
        }
        String subject = words.replaceFirst("^the sum of (the (total|sum of) )", "$1");
        if (details.get(0).equals("running") && subject.matches("the (total|sum|average|number) .*")) {
            details.remove(0);
            subject = "the running " + withoutArticle(subject);
        }
        return subject + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
    }
}
