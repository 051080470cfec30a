package dev.nlsql.engine.internal.sql;

/** A way in which some warehouses read SQL and others do not. Each {@link Grammar} has a set of them. */
public enum Trait {
    /** Block comments nest. */
    NESTED_COMMENTS,
    /** {@code --} starts a comment only before white space. */
    SPACE_AFTER_DASHES,
    /** A carriage return is known to end a line comment. Elsewhere one is rejected, unless a line feed follows. */
    RETURN_ENDS_COMMENT,
    /** It is not known whether a form feed or one of Unicode's line breaks ends a line comment. */
    AMBIGUOUS_LINE_ENDS,
    /** A backslash may continue a line comment on the next line. */
    CONTINUED_COMMENTS,
    /** The comment {@code #legacySQL} has the query read as another language. */
    LANGUAGE_COMMENTS,
    /** The server runs or obeys a comment that starts with {@code !}, {@code M!} or {@code +}. */
    EXECUTABLE_COMMENTS,
    /** {@code $tag$...$tag$}. */
    DOLLAR_QUOTES,
    /** A string goes on at a quote after a line break. */
    CONTINUED_STRINGS,
    /** Three quotes may start a string that only three more end. */
    AMBIGUOUS_TRIPLE_QUOTES,
    /** <code>${name}</code> may be replaced before the query is read. */
    SUBSTITUTED_VARIABLES,
    /** Unicode spaces become plain ones, at times also in quotes. */
    REWRITTEN_SPACES,
    /** One pair of quotes may hold a whole dotted name. */
    QUOTED_PATHS,
    DOLLARS_IN_NAMES,
    /** Any character beyond ASCII may be part of a name. */
    NON_ASCII_NAMES,
    /** A name is looked up by its first 63 bytes. */
    TRUNCATED_NAMES,
    /** A name without quotes is stored in upper case, so any other needs them. */
    UPPER_CASE_NAMES,
    /** {@code 10L} and {@code 1.5BD}. */
    NUMBER_SUFFIXES,
    /** {@code ;WITH}, a habit where statements need no semicolon after them. */
    SEMICOLON_BEFORE_WITH,
    /** {@code 0x1F}. */
    HEX_NUMBERS,
    /** Any run of symbols is one operator, looked up by name. */
    OPERATOR_RUNS,
    /** Names are looked up without regard to the case of ASCII letters, also in quotes. */
    ASCII_CASE_IGNORED,
    /** Names are looked up without regard to the case of any letter, also in quotes. */
    CASE_IGNORED,
    /** Names are compared by a collation, which may give a character beyond ASCII no weight at all. */
    COLLATED_NAMES,
    /** A table's name must be spelt as it is stored, although other names ignore letter case. */
    EXACT_TABLE_NAMES,

    /** A constant of any type, as in {@code uuid '...'}. Elsewhere only dates, times and intervals have one. */
    TYPED_CONSTANTS,
    /** {@code ARRAY[...]} and subscripts. */
    ARRAYS,
    /** Subscripts that are whole numbers, where brackets around anything else may be read as quotes. */
    NUMBERED_SUBSCRIPTS,
    /** {@code [1, 2]}, and {@code IN} before a list. */
    LIST_LITERALS,
    /** Structs or objects in braces. */
    BRACE_LITERALS,
    /** {@code [f(x) FOR x IN list IF condition]}. */
    LIST_COMPREHENSIONS,
    /** {@code STRUCT(a AS name)} and {@code SELECT AS STRUCT}. */
    STRUCT_CALLS,
    /** {@code ARRAY<STRING>} and {@code STRUCT<a INT>}. */
    ANGLED_TYPES,
    /** {@code column:key.key} reads from JSON. */
    COLON_PATHS,
    /** {@code VARIADIC} before an argument. */
    VARIADIC_ARGUMENTS,
    /** {@code TRIM} calls a function named {@code btrim}. */
    TRIM_CALLS_BTRIM,
    /** {@code FILTER (WHERE ...)} may be written after an aggregate. */
    AGGREGATE_FILTER,
    /** {@code APPROXIMATE} before an aggregate. */
    APPROXIMATE_AGGREGATES,
    /** {@code CONVERT(type, value, style)}. */
    CONVERT_TYPE_FIRST,
    /** {@code SELECT TOP 5}. */
    TOP,
    /** There is no {@code LIMIT}: rows are limited with {@link #TOP}, or else with {@code FETCH FIRST}. */
    NO_LIMIT,
    /** {@code SELECT name = value}. */
    ASSIGNED_ALIASES,
    /** {@code SELECT name: value}. */
    PREFIX_ALIASES,
    /** A reserved word may be an alias even without {@code AS}. */
    RESERVED_ALIASES,
    EMPTY_SELECT_LISTS,
    /** A column without an alias is named after its function or type, and not after its whole text. */
    DERIVED_COLUMN_NAMES,
    /** {@code ONLY t} and {@code t *}. */
    TABLE_INHERITANCE,
    /** Parentheses after a table's alias may hold hints or a point in time, so they are no list of columns. */
    TABLE_OPTIONS,
    /** {@code WITH (NOLOCK)} and {@code OPTION (MAXRECURSION n)}. */
    HINTS,
    /** {@code TABLE(f(x))} in {@code FROM}. */
    TABLE_CALLS,
    /** {@code TABLESAMPLE (10 PERCENT)} and {@code SAMPLE (5 ROWS)}. */
    SIZED_SAMPLES,
    /** {@code [LEFT] SEMI JOIN} and {@code [LEFT] ANTI JOIN}. */
    SEMI_JOINS,
    /** {@code CROSS APPLY} and {@code OUTER APPLY}. */
    APPLY_JOINS,
    /** {@code LATERAL VIEW explode(a) t AS x}. */
    LATERAL_VIEWS,
    /** The alias of {@code UNNEST} names each element, which may have fields. {@code WITH OFFSET} may follow. */
    ELEMENT_ALIASES,
    /** Those fields need no qualifier. */
    BARE_ELEMENT_FIELDS,
    /** {@code FROM t, t.array AS element}. */
    ARRAY_PATHS,
    /** {@code FROM VALUES (1), (2)}, with no parentheses around it. */
    VALUES_IN_FROM,
    /** {@code WITH (name type 'path')} after a function in {@code FROM}. */
    FUNCTION_SCHEMAS,
    /** {@code ASOF JOIN t MATCH_CONDITION (a >= b)}, which keeps the rows that have no match. */
    MATCH_CONDITIONS,
    /** {@code x -> x + 1} as an argument. */
    LAMBDAS,
    /** {@code a -> b} as an argument may be a lambda or a JSON operator. */
    AMBIGUOUS_ARROW,
    /** {@code LIMIT offset, count}. */
    LIMIT_COMMA,
    /** {@code AS 'name'}. */
    STRING_ALIASES,
    /** A join needs no condition, and a lone table may stand in parentheses. */
    LOOSE_JOINS,
    /** A comma in {@code FROM} binds as tightly as {@code JOIN}. */
    COMMA_IS_JOIN,
    /** In {@code *}, a column of {@code USING} stays where the left side has it, and does not come first. */
    USING_IN_PLACE,
    ASOF_JOINS,
    /** {@code a IS b}, for any two values. */
    IS_OPERATOR,
    /** {@code a NOT NULL}. */
    POSTFIX_NOT_NULL,

    /** A cast may name any type and runs no code, and no constant has a type before it. */
    DYNAMIC_TYPES,
    /** {@code CONVERT}, and {@code CHARACTER SET} after a type. */
    CHARACTER_SETS,
    /** {@code SEPARATOR} and {@code LIMIT} inside a call. */
    GROUP_CONCAT_CLAUSES,
    /** {@code ANY_VALUE(a HAVING MAX b)}. */
    HAVING_IN_CALLS,
    /** An interval's unit is one of the standard's six, so that a word such as {@code days} after it is an alias. */
    STANDARD_INTERVAL_UNITS,
    /** {@code INTERVAL 3 DAY} and {@code INTERVAL (n) DAY}. */
    INTERVAL_NUMBERS,
    /** {@code INTERVAL n + 1 DAY}. */
    INTERVAL_EXPRESSIONS,
    /** Set operators have equal precedence, and their result may be sorted by a column of any operand. */
    FLAT_SET_OPERATIONS,
    /** {@code FROM t SELECT a}, or {@code FROM t} alone. */
    FROM_FIRST,
    FROM_DUAL,
    /** {@code * EXCLUDE (a)}. */
    STAR_EXCLUDE,
    /** {@code * EXCEPT (a)}. */
    STAR_EXCEPT,
    /** {@code * REPLACE (value AS a)}. */
    STAR_REPLACE,
    /** {@code UNION BY NAME}. */
    UNION_BY_NAME,
    /** {@code GROUP BY ALL} and {@code ORDER BY ALL}. */
    BY_ALL,
    WITH_ROLLUP,
    /** There is no {@code GROUPING()} to tell a subtotal by. */
    NO_GROUPING_FUNCTION,
    /** {@code GROUP BY} takes neither an output's position nor its alias. */
    NO_GROUPING_BY_OUTPUT,
    /** A computed grouping key is recognised only as a whole output or sort key, and not within an expression. */
    WHOLE_GROUP_KEYS,
    /** {@code WITH} may only start the statement, and takes no {@code RECURSIVE}. */
    OUTERMOST_WITH,
    /** A set operator needs {@code ALL} or {@code DISTINCT}. */
    QUANTIFIED_SET_OPERATORS,
    /** {@code ROW_NUMBER} needs an {@code ORDER BY}. */
    ORDERED_ROW_NUMBERS,
    QUALIFY,
    TRAILING_COMMAS,
    /** {@code VALUES 1, 2}. */
    BARE_VALUES,

    /** The server can say what a query would read and run, so it settles what the guard cannot. */
    SERVER_RESOLVES,
    /** A table's name is a value: its whole row. */
    WHOLE_ROWS,
    /** {@code column.field} needs no parentheses. */
    DOTTED_FIELDS,
    /** {@code (value).name} may call any function of that name, and the server cannot say whether it does. */
    FIELDS_MAY_BE_CALLS,
    /** A double-quoted word is text if no column has that name. */
    QUOTED_TEXT,
    /** A double-quoted word is text or a name, depending on a setting. */
    AMBIGUOUS_DOUBLE_QUOTES,
    /** A table may have columns that the warehouse does not list. */
    UNLISTED_COLUMNS,
    /** A table's name may be looked up in a schema that is not known to be on the path, also by a dot in its quotes. */
    UNLISTED_SCHEMAS,
    /** Every table has a {@code rowid}. */
    ROW_IDS,
    /** A full-text table has a column of its own name, which searches all the others, and {@code rank}. */
    FULL_TEXT_COLUMNS,
    /** A select list's aliases can be used within {@code ORDER BY} expressions. */
    ALIASES_IN_ORDER,
    /** Aliases can be used within {@code GROUP BY}, {@code HAVING} and windows. */
    ALIASES_IN_GROUPS,
    /** Aliases can be used in {@code WHERE}. */
    ALIASES_IN_WHERE,
    /** Aliases can be used later in the select list. */
    ALIASES_IN_SELECT,
    /** A CTE sees itself and its later siblings without {@code RECURSIVE}. */
    ALWAYS_RECURSIVE,
    /** A CTE whose {@code UNION ALL} reads its own name is recursive without the word. */
    IMPLIED_RECURSION,
    /** Even a recursive CTE does not see its later siblings, so the name of one means a table there. */
    ORDERED_CTES,
    /** A subquery in {@code FROM} sees the items to its left without {@code LATERAL}. */
    ALWAYS_LATERAL,
    /** A grouped query may select columns that it does not group by. */
    BARE_COLUMNS,
    /** Beside {@code min} or {@code max}, they come from the row that has that value. */
    BARE_COLUMNS_OF_EXTREME,
    /** A subquery that stands for one value may have several rows, of which the first counts. */
    FIRST_ROW_OF_SUBQUERY,
    /** A number that is compared with a column of text is compared as text. */
    COLUMN_AFFINITY,
    /** A name that matches no table may be read as a file's. */
    FILE_TABLES,
    /** A column that is NULL in the first two operands of a {@code UNION} is text, whatever the third has. */
    PAIRWISE_UNION_TYPES
}
