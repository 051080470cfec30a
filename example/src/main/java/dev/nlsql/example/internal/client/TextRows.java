package dev.nlsql.example.internal.client;

import com.fasterxml.jackson.annotation.JsonValue;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A result, with each value as the text the vendor's driver gives. It is {@code cut} if the limit left rows out. */
public record TextRows(List<Column> columns, List<List<@Nullable String>> values, boolean cut) {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*+)(\\.[0-9]++)?([eE][-+]?[0-9]++)?");

    public enum Type {
        TEXT,
        NUMBER,
        BOOLEAN,
        /** In hexadecimal, after {@code \x}. */
        BINARY,
        /** An analysis's picture, in Base64. */
        PNG;

        @JsonValue
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        private static Type of(ResultSetMetaData metadata, int column) throws SQLException {
            return switch (metadata.getColumnType(column)) {
                case Types.TINYINT,
                        Types.SMALLINT,
                        Types.INTEGER,
                        Types.BIGINT,
                        Types.REAL,
                        Types.FLOAT,
                        Types.DOUBLE,
                        Types.NUMERIC,
                        Types.DECIMAL -> NUMBER;
                case Types.BOOLEAN -> BOOLEAN;
                // PostgreSQL's booleans share this type with its strings of bits.
                case Types.BIT -> "bool".equals(metadata.getColumnTypeName(column)) ? BOOLEAN : TEXT;
                case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> BINARY;
                // JDBC has no type for DuckDB's sums.
                default ->
                    String.valueOf(metadata.getColumnTypeName(column)).matches("U?HUGEINT|UBIGINT|BIGNUM")
                            ? NUMBER
                            : TEXT;
            };
        }
    }

    public record Column(String name, Type type) {}

    /** How much of a result to read. Pictures do not count as characters. */
    public record Limit(int rows, long characters) {
        /** As much as a person would look at. */
        public static final Limit SCREEN = new Limit(1000, 4_000_000);

        /** Everything, up to the driver's own {@code nlsql.maxRows}, past which reading fails. */
        public static final Limit NONE = new Limit(Integer.MAX_VALUE, Long.MAX_VALUE);

        /** Returns the value for {@code setMaxRows}: one more than the limit, which shows whether the result was cut. */
        int toFetch() {
            return equals(NONE) ? 0 : rows + 1;
        }
    }

    /** {@code pictures} says that a column named png is the driver's own. */
    public static TextRows read(ResultSet result, Limit limit, boolean pictures) throws SQLException {
        RowCursor rows = cursor(result, pictures);
        List<List<@Nullable String>> values = new ArrayList<>();
        long characters = 0;
        for (List<@Nullable String> row; (row = rows.next()) != null; values.add(row)) {
            for (int i = 0; i < row.size(); i++) {
                String value = row.get(i);
                characters += value == null || rows.columns().get(i).type() == Type.PNG ? 0 : value.length();
            }
            if (values.size() == limit.rows() || characters > limit.characters()) {
                return new TextRows(rows.columns(), values, true);
            }
        }
        return new TextRows(rows.columns(), values, false);
    }

    static RowCursor cursor(ResultSet result, boolean pictures) throws SQLException {
        ResultSetMetaData metadata = result.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            String name = metadata.getColumnLabel(i);
            columns.add(new Column(name, pictures && name.equals("png") ? Type.PNG : Type.of(metadata, i)));
        }
        boolean mixes = mixesTypes(result);
        return new RowCursor(columns, () -> result.next() ? readRow(result, columns, mixes) : null);
    }

    public RowCursor cursor() {
        Iterator<List<@Nullable String>> rows = values.iterator();
        return new RowCursor(columns, () -> rows.hasNext() ? rows.next() : null);
    }

    /** Whether the text is a number to JSON and to a spreadsheet. A numeric column may also hold NaN or $1.50. */
    public static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    /** Maps each row's values by column name, without nulls. It is for the driver's listings, whose names are known. */
    public List<Map<String, String>> records() {
        List<Map<String, String>> records = new ArrayList<>();
        for (List<@Nullable String> row : values) {
            Map<String, String> named = new LinkedHashMap<>();
            for (int i = 0; i < columns.size(); i++) {
                String value = row.get(i);
                if (value != null) {
                    named.put(columns.get(i).name(), value);
                }
            }
            records.add(named);
        }
        return records;
    }

    private static List<@Nullable String> readRow(ResultSet result, List<Column> columns, boolean mixes)
            throws SQLException {
        List<@Nullable String> row = new ArrayList<>();
        for (Column column : columns) {
            int index = row.size() + 1;
            Type type = mixes && column.type() != Type.PNG ? cellType(result, index, column.type()) : column.type();
            row.add(value(result, index, type));
        }
        return row;
    }

    /** In SQLite, any column may hold a blob in one row and text in the next. */
    private static boolean mixesTypes(ResultSet result) throws SQLException {
        Statement statement = result.getStatement();
        return statement != null
                && WarehouseProduct.of(statement.getConnection().getMetaData()) == WarehouseProduct.SQLITE;
    }

    private static Type cellType(ResultSet result, int column, Type declared) throws SQLException {
        if (result.getObject(column) instanceof byte[]) {
            return Type.BINARY;
        }
        return declared == Type.BINARY ? Type.TEXT : declared;
    }

    private static @Nullable String value(ResultSet result, int column, Type type) throws SQLException {
        if (type == Type.PNG || type == Type.BINARY) {
            byte[] bytes = result.getBytes(column);
            if (bytes == null) {
                return null;
            }
            return type == Type.PNG
                    ? Base64.getEncoder().encodeToString(bytes)
                    : "\\x" + HexFormat.of().formatHex(bytes);
        }
        // SQLite and MariaDB let a boolean column hold any number.
        return type == Type.BOOLEAN && result.getObject(column) instanceof Boolean truth
                ? truth.toString()
                : result.getString(column);
    }
}
