package dev.nlsql.engine.internal;

import dev.nlsql.catalog.internal.importer.ImportedNotes;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.engine.internal.exchange.FittedImport;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.support.Execution;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Adds to the catalog what was read from another tool's files. */
record ForeignImport(Engine engine, Execution execution) {
    List<TransferRow> add(ImportedNotes imported, boolean verified) throws SQLException {
        FittedImport.Result fitted = FittedImport.fit(imported, verified, engine.services, engine.snapshots, execution);
        List<TransferRow> rows = new ArrayList<>(fitted.skipped());
        MergeSource source =
                fitted.source().and(new MiningCommands(engine, execution).mine(imported.sqlFiles(), fitted, rows));
        return engine.snapshots.catalogRepository().add(source, rows, engine.snapshots.schema(execution), execution);
    }
}
