package dev.nlsql.engine.internal.ask.source;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.cache.ReplacedSql;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.ask.cache.EarlierSteps;
import dev.nlsql.engine.internal.ask.cache.TranslationCache;
import dev.nlsql.engine.internal.ask.cache.TranslationTerms;
import dev.nlsql.engine.internal.ask.prompt.PromptBuilder;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.shortform.ShortForm;
import dev.nlsql.engine.internal.ask.verified.VerifiedQueries;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.check.calcite.CalciteChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What all the statements of one connection are answered with. */
public final class AskServices implements VerifiedQueries.Earlier, AutoCloseable {
    private final Settings settings;
    private final Dialect dialect;
    private final Warehouse warehouse;
    private final SqlChecker checker;
    private final SnapshotProvider snapshots;
    private final VerifiedQueries verifiedQueries;
    private final ModelLease model;
    private final TranslationTerms terms;

    /** {@code ownModel} is an application's, in place of the one that the settings name. */
    public AskServices(
            Settings settings,
            Dialect dialect,
            Warehouse warehouse,
            SqlChecker checker,
            SnapshotProvider snapshots,
            @Nullable ModelSpec ownModel) {
        this.settings = settings;
        this.dialect = dialect;
        this.warehouse = warehouse;
        this.checker = checker;
        this.snapshots = snapshots;
        this.verifiedQueries = new VerifiedQueries(snapshots, checker, warehouse, this, settings);
        this.model = new ModelLease(settings, ownModel);
        this.terms = TranslationTerms.of(
                settings, ownModel, snapshots.catalogRepository().hasTeamStore());
    }

    public Settings settings() {
        return settings;
    }

    public Dialect dialect() {
        return dialect;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public SnapshotProvider snapshots() {
        return snapshots;
    }

    public VerifiedQueries verifiedQueries() {
        return verifiedQueries;
    }

    public ModelLease model() {
        return model;
    }

    /** Where only verified queries may answer, they are used whatever {@code nlsql.reuse} says. */
    public TranslationCache cache(Snapshot snapshot, Execution execution) throws SQLException {
        Option.Reuse reuse = settings.isEnabled(Option.VERIFIED_ONLY) ? Option.Reuse.ALL : settings.reuse();
        return new TranslationCache(
                snapshots.translationRepository(), snapshot, verifiedQueries, checker, reuse, terms, execution);
    }

    public PromptBuilder promptBuilder() {
        return new PromptBuilder(model.contextTokens(), model.isLocal());
    }

    public CompilingChecker checker(Snapshot snapshot, Execution execution) {
        return new CompilingChecker(checker, snapshot, execution);
    }

    public QueryVerifier verifier() {
        return new QueryVerifier(warehouse, checker);
    }

    /** Starts to load the check's classes in the background, which takes as long as a model's reply. */
    public void preloadChecker() {
        CalciteChecker.warmInBackground(dialect);
    }

    /** Does ahead of time what a first question would wait for. Returns whether that included loading a model. */
    public boolean warmUp(Execution execution) throws SQLException {
        preloadChecker();
        cache(snapshots.snapshot(execution), execution).keepNotesOfEarlierRelease();
        snapshots.awaitAllSamples(execution);
        if (!model.isLocal() || settings.isEnabled(Option.VERIFIED_ONLY)) {
            return false;
        }
        Snapshot snapshot = snapshots.snapshot(execution);
        Optional<Message> shortForm = ShortForm.prefix(model.contextTokens(), snapshot);
        model.get()
                .preload(
                        shortForm.isPresent()
                                ? shortForm.get()
                                : promptBuilder().prefix(snapshot, execution),
                        execution);
        return true;
    }

    @Override
    public Optional<CheckedQuery> find(Question question, Execution execution) throws SQLException {
        Snapshot snapshot = snapshots.snapshotWithoutSampling(execution);
        Optional<CheckedQuery> cached = cache(snapshot, execution).findQuery(question);
        return cached.isPresent() ? cached : MetricSqlSource.findQuery(question, this, snapshot, execution);
    }

    @Override
    public Optional<String> findQuestionBack(Question question, Execution execution) throws SQLException {
        EarlierSteps steps =
                cache(snapshots.snapshotWithoutSampling(execution), execution).earlierSteps();
        return steps.findTurn(question).orElse(null) instanceof PromptRequest.Turn.Unclear unclear
                ? Optional.of(unclear.clarification().question())
                : Optional.empty();
    }

    /** A taught query is never mended, so one that needs a mend at each run would go wrong. */
    @Override
    public void requireLasting(Question question, CheckedQuery query, Execution execution) throws SQLException {
        Snapshot snapshot = snapshots.snapshotWithoutSampling(execution);
        cache(snapshot, execution).requireLasting(question, query);
        List<String> changes = query.isCompiled()
                ? verifier()
                        .verify(query, snapshot, new Author.ModelFor(question.steps()), execution)
                        .changes()
                : List.of();
        if (!changes.isEmpty()) {
            throw SqlErrorMessages.withSql(
                    ErrorCode.REFUSED.error(
                            "A verified query runs as it is, and this one has to be mended at each run. "
                                    + String.join(" ", changes) + " Put that right in the catalog, or with NLSQL TEACH "
                                    + question
                                    + " AS '...'."),
                    query.source());
        }
    }

    @Override
    public VerifiedQueries.Removal drop(Question question, boolean curator, String reason, Execution execution)
            throws SQLException {
        return cache(snapshots.snapshotWithoutSampling(execution), execution).remove(question, curator, reason);
    }

    @Override
    public Set<String> findWithheldSql(Execution execution) throws SQLException {
        return cache(snapshots.snapshotWithoutSampling(execution), execution).findWithheldSql();
    }

    @Override
    public void recordReplaced(TaughtEntry.Verified old, @Nullable String sql, String reason, Execution execution)
            throws SQLException {
        Snapshot snapshot = snapshots.snapshotWithoutSampling(execution);
        String owner = old.audience().login();
        var readers = new CachedTranslation.Readers(
                cache(snapshot, execution).warehouses().get(0),
                old.audience().identity(),
                null,
                null,
                owner == null ? Map.of() : Map.of(owner, 0L));
        String login = snapshot.viewer().login();
        var replaced = new ReplacedSql(
                Instant.now().toString(), old.steps(), true, old.sql(), List.of(), null, sql, reason, login, readers);
        snapshots.translationRepository().addReplacement(replaced, execution);
    }

    @Override
    public void close() {
        model.close();
    }
}
