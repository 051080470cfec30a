package dev.nlsql.engine.testing;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.Dialects;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.SessionState;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** The engine's view of an open connection and a catalog. Closing it leaves the connection open. */
public final class EngineFixture implements AutoCloseable {
    private final Settings settings;
    private final Warehouse warehouse;
    private final SqlChecker checker;
    private final SnapshotProvider snapshots;

    /** Each option is {@code name=value}. Several instances may share a home, and each has a catalog of its own. */
    public EngineFixture(Connection connection, Path home, String catalogYaml, String... options) throws SQLException {
        Map<String, String> all = new HashMap<>(Map.of("nlsql.home", home.toString()));
        all.put("nlsql.catalog", writeCatalog(home, catalogYaml).toString());
        for (String option : options) {
            all.put(option.split("=", 2)[0], option.split("=", 2)[1]);
        }
        this.settings = Settings.read(Map.of(), all, new Properties(), Map.of());
        Dialect dialect = Dialects.detect(connection);
        DatabaseMetaData metadata = connection.getMetaData();
        // Hive's driver does not tell its URL, so Spark cannot be sampled here.
        String url = metadata.getDriverName().equals("Hive JDBC") ? "jdbc:hive2:///" : metadata.getURL();
        WarehouseLogin login = dialect.resolveLogin(
                connection, new WarehouseLogin(DriverManager.getDriver(url), url, new Properties()));
        this.warehouse = new Warehouse(connection, login, settings, dialect.readOnlyStrategy());
        this.checker = new SqlChecker(warehouse, settings);
        this.snapshots = new SnapshotProvider(login, settings, dialect, warehouse, checker);
    }

    private static Path writeCatalog(Path home, String yaml) {
        try {
            Path folder = Files.createTempDirectory(home, "catalog");
            Files.writeString(folder.resolve("catalog.yaml"), yaml);
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Snapshot snapshot() throws SQLException {
        return snapshots.snapshotWithoutSampling(FixedSchema.execution());
    }

    /** With the samples and the inferred joins. */
    public Snapshot sampledSnapshot() throws SQLException {
        snapshots.snapshot(FixedSchema.execution());
        snapshots.awaitAllSamples(FixedSchema.execution());
        return snapshots.snapshot(FixedSchema.execution());
    }

    /** The snapshot as if the warehouse's clock showed another day. */
    public static Snapshot onDay(Snapshot snapshot, LocalDate today) {
        SessionState now = snapshot.session();
        return new Snapshot(
                snapshot.viewer(),
                new SessionState(
                        now.database(), now.role(), now.searchPath(), now.schemaVersion(), today, now.tenant()),
                snapshot.resolution(),
                snapshot.joined(),
                snapshot.profiles(),
                snapshot.sampledProfiles(),
                snapshot.latestJoins());
    }

    public SnapshotProvider snapshots() {
        return snapshots;
    }

    public Settings settings() {
        return settings;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public SqlChecker checker() {
        return checker;
    }

    /** Throws the problem if the SQL fails a check. */
    public CheckResult.Passed passed(String sql) throws SQLException {
        CheckResult result = checker.check(sql, snapshot().schema(), FixedSchema.execution());
        if (result instanceof CheckResult.Failed failed) {
            throw failed.problem();
        }
        return (CheckResult.Passed) result;
    }

    /** Returns a query's rows as {@code a 1, b 2}. */
    public String rows(String sql) throws SQLException {
        return warehouse.read(FixedSchema.execution(), session -> Grid.read(session.query(sql))).rows().stream()
                .map(row -> row.stream().map(Grid::toText).collect(joining(" ")))
                .collect(joining(", "));
    }

    @Override
    public void close() {
        snapshots.close();
        warehouse.close();
    }
}
