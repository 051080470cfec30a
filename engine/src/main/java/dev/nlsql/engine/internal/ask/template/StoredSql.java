package dev.nlsql.engine.internal.ask.template;

import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.CachedSqlSource;
import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.ask.source.TaughtSqlSource;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Asks the sources that need no model what they have for a template's first question, whose SQL is not what runs. */
final class StoredSql {
    private StoredSql() {}

    static Optional<Translation> find(Question first, AskContext statement) throws SQLException {
        AskContext context = statement.withQuestion(first);
        for (SqlSource source : List.of(new TaughtSqlSource(context), new CachedSqlSource(context))) {
            if (source.propose() instanceof Step.Checked sql
                    && source.accept(sql, RunSummary.NOT_RUN) instanceof Step.Accepted accepted) {
                return Optional.of(accepted.translation());
            }
        }
        return Optional.empty();
    }
}
