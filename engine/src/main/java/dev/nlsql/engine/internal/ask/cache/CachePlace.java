package dev.nlsql.engine.internal.ask.cache;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.engine.internal.knowledge.storage.TranslationRepository.Entry;
import org.jspecify.annotations.Nullable;

/**
 * Where a question's translation was read, and where it or a new one would be written.
 *
 * @param origin may hold nothing
 * @param own the login's entry; null if there has been no need to read it
 * @param shared the colleagues' entry; null if there is none that this statement may write
 */
public record CachePlace(
        Entry origin, @Nullable Entry own, @Nullable Entry shared) {
    /** Whether it was read from the colleagues' entry. */
    boolean isShared() {
        return shared != null && shared.key().equals(origin.key());
    }

    /** What the login got before the colleagues' entry that it reads now, if that may be anything else. */
    @Nullable
    CachedTranslation formerOwn() {
        return isShared() && own != null ? own.translation() : null;
    }
}
