package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.internal.warehouse.WarehouseLogin;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;
import java.sql.Connection;
import java.sql.SQLException;

/** Spark SQL through Hive's driver, and Databricks through its own. Questions are about the session's catalog. */
public final class SparkDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = new SparkLanguage();

    /** Hive's driver can reach Databricks too, which alone has this function. */
    private static final ScanCost UNLESS_DATABRICKS =
            ScanCost.billedIf("SHOW SYSTEM FUNCTIONS IN spark_catalog.default LIKE 'current_version'");

    /** Hive's driver gives a cancel the state 01000. A message goes on to suggest names, and then to the whole plan. */
    private static final VendorErrors ERRORS = new VendorErrors(
            /* refused= */ ".*(AccessControlException|Permission denied)",
            /* overLimit= */ "54|.*spark\\.driver\\.maxResultSize",
            /* environmental= */ "01000|.*(TTransportException|Invalid (Session|Operation)Handle)",
            /* noise= */ "(?s)^.*?Error running query: (\\[[\\w.]+] )?([\\w.$]+(Exception|Error): )?"
                    + "|(Did you mean|given input columns|SQLSTATE:).*");

    private final boolean databricks;

    /** Only Databricks's drivers, and Simba's on which they were built, write the product's name as one word. */
    public SparkDialect(String product) {
        this(product.equals("SparkSQL"));
    }

    private SparkDialect(boolean databricks) {
        super(
                databricks ? "Databricks" : "Spark SQL",
                LANGUAGE,
                TypeRules.EXACT_DIVISION,
                SparkScanner.QUERIES,
                new SparkReadOnlyStrategy(LANGUAGE),
                databricks ? ScanCost.BILLED : UNLESS_DATABRICKS,
                new LimitSampler(LANGUAGE),
                ERRORS);
        this.databricks = databricks;
    }

    @Override
    public SchemaScanner newScanner() {
        return new SparkScanner(this);
    }

    /** Each query is a job for a cluster. */
    @Override
    public int probeTimeFactor() {
        return 5;
    }

    /** A job takes too long to be run between two questions, so Spark is sampled on a connection of its own. */
    @Override
    public WarehouseLogin resolveLogin(Connection connection, WarehouseLogin login) {
        return databricks || login.url().contains("initFile=") ? super.resolveLogin(connection, login) : login;
    }

    /** Hive's driver does not tell it, and to Databricks's every token's user is called "token". */
    @Override
    public String currentUser(Connection connection) throws SQLException {
        return JdbcCalls.queryString(connection, "SELECT current_user()");
    }
}
