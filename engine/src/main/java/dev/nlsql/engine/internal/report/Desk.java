package dev.nlsql.engine.internal.report;

import dev.nlsql.catalog.internal.Catalog;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.Outcome;
import dev.nlsql.engine.internal.analysis.Subject;
import dev.nlsql.engine.internal.prompt.Hit;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a report can ask of its connection. Each question goes the way of {@code ASK}. */
public interface Desk {
    /** An analysis, with the result that it was made from. */
    record Work(Subject subject, Outcome outcome) {}

    /** With no analysis, the outcome is empty. */
    Work ask(String question, @Nullable Analysis analysis) throws SQLException;

    List<Hit> search(String words) throws SQLException;

    /** Puts a step on record, with the planner's call that follows it. */
    void used(String tool) throws NlsqlException;

    /** The tables in scope. */
    Catalog catalog() throws SQLException;
}
