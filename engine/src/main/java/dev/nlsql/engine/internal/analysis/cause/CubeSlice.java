package dev.nlsql.engine.internal.analysis.cause;

import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.BitSet;
import java.util.List;

/**
 * One period of a cube, by cell.
 *
 * @param sizes a ratio's denominators, and otherwise the number of rows in each amount
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record CubeSlice(double[] amounts, double[] sizes) {
    static CubeSlice mean(List<CubeSlice> slices) {
        int cells = slices.get(0).amounts.length;
        return new CubeSlice(
                Vectors.of(
                        cells,
                        i -> slices.stream().mapToDouble(one -> one.amounts[i]).sum() / slices.size()),
                Vectors.of(
                        cells,
                        i -> slices.stream().mapToDouble(one -> one.sizes[i]).sum() / slices.size()));
    }

    double amount(BitSet cells) {
        return sum(amounts, cells);
    }

    double size(BitSet cells) {
        return sum(sizes, cells);
    }

    static double sum(double[] values, BitSet cells) {
        return cells.stream().mapToDouble(i -> values[i]).sum();
    }
}
