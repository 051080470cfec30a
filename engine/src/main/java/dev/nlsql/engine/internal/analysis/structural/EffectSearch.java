package dev.nlsql.engine.internal.analysis.structural;

import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Adds effects to one hypothesis, always the one that explains most of what is left, and keeps as many as make the
 * series likeliest. It goes on for a while after they cease to pay, since several faults hide one another.
 *
 * <p>This is generalised least squares by Gram-Schmidt: each term is made orthogonal to the earlier ones.
 */
final class EffectSearch {
    private static final int MAX_EFFECTS = 12;

    /** The search ends once the log likelihood is this far below its best. */
    private static final double MAX_SETBACK = 7;

    private static final double SLOPE_PENALTY = 0.5;

    private final Design design;
    private final Design.Precision precision;
    private final double[] values;
    private final double minVariance;
    private final List<double[]> basis = new ArrayList<>();
    private final List<Double> explained = new ArrayList<>();
    private final double[] information;
    private final double[] evidence;
    private double squares;
    private double penalty;

    /** {@code variance} is that of the noise. */
    record Result(List<Effect> effects, double logLikelihood, double variance, int degreesOfFreedom) {}

    /** The values are scaled and centred, with 0 for a gap. */
    EffectSearch(Design design, Design.Precision precision, double[] values, double minVariance) {
        this.design = design;
        this.precision = precision;
        this.values = values;
        this.minVariance = minVariance;
        double[] weighted = precision.times(values);
        this.information = precision.information().clone();
        this.evidence = design.sumByEffect(weighted);
        this.squares = Vectors.dot(values, weighted);
    }

    Result run(boolean withSlope, boolean peaksOnly) {
        double levelInformation = add(Vectors.of(design.periods, i -> 1));
        explained.clear();
        penalty = (precision.logDeterminant() + Math.log(levelInformation)) / 2
                + precision.dynamics().penalty(design.periods);
        if (withSlope) {
            add(Vectors.of(design.periods, i -> i));
            penalty += SLOPE_PENALTY;
        }
        List<Effect> effects = new ArrayList<>();
        Result best = result(effects);
        while (effects.size() < Math.min(MAX_EFFECTS, design.observed.length / 4)) {
            Effect next = findNext(peaksOnly);
            if (next == null) {
                break;
            }
            add(Vectors.of(design.periods, i -> next.contains(i) ? 1 : 0));
            effects.add(next);
            penalty += next.kind().penalty;
            Result latest = result(effects);
            if (latest.logLikelihood > best.logLikelihood) {
                best = latest;
            } else if (latest.logLikelihood < best.logLikelihood - MAX_SETBACK) {
                break;
            }
        }
        return best;
    }

    /** Returns the information about the term's size that the earlier terms leave. */
    private double add(double[] term) {
        double[] direction = precision.times(term);
        for (double[] earlier : basis) {
            double overlap = Vectors.dot(earlier, term);
            for (int i = 0; i < direction.length; i++) {
                direction[i] -= overlap * earlier[i];
            }
        }
        double length = Math.sqrt(Vectors.dot(direction, term));
        Arrays.setAll(direction, i -> direction[i] / length);
        double projection = Vectors.dot(direction, values);
        double[] overlaps = design.sumByEffect(direction);
        for (int i = 0; i < overlaps.length; i++) {
            information[i] -= overlaps[i] * overlaps[i];
            evidence[i] -= overlaps[i] * projection;
        }
        basis.add(direction);
        explained.add(projection * projection);
        squares -= projection * projection;
        return length * length;
    }

    /** A kind's penalty counts as a factor on the squares that an effect of it leaves. */
    private @Nullable Effect findNext(boolean peaksOnly) {
        Map<Effect.Kind, Double> factors = new EnumMap<>(Effect.Kind.class);
        for (Effect.Kind kind : Effect.Kind.values()) {
            factors.put(kind, Math.exp(2 * kind.penalty / freedom()));
        }
        Effect best = null;
        double lowest = Double.MAX_VALUE;
        for (int i = 0; i < information.length; i++) {
            Effect effect = design.effects.get(i);
            // An effect that the earlier ones add up to has no information left but rounding errors.
            if (information[i] > 1e-6 && (!peaksOnly || effect.kind() == Effect.Kind.PEAK)) {
                double left = Math.max(1e-9 * squares, squares - evidence[i] * evidence[i] / information[i]);
                double cost = left * factors.getOrDefault(effect.kind(), 1.0);
                if (cost < lowest * (1 - 1e-9)) {
                    lowest = cost;
                    best = effect;
                }
            }
        }
        return best;
    }

    private int freedom() {
        return design.observed.length - basis.size();
    }

    /** A term's size is taken to be of any magnitude, so it costs the logarithm of that size. */
    private Result result(List<Effect> effects) {
        double variance = Math.max(minVariance, squares / freedom());
        double deviance = freedom() * Math.log(variance) + Math.max(0, squares) / variance + explained.size();
        for (double gain : explained) {
            deviance += Math.log(gain + variance);
        }
        return new Result(List.copyOf(effects), -deviance / 2 - penalty, variance, freedom());
    }
}
