package dev.nlsql.engine.internal.analysis.cause;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;

/**
 * Finds the segments that stand out from the rest.
 *
 * <p>The search takes the segment whose own rate of change best accounts for the cells' changes. It then continues
 * among the remaining cells while what it finds is both large and beyond chance. A big segment that merely moved with
 * everything else gains nothing, and a narrow one loses to the wider one that contains it.
 */
final class SegmentSearch {
    /** A segment must account for this fraction of the whole change, or of the first segment's if that is larger. */
    static final double MIN_SHARE = 0.15;

    private static final int MAX_SEGMENTS = 8;

    /** A further segment that moved the same way must have this fraction of the first one's gain. */
    private static final double MIN_RELATIVE_GAIN = 0.1;

    /** Each further dimension must raise the gain by this factor, or noise would always narrow a cause. */
    private static final double DIMENSION_PENALTY = 1.03;

    /** A segment that moved against the rest counts from this fraction of their rate. Below that it merely stood still. */
    private static final double MIN_OPPOSING_RATE = 1 / 3.0;

    /** A gain must be this many times the chance variance of the finest segments, and of those of its own kind. */
    private static final double MIN_VARIANCES = 8;

    private static final double MIN_VARIANCES_OF_KIND = 6;

    /** The variance of a kind of totals is taken to be larger by this much over the number of steps that it rests on. */
    private static final double DOUBT_OF_FEW_STEPS = 4;

    /** If wide segments are this much calmer than the finest, rows merely move about within them. */
    private static final double MAX_CALMNESS = 10;

    /** A segment moves steadily if it usually moves this fraction of what it did. */
    private static final double MIN_STEADY_FRACTION = 0.4;

    private final List<Segmentation> segmentations;
    private final Segmentation finest;
    private final CellChanges step;
    private final List<CellChanges> history;
    private final int baselinePeriods;
    private final boolean isTotal;
    private final Map<Segmentation, SegmentHistory> histories = new HashMap<>();

    /**
     * A segment that the search found.
     *
     * @param cells the indexes of all its cells, including those that an earlier segment has
     * @param change leaves out the cells of earlier segments, so that the changes add up
     * @param gain the squared error saved by letting it change at another rate than the rest
     * @param isSteady whether it has been moving so in the earlier periods too
     */
    record Segment(List<Integer> dimensions, BitSet cells, double change, double gain, boolean isSteady) {}

    private record Candidate(Segment segment, double excess) {}

    SegmentSearch(List<Segmentation> segmentations, CellChanges step, List<CellChanges> history, Cube cube) {
        this.segmentations = segmentations;
        this.finest = Collections.max(segmentations, Comparator.comparingInt(one -> one.count));
        this.step = step;
        this.history = history;
        this.baselinePeriods = cube.baselinePeriods;
        this.isTotal = cube.additivity.isTotal();
    }

    /** Returns them with the one that stands out most first. */
    List<Segment> findAll() {
        BitSet unexplained = new BitSet();
        unexplained.set(0, step.changes().length);
        double whole = Math.abs(StatUtils.sum(step.changes()));
        List<Segment> found = new ArrayList<>();
        while (found.size() < MAX_SEGMENTS) {
            Candidate best = findBest(unexplained).orElse(null);
            if (best == null) {
                break;
            }
            Segment segment = best.segment();
            Segment first = found.isEmpty() ? segment : found.get(0);
            boolean isMinor =
                    segment.change() * first.change() > 0 && segment.gain() < MIN_RELATIVE_GAIN * first.gain();
            if (isMinor || Math.abs(best.excess()) < MIN_SHARE * Math.max(whole, Math.abs(first.change()))) {
                break;
            }
            found.add(segment);
            unexplained.andNot(segment.cells());
        }
        return found;
    }

    private Optional<Candidate> findBest(BitSet unexplained) {
        int[] cells = unexplained.stream().toArray();
        double best = 1e-12 * StatUtils.sum(step.weights());
        Supplier<Optional<Candidate>> found = Optional::empty;
        for (Segmentation segments : segmentations) {
            SegmentRates rates = new SegmentRates(segments, step, cells);
            double penalty = Math.pow(DIMENSION_PENALTY, segments.dimensions.size());
            for (int i = 0; i < segments.count; i++) {
                double gain = rates.isComparable(i) ? Math.pow(rates.contrast(i), 2) : 0;
                // Two halves have the same gain, and the one that moved further is then taken.
                boolean isFaster = Math.abs(rates.rate(i)) >= Math.abs(rates.restRate(i));
                double score = gain / penalty / (isFaster ? 1 : DIMENSION_PENALTY);
                if (score > best * (1 + 1e-9)
                        && (isFaster || rates.rate(i) / rates.restRate(i) <= -MIN_OPPOSING_RATE)
                        && gain >= largestByChance(segments, cells.length == step.changes().length)) {
                    best = score;
                    int number = i;
                    found = () -> Optional.of(toCandidate(segments, number, rates, unexplained));
                }
            }
        }
        return found.get();
    }

    /**
     * The largest of many segments' chance gains grows with the logarithm of their number. Chance in the finest segments
     * is the best known, but whole cities, say, also have good and bad weeks. Those cancel out in a ratio. In a
     * total they are the main doubt, so for the first cause it also counts how many could have had one, and how little history shows them.
     */
    private double largestByChance(Segmentation segments, boolean isFirst) {
        double choices = 2 * Math.log((double) segments.count * segmentations.size());
        double ofKind = historyOf(segments).variance();
        double ofFinest = Math.min(historyOf(finest).variance(), MAX_CALMNESS * ofKind);
        double timesOfKind = isTotal && isFirst
                ? (MIN_VARIANCES_OF_KIND + 2 * Math.log(segments.count))
                        * (1 + DOUBT_OF_FEW_STEPS / Math.max(1, history.size()))
                : MIN_VARIANCES_OF_KIND;
        double perStep = Math.max((MIN_VARIANCES + choices) * ofFinest, timesOfKind * ofKind);
        return perStep * (1 + 1.0 / baselinePeriods) / 2;
    }

    private Candidate toCandidate(Segmentation segments, int number, SegmentRates rates, BitSet unexplained) {
        BitSet cells = segments.members(number);
        BitSet own = (BitSet) cells.clone();
        own.and(unexplained);
        double contrast = rates.contrast(number);
        boolean isSteady = historyOf(segments).drift(number) / contrast > MIN_STEADY_FRACTION;
        return new Candidate(
                new Segment(
                        segments.dimensions, cells, CubeSlice.sum(step.changes(), own), contrast * contrast, isSteady),
                rates.excess(number));
    }

    private SegmentHistory historyOf(Segmentation segments) {
        return histories.computeIfAbsent(
                segments,
                any -> new SegmentHistory(
                        segments,
                        history,
                        IntStream.range(0, step.changes().length).toArray()));
    }
}
