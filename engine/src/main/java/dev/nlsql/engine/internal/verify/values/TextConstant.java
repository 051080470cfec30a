package dev.nlsql.engine.internal.verify.values;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import java.util.Optional;

/**
 * A text that a query spells out.
 *
 * @param span what another constant would replace
 * @param sql the whole expression, for a probe
 */
record TextConstant(String text, Span span, String sql) {
    /** A constant whose text depends on the warehouse's settings is passed over. */
    static Optional<TextConstant> of(Expr expression, QueryUnderReview query) {
        Span span = expression.span();
        if (expression instanceof Expr.Cast cast) {
            return of(cast.value(), query).map(inner -> new TextConstant(inner.text, inner.span, span.text()));
        }
        if (expression instanceof Expr.Call call && call.arguments().size() == 1) {
            return TextFunction.named(call.function())
                    .flatMap(function -> of(call.arguments().get(0), query)
                            .map(inner -> new TextConstant(function.apply(inner.text), span, span.text())));
        }
        Optional<String> written = expression instanceof Expr.Literal
                ? Optional.of(span.text())
                : query.bindings().quotedTexts().stream()
                        .filter(quoted -> quoted.span().equals(span))
                        .map(quoted -> quoted.replacement())
                        .findFirst();
        return written.filter(sql -> !sql.contains("\n"))
                .flatMap(sql -> query.dialect()
                        .language()
                        .grammar()
                        .textOf(sql)
                        .map(text -> new TextConstant(text, span, sql)));
    }
}
