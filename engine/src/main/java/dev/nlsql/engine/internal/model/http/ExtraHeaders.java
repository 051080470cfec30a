package dev.nlsql.engine.internal.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.Option;
import dev.nlsql.engine.internal.settings.Settings;
import java.net.URLDecoder;
import java.net.http.HttpRequest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Headers that an option adds to requests. Any value may be a secret, so none prints. */
public record ExtraHeaders(Map<String, String> values) {
    public static final ExtraHeaders NONE = new ExtraHeaders(Map.of());

    /** As in {@code OTEL_EXPORTER_OTLP_HEADERS}: values are percent-encoded, and a plus sign is itself. */
    public static ExtraHeaders parse(Option option, Settings settings) throws NlsqlException {
        List<String> items = settings.list(option);
        Map<String, String> headers = new HashMap<>();
        for (int i = 0; i < items.size(); i++) {
            String[] parts = items.get(i).split("=", 2);
            try {
                String name = parts.length == 2 ? parts[0].strip() : "";
                String value = URLDecoder.decode(parts[parts.length - 1].strip().replace("+", "%2B"), UTF_8);
                HttpRequest.newBuilder().header(name, value);
                // The JDK refuses the other headers that say where a request ends.
                if (name.equalsIgnoreCase("Transfer-Encoding")) {
                    throw new IllegalArgumentException(name);
                }
                headers.put(name, value);
            } catch (IllegalArgumentException quotesTheValue) {
                throw ErrorCode.INVALID_OPTION.error("Item " + (i + 1) + " of " + option.key()
                        + " is not a header that can be sent; write it as name=value, with %2C for a comma and %25"
                        + " for a percent sign.");
            }
        }
        return new ExtraHeaders(Map.copyOf(headers));
    }

    /** The values of the headers whose names match, also without a scheme such as {@code Bearer}; longest first. */
    public List<Secret> secrets(String namePattern) {
        return values.entrySet().stream()
                .filter(header -> header.getKey().matches(namePattern))
                .flatMap(
                        header -> Stream.of(header.getValue(), header.getValue().replaceFirst("^\\w+ +", "")))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Secret::new)
                .toList();
    }

    @Override
    public String toString() {
        return values.keySet().toString();
    }
}
