package dev.nlsql.engine.internal.warehouse.dialect.standard;

import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.PortableSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.QueryDescriber;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;

/** Any database that has no dialect of its own. It relies on JDBC alone, and says what that leaves unprotected. */
public final class StandardDialect extends DeclaredDialect {
    /** Any other may be a cloud service. */
    private static final Pattern UNMETERED_PRODUCTS =
            Pattern.compile("(?i)H2\\b|HSQL|Apache Derby|Firebird|Oracle|DB2|Informix|HDB|Vertica|EXASolution");

    private static final Pattern TRUNCATING_PRODUCTS =
            Pattern.compile("(?i)\\bH2\\b|HSQL|Derby|Firebird|DB2|SQL Server|Redshift|Athena|Presto");

    private static final VendorErrors ERRORS =
            new VendorErrors(VendorErrors.NONE, VendorErrors.NONE, VendorErrors.NONE, "(?s); SQL statement:.*");

    private final boolean hasTransactions;

    public StandardDialect(DatabaseMetaData warehouse) throws SQLException {
        this(
                warehouse.getDatabaseProductName(),
                new StandardLanguage(warehouse.getIdentifierQuoteString()),
                warehouse.supportsTransactions());
    }

    /** Needs no connection, so a test can try any language with it. */
    public StandardDialect(String product, SqlLanguage language, boolean hasTransactions) {
        super(
                product,
                language,
                TRUNCATING_PRODUCTS.matcher(product).find()
                        ? new TypeRules("DOUBLE PRECISION", /* bigSumIsDecimal= */ true, /* dynamic= */ false)
                        : TypeRules.EXACT_DIVISION,
                CatalogQueries.JDBC,
                QueryDescriber.PREPARING,
                WriteProtection.ROLLBACK,
                UNMETERED_PRODUCTS.matcher(product).lookingAt() ? ScanCost.FREE : ScanCost.BILLED,
                new PortableSampler(language),
                ERRORS);
        this.hasTransactions = hasTransactions;
    }

    @Override
    public List<String> safetyWarnings() {
        return List.of("nlsql has no dialect for " + name() + ", so it has no read-only transaction there: the query is"
                + " checked as standard SQL" + (hasTransactions ? " and rolled back" : "")
                + ", but a view or a function that it calls could still have effects. Use a login that can only read.");
    }
}
