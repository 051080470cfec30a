package dev.nlsql.engine.internal.compile;

import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.TypeRules;
import java.util.ArrayList;
import java.util.List;

/** Makes each average in a query over metrics keep its fraction, on a warehouse that would drop it from integers. */
final class AveragePass implements CompilerPass {
    @Override
    public String rewrite(ParsedSql sql, Compilation compilation) {
        TypeRules rules = compilation.dialect().typeRules();
        if (!rules.integerAverages()
                || compilation.expansions().stream().noneMatch(Expansion.MetricUsed.class::isInstance)) {
            return sql.text();
        }
        List<Token> tokens = sql.tokens();
        List<Edit> edits = new ArrayList<>();
        for (int i = 1; i < tokens.size(); i++) {
            if (tokens.get(i - 1).is("avg")
                    && tokens.get(i).is("(")
                    && !tokens.get(i + 1).is(")")) {
                edits.addAll(Edit.around(argument(tokens, i), "CAST(", " AS " + rules.quotientType() + ")"));
            }
        }
        return sql.with(edits);
    }

    private static Span argument(List<Token> tokens, int open) {
        int close = open;
        for (int depth = 1; depth > 0; ) {
            Token token = tokens.get(++close);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        }
        boolean quantified =
                tokens.get(open + 1).is("distinct") || tokens.get(open + 1).is("all");
        return tokens.get(open + (quantified ? 2 : 1))
                .span()
                .to(tokens.get(close - 1).span());
    }
}
