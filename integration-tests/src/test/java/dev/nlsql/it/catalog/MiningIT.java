package dev.nlsql.it.catalog;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Scenarios;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is learned from SQL reaches the catalog, the curator and the answers. */
class MiningIT {
    private static final String[] LEDGER = {
        "CREATE TABLE ledgers (code int, area varchar(9))",
        "INSERT INTO ledgers VALUES (1, 'east'), (2, 'west')",
        "CREATE TABLE postings (booked_to int, amount int, status varchar(9))",
        "INSERT INTO postings VALUES (1, 5, 'paid'), (1, 7, 'open'), (2, 3, 'paid'), (2, 90, 'void')",
        """
        CREATE VIEW by_area AS SELECT l.area, sum(p.amount) AS turnover FROM postings p JOIN ledgers l ON l.code = p.booked_to
        WHERE p.status IN ('paid', 'open') GROUP BY l.area"""
    };

    @TempDir
    Path home;

    @TestFactory
    Stream<DynamicTest> fromFiles() throws SQLException {
        return Scenarios.tests("mining.json", TestWarehouse.POSTGRESQL);
    }

    @ParameterizedTest
    @EnumSource
    void learnsFromTheViewsOfEachWarehouse(TestWarehouse warehouse) throws SQLException {
        TestWarehouse.Database database = warehouse.empty();
        database.execute(LEDGER);
        // Trino and Spark have no owners.
        Map<String, String> curator = warehouse == TestWarehouse.TRINO || warehouse == TestWarehouse.SPARK
                ? Map.of("nlsql.curators", database.login().get("user"))
                : Map.of();
        try (Connection connection = database.nlsql(Project.temporaryHome(home), curator)) {
            List<String> learned = table(connection, "NLSQL LEARN");
            assertThat(table(connection, "NLSQL SHOW PROPOSALS"))
                    .as("after %s", learned)
                    .hasSize(2);
            table(connection, "NLSQL APPROVE 'turnover'");
            assertThat(
                            table(
                                    connection,
                                    "NLSQL RUN 'SELECT ledgers.area, MEASURE(turnover) FROM postings GROUP BY ledgers.area ORDER BY 1' WITHOUT METADATA"))
                    .endsWith("east | 12", "west | 3");
            assertThat(table(connection, "NLSQL LEARN"))
                    .last()
                    .asString()
                    .contains("added: 0, extended: 0, conflict: 0");
        }
    }

    @Test
    void onlyACuratorLearnsOrSeesProposalsAndOnlyWithinTheScope() throws SQLException {
        TestPostgres database = TestPostgres.create(LEDGER);
        Map<String, String> options = Project.temporaryHome(home);
        try (Connection curator = database.nlsql(options);
                Connection other = database.nlsql(options, Map.of("nlsql.curators", "someone_else"));
                Connection narrow = database.nlsql(options, Map.of("nlsql.exclude", "*.postings.status"))) {
            assertFails("42501", () -> table(other, "NLSQL LEARN")).withMessageContaining("is no curator");
            table(curator, "NLSQL LEARN");
            assertThat(table(curator, "NLSQL SHOW PROPOSALS")).hasSize(2);
            for (Connection connection : List.of(other, narrow)) {
                assertThat(table(connection, "NLSQL SHOW PROPOSALS")).hasSize(1);
                assertThatThrownBy(() -> table(connection, "NLSQL APPROVE 'turnover'"))
                        .hasMessageContaining("no translation");
                assertThat(table(connection, "NLSQL EXPORT '" + home.resolve("files/copy") + "'"))
                        .noneMatch(row -> row.contains("turnover"));
            }
        }
    }

    @Test
    void oneBadFileKeepsAllOfAFolderOut() throws Exception {
        Path folder = Files.createDirectories(home.resolve("files/reports"));
        Files.writeString(folder.resolve("a.sql"), LEDGER[4]);
        Files.writeString(folder.resolve("b.sql"), LEDGER[4], StandardCharsets.UTF_16);
        try (Connection connection = TestPostgres.create(LEDGER).nlsql(Project.temporaryHome(home))) {
            assertThatThrownBy(() -> table(connection, "NLSQL IMPORT '" + folder + "'"))
                    .hasMessageContaining("b.sql is not UTF-8");
            Files.delete(folder.resolve("b.sql"));
            assertThat(table(connection, "NLSQL IMPORT '" + folder + "'"))
                    .anyMatch(row -> row.startsWith("added | join postings (booked_to)"));
        }
    }

    @Test
    void pairsThatAllFailTheirChecksAreReported() throws Exception {
        Path pairs = Files.createDirectories(home.resolve("files")).resolve("pairs.csv");
        Files.writeString(pairs, "question,sql\nregions,SELECT region FROM ledgers\n");
        try (Connection connection = TestPostgres.create(LEDGER).nlsql(Project.temporaryHome(home))) {
            assertThat(table(connection, "NLSQL IMPORT '" + pairs + "'"))
                    .anyMatch(row -> row.startsWith("skipped | pairs") && row.contains("Unknown column"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LEARN", "IMPORT '%s/view.sql'", "IMPORT '%s/notes.yaml'"})
    void createsACatalogThatIsNamedAndMissing(String statement) throws Exception {
        Path files = Files.createDirectories(home.resolve("files"));
        Files.writeString(files.resolve("view.sql"), LEDGER[4]);
        Files.writeString(files.resolve("notes.yaml"), "rules: [Round amounts.]");
        Map<String, String> missing =
                Map.of("nlsql.catalog", home.resolve("new").toString());
        try (Connection connection = TestPostgres.create(LEDGER).nlsql(Project.temporaryHome(home), missing)) {
            assertThat(table(connection, "NLSQL " + statement.formatted(files)))
                    .anyMatch(row -> row.startsWith("added"));
        }
    }

    @Test
    void initWritesACatalogToReview() throws Exception {
        Path catalog = home.resolve("review");
        try (ScriptedModel model = new ScriptedModel()
                        .always(prompt -> "TABLE: One entry.\n- amount: In euros.\nmade_up: Nothing.");
                CommandRun init = CommandRun.nlsql(
                        "init",
                        "--describe",
                        "--catalog=" + catalog,
                        "--url=" + TestPostgres.create(LEDGER).url() + "&" + model.urlOptions())) {
            init.expectExit(0);
            assertThat(init.out())
                    .contains("join postings (booked_to) to ledgers (code)", "metric turnover = sum(postings.amount)");
        }
        assertThat(catalog.resolve("tables/postings.yaml"))
                .content()
                .contains("description: One entry.", "amount: In euros.", "status:")
                .doesNotContain("made_up");
        assertThat(catalog.resolve("proposals.yaml")).hasContent("""
                format: 1
                proposals:
                  - metric:
                      name: turnover
                      formula: sum(postings.amount)
                      filter: postings.status IN ('open', 'paid')
                    evidence: 1 query, in the view by_area. Always joined to ledgers.
                """);
    }
}
