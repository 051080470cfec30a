package dev.nlsql.engine.internal.ask.shortform;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.nlsql.engine.internal.ask.AskPipeline;
import dev.nlsql.engine.internal.ask.prompt.Prompt;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.PromptRequest;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.model.Completion;
import dev.nlsql.engine.internal.model.CompletionOptions;
import dev.nlsql.engine.internal.model.Message;
import dev.nlsql.engine.internal.model.Model;
import dev.nlsql.engine.internal.model.ModelSpec;
import dev.nlsql.engine.internal.model.local.LocalModelSpec;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.testing.EngineFixture;
import dev.nlsql.engine.testing.FixedSchema;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/** A small warehouse with a catalog, and a scripted local model whose replies must match their grammar. */
final class BikeHire implements ModelSpec, Model {
    /** It starts a reply for the wide grammar. A call under one grammar gets nothing while the next reply is for the other. */
    static final String WIDE = "wide: ";

    private static final String SCHEMA = """
            CREATE TABLE towns (id integer PRIMARY KEY, name text NOT NULL UNIQUE, country text NOT NULL);
            CREATE TABLE docks (id integer PRIMARY KEY, name text NOT NULL, town_id integer NOT NULL REFERENCES towns (id));
            CREATE TABLE members (id integer PRIMARY KEY, last_name text NOT NULL, first_name text NOT NULL, email text,
                birth_date date, signup_date date NOT NULL, town_id integer REFERENCES towns (id),
                sponsored_by integer REFERENCES members (id));
            CREATE TABLE bikes (id integer PRIMARY KEY, name text NOT NULL, style text NOT NULL, weight real,
                "Maker's ""Mark\\"" " text);
            CREATE TABLE rides (id integer PRIMARY KEY, member_id integer REFERENCES members (id),
                bike_id integer NOT NULL REFERENCES bikes (id), dock_id integer NOT NULL REFERENCES docks (id),
                ride_date date NOT NULL, status text NOT NULL, fare integer NOT NULL, miles integer NOT NULL);
            INSERT INTO towns VALUES (1, 'Utrecht', 'Netherlands'), (2, 'Malmö', 'Sweden'), (3, 'Quebec', 'Canada');
            INSERT INTO docks VALUES (1, 'Harbour', 1), (2, 'Castle', 2), (3, 'Market', 2);
            INSERT INTO members VALUES (1, 'Visser', 'Anouk', 'a@example.com', '1990-01-01', '2023-05-01', 2, NULL),
                (2, 'Berg', 'Nils', NULL, '1980-01-01', '2024-02-01', 1, 1), (3, 'Berg', 'Nils', NULL, NULL, '2024-03-01', 3, 1);
            INSERT INTO bikes VALUES (1, 'Heron', 'Cargo', 30, 'O''Neil "Pro" \\ Works'), (2, 'Swift', 'Racing', 8, NULL),
                (3, 'Finch', 'Racing', 10, NULL), (4, 'Dodo', 'Tandem', NULL, 'Folding Bikes');
            INSERT INTO rides VALUES (1, 1, 1, 1, '2024-01-06', 'finished', 10, 1), (2, 1, 2, 1, '2024-01-13', 'finished', 20, 2),
                (3, 2, 2, 2, '2024-02-03', 'finished', 40, 4), (4, NULL, 3, 3, '2024-04-09', 'finished', 130, 8),
                (5, 1, 1, 2, '2025-01-07', 'cancelled', 5, 0)""";
    private static final String CATALOG = """
            format: 1
            metrics:
              income:
                formula: sum(rides.fare)
                filter: rides.status = 'finished'
                time: rides.ride_date
                synonyms: [takings]
              distance:
                formula: sum(rides.miles)
                filter: rides.status = 'finished'
                time: rides.ride_date
            """;

    final Deque<String> replies = new ArrayDeque<>();
    final List<List<Message>> prompts = new ArrayList<>();
    final List<Pattern> grammars = new ArrayList<>();
    private final Connection connection;
    private final EngineFixture warehouse;
    private final AskServices services;
    Translation translation;
    int callsForSqlOnly;

    BikeHire(Path home, String moreCatalog, String... options) throws SQLException {
        this("", home, moreCatalog, options);
    }

    static BikeHire changedBy(String sql, Path home) throws SQLException {
        return new BikeHire(sql, home, "");
    }

    private BikeHire(String moreSql, Path home, String moreCatalog, String... options) throws SQLException {
        // A database in memory is sampled for two seconds at most, which a slow machine may need more than.
        connection = DriverManager.getConnection("jdbc:sqlite:" + home.resolve(UUID.randomUUID() + ".db"));
        try (Statement statement = connection.createStatement()) {
            statement.executeUpdate(SCHEMA + ";" + moreSql);
        }
        warehouse = new EngineFixture(connection, home, CATALOG + moreCatalog, options);
        Dialect dialect = warehouse.sampledSnapshot().schema().dialect();
        services = new AskServices(
                warehouse.settings(), dialect, warehouse.warehouse(), warehouse.checker(), warehouse.snapshots(), this);
    }

    /** The answer's rows as {@code a 1, b 2}. A call beyond the script is declined. */
    String ask(String question, String... script) throws SQLException {
        replies.clear();
        replies.addAll(List.of(script));
        AnsweredQuery answer = pipeline()
                .ask(
                        Question.of(List.of(question.split(" THEN ", -1))),
                        List.of(),
                        new FetchOptions(0, 0, ResultSet.TYPE_FORWARD_ONLY));
        translation = answer.translation();
        return Grid.read(answer.rows()).rows().stream()
                .map(row -> row.stream()
                        .map(value -> value == null ? "NULL" : Grid.toText(value))
                        .collect(joining(" ")))
                .collect(joining(", "));
    }

    ShortForm prepare(String question) throws SQLException {
        Snapshot snapshot = warehouse.sampledSnapshot();
        PromptRequest request = PromptRequest.of(question);
        Prompt full = services.promptBuilder().prompt(request, snapshot, FixedSchema.execution());
        return ShortForm.prepare(
                        request, full, snapshot, services.verifier().newProber(snapshot, FixedSchema.execution()))
                .orElseThrow();
    }

    AskPipeline pipeline() {
        return new AskPipeline(services, FixedSchema.execution());
    }

    @Override
    public Completion complete(List<Message> prompt, CompletionOptions options, Execution execution) {
        boolean isWide = options.grammar().contains("DATEDIFF");
        if (isWide != (!replies.isEmpty() && replies.element().startsWith(WIDE))) {
            return new Completion("", false, 1, 1, List.of());
        }
        prompts.add(prompt);
        if (replies.isEmpty()) {
            return new Completion("I cannot say.", false, 1, 1, List.of());
        }
        String reply = replies.remove().replaceFirst("^" + WIDE, "");
        if (options.grammar().contains("```")) {
            callsForSqlOnly++;
        } else if (!options.grammar().isEmpty()) {
            grammars.add(GrammarPattern.compile(options.grammar()));
            assertThat(Iterables.getLast(grammars).matcher(reply).matches())
                    .as("%s matches%n%s", reply, options.grammar())
                    .isTrue();
        }
        return new Completion(reply, false, 1, 1, List.of());
    }

    @Override
    public boolean isLocal() {
        return true;
    }

    @Override
    public int contextTokens() {
        return LocalModelSpec.CONTEXT_TOKENS;
    }

    @Override
    public Model open() {
        return this;
    }

    void shutDown() throws SQLException {
        services.close();
        warehouse.close();
        connection.close();
    }
}
