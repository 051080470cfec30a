package dev.nlsql.engine.internal.knowledge.sampling;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;

/**
 * Lets statements wait for the first steps of sampling in the background: the stored profiles, the joins inferred from
 * them, and the first round. Once one statement has waited for a step in vain, no other does. Thread-safe.
 */
final class SamplingStartup {
    private static final Duration MAX_LOAD_WAIT = Duration.ofSeconds(2);
    private static final Duration MAX_FIRST_ROUND_WAIT = Duration.ofSeconds(5);

    private final PublishedSamples published;
    private final CountDownLatch released = new CountDownLatch(1);
    private final CountDownLatch profilesLoaded = new CountDownLatch(1);
    private final CountDownLatch allLoaded = new CountDownLatch(1);
    private final CountDownLatch firstRound = new CountDownLatch(1);

    /** Until then there is nothing to wait for. */
    private volatile boolean workerStarted;

    SamplingStartup(PublishedSamples published) {
        this.published = published;
    }

    void markWorkerStarted() {
        workerStarted = true;
    }

    /**
     * Holds the worker back until someone waits for it, or the delay is over. Its first steps take seconds of processor
     * time on a large warehouse, which a question that needs no samples would have to share.
     */
    void delayWorker(Duration maxDelay) {
        boolean unused = Uninterruptibles.awaitUninterruptibly(released, maxDelay);
        releaseWorker();
    }

    void releaseWorker() {
        released.countDown();
    }

    void markProfilesLoaded() {
        profilesLoaded.countDown();
    }

    void markAllLoaded() {
        profilesLoaded.countDown();
        allLoaded.countDown();
    }

    /** A round that has failed ends every wait too. */
    void markRoundEnded() {
        markAllLoaded();
        firstRound.countDown();
    }

    void awaitAllLoaded(Execution execution) throws NlsqlException {
        await(allLoaded, MAX_LOAD_WAIT, execution);
    }

    void awaitFirstRound(Execution execution) throws NlsqlException {
        await(firstRound, MAX_FIRST_ROUND_WAIT, execution);
    }

    ColumnProfiles profilesOnceLoaded(Execution execution) {
        return profilesLoaded.getCount() == 0 ? published.profiles() : new AwaitedProfiles(execution);
    }

    private void await(CountDownLatch step, Duration maxWait, Execution execution) throws NlsqlException {
        releaseWorker();
        long start = System.nanoTime();
        while (workerStarted && !Uninterruptibles.awaitUninterruptibly(step, SamplingJob.POLL_INTERVAL)) {
            execution.checkpoint();
            if (System.nanoTime() - start >= maxWait.toNanos()) {
                step.countDown();
            }
        }
    }

    private final class AwaitedProfiles implements ColumnProfiles {
        private final Execution execution;

        AwaitedProfiles(Execution execution) {
            this.execution = execution;
        }

        @Override
        public Optional<ColumnProfile> findProfile(TableName table, String column) {
            return awaited().findProfile(table, column);
        }

        @Override
        public ColumnProfiles asOfLastRound() {
            return awaited().asOfLastRound();
        }

        @Override
        public List<Match> findMatches(String text) {
            return awaited().findMatches(text);
        }

        @Override
        public List<Match> findSpellings(String value) {
            return awaited().findSpellings(value);
        }

        @Override
        public List<String> findSimilarValues(TableName table, String column, String value) {
            return awaited().findSimilarValues(table, column, value);
        }

        private ColumnProfiles awaited() {
            try {
                await(profilesLoaded, MAX_LOAD_WAIT, execution);
            } catch (NlsqlException stopped) {
                // The statement throws at its next checkpoint.
            }
            return published.profiles();
        }
    }
}
