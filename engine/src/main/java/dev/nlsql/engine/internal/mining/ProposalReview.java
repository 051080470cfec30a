package dev.nlsql.engine.internal.mining;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.MinedProposal;
import dev.nlsql.catalog.internal.notes.MinedProposal.Status;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.verified.TeachingResult;
import dev.nlsql.engine.internal.check.SqlChecker;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.SnapshotProvider;
import dev.nlsql.engine.internal.knowledge.metrics.Metrics;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the proposals that were mined from SQL to a curator, and settles them. Nobody else finds any. */
public record ProposalReview(SnapshotProvider snapshots, SqlChecker checker, Execution execution) {

    /** Returns those that are not settled, without any that names something outside the scope. */
    public List<MinedProposal> list() throws SQLException {
        snapshots.catalogRepository().expire();
        Snapshot snapshot = snapshots.snapshotWithoutSampling(execution);
        List<MinedProposal> open = snapshots.catalogRepository().minedProposals().stream()
                .filter(one -> one.status() == null)
                .filter(one -> !snapshot.resolution().scopeFilter().revealsHiddenName(one.allText()))
                .distinct()
                .toList();
        if (open.isEmpty() || !snapshots.curatorRights(execution).teachesTeam()) {
            return List.of();
        }
        // The data may since have confirmed a join that was proposed.
        Set<String> inForce = notes().joins().stream()
                .flatMap(join -> Stream.of(
                        join,
                        new AuthoredNotes.Join(join.table(), join.columns(), join.target(), join.targetColumns())))
                .map(join -> MinedProposal.of(join, "").key())
                .collect(Collectors.toSet());
        return open.stream().filter(one -> !inForce.contains(one.key())).toList();
    }

    /** Finds a proposal by its id or its title. */
    public Optional<MinedProposal> find(String text) throws SQLException {
        List<MinedProposal> found = list().stream()
                .filter(one -> one.id().equals(text.strip())
                        || Metrics.key(one.title()).equals(Metrics.key(text)))
                .toList();
        if (found.size() > 1) {
            throw ErrorCode.AMBIGUOUS.error(
                    "Several proposals have that name. Read them with NLSQL SHOW PROPOSALS, and give one's id: "
                            + found.stream().map(one -> "'" + one.id() + "'").collect(Collectors.joining(", ")) + ".");
        }
        return found.stream().findFirst();
    }

    public TeachingResult approve(MinedProposal proposal) throws SQLException {
        Optional<String> problem = Miner.findProblem(proposal, snapshots.schema(execution), checker, execution);
        if (proposal.metric() != null
                && notes().metrics().stream()
                        .anyMatch(metric -> Metrics.key(metric.name()).equals(Metrics.key(proposal.title())))) {
            problem = Optional.of("The catalog already has a metric of that name.");
        }
        if (problem.isPresent()) {
            throw ErrorCode.REFUSED.error("This " + proposal.kind() + " cannot be approved. " + problem.get()
                    + " Edit it in the catalog's proposals.yaml, or reject it.");
        }
        // The entry comes first, so that no proposal is marked as approved without it.
        write(MergeSource.from(proposal.toNotes()));
        write(MergeSource.from(AuthoredNotes.EMPTY, List.of(proposal.settled(Status.APPROVED, null))));
        return result(
                "approved", proposal, "The " + proposal.kind() + " is in the catalog, and holds for the whole team.");
    }

    public TeachingResult reject(MinedProposal proposal, @Nullable String reason) throws SQLException {
        write(MergeSource.from(AuthoredNotes.EMPTY, List.of(proposal.settled(Status.REJECTED, reason))));
        return result("rejected", proposal, "It will not be proposed again.");
    }

    private AuthoredNotes notes() throws SQLException {
        return snapshots.catalogRepository().currentNotes(execution);
    }

    private void write(MergeSource source) throws SQLException {
        for (CatalogRepository.TransferRow row :
                snapshots.catalogRepository().add(source, List.of(), snapshots.schema(execution), execution)) {
            if (row.outcome().equals("conflict") || row.outcome().equals("skipped")) {
                throw ErrorCode.CATALOG_UNUSABLE.error(
                        "The " + row.entry() + " was not written: " + row.detail() + ".");
            }
        }
    }

    private static TeachingResult result(String outcome, MinedProposal proposal, String detail) {
        return new TeachingResult(outcome, List.of(proposal.title()), proposal.sql(), detail);
    }
}
