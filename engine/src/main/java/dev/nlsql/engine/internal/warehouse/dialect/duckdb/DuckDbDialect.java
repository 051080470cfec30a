package dev.nlsql.engine.internal.warehouse.dialect.duckdb;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import java.io.File;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** DuckDB 1.1 and later. */
public final class DuckDbDialect extends Dialect {
    private static final SqlLanguage LANGUAGE = new DuckDbLanguage();

    private static final Pattern URL = Pattern.compile("(?s)jdbc:duckdb:\\s*([^;]*?)\\s*(;.*)?");

    /** DuckDB sets no SQLState. A message starts with its kind, after any line that the driver puts before it. */
    private static final Pattern VENDOR_MESSAGE =
            Pattern.compile("(?:.*pending query result\\RError: )?+(?<message>(?<kind>[\\w ]+?) Error: (?<detail>.*))");

    private static final String INVALID_KINDS = "Parser|Syntax|Binder|Catalog|Conversion|Invalid Input|Invalid type"
            + "|Mismatch Type|Out of Range|Divide by Zero|Decimal|Not implemented|Parameter Not Allowed";
    private static final Pattern BEFORE_ANY_VALUE = Pattern.compile("Could not convert string|Could not parse string"
            + "|Overflow in \\w+|Malformed JSON|invalid \\w+ field format|\\w+ field value out of range"
            + "|More than one row returned by a subquery|cannot take [a-z ]+|Unimplemented type for cast");

    public DuckDbDialect() {
        super(
                "DuckDB",
                LANGUAGE,
                new DuckDbReadOnlyStrategy(),
                new DuckDbSampler(LANGUAGE),
                /* resolver= */ null,
                /* grantWriter= */ null);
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
        return new DuckDbScanner(LANGUAGE);
    }

    /** Looks at the URL alone, since with autocommit off any query would begin a transaction. */
    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        Matcher url = URL.matcher(login.url());
        if (!url.matches() || url.group(1).matches("(?s)(:?memory:.*)?")) {
            return login.asPrivate();
        }
        File file = new File(url.group(1));
        String place =
                file.isFile() ? file.toPath().toAbsolutePath().normalize().toString() : url.group(1);
        return login.asEmbedded("jdbc:duckdb:" + place + login.url().substring(url.end(1)));
    }

    @Override
    protected Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        Matcher error = VENDOR_MESSAGE.matcher(String.valueOf(failure.getMessage()));
        if (!error.lookingAt()) {
            return Optional.empty();
        }
        String message = report(error.group("message"));
        String kind = error.group("kind");
        return switch (kind) {
            case "Permission" -> Optional.of(Fault.refused(message));
            case "TransactionContext" ->
                message.contains("read-only") ? Optional.of(Fault.refused(message)) : Optional.empty();
            case "Out of Memory" -> Optional.of(Fault.overLimit(message));
            default -> kind.matches(INVALID_KINDS) ? Optional.of(Fault.invalid(message)) : Optional.empty();
        };
    }

    @Override
    public String redactedMessage(SQLException failure) {
        Matcher error = VENDOR_MESSAGE.matcher(String.valueOf(failure.getMessage()));
        if (!error.lookingAt()) {
            return report("an error");
        }
        Matcher known = BEFORE_ANY_VALUE.matcher(error.group("detail"));
        return report(error.group("kind") + " Error" + (known.lookingAt() ? ": " + known.group() : ""));
    }
}
