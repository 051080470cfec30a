package dev.nlsql.engine.internal.analysis;

import dev.nlsql.engine.internal.analysis.chart.SeriesChart;
import dev.nlsql.engine.internal.analysis.series.ColumnMeaning;
import dev.nlsql.engine.internal.analysis.series.SeriesGroups;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import dev.nlsql.engine.internal.warehouse.grid.Grid;
import java.sql.JDBCType;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects the rows of a forecast or of anomalies. The groups' columns come last, so that the others keep their places. */
public final class SeriesTable {
    private static final Set<Integer> WHOLE_TYPES = Set.of(Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT);
    private static final Set<Integer> FRACTIONAL_TYPES =
            Set.of(Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.FLOAT, Types.DOUBLE);
    private static final Set<Integer> DATE_TYPES = Set.of(Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE);
    private static final Set<Integer> LABEL_TYPES =
            Set.of(Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.NVARCHAR, Types.BOOLEAN, Types.BIT, Types.OTHER);

    private final List<TypedColumn> columns;
    private final List<List<@Nullable Object>> rows = new ArrayList<>();

    SeriesTable(Analysis analysis, SeriesGroups groups) {
        Grid grid = groups.columns().grid();
        this.columns =
                new ArrayList<>(analysis.columns(groups.columns().periodFormat().type()));
        for (int column : groups.dimensions()) {
            boolean whole = grid.column(column).stream()
                    .allMatch(value -> value == null
                            || value instanceof Long
                            || value instanceof Integer
                            || value instanceof Short
                            || value instanceof Byte);
            addGroupColumn(columns, grid.labels().get(column), whole && grid.isNumeric(column));
        }
    }

    private static void addGroupColumn(List<TypedColumn> columns, String label, boolean whole) {
        if (label.isEmpty()
                || label.toLowerCase(Locale.ROOT).startsWith("nlsql_")
                || columns.stream().anyMatch(column -> column.name().equalsIgnoreCase(label))) {
            addGroupColumn(columns, "group_" + label, whole);
        } else {
            columns.add(new TypedColumn(label, whole ? JDBCType.BIGINT : JDBCType.VARCHAR));
        }
    }

    /** Returns the columns that the analysis of a query will most likely turn out to have. SQLite keeps dates as text. */
    public static List<TypedColumn> guessColumns(
            Analysis analysis, ResultSetMetaData described, List<ColumnMeaning> meanings, SqlLanguage language)
            throws SQLException {
        boolean hasDates = !language.typeName(JDBCType.DATE).equals(language.typeName(JDBCType.VARCHAR));
        List<Integer> types = new ArrayList<>();
        for (int column = 1; column <= meanings.size(); column++) {
            types.add(described.getColumnType(column));
        }
        int time = IntStream.concat(
                        IntStream.range(0, types.size()).filter(i -> DATE_TYPES.contains(types.get(i))),
                        IntStream.range(0, types.size())
                                .filter(i -> meanings.get(i).isNamedAsTime()))
                .findFirst()
                .orElse(0);
        int type = types.get(time);
        JDBCType period = WHOLE_TYPES.contains(type) || (hasDates && FRACTIONAL_TYPES.contains(type))
                ? JDBCType.BIGINT
                : JDBCType.VARCHAR;
        if (hasDates && DATE_TYPES.contains(type)) {
            period = type == Types.DATE ? JDBCType.DATE : JDBCType.TIMESTAMP;
        }
        List<TypedColumn> columns = new ArrayList<>(analysis.columns(period));
        for (int i = 0; i < types.size(); i++) {
            ColumnMeaning meaning = meanings.get(i);
            if (i != time
                    && !meaning.isNamedAsTime()
                    && (meaning.isDimension() || LABEL_TYPES.contains(types.get(i)))) {
                addGroupColumn(columns, meaning.label(), WHOLE_TYPES.contains(types.get(i)));
            }
        }
        return columns;
    }

    /** The values are those of the analysis's columns after the period. */
    void add(SeriesGroups.Group group, int period, Object... values) {
        List<@Nullable Object> row = new ArrayList<>();
        row.add(group.series().period(period));
        Collections.addAll(row, values);
        for (Object key : group.key()) {
            boolean whole = columns.get(row.size()).type() == JDBCType.BIGINT;
            row.add(key == null ? null : whole ? (Object) ((Number) key).longValue() : Grid.toText(key));
        }
        rows.add(row);
    }

    AnalysisTable build(SeriesChart chart) {
        return new AnalysisTable(columns, rows, chart.toJson());
    }
}
