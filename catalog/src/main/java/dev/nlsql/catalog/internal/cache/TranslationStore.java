package dev.nlsql.catalog.internal.cache;

import dev.nlsql.catalog.internal.io.CatalogException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Stores cached translations as text. It is thread-safe, and processes may share it. */
public interface TranslationStore extends AutoCloseable {
    /** An entry that nobody asks for is removed after this long, which outlasts the gaps of a yearly report. */
    Duration RETENTION = Duration.ofDays(400);

    int DIGEST_LENGTH = 32;

    /** Both parts are digests: of who asked, and of what. */
    record Key(String owner, String question) {}

    Optional<String> read(Key key) throws CatalogException, InterruptedException;

    /** Writes only if the key still has the {@code expected} text, and returns whether it did. Null means no entry. */
    boolean compareAndSet(Key key, @Nullable String expected, @Nullable String text)
            throws CatalogException, InterruptedException;

    /** Returns an owner's entries, the most recently written first. */
    List<String> readNewest(String owner, int limit) throws CatalogException, InterruptedException;

    /** The same for all owners whose names are digests, which are those of translations. */
    Map<Key, String> readNewestOfAll(int limit) throws CatalogException, InterruptedException;

    /** Removes the entries written more than {@link #RETENTION} ago, and all but the newest {@code limit}. */
    void evict(int limit) throws CatalogException, InterruptedException;

    /** Whether reading it means waiting for a server. */
    default boolean isRemote() {
        return false;
    }

    @Override
    default void close() {}
}
