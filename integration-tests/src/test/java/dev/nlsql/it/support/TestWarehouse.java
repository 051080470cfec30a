package dev.nlsql.it.support;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Each kind of warehouse that the shared suite runs on. Those with a server are skipped unless it is asked for.
 * {@code IT_WAREHOUSES}, as in {@code mysql,trino}, skips all but those.
 */
public enum TestWarehouse {
    POSTGRESQL,
    SQLITE,
    DUCKDB,
    MARIADB,
    MYSQL,
    TRINO,
    SPARK,
    /** Stands for any database without a dialect. */
    H2;

    private static final List<String> SHOP = List.of(
            "CREATE TABLE stores (id integer, city varchar(40), opened date)",
            "CREATE TABLE sales (id integer, store_id integer, amount decimal(10, 2), sold date)",
            "CREATE TABLE staff (id integer, name varchar(40), salary integer)",
            "CREATE TABLE secrets (id integer, token varchar(40))",
            "INSERT INTO stores VALUES (1, 'Lisbon', DATE '2020-01-31'), (2, 'Porto', DATE '2021-06-01'),"
                    + " (3, 'São Paulo', NULL)",
            "INSERT INTO sales VALUES (1, 1, 10.50, DATE '2025-01-01'), (2, 1, 20.00, DATE '2025-02-01'),"
                    + " (3, 2, 5.25, DATE '2025-02-02'), (4, 3, 40.00, DATE '2024-12-31'), (5, 3, 1.00, NULL)",
            "INSERT INTO staff VALUES (1, 'Ana', 987654)",
            "INSERT INTO secrets VALUES (1, 'hunter2')");

    /** What the suite keeps out of the shop's scope. */
    public static final Map<String, String> SCOPE = Map.of("nlsql.exclude", "secrets,*.staff.salary");

    private static final Map<TestWarehouse, Database> SHOPS = new EnumMap<>(TestWarehouse.class);

    /** A vendor's URL, and a login that can do anything there. */
    public record Database(String url, Map<String, String> login) {
        public Connection plain() throws SQLException {
            return open(url, login);
        }

        @SafeVarargs
        public final Connection nlsql(Map<String, String>... options) throws SQLException {
            Map<String, String> all = new HashMap<>(login);
            for (Map<String, String> some : options) {
                all.putAll(some);
            }
            return open(nlsqlUrl(), all);
        }

        public String nlsqlUrl() {
            return "jdbc:nlsql:" + url.substring("jdbc:".length());
        }

        public void execute(String... statements) throws SQLException {
            try (Connection connection = plain()) {
                for (String sql : statements) {
                    ReadOnlyRuns.execute(connection, url.startsWith("jdbc:hive2:") ? SparkServer.adapt(sql) : sql);
                }
            }
        }

        private static Connection open(String url, Map<String, String> settings) throws SQLException {
            Properties properties = new Properties();
            properties.putAll(settings);
            return DriverManager.getConnection(url, properties);
        }
    }

    /** A shop that no test changes. */
    public Database shop() throws SQLException {
        if (!SHOPS.containsKey(this)) {
            SHOPS.put(this, newShop());
        }
        return SHOPS.get(this);
    }

    public Database newShop() throws SQLException {
        Database database = empty();
        database.execute(SHOP.stream()
                .map(sql -> this == SQLITE ? sql.replace("DATE '", "'") : sql)
                .map(sql -> this == TRINO ? sql : sql.replace("(id integer", "(id integer PRIMARY KEY"))
                .map(sql -> this == TRINO
                        ? sql
                        : sql.replace("sold date", "sold date, FOREIGN KEY (store_id) REFERENCES stores (id)"))
                .toArray(String[]::new));
        return database;
    }

    public boolean hasKeys() {
        return this != TRINO && this != SPARK;
    }

    /** MariaDB and MySQL. */
    public boolean speaksMySql() {
        return this == MARIADB || this == MYSQL;
    }

    /** The server of one that {@link #speaksMySql}. */
    public MariaDbServer server() {
        assumeChosen();
        return this == MYSQL ? MariaDbServer.mySql() : MariaDbServer.get();
    }

    private void assumeChosen() {
        String chosen = ServerFolder.setting("warehouses").orElse(name()).toUpperCase(Locale.ROOT);
        assumeTrue(Stream.of(chosen.split(",")).map(TestWarehouse::valueOf).anyMatch(this::equals), "IT_WAREHOUSES");
    }

    public Database empty() throws SQLException {
        assumeChosen();
        // Letters that spell nothing, since the verify step reads a number or a word in a schema's name.
        String name =
                new Random().ints(12, 'g', 'l').mapToObj(Character::toString).collect(joining());
        return switch (this) {
            case POSTGRESQL -> {
                TestPostgres postgres = TestPostgres.create();
                yield new Database(
                        postgres.address(), Map.of("user", postgres.user(), "password", postgres.password()));
            }
            case SQLITE, DUCKDB, H2 -> {
                Path folder = Project.HOME.resolveSibling("warehouses").toAbsolutePath();
                folder.toFile().mkdirs();
                String url = "jdbc:" + name().toLowerCase(Locale.ROOT) + ":" + folder.resolve(name + ".db");
                // Without these, the two would compute a whole result before giving its first row.
                yield new Database(
                        this == H2 ? url + ";LAZY_QUERY_EXECUTION=1" : url,
                        this == DUCKDB ? Map.of("jdbc_stream_results", "true", "memory_limit", "1GB") : Map.of());
            }
            case MARIADB, MYSQL -> onMariaDb(name);
            case SPARK -> new Database(SparkServer.get().createSchema(name), Map.of("user", "admin"));
            case TRINO -> {
                TrinoServer.get().createMemoryCatalog(name);
                yield new Database(TrinoServer.get().address(name + "/default"), Map.of("user", "admin"));
            }
        };
    }

    private Database onMariaDb(String name) throws SQLException {
        try (Connection root = server().asRoot("")) {
            ReadOnlyRuns.execute(root, """
                    CREATE DATABASE %1$s; CREATE USER %1$s IDENTIFIED BY 'pw-%1$s';
                    GRANT ALL ON %1$s.* TO %1$s""".formatted(name));
        }
        return new Database(
                server().address(name().toLowerCase(Locale.ROOT), name),
                Map.of("user", name, "password", "pw-" + name, "allowPublicKeyRetrieval", "true"));
    }

    /** A query that would take days, over nothing but the shop. */
    public static String endless() {
        return IntStream.range(0, 18)
                .mapToObj(i -> "sales s" + i)
                .collect(joining(
                        " CROSS JOIN ",
                        "SELECT max("
                                + IntStream.range(0, 18)
                                        .mapToObj(i -> "s" + i + ".id")
                                        .collect(joining(" + ")) + ") FROM ",
                        ""));
    }
}
