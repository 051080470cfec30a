package dev.nlsql.engine.internal.forecast;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A way to forecast.
 *
 * @param fewest the shortest history that it can use
 */
record Method(String name, int fewest, Forecaster forecaster) {
    /** Gives so many values to follow a history, which it leaves as it is. */
    interface Forecaster {
        double[] after(double[] history, int horizon);
    }

    /** Those that suit these seasons. With {@code logs}, the seasonal ones take swings to grow with the level. */
    static List<Method> suiting(List<Integer> seasons, boolean logs) {
        List<Method> methods = new ArrayList<>();
        methods.add(new Method("exponential smoothing", 2, Smoothing::damped));
        methods.add(new Method("linear trend", 3, Smoothing::trending));
        methods.add(new Method("Theta", 3, Smoothing::theta));
        if (seasons.isEmpty()) {
            methods.add(new Method("naive", 1, (history, horizon) -> repeat(history, 1, horizon)));
            return methods;
        }
        for (int season : seasons) {
            methods.add(new Method("seasonal naive", season, (history, horizon) -> repeat(history, season, horizon)));
        }
        int shortest = seasons.get(0);
        Stl stl = new Stl(seasons);
        Stream.of(
                        new Method("STL with smoothing", 2 * shortest, stl.around(Smoothing::damped)),
                        new Method("STL with Theta", 2 * shortest, stl.around(Smoothing::theta)),
                        new Method("seasonal autoregression", 3 * shortest + 20, new Autoregression(seasons)::after))
                .map(method -> logs ? method.onLogs() : method)
                .forEach(methods::add);
        methods.add(new Method(
                "seasonal naive with drift", shortest + 1, (history, horizon) -> drift(history, shortest, horizon)));
        return methods;
    }

    private Method onLogs() {
        return new Method(
                name,
                fewest,
                (history, horizon) -> Arrays.stream(forecaster.after(
                                Arrays.stream(history).map(Math::log).toArray(), horizon))
                        .map(Math::exp)
                        .toArray());
    }

    /** The last season, again and again. */
    static double[] repeat(double[] history, int season, int horizon) {
        return IntStream.range(0, horizon)
                .mapToDouble(step -> history[history.length - season + step % season])
                .toArray();
    }

    private static double[] drift(double[] history, int season, int horizon) {
        int pairs = Math.min(history.length - season, 3 * season);
        double growth = IntStream.range(history.length - pairs, history.length)
                        .mapToDouble(i -> history[i] - history[i - season])
                        .sum()
                / pairs;
        double[] forecast = repeat(history, season, horizon);
        Arrays.setAll(forecast, step -> forecast[step] + growth * (1 + Math.floorDiv(step, season)));
        return forecast;
    }
}
