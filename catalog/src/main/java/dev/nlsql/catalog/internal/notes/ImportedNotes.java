package dev.nlsql.catalog.internal.notes;

import java.nio.file.Path;
import java.util.List;

/**
 * What was read from another tool's files, and the parts of them that nlsql has no place for.
 *
 * @param sqlFiles files of SQL, which have not been read, since a log may be larger than memory
 */
public record ImportedNotes(AuthoredNotes notes, List<Skipped> skipped, List<Path> sqlFiles) {
    /** {@code entry} says what was skipped, and where it stands in the source. */
    public record Skipped(String entry, String reason) {}
}
