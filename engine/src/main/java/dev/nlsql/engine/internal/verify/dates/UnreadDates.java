package dev.nlsql.engine.internal.verify.dates;

import dev.nlsql.engine.internal.compile.Expansion;
import dev.nlsql.engine.internal.verify.Detector;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.Mistake;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import dev.nlsql.engine.internal.verify.Suspicion;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** A period on a column that the compiler took for ISO text, and that holds something else. SQLite would not complain. */
public final class UnreadDates implements Detector {
    /** A column seldom changes its format, so its first values tell. */
    private static final int VALUES_READ = 1_000;

    @Override
    public List<Suspicion> detect(QueryUnderReview query) {
        return query.query().expansions(Expansion.IsoTextAssumed.class).stream()
                .<Suspicion>map(assumed -> prober -> settle(assumed, query, prober))
                .toList();
    }

    private static Finding settle(Expansion.IsoTextAssumed assumed, QueryUnderReview query, Prober prober)
            throws SQLException {
        String probe =
                "SELECT 1 FROM (SELECT %1$s AS held FROM %2$s WHERE %1$s <> '' LIMIT %3$s) t WHERE held NOT LIKE '____-__-__%%'"
                        .formatted(
                                query.dialect().quote(assumed.column()),
                                query.schema().toSql(assumed.table()),
                                VALUES_READ);
        Optional<Boolean> found = prober.hasRow(probe);
        Evidence evidence = new Evidence(
                Mistake.UNREAD_DATES,
                "The column %s %s times that are not written as YYYY-MM-DD, and no samples tell how to read them."
                        .formatted(assumed.column(), found.isPresent() ? "holds" : "may hold"),
                "Convert it to a date before applying a period.");
        return found.<Finding>map(other -> other ? new Finding.Wrong(evidence) : Finding.CLEARED)
                .orElseGet(() -> new Finding.Unsettled(evidence));
    }
}
