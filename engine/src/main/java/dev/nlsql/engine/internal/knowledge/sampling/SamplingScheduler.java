package dev.nlsql.engine.internal.knowledge.sampling;

import com.google.common.collect.Comparators;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.sampling.SampleStore;
import dev.nlsql.catalog.internal.sampling.SamplingPlan;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.dialect.TableSampler;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps samples of what one login and role can read in one scope. Thread-safe, and cheap to create.
 *
 * <p>Rounds of sampling run one after another on a thread that exists only while they do. Only a question or a refresh
 * starts one, so a warehouse that nobody asks about is left alone. Where no second connection can be opened, the
 * question or refresh runs the round itself, on the caller's connection.
 */
public final class SamplingScheduler implements AutoCloseable {
    /** The longest that a question waits for samples that have to be taken on its own connection. */
    private static final Duration MAX_INLINE_SAMPLING = Duration.ofSeconds(2);

    /** The longest that the first round holds back while no statement waits for it. */
    private static final Duration MAX_START_DELAY = Duration.ofSeconds(2);

    /** A round that is stopped ends well within this, unless the disk hangs. */
    private static final Duration MAX_STOP_WAIT = Duration.ofSeconds(5);

    private final WarehouseLogin login;
    private final String role;
    private final List<String> schemas;
    private final Dialect dialect;

    private final Path folder;
    private final int rows;

    /** Zero if nothing may be sampled. */
    private final Duration budget;

    /** Whether a view could give a tenant's rows, by a setting of the session that samples it. */
    private final boolean viewsVary;

    private final Lock inlineLock = new ReentrantLock();
    private final PublishedSamples published = new PublishedSamples();
    private final SamplingStartup startup = new SamplingStartup(published);
    private final ExecutorService worker =
            new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), SamplingScheduler::daemon);

    private @Nullable Tracked tracked;
    private final Deque<SamplingJob> queued = new ArrayDeque<>();

    private volatile @Nullable SamplingJob running;
    private volatile Instant nextRound = Instant.MIN;
    private volatile boolean closed;

    /** Used only by the worker, or by the caller that holds {@link #inlineLock}. */
    private @Nullable SamplingRounds rounds;

    /** {@code skippedTables} are those in scope that this refresh did not sample, for whatever reason. */
    public record RefreshResult(
            int tables,
            int sampledTables,
            int skippedTables,
            long indexedValues,
            int inferredJoins,
            List<String> warnings) {}

    /**
     * What a tenant's samples are limited to.
     *
     * @param schemas the only ones to sample; empty for a session that has chosen none
     * @param viewsVary whether a view may give other rows under other settings
     */
    public record TenantLimits(List<String> schemas, boolean viewsVary) {}

    private record Tracked(ScopedSchema schema, ResolvedNotes notes, SamplingPlan plan) {}

    /**
     * Opens nothing yet.
     *
     * @param login the caller's; where there is a reader login, that one samples
     * @param role the one that generated SQL runs under
     */
    public SamplingScheduler(
            WarehouseLogin login, String role, TenantLimits limits, Settings settings, Dialect dialect) {
        String password = settings.text(Option.READER_PASSWORD).orElse(null);
        this.login = settings.text(Option.READER_USER)
                .map(user -> dialect.readOnlyStrategy().loginAs(login, user, password))
                .orElse(login);
        this.viewsVary = limits.viewsVary()
                || (!this.login.canReconnect() && settings.text(Option.IDENTITY).isPresent());
        this.schemas = limits.schemas();

        this.role = role;
        this.dialect = dialect;
        this.folder = settings.dataFolder().resolve("samples");
        this.rows = settings.number(Option.SCAN_ROWS).orElseThrow();
        this.budget = settings.share() == Option.Share.SCHEMA
                ? Duration.ZERO
                : Duration.ofSeconds(settings.number(Option.SCAN_SECONDS).orElseThrow());
    }

    /** Says what may be sampled from now on, and has whatever is new, changed or old sampled. Never waits. */
    public synchronized void track(ScopedSchema schema, ResolvedNotes notes) {
        boolean changed = updatePlan(schema, notes);
        nextRound = changed && !login.canReconnect() ? Instant.EPOCH : nextRound;
        if (login.canReconnect() && queued.isEmpty() && (changed || isDue()) && isAllowed()) {
            submit(false);
        }
    }

    /** Follows {@link #track}. Where there is no sampling in the background, it samples what is due. */
    public void sampleInlineIfDue(Warehouse warehouse, Execution execution) throws SQLException {
        if (!login.canReconnect() && isDue() && isAllowed() && inlineLock.tryLock()) {
            try {
                runInline(warehouse, new SamplingJob(false, Comparators.min(budget, MAX_INLINE_SAMPLING)), execution);
            } finally {
                inlineLock.unlock();
            }
        }
    }

    /** Follows {@link #track}. It waits a moment for the samples that an earlier process stored. */
    public void awaitStoredSamples(Execution execution) throws NlsqlException {
        startup.awaitAllLoaded(execution);
    }

    /** Follows {@link #track}. It waits a few seconds for the first round to end, and after that never again. */
    public void awaitFirstRound(Execution execution) throws SQLException {
        startup.awaitFirstRound(execution);
    }

    /** Follows {@link #track}. It waits for the rounds that have been asked for, each of which has its budget. */
    public void awaitRounds(Execution execution) throws SQLException {
        startup.releaseWorker();
        for (SamplingJob job : unfinished()) {
            job.awaitWithProgress(execution);
        }
    }

    private synchronized List<SamplingJob> unfinished() {
        return Stream.concat(Stream.ofNullable(running), queued.stream()).toList();
    }

    private boolean isDue() {
        return Instant.now().isAfter(nextRound);
    }

    private boolean isAllowed() {
        return !budget.isZero() && !closed;
    }

    /** What has been sampled of the columns that the latest {@link #track} allows. */
    public ColumnProfiles profiles() {
        return published.profiles();
    }

    /** The same, but each use first waits a moment for the stored profiles, though not for the joins inferred from them. */
    public ColumnProfiles profilesOnceLoaded(Execution execution) {
        return startup.profilesOnceLoaded(execution);
    }

    /** The joins that seem likely where no key is declared. The same instance until they change. */
    public List<Relationship> inferredJoins() {
        return published.joins();
    }

    /** Samples every table again, as far as one round's budget goes, and waits for that. */
    public RefreshResult refresh(ScopedSchema schema, ResolvedNotes notes, Warehouse warehouse, Execution execution)
            throws SQLException {
        synchronized (this) {
            updatePlan(schema, notes);
        }
        SamplingRounds.Outcome outcome = sampleAll(warehouse, execution);
        int tables = schema.visible().tables().size();
        return new RefreshResult(
                tables,
                outcome.sampled(),
                Math.max(0, tables - outcome.sampled()),
                published.samples().indexedValueCount(),
                published.joins().size(),
                List.copyOf(outcome.warnings()));
    }

    private SamplingRounds.Outcome sampleAll(Warehouse warehouse, Execution execution) throws SQLException {
        SamplingJob job;
        synchronized (this) {
            if (!isAllowed()) {
                return new SamplingRounds.Outcome(
                        0, true, List.of("Nothing is sampled with nlsql.share=schema or nlsql.scan.seconds=0."));
            }
            job = login.canReconnect() ? submit(true) : new SamplingJob(true, budget);
        }
        if (!login.canReconnect()) {
            while (!Uninterruptibles.tryLockUninterruptibly(inlineLock, SamplingJob.POLL_INTERVAL)) {
                execution.checkpoint();
            }
            try {
                runInline(warehouse, job, execution);
            } finally {
                inlineLock.unlock();
            }
        }
        return job.await(execution);
    }

    private void runInline(Warehouse warehouse, SamplingJob job, Execution execution) throws SQLException {
        execution.progress("Sampling");
        try (Execution.Registration stop = execution.onStop(job::cancel)) {
            run(job, warehouse);
        }
        execution.checkpoint();
    }

    /**
     * Stops the rounds that have been asked for; the next question takes them up again. Returns at once, with a way to
     * wait until they have closed their connection and saved what they have.
     */
    public synchronized Runnable pause() {
        List<SamplingJob> jobs = unfinished();
        jobs.forEach(SamplingJob::cancel);
        startup.releaseWorker();
        return () -> jobs.forEach(job -> job.awaitEnd(MAX_STOP_WAIT));
    }

    /** Stops sampling, without waiting for it. What was sampled is still saved. */
    @Override
    public synchronized void close() {
        closed = true;
        worker.shutdown();
        pause();
    }

    /** Returns whether the plan has changed. */
    private boolean updatePlan(ScopedSchema schema, ResolvedNotes notes) {
        Tracked before = tracked;
        if (before != null
                && before.notes().tables().equals(notes.tables())
                && before.schema().visible().tables().equals(schema.visible().tables())
                && before.schema().whole().tables().equals(schema.whole().tables())) {
            tracked = new Tracked(schema, notes, before.plan());
            return false;
        }
        TableSampler sampler = dialect.sampler();
        Predicate<String> own =
                schemas.isEmpty() ? Predicate.not(TenantSchemas.findOtherTenants(schema)::contains) : schemas::contains;
        DatabaseSchema sampleable = new DatabaseSchema(schema.visible().tables().stream()
                .filter(table -> !sampler.isTemporary(table.name())
                        && own.test(table.name().schema()))
                .filter(table -> !viewsVary || table.kind() != Table.Kind.VIEW)
                .toList());
        SamplingPlan plan = new SamplingPlan(schema.whole(), sampleable, notes, sampler::valueKind);
        tracked = new Tracked(schema, notes, plan);
        published.setPlan(plan);
        return true;
    }

    private SamplingJob submit(boolean all) {
        SamplingJob job = new SamplingJob(all, budget);
        SamplingJob earlier = running;
        if (all && earlier != null && !earlier.samplesAllTables()) {
            earlier.cancel();
        }
        nextRound = Instant.MAX;
        startup.markWorkerStarted();
        queued.add(job);
        if (all) {
            startup.releaseWorker();
        }
        worker.execute(() -> {
            startup.delayWorker(MAX_START_DELAY);
            run(job, null);
        });
        return job;
    }

    private void run(SamplingJob job, @Nullable Warehouse borrowed) {
        Duration pause = SamplingRounds.CHECK_INTERVAL;
        SamplingRounds.Outcome outcome = new SamplingRounds.Outcome(0, false, List.of());
        try {
            Tracked current = begin(job);
            if (rounds == null) {
                SampleStore store =
                        new SampleStore(folder, storeKey(current.schema().scope()));
                published.publish(store.publish());
                startup.markProfilesLoaded();
                published.endRound();
                rounds = new SamplingRounds(login, role, dialect, rows, store, published::publish);
            }
            startup.markAllLoaded();
            outcome = rounds.run(current.plan(), job.samplesAllTables(), job.start(), borrowed);
            published.endRound();
            pause = outcome.finished() ? SamplingRounds.CHECK_INTERVAL : job.isCancelled() ? Duration.ZERO : budget;
        } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError e) {
            // Questions go on without new samples, and the next round starts again from the file.
            rounds = null;
            outcome = new SamplingRounds.Outcome(
                    0, false, List.of("Sampling failed: " + e.getClass().getName()));
        } finally {
            startup.markRoundEnded();
            running = null;
            nextRound = Instant.now().plus(pause);
            job.finish(outcome);
        }
    }

    private synchronized Tracked begin(SamplingJob job) {
        running = job;
        queued.remove(job);
        if (closed) {
            job.cancel();
        }
        return Objects.requireNonNull(tracked);
    }

    /** Leaves out passwords, so that samples outlive a change of one. */
    private String storeKey(Scope scope) {
        return String.join(
                "\n",
                login.url().replaceAll("(?i)(password=)[^&;]*", "$1"),
                login.properties().getProperty("user", ""),
                role,
                scope + Objects.toString(login.instance(), "") + (schemas.isEmpty() ? "" : "\n" + schemas));
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "nlsql-sampling");
        thread.setDaemon(true);
        thread.setContextClassLoader(SamplingScheduler.class.getClassLoader());
        return thread;
    }
}
