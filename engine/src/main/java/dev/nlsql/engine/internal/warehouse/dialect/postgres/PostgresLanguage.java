package dev.nlsql.engine.internal.warehouse.dialect.postgres;

import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Token;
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
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL. */
public final class PostgresLanguage extends SqlLanguage {
    private static final Grammar SHARED = Grammar.BASE
            .withNames("\"", Escapes.DOUBLED)
            .with(
                    Trait.DOLLARS_IN_NAMES,
                    Trait.AGGREGATE_FILTER,
                    Trait.VARIADIC_ARGUMENTS,
                    Trait.TRIM_CALLS_BTRIM,
                    Trait.RESERVED_ALIASES,
                    Trait.EMPTY_SELECT_LISTS,
                    Trait.DERIVED_COLUMN_NAMES,
                    Trait.TABLE_INHERITANCE,
                    Trait.STANDARD_INTERVAL_UNITS,
                    Trait.PAIRWISE_UNION_TYPES,
                    Trait.TYPED_CONSTANTS,
                    Trait.ARRAYS,
                    Trait.WHOLE_ROWS)
            .withReserved("""
                    all analyse analyze and any array as asc asymmetric both case cast check collate column constraint
                    create current_catalog current_date current_role current_time current_timestamp current_user
                    default deferrable desc distinct do else end except false fetch for foreign from grant group
                    having in initially intersect into lateral leading limit localtime localtimestamp not null offset
                    on only or order placing primary references returning select session_user some symmetric table
                    then to trailing true union unique user using variadic when where window with""")
            .withFunctionsOnly("""
                    authorization binary collation concurrently cross current_schema freeze full ilike inner is isnull
                    join left like natural notnull outer overlaps right similar tablesample verbose""")
            .withNiladic("""
                    current_date current_time current_timestamp localtime localtimestamp current_catalog current_role
                    current_schema current_user session_user system_user user""")
            .withAdvice("interval", "Write an interval as INTERVAL '1 day'.")
            .withAdvice("top", "Write LIMIT n at the end.")
            .withAdvice("qualify", "Filter on a window function in an outer query.");

    static final Grammar GRAMMAR = SHARED.withStrings("' b' x' n' u&'", Escapes.DOUBLED)
            .withStrings("e'", Escapes.DOUBLED_OR_BACKSLASH)
            .with(
                    Trait.RETURN_ENDS_COMMENT,
                    Trait.DOLLAR_QUOTES,
                    Trait.CONTINUED_STRINGS,
                    Trait.NON_ASCII_NAMES,
                    Trait.TRUNCATED_NAMES,
                    Trait.NESTED_COMMENTS,
                    Trait.OPERATOR_RUNS,
                    Trait.SERVER_RESOLVES);

    /** Leaves out what other servers lex in their own way, and what is safe only where the server resolves it. */
    private static final Grammar WITHOUT_RESOLVER = SHARED.withStrings("'", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .withOperators("+ - * / % ^ || = <> != < <= > >= & | ~ ~* !~ !~* -> ->> #> #>> @> <@ &&")
            .with(Trait.FIELDS_MAY_BE_CALLS)
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "date_trunc('month', CURRENT_DATE) - INTERVAL '1 month'",
            "Dividing integers drops the fraction, and round(x, 2) needs a numeric, so cast first."
                    + " An output's alias cannot be used in WHERE or HAVING.");

    public PostgresLanguage() {
        this(GRAMMAR);
    }

    private PostgresLanguage(Grammar grammar) {
        super(grammar, PostgresAllowlist.BY_NAME_ALONE, new PostgresDates(), HINTS);
    }

    /** For a server that only resembles PostgreSQL, where the guard has to go by names. */
    public static SqlLanguage withoutResolver() {
        return new PostgresLanguage(WITHOUT_RESOLVER);
    }

    @Override
    public String literal(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return "decode('" + HexFormat.of().formatHex(bytes) + "', 'hex')";
        }
        if (value instanceof String text && text.contains("\\") && !grammar().has(Trait.SERVER_RESOLVES)) {
            return "(" + SqlLiterals.standard(text).replace("\\", "' || chr(92) || '") + ")";
        }
        // An escape string means the same whether or not standard_conforming_strings is on.
        return value instanceof String text && text.contains("\\")
                ? "E" + SqlLiterals.standard(text.replace("\\", "\\\\"))
                : SqlLiterals.standard(value);
    }

    @Override
    public String typeName(JDBCType type) {
        return switch (SqlLiterals.portableType(type)) {
            case BOOLEAN -> "bool";
            case INTEGER -> "int4";
            case BIGINT -> "int8";
            case DOUBLE -> "float8";
            case DECIMAL -> "numeric";
            case VARBINARY -> "bytea";
            case DATE -> "date";
            case TIME -> "time";
            case TIMESTAMP -> "timestamp";
            case TIMESTAMP_WITH_TIMEZONE -> "timestamptz";
            default -> "text";
        };
    }

    /** PostgreSQL's own scanner finds the built-in ones too, and judges each by the allowlist. */
    @Override
    public Routines routines(List<Routine> found, List<String> searchPath) {
        return grammar().has(Trait.SERVER_RESOLVES)
                ? new Routines(found, searchPath, Set.of())
                : super.routines(found, searchPath);
    }

    /** pgjdbc takes a {@code ?} in an operator for a parameter unless it is doubled. */
    @Override
    public String escapeForPreparedStatement(String sql) {
        StringBuilder escaped = new StringBuilder();
        int copied = 0;
        for (Token token : lex(sql)) {
            if (token.kind() == Token.Kind.OPERATOR) {
                escaped.append(sql, copied, token.span().start())
                        .append(token.span().text().replace("?", "??"));
                copied = token.span().end();
            }
        }
        return escaped.append(sql, copied, sql.length()).toString();
    }
}
