package dev.nlsql.engine.internal.analysis.structural;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import com.google.common.primitives.Ints;
import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.linear.Array2DRowRealMatrix;
import org.hipparchus.linear.CholeskyDecomposition;

/** All that a model needs which depends only on the periods that have a value, so the groups of a result share it. */
final class Design {
    private static final LoadingCache<Key, Design> RECENT =
            CacheBuilder.newBuilder().maximumSize(2).softValues().build(CacheLoader.from(Design::new));

    final int periods;
    final double cycle;
    final int[] observed;
    final List<Effect> effects;
    final List<Precision> precisions;
    private final int[][] bounds;

    private record Key(List<Integer> observed, double cycle) {}

    /**
     * The inverse of a hypothesis's covariance matrix, with zeros for the gaps.
     *
     * @param information for each effect, the inverse of the variance with which its size can be estimated
     */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Precision(Dynamics dynamics, double[][] matrix, double logDeterminant, double[] information) {
        double[] times(double[] vector) {
            double[] product = new double[vector.length];
            for (int i = 0; i < vector.length; i++) {
                for (int j = 0; vector[i] != 0 && j < vector.length; j++) {
                    product[j] += vector[i] * matrix[i][j];
                }
            }
            return product;
        }
    }

    /** The last value must not be a gap. */
    static Design of(double[] values, double cycle) {
        return RECENT.getUnchecked(new Key(
                IntStream.range(0, values.length)
                        .filter(i -> !Double.isNaN(values[i]))
                        .boxed()
                        .toList(),
                cycle));
    }

    private Design(Key key) {
        this.observed = Ints.toArray(key.observed);
        this.periods = observed[observed.length - 1] + 1;
        this.cycle = key.cycle;
        this.effects = Effect.candidates(observed, key.cycle);
        this.bounds = effects.stream().map(effect -> effect.bounds(periods)).toArray(int[][]::new);
        this.precisions = Dynamics.candidates(periods, key.cycle).stream()
                .map(this::invert)
                .toList();
    }

    private Precision invert(Dynamics dynamics) {
        double[] stationary = Vectors.of(periods, dynamics::stationaryCovariance);
        double[][] covariance = new double[observed.length][];
        Arrays.setAll(covariance, row -> {
            int i = observed[row];
            return Arrays.stream(observed)
                    .mapToDouble(j -> dynamics.trendCovariance(i, i, j, j) + stationary[Math.abs(i - j)])
                    .toArray();
        });
        CholeskyDecomposition factors = new CholeskyDecomposition(new Array2DRowRealMatrix(covariance, false));
        double[][] inverse = factors.getSolver().getInverse().getData();
        double[][] matrix = new double[periods][periods];
        for (int i = 0; i < observed.length; i++) {
            for (int j = 0; j < observed.length; j++) {
                matrix[observed[i]][observed[j]] = inverse[i][j];
            }
        }
        double logDeterminant =
                Vectors.sum(observed.length, i -> 2 * Math.log(factors.getLT().getEntry(i, i)));
        return new Precision(dynamics, matrix, logDeterminant, information(matrix));
    }

    private double[] information(double[][] matrix) {
        double[] information = new double[bounds.length];
        for (int row = 0; row < periods; row++) {
            double[] sums = sumByEffect(matrix[row]);
            for (int effect = 0; effect < sums.length; effect++) {
                information[effect] += effects.get(effect).contains(row) ? sums[effect] : 0;
            }
        }
        return information;
    }

    /** Returns, for each effect, the sum of a vector over its periods. */
    double[] sumByEffect(double[] vector) {
        double[] running = new double[periods + 1];
        for (int i = 0; i < periods; i++) {
            running[i + 1] = running[i] + vector[i];
        }
        double[] sums = new double[bounds.length];
        for (int effect = 0; effect < sums.length; effect++) {
            for (int i = 0; i < bounds[effect].length; i += 2) {
                sums[effect] += running[bounds[effect][i + 1]] - running[bounds[effect][i]];
            }
        }
        return sums;
    }
}
