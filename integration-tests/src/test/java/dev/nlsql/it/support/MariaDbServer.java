package dev.nlsql.it.support;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/**
 * A MariaDB or MySQL server on loopback, which starts at first use and ends with the JVM. {@code IT_MYSQL_HOME} is the
 * conda environment that holds MySQL. {@code IT_MARIADB} or {@code IT_MYSQL}, as {@code PORT:PASSWORD}, names a server
 * that is already running there, with root's password.
 */
public record MariaDbServer(int port, String password) {
    private static final String MARIADB = """
            set -e
            small="--no-defaults --datadir=$PWD/data --user=$(id -un) --innodb-log-file-size=16M"
            mariadb-install-db $small --skip-test-db --skip-name-resolve
            exec mariadbd $small --bind-address=127.0.0.1 --port="$0" --socket="$PWD/socket" --skip-name-resolve \\
                --init-file="$PWD/init.sql" --character-set-server=utf8mb4 --innodb-flush-log-at-trx-commit=0
            """;

    private static final String MYSQL = """
            set -e
            small="--no-defaults --datadir=$PWD/data --user=$(id -un) --innodb-redo-log-capacity=16M
                --innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=OFF --skip-log-bin"
            "$1/bin/mysqld" $small --initialize-insecure
            exec "$1/bin/mysqld" $small --bind-address=127.0.0.1 --port="$0" --socket="$PWD/socket" --mysqlx=OFF \\
                --skip-name-resolve --init-file="$PWD/init.sql" --tls-version=
            """;

    private static final Map<String, MariaDbServer> SHARED = new HashMap<>();

    public static MariaDbServer get() {
        return shared("MariaDB", MARIADB);
    }

    public static MariaDbServer mySql() {
        return shared("MySQL", MYSQL);
    }

    private static synchronized MariaDbServer shared(String product, String launch) {
        return SHARED.computeIfAbsent(
                product.toLowerCase(Locale.ROOT),
                name -> ServerFolder.setting(name)
                        .map(running -> running.split(":", 2))
                        .map(parts -> new MariaDbServer(Integer.parseInt(parts[0]), parts[1]))
                        .orElseGet(() -> start(product, launch)));
    }

    /** A URL without credentials, for the driver {@code mariadb} or {@code mysql}. */
    String address(String driver, String database) {
        return "jdbc:" + driver + "://127.0.0.1:" + port + "/" + database;
    }

    /** Takes several statements at a time. */
    public Connection asRoot(String database) throws SQLException {
        return DriverManager.getConnection(
                address("mariadb", database) + "?allowMultiQueries=true&allowPublicKeyRetrieval=true",
                "root",
                password);
    }

    private static MariaDbServer start(String product, String launch) {
        ServerFolder.requireWanted(product);
        try {
            MariaDbServer server =
                    new MariaDbServer(ServerFolder.freePort(), UUID.randomUUID().toString());
            ServerFolder folder = new ServerFolder(product.toLowerCase(Locale.ROOT));
            folder.write("init.sql", """
                    DROP USER IF EXISTS root@'127.0.0.1';
                    CREATE USER root@'127.0.0.1' IDENTIFIED BY '%s';
                    GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;
                    """.formatted(server.password));
            String home = ServerFolder.setting("mysql_home").orElse("IT_MYSQL_HOME");
            folder.start(List.of("sh", "-c", launch, Integer.toString(server.port), home));
            ServerFolder.await(server::answers, folder);
            return server;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    private boolean answers() throws SQLException {
        try (Connection connection = asRoot("")) {
            return connection.isValid(0);
        }
    }
}
