package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Team.OTHER;
import static dev.nlsql.it.support.Team.TOTAL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.nlsql.it.support.Results;
import dev.nlsql.it.support.Team;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a curator sees of the team's questions, and how they settle them. */
class ReviewIT {
    private static final String QUESTION = "total freight";
    private static final String PAYROLL = "SELECT * FROM staff";
    private static final String UNVERIFIED = "SELECT question, times_asked, logins FROM (NLSQL SHOW UNVERIFIED) u";
    private static final String HISTORY =
            "SELECT login, question FROM (NLSQL SHOW TEAM HISTORY) h WHERE statement = 'ASK'";
    private static final String REPLACED = "SELECT kind, old_sql, new_sql, reason, login FROM (NLSQL SHOW REPLACED) r";

    @RegisterExtension
    final Team team = new Team();

    @Test
    void aCuratorSeesTheTeamsQuestionsAndOthersTheirOwn() throws Exception {
        team.model.reply(PAYROLL, TOTAL);
        team.ask("ana", "payroll");
        team.ask("ana", QUESTION);
        team.ask("bob", "Total freight?");
        team.ask("bob", QUESTION);

        assertThat(team.run("admin", UNVERIFIED))
                .isEqualTo("total freight | 3 | team_ana, team_bob\npayroll | 1 | team_ana");
        assertThat(team.run("lead", HISTORY).lines())
                .containsExactly(
                        "team_bob | total freight",
                        "team_bob | Total freight?",
                        "team_ana | total freight",
                        "team_ana | payroll");
        assertThat(team.run("bob", UNVERIFIED)).isEqualTo("total freight | 2 | team_bob");
        assertThat(team.run("bob", HISTORY)).doesNotContain("team_ana");
        assertThat(team.run("cy", UNVERIFIED) + team.run("cy", HISTORY)).isEmpty();

        team.options.put("nlsql.shared", "true");
        assertFails("42501", () -> team.run("admin", HISTORY));
    }

    @Test
    void aConnectionThatNamesItselfACuratorReadsNobodyElsesQuestions() throws Exception {
        team.model.reply(PAYROLL, PAYROLL + " ORDER BY 1");
        team.run("ana", "ASK 'payroll'", "NLSQL FORGET 'payroll'", "ASK 'payroll'");
        team.run("ana", "NLSQL TEACH 'payroll size' AS 'SELECT count(*) FROM staff'");
        List<String> listings = List.of(HISTORY, UNVERIFIED, "NLSQL SHOW REPLACED", "NLSQL SHOW PROPOSALS");
        team.options.put("nlsql.curators", "team_cy, team_lead");

        for (String listing : listings) {
            assertThat(team.run("cy", listing)).isEmpty();
            assertThat(team.run("lead", listing)).contains("payroll");
        }
        assertFails("42704", () -> team.run("cy", "NLSQL APPROVE 'payroll size'"));
        team.run("cy", "NLSQL TEACH 'one' AS 'SELECT 1'");
        assertThat(team.ask("bob", "one").source()).contains("verified");

        System.setProperty("nlsql.curators", "team_cy");
        try {
            for (String listing : listings) {
                assertThat(team.run("cy", listing)).contains("payroll");
            }
        } finally {
            System.clearProperty("nlsql.curators");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "REVOKE SELECT ON staff FROM team_lead",
                "REVOKE SELECT ON staff FROM team_lead; GRANT SELECT (id) ON staff TO team_lead",
                "ALTER TABLE staff ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON staff TO team_ana USING (true)",
                "ALTER TABLE staff ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON staff USING (current_user = 'team_ana')"
            })
    void aCuratorSeesNothingAboutWhatTheyMayNotRead(String limit) throws Exception {
        team.db.execute(limit);
        team.model.reply(PAYROLL, PAYROLL + " ORDER BY 1", TOTAL);
        team.ask("ana", "payroll");
        team.run("ana", "NLSQL FORGET 'payroll'", "ASK 'payroll'", "ASK 'total freight'");
        String id = team.run("admin", "SELECT id FROM (NLSQL SHOW UNVERIFIED) u WHERE question = 'payroll'");

        assertThat(team.run("admin", REPLACED)).contains(PAYROLL);
        assertThat(team.run("lead", REPLACED)).isEmpty();
        assertThat(team.run("lead", UNVERIFIED)).isEqualTo("total freight | 1 | team_ana");
        assertThat(team.run("lead", HISTORY)).isEqualTo("team_ana | total freight");
        assertFails("42704", () -> team.run("lead", "NLSQL APPROVE '" + id + "'"));
    }

    /** The query reads only orders, and its constant is a value that Ana's model was shown of another table. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "REVOKE SELECT ON leads FROM team_lead",
                "REVOKE SELECT ON leads FROM team_lead; GRANT SELECT (id) ON leads TO team_lead",
                "ALTER TABLE leads ENABLE ROW LEVEL SECURITY; CREATE POLICY p ON leads TO team_ana USING (true)"
            })
    void aCuratorIsListedNoValueThatTheyMayNotRead(String limit) throws Exception {
        team.db.execute("""
                CREATE TABLE leads (id int, stage text);
                INSERT INTO leads SELECT 1, 'takeover' FROM generate_series(1, 30);
                GRANT SELECT ON leads TO team_ana, team_lead; ANALYZE""");
        team.options.remove("nlsql.scan.seconds");
        String quoting = TOTAL + " WHERE status <> 'takeover'";
        team.model.reply(quoting, quoting + " AND id > 0", OTHER, "UNANSWERABLE: No order is at the stage takeover.");
        team.run("ana", "NLSQL WARM UP", "ASK 'total freight'");
        team.writeNotes("rules: [Count only real orders.]");
        team.run(
                "ana",
                "ASK 'total freight'",
                "NLSQL APPROVE 'total freight'",
                "NLSQL TEACH 'total freight' AS 'SELECT 1 AS total'",
                "NLSQL REJECT 'all freight' AS '" + quoting.replace("'", "''") + "'",
                "ASK 'settled freight'",
                "NLSQL RUN '" + quoting.replace("'", "''") + "'");
        assertThatThrownBy(() -> team.ask("ana", "late freight")).hasMessageContaining("takeover");
        List<String> listings = List.of("NLSQL SHOW TEAM HISTORY", "NLSQL SHOW REPLACED", "NLSQL SHOW PROPOSALS");
        for (String listing : listings) {
            assertThat(team.run("lead", listing)).contains("takeover");
        }
        team.db.execute(limit);

        for (String listing : listings) {
            assertThat(team.run("lead", listing)).contains("total freight").doesNotContain("takeover");
        }
        assertThat(team.run("lead", "NLSQL SHOW UNVERIFIED")).contains(OTHER).doesNotContain("takeover");
        assertThat(team.run("lead", "NLSQL SHOW TEAM HISTORY")).contains(OTHER, "withheld");
        assertFails("42501", this::restoreLatest);
        assertThat(team.run("ana", "NLSQL SHOW TEAM HISTORY")).contains(quoting);
    }

    @Test
    void aValueInBracesIsNotTakenForASlot() throws Exception {
        team.db.execute("REVOKE SELECT ON staff FROM team_lead");
        team.run("ana", "NLSQL RUN '" + TOTAL + " WHERE status <> ALL (''{takeover}'')'");

        assertThat(team.run("lead", "NLSQL SHOW TEAM HISTORY"))
                .contains("withheld")
                .doesNotContain("takeover");
    }

    @Test
    void aCuratorSettlesAnothersTranslationByItsQuestionOrItsId() throws Exception {
        team.model.reply(TOTAL, OTHER, PAYROLL, PAYROLL + " ORDER BY 1", "SELECT 1 AS n", "SELECT 2 AS n");
        team.ask("ana", QUESTION);
        team.ask("bob", QUESTION, Map.of("nlsql.model", "openai:own"));
        String id = team.run("admin", "SELECT id FROM (NLSQL SHOW UNVERIFIED) u WHERE logins = 'team_bob'");

        assertFails("38003", () -> team.run("admin", "NLSQL APPROVE 'total freight'"))
                .withMessageContaining(id);
        assertFails("42704", () -> team.run("cy", "NLSQL APPROVE '" + id + "'"));
        assertThat(team.run("admin", "NLSQL APPROVE '" + id + "'")).startsWith("verified | total freight | " + OTHER);
        assertThat(team.ask("ana", QUESTION).sql()).isEqualTo(OTHER);

        team.ask("ana", "payroll");
        team.run("admin", "NLSQL REJECT 'Payroll' BECAUSE 'It has no order'");
        assertThat(team.run("admin", UNVERIFIED)).isEmpty();
        assertThat(team.ask("bob", "payroll").sql()).endsWith("ORDER BY 1");

        team.ask("ana", "a number");
        assertThat(team.run("admin", "NLSQL FORGET 'a number'")).contains("translation");
        assertThat(team.run("ana", "ASK 'a number'")).startsWith("2 |");
    }

    @Test
    void aTenantsTranslationIsApprovedForThatTenantAndHiddenFromAnothersCurator() throws Exception {
        team.options.put("nlsql.identity", "current_setting('app.tenant')");
        team.model.reply(TOTAL, OTHER);
        team.run("ana", "SET app.tenant = 'north'", "ASK 'total freight'");

        assertThat(team.run("lead", "SET app.tenant = 'south'", UNVERIFIED)).isEmpty();
        assertThat(team.run("lead", "SET app.tenant = 'south'", HISTORY)).isEmpty();
        try (Connection admin = team.connect("admin", Map.of("nlsql.identity", ""))) {
            assertThat(Results.table(admin, "NLSQL APPROVE 'total freight'").get(1))
                    .contains("identity north");
        }
        assertThat(team.run("ana", "SET app.tenant = 'north'", "NLSQL SHOW VERIFIED"))
                .contains(TOTAL);
        assertThat(team.run("ana", "SET app.tenant = 'south'", "ASK 'total freight'"))
                .startsWith("10 |");
    }

    @Test
    void eachReplacementIsRecordedAndCanBeRestored() throws Exception {
        team.model.reply(TOTAL, OTHER);
        team.ask("ana", QUESTION);
        team.writeNotes("rules: [Count only what is paid.]");
        team.ask("bob", QUESTION);

        assertThat(team.run("lead", REPLACED))
                .isEqualTo("translation | " + TOTAL + " | " + OTHER + " | what people wrote about its tables or terms"
                        + " has changed (added, for a rule: Count only what is paid.) | team_bob");
        assertThat(team.run("cy", REPLACED)).isEmpty();
        assertThat(restoreLatest()).startsWith("restored");
        assertThat(team.ask("bob", QUESTION).sql()).isEqualTo(TOTAL);

        team.run("lead", "NLSQL TEACH 'total freight' AS 'SELECT 0 AS total'");
        assertThat(team.run("lead", REPLACED)).startsWith("verified | " + TOTAL + " | SELECT 0 AS total");
        restoreLatest();
        assertThat(team.run("bob", "SELECT sql, author, taught_at IS NULL FROM (NLSQL SHOW VERIFIED) v"))
                .isEqualTo(TOTAL + " | team_lead | f");
        assertFails("42704", () -> team.run("lead", "NLSQL RESTORE 'total freight'"));
    }

    private String restoreLatest() throws SQLException {
        String id = team.run("lead", "SELECT id FROM (NLSQL SHOW REPLACED) r ORDER BY replaced_at DESC LIMIT 1");
        return team.run("lead", "NLSQL RESTORE '" + id + "'");
    }

    @Test
    void checkCatalogListsAVerifiedQueryThatComputesAMetricOtherwise() throws Exception {
        team.writeNotes("""
                metrics:
                  revenue: {formula: sum(orders.freight), filter: "orders.status = 'paid'"}
                verified:
                  - {question: total revenue, sql: SELECT sum(freight) FROM orders}
                  - {question: how are we doing, sql: SELECT sum(freight) AS revenue FROM orders}
                  - {question: "revenue of {rep}", sql: "SELECT sum(freight) FROM orders WHERE rep = {rep}"}
                  - {question: revenue, sql: "SELECT sum(freight) FROM orders WHERE status = 'paid'"}
                  - {question: revenue by rep, sql: "SELECT rep, MEASURE(revenue) FROM orders GROUP BY 1"}
                  - question: "revenue for {rep}"
                    sql: SELECT sum(freight) FROM orders WHERE status = 'paid' AND rep = {rep}
                  - question: how is x doing
                    sql: SELECT sum(freight) AS revenue FROM orders WHERE status = 'paid' AND rep = 'x'
                  - {question: all freight, sql: SELECT sum(freight) FROM orders}
                """);

        assertThat(team.run("lead", "NLSQL CHECK CATALOG").lines())
                .satisfiesExactly(
                        row -> assertThat(row).contains("total revenue", "paid"),
                        row -> assertThat(row).contains("how are we doing", "paid"),
                        row -> assertThat(row).contains("revenue of {rep}", "paid"));
    }
}
