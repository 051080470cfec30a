package dev.nlsql.catalog.internal.cache;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds the most recently used translations of an in-memory warehouse, and those another store could not write. */
public final class MemoryTranslationStore implements TranslationStore {
    private static final int MAX_ENTRIES = 10_000;

    private final Map<Key, String> texts = new LinkedHashMap<>(16, 0.75f, true);

    @Override
    public synchronized Optional<String> read(Key key) {
        return Optional.ofNullable(texts.get(key));
    }

    @Override
    public synchronized boolean compareAndSet(Key key, @Nullable String expected, @Nullable String text) {
        if (!Objects.equals(texts.get(key), expected)) {
            return false;
        }
        texts.compute(key, (same, old) -> text);
        if (texts.size() > MAX_ENTRIES) {
            texts.remove(texts.keySet().iterator().next());
        }
        return true;
    }

    @Override
    public synchronized List<String> readNewest(String owner, int limit) {
        List<String> owned = new ArrayList<>();
        texts.forEach((key, text) -> {
            if (key.owner().equals(owner)) {
                owned.add(text);
            }
        });
        Collections.reverse(owned);
        return owned.stream().limit(limit).toList();
    }

    @Override
    public synchronized Map<Key, String> readNewestOfAll(int limit) {
        Map<Key, String> newest = new LinkedHashMap<>();
        List<Map.Entry<Key, String>> entries = new ArrayList<>(texts.entrySet());
        Collections.reverse(entries);
        entries.stream()
                .filter(entry -> entry.getKey().owner().length() == DIGEST_LENGTH)
                .limit(limit)
                .forEach(entry -> newest.put(entry.getKey(), entry.getValue()));
        return newest;
    }

    @Override
    public void evict(int limit) {}

    @Override
    public String toString() {
        return "memory";
    }
}
