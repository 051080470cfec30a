package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.engine.internal.ask.slots.SlotValues;
import dev.nlsql.engine.internal.ask.verified.SlotType.Scalar;
import dev.nlsql.engine.internal.ask.verified.SlotType.Target;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.support.Execution;
import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.Warehouse;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import dev.nlsql.engine.internal.warehouse.rows.FetchOptions;
import dev.nlsql.engine.internal.warehouse.rows.Rows;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Runs slot probes on the warehouse. */
record WarehouseSlotProbes(Warehouse warehouse, Dialect dialect, Execution execution) implements SlotProbes {
    private static final int MAX_SPELLINGS = 2;
    private static final Pattern ISO_DATE = Pattern.compile("(?s)\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:.*)?");

    /** Reads a row, since in SQLite only a value has a type. */
    @Override
    public SlotType findType(Target target) throws SQLException {
        try (Rows rows = warehouse.run(new BoundSql(target.typeQuery()), atMost(1), null, execution)) {
            boolean any = rows.next();
            ResultSetMetaData columns = rows.page().getMetaData();
            return switch (columns.getColumnType(1)) {
                case Types.TINYINT,
                        Types.SMALLINT,
                        Types.INTEGER,
                        Types.BIGINT,
                        Types.REAL,
                        Types.FLOAT,
                        Types.DOUBLE,
                        Types.NUMERIC,
                        Types.DECIMAL -> Scalar.NUMBER;
                case Types.DATE, Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE ->
                    columns.getColumnTypeName(1).equalsIgnoreCase("year") ? Scalar.NUMBER : Scalar.DATE;
                default ->
                    any && ISO_DATE.matcher(rows.page().getString(1)).matches()
                            ? Scalar.DATE_TEXT
                            : new SlotType.Stored(List.of(target));
            };
        }
    }

    /** Some warehouses raise an error for text that is not of the column's type, such as UUID. */
    @Override
    public List<String> findEqual(Target target, String text, boolean exactly) throws SQLException {
        String left = exactly ? target.expression() : "lower(" + target.expression() + ")";
        String start = dialect.language().escapeForPreparedStatement(target.select(!exactly, left + " = "));
        BoundSql query =
                new BoundSql(start + (exactly ? "?" : "lower(?)"), List.of(SlotValues.argument(text, dialect)));
        List<String> found = new ArrayList<>();
        try (Rows rows = warehouse.run(query, atMost(exactly ? 1 : MAX_SPELLINGS), null, execution)) {
            while (rows.next()) {
                found.add(rows.page().getString(1));
            }
        } catch (SQLException e) {
            dialect.rethrowUnlessFault(e);
        }
        return found;
    }

    @Override
    public void requireBindable(BoundSql query) throws SQLException {
        try {
            warehouse.emptyResult(query, execution).close();
        } catch (SQLException e) {
            dialect.rethrowUnlessFault(e);
            throw Fault.invalid("The warehouse does not take the slots as parameters ("
                    + dialect.redactedMessage(e)
                    + "). Cast each to its type, or compute what has one in a subquery.");
        }
    }

    private static FetchOptions atMost(int rows) {
        return new FetchOptions(rows, 0, ResultSet.TYPE_FORWARD_ONLY);
    }
}
