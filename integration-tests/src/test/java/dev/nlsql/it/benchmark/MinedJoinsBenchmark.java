package dev.nlsql.it.benchmark;

import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.nlsql.it.support.TextFiles;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Removes the foreign keys of BIRD's and Spider's databases, imports half of the gold SQL, and counts how many of the
 * joins in the other half nlsql then knows. A join is needed each time that a query has it, and is right if the
 * removed keys have it, or lead from its source to its target.
 */
class MinedJoinsBenchmark {
    private static final Set<String> TUNED_ON = Set.of(
            "concert_singer",
            "car_1",
            "flight_2",
            "employee_hire_evaluation",
            "california_schools",
            "financial",
            "toxicology",
            "superhero");

    /** The gold is read here by patterns, so that the miner is not its own judge. */
    private static final Pattern TABLE = Pattern.compile("(?:from|join)\\s+(\\w+)(?:\\s+as\\s+(\\w+))?");

    private static final Pattern EQUALITY = Pattern.compile("(\\w+)\\.(\\w+)\\s*=\\s*(\\w+)\\.(\\w+)");

    @TempDir
    Path home;

    /** Each end is {@code table.column} in lower case. */
    private record Join(String source, String target) {}

    @ParameterizedTest
    @CsvSource({"bird, bird/questions_sqlite.jsonl, bird/sqlite", "spider, spider/questions.jsonl, spider/databases"})
    void joins(String set, String questions, String databases) throws Exception {
        List<JsonObject> all = Benchmarks.records(questions);
        Map<String, Map<String, Integer>> totals = new TreeMap<>();
        for (String name : GoldHalves.databases(all)) {
            GoldHalves halves = GoldHalves.of(all, name);
            Path copy = copyWithoutForeignKeys(Benchmarks.data(databases + "/" + name + ".sqlite"));
            Set<Join> removed = readForeignKeys(set, name);
            List<Join> needed = halves.asked().stream()
                    .map(GoldHalves::goldOf)
                    .distinct()
                    .flatMap(MinedJoinsBenchmark::joinsIn)
                    .toList();
            try (Connection connection = DriverManager.getConnection(
                    "jdbc:nlsql:sqlite:" + copy + "?nlsql.files=*&nlsql.timeout=0&nlsql.home=" + home)) {
                table(connection, "NLSQL REFRESH");
                Set<Join> inferred = readJoins(connection, true);
                String mine = "NLSQL IMPORT '" + halves.writeLog(home.resolve(name + ".sql")) + "'";
                table(connection, mine);
                assertThat(table(connection, mine))
                        .as("a second import")
                        .noneMatch(row -> row.matches("(added|extended|conflict) .*"));
                Map<String, Set<Join>> ways = Map.of(
                        "inferred",
                        inferred,
                        "learned",
                        readJoins(connection, false),
                        "both",
                        readJoins(connection, true));
                ways.forEach((way, known) -> {
                    List<Join> missed = needed.stream()
                            .filter(join -> !connects(known, join))
                            .toList();
                    List<Join> wrong = known.stream()
                            .filter(join -> !reach(removed, join.source()).contains(join.target()))
                            .toList();
                    if (way.equals("learned") && !(missed.isEmpty() && wrong.isEmpty())) {
                        System.out.printf("%s: missed %s, not among the keys %s%n", name, Set.copyOf(missed), wrong);
                    }
                    for (String part : List.of("all", TUNED_ON.contains(name) ? "tuned on" : "others")) {
                        Map<String, Integer> counts = totals.computeIfAbsent(part + ", " + way, key -> new TreeMap<>());
                        counts.merge("needed", needed.size(), Integer::sum);
                        counts.merge("found", needed.size() - missed.size(), Integer::sum);
                        counts.merge("known", known.size(), Integer::sum);
                        counts.merge("right", known.size() - wrong.size(), Integer::sum);
                    }
                });
            }
        }
        totals.forEach((label, counts) -> System.out.printf(
                "%s, %-20s found %s, right %s%n",
                set, label, share(counts, "found", "needed"), share(counts, "right", "known")));
        assertThat(totals.get("all, both").get("found"))
                .isGreaterThanOrEqualTo(totals.get("all, inferred").get("found"));
    }

    private static String share(Map<String, Integer> counts, String part, String whole) {
        return "%d of %d (%.1f%%)"
                .formatted(counts.get(part), counts.get(whole), 100.0 * counts.get(part) / counts.get(whole));
    }

    /** Two columns that refer to the same key can be joined too. */
    private static boolean connects(Set<Join> known, Join needed) {
        return !Collections.disjoint(reach(known, needed.source()), reach(known, needed.target()));
    }

    private static Set<String> reach(Set<Join> joins, String column) {
        Set<String> reached = new HashSet<>(Set.of(column));
        for (int step = 0; step < 3; step++) {
            reached.addAll(joins.stream()
                    .filter(join -> reached.contains(join.source()))
                    .map(Join::target)
                    .toList());
        }
        return reached;
    }

    private static Stream<Join> joinsIn(String gold) {
        List<Join> joins = new ArrayList<>();
        // Each SELECT gives T1 and T2 meanings of its own.
        Map<String, String> tables = new TreeMap<>();
        for (String select :
                gold.toLowerCase(Locale.ROOT).replaceAll("[`\"]", "").split("\\bselect\\b", -1)) {
            TABLE.matcher(select)
                    .results()
                    .forEach(table -> tables.put(table.group(table.group(2) == null ? 1 : 2), table.group(1)));
            EQUALITY.matcher(select)
                    .results()
                    .filter(match -> tables.containsKey(match.group(1)) && tables.containsKey(match.group(3)))
                    .forEach(match -> joins.add(new Join(
                            tables.get(match.group(1)) + "." + match.group(2),
                            tables.get(match.group(3)) + "." + match.group(4))));
        }
        return joins.stream()
                .filter(join -> !join.source().equals(join.target()))
                .distinct();
    }

    private static Set<Join> readJoins(Connection connection, boolean withInferred) throws SQLException {
        Set<Join> joins = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet column = statement.executeQuery("NLSQL SHOW COLUMNS")) {
            while (column.next()) {
                String source = (column.getString("table_name") + "." + column.getString("column_name"))
                        .toLowerCase(Locale.ROOT);
                Stream.ofNullable(column.getString("refers_to"))
                        .flatMap(targets ->
                                Stream.of(targets.toLowerCase(Locale.ROOT).split(", ")))
                        .filter(target -> withInferred || !target.endsWith("(inferred)"))
                        .forEach(target ->
                                joins.add(new Join(source, target.replaceAll("^main\\.| \\(inferred\\)", ""))));
            }
        }
        return joins;
    }

    private static Set<Join> readForeignKeys(String set, String name) {
        Set<Join> keys = new HashSet<>();
        for (JsonElement element : JsonParser.parseString(TextFiles.read(Benchmarks.data(set + "/tables.json")))
                .getAsJsonArray()) {
            JsonObject schema = element.getAsJsonObject();
            if (schema.get("db_id").getAsString().equals(name)) {
                schema.getAsJsonArray("foreign_keys")
                        .forEach(pair -> keys.add(new Join(columnOf(schema, pair, 0), columnOf(schema, pair, 1))));
            }
        }
        return keys;
    }

    private static String columnOf(JsonObject schema, JsonElement pair, int end) {
        JsonArray column = schema.getAsJsonArray("column_names_original")
                .get(pair.getAsJsonArray().get(end).getAsInt())
                .getAsJsonArray();
        String table = schema.getAsJsonArray("table_names_original")
                .get(column.get(0).getAsInt())
                .getAsString();
        return (table + "." + column.get(1).getAsString()).toLowerCase(Locale.ROOT);
    }

    private Path copyWithoutForeignKeys(Path original) throws SQLException {
        Path copy = home.resolve(original.getFileName());
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + copy);
                Statement statement = connection.createStatement()) {
            statement.execute("ATTACH 'file:" + original + "?immutable=1' AS old");
            List<String> scripts = table(connection, """
                    SELECT format('CREATE TABLE "%w" (%s%s); INSERT INTO main."%w" SELECT * FROM old."%w"', t.name,
                      (SELECT group_concat(format('"%w" %s', name, type)) FROM pragma_table_info(t.name, 'old')),
                      (SELECT ', PRIMARY KEY (' || group_concat(format('"%w"', name)) || ')' FROM pragma_table_info(t.name, 'old') WHERE pk),
                      t.name, t.name)
                    FROM old.sqlite_master t WHERE type = 'table' AND name NOT LIKE 'sqlite%'""");
            for (String script : scripts.subList(1, scripts.size())) {
                statement.executeUpdate(script);
            }
        }
        return copy;
    }
}
