package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.JDBCType;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An analysis's rows. A value is a String, Integer, Long, Double, LocalDate, LocalDateTime, byte[] or null.
 *
 * @param chart a Vega-Lite specification that shows the rows with the series that they come from
 */
public record AnalysisTable(
        List<TypedColumn> columns,
        List<List<@Nullable Object>> rows,
        @Nullable String chart) {
    public AnalysisTable(List<TypedColumn> columns, List<List<@Nullable Object>> rows) {
        this(columns, rows, null);
    }

    /** Creates the table of an analysis that has no period column. */
    public static AnalysisTable of(Analysis analysis, List<List<@Nullable Object>> rows) {
        return new AnalysisTable(analysis.columns(JDBCType.VARCHAR), rows);
    }

    public static AnalysisTable ofRow(Analysis analysis, @Nullable Object... values) {
        return of(analysis, List.of(row(values)));
    }

    public static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    public Grid toGrid() {
        return new Grid(columns.stream().map(TypedColumn::name).toList(), rows);
    }
}
