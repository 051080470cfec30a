package dev.nlsql.engine.internal.warehouse.dialect.bigquery;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import dev.nlsql.engine.internal.warehouse.dialect.ValuesQuery;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** GoogleSQL, as BigQuery reads it. A project stands for the database, and a dataset for a schema. */
public final class BigQueryLanguage extends SqlLanguage {
    private static final int NUMERIC_SCALE = 9;

    private static final Grammar GRAMMAR = Grammar.BASE
            // A raw string ends where any other would, since a backslash takes the next character with it there too.
            .withStrings("' \" ''' \"\"\" r' r\" r''' r\"\"\"", Escapes.BACKSLASH)
            .withStrings("b' b\" b''' b\"\"\" rb' rb\" rb''' rb\"\"\" br' br\" br''' br\"\"\"", Escapes.BACKSLASH)
            .withNames("`", Escapes.BACKSLASH)
            .withLineComments("#")
            .with(
                    Trait.RETURN_ENDS_COMMENT,
                    Trait.LANGUAGE_COMMENTS,
                    Trait.QUOTED_PATHS,
                    Trait.HEX_NUMBERS,
                    Trait.CASE_IGNORED,
                    Trait.EXACT_TABLE_NAMES,
                    Trait.TYPED_CONSTANTS,
                    Trait.ARRAYS,
                    Trait.LIST_LITERALS,
                    Trait.STRUCT_CALLS,
                    Trait.ANGLED_TYPES,
                    Trait.LOOSE_JOINS,
                    Trait.COMMA_IS_JOIN,
                    Trait.TABLE_OPTIONS,
                    Trait.SIZED_SAMPLES,
                    Trait.ELEMENT_ALIASES,
                    Trait.BARE_ELEMENT_FIELDS,
                    Trait.ARRAY_PATHS,
                    Trait.HAVING_IN_CALLS,
                    Trait.GROUP_CONCAT_CLAUSES,
                    Trait.INTERVAL_EXPRESSIONS,
                    Trait.STAR_EXCEPT,
                    Trait.STAR_REPLACE,
                    Trait.UNION_BY_NAME,
                    Trait.BY_ALL,
                    Trait.WHOLE_GROUP_KEYS,
                    Trait.QUALIFY,
                    Trait.QUANTIFIED_SET_OPERATORS,
                    Trait.TRAILING_COMMAS,
                    Trait.WHOLE_ROWS,
                    Trait.DOTTED_FIELDS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS)
            .withReserved("""
                    all and any array as asc assert_rows_modified at between by case cast contains create cross cube
                    current default define desc distinct else end enum escape except exclude exists false fetch
                    following for from full graph_table group groups hash having ignore in inner intersect interval
                    into is join lateral like limit lookup merge natural new no not null nulls of on or order outer
                    over partition preceding proto qualify recursive respect rollup rows select set some tablesample
                    then to treat true unbounded union using when where window with within""")
            .withFunctionsOnly("collate extract grouping if left range right struct unnest")
            .withNiladic("current_date current_datetime current_time current_timestamp")
            .withOperators("+ - * / || = <> != < <= > >= & | ^ ~ << >> =>")
            .withCasts("safe_cast")
            .withDateParts(
                    """
                    microsecond millisecond second minute hour day dayofweek dayofyear week isoweek month quarter year
                    isoyear""",
                    Map.of(
                            1,
                            "date_trunc datetime_trunc time_trunc timestamp_trunc last_day",
                            2,
                            "date_diff datetime_diff time_diff timestamp_diff"))
            .withForbidden("@", "a query may not use a parameter, a variable or a hint")
            .withForbidden("|>", "write a SELECT with its clauses, not a pipe")
            .withForbidden("%", "write MOD(a, b)")
            .withForbidden(
                    "pivot unpivot",
                    "it reads columns that it does not name; write sum(CASE WHEN ... END) with GROUP BY, or UNION ALL")
            .withForbidden("match_recognize", "it reads columns that it does not name; use window functions")
            .withAdvice("-", "Put a table's whole name in backticks.")
            .withAdvice("filter", "Write sum(IF(condition, x, NULL)) or COUNTIF in place of FILTER.");

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE()",
            "DATE_SUB(DATE_TRUNC(CURRENT_DATE(), MONTH), INTERVAL 1 MONTH)",
            "Quote names with backticks, and text with single quotes. A TIMESTAMP does not compare with a DATE, so write"
                    + " DATE(t) first. Write DATE_TRUNC(d, MONTH), DATE_DIFF(later, earlier, DAY) and CAST(x AS INT64), not"
                    + " ::. UNION needs ALL or DISTINCT. There is no ILIKE or FILTER, and neither PIVOT nor a wildcard"
                    + " table is allowed.");

    public BigQueryLanguage() {
        super(GRAMMAR, BigQueryAllowlist.BUILT_INS, new BigQueryDates(), HINTS);
    }

    /** A number with a point would be a {@code FLOAT64}. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text) {
            String escaped =
                    text.replaceAll("['\\\\]", "\\\\$0").replace("\n", "\\n").replace("\r", "\\r");
            return "'" + escaped.replace("\0", "") + "'";
        } else if (value instanceof byte[] bytes) {
            return "FROM_HEX('" + HexFormat.of().formatHex(bytes) + "')";
        } else if (value instanceof BigDecimal number && number.scale() > 0) {
            return (number.scale() > NUMERIC_SCALE ? "BIGNUMERIC '" : "NUMERIC '") + number.toPlainString() + "'";
        } else if (value instanceof LocalDateTime) {
            return "DATETIME '" + SqlLiterals.dateTimeText(value) + "'";
        } else if (value != null && SqlLiterals.isInstant(value)) {
            return "TIMESTAMP '" + SqlLiterals.dateTimeText(value) + "+00'";
        }
        return SqlLiterals.isNonFinite(value) ? "CAST('" + value + "' AS FLOAT64)" : SqlLiterals.standard(value);
    }

    /** A {@code DATE} does not compare with a {@code TIMESTAMP}, and a string constant takes the other side's type. */
    @Override
    public String comparableDay(LocalDate day) {
        return "'" + day + "'";
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case BOOLEAN -> "BOOL";
            case INTEGER, BIGINT -> "INT64";
            case DOUBLE -> "FLOAT64";
            case DECIMAL -> "BIGNUMERIC";
            case VARBINARY -> "BYTES";
            case VARCHAR -> "STRING";
            case TIMESTAMP -> "DATETIME";
            case TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMP";
            default -> SqlLiterals.standardTypeName(type);
        };
    }

    @Override
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows).asTypedUnion(this::typeName);
    }

    /** Nothing takes a list of columns, and a query that runs has no two of one name. */
    @Override
    public Enclosure selectFromQuery(String items, String name, String columns) {
        return new Enclosure("SELECT " + items + " FROM (", ") " + name);
    }
}
