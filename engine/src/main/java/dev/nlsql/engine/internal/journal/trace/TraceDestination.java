package dev.nlsql.engine.internal.journal.trace;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.model.http.ExtraHeaders;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;

/** Where traces go. Connections with equal destinations share a {@link TraceExporter}. No error quotes any of it. */
record TraceDestination(URI url, Map<String, String> headers, String service) {
    static TraceDestination of(Settings settings) throws NlsqlException {
        return new TraceDestination(
                url(settings.text(Option.TRACE_URL).orElseThrow()),
                ExtraHeaders.parse(Option.TRACE_HEADERS, settings).values(),
                settings.environmentVariable("OTEL_SERVICE_NAME").orElse("nlsql"));
    }

    /** A collector's root gets OTLP's path for traces, as with {@code OTEL_EXPORTER_OTLP_ENDPOINT}. */
    private static URI url(String text) throws NlsqlException {
        String advice = "; set it to one such as http://localhost:4318, with any login in nlsql.trace.headers.";
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw ErrorCode.INVALID_OPTION.error("nlsql.trace.url is not a URL (" + e.getReason() + ")" + advice);
        }
        if (!text.matches("https?://.*")
                || url.getHost() == null
                || url.getPort() > 65_535
                || url.getRawUserInfo() != null) {
            throw ErrorCode.INVALID_OPTION.error("nlsql.trace.url is not a plain http or https URL" + advice);
        }
        String path = url.getRawPath().replaceFirst("/+$", "");
        return URI.create(url.getScheme() + "://" + url.getRawAuthority() + path
                + (path.endsWith("/traces") ? "" : "/v1/traces")
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery()));
    }

    @Override
    public String toString() {
        return url.getHost();
    }
}
