package dev.nlsql.engine.internal.warehouse.dialect.bigquery;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.sampling.SamplingPlan.TableRequest;
import dev.nlsql.catalog.internal.sampling.TableAccumulator;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.internal.warehouse.dialect.ScanCost;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogListing;
import dev.nlsql.engine.internal.warehouse.dialect.common.CatalogQueries;
import dev.nlsql.engine.internal.warehouse.dialect.common.DeclaredDialect;
import dev.nlsql.engine.internal.warehouse.dialect.common.PortableSampler;
import dev.nlsql.engine.internal.warehouse.dialect.common.QueryDescriber;
import dev.nlsql.engine.internal.warehouse.dialect.common.VendorErrors;
import dev.nlsql.engine.internal.warehouse.dialect.common.WriteProtection;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession.RowReader;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * BigQuery, through Google's driver or Simba's. Questions are about the connection's project, and each dataset is a
 * schema. It has no read-only transaction: a query cannot write.
 */
public final class BigQueryDialect extends DeclaredDialect {
    private static final SqlLanguage LANGUAGE = new BigQueryLanguage();

    private static final String SESSION = """
            SELECT %s AS database_name, SESSION_USER() AS role_name, %s AS schema_name,
              CAST(CURRENT_DATE() AS STRING) AS today""";

    private static final String PRIMARY_KEYS = """
            SELECT table_schema AS table_schem, table_name, column_name, ordinal_position AS key_seq
            FROM %s.INFORMATION_SCHEMA.KEY_COLUMN_USAGE WHERE position_in_unique_constraint IS NULL""";

    /** A foreign key always refers to a primary key, so its columns are put in that one's order. */
    private static final String FOREIGN_KEYS = """
            SELECT constraint_name AS fk_name, k.table_schema AS fktable_schem, k.table_name AS fktable_name,
              k.column_name AS fkcolumn_name, t.table_schema AS pktable_schem, t.table_name AS pktable_name,
              CAST(NULL AS STRING) AS pkcolumn_name
            FROM %1$s.INFORMATION_SCHEMA.KEY_COLUMN_USAGE k
            JOIN (SELECT DISTINCT constraint_name, table_schema, table_name
                  FROM %1$s.INFORMATION_SCHEMA.CONSTRAINT_COLUMN_USAGE) t USING (constraint_name)
            WHERE k.position_in_unique_constraint IS NOT NULL ORDER BY k.position_in_unique_constraint""";

    /** The drivers list tables and columns through calls that are free, but keys with a billed query for each table. */
    private static final CatalogQueries CATALOG = new CatalogQueries(
            BigQueryDialect::listSession,
            /* roles= */ CatalogListing.NONE,
            CatalogQueries.JDBC.tables(),
            CatalogQueries.JDBC.columns(),
            inDefaultDataset(PRIMARY_KEYS),
            inDefaultDataset(FOREIGN_KEYS),
            /* uniqueKeys= */ CatalogListing.NONE,
            /* functions= */ CatalogListing.NONE,
            /* viewDefinition= */ null);

    /** Both drivers give every error the same SQLState. */
    private static final VendorErrors ERRORS = new VendorErrors(
            /* refused= */ ".*Access Denied",
            /* overLimit= */ ".*(Resources exceeded|Response too large|limit for bytes billed)",
            /* environmental= */ ".*(Quota exceeded|Exceeded rate limits|internal error|backendError|imed out"
                    + "|was cancelled|UnknownHost|Connection re[fs]|access token|401 Unauthorized)",
            /* noise= */ "^.*?Message: |; Did you mean .*| at \\[\\d+:\\d+]");

    public BigQueryDialect() {
        super(
                "BigQuery",
                LANGUAGE,
                TypeRules.EXACT_DIVISION,
                CATALOG,
                // Google's driver has no metadata before a query has run, and a query for no rows is free.
                QueryDescriber.nestingIn("SELECT * FROM (%s) WHERE FALSE LIMIT 0"),
                WriteProtection.AUTOCOMMIT_ONLY,
                ScanCost.BILLED,
                new Sampler(),
                ERRORS);
    }

    private static void listSession(CatalogListing.Source source, RowReader reader) throws SQLException {
        ReadOnlySession session = source.session();
        Connection connection = session.connection();
        String query = session.call(() ->
                SESSION.formatted(LANGUAGE.literal(connection.getCatalog()), LANGUAGE.literal(connection.getSchema())));
        CatalogListing.query(query).forEachRow(source, reader);
    }

    /** Keys can be listed for a whole region only with rights on the project, and each dataset would cost a query. */
    private static CatalogListing inDefaultDataset(String query) {
        return (source, reader) -> {
            Connection connection = source.session().connection();
            String dataset = source.session().call(() -> Strings.nullToEmpty(connection.getSchema()));
            if (source.baseTables().stream().anyMatch(table -> dataset.equals(table.schema()))) {
                CatalogListing.query(query.formatted(LANGUAGE.quote(dataset))).forEachRow(source, reader);
            }
        };
    }

    /** A {@code LIMIT} does not lessen the bytes that are billed. {@code TABLESAMPLE} does, but takes no view. */
    private static final class Sampler extends PortableSampler {
        Sampler() {
            super(LANGUAGE);
        }

        @Override
        public boolean sample(ReadOnlySession session, TableRequest request, int rows, TableAccumulator tally)
                throws SQLException {
            if (request.table().kind() == Table.Kind.TABLE) {
                String blocks = qualifiedName(request.table().name()) + " TABLESAMPLE SYSTEM (1 PERCENT) LIMIT " + rows;
                sample(session, blocks, request, rows, tally);
            }
            return false;
        }
    }
}
