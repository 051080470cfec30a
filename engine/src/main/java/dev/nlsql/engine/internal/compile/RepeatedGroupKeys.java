package dev.nlsql.engine.internal.compile;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Form;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts {@code ANY_VALUE} around a computed grouping key where a window, a condition or a larger expression repeats it.
 * BigQuery would complain there that the key's columns are not grouped. A group has only one value of its key.
 *
 * @param keys the text of each computed key of one {@code SELECT}
 */
record RepeatedGroupKeys(Set<String> keys, ScopedSchema schema) {
    static String aggregate(ParsedSql sql, ScopedSchema schema) {
        if (!sql.hasWord("group")) {
            return sql.text();
        }
        Bindings bindings = Guard.bind(sql.query(), schema);
        return sql.with(bindings.queries()
                .flatMap(query -> query.body() instanceof Query.Select select
                        ? new RepeatedGroupKeys(computedKeys(select, bindings), schema).find(query, select)
                        : Stream.empty())
                .distinct()
                .flatMap(key -> Edit.around(key.span(), "ANY_VALUE(", ")").stream())
                .toList());
    }

    /** A subtotal's row has no value for a key, so a {@code SELECT} with subtotals is left as it is. */
    private static Set<String> computedKeys(Query.Select select, Bindings bindings) {
        if (select.groupBy().stream().anyMatch(key -> key.is(Form.GROUPING_SETS))) {
            return Set.of();
        }
        return select.groupBy().stream()
                .map(key -> bindings.keyValue(key, select))
                .filter(key -> !key.operands().isEmpty())
                .map(key -> key.span().text())
                .collect(Collectors.toSet());
    }

    private Stream<Expr> find(Query query, Query.Select select) {
        Stream<Expr> outputsAndSortKeys = Stream.concat(
                        select.items().stream().map(Query.Item::value),
                        query.order().stream().map(Query.Sort::key))
                .filter(value -> !isKey(value));
        return Stream.of(
                        outputsAndSortKeys,
                        Stream.ofNullable(select.having()),
                        Stream.ofNullable(select.qualify()),
                        select.windows().values().stream().flatMap(window -> window.operands().stream()))
                .flatMap(clause -> clause)
                .flatMap(this::outsideAggregates);
    }

    private Stream<Expr> outsideAggregates(Expr expression) {
        if (isKey(expression)) {
            return Stream.of(expression);
        }
        List<Expr> operands = schema.routines().isAggregate(expression) || expression.is(Form.GROUPING)
                ? List.of()
                : expression.operands();
        return operands.stream().flatMap(this::outsideAggregates);
    }

    private boolean isKey(Expr expression) {
        return keys.contains(expression.span().text());
    }
}
