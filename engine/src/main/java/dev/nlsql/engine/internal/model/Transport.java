package dev.nlsql.engine.internal.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP client that langchain4j is given for one call. Unlike its own, this one stops with the statement, bounds
 * the reply, and honours {@code Retry-After}. It keeps its failure, since langchain4j would wrap or replace it.
 */
final class Transport implements HttpClient, HttpClientBuilder {
    private static final int ATTEMPTS = 3;
    private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504, 529);
    private static final Duration FIRST_PAUSE = Duration.ofMillis(400);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);

    private final RemoteSpec spec;
    private final Http http;
    private final Execution execution;
    private Http.@Nullable Response response;
    private JsonNode reply = MissingNode.getInstance();
    private @Nullable NlsqlException failure;

    Transport(RemoteSpec spec, Http http, Execution execution) {
        this.spec = spec;
        this.http = http;
        this.execution = execution;
    }

    /** langchain4j looks for plug-ins through the context class loader, where a host may have another version. */
    static <T> T underOurLoader(Supplier<T> call) {
        Thread thread = Thread.currentThread();
        ClassLoader hosts = thread.getContextClassLoader();
        thread.setContextClassLoader(Transport.class.getClassLoader());
        try {
            return call.get();
        } finally {
            thread.setContextClassLoader(hosts);
        }
    }

    JsonNode reply() {
        return reply;
    }

    void rethrowFailure() throws NlsqlException {
        if (failure != null) {
            throw failure;
        }
    }

    NlsqlException unreadable() {
        return ProviderErrors.unreadable(spec, response == null ? "" : response.text());
    }

    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        try (Turn turn = Turn.take(spec.toString(), spec.concurrentCalls(), execution)) {
            Http.Response received = post(request);
            response = received;
            reply = received.json();
            ProviderErrors.check(spec, received, reply);
            if (!spec.embeds()) {
                spec.provider().fillGaps((ObjectNode) reply);
            }
            return SuccessfulHttpResponse.builder()
                    .statusCode(received.status())
                    .headers(Map.of())
                    .body(reply.toString())
                    .build();
        } catch (NlsqlException e) {
            failure = e;
            throw new IllegalStateException(e);
        }
    }

    private Http.Response post(HttpRequest request) throws NlsqlException {
        URI uri = spec.endpoint().withQuery(request.url());
        var post = http.request(uri).POST(BodyPublishers.ofString(request.body()));
        request.headers().forEach((name, values) -> values.forEach(value -> post.header(name, value)));
        for (int attempt = 1; ; attempt++) {
            Duration pause = FIRST_PAUSE.multipliedBy(attempt);
            try {
                Http.Response received = http.send(post.build(), execution::checkpoint);
                pause = received.retryAfter().orElse(pause);
                if (attempt == ATTEMPTS || !PASSING.contains(received.status()) || !hasTimeFor(pause)) {
                    return received;
                }
                execution.progress("The model is busy (HTTP " + received.status() + "); asking again");
            } catch (IOException e) {
                // A pooled connection may have been closed by the server while it was idle.
                if (attempt > 1 || !Http.wasDropped(e) || !hasTimeFor(pause)) {
                    throw ProviderErrors.unreachable(spec, http.describe(uri, e));
                }
            }
            Wait.pause(pause, execution::checkpoint);
        }
    }

    private boolean hasTimeFor(Duration pause) {
        return pause.compareTo(LONGEST_PAUSE) <= 0 && pause.plusSeconds(1).compareTo(execution.remaining()) < 0;
    }

    @Override
    public void execute(HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
        throw new UnsupportedOperationException("Replies are not streamed");
    }

    @Override
    public HttpClient build() {
        return this;
    }

    @Override
    public Duration connectTimeout() {
        return Http.CONNECT_TIMEOUT;
    }

    @Override
    public HttpClientBuilder connectTimeout(Duration ignored) {
        return this;
    }

    @Override
    public Duration readTimeout() {
        return execution.remaining();
    }

    @Override
    public HttpClientBuilder readTimeout(Duration ignored) {
        return this;
    }
}
