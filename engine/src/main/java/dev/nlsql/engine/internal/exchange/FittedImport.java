package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import dev.nlsql.catalog.internal.importer.NotesBuilder;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Example;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.catalog.internal.notes.yaml.CatalogSection;
import dev.nlsql.catalog.internal.notes.yaml.NotesBinding;
import dev.nlsql.catalog.internal.notes.yaml.TaughtBinding;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.source.AskServices;
import dev.nlsql.engine.internal.ask.verified.TeachingStatement;
import dev.nlsql.engine.internal.compile.CompileAndCheckResult;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Works out the catalog's entries for what was read from another tool's files. It writes nothing. */
public final class FittedImport {
    private final AskServices services;
    private final Execution execution;
    private final Snapshot snapshot;
    private final TeachingStatement teaching;
    private final ImportReport report;
    private final SourceTables sources;
    private final NotesBuilder fitted = new NotesBuilder();
    private final List<CatalogEntry> entries = new ArrayList<>();
    private final List<String> queries = new ArrayList<>();

    /** {@code queries} is the SQL of the examples and pairs that are in scope, whether or not it passed the checks. */
    public record Result(
            MergeSource source, List<TransferRow> skipped, List<String> queries, List<AuthoredNotes.Metric> metrics) {}

    private FittedImport(ImportedNotes imported, AskServices services, SnapshotProvider snapshots, Execution execution)
            throws SQLException {
        this.services = services;
        this.execution = execution;
        this.teaching = services.verifiedQueries().beginStatement("IMPORT", execution);
        this.snapshot = snapshots.snapshotWithoutSampling(execution);
        this.report = new ImportReport(imported.skipped(), snapshot.resolution().scopeFilter());
        this.sources = new SourceTables(snapshot.schema(), report.skipped);
    }

    /** With {@code verifyAll}, every pair becomes a verified query, and not only those that their source has verified. */
    public static Result fit(
            ImportedNotes imported,
            boolean verifyAll,
            AskServices services,
            SnapshotProvider snapshots,
            Execution execution)
            throws SQLException {
        return new FittedImport(imported, services, snapshots, execution).fit(imported, verifyAll, snapshots);
    }

    private Result fit(ImportedNotes imported, boolean verifyAll, SnapshotProvider snapshots) throws SQLException {
        fitted.pairs.addAll(imported.pairs());
        imported.notes().metrics().forEach(metric -> fitted.metrics.put(metric.name(), metric));
        imported.models().forEach(model -> new ModelBinder(model, snapshot, sources, fitted, report).bind());
        List<AuthoredNotes.Join> joins = Stream.concat(imported.notes().joins().stream(), fitted.joins.stream())
                .toList();
        Snapshot trial =
                snapshots.snapshotWithOnly(AuthoredNotes.of(List.copyOf(fitted.metrics.values()), joins), execution);
        new MetricTrial(snapshot, services.checker(trial, execution), report)
                .review(fitted.metrics, imported.notes().metrics());
        imported.notes()
                .examples()
                .forEach(example -> Stream.ofNullable(example.sql()).forEach(queries::add));
        for (Pair pair : fitted.pairs) {
            add(pair, verifyAll || pair.verified());
        }
        NotesBinding.toEntries(imported.notes()).stream()
                .filter(entry -> entry.section() != CatalogSection.METRICS)
                .forEach(entries::add);
        entries.addAll(NotesBinding.toEntries(fitted.build().notes()));
        entries.addAll(imported.entries());
        MergeSource source = MergeSource.inScope(entries, sources.lookup());
        report.withhold(source.withheldCount());
        return new Result(source, report.toRows(), queries, List.copyOf(fitted.metrics.values()));
    }

    private void add(Pair pair, boolean verified) throws SQLException {
        execution.checkpoint();
        String sql = pair.sql();
        if (report.revealsHiddenName(String.join("\n", pair.steps()) + "\n" + sql)) {
            report.withhold(pair.label());
            return;
        }
        try {
            try {
                add(pair.steps(), sql, verified);
            } catch (NlsqlException asWritten) {
                sql = sources.relocate(sql);
                if (sql.equals(pair.sql()) || !isAboutThePair(asWritten)) {
                    throw asWritten;
                }
                add(pair.steps(), sql, verified);
            }
        } catch (Fault fault) {
            report.skip("pairs", pair.label(), fault.getMessage());
        } catch (NlsqlException problem) {
            if (!isAboutThePair(problem)) {
                throw problem;
            }
            if (snapshot.resolution().scopeFilter().mayReachOutsideScope(sql, problem)) {
                report.withhold(pair.label());
                return;
            }
            report.skip("pairs", pair.label(), problem.getMessage());
        }
        queries.add(sql);
    }

    private static boolean isAboutThePair(NlsqlException problem) {
        return List.of(
                        ErrorCode.INVALID_SQL,
                        ErrorCode.REFUSED,
                        ErrorCode.LIMIT_EXCEEDED,
                        ErrorCode.MALFORMED_STATEMENT,
                        ErrorCode.AMBIGUOUS)
                .contains(problem.code());
    }

    private void add(List<String> steps, String sql, boolean verified) throws SQLException {
        Question question = Question.of(steps);
        if (verified) {
            entries.add(TaughtBinding.toEntry(teaching.check(question, sql)));
            return;
        }
        if (steps.size() > 1) {
            throw Fault.invalid("They follow up another question, as only a verified query can.");
        }
        if (services.checker(snapshot, execution).compileAndCheck(sql) instanceof CompileAndCheckResult.Failed failed) {
            throw failed.problem();
        }
        String text = question.steps().get(0);
        // A question that is there twice with other SQL is a conflict, which the merge reports.
        fitted.examples.put(text + "\n" + sql, new Example(text, sql, List.of()));
    }
}
