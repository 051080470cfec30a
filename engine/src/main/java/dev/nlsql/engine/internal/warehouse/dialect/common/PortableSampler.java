package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.catalog.internal.sampling.SamplingPlan.ColumnRequest;
import dev.nlsql.catalog.internal.sampling.SamplingPlan.TableRequest;
import dev.nlsql.catalog.internal.sampling.TableAccumulator;
import dev.nlsql.catalog.internal.sampling.ValueKind;
import dev.nlsql.catalog.internal.schema.Column;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.TableSampler;
import dev.nlsql.engine.internal.warehouse.readonly.ReadOnlySession;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the first rows of a table with a plain {@code SELECT}. A dialect overrides what its warehouse does better. */
public class PortableSampler implements TableSampler {
    private static final Pattern TEXT = Pattern.compile(
            "(national |n|long ?n?)?(var)?(char|character|text|string)2?( varying|_ignorecase)?|(tiny|medium)text|enum");
    private static final Pattern INTEGER =
            Pattern.compile("u?(tiny|small|medium|big|huge)?int(eger|\\d+)?( unsigned)?");
    private static final Pattern DECIMAL = Pattern.compile(
            "(decimal|(big)?numeric|number|(small)?money|real|(dec)?float\\d*|double( precision)?)( unsigned)?");
    private static final Pattern TIME = Pattern.compile("date|(small)?datetime(2|offset)?|timestamp.*");
    private static final Pattern NUMBER_VALUE = Pattern.compile("-?\\d{1,60}(\\.\\d{1,60})?([eE][-+]?\\d{1,3})?");
    private static final Pattern TIME_VALUE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d:[-+:.\\w/ ]{2,60})?");

    private final SqlLanguage language;

    public PortableSampler(SqlLanguage language) {
        this.language = language;
    }

    @Override
    public ValueKind valueKind(Column column) {
        String declared = column.type().toLowerCase(Locale.ROOT);
        String type = declared.replaceAll("\\s*\\(.*\\)", "");
        if (TEXT.matcher(type).matches() || !column.labels().isEmpty()) {
            return ValueKind.TEXT;
        }
        if (INTEGER.matcher(type).matches()) {
            return ValueKind.INTEGER;
        }
        if (DECIMAL.matcher(type).matches()) {
            return declared.matches(".*, ?0\\)") ? ValueKind.INTEGER : ValueKind.DECIMAL;
        }
        if (TIME.matcher(type).matches()) {
            return ValueKind.TIME;
        }
        if (type.equals("json")) {
            return ValueKind.JSON;
        }
        return type.matches("uuid|uniqueidentifier") ? ValueKind.UUID : ValueKind.OTHER;
    }

    @Override
    public boolean sample(ReadOnlySession session, TableRequest request, int rows, TableAccumulator tally)
            throws SQLException {
        return sample(session, qualifiedName(request.table().name()), request, rows, tally) < rows;
    }

    /** Tallies the first rows of whatever follows {@code FROM}, and returns how many there were. */
    protected final long sample(
            ReadOnlySession session, String from, TableRequest request, int rows, TableAccumulator tally)
            throws SQLException {
        List<ColumnRequest> wanted = request.columns();
        String columns = wanted.stream().map(this::selectExpression).collect(Collectors.joining(", "));
        String query = language.withOwnLimits("SELECT " + columns + " FROM " + from);
        return TableSampler.readRows(session, query, request, rows, row -> {
            for (int i = 0; i < row.size(); i++) {
                if (!fits(row.get(i), wanted.get(i).kind())) {
                    row.set(i, null);
                }
            }
            tally.add(row);
        });
    }

    /** Names a table so that it is found from any search path. */
    protected String qualifiedName(TableName table) {
        return (table.schema().isEmpty() ? "" : quote(table.schema()) + ".") + quote(table.name());
    }

    /** What to select for a column. Text may be cut to {@link TableSampler#lengthToRead}. */
    protected String selectExpression(ColumnRequest wanted) {
        return quote(wanted.column().name());
    }

    /** The length to cut a value to, in SQL, on a warehouse that stores JSON as text. */
    protected final String lengthExpression(ColumnRequest wanted) {
        return "CASE WHEN substr(%s, 1, 1) IN ('{', '[') THEN %s ELSE %s END"
                .formatted(
                        quote(wanted.column().name()),
                        TableSampler.lengthToRead(ValueKind.JSON),
                        TableSampler.lengthToRead(wanted.kind()));
    }

    protected final String quote(String name) {
        return language.quote(name);
    }

    /** Not every warehouse enforces a column's type, and a value of another type has not been screened for secrets. */
    private static boolean fits(@Nullable String value, ValueKind kind) {
        return value == null
                || switch (kind) {
                    case INTEGER, DECIMAL -> NUMBER_VALUE.matcher(value).matches();
                    case TIME -> TIME_VALUE.matcher(value).matches();
                    default -> true;
                };
    }
}
