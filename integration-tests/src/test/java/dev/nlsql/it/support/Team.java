package dev.nlsql.it.support;

import static dev.nlsql.it.support.Results.table;

import dev.nlsql.driver.Answer;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A PostgreSQL database, a home folder and a model, for logins with the same grants. Register it as an extension. */
public final class Team implements AfterEachCallback {
    public static final String TOTAL = "SELECT sum(freight) AS total FROM orders";
    public static final String OTHER = "SELECT sum(freight) AS total FROM orders WHERE status = 'paid'";

    /** Roles belong to the whole server. */
    private static final String ROLES = """
            CREATE ROLE team_ana LOGIN PASSWORD 'pw'; CREATE ROLE team_bob LOGIN PASSWORD 'pw';
            CREATE ROLE team_cy LOGIN PASSWORD 'pw'; CREATE ROLE team_lead LOGIN PASSWORD 'pw'""";

    static {
        TestPostgres.create(ROLES);
    }

    public final TestPostgres db = TestPostgres.create("""
            CREATE TABLE orders (id int PRIMARY KEY, status text, freight int, rep text);
            INSERT INTO orders VALUES (1, 'paid', 10, 'team_ana'), (2, 'open', 20, 'team_bob'), (3, 'PAID', 40, 'x');
            CREATE TABLE staff (id int PRIMARY KEY, salary int);
            GRANT SELECT ON orders, staff TO team_ana, team_bob, team_cy, team_lead;
            DO $$ BEGIN EXECUTE format('ALTER DATABASE %I OWNER TO team_lead', current_database()); END $$""");
    public final ScriptedModel model = new ScriptedModel();
    public final Map<String, String> options = new HashMap<>(model.options());
    private final Path home;

    public Team() {
        try {
            home = Files.createTempDirectory("nlsql-team");
            options.putAll(Project.temporaryHome(home));
            options.put(
                    "nlsql.catalog",
                    Files.createDirectory(home.resolve("notes")).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void writeNotes(String yaml) throws IOException {
        Files.writeString(home.resolve("notes/catalog.yaml"), yaml);
        try (Connection connection = connect("ana", Map.of())) {
            // This reads the catalog again at once.
            table(connection, "NLSQL SHOW MEMORY");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    /** The login is {@code ana}, {@code bob}, {@code cy}, the database's owner {@code lead}, or the superuser {@code admin}. */
    public Connection connect(String login, Map<String, String> more) throws SQLException {
        return db.nlsql(
                options, login.equals("admin") ? Map.of() : Map.of("user", "team_" + login, "password", "pw"), more);
    }

    public Answer ask(String login, String question) throws SQLException {
        return ask(login, question, Map.of());
    }

    public Answer ask(String login, String question, Map<String, String> more) throws SQLException {
        try (Connection connection = connect(login, more)) {
            return Questions.answer(connection, "ASK '" + question + "'");
        }
    }

    /** Runs statements on one connection, and returns the rows of the last, one on each line. */
    public String run(String login, String... statements) throws SQLException {
        try (Connection connection = connect(login, Map.of());
                Statement statement = connection.createStatement()) {
            String rows = "";
            for (String sql : statements) {
                rows = statement.execute(sql) ? String.join("\n", Results.rows(statement.getResultSet())) : "";
            }
            return rows;
        }
    }

    public String lastPrompt() {
        return model.prompts().get(model.prompts().size() - 1);
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        model.close();
        try (Stream<Path> files = Files.walk(home)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        }
    }
}
