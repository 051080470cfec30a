package dev.nlsql.it.catalog;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.ReadOnlyRuns;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.TestPostgres;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Processes teach into one folder and one database at the same time, until they are killed. */
class TeachingProcessesIT {
    private static final TestPostgres WAREHOUSE = TestPostgres.create();

    /** A file of the catalog holds 100, so the race goes on while the next one is begun. */
    private static final int THERE_BEFORE = 90;

    private static final int LEAST_EACH = 12;

    @TempDir
    Path folder;

    /** Once its input ends, teaches into each store without end, and prints each question that is acknowledged. */
    static final class Teacher {
        private Teacher() {}

        public static void main(String[] arguments) throws SQLException, IOException {
            List<Thread> threads = new ArrayList<>();
            for (int store = 0; store < 2; store++) {
                Properties options = new Properties();
                options.setProperty("nlsql.catalog", arguments[2 + store]);
                Statement statement =
                        DriverManager.getConnection(arguments[0], options).createStatement();
                statement.execute("NLSQL CHECK 'SELECT 1'");
                String prefix = "store" + store + " " + arguments[1];
                threads.add(new Thread(() -> teach(statement, prefix)));
            }
            System.out.println("ready");
            System.in.readAllBytes();
            threads.forEach(Thread::start);
        }

        private static void teach(Statement statement, String prefix) {
            try {
                for (int i = 0; ; i++) {
                    statement.execute("NLSQL TEACH '" + prefix + " " + i + "' AS 'SELECT " + i + "'");
                    System.out.println(prefix + " " + i);
                }
            } catch (SQLException e) {
                System.out.println(e);
                System.exit(1);
            }
        }
    }

    @Test
    @Timeout(300)
    void nothingAcknowledgedIsLostAndTheNextWriterTakesOver() throws Exception {
        List<String> stores = List.of(
                folder.resolve("catalog").toString(), TestPostgres.create().url());
        furnish(stores);
        List<String> acknowledged = new ArrayList<>();
        List<Process> teachers = List.of(start("left", stores), start("right", stores));
        try {
            List<FutureTask<List<String>>> lessons = new ArrayList<>();
            for (Process teacher : teachers) {
                assertThat(teacher.inputReader().readLine()).isEqualTo("ready");
                lessons.add(new FutureTask<>(() -> runAndKill(teacher, 4L * teachers.indexOf(teacher))));
            }
            lessons.forEach(lesson -> new Thread(lesson).start());
            for (FutureTask<List<String>> lesson : lessons) {
                acknowledged.addAll(lesson.get());
            }
        } finally {
            teachers.forEach(Process::destroyForcibly);
        }

        assertThat(acknowledged).allMatch(line -> line.startsWith("store"));
        for (String store : stores) {
            List<String> expected = of(stores.indexOf(store), acknowledged);
            try (Connection connection = WAREHOUSE.nlsql(Map.of("nlsql.catalog", store))) {
                Results.table(connection, "NLSQL TEACH 'after' AS 'SELECT 1'");
                int least = THERE_BEFORE + expected.size() + 1;
                assertThat(ReadOnlyRuns.values(connection, "NLSQL SHOW VERIFIED"))
                        .containsAll(expected)
                        .contains("after")
                        .doesNotHaveDuplicates()
                        .hasSizeBetween(least, least + teachers.size());
            }
        }
        assertThat(folder.resolve("catalog/verified-2.yaml")).exists();
    }

    private void furnish(List<String> stores) throws IOException, SQLException {
        Path earlier = Files.writeString(
                folder.resolve("verified.yaml"),
                IntStream.range(0, THERE_BEFORE)
                        .mapToObj(i -> "  - question: earlier " + i + "\n    sql: SELECT 1\n")
                        .collect(joining("", "verified:\n", "")));
        for (String store : stores) {
            try (Connection connection =
                    WAREHOUSE.nlsql(Map.of("nlsql.catalog", store, "nlsql.files", folder.toString()))) {
                Results.table(connection, "NLSQL IMPORT '" + earlier + "'");
            }
        }
    }

    private Process start(String name, List<String> stores) throws IOException {
        return ClientProcess.command(
                        folder,
                        ClientProcess.WHOLE_CLASS_PATH,
                        Teacher.class.getName(),
                        WAREHOUSE.nlsqlUrl(),
                        name,
                        stores.get(0),
                        stores.get(1))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** The delay puts each kill at another moment of a write. */
    private static List<String> runAndKill(Process teacher, long delayMillis) throws IOException, InterruptedException {
        List<String> printed = new ArrayList<>();
        try (BufferedReader lines = teacher.inputReader()) {
            teacher.getOutputStream().close();
            while (Math.min(of(0, printed).size(), of(1, printed).size()) < LEAST_EACH) {
                String line = lines.readLine();
                assertThat(line).as("the line after %s", printed).isNotNull();
                printed.add(line);
            }
            Thread.sleep(delayMillis);
            // Through its handle, so that what it has printed can still be read.
            teacher.toHandle().destroyForcibly();
            lines.lines().forEach(printed::add);
        }
        teacher.waitFor();
        return printed;
    }

    private static List<String> of(int store, List<String> printed) {
        return printed.stream().filter(line -> line.startsWith("store" + store)).toList();
    }
}
