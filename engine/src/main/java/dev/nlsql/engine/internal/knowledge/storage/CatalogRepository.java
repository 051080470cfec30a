package dev.nlsql.engine.internal.knowledge.storage;

import com.google.common.base.Preconditions;
import com.google.common.base.Suppliers;
import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.importer.semantic.OssieWriter;
import dev.nlsql.catalog.internal.io.BackgroundTask;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.store.CatalogStore;
import dev.nlsql.catalog.internal.notes.store.JdbcCatalogStore;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.DatabaseFingerprint;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads and writes one warehouse's catalog, opening nothing until first used. Shared by connections, and thread-safe. */
public final class CatalogRepository implements AutoCloseable {
    private static final long FRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** From this age on, one caller reads the store again while the others use the last result. */
    private static final long EARLY_READ_NANOS = FRESH_NANOS * 7 / 10;

    /**
     * Counts the writes of the whole JVM, since connections with other logins or settings reach the same store through
     * other repositories.
     */
    private static final AtomicLong CHANGES = new AtomicLong();

    private final WarehouseLogin login;
    private final WarehouseFolders folders;
    private final StoreLocations locations;
    private final Supplier<String> warehouseName;
    private final AtomicReference<@Nullable LastRead> latest = new AtomicReference<>();
    private final AtomicBoolean readingEarly = new AtomicBoolean();
    private final boolean configured;
    private final boolean inDatabase;
    private final String schema;
    private volatile @Nullable List<String> folderNames;
    private @Nullable CatalogStore store;
    private boolean closed;

    /** The store's contents, with the time and the count of writes from just before they were read. */
    private record LastRead(CatalogContents contents, long nanos, long changes) {}

    public CatalogRepository(Settings settings, WarehouseLogin login) {
        this.login = login;
        this.folders = new WarehouseFolders(settings, login);
        this.locations = new StoreLocations(
                settings, login, () -> folders.catalogFolder(folderNames().get(0)));
        this.warehouseName = Suppliers.memoize(() -> WarehouseName.of(login));
        this.configured = settings.text(Option.CATALOG).isPresent();
        this.inDatabase =
                settings.text(Option.CATALOG).filter(StoreLocations::isUrl).isPresent();
        this.schema = WarehouseName.schema(login);
    }

    /** A name for the warehouse's address that is the same at each start, holds no secret, and is a valid file name. */
    public String warehouseName() {
        return warehouseName.get();
    }

    /** The schema that the URL names, on a warehouse that is named after one; otherwise empty. */
    public String schema() {
        return schema;
    }

    /** Whether the catalog is in a database. */
    public boolean hasTeamStore() {
        return inDatabase;
    }

    /** Whether {@link #locate} has been called, or need not be. It comes before any use of the store. */
    public boolean isLocated() {
        return folderNames != null || login.isPrivate();
    }

    /**
     * Works ahead on another thread while the schema is scanned. It loads Jackson, which is most of a JVM's first {@link
     * #locate}, and parses the folder that {@code nlsql.catalog} names. The read that follows reports any fault.
     */
    public void preload() {
        Future<?> unused = BackgroundTask.start(() -> {
            KnownAddress.preloadClasses();
            return configured && !inDatabase ? store().read() : CatalogContents.EMPTY;
        });
    }

    /** Finds the warehouse's folders, under whichever address they were made. Only the first result is used. */
    public void locate(DatabaseFingerprint server, Execution execution) throws SQLException {
        List<String> found = write(execution, "Finding the warehouse's folders", () -> folders.find(server));
        synchronized (this) {
            folderNames = Objects.requireNonNullElse(folderNames, found);
        }
    }

    /** The name of the warehouse's folders, and then the names that they have had. */
    public List<String> folderNames() {
        return Objects.requireNonNullElseGet(folderNames, () -> List.of(warehouseName()));
    }

    public Path translationsFolder() {
        folders.recordAddress();
        return folders.translationsFolder(folderNames().get(0));
    }

    /** The files that list the entries in which another address's catalog conflicts with this one. */
    public List<Path> conflictReports() {
        return configured
                ? List.of()
                : folders.conflictReports(folderNames().subList(1, folderNames().size()));
    }

    /** The database that holds the catalog, for tables of the caller's own; empty for a folder. Opens nothing. */
    public Optional<JdbcCatalogStore> jdbcStore() throws SQLException {
        return store() instanceof JdbcCatalogStore database ? Optional.of(database) : Optional.empty();
    }

    /** Returns the same instance until the notes change. This JVM's writes show at once, and others within a second. */
    public AuthoredNotes currentNotes(Execution execution) throws SQLException {
        long nanos = System.nanoTime();
        long changes = CHANGES.get();
        LastRead lastRead = latest.get();
        if (lastRead == null || lastRead.changes() != changes || nanos - lastRead.nanos() >= FRESH_NANOS) {
            return readAndRemember(nanos, changes, execution);
        }
        if (nanos - lastRead.nanos() < EARLY_READ_NANOS || !readingEarly.compareAndSet(false, true)) {
            return lastRead.contents().notes();
        }
        try {
            return readAndRemember(nanos, changes, execution);
        } finally {
            readingEarly.set(false);
        }
    }

    private AuthoredNotes readAndRemember(long nanos, long changes, Execution execution) throws SQLException {
        LastRead reading = new LastRead(read(execution), nanos, changes);
        latest.updateAndGet(other -> other != null && other.nanos() - nanos > 0 ? other : reading);
        return reading.contents().notes();
    }

    /** Makes the next {@link #currentNotes} look at the store, for a statement that can afford it. */
    public void expire() {
        latest.updateAndGet(
                lastRead -> lastRead == null ? null : new LastRead(lastRead.contents(), lastRead.nanos(), -1));
    }

    private CatalogContents read(Execution execution) throws SQLException {
        CatalogStore own = store();
        return StoreCalls.run(execution, "Reading the catalog in " + own, () -> {
            try {
                return own.read();
            } catch (CatalogException e) {
                if (own.exists()) {
                    throw e;
                }
                if (!configured) {
                    return CatalogContents.EMPTY;
                }
                throw new CatalogException(
                        "nlsql.catalog names " + own + ", which does not exist. Correct it, or "
                                + "create the catalog with NLSQL IMPORT or with NLSQL EXPORT to that place.",
                        e);
            }
        });
    }

    /** What was taught, as of the last {@link #currentNotes}. The same instance until the store changes. */
    public List<TaughtEntry> taught() {
        LastRead lastRead = latest.get();
        return lastRead == null ? List.of() : lastRead.contents().taught();
    }

    /** What was mined from SQL, as of the last {@link #currentNotes}. */
    public List<MinedProposal> minedProposals() {
        LastRead lastRead = latest.get();
        return lastRead == null ? List.of() : lastRead.contents().proposals();
    }

    /** Whether {@code nlsql.catalog} names a store that does not exist, which reading it would call an error. */
    public boolean isMissing(Execution execution) throws SQLException {
        if (!configured || latest.get() != null) {
            return false;
        }
        CatalogStore own = store();
        return !StoreCalls.run(execution, "Reading the catalog in " + own, own::exists);
    }

    public void createIfMissing(Execution execution) throws SQLException {
        if (isMissing(execution)) {
            revise(any -> false, null, execution);
        }
    }

    /** Removes the obsolete entries and adds the new one. Returns the removed entries once that is safely stored. */
    public List<TaughtEntry> revise(Predicate<TaughtEntry> obsolete, @Nullable TaughtEntry added, Execution execution)
            throws SQLException {
        CatalogStore own = store();
        return write(execution, writingMessage(own), () -> own.updateTaught(obsolete, added));
    }

    /** Reads another tool's files, and changes nothing. Returns empty for a place that has our own format. */
    public Optional<ImportedNotes> readForeign(String location, FileAccess access, Execution execution)
            throws SQLException {
        Optional<Path> path = StoreLocations.toPath(location);
        if (path.isEmpty()) {
            return Optional.empty();
        }
        requireReachable(location, access, execution);
        return StoreCalls.run(execution, "Reading " + path.get(), () -> Importers.read(path.get()));
    }

    /** Adds the entries that the catalog lacks, all or none. The result starts with {@code earlier}, and counts them. */
    public List<TransferRow> add(
            MergeSource source, List<TransferRow> earlier, ScopedSchema schema, Execution execution)
            throws SQLException {
        CatalogTransfer transfer = new CatalogTransfer(store(), schema, any -> true);
        return write(execution, writingMessage(store()), () -> transfer.add(source, earlier));
    }

    /** Adds the entries that the catalog lacks from a folder, a file or a JDBC store in our own format. */
    public List<TransferRow> importFrom(
            String location,
            ScopedSchema schema,
            Predicate<CatalogEntry> admitted,
            FileAccess access,
            Execution execution)
            throws SQLException {
        CatalogTransfer transfer = new CatalogTransfer(store(), schema, admitted);
        try (CatalogStore other = locations.open(location)) {
            requireReachable(location, access, execution);
            return write(execution, "Importing " + other + " into " + store(), () -> transfer.importFrom(other));
        }
    }

    /** Adds every entry in scope to a store, which may be the catalog's own, with blanks for what nobody described. */
    public List<TransferRow> exportTo(
            String location,
            ScopedSchema schema,
            Predicate<CatalogEntry> admitted,
            FileAccess access,
            Execution execution)
            throws SQLException {
        CatalogTransfer transfer = new CatalogTransfer(store(), schema, admitted);
        try (CatalogStore other = locations.open(location)) {
            requireReachable(location, access, execution);
            boolean inPlace = locations.isOwnCatalog(location);
            return write(execution, "Exporting the catalog to " + other, () -> transfer.exportTo(other, inPlace));
        }
    }

    /** Writes a file for other tools, outside the catalog. The result starts with {@code earlier}. */
    public List<TransferRow> exportTo(
            String location, OssieWriter writer, List<TransferRow> earlier, FileAccess access, Execution execution)
            throws SQLException {
        Optional<Path> file = StoreLocations.toPath(location);
        if (file.isEmpty() || locations.isWithinOwnCatalog(location)) {
            throw ErrorCode.CATALOG_UNUSABLE.error("Name a file outside the catalog's folder, such as model.yaml.");
        }
        access.requireAllowed(location, execution);
        List<TransferRow> rows = new ArrayList<>(earlier);
        if (StoreCalls.run(execution, "Writing " + file.get(), () -> writer.write(file.get()))) {
            rows.add(new TransferRow("added", "Ossie model", writer.describe()));
        }
        return CatalogTransfer.withSummary(file.get().toString(), rows);
    }

    private void requireReachable(String location, FileAccess access, Execution execution) throws SQLException {
        if (!locations.isWithinOwnCatalog(location)) {
            access.requireAllowed(location, execution);
        }
    }

    private static String writingMessage(CatalogStore store) {
        return "Writing the catalog in " + store + ", or waiting for another writer's lock there";
    }

    private <T> T write(Execution execution, String stage, Callable<T> work) throws SQLException {
        folders.recordAddress();
        try {
            return StoreCalls.run(execution, stage, work);
        } finally {
            CHANGES.incrementAndGet();
        }
    }

    private synchronized CatalogStore store() throws SQLException {
        if (store == null) {
            Preconditions.checkState(configured || isLocated(), "The default catalog's folder is not known yet");
            store = locations.openOwnCatalog();
            if (closed) {
                store.close();
            }
        }
        return store;
    }

    /** A question that is still under way is answered, and leaves no connection open. */
    @Override
    public synchronized void close() {
        closed = true;
        if (store != null) {
            store.close();
        }
    }

    /**
     * A row of what an import or an export did.
     *
     * @param outcome {@code conflict}, {@code skipped}, {@code added}, {@code extended} or, last of all, {@code done}
     */
    public record TransferRow(
            String outcome, String entry, @Nullable String detail) {}
}
