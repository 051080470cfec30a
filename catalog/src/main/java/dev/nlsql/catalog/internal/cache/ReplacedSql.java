package dev.nlsql.catalog.internal.cache;

import dev.nlsql.catalog.internal.io.Sha256;
import dev.nlsql.catalog.internal.schema.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The record that a question's SQL was replaced or removed. The names of the components are the stored format.
 *
 * @param time in ISO 8601
 * @param verified whether the old SQL was a verified query, and no translation
 * @param tables those that the old SQL read, if it was a translation
 * @param quoted where the old translation's constants may come from; null if that was not recorded
 * @param newSql null if nothing took its place at once
 * @param login whose statement brought it about
 * @param readers who had been getting the old SQL; a verified query names a login only if it was that one's own
 */
public record ReplacedSql(
        String time,
        List<String> steps,
        boolean verified,
        String oldSql,
        List<TableName> tables,
        @Nullable List<CachedTranslation.SampledColumn> quoted,
        @Nullable String newSql,
        String reason,
        String login,
        CachedTranslation.Readers readers) {
    public ReplacedSql {
        Stream.of(Instant.parse(time), oldSql, reason, login, readers.lastDays())
                .forEach(Objects::requireNonNull);
        steps = List.copyOf(steps);
        tables = List.copyOf(tables);
        quoted = quoted == null ? null : List.copyOf(quoted);
    }

    public String id() {
        return Sha256.hex(StoredJson.write(this)).substring(0, 16);
    }
}
