package dev.nlsql.it.support;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Scenarios.Step;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The home folder, the model and the connections of one case of {@link Scenarios}, and the checks of its steps. */
final class ScenarioRun implements AutoCloseable {
    private static final Pattern EMBEDDED_QUERY = Pattern.compile("\\{\\{(.+?)}}");

    /** The rows lack nlsql's own columns, which the text has too. */
    private record Result(List<String> rows, String text, List<String> warnings) {}

    private final TestWarehouse.Database database;
    private final Path home;
    private final ScriptedModel model = new ScriptedModel();
    private final Properties options = new Properties();
    private final Map<String, Connection> connections = new HashMap<>();

    ScenarioRun(TestWarehouse.Database database, @Nullable List<String> catalog) throws IOException {
        this.database = database;
        // Left for the build to clean, since sampling may write there after the case has ended.
        home = Files.createTempDirectory(Files.createDirectories(Project.HOME.resolveSibling("case-homes")), "home");
        options.putAll(model.options());
        options.setProperty("nlsql.home", home.toString());
        if (catalog != null) {
            Path folder = Files.createDirectory(home.resolve("catalog"));
            Files.write(folder.resolve("catalog.yaml"), catalog);
            options.setProperty("nlsql.catalog", folder.toString());
        }
    }

    void check(String label, Step step) throws IOException, SQLException {
        Connection connection = connection(step);
        String sql = filled(connection, step.sql());
        if (step.file() != null) {
            Path file = Files.createDirectories(home.resolve("files")).resolve(step.file());
            sql = sql.replace("{file}", Files.writeString(file, step.text()).toString());
        }
        String reply = filled(
                connection,
                step.model() == null ? requireNonNullElse(step.reply(), "") : "```sql\n" + step.model() + "\n```");
        AtomicInteger calls = new AtomicInteger();
        model.always(prompt -> {
            calls.incrementAndGet();
            return reply;
        });

        Result result;
        try {
            result = run(connection, sql, step.with());
            checkSuccess(label, step, connection, result);
        } catch (SQLException e) {
            checkFailure(label, step, e);
            result = new Result(List.of(), String.valueOf(e.getMessage()), List.of());
        }
        for (String text : requireNonNullElse(step.lacks(), List.<String>of())) {
            assertThat(result.text()).as(label).doesNotContain(filled(connection, text));
        }
        if (step.calls() != null) {
            assertThat(calls).as(label + ": model calls").hasValue(step.calls());
        }
    }

    private static void checkSuccess(String label, Step step, Connection connection, Result result) {
        assertThat(step.error())
                .as("%s: did not fail, but gave %s", label, result.text())
                .isNull();
        String right = step.right() == null ? step.rightOrRefused() : step.right();
        if (right != null) {
            assertThat(result.rows())
                    .as(label)
                    .containsExactlyInAnyOrderElementsOf(plainRows(connection, filled(connection, right)));
        }
        for (String text : requireNonNullElse(step.has(), List.<String>of())) {
            assertThat(result.text()).as(label).contains(filled(connection, text));
        }
        if (step.quiet()) {
            // What a model is sent is told once, and says nothing of the answer.
            assertThat(result.warnings())
                    .as(label + ": warnings")
                    .allMatch(text -> text.contains("is sent your questions"));
        }
    }

    private static void checkFailure(String label, Step step, SQLException error) {
        String state = String.valueOf(error.getSQLState());
        boolean expected = step.error() != null
                ? state.matches(step.error())
                : step.mayFail() || (step.rightOrRefused() != null && state.matches("3800[23]"));
        if (!expected) {
            throw new AssertionError(label + " failed with " + state + ": " + error.getMessage(), error);
        }
    }

    private Connection connection(Step step) throws SQLException {
        String user = requireNonNullElse(step.user(), "");
        String host = requireNonNullElse(step.host(), "127.0.0.1");
        Connection connection = connections.get(user + "@" + host);
        if (connection == null) {
            Properties properties = new Properties();
            properties.putAll(options);
            properties.putAll(database.login());
            if (step.user() != null) {
                database.execute(
                        "ALTER ROLE " + user + " PASSWORD '" + database.login().get("password") + "'");
                properties.setProperty("user", user);
            }
            String url = database.nlsqlUrl().replaceFirst("://[^:/]+", "://" + host);
            connection = DriverManager.getConnection(url, properties);
            connections.put(user + "@" + host, connection);
        }
        return connection;
    }

    private static Result run(Connection connection, String sql, @Nullable JsonArray parameters) throws SQLException {
        if (parameters == null) {
            try (Statement statement = connection.createStatement()) {
                return result(statement, statement.execute(sql));
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameter(connection, parameters.get(i)));
            }
            return result(statement, statement.execute());
        }
    }

    private static @Nullable Object parameter(Connection connection, JsonElement json) throws SQLException {
        if (json instanceof JsonArray array) {
            Object[] items =
                    array.asList().stream().map(JsonElement::getAsString).toArray();
            // Most other drivers have no arrays.
            return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL")
                    ? connection.createArrayOf("text", items)
                    : items;
        }
        if (json instanceof JsonObject time) {
            return time.has("date")
                    ? Date.valueOf(time.get("date").getAsString())
                    : Timestamp.valueOf(time.get("timestamp").getAsString());
        }
        if (json instanceof JsonPrimitive value) {
            return value.isNumber()
                    ? value.getAsBigDecimal()
                    : value.isBoolean() ? value.getAsBoolean() : value.getAsString();
        }
        return null;
    }

    private static Result result(Statement statement, boolean hasRows) throws SQLException {
        if (!hasRows) {
            return new Result(List.of(), "", List.of());
        }
        try (ResultSet result = statement.getResultSet()) {
            List<String> labels = Results.labels(result);
            List<String> rows = new ArrayList<>();
            StringBuilder text = new StringBuilder();
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= labels.size(); column++) {
                    text.append(result.getString(column)).append('\n');
                    if (!labels.get(column - 1).startsWith("nlsql_")) {
                        cells.add(cell(result, column));
                    }
                }
                rows.add(String.join(" | ", cells));
            }
            boolean answer = result.isWrapperFor(Answer.class);
            return new Result(
                    rows, text.toString(), answer ? result.unwrap(Answer.class).warnings() : List.of());
        }
    }

    /** Numbers are equal whatever their type and scale. */
    private static String cell(ResultSet result, int column) throws SQLException {
        return result.getObject(column) instanceof Number number && Double.isFinite(number.doubleValue())
                ? new BigDecimal(number.toString())
                        .round(MathContext.DECIMAL64)
                        .stripTrailingZeros()
                        .toPlainString()
                : String.valueOf(result.getString(column));
    }

    /** On the step's own connection, whose time zone and search path count. */
    private static List<String> plainRows(Connection connection, String sql) {
        try {
            return run(connection, sql, null).rows();
        } catch (SQLException e) {
            throw new IllegalStateException("The case's own SQL failed: " + sql, e);
        }
    }

    private static String filled(Connection connection, String text) {
        return EMBEDDED_QUERY
                .matcher(text)
                .replaceAll(query -> Matcher.quoteReplacement(
                        plainRows(connection, query.group(1)).get(0)));
    }

    @Override
    public void close() throws SQLException {
        try (model) {
            for (Connection connection : connections.values()) {
                connection.close();
            }
        }
    }
}
