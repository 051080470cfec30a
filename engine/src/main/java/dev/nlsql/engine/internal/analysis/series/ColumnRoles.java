package dev.nlsql.engine.internal.analysis.series;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of the time, category and measure columns in any result. The time is -1 if no column holds calendar
 * periods. The categories are the non-numeric columns or, if there are none, the numeric ones that are named like keys.
 */
public record ColumnRoles(
        Grid grid, int time, @Nullable PeriodFormat periodFormat, List<Integer> categories, List<Integer> measures) {
    private static final Pattern KEY = Pattern.compile("(?s)(?i:(.*[_ ])?(id|code|key))|.*[a-z](Id|ID)");

    public static ColumnRoles identify(Grid grid) {
        int time = -1;
        PeriodFormat format = null;
        List<Integer> keys = new ArrayList<>();
        List<Integer> categories = new ArrayList<>();
        List<Integer> measures = new ArrayList<>();
        for (int column = 0; column < grid.width(); column++) {
            boolean numeric = grid.isNumeric(column);
            boolean key = KEY.matcher(grid.labels().get(column)).matches();
            // Numbers that look like years count as years only in the first column.
            Optional<PeriodFormat> calendar = time < 0 && !key && (!numeric || (column == 0 && grid.width() > 1))
                    ? PeriodFormat.detect(grid.column(column)).filter(PeriodFormat::isCalendar)
                    : Optional.empty();
            if (calendar.isPresent()) {
                time = column;
                format = calendar.get();
            } else if (grid.column(column).stream().anyMatch(Objects::nonNull)) {
                (!numeric ? categories : key ? keys : measures).add(column);
            }
        }
        return new ColumnRoles(grid, time, format, categories.isEmpty() ? keys : categories, measures);
    }

    /** Makes one column of a year and its month or quarter, if the result has them. */
    public static Grid joinYearAndPart(Grid grid) {
        return TimeColumn.find(grid, Lists.transform(grid.labels(), ColumnMeaning::ofLabel))
                .filter(time -> time.part() >= 0)
                .map(time -> time.withoutPart(grid))
                .orElse(grid);
    }

    /** Moves the measure that the question names to the end. Without a key, the order says which is on which axis. */
    public ColumnRoles withNamedMeasureLast(List<String> question) {
        if (measures.size() < 2 || keys().isEmpty()) {
            return this;
        }
        try {
            // The choice reads only the labels, and not the time.
            int named = MeasureChoice.choose(
                    SeriesSource.of(grid, LocalDateTime.MIN).withQuestion(question), measures);
            List<Integer> ordered = measures.stream()
                    .sorted(Comparator.comparing(measure -> measure == named))
                    .toList();
            return new ColumnRoles(grid, time, periodFormat, categories, ordered);
        } catch (ResultShapeException noneIsNamed) {
            return this;
        }
    }

    /** The last measure is most often the one that was asked for. */
    public int lastMeasure() {
        return measures.get(measures.size() - 1);
    }

    /** Returns a column's finite numbers. */
    public DoubleStream numbers(int column) {
        return grid.column(column).stream().mapToDouble(Grid::toDouble).filter(Double::isFinite);
    }

    public int rowCount() {
        return grid.rows().size();
    }

    public long countDistinct(int column) {
        return grid.column(column).stream().distinct().count();
    }

    public boolean hasTime() {
        return time >= 0;
    }

    public @Nullable LocalDateTime time(List<@Nullable Object> row) {
        return periodFormat == null ? null : periodFormat.read(row.get(time));
    }

    /** Returns the columns that tell rows apart: the time, then the categories. */
    public List<Integer> keys() {
        return Stream.concat(Stream.of(time).filter(any -> hasTime()), categories.stream())
                .toList();
    }
}
