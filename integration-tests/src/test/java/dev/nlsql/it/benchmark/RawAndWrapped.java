package dev.nlsql.it.benchmark;

import com.p6spy.engine.spy.P6DataSource;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.postgresql.PGConnection;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.sqlite.SQLiteConnection;

/**
 * The JMH half of {@link OverheadBenchmark}. A machine's speed drifts by more than the difference that is sought, so
 * three twins take turns by the iteration, in one JVM and on one physical connection: the vendor's driver, nlsql, and a
 * third to compare with. That is p6spy on SQLite, and on PostgreSQL the vendor's driver again, which shows the noise.
 */
@State(Scope.Thread)
public class RawAndWrapped {
    static final int VENDOR = 0;
    static final int NLSQL = 1;
    static final int THIRD = 2;

    /** Six rounds, so that each twin runs in each place equally often. */
    static final List<Integer> TURNS = List.of(0, 1, 2, 0, 2, 1, 2, 1, 0, 1, 2, 0, 2, 0, 1, 1, 0, 2);

    static final String ITEMS = """
            CREATE TABLE items (id integer PRIMARY KEY, name text, price double precision);
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
            INSERT INTO items SELECT i, 'item ' || i, i * 0.25 FROM n""".formatted(Workload.ROWS);

    private static final Duration QUESTION_WARM_UP = Duration.ofSeconds(24);

    @Param("jdbc:nlsql:sqlite::memory:")
    public String url;

    @Param({"point", "scan", "batch"})
    public String work;

    private boolean sqlite;
    private Connection nlsql;
    private Connection vendor;
    private List<Callable<?>> twins;
    private Callable<?> current;
    private int iteration;

    @Setup(Level.Trial)
    public void connect() throws Exception {
        nlsql = DriverManager.getConnection(url);
        sqlite = nlsql.isWrapperFor(SQLiteConnection.class);
        vendor = sqlite ? nlsql.unwrap(SQLiteConnection.class) : (Connection) nlsql.unwrap(PGConnection.class);
        if (sqlite) {
            execute(ITEMS);
        }
        if (work.equals("batch")) {
            execute("CREATE TEMPORARY TABLE sink (id integer, name text, price double precision)");
        }
        Connection third =
                sqlite ? new P6DataSource(new SingleConnectionDataSource(vendor, false)).getConnection() : vendor;
        String direct = switch (work) {
            case "ask" -> Workload.ANSWER;
            case "template" -> "literal";
            case "card" -> "literal card";
            default -> work;
        };
        twins = List.of(
                ownCopy(vendor, direct),
                ownCopy(nlsql, work.equals("ask") ? "ASK 'item 42'" : work),
                ownCopy(third, direct));
        Object expected = twins.get(VENDOR).call();
        if (!expected.equals(twins.get(NLSQL).call())
                || !expected.equals(twins.get(THIRD).call())) {
            throw new IllegalStateException("The twins give different results.");
        }
        // A question runs much more code than its twins, and takes some 15,000 calls to reach its speed.
        long end = System.nanoTime() + QUESTION_WARM_UP.toNanos();
        while (!direct.equals(work) && System.nanoTime() < end) {
            twins.get(NLSQL).call();
        }
    }

    /** With a class each, the JIT sees one kind of connection at each call, as it does in an application. */
    private static Callable<?> ownCopy(Connection connection, String work) throws Exception {
        try (InputStream bytes = Workload.class.getResourceAsStream("Workload.class")) {
            return (Callable<?>) MethodHandles.lookup()
                    .defineHiddenClass(bytes.readAllBytes(), true)
                    .lookupClass()
                    .getDeclaredConstructor(Connection.class, String.class)
                    .newInstance(connection, work);
        }
    }

    @Setup(Level.Iteration)
    public void takeTurns() throws SQLException {
        current = twins.get(TURNS.get(iteration++ % TURNS.size()));
        if (work.equals("batch")) {
            execute(sqlite ? "DELETE FROM sink" : "TRUNCATE sink");
        }
    }

    @Benchmark
    public Object run() throws Exception {
        return current.call();
    }

    @TearDown(Level.Trial)
    public void close() throws SQLException {
        nlsql.close();
    }

    private void execute(String script) throws SQLException {
        try (Statement statement = vendor.createStatement()) {
            statement.executeUpdate(script);
        }
    }
}
