package dev.nlsql.engine.internal.warehouse.dialect.sqlite;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import dev.nlsql.engine.internal.warehouse.dialect.ValuesQuery;
import java.sql.JDBCType;
import java.time.temporal.Temporal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQLite's SQL. It has no date or boolean type, so those are text and numbers. */
public final class SqliteLanguage extends SqlLanguage {
    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' x'", Escapes.DOUBLED)
            .withNames("\"", Escapes.DOUBLED)
            .withNames("`", Escapes.DOUBLED)
            .withNames("[", Escapes.NONE)
            .with(
                    Trait.DOLLARS_IN_NAMES,
                    Trait.AGGREGATE_FILTER,
                    Trait.HEX_NUMBERS,
                    Trait.ASCII_CASE_IGNORED,
                    Trait.LIMIT_COMMA,
                    Trait.STRING_ALIASES,
                    Trait.LOOSE_JOINS,
                    Trait.IS_OPERATOR,
                    Trait.POSTFIX_NOT_NULL,
                    Trait.DYNAMIC_TYPES,
                    Trait.COMMA_IS_JOIN,
                    Trait.USING_IN_PLACE,
                    Trait.FLAT_SET_OPERATIONS,
                    Trait.QUOTED_TEXT,
                    Trait.ROW_IDS,
                    Trait.FULL_TEXT_COLUMNS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.ALIASES_IN_WHERE,
                    Trait.ALWAYS_RECURSIVE,
                    Trait.BARE_COLUMNS,
                    Trait.BARE_COLUMNS_OF_EXTREME,
                    Trait.FIRST_ROW_OF_SUBQUERY,
                    Trait.COLUMN_AFFINITY)
            .withReserved("""
                    add all alter and as autoincrement between case check collate commit constraint create default
                    deferrable delete distinct drop else escape except exists foreign from group having in index
                    insert intersect into is isnull join limit not nothing notnull null on or order primary references
                    returning select set table then to transaction union unique update using values when where""")
            .withNiladic("current_date current_time current_timestamp")
            // These words can be names in some places, but not in all.
            .withWordsToQuote("""
                    cast cross false full indexed inner left natural outer raise right true window with""")
            .withOperators("+ - * / % || = == <> != < <= > >= & | ~ << >> -> ->> glob regexp match")
            .withForbidden("@", "a query takes no parameters; write the value")
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "date('now', 'localtime')",
            "date('now', 'localtime', 'start of month', '-1 month')",
            "There is no date type, INTERVAL, EXTRACT, date_trunc or ILIKE: use date(), strftime(), julianday() and"
                    + " LIKE, and mind how each column stores its dates. Dividing integers drops the fraction."
                    + " Put strings in single quotes.");

    public SqliteLanguage() {
        super(GRAMMAR, SqliteAllowlist.BUILT_INS, new SqliteDates(), HINTS);
    }

    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof Number number && SqlLiterals.isNonFinite(number)) {
            return Double.isNaN(number.doubleValue()) ? "NULL" : number.doubleValue() > 0 ? "9e999" : "(-9e999)";
        }
        if (value instanceof Boolean truth) {
            return truth ? "1" : "0";
        }
        return SqlLiterals.standard(value instanceof Temporal ? SqlLiterals.dateTimeText(value) : value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case BOOLEAN, INTEGER, BIGINT -> "INTEGER";
            case DOUBLE -> "REAL";
            case DECIMAL -> "NUMERIC";
            case VARBINARY -> "BLOB";
            default -> "TEXT";
        };
    }

    @Override
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows).withDefaultColumnNames(this::typeName);
    }
}
