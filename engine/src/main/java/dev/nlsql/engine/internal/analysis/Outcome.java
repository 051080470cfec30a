package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.dialect.Language.Heading;
import dev.nlsql.engine.internal.grid.Grid;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns and rows of an analysis. A value is a String, Integer, Long, Double, LocalDate, LocalDateTime, byte[] or null. */
public record Outcome(List<Heading> columns, List<List<@Nullable Object>> rows) {
    /** For an analysis with no column of periods. */
    public static Outcome of(Analysis analysis, List<List<@Nullable Object>> rows) {
        return new Outcome(analysis.columns(JDBCType.VARCHAR), rows);
    }

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    public Grid grid() {
        return new Grid(columns.stream().map(Heading::name).toList(), rows);
    }
}
