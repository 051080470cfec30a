package dev.nlsql.engine.internal.compile.measures;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate that a block needs: of a metric's formula, with all that the metrics around it add, or the query's own.
 *
 * @param name what to call its column
 * @param metric null for the query's own, which is over the rows of the written {@code FROM}
 * @param filters of the metrics that it is part of. A group needs a row that passes them.
 * @param queryFilters the query's {@code FILTER}, which leaves the groups as they are
 */
record MetricAggregate(
        String name,
        Expr.Call call,
        @Nullable Metric metric,
        List<Expr> filters,
        List<Expr> queryFilters,
        @Nullable String time,
        MetricTiming timing) {

    static MetricAggregate plain(Expr.Call call) {
        return new MetricAggregate(call.function(), call, null, List.of(), List.of(), null, MetricTiming.OWN_PERIOD);
    }

    boolean isCount() {
        return call.isCall("count", "count_big", "count_if", "countif", "approx_distinct", "approx_count_distinct");
    }

    /** Whether it is the same however often a row is repeated. */
    boolean ignoresRepeats() {
        return call.distinct() || call.isCall("min", "max", "bool_and", "bool_or");
    }

    /** Returns the expressions whose values it aggregates or sorts by. */
    List<Expr> inputs() {
        return Stream.concat(call.arguments().stream(), call.order().stream()).toList();
    }

    /**
     * Writes the call over other inputs, and only for the rows that pass a condition, which replaces its own filter.
     *
     * @param condition empty for all rows
     */
    String toSql(List<String> inputs, String condition, SqlLanguage language) {
        List<String> values = new ArrayList<>(inputs);
        boolean inCase = !condition.isEmpty() && !language.grammar().has(Trait.AGGREGATE_FILTER);
        if (inCase) {
            if (call.function().matches("json.*|array.*|list")) {
                throw Fault.invalid("%s keeps NULLs, so this warehouse cannot filter it alone; select \"%s\" by itself."
                        .formatted(call.function(), name));
            }
            if (values.isEmpty()) {
                return "count(CASE WHEN " + condition + " THEN 1 END)";
            }
            boolean ordersByValue = call.function().matches("percentile_.*|mode");
            int value = ordersByValue ? values.size() - 1 : 0;
            values.set(value, "CASE WHEN " + condition + " THEN " + values.get(value) + " END");
        }
        Span bare = withoutFilter(language);
        String sql = Edit.apply(
                bare,
                IntStream.range(0, values.size())
                        .mapToObj(i -> new Edit(inputs().get(i).span(), values.get(i))));
        return condition.isEmpty() || inCase ? sql : sql + " FILTER (WHERE " + condition + ")";
    }

    private Span withoutFilter(SqlLanguage language) {
        Span whole = call.span();
        Expr filter = call.filter();
        if (filter == null) {
            return whole;
        }
        List<Token> before =
                language.lex(whole.sql().substring(whole.start(), filter.span().start()));
        int keyword = Lists.reverse(before).stream()
                .filter(token -> token.is("filter"))
                .findFirst()
                .orElseThrow()
                .span()
                .start();
        return new Span(
                whole.sql(),
                whole.start(),
                whole.start()
                        + whole.text().substring(0, keyword).stripTrailing().length());
    }
}
