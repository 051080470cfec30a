package dev.nlsql.engine.internal.exchange;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.compile.CompilingChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.metrics.CatalogMetric;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.knowledge.metrics.UnusableMetric;
import dev.nlsql.engine.internal.knowledge.notes.StaleEntry;
import dev.nlsql.engine.internal.sql.Token;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Tries the metrics of an import on the warehouse before they are stored, and reports those that cannot be computed.
 *
 * @param present has the catalog as it is
 * @param trial has a catalog of nothing but the imported metrics and joins
 */
record MetricTrial(Snapshot present, CompilingChecker trial, ImportReport report) {

    /**
     * Removes the metrics that are out of scope, and the formulas that would be wrong.
     *
     * @param asWritten these keep a formula that does not fit yet, as dbt's do until its models are built
     */
    void review(Map<String, AuthoredNotes.Metric> metrics, List<AuthoredNotes.Metric> asWritten) throws SQLException {
        Set<AuthoredNotes.Metric> kept = Set.copyOf(asWritten);
        for (CatalogMetric tried : trial.snapshot().metrics().entries()) {
            String name = tried.name();
            AuthoredNotes.Metric entry = requireNonNull(metrics.get(name));
            if (tried instanceof UnusableMetric unusable && unusable.reason() == UnusableMetric.Reason.HIDDEN) {
                metrics.remove(name);
                report.withhold(name);
            } else if (tried instanceof Metric metric
                    ? hasDisplacedPart(metric)
                    : wouldUseOwnMetric(entry, metrics.keySet())) {
                metrics.put(name, entry.withoutFormula());
                report.skipped.add(
                        ImportReport.FORMULAS,
                        name,
                        "They are built on a metric that the catalog defines in another way.");
            } else if (entry.formula() != null) {
                boolean keeps = kept.contains(entry);
                findProblem(tried, !keeps).ifPresent(problem -> {
                    metrics.put(name, keeps ? entry : entry.withoutFormula());
                    report.skip(keeps ? "MEASURE of metrics" : ImportReport.FORMULAS, name, problem);
                });
            }
        }
    }

    private Optional<String> findProblem(CatalogMetric tried, boolean compile) throws SQLException {
        if (tried instanceof UnusableMetric unusable) {
            return trial.snapshot().resolution().staleEntries().stream()
                    .filter(stale -> stale.isAboutMetric(tried.name()))
                    .map(StaleEntry::problem)
                    .findFirst()
                    .or(() -> Optional.of(unusable.problem()));
        }
        String sql = "SELECT MEASURE("
                + present.schema().dialect().language().grammar().quoted(tried.name()) + ")";
        return compile && trial.compileAndCheckOnce(sql) instanceof CompileAndCheckResult.Failed failed
                ? Optional.of(String.valueOf(failed.problem().getMessage()))
                : Optional.empty();
    }

    /** In a conflict the catalog's own metric stays, and one that was built on the imported one would get that. */
    private boolean hasDisplacedPart(Metric metric) {
        return metric.parts().stream()
                .map(trial.snapshot().metrics()::require)
                .anyMatch(part -> isDisplaced(part) || hasDisplacedPart(part));
    }

    private boolean isDisplaced(Metric imported) {
        CatalogMetric own = findOwn(imported.name()).orElse(null);
        if (own instanceof Metric metric) {
            // The import fills in a time that is missing.
            return !definition(metric).equals(definition(imported))
                    || (metric.time() != null
                            && imported.time() != null
                            && !words(metric.time()).equals(words(imported.time())));
        }
        return own instanceof UnusableMetric unusable && unusable.reason() != UnusableMetric.Reason.TEXT_ONLY;
    }

    /** The same for a metric whose imported part does not fit the warehouse, where the catalog's own does. */
    private boolean wouldUseOwnMetric(AuthoredNotes.Metric metric, Set<String> imported) {
        Set<String> named = BoundDatasets.words(Objects.requireNonNullElse(metric.formula(), ""));
        return imported.stream()
                .filter(name -> !name.equals(metric.name()) && named.contains(BoundDataset.key(name)))
                .anyMatch(name -> trial.snapshot().metrics().find(name).isEmpty()
                        && findOwn(name).filter(Metric.class::isInstance).isPresent());
    }

    private Optional<CatalogMetric> findOwn(String name) {
        return present.metrics()
                .findEntry(name)
                .filter(own -> Metrics.key(own.name()).equals(Metrics.key(name)));
    }

    private List<Object> definition(Metric metric) {
        return Arrays.asList(
                words(metric.formula()),
                words(Objects.requireNonNullElse(metric.filter(), "")),
                metric.cumulative(),
                metric.periodAggregation(),
                metric.offset(),
                metric.countedTable());
    }

    private List<String> words(String sql) {
        return present.schema().dialect().lex(sql).stream().map(Token::value).toList();
    }
}
