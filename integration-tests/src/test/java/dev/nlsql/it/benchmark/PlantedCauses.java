package dev.nlsql.it.benchmark;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A short history of orders and revenue by city, category and channel, by month or by week, with causes planted in its
 * last period. All have a season, growth that differs by city, and noise in cells, cities and categories. One in four
 * also has an earlier fault.
 *
 * @param rows the period, city, category, channel, orders and revenue
 * @param causes as {@code FOR CAUSES} writes them
 * @param harmless a cause that is true too, and need not be named
 */
record PlantedCauses(List<List<Object>> rows, Set<String> causes, Set<String> harmless) {
    enum Kind {
        NONE,
        ONE_CITY,
        CITY_AND_CATEGORY,
        TWO_CITIES,
        ONE_UP_ONE_DOWN,
        BESIDE_STEADY_GROWTH,
        AVERAGE_NONE,
        AVERAGE_RATE,
        AVERAGE_MIX;

        boolean isAverage() {
            return name().startsWith("AVERAGE");
        }
    }

    static PlantedCauses generate(Kind kind, long seed) {
        Random random = new Random(new Random(seed).nextLong() + kind.name().hashCode());
        boolean weekly = random.nextBoolean();
        int periods = weekly ? 8 + random.nextInt(19) : 6 + random.nextInt(19);
        double[] cities = shares(3 + random.nextInt(6), random);
        double[] categories = shares(2 + random.nextInt(4), random);
        double[] growth = random.doubles(cities.length, 0.995, 1.01).toArray();
        double[] prices = random.doubles(categories.length, 20, 40).toArray();
        double volume = 2_000 * Math.pow(20, random.nextDouble());
        double season = random.nextDouble(0.25);
        double noise = random.nextDouble(0.01, 0.04);
        double fall = random.nextDouble(0.3, 0.6);
        int earlierFault = random.nextInt(4) == 0 ? 1 + random.nextInt(periods - 4) : -1;
        int faultCity = random.nextInt(cities.length);
        if (kind == Kind.BESIDE_STEADY_GROWTH) {
            growth[1] = random.nextDouble(1.08, 1.2);
        }
        prices[0] *= kind == Kind.AVERAGE_MIX ? 3 : 1;
        List<List<Object>> rows = new ArrayList<>();
        for (int period = 0; period < periods; period++) {
            int back = periods - 1 - period;
            LocalDate start = weekly
                    ? LocalDate.of(2024, 7, 1).minusWeeks(back)
                    : LocalDate.of(2024, 7, 1).minusMonths(back);
            double level = volume * (1 + season * Math.sin(2 * Math.PI * (period + seed) / (weekly ? 52 : 12)));
            double[] cityNoise = factors(cities.length, noise, random);
            double[] categoryNoise = factors(categories.length, noise, random);
            for (int cell = 0; cell < cities.length * categories.length * 2; cell++) {
                int city = cell / 2 / categories.length;
                int category = cell / 2 % categories.length;
                double mean = level * cities[city] * categories[category] / 2 * Math.pow(growth[city], -back);
                mean *= cityNoise[city]
                        * categoryNoise[category]
                        * (period == earlierFault && city == faultCity ? 0.5 : 1);
                mean *= back == 0 ? effectOnOrders(kind, city, category, fall) : 1;
                long orders = Math.max(1, Math.round(mean + Math.sqrt(mean) * random.nextGaussian()));
                double price = prices[category] * (1 + 0.5 * random.nextGaussian() / Math.sqrt((double) orders));
                price *= back == 0 && kind == Kind.AVERAGE_RATE && city == 0 ? 0.25 + fall : 1;
                rows.add(List.of(
                        start, "c" + city, "k" + category, cell % 2 == 0 ? "shop" : "web", orders, orders * price));
            }
        }
        return new PlantedCauses(
                rows, causes(kind), kind == Kind.BESIDE_STEADY_GROWTH ? Set.of("city = 'c1'") : Set.of());
    }

    private static double effectOnOrders(Kind kind, int city, int category, double fall) {
        return switch (kind) {
            case ONE_CITY, BESIDE_STEADY_GROWTH -> city == 0 ? fall : 1;
            case CITY_AND_CATEGORY -> city == 0 && category == 0 ? fall / 2 : 1;
            case TWO_CITIES -> city < 2 ? fall : 1;
            case ONE_UP_ONE_DOWN -> city == 0 ? fall : city == 1 ? 2 - fall : 1;
            case AVERAGE_MIX -> category == 0 ? fall : 1;
            default -> 1;
        };
    }

    private static Set<String> causes(Kind kind) {
        return switch (kind) {
            case NONE, AVERAGE_NONE -> Set.of();
            case ONE_CITY, BESIDE_STEADY_GROWTH, AVERAGE_RATE -> Set.of("city = 'c0'");
            case CITY_AND_CATEGORY -> Set.of("city = 'c0' AND category = 'k0'");
            case TWO_CITIES, ONE_UP_ONE_DOWN -> Set.of("city = 'c0'", "city = 'c1'");
            case AVERAGE_MIX -> Set.of("category = 'k0'");
        };
    }

    /** The largest is at most four times the smallest. */
    private static double[] shares(int count, Random random) {
        double[] sizes = random.doubles(count, 1, 4).toArray();
        double sum = Arrays.stream(sizes).sum();
        return Arrays.stream(sizes).map(size -> size / sum).toArray();
    }

    private static double[] factors(int count, double noise, Random random) {
        return IntStream.range(0, count)
                .mapToDouble(any -> 1 + noise * random.nextGaussian())
                .toArray();
    }
}
