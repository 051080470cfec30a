package dev.nlsql.it.fuzz;

import static dev.nlsql.it.fuzz.Target.require;

import dev.nlsql.catalog.internal.Catalog;
import dev.nlsql.catalog.internal.Column;
import dev.nlsql.catalog.internal.Keys;
import dev.nlsql.catalog.internal.Scope;
import dev.nlsql.catalog.internal.Table;
import dev.nlsql.catalog.internal.TableName;
import dev.nlsql.engine.internal.dialect.Dialect;
import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.dialect.Routine;
import dev.nlsql.engine.internal.dialect.Scanner;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.dialect.sqlite.SqliteLanguage;
import dev.nlsql.engine.internal.explain.Explainer;
import dev.nlsql.engine.internal.guard.Allowlist;
import dev.nlsql.engine.internal.guard.Guard;
import dev.nlsql.engine.internal.sql.Fault;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The guard of every dialect, over a shop whose table secrets and column staff.salary are outside the scope. */
final class GuardTarget implements Target {
    private static final List<String> PATH = List.of("main");
    private static final Scope SCOPE = new Scope(List.of(), List.of("secrets", "*.staff.salary"), true);
    private static final Allowlist NOTHING_MORE = new Allowlist(List.of(), List.of());
    private static final int LONGEST_PREPARED = 2_000;
    private static final Catalog SHOP = new Catalog(List.of(
            table("stores", "id", "city", "opened"),
            table("sales", "id", "store_id", "amount", "sold"),
            table("staff", "id", "name", "salary"),
            table("secrets", "id", "token")));

    private final List<Schema> schemas =
            LexerTarget.LANGUAGES.stream().map(GuardTarget::schema).toList();
    private final Connection whole = sqlite(SHOP);
    private final Connection inScope = sqlite(SCOPE.apply(SHOP));

    GuardTarget() throws SQLException {}

    @Override
    public List<String> seeds() throws IOException {
        return Seeds.queries();
    }

    @Override
    public void check(String text) {
        for (Schema schema : schemas) {
            Guard.Admitted admitted;
            try {
                admitted = Guard.admit(text, schema, NOTHING_MORE);
            } catch (Fault refusal) {
                continue;
            }
            require(text.startsWith(admitted.sql()), "what is admitted is what was written");
            require(
                    admitted.tables().stream()
                            .flatMap(table -> table.columnNames().stream())
                            .noneMatch(Set.of("token", "salary")::contains),
                    "only what is in scope is read");
            require(!Explainer.explain(admitted).isBlank(), "every query has an explanation");
            if (schema.dialect().language() instanceof SqliteLanguage && text.length() <= LONGEST_PREPARED) {
                int columns = columns(whole, admitted.sql());
                require(
                        columns < 0 || columns == columns(inScope, admitted.sql()),
                        "SQLite reads it the same where nothing outside the scope exists");
            }
        }
    }

    /** Negative if the query is not valid there. */
    private static int columns(Connection connection, String sql) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return statement.getMetaData().getColumnCount();
        } catch (SQLException invalid) {
            return -1;
        }
    }

    private static Table table(String name, String... columns) {
        return new Table(
                new TableName("main", name),
                Table.Kind.TABLE,
                null,
                Stream.of(columns)
                        .map(column -> new Column(column, "text", true, null, List.of(), true))
                        .toList(),
                Keys.NONE,
                false,
                false,
                List.of());
    }

    private static Connection sqlite(Catalog catalog) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        try (Statement statement = connection.createStatement()) {
            for (Table table : catalog.tables()) {
                statement.execute(
                        "CREATE TABLE " + table.name().name() + " (" + String.join(", ", table.columnNames()) + ")");
            }
        }
        return connection;
    }

    /** The guard needs no more of a dialect than its language, while some dialects need a server to be made. */
    private static Schema schema(Language language) {
        Dialect dialect = (Dialect) Proxy.newProxyInstance(
                Dialect.class.getClassLoader(),
                new Class<?>[] {Dialect.class},
                (proxy, method, arguments) -> switch (method.getName()) {
                    case "name" -> "The warehouse";
                    case "language" -> language;
                    default -> InvocationHandler.invokeDefault(proxy, method, arguments);
                });
        List<Routine> found = List.of(Routine.userDefined("main", "leak", false));
        return Schema.of(dialect, PATH, new Scanner.Scan(SHOP, language.routines(found, PATH)), SCOPE);
    }
}
