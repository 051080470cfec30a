package dev.nlsql.catalog.internal.importer;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel;
import dev.nlsql.catalog.internal.notes.AuthoredNotes;
import dev.nlsql.catalog.internal.notes.yaml.CatalogEntry;
import java.nio.file.Path;
import java.util.List;

/**
 * What was read from another tool's files, and the parts of them that nlsql has no place for.
 *
 * @param entries what the files carry in the catalog's own format
 * @param models these become notes only once the warehouse's tables are known
 * @param sqlFiles files of SQL, which have not been read, since a log may be larger than memory
 */
public record ImportedNotes(
        AuthoredNotes notes,
        List<CatalogEntry> entries,
        List<LogicalModel> models,
        List<Pair> pairs,
        List<Path> sqlFiles,
        List<Skipped> skipped) {

    /**
     * A question, after those that it follows up, and its SQL, which has not been checked.
     *
     * @param verified whether its source says that a person has verified it
     */
    public record Pair(List<String> steps, String sql, boolean verified) {
        public String label() {
            return CatalogEntry.quote(steps.get(steps.size() - 1));
        }
    }

    /** The entries of one kind that were left out for one reason. */
    public record Skipped(String kind, List<String> names, String reason) {
        public String entry() {
            return kind + ": " + String.join(", ", names);
        }
    }
}
