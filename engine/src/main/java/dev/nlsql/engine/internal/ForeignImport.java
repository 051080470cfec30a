package dev.nlsql.engine.internal;

import dev.nlsql.catalog.internal.notes.ImportedNotes;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Adds to the catalog what was read from another tool's files. */
record ForeignImport(Engine engine, Execution execution) {
    List<TransferRow> add(ImportedNotes imported) throws SQLException {
        List<TransferRow> rows = new ArrayList<>();
        imported.skipped().forEach(item -> rows.add(new TransferRow("skipped", item.entry(), item.reason())));
        MergeSource source =
                MergeSource.from(imported.notes()).and(new MiningCommands(engine, execution).mine(imported, rows));
        return engine.snapshots.catalogRepository().add(source, rows, engine.snapshots.schema(execution), execution);
    }
}
