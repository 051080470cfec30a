package dev.nlsql.engine.internal.ask;

import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.generate.ModelSqlSource;
import dev.nlsql.engine.internal.ask.generate.NestedPipeline;
import dev.nlsql.engine.internal.ask.question.AnsweredQuery;
import dev.nlsql.engine.internal.ask.question.Clarification;
import dev.nlsql.engine.internal.ask.question.EmbeddedQuery;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.Translation;
import dev.nlsql.engine.internal.ask.source.AskContext;
import dev.nlsql.engine.internal.ask.source.AskRequest;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.source.CachedSqlSource;
import dev.nlsql.engine.internal.ask.source.GivenSqlSource;
import dev.nlsql.engine.internal.ask.source.MetricSqlSource;
import dev.nlsql.engine.internal.ask.source.RunFailures;
import dev.nlsql.engine.internal.ask.source.RunMode;
import dev.nlsql.engine.internal.ask.source.RunSummary;
import dev.nlsql.engine.internal.ask.source.SqlSource;
import dev.nlsql.engine.internal.ask.source.Step;
import dev.nlsql.engine.internal.ask.source.Step.Accepted;
import dev.nlsql.engine.internal.ask.source.Step.Answered;
import dev.nlsql.engine.internal.ask.source.Step.CachedMeanwhile;
import dev.nlsql.engine.internal.ask.source.Step.Checked;
import dev.nlsql.engine.internal.ask.source.Step.Compiled;
import dev.nlsql.engine.internal.ask.source.Step.NeedsClarification;
import dev.nlsql.engine.internal.ask.source.Step.NeedsRepair;
import dev.nlsql.engine.internal.ask.source.Step.NoSql;
import dev.nlsql.engine.internal.ask.source.Step.Outcome;
import dev.nlsql.engine.internal.ask.source.Step.Proposed;
import dev.nlsql.engine.internal.ask.source.Step.Ran;
import dev.nlsql.engine.internal.ask.source.Step.Ready;
import dev.nlsql.engine.internal.ask.source.Step.Refused;
import dev.nlsql.engine.internal.ask.source.TaughtSqlSource;
import dev.nlsql.engine.internal.ask.template.TemplateSqlSource;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.compile.SourceRespeller;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Author;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import dev.nlsql.engine.internal.verify.Verification;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.SchemaChangedException;
import dev.nlsql.engine.internal.warehouse.SqlCallable;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/**
 * Takes one statement from its question, or from SQL that the caller gives, to its rows.
 *
 * <pre>
 * question -> source -> compile -> check -> verify -> run -> accept -> rows
 *             given       |          |        |        |       |
 *             taught      +----------+--------+--------+-------+
 *             template    |
 *             cached      |
 *             metric      |
 *             model  &lt;----+ the fault
 * </pre>
 *
 * <p>{@link #resolve} tries the sources of SQL in order, and {@link #trySource} takes each one's SQL through the steps.
 * Given SQL, as that of {@code NLSQL RUN}, is its statement's only source. Every step returns a {@link Step}, whose type
 * picks the next. The query runs in {@link Warehouse}.
 *
 * <p>To <i>check</i> is to ask whether SQL is safe and valid, and to <i>verify</i> whether its result would be wrong. To
 * <i>mend</i> is to put SQL right ourselves, and to <i>repair</i> is to have its source give other SQL.
 */
public final class AskPipeline implements NestedPipeline {
    private final AskServices services;
    private final Execution execution;
    private final UsageTotals usage = new UsageTotals();

    public AskPipeline(AskServices services, Execution execution) {
        this.services = services;
        this.execution = execution;
        services.preloadChecker();
    }

    /**
     * Answers {@code ASK} with open rows, and their SQL with its explanation.
     *
     * @param facts go to the model with the question. Only an evaluation has any, since the cache ignores them
     */
    public AnsweredQuery ask(Question question, List<String> facts, FetchOptions fetch) throws SQLException {
        AskRequest request = AskRequest.of(question, services.settings()).withFacts(facts);
        Answered answered =
                (Answered) orThrow(retryIfSchemaChanged(() -> resolve(request, new RunMode.Run(fetch))), question);
        return new AnsweredQuery(withTotals(withFindings(answered.translation(), answered.sql())), answered.rows());
    }

    /** Translates a question that is to run within the caller's SQL. */
    public EmbeddedQuery embed(Question question) throws SQLException {
        AskRequest request = AskRequest.of(question, services.settings());
        Accepted accepted = (Accepted) orThrow(resolve(request, RunMode.DRY_RUN), question);
        return new EmbeddedQuery(
                withTotals(withFindings(accepted.translation(), accepted.sql())), completeQuery(accepted.sql()));
    }

    /** Translates a question however low the confidence is, since that is what the caller may want to look into. */
    public Translation explain(Question question) throws SQLException {
        AskRequest request = AskRequest.of(question, services.settings()).withoutThreshold();
        Accepted accepted = (Accepted) orThrow(resolve(request, RunMode.DRY_RUN), question);
        return withTotals(withFindings(accepted.translation(), accepted.sql()));
    }

    /** Runs the caller's SQL under the same checks as a model's. */
    public AnsweredQuery run(String sql, FetchOptions fetch) throws SQLException {
        Answered answered =
                (Answered) orThrow(retryIfSchemaChanged(() -> trySource(given(sql), new RunMode.Run(fetch))));
        return new AnsweredQuery(withFindings(answered.translation(), answered.sql()), answered.rows());
    }

    /** Checks the caller's SQL, which is to run within other SQL. */
    public EmbeddedQuery embed(String sql) throws SQLException {
        Accepted accepted = (Accepted) orThrow(trySource(given(sql), RunMode.DRY_RUN));
        return new EmbeddedQuery(withFindings(accepted.translation(), accepted.sql()), completeQuery(accepted.sql()));
    }

    private SqlSource given(String sql) {
        return new GivenSqlSource(sql, services.snapshots(), execution);
    }

    /** Tries the sources of SQL for a question in order. A new source goes into this list. */
    @Override
    public Outcome resolve(AskRequest request, RunMode mode) throws SQLException {
        // It holds the schema and the catalog as this caller sees them now.
        AskContext context = new AskContext(services, request, usage, execution);
        CachedSqlSource cached = new CachedSqlSource(context);
        Outcome outcome;
        // If another statement has translated the question meanwhile, the next round finds its SQL in the cache.
        do {
            outcome = trySources(
                    mode,
                    new TaughtSqlSource(context), // what a person taught or approved: a "verified query"
                    new TemplateSqlSource(context, mode, this), // with parameters: the SQL of its first values
                    cached, // what the model wrote earlier, if that is still up to date
                    new MetricSqlSource(context), // the history of a metric, if all that is asked is why it changed
                    new ModelSqlSource(context, cached, mode, this)); // asks the model, and caches its SQL
        } while (outcome instanceof CachedMeanwhile);
        return outcome;
    }

    private Outcome trySources(RunMode mode, SqlSource... sources) throws SQLException {
        for (SqlSource source : sources) {
            try (source) {
                Outcome outcome = source.finish(trySource(source, mode));
                if (!(outcome instanceof NoSql)) {
                    return outcome;
                }
            }
        }
        throw new IllegalStateException("The last source must have an outcome.");
    }

    /** Takes a source's SQL through the steps, and hands each fault back to it, until there is an outcome. */
    @Override
    public Outcome trySource(SqlSource source, RunMode mode) throws SQLException {
        try {
            // Taught and cached SQL comes as Checked, since looking it up has compiled and checked it.
            Step step = source.propose();
            while (!(step instanceof Outcome)) {
                if (step instanceof Proposed sql) {
                    step = compile(sql, source);
                } else if (step instanceof Compiled sql) {
                    step = check(sql, source);
                } else if (step instanceof Checked sql) {
                    step = verify(sql, source);
                } else if (step instanceof Ready sql) {
                    step = mode instanceof RunMode.Run run
                            ? run(sql, run.fetch())
                            : source.accept(sql.sql(), RunSummary.NOT_RUN);
                } else if (step instanceof Ran ran) {
                    step = accept(ran, source);
                } else {
                    step = repair((NeedsRepair) step, source);
                }
            }
            return (Outcome) step;
        } catch (NlsqlException failure) {
            return new Refused(failure);
        }
    }

    /** Writes out {@code MEASURE}, {@code DURING} and the joins that were left out. Other SQL passes unchanged. */
    private Step compile(Proposed sql, SqlSource source) throws SQLException {
        String text = isWrittenByModel(source)
                ? SourceRespeller.respell(sql.sql(), sql.snapshot().schema())
                : sql.sql();
        CompileResult result = SqlCompiler.compile(text, sql.snapshot());
        return result instanceof CompileResult.Compiled compiled
                ? new Compiled(compiled, sql.snapshot())
                : toStep(CompileAndCheckResult.Failed.of(text, result), source);
    }

    /**
     * Lets through one valid, read-only query within the scope, without running it. A new rule about what may run goes
     * into {@link Guard}.
     */
    private Step check(Compiled sql, SqlSource source) throws SQLException {
        CompilingChecker checker = services.checker(sql.snapshot(), execution);
        CompileAndCheckResult result =
                isWrittenByModel(source) ? checker.respellAndCheck(sql.sql()) : checker.check(sql.sql());
        return result instanceof CheckedQuery query
                ? new Checked(query, sql.snapshot())
                : toStep((CompileAndCheckResult.Failed) result, source);
    }

    /** Other SQL is no help with a metric that the caller may not read, or with a join that only the user can choose. */
    private Step toStep(CompileAndCheckResult.Failed failed, SqlSource source) {
        if (failed.compiled() instanceof CompileResult.Denied) {
            execution.publish(new AskEvent.Failed(failed.source(), failed.problem()));
            return new Refused(failed.problem());
        }
        return failed.compiled() instanceof CompileResult.Ambiguous paths && isWrittenByModel(source)
                ? new NeedsClarification(Clarification.of(paths, failed.source()))
                : NeedsRepair.invalid(failed);
    }

    /**
     * Asks the keys and the data whether the result would be wrong. A model's SQL is mended if it can be, and otherwise
     * gives no rows. A person's runs as it is, with a warning. A new kind of mistake goes into {@link QueryVerifier}.
     */
    private Step verify(Checked sql, SqlSource source) throws SQLException {
        execution.publish(new AskEvent.Passed(sql.result()));
        long start = System.nanoTime();
        Verification found = services.verifier().verify(sql.query(), sql.snapshot(), source.author(), execution);
        execution.publish(new AskEvent.Findings(sql.result(), found, Duration.ofNanos(System.nanoTime() - start)));
        return isWrittenByModel(source) && !found.errors().isEmpty()
                ? NeedsRepair.wrong(found.query(), found.errors())
                : source.beforeRun(sql.with(found));
    }

    /** Has the {@link Warehouse} run the query in a read-only transaction. */
    @Override
    public Step run(Ready ready, FetchOptions fetch) throws SQLException {
        BoundSql query = completeQuery(ready.sql());
        try {
            execution.progress("Running the query");
            long start = System.nanoTime();
            Rows rows = services.warehouse().run(query, fetch, ready.slowAfter(), execution);
            execution.publish(new AskEvent.QueryRan(Duration.ofNanos(System.nanoTime() - start)));
            return new Ran(ready.sql(), rows);
        } catch (SQLException failure) {
            // It throws the failure again unless other SQL could avoid it.
            return RunFailures.toFault(failure, ready, services.snapshots(), execution);
        }
    }

    /** The source explains its SQL, and the model's caches it. The rows go to the caller, or are closed here. */
    private Step accept(Ran ran, SqlSource source) throws SQLException {
        Step step = null;
        try {
            step = source.accept(ran.sql(), RunSummary.of(ran.rows()));
            return step instanceof Accepted accepted
                    ? new Answered(accepted.translation(), ran.sql(), ran.rows())
                    : step;
        } finally {
            if (!(step instanceof Accepted)) {
                ran.rows().close();
            }
        }
    }

    /** A person's SQL fails, cached SQL gives way to the model, and the model is told the fault and asked again. */
    private Step repair(NeedsRepair fault, SqlSource source) throws SQLException {
        execution.publish(
                fault.kind() == NeedsRepair.Kind.DOUBTFUL
                        ? new AskEvent.SetAside(fault.sql())
                        : new AskEvent.Failed(fault.sql(), fault.error()));
        return source.repair(fault);
    }

    /** Cached SQL is a model's too. */
    private static boolean isWrittenByModel(SqlSource source) {
        return source.author() instanceof Author.ModelFor;
    }

    /** A table may change between the check and the run. The SQL is not at fault then, and gets one more try. */
    private Outcome retryIfSchemaChanged(SqlCallable<Outcome> work) throws SQLException {
        try {
            return work.call();
        } catch (SchemaChangedException changed) {
            services.snapshots().expireSchema();
            return work.call();
        }
    }

    private BoundSql completeQuery(Checked sql) throws SQLException {
        return sql.completeQuery(services.snapshots(), execution);
    }

    private static Translation withFindings(Translation translation, Checked sql) {
        return translation.withFindings(sql.verification(), sql.snapshot().profiles());
    }

    private Translation withTotals(Translation translation) {
        return usage.applyTo(translation).withLowConfidenceWarning();
    }

    private static Outcome orThrow(Outcome outcome, Question question) throws NlsqlException {
        if (outcome instanceof NeedsClarification unclear) {
            throw unclear.clarification().error(question);
        }
        return orThrow(outcome);
    }

    private static Outcome orThrow(Outcome outcome) throws NlsqlException {
        if (outcome instanceof Refused refused) {
            throw refused.error();
        }
        return outcome;
    }
}
