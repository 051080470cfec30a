package dev.nlsql.engine.internal.chart;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.nlsql.engine.internal.grid.Grid;
import dev.nlsql.engine.internal.series.Cadence;
import dev.nlsql.engine.internal.series.Roles;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * What a chart shows, for both the picture and the specification.
 *
 * @param legend the title over the series' names
 */
record Plot(Kind kind, Scale scale, String x, String y, String legend, List<Mark> marks) {
    static final int MOST_CATEGORIES = 30;

    /** What a mark's place is: a LocalDateTime, a Double or a String. */
    enum Scale {
        TIME,
        NUMBER,
        CATEGORY
    }

    /** The value is not a number for NULL. */
    record Mark(Object place, String series, double value) {}

    /** Whether a second key splits the first one's rows into series, and does not merely describe them. */
    static boolean splits(Roles roles) {
        List<Integer> keys = roles.keys();
        return keys.size() > 1
                && roles.grid().column(keys.get(0)).stream().distinct().count()
                        < roles.grid().rows().size();
    }

    Plot with(List<Mark> others) {
        return new Plot(kind, scale, x, y, legend, others);
    }

    /** A line over a few periods with no gap, as one over categories: an axis of time would label days in between. */
    Plot withPeriodsNamed() {
        if (kind != Kind.LINE || scale != Scale.TIME || places().size() > MOST_CATEGORIES) {
            return this;
        }
        List<LocalDateTime> times =
                places().stream().map(LocalDateTime.class::cast).sorted().toList();
        Cadence cadence = Cadence.of(times, true);
        if (!cadence.at(times.size() - 1L).equals(times.get(times.size() - 1))) {
            return this;
        }
        boolean months = cadence.unit() == Cadence.Unit.MONTHS;
        return new Plot(
                kind,
                Scale.CATEGORY,
                x,
                y,
                legend,
                marks.stream()
                        .sorted(Comparator.comparing(mark -> (LocalDateTime) mark.place()))
                        .map(mark -> new Mark(
                                months
                                        ? YearMonth.from((LocalDateTime) mark.place())
                                                .toString()
                                        : Grid.text(mark.place()),
                                mark.series(),
                                mark.value()))
                        .toList());
    }

    /** Bars lie down where their names would not fit side by side. */
    boolean isSideways() {
        return (kind == Kind.BAR || kind == Kind.GROUPED_BAR)
                && isCrowded()
                && !places().stream().allMatch(place -> place.toString().matches("\\d{4}.{0,16}"));
    }

    boolean isCrowded() {
        return places().size()
                        * places().stream()
                                .mapToInt(place -> 2 + place.toString().getBytes(UTF_8).length)
                                .max()
                                .orElse(0)
                > 90;
    }

    List<Object> places() {
        return marks.stream().map(Mark::place).distinct().toList();
    }

    Map<String, List<Mark>> series() {
        return marks.stream().collect(Collectors.groupingBy(Mark::series, LinkedHashMap::new, Collectors.toList()));
    }
}
