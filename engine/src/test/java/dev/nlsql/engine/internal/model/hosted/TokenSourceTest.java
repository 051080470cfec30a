package dev.nlsql.engine.internal.model.hosted;

import static dev.nlsql.engine.internal.model.hosted.ModelProvider.ANTHROPIC;
import static dev.nlsql.engine.internal.model.hosted.ModelProvider.OPENAI;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.LoopbackServer;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.TestModels;
import dev.nlsql.engine.internal.support.Execution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tokens from a file and from a command. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "The commands are written for sh.")
class TokenSourceTest extends ProviderFixture {
    @ParameterizedTest
    @EnumSource
    void readsTheFileForEveryCall(ModelProvider provider) throws Exception {
        server.answer(200, finished(provider));
        Path file = home.resolve("token");
        Model model = open(provider, "NLSQL_TOKEN_FILE=" + file);
        assertThat(TestModels.failure("38001", () -> ask(model))).contains("no file at " + file);
        for (String token : List.of("first", "second")) {
            Files.writeString(file, token + "\r\n");
            ask(model);
            assertThat(server.last().header("Authorization")).isEqualTo("Bearer " + token);
            assertThat(server.last().headers()).doesNotContainKeys("X-api-key", "X-goog-api-key");
        }
    }

    @Test
    void aVaultMayHoldAnOrdinaryKey() throws Exception {
        server.answer(200, finished(ANTHROPIC));
        ask(open(ANTHROPIC, "NLSQL_TOKEN_COMMAND=echo sk-ant-api03-a"));
        assertThat(server.last().header("x-api-key")).isEqualTo("sk-ant-api03-a");
    }

    @ParameterizedTest
    @CsvSource({"401, Unauthorized", "403, Bearer Token has expired", "400, API key expired"})
    void runsTheCommandOnceForAllAndOnceMoreWhenItsTokenExpires(int status, String message) throws Exception {
        server.answer(200, finished(OPENAI));
        askAtOnce();
        assertThat(runs()).hasSize(1);

        server.handle(exchange -> {
            boolean fresh =
                    exchange.getRequestHeaders().getFirst("Authorization").equals("Bearer token-number-2");
            LoopbackServer.send(exchange, fresh ? 200 : status, fresh ? finished(OPENAI) : error(OPENAI, message));
        });
        askAtOnce();
        assertThat(runs()).hasSize(2);
    }

    @Test
    void givesUpOnASecondRejectionAndShowsNeitherToken() throws Exception {
        server.answer(401, error(OPENAI, "Not token-number-1, nor token-number-2"));
        assertThat(TestModels.failure("38001", () -> ask(open(OPENAI, countingCommand()))))
                .contains("(Not ***, nor ***). Check that nlsql.token.command gives a valid token");
        assertThat(server.requests).hasSize(2);

        server.answer(403, error(OPENAI, "No permission for this model"));
        TestModels.failure("38001", () -> ask(open(OPENAI, countingCommand())));
        assertThat(runs()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            echo hunter2; echo hunter2 >&2; exit 3 | ended with status 3
            read hunter2; true                     | gave nothing
            echo Your token: hunter2               | gave more than a token
            echo {\\"token\\":\\"hunter2\\"}       | gave more than a token
            yes hunter2                            | gave more than a token
            """)
    void aFailureQuotesNeitherTheCommandNorItsOutput(String command, String said) {
        assertThat(TestModels.failure("38001", () -> ask(open(OPENAI, "NLSQL_TOKEN_COMMAND=" + command))))
                .contains("nlsql.token.command " + said)
                .doesNotContain("hunter2");
        assertThat(server.requests).isEmpty();
    }

    @Test
    void aCommandHasADeadline() {
        TokenCommand command = new TokenCommand("exec sleep 600", Duration.ZERO);
        assertThat(TestModels.failure("38001", () -> command.read(null, TestModels.execution())))
                .contains("did not end within");
    }

    @Test
    void aCancelEndsTheCommandAndItsChildren() throws Exception {
        Path pid = home.resolve("pid");
        TokenCommand command = new TokenCommand("sleep 600 & echo $! >'" + pid + "'; wait", Duration.ofMinutes(10));
        Execution execution = TestModels.execution();
        var failure = new FutureTask<>(() -> TestModels.failure("57014", () -> command.read(null, execution)));
        new Thread(failure).start();
        while (!Files.exists(pid) || Files.size(pid) == 0) {
            Thread.sleep(10);
        }
        ProcessHandle child =
                ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
        execution.cancel();
        assertThat(failure.get()).contains("cancelled");
        // A process that has ended but is not yet reaped has no command.
        while (child.info().command().isPresent()) {
            Thread.sleep(10);
        }
    }

    @Test
    void takesOneSource() {
        assertThat(TestModels.failure("38001", () -> open(OPENAI, "NLSQL_TOKEN_FILE=a", "NLSQL_TOKEN_COMMAND=b")))
                .contains("keep one");
    }

    /** Asks from several connections at the same time. */
    private void askAtOnce() throws Exception {
        Callable<String> question = () -> ask(open(OPENAI, countingCommand())).text();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<String> answer : threads.invokeAll(Collections.nCopies(4, question))) {
                assertThat(answer.get()).isEqualTo("SELECT 'é'");
            }
        } finally {
            threads.shutdown();
        }
    }

    private String countingCommand() {
        return "NLSQL_TOKEN_COMMAND=cd '" + home + "'; echo run >>runs; echo token-number-$(grep -c run runs)";
    }

    private List<String> runs() throws Exception {
        return Files.readAllLines(home.resolve("runs"));
    }

    private Model open(ModelProvider provider, String... more) throws NlsqlException {
        List<String> machine = List.of("NLSQL_MODEL=" + provider.prefix() + "m", "NLSQL_BASE_URL=" + server.url());
        return ModelSpec.fromSettings(TestModels.settings(home, TestModels.plus(machine, more)))
                .open();
    }
}
