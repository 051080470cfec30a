package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.ImportedNotes.Skipped;
import dev.nlsql.catalog.internal.importer.NotesBuilder.SkippedEntries;
import dev.nlsql.engine.internal.knowledge.notes.ScopeFilter;
import dev.nlsql.engine.internal.knowledge.storage.CatalogRepository.TransferRow;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an import leaves out. What is about something outside the scope is counted, and never named. */
final class ImportReport {
    static final String FORMULAS = "formulas of metrics";

    final SkippedEntries skipped = new SkippedEntries();
    private final ScopeFilter scope;
    private final Set<String> hiddenNames = new HashSet<>();
    private int withheld;

    ImportReport(List<Skipped> whileReading, ScopeFilter scope) {
        this.scope = scope;
        whileReading.forEach(line -> line.names().forEach(name -> skipped.add(line.kind(), name, line.reason())));
    }

    /** A position would be in SQL that we put together, and the lines after the first repeat that SQL. */
    void skip(String kind, String name, @Nullable String problem) {
        String message = String.valueOf(problem).lines().findFirst().orElse("");
        skipped.add(kind, name, message.replaceAll(" at \\d+:\\d+", ""));
    }

    boolean revealsHiddenName(String text) {
        return scope.revealsHiddenName(text);
    }

    void withhold(int count) {
        withheld += count;
    }

    /** For an entry whose own name gives nothing away, but which may have been reported already. */
    void withhold(String name) {
        hiddenNames.add(name);
        withheld++;
    }

    List<TransferRow> toRows() {
        List<TransferRow> rows = new ArrayList<>();
        int count = withheld;
        for (Skipped line : skipped.list()) {
            List<String> names = new ArrayList<>(line.names());
            names.removeAll(hiddenNames);
            count += names.size();
            names.removeIf(name -> revealsHiddenName(name) || revealsHiddenName(line.reason()));
            count -= names.size();
            if (!names.isEmpty()) {
                rows.add(new TransferRow(
                        "skipped", new Skipped(line.kind(), names, line.reason()).entry(), line.reason()));
            }
        }
        if (count > 0) {
            String reason = "They name tables or columns that this connection cannot see; import them on one that can.";
            rows.add(new TransferRow("skipped", "entries out of scope: " + count, reason));
        }
        return rows;
    }
}
