package dev.nlsql.engine.internal.knowledge.storage;

import dev.nlsql.catalog.internal.importer.Importers;
import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.notes.merge.CatalogMerge;
import dev.nlsql.catalog.internal.notes.merge.MergeSource;
import dev.nlsql.catalog.internal.notes.merge.TableLookup;
import dev.nlsql.catalog.internal.notes.store.CatalogStore;
import dev.nlsql.catalog.internal.notes.yaml.CatalogContents;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Imports and exports a catalog's entries for one connection. Only the {@code admitted} move. */
record CatalogTransfer(CatalogStore own, ScopedSchema schema, Predicate<CatalogEntry> admitted) {
    List<TransferRow> importFrom(CatalogStore other) throws CatalogException, InterruptedException {
        if (!other.exists()) {
            throw new CatalogException("Cannot import " + other + ", which does not exist. Check the path.");
        }
        MergeSource source = readOwnFormat(other).filter(admitted);
        List<TransferRow> skipped = new ArrayList<>();
        if (source.withheldCount() > 0) {
            String reason = "they are not this identity's; import them on a connection that has no identity";
            skipped.add(new TransferRow("skipped", "taught for others: " + source.withheldCount(), reason));
        }
        return add(source, skipped);
    }

    List<TransferRow> add(MergeSource source, List<TransferRow> earlier) throws CatalogException, InterruptedException {
        return resultRows(own, earlier, own.add(source, tables()));
    }

    private static MergeSource readOwnFormat(CatalogStore other) throws CatalogException, InterruptedException {
        CatalogContents contents = other.read();
        if (contents.isEmpty()) {
            throw new CatalogException("There is no catalog in " + other + ". " + Importers.FORMATS);
        }
        return MergeSource.from(contents);
    }

    List<TransferRow> exportTo(CatalogStore other, boolean inPlace) throws CatalogException, InterruptedException {
        TableLookup tables = tables();
        MergeSource source = MergeSource.forExport(own.exists() ? own.read() : CatalogContents.EMPTY, tables)
                .filter(admitted);
        String reason = "they name tables or columns that this connection cannot see, or were taught for others; "
                + "export from one that sees everything to move them";
        TransferRow withheld = new TransferRow("skipped", "notes out of scope: " + source.withheldCount(), reason);
        List<TransferRow> skipped = inPlace || source.withheldCount() == 0 ? List.of() : List.of(withheld);
        return resultRows(other, skipped, other.add(source, tables));
    }

    private TableLookup tables() {
        return schema.tableLookup();
    }

    private static List<TransferRow> resultRows(
            CatalogStore target, List<TransferRow> skipped, List<CatalogMerge.Outcome> outcomes) {
        List<TransferRow> rows = new ArrayList<>(skipped);
        for (CatalogMerge.Outcome outcome : outcomes) {
            rows.add(
                    new TransferRow(outcome.kind().name().toLowerCase(Locale.ROOT), outcome.entry(), outcome.detail()));
        }
        return withSummary(target.toString(), rows);
    }

    static List<TransferRow> withSummary(String target, List<TransferRow> rows) {
        Map<String, Long> counts =
                rows.stream().collect(Collectors.groupingBy(TransferRow::outcome, Collectors.counting()));
        String summary = Stream.of("added", "extended", "conflict", "skipped")
                .map(outcome -> outcome + ": " + counts.getOrDefault(outcome, 0L))
                .collect(Collectors.joining(", "));
        return Stream.concat(rows.stream(), Stream.of(new TransferRow("done", target, summary)))
                .toList();
    }
}
