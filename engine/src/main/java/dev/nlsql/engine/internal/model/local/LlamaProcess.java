package dev.nlsql.engine.internal.model.local;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.collect.Queues;
import de.kherud.llama.LlamaModel;
import dev.nlsql.catalog.internal.io.BackgroundTask;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.http.Secret;
import dev.nlsql.engine.internal.support.ChildProcess;
import dev.nlsql.engine.internal.support.Waits;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A running {@link LlamaWorker}. It takes one call at a time; {@link #close} may come from any thread. */
final class LlamaProcess implements AutoCloseable {
    private static final Pattern ERROR_LINE =
            Pattern.compile("(?i)error|failed|cannot|assert|what\\(\\)|SIG[A-Z]{3}|not found|libgomp");

    /** The binding's name for such a system, and the words of musl's own loader. */
    private static final Pattern MUSL = Pattern.compile("Linux-Musl|Error (loading shared library|relocating)");

    private static final int MAX_LOG_LENGTH = 4000;
    private static final int MAX_LINE_MEGABYTES = 64;
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(2);

    private static volatile boolean libraryLoads;

    private final ChildProcess process;
    private final Path file;
    private final Path temporaryFolder;

    /** The replies, and then an empty list when the process has ended. */
    private final BlockingQueue<List<String>> replies = new LinkedBlockingQueue<>();

    @SuppressWarnings("JdkObsolete") // Three threads use it.
    private final StringBuffer errorLog = new StringBuffer();

    private volatile boolean closed;

    private LlamaProcess(ChildProcess process, Path file, Path temporaryFolder) {
        this.process = process;
        this.file = file;
        this.temporaryFolder = temporaryFolder;
    }

    /** Returns once the model is loaded. */
    static LlamaProcess start(Path file, LocalModelSpec spec, Waits.StopCheck stopCheck) throws NlsqlException {
        requireGguf(file);
        LlamaProcess started = launch(file);
        int window = ModelSpec.contextWindow(spec.contextTokens(), spec.outputTokens());
        Stream<?> setup = Stream.of(file, window, spec.outputTokens(), spec.temperature());
        started.call(setup.map(Object::toString).toList(), stopCheck);
        return started;
    }

    /** Fails, as {@link #start} would, on a system where llama.cpp does not load. It needs no model. */
    static void requireLibrary(Waits.StopCheck stopCheck) throws NlsqlException {
        if (!libraryLoads) {
            try (LlamaProcess trial = launch(Path.of(""))) {
                trial.call(List.of(LlamaWorker.LOAD_LIBRARY), stopCheck);
            }
            libraryLoads = true;
        }
    }

    private static void requireGguf(Path file) throws NlsqlException {
        try (InputStream in = Files.newInputStream(file)) {
            if (!new String(in.readNBytes(4), US_ASCII).equals("GGUF")) {
                throw MODEL_FAILED.error(file + " is not a GGUF file. " + ModelSource.OTHER_MODELS);
            }
        } catch (IOException e) {
            throw MODEL_FAILED.error("Cannot read the model file " + file + " (" + e + "). Check its permissions.", e);
        }
    }

    /** The binding unpacks its library into a temporary folder and deletes files there, so it gets one of its own. */
    private static LlamaProcess launch(Path file) throws NlsqlException {
        String classPath = codeSource(LlamaWorker.class) + File.pathSeparator + codeSource(LlamaModel.class);
        Path temporaryFolder = null;
        try {
            temporaryFolder = Files.createTempDirectory("nlsql-llama");
            ProcessBuilder builder = new ProcessBuilder(
                    Path.of(System.getProperty("java.home", ""), "bin", "java").toString(),
                    "-Xmx256m",
                    "-XX:+UseSerialGC",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:-UsePerfData",
                    "-XX:-CreateCoredumpOnCrash",
                    "-XX:ErrorFile=" + temporaryFolder.resolve("crash.log"),
                    "-Djava.io.tmpdir=" + temporaryFolder,
                    "-cp",
                    classPath,
                    LlamaWorker.class.getName(),
                    temporaryFolder.toString());
            // The host's agents, heap sizes and debug ports are not meant for this JVM.
            Set<String> variables = builder.environment().keySet();
            variables.removeIf(name -> name.matches("JAVA_TOOL_OPTIONS|(_|JDK_)JAVA_OPTIONS|LLAMA_.*"));
            LlamaProcess started = new LlamaProcess(new ChildProcess(builder), file, temporaryFolder);
            BackgroundTask.execute(started::readUntilExit);
            return started;
        } catch (IOException e) {
            if (temporaryFolder != null) {
                LlamaWorker.deleteFolder(temporaryFolder.toFile());
            }
            throw MODEL_FAILED.error(
                    "Cannot start the local model's process (" + e + "). It needs a Java runtime with bin/java and a"
                            + " writable java.io.tmpdir; without them, use ollama:NAME or a hosted model.",
                    e);
        }
    }

    /** Hosts load drivers through class loaders of their own, so {@code java.class.path} would not do. */
    private static File codeSource(Class<?> type) throws NlsqlException {
        CodeSource source = type.getProtectionDomain().getCodeSource();
        URL location = source == null ? null : source.getLocation();
        if (location == null || !location.getProtocol().equals("file")) {
            throw MODEL_FAILED.error("The local model needs nlsql as a jar file of its own, not nested in another ("
                    + location + "). Unpack the application, or use ollama:NAME or a hosted model.");
        }
        try {
            return Path.of(location.toURI()).toFile();
        } catch (URISyntaxException leftUnescapedByTheHost) {
            return new File(location.getPath());
        }
    }

    boolean isAlive() {
        return !closed && process.isAlive();
    }

    /** Any failure, a stopped statement included, ends the process. */
    List<String> call(List<String> request, Waits.StopCheck stopCheck) throws NlsqlException {
        boolean answered = false;
        try {
            if (!process.write(input -> LlamaProtocol.write(input, request))) {
                close(); // Its output then ends, and says why.
            }
            List<List<String>> taken = new ArrayList<>();
            Waits.until((time, unit) -> Queues.drain(replies, taken, 1, time, unit) > 0, stopCheck);
            List<String> reply = taken.get(0);
            if (reply.isEmpty()) {
                stopCheck.check();
                throw MODEL_FAILED.error(diagnose(file, errorLog.toString()));
            }
            answered = true;
            return reply;
        } finally {
            if (!answered) {
                close();
            }
        }
    }

    private void readUntilExit() {
        try {
            process.readLines(this::readLine, this::readLine, MAX_LINE_MEGABYTES, EXIT_TIMEOUT);
        } catch (IOException | IllegalArgumentException e) {
            logError(e.toString());
        } finally {
            close();
            replies.add(List.of());
        }
    }

    private void readLine(String line) {
        List<String> message = LlamaProtocol.read(line);
        if (!message.isEmpty()) {
            errorLog.setLength(0);
            replies.add(message);
        } else if (ERROR_LINE.matcher(line).find()) {
            logError(line);
        }
    }

    private void logError(String line) {
        if (errorLog.length() < MAX_LOG_LENGTH) {
            errorLog.append(line + "\n");
        }
    }

    /** Says why the process ended, from the lines of its output that report an error. */
    static String diagnose(Path file, String errorLog) {
        String message = errorLog.isBlank() ? "" : " (" + Secret.NONE.quote(errorLog) + ")";
        if (MUSL.matcher(errorLog).find()) {
            return "The local model needs glibc, and this system has musl, as Alpine does. Use an image that is based"
                    + " on Debian or Ubuntu, or use ollama:NAME or a hosted model.";
        }
        if (errorLog.contains("libgomp")) {
            return "The local model needs the OpenMP library, libgomp. Install it, with \"apt-get install libgomp1\" or"
                    + " \"dnf install libgomp\", or use ollama:NAME or a hosted model.";
        }
        if (errorLog.contains("UnsatisfiedLinkError") || errorLog.contains("SIGILL")) {
            return "llama.cpp does not run on this machine" + message + ". Check that programs may run from"
                    + " java.io.tmpdir, or use ollama:NAME or a hosted model.";
        }
        if (errorLog.contains("unknown model architecture") || errorLog.contains("unknown pre-tokenizer")) {
            return file + " is a kind of model that the built-in llama.cpp does not know" + message
                    + ". Use a Granite, Qwen2 or Llama model, or run this one through ollama:NAME.";
        }
        if (errorLog.contains("failed to load model")) {
            return "Cannot load " + file + ", which may be damaged or incomplete" + message
                    + ". Delete it and fetch it again.";
        }
        return "The local model's process ended unexpectedly" + message
                + ". Ask again to restart it; if memory is short, lower nlsql.contextTokens or use a smaller model.";
    }

    @Override
    public void close() {
        closed = true;
        process.kill();
        process.awaitExit(EXIT_TIMEOUT);
        LlamaWorker.deleteFolder(temporaryFolder.toFile());
    }
}
