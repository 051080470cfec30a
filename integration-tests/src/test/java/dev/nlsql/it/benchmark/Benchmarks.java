package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;

/** What the benchmarks of the analyses share. */
final class Benchmarks {
    private Benchmarks() {}

    static Path data(String name) {
        return Path.of(System.getProperty("benchmark.data"), name);
    }

    /** Loads one of the sample databases, whose dumps need psql. */
    static TestPostgres loadSample(String name) throws IOException, InterruptedException {
        TestPostgres database = TestPostgres.create();
        Process load = new ProcessBuilder(
                        "psql",
                        "-q",
                        "-f",
                        data("samples/" + name + "/" + name + ".sql").toString(),
                        database.url().substring("jdbc:".length()))
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        assertThat(load.waitFor()).as("psql's exit status").isZero();
        return database;
    }

    static List<JsonObject> records(String name) {
        return TextFiles.jsonLines(TextFiles.read(data(name)));
    }

    /** The time of a first run, and the median of nine more. */
    static String millis(Callable<?> work) throws Exception {
        double[] times = new double[10];
        for (int i = 0; i < times.length; i++) {
            long start = System.nanoTime();
            work.call();
            times[i] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(times, 1, times.length);
        return "%.0f ms at first, then %.0f ms".formatted(times[0], times[5]);
    }
}
