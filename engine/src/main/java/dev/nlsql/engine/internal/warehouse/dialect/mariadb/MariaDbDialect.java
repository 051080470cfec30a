package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MariaDB 10.5 and later, and MySQL 8, through either maker's driver. */
public final class MariaDbDialect extends Dialect {
    /** The errors that a missing privilege or the read-only transaction raises. */
    private static final Set<Integer> REFUSALS = Set.of(1044, 1142, 1143, 1227, 1370, 1792);

    /** A join that is too big or too wide, and memory for sorting. */
    private static final Set<Integer> LIMIT_ERRORS = Set.of(1038, 1104, 1116, 1117, 1473);

    /**
     * What no other query would avoid: a disk, file or table that is full or damaged, memory or a quota that has run
     * out, a lock, a table that changed meanwhile, another server's failure, and a stop by this one.
     */
    private static final Set<Integer> ENVIRONMENT_ERRORS = Set.of(
            1016, 1017, 1021, 1024, 1026, 1030, 1034, 1037, 1041, 1114, 1135, 1194, 1195, 1203, 1205, 1206, 1226, 1296,
            1297, 1317, 1412, 1429, 1430, 1461, 1615, 1877, 1927, 1932, 1969, 3024, 4031);

    private final boolean mariaDb;

    public MariaDbDialect(DatabaseMetaData warehouse) throws SQLException {
        this(warehouse.getDatabaseProductVersion().contains("MariaDB"), !warehouse.supportsMixedCaseIdentifiers());
    }

    private MariaDbDialect(boolean mariaDb, boolean lowerCaseTableNames) {
        this(
                mariaDb,
                mariaDb ? new MariaDbLanguage(lowerCaseTableNames) : MariaDbLanguage.ofMySql(lowerCaseTableNames));
    }

    private MariaDbDialect(boolean mariaDb, SqlLanguage language) {
        super(
                mariaDb ? "MariaDB" : "MySQL",
                language,
                new MariaDbReadOnlyStrategy(mariaDb, language),
                new MariaDbSampler(language),
                /* resolver= */ null,
                /* grantWriter= */ null);
        this.mariaDb = mariaDb;
    }

    @Override
    public TypeRules typeRules() {
        return TypeRules.EXACT_DIVISION;
    }

    @Override
    public ScanCost scanCost() {
        return ScanCost.FREE;
    }

    @Override
    public SchemaScanner newScanner() {
        return new MariaDbScanner(language(), mariaDb);
    }

    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        return login;
    }

    @Override
    protected Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        int code = failure.getErrorCode();
        if (code < 1000
                || ENVIRONMENT_ERRORS.contains(code)
                || String.valueOf(failure.getSQLState()).matches("(08|28|40|70).*")) {
            return Optional.empty();
        }
        String message = report(vendorMessage(failure));
        if (REFUSALS.contains(code)) {
            return Optional.of(Fault.refused(message));
        }
        return Optional.of(LIMIT_ERRORS.contains(code) ? Fault.overLimit(message) : Fault.invalid(message));
    }

    /** The server puts a value in quotes or after a colon. A stored function's {@code SIGNAL} may put it anywhere. */
    @Override
    public String redactedMessage(SQLException failure) {
        int code = failure.getErrorCode();
        String cause = code == 1643 || code == 1644
                ? "an error in a function"
                : vendorMessage(failure).replaceFirst("(?s)[:'\"].*", "...").replaceAll("\\d+", "N");
        return report(cause + " (error " + code + ")");
    }

    private static String vendorMessage(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .replaceFirst("^\\(conn=\\d+\\) |^Data truncation: ", "")
                .replaceFirst("; check the manual .*? right syntax to use", "");
    }

    /** The table is empty unless the server runs with {@code performance_schema}. */
    @Override
    public List<String> recentStatements(ReadOnlySession session) throws SQLException {
        return MetadataQueries.toList(session.query("""
                SELECT digest_text FROM performance_schema.events_statements_summary_by_digest
                WHERE schema_name = database() AND count_star > sum_errors
                ORDER BY count_star DESC, digest_text LIMIT 5000"""));
    }
}
