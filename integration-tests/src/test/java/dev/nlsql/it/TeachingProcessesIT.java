package dev.nlsql.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Several processes teach into one store, a folder or a database, through the packaged driver. */
class TeachingProcessesIT {
    private static final TestPostgres WAREHOUSE = TestPostgres.create();

    @TempDir
    Path folder;

    /** Once its input ends, teaches so many questions, and prints each once it is acknowledged. */
    static final class Teacher {
        private Teacher() {}

        public static void main(String[] arguments) throws SQLException, IOException {
            Properties options = new Properties();
            options.setProperty("nlsql.catalog", arguments[1]);
            try (Connection connection = DriverManager.getConnection(arguments[0], options);
                    Statement statement = connection.createStatement()) {

                System.out.println("ready");
                System.in.readAllBytes();
                for (int i = 0; i < Integer.parseInt(arguments[3]); i++) {
                    statement.execute("NLSQL TEACH '" + arguments[2] + " " + i + "' AS 'SELECT " + i + "'");
                    System.out.println(arguments[2] + " " + i);
                }
            }
        }
    }

    /** They start together, and write enough to fill two files of the catalog and begin a third. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void twoProcessesLoseNothing(boolean inDatabase) throws Exception {
        String store = store(inDatabase);
        List<Process> teachers = List.of(ready(store, "left", 105), ready(store, "right", 105));
        try {
            for (Process teacher : teachers) {
                assertThat(teacher.inputReader().readLine()).isEqualTo("ready");
            }
            for (Process teacher : teachers) {
                teacher.getOutputStream().close();
            }
            for (Process teacher : teachers) {
                assertThat(teacher.waitFor(5, TimeUnit.MINUTES)).isTrue();
                assertThat(teacher.exitValue()).isZero();
            }
        } finally {
            teachers.forEach(Process::destroyForcibly);
        }
        assertThat(verified(store)).hasSize(210).doesNotHaveDuplicates().contains("left 104", "right 0");
    }

    /** Each is killed at another moment of a write, and the next takes over the lock and whatever was left. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aKilledProcessLosesNothingThatItAcknowledged(boolean inDatabase) throws Exception {
        String store = store(inDatabase);
        List<String> acknowledged = new ArrayList<>();
        List<Process> teachers = new ArrayList<>();
        try {
            for (int round = 0; round < 3; round++) {
                teachers.add(ready(store, "round" + round, 100_000));
            }
            for (Process teacher : teachers) {
                try (BufferedReader printed = teacher.inputReader()) {
                    assertThat(printed.readLine()).isEqualTo("ready");
                    teacher.getOutputStream().close();
                    for (int i = 0; i < 5; i++) {
                        acknowledged.add(printed.readLine());
                    }
                    Thread.sleep(4L * teachers.indexOf(teacher));
                    // Through its handle, so that what it has printed can still be read.
                    teacher.toHandle().destroyForcibly();
                    printed.lines().forEach(acknowledged::add);
                }
                teacher.waitFor();
            }
        } finally {
            teachers.forEach(Process::destroyForcibly);
        }
        assertThat(verified(store)).containsAll(acknowledged);
    }

    private String store(boolean inDatabase) {
        return inDatabase
                ? TestPostgres.create().url()
                : folder.resolve("catalog").toString();
    }

    private Process ready(String store, String prefix, int questions) throws IOException {
        List<String> classPath = List.of(System.getProperty("java.class.path"));
        return ClientProcess.command(
                        folder, classPath, Teacher.class.getName(), WAREHOUSE.nlsqlUrl(), store, prefix, "" + questions)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static List<String> verified(String store) throws SQLException {
        try (Connection connection = WAREHOUSE.nlsql(Map.of("nlsql.catalog", store))) {
            return Warehouses.values(connection, "NLSQL SHOW VERIFIED");
        }
    }
}
