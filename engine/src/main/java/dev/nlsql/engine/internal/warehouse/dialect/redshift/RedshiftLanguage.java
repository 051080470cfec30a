package dev.nlsql.engine.internal.warehouse.dialect.redshift;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import dev.nlsql.engine.internal.warehouse.dialect.ValuesQuery;
import java.sql.JDBCType;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Redshift's SQL, which left PostgreSQL's at version 8.0. It cannot say how it resolves a query, so what the two may read
 * differently is rejected: dollar quotes, nested comments, and a backslash before a quote.
 */
public final class RedshiftLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("'", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .withNames("\"", Escapes.DOUBLED)
            .with(
                    Trait.DOLLARS_IN_NAMES,
                    Trait.CASE_IGNORED,
                    Trait.TYPED_CONSTANTS,
                    Trait.NUMBERED_SUBSCRIPTS,
                    Trait.APPROXIMATE_AGGREGATES,
                    Trait.CONVERT_TYPE_FIRST,
                    Trait.TOP,
                    Trait.ELEMENT_ALIASES,
                    Trait.ARRAY_PATHS,
                    Trait.DERIVED_COLUMN_NAMES,
                    Trait.STAR_EXCLUDE,
                    Trait.BY_ALL,
                    Trait.QUALIFY,
                    Trait.DOTTED_FIELDS,
                    Trait.FIELDS_MAY_BE_CALLS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.ALIASES_IN_WHERE,
                    Trait.ALIASES_IN_SELECT,
                    Trait.ORDERED_CTES,
                    Trait.PAIRWISE_UNION_TYPES)
            .withReserved("""
                    all analyse analyze and any as asc between both case cast check column connect constraint
                    create cross default deferrable desc disable distinct do else end except exclude false for foreign
                    from full grant group having ilike in initially inner intersect into is join leading like limit
                    minus natural new not notnull null nulls off offset old on only or order outer overlaps placing
                    primary qualify references select similar some start table then to top trailing true union unique
                    using when where with""")
            .withFunctionsOnly("array collate isnull left right")
            .withWordsToQuote("""
                    aes128 aes256 allowoverwrite authorization az64 backup binary blanksasnull bytedict bzip2
                    credentials deflate defrag delta delta32k emptyasnull enable encode encrypt encryption explicit
                    freeze globaldict256 globaldict64k gzip identity ignore interval language localtime localtimestamp
                    lun luns lzo lzop mostly16 mostly32 mostly8 offline oid open parallel partition percent
                    permissions raw readratio recover rejectlog resort respect restore snapshot system tag tdes
                    text255 text32k timestamp truncatecolumns unnest verbose wallet without""")
            .withNiladic("""
                    current_date current_time current_timestamp localtime localtimestamp sysdate current_user
                    current_user_id current_schema session_user user""")
            .withOperators("+ - * / % ^ || = <> != < <= > >= & | ~ ~* !~ !~* << >> minus")
            .withCasts("try_cast")
            // SUBSTR runs only on the leader node, and so on no table.
            .withSynonym("substr", "substring")
            .withDateParts("""
                    millennium century decade epoch year years y yr yrs quarter quarters qtr qtrs month months mon
                    mons week weeks w dayofweek dow dw weekday dayofyear doy dy yearday day days d hour hours h hr hrs
                    minute minutes m min mins second seconds s sec secs millisecond milliseconds ms msec microsecond
                    microseconds us usec""", Map.of(0, "dateadd datediff date_add date_diff date_part pgdate_part"))
            .withForbidden("#", "a query may not read a temporary table")
            .withForbidden(
                    "pivot unpivot",
                    "it reads columns that it does not name; write sum(CASE WHEN ... END) with GROUP BY, or UNION ALL")
            .withAdvice("connect start", "Walk a hierarchy with a recursive CTE.")
            .withAdvice("filter", "Write sum(CASE WHEN ... END) in place of FILTER.")
            .withUnlistedTables("(pg|padb|stcs|stl|stll|stv|svcs|svl|svv|sys|systable)_.*");

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "DATEADD(month, -1, DATE_TRUNC('month', CURRENT_DATE))",
            "This is not PostgreSQL: there is no FILTER, DISTINCT ON, string_agg or generate_series. Use DATEADD(day, n, d),"
                    + " DATEDIFF(day, a, b) and LISTAGG. Dividing or averaging integers drops the fraction, so cast first."
                    + " A window aggregate with ORDER BY needs a ROWS frame.");

    public RedshiftLanguage() {
        super(GRAMMAR, RedshiftAllowlist.BUILT_INS, new RedshiftDates(), HINTS);
    }

    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text && text.contains("\\")) {
            return "(" + SqlLiterals.standard(text).replace("\\", "' || CHR(92) || '") + ")";
        }
        return value instanceof byte[] bytes
                ? "FROM_HEX('" + HexFormat.of().formatHex(bytes) + "')"
                : SqlLiterals.standard(value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case BOOLEAN -> "bool";
            case INTEGER -> "int4";
            case BIGINT -> "int8";
            case DOUBLE -> "float8";
            case VARBINARY -> "varbyte";
            case TIMESTAMP_WITH_TIMEZONE -> "timestamptz";
            default -> SqlLiterals.standardTypeName(type).toLowerCase(Locale.ROOT);
        };
    }

    /** A query cannot read {@code VALUES}, and a {@code varchar} with no length holds 256 bytes. */
    @Override
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows)
                .asTypedUnion(type -> typeName(type).replace("varchar", "varchar(max)"));
    }
}
