package dev.nlsql.engine.internal.verify;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.arithmetic.IntegerAverage;
import dev.nlsql.engine.internal.verify.arithmetic.IntegerDivision;
import dev.nlsql.engine.internal.verify.arithmetic.NotInOverNulls;
import dev.nlsql.engine.internal.verify.dates.DateForTimestamp;
import dev.nlsql.engine.internal.verify.dates.EpochUnitMismatch;
import dev.nlsql.engine.internal.verify.dates.MonthOverflow;
import dev.nlsql.engine.internal.verify.dates.UnreadDates;
import dev.nlsql.engine.internal.verify.joins.JoinDetector;
import dev.nlsql.engine.internal.verify.joins.OuterJoinDetector;
import dev.nlsql.engine.internal.verify.metrics.MetricDetector;
import dev.nlsql.engine.internal.verify.question.DroppedFromQuestion;
import dev.nlsql.engine.internal.verify.question.MisreadPeriod;
import dev.nlsql.engine.internal.verify.shape.ConditionDetector;
import dev.nlsql.engine.internal.verify.shape.ScalarSubqueryDetector;
import dev.nlsql.engine.internal.verify.shape.SingleRowGroupDetector;
import dev.nlsql.engine.internal.verify.shape.TextAsNumberDetector;
import dev.nlsql.engine.internal.verify.shape.UngroupedColumnDetector;
import dev.nlsql.engine.internal.verify.values.AbsentValueDetector;
import dev.nlsql.engine.internal.verify.values.ConcatenatedValueDetector;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pipeline's verify step. It runs every {@link Detector}, settles what they suspect, and mends what has one evident
 * meaning.
 *
 * <p>What today's rows have cleared can become wrong, so a result is reused for a few minutes only.
 */
public final class QueryVerifier {
    private static final List<Detector> DETECTORS = List.of(
            // First, since its mend replaces an aggregate that others would only edit.
            new MetricDetector(),
            new JoinDetector(),
            new OuterJoinDetector(),
            new ConditionDetector(),
            new UngroupedColumnDetector(),
            new SingleRowGroupDetector(),
            new ScalarSubqueryDetector(),
            new TextAsNumberDetector(),
            new IntegerDivision(),
            new IntegerAverage(),
            new NotInOverNulls(),
            new DateForTimestamp(),
            new EpochUnitMismatch(),
            new UnreadDates(),
            new MonthOverflow(),
            new DroppedFromQuestion(),
            new MisreadPeriod(),
            new ConcatenatedValueDetector(),
            // Last, since a long list of values can use up the probes.
            new AbsentValueDetector());

    /** One mend can uncover another mistake, and two may be to the same text. */
    private static final int MAX_MENDING_ROUNDS = 4;

    private static final Duration REUSED_FOR = Duration.ofMinutes(10);

    private record Recent(Verification verification, Instant expiry) {}

    private static final class LatestVerification {
        private volatile @Nullable Recent recent;
    }

    private final Warehouse warehouse;
    private final SqlChecker checker;

    public QueryVerifier(Warehouse warehouse, SqlChecker checker) {
        this.warehouse = warehouse;
        this.checker = checker;
    }

    /** The viewer is part of what is remembered, since row security shows each one other data. */
    public Verification verify(CheckedQuery checked, Snapshot snapshot, Author author, Execution execution)
            throws SQLException {
        QueryUnderReview query = new QueryUnderReview(
                checked, snapshot, author instanceof Author.ModelFor model ? model.question() : List.of());
        List<Object> key = List.of(checked.source(), checked.sql(), author, snapshot.viewer());
        LatestVerification latest = snapshot.memo().get(LatestVerification.class, key, LatestVerification::new);
        Recent recent = latest.recent;
        if (recent != null && Instant.now().isBefore(recent.expiry())) {
            Verification earlier = recent.verification();
            return earlier.mends().isEmpty() ? new Verification(query.query(), List.of(), earlier.findings()) : earlier;
        }
        WarehouseProber prober = new WarehouseProber(warehouse, checker, snapshot.schema(), execution);
        Verification verification = author instanceof Author.ModelFor
                ? mend(query, prober, execution)
                : new Verification(query.query(), List.of(), settle(query, prober));
        // What is said of the data must hold when it is said, and a refusal must end as soon as its cause does.
        if (verification.remarks().isEmpty() && verification.errors().isEmpty() && !prober.wasHurried()) {
            latest.recent = new Recent(verification, Instant.now().plus(REUSED_FOR));
        }
        return verification;
    }

    /** Returns a prober with a budget of its own. */
    public Prober newProber(Snapshot snapshot, Execution execution) {
        return new WarehouseProber(warehouse, checker, snapshot.schema(), execution);
    }

    /** Whether keys and samples clear every suspicion with no probe, apart from those that a value is not stored. */
    public static boolean isClearedWithoutData(CheckedQuery checked, Snapshot snapshot, Author author)
            throws SQLException {
        QueryUnderReview query = new QueryUnderReview(
                checked, snapshot, author instanceof Author.ModelFor model ? model.question() : List.of());
        List<String> probes = new ArrayList<>();
        Prober prober = sql -> {
            probes.add(sql);
            return Optional.empty();
        };
        for (Detector detector : DETECTORS) {
            for (Suspicion suspicion :
                    detector instanceof AbsentValueDetector ? List.<Suspicion>of() : detector.detect(query)) {
                if (suspicion.settle(prober) instanceof Finding.Reported || !probes.isEmpty()) {
                    return false;
                }
            }
        }
        return true;
    }

    /**
     * Says where a person's query computes a metric that its question names otherwise than the catalog, or may.
     *
     * @param asksData false where the query's constants are only examples, so that its rows would prove nothing
     */
    public List<String> findMetricMistakes(
            CheckedQuery checked, Snapshot snapshot, List<String> question, boolean asksData, Execution execution)
            throws SQLException {
        Prober prober = asksData
                ? new WarehouseProber(warehouse, checker, snapshot.schema(), execution)
                : sql -> Optional.empty();
        List<Finding.Reported> findings = new ArrayList<>();
        try {
            for (Suspicion suspicion : new MetricDetector().detect(new QueryUnderReview(checked, snapshot, question))) {
                if (suspicion.settle(prober) instanceof Finding.Reported finding) {
                    findings.add(finding);
                }
            }
        } catch (NlsqlException e) {
            // A stale or hidden metric has no definition to hold the query to.
            if (e.code() != ErrorCode.INVALID_SQL && e.code() != ErrorCode.REFUSED) {
                throw e;
            }
        }
        Verification found = new Verification(checked, List.of(), findings);
        return Stream.concat(
                        found.errors().stream().map(Evidence::fact),
                        found.doubts().stream().map(doubt -> Verification.inDoubt(doubt.fact())))
                .distinct()
                .toList();
    }

    /** All that is not cleared. */
    public static List<Finding.Reported> settle(QueryUnderReview query, Prober prober) throws SQLException {
        List<Finding.Reported> findings = new ArrayList<>();
        for (Detector detector : DETECTORS) {
            for (Suspicion suspicion : detector.detect(query)) {
                if (suspicion.settle(prober) instanceof Finding.Reported finding) {
                    findings.add(finding);
                }
            }
        }
        return findings;
    }

    /** Mended text is checked and verified like any other. If it does not pass, the mistake stands. */
    private Verification mend(QueryUnderReview original, Prober prober, Execution execution) throws SQLException {
        QueryUnderReview query = original;
        List<Finding.Mendable> mends = new ArrayList<>();
        for (int round = 0; ; round++) {
            List<Finding.Reported> findings = settle(query, prober);
            List<Finding.Mendable> next = withoutOverlaps(findings);
            if (next.isEmpty()
                    || round == MAX_MENDING_ROUNDS
                    || !(applyAndCheck(next, query, execution) instanceof CheckedQuery mended)) {
                return new Verification(query.query(), List.copyOf(mends), findings);
            }
            mends.addAll(next);
            query = new QueryUnderReview(
                    mended.withResult(mended.result().withWarningsOf(query.checked()))
                            .withExpansions(next.stream().flatMap(mend -> mend.expansions().stream())),
                    query.snapshot(),
                    query.question());
        }
    }

    private static List<Finding.Mendable> withoutOverlaps(List<Finding.Reported> findings) {
        RangeSet<Integer> edited = TreeRangeSet.create();
        List<Finding.Mendable> mends = new ArrayList<>();
        for (Finding.Reported finding : findings) {
            if (finding instanceof Finding.Mendable mend) {
                List<Range<Integer>> ranges = mend.edits().stream()
                        .map(edit ->
                                Range.closed(edit.span().start(), edit.span().end()))
                        .toList();
                if (ranges.stream().noneMatch(edited::intersects)) {
                    edited.addAll(ranges);
                    mends.add(mend);
                }
            }
        }
        return mends;
    }

    /** Where the warehouse names a column after its text, a mend would rename it, so it gets its old name as an alias. */
    private CompileAndCheckResult applyAndCheck(
            List<Finding.Mendable> mends, QueryUnderReview query, Execution execution) throws SQLException {
        CompilingChecker compiling = new CompilingChecker(checker, query.snapshot(), execution);
        List<Edit> edits = mends.stream().flatMap(mend -> mend.edits().stream()).toList();
        CompileAndCheckResult result = compiling.mend(query.query(), edits);
        List<String> names = query.checked().columns();
        if (!(result instanceof CheckedQuery mended)
                || mended.result().columns().equals(names)) {
            return result;
        }
        Stream<Edit> aliases = IntStream.range(
                        0, Math.min(names.size(), mended.result().columns().size()))
                .filter(i -> !names.get(i).equals(mended.result().columns().get(i)))
                .boxed()
                .flatMap(i -> query.unnamedItem(i).stream()
                        .map(item -> Edit.after(
                                item.span().withParentheses(),
                                " AS " + query.dialect().language().grammar().quoted(names.get(i)))));
        return compiling.mend(
                                query.query(),
                                Stream.concat(edits.stream(), aliases).toList())
                        instanceof CheckedQuery named
                ? named
                : mended;
    }
}
