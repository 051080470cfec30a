package dev.nlsql.it.benchmark;

import static java.util.stream.Collectors.joining;

import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a user waits for on a usual warehouse and on one ten times its size, each time in a new JVM, with a model that
 * answers at once.
 */
class ScaleBenchmark {
    private static final List<String> WORDS = List.of(
            ("order customer product invoice payment shipment account region store employee campaign ticket device"
                            + " session contract asset vendor claim policy event refund lead budget route lease")
                    .split(" "));
    private static final List<String> TYPES = List.of("text", "int", "date", "numeric(10, 2)");
    private static final int QUESTIONS = 120;

    @Test
    void measure(@TempDir Path folders) throws Exception {
        for (int times : List.of(1, 10)) {
            TestPostgres database = warehouse(500 * times, 100_000 * times);
            Path folder = folders.resolve("times" + times);
            for (String start : List.of("first start", "restart")) {
                String events = String.valueOf(start.equals("restart") ? 0 : 10_000 * times);
                System.out.printf("%d times the usual, %s:%n%s", times, start, run(database, folder, times, events));
            }
        }
    }

    /** Only the first question on the large warehouse, several times over, since one start says little. */
    @Test
    void restart(@TempDir Path folder) throws Exception {
        TestPostgres database = warehouse(5_000, 1_000_000);
        System.out.print("first start:\n" + run(database, folder, 10, "refresh"));
        for (int i = 0; i < 5; i++) {
            System.out.print("restart:" + run(database, folder, 10, "ask"));
        }
    }

    private static String run(TestPostgres database, Path folder, int times, String task) throws Exception {
        Path catalog = Files.createDirectories(folder.resolve("catalog"));
        Files.writeString(catalog.resolve("verified.yaml"), verified(100 * times));
        List<String> classPath = Stream.of(
                        Project.DRIVER_JAR,
                        Project.locationOf(Client.class),
                        Project.locationOf(org.postgresql.Driver.class))
                .map(Path::toString)
                .toList();
        try (ScriptedModel model = new ScriptedModel().reply("SELECT count(*) FROM t0")) {
            return ClientProcess.java(
                            folder,
                            classPath,
                            "-XX:TieredStopAtLevel=4",
                            "-Dnlsql.catalog=" + catalog,
                            "-Dnlsql.history=" + 10_000 * times,
                            Client.class.getName(),
                            database.nlsqlUrl() + "&" + model.urlOptions(),
                            task)
                    .out();
        }
    }

    private static String verified(int count) {
        Random random = new Random(3);
        return IntStream.range(0, count)
                .mapToObj(i -> "  - question: %s %s report %d\n    sql: SELECT count(*) + %d FROM t0\n"
                        .formatted(i == 0 ? "the" : word(random), i == 0 ? "first" : word(random), i, i))
                .collect(joining("", "verified:\n", ""));
    }

    /** Fifteen columns to a table, and a foreign key to an earlier one. Twenty more tables hold the values. */
    private static TestPostgres warehouse(int tables, int values) {
        Random random = new Random(1);
        TestPostgres database = TestPostgres.create("CREATE TABLE t0 (id int PRIMARY KEY)");
        String[] names = new String[tables];
        names[0] = "t0";
        StringBuilder script = new StringBuilder();
        for (int i = 1; i < tables; i++) {
            names[i] = word(random) + "_" + word(random) + "_" + i;
            String columns = IntStream.range(0, 13)
                    .mapToObj(k -> word(random) + "_" + k + " " + TYPES.get(random.nextInt(TYPES.size())))
                    .collect(joining(", "));
            script.append("CREATE TABLE %s (id int PRIMARY KEY, parent_id int REFERENCES %s, %s);"
                    .formatted(names[i], names[random.nextInt(i)], columns));
            if (i % 100 == 99) {
                database.execute(script.toString());
                script.setLength(0);
            }
        }
        for (int i = 0; i < 20; i++) {
            database.execute("""
                    CREATE TABLE brands_%1$d AS
                    SELECT initcap(translate(((%1$d * %2$d + n) * 7919::bigint)::text, '0123456789', 'aeioulmnrs')) AS brand
                    FROM generate_series(1, %2$d) n""".formatted(i, values / 20));
        }
        database.execute("VACUUM ANALYZE");
        return database;
    }

    private static String word(Random random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    /** The user's program. It takes the URL, then how many events to add to the history, or the step to stop after. */
    static final class Client {
        public static void main(String[] arguments) throws SQLException {
            long start = System.nanoTime();
            try (Connection connection = DriverManager.getConnection(arguments[0]);
                    Statement statement = connection.createStatement()) {
                String question = "ASK 'the refunds of each customer account'";
                statement.execute(question);
                report("first question", millisSince(start));
                if (arguments[1].equals("ask")) {
                    return;
                }
                report("refresh", time(statement, "NLSQL REFRESH"));
                if (arguments[1].equals("refresh")) {
                    return;
                }
                for (int i = Integer.parseInt(arguments[1]); i > 0; i--) {
                    statement.execute(question);
                }
                Random random = new Random(2);
                Supplier<String> prompt = () -> "NLSQL SHOW PROMPT 'the %s of each %s by %s for Sumel'"
                        .formatted(word(random), word(random), word(random));
                report("prompt", median(statement, "SELECT 1", prompt));
                report("prompt after a commit", median(statement, "SELECT txid_current()", prompt));
                report("repeated question", median(statement, "SELECT 1", () -> question));
                report("verified question", median(statement, "SELECT 1", () -> "ASK 'the first report 0'"));
                report("teaching", time(statement, "NLSQL TEACH 'one more' AS 'SELECT 1'"));
                report("question after teaching", time(statement, question));
                statement.execute("NLSQL FORGET 'one more'");
                statement.execute("COMMENT ON COLUMN brands_0.brand IS '" + start + "'");
                report("question after a change of structure", time(statement, question));
                statement.execute("COMMENT ON COLUMN brands_0.brand IS NULL");
                report("history", time(statement, "NLSQL SHOW HISTORY"));
                report("statistics", time(statement, "NLSQL SHOW STATS"));
                System.gc();
                Runtime runtime = Runtime.getRuntime();
                System.out.printf("  heap: %d MB%n", (runtime.totalMemory() - runtime.freeMemory()) >> 20);
            }
        }

        /** Over the later half, with {@code between} run before each. */
        private static double median(Statement statement, String between, Supplier<String> sql) throws SQLException {
            double[] times = new double[QUESTIONS];
            for (int i = 0; i < times.length; i++) {
                statement.execute(between);
                times[i] = time(statement, sql.get());
            }
            Arrays.sort(times, QUESTIONS / 2, QUESTIONS);
            return times[QUESTIONS * 3 / 4];
        }

        private static double time(Statement statement, String sql) throws SQLException {
            long start = System.nanoTime();
            statement.execute(sql);
            return millisSince(start);
        }

        private static double millisSince(long start) {
            return (System.nanoTime() - start) / 1e6;
        }

        private static void report(String what, double millis) {
            System.out.printf("  %s: %.1f ms%n", what, millis);
        }
    }
}
