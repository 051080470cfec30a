package dev.nlsql.engine.internal.model.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.LoopbackServer;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.TestModels;
import dev.nlsql.engine.internal.support.Execution;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real llama.cpp, in its real child process, on a {@link TinyModel}. */
@Timeout(120)
@ResourceLock(TinyModel.WORKERS)
class LocalModelTest {
    @TempDir
    static Path home;

    private static Path file;

    @BeforeAll
    static void writeTheModel() throws IOException {
        file = TinyModel.write(home.resolve("tiny model.gguf"), "llama");
        try (Model model = open(file)) {
            ask(model, "?");
        } catch (NlsqlException e) {
            assumeFalse(e.getMessage().contains("libgomp"), e.getMessage());
            throw new AssertionError(e);
        }
    }

    @Test
    void answersInOneProcessAndSeesWhatDoesNotFit() throws Exception {
        try (Model model = open(file, "nlsql.maxOutputTokens=6", "nlsql.contextTokens=100")) {
            assertThat(workers()).isEmpty();
            Completion answer = ask(model, "Où \"😀\"\n\0?");
            assertThat(answer.text()).isEqualTo("OK");
            assertThat(answer.cutOff()).isFalse();
            assertThat(answer.inputTokens()).isGreaterThan(10);
            assertThat(ask(model, "</s>?").inputTokens())
                    .isGreaterThan(ask(model, "abc?").inputTokens());
            List<ProcessHandle> first = workers();

            assertThat(ask(model, "!"))
                    .extracting(Completion::text, Completion::cutOff)
                    .containsExactly("aaaaaa", true);
            assertThat(ask(model, "#"))
                    .extracting(Completion::text, Completion::cutOff)
                    .containsExactly("éééééé", true);
            assertThat(TestModels.failure("38001", () -> ask(model, "x".repeat(200))))
                    .contains("has room for 150", "nlsql.contextTokens");
            assertThat(ask(model, "?").text()).isEqualTo("OK");
            assertThat(workers()).hasSize(1).isEqualTo(first);
        }
        assertThat(workers()).isEmpty();
    }

    @Test
    void followsAGrammar() throws Exception {
        try (Model model = open(file)) {
            CompletionOptions options = CompletionOptions.matching("root ::= \"no \\\"\\u00e9\" end\nend ::= [x]\n");
            assertThat(model.complete(TestModels.prompt("?"), options, TestModels.execution())
                            .text())
                    .isEqualTo("no \"éx");
            assertThat(ask(model, "?").text()).isEqualTo("OK");
        }
    }

    @Test
    void isLoadedAheadOfTheFirstQuestion() throws Exception {
        try (Model model = open(file)) {
            model.preload(TestModels.prompt("").get(0), TestModels.execution());
            List<ProcessHandle> loaded = workers();
            assertThat(ask(model, "?").text()).isEqualTo("OK");
            assertThat(workers()).hasSize(1).isEqualTo(loaded);
        }
    }

    @Test
    void stopsAtTheEndOfAQueryButNotOfADraft() {
        String block = "```sql\nSELECT a[1] FROM t WHERE b < 2\n```";
        assertThat(List.of("", "It is in `t`:\n\n", "word ".repeat(20_000)))
                .allMatch(before -> LlamaWorker.hasCompleteQuery(before + block));
        assertThat(List.of("<think>", "[THINK]", "<|channel|>", "Here is my thought process:", "```plan\n"))
                .noneMatch(before -> LlamaWorker.hasCompleteQuery(before + block));
        assertThat(LlamaWorker.hasCompleteQuery("```sql\nSELECT `a`")).isFalse();
    }

    @Test
    void restartsAfterACancelOrACrash() throws Exception {
        try (Model model = open(file, "nlsql.maxOutputTokens=50000")) {
            ask(model, "?");
            Execution execution = TestModels.execution();
            runSoon(execution::cancel);
            TestModels.failure("57014", () -> model.complete(TestModels.prompt("!"), execution));
            assertThat(workers()).isEmpty();

            assertThat(ask(model, "?").text()).isEqualTo("OK");
            runSoon(workers().get(0)::destroyForcibly);
            assertThat(TestModels.failure("38001", () -> ask(model, "!"))).contains("ended unexpectedly", "Ask again");
            assertThat(ask(model, "?").text()).isEqualTo("OK");

            ProcessHandle idle = workers().get(0);
            idle.destroyForcibly();
            idle.onExit().get();
            assertThat(ask(model, "?").text()).isEqualTo("OK");
        }
    }

    @Test
    void saysWhatIsWrongWithAFile() throws Exception {
        assertThat(failure(home.resolve("none.gguf"))).contains("no model file");
        assertThat(failure(Files.writeString(home.resolve("page.gguf"), "<html>")))
                .contains("not a GGUF file");
        assertThat(failure(Files.write(home.resolve("cut.gguf"), Arrays.copyOf(Files.readAllBytes(file), 50_000))))
                .contains("damaged or incomplete");
        assertThat(failure(TinyModel.write(home.resolve("new.gguf"), "novel"))).contains("does not know", "novel");
        assertThat(LlamaProcess.diagnose(file, "libgomp.so.1: cannot open shared object file"))
                .contains("install libgomp1");
        assertThat(List.of(
                        "UnsatisfiedLinkError: No native library found for os.name=Linux-Musl, os.arch=x86_64",
                        "Error loading shared library libgomp.so.1: No such file or directory"))
                .allMatch(log -> LlamaProcess.diagnose(file, log).matches(".*musl, as Alpine.*ollama:NAME.*"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void downloadsNothingWhereTheLibraryCannotLoad(@TempDir Path folder) throws Exception {
        Files.createFile(folder.resolve("libgomp.so.1"));
        try (LoopbackServer hub = new LoopbackServer()) {
            Process host = TestModels.java(
                    Map.of("LD_LIBRARY_PATH", folder.toString()), DownloadingHost.class, folder.toString(), hub.url());
            assertThat(host.inputReader(UTF_8).readLine()).contains("install libgomp1", "ollama:NAME");
            host.waitFor();
            assertThat(hub.requests).isEmpty();
        }
    }

    /** Asks the default model of a hub, and prints why it fails. */
    static final class DownloadingHost {
        private DownloadingHost() {}

        public static void main(String[] arguments) throws Exception {
            Model model = open(Path.of(arguments[0], "unused"), "nlsql.model=local", "HF_ENDPOINT=" + arguments[1]);
            System.out.println(TestModels.failure("38001", () -> ask(model, "?")));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void endsWithItsHostAndPrintsNothing(boolean killed) throws Exception {
        Process host = TestModels.java(Host.class, file.toString());
        try (BufferedReader output = host.inputReader(UTF_8)) {
            assertThat(output.readLine()).isEqualTo("OK");
            ProcessHandle worker = host.children().findFirst().orElseThrow();
            if (killed) {
                host.toHandle().destroyForcibly();
            } else {
                host.getOutputStream().close();
            }
            assertThat(output.readLine()).isNull();
            host.waitFor();
            // A process that has ended but is not yet reaped counts as alive, though it has no command.
            while (worker.isAlive() && worker.info().command().isPresent()) {
                Thread.sleep(20);
            }
        } finally {
            host.destroyForcibly();
        }
    }

    /** Asks once, and returns from main at the end of its input without closing the model. */
    static final class Host {
        private Host() {}

        public static void main(String[] arguments) throws Exception {
            Path gguf = Path.of(arguments[0]);
            System.out.println(ask(open(gguf), "?").text());
            System.in.transferTo(OutputStream.nullOutputStream());
        }
    }

    private static void runSoon(Runnable action) {
        CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS).execute(action);
    }

    private static List<ProcessHandle> workers() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").contains("nlsql-llama"))
                .toList();
    }

    private static String failure(Path gguf) {
        String message = TestModels.failure("38001", () -> ask(open(gguf), "?"));
        assertThat(message).contains(gguf.toString());
        return message;
    }

    private static Model open(Path gguf, String... more) throws NlsqlException {
        return ModelSpec.fromSettings(TestModels.settings(
                        gguf.getParent(), TestModels.plus(List.of("nlsql.model=local:" + gguf), more)))
                .open();
    }

    private static Completion ask(Model model, String question) throws NlsqlException {
        return model.complete(TestModels.prompt(question), TestModels.execution());
    }
}
