package dev.nlsql.engine.internal.series;

import dev.nlsql.engine.internal.grid.Grid;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each column of any result is good for, by its index.
 *
 * @param time -1 if no column holds periods of the calendar
 * @param categories those that name things, as keys do
 */
public record Roles(
        Grid grid, int time, @Nullable Notation notation, List<Integer> categories, List<Integer> measures) {
    private static final Pattern KEY = Pattern.compile("(?s)(?i:(.*[_ ])?(id|code|key))|.*[a-z](Id|ID)");

    public static Roles of(Grid grid) {
        int time = -1;
        Notation notation = null;
        List<Integer> keys = new ArrayList<>();
        List<Integer> categories = new ArrayList<>();
        List<Integer> measures = new ArrayList<>();
        for (int column = 0; column < grid.width(); column++) {
            boolean numeric = grid.isNumeric(column);
            boolean key = KEY.matcher(grid.labels().get(column)).matches();
            // Numbers that look like years are years only at the start.
            Optional<Notation> calendar = time < 0 && !key && (!numeric || (column == 0 && grid.width() > 1))
                    ? Notation.of(grid.column(column)).filter(Notation::isCalendar)
                    : Optional.empty();
            if (calendar.isPresent()) {
                time = column;
                notation = calendar.get();
            } else if (grid.column(column).stream().anyMatch(Objects::nonNull)) {
                (!numeric ? categories : key ? keys : measures).add(column);
            }
        }
        return new Roles(grid, time, notation, categories.isEmpty() ? keys : categories, measures);
    }

    /** The last measure, which is most often the one that was asked for. */
    public int measure() {
        return measures.get(measures.size() - 1);
    }

    public boolean hasTime() {
        return time >= 0;
    }

    public @Nullable LocalDateTime time(List<@Nullable Object> row) {
        return notation == null ? null : notation.read(row.get(time));
    }

    /** The columns that tell rows apart: the time, then the categories. */
    public List<Integer> keys() {
        return Stream.concat(Stream.of(time).filter(any -> hasTime()), categories.stream())
                .toList();
    }
}
