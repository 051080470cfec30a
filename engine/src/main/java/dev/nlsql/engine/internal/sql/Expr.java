package dev.nlsql.engine.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An expression. Parentheses have no node, and show only in the spans of the enclosing expressions. */
public sealed interface Expr {
    Span span();

    /** Returns the expressions directly inside this one, without entering a subquery. */
    default List<Expr> operands() {
        return List.of();
    }

    default Expr operand(int index) {
        return operands().get(index);
    }

    /** Returns this expression and all those inside it, without entering a subquery. */
    default Stream<Expr> descendants() {
        List<Expr> found = new ArrayList<>();
        addTo(found);
        return found.stream();
    }

    private void addTo(List<Expr> found) {
        found.add(this);
        for (Expr operand : operands()) {
            operand.addTo(found);
        }
    }

    default boolean is(Form form) {
        return this instanceof Construct construct && construct.form() == form;
    }

    default boolean isOperator(String symbol) {
        return this instanceof Operator operator && operator.symbol().last().equals(symbol);
    }

    /** Returns the symbol of an operator between two operands, and otherwise the empty string. */
    default String binarySymbol() {
        return this instanceof Operator operator && operator.operands().size() == 2
                ? operator.symbol().last()
                : "";
    }

    /** Returns the name of the function that this calls, without its schema, and otherwise the empty string. */
    default String function() {
        return this instanceof Call call ? call.name().last() : "";
    }

    default boolean isCall(String... functions) {
        return List.of(functions).contains(function());
    }

    /** Returns the conditions that an {@code AND} is made of, or else the condition itself. */
    static Stream<Expr> conjuncts(@Nullable Expr condition) {
        return condition != null && condition.is(Form.AND)
                ? condition.operands().stream().flatMap(Expr::conjuncts)
                : Stream.ofNullable(condition);
    }

    /** A string, a number, or a keyword that stands for a value. */
    record Literal(Span span) implements Expr {}

    /** A column, or a whole row by its table's name. */
    record Reference(Name name, Span span) implements Expr {}

    /** {@code *} or {@code table.*}, without the {@code excluded} columns, and with other values for some. */
    record Star(@Nullable Name table, List<String> excluded, List<Query.Item> replaced, Span span) implements Expr {
        public Star(@Nullable Name table, Span span) {
            this(table, List.of(), List.of(), span);
        }

        public boolean isPlain() {
            return excluded.isEmpty() && replaced.isEmpty();
        }

        @Override
        public List<Expr> operands() {
            return replaced.stream().map(Query.Item::value).toList();
        }
    }

    /** {@code (row).field}, or {@code (row).*} when there is no field. The warehouse also reads it as a call. */
    record Field(Expr row, @Nullable Name field, Span span) implements Expr {
        @Override
        public List<Expr> operands() {
            return List.of(row);
        }
    }

    /** {@code CAST}, {@code ::} or a typed literal. */
    record Cast(Expr value, Name type, Span span) implements Expr {
        @Override
        public List<Expr> operands() {
            return List.of(value);
        }
    }

    /** An operator that the warehouse looks up by its symbol, with one operand or two. */
    record Operator(Name symbol, List<Expr> operands, Span span) implements Expr {}

    /** A construct of the grammar itself. It is {@code negated} if it has its own NOT, as NOT IN does. */
    record Construct(Form form, boolean negated, List<Expr> operands, Span span) implements Expr {}

    /** A query used as a value, or as the operand of {@code EXISTS}, {@code IN}, {@code ANY} or {@code ARRAY}. */
    record Subquery(Query query, Span span) implements Expr {}

    /** A function, aggregate or window call, with its ORDER BY or WITHIN GROUP keys. count(*) has no arguments. */
    record Call(
            Name name,
            boolean distinct,
            List<Expr> arguments,
            List<Expr> order,
            @Nullable Expr filter,
            @Nullable Window over,
            Span span)
            implements Expr {
        static Call plain(Name name, List<Expr> arguments, Span span) {
            return new Call(name, false, arguments, List.of(), null, null, span);
        }

        @Override
        public List<Expr> operands() {
            List<Expr> operands = new ArrayList<>(arguments);
            operands.addAll(order);
            if (filter != null) {
                operands.add(filter);
            }
            if (over != null) {
                operands.addAll(over.operands());
            }
            return operands;
        }
    }
}
