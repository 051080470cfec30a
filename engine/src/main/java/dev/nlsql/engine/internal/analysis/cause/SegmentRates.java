package dev.nlsql.engine.internal.analysis.cause;

import org.hipparchus.stat.StatUtils;

/** How fast each segment of one kind changed, beside the rest of the cells. */
final class SegmentRates {
    private final double[] changes;
    private final double[] weights;
    private final double change;
    private final double weight;

    SegmentRates(Segmentation segments, CellChanges step, int[] cells) {
        this.changes = segments.sums(step.changes(), cells);
        this.weights = segments.sums(step.weights(), cells);
        this.change = StatUtils.sum(changes);
        this.weight = StatUtils.sum(weights);
    }

    /** Whether the segment has a weight, and is not all that has one. */
    boolean isComparable(int segment) {
        return weights[segment] > 0 && weight - weights[segment] > 1e-9 * weight;
    }

    double rate(int segment) {
        return changes[segment] / weights[segment];
    }

    double restRate(int segment) {
        return (change - changes[segment]) / (weight - weights[segment]);
    }

    /** How much more the segment changed than it would have at the rest's rate. */
    double excess(int segment) {
        return weights[segment] * (rate(segment) - restRate(segment));
    }

    /** Its square is the error that is saved by letting the segment change at another rate than the rest. */
    double contrast(int segment) {
        return (rate(segment) - restRate(segment)) * Math.sqrt(weights[segment] * (1 - weights[segment] / weight));
    }
}
