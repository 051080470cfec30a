package dev.nlsql.engine.internal.anomaly;

import java.util.Arrays;
import org.hipparchus.distribution.continuous.NormalDistribution;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.ResizableDoubleArray;

/** How large some errors usually are, as the standard deviation of the bell curve that would cover them. */
final class Spread {
    private static final NormalDistribution NORMAL = new NormalDistribution();

    private final ResizableDoubleArray sizes = new ResizableDoubleArray();
    private int counted;
    private double middling;
    private double usual;
    private double typical;

    void add(double error) {
        if (!Double.isNaN(error)) {
            sizes.addElement(Math.abs(error));
        }
    }

    int count() {
        return sizes.getNumElements();
    }

    /** By the middle of the errors alone. */
    double middling() {
        update();
        return middling;
    }

    /** By the middle of the errors or by their tail, whichever is wider, so that a series' habits are not news. */
    double usual() {
        update();
        return usual;
    }

    /** The mean size without the largest twentieth, by which expectations are compared. */
    double typical() {
        update();
        return typical;
    }

    /** Sorting after every error would take quadratic time, and a hundredth more changes little. */
    private void update() {
        int count = count();
        if (count - counted > counted / 100) {
            counted = count;
            double[] sorted = sizes.getElements();
            Arrays.sort(sorted);
            int rare = Math.max(Math.min(8, count / 3), count / 300);
            middling = deviation(sorted, count / 2);
            usual = Math.max(middling, deviation(sorted, rare));
            typical = StatUtils.mean(sorted, 0, count - Math.max(count / 20, Math.min(2, count / 4)));
        }
    }

    /** Going by the error that so many exceed. */
    private static double deviation(double[] sorted, int larger) {
        return sorted[sorted.length - 1 - larger]
                / NORMAL.inverseCumulativeProbability(1 - (larger + 0.5) / (2.0 * sorted.length));
    }
}
