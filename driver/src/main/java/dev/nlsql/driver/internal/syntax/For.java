package dev.nlsql.driver.internal.syntax;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.Order;
import org.jspecify.annotations.Nullable;

/**
 * The clause that selects an analysis.
 *
 * @param periods the count after FORECAST
 * @param text the text after CAUSES AT or PYTHON
 */
public record For(
        Analysis analysis,
        Paging.@Nullable Count periods,
        @Nullable Text text) {
    static final String SYNTAX = "SUMMARY, CHART, FORECAST [n], ANOMALIES, CAUSES [AT text], PYTHON text or REPORT";

    /** With its parameters filled in. */
    public Order resolve(Arguments arguments) throws NlsqlException {
        return new Order(
                analysis,
                periods == null
                        ? null
                        : new Paging(periods, null).resolve(arguments).offset(),
                text == null ? null : text.resolve(arguments));
    }
}
