package dev.nlsql.it.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.TestWarehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A result of about 150 MB, in a JVM with 128 MB of heap, streams or is refused. */
class WideRowsIT {
    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "DUCKDB", "POSTGRESQL", "MARIADB", "MYSQL"})
    void rowsThatAreHeldAreBoundedInBytes(TestWarehouse kind, @TempDir Path folder) throws Exception {
        TestWarehouse.Database database = kind.empty();
        database.execute(
                "CREATE TABLE numbers (n integer PRIMARY KEY)",
                IntStream.rangeClosed(1, 300)
                        .mapToObj(n -> "(" + n + ")")
                        .collect(joining(", ", "INSERT INTO numbers VALUES ", "")),
                "CREATE TABLE ids AS SELECT (a.n - 1) * 300 + b.n AS id FROM numbers a, numbers b ORDER BY 1");
        String url = database.nlsqlUrl()
                + (database.login().containsKey("user")
                        ? database.login().entrySet().stream()
                                .map(Object::toString)
                                .collect(joining("&", "?", ""))
                        : "");
        String padding = kind == TestWarehouse.SQLITE ? "printf('%%.%dc', 'x')" : "repeat('x', %d)";
        // DuckDB's driver itself holds 2,048 rows at a time.
        int widest = kind == TestWarehouse.DUCKDB ? 100_000 : 500_000;

        List<String> ends = ClientProcess.java(
                        folder,
                        ClientProcess.WHOLE_CLASS_PATH,
                        "-Xmx128m",
                        "-XX:+ExitOnOutOfMemoryError",
                        WideRowsClient.class.getName(),
                        url,
                        "SELECT id, " + padding.formatted(1600) + " AS body FROM ids ORDER BY id",
                        "SELECT n, " + padding.formatted(widest) + " AS body FROM numbers ORDER BY n")
                .out()
                .lines()
                .toList();

        assertThat(ends)
                .filteredOn(end -> !end.equals("scrolling: 54000"))
                .containsExactly(
                        "many: 90000",
                        "few: 300",
                        "large pages: 90000",
                        "connection used meanwhile: 54000",
                        "analysis: 54000",
                        "afterwards: 1");
        assertThat(ends).hasSize(kind == TestWarehouse.SQLITE || kind == TestWarehouse.DUCKDB ? 6 : 7);
    }
}
