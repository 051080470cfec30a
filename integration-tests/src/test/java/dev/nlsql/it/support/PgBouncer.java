package dev.nlsql.it.support;

import dev.nlsql.it.support.TestWarehouse.Database;
import java.io.IOException;
import java.net.URI;
import java.util.List;

/** A PgBouncer on loopback, in transaction mode, that takes turns among the server sessions of one login. */
public final class PgBouncer {
    public static final int SERVER_SESSIONS = 2;

    private static final String CONFIGURATION = """
            [databases]
            * = host=127.0.0.1 port=%d
            [pgbouncer]
            listen_addr = 127.0.0.1
            listen_port = %d
            unix_socket_dir =
            auth_type = plain
            auth_file = users.txt
            pool_mode = transaction
            default_pool_size = %d
            server_round_robin = 1
            ignore_startup_parameters = extra_float_digits
            """;

    /** It refuses to run as root. */
    private static final String LAUNCH = "exec pgbouncer $([ $(id -u) = 0 ] && echo -u nobody) pgbouncer.ini";

    private PgBouncer() {}

    /** Returns the same database and login, through a new pooler that ends with the JVM. */
    public static Database inFrontOf(Database direct) throws IOException, InterruptedException {
        ServerFolder.requireWanted("PgBouncer");
        int behind = URI.create(direct.url().substring("jdbc:".length())).getPort();
        int port = ServerFolder.freePort();
        ServerFolder folder = new ServerFolder("pgbouncer");
        folder.write("pgbouncer.ini", CONFIGURATION.formatted(behind, port, SERVER_SESSIONS));
        folder.write(
                "users.txt",
                "\"%s\" \"%s\"\n"
                        .formatted(direct.login().get("user"), direct.login().get("password")));
        folder.start(List.of("sh", "-c", LAUNCH));
        Database pooled = new Database(direct.url().replace(":" + behind + "/", ":" + port + "/"), direct.login());
        ServerFolder.await(
                () -> {
                    pooled.execute("SELECT 1");
                    return true;
                },
                folder);
        return pooled;
    }
}
