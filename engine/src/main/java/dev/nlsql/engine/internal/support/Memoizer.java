package dev.nlsql.engine.internal.support;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Caches what is computed from one schema and its notes. Thread-safe, though two threads may both compute a value. */
public final class Memoizer {
    private static final int MAX_ENTRIES = 2_000;

    private final Cache<List<Object>, Object> values =
            CacheBuilder.newBuilder().maximumSize(MAX_ENTRIES).build();

    /** It must depend on nothing but the key, the schema and the notes. */
    public interface Computation<T> {
        T get() throws SQLException;
    }

    public <T> T get(Class<T> type, Object key, Computation<T> computation) throws SQLException {
        List<Object> typedKey = List.of(type, key);
        T value = type.cast(values.getIfPresent(typedKey));
        if (value == null) {
            value = computation.get();
            values.put(typedKey, value);
        }
        return value;
    }

    public <T> Optional<T> find(Class<T> type, Object key) {
        return Optional.ofNullable(type.cast(values.getIfPresent(List.of(type, key))));
    }

    public void clear() {
        values.invalidateAll();
    }
}
