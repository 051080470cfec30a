package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Team.OTHER;
import static dev.nlsql.it.support.Team.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.driver.Answer;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.Team;
import dev.nlsql.it.support.TestPostgres;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who shares a translation, and who cannot choose another's. */
class ColleaguesIT {
    private static final String QUESTION = "total freight";

    @RegisterExtension
    final Team team = new Team();

    @TempDir
    Path laptops;

    @Test
    void colleaguesWhoAskAtOnceGetOneTranslationInAnyLetterCase() throws Exception {
        team.model.reply(TOTAL, OTHER);
        List<Callable<Answer>> asks = List.of(
                () -> team.ask("ana", QUESTION),
                () -> team.ask("bob", "Total freight?"),
                () -> team.ask("cy", "TOTAL  FREIGHT."));
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Answer> answer : threads.invokeAll(asks)) {
                assertThat(answer.get().sql()).isEqualTo(TOTAL);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(team.model.calls()).hasSize(1);
    }

    @Test
    void machinesWithOneStoreShareThroughChangesToTheSchemaAndTheGrants() throws Exception {
        team.options.put("nlsql.catalog", TestPostgres.create().url());
        team.model.reply(TOTAL);
        team.ask("ana", QUESTION, Project.temporaryHome(laptops.resolve("ana")));
        team.db.execute("ALTER TABLE orders ADD note text; CREATE TABLE scratch (n int)");

        assertThat(team.ask("bob", QUESTION, Project.temporaryHome(laptops.resolve("bob")))
                        .sql())
                .isEqualTo(TOTAL);

        team.db.execute("GRANT SELECT ON scratch TO team_ana");
        for (String login : List.of("bob", "cy", "ana")) {
            assertThat(team.ask(login, QUESTION).sql()).isEqualTo(TOTAL);
        }
        assertThat(team.model.calls()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REVOKE SELECT ON staff FROM team_bob",
                "REVOKE SELECT ON staff FROM team_bob; GRANT SELECT (id) ON staff TO team_bob",
                "ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON orders USING (rep = current_user)",
                "ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON orders TO team_ana USING (true)",
                "ALTER TABLE orders ENABLE ROW LEVEL SECURITY; ALTER TABLE orders OWNER TO team_ana",
                "CREATE VIEW mine AS SELECT * FROM orders WHERE rep = session_user; GRANT SELECT ON mine TO PUBLIC",
                """
                CREATE FUNCTION me() RETURNS text LANGUAGE sql AS 'SELECT current_user::text';
                CREATE VIEW inner_view AS SELECT * FROM orders WHERE rep = me();
                CREATE VIEW mine AS SELECT * FROM inner_view; GRANT SELECT ON mine TO PUBLIC""",
                "CREATE VIEW mine AS SELECT * FROM orders WHERE pg_has_role(rep, 'MEMBER'); GRANT SELECT ON mine TO PUBLIC",
                "CREATE SCHEMA team_bob; GRANT USAGE ON SCHEMA team_bob TO PUBLIC"
            })
    void loginsThatMaySeeOtherThingsStayApart(String difference) throws Exception {
        team.db.execute(difference);
        team.model.always(prompt -> TOTAL);
        team.ask("ana", QUESTION);

        assertThat(team.ask("bob", QUESTION).source()).contains("model");
    }

    /** A group is named after its oldest role, so Ana's keeps its name and Bob's does not. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ana | REVOKE SELECT ON leads FROM team_ana, team_cy
            bob | REVOKE SELECT ON leads FROM team_bob, team_cy
            ana | REVOKE SELECT ON leads FROM team_ana, team_cy; GRANT SELECT (id) ON leads TO team_ana, team_cy
            ana | ALTER TABLE leads ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON leads USING (id > 1)
            """)
    void aLoginWhoseGrantsNarrowBringsNoValueThatItsColleaguesMayNotRead(String login, String change) throws Exception {
        team.db.execute("""
                CREATE TABLE leads (id int, stage text);
                INSERT INTO leads SELECT 1, 'takeover' FROM generate_series(1, 30);
                GRANT SELECT ON leads TO team_ana, team_bob, team_cy, team_lead; ANALYZE""");
        team.options.remove("nlsql.scan.seconds");
        String quoting = TOTAL + " WHERE status <> 'takeover'";
        team.model.reply(quoting, OTHER, TOTAL);
        team.run(login, "NLSQL WARM UP", "ASK 'total freight'", "ASK 'settled freight'");
        team.db.execute(change);

        assertThat(team.ask(login, QUESTION).sql()).isEqualTo(quoting);
        team.ask(login, "settled freight");
        assertThat(team.ask("cy", "settled freight").sql()).isEqualTo(OTHER);
        assertThat(team.ask("cy", QUESTION).sql()).isEqualTo(TOTAL);
        assertThat(team.lastPrompt()).doesNotContain("takeover");
    }

    /** Tables under a policy are never sampled, but a mend or a fault shows their values. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER POLICY p ON orders USING (id < 3)",
                "CREATE POLICY q ON orders AS RESTRICTIVE USING (id < 3)",
                "CREATE OR REPLACE FUNCTION last_id() RETURNS int LANGUAGE sql AS 'SELECT 2'"
            })
    void aPolicyThatNarrowsInPlaceKeepsFormerValuesFromOtherLogins(String change) throws Exception {
        team.db.execute("""
                CREATE FUNCTION last_id() RETURNS int LANGUAGE sql AS 'SELECT 3';
                ALTER TABLE orders ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON orders USING (id <= last_id())""");
        String quoting = TOTAL + " WHERE status <> 'PAID'";
        team.model.reply(quoting, TOTAL, OTHER);
        team.run("ana", "ASK 'settled freight'", "ASK 'total freight'");
        team.db.execute("DROP POLICY p ON orders; CREATE POLICY p ON orders  USING (id  <=  last_id())");
        assertThat(team.ask("bob", "settled freight").sql()).isEqualTo(quoting);
        team.db.execute(change);
        team.ask("ana", "settled freight");

        assertThat(team.run("lead", "NLSQL SHOW UNVERIFIED") + team.run("lead", "NLSQL SHOW TEAM HISTORY"))
                .contains(TOTAL)
                .doesNotContain("PAID");
        assertThat(team.ask("cy", QUESTION).source()).contains("cache");
        assertThat(team.ask("cy", "settled freight").sql()).isEqualTo(OTHER);
        assertThat(team.lastPrompt()).doesNotContain("PAID");
    }

    @Test
    void aNarrowerScopeGetsNoValueOfWhatItExcludes() throws Exception {
        team.db.execute("""
                ALTER TABLE staff ADD stage text; INSERT INTO staff SELECT i, 1, 'takeover' FROM generate_series(1, 30) i; ANALYZE""");
        team.options.remove("nlsql.scan.seconds");
        team.model.reply(TOTAL + " WHERE status <> 'takeover'", TOTAL);
        team.run("ana", "NLSQL WARM UP", "ASK 'total freight'");

        assertThat(team.ask("ana", QUESTION, Map.of("nlsql.exclude", "staff")).sql())
                .isEqualTo(TOTAL);
    }

    @Test
    void colleaguesShareWithinATenant() throws Exception {
        team.db.execute("""
                ALTER TABLE orders ENABLE ROW LEVEL SECURITY;
                CREATE POLICY p ON orders USING (status = current_setting('app.tenant', true))""");
        team.model.always(prompt -> TOTAL);
        String source = "SELECT source FROM (EXPLAIN ASK 'total freight') e";

        assertThat(team.run("ana", "SET app.tenant = 'paid'", source)).isEqualTo("model");
        assertThat(team.run("bob", "SET app.tenant = 'open'", source)).isEqualTo("model");
        assertThat(team.run("bob", "SET app.tenant = 'paid'", source)).isEqualTo("cache");

        team.db.execute(
                "DO $$ BEGIN EXECUTE format('ALTER ROLE team_cy IN DATABASE %I SET app.tenant = 7', current_database()); END $$");
        assertThat(team.run("ana", source)).isEqualTo("model");
        assertThat(team.run("cy", source)).isEqualTo("model");

        team.options.put("nlsql.identity", "'everyone'");
        assertThat(team.run("ana", "SET app.tenant = 'paid'", source)).isEqualTo("model");
        assertThat(team.run("bob", "SET app.tenant = 'open'", source)).isEqualTo("model");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "NLSQL REMEMBER 'Freight counts only when it is paid'",
                "NLSQL TEACH 'total freight so far' AS 'SELECT 1'",
                "NLSQL REJECT 'total freight' AS 'SELECT 1' BECAUSE 'Count only what is paid'",
                "CREATE TEMP TABLE count_only_what_is_paid (n int)"
            })
    void whatALoginTellsTheModelReachesNoColleagueEvenOnceItIsGone(String hint) throws Exception {
        team.model.reply(OTHER, TOTAL);
        team.run("ana", hint, "ASK 'total freight'");
        team.ask("ana", QUESTION);

        assertThat(team.ask("bob", QUESTION).sql()).isEqualTo(TOTAL);
        assertThat(team.ask("ana", QUESTION).sql()).isEqualTo(OTHER);
    }

    @ParameterizedTest
    @CsvSource({"nlsql.model,openai:own", "nlsql.exclude,staff", "nlsql.contextTokens,9000", "nlsql.reuse,none"})
    void aLoginsOwnOptionsChooseNoSqlForColleagues(String option, String value) throws Exception {
        team.model.reply(OTHER).always(prompt -> TOTAL);
        team.ask("ana", QUESTION, Map.of(option, value));
        team.ask("ana", QUESTION);

        assertThat(team.ask("bob", QUESTION).sql()).isEqualTo(TOTAL);
    }

    @Test
    void aFollowUpToALoginsOwnQueryIsItsOwn() throws Exception {
        team.model.reply(OTHER, TOTAL, TOTAL + " WHERE id > 0");
        team.run("ana", "NLSQL TEACH 'carriage' AS 'SELECT freight FROM orders'", "ASK 'carriage' THEN 'summed'");

        assertThat(team.run("bob", "ASK 'carriage' THEN 'summed'")).startsWith("70 |");
        assertThat(team.run("cy", "ASK 'Carriage' THEN 'Summed.'")).startsWith("70 |");
        assertThat(team.model.calls()).hasSize(3);
    }

    @Test
    void onlyACuratorTakesATranslationFromColleagues() throws Exception {
        team.model.reply(OTHER, TOTAL, OTHER, "SELECT 5 AS n");
        team.ask("ana", QUESTION);
        assertThat(team.run("ana", "NLSQL FORGET 'total freight'")).contains("translation");
        team.ask("ana", QUESTION);
        team.ask("bob", QUESTION);

        assertFails("42501", () -> team.run("ana", "NLSQL FORGET 'total freight'"))
                .withMessageContaining("curator");
        team.run("ana", "NLSQL REJECT 'total freight'");
        assertThat(team.ask("ana", QUESTION).sql()).isEqualTo(OTHER);
        assertThat(team.ask("bob", QUESTION).sql()).isEqualTo(TOTAL);

        team.run("lead", "NLSQL FORGET 'Total freight?'");
        assertThat(team.ask("bob", QUESTION).sql()).isEqualTo("SELECT 5 AS n");
    }

    @Test
    void theCaseOfAValueMakesANewQuestion() throws Exception {
        String upper = OTHER.replace("paid", "PAID");
        team.model.reply(OTHER, upper);

        assertThat(team.ask("ana", "freight with status paid").sql()).isEqualTo(OTHER);
        assertThat(team.ask("bob", "freight with status PAID").sql()).isEqualTo(upper);
        assertThat(team.ask("bob", "Freight with status paid?").sql()).isEqualTo(OTHER);
        assertThat(team.ask("ana", "freight with status PAID").sql()).isEqualTo(upper);
    }
}
