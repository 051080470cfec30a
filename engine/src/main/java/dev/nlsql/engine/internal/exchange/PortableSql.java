package dev.nlsql.engine.internal.exchange;

import dev.nlsql.catalog.internal.importer.semantic.LogicalModel.Expression;
import dev.nlsql.catalog.internal.notes.yaml.WrittenNames;
import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Rewrites a semantic model's SQL so that it gives the same values on this warehouse. The checks find what does not run
 * here. They cannot find what runs and differs, as Snowflake's {@code CONCAT} and {@code GREATEST} do over a NULL, so a
 * vendor's SQL may use only what is known to mean the same everywhere.
 */
final class PortableSql {
    private static final int MAX_DEPTH = 100;
    private static final Pattern QUOTED_OR_COMMENT =
            Pattern.compile("(?s)'[^']*+'|((?:\"[^\"]*+\")++)|(--[^\n]*+|/\\*.*?\\*/)");

    /** The functions, and the keywords and types that a parenthesis may follow. */
    private static final Set<String> SAME_EVERYWHERE = NameWords.wordSet("""
            sum count count_if avg min max median stddev_samp stddev_pop var_samp var_pop corr percentile_cont
            percentile_disc row_number rank dense_rank ntile lag lead abs round floor ceil sign sqrt power exp ln mod
            coalesce nullif lower upper replace cast date_trunc extract year quarter month day current_date
            select distinct from join on using where and or not in exists between like case when then else as by having
            over group filter union all intersect except decimal numeric varchar""");

    private static final Set<String> SAME_TYPES = NameWords.wordSet("date timestamp varchar text double float boolean");
    private static final Set<String> SAME_FIELDS = NameWords.wordSet("year quarter month day hour minute");

    /** By name and number of arguments. MariaDB's {@code STDDEV} and {@code VARIANCE} are of the population. */
    private static final Map<String, String> REWRITTEN = Map.of(
            "stddev 1", "STDDEV_SAMP(%s)",
            "variance 1", "VAR_SAMP(%s)",
            "nvl 2", "COALESCE(%s, %s)",
            "ifnull 2", "COALESCE(%s, %s)",
            "zeroifnull 1", "COALESCE(%s, 0)",
            "iff 3", "CASE WHEN %s THEN %s ELSE %s END",
            "div0 2", "CASE WHEN (%2$s) = 0 AND (%1$s) IS NOT NULL THEN 0 ELSE (%1$s) %3$s/ (%2$s) END");

    private final String sql;
    private final List<Token> tokens;
    private final String vendor;

    /** What goes before a division, since the vendors that we read keep a quotient's fraction. */
    private final String exactly;

    private int next;

    private PortableSql(String sql, String vendor, Dialect dialect) {
        this.sql = sql;
        this.tokens = dialect.lex(sql);
        this.vendor = vendor;
        this.exactly = vendor.isEmpty() ? "" : dialect.typeRules().quotientFactor();
    }

    /** Returns it without comments, or throws a {@link Fault}. */
    static String translate(Expression expression, Dialect dialect) {
        if (expression.problem() != null) {
            throw Fault.invalid(expression.problem());
        }
        if (expression.vendor().equalsIgnoreCase(dialect.name())) {
            return expression.sql();
        }
        String quoted = QUOTED_OR_COMMENT.matcher(expression.sql()).replaceAll(part -> {
            String name = part.group(1);
            return Matcher.quoteReplacement(
                    name != null
                            ? dialect.language().grammar().quoted(WrittenNames.unquote(name))
                            : part.group(2) != null ? " " : part.group());
        });
        PortableSql translation = new PortableSql(quoted, expression.vendor(), dialect);
        String translated = String.join(",", translation.readList("", 0)).strip();
        if (translation.tokens.get(translation.next).kind() != Token.Kind.END) {
            throw Fault.invalid("Their parentheses do not match.");
        }
        return translated;
    }

    /** Reads up to a closing parenthesis, and returns what stands between the commas. */
    private List<String> readList(String function, int depth) {
        List<String> items = new ArrayList<>();
        StringBuilder item = new StringBuilder();
        while (!tokens.get(next).is(")") && tokens.get(next).kind() != Token.Kind.END) {
            item.append(spaceBefore(next));
            Token token = tokens.get(next++);
            if (!vendor.isEmpty()) {
                requireSameMeaning(token, function);
            }
            if (token.is(",")) {
                items.add(item.toString());
                item.setLength(0);
            } else if (token.is("(")) {
                item.append("(")
                        .append(String.join(",", readParentheses("", depth)))
                        .append(")");
            } else if (token.kind() == Token.Kind.WORD && tokens.get(next).is("(")) {
                item.append(readCall(token, depth));
            } else {
                item.append(token.is("/") ? exactly : "").append(token.span().text());
            }
        }
        items.add(item.append(spaceBefore(next)).toString());
        return items;
    }

    private String readCall(Token name, int depth) {
        String space = spaceBefore(next++);
        List<String> arguments = readParentheses(name.value(), depth);
        String template = REWRITTEN.get(name.value() + " " + arguments.size());
        if (template != null) {
            return template.formatted(Stream.concat(arguments.stream().map(String::strip), Stream.of(exactly))
                    .toArray());
        }
        if (!vendor.isEmpty() && !SAME_EVERYWHERE.contains(name.value())) {
            throw differs(name.span().text());
        }
        return name.span().text() + space + "(" + String.join(",", arguments) + ")";
    }

    private List<String> readParentheses(String function, int depth) {
        if (depth > MAX_DEPTH) {
            throw Fault.invalid("They are nested too deeply.");
        }
        List<String> items = readList(function, depth + 1);
        if (!tokens.get(next).is(")")) {
            throw Fault.invalid("Their parentheses do not match.");
        }
        next++;
        return items;
    }

    /** A cast to a whole number rounds on some warehouses and truncates on others, and weeks are numbered variously. */
    private void requireSameMeaning(Token token, String function) {
        Token following = tokens.get(next);
        if ((token.is("::") || (token.is("as") && function.equals("cast")))
                && !SAME_TYPES.contains(following.value())) {
            throw differs("A cast to " + following.span().text());
        }
        if (function.equals("extract") && following.is("from") && !SAME_FIELDS.contains(token.value())) {
            throw differs("EXTRACT of " + token.span().text());
        }
        if (token.kind() == Token.Kind.STRING && token.span().text().contains("\\")) {
            throw differs("A backslash");
        }
    }

    private Fault differs(String what) {
        return Fault.invalid(what + " may give other values here than in " + vendor + ".");
    }

    private String spaceBefore(int index) {
        return index == 0
                ? ""
                : sql.substring(
                        tokens.get(index - 1).span().end(),
                        tokens.get(index).span().start());
    }
}
