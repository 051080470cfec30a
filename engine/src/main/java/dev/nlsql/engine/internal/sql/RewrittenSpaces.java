package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.List;

/**
 * Before DuckDB lexes a query, it makes plain spaces of the Unicode ones that it takes to be outside quotes. That pass
 * loses track of the quotes at a block comment, an escape string or a dollar sign. After one of those, it may change a
 * value, or make another table's name of a quoted name.
 */
final class RewrittenSpaces {
    private RewrittenSpaces() {}

    /** Throws a {@link Fault} for a space that may be rewritten. */
    static void refuse(List<Token> tokens, String sql) {
        boolean lost = false;
        int end = 0;
        for (Token token : tokens) {
            Span span = token.span();
            lost |= sql.substring(end, span.start()).contains("/*") || misleads(token);
            end = span.end();
            for (int at = span.start(); lost && at < end; at++) {
                char c = sql.charAt(at);
                if (c >= 0x80 && Characters.isBlank(c)) {
                    throw Fault.invalid(("Syntax error at %s: %s may be read as a plain space after a /* comment, "
                                    + "an E'...' string or a $; write the query without those.")
                            .formatted(new Span(sql, at, at).position(), Characters.name(c)));
                }
            }
        }
    }

    private static boolean misleads(Token token) {
        String text = token.span().text();
        return token.kind() == Kind.STRING
                ? "$eE".indexOf(text.charAt(0)) >= 0
                : token.kind() == Kind.WORD && text.contains("$");
    }
}
