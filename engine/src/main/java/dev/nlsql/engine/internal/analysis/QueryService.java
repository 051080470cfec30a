package dev.nlsql.engine.internal.analysis;

import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.retrieval.Hit;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import java.sql.SQLException;
import java.util.List;

/** What an analysis needs from its connection. Each query is checked and recorded as a statement's own would be. */
public interface QueryService {
    AnsweredQuery ask(Question question, FetchOptions fetch, Execution execution) throws SQLException;

    AnsweredQuery run(String sql, FetchOptions fetch, Execution execution) throws SQLException;

    /** Whether it has parameters whose values are by now bound without a model. */
    boolean hasBoundValues(Question question, Execution execution) throws SQLException;

    List<Hit> search(String words, Execution execution) throws SQLException;

    /** Returns the tables and columns in scope. */
    DatabaseSchema visibleSchema(Execution execution) throws SQLException;

    /** Returns what is known of the warehouse, without waiting for samples. */
    Snapshot snapshot(Execution execution) throws SQLException;

    Prober prober(Snapshot snapshot, Execution execution);

    boolean mayBillForScans(Execution execution) throws SQLException;

    SqlLanguage language();
}
