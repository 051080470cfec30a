package dev.nlsql.engine.internal.model.http;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;

import dev.nlsql.engine.NlsqlException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;

/** A server's base URL. It prints without its query, which may hold a secret. */
public record Endpoint(URI uri) {
    public static Endpoint parse(String url, String setting) throws NlsqlException {
        String advice = "; set it to a URL such as https://host/path.";
        URI uri;
        try {
            uri = new URI(url.strip());
        } catch (URISyntaxException e) {
            throw MODEL_FAILED.error(setting + " is not a URL (" + e.getReason() + ")" + advice);
        }
        if (!isHttp(uri)) {
            throw MODEL_FAILED.error(setting + " is not an http or https URL" + advice);
        }
        if (uri.getRawUserInfo() != null) {
            throw MODEL_FAILED.error(setting + " holds a user name or password, which would not be sent" + advice);
        }
        return new Endpoint(uri);
    }

    public static boolean isHttp(URI uri) {
        return uri.getHost() != null
                && uri.getPort() <= 65_535
                && ("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()));
    }

    public static boolean isLoopback(URI uri) {
        return uri.getHost().matches("(?i)localhost|127(\\.\\d+){3}|\\[::1]");
    }

    /** Scheme, host and port. */
    public static String origin(URI uri) {
        return (uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort()))
                .toLowerCase(Locale.ROOT);
    }

    /** Adds the base URL's query, such as Azure's API version, to a URL built on {@link #toString}. */
    public URI withQuery(String url) {
        return URI.create(uri.getRawQuery() == null ? url : url + "?" + uri.getRawQuery());
    }

    /** Whether a parameter of the query starts with this pattern. */
    public boolean hasQuery(String pattern) {
        return uri.getRawQuery() != null && uri.getRawQuery().matches("(.*&)?(?:" + pattern + ").*");
    }

    /** The encoded path, without a slash at its end. */
    public String path() {
        return uri.getRawPath().replaceAll("/+$", "");
    }

    public Endpoint withPath(String encodedPath) {
        return new Endpoint(withQuery(origin(uri) + encodedPath));
    }

    @Override
    public String toString() {
        return origin(uri) + path();
    }
}
