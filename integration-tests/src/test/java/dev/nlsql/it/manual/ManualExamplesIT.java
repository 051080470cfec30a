package dev.nlsql.it.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's statements, connects with its settings, and compiles its Java. {@link GuidesIT} runs the statements
 * of the guides, which need the demo shop.
 */
class ManualExamplesIT {
    private static final Pattern OURS = Pattern.compile("\\b(ASK|NLSQL) ");
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE stores (id int PRIMARY KEY, city text);
            CREATE TABLE orders (store_id int REFERENCES stores, day date, status text, total numeric);
            INSERT INTO stores VALUES (1, 'Lisbon'), (2, 'Porto');
            INSERT INTO orders SELECT 1 + n % 2, date '2023-01-01' + n, 'paid', n FROM generate_series(0, 729) n
            """);

    static Stream<ManualPage> pagesWithStatements() throws IOException {
        return ManualPage.all()
                .filter(page -> !page.isGuide() && !statements(page).isEmpty());
    }

    private static List<String> statements(ManualPage page) {
        return page.examples().stream()
                .filter(example -> example.language().equals("sql"))
                .flatMap(example -> example.statements().stream())
                .filter(OURS.asPredicate())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pagesWithStatements")
    void statementsRunInTheOrderShown(ManualPage page, @TempDir Path folder) throws Exception {
        Path dbt = Files.createDirectories(folder.resolve("analytics/target"));
        Files.copy(
                Project.ROOT.resolve(
                        "catalog/src/test/resources/dev/nlsql/catalog/internal/importer/dbt/bakery/manifest.json"),
                dbt.resolve("manifest.json"));
        try (ScriptedModel model = new ScriptedModel().always(ManualExamplesIT::query);
                Connection connection = DB.nlsql(
                        model.options(),
                        Project.temporaryHome(folder.resolve("home")),
                        Map.of("nlsql.files", folder.toString()))) {
            for (String sql : statements(page)) {
                try (PreparedStatement statement =
                        connection.prepareStatement(sql.replace("/srv", folder.toString()))) {
                    for (int i = 1; i <= statement.getParameterMetaData().getParameterCount(); i++) {
                        statement.setInt(i, 1);
                    }
                    try (ResultSet rows = statement.executeQuery()) {
                        assertThat(Results.labels(rows)).as(sql).isNotEmpty();
                    }
                }
            }
        }
    }

    private static String query(String prompt) {
        if (prompt.contains("why did revenue fall")) {
            // The orders are moved so that they reach last month on any day.
            return "SELECT date_trunc('month', current_date - (day - date '2023-01-01')) AS month, city,"
                    + " sum(total) AS revenue FROM orders JOIN stores ON id = store_id GROUP BY 1, 2";
        }
        return prompt.contains("by month")
                ? "SELECT date_trunc('month', day) AS month, sum(total) AS revenue FROM orders GROUP BY 1"
                : "SELECT city, sum(total) AS revenue, count(*) AS people FROM orders JOIN stores ON id = store_id"
                        + " GROUP BY city";
    }

    /** Options are checked on connecting, and nothing that they name is reached before the first question. */
    @Test
    void settingsAreAccepted() throws Exception {
        List<String> examples = ManualPage.all()
                .flatMap(page -> page.examples("properties").stream())
                .filter(example -> example.startsWith("nlsql."))
                .toList();
        assertThat(examples).isNotEmpty();
        for (String example : examples) {
            Properties read = new Properties();
            read.load(new StringReader(example));
            Map<String, String> options = new HashMap<>();
            read.stringPropertyNames().forEach(key -> options.put(key, read.getProperty(key)));
            try (Connection connection = DB.nlsql(options)) {
                assertThat(connection.isValid(0)).as(example).isTrue();
            }
        }
    }

    /** The Spark example and the sample program are left out, since they have tests that run them. */
    @Test
    void javaCompiles(@TempDir Path folder) throws IOException {
        String fragments = ManualPage.all()
                .flatMap(page -> page.examples("java").stream())
                .filter(example -> !example.matches("(?s).*(spark\\.|void main).*"))
                .collect(joining("\n} {\n", "{\n", "\n}"));
        Path source = Files.writeString(folder.resolve("Examples.java"), """
                import static org.jooq.impl.DSL.*;
                import dev.nlsql.driver.*;
                import dev.nlsql.engine.*;
                import java.sql.*;
                import java.util.*;
                import javax.sql.DataSource;
                import org.hibernate.query.NativeQuery;
                import org.jooq.Record;
                import org.jooq.Result;
                import org.springframework.jdbc.core.*;

                abstract class Examples {
                    record Town(String name, int people) {}
                    interface Gateway { String complete(Object prompt); }
                    Connection connection; Statement statement; ResultSet rows; DataSource pool; String question;
                    Gateway gateway; JdbcTemplate jdbc; org.hibernate.Session session; org.jooq.DSLContext dsl;
                    abstract void export(ResultSet row);
                    void all() throws Exception { %s }
                }
                """.formatted(fragments));
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        StringWriter errors = new StringWriter();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, null)) {
            boolean compiled = compiler.getTask(
                            errors, files, null, List.of("-proc:none"), null, files.getJavaFileObjects(source))
                    .call();
            assertThat(compiled).as("%s", errors).isTrue();
        }
    }
}
