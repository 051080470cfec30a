package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TableSampler;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlyStrategy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A dialect that is data alone, and needs nothing of its driver beyond JDBC. A new warehouse is a subclass whose
 * constructor gives each part.
 */
public abstract class DeclaredDialect extends Dialect {
    private static final Pattern IN_MEMORY = Pattern.compile("(?i)[:=]mem(ory)?([:;&]|$)");

    private static final Map<String, String> DATA_FAULTS = Map.of(
            "21000", "a subquery gave more than one row",
            "22001", "a text is too long",
            "22003", "a number is out of range",
            "22007", "a date or time has the wrong format",
            "22008", "a date or time is out of range",
            "22012", "division by zero",
            "22018", "a value cannot be cast");

    private final TypeRules typeRules;
    private final CatalogQueries catalog;
    private final ScanCost scanCost;
    private final VendorErrors errors;

    protected DeclaredDialect(
            String name,
            SqlLanguage language,
            TypeRules typeRules,
            CatalogQueries catalog,
            QueryDescriber describer,
            WriteProtection protection,
            ScanCost scanCost,
            TableSampler sampler,
            VendorErrors errors) {
        this(
                name,
                language,
                typeRules,
                catalog,
                new DeclaredReadOnlyStrategy(language, protection, describer),
                scanCost,
                sampler,
                errors);
    }

    /** For a driver that falls short of JDBC. */
    protected DeclaredDialect(
            String name,
            SqlLanguage language,
            TypeRules typeRules,
            CatalogQueries catalog,
            ReadOnlyStrategy strategy,
            ScanCost scanCost,
            TableSampler sampler,
            VendorErrors errors) {
        super(name, language, strategy, sampler, /* resolver= */ null, /* grantWriter= */ null);
        this.typeRules = typeRules;
        this.catalog = catalog;
        this.scanCost = scanCost;
        this.errors = errors;
    }

    @Override
    public final TypeRules typeRules() {
        return typeRules;
    }

    @Override
    public final ScanCost scanCost() {
        return scanCost;
    }

    @Override
    public SchemaScanner newScanner() {
        return new MetaDataScanner(language(), catalog);
    }

    /** Connecting again could run a script in the URL, ask a person to sign in, or find another database. */
    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        return IN_MEMORY.matcher(login.url()).find()
                ? login.asPrivate()
                : new WarehouseLogin(login.driver(), login.url(), login.properties(), false, login.instance());
    }

    @Override
    protected final Optional<Fault> vendorFault(SQLException failure, @Nullable Span sent) {
        return errors.toFault(failure, this::report);
    }

    /** A value may stand anywhere in a message, so only the SQLState is told. */
    @Override
    public final String redactedMessage(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return report(DATA_FAULTS.getOrDefault(state, "an error") + " (SQLState " + state + ")");
    }
}
