package dev.nlsql.it.support;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.gson.Gson;
import com.google.gson.JsonArray;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;

/**
 * A file under {@code cases}: statements to run through nlsql, with what the model answers and the right
 * outcome. {@code -Dit.cases=id,id} runs only the cases named.
 *
 * @param setup statements for an empty database, which all cases of the file then share
 * @param catalog the lines of the catalog's one YAML file
 */
public record Scenarios(List<String> setup, @Nullable List<String> catalog, List<Case> cases) {
    /** It starts with an empty home folder and default options. {@code on} keeps it to some warehouses. */
    record Case(String id, @Nullable List<TestWarehouse> on, List<Step> steps) {}

    /**
     * One statement. In any of its texts, {@code {{SQL}}} stands for that query's value at that moment.
     *
     * @param with the parameters: values, arrays, or objects with a {@code date} or a {@code timestamp}
     * @param user the login, by default a superuser. Each pair of login and host keeps one connection
     * @param model the SQL that the model answers, to every repair too
     * @param reply a whole reply in its place
     * @param file a file to write {@code text} to first; {@code {file}} in the statement is its path
     * @param right plain SQL that gives the right rows, in any order
     * @param rightOrRefused the same, but 38002 or 38003 will do too
     * @param error a pattern of the SQLState that it must fail with
     * @param calls the number of model calls
     * @param quiet there is no warning about the answer
     * @param has text that the result must hold
     * @param lacks text that neither the result nor an error may hold
     */
    record Step(
            String sql,
            @Nullable JsonArray with,
            @Nullable String user,
            @Nullable String host,
            @Nullable String model,
            @Nullable String reply,
            @Nullable String file,
            @Nullable String text,
            @Nullable String right,
            @Nullable String rightOrRefused,
            @Nullable String error,
            boolean mayFail,
            @Nullable Integer calls,
            boolean quiet,
            @Nullable List<String> has,
            @Nullable List<String> lacks) {}

    public static Stream<DynamicTest> tests(String name, TestWarehouse warehouse) throws SQLException {
        Scenarios file =
                new Gson().fromJson(TextFiles.read(Path.of("src/test/resources/cases", name)), Scenarios.class);
        TestWarehouse.Database database = warehouse.empty();
        database.execute(file.setup().stream()
                .map(sql -> warehouse == TestWarehouse.SQLITE ? sql.replace("TIMESTAMP '", "'") : sql)
                .toArray(String[]::new));
        String chosen = System.getProperty("it.cases", "");
        return file.cases().stream()
                .filter(one -> one.on() == null || one.on().contains(warehouse))
                .filter(one ->
                        chosen.isEmpty() || List.of(chosen.split(",", -1)).contains(one.id()))
                .map(one -> dynamicTest(one.id(), () -> {
                    try (ScenarioRun run = new ScenarioRun(database, file.catalog())) {
                        for (int step = 0; step < one.steps().size(); step++) {
                            run.check(
                                    one.id() + ", step " + (step + 1),
                                    one.steps().get(step));
                        }
                    }
                }));
    }
}
