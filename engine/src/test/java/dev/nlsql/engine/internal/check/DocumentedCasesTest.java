package dev.nlsql.engine.internal.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.nlsql.catalog.internal.notes.ResolvedNotes;
import dev.nlsql.engine.internal.check.explain.QueryExplainer;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import dev.nlsql.engine.internal.warehouse.dialect.spark.SparkDialect;
import dev.nlsql.engine.testing.CheckCases;
import dev.nlsql.engine.testing.CheckCases.Case;
import dev.nlsql.engine.testing.DocumentedWarehouse;
import dev.nlsql.engine.testing.FixedSchema;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.TestFactory;

class DocumentedCasesTest {
    @TestFactory
    Stream<DynamicNode> cases() {
        return Stream.of(DocumentedWarehouse.values()).map(warehouse -> {
            ScopedSchema schema = warehouse.schema();
            return dynamicContainer(
                    warehouse.name(),
                    warehouse.cases().stream().map(each -> dynamicTest(each.sql(), () -> run(each, schema))));
        });
    }

    /** Spark's schemas have no fixed names to be recorded under, so it gets the tables that Trino has. */
    @TestFactory
    Stream<DynamicNode> sparkCases() {
        ScopedSchema schema = DocumentedWarehouse.holding(new SparkDialect("SparkSQL"), FixedSchema.TRINO.schema());
        return CheckCases.dialectCases(List.of("common", "spark")).stream()
                .map(each -> dynamicTest(each.sql(), () -> run(each, schema)));
    }

    private static void run(Case each, ScopedSchema schema) throws SQLException {
        CheckResult result = DocumentedWarehouse.check(each.sql(), schema);
        String problem =
                result instanceof CheckResult.Failed failed ? failed.problem().getMessage() : "";
        if (!each.kind().equals("refused")) {
            assertThat(problem).isEmpty();
            assertThat(result.checks()).containsExactly(CheckStep.values());
            String explanation =
                    QueryExplainer.explain(((CheckResult.Passed) result).admitted(), schema, ResolvedNotes.NONE);
            assertThat(explanation).isNotBlank().startsWith(each.detail());
        } else {
            assertThat(result.checks()).isEmpty();
            assertThat(problem).isNotEmpty().contains(each.detail());
        }
    }
}
