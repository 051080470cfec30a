package dev.nlsql.engine.internal.warehouse.dialect;

import static java.util.stream.Collectors.joining;

import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage.TypedColumn;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows that nlsql holds as a query. With no rows, a row of nulls that a filter removes carries the types. */
public record ValuesQuery(
        SqlLanguage language, List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
    private static final int MAX_DIGITS = 38;

    /** As {@code VALUES} with a list of column names. {@code types} gives each type as {@code CAST} takes it. */
    public String withColumnList(Function<JDBCType, String> types) {
        return select(types, "(VALUES " + tuples() + ") given (" + names().collect(joining(", ")) + ")");
    }

    /** As {@code VALUES} whose columns the warehouse itself calls {@code column1} and so on. */
    public String withDefaultColumnNames(Function<JDBCType, String> types) {
        return select(types, "(VALUES " + tuples() + ") given");
    }

    /** As one {@code SELECT} for each row, after one that names the columns. */
    public String asUnion(Function<JDBCType, String> types) {
        String header = names().map(name -> "NULL AS " + name).collect(joining(", ", "SELECT ", " LIMIT 0"));
        String union = constants().map(row -> " UNION ALL SELECT " + row).collect(joining());
        return select(types, "((" + header + ")" + union + ") given");
    }

    /** As one {@code SELECT} for each row, with each value cast, since a bare {@code NULL} may be given any type. */
    public String asTypedUnion(Function<JDBCType, String> types) {
        List<String> casts = IntStream.range(0, columns.size())
                .mapToObj(i -> " AS " + withPrecision(types.apply(columns.get(i).type()), i) + ") AS column" + (i + 1))
                .toList();
        String union = IntStream.range(0, Math.max(1, rows.size()))
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(i -> "CAST("
                                + language.literal(
                                        rows.isEmpty() ? null : rows.get(row).get(i)) + casts.get(i))
                        .collect(joining(", ", "SELECT ", "")))
                .collect(joining(" UNION ALL "));
        return select(types, "(" + union + ") given");
    }

    private String select(Function<JDBCType, String> types, String source) {
        StringJoiner list = new StringJoiner(", ");
        for (int i = 0; i < columns.size(); i++) {
            String type = withPrecision(types.apply(columns.get(i).type()), i);
            list.add("CAST(column%d AS %s) AS %s"
                    .formatted(i + 1, type, language.quote(columns.get(i).name())));
        }
        return "SELECT " + list + " FROM " + source + (rows.isEmpty() ? " WHERE 1 = 0" : "");
    }

    /** A bare {@code DECIMAL} would round. */
    private String withPrecision(String type, int column) {
        if (!type.equalsIgnoreCase("decimal")) {
            return type;
        }
        List<BigDecimal> numbers = rows.stream()
                .flatMap(row -> Stream.ofNullable(row.get(column)))
                .map(number -> new BigDecimal(number.toString()))
                .toList();
        int whole = numbers.stream()
                .mapToInt(number -> number.precision() - number.scale())
                .reduce(0, Math::max);
        int scale = numbers.stream().mapToInt(BigDecimal::scale).reduce(0, Math::max);
        return "DECIMAL(%d, %d)".formatted(MAX_DIGITS, Math.max(0, Math.min(scale, MAX_DIGITS - whole)));
    }

    private String tuples() {
        return constants().collect(joining("), (", "(", ")"));
    }

    private Stream<String> constants() {
        return rows.isEmpty()
                ? Stream.of(String.join(", ", Collections.nCopies(columns.size(), "NULL")))
                : rows.stream().map(row -> row.stream().map(language::literal).collect(joining(", ")));
    }

    private Stream<String> names() {
        return IntStream.rangeClosed(1, columns.size()).mapToObj(i -> "column" + i);
    }
}
