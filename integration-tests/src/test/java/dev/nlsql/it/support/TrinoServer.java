package dev.nlsql.it.support;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * A Trino coordinator, which takes no share of the work, and a worker, both on loopback. They start at first use from
 * the conda environment that {@code -Dit.trino_home} or {@code IT_TRINO_HOME} names, and end with the JVM.
 * {@code -Dit.trino=PORT}, or {@code IT_TRINO}, names a pair that is already running as this class sets them up.
 */
public record TrinoServer(int port) {
    public static final String WORKER = "worker";

    /** Users named {@code reader...} only read, and see neither {@code secrets} tables nor {@code salary} columns. */
    private static final String RULES = """
            {"catalogs": [{"user": "reader.*", "allow": "read-only"}, {"allow": "owner"}],
             "tables": [{"user": "reader.*", "table": "secrets", "privileges": []},
                        {"user": "reader.*", "privileges": ["SELECT"], "columns": [{"name": "salary", "allow": false}]},
                        {"privileges": ["SELECT", "INSERT", "DELETE", "UPDATE", "OWNERSHIP", "GRANT_SELECT"]}]}
            """;

    private static final int MAX_FIRST_USES = 20;

    private static TrinoServer shared;

    public static synchronized TrinoServer get() {
        if (shared == null) {
            shared = ServerFolder.setting("trino")
                    .map(running -> new TrinoServer(Integer.parseInt(running)))
                    .orElseGet(TrinoServer::start);
        }
        return shared;
    }

    /** A URL without a user, for {@code catalog/schema}. */
    public String address(String path) {
        return "jdbc:trino://127.0.0.1:" + port + "/" + path;
    }

    Connection asAdmin(String path) throws SQLException {
        return DriverManager.getConnection(address(path), "admin", null);
    }

    void createMemoryCatalog(String name) throws SQLException {
        String table = name + ".default.first_use";
        try (Connection admin = asAdmin("")) {
            ReadOnlyRuns.execute(admin, "CREATE CATALOG " + name + " USING memory");
            ReadOnlyRuns.execute(admin, "CREATE TABLE " + table + " (n integer)");
            loadCatalog("INSERT INTO " + table + " VALUES (1)");
            ReadOnlyRuns.execute(admin, "DROP TABLE " + table);
        }
    }

    /** The worker loads a catalog for the first statement that uses it, and Trino 434 may start that statement too soon. */
    private void loadCatalog(String firstUse) throws SQLException {
        try (Connection admin = asAdmin("")) {
            for (int attempt = 1; ; attempt++) {
                try {
                    ReadOnlyRuns.execute(admin, firstUse);
                    return;
                } catch (SQLException e) {
                    if (attempt == MAX_FIRST_USES
                            || !String.valueOf(e.getMessage()).contains("No catalog")) {
                        throw e;
                    }
                }
            }
        }
    }

    private static TrinoServer start() {
        ServerFolder.requireWanted("Trino");
        Path home = Path.of(ServerFolder.setting("trino_home")
                .orElseThrow(() -> new IllegalStateException(
                        "Set IT_TRINO_HOME to the conda environment that holds trino-server, as .ci/run does.")));
        try {
            TrinoServer server = new TrinoServer(ServerFolder.freePort());
            // Pruning can take a new catalog from the worker in the middle of a statement.
            ServerFolder coordinator = server.node(home, "coordinator", server.port, """
                    coordinator=true
                    node-scheduler.include-coordinator=false
                    catalog.store=memory
                    catalog.prune.enabled=false
                    query.max-history=1000
                    web-ui.enabled=false
                    """);
            ServerFolder worker = server.node(home, WORKER, ServerFolder.freePort(), "coordinator=false\n");
            ServerFolder.await(server::hasWorker, coordinator, worker);
            try (Connection admin = server.asAdmin("")) {
                ReadOnlyRuns.execute(
                        admin, "CREATE CATALOG tpch USING tpch WITH (\"tpch.column-naming\" = 'STANDARD')");
            }
            server.loadCatalog("SELECT max(r_name) FROM tpch.tiny.region");
            return server;
        } catch (IOException | InterruptedException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private ServerFolder node(Path home, String name, int nodePort, String role) throws IOException {
        Path trino = home.resolve("opt/trino-server").toAbsolutePath();
        ServerFolder folder = new ServerFolder("trino-" + name);
        Files.createDirectory(folder.resolve("plugin"));
        for (String plugin : List.of("tpch", "memory")) {
            Files.createSymbolicLink(folder.resolve("plugin/" + plugin), trino.resolve("plugin/" + plugin));
        }
        folder.write("etc/rules.json", RULES);
        folder.write(
                "etc/access-control.properties", "access-control.name=file\nsecurity.config-file=etc/rules.json\n");
        folder.write("etc/config.properties", role + """
                node.environment=test
                node.id=%s
                node.bind-ip=127.0.0.1
                node.internal-address=127.0.0.1
                http-server.http.port=%d
                http-server.log.enabled=false
                discovery.uri=http://127.0.0.1:%d
                catalog.management=dynamic
                task.concurrency=2
                """.formatted(name, nodePort, port));
        // With a hosts file of its own, the JVM asks no name server.
        Path hosts = folder.write(
                "hosts", "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n");
        folder.start(List.of(
                home.resolve("bin/java").toAbsolutePath().toString(),
                "-Xmx1g",
                "-XX:+UseG1GC",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-Djdk.attach.allowAttachSelf=true",
                "-Dfile.encoding=UTF-8",
                "-Djava.net.preferIPv4Stack=true",
                "-Djdk.net.hosts.file=" + hosts,
                "-Dconfig=etc/config.properties",
                "-cp",
                trino.resolve("lib") + "/*",
                "io.trino.server.TrinoServer"));
        return folder;
    }

    private boolean hasWorker() throws SQLException {
        try (Connection connection = asAdmin("");
                Statement statement = connection.createStatement();
                ResultSet workers = statement.executeQuery(
                        "SELECT 1 FROM system.runtime.nodes WHERE state = 'active' AND NOT coordinator")) {
            return workers.next();
        }
    }
}
