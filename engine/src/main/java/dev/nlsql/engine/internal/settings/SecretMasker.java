package dev.nlsql.engine.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.nlsql.catalog.internal.io.StoreUrl;
import dev.nlsql.engine.NlsqlException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Masks the keys and passwords that a connection knows in text that others wrote. Immutable.
 *
 * <p>One that is short or could be a word, such as {@code postgres}, is masked only within a URL: anywhere else, masking
 * would garble names and give it away.
 */
public final class SecretMasker {
    private static final String MASK = "***";
    private static final String NAME =
            "[\\w.-]{0,40}?(?:password|passwd|pwd|secret|token|key|credentials?)\\d?|sig|auth|code";
    private static final Pattern SECRET_NAME = Pattern.compile(NAME, Pattern.CASE_INSENSITIVE);

    private static final String KEY = " *+(?:" + NAME + ") *+=";

    /**
     * The vendors' ways of writing a secret. Each is sought on its own, since they overlap: a value may hold another
     * vendor's separator, and {@code //host:1433;password=p@ss} also looks like a login before an {@code @}.
     */
    private static final List<Pattern> URL_SECRET_PATTERNS = Stream.of(
                    "[?&;(,:]" + KEY + "([^&;]++)",
                    "[?&]" + KEY + "([^&]++)",
                    "[;:]" + KEY + "([^;]++)",
                    ";" + KEY + " *+\\{((?:[^}]++|}})++)",
                    "[(,]" + KEY + "([^,)]++)",
                    "^(?>.*?//)[^/:@]*+:([^?]+)@",
                    // The login of a URL within the URL, such as a proxy's.
                    "//[^/:@]*+:([^/?]+)@",
                    "^(?>.*?:(?:thin|oci8?):)[^/@:]++/([^@]++)@")
            .map(form -> Pattern.compile(form, Pattern.CASE_INSENSITIVE))
            .toList();

    private static final Pattern URL = Pattern.compile("(?:jdbc:|://)[^\\s'\"]++");
    private static final Pattern SHORT_OR_WORD_LIKE = Pattern.compile("(?s).{0,7}|\\p{L}{8,11}|\\d{8,11}");

    private final Set<String> values;

    private SecretMasker(List<String> found) {
        this.values = found.stream()
                .map(String::strip)
                .filter(value -> !SHORT_OR_WORD_LIKE.matcher(value).matches())
                .flatMap(value -> Stream.of(value, URLEncoder.encode(value, UTF_8)))
                .collect(toUnmodifiableSet());
    }

    /** Collects the secrets of the settings, and of the vendor's URL and properties. */
    public static SecretMasker collect(Settings settings, String url, Properties properties) {
        List<String> found = new ArrayList<>(secretsInUrl(url));
        properties.forEach((name, value) -> {
            if (SECRET_NAME.matcher(name.toString()).matches()) {
                found.add(value.toString());
            }
        });
        found.addAll(settings.keyVariables());
        settings.allValues(Option.API_KEY, Option.READER_PASSWORD).forEach(found::add);
        settings.allValues(Option.CATALOG, Option.BASE_URL, Option.TRACE_URL)
                .forEach(address -> found.addAll(secretsInUrl(address)));
        settings.allValues(Option.HEADERS, Option.TRACE_HEADERS)
                .flatMap(headers -> Stream.of(headers.split(",", -1)))
                .forEach(header -> found.addAll(secretsInHeader(header)));
        return new SecretMasker(found);
    }

    public static SecretMasker collect(String url) {
        return new SecretMasker(secretsInUrl(url));
    }

    /** Makes a catalog's location fit to be shown: a folder as it is, and a URL without its login and parameters. */
    public static String maskLocation(String location) {
        return location.matches("(?is)\\s*jdbc:.*|.*://.*") ? new StoreUrl(location.strip()).toString() : location;
    }

    /** Masks the known secrets alone, and leaves any other URL as it is. */
    public String maskKnownSecrets(String text) {
        return maskPositions(text, findKnownSecrets(text));
    }

    /** Also masks what looks like a secret in any URL. */
    public String mask(String text) {
        BitSet secret = findKnownSecrets(text);
        if (text.contains("://") || text.contains("jdbc:")) {
            for (Matcher url = URL.matcher(text); url.find(); ) {
                int start = url.start();
                matchUrlSecrets(url.group()).forEach(match -> secret.set(start + match.start(1), start + match.end(1)));
            }
        }
        return maskPositions(text, secret);
    }

    /** Returns the same error if none of it holds a secret, and otherwise a masked copy without its causes. */
    public SQLException mask(SQLException error) {
        if (!leaks(error, Collections.newSetFromMap(new IdentityHashMap<>()))) {
            return error;
        }
        String message = mask(String.valueOf(error.getMessage()));
        return error instanceof NlsqlException ours
                ? ours.code().error(message)
                : new SQLException(message, error.getSQLState(), error.getErrorCode());
    }

    private boolean leaks(Throwable error, Set<Throwable> seen) {
        String message = String.valueOf(error.getMessage());
        Stream<Throwable> linked =
                Stream.of(error.getCause(), error instanceof SQLException sql ? sql.getNextException() : null);
        return seen.add(error)
                && (!mask(message).equals(message)
                        || Stream.concat(linked.filter(Objects::nonNull), Stream.of(error.getSuppressed()))
                                .anyMatch(other -> leaks(other, seen)));
    }

    /** All are found before any is masked, since masking one would hide another that overlaps it. */
    private BitSet findKnownSecrets(String text) {
        BitSet secret = new BitSet();
        for (String value : values) {
            for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length())) {
                secret.set(at, at + value.length());
            }
        }
        return secret;
    }

    private static String maskPositions(String text, BitSet secret) {
        StringBuilder masked = new StringBuilder();
        int shown = 0;
        for (int at = secret.nextSetBit(0); at >= 0; at = secret.nextSetBit(shown)) {
            masked.append(text, shown, at).append(MASK);
            shown = secret.nextClearBit(at);
        }
        return masked.append(text, shown, text.length()).toString();
    }

    private static List<String> secretsInUrl(String url) {
        return matchUrlSecrets(url)
                .map(match -> match.group(1))
                .flatMap(secret -> Stream.of(secret, urlDecode(secret), secret.replace("}}", "}")))
                .toList();
    }

    private static Stream<MatchResult> matchUrlSecrets(String url) {
        return URL_SECRET_PATTERNS.stream().flatMap(form -> form.matcher(url).results());
    }

    /** Finds the token of {@code Authorization=Bearer abc}, and also the password of a Basic login. */
    private static List<String> secretsInHeader(String header) {
        String token = header.substring(header.indexOf('=') + 1).strip().replaceFirst("^\\w+( +|%20)", "");
        List<String> found = new ArrayList<>(List.of(token, urlDecode(token)));
        if (header.matches("(?is).*?=\\s*Basic.*")) {
            try {
                String login = new String(Base64.getDecoder().decode(token.replace("%3D", "=")), UTF_8);
                found.add(login.substring(login.indexOf(':') + 1));
            } catch (IllegalArgumentException notBase64) {
                return found;
            }
        }
        return found;
    }

    private static String urlDecode(String secret) {
        try {
            return URLDecoder.decode(secret, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return secret;
        }
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SecretMasker secrets && values.equals(secrets.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }
}
