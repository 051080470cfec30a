package dev.nlsql.engine.internal.mining;

import com.google.common.collect.Streams;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Join;
import dev.nlsql.catalog.internal.notes.AuthoredNotes.Metric;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.ResolvedNotes.WithTables;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.schema.Relationship;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.notes.NotesResolution;
import dev.nlsql.engine.internal.knowledge.notes.StaleEntry;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.mining.JoinCheck.Verdict;
import dev.nlsql.engine.internal.mining.parse.Observation.TableFilter;
import dev.nlsql.engine.internal.mining.parse.Observation.TableUse;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Prober;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what a corpus adds to the catalog, and writes nothing. Joins that the data confirms, and the tables in use,
 * count at once. Whatever could change an answer is a proposal.
 */
public final class Miner {
    private static final int MAX_NEW_METRICS = 50;
    private static final int MIN_RULE_QUERIES = 5;
    private static final double MIN_RULE_SHARE = 0.9;

    /** A table is in use if it has this share of the busiest one's queries. */
    private static final double MIN_USE_SHARE = 0.01;

    private final Snapshot snapshot;
    private final ScopedSchema schema;
    private final Tally tally;
    private final TableLookup tables;
    private final List<MinedProposal> earlier;
    private final List<Metric> known;
    private final List<TransferRow> report;
    private final Map<Relationship, Join> joins = new LinkedHashMap<>();
    private final List<MinedProposal> proposals = new ArrayList<>();

    /** {@code report} says what was read, and what was left out. */
    public record Result(AuthoredNotes notes, List<MinedProposal> proposals, List<TransferRow> report) {
        public MergeSource toSource() {
            return MergeSource.from(notes, proposals);
        }
    }

    /** {@code earlier} are the catalog's proposals, settled or not, and {@code imported} the metrics that it is about to get. */
    public Miner(SqlCorpus corpus, Snapshot snapshot, List<MinedProposal> earlier, List<Metric> imported) {
        this.known = Streams.concat(
                        snapshot.notes().metrics().stream().map(WithTables::entry),
                        imported.stream(),
                        earlier.stream()
                                .filter(one -> one.status() == MinedProposal.Status.APPROVED)
                                .flatMap(one -> Stream.ofNullable(one.metric())))
                .toList();
        this.snapshot = snapshot;
        this.schema = snapshot.schema();
        this.tally = corpus.tally();
        this.tables = schema.tableLookup();
        this.earlier = earlier;
        this.report = corpus.report();
    }

    public Result mine(Prober prober, SqlChecker checker, Execution execution) throws SQLException {
        PresentPaths paths = new PresentPaths(snapshot, execution);
        addJoins(prober, paths);
        addPreferences(paths, execution);
        addMetrics(checker, execution);
        addRules(checker, execution);
        return new Result(
                AuthoredNotes.of(Map.of(), List.of(), List.copyOf(joins.values()), findUsedTables()),
                proposals,
                report);
    }

    private void addJoins(Prober prober, PresentPaths paths) throws SQLException {
        List<JoinMiner.Found> all = new JoinMiner(schema, tally, prober).mine();
        Map<JoinMiner.Found, String> doubts = new JoinDoubts(schema, paths)
                .find(all.stream()
                        .filter(one -> one.direction().verdict() == Verdict.CONFIRMED)
                        .toList());
        for (JoinMiner.Found found : all) {
            String evidence = (found.count().describe() + ". "
                            + found.direction().finding() + " " + doubts.getOrDefault(found, ""))
                    .strip();
            MinedProposal proposal = MinedProposal.of(toJoin(found.toRelationship(), false, null), evidence);
            if (found.direction().verdict() == Verdict.REFUTED) {
                report.add(new TransferRow("skipped", "join " + proposal.sql(), evidence));
            } else if (found.direction().verdict() == Verdict.UNSETTLED || doubts.containsKey(found)) {
                proposals.add(proposal);
            } else if (!wasRejected(proposal)) {
                joins.put(found.toRelationship(), toJoin(found.toRelationship(), false, evidence));
            }
        }
    }

    private void addPreferences(PresentPaths paths, Execution execution) throws SQLException {
        for (PathMiner.Preference preference : new PathMiner(paths, joins.keySet(), tally).mine(execution)) {
            MinedProposal proposal = MinedProposal.of(toJoin(preference.join(), true, null), preference.evidence());
            if (!preference.safe() || preference.join().key().isInferred()) {
                proposals.add(proposal);
            } else if (!wasRejected(proposal)) {
                Join confirmed = joins.get(preference.join());
                String evidence = (confirmed == null ? "" : confirmed.evidence() + " ") + preference.evidence();
                joins.put(preference.join(), toJoin(preference.join(), true, evidence));
            }
        }
    }

    private boolean wasRejected(MinedProposal proposal) {
        return earlier.stream()
                .anyMatch(one -> one.status() == MinedProposal.Status.REJECTED
                        && one.key().equals(proposal.key()));
    }

    private Join toJoin(Relationship join, boolean preferred, @Nullable String evidence) {
        TableName target = join.key().target();
        return new Join(
                tables.shortestName(join.table()),
                join.key().columns(),
                tables.shortestName(target),
                join.key().targetColumns(),
                preferred ? true : null,
                evidence);
    }

    /** The limit is on the candidates and not on those that are new, so that the same SQL adds nothing the second time. */
    private void addMetrics(SqlChecker checker, Execution execution) throws SQLException {
        List<MinedProposal> found = new MetricMiner(tally, tables::shortestName)
                .mine(name -> Stream.of(name, name.replace(' ', '_'))
                        .noneMatch(snapshot.resolution().scopeFilter()::revealsHiddenName));
        if (found.size() > MAX_NEW_METRICS) {
            report.add(new TransferRow(
                    "skipped",
                    "metrics: " + (found.size() - MAX_NEW_METRICS),
                    "only the " + MAX_NEW_METRICS + " most used are proposed"));
        }
        for (MinedProposal proposal : found.subList(0, Math.min(found.size(), MAX_NEW_METRICS))) {
            Metric metric = Objects.requireNonNull(proposal.metric());
            if (!isDefined(metric)
                    && findProblem(proposal, schema, checker, execution).isEmpty()) {
                proposals.add(proposal);
            }
        }
    }

    private boolean isDefined(Metric metric) {
        return known.stream()
                .anyMatch(other -> hasName(other, metric.name())
                        || (squeeze(other.formula()).equals(squeeze(metric.formula()))
                                && squeeze(other.filter()).equals(squeeze(metric.filter()))
                                && other.tables().containsAll(metric.tables())));
    }

    private static boolean hasName(Metric metric, String name) {
        return Stream.concat(Stream.of(metric.name()), metric.synonyms().stream())
                .anyMatch(own -> squeeze(own).equals(squeeze(name)));
    }

    private static String squeeze(@Nullable String text) {
        return text == null ? "" : WrittenNames.normalize(text).replaceAll("[ _]", "");
    }

    private void addRules(SqlChecker checker, Execution execution) throws SQLException {
        for (TableFilter filter : tally.all(TableFilter.class).toList()) {
            Tally.Count count = tally.get(filter);
            Tally.Count all = tally.get(new TableUse(filter.table()));
            if (count.queries() >= MIN_RULE_QUERIES
                    && count.covers(all, MIN_RULE_SHARE)
                    && snapshot.notes().forTable(filter.table()).rules().stream()
                            .noneMatch(rule -> rule.contains(filter.condition()))) {
                String table = tables.shortestName(filter.table());
                String evidence = "%d of the %d queries on %s, as in %s."
                        .formatted(count.queries(), all.queries(), table, count.origin());
                MinedProposal proposal = MinedProposal.of(new MinedProposal.Rule(table, filter.condition()), evidence);
                if (findProblem(proposal, schema, checker, execution).isEmpty()) {
                    proposals.add(proposal);
                }
            }
        }
    }

    /** Says why a proposal does not fit the warehouse, as when its SQL is of another dialect. */
    static Optional<String> findProblem(
            MinedProposal proposal, ScopedSchema schema, SqlChecker checker, Execution execution) throws SQLException {
        AuthoredNotes notes = proposal.toNotes();
        MinedProposal.Rule rule = proposal.rule();
        if (rule != null) {
            Metric rows = new Metric(
                    rule.table(),
                    List.of(),
                    null,
                    "count(*)",
                    List.of(rule.table()),
                    rule.filter(),
                    null,
                    null,
                    null,
                    null);
            notes = AuthoredNotes.of(Map.of(), List.of(rows), List.of(), List.of());
        }
        NotesResolution resolved = NotesResolution.resolve(notes, schema, checker, execution);
        return resolved.staleEntries().stream()
                .map(StaleEntry::problem)
                .findFirst()
                .or(() -> resolved.metrics().all().isEmpty()
                                && resolved.notes().joins().isEmpty()
                        ? Optional.of("It is not SQL on the tables in scope.")
                        : Optional.empty());
    }

    private List<String> findUsedTables() {
        List<TableUse> used = tally.all(TableUse.class).toList();
        return used.stream()
                .filter(use -> tally.get(use).queries()
                        >= MIN_USE_SHARE * tally.get(used.get(0)).queries())
                .map(use -> tables.shortestName(use.table()))
                .sorted()
                .toList();
    }
}
