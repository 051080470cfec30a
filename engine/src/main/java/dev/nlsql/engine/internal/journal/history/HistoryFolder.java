package dev.nlsql.engine.internal.journal.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.attribute.PosixFilePermissions.asFileAttribute;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.nlsql.catalog.internal.io.DiskErrors;
import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.journal.JournalEvent;
import dev.nlsql.engine.internal.journal.RollingFile;
import dev.nlsql.engine.internal.journal.ThrottledLog;
import dev.nlsql.engine.internal.support.Execution;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.ArrayUtils;

/** A history in one folder, which processes share. It is a set of small files, of which the oldest are deleted. */
final class HistoryFolder {
    private static final String CURRENT = "events.jsonl";

    /** Bounds the history in bytes too, so it holds fewer events if they are long. */
    private static final long MAX_BYTES_PER_EVENT = 8_000;

    /** This is far above a rolled file's size. Only a damaged file is longer, and it is not read to its end. */
    private static final int MAX_BYTES_READ = 8 << 20;

    final Path folder;
    private final int limit;
    private final RollingFile current;

    /** What the last pruning counted. A file only grows, so one that has the same size has the same lines. */
    private volatile Map<Path, Extent> counted = Map.of();

    private record Extent(long bytes, long lines) {}

    HistoryFolder(Path root, String warehouse, String owner, int limit) {
        this(
                root.resolve(warehouse)
                        .resolve(UUID.nameUUIDFromBytes(owner.getBytes(UTF_8)).toString()),
                limit);
    }

    HistoryFolder(Path folder, int limit) {
        this.folder = folder;
        this.limit = limit;
        Path file = folder.resolve(CURRENT);
        long maxFileBytes = Math.min(1_000_000, 4_000 + 100L * limit);
        this.current = folder.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new RollingFile(file, maxFileBytes, asFileAttribute(PosixFilePermissions.fromString("rwx------")))
                : new RollingFile(file, maxFileBytes);
    }

    void append(JournalEvent event) {
        try {
            if (limit > 0 && current.append(event.toJsonLine())) {
                prune();
            }
        } catch (IOException e) {
            ThrottledLog.warn("Cannot write the history in " + folder, e);
        }
    }

    private void prune() throws IOException {
        Map<Path, Extent> remaining = new HashMap<>();
        long lines = 0;
        long bytes = 0;
        for (Path file : rolledFiles()) {
            if (lines >= limit || bytes >= limit * MAX_BYTES_PER_EVENT) {
                Files.deleteIfExists(file);
            } else {
                Extent extent = measure(file);
                remaining.put(file, extent);
                bytes += extent.bytes();
                lines += extent.lines();
            }
        }
        counted = remaining;
    }

    private Extent measure(Path file) throws IOException {
        Extent known = counted.get(file);
        if (known != null && known.bytes() == file.toFile().length()) {
            return known;
        }
        byte[] content = read(file);
        return new Extent(
                content.length, ArrayUtils.indexesOf(content, (byte) '\n').cardinality());
    }

    List<JournalEvent> latest(Execution execution) throws NlsqlException {
        // Events are keyed by id, since a file that is rolled meanwhile is read twice.
        Map<String, JournalEvent> events = new LinkedHashMap<>();
        try {
            current.requireWritable();
            collect(folder.resolve(CURRENT), events);
            for (Path file : rolledFiles()) {
                execution.checkpoint();
                collect(file, events);
            }
        } catch (IOException e) {
            String message =
                    "The history in %s cannot be kept (%s). Make that folder writable, or set nlsql.home to another.";
            throw ErrorCode.RECORD_FAILED.error(message.formatted(folder, DiskErrors.describe(e)), e);
        }
        return List.copyOf(events.values());
    }

    private void collect(Path file, Map<String, JournalEvent> events) throws IOException, NlsqlException {
        List<String> lines = new String(read(file), UTF_8).lines().toList();
        for (int i = lines.size() - 1; i >= 0 && events.size() < limit; i--) {
            parse(lines.get(i), file).ifPresent(event -> events.putIfAbsent(event.id(), event));
        }
    }

    /** Returns empty for a partial line, which is being written or was cut short. */
    private static Optional<JournalEvent> parse(String line, Path file) throws NlsqlException {
        try {
            JsonNode json = JournalEvent.JSON.readTree(line);
            int format = json.path("format").asInt();
            if (format > JournalEvent.FORMAT) {
                throw ErrorCode.RECORD_FAILED.error(
                        "%s has format %d, and this nlsql reads up to %d; upgrade it, or delete that folder."
                                .formatted(file, format, JournalEvent.FORMAT));
            }
            JournalEvent event = format < 1 ? null : JournalEvent.JSON.treeToValue(json, JournalEvent.class);
            return Optional.ofNullable(event).filter(JournalEvent::hasRequiredFields);
        } catch (JsonProcessingException partial) {
            return Optional.empty();
        }
    }

    private List<Path> rolledFiles() throws IOException {
        return current.rolledFiles().stream().filter(Files::isRegularFile).toList();
    }

    private static byte[] read(Path file) throws IOException {
        try (InputStream bytes = Files.newInputStream(file)) {
            return bytes.readNBytes(MAX_BYTES_READ);
        } catch (NoSuchFileException renamedOrPruned) {
            return new byte[0];
        }
    }
}
