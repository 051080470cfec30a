package dev.nlsql.engine.internal.model.hosted;

import com.fasterxml.jackson.core.JsonProcessingException;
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
import dev.nlsql.engine.internal.model.CallPermit;
import dev.nlsql.engine.internal.model.http.Backoff;
import dev.nlsql.engine.internal.model.http.CancellableHttp;
import dev.nlsql.engine.internal.model.http.CloseableHttpClient;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.support.Retry;
import dev.nlsql.engine.internal.support.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP client that langchain4j is given for one call. Unlike its own, this one stops with the statement, bounds
 * the reply, and waits as long as the server asks. It keeps its failure, since langchain4j would wrap or replace it.
 */
final class ProviderHttpClient implements HttpClient, HttpClientBuilder {
    private final HostedModelSpec spec;
    private final CancellableHttp http;
    private final Execution execution;
    private final ProviderLogin login;
    private final ProviderErrors errors;
    private String body = "";
    private JsonNode reply = MissingNode.getInstance();
    private @Nullable NlsqlException failure;

    ProviderHttpClient(HostedModelSpec spec, Execution execution) {
        this.spec = spec;
        this.http = new CancellableHttp(spec.proxies());
        this.execution = execution;
        this.login = new ProviderLogin(spec);
        this.errors = new ProviderErrors(spec, login);
    }

    ProviderLogin login() {
        return login;
    }

    JsonNode reply() {
        return reply;
    }

    /** Calls langchain4j, which has been given this client. Returns empty if it cannot read the reply. */
    <T> Optional<T> call(Supplier<T> call) throws NlsqlException {
        try {
            // langchain4j looks for plug-ins through the context class loader, where a host may have another version.
            return Optional.of(Threads.withContextClassLoader(ProviderHttpClient.class.getClassLoader(), call));
        } catch (RuntimeException e) {
            // The exception is not attached to our error, since it may quote the reply, and with it the key.
            if (failure != null) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    NlsqlException unreadableReplyError() {
        return errors.unreadableReply(body);
    }

    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        try (CallPermit permit = CallPermit.acquire(spec.toString(), spec.concurrentCalls(), execution)) {
            login.readToken(execution);
            CancellableHttp.Response received = post(request);
            if (ProviderLogin.isRejection(received) && login.readToken(execution)) {
                received = post(request);
            }
            body = received.text();
            reply = received.json();
            errors.requireAnswer(received);
            spec.provider().amendReply((ObjectNode) reply);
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

    private CancellableHttp.Response post(HttpRequest request) throws NlsqlException {
        ObjectNode json = parseBody(request);
        spec.provider().amendRequest(spec, json);
        URI uri = spec.endpoint().withQuery(spec.platform().amendRequest(spec, request.url(), json));
        var post = http.newRequest(uri).POST(BodyPublishers.ofString(json.toString()));
        request.headers()
                .forEach((name, values) -> values.stream()
                        .filter(value -> !value.equals(ModelProvider.NO_KEY))
                        .forEach(value -> post.header(name, value)));
        login.addHeaders(post);
        try {
            return Retry.run(
                    () -> http.send(post.build(), execution::checkpoint),
                    this::delayAfterResponse,
                    this::delayAfterFailure,
                    execution::checkpoint);
        } catch (IOException e) {
            throw errors.unreachable(http.describe(uri, e));
        }
    }

    private Optional<Duration> delayAfterResponse(CancellableHttp.Response received, int attempt) {
        Optional<Duration> delay = Backoff.delayAfter(received, attempt).filter(this::hasTimeFor);
        if (delay.isPresent()) {
            execution.progress("The model is busy (HTTP " + received.status() + "); asking again");
        }
        return delay;
    }

    /** The server may have closed a pooled connection while it was idle, which is worth one more attempt. */
    private Optional<Duration> delayAfterFailure(IOException e, int attempt) {
        return Optional.of(Backoff.defaultDelay(attempt))
                .filter(delay -> attempt == 1 && CancellableHttp.wasDropped(e) && hasTimeFor(delay));
    }

    private static ObjectNode parseBody(HttpRequest request) {
        try {
            return (ObjectNode) CancellableHttp.JSON.readTree(request.body());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean hasTimeFor(Duration delay) {
        return delay.plusSeconds(1).compareTo(execution.remaining()) < 0;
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
        return CloseableHttpClient.CONNECT_TIMEOUT;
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
