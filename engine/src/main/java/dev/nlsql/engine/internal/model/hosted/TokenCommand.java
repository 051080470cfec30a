package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.catalog.internal.io.BackgroundTask;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.support.ChildProcess;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Waits;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A shell command that prints a token, which all connections share until it is old or rejected. Neither the command
 * nor its standard error is ever shown: both may hold secrets, and whoever asked need not own the machine.
 */
record TokenCommand(String line, Duration timeout) implements TokenSource {
    static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** This bounds the harm of a gateway that reports an expired token in a way that is not recognised. */
    private static final Duration MAX_AGE = Duration.ofMinutes(30);

    private static final Duration EXIT_GRACE = Duration.ofMillis(200);
    private static final String ADVICE = " Run it in a terminal, as the user that runs nlsql, to see why.";

    /** It stays small, since no connection can name a command. */
    private static final Map<String, Cache> CACHES = new ConcurrentHashMap<>();

    private static final class Cache {
        final Lock lock = new ReentrantLock();

        @Nullable
        Token token;
    }

    @Override
    public Option option() {
        return Option.TOKEN_COMMAND;
    }

    @Override
    public Token read(@Nullable Token rejected, Execution execution) throws NlsqlException {
        Cache cache = CACHES.computeIfAbsent(line, absent -> new Cache());
        Waits.until(cache.lock::tryLock, execution::checkpoint);
        try {
            Token token = cache.token;
            if (token == null || token.equals(rejected) || System.nanoTime() - token.readAt() > MAX_AGE.toNanos()) {
                execution.progress("Running nlsql.token.command");
                token = run(execution);
                cache.token = token;
                execution.progress("Asking the model");
            }
            return token;
        } finally {
            cache.lock.unlock();
        }
    }

    private Token run(Execution execution) throws NlsqlException {
        long start = System.nanoTime();
        Waits.StopCheck stopCheck = () -> {
            execution.checkpoint();
            if (System.nanoTime() - start > timeout.toNanos()) {
                throw MODEL_FAILED.error(
                        "nlsql.token.command did not end within " + timeout.toSeconds() + " s." + ADVICE);
            }
        };
        ChildProcess process = start();
        try {
            var reading = BackgroundTask.start(() -> process.exchange(OutputStream::close, MAX_BYTES, 0));
            byte[] output = Waits.await(reading, stopCheck).stdout();
            if (output.length < MAX_BYTES) {
                Waits.until(
                        (time, unit) -> process.awaitExit(Duration.ofNanos(unit.toNanos(time)))
                                .isPresent(),
                        stopCheck);
                int status = process.awaitExit(Duration.ZERO).orElseThrow();
                if (status != 0) {
                    throw MODEL_FAILED.error("nlsql.token.command ended with status " + status + "." + ADVICE);
                }
            }
            return Token.parse(output, option());
        } catch (ExecutionException e) {
            throw MODEL_FAILED.error("Cannot read the output of nlsql.token.command (" + e.getCause() + ")." + ADVICE);
        } finally {
            if (process.isAlive()) {
                process.terminate(EXIT_GRACE);
            }
        }
    }

    private ChildProcess start() throws NlsqlException {
        boolean windows = System.getProperty("os.name", "").startsWith("Windows");
        List<String> words = windows ? List.of("cmd.exe", "/d", "/c", line) : List.of("/bin/sh", "-c", line);
        try {
            return new ChildProcess(new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD));
        } catch (IOException e) {
            throw MODEL_FAILED.error("Cannot start " + words.get(0) + " for nlsql.token.command (" + e.getMessage()
                    + "). Use nlsql.token.file instead.");
        }
    }

    @Override
    public String toString() {
        return option().key();
    }
}
