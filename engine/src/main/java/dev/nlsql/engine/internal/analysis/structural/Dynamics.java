package dev.nlsql.engine.internal.analysis.structural;

import java.util.ArrayList;
import java.util.List;

/**
 * One hypothesis of how much a series' level and slope wander, and how strong its season is. Each is a variance, in
 * units of the noise's.
 */
record Dynamics(double level, double slope, Season season, double cycle) {
    private static final Season NO_SEASON = new Season(0, 0, 0);
    private static final List<Season> SEASONS = List.of(
            new Season(2, 0.2, 0),
            new Season(40, 0.3, 0),
            new Season(4, 4, 0),
            new Season(30, 10, 0.05),
            new Season(300, 100, 0));

    /** A wave, a part that differs from one period to the next, and the share of both that changes in a cycle. */
    record Season(double smooth, double rough, double change) {}

    static List<Dynamics> candidates(int periods, double cycle) {
        double[][] trends = {
            {0, 0}, {1.5 / periods, 0}, {0.4, 0}, {5, 0}, {0, 100 / Math.pow(periods, 3)}, {0.1, 0.05}, {1, 3}
        };
        List<Dynamics> all = new ArrayList<>();
        for (double[] trend : trends) {
            all.add(new Dynamics(trend[0], trend[1], NO_SEASON, cycle));
            if (cycle > 0 && periods >= cycle + 2) {
                SEASONS.forEach(season -> all.add(new Dynamics(trend[0], trend[1], season, cycle)));
            }
        }
        return all;
    }

    boolean hasSeason() {
        return !season.equals(NO_SEASON);
    }

    /** A slope that wanders is less common than a level that does, and far riskier to extend. The less of a second
     * cycle there is to confirm a season, the more easily noise passes for one.
     */
    double penalty(int periods) {
        return (slope > 0 ? 1.5 : 0) + (hasSeason() ? 1 + 3 * Math.max(0, 2 - periods / cycle) : 0);
    }

    /** The slope acts on each period's {@code reach}, which is its index unless a forecast's trend is damped. */
    double trendCovariance(int first, double firstReach, int second, double secondReach) {
        double earlier = Math.min(firstReach, secondReach);
        return level * Math.min(first, second)
                + slope * earlier * earlier * (3 * Math.max(firstReach, secondReach) - earlier) / 6;
    }

    /** Returns the covariance of season and noise between periods that are so far apart. */
    double stationaryCovariance(int lag) {
        double noise = lag == 0 ? 1 : 0;
        if (!hasSeason()) {
            return noise;
        }
        double distance = 2 * Math.pow(Math.sin(Math.PI * lag / cycle), 2);
        double roughWidth = 2 * Math.PI * Math.max(0.4 / cycle, 0.025);
        return noise
                + Math.exp(-season.change * lag / cycle)
                        * (season.smooth * Math.exp(-distance)
                                + season.rough * Math.exp(-distance / (roughWidth * roughWidth)));
    }
}
