package dev.nlsql.catalog.internal.sampling;

import dev.nlsql.catalog.internal.sampling.values.ValueSearch;
import dev.nlsql.catalog.internal.schema.TableName;
import java.util.List;
import java.util.Optional;

/** What has been sampled so far of the columns in scope. Any thread may read it, and no call waits for the scan. */
public interface ColumnProfiles {
    /** The profiles to use when nothing may be sampled or shown. */
    ColumnProfiles NONE = new ColumnProfiles() {
        @Override
        public Optional<ColumnProfile> findProfile(TableName table, String column) {
            return Optional.empty();
        }

        @Override
        public List<Match> findMatches(String text) {
            return List.of();
        }

        @Override
        public List<String> findSimilarValues(TableName table, String column, String value) {
            return List.of();
        }
    };

    /**
     * A stored value that some words of a text seem to mean.
     *
     * @param score from 0 to 1; a rare value that is spelt exactly comes near 1
     * @param partial whether the value is withheld, so that {@code value} is only the words that resemble a part of it
     */
    record Match(TableName table, String column, String value, String words, double score, boolean partial) {
        public Match(TableName table, String column, String value, String words, double score) {
            this(table, column, value, words, score, false);
        }

        public Match withTable(TableName other) {
            return new Match(other, column, value, words, score, partial);
        }

        /** Whether the words are everyday ones or those of names, and the value is a proper name that is spelt alike. */
        public boolean isCoincidence() {
            return score <= ValueSearch.ORDINARY_SCORE
                    && value.equalsIgnoreCase(words)
                    && !value.equals(words)
                    && words.chars().noneMatch(Character::isUpperCase);
        }

        public Match asPartial() {
            return new Match(table, column, words, words, score, true);
        }
    }

    Optional<ColumnProfile> findProfile(TableName table, String column);

    /** Returns these with the profiles of the last finished round of sampling, which do not change during the next. */
    default ColumnProfiles asOfLastRound() {
        return this;
    }

    /** Finds a few values that a text mentions, best first, despite letter case, accents or a typo. */
    List<Match> findMatches(String text);

    /** Finds the values, in any column, that have the same letters and digits as the given one, despite case and accents. */
    default List<Match> findSpellings(String value) {
        return List.of();
    }

    /** Returns the few values of one column that are most like the given one. */
    List<String> findSimilarValues(TableName table, String column, String value);
}
