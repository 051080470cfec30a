package dev.nlsql.it.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.JDBC;

/** The limits on statements, SQL and replies, in a JVM with 64 MB of heap and on a thread with 512 KB of stack. */
class LimitsIT {
    @Test
    void whatIsWithinALimitWorksAndWhatIsPastItIsRefused(@TempDir Path folder) throws Exception {
        List<String> classPath = Stream.of(
                        Project.DRIVER_JAR, Project.locationOf(JDBC.class), Project.locationOf(LimitsClient.class))
                .map(Path::toString)
                .toList();

        ClientProcess client;
        try (ScriptedModel model = new ScriptedModel()) {
            model.reply(
                    "Well. ".repeat(166_000) + "\n```sql\nSELECT 4\n```",
                    "x".repeat(1_000_001),
                    "x".repeat(20_000_000),
                    "SELECT 1" + ",1".repeat(490_000),
                    "SELECT " + "(".repeat(40_000) + "2" + ")".repeat(40_000),
                    "```sql\nSELECT 1\n```\n".repeat(50_000));
            client = ClientProcess.java(
                    folder,
                    classPath,
                    "-Xmx64m",
                    // G1 moves no large array, so it may find no room for a huge text in a heap that is half empty.
                    "-XX:+UseSerialGC",
                    "-Xmn6m",
                    LimitsClient.class.getName(),
                    "jdbc:nlsql:sqlite::memory:?nlsql.repairs=0&" + model.urlOptions());
        }

        assertThat(client.out()).as(client.err()).isEqualToNormalizingNewlines("""
                taught: verified
                longest question: 7
                long question: 54000
                longest chain: verified
                long chain: 54000
                huge question: 54000
                huge chain: 54000
                most pieces: 9
                huge string: 54000
                endless reader: 54000
                start of a reader: 7
                endless stream: 54000
                one string many times: 54000
                many parameters: 54000
                huge number: 12
                huge count: 42601
                longest SQL: 1
                long SQL: 54000
                long SQL to teach: 54000
                deepest brackets: 2
                deepest subqueries: 3
                deep brackets: 54000
                longest sum: 295
                long sum: 54000
                longest reply: 4
                long reply: 38001
                huge reply: 38001
                reply of long SQL: 54000
                reply of deep SQL: 54000
                reply of many queries: 1
                most nested: 100
                many nested: 54000
                deepest nest: 1
                deep nest: 54000
                longest nest: 1
                huge nest: 54000
                huge plain SQL: passed
                wide plain SQL: passed
                deep plain SQL: passed
                """);
    }
}
