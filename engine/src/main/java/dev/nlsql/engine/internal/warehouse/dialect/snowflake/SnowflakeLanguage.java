package dev.nlsql.engine.internal.warehouse.dialect.snowflake;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.sql.JDBCType;
import java.time.LocalDateTime;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Snowflake's SQL. Whether letter case counts in a quoted name depends on a parameter, so names are bound without regard
 * to it, and two that differ only so are refused.
 */
public final class SnowflakeLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' x'", Escapes.DOUBLED_OR_BACKSLASH)
            .withStrings("$$", Escapes.NONE)
            .withNames("\"", Escapes.DOUBLED)
            .withLineComments("//")
            .with(
                    Trait.AMBIGUOUS_LINE_ENDS,
                    Trait.DOLLARS_IN_NAMES,
                    Trait.CASE_IGNORED,
                    Trait.UPPER_CASE_NAMES,
                    Trait.ARRAYS,
                    Trait.LIST_LITERALS,
                    Trait.BRACE_LITERALS,
                    Trait.COLON_PATHS,
                    Trait.LAMBDAS,
                    Trait.TOP,
                    Trait.LOOSE_JOINS,
                    Trait.TABLE_OPTIONS,
                    Trait.TABLE_CALLS,
                    Trait.SIZED_SAMPLES,
                    Trait.STAR_EXCLUDE,
                    Trait.STAR_REPLACE,
                    Trait.UNION_BY_NAME,
                    Trait.VALUES_IN_FROM,
                    Trait.MATCH_CONDITIONS,
                    Trait.BY_ALL,
                    Trait.QUALIFY,
                    Trait.ORDERED_ROW_NUMBERS,
                    Trait.TRAILING_COMMAS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.ALIASES_IN_WHERE,
                    Trait.ALIASES_IN_SELECT,
                    Trait.IMPLIED_RECURSION,
                    Trait.ORDERED_CTES)
            .withReserved("""
                    all alter and any as asof between by case cast check column connect create cross current delete
                    distinct drop else exists false following for from full grant group having in increment inner
                    intersect into is join lateral match_condition minus natural not null of on or order qualify
                    revoke row rows sample select set some start table tablesample then to top trigger true union
                    unique update using values when whenever where with""")
            .withFunctionsOnly("ilike insert left like regexp right rlike")
            .withWordsToQuote("""
                    account connection constraint database except fetch gscluster issue limit offset organization
                    schema try_cast view window""")
            .withNiladic("current_date current_time current_timestamp localtime localtimestamp current_user")
            .withOperators("+ - * / % || = <> != < <= > >= -> => regexp rlike minus")
            .withCasts("try_cast")
            .withDateParts(
                    """
                    year y yy yyy yyyy yr years yrs month mm mon mons months day d dd days dayofmonth dayofweek
                    weekday dow dw dayofweekiso weekday_iso dow_iso dw_iso dayofyear yearday doy dy week w wk weeks
                    weekofyear woy wy weekiso week_iso weekofyeariso quarter q qtr qtrs quarters yearofweek
                    yearofweekiso hour h hh hr hours hrs minute m mi min minutes mins second s sec seconds secs
                    millisecond ms msec milliseconds microsecond us usec microseconds nanosecond ns nsec nanoseconds
                    epoch epoch_second epoch_seconds epoch_millisecond epoch_milliseconds epoch_microsecond
                    epoch_nanosecond timezone_hour timezone_minute""",
                    Map.of(
                            0,
                            "dateadd datediff date_part date_trunc timeadd timediff timestampadd timestampdiff",
                            1,
                            "last_day"))
            .withForbidden("->>", "it would run another statement")
            .withForbidden("@", "a query may not read a stage")
            .withForbidden("nextval", "a query may not use a sequence")
            .withForbidden(
                    "pivot unpivot",
                    "it reads columns that it does not name; write sum(CASE WHEN ... END) with GROUP BY, or UNION ALL")
            .withForbidden("match_recognize", "it reads columns that it does not name; use window functions")
            .withAdvice("connect start", "Walk a hierarchy with a recursive CTE.")
            .withAdvice("filter", "Write sum(CASE WHEN ... END) or COUNT_IF in place of FILTER.");

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "DATEADD(month, -1, DATE_TRUNC('month', CURRENT_DATE))",
            "Spell a name in double quotes exactly as it is shown, and quote no other. Move dates with DATEADD(day, n, d),"
                    + " and subtract them with DATEDIFF(day, a, b). Read a VARIANT as v:key::string. There is no FILTER,"
                    + " and PIVOT is not allowed: use CASE within the aggregate.");

    public SnowflakeLanguage() {
        super(GRAMMAR, SnowflakeAllowlist.BUILT_INS, new SnowflakeDates(), HINTS);
    }

    /** What a plain {@code TIMESTAMP} is depends on a parameter. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text) {
            return SqlLiterals.standard(text.replace("\\", "\\\\"));
        }
        if (value instanceof LocalDateTime) {
            return "CAST('" + SqlLiterals.dateTimeText(value) + "' AS TIMESTAMP_NTZ)";
        }
        return value != null && SqlLiterals.isInstant(value)
                ? "CAST('" + SqlLiterals.dateTimeText(value) + " +00:00' AS TIMESTAMP_TZ)"
                : SqlLiterals.standard(value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case DOUBLE -> "DOUBLE";
            case VARBINARY -> "BINARY";
            case TIMESTAMP -> "TIMESTAMPNTZ";
            case TIMESTAMP_WITH_TIMEZONE -> "TIMESTAMPTZ";
            default -> SqlLiterals.standardTypeName(type);
        };
    }
}
