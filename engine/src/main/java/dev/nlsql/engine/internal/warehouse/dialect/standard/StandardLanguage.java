package dev.nlsql.engine.internal.warehouse.dialect.standard;

import com.google.common.collect.Lists;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Quotes.Escapes;
import dev.nlsql.engine.internal.sql.Trait;
import dev.nlsql.engine.internal.warehouse.dialect.BuiltInAllowlist;
import dev.nlsql.engine.internal.warehouse.dialect.PromptHints;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLiterals;
import java.sql.JDBCType;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * The part of standard SQL that databases agree on, for one that nlsql knows nothing else about. Whatever any
 * well-known database would split into other tokens, or take for the start of another statement, is refused.
 */
public final class StandardLanguage extends SqlLanguage {

    private static final Pattern SPECIAL_CHARACTER = Pattern.compile("['\\\\\\n\\r]|\\$(?=\\{)");

    private static final Grammar GRAMMAR = Grammar.BASE
            .with(
                    Trait.CONTINUED_COMMENTS,
                    Trait.DOLLARS_IN_NAMES,
                    Trait.UPPER_CASE_NAMES,
                    Trait.NO_LIMIT,
                    Trait.UNLISTED_COLUMNS,
                    Trait.UNLISTED_SCHEMAS,
                    Trait.EXECUTABLE_COMMENTS,
                    Trait.AMBIGUOUS_TRIPLE_QUOTES,
                    Trait.CASE_IGNORED,
                    Trait.ALIASES_IN_ORDER)
            .withReserved("""
                    all and any as asc between both case cast check column constraint cross default desc distinct else
                    end except exists false fetch for foreign from full group having in inner intersect into is join
                    leading like limit minus natural not null offset on or order outer primary qualify select some
                    table then top trailing true union unique using values when where window with alter backup begin
                    break call checkpoint commit continue create dbcc deallocate declare delete deny drop exec execute
                    goto grant insert kill merge print raiserror readtext reconfigure restore return revert revoke
                    rollback save set setuser shutdown throw truncate update updatetext use waitfor while writetext""")
            .withFunctionsOnly("left right")
            .withNiladic("""
                    current_date current_time current_timestamp localtime localtimestamp current_catalog current_path
                    current_role current_schema current_user session_user system_user user""")
            // Names that columns often have, and that the standard or some database reserves.
            .withWordsToQuote("""
                    access array asymmetric authorization by comment condition count current date day file function
                    hour identity if index interval key language level member method minute mode month number of open
                    option percent period plan position public range rank resource result row rownum rows schema
                    second session size start symmetric system time timestamp to uescape uid unknown value view year""")
            .withOperators("+ - * / % || = <> != < <= > >= regexp rlike")
            .withCasts("try_cast")
            .withForbidden("nextval currval", "a query may not use a sequence")
            .withForbidden("pivot unpivot", "it reads columns that it does not name")
            .withForbidden("//", "some databases take it for a comment")
            .withForbidden("@", "a query may not use a variable or a link")
            .withUnlistedTables(BuiltInAllowlist.UNLISTED_TABLES);

    private static final PromptHints HINTS = new PromptHints(
            "CURRENT_DATE",
            "CURRENT_DATE - (EXTRACT(DAY FROM CURRENT_DATE) - 1) * INTERVAL '1' DAY - INTERVAL '1' MONTH",
            "Use no vendor's functions or syntax: write CAST, EXTRACT, CASE and FETCH FIRST n ROWS ONLY."
                    + " Dividing integers may drop the fraction.");

    private static final Grammar WITH_DOUBLE_QUOTES = GRAMMAR.withStrings("' x'", Escapes.DOUBLED_AND_MAYBE_BACKSLASH)
            .withNames("\"", Escapes.DOUBLED_AND_MAYBE_BACKSLASH);

    /** Where names are in backticks, double quotes make text, and the escapes are BigQuery's or Spark's. */
    private static final Grammar WITH_BACKTICKS = GRAMMAR.withStrings("' x'", Escapes.UNKNOWN)
            .withNames("`", Escapes.UNKNOWN)
            .with(Trait.SUBSTITUTED_VARIABLES);

    /** Where the driver names no identifier quote, double quotes may make text. Backticks never do, and stand in. */
    public StandardLanguage(@Nullable String quote) {
        super(grammar(quote), StandardAllowlist.BUILT_INS, new StandardDates(), HINTS);
    }

    private static Grammar grammar(@Nullable String quote) {
        if (StringUtils.isBlank(quote)) {
            return WITH_BACKTICKS.without(Trait.UPPER_CASE_NAMES);
        }
        return "`".equals(quote) ? WITH_BACKTICKS : WITH_DOUBLE_QUOTES;
    }

    @Override
    public String literal(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return SqlLiterals.standard(value);
        }
        String plain = text.replace("\0", "");
        return grammar().has(Trait.SUBSTITUTED_VARIABLES) ? withCharacterCodes(plain) : inPaddedParts(plain);
    }

    /** Writes a string without any character that the database reads specially between quotes. */
    private static String withCharacterCodes(String text) {
        String spelt = SPECIAL_CHARACTER
                .matcher(text)
                .replaceAll(special -> "', CHR(" + (int) special.group().charAt(0) + "), '");
        return spelt.equals(text) ? "'" + text + "'" : "CONCAT('" + spelt + "')";
    }

    /**
     * A backslash before a quote could move the string's end, and so could three quotes. So the text is split there, and
     * a space is put between and cut off.
     */
    private static String inPaddedParts(String text) {
        List<String> parts = Lists.transform(List.of(text.split("(?<=[\\\\'])(?=')", -1)), StandardLanguage::padded);
        return parts.size() == 1 ? parts.get(0) : "(" + String.join(" || ", parts) + ")";
    }

    private static String padded(String part) {
        boolean leading = part.startsWith("'");
        boolean trailing = part.endsWith("\\");
        String constant = SqlLiterals.standard((leading ? " " : "") + part + (trailing ? " " : ""));
        String ends = leading && trailing ? "BOTH" : leading ? "LEADING" : "TRAILING";
        return leading || trailing ? "TRIM(" + ends + " ' ' FROM " + constant + ")" : constant;
    }

    @Override
    public String typeName(JDBCType type) {
        return SqlLiterals.standardTypeName(type);
    }
}
