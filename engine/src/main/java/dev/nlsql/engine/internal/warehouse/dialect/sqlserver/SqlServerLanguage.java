package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import com.google.common.base.CharMatcher;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import dev.nlsql.engine.internal.warehouse.dialect.ValuesQuery;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Transact-SQL. Statements need no semicolon between them, so each word that can start one is forbidden anywhere in a
 * query. The few that are not reserved are read as an alias at most, after which the parser rejects the rest.
 */
public final class SqlServerLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' n'", Escapes.DOUBLED)
            .withNames("[", Escapes.DOUBLED)
            .withNames("\"", Escapes.DOUBLED)
            .with(
                    Trait.NESTED_COMMENTS,
                    Trait.AMBIGUOUS_LINE_ENDS,
                    Trait.DOLLARS_IN_NAMES,
                    Trait.HEX_NUMBERS,
                    Trait.CASE_IGNORED,
                    Trait.COLLATED_NAMES,
                    Trait.CONVERT_TYPE_FIRST,
                    Trait.TOP,
                    Trait.NO_LIMIT,
                    Trait.ASSIGNED_ALIASES,
                    Trait.STRING_ALIASES,
                    Trait.TABLE_OPTIONS,
                    Trait.HINTS,
                    Trait.FUNCTION_SCHEMAS,
                    Trait.SEMICOLON_BEFORE_WITH,
                    Trait.SIZED_SAMPLES,
                    Trait.APPLY_JOINS,
                    Trait.WITH_ROLLUP,
                    Trait.NO_GROUPING_BY_OUTPUT,
                    Trait.OUTERMOST_WITH,
                    Trait.ORDERED_ROW_NUMBERS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.ALWAYS_RECURSIVE,
                    Trait.ORDERED_CTES)
            .withReserved("""
                    add all and any as asc authorization between browse by cascade case check clustered collate column
                    compute constraint cross current current_date current_time cursor database default desc distinct
                    distributed double else end errlvl escape except exists exit external fetch file fillfactor for
                    foreign from full function group having identity identitycol in index inner intersect is join key
                    like lineno national nocheck nonclustered not null of off offsets on option or order outer over
                    percent plan primary proc procedure public read references replication restrict rowcount
                    rowguidcol rule schema select some statistics table tablesample textsize then to top tran
                    transaction trigger union unique using values varying view when where with""")
            .withFunctionsOnly(
                    "coalesce contains containstable convert freetext freetexttable left nullif right try_convert")
            .withWordsToQuote("false limit offset precision true window")
            .withNiladic("current_date current_timestamp current_user session_user system_user user")
            .withOperators("+ - * / % = <> != < <= > >= !< !> & | ^ ~ ||")
            .withCasts("try_cast parse try_parse")
            .withDateParts("""
                    year yy yyyy quarter qq q month mm m dayofyear dy y day dd d week wk ww iso_week isowk isoww
                    weekday dw w hour hh minute mi n second ss s millisecond ms microsecond mcs nanosecond ns tzoffset
                    tz""", Map.of(0, "dateadd datediff datediff_big datename datepart datetrunc date_bucket"))
            .withForbidden("""
                    alter backup begin break bulk checkpoint close commit continue create dbcc deallocate declare
                    delete deny drop dump exec execute goto grant if insert kill load merge open print raiserror
                    readtext reconfigure restore return revert revoke rollback save set setuser shutdown truncate
                    update updatetext use waitfor while writetext""", "it would start another statement; as a name, it needs square brackets")
            .withForbidden("into", "it would create a table")
            .withForbidden("holdlock", "a query may not lock rows")
            .withForbidden("@", "a query may not use a variable")
            .withForbidden("#", "a query may not read a temporary table")
            .withForbidden("::", "write CAST(x AS type)")
            .withForbidden(
                    "pivot unpivot",
                    "it reads columns that it does not name; write sum(CASE WHEN ... END) with GROUP BY, or UNION ALL")
            .withSynonym("substr", "substring")
            .withSynonym("length", "len")
            .withAdvice("date_trunc extract now strftime", "Use GETDATE, DATEPART, DATEADD and DATEFROMPARTS.")
            .withAdvice("option", "Leave out the query hint.")
            .withUnlistedTables("sys[a-z]+|(sp|spt|fn|xp)_.*");

    private static final PromptHints HINTS = new PromptHints(
            "CAST(GETDATE() AS date)",
            "DATEADD(month, -1, DATEFROMPARTS(YEAR(GETDATE()), MONTH(GETDATE()), 1))",
            "Write SELECT TOP n, not LIMIT. GROUP BY takes neither an alias nor a position, and a subquery takes no ORDER BY"
                    + " without TOP. Dividing or averaging integers drops the fraction, so cast first. A condition is no"
                    + " value: use CASE, and compare a bit with 1. Use DATEADD, DATEDIFF and CONCAT; there is no INTERVAL,"
                    + " EXTRACT or ILIKE. Use no variable, PIVOT or FOR XML.");

    public SqlServerLanguage() {
        super(GRAMMAR, SqlServerAllowlist.BUILT_INS, new SqlServerDates(), HINTS);
    }

    /** The types that are cast to here read ISO text under every {@code DATEFORMAT}, which {@code datetime} does not. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text) {
            return string(text);
        } else if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        } else if (value instanceof byte[] bytes) {
            return "CONVERT(varbinary(max), '" + HexFormat.of().formatHex(bytes) + "', 2)";
        } else if (value != null && SqlLiterals.isInstant(value)) {
            return "CAST('" + SqlLiterals.dateTimeText(value) + " +00:00' AS datetimeoffset)";
        } else if (value instanceof Temporal) {
            String type = value instanceof LocalDate ? "date" : value instanceof LocalTime ? "time" : "datetime2";
            return "CAST('" + SqlLiterals.dateTimeText(value) + "' AS " + type + ")";
        }
        return SqlLiterals.standard(SqlLiterals.isNonFinite(value) ? null : value);
    }

    /**
     * Without its {@code N}, text loses what the code page lacks; with it, it may keep an index from being used. A
     * backslash before a line break would be dropped with it.
     */
    private static String string(String text) {
        String prefix = CharMatcher.ascii().matchesAllOf(text) ? "" : "N";
        String whole = prefix + SqlLiterals.standard(text);
        String split = whole.replaceAll("\\\\(?=[\\r\\n])", "$0' + " + prefix + "'");
        return split.equals(whole) ? whole : "(" + split + ")";
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case BOOLEAN -> "bit";
            case INTEGER -> "int";
            case DOUBLE -> "float";
            case VARCHAR -> "nvarchar";
            case TIMESTAMP -> "datetime2";
            case TIMESTAMP_WITH_TIMEZONE -> "datetimeoffset";
            default -> SqlLiterals.standardTypeName(type).toLowerCase(Locale.ROOT);
        };
    }

    /** A cast that gives no length cuts at 30. */
    @Override
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows)
                .withColumnList(type -> typeName(type).replaceFirst(".*var.*", "$0(max)"));
    }

    /** A subquery cannot have a CTE. */
    @Override
    public Enclosure selectFromQuery(String items, String name, String columns) {
        return new Enclosure("SELECT " + items + " FROM (", ") " + name + " (" + columns + ")");
    }
}
