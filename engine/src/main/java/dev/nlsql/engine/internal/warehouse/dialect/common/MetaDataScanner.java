package dev.nlsql.engine.internal.warehouse.dialect.common;

import com.google.common.hash.Hashing;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.RoleMembership;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TenantContext;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession.RowReader;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schema through {@link CatalogQueries}. A dialect overrides what its warehouse does better.
 *
 * <p>JDBC has no schema version, so the only way to see a change is to list the columns again. While that is fast, it
 * is done every time. Where it is slow, a listing is reused for a time in proportion to what it cost.
 */
public class MetaDataScanner implements SchemaScanner {
    private static final Duration FAST_LISTING = Duration.ofMillis(250);
    private static final Duration MAX_REUSE = Duration.ofMinutes(10);
    private static final int REUSE_FACTOR = 50;

    private static final Pattern EMBEDDED = Pattern.compile("(?is)jdbc:(h2|hsqldb|derby):(?!.*//|tcp:|ssl:).*");
    private static final Pattern USUAL_SCHEMAS = Pattern.compile("(?i)public|dbo|main|default|app|pg_.*");

    private final SqlLanguage language;
    private final CatalogQueries queries;
    private volatile @Nullable Listing latest;
    private volatile long invalidations;

    private record Listing(List<String> viewer, String digest, Duration took, long validUntil) {}

    private record Place(String database, String role, List<String> searchPath, LocalDate today) {}

    public MetaDataScanner(SqlLanguage language, CatalogQueries queries) {
        this.language = language;
        this.queries = queries;
    }

    @Override
    public SessionState readState(ReadOnlySession session) throws SQLException {
        Place place = readPlace(session);
        return new SessionState(
                place.database(),
                place.role(),
                place.searchPath(),
                version(session, place.database(), place.role()),
                place.today(),
                TenantContext.of(tenantSchemas(session, place), Map.of()));
    }

    private Place readPlace(ReadOnlySession session) throws SQLException {
        List<Place> rows = new ArrayList<>();
        Set<String> schemas = new LinkedHashSet<>();
        forEachRow(queries.session(), session, row -> {
            String database = row.getString("database_name");
            if (database == null) {
                throw ErrorCode.UNSUPPORTED.error(
                        "Questions are about one database, and this connection has none. Name one in the URL.");
            }
            String role = Objects.toString(row.getString("role_name"), "");
            Optional.ofNullable(row.getString("schema_name")).ifPresent(schemas::add);
            rows.add(new Place(database, role, List.copyOf(schemas), LocalDate.parse(row.getString("today"))));
        });
        return rows.isEmpty() ? session.call(() -> askDriver(session.connection())) : rows.get(rows.size() - 1);
    }

    private static Place askDriver(Connection connection) throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String database = Objects.toString(connection.getCatalog(), "");
        String schema = metadata.supportsSchemasInDataManipulation() ? connection.getSchema() : null;
        return new Place(
                database,
                Objects.toString(metadata.getUserName(), ""),
                schema == null ? List.of("", database) : List.of(schema),
                LocalDate.now(ZoneId.systemDefault()));
    }

    private static void forEachRow(CatalogListing listing, ReadOnlySession session, RowReader reader)
            throws SQLException {
        listing.forEachRow(new CatalogListing.Source(session, null, List.of()), reader);
    }

    /** Returns the JDBC catalog if the URL does not name it, and the schemas but for the usual ones and the login's. */
    private List<String> tenantSchemas(ReadOnlySession session, Place place) throws SQLException {
        String database = place.database();
        String url = url(session);
        boolean named = database.isEmpty()
                || EMBEDDED.matcher(url).matches()
                || Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(database) + "(?!\\w)")
                        .matcher(url)
                        .find();
        Stream<String> chosen = place.searchPath().stream()
                .takeWhile(name -> !name.isEmpty())
                .filter(name -> !name.equalsIgnoreCase(place.role())
                        && !USUAL_SCHEMAS.matcher(name).matches());
        return Stream.concat(named ? Stream.empty() : Stream.of(database), chosen)
                .toList();
    }

    protected String url(ReadOnlySession session) throws SQLException {
        return session.call(
                () -> Objects.toString(session.connection().getMetaData().getURL(), ""));
    }

    /** A database may fold its logins' names to upper case. */
    @Override
    public RoleMembership membership(ReadOnlySession session, String database) throws SQLException {
        String user = session.call(
                () -> Objects.toString(session.connection().getMetaData().getUserName(), ""));
        Set<String> roles = new HashSet<>(
                List.of(user.isEmpty() ? RoleMembership.operatingSystemUser() : user, user.toLowerCase(Locale.ROOT)));
        List<Boolean> owns =
                new ArrayList<>(List.of(EMBEDDED.matcher(url(session)).matches()));
        forEachRow(queries.roles(), session, row -> {
            String role = Objects.toString(row.getString("role_name"), user);
            roles.addAll(List.of(role, role.toLowerCase(Locale.ROOT)));
            owns.add(row.getInt("is_owner") == 1);
        });
        return new RoleMembership(roles, owns.contains(true));
    }

    /** Returns text that changes whenever the schema does. */
    protected String schemaListing(ReadOnlySession session, String database) throws SQLException {
        return readTables(session, database, false).tables().toString() + readRoutines(session);
    }

    /** Returns a digest of the {@link #schemaListing}. */
    protected final Version version(ReadOnlySession session, String database, String role) throws SQLException {
        List<String> viewer = List.of(database, role);
        Listing known = latest;
        long start = System.nanoTime();
        if (known == null || !known.viewer().equals(viewer) || start - known.validUntil() >= 0) {
            String digest = Hashing.murmur3_128()
                    .hashString(schemaListing(session, database), StandardCharsets.UTF_8)
                    .toString();
            Duration took = Duration.ofNanos(System.nanoTime() - start);
            // One slow listing may be a cold start, or a busy moment.
            boolean slow =
                    known != null && known.took().compareTo(FAST_LISTING) > 0 && took.compareTo(FAST_LISTING) > 0;
            long reuseNanos = slow ? Math.min(REUSE_FACTOR * took.toNanos(), MAX_REUSE.toNanos()) : 0;
            known = new Listing(viewer, digest, took, System.nanoTime() + reuseNanos);
            latest = known;
        }
        return new Version(known.digest(), Long.toString(invalidations));
    }

    /** Keys may cost a call for each table, so a change to them alone is seen only after this. */
    @Override
    public synchronized void invalidate() {
        latest = null;
        invalidations = invalidations + 1;
    }

    @Override
    public Scan scan(ReadOnlySession session, SessionState state) throws SQLException {
        return new Scan(
                readTables(session, state.database(), true),
                language.routines(readRoutines(session), state.searchPath()));
    }

    /** Reads the tables of the current database. */
    protected DatabaseSchema readTables(ReadOnlySession session, String database, boolean withKeys)
            throws SQLException {
        return new MetaDataTableReader(queries, session, database).read(withKeys);
    }

    /** See {@link SqlLanguage#routines}. */
    protected List<Routine> readRoutines(ReadOnlySession session) throws SQLException {
        List<Routine> functions = new ArrayList<>();
        forEachRow(
                queries.functions(),
                session,
                row -> functions.add(
                        Routine.userDefined(row.getString("function_schem"), row.getString("function_name"), false)));
        return functions;
    }

    @Override
    public Optional<String> viewDefinition(ReadOnlySession session, TableName view) throws SQLException {
        String query = queries.viewDefinition();
        return query == null ? Optional.empty() : MetadataQueries.findText(session, query, view);
    }

    @Override
    public Map<TableName, TableSize> tableSizes(ReadOnlySession session) throws SQLException {
        return Map.of();
    }
}
