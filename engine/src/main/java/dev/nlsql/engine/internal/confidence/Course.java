package dev.nlsql.engine.internal.confidence;

import dev.nlsql.catalog.internal.Table;
import dev.nlsql.engine.internal.check.Check;
import dev.nlsql.engine.internal.check.Verdict;
import dev.nlsql.engine.internal.dialect.Schema;
import dev.nlsql.engine.internal.prompt.SqlNames;
import dev.nlsql.engine.internal.question.Lessons;
import dev.nlsql.engine.internal.reply.Critique;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Evidence from how a translation came about: repairs, warnings, its run, its review, and what people taught. */
final class Course {
    private static final double NEAR = 0.6;

    private Course() {}

    static void weigh(Evidence evidence, Tally tally) {
        Verdict.Passed query = evidence.query();
        tally.add(
                Signal.REPAIRED,
                IntStream.rangeClosed(2, evidence.repairs() + 1).mapToObj(call -> "call " + call));
        tally.addIf(evidence.assumed(), Signal.ASSUMED);
        tally.addIf(!query.checks().contains(Check.CALCITE), Signal.UNFOLLOWED);
        tally.addIf(!query.findings().isEmpty() || evidence.doubts() > 0, Signal.DOUBTED);
        tally.addIf(evidence.run().empty(), Signal.EMPTY);
        tally.addIf(evidence.run().misses() > 0, Signal.MISSING_VALUE);
        tally.addIf(!evidence.brief().lessons().rejected().isEmpty(), Signal.REJECTED_BEFORE);
        tally.addIf(followsVerified(evidence), Signal.NEAR_VERIFIED);
        Critique critique = evidence.critique();
        if (critique != null) {
            tally.addIf(critique.faults().isEmpty(), Signal.REVIEW_PASSED);
            tally.add(Signal.REVIEW_FAILED, critique.faults().keySet().stream().map(Critique.Aspect::label));
        }
    }

    /** A like question vouches for nothing if the model went its own way. */
    private static boolean followsVerified(Evidence evidence) {
        Lessons lessons = evidence.brief().lessons();
        Schema schema = evidence.snapshot().schema();
        return lessons.closeness() >= NEAR
                && lessons.examples().stream()
                        .limit(1)
                        .flatMap(example -> Stream.ofNullable(example.sql()))
                        .map(sql -> SqlNames.in(sql, schema).tables(schema).stream()
                                .map(Table::name)
                                .toList())
                        .anyMatch(tables -> tables.containsAll(evidence.query().tables()));
    }
}
