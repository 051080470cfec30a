package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.analysis.cause.SegmentSearch.Segment;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Tells the two ways in which a ratio changes apart. A segment's own <i>rate</i> may move, or the <i>mix</i> may, when a
 * segment whose rate is unlike the others' becomes a larger or a smaller part of the denominator.
 */
final class MixAndRate {
    /** Below this fraction of a segment's change, the lesser of the two is not mentioned. */
    private static final double MIN_PART = 0.1;

    private MixAndRate() {}

    /** Where one segment's denominator moved on its own, the change of mix is laid to it, and not to all that it displaced. */
    static CellChanges changes(Cube cube, List<Segmentation> segmentations) {
        List<Segment> resized = new SegmentSearch(
                        segmentations,
                        CellChanges.between(cube.baseline.sizes(), cube.actual.sizes()),
                        cube.history((before, after) -> CellChanges.between(before.sizes(), after.sizes())),
                        cube)
                .findAll();
        BitSet rest = cube.allCells();
        resized.stream().limit(1).forEach(segment -> rest.andNot(segment.cells()));
        double growth = cube.actual.size(rest) / cube.baseline.size(rest);
        return Double.isFinite(growth)
                ? CellChanges.ofRatio(cube.baseline, cube.actual, growth)
                : cube.changes(cube.baseline, cube.actual);
    }

    static String describe(Cube cube, CellChanges step, BitSet segment, String condition) {
        double size = cube.actual.size(cube.allCells());
        double whole = CubeSlice.sum(step.changes(), segment) / size;
        double byRate = rateEffect(cube, segment) / size;
        double byMix = whole - byRate;
        String mix = "through the mix, as its part of the whole went from %d%% to %d%%"
                .formatted(
                        Causes.percent(cube.baseline.size(segment) / cube.baseline.size(cube.allCells())),
                        Causes.percent(cube.actual.size(segment) / size));
        String how = Math.abs(byMix) < MIN_PART * Math.abs(whole)
                ? Causes.round(whole) + " through its own rate"
                : Math.abs(byRate) < MIN_PART * Math.abs(whole)
                        ? Causes.round(whole) + " " + mix
                        : Causes.round(byRate) + " through its own rate, and by " + Causes.round(byMix) + " " + mix;
        return condition + " changed the overall value by " + how + ".";
    }

    /** Names the dimension, if any, in which the mix accounts for most of a change that no one segment does. */
    static Optional<String> describeSpread(Cube cube, List<Segmentation> segmentations, double change) {
        return segmentations.stream()
                .filter(segments -> segments.dimensions.size() == 1 && mixShare(cube, segments, change) > 0.5)
                .max(Comparator.comparingDouble(segments -> mixShare(cube, segments, change)))
                .map(segments -> "The mix of %s accounts for %d%% of the change, and the rates within it for the rest."
                        .formatted(
                                cube.dimensions.get(segments.dimensions.get(0)),
                                Causes.percent(mixShare(cube, segments, change))));
    }

    private static double mixShare(Cube cube, Segmentation segments, double change) {
        return 1
                - IntStream.range(0, segments.count)
                                .mapToDouble(segment -> rateEffect(cube, segments.members(segment)))
                                .sum()
                        / change;
    }

    /** It is in the numerator's units. A segment that is new or gone has no change of rate. */
    private static double rateEffect(Cube cube, BitSet segment) {
        double rateBefore = cube.baseline.amount(segment) / cube.baseline.size(segment);
        return Double.isFinite(rateBefore) ? cube.actual.amount(segment) - rateBefore * cube.actual.size(segment) : 0;
    }
}
