package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.catalog.internal.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Something that a statement says about the tables in scope. Equal ones are counted together. */
public sealed interface Observation {

    /** It reads a table. */
    record TableUse(TableName table) implements Observation {}

    /** It equates the columns of two sides, which are in the order of their names. Neither is known to be a key. */
    record Link(Side left, Side right) implements Observation {}

    /** Columns of one table. */
    record Side(TableName table, List<String> columns) {}

    /** It has these links in one {@code SELECT}. */
    record JoinTree(List<Edge> edges) implements Observation {}

    /** A link between two uses of tables, which are numbered within their tree. */
    record Edge(int left, int right, Link link) {}

    /** It has a condition on one table alone. */
    record TableFilter(TableName table, String condition) implements Observation {}

    /**
     * It selects an aggregate.
     *
     * @param tables those of the formula's columns, or the one whose rows it counts
     * @param alias in plain words, or null if it has none that says anything
     */
    record Aggregate(
            String formula,
            List<TableName> tables,
            @Nullable String alias) implements Observation {}

    /** It selects an aggregate, and the same {@code SELECT} has this too. */
    record Circumstance(Aggregate aggregate, Kind kind, String text) implements Observation {

        /** What the text is. */
        public enum Kind {
            /** A condition. */
            FILTER,
            /** A column of a condition that cannot be kept, as for its constant. */
            FILTERED_COLUMN,
            /** A date that is limited or grouped by. */
            TIME,
            /** A table that is not the formula's own. */
            JOINED_TABLE
        }
    }
}
