package dev.nlsql.engine.internal.compile.measures;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.nlsql.engine.internal.sql.Edit;
import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Query;
import dev.nlsql.engine.internal.sql.Span;
import dev.nlsql.engine.internal.sql.Token;
import java.util.List;
import java.util.Set;

/** Finds what the tree does not record: where a block's clauses start and end. */
final class ClauseSpans {
    private static final Set<String> AFTER_HAVING =
            Keywords.words("window qualify order limit offset fetch union intersect except minus ;");

    private final List<Token> tokens;
    private final MeasureBlock block;

    /** The indexes of the tokens that start {@code FROM}, {@code GROUP BY} and what follows {@code HAVING}, or would. */
    private final int from;

    private final int group;
    private final int end;

    ClauseSpans(MeasureBlock block, List<Token> tokens) {
        this.tokens = tokens;
        this.block = block;
        Query.Select select = block.select();
        if (select.items().isEmpty()
                || select.from().stream()
                        .anyMatch(item -> item.span().start()
                                < select.items().get(0).value().span().start())) {
            throw Fault.invalid("A query with MEASURE must start with SELECT and its columns.");
        }
        Span read = last(select.items()).value().span();
        from = findKeyword(read, Sets.union(Keywords.words("from where group having"), AFTER_HAVING));
        read = select.from().isEmpty() ? read : last(select.from()).span();
        read = select.where() == null ? read : select.where().span();
        group = findKeyword(read, Sets.union(Keywords.words("group having"), AFTER_HAVING));
        read = select.groupBy().isEmpty() ? read : last(select.groupBy()).span();
        end = findKeyword(select.having() == null ? read : select.having().span(), AFTER_HAVING);
    }

    /** Finds the first of some keywords after an expression, or else the end of the block. */
    private int findKeyword(Span after, Set<String> keywords) {
        int depth = 0;
        for (int i = indexOfSelect(); ; i++) {
            Token token = tokens.get(i);
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            boolean keyword = depth == 0
                    && token.span().start() >= after.end()
                    && keywords.stream().anyMatch(token::is)
                    && !tokens.get(i - 1).is("as");
            if (keyword || depth < 0 || token.kind() == Token.Kind.END) {
                return i;
            }
        }
    }

    private int indexOfSelect() {
        Query.Select select = block.select();
        Expr first = select.distinctOn().isEmpty()
                ? select.items().get(0).value()
                : select.distinctOn().get(0);
        int index = indexAt(first.span().start());
        do {
            index--;
        } while (!tokens.get(index).is("select"));
        return index;
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }

    private int indexAt(int position) {
        return Iterables.indexOf(tokens, token -> token.span().start() >= position);
    }

    /** Returns the written {@code FROM} and {@code WHERE}. */
    Span rows() {
        return group == from
                ? between(from, from)
                : tokens.get(from).span().to(tokens.get(group - 1).span());
    }

    /** Returns all from the end of the select list to the end of {@code HAVING}. */
    Span body() {
        return between(from, end);
    }

    private Span between(int first, int next) {
        Span before = tokens.get(first - 1).span();
        return new Span(before.sql(), before.end(), tokens.get(next - 1).span().end());
    }

    /** Counts the parentheses around the query that takes the block's CTEs. */
    int depth() {
        return tokens.subList(0, indexAt(block.read().host.span().start())).stream()
                .mapToInt(token -> token.is("(") ? 1 : token.is(")") ? -1 : 0)
                .sum();
    }

    /** Whether that query stands right between two parentheses, with no line breaks. */
    boolean isInline() {
        Span host = block.read().host.span();
        return host.sql().startsWith("(", host.start() - 1) && host.sql().startsWith(")", host.end());
    }

    /** Returns the edit that defines more CTEs, after those that the block sees already. */
    Edit define(List<String> ctes) {
        Query host = block.read().host;
        String list = String.join(",\n", ctes);
        return host.with().isEmpty()
                ? Edit.before(host.span(), "WITH " + list + "\n")
                : Edit.after(
                        tokens.get(indexAt(last(host.with()).query().span().end()))
                                .span(),
                        ",\n" + list);
    }
}
