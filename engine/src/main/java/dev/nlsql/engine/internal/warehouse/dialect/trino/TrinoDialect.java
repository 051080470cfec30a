package dev.nlsql.engine.internal.warehouse.dialect.trino;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.MetadataQueries;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trino, through its own driver. Questions are about the connection's catalog. */
public final class TrinoDialect extends Dialect {
    private static final String UNBILLED_CATALOG = """
            SELECT 1 FROM system.metadata.catalogs WHERE catalog_name = current_catalog
            AND connector_name NOT IN ('bigquery', 'snowflake', 'redshift', 'athena')""";
    private static final SqlLanguage LANGUAGE = new TrinoLanguage();

    /** The position is within a {@code PREPARE} of the driver's, so it is left out. */
    private static final Pattern VENDOR_MESSAGE =
            Pattern.compile("(?s)Query failed \\(#\\w+\\): (?:line \\d+:\\d+: )?(.*)");

    private static final int PERMISSION_DENIED = 4;

    /** Error codes come in blocks of this size: the user's, Trino's own, lack of resources, then connectors'. */
    private static final int ERROR_BLOCK_SIZE = 0x10000;

    /**
     * A query that was abandoned, cancelled, rejected or killed; a bad session property or client; and a transaction
     * that conflicts, is unknown or had failed before.
     */
    private static final Set<Integer> ENVIRONMENT_ERRORS = Set.of(2, 3, 14, 17, 20, 22, 27, 31, 38);

    /** Too long a text, too much memory in a function, and too many stages or grouping sets. */
    private static final Set<Integer> LIMIT_ERRORS = Set.of(35, 37, 40, 70);

    public TrinoDialect() {
        super(
                "Trino",
                LANGUAGE,
                new TrinoReadOnlyStrategy(LANGUAGE),
                new LimitSampler(LANGUAGE),
                /* resolver= */ null,
                /* grantWriter= */ null);
    }

    @Override
    public TypeRules typeRules() {
        return new TypeRules("double", /* bigSumIsDecimal= */ false, /* dynamic= */ false);
    }

    /** Trino itself charges nothing, but the service behind a catalog's connector may. */
    @Override
    public ScanCost scanCost() {
        return ScanCost.billedUnless(UNBILLED_CATALOG);
    }

    @Override
    public SchemaScanner newScanner() {
        return new TrinoScanner(LANGUAGE);
    }

    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        return login;
    }

    /** The driver's {@code getUserName} cancels its own query, which aborts an open transaction. */
    @Override
    public String currentUser(Connection connection) throws SQLException {
        try (ReadOnlyTransaction transaction = readOnlyStrategy().beginForMetadata(connection)) {
            return JdbcCalls.queryString(transaction.connection(), "SELECT current_user");
        }
    }

    @Override
    protected Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        int code = failure.getErrorCode();
        Matcher message = VENDOR_MESSAGE.matcher(String.valueOf(failure.getMessage()));
        Optional<String> report = message.matches() ? Optional.of(report(message.group(1))) : Optional.empty();
        if (code == PERMISSION_DENIED) {
            return report.map(Fault::refused);
        }
        if (LIMIT_ERRORS.contains(code)) {
            return report.map(Fault::overLimit);
        }
        if (code / ERROR_BLOCK_SIZE == 2) {
            return report.filter(text -> text.contains("exceed")).map(Fault::overLimit);
        }
        return report.filter(any -> code < ERROR_BLOCK_SIZE && !ENVIRONMENT_ERRORS.contains(code))
                .map(Fault::invalid);
    }

    /** A value may stand anywhere in Trino's messages, so only the error's name is told. */
    @Override
    public String redactedMessage(SQLException failure) {
        String kind = switch (failure.getErrorCode()) {
            case 7 -> "a function was given an invalid argument";
            case 8 -> "division by zero";
            case 9 -> "a value cannot be cast";
            case 19 -> "a number is out of range";
            case 28 -> "a subquery gave more than one row";
            default -> "an error";
        };
        return report(kind + " (error " + failure.getErrorCode() + ")");
    }

    @Override
    public List<String> recentStatements(ReadOnlySession session) throws SQLException {
        return MetadataQueries.toList(session.query("""
                SELECT query FROM system.runtime.queries WHERE state = 'FINISHED' AND length(query) < 10000
                GROUP BY query ORDER BY count(*) DESC, query LIMIT 5000"""));
    }
}
