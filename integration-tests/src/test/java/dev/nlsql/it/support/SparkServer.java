package dev.nlsql.it.support;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Spark Thrift server on loopback, with Hive's driver. Both come from the folder {@code pyspark} that
 * {@code -Dit.spark_home} or {@code IT_SPARK_HOME} names. The server starts at first use and ends with the JVM, unless
 * {@code -Dit.spark=PORT} or {@code IT_SPARK} names one that {@code src/spark/thrift-server} already runs.
 */
public record SparkServer(int port) {
    private static final Pattern CONSTRAINTS = Pattern.compile(
            "(, (PRIMARY KEY|FOREIGN KEY|UNIQUE) \\(.*?\\))| PRIMARY KEY| UNIQUE| REFERENCES \\w+ \\(.*?\\)|( NOT)? NULL");

    private static SparkServer shared;

    public static synchronized SparkServer get() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    private static Path jars() {
        return Path.of(
                ServerFolder.setting("spark_home")
                        .orElseThrow(() -> new IllegalStateException(
                                "Set IT_SPARK_HOME to the folder that pip makes of pyspark, as .ci/run does.")),
                "jars");
    }

    /** Spark has no constraints, no type for JSON, no "with time zone", and until 4.1 no doubled quote. */
    static String adapt(String sql) {
        return sql.matches("(?s)\\s*CREATE TABLE \\w+ \\(.*")
                ? CONSTRAINTS
                        .matcher(sql)
                        .replaceAll("")
                        .replace(" with time zone", "")
                        .replace(" json", " string")
                : sql.replaceAll("(?<=\\w)''(?=\\w)", "\\\\'");
    }

    /** Returns the URL of a new schema. */
    String createSchema(String name) throws SQLException {
        try (Connection admin = asAdmin()) {
            ReadOnlyRuns.execute(admin, "CREATE SCHEMA " + name);
        }
        return address(name);
    }

    /** The schema that a URL names. */
    public static String schema(String url) {
        return url.replaceFirst("jdbc:hive2://[^/]*/(\\w+).*", "$1");
    }

    private String address(String schema) {
        return "jdbc:hive2://127.0.0.1:" + port + "/" + schema;
    }

    private Connection asAdmin() throws SQLException {
        return DriverManager.getConnection(address("default"), "admin", "");
    }

    private boolean answers() throws SQLException {
        try (Connection admin = asAdmin()) {
            return !admin.isClosed();
        }
    }

    private static SparkServer start() {
        ServerFolder.requireWanted("Spark");
        try {
            registerDriver();
            Optional<Integer> running = ServerFolder.setting("spark").map(Integer::valueOf);
            if (running.isPresent()) {
                return new SparkServer(running.get());
            }
            SparkServer server = new SparkServer(ServerFolder.freePort());
            ServerFolder folder = new ServerFolder("spark");
            folder.start(List.of(
                    Project.ROOT
                            .resolve("integration-tests/src/spark/thrift-server")
                            .toAbsolutePath()
                            .toString(),
                    jars().toAbsolutePath().getParent().toString(),
                    Integer.toString(server.port)));
            ServerFolder.await(server::answers, folder);
            return server;
        } catch (IOException | InterruptedException | ReflectiveOperationException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Spark's libraries, in a class loader of their own. */
    public static URLClassLoader newLoader() throws IOException {
        List<URL> urls = new ArrayList<>();
        try (Stream<Path> jars = Files.list(jars())) {
            for (Path jar : jars.sorted().toList()) {
                urls.add(jar.toUri().toURL());
            }
        }
        return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }

    /** {@link DriverManager} lends a driver only to those who see its class, so a proxy of ours stands in for it. */
    private static void registerDriver() throws IOException, ReflectiveOperationException, SQLException {
        ClassLoader loader = newLoader();
        Object hive = loader.loadClass("org.apache.hive.jdbc.HiveDriver")
                .getConstructor()
                .newInstance();
        DriverManager.registerDriver(around(Driver.class, hive, (method, arguments, call) -> {
            ClassLoader context = Thread.currentThread().getContextClassLoader();
            Thread.currentThread().setContextClassLoader(loader);
            try {
                Object result = call.call();
                return result instanceof Connection opened
                        ? listingOnly(schema((String) arguments[0]), opened)
                        : result;
            } finally {
                Thread.currentThread().setContextClassLoader(context);
            }
        }));
    }

    /** Spark has no grants to keep the tests apart, so a connection lists only the schemas whose names hold its own. */
    private static Connection listingOnly(String schema, Connection connection) {
        Interceptor narrowing = (method, arguments, call) -> {
            if (method.matches("getTables|getColumns")) {
                arguments[1] = "%" + schema + "%";
            }
            return call.call();
        };
        return around(
                Connection.class,
                connection,
                (method, arguments, call) -> method.equals("getMetaData")
                        ? around(DatabaseMetaData.class, call.call(), narrowing)
                        : call.call());
    }

    private interface Interceptor {
        Object intercept(String method, Object[] arguments, Callable<Object> call) throws Exception;
    }

    @SuppressWarnings("ReferenceEquality")
    private static <T> T around(Class<T> type, Object target, Interceptor interceptor) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getName().equals("equals")) {
                return proxy == arguments[0];
            }
            try {
                return interceptor.intercept(method.getName(), arguments, () -> method.invoke(target, arguments));
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        };
        return type.cast(Proxy.newProxyInstance(SparkServer.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
