package dev.nlsql.engine.internal.warehouse.dialect.duckdb;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.Routine;
import dev.nlsql.engine.internal.warehouse.dialect.Routines;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.sql.JDBCType;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** DuckDB's SQL, which grew out of PostgreSQL's. */
public final class DuckDbLanguage extends SqlLanguage {

    private static final Grammar GRAMMAR = Grammar.BASE
            .withStrings("' b' x' n'", Escapes.DOUBLED)
            .withStrings("e'", Escapes.DOUBLED_OR_BACKSLASH)
            .withNames("\"", Escapes.DOUBLED)
            .with(
                    Trait.RETURN_ENDS_COMMENT,
                    Trait.DOLLAR_QUOTES,
                    Trait.CONTINUED_STRINGS,
                    Trait.DOLLARS_IN_NAMES,
                    Trait.AGGREGATE_FILTER,
                    Trait.LIST_LITERALS,
                    Trait.BRACE_LITERALS,
                    Trait.SEMI_JOINS,
                    Trait.SIZED_SAMPLES,
                    Trait.NESTED_COMMENTS,
                    Trait.REWRITTEN_SPACES,
                    Trait.OPERATOR_RUNS,
                    Trait.ASCII_CASE_IGNORED,
                    Trait.TYPED_CONSTANTS,
                    Trait.ARRAYS,
                    Trait.LAMBDAS,
                    Trait.STRING_ALIASES,
                    Trait.AMBIGUOUS_ARROW,
                    Trait.INTERVAL_NUMBERS,
                    Trait.POSTFIX_NOT_NULL,
                    Trait.FROM_FIRST,
                    Trait.STAR_EXCLUDE,
                    Trait.STAR_REPLACE,
                    Trait.UNION_BY_NAME,
                    Trait.PREFIX_ALIASES,
                    Trait.LIST_COMPREHENSIONS,
                    Trait.ASOF_JOINS,
                    Trait.BY_ALL,
                    Trait.QUALIFY,
                    Trait.TRAILING_COMMAS,
                    Trait.WHOLE_ROWS,
                    Trait.DOTTED_FIELDS,
                    Trait.ROW_IDS,
                    Trait.ALIASES_IN_ORDER,
                    Trait.ALIASES_IN_GROUPS,
                    Trait.ALIASES_IN_WHERE,
                    Trait.ALIASES_IN_SELECT,
                    Trait.ALWAYS_LATERAL,
                    Trait.USING_IN_PLACE,
                    Trait.FILE_TABLES)
            .withReserved("""
                    all analyse analyze and any array as asc asymmetric both case cast check collate column constraint
                    create default deferrable desc distinct do else end except false fetch for foreign from group
                    having in initially intersect into lambda lateral leading limit not null offset on only or order
                    placing primary qualify references returning select some symmetric table then to trailing true
                    union unique using variadic when where window with""")
            .withFunctionsOnly("""
                    anti asof at authorization binary by collation concurrently cross freeze full glob ilike inner is
                    isnull join left like natural notnull outer overlaps positional right semi similar tablesample
                    unpack verbose""")
            .withNiladic("current_date current_time current_timestamp localtime localtimestamp")
            .withOperators(DuckDbAllowlist.OPERATORS)
            .withCasts("try_cast")
            .withForbidden(
                    "pivot pivot_wider pivot_longer unpivot summarize",
                    "it reads columns that it does not name; write a SELECT with GROUP BY")
            .withForbidden("describe show", "to ask about the schema, use nlsql_tables and nlsql_columns")
            .withForbidden("#", "name the column instead of its position")
            .withForbidden("?", "a query takes no parameters; write the value")
            .withAdvice("columns", "Name each column.")
            .withAdvice("%", "LIMIT takes a number of rows; for a share, write TABLESAMPLE 10% after the table.")
            .withAdvice("using", "To sample, write TABLESAMPLE right after the table.")
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "date_trunc('month', CURRENT_DATE) - INTERVAL 1 MONTH",
            "Format dates with strftime(d, '%Y-%m'), and subtract them with date_diff('day', a, b)."
                    + " Read only the tables below, never a file.");

    public DuckDbLanguage() {
        super(GRAMMAR, DuckDbAllowlist.BUILT_INS, new DuckDbDates(), HINTS);
    }

    @Override
    public String literal(@Nullable Object value) {
        return value instanceof byte[] bytes
                ? "from_hex('" + HexFormat.of().formatHex(bytes) + "')"
                : SqlLiterals.standard(value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case DOUBLE -> "DOUBLE";
            case VARBINARY -> "BLOB";
            default -> SqlLiterals.standardTypeName(type);
        };
    }

    /** A macro can take the place of what the syntax calls without naming it, so it counts against every query. */
    @Override
    public Routines routines(List<Routine> found, List<String> searchPath) {
        Predicate<Routine> isImplicit =
                routine -> routine.trust() == Routine.Trust.USER_DEFINED && DuckDbAllowlist.isImplied(routine.name());
        List<Routine> all =
                Lists.transform(found, routine -> isImplicit.test(routine) ? routine.asImplicit() : routine);
        return super.routines(all, searchPath);
    }
}
