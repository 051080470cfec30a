package dev.nlsql.engine.internal.analysis.structural;

import dev.nlsql.engine.internal.analysis.series.Cadence;
import dev.nlsql.engine.internal.analysis.series.Vectors;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.hipparchus.stat.StatUtils;

/**
 * One hypothesis of the units in which a series' parts add up: as it is or in logarithms, and for each period, day or
 * working day. A total of daily rows is a tenth lower in February for no other reason than that it is short.
 *
 * @param offset keeps a zero from having no logarithm
 */
record Scale(boolean logarithmic, double offset, Exposure exposure, IntToDoubleFunction size) {
    enum Exposure {
        PERIOD,
        DAYS,
        WORKING_DAYS
    }

    static List<Scale> candidates(double[] known, Cadence cadence, int periods, boolean allowsLogarithms) {
        List<Scale> all = new ArrayList<>();
        double median = StatUtils.percentile(known, 50);
        double lowest = StatUtils.min(known);
        for (Exposure exposure : cadence.isInMonths() ? List.of(Exposure.values()) : List.of(Exposure.PERIOD)) {
            IntToDoubleFunction days =
                    i -> exposure == Exposure.PERIOD ? 1 : cadence.countDays(i, exposure == Exposure.WORKING_DAYS);
            double[] history = Vectors.of(periods, days);
            IntToDoubleFunction size = i -> (i < periods ? history[i] : days.applyAsDouble(i)) / history[0];
            all.add(new Scale(false, 0, exposure, size));
            if (allowsLogarithms && lowest >= 0 && median > 0) {
                all.add(new Scale(true, lowest > median / 100 ? 0 : median / 20, exposure, size));
            }
        }
        return all;
    }

    double apply(int period, double value) {
        double rate = value / size.applyAsDouble(period);
        return logarithmic ? Math.log(rate + offset) : rate;
    }

    double invert(int period, double scaled) {
        return (logarithmic ? Math.exp(Math.min(scaled, 300)) - offset : scaled) * size.applyAsDouble(period);
    }

    /** Returns how far the scaled value moves when the value moves by 1. */
    double derivative(int period, double value) {
        return 1 / (logarithmic ? value + offset * size.applyAsDouble(period) : size.applyAsDouble(period));
    }
}
