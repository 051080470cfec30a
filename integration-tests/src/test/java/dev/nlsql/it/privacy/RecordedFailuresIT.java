package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A warehouse quotes the value that a query failed on. The caller is told, and nothing that nlsql stores has it. */
class RecordedFailuresIT {
    private static final String EMAIL = "mara@example.com";

    @Test
    void theHistoryHasNoPeriodThatAnAnalysisFailedOn(@TempDir Path home) throws SQLException {
        TestPostgres db = TestPostgres.create(
                "CREATE TABLE visits AS SELECT DATE '1981-03-04' + i / 2 AS day, i AS n FROM generate_series(0, 39) i");
        try (Connection connection = db.nlsql(Project.temporaryHome(home))) {
            assertThatThrownBy(() -> table(connection, run("SELECT day, n FROM visits") + " FOR FORECAST"))
                    .hasMessageContaining("The period 1981-03-0");

            assertThat(String.join("\n", table(connection, "NLSQL SHOW HISTORY")))
                    .contains("duplicate periods")
                    .doesNotContain("1981-03");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "SQLITE", "DUCKDB", "H2"})
    void noFileHoldsTheValue(TestWarehouse kind, @TempDir Path home) throws SQLException, IOException {
        TestWarehouse.Database database = kind.empty();
        database.execute(
                "CREATE TABLE people (id integer, email varchar(40))",
                "INSERT INTO people VALUES (1, NULL), (2, NULL), (3, '" + EMAIL + "')");
        String failing =
                "SELECT " + (kind == TestWarehouse.SQLITE ? "json_extract('{}', email)" : "CAST(email AS integer)")
                        + " FROM people";

        try (ScriptedModel model = new ScriptedModel();
                Connection connection = database.nlsql(
                        model.options(),
                        Project.temporaryHome(home),
                        Map.of("nlsql.audit.file", home.resolve("audit.jsonl").toString()));
                Statement streaming = connection.createStatement()) {
            model.reply(failing, failing, failing, failing, "No column is a number.", failing, "SELECT id FROM people");
            streaming.setFetchSize(1);

            assertThatThrownBy(() -> table(connection, "ASK 'never repaired'")).hasMessageContaining(EMAIL);
            assertThatThrownBy(() -> table(connection, "ASK 'given up'")).hasMessageContaining(EMAIL);
            assertThat(table(connection, "ASK 'repaired'")).hasSize(4);
            assertThatThrownBy(() -> table(connection, run(failing))).hasMessageContaining(EMAIL);
            assertThatThrownBy(() -> Results.rows(streaming.executeQuery(run(failing))))
                    .hasMessageContaining(EMAIL);
            assertThatThrownBy(() -> table(connection, "SELECT * FROM (" + run(failing) + ") nested"))
                    .hasMessageContaining(EMAIL);
            assertThatThrownBy(() -> table(connection, run("SELECT emial FROM people")));

            assertThat(String.join("\n", table(connection, "NLSQL SHOW HISTORY")))
                    .contains("The query failed as it ran", "Unknown column")
                    .doesNotContain(EMAIL);
        }
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files.filter(file -> file.toString().contains(".json")))
                    .hasSizeGreaterThanOrEqualTo(3)
                    .allSatisfy(file -> assertThat(file).content().doesNotContain(EMAIL));
        }
    }
}
