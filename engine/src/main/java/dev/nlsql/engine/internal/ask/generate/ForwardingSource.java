package dev.nlsql.engine.internal.ask.generate;

import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.verify.Author;
import java.sql.SQLException;

/** A source that chooses among others when it proposes, and leaves every later step to the one that it chose. */
abstract class ForwardingSource implements SqlSource {
    abstract SqlSource chosen();

    @Override
    public Author author() {
        return chosen().author();
    }

    @Override
    public Step beforeRun(Step.Checked sql) throws SQLException {
        return chosen().beforeRun(sql);
    }

    @Override
    public Step accept(Step.Checked sql, RunSummary run) throws SQLException {
        return chosen().accept(sql, run);
    }

    @Override
    public Step repair(Step.NeedsRepair fault) throws SQLException {
        return chosen().repair(fault);
    }
}
