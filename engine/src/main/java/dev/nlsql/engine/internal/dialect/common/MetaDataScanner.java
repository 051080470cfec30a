package dev.nlsql.engine.internal.dialect.common;

import com.google.common.hash.Hashing;
import dev.nlsql.catalog.internal.Catalog;
import dev.nlsql.catalog.internal.TableName;
import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.dialect.Routine;
import dev.nlsql.engine.internal.dialect.Scanner;
import dev.nlsql.engine.internal.run.ReadOnlyScope;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads the structure through {@link DatabaseMetaData}. A dialect overrides what its warehouse does better.
 *
 * <p>JDBC has no mark that changes with the structure, so the only way to see a change is to list the columns again.
 * That is done at every look while it is quick. Where it is slow, a listing is trusted for a time in proportion.
 */
public class MetaDataScanner implements Scanner {
    private static final Duration QUICK = Duration.ofMillis(250);
    private static final Duration LONGEST_TRUST = Duration.ofMinutes(10);
    private static final int TRUST_FACTOR = 50;

    private final Language language;
    private volatile @Nullable Listing latest;
    private volatile long expiries;

    private record Listing(List<String> viewer, String digest, Duration took, long trustedUntil) {}

    public MetaDataScanner(Language language) {
        this.language = language;
    }

    @Override
    public Session session(ReadOnlyScope scope) throws SQLException {
        Connection connection = scope.connection();
        String database = scope.call(() -> Objects.toString(connection.getCatalog(), ""));
        String role = scope.call(() -> Objects.toString(connection.getMetaData().getUserName(), ""));
        Optional<String> schema = scope.call(() -> Optional.ofNullable(
                connection.getMetaData().supportsSchemasInDataManipulation() ? connection.getSchema() : null));
        return new Session(
                database,
                role,
                schema.map(List::of).orElse(List.of("", database)),
                version(scope, database, role),
                LocalDate.now(ZoneId.systemDefault()));
    }

    /** Text that changes when the structure does. */
    protected String outline(ReadOnlyScope scope, String database) throws SQLException {
        return tables(scope, database, false).tables().toString();
    }

    /** A digest of the {@link #outline}. */
    protected final Version version(ReadOnlyScope scope, String database, String role) throws SQLException {
        List<String> viewer = List.of(database, role);
        Listing known = latest;
        long start = System.nanoTime();
        if (known == null || !known.viewer().equals(viewer) || start - known.trustedUntil() >= 0) {
            String digest = Hashing.murmur3_128()
                    .hashString(outline(scope, database), StandardCharsets.UTF_8)
                    .toString();
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            // One slow listing may be a cold start, or a busy moment.
            boolean slow = known != null && known.took().compareTo(QUICK) > 0 && took.compareTo(QUICK) > 0;
            long trust = slow ? Math.min(TRUST_FACTOR * took.toNanos(), LONGEST_TRUST.toNanos()) : 0;
            known = new Listing(viewer, digest, took, System.nanoTime() + trust);
            latest = known;
        }
        return new Version(known.digest(), Long.toString(expiries));
    }

    /** Keys cost a call for each table, so a change to them alone is seen only after this. */
    @Override
    public synchronized void expire() {
        latest = null;
        expiries = expiries + 1;
    }

    @Override
    public Scan scan(ReadOnlyScope scope, Session session) throws SQLException {
        return new Scan(
                tables(scope, session.database(), true), language.routines(routines(scope), session.searchPath()));
    }

    /** The tables of the current database. */
    protected Catalog tables(ReadOnlyScope scope, String database, boolean withKeys) throws SQLException {
        return new MetaDataTables(scope, database).read(withKeys);
    }

    /** See {@link Language#routines}. */
    protected List<Routine> routines(ReadOnlyScope scope) throws SQLException {
        return List.of();
    }

    @Override
    public Map<TableName, Size> sizes(ReadOnlyScope scope) throws SQLException {
        return Map.of();
    }
}
