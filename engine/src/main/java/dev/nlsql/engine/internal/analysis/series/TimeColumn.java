package dev.nlsql.engine.internal.analysis.series;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.JDBCType;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The column that holds a result's periods.
 *
 * @param part a further column that numbers the months or quarters within this one's years, or -1
 */
record TimeColumn(int index, PeriodFormat format, int part) {
    /** The first column wins if it is of the calendar; then come dates, text, and numbers that are named as a time. */
    static Optional<TimeColumn> find(Grid grid, List<ColumnMeaning> meanings) {
        return IntStream.range(0, grid.width())
                .boxed()
                .flatMap(column -> read(grid, column, meanings.get(column)).stream())
                .min(Comparator.comparingInt(TimeColumn::rank))
                .map(time -> time.withPart(grid, meanings));
    }

    private static Optional<TimeColumn> read(Grid grid, int column, ColumnMeaning meaning) {
        boolean isLast = column == grid.width() - 1;
        boolean mayBeTime = !grid.isNumeric(column)
                || (!meaning.additivity().isTotal()
                        && (column == 0 || meaning.isNamedAsTime())
                        && (!isLast || meaning.isGroupKey()));
        return mayBeTime
                ? PeriodFormat.detect(grid.column(column))
                        .filter(format -> format.type() == JDBCType.DATE
                                || format.type() == JDBCType.TIMESTAMP
                                || meaning.mayNumberPeriods()
                                || (format.isCalendar() && !meaning.isIdentifier()))
                        .filter(format -> !isCodeOfFourDigits(grid, column))
                        .map(format -> new TimeColumn(column, format, -1))
                : Optional.empty();
    }

    List<Integer> indexes() {
        return part < 0 ? List.of(index) : List.of(index, part);
    }

    /** Text such as 3203 can be read as a year, but is none. */
    private static boolean isCodeOfFourDigits(Grid grid, int column) {
        return grid.column(column).stream()
                        .allMatch(value -> value == null || (value instanceof String text && text.length() == 4))
                && !isWithin(grid, column, 1600, 2199);
    }

    private int rank() {
        if (!format.isCalendar()) {
            return 4;
        }
        return index == 0 ? 0 : format.type() == JDBCType.BIGINT ? 3 : format.type() == JDBCType.VARCHAR ? 2 : 1;
    }

    private TimeColumn withPart(Grid grid, List<ColumnMeaning> meanings) {
        if (!isWithin(grid, index, 1900, 2099) || !format.isCalendar()) {
            return this;
        }
        for (String unit : List.of("month", "quarter")) {
            for (int column = 0; column < grid.width() - 1; column++) {
                if (NameWords.split(meanings.get(column).label()).contains(unit)
                        && isWithin(grid, column, 1, unit.equals("month") ? 12 : 4)) {
                    String example = unit.equals("month") ? "2000-01" : "2000-Q1";
                    return new TimeColumn(
                            index, PeriodFormat.detect(List.of(example)).orElseThrow(), column);
                }
            }
        }
        return this;
    }

    private static boolean isWithin(Grid grid, int column, int low, int high) {
        return grid.column(column).stream()
                .allMatch(value -> value == null || (toInteger(value) >= low && toInteger(value) <= high));
    }

    /** Returns 0 for anything but a small whole number, which SQLite gives as text. */
    private static int toInteger(@Nullable Object value) {
        String text = Grid.toText(value);
        return text.matches("\\d{1,4}") ? Integer.parseInt(text) : 0;
    }

    /** Returns the rows with a year and its part as one period, such as 2025-03, in the place of the year. */
    Grid withWholePeriods(Grid grid) {
        if (part < 0) {
            return grid;
        }
        int months = format.read("2000-01") == null ? 3 : 1;
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : grid.rows()) {
            int year = toInteger(row.get(index));
            int number = toInteger(row.get(part));
            List<@Nullable Object> changed = new ArrayList<>(row);
            changed.set(
                    index,
                    year * number == 0
                            ? null
                            : format.write(LocalDateTime.of(year, (number - 1) * months + 1, 1, 0, 0)));
            rows.add(changed);
        }
        return new Grid(grid.labels(), rows);
    }

    /** Returns the rows with whole periods, under the part's label, and without the part's own column. */
    Grid withoutPart(Grid grid) {
        List<String> labels = new ArrayList<>(grid.labels());
        labels.set(index, labels.get(part));
        labels.remove(part);
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (List<@Nullable Object> row : withWholePeriods(grid).rows()) {
            List<@Nullable Object> shorter = new ArrayList<>(row);
            shorter.remove(part);
            rows.add(shorter);
        }
        return new Grid(labels, rows);
    }
}
