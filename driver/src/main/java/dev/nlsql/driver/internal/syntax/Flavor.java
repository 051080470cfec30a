package dev.nlsql.driver.internal.syntax;

import dev.nlsql.driver.internal.syntax.Paging.RowRange;
import dev.nlsql.engine.internal.warehouse.dialect.WarehouseType;
import java.util.Optional;
import java.util.Set;

/**
 * What must be known of a warehouse's SQL to find commands within it. The engine's lexers will not do: they refuse
 * what they do not know, and plain SQL must pass whatever it holds.
 */
@SuppressWarnings("ImmutableEnumChecker") // The sets are unmodifiable.
public enum Flavor {
    POSTGRES(
            "\"",
            "",
            "",
            Rule.TAGGED_STRINGS,
            Rule.DOLLAR_STRINGS,
            Rule.ESCAPE_STRINGS,
            Rule.NESTED_COMMENTS,
            Rule.RETURN_ENDS_COMMENT,
            Rule.QUESTION_MARK_OPERATORS,
            Rule.NO_LONE_TABLE),
    DUCKDB(
            "\"",
            "",
            "?$",
            Rule.TAGGED_STRINGS,
            Rule.DOLLAR_STRINGS,
            Rule.ESCAPE_STRINGS,
            Rule.NESTED_COMMENTS,
            Rule.RETURN_ENDS_COMMENT,
            Rule.NO_LONE_TABLE),
    SQLITE("\"`[", "", "?:@$#", Rule.ALWAYS_RECURSIVE),
    MYSQL("\"`", "'\"", "", Rule.HASH_COMMENTS, Rule.SPACE_AFTER_DASHES, Rule.EXECUTABLE_COMMENTS),
    TRINO("\"`", "", "", Rule.RETURN_ENDS_COMMENT),
    SPARK("\"`", "'\"", "", Rule.RAW_STRINGS, Rule.NESTED_COMMENTS, Rule.RETURN_ENDS_COMMENT),
    SNOWFLAKE("\"", "'", "", Rule.DOLLAR_STRINGS, Rule.RETURN_ENDS_COMMENT, Rule.SLASH_COMMENTS, Rule.ALWAYS_RECURSIVE),
    BIGQUERY("\"`", "'\"`", "", Rule.TRIPLE_QUOTES, Rule.HASH_COMMENTS, Rule.RETURN_ENDS_COMMENT),
    SQLSERVER(
            "\"[",
            "",
            "",
            Rule.DOUBLED_BRACKETS,
            Rule.NESTED_COMMENTS,
            Rule.RETURN_ENDS_COMMENT,
            Rule.ALWAYS_RECURSIVE,
            Rule.OFFSET_WITH_ORDER),
    /** Whatever any warehouse takes for a quote or a comment is one. */
    OTHER(
            "\"`[",
            "",
            "",
            Rule.TAGGED_STRINGS,
            Rule.DOLLAR_STRINGS,
            Rule.ESCAPE_STRINGS,
            Rule.NESTED_COMMENTS,
            Rule.RETURN_ENDS_COMMENT,
            Rule.DOUBLED_BRACKETS,
            Rule.SLASH_COMMENTS,
            Rule.ALWAYS_RECURSIVE);

    /** A way in which some warehouses read SQL. */
    enum Rule {
        /** {@code $$...$$}. */
        DOLLAR_STRINGS,
        /** Those may have a tag, as in {@code $tag$...$tag$}. */
        TAGGED_STRINGS,
        /** A backslash escapes in {@code E'...'}. */
        ESCAPE_STRINGS,
        /** Nothing escapes in {@code r'...'}. */
        RAW_STRINGS,
        /** Three quotes start a string that only three more end. */
        TRIPLE_QUOTES,
        /** {@code ]]} does not end a name in square brackets. */
        DOUBLED_BRACKETS,
        NESTED_COMMENTS,
        HASH_COMMENTS,
        /** {@code --} starts a comment only before white space, so {@code 1--1} is 2. */
        SPACE_AFTER_DASHES,
        /** The server runs a comment that starts with {@code !} or {@code M!}. */
        EXECUTABLE_COMMENTS,
        /** A subquery takes neither of {@code ORDER BY} and {@code OFFSET} without the other. */
        OFFSET_WITH_ORDER,
        RETURN_ENDS_COMMENT,
        SLASH_COMMENTS,
        /** A {@code ?} can be an operator, which a prepared statement doubles. */
        QUESTION_MARK_OPERATORS,
        /** A table and its alias cannot stand alone in parentheses. */
        NO_LONE_TABLE,
        /** A CTE can read itself and those after it, even without RECURSIVE. */
        ALWAYS_RECURSIVE
    }

    private final String nameQuotes;
    private final String escapedQuotes;
    private final String parameterPrefixes;
    private final Set<Rule> rules;

    Flavor(String nameQuotes, String escapedQuotes, String parameterPrefixes, Rule... rules) {
        this.nameQuotes = nameQuotes;
        this.escapedQuotes = escapedQuotes;
        this.parameterPrefixes = parameterPrefixes;
        this.rules = Set.of(rules);
    }

    /** {@code named} is the value of {@code nlsql.dialect}, which counts only where the product is unknown. */
    public static Flavor of(String product, Optional<String> named) {
        WarehouseType type = WarehouseType.forProduct(product);
        return switch (type == WarehouseType.OTHER
                ? named.flatMap(WarehouseType::forOptionValue).orElse(type)
                : type) {
            case POSTGRESQL, POSTGRESQL_COMPATIBLE, REDSHIFT -> POSTGRES;
            case DUCKDB -> DUCKDB;
            case SQLITE -> SQLITE;
            case MARIADB -> MYSQL;
            case TRINO -> TRINO;
            case SPARK -> SPARK;
            case SNOWFLAKE -> SNOWFLAKE;
            case BIGQUERY -> BIGQUERY;
            case SQLSERVER -> SQLSERVER;
            case OTHER -> OTHER;
        };
    }

    boolean has(Rule rule) {
        return rules.contains(rule);
    }

    /** The characters that open a quoted name. */
    String nameQuotes() {
        return nameQuotes;
    }

    boolean backslashEscapesIn(char quote) {
        return escapedQuotes.indexOf(quote) >= 0;
    }

    /** The characters that make a parameter of the word after them. */
    String parameterPrefixes() {
        return parameterPrefixes;
    }

    /** Whether a query ends in an ORDER BY of its own and has no row limit, so that one can be appended. */
    public boolean takesPaging(String query) {
        PlainSqlLexer lexer = new PlainSqlLexer(query, this);
        boolean ordered = false;
        int depth = 0;
        for (PlainSqlLexer.Token token = lexer.next(); token != null; token = lexer.next()) {
            String key = token.key();
            depth += key.equals("(") ? 1 : key.equals(")") ? -1 : 0;
            if (depth == 0 && Set.of("LIMIT", "OFFSET", "FETCH", "TOP").contains(key)) {
                return false;
            }
            ordered |= depth == 0 && key.equals("ORDER");
        }
        return ordered;
    }

    /** Whether a query has this name, given in upper case, where it could be a table's that has no schema. */
    public boolean leavesUnqualified(String query, String name) {
        PlainSqlLexer lexer = new PlainSqlLexer(query, this);
        String before = "";
        boolean seen = false;
        for (PlainSqlLexer.Token token = lexer.next(); token != null; token = lexer.next()) {
            if (seen && !token.key().equals(".")) {
                return true;
            }
            seen = !before.equals(".") && token.name().equals(name);
            before = token.key();
        }
        return seen;
    }

    /** The clause that keeps these rows of a subquery, if it needs one. {@code ordered} is as {@link #takesPaging} says. */
    public String paging(RowRange range, boolean ordered) {
        if (has(Rule.OFFSET_WITH_ORDER) && ordered) {
            return " " + paging(range);
        }
        return range.equals(RowRange.ALL)
                ? ""
                : (has(Rule.OFFSET_WITH_ORDER) ? " ORDER BY (SELECT NULL) " : " ") + paging(range);
    }

    private String paging(RowRange range) {
        return switch (this) {
            case POSTGRES, DUCKDB, SQLITE, MYSQL, SNOWFLAKE, BIGQUERY ->
                "LIMIT " + Math.min(range.limit(), Long.MAX_VALUE / 4) + " OFFSET " + range.offset();
            // The two must add up to an int.
            case SPARK ->
                (range.limit() < Integer.MAX_VALUE - range.offset() ? "LIMIT " + range.limit() + " " : "") + "OFFSET "
                        + Math.min(range.offset(), Integer.MAX_VALUE);
            case TRINO -> "OFFSET " + range.offset() + (range.isLimited() ? " LIMIT " + range.limit() : "");
            case SQLSERVER, OTHER ->
                "OFFSET " + range.offset() + " ROWS"
                        + (range.isLimited() ? " FETCH NEXT " + range.limit() + " ROWS ONLY" : "");
        };
    }
}
