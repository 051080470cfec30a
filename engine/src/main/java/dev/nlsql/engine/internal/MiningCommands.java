package dev.nlsql.engine.internal;

import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.TableNotes;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.schema.Table;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.analysis.AnalysisModel;
import dev.nlsql.engine.internal.analysis.DescriptionDrafter;
import dev.nlsql.engine.internal.ask.ModelLease;
import dev.nlsql.engine.internal.exchange.FittedImport;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.mining.Miner;
import dev.nlsql.engine.internal.mining.SqlCorpus;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.verify.Prober;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fills the catalog from the team's SQL and from the model's drafts. The caller is known to be a curator. */
record MiningCommands(Engine engine, Execution execution) {

    List<TransferRow> learn() throws SQLException {
        Snapshot snapshot = snapshot();
        SqlCorpus corpus = newCorpus(snapshot);
        corpus.addWarehouse(engine.services.warehouse());
        Miner.Result mined = mine(corpus, snapshot, List.of());
        return catalog().add(mined.toSource(), mined.report(), snapshot.schema(), execution);
    }

    /** Returns what an import's files of SQL and its examples add to it, and appends to {@code rows} what was left out. */
    MergeSource mine(List<Path> files, FittedImport.Result imported, List<TransferRow> rows) throws SQLException {
        List<String> examples = imported.queries();
        if (files.isEmpty() && examples.isEmpty()) {
            return MergeSource.from(AuthoredNotes.EMPTY);
        }
        Snapshot snapshot = snapshot();
        SqlCorpus corpus = newCorpus(snapshot);
        for (Path file : files) {
            corpus.addFile(file);
        }
        if (!files.isEmpty()
                && corpus.isUnreadable()
                && imported.source().entries().isEmpty()) {
            throw ErrorCode.CATALOG_UNUSABLE.error("There is no SQL statement that can be read in "
                    + files.get(0) + (files.size() > 1 ? " or the other files" : "")
                    + ". SQL with templates must be compiled first.");
        }
        for (String sql : examples) {
            corpus.addExample(sql);
        }
        Miner.Result mined = mine(corpus, snapshot, imported.metrics());
        rows.addAll(mined.report());
        return mined.toSource();
    }

    private Miner.Result mine(SqlCorpus corpus, Snapshot snapshot, List<AuthoredNotes.Metric> imported)
            throws SQLException {
        // Each probe has a budget of its own. They leave time for the rest, and an unprobed join is only proposed.
        Duration reserve = execution.remaining().dividedBy(3);
        Prober prober = sql -> execution.remaining().compareTo(reserve) > 0
                ? engine.prober(snapshot, execution).probe(sql)
                : Optional.empty();
        return new Miner(corpus, snapshot, catalog().minedProposals(), imported)
                .mine(prober, engine.services.checker(snapshot, execution).checker(), execution);
    }

    /** Each table is written when it is drafted, so a statement that runs out of time can be run again for the rest. */
    List<TransferRow> draft() throws SQLException {
        catalog().createIfMissing(execution);
        engine.snapshots.awaitSamples(execution);
        Snapshot snapshot = engine.snapshots.snapshot(execution);
        ModelLease lease = engine.services.model();
        DescriptionDrafter drafter = new DescriptionDrafter(
                snapshot, new AnalysisModel(lease.get(), lease.contextTokens(), execution, call -> {}));
        TableLookup names = snapshot.schema().tableLookup();
        List<TransferRow> rows = new ArrayList<>();
        for (Table table : drafter.findUndescribed()) {
            String name = names.shortestName(table.name());
            Optional<TableNotes> drafted = drafter.draft(table);
            if (drafted.isPresent()) {
                AuthoredNotes notes = AuthoredNotes.of(Map.of(name, drafted.get()), List.of(), List.of(), List.of());
                List<TransferRow> written =
                        catalog().add(MergeSource.from(notes), List.of(), snapshot.schema(), execution);
                rows.addAll(written.subList(0, written.size() - 1));
            } else {
                rows.add(new TransferRow("skipped", "table " + name, "the model's reply has no description of it"));
            }
        }
        return catalog().add(MergeSource.from(AuthoredNotes.EMPTY), rows, snapshot.schema(), execution);
    }

    private Snapshot snapshot() throws SQLException {
        catalog().createIfMissing(execution);
        catalog().expire();
        return engine.snapshot(execution).withInferredJoins();
    }

    private SqlCorpus newCorpus(Snapshot snapshot) {
        return new SqlCorpus(
                snapshot.schema(),
                snapshot.resolution(),
                engine.settings.share().includesValues(),
                execution);
    }

    private CatalogRepository catalog() {
        return engine.snapshots.catalogRepository();
    }
}
