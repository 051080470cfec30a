package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.profile.Profiles;
import dev.nlsql.engine.internal.check.Checker;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.dialect.Scanner.Session;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.fit.Fit;
import dev.nlsql.engine.internal.prompt.Context;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Memo;
import java.sql.SQLException;

/**
 * All that is known of the warehouse as one connection sees it at one moment.
 *
 * @param schema with the joins that people wrote and those inferred
 * @param fit what people wrote, as far as it fits that schema
 */
public record Snapshot(
        Viewer viewer, Session session, Schema schema, Fit fit, Profiles profiles, Context context, Memo memo) {

    /** The checks' verdict, which holds until the structure, the role, the scope or the notes change. */
    public Verdict verdict(String sql, Checker checker, Execution execution) throws SQLException {
        return memo.get(Verdict.class, sql, () -> checker.check(sql, schema, execution));
    }
}
