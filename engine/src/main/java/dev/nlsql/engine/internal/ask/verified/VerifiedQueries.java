package dev.nlsql.engine.internal.ask.verified;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.TaughtContext;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.knowledge.Viewer;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.settings.Settings;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One connection's access to what was taught: verified queries, rejections and memories. */
public record VerifiedQueries(
        SnapshotProvider snapshots,
        SqlChecker sqlChecker,
        Warehouse warehouse,
        VerifiedQueries.Earlier earlier,
        Settings settings) {

    /** The cached translations, as the current viewer would get them. */
    public interface Earlier {
        /** Returns the question's cached SQL, without calling a model. */
        Optional<CheckedQuery> find(Question question, Execution execution) throws SQLException;

        /** Returns the clarifying question that is cached in place of SQL. */
        Optional<String> findQuestionBack(Question question, Execution execution) throws SQLException;

        /** Throws if cached SQL would go out of date as a verified query. */
        void requireLasting(Question question, CheckedQuery query, Execution execution) throws SQLException;

        /** {@code reason} is for the record, and follows "because". */
        Removal drop(Question question, boolean curator, String reason, Execution execution) throws SQLException;

        /** Returns the translations that quote what the viewer may not read, which a colleague may have proposed. */
        Set<String> findWithheldSql(Execution execution) throws SQLException;

        /** Records that a verified query has gone, and the SQL that took its place, if any did. */
        void recordReplaced(TaughtEntry.Verified old, @Nullable String sql, String reason, Execution execution)
                throws SQLException;
    }

    /** What came of dropping a translation. */
    public enum Removal {
        NOTHING,
        REMOVED,
        /** Others get it too, so only a curator may drop it. */
        KEPT_FOR_COLLEAGUES
    }

    /**
     * A verified query that answers a question.
     *
     * @param checked its SQL with each slot's value as a literal, which is what the user is shown
     * @param bound what runs, with each slot as a parameter unless the SQL had to be compiled
     * @param lacksValue whether a parameter's value is none that its slot's column holds
     */
    public record Match(TaughtEntry.Verified taught, CheckedQuery checked, BoundSql bound, boolean lacksValue) {
        /** The SQL before compiling. */
        public String sql() {
            return checked.source();
        }
    }

    /** Runs for every question, so it must be fast if nothing was taught. Throws if a match fails its checks. */
    public Optional<Match> find(Question question, Snapshot snapshot, Execution execution) throws SQLException {
        TaughtIndex index = index();
        return index.verified().isEmpty()
                ? Optional.empty()
                : new VerifiedMatcher(question, index, newChecker(snapshot, execution)).find();
    }

    /** Runs for every question that has a cached translation, so it must be fast. */
    public boolean isRejected(Question question, String sql, Snapshot snapshot) {
        SqlLanguage language = snapshot.schema().dialect().language();
        return index().rejected(question, snapshot.viewer()).stream()
                .anyMatch(rejection -> SqlTemplate.isSameQuery(rejection.sql(), sql, language));
    }

    /** Whether a tenant's question has a verified query, or this SQL is rejected for it. */
    public boolean isSettled(
            Question question, String sql, @Nullable String identity, Snapshot snapshot, Execution execution)
            throws SQLException {
        Snapshot theirs = snapshot.asTenant(identity);
        try {
            return isRejected(question, sql, theirs)
                    || find(question, theirs, execution).isPresent();
        } catch (NlsqlException e) {
            if (e.code() != ErrorCode.REFUSED && e.code() != ErrorCode.INVALID_SQL) {
                throw e;
            }
            // Its verified query is stale or hidden, and the translation is not used either way.
            return true;
        }
    }

    public TaughtContext taughtContext(Question question, Snapshot snapshot, Execution execution) throws SQLException {
        return new TaughtContextBuilder(question, index(), newChecker(snapshot, execution), settings.isEvaluation())
                .build(memories(question, snapshot));
    }

    /** Whether the viewer has a memory or a rejection of its own for a question. It runs for every one, so must be fast. */
    public boolean hasOwnAdvice(Question question, Snapshot snapshot) {
        Viewer viewer = snapshot.viewer();
        return index().hasEntriesFor(viewer.personalAudience())
                && (!memories(question, snapshot).equals(memories(question, snapshot.asColleague()))
                        || IntStream.rangeClosed(1, question.steps().size())
                                .mapToObj(steps -> index().rejected(question.first(steps), viewer))
                                .flatMap(List::stream)
                                .anyMatch(rejection -> rejection.audience().login() != null));
    }

    /** Whether what the viewer taught itself changes what a model is shown for a question. */
    public boolean hasOwnExamples(Question question, Snapshot snapshot, Execution execution) throws SQLException {
        return index().hasEntriesFor(snapshot.viewer().personalAudience())
                && !taughtContext(question, snapshot, execution)
                        .equals(taughtContext(question, snapshot.asColleague(), execution));
    }

    /** The fingerprint changes when this question's memories do, and is the same on every machine. */
    public String memoryFingerprint(Question question, Snapshot snapshot) {
        List<String> memories = memories(question, snapshot);
        String sorted = memories.stream().sorted().collect(Collectors.joining("\0"));
        HashCode hash = Hashing.farmHashFingerprint64().hashUnencodedChars(sorted);
        return memories.isEmpty() ? "" : hash.toString();
    }

    /** {@code statement} is the keyword, such as {@code TEACH}. */
    public TeachingStatement beginStatement(String statement, Execution execution) throws SQLException {
        settings.refuseIfShared(statement);
        if (List.of("TEACH", "REMEMBER", "IMPORT").contains(statement)) {
            snapshots.catalogRepository().createIfMissing(execution);
        }
        TaughtSqlChecker checker = freshChecker(execution);
        checker.viewer().tenant().requireKnown(statement);
        return new TeachingStatement(
                writer(execution),
                earlier,
                checker,
                snapshots.curatorRights(execution),
                checker.viewer().identity());
    }

    /** A curator is shown what others taught for themselves. Anyone else is shown their own proposals. */
    public List<Proposal> proposals(Execution execution) throws SQLException {
        settings.refuseIfShared("SHOW PROPOSALS");
        return new Proposals(
                        writer(execution),
                        freshChecker(execution),
                        snapshots.curatorRights(execution).readsOthers())
                .list();
    }

    public VisibleEntries visibleEntries(Execution execution) throws SQLException {
        TaughtSqlChecker checker = freshChecker(execution);
        List<TaughtEntry> all = snapshots.catalogRepository().taught();
        return new VisibleEntries(
                all.stream().filter(checker.viewer()::isBoundBy).toList(),
                checker,
                new QueryVerifier(warehouse, sqlChecker));
    }

    public List<String> memories(Question question, Snapshot snapshot) {
        ScopeFilter scope = snapshot.resolution().scopeFilter();
        return index().memories().select(question.steps(), snapshot.viewer(), scope);
    }

    private TaughtWriter writer(Execution execution) {
        return new TaughtWriter(snapshots.catalogRepository(), earlier, execution);
    }

    private TaughtIndex index() {
        return TaughtIndex.of(snapshots.catalogRepository().taught());
    }

    private TaughtSqlChecker freshChecker(Execution execution) throws SQLException {
        snapshots.catalogRepository().expire();
        return newChecker(snapshots.snapshotWithoutSampling(execution), execution);
    }

    private TaughtSqlChecker newChecker(Snapshot snapshot, Execution execution) {
        SlotProbes probes = new WarehouseSlotProbes(warehouse, snapshot.schema().dialect(), execution);
        return new TaughtSqlChecker(sqlChecker, probes, snapshot, execution);
    }
}
