package dev.nlsql.it.privacy;

import static dev.nlsql.it.support.Questions.answer;
import static dev.nlsql.it.support.ReadOnlyRuns.execute;
import static dev.nlsql.it.support.Results.table;
import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestWarehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sharing, letter case, edits of the catalog and review, on the warehouses other than PostgreSQL. */
class ColleaguesElsewhereIT {
    private static final String TOTAL = "SELECT sum(amount) AS total FROM sales";
    private static final String LARGE = TOTAL + " WHERE amount > 10";

    private final ScriptedModel model = new ScriptedModel();
    private final Map<String, String> options = new HashMap<>(model.options());

    @TempDir
    Path home;

    @BeforeEach
    void useOwnHome() throws IOException {
        options.putAll(Project.temporaryHome(home));
        options.put(
                "nlsql.catalog", Files.createDirectory(home.resolve("notes")).toString());
    }

    @AfterEach
    void stopModel() {
        model.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "DUCKDB", "MARIADB", "MYSQL", "TRINO", "SPARK"})
    void aQuestionKeepsItsSqlUntilANoteBearsOnItAndCanBeGivenItBack(TestWarehouse warehouse) throws Exception {
        Path notes = Files.writeString(home.resolve("notes/catalog.yaml"), "introduction: Our takings are smal.");
        model.reply(TOTAL, LARGE);
        try (Connection connection = warehouse.shop().nlsql(options)) {
            answer(connection, "ASK 'total takings'");
            Files.writeString(notes, "introduction: Our takings are small.");
            assertThat(table(connection, "NLSQL SHOW UNVERIFIED").get(1)).startsWith("total takings | " + TOTAL);
            assertThat(answer(connection, "ASK 'Total takings?'").source()).contains("cache");

            Files.writeString(notes, "introduction: Our takings leave out small amounts.");
            assertThat(table(connection, "NLSQL SHOW TEAM HISTORY")).hasSize(3);
            assertThat(answer(connection, "ASK 'total takings'").sql()).isEqualTo(LARGE);

            String id =
                    table(connection, "SELECT id FROM (NLSQL SHOW REPLACED) r").get(1);
            table(connection, "NLSQL RESTORE '" + id + "'");
            assertThat(answer(connection, "ASK 'total takings'").sql()).isEqualTo(TOTAL);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL"})
    void mariaDbLoginsWithTheSameGrantsShareAllButWhatReadsAView(TestWarehouse kind) throws SQLException {
        TestWarehouse.Database shop = kind.newShop();
        String name = shop.login().get("user");
        try (Connection root = kind.server().asRoot(name)) {
            execute(root, """
                    CREATE VIEW mine AS SELECT amount FROM sales WHERE USER() LIKE 'a%%';
                    CREATE USER a%1$s, b%1$s, c%1$s; GRANT SELECT ON %1$s.* TO a%1$s, b%1$s;
                    GRANT SELECT ON sales TO c%1$s""".formatted(name));
        }
        model.always(prompt -> prompt.contains("my takings") ? TOTAL.replace("sales", "mine") : TOTAL);
        List<String> sources = new ArrayList<>();
        for (String asked : List.of("a takings", "b takings", "c takings", "a my takings", "b my takings")) {
            try (Connection connection = shop.nlsql(options, Map.of("user", asked.charAt(0) + name, "password", ""))) {
                sources.add(answer(connection, "ASK '" + asked.substring(2) + "'")
                        .source()
                        .orElseThrow());
            }
        }

        assertThat(sources).containsExactly("model", "cache", "model", "model", "model");
        try (Connection owner = shop.nlsql(options)) {
            assertThat(table(owner, "SELECT times_asked FROM (NLSQL SHOW UNVERIFIED) u"))
                    .containsExactly("times_asked", "3", "2");
        }
    }

    /** Trino does not show its row filters. */
    @Test
    void trinoLoginsStayApartUntilACuratorApproves() throws SQLException {
        TestWarehouse.Database shop = TestWarehouse.TRINO.shop();
        System.setProperty("nlsql.curators", "admin");
        model.reply(TOTAL, TOTAL);
        try (Connection ana = shop.nlsql(options, Map.of("user", "ana"));
                Connection bob = shop.nlsql(options, Map.of("user", "bob"));
                Connection admin = shop.nlsql(options)) {
            answer(ana, "ASK 'takings'");
            assertThat(answer(bob, "ASK 'takings'").source()).contains("model");

            table(admin, "NLSQL APPROVE 'takings'");
            assertThat(answer(bob, "ASK 'takings'").source()).contains("verified");
        } finally {
            System.clearProperty("nlsql.curators");
        }
    }
}
