package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Grammar;
import dev.nlsql.engine.internal.sql.Lexer;
import dev.nlsql.engine.internal.sql.LimitRewriter;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.sql.Trait;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How one kind of warehouse reads SQL, and how to write for it. Immutable, and needs no connection. */
public abstract class SqlLanguage {
    private static final Pattern WORD = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");

    private static final Pattern UPPER_CASE = Pattern.compile("[A-Z][A-Z0-9_]*");

    private final Grammar grammar;
    private final BuiltInAllowlist builtIns;
    private final DateSyntax dates;
    private final PromptHints promptHints;

    protected SqlLanguage(Grammar grammar, BuiltInAllowlist builtIns, DateSyntax dates, PromptHints promptHints) {
        this.grammar = grammar;
        this.builtIns = builtIns;
        this.dates = dates;
        this.promptHints = promptHints;
    }

    public final DateSyntax dates() {
        return dates;
    }

    public final PromptHints promptHints() {
        return promptHints;
    }

    public final Grammar grammar() {
        return grammar;
    }

    /** Returns the tokens that the warehouse would see, ending in {@link Token.Kind#END}. Throws a {@link Fault}. */
    public final List<Token> lex(String sql) {
        return Lexer.lex(sql, grammar());
    }

    /** Spells a stored name in SQL, with quotes only where it needs them. */
    public String quote(String name) {
        String word = name.toLowerCase(Locale.ROOT);
        boolean plain = (grammar.has(Trait.UPPER_CASE_NAMES) ? UPPER_CASE : WORD)
                        .matcher(name)
                        .matches()
                && grammar.lookupKey(name).equals(word)
                && !grammar.needsQuotes(word);
        return plain ? name : grammar.quoted(name);
    }

    /** Spells a name that nlsql gives to something, so that a query can also write it without quotes if it is a word. */
    public final String quoteAlias(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return grammar.has(Trait.UPPER_CASE_NAMES)
                        && WORD.matcher(name).matches()
                        && quote(upper).equals(upper)
                ? name
                : quote(name);
    }

    /** Rewrites a query that has no parameters so that a {@link java.sql.PreparedStatement} finds none in it. */
    public String escapeForPreparedStatement(String sql) {
        return sql;
    }

    /**
     * Writes a constant for a String, Boolean, Number, byte[], LocalDate, LocalTime, LocalDateTime, OffsetDateTime or
     * Instant. It must be one operand wherever it is put, and mean the same under every setting.
     */
    public abstract String literal(@Nullable Object value);

    /** Writes a day so that it compares with a date and with any kind of timestamp. */
    public String comparableDay(LocalDate day) {
        return literal(day);
    }

    /** Writes the clause that ends a query which is yet to be compiled. There a {@code LIMIT} may become {@code TOP}. */
    public final String limit(int rows) {
        return grammar.has(Trait.NO_LIMIT) && !grammar.has(Trait.TOP)
                ? "FETCH FIRST " + rows + " ROWS ONLY"
                : "LIMIT " + rows;
    }

    /** Rewrites each {@code LIMIT n} of a query, where the warehouse limits rows in another way. */
    public final String withOwnLimits(String sql) {
        return grammar.has(Trait.NO_LIMIT) ? LimitRewriter.rewrite(sql, grammar) : sql;
    }

    /** Returns what the warehouse's driver would give as {@code getColumnTypeName} for such a column. */
    public abstract String typeName(JDBCType type);

    /** Writes a query for these rows of {@link #literal} values, in order. The columns are typed even with no rows. */
    public String valuesQuery(List<TypedColumn> columns, List<? extends List<? extends @Nullable Object>> rows) {
        return new ValuesQuery(this, columns, rows).withColumnList(this::typeName);
    }

    /** Returns the warehouse's own routines, of which the allowlist's are safe, with those that a scanner found. */
    public Routines routines(List<Routine> found, List<String> searchPath) {
        return builtIns.toRoutines(grammar.operators(), found, searchPath);
    }

    /**
     * Writes a query for {@code items} from another one, which gets this name and these names of columns. Most
     * warehouses take such a list for a CTE, and not all of those for a subquery.
     */
    public Enclosure selectFromQuery(String items, String name, String columns) {
        return new Enclosure("WITH " + name + " (" + columns + ") AS (", ") SELECT " + items + " FROM " + name);
    }

    /** The text on either side of a query. */
    public record Enclosure(String before, String after) {}

    /** A column of {@link #valuesQuery}. */
    public record TypedColumn(String name, JDBCType type) {}
}
