package dev.nlsql.engine.internal.ask.template;

import dev.nlsql.engine.internal.ask.AskEvent;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.ConfidenceThreshold;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.compile.OpenConstants;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.Evidence;
import dev.nlsql.engine.internal.verify.Finding;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import dev.nlsql.engine.internal.verify.Verification;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * Compiles, checks and verifies a template's SQL for new values, without repeating what no constant can change.
 *
 * <p>The guard sees every text that runs. Calcite, the warehouse's describe and the verify step see each shape once,
 * if its joins and conditions are cleared without asking the data. What only the data cleared may be wrong for the rows
 * of another value, so such a query takes all the steps for each.
 */
record FilledSqlChecker(AskContext context, FilledTemplate filled) {
    /** What the samples have cleared is looked at again after so long. */
    private static final Duration REUSED_FOR = Duration.ofMinutes(10);

    /** The check of some SQL of one shape, and whether it stands for all of them. */
    private record Shape(CompileAndCheckResult result, boolean fitsAnyValue) {}

    Step check() throws SQLException {
        Snapshot snapshot = context.snapshot();
        CompilingChecker checker = context.services().checker(snapshot, context.execution());
        boolean needsVerifying =
                filled.prepared().template().needsVerifying(filled.question().values(), snapshot.profiles());
        Optional<CheckedQuery> alike = needsVerifying ? Optional.empty() : checkByShape(checker);
        CompileAndCheckResult result = alike.isPresent() ? alike.get() : checker.compileAndCheckOnce(filled.sql());
        if (result instanceof CompileAndCheckResult.Failed failed) {
            return Step.NeedsRepair.invalid(failed);
        }
        Step.Checked sql = new Step.Checked((CheckedQuery) result, snapshot);
        context.execution().publish(new AskEvent.Passed(sql.result()));
        if (alike.isEmpty()) {
            sql = sql.with(verify(sql.query()));
        }
        if (!sql.verification().errors().isEmpty() && filled.author() instanceof Author.ModelFor) {
            return Step.NeedsRepair.wrong(sql.query(), sql.verification().errors());
        }
        Step ready = new Step.Ready(sql, null);
        ConfidenceThreshold threshold = context.request().threshold();
        return threshold.minimum() > 0
                ? threshold.refuseOr(context.question(), filled.toTranslation(sql), ready)
                : ready;
    }

    /** Empty if it has to take all the steps. No constant makes SQL need compiling, but one may change what that gives. */
    private Optional<CheckedQuery> checkByShape(CompilingChecker checker) throws SQLException {
        CompileResult compiled = filled.translation().query().isCompiled()
                ? OpenConstants.compile(filled.sql(), filled.prepared().template()::isOpen, context.snapshot())
                : CompileResult.Compiled.unchanged(filled.sql());
        if (!(compiled instanceof CompileResult.Compiled sql)) {
            return Optional.empty();
        }
        Shape shape = findShape(sql.sql(), checker);
        return shape.fitsAnyValue ? checker.checkLike(sql, (CheckedQuery) shape.result) : Optional.empty();
    }

    private Shape findShape(String sql, CompilingChecker checker) throws SQLException {
        StringBuilder shape = new StringBuilder();
        for (Token token : context.snapshot().schema().dialect().lex(sql)) {
            boolean constant = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER;
            shape.append(token.kind()).append(constant ? "" : token.value()).append('\0');
        }
        List<Object> key = List.of(
                shape.toString(),
                filled.prepared(),
                context.snapshot().viewer(),
                System.nanoTime() / REUSED_FOR.toNanos());
        return context.snapshot().memo().get(Shape.class, key, () -> {
            CompileAndCheckResult result = checker.compileAndCheckOnce(filled.sql());
            return new Shape(
                    result,
                    result instanceof CheckedQuery query
                            && QueryVerifier.isClearedWithoutData(query, context.snapshot(), filled.author()));
        });
    }

    private Verification verify(CheckedQuery query) throws SQLException {
        long start = System.nanoTime();
        Verification all =
                context.services().verifier().verify(query, context.snapshot(), filled.author(), context.execution());
        Verification found = new Verification(
                all.query(),
                all.mends(),
                all.findings().stream().flatMap(this::forBoundValues).toList());
        context.execution()
                .publish(new AskEvent.Findings(query.result(), found, Duration.ofNanos(System.nanoTime() - start)));
        return found;
    }

    /** A bound value is data, which may match nothing, and whose words ask for nothing. */
    private Stream<Finding.Reported> forBoundValues(Finding.Reported finding) {
        Evidence evidence = finding.evidence();
        boolean isOfValue = IntStream.range(0, filled.first().values().size())
                .filter(filled.prepared().template()::isBound)
                .mapToObj(filled.question().values()::get)
                .flatMap(value -> value.items().stream())
                .anyMatch(item -> Strings.CI.contains(
                        evidence.fact(), StringUtils.left(item, 40).replace("'", "''")));
        return switch (evidence.mistake()) {
            case ABSENT_VALUE -> Stream.of(isOfValue ? new Finding.Remark(evidence) : finding);
            case DROPPED_FROM_QUESTION -> isOfValue ? Stream.empty() : Stream.of(finding);
            default -> Stream.of(finding);
        };
    }
}
