package dev.nlsql.engine.internal.knowledge.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The worker is held back for a day here, so it gets anywhere only if a statement lets it start. */
class SamplingStartupTest {
    private final SamplingStartup startup = new SamplingStartup(new PublishedSamples());
    private final Execution execution = new Execution(Duration.ofMinutes(1), progress -> {});
    private final CompletableFuture<Boolean> started = new CompletableFuture<>();

    @BeforeEach
    void holdWorkerBack() {
        startup.markWorkerStarted();
        new Thread(() -> {
                    startup.delayWorker(Duration.ofDays(1));
                    started.complete(true);
                    startup.markRoundEnded();
                })
                .start();
    }

    @AfterEach
    void endWorker() {
        startup.releaseWorker();
    }

    @Test
    void aPromptStartsItForTheStoredSamples() throws NlsqlException {
        startup.awaitAllLoaded(execution);

        assertStarts();
    }

    @Test
    void aWaitForTheFirstRoundStartsIt() throws NlsqlException {
        startup.awaitFirstRound(execution);

        assertStarts();
    }

    @Test
    void aCachedQuestionStartsItOnlyByUsingASample() {
        var profiles = startup.profilesOnceLoaded(execution);
        assertThat(started).isNotDone();

        assertThat(profiles.findSpellings("oolong")).isEmpty();
        assertStarts();
    }

    private void assertStarts() {
        assertThat(started).succeedsWithin(Duration.ofMinutes(1));
    }
}
