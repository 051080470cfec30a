package dev.nlsql.engine.internal.knowledge.metrics;

import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import dev.nlsql.catalog.internal.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A metric that can be compiled. Its formula, filter and time are expressions that have passed the checks, with every
 * column written as {@code table.column} and every other metric as {@code MEASURE} of a quoted name. The text of a
 * subquery is left as it was written.
 *
 * @param formula has columns only inside aggregates, and no window
 * @param filter applies to the formula's own aggregates, and to each of its parts
 * @param time replaces the time of each of its parts
 * @param cumulative if it is set, so is {@code time}, and no part is cumulative or has an offset
 * @param periodAggregation is set only with {@code cumulative}
 * @param offset applies to the formula's own aggregates, and adds to that of each of its parts
 * @param countedTable the table whose rows an aggregate with no column counts, if the formula has such an aggregate
 * @param tables all that it and its parts read, starting with those of the formula
 * @param parts the names of the metrics in the formula, none of which leads back to this one
 */
public record Metric(
        String name,
        List<String> synonyms,
        @Nullable String description,
        String formula,
        @Nullable String filter,
        @Nullable String time,
        @Nullable Accumulation cumulative,
        @Nullable PeriodAggregation periodAggregation,
        @Nullable TimeOffset offset,
        @Nullable TableName countedTable,
        List<TableName> tables,
        List<String> parts)
        implements CatalogMetric {}
