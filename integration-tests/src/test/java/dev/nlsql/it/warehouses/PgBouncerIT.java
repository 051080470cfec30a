package dev.nlsql.it.warehouses;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.fails;
import static dev.nlsql.it.support.ReadOnlyRuns.run;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.ReadOnlyRuns.whenWaiting;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.PgBouncer;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.ServerFolder;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Behind a pooler in transaction mode, each transaction may meet another server session, which other clients share. */
class PgBouncerIT {
    private static final String TOTAL = "SELECT sum(amount) FROM deals";

    /** What a client could find of another in a server session. */
    private static final String LEFTOVERS = """
            SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_cursors WHERE name <> ''
            UNION ALL SELECT name FROM pg_settings WHERE source = 'session'
              AND name NOT IN ('application_name', 'client_encoding', 'DateStyle', 'TimeZone', 'extra_float_digits')
            UNION ALL SELECT 'a tenant' WHERE current_setting('app.tenant', true) <> ''
            UNION ALL SELECT 'read-only' WHERE current_setting('transaction_read_only') = 'on'
            UNION ALL SELECT 'another role' WHERE current_user <> session_user""";

    private static TestPostgres direct;
    private static Database pooled;

    private final ScriptedModel model = new ScriptedModel();

    @BeforeAll
    static void start() throws Exception {
        ServerFolder.requireWanted("PgBouncer");
        direct = TestPostgres.create("""
                CREATE ROLE pooled_app LOGIN PASSWORD 'pw';
                CREATE TABLE towns AS SELECT n AS id, CASE WHEN n < 25 THEN 'Lisbon' ELSE 'Porto' END AS city FROM generate_series(1, 50) n;
                CREATE TABLE deals (tenant text, amount int, stage text);
                INSERT INTO deals VALUES ('a', 100, 'Harbour'), ('b', 7, 'Shelving');
                ALTER TABLE deals ENABLE ROW LEVEL SECURITY;
                CREATE POLICY own ON deals USING (tenant = current_setting('app.tenant', true));
                GRANT SELECT ON towns, deals TO pooled_app""");
        pooled = PgBouncer.inFrontOf(new Database(direct.address(), Map.of("user", "pooled_app", "password", "pw")));
        leftovers();
    }

    @AfterEach
    void nothingIsLeftOnAServerSession() throws SQLException {
        model.close();
        assertThat(leftovers()).isEmpty();
    }

    /** Holds every server session at once, which also has the pooler open them all. */
    private static List<String> leftovers() throws SQLException {
        try (Connection first = pooled.plain();
                Connection second = pooled.plain()) {
            List<String> found = new ArrayList<>();
            Set<String> sessions = new HashSet<>();
            for (Connection client : List.of(first, second)) {
                execute(client, "BEGIN");
                sessions.addAll(values(client, "SELECT pg_backend_pid()"));
                found.addAll(values(client, LEFTOVERS));
            }
            execute(first, "ROLLBACK");
            execute(second, "ROLLBACK");
            assertThat(sessions).hasSize(PgBouncer.SERVER_SESSIONS);
            return found;
        }
    }

    /** pgjdbc names a statement on the server at its fifth use, and the next session would not know the name. */
    @Test
    void questionsAreAskedCachedSampledAndStreamed() throws SQLException {
        model.reply("SELECT id FROM towns ORDER BY id");
        try (Connection connection = connect();
                PreparedStatement nested =
                        connection.prepareStatement("SELECT count(*) FROM (ASK 'towns') t WHERE id > ?");
                Statement streaming = connection.createStatement()) {
            assertThat(answer(connection, "ASK 'towns'").source()).hasValue("model");
            streaming.setFetchSize(7);
            for (int i = 0; i < 8; i++) {
                assertThat(answer(connection, "ASK 'towns'").source()).hasValue("cache");
                assertThat(values(streaming.executeQuery("ASK 'towns'"))).hasSize(50);
                nested.setInt(1, i);
                assertThat(values(nested.executeQuery())).containsExactly(Integer.toString(50 - i));
            }
            execute(connection, "NLSQL REFRESH");
            assertThat(table(connection, "NLSQL SEARCH 'lisbon'").toString()).contains("Lisbon");
        }
    }

    @Test
    void tenantsThatTakeTurnsOnTheSessionsStayApart() throws SQLException {
        model.always(prompt -> TOTAL);
        try (Connection a = connect();
                Connection b = connect()) {
            for (int i = 0; i < 3; i++) {
                execute(a, "BEGIN; SET LOCAL app.tenant = 'a'");
                execute(a, "NLSQL REMEMBER 'Always mention Zanzibar'");
                assertThat(values(a, "ASK 'total'")).containsExactly("100");
                execute(a, "COMMIT");

                execute(b, "BEGIN; SET LOCAL app.tenant = 'b'");
                assertThat(values(b, "ASK 'total'")).containsExactly("7");
                assertThat(table(b, "NLSQL SHOW PROMPT 'deals by stage'").toString())
                        .doesNotContain("Zanzibar", "Harbour");
                execute(b, "COMMIT");

                assertThat(values(b, "ASK 'total'")).containsOnlyNulls();
            }
        }
    }

    @Test
    void aCancelReachesItsOwnQueryAndAFailureEndsItsTransaction() throws Exception {
        try (Connection migration = direct.plain();
                Connection observer = direct.plain();
                Connection connection = connect();
                Statement statement = connection.createStatement()) {
            execute(migration, "BEGIN; LOCK towns");
            CompletableFuture<Void> stop = whenWaiting(observer, "relation", statement::cancel);
            fails("57014", () -> statement.executeQuery(run("SELECT count(*) FROM towns")));
            stop.join();
            execute(migration, "ROLLBACK");

            fails("38002", () -> values(connection, run("SELECT 1 / (id - 1) FROM towns")));
            assertThat(leftovers()).as("while this client is still connected").isEmpty();
            assertThat(values(connection, run("SELECT count(*) FROM towns"))).containsExactly("50");
        }
    }

    private Connection connect() throws SQLException {
        return pooled.nlsql(model.options());
    }
}
