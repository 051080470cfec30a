package dev.nlsql.engine.internal.mining;

import dev.nlsql.engine.internal.mining.parse.Observation;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Counts observations in bounded memory. When there are too many, the rarer half is forgotten. */
final class Tally {
    private static final int MAX_ENTRIES = 100_000;

    private final Map<Observation, Count> counts = new LinkedHashMap<>();

    /**
     * How often something was seen.
     *
     * @param queries the statements that differ in more than their constants
     * @param defined whether a view or a dbt model has it, which someone wrote to last
     * @param origin where it was first seen
     */
    record Count(int statements, int queries, boolean defined, String origin) {
        static final Count NONE = new Count(0, 0, false, "");

        Count plus(Count other) {
            return new Count(
                    statements + other.statements,
                    queries + other.queries,
                    defined || other.defined,
                    origin.isEmpty() ? other.origin : origin);
        }

        /** Whether it is at least this share of a whole, with and without repeats. */
        boolean covers(Count whole, double share) {
            return statements >= share * whole.statements && queries >= share * whole.queries;
        }

        /** Returns a phrase such as "3 queries, as in sales.sql, line 4". */
        String describe() {
            return (queries <= 1 ? "1 query, in " : queries + " queries, as in ") + origin;
        }
    }

    void add(Observation observation, Count count) {
        counts.merge(observation, count, Count::plus);
        if (counts.size() > MAX_ENTRIES) {
            counts.entrySet().stream()
                    .sorted(Comparator.comparingInt(entry -> entry.getValue().statements()))
                    .limit(MAX_ENTRIES / 2)
                    .map(Map.Entry::getKey)
                    .toList()
                    .forEach(counts::remove);
        }
    }

    Count get(Observation observation) {
        return counts.getOrDefault(observation, Count.NONE);
    }

    /** Returns the most frequent first. */
    <T extends Observation> Stream<T> all(Class<T> kind) {
        return counts.keySet().stream()
                .filter(kind::isInstance)
                .map(kind::cast)
                .sorted(Comparator.comparingInt(one -> -get(one).queries()));
    }
}
