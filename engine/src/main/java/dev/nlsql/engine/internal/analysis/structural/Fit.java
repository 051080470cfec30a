package dev.nlsql.engine.internal.analysis.structural;

import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import org.hipparchus.linear.LUDecomposition;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;

/** One hypothesis with the sizes of its effects estimated. All its values are on the hypothesis's scale. */
final class Fit {
    /** A peak differs from one cycle to the next by about this share of its height, however quiet the rest is. */
    private static final double PEAK_VARIATION = 0.08;

    /** A date falls earlier in its week each year, so this share of a peak moves across its edges. */
    private static final double EDGE_VARIATION = 0.2;

    /** A step this near the end may yet turn out to be a run, so each of its periods is anomalous. */
    private static final int RECENT_STEP = 3;

    private final Hypothesis hypothesis;
    private final int periods;
    private final List<Effect> effects;
    private final List<IntToDoubleFunction> terms = new ArrayList<>();
    private final List<double[]> weightedTerms = new ArrayList<>();
    private final RealMatrix covariance;
    private final double[] sizes;
    private final double[] noise;

    record Estimate(double value, double deviation) {}

    Fit(Hypothesis hypothesis, List<Effect> effects) {
        this.hypothesis = hypothesis;
        this.effects = effects;
        double[] values = hypothesis.values();
        this.periods = values.length;
        effects.forEach(effect -> terms.add(i -> effect.contains(i) ? 1 : 0));
        terms.add(i -> 1);
        if (hypothesis.withSlope()) {
            terms.add(this::reach);
        }
        List<double[]> columns =
                terms.stream().map(term -> Vectors.of(periods, term)).toList();
        columns.forEach(column -> weightedTerms.add(hypothesis.precision().times(column)));
        double[][] products = columns.stream().map(this::weigh).toArray(double[][]::new);
        this.covariance = new LUDecomposition(MatrixUtils.createRealMatrix(products), 0)
                .getSolver()
                .getInverse();
        this.sizes = covariance.operate(weigh(values));
        this.noise = hypothesis.precision().times(Vectors.of(periods, i -> values[i] - sumOfTerms(i)));
    }

    /** Refits without the effects that only tell one cycle's peak from another's, so that the peak is their mean. */
    Fit withPeaksAveraged() {
        List<Effect> kept = effects.stream()
                .filter(effect ->
                        !effect.isTransient() || Math.abs(size(effect)) > 3 * peakDeviation((int) effect.start()))
                .toList();
        return kept.size() == effects.size() ? this : new Fit(hypothesis, kept);
    }

    List<Effect> effects() {
        return effects;
    }

    double size(Effect effect) {
        return sizes[effects.indexOf(effect)];
    }

    /** Returns how far a period lies off because of what does not recur. It is 0 for an ordinary period. */
    Estimate departure(int period) {
        double[] applies = select(effect -> effect.contains(period)
                && (effect.isTransient()
                        || (effect.kind() == Effect.Kind.STEP
                                && (effect.start() == period || effect.start() >= periods - RECENT_STEP))));
        return estimate(period, Vectors.dot(applies, sizes), Vectors.dot(applies, covariance.operate(applies)));
    }

    /** Returns a past period's value without its noise and its {@link #departure}. */
    double expected(int period) {
        return hypothesis.centre() + hypothesis.values()[period] - noise[period] - departure(period).value;
    }

    Estimate predict(int period) {
        Dynamics dynamics = hypothesis.precision().dynamics();
        double reach = reach(period);
        double[] related = Vectors.of(
                periods,
                i -> dynamics.trendCovariance(i, i, period, reach) + dynamics.stationaryCovariance(period - i));
        double[] accounted = weigh(related);
        double[] open = Vectors.of(terms.size(), i -> terms.get(i).applyAsDouble(period) - accounted[i]);
        double variance = dynamics.trendCovariance(period, reach, period, reach)
                + dynamics.stationaryCovariance(0)
                - Vectors.dot(related, hypothesis.precision().times(related))
                + Vectors.dot(open, covariance.operate(open));
        return estimate(
                period, hypothesis.centre() + sumOfTerms(period) + Vectors.dot(related, noise), Math.max(1, variance));
    }

    private Estimate estimate(int period, double value, double relativeVariance) {
        double deviation = Math.sqrt(relativeVariance * hypothesis.found().variance());
        return new Estimate(value, Math.hypot(deviation, peakDeviation(period)));
    }

    /** The trend levels off after the history if it is growth by a fixed share, and sooner if its slope wanders. */
    private double reach(int period) {
        double ahead = period - (periods - 1.0);
        boolean wanders = hypothesis.precision().dynamics().slope() > 0;
        double limit = wanders ? periods / 3.0 : periods;
        return ahead > 0 && (wanders || hypothesis.scale().logarithmic())
                ? periods - 1 - limit * Math.expm1(-ahead / limit)
                : period;
    }

    private double peakDeviation(int period) {
        double peak = peakAt(period);
        double cycle = hypothesis.precision().dynamics().cycle();
        double edge = Math.max(Math.abs(peak - peakAt(period - 1)), Math.abs(peak - peakAt(period + 1)));
        return Math.max(PEAK_VARIATION * Math.abs(peak), cycle == Math.rint(cycle) ? 0 : EDGE_VARIATION * edge);
    }

    private double peakAt(int period) {
        return Vectors.dot(select(effect -> effect.kind() == Effect.Kind.PEAK && effect.contains(period)), sizes);
    }

    private double[] select(Predicate<Effect> wanted) {
        return Vectors.of(sizes.length, i -> i < effects.size() && wanted.test(effects.get(i)) ? 1 : 0);
    }

    private double sumOfTerms(int period) {
        return Vectors.sum(sizes.length, i -> sizes[i] * terms.get(i).applyAsDouble(period));
    }

    private double[] weigh(double[] vector) {
        return Vectors.of(weightedTerms.size(), i -> Vectors.dot(weightedTerms.get(i), vector));
    }
}
