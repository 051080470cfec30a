package dev.nlsql.engine.internal.analysis.structural;

import dev.nlsql.engine.internal.analysis.series.TimeSeries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.distribution.continuous.TDistribution;
import org.hipparchus.stat.StatUtils;

/**
 * Accounts for a short series as a trend, a season, the calendar, a few effects, and noise.
 *
 * <p>Two or three years of months are too few to hold any back for a test, or to judge each by those before it. So the
 * whole series is fitted at once, as a Gaussian process, under each of a few hundred hypotheses, and the likeliest are
 * averaged. A December that stands out twice is then likelier one peak than two faults.
 */
public final class StructuralModel {
    /** The work grows with the cube of the length, and from four years of weeks on, a backtest has enough to go by. */
    private static final int MAX_PERIODS = 210;

    /** Days and hours soon show many cycles. */
    private static final int MAX_BRIEF_PERIODS = 60;

    private static final int MAX_AVERAGED = 20;
    private static final double MIN_WEIGHT = 0.01;

    /** The hypotheses are chosen on the same values that measure their noise, so that noise is too small. */
    private static final double INTERVAL_INFLATION = 1.05;

    private final double[] values;
    private final double cycle;
    private final double rounding;
    private final List<Account> accounts = new ArrayList<>();

    /** The weights add up to 1. {@code quantile} is the number of standard deviations that bound a 95% interval. */
    private record Account(Hypothesis hypothesis, Fit fit, double weight, double quantile) {
        double unscale(int period, double scaled) {
            return hypothesis.scale().invert(period, scaled);
        }
    }

    /** {@code score} is the distance from {@code expected} in standard deviations, or 0 for an ordinary period. */
    public record Judgement(double expected, double score) {}

    /** A value with its 95% interval. */
    public record Prediction(double value, double low, double high) {}

    public static boolean suits(TimeSeries series) {
        boolean weeksOrLonger =
                series.cadence().meanSeconds() >= Duration.ofDays(7).toSeconds();
        return series.length() <= (weeksOrLonger ? MAX_PERIODS : MAX_BRIEF_PERIODS);
    }

    /** The series must not be constant. In an intermittent one, no period counts as a fault. */
    public StructuralModel(TimeSeries series) {
        this.values = series.values();
        this.cycle = series.shortestCycle();
        double[] known = Arrays.stream(values).filter(Double::isFinite).toArray();
        boolean whole = Arrays.stream(known).allMatch(value -> value == Math.rint(value));
        double range = StatUtils.max(known) - StatUtils.min(known);
        this.rounding = Math.max(whole ? 0.3 : 0, 1e-5 * range);
        Design design = Design.of(values, cycle);
        boolean intermittent = series.isIntermittent();
        List<Hypothesis> likeliest = Scale.candidates(known, series.cadence(), values.length, !intermittent).stream()
                .flatMap(scale -> Hypothesis.tryAll(values, design, scale, rounding, intermittent).stream())
                .sorted(Comparator.comparingDouble(hypothesis -> -hypothesis.logLikelihood()))
                .limit(MAX_AVERAGED)
                .toList();
        double[] weights = likeliest.stream()
                .mapToDouble(
                        any -> Math.exp(any.logLikelihood() - likeliest.get(0).logLikelihood()))
                .filter(weight -> weight >= MIN_WEIGHT)
                .toArray();
        for (int i = 0; i < weights.length; i++) {
            Hypothesis hypothesis = likeliest.get(i);
            Fit fit = new Fit(hypothesis, hypothesis.found().effects()).withPeaksAveraged();
            double quantile =
                    new TDistribution(hypothesis.found().degreesOfFreedom()).inverseCumulativeProbability(0.975);
            accounts.add(new Account(hypothesis, fit, weights[i] / StatUtils.sum(weights), quantile));
        }
    }

    /** Hypotheses that find the period ordinary lower its score, and leave its expected value alone. */
    public Judgement judge(int period) {
        double doubting = share(account -> account.fit.departure(period).value() != 0);
        if (doubting < 0.5 || Double.isNaN(values[period])) {
            return new Judgement(values[period], 0);
        }
        double expected = mean(account -> account.fit.departure(period).value() == 0
                        ? 0
                        : account.unscale(period, account.fit.expected(period)))
                / doubting;
        double score = mean(account -> {
            Fit.Estimate departure = account.fit.departure(period);
            return departure.value() == 0 ? 0 : Math.abs(departure.value()) / departure.deviation();
        });
        return new Judgement(expected, Math.min(score, Math.abs(values[period] - expected) / (2 * rounding)));
    }

    /** Whether a period is a fault that the forecast leaves out. A step to a new level is not. */
    public boolean isSetAside(int period) {
        return !Double.isNaN(values[period])
                && share(account -> account.fit.effects().stream()
                                .anyMatch(effect -> effect.isTransient() && effect.contains(period)))
                        >= 0.5;
    }

    /** The interval also takes in how far the hypotheses disagree. */
    public Prediction predict(int period) {
        List<Prediction> all =
                accounts.stream().map(account -> predict(account, period)).toList();
        double value = interquartileMean(all);
        double below = 0;
        double above = 0;
        for (int i = 0; i < all.size(); i++) {
            Prediction one = all.get(i);
            double disagreement = 4 * Math.pow(one.value - value, 2);
            below += accounts.get(i).weight * (Math.pow(one.value - one.low, 2) + disagreement);
            above += accounts.get(i).weight * (Math.pow(one.high - one.value, 2) + disagreement);
        }
        return new Prediction(value, value - Math.sqrt(below), value + Math.sqrt(above));
    }

    /** One hypothesis that takes a late spike for the start of a boom would swamp a plain mean. */
    private double interquartileMean(List<Prediction> all) {
        List<Integer> order = IntStream.range(0, all.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> all.get(i).value))
                .toList();
        double below = 0;
        double sum = 0;
        for (int i : order) {
            double upTo = below + accounts.get(i).weight;
            sum += all.get(i).value * Math.max(0, Math.min(upTo, 0.75) - Math.max(below, 0.25));
            below = upTo;
        }
        return 2 * sum;
    }

    private static Prediction predict(Account account, int period) {
        Fit.Estimate estimate = account.fit.predict(period);
        double width = INTERVAL_INFLATION * account.quantile * estimate.deviation();
        return new Prediction(
                account.unscale(period, estimate.value()),
                account.unscale(period, estimate.value() - width),
                account.unscale(period, estimate.value() + width));
    }

    public String describe() {
        boolean seasonal =
                share(account -> account.hypothesis.precision().dynamics().hasSeason()
                                || account.fit.effects().stream().anyMatch(effect -> effect.kind() == Effect.Kind.PEAK))
                        >= 0.5;
        boolean byDays = share(account -> account.hypothesis.scale().exposure() != Scale.Exposure.PERIOD) >= 0.8;
        return "structural model"
                + (byDays ? "; adjusted for the days in each period" : "")
                + (seasonal ? "; season of " + Math.round(cycle) + " periods" : "");
    }

    private double mean(ToDoubleFunction<Account> value) {
        return accounts.stream()
                .mapToDouble(account -> account.weight * value.applyAsDouble(account))
                .sum();
    }

    private double share(Predicate<Account> holds) {
        return mean(account -> holds.test(account) ? 1 : 0);
    }
}
