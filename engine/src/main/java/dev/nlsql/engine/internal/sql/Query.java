package dev.nlsql.engine.internal.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A whole query: the statement, a subquery, or one operand of a set operation. */
public record Query(
        List<Cte> with,
        boolean recursive,
        Body body,
        List<Sort> order,
        @Nullable Expr limit,
        boolean ties,
        @Nullable Expr offset,
        Span span) {

    /**
     * A query named by {@code WITH}.
     *
     * @param columns new names for its first columns
     * @param added the columns that {@code SEARCH} and {@code CYCLE} append
     * @param marks the values that {@code CYCLE} sets
     */
    public record Cte(String name, List<String> columns, Query query, List<String> added, List<Expr> marks) {}

    /** One key of an {@code ORDER BY}. {@code using} is the operator that orders it, if one is named. */
    public record Sort(
            Expr key, boolean descending, @Nullable Name using) {}

    /** One entry of a select list. */
    public record Item(Expr value, @Nullable String alias) {}

    public sealed interface Body {}

    /** {@code SELECT} and its clauses up to {@code WINDOW} and {@code QUALIFY}. */
    public record Select(
            boolean distinct,
            List<Expr> distinctOn,
            List<Item> items,
            List<From> from,
            @Nullable Expr where,
            List<Expr> groupBy,
            @Nullable Expr having,
            @Nullable Expr qualify,
            Map<String, Window> windows)
            implements Body {}

    public record Values(List<List<Expr>> rows) implements Body {}

    /** Two or more queries under the same set operator. Their columns meet by position, or else {@code byName}. */
    public record SetOperation(SetOperator operator, boolean byName, List<Query> operands) implements Body {}

    /** Only {@code UNION} keeps its {@code ALL}, since no later step needs it for the others. */
    public enum SetOperator {
        UNION,
        UNION_ALL,
        INTERSECT,
        EXCEPT
    }

    static Query of(Body body, Span span) {
        return new Query(List.of(), false, body, List.of(), null, false, null, span);
    }
}
