package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Changes what was taught, and records each verified query that goes, so that it can be restored. */
record TaughtWriter(CatalogRepository catalog, VerifiedQueries.Earlier records, Execution execution) {
    List<TaughtEntry> taught() {
        return catalog.taught();
    }

    /** Returns the obsolete entries, which it has removed. */
    List<TaughtEntry> revise(Predicate<TaughtEntry> obsolete, @Nullable TaughtEntry added) throws SQLException {
        List<TaughtEntry> removed = catalog.revise(obsolete, added, execution);
        String sql = added instanceof TaughtEntry.Verified query ? query.sql() : null;
        for (TaughtEntry entry : removed) {
            if (entry instanceof TaughtEntry.Verified old && !old.sql().equals(sql)) {
                record(old, sql, describe(added));
            }
        }
        return removed;
    }

    private static String describe(@Nullable TaughtEntry added) {
        if (added instanceof TaughtEntry.Verified) {
            return "other SQL was taught";
        }
        return added == null ? TeachingStatement.FORGOTTEN : TeachingStatement.describeRejection(added.reason());
    }

    private void record(TaughtEntry.Verified old, @Nullable String sql, String reason) throws SQLException {
        try {
            records.recordReplaced(old, sql, reason, execution);
        } catch (NlsqlException e) {
            // The catalog has changed, so the statement must not seem to have failed where only the home folder is
            // full.
            if (e.code() != ErrorCode.CATALOG_UNUSABLE) {
                throw e;
            }
        }
    }
}
