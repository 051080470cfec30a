package dev.nlsql.engine.internal.analysis.structural;

import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hipparchus.stat.StatUtils;

/**
 * One account of a series, and how likely it makes the values.
 *
 * @param values on the scale, less their {@code centre}, with 0 for a gap
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Hypothesis(
        Scale scale,
        double centre,
        double[] values,
        Design.Precision precision,
        boolean withSlope,
        EffectSearch.Result found,
        double logLikelihood) {

    /** The noise that a {@link #zigzag} alone can imply, as a share of the level. */
    private static final double MAX_ZIGZAG = 0.03;

    /** Tries every hypothesis on one scale. {@code rounding} is the least noise that the values can have. */
    static List<Hypothesis> tryAll(double[] raw, Design design, Scale scale, double rounding, boolean peaksOnly) {
        int[] observed = design.observed;
        double centre = Vectors.sum(observed.length, i -> scale.apply(observed[i], raw[observed[i]])) / observed.length;
        double[] values = Vectors.of(raw.length, i -> Double.isNaN(raw[i]) ? 0 : scale.apply(i, raw[i]) - centre);
        // Likelihoods on different scales can be compared once they are densities of the same values.
        double logDerivative = Arrays.stream(observed)
                .mapToDouble(i -> Math.log(scale.derivative(i, raw[i])))
                .average()
                .orElseThrow();
        double level = Vectors.sum(observed.length, i -> Math.abs(raw[observed[i]])) / observed.length;
        double unit = Math.exp(logDerivative);
        double minVariance =
                Math.pow(Math.max(rounding * unit, Math.min(MAX_ZIGZAG * level * unit, zigzag(values, design))), 2);
        List<Hypothesis> all = new ArrayList<>();
        for (Design.Precision precision : design.precisions) {
            for (boolean withSlope : List.of(false, true)) {
                EffectSearch.Result found =
                        new EffectSearch(design, precision, values, minVariance).run(withSlope, peaksOnly);
                double logLikelihood = found.logLikelihood() + (observed.length - 1) * logDerivative;
                all.add(new Hypothesis(scale, centre, values, precision, withSlope, found, logLikelihood));
            }
        }
        return all;
    }

    /**
     * Returns half the usual distance of a value from the mean of its neighbours, which the noise is taken to reach. With
     * few cycles, a season can fit most of the noise by chance, and what it leaves would pass for faults.
     */
    private static double zigzag(double[] values, Design design) {
        int[] at = design.observed;
        boolean fewCycles = design.cycle > 7 && design.periods < 4 * design.cycle;
        double[] distances =
                Vectors.of(at.length - 2, i -> Math.abs(values[at[i + 1]] - (values[at[i]] + values[at[i + 2]]) / 2));
        return fewCycles ? StatUtils.percentile(distances, 50) / 2 : 0;
    }
}
