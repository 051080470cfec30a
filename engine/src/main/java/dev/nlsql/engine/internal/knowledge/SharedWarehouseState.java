package dev.nlsql.engine.internal.knowledge;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.cache.RemovalListener;
import dev.nlsql.catalog.internal.cache.FolderTranslationStore;
import dev.nlsql.catalog.internal.cache.JdbcTranslationStore;
import dev.nlsql.catalog.internal.cache.MemoryTranslationStore;
import dev.nlsql.catalog.internal.cache.TranslationStore;
import dev.nlsql.catalog.internal.cache.UnusedFolders;
import dev.nlsql.catalog.internal.notes.store.JdbcCatalogStore;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.knowledge.notes.CommentFilter;
import dev.nlsql.engine.internal.knowledge.sampling.SamplingScheduler;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.SessionState;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The scanned schemas, stores and samples that connections with the same login and settings share. Nothing that was
 * read under one role serves another. Thread-safe.
 */
final class SharedWarehouseState implements AutoCloseable {
    private static final int MAX_CACHED = 16;

    private final Dialect dialect;
    private final Settings settings;
    private final Scope scope;
    private final SchemaScanner scanner;
    private final SchemaScanner readersScanner;
    private final CatalogRepository catalogRepository;
    private final boolean isPrivate;

    private final Cache<SchemaKey, ScannedSchema> schemas = bounded().build();
    private final ScanCoordinator scans = new ScanCoordinator();
    private final LoadingCache<SamplingKey, SamplingScheduler> schedulers;
    private @Nullable TranslationRepository translationRepository;
    private int connections;

    /** {@code roles} are as in {@link Viewer}. */
    private record SchemaKey(String database, List<String> roles, List<String> searchPath) {}

    private record SamplingKey(List<String> roles, SamplingScheduler.TenantLimits tenantLimits) {}

    /** A session, and the schema as it sees it. {@code identity} is the value of {@code nlsql.identity}. */
    record SessionView(
            SessionState session,
            List<String> roles,
            @Nullable String identity,
            ScannedSchema scanned) {
        /** Without the server's own schemas. */
        List<String> searchPath() {
            return session.searchPath().stream()
                    .filter(name -> !name.startsWith("pg_"))
                    .toList();
        }
    }

    SharedWarehouseState(Dialect dialect, WarehouseLogin login, Settings settings) {
        this.dialect = dialect;
        this.settings = settings;
        this.scope = scopeOf(settings);
        this.scanner = dialect.newScanner();
        this.readersScanner = dialect.newScanner();
        this.catalogRepository = new CatalogRepository(settings, login);
        this.isPrivate = login.isPrivate();
        RemovalListener<SamplingKey, SamplingScheduler> release =
                removed -> Objects.requireNonNull(removed.getValue()).close();
        this.schedulers = bounded()
                .removalListener(release)
                .build(CacheLoader.from(key ->
                        new SamplingScheduler(login, key.roles().get(0), key.tenantLimits(), settings, dialect)));
    }

    private static CacheBuilder<Object, Object> bounded() {
        return CacheBuilder.newBuilder().concurrencyLevel(1).maximumSize(MAX_CACHED);
    }

    private static Scope scopeOf(Settings settings) {
        return new Scope(
                settings.restrictions(Option.INCLUDE),
                settings.restrictions(Option.EXCLUDE).stream()
                        .flatMap(List::stream)
                        .toList(),
                settings.text(Option.READER_USER).isEmpty() || settings.isEnabled(Option.READER_ROW_SECURITY));
    }

    SchemaScanner scanner() {
        return scanner;
    }

    synchronized void connectionOpened() {
        connections++;
    }

    /** Sampling ends with the last connection, whose owner may go on to drop the database or move the home folder. */
    void connectionClosed() {
        List<Runnable> waits;
        synchronized (this) {
            waits = --connections > 0
                    ? List.of()
                    : schedulers.asMap().values().stream()
                            .map(SamplingScheduler::pause)
                            .toList();
        }
        waits.forEach(Runnable::run);
    }

    CatalogRepository catalogRepository() {
        return catalogRepository;
    }

    synchronized TranslationRepository translationRepository() throws SQLException {
        if (translationRepository == null) {
            translationRepository = new TranslationRepository(openTranslationStore());
        }
        return translationRepository;
    }

    private TranslationStore openTranslationStore() throws SQLException {
        Optional<JdbcCatalogStore> teamStore = catalogRepository.jdbcStore();
        if (isPrivate || settings.isEvaluation()) {
            return new MemoryTranslationStore();
        }
        if (teamStore.isPresent()) {
            return new JdbcTranslationStore(teamStore.get().database());
        }
        Path folder = catalogRepository.translationsFolder();
        UnusedFolders.removeIfDue(Objects.requireNonNull(folder.getParent()), 1, List.of(folder));
        return new FolderTranslationStore(folder);
    }

    /** A tenant's samples are of the schemas on its search path alone. */
    SamplingScheduler samplingScheduler(SessionView view, TenantIdentity tenant) {
        // Tenants that each have a database may have schemas of the same name.
        Stream<String> database =
                tenant.schemas().stream().filter(view.session().database()::equals);
        List<String> schemas = tenant.schemas().isEmpty()
                ? List.of()
                : Stream.concat(view.searchPath().stream(), database).distinct().toList();
        var limits = new SamplingScheduler.TenantLimits(
                schemas, view.session().tenant().viewsVary());
        return schedulers.getUnchecked(new SamplingKey(view.roles(), limits));
    }

    /** What {@link #readView} would give, if that can be had more cheaply. */
    Optional<SessionView> findUnchangedView(Connection connection) throws SQLException {
        if (settings.text(Option.IDENTITY).isPresent()) {
            return Optional.empty();
        }
        return scanner.readStateIfUnchanged(connection).flatMap(session -> {
            List<String> roles = List.of(session.role());
            return Optional.ofNullable(
                            schemas.getIfPresent(new SchemaKey(session.database(), roles, session.searchPath())))
                    .filter(scanned -> scanned.versions().equals(List.of(session.schemaVersion())))
                    .map(scanned -> new SessionView(session, roles, null, scanned));
        });
    }

    /** Scans only if the schema has changed since this role last read it. */
    SessionView readView(ReadOnlySession connection) throws SQLException {
        Optional<String> expression = settings.text(Option.IDENTITY);
        String identity =
                expression.isPresent() ? TenantIdentity.evaluate(expression.get(), connection, dialect) : null;
        SessionState session = scanner.readState(connection);
        List<String> roles = List.of(session.role());
        List<SchemaScanner.Version> versions = List.of(session.schemaVersion());
        var scanned = scanIfChanged(connection, session, roles, versions, () -> scanner.scan(connection, session));
        return new SessionView(session, roles, identity, scanned);
    }

    /** The same on the reader's connection, narrowed to what the caller may read too, so that a reader widens nothing. */
    SessionView readViewAsReader(ReadOnlySession connection, SessionView caller) throws SQLException {
        SessionState session = readersScanner.readState(connection);
        DatabaseSchema callers = caller.scanned().schema().whole();
        List<String> roles = List.of(session.role(), caller.session().role());
        var versions = List.of(session.schemaVersion(), caller.session().schemaVersion());
        ScannedSchema scanned = scanIfChanged(connection, session, roles, versions, () -> {
            SchemaScanner.Scan scan = readersScanner.scan(connection, session);
            DatabaseSchema both = new DatabaseSchema(scan.catalog().tables().stream()
                    .map(table -> table.readableInBoth(callers.findTable(table.name())))
                    .toList());
            return new SchemaScanner.Scan(both, scan.routines());
        });
        return new SessionView(session.withTenantOf(caller.session()), roles, caller.identity(), scanned);
    }

    private ScannedSchema scanIfChanged(
            ReadOnlySession connection,
            SessionState session,
            List<String> roles,
            List<SchemaScanner.Version> versions,
            SqlCallable<SchemaScanner.Scan> scanCall)
            throws SQLException {
        SchemaKey key = new SchemaKey(session.database(), roles, session.searchPath());
        ScannedSchema scanned = schemas.getIfPresent(key);
        if (scanned == null || !scanned.versions().equals(versions)) {
            scanned = scans.scanOnce(List.of(key, versions), connection, () -> {
                ScannedSchema fresh = new ScannedSchema(versions, applyScope(session, scanCall.call()), settings);
                schemas.put(key, fresh);
                return fresh;
            });
        }
        return scanned;
    }

    private ScopedSchema applyScope(SessionState session, SchemaScanner.Scan scan) throws SQLException {
        try {
            return CommentFilter.removeHiddenNames(
                    ScopedSchema.of(dialect, session.searchPath(), scan, scope).withDatabase(session.database()));
        } catch (IllegalArgumentException e) {
            throw ErrorCode.INVALID_OPTION.error("In nlsql.include or nlsql.exclude, " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void close() {
        if (translationRepository != null) {
            translationRepository.close();
        }
        schedulers.invalidateAll();
        catalogRepository.close();
    }
}
