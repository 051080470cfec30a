package dev.nlsql.engine.internal.analysis.cause;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The segments of some dimensions, as a segment number for each cell. */
final class Segmentation {
    private static final int MAX_FIXED_DIMENSIONS = 3;

    final List<Integer> dimensions;
    final int count;
    private final int[] segmentOf;

    private Segmentation(List<Integer> dimensions, int cells, IntFunction<@Nullable Object> key) {
        Map<@Nullable Object, Integer> numbers = new HashMap<>();
        this.dimensions = dimensions;
        this.segmentOf = IntStream.range(0, cells)
                .map(cell -> numbers.computeIfAbsent(key.apply(cell), unseen -> numbers.size()))
                .toArray();
        this.count = numbers.size();
    }

    /** Lists those of one dimension, and then those of up to three that divide the cells further than their parts. */
    static List<Segmentation> listAll(Cube cube) {
        int cells = cube.cells.size();
        List<Segmentation> all = new ArrayList<>();
        IntStream.range(0, cube.dimensions.size())
                .forEach(i -> all.add(new Segmentation(
                        List.of(i), cells, cell -> cube.cells.get(cell).get(i))));
        for (int next = 0; next < all.size(); next++) {
            Segmentation wider = all.get(next);
            boolean divisible = wider.dimensions.size() < MAX_FIXED_DIMENSIONS && wider.count < cells;
            for (int i = Collections.max(wider.dimensions) + 1; divisible && i < cube.dimensions.size(); i++) {
                Segmentation single = all.get(i);
                Segmentation both = new Segmentation(
                        Stream.concat(wider.dimensions.stream(), Stream.of(i)).toList(),
                        cells,
                        cell -> (long) wider.segmentOf[cell] * single.count + single.segmentOf[cell]);
                if (both.count > Math.max(wider.count, single.count)) {
                    all.add(both);
                }
            }
        }
        return all;
    }

    /** Adds up a value of these cells for each segment. */
    double[] sums(double[] byCell, int[] cells) {
        double[] sums = new double[count];
        for (int cell : cells) {
            sums[segmentOf[cell]] += byCell[cell];
        }
        return sums;
    }

    int segmentOf(int cell) {
        return segmentOf[cell];
    }

    BitSet members(int segment) {
        return IntStream.range(0, segmentOf.length)
                .filter(i -> segmentOf[i] == segment)
                .collect(BitSet::new, BitSet::set, BitSet::or);
    }
}
