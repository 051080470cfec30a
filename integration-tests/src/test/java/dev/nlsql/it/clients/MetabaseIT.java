package dev.nlsql.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.it.support.ClientProcess;
import dev.nlsql.it.support.Project;
import dev.nlsql.it.support.ScriptedModel;
import dev.nlsql.it.support.TestPostgres;
import dev.nlsql.it.support.Towns;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real Clojure loads the packaged plugin, and {@code src/metabase/replay.clj} replays Metabase's calls. Metabase
 * itself is not run: the namespaces that the plugin requires are stand-ins.
 */
class MetabaseIT {
    private static final TestPostgres DB =
            TestPostgres.create(Towns.SCRIPT + "; CREATE TABLE numbers AS SELECT generate_series(1, 12000) AS i");

    @Test
    void thePluginAnswersQuestionsWithTheColumnsOff(@TempDir Path folder) throws Exception {
        List<String> classPath =
                new ArrayList<>(ClientProcess.jars("clojure|spec\\.alpha|core\\.specs\\.alpha|snakeyaml|postgresql"));
        classPath.add(Project.ROOT.resolve("integration-tests/src/metabase").toString());
        URI server = URI.create(DB.address().substring("jdbc:".length()));
        try (ScriptedModel model = new ScriptedModel().reply(Towns.BY_SIZE)) {
            model.reply("DELETE FROM towns", "DELETE FROM towns", "DELETE FROM towns");
            model.reply("SELECT ln(12000 - i) AS n FROM numbers");
            model.reply("SELECT name FROM towns WHERE name IN ('Bex', 'Dax') ORDER BY people DESC LIMIT 1");
            ClientProcess replay = ClientProcess.java(
                    folder,
                    classPath,
                    "clojure.main",
                    "--report",
                    "stderr",
                    "-m",
                    "replay",
                    Project.DRIVER_JAR.toString(),
                    Project.DRIVER_JAR
                            .resolveSibling("nlsql-driver-metabase.jar")
                            .toString(),
                    "host=" + server.getHost(),
                    "port=" + server.getPort(),
                    "dbname=" + DB.name(),
                    "user=" + DB.user(),
                    "password=" + DB.password(),
                    "nlsql-model=openai:scripted",
                    "nlsql-base-url=" + model.baseUrl());
            assertThat(replay.out()).isEqualToNormalizingNewlines("""
                    PostgreSQL with nlsql: (host password ssl-mode nlsql-model nlsql-base-url nlsql-api-key nlsql-headers advanced-options additional-options)
                    masked: (password nlsql-api-key nlsql-headers)
                    hosts: [nlsql.baseUrl nlsql.trace.url] http://localhost:1
                    privileges: true
                    properties: (classname nlsql.baseUrl nlsql.columns nlsql.model nlsql.shared password sslmode subname subprotocol user)
                    question: [[name varchar people int4] [Aby 500] [Bex 400] [Cuq 300]]
                    variable: [[name varchar people int4] [Aby 500] [Bex 400] [Cuq 300]]
                    saved: [[name varchar] [Dax] [Ely]]
                    reference: [[total int8] [1500]]
                    sql: [[sql text] [SELECT name, people FROM towns ORDER BY people DESC]]
                    write: 42501
                    download: [1000 22012]
                    question's download: [11500 2201E]
                    card: [[name varchar] [Bex]]
                    card with no filter: [[name varchar] [Aby] [Bex]]
                    refresh: 42501
                    columns on: [[name varchar people int4 nlsql_source text] [Aby 500 cache]]
                    """);
        }
        assertThat(DB.column(Towns.COUNT)).containsExactly("5");
    }
}
