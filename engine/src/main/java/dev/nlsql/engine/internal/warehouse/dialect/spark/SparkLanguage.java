package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.sql.JDBCType;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of Spark and Databricks. Nothing stands behind the guard there, so what a version or a setting reads in
 * another way is refused: a doubled quote, a comment within a comment, and a hint. {@link SparkScanner} rules out the
 * three settings that no grammar could allow for.
 */
public final class SparkLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' x'", Escapes.BACKSLASH)
            .withStrings("r' r\"", Escapes.NONE)
            .withNames("`", Escapes.DOUBLED)
            // Double quotes make text, unless spark.sql.ansi.doubleQuotedIdentifiers is on.
            .withNames("\"", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .with(
                    Trait.RETURN_ENDS_COMMENT,
                    Trait.CONTINUED_COMMENTS,
                    Trait.EXECUTABLE_COMMENTS,
                    Trait.SUBSTITUTED_VARIABLES,
                    Trait.NUMBER_SUFFIXES,
                    Trait.CASE_IGNORED,
                    Trait.TYPED_CONSTANTS,
                    Trait.ARRAYS,
                    Trait.STRUCT_CALLS,
                    Trait.ANGLED_TYPES,
                    Trait.COLON_PATHS,
                    Trait.AGGREGATE_FILTER,
                    Trait.SIZED_SAMPLES,
                    Trait.SEMI_JOINS,
                    Trait.LATERAL_VIEWS,
                    Trait.LAMBDAS,
                    Trait.LOOSE_JOINS,
                    Trait.COMMA_IS_JOIN,
                    Trait.INTERVAL_NUMBERS,
                    Trait.STAR_EXCEPT,
                    Trait.BY_ALL,
                    Trait.ORDERED_ROW_NUMBERS,
                    Trait.WITH_ROLLUP,
                    Trait.QUALIFY,
                    Trait.BARE_VALUES,
                    Trait.DOTTED_FIELDS,
                    Trait.QUOTED_TEXT,
                    Trait.AMBIGUOUS_DOUBLE_QUOTES,
                    Trait.UNLISTED_COLUMNS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.ALIASES_IN_SELECT,
                    Trait.ORDERED_CTES)
            .withReserved("""
                    all and as between case cast collate cross distinct else end escape except false fetch for from full
                    group having in inner intersect into is join lateral limit minus natural not null offset on or order
                    outer qualify select table then true union using when where with""")
            .withFunctionsOnly("left right")
            .withNiladic("current_date current_timestamp current_user session_user user")
            // The other words that ANSI mode may reserve, or that cannot be a table's alias.
            .withWordsToQuote("""
                    anti any authorization both call check collation column constraint create current_time execute filter
                    foreign grant interval leading only overlaps primary recursive references semi some sql time to trailing
                    unique unknown values window""")
            .withOperators("+ - * / % || = == <=> <> != < <= > >= & | ^ ~ << >> -> => div rlike regexp minus")
            .withCasts("try_cast")
            .withDateParts(
                    "microsecond millisecond second minute hour day dayofyear week month quarter year",
                    Map.of(0, "timestampadd timestampdiff timediff dateadd date_add datediff date_diff"))
            .withForbidden("@", "a query may not read an earlier version of a table")
            .withForbidden("|>", "write a SELECT with its clauses, not a pipe")
            .withForbidden(
                    "pivot unpivot",
                    "it reads columns that it does not name; write sum(CASE WHEN ... END) with GROUP BY, or UNION ALL");

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "add_months(trunc(CURRENT_DATE, 'MM'), -1)",
            "Quote names with backticks, and text with single quotes, in which a quote is \\' and a backslash is \\\\."
                    + " Write CAST(x AS STRING), datediff(later, earlier) for days, date_format(d, 'yyyy-MM') and LIMIT,"
                    + " not FETCH. PIVOT is not allowed.");

    public SparkLanguage() {
        super(GRAMMAR, SparkAllowlist.BUILT_INS, new SparkDates(), HINTS);
    }

    /** The backslash after a dollar sign stands for nothing, and keeps the server from finding a variable there. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text) {
            return "'" + text.replace("\0", "").replaceAll("['\\\\]|(?<=\\$)\\{", "\\\\$0") + "'";
        } else if (value instanceof Double || value instanceof Float) {
            return "CAST('" + value + "' AS DOUBLE)";
        } else if (value instanceof LocalTime) {
            return literal(SqlLiterals.dateTimeText(value));
        }
        return value != null && SqlLiterals.isInstant(value)
                ? "TIMESTAMP '" + SqlLiterals.dateTimeText(value) + "Z'"
                : SqlLiterals.standard(value);
    }

    /** There is no type for a time of day. */
    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case INTEGER -> "int";
            case DOUBLE -> "double";
            case VARBINARY -> "binary";
            case VARCHAR, TIME -> "string";
            case TIMESTAMP_WITH_TIMEZONE -> "timestamp";
            default -> SqlLiterals.standardTypeName(type).toLowerCase(Locale.ROOT);
        };
    }
}
