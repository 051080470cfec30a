package dev.nlsql.engine.internal.compile;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.support.dates.DateRange;
import java.util.Optional;
import java.util.function.Function;

/** Something that the compiler wrote into a query, as the user is told of it. */
public sealed interface Expansion {
    /** A metric that the query names, by its name in the catalog. */
    record MetricUsed(String name) implements Expansion {}

    /** A row of a metric may count in several groups. */
    record GroupsOverlap() implements Expansion {}

    /** The time of a metric, as the catalog has it, which stood in for the time column of another that it cannot reach. */
    record OwnTimeUsed(String time) implements Expansion {}

    /** A metric whose filter was mended, since the question asks for rows that it leaves out. */
    record FilterSetAside(String metric) implements Expansion {}

    /** A column with no samples whose times were taken for ISO text, which only its rows can confirm. */
    record IsoTextAssumed(TableName table, String column) implements Expansion {}

    /**
     * A join that the query left out.
     *
     * @param condition with the tables' own names, as in {@code orders.customer_id = customers.id}
     * @param inferred whether it follows from names and values alone, with no key or catalog entry behind it
     */
    record JoinAdded(TableName from, TableName to, String condition, boolean inferred) implements Expansion {}

    /** The days that a phrase such as "last month" stands for today. */
    record PeriodApplied(String phrase, DateRange range) implements Expansion {}

    /**
     * A period that {@link OpenConstants} has yet to put in.
     *
     * @param marker stands in the compiled text for the whole condition
     * @param condition empty for days that the column cannot tell apart
     */
    record OpenPeriod(String marker, String phrase, Function<DateRange, Optional<String>> condition)
            implements Expansion {}
}
