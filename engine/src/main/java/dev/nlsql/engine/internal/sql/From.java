package dev.nlsql.engine.internal.sql;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An item of a {@code FROM} clause. */
public sealed interface From {
    Alias alias();

    Span span();

    /** Returns the tables, subqueries and functions that this item is made of, from left to right. */
    default Stream<From> leaves() {
        List<From> leaves = new ArrayList<>();
        Deque<From> open = new ArrayDeque<>(List.of(this));
        while (!open.isEmpty()) {
            From item = open.pop();
            if (item instanceof Join join) {
                open.push(join.right());
                open.push(join.left());
            } else {
                leaves.add(item);
            }
        }
        return leaves.stream();
    }

    /**
     * A new name for an item, and for its first columns.
     *
     * @param name null when there is none
     * @param types the columns' types, where a function's columns are defined rather than renamed
     */
    record Alias(@Nullable String name, List<String> columns, List<Name> types) {
        public static final Alias NONE = new Alias(null, List.of(), List.of());
    }

    /** A table, view or CTE. {@code sample} is the call and seed of a {@code TABLESAMPLE}. */
    record Named(Name name, Alias alias, List<Expr> sample, Span span) implements From {}

    record Derived(boolean lateral, Query query, Alias alias, Span span) implements From {}

    /** One function, or several side by side in {@code ROWS FROM}. */
    record Functions(List<Expr> calls, boolean ordinality, Alias alias, Span span) implements From {}

    /** Two items joined. {@code usingAlias} is a name for the {@code USING} columns alone. */
    record Join(
            JoinType type,
            boolean natural,
            From left,
            From right,
            @Nullable Expr on,
            List<Name> using,
            @Nullable String usingAlias,
            Alias alias,
            Span span)
            implements From {
        Join withAlias(Alias newAlias, Span newSpan) {
            return new Join(type, natural, left, right, on, using, usingAlias, newAlias, newSpan);
        }
    }

    enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        CROSS,
        /** The left rows that have a match, once each. Only the condition sees the right side. */
        SEMI,
        /** The left rows that have no match. Only the condition sees the right side. */
        ANTI;

        /** Whether it only chooses among the left side's rows. */
        public boolean isFilter() {
            return this == SEMI || this == ANTI;
        }
    }
}
