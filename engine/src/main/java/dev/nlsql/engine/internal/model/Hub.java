package dev.nlsql.engine.internal.model;

import dev.nlsql.engine.NlsqlException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Speaks to a Hugging Face hub. Redirects are followed here, so that the token goes to the hub's own origin alone. */
final class Hub {
    private static final int MOST_REDIRECTS = 8;
    private static final Pattern SHA_256 = Pattern.compile("(?:W/)?\"?(\\p{XDigit}{64})\"?");

    private final HubFile model;
    private final Http http;
    private final Wait.Watch watch;
    private final Pause pause;

    /** Waits before another try. */
    interface Pause {
        void of(Duration duration) throws NlsqlException;
    }

    /** A file as the hub describes it. */
    record Listing(URI uri, long size, String sha256) {}

    Hub(HubFile model, Wait.Watch watch, Pause pause) {
        this.model = model;
        this.http = new Http(model.proxies());
        this.watch = watch;
        this.pause = pause;
    }

    Listing describe() throws IOException, NlsqlException {
        String file = model.file() == null ? model.choose(files()) : model.file();
        URI uri = address("/" + model.repo() + "/resolve/main/" + file);
        HttpHeaders headers = follow("HEAD", uri, 0, status -> Optional.empty()).headers();
        Matcher sha256 = SHA_256.matcher(linked(headers, "X-Linked-ETag", "ETag"));
        String size = linked(headers, "X-Linked-Size", "Content-Length");
        if (!sha256.matches() || !size.matches("[1-9]\\d{0,14}")) {
            throw model.failure("the hub gives no size and SHA-256 for " + file + ". Check HF_ENDPOINT.");
        }
        return new Listing(uri, Long.parseLong(size), sha256.group(1).toLowerCase(Locale.ROOT));
    }

    /** Asks for the file from {@code offset} on. A server that cannot resume answers 200 and sends all of it. */
    void read(Listing file, long offset, Function<Integer, Optional<Http.Sink>> sinks)
            throws IOException, NlsqlException {
        follow("GET", file.uri(), offset, sinks);
    }

    String describe(IOException failure) throws NlsqlException {
        return model.token().quote(http.describe(model.hub().uri(), failure));
    }

    private List<String> files() throws IOException, NlsqlException {
        return follow("GET", address("/api/models/" + model.repo()), 0, status -> Optional.empty())
                .json()
                .path("siblings")
                .findValuesAsText("rfilename");
    }

    private Http.Response follow(String method, URI first, long offset, Function<Integer, Optional<Http.Sink>> sinks)
            throws IOException, NlsqlException {
        URI uri = first;
        for (int redirects = 0; redirects < MOST_REDIRECTS; redirects++) {
            HttpRequest.Builder request = http.request(uri).method(method, BodyPublishers.noBody());
            if (model.token().isSet() && Endpoint.origin(uri).equals(Endpoint.origin(first))) {
                request.header("Authorization", "Bearer " + model.token().value());
            }
            if (offset > 0) {
                request.header("Range", "bytes=" + offset + "-");
            }
            Http.Response response = send(request.build(), sinks);
            boolean redirect = response.status() / 100 == 3;
            // The hub describes a file in its redirect to the file's store.
            boolean described = method.equals("HEAD")
                    && response.headers().firstValue("X-Linked-Size").isPresent();
            if (response.status() / 100 == 2 || (redirect && described)) {
                return response;
            }
            if (!redirect) {
                throw refusal(response);
            }
            uri = location(uri, response.headers().firstValue("Location").orElse(""));
        }
        throw model.failure("it redirects without end. Check HF_ENDPOINT.");
    }

    private Http.Response send(HttpRequest request, Function<Integer, Optional<Http.Sink>> sinks)
            throws IOException, NlsqlException {
        for (int attempt = 1; ; attempt++) {
            Http.Response response = http.send(request, sinks, watch);
            Optional<Duration> again = Backoff.after(response, attempt);
            if (again.isEmpty()) {
                return response;
            }
            pause.of(again.get());
        }
    }

    private URI location(URI from, String location) throws NlsqlException {
        try {
            URI to = from.resolve(new URI(location));
            if (Endpoint.isHttp(to)
                    && (to.getScheme().equals("https") || from.getScheme().equals("http"))) {
                return to;
            }
        } catch (URISyntaxException e) {
            throw model.failure("it redirects to something that is not a URL. Check HF_ENDPOINT.");
        }
        throw model.failure("it redirects to an address that is not https. Check HF_ENDPOINT.");
    }

    private NlsqlException refusal(Http.Response response) {
        int status = response.status();
        return model.failure(
                switch (status) {
                    case 401, 403 ->
                        "access was refused (HTTP " + status + "). Check the name; a gated or private model needs"
                                + " HF_TOKEN, and a blocked hub a mirror in HF_ENDPOINT.";
                    case 404 -> "there is no such repository or file (HTTP 404). Check the name.";
                    case 407 -> "HTTP 407. " + Proxies.LOGIN_ADVICE;
                    default -> "the hub answered HTTP " + status + ". " + Backoff.advice(response) + ".";
                });
    }

    private URI address(String path) {
        return model.hub().withQuery(model.hub() + path);
    }

    private static String linked(HttpHeaders headers, String ofStoredFile, String plain) {
        return headers.firstValue(ofStoredFile)
                .or(() -> headers.firstValue(plain))
                .orElse("");
    }
}
