package dev.nlsql.example.internal.command;

import dev.nlsql.driver.NlsqlDriver;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.TypeConversionException;

/** A {@code jdbc:nlsql:} URL and the connection properties that the command adds to it. Immutable. */
final class Database {
    private static final Pattern PREFIX = Pattern.compile("(?i)jdbc:(nlsql:)?");

    private final Driver driver = new NlsqlDriver();
    private final String url;
    private final Properties properties;

    private Database(String url, Properties properties) {
        this.url = url;
        this.properties = properties;
    }

    /** Takes a JDBC URL with or without {@code nlsql:}. */
    static Database at(String url) {
        Matcher prefix = PREFIX.matcher(url);
        if (!prefix.lookingAt()) {
            throw new TypeConversionException(
                    "it must be a JDBC URL, such as 'jdbc:postgresql://localhost/shop?user=NAME'.");
        }
        return new Database("jdbc:nlsql:" + url.substring(prefix.end()), new Properties());
    }

    String url() {
        return url;
    }

    Map<String, String> properties() {
        return properties.stringPropertyNames().stream().collect(Collectors.toMap(key -> key, properties::getProperty));
    }

    /** With one more property. The same key in the URL wins over it. */
    Database with(String key, String value) {
        Properties more = new Properties();
        more.putAll(properties);
        more.setProperty(key, value);
        return new Database(url, more);
    }

    /** The value that a connection would have for an option, wherever it is set. */
    Optional<String> option(String key) throws SQLException {
        return Arrays.stream(driver.getPropertyInfo(url, properties))
                .filter(property -> property.name.equals(key))
                .findFirst()
                .map(property -> property.value)
                .filter(value -> !value.isBlank());
    }

    Connection connect() throws SQLException {
        return Objects.requireNonNull(driver.connect(url, properties));
    }
}
