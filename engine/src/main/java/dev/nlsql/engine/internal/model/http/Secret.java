package dev.nlsql.engine.internal.model.http;

import static dev.nlsql.engine.ErrorCode.MODEL_FAILED;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.settings.SecretMasker;
import java.net.URLEncoder;
import java.util.regex.Pattern;

/** A key or token, which may be empty and does not print. */
public record Secret(String value) {
    public static final Secret NONE = new Secret("");

    private static final int MIN_REAL_KEY_LENGTH = 8;

    /** The HTTP client would quote a value that it rejects, so it is checked here. */
    public static Secret parse(String value, String name) throws NlsqlException {
        if (!value.strip().matches("[ -~]*+")) {
            throw MODEL_FAILED.error(name + " holds a line break or a character that is not ASCII; copy it again.");
        }
        return new Secret(value.strip());
    }

    public boolean isSet() {
        return !value.isEmpty();
    }

    public String mask(String text) {
        if (value.length() < MIN_REAL_KEY_LENGTH) {
            // A placeholder such as "x", which local servers take, is also a part of ordinary words.
            return isSet() ? text.replaceAll("(?<!\\w)" + Pattern.quote(value) + "(?!\\w)", "***") : text;
        }
        return text.replace(value, "***").replace(URLEncoder.encode(value, UTF_8), "***");
    }

    /** Makes a server's or a process's text fit for a message: masked, on one line and short. */
    public String quote(String text) {
        String line = SecretMasker.collect("")
                .mask(mask(text))
                .replaceAll("[\\s\\p{Cc}\\p{Cf}]++", " ")
                .strip();
        return line.length() <= 400 ? line : line.substring(0, 400) + "…";
    }

    @Override
    public String toString() {
        return isSet() ? "***" : "none";
    }
}
