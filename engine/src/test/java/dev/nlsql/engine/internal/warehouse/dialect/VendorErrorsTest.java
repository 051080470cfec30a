package dev.nlsql.engine.internal.warehouse.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.warehouse.dialect.bigquery.BigQueryDialect;
import dev.nlsql.engine.internal.warehouse.dialect.redshift.RedshiftDialect;
import dev.nlsql.engine.internal.warehouse.dialect.snowflake.SnowflakeDialect;
import dev.nlsql.engine.internal.warehouse.dialect.spark.SparkDialect;
import dev.nlsql.engine.internal.warehouse.dialect.sqlserver.SqlServerDialect;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Errors in the shapes that the vendors' drivers give them. */
class VendorErrorsTest {
    private static final Map<String, Dialect> DIALECTS = Map.of(
            "Databricks", new SparkDialect("SparkSQL"),
            "Snowflake", new SnowflakeDialect(),
            "BigQuery", new BigQueryDialect(),
            "SQL Server", new SqlServerDialect(),
            "Redshift", new RedshiftDialect());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Snowflake  | 42000 | 904    | SQL compilation error: error line 1 at position 7\\ninvalid identifier 'X' | INVALID_SQL | invalid identifier 'X'
            Snowflake  | 42501 | 3001   | SQL access control error:\\nInsufficient privileges | REFUSED | SQL access control error: Insufficient privileges
            BigQuery   | HY000 | 100032 | [Simba][BigQueryJDBCDriver](100032) Error executing query job. Message: Unrecognized name: salry; Did you mean salary? at [1:8] | INVALID_SQL | Unrecognized name: salry
            BigQuery   |       | 0      | Access Denied: Table p:d.t | REFUSED | Access Denied: Table p:d.t
            Databricks | 42703 | 500051 | [Databricks][JDBCDriver](500051) Error message from Server: Error running query: [A.B] org.apache.spark.sql.AnalysisException: [A.B] No salry. Did you mean one of the following? [salary]. | INVALID_SQL | [A.B] No salry
            SQL Server | S0001 | 207    | Invalid column name 'x'. | INVALID_SQL | Invalid column name 'x'
            SQL Server | S0005 | 229    | The SELECT permission was denied. | REFUSED | The SELECT permission was denied
            Redshift   | 42703 | 0      | ERROR: column "salry" does not exist\\n  Hint: salary | INVALID_SQL | column "salry" does not exist
            """)
    void aFaultOfTheQueryIsWordedWithoutSuggestions(
            String name, String state, int code, String message, ErrorCode expected, String words) {
        Fault fault = DIALECTS.get(name)
                .toFault(new SQLException(message.replace("\\n", "\n"), state, code), null)
                .orElseThrow();

        assertThat(fault.code()).isEqualTo(expected);
        assertThat(fault).hasMessage(name + " reports: " + words + ".");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Snowflake  | 57P03 | 606    | No active warehouse selected in the current session.
            Snowflake  | 22000 | 90073  | Warehouse cannot be resumed because resource monitor has exceeded its quota.
            BigQuery   | HY000 | 100032 | Quota exceeded: Your project exceeded quota for free query bytes scanned.
            Databricks | 01000 | 0      | Query was cancelled
            SQL Server | S0051 | 1222   | Lock request time out period exceeded.
            Redshift   | 57014 | 0      | ERROR: Query cancelled on request
            """)
    void whatNoOtherQueryWouldAvoidCostsNoRepair(String name, String state, int code, String message) {
        assertThat(DIALECTS.get(name).toFault(new SQLException(message, state, code), null))
                .isEmpty();
    }
}
