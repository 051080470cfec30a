package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.compile.CheckedQuery;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.MetricMentions;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.notes.StaleEntry;
import dev.nlsql.engine.internal.verify.QueryVerifier;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The entries taught for the team, the viewer's tenant or the viewer, without those that reveal hidden names. */
public record VisibleEntries(List<TaughtEntry> taught, TaughtSqlChecker checker, QueryVerifier verifier) {

    public List<TaughtEntry.Verified> verified() {
        return visible(TaughtEntry.Verified.class);
    }

    public List<TaughtEntry.Rejected> rejected() {
        return visible(TaughtEntry.Rejected.class);
    }

    public List<TaughtEntry.Memory> memories() {
        return visible(TaughtEntry.Memory.class);
    }

    private <T extends TaughtEntry> List<T> visible(Class<T> type) {
        return taught.stream()
                .filter(entry -> type.isInstance(entry) && !checker.revealsHidden(entry))
                .map(type::cast)
                .toList();
    }

    /** Adds the verified queries that fail their checks, contradict each other or contradict a metric, and the examples that do not compile, to the catalog's stale entries. */
    public NotesResolution check() throws SQLException {
        List<StaleEntry> staleEntries = new ArrayList<>();
        Map<List<Object>, String> firstSql = new HashMap<>();
        int withheld = taught.size() - visible(TaughtEntry.class).size();
        for (TaughtEntry.Verified query : verified()) {
            String other = firstSql.putIfAbsent(List.of(QuestionPattern.of(query), query.audience()), query.sql());
            if (other != null && !checker.isSameQuery(other, query.sql())) {
                staleEntries.add(staleEntry(
                        query, "The question is verified twice, with different SQL, so neither runs; keep one."));
            }
            TaughtSqlChecker.Validity validity = checker.validate(query);
            if (validity instanceof TaughtSqlChecker.Valid valid) {
                findOtherMetrics(query, valid.checked())
                        .forEach(problem -> staleEntries.add(staleEntry(query, problem)));
            } else if (validity instanceof TaughtSqlChecker.Invalid invalid) {
                if (invalid.hidden()) {
                    withheld++;
                } else {
                    staleEntries.add(staleEntry(query, invalid.problem().getMessage()));
                }
            }
        }
        staleEntries.addAll(uncompilableExamples());
        return checker.resolution().withMore(staleEntries, withheld);
    }

    /** A query claims to compute the metrics that its question names or, failing that, those that its columns do. */
    private List<String> findOtherMetrics(TaughtEntry.Verified query, CheckedQuery checked) throws SQLException {
        Snapshot snapshot = checker.snapshot();
        List<String> claims =
                MetricMentions.find(String.join("\n", query.steps()), snapshot).isEmpty()
                        ? checked.result().columns().stream()
                                .map(column -> column.replace('_', ' '))
                                .filter(name -> snapshot.metrics().find(name).isPresent())
                                .toList()
                        : query.steps();
        return verifier.findMetricMistakes(
                checked, snapshot, claims, QuestionPattern.of(query).slots().isEmpty(), checker.execution());
    }

    private List<StaleEntry> uncompilableExamples() throws SQLException {
        List<StaleEntry> stale = new ArrayList<>();
        for (var example : checker.resolution().notes().examples()) {
            String sql = example.entry().sql();
            if (sql != null
                    && checker.needsCompiling(sql)
                    && checker.check(sql) instanceof CompileAndCheckResult.Failed failed) {
                stale.add(StaleEntry.quoting(
                        "example", example.entry().question(), failed.problem().getMessage()));
            }
        }
        return stale;
    }

    private static StaleEntry staleEntry(TaughtEntry.Verified query, String problem) {
        return StaleEntry.quoting("verified query", String.join(" THEN ", query.steps()), problem);
    }
}
