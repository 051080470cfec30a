package dev.nlsql.engine.internal.verify.arithmetic;

import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.verify.Detector;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.ExpressionTypes;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Mistake;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import dev.nlsql.engine.internal.verify.Suspicion;
import java.util.List;

/**
 * An average of integers, on a warehouse that drops its fraction. A cast harms no average that happens to be whole, so a
 * model's SQL is mended with no probe. A person may have meant the whole number.
 */
public final class IntegerAverage implements Detector {
    @Override
    public List<Suspicion> detect(QueryUnderReview query) {
        if (!query.dialect().typeRules().integerAverages()) {
            return List.of();
        }
        ExpressionTypes types = new ExpressionTypes(query);
        return query.expressions()
                .filter(part -> part.isCall("avg"))
                .flatMap(average -> ((Expr.Call) average).arguments().stream())
                .filter(argument -> types.typeOf(argument).isInteger())
                .<Suspicion>map(argument -> prober -> settle(argument, query))
                .toList();
    }

    private static Finding settle(Expr argument, QueryUnderReview query) {
        String type = query.dialect().typeRules().quotientType();
        Evidence evidence = new Evidence(
                Mistake.INTEGER_DIVISION,
                "It averages whole numbers, which drops any fraction in this database.",
                "Cast them to " + type + " first.");
        return query.question().isEmpty()
                ? new Finding.Unsettled(evidence)
                : new Finding.Mendable(
                        evidence,
                        Edit.around(argument.span(), "CAST(", " AS " + type + ")"),
                        "An average of whole numbers was changed to keep its fraction.");
    }
}
