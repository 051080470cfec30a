package dev.nlsql.engine.internal.analysis.cause;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How each segment of one kind usually moves against the rest from one period to the next.
 *
 * <p>Steady growth is told from chance, or one growing segment would hide every fault. Medians keep an earlier
 * fault from doing the same.
 */
final class SegmentHistory {
    private static final int MIN_STEPS_FOR_DRIFT = 3;

    private final double[] drifts;
    private final double variance;

    SegmentHistory(Segmentation segments, List<CellChanges> steps, int[] cells) {
        List<SegmentRates> rates = steps.stream()
                .map(step -> new SegmentRates(segments, step, cells))
                .toList();
        this.drifts = new double[segments.count];
        double[] squaresByStep = new double[steps.size()];
        int[] segmentsByStep = new int[steps.size()];
        for (int i = 0; i < segments.count; i++) {
            int segment = i;
            int[] seen = IntStream.range(0, steps.size())
                    .filter(step -> rates.get(step).isComparable(segment))
                    .toArray();
            double[] contrasts = Arrays.stream(seen)
                    .mapToDouble(step -> rates.get(step).contrast(segment))
                    .toArray();
            drifts[i] = seen.length < MIN_STEPS_FOR_DRIFT ? 0 : median(contrasts);
            for (int k = 0; k < seen.length; k++) {
                squaresByStep[seen[k]] += Math.pow(contrasts[k] - drifts[i], 2);
                segmentsByStep[seen[k]]++;
            }
        }
        this.variance = median(IntStream.range(0, steps.size())
                .mapToDouble(step -> squaresByStep[step] / Math.max(1, segmentsByStep[step]))
                .toArray());
    }

    /** Returns the segment's usual {@link SegmentRates#contrast}. */
    double drift(int segment) {
        return drifts[segment];
    }

    /**
     * Returns the chance variance of a contrast, which is 0 if there is no history. It is that of all the segments, since
     * one that has often been at fault may well be at fault again.
     */
    double variance() {
        return variance;
    }

    private static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return sorted.length == 0 ? 0 : (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }
}
