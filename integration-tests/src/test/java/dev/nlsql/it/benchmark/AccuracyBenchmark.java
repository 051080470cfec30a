package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.nlsql.example.internal.shop.ShopServer;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Scores the default local model with the packaged {@code nlsql eval}, beside a plain prompt. The model is asked only
 * for prompts that {@code integration-tests/replies} has no reply to, and its replies are added there. So a run that was
 * stopped resumes, and a change that leaves the prompts alone is scored without the model.
 */
class AccuracyBenchmark {
    private static final Path REPLIES = Project.ROOT.resolve("integration-tests/replies");
    private static final Path QUESTIONS = Project.ROOT.resolve("integration-tests/questions");
    private static final Path RESULTS = Project.ROOT.resolve("integration-tests/target/accuracy");

    /** The prompts were tuned on these of Spider's databases, so they say nothing about others. */
    private static final Set<String> TUNED_ON =
            Set.of("concert_singer", "car_1", "flight_2", "employee_hire_evaluation");

    /** So were this many questions of the others. Spider words most queries twice, so their twins are left out too. */
    private static final int TUNING_QUESTIONS = 66;

    private static final int SPIDER_QUESTIONS = 150;

    @TempDir
    Path scratch;

    @Test
    void spider() throws Exception {
        List<JsonObject> all = Benchmarks.records("spider/questions.jsonl");
        List<JsonObject> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, new Random(1));
        shuffled.removeIf(one -> TUNED_ON.contains(one.get("db").getAsString()) || one.has("data_missing"));
        List<JsonElement> tunedGold = shuffled.stream()
                .limit(TUNING_QUESTIONS)
                .map(one -> one.get("gold"))
                .toList();
        List<JsonObject> chosen = shuffled.stream()
                .filter(one -> !tunedGold.contains(one.get("gold")))
                .limit(SPIDER_QUESTIONS)
                .toList();
        Path questions = Files.createDirectories(RESULTS).resolve("spider.jsonl");
        Files.write(
                questions,
                all.stream().filter(chosen::contains).map(JsonObject::toString).toList());
        String url = "jdbc:sqlite:file:" + Benchmarks.data("spider/databases") + "/{db}.sqlite?immutable=1";
        compare("spider", eval(url, questions));
    }

    @Test
    void shop() throws Exception {
        try (ShopServer shop = ShopServer.start(stage -> {}, url -> {})) {
            String url = shop.url() + "&nlsql.catalog=" + shop.catalog();
            evaluate("shop-business", eval(url, QUESTIONS.resolve("shop-business.jsonl")));
        }
    }

    @Test
    void defog() throws Exception {
        compare("defog", eval(Defog.URL, Benchmarks.data("defog/questions.jsonl"), "--sample=30"));
    }

    /** Asks {@code benchmark.sample} questions of the half that {@link #defogAfterMining} has no SQL of. */
    @Test
    void defogBeforeMining() throws Exception {
        evaluateOtherHalf("defog-before-mining", false);
    }

    /** Imports half of the gold SQL first, and approves nothing. It is compared with the last run before mining. */
    @Test
    void defogAfterMining() throws Exception {
        Path after = evaluateOtherHalf("defog-after-mining", true);
        Path before = RESULTS.resolve("defog-before-mining.json");
        if (Files.exists(before)) {
            printFrom(
                    "Before ",
                    nlsql("defog-mining-comparison", List.of("compare", before.toString(), after.toString())));
        }
    }

    private Path evaluateOtherHalf(String name, boolean mines) throws Exception {
        List<JsonObject> all = Benchmarks.records("defog/questions.jsonl");
        String url = Defog.URL + "&nlsql.catalog=" + scratch + "/{db}";
        List<String> asked = new ArrayList<>();
        String chosen = System.getProperty("benchmark.databases", "all");
        for (String database : chosen.equals("all") ? GoldHalves.databases(all) : List.of(chosen.split(",", -1))) {
            GoldHalves halves = GoldHalves.of(all, database);
            halves.asked().forEach(one -> asked.add(one.toString()));
            Path log = halves.writeLog(
                    Files.createDirectory(scratch.resolve(database)).resolve("log.sql"));
            if (mines) {
                try (Connection connection = DriverManager.getConnection(
                        url.replace("{db}", database).replace("jdbc:", "jdbc:nlsql:"))) {
                    Results.table(connection, "NLSQL IMPORT '" + log + "'").forEach(System.out::println);
                }
            }
        }
        Path questions = Files.write(Files.createDirectories(RESULTS).resolve("defog-other-half.jsonl"), asked);
        return evaluate(name, eval(url, questions, "--sample=" + Integer.getInteger("benchmark.sample", asked.size())));
    }

    /** It leaves out academic, which was tuned on. */
    @Test
    void unanswerable() throws Exception {
        Path questions = Benchmarks.data("defog/unanswerable.jsonl");
        evaluate("unanswerable", eval(Defog.URL, questions, "--db=atis,restaurants,scholar,yelp"));
    }

    @Test
    void northwind() throws Exception {
        TestPostgres database = Benchmarks.loadSample("northwind");
        String url = database.url() + "&nlsql.catalog=" + Project.ROOT.resolve("integration-tests/catalogs/northwind");
        evaluate("northwind", eval(url, QUESTIONS.resolve("northwind.jsonl")));
    }

    /** Its databases are loaded once, when they are first needed. */
    private static final class Defog {
        static final String URL = load();

        private static String load() {
            TestPostgres server = TestPostgres.create();
            try (Stream<Path> dumps = Files.list(Benchmarks.data("defog/postgres"))) {
                for (Path dump : dumps.toList()) {
                    String name = dump.getFileName().toString().replace(".sql", "");
                    TestPostgres database = TestPostgres.create(TextFiles.read(dump));
                    server.execute("ALTER DATABASE " + database.name() + " RENAME TO " + name);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return server.url().replace("/" + server.name() + "?", "/{db}?");
        }
    }

    private static List<String> eval(String url, Path questions, String... options) {
        return Stream.concat(
                        Stream.of(
                                "eval",
                                "--model=" + System.getProperty("benchmark.model", "local"),
                                "--url=" + url,
                                questions.toString()),
                        Stream.of(options))
                .toList();
    }

    private static void compare(String set, List<String> eval) throws Exception {
        Path ours = evaluate(set, eval);
        Path plain = evaluate(
                set + "-baseline",
                Stream.concat(eval.stream(), Stream.of("--baseline")).toList());
        List<String> comparison = nlsql(set + "-comparison", List.of("compare", plain.toString(), ours.toString()));
        printFrom("Before ", comparison);
    }

    private static Path evaluate(String name, List<String> eval) throws Exception {
        Path replies = Files.createDirectories(REPLIES).resolve(name + ".json");
        Path results = Files.createDirectories(RESULTS).resolve(name + ".json");
        // An unfinished run would be resumed with the marks that an earlier build gave.
        Files.deleteIfExists(results);
        List<String> arguments = new ArrayList<>(eval);
        arguments.addAll(List.of("--json=" + results, "--record=" + replies));
        if (Files.exists(replies)) {
            arguments.add("--replay=" + replies);
        }
        printFrom("Model ", nlsql(name, arguments));
        return results;
    }

    /** Returns what it printed, which stays among the results, beside its progress. */
    private static List<String> nlsql(String name, List<String> arguments) throws IOException, InterruptedException {
        Path report = RESULTS.resolve(name + ".txt");
        Path progress = RESULTS.resolve(name + ".log");
        System.out.printf("%n%s, with its progress in %s%n", name, progress);
        List<String> command =
                new ArrayList<>(List.of(Project.JAVA.toString(), "-jar", Project.COMMAND_JAR.toString()));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectOutput(report.toFile()).redirectError(progress.toFile());
        builder.environment().put("NLSQL_HOME", System.getProperty("benchmark.home"));
        assertThat(builder.start().waitFor())
                .as("exit status; see %s", progress)
                .isZero();
        return Files.readAllLines(report);
    }

    private static void printFrom(String start, List<String> lines) {
        lines.stream().dropWhile(line -> !line.startsWith(start)).forEach(System.out::println);
    }
}
