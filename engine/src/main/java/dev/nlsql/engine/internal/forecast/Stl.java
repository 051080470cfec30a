package dev.nlsql.engine.internal.forecast;

import com.github.servicenow.ds.stats.stl.SeasonalTrendLoess;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes each season out of a history by STL, and puts it back into a forecast of the rest. Not thread-safe. */
final class Stl {
    /** In seasons: how many bear on each one's shape. */
    private static final int WIDTH = 7;

    private static final int MOST_SEASONS = 10;

    private final List<Integer> seasons;

    /** By the length of the history, which tells those of one series apart. */
    private final Map<Integer, Parts> known = new HashMap<>();

    private static final class Parts {
        final Map<Integer, double[]> seasonal = new TreeMap<>();
        final double[] rest;

        Parts(double[] rest) {
            this.rest = rest;
        }
    }

    Stl(List<Integer> seasons) {
        this.seasons = seasons;
    }

    Method.Forecaster around(Method.Forecaster plain) {
        return (history, horizon) -> {
            Parts parts = known.computeIfAbsent(history.length, any -> split(history));
            double[] forecast = plain.after(parts.rest, horizon);
            parts.seasonal.forEach((season, swings) -> {
                double[] again = Method.repeat(swings, season, horizon);
                Arrays.setAll(forecast, step -> forecast[step] + again[step]);
            });
            return forecast;
        };
    }

    private Parts split(double[] history) {
        int start = Math.max(0, history.length - Math.max(300, MOST_SEASONS * seasons.get(seasons.size() - 1)));
        Parts parts = new Parts(Arrays.copyOfRange(history, start, history.length));
        double[] rest = parts.rest;
        for (int season : seasons) {
            if (2 * season <= rest.length) {
                double[] swings = new SeasonalTrendLoess.Builder()
                        .setPeriodLength(season)
                        .setSeasonalWidth(WIDTH)
                        .setSeasonalDegree(0)
                        .setNonRobust()
                        .buildSmoother(rest.clone())
                        .decompose()
                        .getSeasonal();
                parts.seasonal.put(season, swings);
                Arrays.setAll(rest, i -> rest[i] - swings[i]);
            }
        }
        return parts;
    }
}
