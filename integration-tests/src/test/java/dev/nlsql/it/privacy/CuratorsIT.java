package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.ReadOnlyRuns.values;
import static dev.nlsql.it.support.Results.assertFails;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.TestWarehouse;
import dev.nlsql.it.support.TestWarehouse.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whose teaching binds whom, and how a proposal is settled. */
class CuratorsIT {
    private static final TestPostgres DB = TestPostgres.create("""
            CREATE TABLE deals (tenant text, amount int);
            ALTER TABLE deals ENABLE ROW LEVEL SECURITY;
            CREATE POLICY own ON deals USING (tenant = current_setting('app.tenant', true));
            CREATE ROLE curators_team;
            CREATE ROLE curators_ana LOGIN PASSWORD 'pw' IN ROLE curators_team;
            CREATE ROLE curators_bo LOGIN PASSWORD 'pw';
            GRANT SELECT ON deals TO PUBLIC""");

    private final ScriptedModel model = new ScriptedModel().always(prompt -> "SELECT 0");
    private final Map<String, String> options = new HashMap<>(model.options());

    @TempDir
    Path home;

    @BeforeEach
    void useOwnHome() {
        options.putAll(Project.temporaryHome(home));
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @Test
    void aLoginThatIsNoCuratorChangesItsOwnAnswersAlone() throws Exception {
        admin("NLSQL TEACH 'deals' AS 'SELECT 2'");
        admin("NLSQL TEACH 'other' AS 'SELECT 3'");
        admin("NLSQL REMEMBER 'Always round'");

        assertThat(as("bo", "NLSQL TEACH 'deals' AS 'SELECT 42'")).contains("only for curators_bo", "proposal");
        as("bo", "NLSQL REJECT 'other' BECAUSE 'Zanzibar'");
        as("bo", "NLSQL REMEMBER 'Always say Zanzibar'");
        as("bo", "ASK 'new'");
        as("bo", "NLSQL APPROVE 'new'");
        assertFails("42501", () -> as("bo", "NLSQL FORGET 'Always round'")).withMessageContaining("curator");
        Files.writeString(Files.createDirectories(home.resolve("files")).resolve("notes.yaml"), "rules: Say Zanzibar.");
        assertFails("42501", () -> as("bo", "NLSQL IMPORT '" + home.resolve("files") + "'"))
                .withMessageContaining("nlsql.curators");

        assertThat(as("bo", "ASK 'deals'")).startsWith("42 |");
        assertThat(as("bo", "ASK 'other'")).startsWith("0 |");
        assertThat(as("ana", "ASK 'deals'")).startsWith("2 |");
        assertThat(admin("ASK 'other'")).startsWith("3 |");
        assertThat(admin("NLSQL SHOW PROMPT 'other deals'"))
                .contains("Always round")
                .doesNotContain("Zanzibar", "SELECT 42");
        assertThat(admin("NLSQL SHOW VERIFIED")).doesNotContain("new");
        assertThat(as("ana", "NLSQL SHOW PROPOSALS")).isEmpty();
        as("ana", "NLSQL EXPORT '" + home.resolve("files/out") + "'");
        assertThat(home.resolve("files/out/verified.yaml"))
                .content()
                .contains("SELECT 2")
                .doesNotContain("SELECT 42");

        as("bo", "NLSQL FORGET 'deals'");
        assertThat(as("bo", "ASK 'deals'")).startsWith("2 |");
    }

    @Test
    void approvingMakesAProposalTheTeams() throws SQLException {
        admin("NLSQL TEACH 'deals' AS 'SELECT 2'");
        as("bo", "NLSQL TEACH 'deals' AS 'SELECT 42'");
        as("bo", "NLSQL REMEMBER 'Always say Zanzibar'");
        assertThat(
                        admin(
                                "SELECT question, sql, kind, author, taught_at::date > '2020-01-01' FROM (NLSQL SHOW PROPOSALS) p ORDER BY kind"))
                .isEqualTo(
                        "Always say Zanzibar | null | memory | curators_bo | t\ndeals | SELECT 42 | verified | curators_bo | t");

        assertThat(admin("NLSQL APPROVE 'Deals?'")).contains("verified", "SELECT 42", "curators_bo");
        admin("NLSQL APPROVE 'Always say Zanzibar'");

        assertThat(admin("NLSQL SHOW PROPOSALS")).isEmpty();
        assertThat(as("ana", "ASK 'deals'")).startsWith("42 |");
        assertThat(as("ana", "SELECT sql, login, author FROM (NLSQL SHOW VERIFIED) v"))
                .isEqualTo("SELECT 42 | null | curators_bo");
        assertThat(as("ana", "NLSQL SHOW MEMORY")).contains("Zanzibar");
    }

    @Test
    void rejectingTellsItsAuthorWhyAndLeavesTheTeamsAlone() throws SQLException {
        admin("NLSQL TEACH 'deals' AS 'SELECT 2'");
        as("bo", "NLSQL TEACH 'deals' AS 'SELECT 42'");

        admin("NLSQL REJECT 'deals' BECAUSE 'a constant'");

        assertThat(admin("NLSQL SHOW PROPOSALS") + admin("NLSQL SHOW REJECTED")).isEmpty();
        assertThat(as("bo", "NLSQL SHOW REJECTED")).contains("SELECT 42", "a constant", "postgres");
        assertThat(as("bo", "ASK 'deals'")).startsWith("2 |");
    }

    @Test
    void proposalsThatDifferAreSettledByAnIdThatAChangeEnds() throws SQLException {
        as("ana", "NLSQL TEACH 'deals' AS 'SELECT 1'");
        as("bo", "NLSQL TEACH 'deals' AS 'SELECT 2'");
        String ids = "SELECT id FROM (NLSQL SHOW PROPOSALS) p WHERE author = 'curators_bo'";
        String read = admin(ids);
        assertFails("38003", () -> admin("NLSQL APPROVE 'deals'")).withMessageContaining(read);

        as("bo", "NLSQL TEACH 'deals' AS 'SELECT 42'");
        assertFails("42704", () -> admin("NLSQL APPROVE '" + read + "'"));
        admin("NLSQL APPROVE '" + admin(ids) + "'");

        assertThat(admin("ASK 'deals'")).startsWith("42 |");
        assertThat(admin("SELECT author FROM (NLSQL SHOW PROPOSALS) p")).isEqualTo("curators_ana");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TEACH %s AS 'SELECT 42'", "REJECT %s AS 'SELECT 0'"})
    void aProposalThatWasNotReadNeverStandsInForTheCuratorsOwnAnswer(String proposal) throws SQLException {
        admin("ASK 'seen'");
        as("bo", "NLSQL " + proposal.formatted("'seen'"));

        assertFails("38003", () -> admin("NLSQL APPROVE 'seen'")).withMessageContainingAll("curators_bo", "TEACH");
        assertFails("38003", () -> admin("NLSQL REJECT 'seen'"));
        assertThat(admin("NLSQL SHOW VERIFIED") + admin("NLSQL SHOW REJECTED")).isEmpty();

        admin("NLSQL SHOW PROPOSALS");
        assertThat(admin("NLSQL APPROVE 'seen'")).contains("Proposed by curators_bo");
    }

    @Test
    void norForAVerifiedQueryUnlessItHasTheSameSql() throws SQLException {
        admin("NLSQL TEACH 'settled' AS 'SELECT 2'");
        as("bo", "NLSQL TEACH 'settled' AS 'SELECT 42'");
        assertFails("38003", () -> admin("NLSQL APPROVE 'settled'"));

        admin("ASK 'agreed'");
        as("bo", "NLSQL TEACH 'agreed' AS 'select 0'");
        assertThat(admin("NLSQL APPROVE 'agreed'")).startsWith("verified");
    }

    @Test
    void sqlThatIsNamedIsRejectedAndNothingElse() throws SQLException {
        admin("NLSQL TEACH 'named' AS 'SELECT 2'");
        as("bo", "NLSQL TEACH 'named' AS 'SELECT 42'");

        admin("NLSQL REJECT 'named' AS 'SELECT 3'");
        assertThat(admin("ASK 'named'")).startsWith("2 |");
        assertFails("42601", () -> admin("NLSQL REJECT 'named' AS ' '"));
        admin("NLSQL REJECT 'named' AS 'SELECT 2' BECAUSE 'a constant'");

        assertThat(admin("ASK 'named'")).startsWith("0 |");
        assertThat(admin("NLSQL SHOW PROPOSALS")).contains("SELECT 42");
    }

    @Test
    void aCuratorWithAnIdentityImportsTheTeamsEntriesAndNoOtherTenants() throws Exception {
        Files.writeString(
                Files.createDirectories(home.resolve("files")).resolve("verified.yaml"),
                "verified: [{question: ours, sql: SELECT 1}, {question: theirs, sql: SELECT 2, identity: app.tenant=b}]");
        options.put("options", "-c app.tenant=a");
        assertThat(admin("NLSQL IMPORT '" + home.resolve("files") + "'")).doesNotContain("theirs");

        options.put("options", "-c app.tenant=b");
        assertThat(admin("SELECT question FROM (NLSQL SHOW VERIFIED) v")).isEqualTo("ours");
    }

    @Test
    void aTenantsProposalStaysThatTenants() throws SQLException {
        options.put("options", "-c app.tenant=a");
        as("bo", "NLSQL TEACH 'deals' AS 'SELECT 42'");
        options.put("options", "-c app.tenant=b");
        assertThat(admin("NLSQL SHOW PROPOSALS")).isEmpty();
        options.remove("options");

        assertThat(admin("NLSQL APPROVE 'deals'")).contains("app.tenant=a");

        assertThat(as("ana", "ASK 'deals'")).startsWith("0 |");
        options.put("options", "-c app.tenant=a");
        assertThat(as("ana", "ASK 'deals'")).startsWith("42 |");
    }

    @Test
    void namedCuratorsTakeThePlaceOfTheSuperusers() throws SQLException {
        options.put("nlsql.curators", "nobody, curators_team");
        as("ana", "NLSQL TEACH 'deals' AS 'SELECT 1'");
        assertThat(admin("NLSQL TEACH 'deals' AS 'SELECT 2'")).contains("proposal");
        assertThat(as("bo", "ASK 'deals'")).startsWith("1 |");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "DUCKDB", "H2", "MARIADB", "MYSQL"})
    void anOwnerElsewhereIsACuratorUnlessOthersAreNamed(TestWarehouse kind) throws SQLException {
        Database database = kind.empty();
        try (Connection owner = database.nlsql(options);
                Connection other = database.nlsql(options, Map.of("nlsql.curators", "ana"))) {
            execute(other, "NLSQL REMEMBER 'mine'");
            execute(owner, "NLSQL REMEMBER 'ours'");
            assertThat(values(owner, "NLSQL SHOW PROPOSALS")).containsExactly("mine");
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void aMariaDbLoginThatOnlyReadsIsNone(TestWarehouse kind) throws SQLException {
        Database database = kind.empty();
        String name = database.login().get("user");
        try (Connection root = kind.server().asRoot("")) {
            execute(
                    root,
                    "CREATE USER r%1$s; CREATE DATABASE r%1$s; GRANT SELECT ON %1$s.* TO r%1$s; GRANT ALL ON r%1$s.* TO r%1$s"
                            .formatted(name));
        }
        try (Connection reader = database.nlsql(options, Map.of("user", "r" + name, "password", ""))) {
            execute(reader, "USE r" + name);
            assertThat(table(reader, "NLSQL REMEMBER 'mine'").toString()).contains("proposal");
        }
    }

    private String admin(String statement) throws SQLException {
        return run(Map.of(), statement);
    }

    private String as(String login, String statement) throws SQLException {
        return run(Map.of("user", "curators_" + login, "password", "pw"), statement);
    }

    private String run(Map<String, String> login, String statement) throws SQLException {
        try (Connection connection = DB.nlsql(options, login)) {
            return table(connection, statement).stream().skip(1).collect(Collectors.joining("\n"));
        }
    }
}
