package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.it.analyses.AnalysesIT;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TextFiles;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Runs {@code FOR CAUSES} on real incidents with labelled causes, and on generated business data with planted ones. */
class CausesBenchmark {
    /** Constants were chosen on the seeds below this one. */
    private static final int FIRST_SEED = Integer.getInteger("benchmark.seed", 1_000);

    private static final int SEEDS = 50;

    private record Incident(Grid grid, long at, Set<Set<String>> causes) {}

    /** A case is right if just its planted causes are named, whichever way they moved. */
    @Test
    void planted() throws SQLException {
        try (Connection connection = TestWarehouse.SQLITE.empty().nlsql()) {
            int rightInAll = 0;
            for (PlantedCauses.Kind kind : PlantedCauses.Kind.values()) {
                int right = 0;
                for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
                    PlantedCauses planted = PlantedCauses.generate(kind, seed);
                    load(
                            connection,
                            List.of("period", "city", "category", "channel", "orders", "revenue"),
                            planted.rows());
                    String sql =
                            "SELECT period, city, category, channel, sum(revenue)%s AS measure FROM facts GROUP BY 1, 2, 3, 4"
                                    .formatted(kind.isAverage() ? " / sum(orders)" : "");
                    Set<String> named = causes(connection, AnalysesIT.run(sql, "CAUSES"), Double.NEGATIVE_INFINITY);
                    named.removeIf(cause ->
                            !cause.contains(" = ") || planted.harmless().contains(cause));
                    right += named.equals(planted.causes()) ? 1 : 0;
                }
                System.out.printf("%s: %d of %d right%n", kind, right, SEEDS);
                rightInAll += right;
            }
            double share = (double) rightInAll / SEEDS / PlantedCauses.Kind.values().length;
            System.out.printf("In all: %.3f%n", share);
            assertThat(share).isGreaterThan(0.8);
        }
    }

    /** Adtributor is also tuned on the even-numbered incidents, for the odd ones. */
    @Test
    void incidents() throws Exception {
        List<Incident> all = Benchmarks.records("rootcause/cases.jsonl").stream()
                .map(CausesBenchmark::incident)
                .toList();
        List<Incident> even = half(all, 0);
        Adtributor tuned = DoubleStream.of(0.05, 0.1, 0.2, 0.3, 0.5)
                .boxed()
                .flatMap(each ->
                        DoubleStream.of(0.3, 0.5, 0.67, 0.8, 0.9).mapToObj(together -> new Adtributor(each, together)))
                .max(Comparator.comparingDouble(method -> f1(even, one -> method.causes(one.grid(), one.at()))))
                .orElseThrow();
        try (Connection connection = TestWarehouse.SQLITE.empty().nlsql()) {
            IdentityHashMap<Incident, Set<Set<String>>> found = new IdentityHashMap<>();
            for (Incident incident : all) {
                found.put(incident, causes(incident, connection));
            }
            for (List<Incident> part : List.of(all, half(all, 1))) {
                double ours = f1(part, found::get);
                double theirs = f1(part, one -> tuned.causes(one.grid(), one.at()));
                double published = f1(part, one -> new Adtributor(0.1, 0.67).causes(one.grid(), one.at()));
                System.out.printf(
                        "%d incidents: F1 %.3f; Adtributor %.3f (%.2f times); tuned as %s %.3f (%.2f times)%n",
                        part.size(), ours, published, ours / published, tuned, theirs, ours / theirs);
                assertThat(ours).isGreaterThan(published);
            }
        }
    }

    private static List<Incident> half(List<Incident> all, int parity) {
        return IntStream.range(0, all.size())
                .filter(i -> i % 2 == parity)
                .mapToObj(all::get)
                .toList();
    }

    private static Incident incident(JsonObject one) {
        List<List<String>> lines = TextFiles.read(
                        Benchmarks.data("rootcause/" + one.get("file").getAsString()))
                .lines()
                .map(line -> List.of(line.split(",", -1)))
                .toList();
        List<String> header = lines.get(0);
        List<String> dimensions = header.stream()
                .filter(name -> !Set.of("min", "value", "cnt").contains(name))
                .toList();
        List<List<Object>> rows = new ArrayList<>();
        for (List<String> line : lines.subList(1, lines.size())) {
            List<Object> row = new ArrayList<>(List.of(Long.valueOf(line.get(header.indexOf("min")))));
            dimensions.forEach(name -> row.add(line.get(header.indexOf(name))));
            Stream.of("value", "cnt").forEach(name -> row.add(Double.valueOf(line.get(header.indexOf(name)))));
            rows.add(row);
        }
        List<String> labels = Stream.of(List.of("minute"), dimensions, List.of("numerator", "denominator"))
                .flatMap(List::stream)
                .toList();
        Set<Set<String>> causes = one.getAsJsonArray("causes").asList().stream()
                .map(cause -> cause.getAsJsonObject().entrySet().stream()
                        .map(part -> part.getKey() + "=" + part.getValue().getAsString())
                        .collect(Collectors.toSet()))
                .collect(Collectors.toSet());
        return new Incident(new Grid(labels, rows), one.get("timestamp").getAsLong(), causes);
    }

    /** The labels are those of the fault, so a segment that offsets it is not counted as named. */
    private static Set<Set<String>> causes(Incident incident, Connection connection) throws SQLException {
        load(connection, incident.grid().labels(), incident.grid().rows());
        return causes(connection, AnalysesIT.run("SELECT * FROM facts", "CAUSES AT '" + incident.at() + "'"), 0)
                .stream()
                .map(cause ->
                        Set.of(cause.replace(" = ", "=").replaceAll("['\"]", "").split(" AND ")))
                .collect(Collectors.toSet());
    }

    private static Set<String> causes(Connection connection, String analysis, double leastShare) throws SQLException {
        Set<String> causes = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(analysis)) {
            while (rows.next()) {
                if (rows.getDouble("share") >= leastShare) {
                    causes.add(rows.getString("cause"));
                }
            }
        }
        return causes;
    }

    private static void load(Connection connection, List<String> columns, List<List<Object>> rows) throws SQLException {
        connection.setAutoCommit(false);
        try (Statement statement = connection.createStatement()) {
            statement.execute("DROP TABLE IF EXISTS facts");
            statement.execute("CREATE TABLE facts (" + String.join(", ", columns) + ")");
        }
        try (PreparedStatement insert = connection.prepareStatement(
                "INSERT INTO facts VALUES (" + String.join(", ", Collections.nCopies(columns.size(), "?")) + ")")) {
            for (List<Object> row : rows) {
                for (int i = 0; i < row.size(); i++) {
                    insert.setObject(i + 1, row.get(i));
                }
                insert.execute();
            }
        }
        connection.setAutoCommit(true);
    }

    private static double f1(List<Incident> incidents, Function<Incident, Set<Set<String>>> method) {
        double hits = 0;
        double named = 0;
        for (Incident incident : incidents) {
            Set<Set<String>> found = method.apply(incident);
            hits += found.stream().filter(incident.causes()::contains).count();
            named += found.size() + incident.causes().size();
        }
        return 2 * hits / named;
    }
}
