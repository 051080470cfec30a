package dev.nlsql.it.analyses;

import static dev.nlsql.it.analyses.AnalysesIT.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.CommandRun;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** FOR CHART. The pictures are left in target/charts, to be looked at. */
class ChartsIT {
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE t AS SELECT i, DATE '2024-01-01' + i AS day, (ARRAY['北京', '上海', 'São Paulo', NULL])[1 + i % 4] AS city,
              'A product with a name that goes on and on, number ' || i % 50 AS product, 'Channel ' || i % 7 AS channel,
              round((1000 + 3 * i + 400 * sin(i))::numeric, 2) AS amount
            FROM generate_series(0, 399) i""");
    private static final String BY_CITY = "SELECT city, sum(amount) AS amount FROM t GROUP BY 1 ORDER BY 2";
    private static final Path FOLDER = Path.of("target/charts");

    private record Chart(String kind, Optional<BufferedImage> picture, String spec, String warnings) {}

    static Stream<Arguments> shapes() {
        return Stream.of(
                arguments("number", "SELECT sum(amount) AS revenue FROM t", ""),
                arguments(
                        "line",
                        "SELECT day, CASE WHEN i NOT BETWEEN 90 AND 110 THEN amount END AS amount FROM t",
                        "Rows with a NULL, which is not drawn: 21."),
                arguments(
                        "line", "SELECT to_char(day, 'YYYY-MM') AS month, city, sum(amount) FROM t GROUP BY 1, 2", ""),
                arguments(
                        "line",
                        "SELECT date_trunc('month', day) AS month, amount FROM t",
                        "adds to another in the same place: 386."),
                arguments("bar", "SELECT city, sum(amount) - 160000 AS profit FROM t GROUP BY 1", ""),
                arguments(
                        "bar",
                        "SELECT product, sum(amount) - 12500 AS profit FROM t GROUP BY 1 ORDER BY 2 DESC",
                        "the 30 largest of 50 values of product"),
                arguments(
                        "bar",
                        "SELECT channel, count(*) AS sales, sum(amount) AS amount FROM t GROUP BY 1",
                        "leaves out sales"),
                arguments("grouped bar", "SELECT channel, city, sum(amount) FROM t GROUP BY 1, 2 ORDER BY 1, 2", ""),
                arguments(
                        "grouped bar",
                        "SELECT product, min(amount) AS least, max(amount) AS most FROM t WHERE i % 50 < 5 GROUP BY 1",
                        ""),
                arguments(
                        "stacked bar",
                        "SELECT product, channel, sum(amount) FROM t WHERE i % 50 < 9 GROUP BY 1, 2 ORDER BY 2, 1",
                        ""),
                arguments("bar", "SELECT sum(amount), sum(i) FROM t", ""),
                arguments("number", "SELECT 1 AS numerator, 4 AS denominator", ""),
                arguments(
                        "pie",
                        "SELECT city, 100 * sum(amount) / sum(sum(amount)) OVER () AS share FROM t GROUP BY 1",
                        ""),
                arguments("scatter", "SELECT i * 2 AS visits, amount AS \"a.b[\"\"c\"\"]\" FROM t", ""),
                arguments("histogram", "SELECT amount FROM t", ""),
                arguments("histogram", "SELECT 5 AS five FROM t", ""),
                arguments("none", "SELECT DISTINCT city FROM t", "nothing to draw"),
                arguments("none", "SELECT city, amount FROM t WHERE i < 0", "nothing to draw"),
                arguments("none", "SELECT day, CAST(NULL AS integer) AS v FROM t", "nothing to draw"));
    }

    private static Chart chart(Connection connection, String sql) throws SQLException, IOException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            assertThat(row.next()).isTrue();
            byte[] png = row.getBytes("png");
            if (png != null) {
                Files.write(
                        Files.createDirectories(FOLDER)
                                .resolve(row.getString("kind") + " " + Integer.toHexString(sql.hashCode()) + ".png"),
                        png);
            }
            return new Chart(
                    row.getString("kind"),
                    Optional.ofNullable(png == null ? null : ImageIO.read(new ByteArrayInputStream(png))),
                    row.getString("spec"),
                    String.join("\n", row.unwrap(Answer.class).warnings()));
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void theShapeChoosesTheKind(String kind, String sql, String warning) throws Exception {
        try (Connection connection = DB.nlsql()) {
            Chart chart = chart(connection, run(sql, "CHART"));

            assertThat(chart.kind()).isEqualTo(kind);
            assertThat(chart.picture().isPresent())
                    .isEqualTo(chart.spec() != null)
                    .isEqualTo(!kind.equals("none"));
            assertThat(chart.warnings()).contains(warning);
        }
    }

    @Test
    @EnabledIfEnvironmentVariable(named = "IT_PYTHON", matches = ".+")
    void everySpecIsValidVegaLite(@TempDir Path folder) throws Exception {
        List<String> specs = new ArrayList<>();
        try (Connection connection = DB.nlsql()) {
            for (Arguments shape :
                    shapes().filter(shape -> !shape.get()[0].equals("none")).toList()) {
                specs.add(
                        chart(connection, run((String) shape.get()[1], "CHART")).spec());
            }
            for (String columns : List.of("day", "day, 'All' AS kind")) {
                for (String analysis : List.of("FORECAST", "ANOMALIES")) {
                    try (Statement statement = connection.createStatement();
                            ResultSet rows = statement.executeQuery(
                                    run("SELECT " + columns + ", amount FROM t WHERE i < 30", analysis))) {
                        specs.add(rows.unwrap(Answer.class).chart().orElseThrow());
                    }
                }
            }
        }
        String validator = Project.ROOT
                .resolve("integration-tests/src/test/python/validate_specs.py")
                .toString();
        try (CommandRun python = new CommandRun(
                Map.of(),
                List.of(
                        System.getenv("IT_PYTHON"),
                        validator,
                        Files.write(folder.resolve("specs"), specs).toString()))) {
            python.expectExit(0);
            assertThat(python.out()).contains(specs.size() + " valid");
        }
    }

    @Test
    void aKindThatTheQuestionNamesWinsIfItFits() throws Exception {
        try (ScriptedModel model = new ScriptedModel()
                        .reply(
                                BY_CITY,
                                "SELECT city, 160000 - sum(amount) AS loss FROM t GROUP BY 1",
                                "SELECT to_char(day, 'YYYY-MM') AS month, sum(amount) FROM t GROUP BY 1");
                Connection connection =
                        DriverManager.getConnection(DB.nlsqlUrl() + "&nlsql.chart=model&" + model.urlOptions())) {
            assertThat(chart(connection, "ASK '各城市金额的饼图' FOR CHART").kind()).isEqualTo("pie");
            Chart negative = chart(connection, "ASK 'a pie chart of losses' FOR CHART");
            assertThat(negative.kind()).isEqualTo("bar");
            assertThat(negative.warnings()).contains("does not make a pie chart");
            assertThat(chart(connection, "ASK 'amount by month as bars' FOR CHART")
                            .kind())
                    .isEqualTo("bar");
            assertThat(model.prompts()).hasSize(3);
        }
    }

    @Test
    void theMeasureThatTheQuestionNamesIsDrawn() throws Exception {
        try (ScriptedModel model = new ScriptedModel()
                        .reply("SELECT channel, sum(amount) AS amount, count(*) AS sales FROM t GROUP BY 1");
                Connection connection = DriverManager.getConnection(DB.nlsqlUrl() + "&" + model.urlOptions())) {
            assertThat(chart(connection, "ASK 'amount by channel' FOR CHART").warnings())
                    .contains("shows amount, and leaves out sales");
        }
    }

    @Test
    void theModelMayChooseAndSeesNoValue() throws Exception {
        try (ScriptedModel model = new ScriptedModel().reply("Pie.", "a radar");
                Connection connection =
                        DriverManager.getConnection(DB.nlsqlUrl() + "&nlsql.chart=model&" + model.urlOptions())) {
            assertThat(chart(connection, run(BY_CITY, "CHART")).kind()).isEqualTo("pie");
            assertThat(chart(connection, run(BY_CITY, "CHART ")).warnings()).contains("so the rules chose");
            assertThat(model.prompts()).noneMatch(prompt -> prompt.contains("Paulo"));
        }
    }

    @Test
    void aMachineWithoutFontsGetsTheSpec(@TempDir Path folder) throws Exception {
        Path noFonts = Files.writeString(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");
        Path script = Files.writeString(
                folder.resolve("script.sql"),
                "SELECT png IS NULL AS missing, left(spec, 10) AS spec, nlsql_warnings FROM (" + run(BY_CITY, "CHART")
                        + ") c;");
        List<String> classPath = new ArrayList<>(List.of(
                Project.DRIVER_JAR.toString(),
                Project.locationOf(org.postgresql.PGConnection.class).toString()));
        classPath.addAll(ClientProcess.jars("sqlline|jline|jansi|jna"));
        List<String> command = List.of(
                Project.JAVA.toString(),
                "-Duser.home=" + folder,
                "-cp",
                String.join(File.pathSeparator, classPath),
                "sqlline.SqlLine",
                "-u",
                DB.nlsqlUrl() + "&nlsql.columns=warnings",
                "-n",
                DB.user(),
                "-p",
                DB.password(),
                "--outputformat=csv",
                "--run=" + script);
        try (CommandRun sqlline = new CommandRun(Map.of("FONTCONFIG_FILE", noFonts.toString()), command)) {
            sqlline.expectExit(0);
            assertThat(sqlline.out()).contains("'true','{\"$schema\"'", "finds no fonts");
        }
    }
}
