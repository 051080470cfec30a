package dev.nlsql.catalog.internal.cache;

import java.util.List;

/**
 * A question with parameters, and the values with which it was translated. Its SQL is not here: that is the cached
 * translation of the question with those values filled in. The names of the components are the stored format.
 *
 * @param steps with U+0000 in the place of each value
 * @param columns the names that its result keeps; none if its values say what is asked for
 * @param measures the positions among them of aggregates
 * @param variants one for each shape of query, oldest first
 * @param lastDay when it was last used, in days since 1970
 */
public record StoredTemplate(
        List<String> steps, List<String> columns, List<Integer> measures, List<Variant> variants, long lastDay) {
    public StoredTemplate {
        steps = List.copyOf(steps);
        columns = List.copyOf(columns);
        measures = List.copyOf(measures);
        variants = List.copyOf(variants);
    }

    /** The values of one translation. */
    public record Variant(List<Value> values) {
        public Variant {
            values = List.copyOf(values);
        }

        public boolean bindsAny() {
            return values.stream().anyMatch(Value::bound);
        }
    }

    /** {@code bound} says that other values can take its place in the SQL. */
    public record Value(List<String> items, boolean typed, boolean bound) {
        public Value {
            items = List.copyOf(items);
        }
    }

    public StoredTemplate with(List<Variant> latest) {
        return new StoredTemplate(steps, columns, measures, latest, CachedTranslation.Use.today());
    }
}
