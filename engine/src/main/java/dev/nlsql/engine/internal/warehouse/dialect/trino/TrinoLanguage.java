package dev.nlsql.engine.internal.warehouse.dialect.trino;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.math.BigDecimal;
import java.sql.JDBCType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Trino's SQL. */
public final class TrinoLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' x' u&'", Escapes.DOUBLED)
            .withNames("\"", Escapes.DOUBLED)
            .with(
                    Trait.AGGREGATE_FILTER,
                    Trait.UNLISTED_COLUMNS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.CASE_IGNORED,
                    Trait.TYPED_CONSTANTS,
                    Trait.ARRAYS,
                    Trait.LAMBDAS,
                    Trait.BARE_VALUES,
                    Trait.DOTTED_FIELDS,
                    Trait.ALIASES_IN_ORDER)
            .withReserved("""
                    alter and as between by case cast constraint create cross cube deallocate delete describe distinct
                    drop else end escape except execute exists false for from full group having in inner insert
                    intersect into is join left like natural not null on or order outer prepare recursive right rollup
                    select skip table then true uescape union using values when where with""")
            .withFunctionsOnly("""
                    extract grouping json_array json_exists json_object json_query json_table json_value listagg
                    normalize trim unnest""")
            .withNiladic("""
                    current_date current_time current_timestamp localtime localtimestamp current_catalog current_path
                    current_role current_schema current_user""")
            .withOperators("+ - * / % || = <> != < <= > >= -> =>")
            .withCasts("try_cast")
            .withForbidden("match_recognize", "it reads columns that it does not name; use window functions")
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "date_trunc('month', CURRENT_DATE) - INTERVAL '1' MONTH",
            "Text is never converted for you: write DATE '2020-01-31' and CAST(x AS type), not ::. There is no ILIKE,"
                    + " and GROUP BY takes no alias. Dividing integers drops the fraction. Subtract dates with"
                    + " date_diff('day', a, b).");

    public TrinoLanguage() {
        super(GRAMMAR, TrinoAllowlist.BUILT_INS, new TrinoDates(), HINTS);
    }

    /** A number with a point and no exponent would be a decimal. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof Double || value instanceof Float) {
            return "DOUBLE '" + value + "'";
        }
        if (value instanceof BigDecimal number) {
            return "DECIMAL '" + number.toPlainString() + "'";
        }
        return value != null && SqlLiterals.isInstant(value)
                ? "TIMESTAMP '" + SqlLiterals.dateTimeText(value) + " UTC'"
                : SqlLiterals.standard(value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case DOUBLE -> "double";
            case TIME -> "time(6)";
            case TIMESTAMP -> "timestamp(6)";
            case TIMESTAMP_WITH_TIMEZONE -> "timestamp(6) with time zone";
            default -> SqlLiterals.standardTypeName(type).toLowerCase(Locale.ROOT);
        };
    }
}
