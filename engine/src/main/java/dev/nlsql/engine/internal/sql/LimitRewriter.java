package dev.nlsql.engine.internal.sql;

import java.util.ArrayList;
import java.util.List;

/** Writes {@code LIMIT n} as {@code TOP} or {@code FETCH FIRST}, for a grammar with {@link Trait#NO_LIMIT}. */
public final class LimitRewriter {
    private LimitRewriter() {}

    /** Throws a {@link Fault} if the text is no query. */
    public static String rewrite(String sql, Grammar grammar) {
        List<Token> tokens = Lexer.lex(sql, grammar);
        List<Edit> edits = new ArrayList<>();
        for (int i = 0; i + 2 < tokens.size(); i++) {
            Token after = tokens.get(i + 2);
            boolean endsQuery = after.is(")") || after.is(";") || after.kind() == Token.Kind.END;
            if (tokens.get(i).is("limit") && tokens.get(i + 1).kind() == Token.Kind.NUMBER && endsQuery) {
                Span clause = tokens.get(i).span().to(tokens.get(i + 1).span());
                String count = tokens.get(i + 1).value();
                edits.addAll(
                        grammar.has(Trait.TOP)
                                ? asTop(tokens.subList(0, i), clause, count)
                                : List.of(new Edit(clause, "FETCH FIRST " + count + " ROWS ONLY")));
            }
        }
        return Edit.apply(new Span(sql, 0, sql.length()), edits.stream());
    }

    /** {@code TOP} would limit only one operand of a set operation, and {@code FETCH} needs an order and an offset. */
    private static List<Edit> asTop(List<Token> before, Span clause, String count) {
        Span select = null;
        boolean combined = false;
        boolean ordered = false;
        int depth = 0;
        for (int i = before.size() - 1; i >= 0 && depth >= 0; i--) {
            Token token = before.get(i);
            depth += token.is(")") ? 1 : token.is("(") ? -1 : 0;
            if (depth == 0) {
                combined |= token.is("union") || token.is("except") || token.is("intersect");
                ordered |= token.is("order");
                if (token.is("select") && i + 1 < before.size()) {
                    Token next = before.get(i + 1);
                    select = (next.is("distinct") || next.is("all") ? next : token).span();
                }
            }
        }
        if (select == null || combined) {
            return List.of(new Edit(
                    clause, (ordered ? "" : "ORDER BY 1 ") + "OFFSET 0 ROWS FETCH NEXT " + count + " ROWS ONLY"));
        }
        Span withSpace =
                new Span(clause.sql(), before.get(before.size() - 1).span().end(), clause.end());
        return List.of(Edit.after(select, " TOP " + count), new Edit(withSpace, ""));
    }
}
