package dev.nlsql.it.benchmark;

import static dev.nlsql.it.benchmark.RawAndWrapped.NLSQL;
import static dev.nlsql.it.benchmark.RawAndWrapped.THIRD;
import static dev.nlsql.it.benchmark.RawAndWrapped.TURNS;
import static dev.nlsql.it.benchmark.RawAndWrapped.VENDOR;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * What the wrapper costs, in about eight minutes. A round is one 40 ms iteration of each of the {@link RawAndWrapped}, and each
 * figure is the median over the rounds of all forks, with its 95% interval. {@code -Dbenchmark.forks} and
 * {@code -Dbenchmark.cycles}, of six rounds each, change the effort.
 */
class OverheadBenchmark {
    private static final int CYCLES = Integer.getInteger("benchmark.cycles", 11);
    private static final List<String> PLAIN = List.of("point", "scan", "batch");

    /** Microseconds and allocated bytes for one operation, by twin. */
    private record Round(int fork, List<IterationResult> twins) {
        double micros(int twin) {
            return twins.get(twin).getPrimaryResult().getScore();
        }

        double bytes(int twin) {
            return twins.get(twin)
                    .getSecondaryResults()
                    .get("gc.alloc.rate.norm")
                    .getScore();
        }
    }

    /** The interval is from the order of the values alone, so a pause of the machine does not widen it. */
    private record Median(double value, double low, double high) {
        static Median of(List<Round> rounds, ToDoubleFunction<Round> measure) {
            double[] sorted = rounds.stream().mapToDouble(measure).sorted().toArray();
            int n = sorted.length;
            int outside = Math.max(0, (int) (n / 2.0 - 0.98 * Math.sqrt(n)) - 1);
            return new Median((sorted[(n - 1) / 2] + sorted[n / 2]) / 2, sorted[outside], sorted[n - 1 - outside]);
        }

        String as(String format) {
            return String.format(format + " [" + format + ", " + format + "]", value, low, high);
        }
    }

    @Test
    void plain() throws RunnerException {
        TestPostgres database = TestPostgres.create(RawAndWrapped.ITEMS, "VACUUM ANALYZE");
        for (String work : PLAIN) {
            report("PostgreSQL", work, "vendor again", run(database.nlsqlUrl(), work));
        }
        for (String work : PLAIN) {
            report("SQLite in memory", work, "p6spy", run("jdbc:nlsql:sqlite::memory:", work));
        }
    }

    @Test
    void ask() throws RunnerException {
        askOnce(TestPostgres.create(RawAndWrapped.ITEMS, "VACUUM ANALYZE").nlsqlUrl(), "ask", Workload.ANSWER);
    }

    /** Each call binds a value that is new: an id, and then the period of a card with a metric and a join. */
    @Test
    void template(@TempDir Path catalog) throws RunnerException, IOException {
        String url = TestPostgres.create(RawAndWrapped.ITEMS, Workload.SALES, "VACUUM ANALYZE")
                .nlsqlUrl();
        Files.writeString(catalog.resolve("catalog.yaml"), Workload.CATALOG);
        askOnce(url, "template", Workload.ANSWER);
        askOnce(url + "&nlsql.catalog=" + catalog, "card", Workload.CARD);
    }

    private static void askOnce(String url, String work, String reply) throws RunnerException {
        try (ScriptedModel model = new ScriptedModel().reply(reply)) {
            report("PostgreSQL", work, "vendor again", run(url + "&" + model.urlOptions(), work));
            assertThat(model.calls()).hasSize(1);
        }
    }

    private static List<Round> run(String url, String work) throws RunnerException {
        // A question takes long to warm up, which leaves time for one fork.
        boolean asks = !PLAIN.contains(work);
        var options = new OptionsBuilder()
                .include(RawAndWrapped.class.getName())
                .param("url", url)
                .param("work", work)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.MICROSECONDS)
                .forks(Integer.getInteger("benchmark.forks", asks ? 1 : 3))
                .warmupIterations(Math.min(CYCLES, 4) * TURNS.size())
                .warmupTime(TimeValue.milliseconds(40))
                .measurementIterations(CYCLES * TURNS.size())
                .measurementTime(TimeValue.milliseconds(40))
                .syncIterations(false)
                .addProfiler(GCProfiler.class)
                .jvmArgs(
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+AlwaysPreTouch",
                        "-XX:+UseSerialGC",
                        "-Dnlsql.home=" + Project.HOME,
                        "-Dp6spy.config.modulelist=com.p6spy.engine.spy.P6SpyFactory") // Without its logging module.
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        List<Round> rounds = new ArrayList<>();
        int fork = 0;
        for (BenchmarkResult result : new Runner(options.build()).runSingle().getBenchmarkResults()) {
            List<IterationResult> iterations = List.copyOf(result.getIterationResults());
            for (int start = 0; start < iterations.size(); start += 3) {
                IterationResult[] twins = new IterationResult[3];
                for (int i = start; i < start + 3; i++) {
                    twins[TURNS.get(i % TURNS.size())] = iterations.get(i);
                }
                rounds.add(new Round(fork, List.of(twins)));
            }
            fork++;
        }
        return rounds;
    }

    private static void report(String database, String work, String third, List<Round> rounds) {
        int rows = work.equals("scan") ? Workload.ROWS : work.equals("batch") ? Workload.BATCH : 1;
        System.out.printf(
                "%s, %s: the vendor's driver takes %.1f us and allocates %.0f B (%d rows, %d rounds)%n",
                database,
                work,
                Median.of(rounds, round -> round.micros(VENDOR)).value(),
                Median.of(rounds, round -> round.bytes(VENDOR)).value(),
                rows,
                rounds.size());
        for (int twin : List.of(NLSQL, THIRD)) {
            ToDoubleFunction<Round> ratio = round -> round.micros(twin) / round.micros(VENDOR);
            double bytes = Median.of(rounds, round -> round.bytes(twin) - round.bytes(VENDOR))
                    .value();
            System.out.printf(
                    "  %-12s ratio %s, by fork %s; %s us; %+.0f B%s%n",
                    twin == NLSQL ? "nlsql" : third,
                    Median.of(rounds, ratio).as("%.3f"),
                    rounds.stream().collect(groupingBy(Round::fork)).values().stream()
                            .map(fork -> "%.3f".formatted(Median.of(fork, ratio).value()))
                            .collect(joining(" ")),
                    Median.of(rounds, round -> round.micros(twin) - round.micros(VENDOR))
                            .as("%+.1f"),
                    bytes,
                    rows == 1 ? "" : ", %+.3f B a row".formatted(bytes / rows));
        }
    }
}
