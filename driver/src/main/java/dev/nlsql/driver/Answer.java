package dev.nlsql.driver;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;

/**
 * The SQL behind a result and where it came from: the columns of {@code EXPLAIN ASK}, typed.
 *
 * <p>{@code resultSet.unwrap(Answer.class)} gives it for {@code ASK}, {@code EXPLAIN ASK} and {@code NLSQL RUN}, even
 * when there are no rows. It is immutable and outlives the result set. Only the driver implements it.
 */
public interface Answer {
    /** The SQL that was checked, with any metrics, periods and joins written out. */
    String sql();

    /** The SQL with its {@code MEASURE} and {@code DURING}. Edit and teach this, so that it stays right later. */
    default String uncompiledSql() {
        return sql();
    }

    /** What the SQL does, in plain words derived from it, then what was mended, is in doubt, or the model assumed. */
    String explanation();

    /** One of {@code model}, {@code cache}, {@code verified} and {@code metric}; empty for SQL that the caller gave. */
    Optional<String> source();

    /** The checks passed, out of {@code guard}, {@code calcite} and {@code warehouse}. */
    List<String> checks();

    /** The tables and views that the SQL reads, each as {@code schema.table}. */
    List<String> tables();

    /** The catalog's metrics that the SQL asked for with {@code MEASURE}. */
    default List<String> metrics() {
        return List.of();
    }

    /** An entry per output column, in order; empty when Calcite could not follow the query. */
    List<Lineage> lineage();

    /** Reasons to doubt the result, and anything else that its reader should know. */
    List<String> warnings();

    /** An analysis that fits the question, if one is suggested. */
    Optional<String> suggestion();

    /** For a forecast or anomalies, a chart of them with the series' history, in Vega-Lite 5. */
    default Optional<String> chart() {
        return Optional.empty();
    }

    /** How likely the SQL is to be right, from 0 to 1, if that was estimated. */
    OptionalDouble confidence();

    /** What raised or lowered the confidence, a sentence each. */
    List<String> confidenceReasons();

    /** Calls to the model, repairs included. */
    int modelCalls();

    /** Tokens sent over all calls; empty where the provider does not say. */
    OptionalInt inputTokens();

    /** Tokens received over all calls; empty where the provider does not say. */
    OptionalInt outputTokens();

    /** The time that it took to obtain checked SQL. */
    long millis();

    /**
     * Where one output column comes from.
     *
     * @param sources each as {@code schema.table.column}; empty for a constant or a count of rows
     */
    record Lineage(String column, List<String> sources) {
        public Lineage {
            sources = List.copyOf(sources);
        }
    }
}
