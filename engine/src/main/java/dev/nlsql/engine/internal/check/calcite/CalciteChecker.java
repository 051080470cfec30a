package dev.nlsql.engine.internal.check.calcite;

import dev.nlsql.catalog.internal.schema.DatabaseSchema;
import dev.nlsql.catalog.internal.schema.Scope;
import dev.nlsql.engine.internal.check.guard.Allowlist;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.check.guard.Guard.Admitted;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SchemaScanner;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQueryBase;
import org.apache.calcite.runtime.CalciteContextException;
import org.jspecify.annotations.Nullable;

/** Has Calcite validate a query's skeleton, then reads the lineage and suspicions from its relational form. */
public final class CalciteChecker {
    private static final String WARM_UP = """
            SELECT DISTINCT a.x FROM (SELECT 1 AS x) a JOIN (SELECT 1 AS x) b ON EXISTS (SELECT 1)
            WHERE EXISTS (SELECT 1) GROUP BY a.x LIMIT 1""";

    private static volatile boolean warm;

    private CalciteChecker() {}

    /** Calcite's first use takes a second or two, which this overlaps with the schema scan and the model call. */
    public static void warmInBackground(Dialect dialect) {
        if (!warm) {
            Thread thread = new Thread(() -> warmUp(dialect), "nlsql-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }

    /** Synchronized because Calcite's classes initialise each other in cycles, on which two threads could deadlock. */
    private static synchronized void warmUp(Dialect dialect) {
        if (!warm) {
            SchemaScanner.Scan nothing =
                    new SchemaScanner.Scan(new DatabaseSchema(List.of()), new Routines(List.of(), List.of(), Set.of()));
            ScopedSchema schema = ScopedSchema.of(dialect, List.of(), nothing, new Scope(List.of(), List.of(), true));
            String sql = dialect.language().withOwnLimits(WARM_UP);
            attempt(Guard.admit(sql, schema, new Allowlist(List.of(), List.of())), schema);
            warm = true;
        }
    }

    public static CalciteResult check(Admitted query, ScopedSchema schema) {
        if (!warm) {
            warmUp(schema.dialect());
        }
        return attempt(query, schema);
    }

    private static CalciteResult attempt(Admitted query, ScopedSchema schema) {
        try {
            SkeletonBuilder builder = new SkeletonBuilder(query.bindings(), schema);
            RelNode rel = SkeletonConverter.convert(
                    builder.query(query.query(), null), query.bindings().sources(), schema.dialect());
            List<JoinSuspicion> suspicions = new ArrayList<>();
            collectSuspicions(new JoinBlock(rel), schema, suspicions);
            return new CalciteResult.Followed(
                    LineageTracer.trace(rel).stream().map(List::copyOf).toList(), List.copyOf(suspicions));
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
            System.getLogger(CalciteChecker.class.getName()).log(Level.DEBUG, "Calcite could not follow a query", e);
            return new CalciteResult.NotFollowed(
                    e instanceof CalciteContextException invalid ? ungroupedColumnFault(invalid, query) : null);
        } finally {
            // Calcite leaves this set on the caller's thread, which would keep a host from unloading the driver.
            RelMetadataQueryBase.THREAD_PROVIDERS.remove();
        }
    }

    private static void collectSuspicions(JoinBlock block, ScopedSchema schema, List<JoinSuspicion> suspicions) {
        JoinConditionCheck conditions = new JoinConditionCheck(block, schema);
        conditions.findMissingCondition().ifPresent(suspicions::add);
        suspicions.addAll(conditions.findUnrelatedColumns());
        suspicions.addAll(block.mismatches);
        for (JoinedRelation relation : block.relations) {
            relation.inputs.forEach(input -> collectSuspicions(input, schema, suspicions));
            FanOutDetector.detect(relation).forEach(suspicions::add);
        }
        block.subqueries.values().forEach(subquery -> collectSuspicions(subquery, schema, suspicions));
    }

    /** Rewords the error, since Calcite's own message names the skeleton's columns and not the query's. */
    private static @Nullable Fault ungroupedColumnFault(CalciteContextException invalid, Admitted query) {
        if (invalid.getPosLine() < 1 || !String.valueOf(invalid.getMessage()).contains("is not being grouped")) {
            return null;
        }
        Span span = SkeletonExpressions.span(query.sql(), invalid.getPosLine(), invalid.getEndPosLine());
        return Fault.invalid(
                "Column \"%s\" at %s is neither grouped nor aggregated; add it to GROUP BY, or put it in an aggregate."
                        .formatted(span.excerpt().replace("\"", ""), span.position()));
    }
}
