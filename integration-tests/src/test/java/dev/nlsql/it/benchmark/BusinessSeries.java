package dev.nlsql.it.benchmark;

import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/**
 * A made-up business's totals by month or by week, summed from days, so that the calendar has its true effect on them.
 *
 * @param values the history, followed by {@link #horizon} periods of the future
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record BusinessSeries(List<LocalDate> periods, double[] values, int history, int season, Set<Integer> faults) {
    /** The last four shapes were held out: no constant was chosen with them in view. */
    enum Shape {
        FLAT,
        GROWTH,
        DECEMBER_PEAK,
        SUMMER_WAVE,
        WORKING_DAYS,
        WANDERING,
        QUARTER_ENDS,
        AUGUST_CLOSED,
        SATURATING,
        BLACK_FRIDAY,
        PERSISTENT_NOISE,
        SMALL_COUNTS,
        SCHOOL_TERMS,
        MONTHLY_BILLING,
        DECLINING,
        HEAVY_TAILS;

        boolean isHeldOut() {
            return compareTo(SCHOOL_TERMS) >= 0;
        }
    }

    /** Has 18 to 48 months, or 60 to 180 weeks, with noise of 2% to 8%. */
    static BusinessSeries generate(Shape shape, boolean monthly, Random random) {
        int history = monthly ? 18 + random.nextInt(31) : 60 + random.nextInt(121);
        LocalDate first = monthly
                ? LocalDate.of(2010, 1, 1).plusMonths(random.nextInt(84))
                : LocalDate.of(2010, 1, 4).plusWeeks(random.nextInt(364));
        List<LocalDate> periods = IntStream.rangeClosed(0, history + (monthly ? 12 : 13))
                .mapToObj(i -> monthly ? first.plusMonths(i) : first.plusWeeks(i))
                .toList();
        ToDoubleFunction<LocalDate> daily = daily(shape, first, random);
        double noise = 0.02 + 0.06 * random.nextDouble();
        double[] values = new double[periods.size() - 1];
        double drift = 0;
        for (int i = 0; i < values.length; i++) {
            double total = periods.get(i)
                    .datesUntil(periods.get(i + 1))
                    .mapToDouble(daily)
                    .sum();
            drift = switch (shape) {
                case WANDERING -> drift + noise / 2 * random.nextGaussian();
                case PERSISTENT_NOISE -> 0.7 * drift + noise * random.nextGaussian();
                case HEAVY_TAILS -> noise * random.nextGaussian() * random.nextGaussian();
                default -> 0;
            };
            values[i] = shape == Shape.SMALL_COUNTS
                    ? poisson(total * (monthly ? 0.5 : 2), random)
                    : 1000 * total * Math.exp(drift + noise * random.nextGaussian());
        }
        return new BusinessSeries(periods, values, history, monthly ? 12 : 52, Set.of());
    }

    private static ToDoubleFunction<LocalDate> daily(Shape shape, LocalDate first, Random random) {
        double strength = 0.5 + 1.5 * random.nextDouble();
        double growth = shape == Shape.GROWTH ? 0.3 * strength : shape == Shape.FLAT ? 0 : 0.1 * random.nextGaussian();
        double[] byYear = random.doubles(30, 0.9, 1.1).toArray();
        return day -> {
            double years = (day.toEpochDay() - first.toEpochDay()) / 365.25;
            double height = strength * byYear[day.getYear() - first.getYear()];
            int month = day.getMonthValue();
            int weekday = day.getDayOfWeek().getValue();
            double pattern = switch (shape) {
                case DECEMBER_PEAK -> month == 12 ? 1 + height : 1;
                case SUMMER_WAVE -> 1 + 0.2 * height * Math.cos((day.getDayOfYear() - 200) * 2 * Math.PI / 365);
                case WORKING_DAYS -> weekday <= 5 ? 1 : 0;
                case QUARTER_ENDS -> month % 3 == 0 && day.getDayOfMonth() > 20 ? 1 + height : 1;
                case AUGUST_CLOSED -> month == 8 ? 0.3 : month == 9 ? 1 + 0.2 * height : 1;
                case SATURATING -> 0.2 + 1 / (1 + Math.exp(-2 * strength * (years - 1)));
                case BLACK_FRIDAY ->
                    month == 11 && weekday == 5 && day.getDayOfMonth() >= 23 && day.getDayOfMonth() <= 29
                            ? 12 * height
                            : month == 12 && day.getDayOfMonth() < 24 ? 1.4 : 1;
                case SCHOOL_TERMS -> month == 7 || month == 8 ? 0.5 : month == 1 || month == 9 ? 1 + height / 2 : 1;
                case MONTHLY_BILLING -> day.getDayOfMonth() == 1 ? 5 * strength : 1;
                case DECLINING -> 0.1 + Math.exp(-0.5 * strength * years) * (month >= 11 ? 1 + 0.3 * height : 1);
                default -> weekday == 6 ? 1.5 : 1;
            };
            return pattern * Math.exp(growth * years);
        };
    }

    private static int poisson(double mean, Random random) {
        int count = 0;
        for (double waited = random.nextExponential(); waited < mean; waited += random.nextExponential()) {
            count++;
        }
        return count;
    }

    /** Lowers one or two periods by 30% to 70%, or raises them as much in proportion. A third hit the last period. */
    BusinessSeries withFaults(Random random) {
        Set<Integer> planted = new TreeSet<>();
        planted.add(random.nextInt(3) == 0 ? history - 1 : random.nextInt(history));
        if (random.nextBoolean()) {
            planted.add(random.nextInt(history));
        }
        double[] changed = values.clone();
        for (int period : planted) {
            changed[period] *= Math.pow(0.3 + 0.4 * random.nextDouble(), random.nextInt(3) == 0 ? -1 : 1);
            changed[period] = Math.rint(changed[period]);
        }
        return new BusinessSeries(periods, changed, history, season, planted);
    }

    int horizon() {
        return values.length - history;
    }

    Grid toGrid() {
        List<List<Object>> rows = new ArrayList<>();
        IntStream.range(0, history).forEach(i -> rows.add(List.of(periods.get(i), values[i])));
        return new Grid(List.of("period", "revenue"), rows);
    }
}
