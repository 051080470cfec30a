package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.SparkServer;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The tenants of one login are told apart with no option set. */
class TenantsIT {
    private static final Map<String, String> APP = Map.of("user", "tenants_app", "password", "app");
    private static final String DEALS = """
            CREATE TABLE deals (tenant text, amount int);
            INSERT INTO deals VALUES ('a', 100), ('b', 7);
            GRANT SELECT ON deals TO tenants_app;
            ALTER TABLE deals ENABLE ROW LEVEL SECURITY;
            """;
    private static final String SCHEMAS = """
            CREATE SCHEMA a; CREATE TABLE a.deals AS SELECT 100 AS amount;
            CREATE SCHEMA b; CREATE TABLE b.deals AS SELECT 7 AS amount""";
    private static final String HISTORY = "SELECT sql FROM (NLSQL SHOW HISTORY) h";
    private static final String TOTAL = "SELECT sum(amount) FROM deals";

    private final ScriptedModel model = new ScriptedModel();

    @TempDir
    Path home;

    @BeforeAll
    static void createLogin() {
        TestPostgres.create("CREATE ROLE tenants_app LOGIN PASSWORD 'app'");
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"CREATE POLICY own ON deals USING (tenant = current_setting('App.Tenant', true))", """
        CREATE FUNCTION inner_one() RETURNS text LANGUAGE plpgsql STABLE
          AS $$ DECLARE note text := $q$it's$q$; BEGIN /* don't execute */ RETURN current_setting('app.tenant'::text); END $$;
        CREATE FUNCTION outer_one() RETURNS text LANGUAGE sql STABLE AS 'SELECT public.inner_one()';
        CREATE POLICY own ON deals USING (tenant = outer_one())""", """
        CREATE FUNCTION me() RETURNS text LANGUAGE sql STABLE RETURN current_setting('app.tenant');
        CREATE VIEW mine AS SELECT me(); GRANT SELECT ON mine TO tenants_app;
        CREATE POLICY own ON deals FOR SELECT TO tenants_app USING (tenant IN (TABLE mine))""", """
        ALTER TABLE deals RENAME TO all_deals;
        CREATE VIEW deals AS SELECT * FROM all_deals WHERE tenant = current_setting('app.tenant');
        GRANT SELECT ON deals TO tenants_app"""
            })
    void aSettingThatHidesRowsTellsThemApart(String filter) throws SQLException {
        try (Connection app = connect(TestPostgres.create(DEALS + filter), APP)) {
            assertApart(app, "SET app.tenant = 'a'", "SET app.tenant = 'b'", TOTAL, TOTAL);
        }
    }

    @Test
    void soDoesItForALoginThatOwnsTheDatabaseWhoseTeachingWithNoTenantIsTheTeams() throws SQLException {
        TestPostgres database = TestPostgres.create(
                DEALS + "CREATE POLICY own ON deals USING (tenant = current_setting('app.tenant', true))");
        database.execute("ALTER DATABASE " + database.name() + " OWNER TO tenants_app");
        try (Connection app = connect(database, APP)) {
            execute(app, "NLSQL TEACH 'for all' AS 'SELECT 5'");
            assertApart(app, "SET app.tenant = 'a'", "SET app.tenant = 'b'", TOTAL, TOTAL);
            assertThat(values(app, "ASK 'for all'")).containsExactly("5");
        }
    }

    @Test
    void aPolicyThatIsChangedCountsAtOnceAndASecretIsNotStored() throws SQLException {
        TestPostgres database = TestPostgres.create(DEALS + "CREATE POLICY own ON deals USING (true)");
        try (Connection app = connect(database, APP)) {
            execute(app, "SET app.token = 'hunter2'; SET app.unread = 'x'");
            assertThat(table(app, "NLSQL REMEMBER 'one'").toString()).doesNotContain("identity");
            database.execute("ALTER POLICY own ON deals USING (tenant = current_setting('app.token'))");
            assertThat(table(app, "NLSQL REMEMBER 'two'").toString())
                    .contains("app.token=#")
                    .doesNotContain("hunter2", "unread");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "BEGIN RETURN current_setting('app.' || 'tenant'); END",
                "DECLARE t text; BEGIN EXECUTE 'SHOW app.tenant' INTO t; RETURN t; END",
                "BEGIN RETURN CASE WHEN pg_backend_pid() > 0 THEN current_setting('app.tenant') END; END"
            })
    void whereTheTenantCannotBeToldNothingIsShared(String body) throws SQLException {
        TestPostgres database = TestPostgres.create(DEALS + "CREATE FUNCTION me() RETURNS text LANGUAGE plpgsql AS $$ "
                + body + " $$; CREATE POLICY own ON deals USING (tenant = me())");
        model.always(prompt -> TOTAL);
        try (Connection app = connect(database, APP);
                Connection told = connect(database, APP, Map.of("nlsql.identity", "me()"));
                Connection admin = connect(database)) {
            execute(admin, "NLSQL TEACH 'for all' AS 'SELECT 5'");
            execute(app, "SET app.tenant = 'a'");
            assertThat(values(app, "ASK 'total' THEN 'again'")).containsExactly("100");
            assertThat(answer(app, "ASK 'total'").source()).hasValue("model");
            assertThat(values(app, "ASK 'for all'")).containsExactly("5");
            for (String statement : List.of("SHOW HISTORY", "SHOW STATS", "REMEMBER 'x'", "TEACH 'q' AS 'SELECT 1'")) {
                assertFails("42501", () -> table(app, "NLSQL " + statement))
                        .withMessageContainingAll("the policy own", "nlsql.identity");
            }
            assertThat(home.resolve("translations")).doesNotExist();
            assertApart(told, "SET app.tenant = 'a'", "SET app.tenant = 'b'", TOTAL, TOTAL);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "DUCKDB", "H2", "MARIADB", "MYSQL", "TRINO", "SPARK"})
    void aSchemaTellsThemApart(TestWarehouse kind) throws SQLException {
        Database database = kind.empty();
        String a = "a" + UUID.randomUUID().toString().substring(0, 8)
                + (kind == TestWarehouse.SPARK ? SparkServer.schema(database.url()) : "");
        String b = "b" + a;
        if (kind.speaksMySql()) {
            database = new Database(
                    database.url(),
                    Map.of("user", "root", "password", kind.server().password()));
        }
        database.execute(
                "CREATE SCHEMA " + a,
                "CREATE SCHEMA " + b,
                "CREATE TABLE " + a + ".deals AS SELECT 100 AS amount, 'Harbour' AS stage",
                "CREATE TABLE " + b + ".deals AS SELECT 7 AS amount, 'Shelving' AS stage");
        String use = switch (kind) {
            case POSTGRESQL -> "SET search_path = ";
            case H2 -> "SET SCHEMA ";
            default -> "USE ";
        };
        try (Connection app = database.nlsql(model.options(), Map.of("nlsql.home", home.toString()))) {
            assertApart(
                    app,
                    use + a,
                    use + b,
                    "SELECT sum(amount) FROM " + a + ".deals",
                    "SELECT sum(amount) FROM " + b + ".deals");
            execute(app, "NLSQL REFRESH");
            assertThat(table(app, "NLSQL SEARCH 'harbour shelving'").toString())
                    .contains("Harbour")
                    .doesNotContain("Shelving");
            execute(app, use + b);
            execute(app, "NLSQL REFRESH");
            assertThat(table(app, "NLSQL SEARCH 'harbour shelving'").toString())
                    .contains("Shelving")
                    .doesNotContain("Harbour");
        }
    }

    @Test
    void theSearchPathThatALoginStartsWithIsNoTenants() throws SQLException {
        TestPostgres database = TestPostgres.create("CREATE SCHEMA \"Shop\"; CREATE SCHEMA postgres");
        database.execute("ALTER DATABASE " + database.name() + " SET search_path = \"$user\", \"Shop\"");
        try (Connection admin = connect(database);
                Connection app = connect(database, APP)) {
            execute(admin, "NLSQL TEACH 'for all' AS 'SELECT 5'");
            assertThat(values(app, "ASK 'for all'")).containsExactly("5");
        }
    }

    @Test
    void whatWasTranslatedBeforeASchemaCountedAsATenantsStaysThatSchemas() throws SQLException {
        TestPostgres database =
                TestPostgres.create("CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.deals (amount int)");
        database.execute("ALTER DATABASE " + database.name() + " SET search_path = a");
        model.always(prompt -> "SELECT count(*) FROM a.deals");
        try (Connection app = connect(database)) {
            execute(app, "ASK 'total'");
            database.execute("ALTER DATABASE " + database.name() + " RESET search_path");
            assertThat(table(app, "NLSQL REMEMBER 'one'").toString()).contains("schema=a");
            assertThat(answer(app, "ASK 'total'").source()).hasValue("cache");
            execute(app, "SET search_path = b");
            assertThat(answer(app, "ASK 'total'").source()).hasValue("model");
        }
    }

    @Test
    void sqlOnTablesOffTheSearchPathIsSharedOnlyWithTheSamePath() throws SQLException {
        TestPostgres database = TestPostgres.create(SCHEMAS);
        database.execute("ALTER DATABASE " + database.name() + " SET search_path = a");
        model.reply("SELECT sum(amount) FROM a.deals", "SELECT sum(amount) FROM b.deals");
        try (Connection app = connect(database)) {
            assertThat(values(app, "ASK 'total'")).containsExactly("100");
        }
        database.execute("ALTER DATABASE " + database.name() + " RESET search_path");
        try (Connection usual = connect(database)) {
            assertThat(values(usual, "ASK 'total'")).containsExactly("7");
        }
        model.reply("SELECT sum(amount) FROM b.deals");
        try (Connection usual = connect(database);
                Connection narrower = connect(database, Map.of("nlsql.exclude", "a.deals"))) {
            execute(usual, "ASK 'sum'");
            assertThat(answer(narrower, "ASK 'sum'").source()).hasValue("cache");
        }
    }

    @Test
    void historyThatNamesNoSearchPathIsShownToTheSchemaThatItRead() throws Exception {
        TestPostgres database = TestPostgres.create(SCHEMAS);
        model.always(prompt -> TOTAL);
        try (Connection a = connect(database, Map.of("currentSchema", "a"));
                Connection b = connect(database, Map.of("currentSchema", "b"));
                Connection usual = connect(database)) {
            execute(a, "ASK 'first'");
            execute(a, "NLSQL RUN 'SELECT 1'");
            unassignHistory();
            execute(usual, "NLSQL RUN 'SELECT count(*) FROM a.deals'");
            assertThat(values(a, HISTORY)).containsOnly(TOTAL, "SELECT 1");
            assertThat(values(b, HISTORY)).isEmpty();

            execute(b, "NLSQL RUN 'SELECT amount FROM deals'");
            unassignHistory();
            assertThat(values(a, HISTORY)).containsOnly(TOTAL);
            assertThat(values(b, HISTORY)).containsOnly("SELECT amount FROM deals");
        }
    }

    /** Leaves the tenants' events as a release that knew of no tenants wrote them. */
    private void unassignHistory() throws IOException {
        try (Stream<Path> files = Files.walk(home.resolve("history"))) {
            for (Path file : files.filter(one -> one.endsWith("events.jsonl")).toList()) {
                Files.writeString(
                        file,
                        Files.readString(file)
                                .replaceAll(
                                        "\"identity\":\"[^\"]*\",(\"\\w+\":\"[^\"]*\",)?\"search_path\":\\[[^]]*],",
                                        ""));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void theDatabaseThatAMariaDbUrlNamesIsATenantToo(TestWarehouse kind) throws SQLException {
        Database first = kind.empty();
        String a = first.login().get("user");
        String b = kind.empty().login().get("user");
        Database both = new Database(
                first.url(), Map.of("user", "root", "password", kind.server().password()));
        both.execute(
                "CREATE TABLE deals AS SELECT 100 AS amount, 'Harbour' AS stage",
                "CREATE TABLE " + b + ".deals AS SELECT 7 AS amount, 'Shelving' AS stage");
        try (Connection app = both.nlsql(model.options(), Map.of("nlsql.home", home.toString()))) {
            assertApart(app, "USE " + a, "USE " + b, TOTAL, TOTAL);
            execute(app, "NLSQL REFRESH");
            assertThat(table(app, "NLSQL SEARCH 'harbour shelving'").toString())
                    .contains("Harbour")
                    .doesNotContain("Shelving");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"DUCKDB", "MARIADB", "MYSQL"})
    void aVariableThatAViewReadsTellsThemApart(TestWarehouse kind) throws SQLException {
        boolean duck = kind == TestWarehouse.DUCKDB;
        Database database = kind.empty();
        database.execute(
                "CREATE TABLE all_deals AS SELECT 'a' AS tenant, 100 AS amount UNION SELECT 'b', 7",
                duck
                        ? "CREATE MACRO me() AS getvariable('tenant')"
                        : "CREATE FUNCTION me() RETURNS text NO SQL RETURN @tenant",
                "CREATE VIEW deals AS SELECT amount FROM all_deals WHERE tenant = me()");
        String set = duck ? "SET VARIABLE tenant = " : "SET @tenant = ";
        try (Connection app = database.nlsql(model.options(), Project.temporaryHome(home))) {
            assertApart(app, set + "'a'", set + "'b'", TOTAL, TOTAL);
        }
    }

    /** Ends as the first tenant. */
    private void assertApart(Connection app, String first, String second, String firstSql, String secondSql)
            throws SQLException {
        model.reply(firstSql, secondSql);
        execute(app, first);
        execute(app, "NLSQL REMEMBER 'Always mention Zanzibar'");
        execute(app, "NLSQL TEACH 'the Zanzibar total' AS 'SELECT 42'");
        assertThat(values(app, "ASK 'total'")).containsExactly("100");

        execute(app, second);
        for (String listing : List.of("HISTORY", "MEMORY", "VERIFIED", "PROPOSALS", "PROMPT 'the total'")) {
            assertThat(table(app, "NLSQL SHOW " + listing).toString())
                    .as(listing)
                    .doesNotContain("Zanzibar");
        }
        assertThat(answer(app, "ASK 'total'").source()).hasValue("model");
        assertThat(values(app, "ASK 'total'")).containsExactly("7");

        execute(app, first);
        assertThat(answer(app, "ASK 'total'").source()).hasValue("cache");
        assertThat(values(app, "ASK 'the Zanzibar total'")).containsExactly("42");
        assertThat(table(app, "NLSQL SHOW HISTORY").toString()).contains("Zanzibar");
    }

    @SafeVarargs
    private Connection connect(TestPostgres database, Map<String, String>... options) throws SQLException {
        Map<String, String> all = new HashMap<>(Project.temporaryHome(home));
        for (Map<String, String> some : options) {
            all.putAll(some);
        }
        return database.nlsql(model.options(), all);
    }
}
