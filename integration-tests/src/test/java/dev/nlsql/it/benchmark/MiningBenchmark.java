package dev.nlsql.it.benchmark;

import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TextFiles;
import java.io.BufferedWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What nlsql learns from Pagila's views, and how long it takes over a large log. */
class MiningBenchmark {
    private static final int TABLES = 30;

    @TempDir
    Path home;

    @Test
    void pagilaGetsItsRevenueFromItsViews() throws Exception {
        TestPostgres pagila = Benchmarks.loadSample("pagila");
        Path catalog = home.resolve("catalog");
        try (Connection connection = pagila.nlsql(
                Map.of("nlsql.home", home.toString(), "nlsql.catalog", catalog.toString(), "nlsql.columns", "none"))) {
            table(connection, "NLSQL LEARN").forEach(System.out::println);
            table(connection, "NLSQL SHOW PROPOSALS").forEach(System.out::println);
            table(connection, "NLSQL APPROVE 'total sales'");
            assertThat(table(connection, "NLSQL LEARN")).noneMatch(row -> row.matches("(added|extended|conflict) .*"));
            assertThat(
                            table(
                                    connection,
                                    "NLSQL RUN 'SELECT MEASURE(\"total sales\") AS sales FROM payment GROUP BY store.store_id ORDER BY 1'"))
                    .hasSize(3)
                    .isEqualTo(table(connection, "SELECT total_sales AS sales FROM sales_by_store ORDER BY 1"));
            table(connection, "NLSQL EXPORT '" + catalog + "'");
        }
        try (Stream<Path> files = Files.walk(catalog)) {
            List<String> lines = files.filter(file -> file.toString().endsWith(".yaml"))
                    .flatMap(file -> TextFiles.read(file).lines())
                    .toList();
            System.out.printf(
                    "The export has %d lines, of which %d are blanks to fill in%n",
                    lines.size(),
                    lines.stream()
                            .filter(line -> line.matches(" {4}description:| {6}\\w+:"))
                            .count());
        }
    }

    /** The command runs in a JVM of its own, and its time includes starting, scanning and checking the joins. */
    @ParameterizedTest
    @CsvSource({"100000, false", "1000000, false", "100000, true", "1000000, true"})
    void aLargeLog(int statements, boolean allDiffer) throws Exception {
        String url = "jdbc:sqlite:" + home.resolve("wide.db");
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (int i = 0; i < TABLES; i++) {
                statement.executeUpdate(
                        ("CREATE TABLE t%d (nr int PRIMARY KEY, up int, a int, b int, c int, status text, day date);"
                                        + " INSERT INTO t%1$d (nr, up) VALUES (1, 1), (2, 1)")
                                .formatted(i));
            }
        }
        Path log = home.resolve("log.sql");
        Random random = new Random(1);
        try (BufferedWriter out = Files.newBufferedWriter(log)) {
            for (int i = 0; i < statements; i++) {
                out.write(query(new Random(allDiffer ? random.nextLong() : 7919L * random.nextInt(2_000)), random));
            }
        }
        Path report = home.resolve("report.txt");
        long start = System.nanoTime();
        Process init = new ProcessBuilder(
                        Project.JAVA.toString(),
                        "-Xmx256m",
                        "-Dnlsql.home=" + home,
                        "-jar",
                        Project.COMMAND_JAR.toString(),
                        "init",
                        "--url=" + url,
                        "--import=" + log)
                .redirectErrorStream(true)
                .redirectOutput(report.toFile())
                .start();
        Duration cpu = Duration.ZERO;
        while (!init.waitFor(200, TimeUnit.MILLISECONDS)) {
            cpu = init.info().totalCpuDuration().orElse(cpu);
        }
        assertThat(report).content().contains("join t", "The catalog is in").doesNotContain("could not be parsed");
        TextFiles.read(report)
                .lines()
                .filter(line -> line.contains("statements: "))
                .forEach(System.out::println);
        System.out.printf(
                "%,d statements (%s, %d MB) in 256 MB: %d s of CPU, %d s by the clock%n",
                statements,
                allDiffer ? "all different" : "2,000 queries with other constants",
                Files.size(log) >> 20,
                cpu.toSeconds(),
                (System.nanoTime() - start) / 1_000_000_000);
    }

    /** {@code shape} chooses the tables, names and formulas, and {@code values} the constants. */
    private static String query(Random shape, Random values) {
        int table = 4 + shape.nextInt(TABLES - 4);
        String name = shape.ints(6, 'a', 'z' + 1).mapToObj(Character::toString).collect(Collectors.joining());
        List<String> terms = shape.ints(4, 0, 9)
                .mapToObj(n -> "xyz".charAt(n / 3) + "." + "abc".charAt(n % 3))
                .toList();
        return """
                SELECT y.status, sum(%s * %s) AS %s, count(DISTINCT %s) FROM t%d x JOIN t%d y ON y.nr = x.up
                LEFT JOIN t%d z ON z.nr = y.up WHERE x.status = 'paid' AND x.day >= '2025-01-%d' AND %s > %d GROUP BY 1 ORDER BY 2 DESC;
                """.formatted(
                        terms.get(0),
                        terms.get(1),
                        "m_" + name,
                        terms.get(2),
                        table,
                        table / 2,
                        table / 4,
                        10 + values.nextInt(19),
                        terms.get(3),
                        values.nextInt(100_000));
    }
}
