package dev.nlsql.example.internal.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.nlsql.driver.Answer;
import dev.nlsql.driver.Progress;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.example.internal.client.TextRows.Limit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A connection that runs one statement at a time. {@link #stage} and {@link #cancel} may come from any thread, and a
 * statement that runs when the JVM exits is cancelled.
 */
public final class ClientSession implements AutoCloseable {
    private static final int TIMEOUT_SECONDS = 3;
    private static final Limit LISTING_LIMIT = new Limit(1_000_000, Long.MAX_VALUE);
    private static final Limit TRIAL_LIMIT = new Limit(100_000, Long.MAX_VALUE);
    private static final Set<Running> ALL_RUNNING = ConcurrentHashMap.newKeySet();

    static {
        // A database goes on with a query whose client has gone, so it is told to stop, and given a moment to.
        Runtime.getRuntime().addShutdownHook(new Thread(ClientSession::cancelAll, "statement-cancel"));
    }

    private record Running(Statement statement, CompletableFuture<Boolean> ended) {
        void cancel() {
            try {
                statement.cancel();
            } catch (SQLException alreadyEnded) {
                ended.complete(true);
            }
        }
    }

    private interface Work<I, T> {
        T run(I input) throws SQLException;
    }

    public interface RowConsumer<T> {
        T accept(RowCursor rows) throws IOException, SQLException;
    }

    private final Database database;
    private final Connection connection;
    private volatile @Nullable Running running;
    private volatile boolean cancelled;

    private ClientSession(Database database, Connection connection) {
        this.database = database;
        this.connection = connection;
    }

    public static ClientSession open(Database database) throws SQLException {
        // The SQL and the explanation are shown once, not in every row.
        ClientSession session = new ClientSession(
                database, database.with("nlsql.columns", "none").connect());
        try {
            // The driver connects even if config.properties is damaged, and a model would then look unset.
            ClientSettings.read(session);
            return session;
        } catch (SQLException e) {
            try (session) {
                throw e;
            }
        }
    }

    public Database database() {
        return database;
    }

    public DatabaseMetaData metadata() throws SQLException {
        return connection.getMetaData();
    }

    /** Returns the login's name, if it has one. Hive's driver does not tell it. */
    public @Nullable String user() throws SQLException {
        if (!"Hive JDBC".equals(metadata().getDriverName())) {
            return metadata().getUserName();
        }
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT current_user()")) {
            return row.next() ? row.getString(1) : null;
        }
    }

    public boolean isConnected() throws SQLException {
        return connection.isValid(TIMEOUT_SECONDS);
    }

    public ClientResult query(UserQuery query, Limit limit) throws SQLException {
        return analyse(query, null, "", limit);
    }

    public ClientResult analyse(UserQuery query, @Nullable AnalysisName analysis, String argument, Limit limit)
            throws SQLException {
        String clause = analysis == null ? "" : analysis.clause(argument);
        List<String> texts = new ArrayList<>(query.texts());
        if (clause.endsWith("?")) {
            texts.add(argument);
        }
        String sql =
                (query.hasQuestion() ? "ASK " : "NLSQL RUN ") + query.placeholders() + clause + " WITHOUT METADATA";
        return read(sql, texts, limit, rows -> {
            Answer answer = rows.unwrap(Answer.class);
            TextRows values = TextRows.read(rows, limit, analysis != null);
            return new ClientResult(
                    analysis,
                    argument,
                    values,
                    AnswerDetails.from(answer),
                    answer.chart().orElse(null));
        });
    }

    /** Checks and runs SQL, and hands over its rows as they come. {@code maxRows} replaces {@code nlsql.maxRows}. */
    public <T> T stream(String sql, int maxRows, RowConsumer<T> consumer) throws IOException, SQLException {
        try {
            return read("NLSQL RUN ? WITHOUT METADATA", List.of(sql), new Limit(maxRows, Long.MAX_VALUE), rows -> {
                try {
                    return consumer.accept(TextRows.cursor(rows, false));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Checks and runs SQL only to see whether it fails, which it may do on any row. */
    public void tryOut(String sql) throws SQLException {
        read("NLSQL RUN ? WITHOUT METADATA", List.of(sql), TRIAL_LIMIT, rows -> {
            while (rows.next()) {
                // An embedded database computes a row only when it is read.
            }
            return true;
        });
    }

    /** Returns the question if it still has this SQL, since an analysis also reads its words, and otherwise the SQL. */
    public UserQuery sourceOf(String sql, UserQuery question) throws SQLException {
        try {
            boolean same = question.hasQuestion()
                    && ClientSettings.read(this).cachesTranslations()
                    && explain(question).sql().equals(sql);
            return same ? question : UserQuery.ofSql(sql);
        } catch (NlsqlException untranslatable) {
            return UserQuery.ofSql(sql);
        }
    }

    /** Returns the SQL that a question currently has, without running it. */
    public AnswerDetails explain(UserQuery question) throws SQLException {
        String sql = "EXPLAIN ASK " + question.placeholders();
        return read(sql, question.texts(), Limit.NONE, rows -> AnswerDetails.from(rows.unwrap(Answer.class)));
    }

    /** The rows of an {@code NLSQL} statement, with a text for each {@code ?}. */
    public TextRows nlsql(String words, String... texts) throws SQLException {
        return read("NLSQL " + words, List.of(texts), LISTING_LIMIT, rows -> TextRows.read(rows, LISTING_LIMIT, false));
    }

    public TextRows teach(UserQuery question, String sql) throws SQLException {
        return nlsql("TEACH " + question.placeholders() + " AS ?", texts(question, sql));
    }

    /** The reason may be empty. */
    public void reject(UserQuery question, String sql, String reason) throws SQLException {
        nlsql(
                "REJECT " + question.placeholders() + " AS ?" + (reason.isEmpty() ? "" : " BECAUSE ?"),
                reason.isEmpty() ? texts(question, sql) : texts(question, sql, reason));
    }

    public TextRows forget(UserQuery question) throws SQLException {
        return nlsql("FORGET " + question.placeholders(), texts(question));
    }

    /** Sends the text as it is. It is not checked, and may write, so it runs to its end however many rows it gives. */
    public List<PlainSqlResult> executePlainSql(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return runCancellable(statement, plain -> PlainSqlResult.execute(plain, sql));
        }
    }

    /** Returns what the driver is doing. Poll it: it also repeats a cancel that came just before a statement began. */
    public String stage() {
        Running now = running;
        if (now != null && cancelled) {
            now.cancel();
            return "Cancelling";
        }
        try {
            return now != null && now.statement().getWarnings() instanceof Progress progress
                    ? String.valueOf(progress.getMessage())
                    : "Working";
        } catch (SQLException closed) {
            return "Working";
        }
    }

    /** Stops the running statement, and fails every later one until {@link #resume}. */
    public void cancel() {
        cancelled = true;
        Running now = running;
        if (now != null) {
            now.cancel();
        }
    }

    public void resume() {
        cancelled = false;
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }

    private static String[] texts(UserQuery question, String... more) {
        return Stream.concat(question.texts().stream(), Stream.of(more)).toArray(String[]::new);
    }

    private <T> T read(String sql, List<String> texts, Limit limit, Work<ResultSet, T> reader) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < texts.size(); i++) {
                statement.setString(i + 1, texts.get(i));
            }
            statement.setMaxRows(limit.toFetch());
            return runCancellable(statement, prepared -> reader.run(prepared.executeQuery()));
        }
    }

    private <S extends Statement, T> T runCancellable(S statement, Work<S, T> work) throws SQLException {
        Running now = new Running(statement, new CompletableFuture<>());
        running = now;
        ALL_RUNNING.add(now);
        try {
            if (cancelled) {
                throw ErrorCode.CANCELLED.error("The statement was cancelled.");
            }
            return work.run(statement);
        } finally {
            running = null;
            ALL_RUNNING.remove(now);
            now.ended().complete(true);
        }
    }

    private static void cancelAll() {
        List<Running> all = List.copyOf(ALL_RUNNING);
        all.forEach(Running::cancel);
        all.forEach(one -> one.ended().completeOnTimeout(false, TIMEOUT_SECONDS, SECONDS));
        all.forEach(one -> one.ended().join());
    }
}
