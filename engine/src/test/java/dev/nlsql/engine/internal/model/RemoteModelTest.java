package dev.nlsql.engine.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each provider against a server that speaks its wire format. */
@Timeout(60)
class RemoteModelTest {
    private static final String KEY = "sk-0123456789abcdefghij";

    private final Loopback server = new Loopback();

    @TempDir
    Path home;

    @AfterEach
    void stop() {
        server.close();
    }

    /** A reply whose text is "SELECT 'é'", with 30 tokens in and 4 out. */
    private static String reply(Provider provider, String stopReason) {
        return switch (provider) {
            case OPENAI -> """
                    {"id":"c1","object":"chat.completion","created":1,"model":"m","choices":[{"index":0,
                    "message":{"role":"assistant","content":"SELECT 'é'","refusal":null},"finish_reason":"%s"}],
                    "usage":{"prompt_tokens":30,"completion_tokens":4,"total_tokens":34}}""".formatted(stopReason);
            case ANTHROPIC -> """
                    {"id":"m1","type":"message","role":"assistant","model":"m","stop_reason":"%s","content":[
                    {"type":"thinking","thinking":"Hm.","signature":"s"},{"type":"text","text":"SELECT 'é'"}],
                    "usage":{"input_tokens":5,"cache_read_input_tokens":25,"output_tokens":4}}""".formatted(stopReason);
            case GEMINI -> """
                    {"candidates":[{"content":{"role":"model","parts":[{"text":"Hm.","thought":true},
                    {"text":"SELECT 'é'"}]},"finishReason":"%s"}],"modelVersion":"m",
                    "usageMetadata":{"promptTokenCount":30,"candidatesTokenCount":4,"totalTokenCount":34}}""".formatted(stopReason);
            case OLLAMA -> """
                    {"model":"m","created_at":"2025-01-01T00:00:00Z","message":{"role":"assistant",
                    "content":"SELECT 'é'"},"done":true,"done_reason":"%s","prompt_eval_count":30,"eval_count":4}""".formatted(stopReason);
        };
    }

    private static String finished(Provider provider) {
        return reply(
                provider,
                switch (provider) {
                    case ANTHROPIC -> "end_turn";
                    case GEMINI -> "STOP";
                    default -> "stop";
                });
    }

    private static String error(Provider provider, String message) {
        return switch (provider) {
            case OPENAI -> "{\"error\":{\"message\":\"%s\",\"type\":\"invalid_request_error\"}}".formatted(message);
            case ANTHROPIC ->
                "{\"type\":\"error\",\"error\":{\"type\":\"api_error\",\"message\":\"%s\"}}".formatted(message);
            case GEMINI -> "{\"error\":{\"code\":400,\"message\":\"%s\",\"status\":\"UNKNOWN\"}}".formatted(message);
            case OLLAMA -> "{\"error\":\"%s\"}".formatted(message);
        };
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI, /v1/chat/completions, Authorization, /temperature, /max_tokens",
        "ANTHROPIC, /v1/messages, x-api-key, /temperature, /max_tokens",
        "GEMINI, /v1/models/m:generateContent, x-goog-api-key, /generationConfig/temperature, /generationConfig/maxOutputTokens",
        "OLLAMA, /v1/api/chat, Authorization, /options/temperature, /options/num_predict"
    })
    void sendsThePromptAndTheOptions(Provider provider, String path, String keyHeader, String temperature, String limit)
            throws Exception {
        server.answer(200, finished(provider));
        List<Message> prompt = new ArrayList<>(Models.prompt("Où {{x}}?"));
        prompt.add(new Message(Message.Role.ASSISTANT, ""));
        prompt.add(new Message(Message.Role.USER, "Again."));

        Completion completion = model(provider, "nlsql.temperature=0.5", "nlsql.maxOutputTokens=77")
                .complete(prompt, Models.execution());

        assertThat(completion).isEqualTo(new Completion("SELECT 'é'", false, 30, 4, completion.notices()));
        Loopback.Request request = server.last();
        assertThat(request.uri()).hasToString(path);
        assertThat(request.header(keyHeader)).endsWith(KEY);
        assertThat(request.header("Content-Type")).startsWith("application/json");
        assertThat(request.body()).contains("Rules.", "Où {{x}}?", "Again.");
        assertThat(request.json().at(temperature).asDouble()).isEqualTo(0.5);
        assertThat(request.json().at(limit).asInt()).isEqualTo(77);
    }

    @ParameterizedTest
    @EnumSource(names = {"OPENAI", "ANTHROPIC", "GEMINI"})
    void hostedModelsKeepTheirTemperatureAndAreAnnouncedOnce(Provider provider) throws Exception {
        server.answer(200, finished(provider));
        Model model = model(provider);
        assertThat(ask(model).notices())
                .singleElement()
                .asString()
                .contains(server.url(), "schema", "nlsql.share=values");
        assertThat(ask(model).notices()).isEmpty();
        assertThat(server.last().json().findValues("temperature")).isEmpty();
    }

    @Test
    void anthropicCachesTheSystemMessage() throws Exception {
        server.answer(200, finished(Provider.ANTHROPIC));
        ask(model(Provider.ANTHROPIC));
        assertThat(server.last().json().at("/system/0/cache_control/type").asText())
                .isEqualTo("ephemeral");
        assertThat(server.last().json().at("/max_tokens").asInt()).isEqualTo(8192);
    }

    @Test
    void ollamaGetsRoomAndMayNotTruncate() throws Exception {
        server.answer(200, finished(Provider.OLLAMA));
        assertThat(ask(model(Provider.OLLAMA)).notices()).isEmpty();
        JsonNode request = server.last().json();
        assertThat(request.at("/options/num_ctx").asInt()).isEqualTo(16_384);
        assertThat(request.at("/options/temperature").asText()).isEqualTo("0.0");
        assertThat(request.at("/truncate").asText()).isEqualTo("false");
        assertThat(request.at("/shift").asText()).isEqualTo("false");
    }

    @Test
    void aCloudModelBehindALocalOllamaIsAnnounced() throws Exception {
        server.answer(200, finished(Provider.OLLAMA));
        assertThat(ask(model(Provider.OLLAMA, "nlsql.model=ollama:m:120b-cloud"))
                        .notices())
                .singleElement()
                .asString()
                .contains("is sent your questions");
    }

    @Test
    void readsTextThatComesInParts() throws Exception {
        server.answer(200, """
                {"choices":[{"finish_reason":"stop","message":{"content":[
                {"type":"thinking","thinking":[{"type":"text","text":"SELECT 0"}]},
                {"type":"text","text":"SELECT "},{"type":"text","text":"1"}]}}]}""");
        assertThat(ask(model(Provider.OPENAI)).text()).isEqualTo("SELECT 1");
    }

    @Test
    void countsGeminisReasoningAsOutput() throws Exception {
        server.answer(200, finished(Provider.GEMINI).replace("\"total", "\"thoughtsTokenCount\":100,\"total"));
        assertThat(ask(model(Provider.GEMINI)).outputTokens()).isEqualTo(104);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | {"choices":[{"message":{"content":null},"finish_reason":"stop"}]}          |
            OPENAI    | {"choices":[{"message":{"content":""},"finish_reason":"length"}]}          | maxOutputTokens
            OPENAI    | {"choices":[{"finish_reason":"content_filter"}]}                           | Reword
            ANTHROPIC | {"content":[],"stop_reason":"end_turn"}                                    |
            ANTHROPIC | {"content":[],"stop_reason":"refusal"}                                     | Reword
            ANTHROPIC | {"content":[],"stop_reason":"model_context_window_exceeded"}               | contextTokens
            GEMINI    | {"candidates":[{"content":{"role":"model"},"finishReason":"STOP"}]}        |
            GEMINI    | {"candidates":[{"finishReason":"STOP"}]}                                   |
            GEMINI    | {"candidates":[{"content":{"role":"model"},"finishReason":"MAX_TOKENS"}]}  | maxOutputTokens
            GEMINI    | {"candidates":[{"finishReason":"PROHIBITED_CONTENT"}]}                     | Reword
            OLLAMA    | {"message":{"role":"assistant","content":"","thinking":"Hm"},"done":true}  |
            """)
    void aReplyMayHaveNoText(Provider provider, String body, String advice) throws Exception {
        server.answer(200, body);
        Completion completion = ask(model(provider));
        assertThat(completion.text()).isEmpty();
        assertThat(completion.cutOff()).isEqualTo(advice != null);
        if (advice != null) {
            assertThat(completion.notices()).last().asString().contains(advice);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OPENAI    | 200 | ''                                                                | an empty reply
            OPENAI    | 200 | {"choices":[]}                                                    | an empty reply
            GEMINI    | 200 | {"candidates":[]}                                                 | an empty reply
            OPENAI    | 200 | {"choices":[{"error":{"message":"Upstream died"}}]}               | (Upstream died)
            OPENAI    | 400 | {"error":{"code":"content_filter","message":"Filtered"}}          | Reword the question
            OPENAI    | 429 | {"error":{"code":"insufficient_quota","message":"No quota"}}      | quota and billing
            ANTHROPIC | 400 | {"error":{"message":"Your credit balance is too low"}}            | account's billing
            GEMINI    | 429 | {"error":{"details":[{},{"retryDelay":"3599.25s"}]}}              | again in 3600 s
            """)
    void namesWhatAnotherTryWouldNotMend(Provider provider, int status, String body, String said) {
        server.answer(status, body);
        assertThat(failure(provider)).contains(said);
        assertThat(server.requests).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Retry-After    | 599.5
            Retry-After-Ms | 600000
            RateLimit      | "api";r=0;t=600
            """)
    void readsEachWayOfAskingForAPause(String header, String value) {
        server.answer(429, "", header, value);
        assertThat(failure(Provider.OPENAI)).contains("Try again in 600 s");
    }

    @Test
    void aClosedClientLeavesNoThread() throws Exception {
        server.answer(200, "");
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<Thread> started;
        Client client = new Client(Proxies.of(Models.settings(home)));
        try (client) {
            client.http()
                    .sendAsync(HttpRequest.newBuilder(URI.create(server.url())).build(), BodyHandlers.discarding())
                    .get();
            started = Sets.difference(Thread.getAllStackTraces().keySet(), before).stream()
                    .filter(thread -> thread.getName().endsWith("SelectorManager"))
                    .toList();
        }
        try {
            assertThat(started).hasSize(1);
            started.get(0).join();
        } finally {
            Reference.reachabilityFence(client);
        }
    }

    @Test
    void aCompatibleServerNeedsNoKeyAndMaySayLittle() throws Exception {
        server.answer(200, "{\"choices\":[{\"message\":{\"content\":\"SELECT 1\"}}]}");
        Completion completion =
                ask(model(Provider.OPENAI, "nlsql.apiKey=", "nlsql.baseUrl=" + server.url() + "/x?api-version=1"));
        assertThat(completion).isEqualTo(new Completion("SELECT 1", false, null, null, completion.notices()));
        assertThat(server.last().header("Authorization")).isNull();
        assertThat(server.last().uri()).hasToString("/x/chat/completions?api-version=1");
    }

    @ParameterizedTest
    @CsvSource({
        "OPENAI,length", "OPENAI,content_filter", "OPENAI,insufficient_system_resource", "ANTHROPIC,max_tokens",
                "ANTHROPIC,refusal",
        "ANTHROPIC,model_context_window_exceeded", "GEMINI,MAX_TOKENS", "GEMINI,SAFETY", "GEMINI,NEW_REASON",
                "OLLAMA,length"
    })
    void seesThatAReplyWasCutOff(Provider provider, String reason) throws Exception {
        server.answer(200, reply(provider, reason));
        Completion completion = ask(model(provider));
        assertThat(completion.cutOff()).isTrue();
        assertThat(completion.notices()).last().asString().contains(reason);
    }

    @ParameterizedTest
    @EnumSource
    void needsNoTokenCounts(Provider provider) throws Exception {
        server.answer(200, finished(provider).replace("usage", "other").replace("eval_count", "other"));
        assertThat(ask(model(provider)))
                .extracting(Completion::text, Completion::inputTokens)
                .containsExactly("SELECT 'é'", null);
    }

    @Test
    void reportsARefusedPrompt() {
        server.answer(200, "{\"promptFeedback\":{\"blockReason\":\"SAFETY\"}}");
        assertThat(failure(Provider.GEMINI)).contains("refused the prompt (SAFETY)");
        server.answer(
                200, "{\"choices\":[{\"message\":{\"content\":null,\"refusal\":\"No.\"},\"finish_reason\":\"stop\"}]}");
        assertThat(failure(Provider.OPENAI)).contains("refused the prompt (No.)");
    }

    @ParameterizedTest
    @EnumSource
    void errorsNameTheCauseTheEndpointAndTheNextStep(Provider provider) {
        server.answer(401, error(provider, "Wrong key " + KEY));
        assertThat(failure(provider)).contains("HTTP 401 (Wrong key ***)", "Check nlsql.apiKey");
        server.answer(404, error(provider, "No such model"));
        assertThat(failure(provider))
                .contains("No such model", provider == Provider.OLLAMA ? "ollama pull m" : "nlsql.model");
        server.answer(400, error(provider, "The context length was exceeded"));
        assertThat(failure(provider)).contains("nlsql.contextTokens");
        server.answer(429, error(provider, "Slow down"), "Retry-After", "3600");
        assertThat(failure(provider)).contains("Try again in 3600 s");
        server.answer(200, error(provider, "Upstream failed"));
        assertThat(failure(provider)).contains("Upstream failed");
        for (String body : List.of(
                "<html>" + KEY,
                "{}",
                "[" + "{},".repeat(1_000_000) + "{}]",
                "null",
                "{\"choices\":{},\"message\":[],\"content\":{},\"candidates\":{}}")) {
            server.answer(200, body);
            assertThat(failure(provider)).contains("something other than a chat reply", "nlsql.baseUrl");
        }
        assertThat(server.requests).hasSize(10);
        server.close();
        assertThat(failure(provider)).contains("connection was refused", "nlsql.baseUrl");
    }

    @Test
    void retriesABusyServerAndADroppedConnection() throws Exception {
        server.handle(exchange -> {
            switch (server.requests.size()) {
                case 1 -> throw new IOException("dropped");
                case 2 -> Loopback.send(exchange, 429, "", "Retry-After", "0");
                default -> Loopback.send(exchange, 200, finished(Provider.OPENAI));
            }
        });
        assertThat(ask(model(Provider.OPENAI)).text()).isEqualTo("SELECT 'é'");
    }

    @ParameterizedTest
    @EnumSource
    void givesUpAfterThreeTries(Provider provider) {
        server.answer(503, error(provider, "Overloaded"), "Retry-After", "0");
        assertThat(failure(provider)).contains("HTTP 503 (Overloaded)", "Try again later");
        assertThat(server.requests).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void cancelClosesTheConnection(Provider provider) throws Exception {
        Execution execution = Models.execution();
        CountDownLatch hungUp = trickle(execution::cancel, 1);
        assertThat(Models.failure("57014", () -> model(provider).complete(Models.prompt("q"), execution)))
                .contains("cancelled");
        hungUp.await();
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void theDeadlineEndsAReplyThatNeverDoes() throws Exception {
        trickle(() -> {}, 1);
        Model model = model(Provider.OPENAI);
        Execution execution = new Execution(Duration.ofSeconds(1), progress -> {});
        assertThat(Models.failure("57014", () -> model.complete(Models.prompt("q"), execution)))
                .contains("timed out");
    }

    @Test
    void boundsTheReply() throws Exception {
        CountDownLatch hungUp = trickle(() -> {}, 1 << 20);
        assertThat(failure(Provider.OPENAI)).contains("larger than 4 MB");
        hungUp.await();
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void boundsTheText() {
        server.answer(200, finished(Provider.OPENAI).replace("é", "x".repeat(1_000_000)));
        assertThat(Models.failure("38001", () -> ask(model(Provider.OPENAI)))).contains("longer than 1000000");
    }

    @Test
    void followsNoRedirect() {
        try (Loopback other = new Loopback()) {
            server.answer(307, "", "Location", other.url());
            assertThat(failure(Provider.ANTHROPIC)).contains("Redirects are not followed", other.url());
            assertThat(other.requests).isEmpty();
        }
    }

    @Test
    void withholdsTheMachinesKeyFromTheConnectionsEndpoint() {
        server.answer(401, "");
        assertThat(failure(Provider.OPENAI, "nlsql.apiKey=", "OPENAI_API_KEY=" + KEY))
                .contains("from outside the connection");
        assertThat(server.last().header("Authorization")).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void goesThroughTheJvmsProxy(Provider provider) throws Exception {
        Properties before = (Properties) System.getProperties().clone();
        try (Loopback proxy = new Loopback()) {
            System.getProperties()
                    .putAll(Map.of(
                            "http.proxyHost",
                            "127.0.0.1",
                            "http.proxyPort",
                            "" + proxy.port(),
                            "http.nonProxyHosts",
                            "",
                            "http.proxyUser",
                            "me",
                            "http.proxyPassword",
                            "pw"));
            proxy.answer(200, finished(provider));
            assertThat(ask(model(provider)).text()).isEqualTo("SELECT 'é'");
            assertThat(proxy.last().uri().toString()).startsWith(server.url());
            assertThat(proxy.last().header("Proxy-Authorization")).isEqualTo("Basic bWU6cHc=");
            assertThat(server.requests).isEmpty();
        } finally {
            System.setProperties(before);
        }
    }

    @Test
    void ignoresTheHostsContextClassLoader() throws Exception {
        Path services = Files.createDirectories(home.resolve("META-INF/services"));
        Files.writeString(
                services.resolve("dev.langchain4j.model.openai.spi.OpenAiChatModelBuilderFactory"), "host.Factory");
        server.answer(200, finished(Provider.OPENAI));
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader hosts = new URLClassLoader(new URL[] {home.toUri().toURL()}, null)) {
            Thread.currentThread().setContextClassLoader(hosts);
            assertThat(ask(model(Provider.OPENAI)).text()).isEqualTo("SELECT 'é'");
            assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(hosts);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    /** Sends a body that never ends. The latch opens when the client hangs up. */
    private CountDownLatch trickle(Runnable started, int chunk) {
        CountDownLatch hungUp = new CountDownLatch(1);
        server.handle(exchange -> {
            try {
                exchange.sendResponseHeaders(200, 0);
                started.run();
                while (!hungUp.await(10, TimeUnit.MILLISECONDS)) {
                    exchange.getResponseBody().write(new byte[chunk]);
                    exchange.getResponseBody().flush();
                }
            } catch (IOException | InterruptedException e) {
                hungUp.countDown();
            }
        });
        return hungUp;
    }

    private Model model(Provider provider, String... more) throws NlsqlException {
        List<String> entries = List.of(
                "nlsql.model=" + provider.prefix() + "m",
                "nlsql.baseUrl=" + server.url() + "/v1/",
                "nlsql.apiKey=" + KEY);
        return ModelSpec.of(Models.settings(home, Models.plus(entries, more))).open();
    }

    private static Completion ask(Model model) throws NlsqlException {
        return model.complete(Models.prompt("q"), Models.execution());
    }

    private String failure(Provider provider, String... more) {
        String message = Models.failure("38001", () -> ask(model(provider, more)));
        assertThat(message).contains(server.url()).doesNotContain(KEY);
        return message;
    }
}
