package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.engine.internal.check.guard.Bindings;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Query;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the expressions behind a result's columns. Of a set operation, the first operand stands for all. */
final class Outputs {
    private Outputs() {}

    static Stream<Query.Select> selects(Query query) {
        if (query.body() instanceof Query.SetOperation combination) {
            return combination.operands().stream().flatMap(Outputs::selects);
        }
        return query.body() instanceof Query.Select select ? Stream.of(select) : Stream.empty();
    }

    static Optional<Expr> find(Guard.Admitted query, int column) {
        return values(query.query(), column, query.bindings()).findFirst();
    }

    /** Follows a column to its definition. Metrics of several tables are stacked with NULLs, and merged by max. */
    static Expr trace(Expr expression, Bindings bindings) {
        Expr value = bindings.origin(expression);
        boolean isMax = value.isCall("max") && value.operands().size() == 1;
        List<Expr> stacked = bindings.column(isMax ? value.operand(0) : value).stream()
                .flatMap(read -> Stream.ofNullable(read.source().query())
                        .filter(query -> query.body() instanceof Query.SetOperation)
                        .flatMap(query -> values(query, read.index(), bindings)))
                .filter(any -> !(any instanceof Expr.Cast ? any.operand(0) : any)
                        .span()
                        .text()
                        .equalsIgnoreCase("NULL"))
                .toList();
        return stacked.isEmpty() || (isMax && stacked.size() > 1) ? value : trace(stacked.get(0), bindings);
    }

    private static Stream<Expr> values(Query query, int column, Bindings bindings) {
        return selects(query)
                .flatMap(select ->
                        bindings.outputValues(select).stream().skip(column).limit(1));
    }
}
