package dev.nlsql.driver.internal.result;

import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.concurrent.Callable;

/** All that JDBC can ask of a column, held in memory. */
record ColumnDescription(
        String label,
        int type,
        String typeName,
        String className,
        int precision,
        int scale,
        int displaySize,
        int nullable,
        boolean signed,
        boolean caseSensitive,
        boolean currency,
        boolean searchable) {

    /** A listing holds a DATE as a {@code LocalDate}, and a TIMESTAMP as an {@code Instant} or a {@code LocalDateTime}. */
    static ColumnDescription of(TypedColumn column, String typeName) {
        record Traits(Class<?> javaType, int precision, int displaySize) {}
        Traits traits = switch (column.type()) {
            case VARCHAR -> new Traits(String.class, Integer.MAX_VALUE, Integer.MAX_VALUE);
            case BOOLEAN -> new Traits(Boolean.class, 1, 5);
            case INTEGER -> new Traits(Integer.class, 10, 11);
            case BIGINT -> new Traits(Long.class, 19, 20);
            case DOUBLE -> new Traits(Double.class, 17, 25);
            case VARBINARY -> new Traits(byte[].class, Integer.MAX_VALUE, Integer.MAX_VALUE);
            case DATE -> new Traits(Date.class, 10, 10);
            case TIMESTAMP -> new Traits(Timestamp.class, 35, 35);
            default -> throw new IllegalArgumentException("A listing has no columns of type " + column.type());
        };
        return new ColumnDescription(
                column.name(),
                column.type().getVendorTypeNumber(),
                typeName,
                traits.javaType.getName(),
                traits.precision,
                0,
                traits.displaySize,
                ResultSetMetaData.columnNullable,
                Number.class.isAssignableFrom(traits.javaType),
                traits.javaType == String.class,
                false,
                false);
    }

    static ColumnDescription of(ResultSetMetaData columns, int column) throws SQLException {
        return new ColumnDescription(
                columns.getColumnLabel(column),
                columns.getColumnType(column),
                columns.getColumnTypeName(column),
                columns.getColumnClassName(column),
                columns.getPrecision(column),
                columns.getScale(column),
                columns.getColumnDisplaySize(column),
                columns.isNullable(column),
                orElse(() -> columns.isSigned(column), isNumber(columns.getColumnType(column))),
                columns.isCaseSensitive(column),
                columns.isCurrency(column),
                orElse(() -> columns.isSearchable(column), true));
    }

    /** Hive's driver knows neither whether a column is signed nor whether it is searchable. */
    private static boolean orElse(Callable<Boolean> getter, boolean otherwise) {
        try {
            return getter.call();
        } catch (Exception unsupported) {
            return otherwise;
        }
    }

    private static boolean isNumber(int type) {
        return type == Types.TINYINT || type == Types.BIGINT || (type >= Types.NUMERIC && type <= Types.DOUBLE);
    }
}
