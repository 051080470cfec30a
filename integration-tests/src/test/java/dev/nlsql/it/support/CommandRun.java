package dev.nlsql.it.support;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** A program run as a user would run it, with a home folder and a temporary folder of its own. */
public final class CommandRun implements AutoCloseable {
    private static final int PATIENCE_SECONDS = 180;

    private final Path folder;
    private final Process process;

    public CommandRun(Map<String, String> environment, List<String> command) throws IOException {
        // Open to all, because under root it is another user who runs PostgreSQL in it.
        folder = Files.createTempDirectory("nlsql test ");
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        for (Path open : List.of(folder, temporary)) {
            Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        List<String> words = new ArrayList<>(command);
        if (words.get(0).equals(Project.JAVA.toString())) {
            words.addAll(1, List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary));
        }
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        // These would make every JVM write a line to standard error.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        builder.environment().put("NLSQL_HOME", folder.resolve("home").toString());
        builder.environment().putAll(environment);
        process = builder.start();
    }

    /** Starts the packaged command. */
    public static CommandRun nlsql(Map<String, String> environment, String... arguments) throws IOException {
        return new CommandRun(environment, CommandJvm.command(arguments));
    }

    public static CommandRun nlsql(String... arguments) throws IOException {
        return nlsql(Map.of(), arguments);
    }

    /** Waits until something holds. */
    public static void await(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.call()) {
            assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
            Thread.sleep(50);
        }
    }

    public Process process() {
        return process;
    }

    /** Waits for the end, which must come with this exit status. */
    public int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE_SECONDS, SECONDS)).as("has ended").isTrue();
        return process.exitValue();
    }

    public void expectExit(int status) throws IOException, InterruptedException {
        assertThat(awaitExit()).as("exit status, after:%n%s%s", out(), err()).isEqualTo(status);
    }

    public String out() throws IOException {
        return Files.readString(folder.resolve("out"));
    }

    public String err() throws IOException {
        return Files.readString(folder.resolve("err"));
    }

    /** The files in its temporary folder, and the processes that run from there. */
    public List<String> leftovers() throws IOException {
        Path temporary = folder.resolve("tmp");
        Stream<String> processes = ProcessHandle.allProcesses()
                .flatMap(other -> other.info().commandLine().stream())
                .filter(line -> line.contains(temporary.toString()));
        try (Stream<Path> files = Files.list(temporary)) {
            return Stream.concat(files.map(Path::toString), processes).toList();
        }
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
