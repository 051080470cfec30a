package dev.nlsql.engine.internal.check.guard;

import com.google.common.collect.Streams;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Query.Select;
import dev.nlsql.engine.internal.sql.Span;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Lines up the operands of a set operation whose columns meet by name, so that every later step can go by position. Each
 * operand's outputs are put in the order of the whole, with NULL for a column that it lacks.
 */
record UnionByName(Bindings bindings) {
    private static final Expr MISSING = new Expr.Literal(new Span("NULL", 0, "NULL".length()));

    /** Returns the names of the whole's columns. The operands must have been bound. */
    List<String> align(Query.SetOperation union) {
        List<String> columns = union.operands().stream()
                .flatMap(operand -> bindings.outputNames(operand).stream())
                .distinct()
                .toList();
        for (Query operand : union.operands()) {
            Namespace.limitWidth(columns.size(), operand.span());
            List<String> own = bindings.outputNames(operand);
            if (Set.copyOf(own).size() < own.size()) {
                throw Fault.invalid(
                        "The query at " + operand.span().position() + " has two columns of one name; rename one.");
            }
            reorder(operand, columns, columns.stream().map(own::indexOf).toList());
        }
        return columns;
    }

    /** {@code sources} has, for each column, the index that it had, or -1. */
    private void reorder(Query query, List<String> columns, List<Integer> sources) {
        Stream<Expr> keys = query.order().stream().map(Query.Sort::key);
        if (query.body() instanceof Select select) {
            List<Expr> values = bindings.outputValues(select);
            bindings.outputValues.put(
                    select,
                    sources.stream()
                            .map(index -> index < 0 || index >= values.size() ? MISSING : values.get(index))
                            .toList());
            keys = Streams.concat(keys, select.groupBy().stream(), select.distinctOn().stream());
        } else if (query.body() instanceof Query.SetOperation inner) {
            inner.operands().forEach(operand -> reorder(operand, columns, sources));
        } else {
            throw Fault.invalid("BY NAME needs a SELECT at " + query.span().position() + ", which names its columns.");
        }
        bindings.outputNames.put(query, columns);
        keys.flatMap(Expr::descendants)
                .forEach(key -> bindings.outputIndexes.computeIfPresent(key, (any, index) -> sources.indexOf(index)));
    }
}
