package dev.nlsql.engine.internal.knowledge;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.SharedWarehouseState.SessionView;
import dev.nlsql.engine.internal.knowledge.sampling.SamplingScheduler;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.SharedResources;
import dev.nlsql.engine.internal.support.SharedResources.Lease;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.DatabaseFingerprint;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.TableSize;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Gives one connection its {@link Snapshot}s, from state that it shares with other connections. Every call first asks the
 * warehouse whether the schema has changed, so none returns a stale scope.
 */
public final class SnapshotProvider implements AutoCloseable {
    private static final SharedResources<List<Object>, SharedWarehouseState> SHARED =
            new SharedResources<>(Duration.ofMinutes(2), SharedWarehouseState::close);

    private final Dialect dialect;
    private final Warehouse warehouse;
    private final SqlChecker checker;
    private final boolean sharesValues;
    private final List<String> curators;
    private final boolean curatorsNamedByConnection;
    private final Lease<SharedWarehouseState> state;
    private final AtomicBoolean closed = new AtomicBoolean();

    public SnapshotProvider(
            WarehouseLogin login, Settings settings, Dialect dialect, Warehouse warehouse, SqlChecker checker) {
        this.dialect = dialect;
        this.warehouse = warehouse;
        this.checker = checker;
        this.curators = settings.list(Option.CURATORS);
        this.curatorsNamedByConnection = settings.isSetByConnection(Option.CURATORS);
        this.sharesValues = settings.share().includesValues();
        this.state = SHARED.lease(
                List.of(login, dialect.name(), settings.dataFolder(), settings.knowledgeKey()),
                () -> new SharedWarehouseState(dialect, login, settings));
        state.get().connectionOpened();
    }

    /** For building a prompt. It starts any sampling that is due, and waits only for the stored samples to be read. */
    public Snapshot snapshot(Execution execution) throws SQLException {
        SessionView view = readView(execution);
        Viewer viewer = identify(view, execution);
        ScannedSchema.WithNotes noted = withNotes(view, execution);
        SamplingScheduler sampling = startSampling(view, viewer, noted, execution);
        ScannedSchema.WithJoins joined = awaitJoins(noted, sampling, execution);
        ColumnProfiles profiles = sharesValues ? sampling.profiles() : ColumnProfiles.NONE;
        return new Snapshot(
                viewer,
                view.session(),
                noted.resolution,
                joined,
                profiles,
                () -> awaitProfiles(sampling, execution),
                null);
    }

    /**
     * For looking up and running a verified or cached query. Few of those need the samples or the inferred joins, which
     * take seconds to read on a large warehouse, so this snapshot waits for them only if they are used.
     */
    public Snapshot snapshotForLookup(Execution execution) throws SQLException {
        SessionView view = readView(execution);
        Viewer viewer = identify(view, execution);
        ScannedSchema.WithNotes noted = withNotes(view, execution);
        SamplingScheduler sampling = startSampling(view, viewer, noted, execution);
        ColumnProfiles profiles = sharesValues ? sampling.profilesOnceLoaded(execution) : ColumnProfiles.NONE;
        SqlCallable<ScannedSchema.WithJoins> latest = () -> awaitJoins(noted, sampling, execution);
        return new Snapshot(
                viewer,
                view.session(),
                noted.resolution,
                noted.withLastJoins(),
                profiles,
                () -> awaitProfiles(sampling, execution),
                latest);
    }

    /** For SQL that the caller gives, which is no reason to sample anything unless it needs a profile or an inferred join. */
    public Snapshot snapshotWithoutSampling(Execution execution) throws SQLException {
        SessionView view = readView(execution);
        Viewer viewer = identify(view, execution);
        ScannedSchema.WithNotes noted = withNotes(view, execution);
        SqlCallable<ColumnProfiles> sampled =
                () -> awaitProfiles(startSampling(view, viewer, noted, execution), execution);
        SqlCallable<ScannedSchema.WithJoins> latest =
                () -> awaitJoins(noted, startSampling(view, viewer, noted, execution), execution);
        return new Snapshot(
                viewer, view.session(), noted.resolution, noted.withLastJoins(), ColumnProfiles.NONE, sampled, latest);
    }

    /** For trying notes before they are stored. It has neither the catalog's own nor any inferred join. */
    public Snapshot snapshotWithOnly(AuthoredNotes notes, Execution execution) throws SQLException {
        SessionView view = readView(execution);
        ScannedSchema.WithNotes noted = view.scanned().withNotes(notes, checker, execution);
        return new Snapshot(
                identify(view, execution),
                view.session(),
                noted.resolution,
                noted.withLastJoins(),
                ColumnProfiles.NONE,
                () -> ColumnProfiles.NONE,
                null);
    }

    private ColumnProfiles awaitProfiles(SamplingScheduler sampling, Execution execution) throws SQLException {
        sampling.awaitFirstRound(execution);
        return sharesValues ? sampling.profiles() : ColumnProfiles.NONE;
    }

    /** Follows {@link #snapshot}, for a model that would take longer to read the schema twice than sampling does. */
    public void awaitSamples(Execution execution) throws SQLException {
        scheduler(execution).awaitFirstRound(execution);
    }

    /** The same, for as long as sampling takes. */
    public void awaitAllSamples(Execution execution) throws SQLException {
        scheduler(execution).awaitRounds(execution);
    }

    /** The schema alone, which is available even when the catalog is broken. */
    public ScopedSchema schema(Execution execution) throws SQLException {
        SessionView view = readView(execution);
        identify(view, execution);
        return view.scanned().schema();
    }

    /** Makes the next call list the schema again, where it would otherwise trust a recent listing. */
    public void expireSchema() {
        state.get().scanner().invalidate();
    }

    /** Samples again, and waits for it. */
    public SamplingScheduler.RefreshResult refresh(Execution execution) throws SQLException {
        expireSchema();
        SessionView view = readView(execution);
        Viewer viewer = identify(view, execution);
        ScannedSchema.WithNotes noted = withNotes(view, execution);
        SamplingScheduler.RefreshResult result = state.get()
                .samplingScheduler(view, viewer.tenant())
                .refresh(noted.schema, noted.resolution.notes(), warehouse, execution);
        // The memo also holds what probes found in the rows.
        snapshotForLookup(execution).memo().clear();
        return result;
    }

    /** Read as the caller, since the reader login may be set and not exist yet. */
    public List<String> grantStatements(String login, Execution execution) throws SQLException {
        SessionView view = readViewAsCaller(execution);
        return dialect.grantStatements(
                login, view.session().database(), view.scanned().schema());
    }

    public Map<TableName, TableSize> tableSizes(Execution execution) throws SQLException {
        return warehouse.read(execution, state.get().scanner()::tableSizes);
    }

    /** Who is asking, which is available even when the catalog is broken. */
    public Viewer viewer(Execution execution) throws SQLException {
        return identify(readView(execution), execution);
    }

    /** The warehouse is asked each time, so a revoked role counts at once. */
    public CuratorRights curatorRights(Execution execution) throws SQLException {
        SchemaScanner scanner = state.get().scanner();
        RoleMembership caller = warehouse.readAsCaller(
                execution,
                session -> scanner.membership(session, catalogRepository().schema()));
        boolean curator =
                curators.isEmpty() ? caller.owner() : curators.stream().anyMatch(caller.roles()::contains);
        return new CuratorRights(curator, curator && (caller.owner() || !curatorsNamedByConnection));
    }

    public CatalogRepository catalogRepository() {
        return state.get().catalogRepository();
    }

    public TranslationRepository translationRepository() throws SQLException {
        return state.get().translationRepository();
    }

    private SessionView readView(Execution execution) throws SQLException {
        SessionView caller = readViewAsCaller(execution);
        return warehouse.usesReader()
                ? warehouse.read(execution, session -> state.get().readViewAsReader(session, caller))
                : caller;
    }

    private SessionView readViewAsCaller(Execution execution) throws SQLException {
        SharedWarehouseState shared = state.get();
        CatalogRepository catalog = shared.catalogRepository();
        if (catalog.isLocated()) {
            Optional<SessionView> unchanged = warehouse.callDirectly(execution, shared::findUnchangedView);
            return unchanged.isPresent() ? unchanged.get() : warehouse.readAsCaller(execution, shared::readView);
        }
        catalog.preload();
        DatabaseFingerprint server =
                warehouse.readAsCaller(execution, session -> shared.scanner().fingerprint(session, catalog.schema()));
        SessionView view = warehouse.readAsCaller(execution, shared::readView);
        catalog.locate(server, execution);
        return view;
    }

    /** Works out who is asking, and tells the statement's listeners. */
    private Viewer identify(SessionView view, Execution execution) {
        CatalogRepository catalog = catalogRepository();
        // A team's store is used from many machines, so it knows a warehouse by address and not by local folders.
        List<String> names = catalog.hasTeamStore() ? List.of(catalog.warehouseName()) : catalog.folderNames();
        var tenant = TenantIdentity.create(view.identity(), view.session().tenant(), catalog.schema(), execution);
        Viewer viewer = new Viewer(
                names,
                view.roles(),
                view.searchPath(),
                tenant,
                view.session().tenant().colleagues().group());
        execution.publish(new ViewerIdentified(viewer));
        return viewer;
    }

    private ScannedSchema.WithNotes withNotes(SessionView view, Execution execution) throws SQLException {
        return view.scanned().withNotes(catalogRepository().currentNotes(execution), checker, execution);
    }

    private SamplingScheduler scheduler(Execution execution) throws SQLException {
        SessionView view = readView(execution);
        return state.get().samplingScheduler(view, identify(view, execution).tenant());
    }

    private SamplingScheduler startSampling(
            SessionView view, Viewer viewer, ScannedSchema.WithNotes noted, Execution execution) throws SQLException {
        SamplingScheduler sampling = state.get().samplingScheduler(view, viewer.tenant());
        sampling.track(noted.schema, noted.resolution.notes());
        sampling.sampleInlineIfDue(warehouse, execution);
        return sampling;
    }

    private static ScannedSchema.WithJoins awaitJoins(
            ScannedSchema.WithNotes noted, SamplingScheduler sampling, Execution execution) throws SQLException {
        sampling.awaitStoredSamples(execution);
        return noted.withJoins(sampling.inferredJoins());
    }

    @Override
    public void close() {
        if (closed.compareAndSet(false, true)) {
            state.get().connectionClosed();
            state.close();
        }
    }
}
