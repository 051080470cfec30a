package dev.nlsql.engine.internal.compile.measures;

import dev.nlsql.catalog.internal.notes.Accumulation;
import dev.nlsql.catalog.internal.notes.PeriodAggregation;
import dev.nlsql.catalog.internal.notes.TimeOffset;
import dev.nlsql.engine.internal.knowledge.metrics.Metric;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which days an aggregate covers for a period, as the metrics around it say.
 *
 * @param offsets the outermost first
 */
record MetricTiming(
        @Nullable Accumulation window, @Nullable PeriodAggregation periodAggregation, List<TimeOffset> offsets) {
    static final MetricTiming OWN_PERIOD = new MetricTiming(null, null, List.of());

    /** No part of a cumulative metric has a timing of its own. */
    MetricTiming withPart(Metric part) {
        return window != null
                ? this
                : new MetricTiming(
                        part.cumulative(),
                        part.periodAggregation(),
                        Stream.concat(offsets.stream(), Stream.ofNullable(part.offset()))
                                .toList());
    }

    boolean readsOtherPeriods() {
        return !equals(OWN_PERIOD);
    }

    /** A window over all time never loses its rows, so its last value is that of the period's last day. */
    boolean needsEachDay() {
        return periodAggregation != null
                && !(periodAggregation == PeriodAggregation.LAST && window instanceof Accumulation.AllTime);
    }
}
