package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.analysis.series.Vectors;
import org.hipparchus.stat.StatUtils;

/**
 * How each cell of a cube changed from one period to another.
 *
 * @param changes each cell's contribution to the whole change
 * @param weights each cell's size, which sets both its part of an evenly spread change and its chance variance
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record CellChanges(double[] changes, double[] weights) {
    /** A cell that is NaN in either period has no change and no weight. */
    static CellChanges between(double[] before, double[] after) {
        return new CellChanges(
                Vectors.of(after.length, i -> orZero(after[i] - before[i])),
                Vectors.of(after.length, i -> orZero((Math.abs(after[i]) + Math.abs(before[i])) / 2)));
    }

    /**
     * A ratio's change is counted in the numerator's units, beyond what the overall rate would give. A cell therefore
     * counts when its own rate moves, and also when it grows or shrinks with a rate unlike the others'.
     *
     * @param growth the factor by which denominators grew in general. It moves change between cells, and leaves the sum.
     */
    static CellChanges ofRatio(CubeSlice before, CubeSlice after, double growth) {
        double rate = StatUtils.sum(before.amounts()) / StatUtils.sum(before.sizes());
        double[] expected = Vectors.of(
                after.amounts().length,
                i -> rate * after.sizes()[i] + growth * (before.amounts()[i] - rate * before.sizes()[i]));
        return between(expected, after.amounts());
    }

    private static double orZero(double value) {
        return Double.isFinite(value) ? value : 0;
    }
}
