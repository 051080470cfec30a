package dev.nlsql.engine.internal.compile;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.check.CheckResult;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CompileResult.Compiled;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Compiles a source and has a {@link SqlChecker} check the result. It keeps the source in step with any later mend. */
public record CompilingChecker(SqlChecker checker, Snapshot snapshot, Execution execution) {
    public CompileAndCheckResult compileAndCheck(String source) throws SQLException {
        CompileResult result = SqlCompiler.compile(source, snapshot);
        return result instanceof Compiled compiled ? check(compiled) : CompileAndCheckResult.Failed.of(source, result);
    }

    /** The same, but it checks a text once for as long as the schema and the notes stay as they are. */
    public CompileAndCheckResult compileAndCheckOnce(String source) throws SQLException {
        CompileResult result = SqlCompiler.compile(source, snapshot);
        return result instanceof Compiled compiled
                ? snapshot.memo().get(CompileAndCheckResult.class, compiled, () -> check(compiled))
                : CompileAndCheckResult.Failed.of(source, result);
    }

    public CompileAndCheckResult check(Compiled compiled) throws SQLException {
        return combine(compiled, checker.check(compiled.sql(), snapshot.schema(), execution));
    }

    /** As {@link SqlChecker#checkLike}. */
    public Optional<CheckedQuery> checkLike(Compiled compiled, CheckedQuery like) {
        return checker.checkLike(compiled.sql(), like.result(), snapshot.schema())
                .map(passed -> combine(compiled, passed) instanceof CheckedQuery query ? query : null);
    }

    /** For a model's SQL. If that had to be compiled, {@link SourceRespeller} has seen it already. */
    public CompileAndCheckResult respellAndCheck(Compiled compiled) throws SQLException {
        if (compiled.isChanged()) {
            return check(compiled);
        }
        CheckResult result = checker.respellAndCheck(compiled.sql(), snapshot.schema(), execution);
        return combine(Compiled.unchanged(result.sql()), result);
    }

    /**
     * Mends a query by edits to its compiled text, and checks it again. They are made in its source too, so that it keeps
     * its metrics and periods. An edit to what the compiler wrote for those has no place there: the source then stays
     * as it is, and is mended anew each time that it is verified.
     */
    public CompileAndCheckResult mend(CheckedQuery query, List<Edit> edits) throws SQLException {
        String edited = Edit.apply(new Span(query.sql(), 0, query.sql().length()), edits.stream());
        CompileAndCheckResult direct = compileAndCheck(edited);
        if (!query.isCompiled() || !(direct instanceof CheckedQuery mended)) {
            return direct;
        }
        Optional<Compiled> source =
                new SourceEditor(query.source(), query.sql(), snapshot).findSourceOf(mended.sql(), edits);
        if (source.isPresent()) {
            return check(source.get());
        }
        List<Expansion> all = Stream.concat(query.expansions().stream(), mended.expansions().stream())
                .distinct()
                .toList();
        return query.expansions().stream().allMatch(Expansion.JoinAdded.class::isInstance)
                ? new CheckedQuery(mended.source(), mended.written(), all, mended.result())
                : new CheckedQuery(query.source(), query.written(), all, mended.result());
    }

    private CompileAndCheckResult combine(Compiled compiled, CheckResult result) {
        if (!compiled.isChanged()) {
            return result instanceof CheckResult.Passed passed
                    ? CheckedQuery.plain(passed)
                    : new CompileAndCheckResult.Failed(compiled.source(), compiled, (CheckResult.Failed) result);
        }
        SourcePositions positions = new SourcePositions(
                compiled.source(), compiled.sql(), snapshot.schema().dialect());
        if (result instanceof CheckResult.Failed failed) {
            NlsqlException problem = failed.problem()
                    .code()
                    .error(positions.translate(failed.problem().getMessage()));
            return new CompileAndCheckResult.Failed(
                    compiled.source(), compiled, new CheckResult.Failed(compiled.source(), failed.checks(), problem));
        }
        CheckResult.Passed passed = ((CheckResult.Passed) result).withJoinWarnings(positions::translate);
        try {
            Guard.Admitted written = Guard.readSource(compiled.source(), snapshot.schema());
            return new CheckedQuery(written.sql(), written, compiled.expansions(), passed);
        } catch (Fault fault) {
            // It names something outside the scope in a part that the compiler had no use for.
            return CompileAndCheckResult.Failed.of(
                    compiled.source(), new CompileResult.Invalid(fault.code().error(fault.getMessage())));
        }
    }
}
