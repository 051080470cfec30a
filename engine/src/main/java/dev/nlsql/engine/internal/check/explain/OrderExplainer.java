package dev.nlsql.engine.internal.check.explain;

import static dev.nlsql.engine.internal.check.explain.English.withoutArticle;
import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Says in what order rows come, and how many. */
record OrderExplainer(ExplanationContext context, FoldedQuery query) {

    /** Such as "total (highest first), then name". */
    String order(List<Query.Sort> order, UnaryOperator<Expr> values) {
        return order.stream()
                .map(sort -> sorted(context.explain(values.apply(sort.key())), values.apply(sort.key()), sort))
                .collect(joining(", then "));
    }

    private String sorted(String words, Expr value, Query.Sort sort) {
        if (!sort.descending()) {
            return withoutArticle(words);
        }
        String reversed = query.type(value).matches(".*(char|text).*") ? "from Z to A" : "in reverse";
        return withoutArticle(words) + " ("
                + extreme(value, true).map(extreme -> extreme + " first").orElse(reversed) + ")";
    }

    private Optional<String> extreme(Expr value, boolean descending) {
        if (query.isTime(value)) {
            return Optional.of(descending ? "latest" : "earliest");
        }
        boolean unranked = ConditionExplainer.isCondition(value)
                || query.type(value).matches(".*(char|text|bool|uuid).*")
                || query.stored(value)
                        .filter(stored -> !stored.column().labels().isEmpty())
                        .isPresent();
        return unranked ? Optional.empty() : Optional.of(descending ? "highest" : "lowest");
    }

    /** The order of a subquery matters only if it has a limit. */
    List<String> ranking(Query whole, boolean outermost, Function<Expr, Optional<String>> keyWords) {
        List<String> clauses = new ArrayList<>();
        Expr limit = whole.limit();
        Expr offset = whole.offset();
        if (!outermost && limit == null && offset == null) {
            return clauses;
        }
        UnaryOperator<Expr> values = key -> whole.body() instanceof Select select ? query.key(key, select) : key;
        Function<Query.Sort, String> words = sort -> Constants.is(sort.key(), "all")
                ? "every column"
                : keyWords.apply(sort.key()).orElseGet(() -> context.explain(sort.key()));
        List<Query.Sort> order = whole.order();
        List<String> sorted = order.stream()
                .map(sort -> sorted(words.apply(sort), values.apply(sort.key()), sort))
                .toList();
        String count = limit == null ? "" : count(limit);
        String ties = whole.ties() ? ", and any that tie with the last" : "";
        Optional<String> extreme = order.isEmpty() || !words.apply(order.get(0)).startsWith("the ")
                ? Optional.empty()
                : extreme(values.apply(order.get(0).key()), order.get(0).descending());
        if (limit != null && offset == null && extreme.isPresent()) {
            clauses.add("keeping the " + count + " with the " + extreme.get() + " "
                    + withoutArticle(words.apply(order.get(0)))
                    + (order.size() == 1
                            ? ""
                            : ", with ties decided by " + String.join(", then ", sorted.subList(1, sorted.size())))
                    + ties);
            return clauses;
        }
        if (!order.isEmpty()) {
            clauses.add("sorted by " + String.join(", then ", sorted));
        }
        if (offset != null) {
            clauses.add("skipping the first " + context.explain(offset));
        }
        if (limit != null) {
            clauses.add(
                    order.isEmpty()
                            ? "keeping any " + count + " of them"
                            : "keeping the " + (offset == null ? "first " : "next ") + count + ties);
        }
        return clauses;
    }

    private String count(Expr limit) {
        if (limit.isOperator("%") && limit.operands().size() == 1) {
            return context.explain(limit.operand(0)) + " percent";
        }
        return Constants.is(limit, 1) ? "one" : context.explain(limit);
    }
}
