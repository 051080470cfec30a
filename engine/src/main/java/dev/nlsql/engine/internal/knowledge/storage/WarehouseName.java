package dev.nlsql.engine.internal.knowledge.storage;

import dev.nlsql.catalog.internal.io.FileNames;
import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.io.StoreUrl;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.WarehouseType;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Names a warehouse by where it is, whoever logs in and from whichever machine. A vendor's defaults are filled in, so
 * that each spelling of a URL gives the same name.
 */
record WarehouseName(WarehouseLogin login) {
    /** MariaDB's driver takes a mode, such as {@code sequential}, after its name. */
    private static final Pattern SERVER =
            Pattern.compile("(?s)jdbc:\\w+:(?:(?:[\\w-]+:)?//(?<hosts>[^/]*)/?)?(?<database>.*)");

    /** {@code prefix} is what stands before the hosts in the name. For the rest, see {@link #file} and {@link #schema}. */
    private record Location(
            String name, String prefix, @Nullable String file, String schema) {}

    /** Returns a name that holds no secret, and that a file can have. */
    static String of(WarehouseLogin login) {
        return FileNames.sanitize(
                login.isPrivate()
                        ? "memory-" + login.instance()
                        : new WarehouseName(login).locate().name());
    }

    /** Returns the other names of a server on this machine, which has three addresses. */
    static List<String> aliases(WarehouseLogin login) {
        Location location = new WarehouseName(login).locate();
        Matcher host = Pattern.compile(
                        "(?<=^" + location.prefix() + ")(localhost|127\\.0\\.0\\.1|\\[-1])(?=-\\d+(-|$))")
                .matcher(location.name());
        return login.isPrivate() || !host.find()
                ? List.of()
                : Stream.of("localhost", "127.0.0.1", "[-1]")
                        .map(other -> FileNames.sanitize(host.replaceFirst(other)))
                        .filter(name -> !name.equals(of(login)))
                        .toList();
    }

    /** Returns the path of an embedded database. */
    static Optional<String> file(WarehouseLogin login) {
        return Optional.ofNullable(new WarehouseName(login).locate().file());
    }

    /** Returns the schema that is part of the name, on a warehouse where a session can switch; otherwise empty. */
    static String schema(WarehouseLogin login) {
        return new WarehouseName(login).locate().schema();
    }

    private Location locate() {
        String url = new StoreUrl(login.url()).toString();
        Matcher server = SERVER.matcher(url);
        boolean matches = server.matches();
        String hosts = matches ? Objects.toString(server.group("hosts"), "").toLowerCase(Locale.ROOT) : "";
        String database = matches ? server.group("database").replaceFirst("/$", "") : "";
        return switch (WarehouseType.forUrl(login.url())) {
            case SQLITE -> embedded("sqlite");
            case DUCKDB -> embedded("duckdb");
            case POSTGRESQL, POSTGRESQL_COMPATIBLE -> {
                String cluster = withPorts(
                        or(hosts, parameter("PGHOST")), parameter("PGPORT").orElse("5432"));
                yield new Location(dashed(cluster + ":" + or(database, parameter("PGDBNAME", "user"))), "", null, "");
            }
            case MARIADB -> {
                String schema = or(database, parameter("database", "dbname"));
                yield new Location(
                        dashed("mariadb:" + withPorts(hosts, "3306") + ":" + schema), "mariadb-", null, schema);
            }
            case TRINO -> {
                String port = parameter("SSL").filter("true"::equalsIgnoreCase).isPresent() ? "443" : "80";
                String schema = database.replace('/', '.');
                yield new Location(dashed("trino:" + withPorts(hosts, port) + ":" + schema), "trino-", null, schema);
            }
            case SPARK, SNOWFLAKE, BIGQUERY, SQLSERVER, REDSHIFT, OTHER -> {
                String suffix = parameter("databaseName", "database", "db")
                        .map(":"::concat)
                        .orElse("");
                yield new Location(dashed(url.replaceFirst("jdbc:", "") + suffix), "", null, "");
            }
        };
    }

    private Location embedded(String vendor) {
        String path = login.url().replaceFirst("(?s)jdbc:\\w+:([^?;]*).*", "$1");
        return new Location(vendor + "-" + path.replaceFirst("(?s).*[/\\\\]", "") + "-" + digest(path), "", path, "");
    }

    /** The servers of a cluster, in whichever order a URL lists them. */
    private static String withPorts(String hosts, String port) {
        return Stream.of(or(hosts, Optional.of("localhost")).split(",", -1))
                .map(host -> host.matches(".*:\\d+") ? host : host + ":" + port)
                .sorted()
                .collect(Collectors.joining(":"));
    }

    private static String or(String given, Optional<String> otherwise) {
        return given.isEmpty() ? otherwise.orElse("") : given;
    }

    /** The first of these that the URL or the properties set. */
    private Optional<String> parameter(String... names) {
        return Stream.of(names)
                .map(name -> {
                    Matcher inUrl =
                            Pattern.compile("(?i)[?&;]" + name + "=([^&;]+)").matcher(login.url());
                    return inUrl.find() ? inUrl.group(1) : login.properties().getProperty(name);
                })
                .filter(Objects::nonNull)
                .findFirst();
    }

    private static String dashed(String name) {
        return name.replaceAll("[:/]+$", "").replaceAll("[:/]+", "-");
    }

    static String digest(String text) {
        return Sha256.hex(text).substring(0, 12);
    }
}
