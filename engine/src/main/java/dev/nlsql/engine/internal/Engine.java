package dev.nlsql.engine.internal;

import com.google.common.base.Preconditions;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisRequest;
import dev.nlsql.engine.internal.analysis.AnalysisResult;
import dev.nlsql.engine.internal.analysis.AnalysisTable;
import dev.nlsql.engine.internal.analysis.Analyst;
import dev.nlsql.engine.internal.analysis.QueryService;
import dev.nlsql.engine.internal.analysis.SeriesTable;
import dev.nlsql.engine.internal.analysis.series.ColumnMeaning;
import dev.nlsql.engine.internal.ask.AskEvent;
import dev.nlsql.engine.internal.ask.AskPipeline;
import dev.nlsql.engine.internal.ask.UsageTotals;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.EmbeddedQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.journal.Journal;
import dev.nlsql.engine.internal.journal.JournalRequest;
import dev.nlsql.engine.internal.journal.StatementRecord;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.knowledge.retrieval.Hit;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.SharedResources;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.SchemaChangedException;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.Dialects;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The driver's only way into the engine: all that one connection can ask of nlsql. Creating one is cheap, since what is
 * costly is shared between connections and made when first needed. An {@code ASK} goes on in {@link AskPipeline}.
 *
 * <p>A statement calls {@link #beginStatement}, then any of the other methods, then {@link #recordSuccess} or {@link
 * #recordFailure}. The journal writes up the events that were published on its execution in between.
 */
public final class Engine implements QueryService, AutoCloseable {
    private static final String ASK = "ASK";
    private static final String RUN = "NLSQL RUN";

    private final Dialect dialect;
    private final Warehouse warehouse;

    // The other classes of this package work on these.
    final Settings settings;
    final SnapshotProvider snapshots;
    final AskServices services;
    final Journal journal;

    /** An analysis's rows and chart, and the translation of the query that they rest on. */
    public record AnalysedQuery(
            Translation translation,
            Listing listing,
            @Nullable String chart) {
        private static AnalysedQuery of(AnalysisResult result) {
            AnalysisTable table = result.table();
            return new AnalysedQuery(
                    result.input().translation(), new Listing(table.columns(), table.rows()), table.chart());
        }
    }

    /**
     * Opens the engine on the vendor's connection, which stays the caller's to close.
     *
     * @param model replaces the one that the settings name
     * @param first the first statement, within whose time the warehouse is asked for the user's name
     */
    public Engine(
            Connection connection, WarehouseLogin opened, Settings settings, @Nullable ModelSpec model, Execution first)
            throws SQLException {
        // All that differs between warehouses is behind a Dialect, so a new warehouse is a new one in Dialects.
        this.dialect = Dialects.choose(connection, opened, settings, first);
        WarehouseLogin login = dialect.resolveLogin(connection, opened);
        this.settings = settings;
        this.warehouse = new Warehouse(connection, login, settings, dialect.readOnlyStrategy());
        SqlChecker checker = new SqlChecker(warehouse, settings);
        this.snapshots = new SnapshotProvider(login, settings, dialect, warehouse, checker);
        this.services = new AskServices(settings, dialect, warehouse, checker, snapshots, model);
        try {
            Optional<String> user =
                    warehouse.callDirectly(first, idle -> Optional.ofNullable(dialect.currentUser(idle)));
            this.journal = new Journal(settings, login, user.orElse(null), dialect.language(), snapshots);
        } catch (SQLException | RuntimeException e) {
            release();
            throw e;
        }
    }

    /** Returns the warehouse's own name for each type, as its driver would give it. */
    public static Function<JDBCType, String> typeNames(Connection connection) throws SQLException {
        return Dialects.detect(connection).language()::typeName;
    }

    /** Returns null if the warehouse has no users. */
    public static @Nullable String currentUser(Connection connection) throws SQLException {
        return Dialects.detect(connection).currentUser(connection);
    }

    /** Releases the threads, files and connections that otherwise outlive the last engine for a while. */
    public static void releaseSharedResources() {
        SharedResources.retireAll();
    }

    /** Frees the connection from any result that still streams on it, and starts the statement's record. */
    public void beginStatement(Execution execution) {
        yieldConnection();
        journal.listenTo(execution);
    }

    @Override
    public SqlLanguage language() {
        return dialect.language();
    }

    /** Translates a question, and does not run it. */
    public Translation explain(Question question, Execution execution) throws SQLException {
        journal.begin(JournalRequest.ofQuestion("EXPLAIN ASK", question.steps()), execution);
        Translation translation = new AskPipeline(services, execution).explain(question);
        execution.publish(new AskEvent.Translated(translation));
        return translation;
    }

    /** Records an {@code ASK} in the journal, and has {@link AskPipeline#ask} answer it. The caller closes the rows. */
    @Override
    public AnsweredQuery ask(Question question, FetchOptions fetch, Execution execution) throws SQLException {
        return ask(question, List.of(), fetch, execution);
    }

    AnsweredQuery ask(Question question, List<String> facts, FetchOptions fetch, Execution execution)
            throws SQLException {
        journal.begin(JournalRequest.ofQuestion(ASK, question.steps()), execution);
        return recordTranslation(new AskPipeline(services, execution).ask(question, facts, fetch), fetch, execution);
    }

    @Override
    public boolean hasBoundValues(Question question, Execution execution) throws SQLException {
        QuestionTemplate template = question.template();
        return template != null
                && services.cache(snapshot(execution), execution).templates().bindsAny(template);
    }

    public CheckResult check(String sql, Execution execution) throws SQLException {
        journal.begin(JournalRequest.ofSql("NLSQL CHECK", sql), execution);
        Snapshot snapshot = snapshots.snapshotWithoutSampling(execution);
        CheckResult result =
                services.checker(snapshot, execution).compileAndCheck(sql).result();
        if (result instanceof CheckResult.Failed failed) {
            execution.publish(new AskEvent.Failed(failed.sql(), failed.problem()));
        } else {
            execution.publish(new AskEvent.Passed((CheckResult.Passed) result));
        }
        return result;
    }

    /** Runs the caller's SQL under the same checks as a model's. */
    @Override
    public AnsweredQuery run(String sql, FetchOptions fetch, Execution execution) throws SQLException {
        journal.begin(JournalRequest.ofSql(RUN, sql), execution);
        return recordTranslation(new AskPipeline(services, execution).run(sql, fetch), fetch, execution);
    }

    /** Translates a question that is to run within the caller's SQL. */
    public EmbeddedQuery embed(Question question, Execution execution) throws SQLException {
        journal.begin(JournalRequest.ofQuestion(ASK, question.steps()), execution);
        return recordTranslation(new AskPipeline(services, execution).embed(question), execution);
    }

    /** Checks SQL that is to run within the caller's. */
    public EmbeddedQuery embed(String sql, Execution execution) throws SQLException {
        journal.begin(JournalRequest.ofSql(RUN, sql), execution);
        return recordTranslation(new AskPipeline(services, execution).embed(sql), execution);
    }

    /** Runs SQL read-only but without the guard. The journal gets {@code recorded} in its place. */
    Rows select(BoundSql query, String recorded, FetchOptions fetch, Execution execution) throws SQLException {
        StatementRecord.of(execution).setOuterSql(recorded);
        Rows rows = warehouse.run(query, fetch, null, execution);
        journal.countRows(rows, fetch.offset(), execution);
        return rows;
    }

    /** Returns the columns that a query would give, and no rows. */
    public Rows describe(BoundSql query, Execution execution) throws SQLException {
        StatementRecord.of(execution).markDescribed();
        return warehouse.emptyResult(query, execution);
    }

    /** Analyses the whole result of a question. */
    public AnalysedQuery analyse(Question question, AnalysisRequest request, Execution execution) throws SQLException {
        return AnalysedQuery.of(newAnalyst(execution).ask(question, request));
    }

    /** Analyses the whole result of the caller's SQL. */
    public AnalysedQuery analyse(String sql, AnalysisRequest request, Execution execution) throws SQLException {
        return AnalysedQuery.of(newAnalyst(execution).run(sql, request));
    }

    /** Returns the columns that an analysis would give, and no rows. One with a period column needs its query. */
    public Listing describe(Analysis analysis, @Nullable EmbeddedQuery embedded, Execution execution)
            throws SQLException {
        if (embedded == null) {
            return new Listing(analysis.columns(JDBCType.VARCHAR), List.of());
        }
        Snapshot snapshot = snapshot(execution);
        try (Rows empty = describe(embedded.query(), execution)) {
            ResultSetMetaData described = empty.page().getMetaData();
            List<ColumnMeaning> meanings = ColumnMeaning.readAll(
                    ReadOnlyTransaction.columnLabels(described),
                    embedded.translation().query(),
                    snapshot);
            return new Listing(SeriesTable.guessColumns(analysis, described, meanings, language()), List.of());
        }
    }

    @Override
    public List<Hit> search(String text, Execution execution) throws SQLException {
        String words = Question.cleanStep(text);
        snapshots.catalogRepository().expire();
        Snapshot snapshot = snapshots.snapshot(execution);
        return snapshot.searchIndex().search(words, snapshot.profiles(), execution);
    }

    @Override
    public DatabaseSchema visibleSchema(Execution execution) throws SQLException {
        return snapshots.snapshot(execution).schema().visible();
    }

    @Override
    public Snapshot snapshot(Execution execution) throws SQLException {
        return snapshots.snapshotWithoutSampling(execution);
    }

    @Override
    public Prober prober(Snapshot snapshot, Execution execution) {
        return services.verifier().newProber(snapshot, execution);
    }

    @Override
    public boolean mayBillForScans(Execution execution) throws SQLException {
        return dialect.mayBillForScans(warehouse, execution);
    }

    public CatalogCommands catalog(Execution execution) {
        return new CatalogCommands(this, execution);
    }

    public TeachingCommands teaching(Execution execution) {
        return new TeachingCommands(journal, services, execution);
    }

    public ReviewCommands review(Execution execution) {
        return new ReviewCommands(this, execution);
    }

    public StatusCommands status(Execution execution) {
        return new StatusCommands(this, execution);
    }

    public NestedQueryWriter nestedQuery(Execution execution) {
        return new NestedQueryWriter(this, execution);
    }

    /** Needs settings from {@link Settings#forEvaluation}. */
    public EvaluationSession evaluationSession() {
        Preconditions.checkState(settings.isEvaluation());
        return new EvaluationSession(this);
    }

    /** Throws, and closes the statement's rows, if the audit log cannot take its record. */
    public void recordSuccess(Execution execution) throws SQLException {
        journal.end(execution, null);
    }

    /** Returns the error for the client. It holds no secret, and looks like a lost connection only if it is one. */
    public SQLException recordFailure(SQLException failure, Execution execution) throws SQLException {
        if (failure instanceof SchemaChangedException) {
            snapshots.expireSchema();
            return journal.endWithError(
                    execution, ErrorCode.WAREHOUSE_FAILED.error(String.valueOf(failure.getMessage()), failure));
        }
        return journal.endWithError(execution, warehouse.toClientException(failure));
    }

    public RuntimeException recordFailure(RuntimeException failure, Execution execution) throws SQLException {
        journal.end(execution, failure);
        return failure;
    }

    /** Call this before any other use of the connection: a streaming result then buffers its rows and frees it. */
    public void yieldConnection() {
        warehouse.freeConnection();
    }

    @Override
    public void close() {
        release();
        journal.close();
    }

    private AnsweredQuery recordTranslation(AnsweredQuery answered, FetchOptions fetch, Execution execution) {
        execution.publish(new AskEvent.Translated(answered.translation()));
        journal.countRows(answered.rows(), fetch.offset(), execution);
        return answered;
    }

    private static EmbeddedQuery recordTranslation(EmbeddedQuery embedded, Execution execution) {
        execution.publish(new AskEvent.Translated(embedded.translation()));
        return embedded;
    }

    private Analyst newAnalyst(Execution execution) {
        return new Analyst(this, journal, services.model(), settings, execution, new UsageTotals());
    }

    private void release() {
        warehouse.close();
        snapshots.close();
        services.close();
    }
}
