package dev.nlsql.engine.internal.analysis.structural;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Periods that may lie above or below the rest of a series by one amount.
 *
 * @param start has a fraction where a cycle is no whole number of periods, as a year is of weeks
 * @param cycle how often it recurs, or 0
 */
record Effect(Kind kind, double start, int length, double cycle) {
    private static final int[] LENGTHS = {1, 2, 3, 4, 6, 8};
    private static final int FOREVER = 1_000_000;

    enum Kind {
        /** A sharp season, which recurs in every cycle. */
        PEAK(4),
        SINGLE(5),
        RUN(7),
        /** A new level, which lasts. */
        STEP(6.5);

        /** The logarithm of the odds against any one effect of this kind. */
        final double penalty;

        Kind(double penalty) {
            this.penalty = penalty;
        }
    }

    /** Lists the effects that these periods could show. Of those with the same periods, the first is kept. */
    static List<Effect> candidates(int[] observed, double cycle) {
        int periods = observed[observed.length - 1] + 1;
        List<Effect> all = new ArrayList<>();
        for (int start = 0; start < periods; start++) {
            for (int length : LENGTHS) {
                if (length == 1 || (4 * length <= periods && start > 0 && start + length < periods)) {
                    all.add(new Effect(length == 1 ? Kind.SINGLE : Kind.RUN, start, length, 0));
                }
            }
            if (start >= 2 && start <= periods - 2) {
                all.add(new Effect(Kind.STEP, start, FOREVER, 0));
            }
        }
        // A year's peaks may also come with each quarter or month.
        DoubleStream.of(cycle, cycle / 4, cycle / 12)
                .filter(part -> part < periods && (part == cycle || (cycle >= 12 && part >= 3)))
                .forEach(part -> all.addAll(peaks(observed, part)));
        Map<List<Integer>, Effect> distinct = new LinkedHashMap<>();
        all.forEach(effect -> distinct.putIfAbsent(Ints.asList(effect.bounds(periods)), effect));
        return List.copyOf(distinct.values());
    }

    /** A peak has to be seen in two cycles. */
    private static List<Effect> peaks(int[] observed, double cycle) {
        List<Effect> peaks = new ArrayList<>();
        int offsets = cycle == Math.rint(cycle) ? 1 : 7;
        for (int length : LENGTHS) {
            for (int i = 0; i < cycle * offsets && (length == 1 || 4 * length <= cycle); i++) {
                Effect peak = new Effect(Kind.PEAK, (double) i / offsets, length, cycle);
                int[] seen = Arrays.stream(observed).filter(peak::contains).toArray();
                if (seen.length > 0 && seen[seen.length - 1] - seen[0] >= length) {
                    peaks.add(peak);
                }
            }
        }
        return peaks;
    }

    boolean contains(int period) {
        double first = cycle == 0 ? start : start + cycle * Math.floor((period + 1 - 1e-9 - start) / cycle);
        return period >= Math.floor(first) && period < Math.floor(first) + length;
    }

    /** Returns the start and the end, which is excluded, of each stretch that it covers. */
    int[] bounds(int periods) {
        return IntStream.rangeClosed(0, periods)
                .filter(i -> (i < periods && contains(i)) != (i > 0 && contains(i - 1)))
                .toArray();
    }

    boolean isTransient() {
        return kind == Kind.SINGLE || kind == Kind.RUN;
    }
}
