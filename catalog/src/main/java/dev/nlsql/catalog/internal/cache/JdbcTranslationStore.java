package dev.nlsql.catalog.internal.cache;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.StoreConnection;
import dev.nlsql.catalog.internal.io.StoreDatabase;
import dev.nlsql.catalog.internal.io.StoreSession;
import java.sql.SQLException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores translations in a table beside a team's catalog, which it creates at the first write. */
public final class JdbcTranslationStore implements TranslationStore {
    private static final String TABLE = "nlsql_translations";
    private static final String CREATE =
            "CREATE TABLE " + TABLE + " (owner VARCHAR(100) NOT NULL, question VARCHAR(100)"
                    + " NOT NULL, written BIGINT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (owner, question))";
    private static final String WHERE_KEY = " WHERE owner = ? AND question = ?";

    private final StoreDatabase database;
    private final StoreConnection connection;

    public JdbcTranslationStore(StoreDatabase database) {
        this.database = database;
        this.connection = database.newConnection(false);
    }

    @Override
    public Optional<String> read(Key key) throws CatalogException, InterruptedException {
        return call(connection, "read", session -> select(session, key));
    }

    @Override
    public List<String> readNewest(String owner, int limit) throws CatalogException, InterruptedException {
        String newest = " WHERE owner = ? ORDER BY written DESC LIMIT " + limit;
        return call(connection, "read", session -> selectAll(session, newest, owner));
    }

    @Override
    public Map<Key, String> readNewestOfAll(int limit) throws CatalogException, InterruptedException {
        String newest = " WHERE length(owner) = " + DIGEST_LENGTH + " ORDER BY written DESC LIMIT " + limit;
        Map<Key, String> texts = new LinkedHashMap<>();
        for (List<String> row : call(connection, "read", session -> selectRows(session, newest))) {
            texts.put(new Key(row.get(0), row.get(1)), row.get(2));
        }
        return texts;
    }

    private Optional<String> select(StoreSession session, Key key) throws SQLException {
        return selectAll(session, WHERE_KEY, key.owner(), key.question()).stream()
                .findFirst();
    }

    private List<String> selectAll(StoreSession session, String clauses, Object... values) throws SQLException {
        return selectRows(session, clauses, values).stream()
                .map(row -> row.get(2))
                .toList();
    }

    private List<List<String>> selectRows(StoreSession session, String clauses, Object... values) throws SQLException {
        try {
            return session.queryRows("SELECT owner, question, content FROM " + TABLE + clauses, values);
        } catch (SQLException e) {
            if (!database.isMissingTable(e)) {
                throw e;
            }
            return List.of();
        }
    }

    @Override
    public boolean compareAndSet(Key key, @Nullable String expected, @Nullable String text)
            throws CatalogException, InterruptedException {
        long now = System.currentTimeMillis();
        String owner = key.owner();
        String question = key.question();
        String unchanged = WHERE_KEY + " AND content = ?";
        String update = "UPDATE " + TABLE + " SET content = ?, written = ?" + unchanged;
        return call(connection, "write", session -> {
            if (expected == null) {
                return text == null ? select(session, key).isEmpty() : insert(session, key, text, now);
            }
            return text == null
                    ? session.update("DELETE FROM " + TABLE + unchanged, owner, question, expected)
                    : session.update(update, text, now, owner, question, expected);
        });
    }

    /** Another process may create the table or the row meanwhile, so the row that is there afterwards decides. */
    private boolean insert(StoreSession session, Key key, String text, long now) throws SQLException {
        String sql = "INSERT INTO " + TABLE + " (owner, question, written, content) VALUES (?, ?, ?, ?)";
        Object[] row = {key.owner(), key.question(), now, text};
        try {
            try {
                return session.update(sql, row);
            } catch (SQLException e) {
                if (!database.isMissingTable(e)) {
                    throw e;
                }
                createTable(session);
                return session.update(sql, row);
            }
        } catch (SQLException e) {
            if (isUnreachable(e)) {
                throw e;
            }
            return select(session, key).orElseThrow(() -> e).equals(text);
        }
    }

    private void createTable(StoreSession session) throws SQLException {
        try {
            session.update(CREATE);
        } catch (SQLException e) {
            if (!database.hasTable(session, TABLE)) {
                throw e;
            }
        }
    }

    /** Uses a connection of its own: nobody waits for this, so nobody would abort the shared one if it hung. */
    @Override
    public void evict(int limit) throws CatalogException, InterruptedException {
        long expired = Instant.now().minus(RETENTION).toEpochMilli();
        try (StoreConnection own = database.newConnection(false)) {
            call(own, "clear", session -> {
                String lastKept =
                        "SELECT written FROM " + TABLE + " ORDER BY written DESC LIMIT 1 OFFSET " + (limit - 1);
                long oldest = session.queryColumn(lastKept).stream()
                        .map(Long::valueOf)
                        .reduce(expired, Math::max);
                return session.update("DELETE FROM " + TABLE + " WHERE written < ?", oldest);
            });
        }
    }

    private <T> T call(StoreConnection target, String verb, StoreConnection.Call<T> call)
            throws CatalogException, InterruptedException {
        try {
            return target.call(call);
        } catch (SQLException e) {
            String advice = isUnreachable(e)
                    ? "Check that the database is there."
                    : "Its login needs SELECT, INSERT, UPDATE and DELETE on this table: " + CREATE;
            throw new CatalogException("Cannot %s the translations in %s (%s). %s"
                    .formatted(verb, database, database.describe(e), advice));
        }
    }

    /** Class 57P is PostgreSQL's for a server that is stopping or starting. */
    private static boolean isUnreachable(SQLException e) {
        return String.valueOf(e.getSQLState()).matches("(08|57P).*");
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public String toString() {
        return database.toString();
    }

    @Override
    public void close() {
        connection.close();
    }
}
