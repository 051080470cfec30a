package dev.nlsql.engine.internal.analysis.report;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisInput;
import dev.nlsql.engine.internal.analysis.AnalysisResult;
import dev.nlsql.engine.internal.analysis.QueryService;
import dev.nlsql.engine.internal.analysis.series.FinishedRows;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What a report can ask of its connection. Each question is answered as {@code ASK} would answer it. */
public interface ReportContext {
    /** With no analysis, the table is empty. */
    AnalysisResult ask(String question, @Nullable Analysis analysis) throws SQLException;

    /** This is for searching and reading the schema. */
    QueryService queries();

    /** Records a step as a request, to which the planner's next call is counted. */
    void recordStep(String tool) throws NlsqlException;

    /** Also tells the user which periods were left out. */
    FinishedRows finishedRows(AnalysisInput input) throws SQLException;
}
