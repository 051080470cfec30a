package dev.nlsql.catalog.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.catalog.internal.io.CatalogException;
import dev.nlsql.catalog.internal.io.DiskErrors;
import dev.nlsql.catalog.internal.io.PrivateFiles;
import dev.nlsql.catalog.internal.io.ProcessLock;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores translations with a folder for each owner and a file for each question. Readers take no lock. */
public final class FolderTranslationStore implements TranslationStore {
    private static final String SUFFIX = ".json";

    /** This is far above any translation. A longer file is damaged, and is not read to its end. */
    private static final int MAX_BYTES = 8 << 20;

    /** A write takes milliseconds, and an answer must not wait long for a process that was suspended during one. */
    private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(3);

    private static final Duration TEMPORARY_FILE_RETENTION = Duration.ofHours(1);

    private final Path root;

    public FolderTranslationStore(Path root) {
        this.root = root;
    }

    @Override
    public Optional<String> read(Key key) throws CatalogException {
        try {
            return read(file(key));
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    private static Optional<String> read(Path file) throws IOException {
        if (!file.toFile().isFile()) {
            return Optional.empty();
        }
        try (InputStream bytes = Files.newInputStream(file)) {
            return Optional.of(new String(bytes.readNBytes(MAX_BYTES), UTF_8));
        } catch (NoSuchFileException removedMeanwhile) {
            return Optional.empty();
        }
    }

    @Override
    public boolean compareAndSet(Key key, @Nullable String expected, @Nullable String text)
            throws CatalogException, InterruptedException {
        Path file = file(key);
        try {
            PrivateFiles.createFolder(root);
            try (ProcessLock lock = ProcessLock.lockFolder(root, LOCK_TIMEOUT)) {
                if (!read(file).equals(Optional.ofNullable(expected))) {
                    return false;
                }
                if (text == null) {
                    Files.deleteIfExists(file);
                } else {
                    PrivateFiles.replace(file, temporary -> Files.write(temporary, text.getBytes(UTF_8)));
                }
                return true;
            }
        } catch (IOException e) {
            throw failure("write", e);
        }
    }

    @Override
    public List<String> readNewest(String owner, int limit) throws CatalogException {
        try {
            List<String> texts = new ArrayList<>();
            Stream<StoredFile> committed = newestFirst(root.resolve(owner)).filter(StoredFile::isCommitted);
            for (StoredFile stored : committed.limit(limit).toList()) {
                read(stored.file()).ifPresent(texts::add);
            }
            return texts;
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    @Override
    public Map<Key, String> readNewestOfAll(int limit) throws CatalogException {
        try {
            Map<Key, String> texts = new LinkedHashMap<>();
            for (StoredFile stored :
                    newestFirst(root).filter(StoredFile::isCommitted).toList()) {
                Path path = root.relativize(stored.file());
                String name = String.valueOf(path.getFileName());
                Key key = new Key(path.getName(0).toString(), name.substring(0, name.length() - SUFFIX.length()));
                if (key.owner().length() == DIGEST_LENGTH && texts.size() < limit) {
                    read(stored.file()).ifPresent(text -> texts.put(key, text));
                }
            }
            return texts;
        } catch (IOException e) {
            throw failure("read", e);
        }
    }

    @Override
    public void evict(int limit) throws CatalogException, InterruptedException {
        Instant now = Instant.now();
        int count = 0;
        try {
            for (StoredFile stored : newestFirst(root).toList()) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                Duration retention = stored.isCommitted() ? RETENTION : TEMPORARY_FILE_RETENTION;
                if (stored.written() < now.minus(retention).toEpochMilli()
                        || (stored.isCommitted() && ++count > limit)) {
                    Files.deleteIfExists(stored.file());
                }
            }
        } catch (IOException e) {
            throw failure("clear", e);
        }
    }

    /** A translation, or a temporary file that was to become one. */
    private record StoredFile(Path file, long written) {
        boolean isCommitted() {
            return file.toString().endsWith(SUFFIX);
        }
    }

    private static Stream<StoredFile> newestFirst(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return Stream.empty();
        }
        List<StoredFile> found = new ArrayList<>();
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (String.valueOf(file.getFileName()).contains(SUFFIX)) {
                    found.add(new StoredFile(file, attributes.lastModifiedTime().toMillis()));
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException removedMeanwhile) {
                return FileVisitResult.CONTINUE;
            }
        });
        return found.stream()
                .sorted(Comparator.comparingLong(StoredFile::written).reversed());
    }

    private Path file(Key key) {
        return root.resolve(key.owner()).resolve(key.question() + SUFFIX);
    }

    private CatalogException failure(String verb, IOException e) {
        return new CatalogException("Cannot %s the translations in %s (%s). Check that folder, or set nlsql.home."
                .formatted(verb, root, DiskErrors.describe(e)));
    }

    @Override
    public String toString() {
        return root.toString();
    }
}
