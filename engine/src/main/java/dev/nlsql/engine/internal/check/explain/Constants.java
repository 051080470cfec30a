package dev.nlsql.engine.internal.check.explain;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Quotes;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads the constants of a query. */
final class Constants {
    private static final Pattern WHOLE = Pattern.compile("-?\\d{1,6}(\\.0*)?");

    private Constants() {}

    /** The text of a plain string, which may be typed, as in {@code DATE '2025-11-01'}. */
    static Optional<String> text(Expr expression) {
        if (expression instanceof Expr.Cast cast) {
            return cast.type().last().equals("interval") ? Optional.empty() : text(cast.value());
        }
        String written = expression.span().text();
        return expression instanceof Expr.Literal
                        && written.length() > 1
                        && written.startsWith("'")
                        && written.endsWith("'")
                ? Optional.of(written.substring(1, written.length() - 1).replace("''", "'"))
                : Quotes.plainText(written).filter(any -> expression instanceof Expr.Literal);
    }

    /** A whole number, which may be signed, quoted or written as {@code 100.0}. */
    static Optional<Integer> integer(Expr expression) {
        String written = text(expression).orElse(expression.span().text());
        return WHOLE.matcher(written).matches()
                ? Optional.of(Integer.valueOf(StringUtils.substringBefore(written, '.')))
                : Optional.empty();
    }

    static boolean is(Expr expression, int number) {
        return integer(expression).equals(Optional.of(number));
    }

    static boolean is(Expr expression, String keyword) {
        return expression instanceof Expr.Literal && expression.span().text().equalsIgnoreCase(keyword);
    }

    /** A name that is given as a string or as a keyword, such as a unit of time. */
    static String word(Expr expression) {
        return text(expression).orElse(expression.span().excerpt()).toLowerCase(Locale.ROOT);
    }
}
