package dev.nlsql.example.internal.client;

import static java.util.Objects.requireNonNull;

import dev.nlsql.driver.NlsqlDriver;
import dev.nlsql.example.internal.client.WarehouseProduct.Location;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A {@code jdbc:nlsql:} URL and the connection properties that the command adds to it. Immutable. */
public final class Database {
    public static final String MODEL = "nlsql.model";
    public static final String CATALOG = "nlsql.catalog";
    public static final String LOCAL = "local";

    private static final Pattern PREFIX = Pattern.compile("(?i)jdbc:(nlsql:)?");
    /** Skips the placeholders in nlsql's own advice, such as {@code nlsql.apiKey=KEY}. */
    private static final Pattern SECRET_IN_URL =
            Pattern.compile("(?i:(?<=password=|apiKey=|headers=))(?!(?:KEY|SECRET)[,.]?(?!\\S))[^&\\s]+");

    private final Driver driver = new NlsqlDriver();
    private final String url;
    private final String name;
    private final Map<String, String> properties;

    private Database(String url, String name, Map<String, String> properties) {
        this.url = url;
        this.name = name;
        this.properties = properties;
    }

    /** Takes a JDBC URL with or without {@code nlsql:}. */
    public static Database fromUrl(String url) {
        Matcher prefix = PREFIX.matcher(url);
        if (!prefix.lookingAt()) {
            throw new IllegalArgumentException(
                    "it must be a JDBC URL, such as 'jdbc:postgresql://localhost/shop?user=NAME'.");
        }
        String rest = url.substring(prefix.end());
        // These drivers would take the password for a port, and quote it in their error.
        if (rest.matches("(?is)(jdbc:)?" + WarehouseProduct.schemePattern(Location.SERVER) + "://[^/?]*@.*")) {
            throw new IllegalArgumentException("a login goes after the database, as in ?user=NAME&password=SECRET.");
        }
        String name = rest.replaceFirst("(?i)^jdbc:", "")
                .replaceFirst("(?s)[?;].*", "")
                .replaceFirst("(?s)(://|:(?!/)).*@", "$1");
        return new Database("jdbc:nlsql:" + rest, name, Map.of());
    }

    /** Returns a stand-in that cannot connect, for reading the machine's own options before a database is known. */
    public static Database none() {
        return fromUrl("jdbc:");
    }

    /**
     * Lets IMPORT and EXPORT reach any place from this process, unless its own command line says otherwise. It is for the
     * shell, whose statements the machine's user types, and never for a server.
     */
    public static void allowAnyFile() {
        System.getProperties().putIfAbsent("nlsql.files", "*");
    }

    /** The text without the secrets of any URL that it quotes. */
    public static String hideSecrets(String text) {
        return SECRET_IN_URL.matcher(text).replaceAll("***");
    }

    /** Returns the provider in a value of {@code nlsql.model}, in lower case. The built-in model's is {@link #LOCAL}. */
    public static String providerOf(String model) {
        return model.split(":", 2)[0].toLowerCase(Locale.ROOT);
    }

    public String url() {
        return url;
    }

    /** What people see, and what conversations are filed under: by default the URL with no login or parameters. */
    public String name() {
        return name;
    }

    public Database withName(String other) {
        return new Database(url, other, properties);
    }

    public Map<String, String> properties() {
        return properties;
    }

    /** Adds a property. The same key in the URL takes precedence over it. */
    public Database with(String key, String value) {
        return with(Map.of(key, value));
    }

    public Database with(Map<String, String> added) {
        Map<String, String> all = new HashMap<>(properties);
        all.putAll(added);
        return new Database(url, name, Map.copyOf(all));
    }

    /** Adds an option that takes precedence even over the URL's. */
    public Database withOverride(String key, String value) {
        return new Database(findUrlParameters(Pattern.quote(key)).replaceAll("$1$2="), name, properties)
                .with(key, value);
    }

    public Database withModel(String model) {
        return withOverride(MODEL, model);
    }

    /** Returns another database, with this one's options whose names after {@code nlsql.} match the pattern. */
    public Database withUrl(String otherUrl, String options) {
        String keys = "(?i)nlsql\\.(?:" + options + ")";
        // Values are percent-encoded after a ? and not after a ;, so each keeps its kind of separator.
        String parameters =
                findUrlParameters(keys).results().map(MatchResult::group).collect(Collectors.joining());
        Map<String, String> matching = new HashMap<>(properties);
        matching.keySet().removeIf(key -> !key.matches(keys));
        return fromUrl(otherUrl + parameters.replaceFirst("^&", "?")).with(matching);
    }

    /** Finds parameters, each with its separator as group 1 and its key as group 2. */
    private Matcher findUrlParameters(String keys) {
        String value = url.matches("(?is).*;\\s*nlsql\\..*") ? "[^;]*" : "[^&]*";
        return Pattern.compile("(?i)([?&;])\\s*(" + keys + ")=" + value).matcher(url);
    }

    /** The value that a connection would have for one of the driver's options, wherever it is set. */
    public Optional<String> option(String key) throws SQLException {
        // Not asked with this URL: DuckDB's driver opens, or creates, the database to list its own properties.
        return Arrays.stream(driver.getPropertyInfo(withUrl("jdbc:none:", "[\\w.]+").url, forDriver()))
                .filter(property -> property.name.equals(key))
                .findFirst()
                .map(property -> property.value)
                .filter(value -> !value.isBlank());
    }

    /** The folder that {@code nlsql.home} stands for. */
    public Path home() throws SQLException {
        String home = option("nlsql.home").orElse("~/.nlsql");
        return home.startsWith("~/") ? Path.of(System.getProperty("user.home"), home.substring(2)) : Path.of(home);
    }

    Connection connect() throws SQLException {
        return requireNonNull(driver.connect(url, forDriver()));
    }

    private Properties forDriver() {
        Properties copy = new Properties();
        copy.putAll(properties);
        return copy;
    }
}
