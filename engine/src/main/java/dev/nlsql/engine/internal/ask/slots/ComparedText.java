package dev.nlsql.engine.internal.ask.slots;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.sampling.ColumnProfile;
import dev.nlsql.catalog.internal.sampling.ColumnProfiles;
import dev.nlsql.engine.internal.check.guard.StoredColumn;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A text that is compared letter by letter, as far as anything is known of it without a query.
 *
 * @param column null where it is compared with an expression, or is a pattern
 * @param first the text that stood in its place when the query was verified
 */
record ComparedText(@Nullable StoredColumn column, String text, String first, boolean excluded) {
    private static final int MAX_QUOTED_LENGTH = 100;

    /** The samples decide if they have the text in any spelling, or have all values. Otherwise it should look like the first. */
    boolean mayBeMisspelt(ColumnProfiles profiles) {
        ColumnProfile profile = findProfile(profiles).orElse(null);
        if (column != null
                && (!column.column().labels().isEmpty()
                        || (profile != null && profile.typical().contains(text)))) {
            return false;
        }
        if (column == null || profile == null) {
            return !letterCase(text).equals(letterCase(first));
        }
        List<String> spellings = Stream.concat(
                        profile.typical().stream().filter(value -> value.strip().equalsIgnoreCase(text.strip())),
                        profiles.findSpellings(text).stream()
                                .filter(match -> match.table().equals(column.tableName())
                                        && match.column().equals(column.name()))
                                .map(ColumnProfiles.Match::value))
                .toList();
        return spellings.isEmpty()
                ? !profile.complete() && !letterCase(text).equals(letterCase(first))
                : !spellings.contains(text);
    }

    private static List<Boolean> letterCase(String text) {
        return List.of(
                text.codePoints().anyMatch(Character::isLowerCase),
                text.codePoints().anyMatch(Character::isUpperCase),
                text.strip().equals(text));
    }

    Optional<String> describeIfAbsent(ColumnProfiles profiles) {
        return findProfile(profiles)
                .filter(profile -> !excluded
                        && profile.complete()
                        && profile.typical().stream().noneMatch(text::equalsIgnoreCase))
                .map(profile -> "When it was last sampled, %s had no '%s'."
                        .formatted(
                                requireNonNull(column).name(),
                                StringUtils.abbreviate(text, MAX_QUOTED_LENGTH).replaceAll("\\R|\\p{Cc}", " ")));
    }

    private Optional<ColumnProfile> findProfile(ColumnProfiles profiles) {
        return column == null ? Optional.empty() : profiles.findProfile(column.tableName(), column.name());
    }
}
