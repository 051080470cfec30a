package dev.nlsql.engine.internal.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Settings and calls for tests, cut off from the machine's own environment and home folder. */
public final class TestModels {
    private TestModels() {}

    /** Entries are NAME=VALUE: an option of the connection if NAME starts with "nlsql.", else a variable. */
    public static Settings settings(Path home, String... entries) throws NlsqlException {
        Map<String, String> connection = new HashMap<>();
        Map<String, String> environment = new HashMap<>(Map.of(
                "NLSQL_HOME", home.toString(), "HF_HOME", home.resolve("hf").toString()));
        for (String entry : entries) {
            String[] pair = entry.split("=", 2);
            (pair[0].startsWith("nlsql.") ? connection : environment).put(pair[0], pair[1]);
        }
        return Settings.read(connection, Map.of(), new Properties(), environment);
    }

    public static String[] plus(List<String> entries, String... more) {
        return Stream.concat(entries.stream(), Stream.of(more)).toArray(String[]::new);
    }

    public static List<Message> prompt(String question) {
        return List.of(new Message(Message.Role.SYSTEM, "Rules."), new Message(Message.Role.USER, question));
    }

    public static Execution execution() {
        return new Execution(Duration.ofSeconds(60), progress -> {});
    }

    /** Starts a class of the tests in a JVM of its own. */
    public static Process java(Class<?> main, String... arguments) throws IOException {
        return java(Map.of(), main, arguments);
    }

    public static Process java(Map<String, String> variables, Class<?> main, String... arguments) throws IOException {
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        ProcessBuilder builder = new ProcessBuilder(plus(command, arguments));
        builder.environment().putAll(variables);
        return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
    }

    /** Returns the message, having checked the state and that no pool or client would see a lost connection. */
    public static String failure(String sqlState, ThrowingCallable call) {
        NlsqlException error = catchThrowableOfType(NlsqlException.class, call);
        assertThat((Throwable) error).hasNoCause();
        assertThat(error.getSQLState()).as(error.getMessage()).isEqualTo(sqlState);
        return Stream.concat(Stream.of(error), Stream.of(error.getSuppressed()))
                .map(Throwable::getMessage)
                .collect(Collectors.joining("\n"));
    }
}
