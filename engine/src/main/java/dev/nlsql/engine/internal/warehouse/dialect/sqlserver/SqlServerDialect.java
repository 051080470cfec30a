package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import com.google.common.base.Strings;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.JdbcCalls;
import dev.nlsql.engine.internal.warehouse.dialect.common.LimitSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.FailableFunction;
import org.apache.commons.lang3.function.FailableRunnable;

/**
 * SQL Server 2017 and later, Azure SQL and Synapse, through Microsoft's driver. Questions are about the connection's
 * database. It has no read-only transaction: a query cannot write, and neither can a function that it calls.
 */
public final class SqlServerDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = new SqlServerLanguage();

    /** The others are Synapse and Fabric, which bill for what a query reads. */
    private static final String UNBILLED_EDITION =
            "SELECT 1 WHERE CAST(SERVERPROPERTY('EngineEdition') AS int) IN (2, 3, 4, 5, 8, 9)";

    /**
     * 229, 230, 262, 297, 300 and 916 are missing permissions. The environment's are a full disk or log, locks, and Azure's
     * limits and failovers.
     */
    private static final VendorErrors ERRORS = new VendorErrors(
            /* refused= */ "\\w*/(229|230|262|297|300|916)/",
            /* overLimit= */ "\\w*/(191|701|8618|8621|8623|8631|8632|8649)/",
            /* environmental= */ "\\w*/(0|1105|9002|120[45]|1222|1092[89]|40197|40501|40613|4991[89]|49920)/",
            /* noise= */ VendorErrors.NONE);

    public SqlServerDialect() {
        super(
                "SQL Server",
                LANGUAGE,
                new TypeRules("float", /* bigSumIsDecimal= */ false, /* dynamic= */ false, /* integerAverages= */ true),
                SqlServerCatalog.QUERIES,
                SqlServerDialect::describe,
                new OutsideTransactions(),
                ScanCost.billedUnless(UNBILLED_EDITION),
                new LimitSampler(LANGUAGE),
                ERRORS);
    }

    /** The driver would send the query itself after {@code SET FMTONLY ON}, on a statement that cannot be cancelled. */
    private static List<String> describe(String sql, FailableFunction<String, PreparedStatement, SQLException> prepare)
            throws SQLException {
        try (PreparedStatement statement = prepare.apply("EXEC sys.sp_describe_first_result_set ?")) {
            statement.setNString(1, sql);
            List<String> labels = new ArrayList<>();
            for (ResultSet row = statement.executeQuery(); row.next(); ) {
                labels.add(Strings.nullToEmpty(row.getString("name")));
            }
            return labels;
        }
    }

    /**
     * A failed conversion rolls back the whole of an open transaction, whatever its savepoints, so nothing runs inside
     * the caller's. With autocommit off a query begins one, which is ended.
     */
    private static final class OutsideTransactions implements WriteProtection {
        @Override
        public FailableRunnable<SQLException> begin(Connection connection) throws SQLException {
            if (isInTransaction(connection)) {
                throw ErrorCode.TRANSACTION_UNPROTECTED.error("SQL Server cannot protect an open transaction from a"
                        + " query that fails. Commit or roll back first, or set nlsql.reader.user.");
            }
            return connection.getAutoCommit() ? () -> {} : connection::rollback;
        }

        @Override
        public FailableRunnable<SQLException> beginForMetadata(Connection connection) throws SQLException {
            return connection.getAutoCommit() || isInTransaction(connection) ? () -> {} : connection::rollback;
        }

        /** A query that reads no table begins no transaction. */
        private static boolean isInTransaction(Connection connection) throws SQLException {
            return !JdbcCalls.queryString(connection, "SELECT @@TRANCOUNT").equals("0");
        }
    }
}
