package dev.nlsql.it.support;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What a client printed in a JVM of its own, where only the jars that it was given exist. */
public record ClientProcess(String out, String err) {
    /** All that the tests see. The command's jar holds the driver's, and comes first for its archived classes. */
    public static final List<String> WHOLE_CLASS_PATH =
            List.of(Project.COMMAND_JAR.toString(), System.getProperty("java.class.path"));

    /** The jars of the tests' class path whose artifact's name starts as the pattern says. */
    public static List<String> jars(String pattern) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> new File(entry).getName().matches("(" + pattern + ")-.*\\.jar"))
                .toList();
    }

    /** Runs Java in a folder, which is also its home, and expects success. */
    public static ClientProcess java(Path folder, List<String> classPath, String... arguments)
            throws IOException, InterruptedException {
        return run(folder, command(folder, classPath, arguments));
    }

    public static ProcessBuilder command(Path folder, List<String> classPath, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Project.JAVA.toString(),
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + folder,
                "-cp",
                String.join(File.pathSeparator, classPath)));
        if (classPath.equals(WHOLE_CLASS_PATH)) {
            command.addAll(CommandJvm.SHARING);
        }
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }

    public static ClientProcess run(Path folder, ProcessBuilder command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        Process process = command.directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
        try {
            assertThat(process.waitFor(15, MINUTES)).as("ended in time").isTrue();
        } finally {
            process.destroyForcibly();
        }
        ClientProcess printed = new ClientProcess(Files.readString(out), Files.readString(err));
        assertThat(process.exitValue()).as("%s%n%s", printed.out, printed.err).isZero();
        return printed;
    }
}
