package dev.nlsql.engine.internal.warehouse.dialect.sqlite;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite 3.37 and later, through the driver {@code org.xerial:sqlite-jdbc}. */
public final class SqliteDialect extends Dialect {
    private static final SqlLanguage LANGUAGE = new SqliteLanguage();

    /** The driver puts SQLite's own words in parentheses, after its text for the result code. */
    private static final Pattern VENDOR_MESSAGE = Pattern.compile("(?s)\\[SQLITE_\\w+].*? \\((.*)\\)");

    /** The messages of run-time errors, up to where they could quote a value. */
    private static final Pattern WITHOUT_VALUE = Pattern.compile("integer overflow|malformed JSON|bad JSON path"
            + "|JSON cannot hold BLOB values|datatype mismatch|string or blob too big|ESCAPE expression must be a single"
            + " character|LIKE or GLOB pattern too complex|frame \\w+ offset must be a non-negative \\w+");

    private static final int ERROR = 1;
    private static final int READONLY = 8;
    private static final int TOOBIG = 18;
    private static final int MISMATCH = 20;
    private static final int AUTH = 23;

    public SqliteDialect() {
        super(
                "SQLite",
                LANGUAGE,
                new SqliteTransaction.Strategy(),
                new SqliteSampler(LANGUAGE),
                /* resolver= */ null,
                /* grantWriter= */ null);
    }

    @Override
    public TypeRules typeRules() {
        return new TypeRules("REAL", /* bigSumIsDecimal= */ false, /* dynamic= */ true);
    }

    @Override
    public ScanCost scanCost() {
        return ScanCost.FREE;
    }

    @Override
    public SchemaScanner newScanner() {
        return new SqliteScanner(LANGUAGE);
    }

    /** The main database comes first, and has no file if it is in memory or temporary. */
    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet main = statement.executeQuery("PRAGMA database_list")) {
            String file = main.next() ? main.getString("file") : null;
            return file == null || file.isEmpty() || login.url().contains("vfs=memdb")
                    ? login.asPrivate()
                    : login.asEmbedded("jdbc:sqlite:" + file);
        }
    }

    /** The driver would bind a decimal as text, which SQLite sorts after every number. */
    @Override
    public void bind(PreparedStatement statement, int index, @Nullable Object value) throws SQLException {
        if (value instanceof BigDecimal decimal) {
            statement.setDouble(index, decimal.doubleValue());
        } else {
            statement.setObject(index, value);
        }
    }

    @Override
    protected Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        String message = report(vendorMessage(failure));
        return switch (failure.getErrorCode() & 0xFF) {
            case ERROR, MISMATCH -> Optional.of(Fault.invalid(message));
            case READONLY, AUTH -> Optional.of(Fault.refused(message));
            case TOOBIG -> Optional.of(Fault.overLimit(message));
            default -> Optional.empty();
        };
    }

    @Override
    public String redactedMessage(SQLException failure) {
        Matcher known = WITHOUT_VALUE.matcher(vendorMessage(failure));
        return report(known.lookingAt() ? known.group() : "an error with result code " + failure.getErrorCode());
    }

    private static String vendorMessage(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        Matcher vendorMessage = VENDOR_MESSAGE.matcher(message);
        return vendorMessage.matches() ? vendorMessage.group(1) : message;
    }
}
