package dev.nlsql.engine.internal.model.hosted;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.nlsql.engine.internal.model.LoopbackServer;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.TestModels;
import dev.nlsql.engine.internal.model.http.CloseableHttpClient;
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
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How a call gets to its provider: retries, cancels, limits, redirects and proxies. */
@Isolated("It sets the JVM's proxy, and counts the JVM's threads.")
class ProviderHttpClientTest extends ProviderFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Retry-After    | 599.5
            Retry-After-Ms | 600000
            RateLimit      | "api";r=0;t=600
            """)
    void readsEachWayOfAskingForADelay(String header, String value) {
        server.answer(429, "", header, value);
        assertThat(failure(ModelProvider.OPENAI)).contains("Try again in 600 s");
    }

    @Test
    void aClosedClientLeavesNoThread() throws Exception {
        server.answer(200, "");
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        List<Thread> started;
        CloseableHttpClient client = CloseableHttpClient.open();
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
    void retriesABusyServerAndADroppedConnection() throws Exception {
        server.handle(exchange -> {
            switch (server.requests.size()) {
                case 1 -> throw new IOException("dropped");
                case 2 -> LoopbackServer.send(exchange, 429, "", "Retry-After", "0");
                default -> LoopbackServer.send(exchange, 200, finished(ModelProvider.OPENAI));
            }
        });
        assertThat(ask(model(ModelProvider.OPENAI)).text()).isEqualTo("SELECT 'é'");
    }

    @ParameterizedTest
    @CsvSource({"409, , 3", "524, , 3", "400, , 1", "500, false, 1", "400, true, 3"})
    void triesAgainByTheStatusUnlessTheServerSaysOtherwise(int status, String shouldRetry, int tries) {
        List<String> headers = List.of("Retry-After", "0");
        server.answer(
                status,
                "",
                shouldRetry == null
                        ? TestModels.plus(headers)
                        : TestModels.plus(headers, "x-should-retry", shouldRetry));
        assertThat(failure(ModelProvider.ANTHROPIC)).contains("HTTP " + status);
        assertThat(server.requests).hasSize(tries);
    }

    @ParameterizedTest
    @EnumSource
    void givesUpAfterThreeTries(ModelProvider provider) {
        server.answer(503, error(provider, "Overloaded"), "Retry-After", "0");
        assertThat(failure(provider)).contains("HTTP 503 (Overloaded)", "Try again later");
        assertThat(server.requests).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    void cancelClosesTheConnection(ModelProvider provider) throws Exception {
        Execution execution = TestModels.execution();
        CountDownLatch disconnected = trickle(execution::cancel, 1);
        assertThat(TestModels.failure("57014", () -> model(provider).complete(TestModels.prompt("q"), execution)))
                .contains("cancelled");
        disconnected.await();
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void theDeadlineEndsAReplyThatNeverDoes() throws Exception {
        trickle(() -> {}, 1);
        Model model = model(ModelProvider.OPENAI);
        Execution execution = new Execution(Duration.ofSeconds(1), progress -> {});
        assertThat(TestModels.failure("57014", () -> model.complete(TestModels.prompt("q"), execution)))
                .contains("timed out");
    }

    @Test
    void boundsTheReply() throws Exception {
        CountDownLatch disconnected = trickle(() -> {}, 1 << 20);
        assertThat(failure(ModelProvider.OPENAI)).contains("larger than 4 MB");
        disconnected.await();
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void followsNoRedirect() {
        try (LoopbackServer other = new LoopbackServer()) {
            server.answer(307, "", "Location", other.url());
            assertThat(failure(ModelProvider.ANTHROPIC)).contains("Redirects are not followed", other.url());
            assertThat(other.requests).isEmpty();
        }
    }

    @Test
    void withholdsTheMachinesKeyFromTheConnectionsEndpoint() {
        server.answer(401, "");
        assertThat(failure(ModelProvider.OPENAI, "nlsql.apiKey=", "OPENAI_API_KEY=" + KEY))
                .contains("from outside the connection");
        assertThat(server.last().header("Authorization")).isNull();
    }

    @ParameterizedTest
    @EnumSource
    void goesThroughTheJvmsProxy(ModelProvider provider) throws Exception {
        Properties before = (Properties) System.getProperties().clone();
        try (LoopbackServer proxy = new LoopbackServer()) {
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
        server.answer(200, finished(ModelProvider.OPENAI));
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader hosts = new URLClassLoader(new URL[] {home.toUri().toURL()}, null)) {
            Thread.currentThread().setContextClassLoader(hosts);
            assertThat(ask(model(ModelProvider.OPENAI)).text()).isEqualTo("SELECT 'é'");
            assertThat(Thread.currentThread().getContextClassLoader()).isSameAs(hosts);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    /** Sends a body that never ends. The latch opens when the client hangs up. */
    private CountDownLatch trickle(Runnable started, int chunk) {
        CountDownLatch disconnected = new CountDownLatch(1);
        server.handle(exchange -> {
            try {
                exchange.sendResponseHeaders(200, 0);
                started.run();
                while (!disconnected.await(10, TimeUnit.MILLISECONDS)) {
                    exchange.getResponseBody().write(new byte[chunk]);
                    exchange.getResponseBody().flush();
                }
            } catch (IOException | InterruptedException e) {
                disconnected.countDown();
            }
        });
        return disconnected;
    }
}
