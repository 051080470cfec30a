package dev.nlsql.catalog.internal.importer.semantic;

import dev.nlsql.catalog.internal.importer.ImportedNotes.Pair;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A semantic model that has names of its own: datasets stand for tables, and fields for columns or expressions. Empty
 * text means that there is none.
 *
 * @param queries in Snowflake's SQL, over the datasets
 */
public record LogicalModel(
        List<Dataset> datasets, List<Relationship> relationships, List<Metric> metrics, List<Pair> queries) {

    /** What people wrote about a dataset, field or metric. */
    public record Meaning(String description, List<String> synonyms) {
        public boolean isEmpty() {
            return description.isEmpty() && synonyms.isEmpty();
        }
    }

    /**
     * The SQL of a field or metric.
     *
     * @param vendor the warehouse whose SQL it is in, or empty for standard SQL
     * @param problem why it does not say all that its tool computes, if so
     */
    public record Expression(
            String sql, String vendor, @Nullable String problem) {
        public static Expression of(String sql) {
            return new Expression(sql, "", null);
        }

        Expression withProblem(String reason) {
            return new Expression(sql, vendor, reason);
        }
    }

    /** A logical table, whose source is a table's dotted name or a query. */
    public record Dataset(
            String name,
            String source,
            Meaning meaning,
            List<String> rules,
            List<String> primaryKey,
            List<List<String>> uniqueKeys,
            List<Field> fields) {}

    /**
     * A value of each of a dataset's rows.
     *
     * @param type one of Ossie's data types
     * @param values all that it can hold
     */
    public record Field(
            String name, Expression expression, Meaning meaning, Role role, String type, List<String> values) {}

    public enum Role {
        DIMENSION,
        /** A dimension that says when a row happened. */
        TIME,
        FACT,
        NONE
    }

    /** Each row of {@code from} refers to at most one of {@code to}. */
    public record Relationship(String name, String from, List<String> fromFields, String to, List<String> toFields) {}

    /** If it belongs to a dataset, it aggregates that one's rows. */
    public record Metric(String name, String dataset, Expression expression, Meaning meaning) {}
}
