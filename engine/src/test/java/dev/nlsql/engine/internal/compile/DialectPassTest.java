package dev.nlsql.engine.internal.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.engine.internal.check.CheckStep;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.FixedSnapshot;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.testing.DocumentedWarehouse;
import dev.nlsql.engine.testing.EngineFixture;
import dev.nlsql.engine.testing.FixedSchema;
import dev.nlsql.engine.testing.MeasureCases;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Compiles for the warehouses that the tests have no server for. */
class DialectPassTest {
    @TempDir
    static Path home;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            SQLSERVER | SELECT DISTINCT id FROM orders ORDER BY id LIMIT 5 | SELECT DISTINCT TOP 5 id FROM orders ORDER BY id
            SQLSERVER | SELECT 1 FROM (SELECT id FROM orders LIMIT 9) o LIMIT 1 | SELECT TOP 1 1 FROM (SELECT TOP 9 id FROM orders) o
            SQLSERVER | WITH a AS (SELECT 1 AS n) SELECT n FROM a LIMIT 1 | WITH a AS (SELECT 1 AS n) SELECT TOP 1 n FROM a
            SQLSERVER | SELECT 1 UNION SELECT 2 LIMIT 1 | SELECT 1 UNION SELECT 2 ORDER BY 1 OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY
            SQLSERVER | SELECT year(shipped_on) AS y, id FROM orders GROUP BY y, 2 | SELECT year(shipped_on) AS y, id FROM orders GROUP BY year(shipped_on), id
            SQLSERVER | SELECT substr(name, 1, length(name)) AS length FROM products | SELECT substring(name, 1, len(name)) AS length FROM products
            SQLSERVER | SELECT * FROM (WITH RECURSIVE a AS (SELECT 1 AS n) SELECT n FROM a) b | WITH a AS (SELECT 1 AS n) SELECT * FROM ( SELECT n FROM a) b
            SQLSERVER | WITH b AS (WITH a AS (SELECT 1 AS n) SELECT n FROM a) SELECT n FROM b | WITH a AS (SELECT 1 AS n), b AS ( SELECT n FROM a) SELECT n FROM b
            SQLSERVER | SELECT (WITH orders AS (SELECT 1 AS n) SELECT n FROM orders) FROM orders | SELECT (WITH orders AS (SELECT 1 AS n) SELECT n FROM orders) FROM orders
            SNOWFLAKE | SELECT row_number() OVER () FROM orders LIMIT 1 | SELECT row_number() OVER (ORDER BY (SELECT NULL)) FROM orders LIMIT 1
            BIGQUERY  | SELECT * EXCEPT (id) FROM orders UNION SELECT 1 | SELECT * EXCEPT (id) FROM orders UNION DISTINCT SELECT 1
            BIGQUERY  | SELECT id + 1, lag(sum(id + 1)) OVER (ORDER BY id + 1) FROM orders GROUP BY 1 ORDER BY id + 1 | SELECT id + 1, lag(sum(id + 1)) OVER (ORDER BY ANY_VALUE(id + 1)) FROM orders GROUP BY 1 ORDER BY id + 1
            BIGQUERY  | SELECT -abs(id), status IS NULL FROM orders GROUP BY abs(id), status HAVING abs(id) > 1 | SELECT -ANY_VALUE(abs(id)), status IS NULL FROM orders GROUP BY abs(id), status HAVING ANY_VALUE(abs(id)) > 1
            BIGQUERY  | SELECT -abs(id) FROM orders GROUP BY ROLLUP (abs(id)) | SELECT -abs(id) FROM orders GROUP BY ROLLUP (abs(id))
            REDSHIFT  | SELECT substr(name, 1, 2) FROM products | SELECT substring(name, 1, 2) FROM products
            """)
    void writesWhatAWarehouseLacksInItsOwnWay(DocumentedWarehouse warehouse, String common, String own) {
        assertThat(DialectPass.rewriteProbe(common, warehouse.schema())).isEqualToNormalizingWhitespace(own);
    }

    @Test
    void aProbeOfADatabaseWithNoDialectFetchesItsRows() {
        assertThat(DialectPass.rewriteProbe("SELECT 1 FROM sales LIMIT 1", FixedSchema.H2.schema()))
                .isEqualTo("SELECT 1 FROM sales FETCH FIRST 1 ROWS ONLY");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            SNOWFLAKE | DURING(placed, 'last month') | placed >= DATE '2025-12-01' AND placed < DATE '2026-01-01'
            SNOWFLAKE | PERIOD_START(placed, 'week') | CAST(DATEADD(day, 1 - DAYOFWEEKISO(placed), CAST(placed AS DATE)) AS DATE)
            BIGQUERY  | DURING(placed, 'last month') | placed >= '2025-12-01' AND placed < '2026-01-01'
            BIGQUERY  | PERIOD_START(placed, 'week') | DATE_TRUNC(CAST(placed AS DATE), ISOWEEK)
            SQLSERVER | DURING(placed, 'last month') | placed >= CAST('2025-12-01' AS date) AND placed < CAST('2026-01-01' AS date)
            SQLSERVER | PERIOD_START(placed, 'month') | DATEFROMPARTS(YEAR(placed), MONTH(placed), 1)
            REDSHIFT  | PERIOD_START(placed, 'quarter') | CAST(date_trunc('quarter', placed) AS DATE)
            """)
    void writesPeriods(DocumentedWarehouse warehouse, String shorthand, String own) throws Exception {
        assertThat(compile("SELECT " + shorthand + " AS p FROM orders", snapshot(warehouse)))
                .contains(own);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SNOWFLAKE | (CAST(shipped_on AS DATE) - CAST(ordered_at AS DATE))
            BIGQUERY  | DATE_DIFF(CAST(shipped_on AS DATE), CAST(ordered_at AS DATE), DAY)
            SQLSERVER | DATEDIFF(day, CAST(ordered_at AS DATE), CAST(shipped_on AS DATE))
            REDSHIFT  | (CAST(shipped_on AS DATE) - CAST(ordered_at AS DATE))
            """)
    void theDaysBetweenTwoTimesPassTheChecks(DocumentedWarehouse warehouse, String own) throws SQLException {
        String days = warehouse.dialect().language().dates().daysBetween("ordered_at", "shipped_on");

        assertThat(days).isEqualTo(own);
        assertThat(DocumentedWarehouse.check("SELECT " + days + " FROM orders", warehouse.schema())
                        .checks())
                .containsExactly(CheckStep.values());
    }

    @TestFactory
    Stream<DynamicTest> everyMetricCaseCompilesToSqlThatPassesTheChecks() throws Exception {
        List<DynamicTest> tests = new ArrayList<>();
        for (DocumentedWarehouse warehouse : DocumentedWarehouse.values()) {
            Snapshot snapshot = snapshot(warehouse);
            MeasureCases.all().stream()
                    .filter(each -> each.error().isEmpty() && each.runsOn(warehouse.name()))
                    .forEach(each -> tests.add(dynamicTest(
                            warehouse + " " + each.title(),
                            () -> assertThat(compile(each.sql(), snapshot))
                                    .doesNotContain("MEASURE(", "DURING(", "PERIOD_START("))));
        }
        return tests.stream();
    }

    private static String compile(String source, Snapshot snapshot) throws SQLException {
        SqlChecker checker = FixedSchema.checker(FixedSchema.SHOP.settings(Map.of()));
        CompileAndCheckResult result =
                new CompilingChecker(checker, snapshot, FixedSchema.execution()).compileAndCheck(source);
        if (result instanceof CompileAndCheckResult.Failed failed) {
            throw failed.problem();
        }
        return ((CheckedQuery) result).sql();
    }

    /** H2 stores names in upper case, as Snowflake does. */
    private static Snapshot snapshot(DocumentedWarehouse warehouse) throws Exception {
        String url =
                warehouse == DocumentedWarehouse.SNOWFLAKE ? "jdbc:h2:mem:" : "jdbc:h2:mem:;DATABASE_TO_LOWER=TRUE";
        try (Connection connection = DriverManager.getConnection(url)) {
            MeasureCases.createSchema(connection, false);
            try (EngineFixture h2 = new EngineFixture(connection, home, "")) {
                AuthoredNotes notes = CatalogContents.EMPTY
                        .withTexts(Map.of("notes.yaml", MeasureCases.catalog()), name -> name)
                        .notes();
                return FixedSnapshot.of(
                        warehouse.holding(h2.snapshot().schema()),
                        notes,
                        h2.snapshot().viewer());
            }
        }
    }
}
