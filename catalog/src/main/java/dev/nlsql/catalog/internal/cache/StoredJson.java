package dev.nlsql.catalog.internal.cache;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Optional;

/** Writes and reads the records that are stored beside translations. A damaged one is as good as none. */
public final class StoredJson {
    private static final ObjectMapper JSON =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private StoredJson() {}

    public static String write(Record value) {
        return JSON.valueToTree(value).toPrettyString();
    }

    /** The type's constructor must refuse what is incomplete. */
    public static <T extends Record> Optional<T> read(String text, Class<T> type) {
        try {
            return Optional.ofNullable(JSON.readValue(text, type));
        } catch (JsonProcessingException damaged) {
            return Optional.empty();
        }
    }
}
