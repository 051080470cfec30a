package dev.nlsql.engine.internal.analysis.series;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Arrays of numbers, with terms that count from 0. */
public final class Vectors {
    private Vectors() {}

    public static double[] of(int length, IntToDoubleFunction term) {
        double[] values = new double[length];
        Arrays.setAll(values, term);
        return values;
    }

    public static double sum(int length, IntToDoubleFunction term) {
        return IntStream.range(0, length).mapToDouble(term).sum();
    }

    public static double dot(double[] first, double[] second) {
        double sum = 0;
        for (int i = 0; i < first.length; i++) {
            sum += first[i] * second[i];
        }
        return sum;
    }

    public static double[] last(double[] values, int maxLength) {
        return Arrays.copyOfRange(values, Math.max(0, values.length - maxLength), values.length);
    }
}
