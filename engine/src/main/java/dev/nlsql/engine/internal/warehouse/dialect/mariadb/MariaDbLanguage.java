package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import dev.nlsql.engine.internal.warehouse.dialect.ValuesQuery;
import java.nio.charset.StandardCharsets;
import java.sql.JDBCType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL of MariaDB and MySQL. What it admits and writes is safe under every {@code sql_mode}. */
public final class MariaDbLanguage extends SqlLanguage {
    private static final int MICROSECOND_DIGITS = 6;

    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' b' x' n'", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .withNames("`", Escapes.DOUBLED)
            .withNames("\"", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .withLineComments("#")
            .with(
                    Trait.SPACE_AFTER_DASHES,
                    Trait.DOLLARS_IN_NAMES,
                    Trait.EXECUTABLE_COMMENTS,
                    Trait.HEX_NUMBERS,
                    Trait.CASE_IGNORED,
                    Trait.EXACT_TABLE_NAMES,
                    Trait.LIMIT_COMMA,
                    Trait.STRING_ALIASES,
                    Trait.LOOSE_JOINS,
                    Trait.CHARACTER_SETS,
                    Trait.GROUP_CONCAT_CLAUSES,
                    Trait.INTERVAL_EXPRESSIONS,
                    Trait.FROM_DUAL,
                    Trait.WITH_ROLLUP,
                    Trait.NO_GROUPING_FUNCTION,
                    Trait.QUOTED_TEXT,
                    Trait.AMBIGUOUS_DOUBLE_QUOTES,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.BARE_COLUMNS)
            .withReserved("""
                    all and as asc between binary both by case collate create cross default delete desc distinct
                    distinctrow div drop dual else except exists false fetch for force from group having ignore in
                    index inner intersect interval into is join key like limit natural not null on or order outer over
                    partition regexp rlike select separator set straight_join table then true union update use using
                    values when where with xor""")
            .withFunctionsOnly("char convert if insert left match mod repeat replace right")
            .withNiladic("""
                    current_date current_time current_timestamp localtime localtimestamp utc_date utc_time
                    utc_timestamp current_user current_role""")
            // The other words that MariaDB or MySQL reserves, in some version or mode.
            .withWordsToQuote("""
                    accessible add alter analyze array asensitive before bigint blob body call cascade change
                    character check column condition constraint continue cube cume_dist cursor database databases
                    day_hour day_microsecond day_minute day_second dec decimal declare delayed delete_domain_id
                    dense_rank describe deterministic do_domain_ids double each elseif elsif empty enclosed escaped
                    exit explain first_value float float4 float8 foreign fulltext function general generated get goto
                    grant grouping groups history hour_microsecond hour_minute hour_second ignore_domain_ids
                    ignore_server_ids infile inout insensitive int int1 int2 int3 int4 int8 integer iterate json_table
                    keys kill lag last_value lateral lead leading leave linear lines load long longblob longtext loop
                    low_priority manual master_heartbeat_period maxvalue mediumblob mediumint mediumtext member
                    middleint minus minute_microsecond minute_second modifies no_write_to_binlog nth_value ntile
                    numeric of offset optimize option optionally others out outfile package page_checksum parallel
                    parse_vcol_expr percent_rank period portion precision primary purge qualify raise range rank read
                    read_write reads real recursive ref_system_id references release rename require resignal restrict
                    return returning revoke row row_number rownum rows rowtype schema schemas second_microsecond
                    sensitive show signal slow smallint spatial specific sql sqlexception sqlstate sqlwarning ssl
                    starting stats_auto_recalc stats_persistent stats_sample_pages stored sysdate system system_time
                    tablesample terminated tinyblob tinyint tinytext to trailing trigger undo unique unlock unsigned
                    usage varbinary varchar varcharacter varying vector virtual while window without write year_month
                    zerofill""")
            .withOperators("""
                    + - * / % = <=> <> != < <= > >= & | ^ ~ ! && << >> -> ->> div mod xor binary regexp rlike""")
            .withDateParts("""
                    microsecond second minute hour day week month quarter year date time datetime timestamp
                    sql_tsi_second sql_tsi_minute sql_tsi_hour sql_tsi_day sql_tsi_week sql_tsi_month sql_tsi_quarter
                    sql_tsi_year""", Map.of(0, "timestampadd timestampdiff get_format"))
            .withForbidden("@", "a query may neither read nor set a variable")
            .withForbidden(":=", "a query may not assign")
            .withForbidden("||", "sql_mode decides what it means; write CONCAT(a, b) or OR")
            .withForbidden("into", "it would write a file or a variable")
            .withForbidden("lock", "a query may not lock rows")
            .withForbidden("procedure", "a query may not call a procedure")
            .withForbidden("nextval currval", "a query may not use a sequence")
            .withForbidden("""
                    high_priority sql_big_result sql_small_result sql_buffer_result sql_cache sql_no_cache
                    sql_calc_found_rows""", "leave out what only steers the server")
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "CURRENT_DATE - INTERVAL (DAYOFMONTH(CURRENT_DATE) - 1) DAY - INTERVAL 1 MONTH",
            "Quote names with backticks, and join strings with CONCAT. There is no date_trunc, FULL JOIN, FILTER,"
                    + " ILIKE or NULLS LAST; group by month with DATE_FORMAT(d, '%Y-%m'). Within an ORDER BY"
                    + " expression, repeat an aggregate instead of using its alias.");

    /** {@code lowerCaseTableNames} is whether the server's setting of that name is other than 0. */
    public MariaDbLanguage(boolean lowerCaseTableNames) {
        this(lowerCaseTableNames, MariaDbAllowlist.BUILT_INS, HINTS);
    }

    private MariaDbLanguage(boolean lowerCaseTableNames, BuiltInAllowlist builtIns, PromptHints hints) {
        super(
                lowerCaseTableNames ? GRAMMAR.without(Trait.EXACT_TABLE_NAMES) : GRAMMAR,
                builtIns,
                new MariaDbDates(),
                hints);
    }

    /** MySQL reads a query as MariaDB does, has fewer functions, and by default is strict about grouping. */
    static SqlLanguage ofMySql(boolean lowerCaseTableNames) {
        String stricter = " Cast to SIGNED, not integer, and group by each column that is selected and not aggregated.";
        return new MariaDbLanguage(
                lowerCaseTableNames,
                MariaDbAllowlist.OF_MYSQL,
                new PromptHints(HINTS.today(), HINTS.firstOfLastMonth(), HINTS.pitfalls() + stricter));
    }

    /** A word that starts with an underscore may be a character set's introducer. */
    @Override
    public String quote(String name) {
        return name.startsWith("_") ? GRAMMAR.quoted(name) : super.quote(name);
    }

    /** No spelling of a backslash between quotes means the same with and without {@code NO_BACKSLASH_ESCAPES}. */
    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof String text && (text.contains("\\") || text.contains("\0"))) {
            return "_utf8mb4 " + SqlLiterals.standard(text.getBytes(StandardCharsets.UTF_8));
        }
        if (value != null && SqlLiterals.isInstant(value)) {
            return "TIMESTAMP '" + SqlLiterals.dateTimeText(value) + "'";
        }
        return SqlLiterals.standard(SqlLiterals.isNonFinite(value) ? null : value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case DOUBLE -> "DOUBLE";
            case TIMESTAMP, TIMESTAMP_WITH_TIMEZONE -> "DATETIME";
            default -> SqlLiterals.standardTypeName(type);
        };
    }

    /** MariaDB and MySQL disagree on the syntax of {@code VALUES}. */
    @Override
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows).asUnion(type -> switch (SqlLiterals.portableType(type)) {
            case BOOLEAN, INTEGER, BIGINT -> "SIGNED";
            case VARBINARY -> "BINARY";
            case VARCHAR -> "CHAR";
            case TIME, TIMESTAMP, TIMESTAMP_WITH_TIMEZONE -> typeName(type) + "(" + MICROSECOND_DIGITS + ")";
            default -> typeName(type);
        });
    }
}
