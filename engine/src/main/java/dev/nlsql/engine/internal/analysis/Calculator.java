package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.anomaly.Anomalies;
import dev.nlsql.engine.internal.cause.Causes;
import dev.nlsql.engine.internal.cause.Cube;
import dev.nlsql.engine.internal.dialect.Language;
import dev.nlsql.engine.internal.forecast.Forecast;
import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.series.Misshapen;
import dev.nlsql.engine.internal.series.Series;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The analyses that are arithmetic alone, as rows. */
public record Calculator(LocalDateTime now, Consumer<String> warn) {
    public Outcome forecast(Grid grid, @Nullable Long periods, List<String> steps) throws Misshapen {
        Series series = series(grid, Forecast.FEWEST, "were filled by a straight line between their neighbours");
        int history = series.values().length;
        int horizon = periods == null ? Horizon.of(series, steps, now) : periods.intValue();
        if (horizon > history) {
            warn.accept("The forecast goes " + horizon + " periods ahead on a history of " + history
                    + ", so its end is a guess.");
        }
        Forecast forecast = Forecast.of(series, horizon);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Forecast.Point point : forecast.points()) {
            rows.add(Outcome.row(
                    series.period(history + rows.size()), point.value(), point.low(), point.high(), forecast.method()));
        }
        return new Outcome(Analysis.FORECAST.columns(series.notation().type()), rows);
    }

    public Outcome anomalies(Grid grid) throws Misshapen {
        Series series = series(grid, Anomalies.FEWEST, "were not judged");
        return new Outcome(
                Analysis.ANOMALIES.columns(series.notation().type()),
                Anomalies.in(series).stream()
                        .map(odd -> Outcome.row(
                                series.period(odd.index()),
                                odd.actual(),
                                odd.expected(),
                                odd.score(),
                                odd.actual() > odd.expected() ? "up" : "down"))
                        .toList());
    }

    public Outcome causes(Grid grid, @Nullable String at, Language language) throws Misshapen {
        return Outcome.of(
                Analysis.CAUSES,
                Causes.of(Cube.of(grid, at, now, warn), language, warn).stream()
                        .map(cause -> Outcome.row(cause.condition(), cause.baseline(), cause.actual(), cause.share()))
                        .toList());
    }

    private Series series(Grid grid, int fewest, String ofGaps) throws Misshapen {
        Series series = Series.of(grid, fewest, now, warn);
        if (series.gaps() > 0) {
            warn.accept("Gaps in the series (" + series.gaps() + " of " + series.values().length + " periods) " + ofGaps
                    + ". If no row means 0, have the query return 0.");
        }
        if (series.isConstant()) {
            warn.accept("The series is constant at " + Grid.text(series.values()[0]) + ".");
        }
        return series;
    }
}
