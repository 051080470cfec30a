package dev.nlsql.engine.internal.analysis.cause;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.Engine;
import dev.nlsql.engine.internal.analysis.Analysis;
import dev.nlsql.engine.internal.analysis.AnalysisRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.model.ApplicationModelSpec;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.testing.FixedSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** An engine on a new SQLite database, whose model gives the replies that a test has queued. */
final class CauseFixture implements AutoCloseable {
    final Deque<String> replies = new ArrayDeque<>();
    final List<String> prompts = new ArrayList<>();
    final Engine engine;
    private final Connection connection;

    /** The rows are written as {@code cause | baseline | actual | share}, with two decimals at most. */
    record Found(List<String> rows, Translation translation) {
        String explanation() {
            return translation.explanation();
        }
    }

    /** Each option is {@code name=value}. */
    CauseFixture(Path folder, String script, String catalog, String... options) throws IOException, SQLException {
        Path home = Files.createTempDirectory(folder, "home");
        Path notes = Files.createDirectory(home.resolve("notes"));
        Files.writeString(notes.resolve("catalog.yaml"), catalog);
        String url = "jdbc:sqlite:" + home.resolve("data.db");
        connection = DriverManager.getConnection(url);
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(script);
        }
        Map<String, String> all =
                new HashMap<>(Map.of("nlsql.home", home.toString(), "nlsql.catalog", notes.toString()));
        List.of(options).forEach(option -> all.put(option.split("=", 2)[0], option.split("=", 2)[1]));
        Settings settings = Settings.read(Map.of(), all, new Properties(), Map.of());
        ModelSpec model = ApplicationModelSpec.create(
                "scripted",
                prompt -> {
                    prompts.add(prompt.toString());
                    return new Completion(replies.remove(), false, null, null, List.of());
                },
                settings);
        WarehouseLogin login = new WarehouseLogin(DriverManager.getDriver(url), url, new Properties());
        engine = new Engine(connection, login, settings, model, FixedSchema.execution());
    }

    Found run(String sql, String at) throws SQLException {
        return toFound(engine.analyse(sql, new AnalysisRequest(Analysis.CAUSES, null, at), FixedSchema.execution()));
    }

    Found ask(String... steps) throws SQLException {
        return askAt(null, steps);
    }

    Found askAt(String at, String... steps) throws SQLException {
        AnalysisRequest request = new AnalysisRequest(Analysis.CAUSES, null, at);
        return toFound(engine.analyse(Question.of(List.of(steps)), request, FixedSchema.execution()));
    }

    private static Found toFound(Engine.AnalysedQuery analysed) {
        return new Found(
                analysed.listing().rows().stream()
                        .map(row -> row.stream()
                                .map(value -> Grid.toText(
                                        value instanceof Double number ? Math.rint(100 * number) / 100 : value))
                                .collect(joining(" | ")))
                        .toList(),
                analysed.translation());
    }

    @Override
    public void close() throws SQLException {
        engine.close();
        connection.close();
    }
}
