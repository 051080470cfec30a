package dev.nlsql.it.support;

import dev.nlsql.example.internal.postgres.EmbeddedPostgres;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A database of a test class's own, on a server that starts at first use and ends with the JVM. Roles belong to the
 * server, so give yours names that no other class uses.
 *
 * <pre>{@code
 * static final TestPostgres DB = TestPostgres.create("CREATE TABLE t (n int); INSERT INTO t VALUES (1)");
 *
 * try (Connection connection = DB.nlsql(model.options(), Map.of("nlsql.repairs", "0"))) { ... }
 * }</pre>
 */
public final class TestPostgres {
    private static final EmbeddedPostgres SERVER = startServer();
    private static final AtomicInteger DATABASES = new AtomicInteger();

    private final String name;

    private TestPostgres(String name) {
        this.name = name;
    }

    /** Creates a database and runs the scripts in it. */
    public static TestPostgres create(String... scripts) {
        TestPostgres database = new TestPostgres("test_" + DATABASES.incrementAndGet());
        new TestPostgres("postgres").execute("CREATE DATABASE " + database.name);
        for (String script : scripts) {
            database.execute(script);
        }
        return database;
    }

    public String name() {
        return name;
    }

    public String user() {
        return EmbeddedPostgres.SUPERUSER;
    }

    public String password() {
        return SERVER.password();
    }

    /** The vendor's URL without credentials or any other parameter. */
    public String address() {
        return SERVER.address(name);
    }

    /** The vendor's URL with the superuser's credentials; further parameters follow an {@code &}. */
    public String url() {
        return SERVER.url(name);
    }

    /** The same, through nlsql. */
    public String nlsqlUrl() {
        return throughNlsql(url());
    }

    /** A connection of the vendor's driver, as the superuser unless the properties hold a user and password. */
    @SafeVarargs
    public final Connection plain(Map<String, String>... properties) throws SQLException {
        Properties all = credentials();
        for (Map<String, String> some : properties) {
            all.putAll(some);
        }
        return DriverManager.getConnection(address(), all);
    }

    /** The same, through nlsql. Later properties win. */
    @SafeVarargs
    public final Connection nlsql(Map<String, String>... properties) throws SQLException {
        Properties all = credentials();
        for (Map<String, String> some : properties) {
            all.putAll(some);
        }
        return DriverManager.getConnection(throughNlsql(address()), all);
    }

    /** Runs a script on a plain connection of its own. */
    public void execute(String script) {
        try (Connection connection = plain();
                Statement statement = connection.createStatement()) {
            statement.execute(script);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first column of a query's rows as text, read on a plain connection of its own. */
    public List<String> column(String query) {
        try (Connection connection = plain();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Properties credentials() {
        Properties properties = new Properties();
        properties.setProperty("user", user());
        properties.setProperty("password", password());
        return properties;
    }

    private static String throughNlsql(String url) {
        return "jdbc:nlsql:" + url.substring("jdbc:".length());
    }

    private static EmbeddedPostgres startServer() {
        try {
            EmbeddedPostgres server = EmbeddedPostgres.start();
            try (Connection connection = DriverManager.getConnection(server.url("postgres"));
                    Statement statement = connection.createStatement()) {
                // The tests log in thousands of times, and by default each login hashes its password 4,096 times.
                statement.execute("ALTER SYSTEM SET scram_iterations = 1");
                // It would visit each of the tests' many databases every minute, and no test may count on its timing.
                statement.execute("ALTER SYSTEM SET autovacuum = off");
                statement.execute("ALTER SYSTEM SET full_page_writes = off");
                statement.execute("SELECT pg_reload_conf(); SET scram_iterations = 1");
                statement.execute("ALTER ROLE CURRENT_USER PASSWORD " + statement.enquoteLiteral(server.password()));
            }
            return server;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
