package dev.nlsql.it.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Keys;
import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.CheckStep;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner.Scan;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.testing.DocumentedWarehouse;
import dev.nlsql.it.support.TextFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** How many of Vanna's Snowflake queries on TPC-H the guard admits. No warehouse says which of them are valid. */
class SnowflakeBenchmark {
    /** Each table, the prefix of its columns, and their names. */
    private static final String TPC_H = """
            REGION R REGIONKEY NAME COMMENT
            NATION N NATIONKEY NAME REGIONKEY COMMENT
            PART P PARTKEY NAME MFGR BRAND TYPE SIZE CONTAINER RETAILPRICE COMMENT
            SUPPLIER S SUPPKEY NAME ADDRESS NATIONKEY PHONE ACCTBAL COMMENT
            PARTSUPP PS PARTKEY SUPPKEY AVAILQTY SUPPLYCOST COMMENT
            CUSTOMER C CUSTKEY NAME ADDRESS NATIONKEY PHONE ACCTBAL MKTSEGMENT COMMENT
            ORDERS O ORDERKEY CUSTKEY ORDERSTATUS TOTALPRICE ORDERDATE ORDERPRIORITY CLERK SHIPPRIORITY COMMENT
            LINEITEM L ORDERKEY PARTKEY SUPPKEY LINENUMBER QUANTITY EXTENDEDPRICE DISCOUNT TAX RETURNFLAG LINESTATUS \
            SHIPDATE COMMITDATE RECEIPTDATE SHIPINSTRUCT SHIPMODE COMMENT""";

    private static final List<String> PATH = List.of("TPCH_SF1");

    @Test
    void measure() throws Exception {
        Dialect dialect = DocumentedWarehouse.SNOWFLAKE.dialect();
        DatabaseSchema tables =
                new DatabaseSchema(TPC_H.lines().map(SnowflakeBenchmark::table).toList());
        Scan scan = new Scan(tables, dialect.language().routines(List.of(), PATH));
        ScopedSchema schema = ScopedSchema.of(dialect, PATH, scan, new Scope(List.of(), List.of(), true))
                .withDatabase("SNOWFLAKE_SAMPLE_DATA");
        Path file = Path.of(System.getProperty("benchmark.data"), "semantic/vanna/tpc-h-questions.json");
        JsonArray pairs = JsonParser.parseString(TextFiles.read(file)).getAsJsonArray();
        int admitted = 0;
        int followed = 0;
        int offSchema = 0;
        for (JsonElement pair : pairs) {
            String answer = pair.getAsJsonObject().get("answer").getAsString();
            String sql = Objects.toString(StringUtils.substringBetween(answer, "```"), answer);
            CheckResult result = DocumentedWarehouse.check(sql, schema);
            admitted += result.checks().contains(CheckStep.GUARD) ? 1 : 0;
            followed += result.checks().contains(CheckStep.CALCITE) ? 1 : 0;
            if (result instanceof CheckResult.Failed failed) {
                offSchema += failed.problem().getMessage().startsWith("Unknown table \"") ? 1 : 0;
                System.out.println(failed.problem().getMessage() + "\n    " + StringUtils.normalizeSpace(sql));
            }
        }
        System.out.printf(
                "Of %d queries, %d read a table that TPC-H lacks. The guard admits %d, and Calcite follows %d.%n",
                pairs.size(), offSchema, admitted, followed);
        assertThat(100.0 * admitted / (pairs.size() - offSchema)).isGreaterThanOrEqualTo(98);
    }

    private static Table table(String line) {
        String[] words = line.split(" ", -1);
        List<Column> columns = Stream.of(words)
                .skip(2)
                .map(name -> new Column(words[1] + "_" + name, "", true, null, List.of(), true))
                .toList();
        return new Table(
                new TableName(PATH.get(0), words[0]),
                Table.Kind.TABLE,
                null,
                columns,
                Keys.NONE,
                false,
                false,
                List.of());
    }
}
