package dev.nlsql.engine.internal.ask.verified;

import com.google.common.base.Joiner;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.check.SqlErrorMessages;
import dev.nlsql.engine.internal.check.guard.Guard;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompileResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.compile.SqlCompiler;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compiles and checks taught SQL for one statement. What passes is cached for the day, unless the schema or the notes change. */
record TaughtSqlChecker(SqlChecker sqlChecker, SlotProbes probes, Snapshot snapshot, Execution execution) {
    private static final int MAX_CACHED = 2_000;

    private static final class Caches {
        final Cache<TaughtEntry.Verified, Valid> queries =
                CacheBuilder.newBuilder().maximumSize(MAX_CACHED).build();
        final Cache<String, CompileAndCheckResult> checkResults =
                CacheBuilder.newBuilder().maximumSize(MAX_CACHED).build();
    }

    sealed interface Validity {}

    /**
     * The query may run.
     *
     * @param slots in the question's order
     * @param checked the check of its SQL with example values in the slots
     */
    record Valid(SqlTemplate template, Map<String, SlotType> slots, CheckedQuery checked) implements Validity {
        /** The compiler may repeat a value or move it. A warehouse may take no parameter in a group's key, or without a type. */
        boolean takesParameters() {
            return !checked.isCompiled()
                    && !slots.containsValue(SlotType.Scalar.TIME_UNIT)
                    && !template.testsSlotForNull();
        }
    }

    /** The query must not run. {@code hidden} says that its problem or SQL could reveal something outside the scope. */
    record Invalid(NlsqlException problem, String sql, boolean hidden) implements Validity {}

    Validity validate(TaughtEntry.Verified query) throws SQLException {
        Cache<TaughtEntry.Verified, Valid> cache = caches().queries;
        Validity validity = cache.getIfPresent(query);
        if (validity != null) {
            return validity;
        }
        try {
            validity = validateUncached(query);
        } catch (Fault fault) {
            validity = invalid(query, fault.code().error(fault.getMessage()), query.sql());
        }
        if (validity instanceof Valid valid) {
            cache.put(query, valid);
        }
        return validity;
    }

    Valid requireValid(TaughtEntry.Verified query) throws SQLException {
        Validity validity = validate(query);
        if (validity instanceof Invalid invalid) {
            throw SqlErrorMessages.withSql(invalid.problem(), invalid.sql());
        }
        return (Valid) validity;
    }

    CompileAndCheckResult check(String sql) throws SQLException {
        Cache<String, CompileAndCheckResult> cache = caches().checkResults;
        CompileAndCheckResult result = cache.getIfPresent(sql);
        if (result == null) {
            result = new CompilingChecker(sqlChecker, snapshot, execution).compileAndCheck(sql);
            if (result instanceof CheckedQuery) {
                cache.put(sql, result);
            }
        }
        return result;
    }

    /** Whether any of an entry's text names something outside the scope. */
    boolean revealsHidden(TaughtEntry entry) {
        String question = String.join("\n", entry.steps());
        return revealsHidden(Joiner.on('\n').skipNulls().join(question, entry.sql(), entry.reason()));
    }

    boolean isSameQuery(String one, String other) {
        return SqlTemplate.isSameQuery(one, other, dialect().language());
    }

    boolean isFormOf(String sql, CheckedQuery query) {
        return SqlTemplate.isFormOf(sql, query, dialect().language());
    }

    boolean revealsHidden(String text) {
        return resolution().scopeFilter().revealsHiddenName(text);
    }

    /** Matches the entries that a new one replaces: a question has one query, and SQL is verified or rejected. */
    Predicate<TaughtEntry> replacedBy(TaughtEntry added) {
        return old -> old.audience().equals(added.audience())
                && QuestionPattern.of(old).equals(QuestionPattern.of(added))
                && excludes(added, old);
    }

    private boolean excludes(TaughtEntry added, TaughtEntry old) {
        String sql = added.sql();
        String oldSql = old.sql();
        if (sql == null || oldSql == null) {
            return Objects.equals(sql, oldSql);
        }
        return (added instanceof TaughtEntry.Verified && old instanceof TaughtEntry.Verified)
                || isSameQuery(sql, oldSql);
    }

    /** Nobody replaces or removes a query that they may not read. */
    void requireInScope(List<TaughtEntry> entries) throws SQLException {
        for (TaughtEntry entry : entries) {
            if (entry instanceof TaughtEntry.Verified query
                    && validate(query) instanceof Invalid invalid
                    && invalid.hidden()) {
                throw ErrorCode.REFUSED.error(
                        "This question has a verified query that reaches outside this connection's scope."
                                + " Change it on a connection that may read its tables.");
            }
        }
    }

    ScopedSchema schema() {
        return snapshot.schema();
    }

    Dialect dialect() {
        return schema().dialect();
    }

    NotesResolution resolution() {
        return snapshot.resolution();
    }

    Viewer viewer() {
        return snapshot.viewer();
    }

    private Caches caches() throws SQLException {
        return snapshot.memo().get(Caches.class, snapshot.session().today(), Caches::new);
    }

    /** Returns the tree of SQL as it was written. Throws a {@link Fault}. */
    Guard.Admitted read(String sql) throws SQLException {
        return needsCompiling(sql) ? Guard.readSource(sql, schema()) : sqlChecker.admit(sql, schema());
    }

    boolean needsCompiling(String sql) throws SQLException {
        return !(SqlCompiler.compile(sql, snapshot) instanceof CompileResult.Compiled compiled) || compiled.isChanged();
    }

    private Validity validateUncached(TaughtEntry.Verified query) throws SQLException {
        SqlTemplate template = new SqlTemplate(query.sql(), dialect().language());
        if (revealsHidden(query.sql())) {
            template = new SqlTemplate(template.withoutComments(), dialect().language());
        }
        Map<String, SlotType> slots = new SlotTypeInference(this).infer(QuestionPattern.of(query), template);
        Map<String, @Nullable Object> examples = new HashMap<>();
        slots.forEach((name, slot) -> examples.put(name, slot.example()));
        CompileAndCheckResult result = check(template.withLiterals(examples));
        if (result instanceof CompileAndCheckResult.Failed failed) {
            String slotAdvice = slots.isEmpty()
                    ? ""
                    : "\nEach slot was tried with an example: " + describeSlots(slots)
                            + ". One that is compared with no column takes a number, unless it is cast to a date.";
            NlsqlException problem = failed.problem();
            if (failed.compiled() instanceof CompileResult.Denied && problem.code() == ErrorCode.REFUSED) {
                return new Invalid(problem, query.sql(), true);
            }
            return invalid(
                    query,
                    SqlErrorMessages.withMessage(problem, problem.getMessage() + slotAdvice),
                    failed.result().sql());
        }
        Valid valid = new Valid(template, slots, (CheckedQuery) result);
        if (!slots.isEmpty() && valid.takesParameters()) {
            probes.requireBindable(template.bind(examples, dialect()));
        }
        return valid;
    }

    static String describeSlots(Map<String, SlotType> slots) {
        return slots.entrySet().stream()
                .map(slot -> "{" + slot.getKey() + "} takes " + slot.getValue().description())
                .collect(Collectors.joining("; "));
    }

    private Invalid invalid(TaughtEntry.Verified query, NlsqlException problem, String sql) {
        ScopeFilter scope = resolution().scopeFilter();
        return new Invalid(problem, sql, revealsHidden(query) || scope.mayReachOutsideScope(query.sql(), problem));
    }
}
