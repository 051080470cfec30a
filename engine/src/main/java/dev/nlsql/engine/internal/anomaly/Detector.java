package dev.nlsql.engine.internal.anomaly;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.hipparchus.stat.descriptive.StreamingStatistics;

/**
 * Takes a series a value at a time, and judges any of them by all that it has taken so far.
 *
 * <p>Each {@link Expectation} looks only backwards, and the one with the smallest errors is used. A score is the error
 * in standard deviations. So the latest value has the same score whether the series arrives at once or bit by bit.
 */
public final class Detector {
    /** The score from which a value is an anomaly. */
    public static final double THRESHOLD = 5;

    static final double HIGHEST_SCORE = 1_000;
    private static final int FEWEST_ERRORS = 4;

    /** How many of the latest errors show whether the series is in a restless spell. */
    private static final int SPELL = 40;

    /** By what part of the range so far a value must leave it. */
    private static final double RECORD = 0.05;

    private final double[] values;
    private final List<Track> tracks;
    private final StreamingStatistics seen = new StreamingStatistics();
    /** Values well outside the range of all before them, which no habit of the series excuses. */
    private final BitSet unprecedented = new BitSet();

    private boolean whole = true;
    private int taken;

    /** {@code score} is not negative. */
    public record Verdict(int index, double actual, double expected, double score) {}

    private static final class Track {
        final Expectation expectation;
        final double[] expected;
        final Spread errors = new Spread();

        Track(Expectation expectation, int length) {
            this.expectation = expectation;
            this.expected = new double[length];
        }
    }

    /** No value is looked at before it is {@link #take}n. */
    public Detector(double[] values, List<Integer> cycles) {
        this.values = values;
        this.tracks = Expectation.suiting(cycles).stream()
                .map(expectation -> new Track(expectation, values.length))
                .toList();
    }

    public void take() {
        double value = values[taken];
        for (Track track : tracks) {
            track.expected[taken] = track.expectation.at(values, taken);
            track.errors.add(value - track.expected[taken]);
        }
        if (!Double.isNaN(value)) {
            double margin = RECORD * (seen.getMax() - seen.getMin());
            unprecedented.set(
                    taken, taken >= SPELL && (value > seen.getMax() + margin || value < seen.getMin() - margin));
            seen.addValue(value);
            whole &= value == Math.rint(value);
        }
        taken++;
    }

    /** Empty for a gap, and for a value with too little before it. */
    public Optional<Verdict> judge(int index) {
        return tracks.stream()
                .filter(track -> track.errors.count() >= FEWEST_ERRORS)
                .min(Comparator.comparingDouble(track -> track.errors.typical() * doubt(track.errors)))
                .filter(track -> !Double.isNaN(values[index] - track.expected[index]))
                .map(track -> {
                    double spread = unprecedented.get(index) ? track.errors.middling() : track.errors.usual();
                    double usual = Math.max(spread * doubt(track.errors), Math.max(lately(track, index), grain()));
                    double score = Math.abs(values[index] - track.expected[index]) / usual;
                    return new Verdict(index, values[index], track.expected[index], Math.min(score, HIGHEST_SCORE));
                });
    }

    /** A spread that rests on few errors may well be too small. */
    private static double doubt(Spread errors) {
        return 1 + 2.0 / errors.count();
    }

    private double lately(Track track, int index) {
        Spread spell = new Spread();
        for (int i = Math.max(0, index - SPELL); i < index; i++) {
            spell.add(values[i] - track.expected[i]);
        }
        return spell.count() < SPELL / 2 ? 0 : 1.3 * spell.typical();
    }

    /** The smallest difference that means anything, so that rounding in a flat or perfect series is no anomaly. */
    private double grain() {
        double rounding = 1e-3 * seen.getStandardDeviation() + 1e-9 * Math.abs(seen.getMean()) + Double.MIN_NORMAL;
        return Math.max(rounding, whole ? 0.5 : 0);
    }
}
