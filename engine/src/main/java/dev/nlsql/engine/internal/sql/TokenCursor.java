package dev.nlsql.engine.internal.sql;

import dev.nlsql.engine.internal.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The parsers' shared position in the tokens. It never moves back, so parsing takes linear time. */
final class TokenCursor {
    private static final Set<String> CLOSERS = Keywords.words(") ] } ;");
    private static final Set<String> AFTER_OPERAND =
            Keywords.words("union intersect except minus order limit offset fetch for )");

    private final List<Token> tokens;
    private final Grammar grammar;
    private final int[] closing;
    private final DepthLimit depth = new DepthLimit(DepthLimit.MAX_NESTING);
    private int index;

    /** The last token must be {@link Kind#END}. */
    TokenCursor(List<Token> tokens, Grammar grammar) {
        this.tokens = tokens;
        this.grammar = grammar;
        this.closing = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            if (tokens.get(i).is("(")) {
                closing[i] = tokens.size();
                open.push(i);
            } else if (tokens.get(i).is(")") && !open.isEmpty()) {
                closing[open.pop()] = i;
            }
        }
    }

    Grammar grammar() {
        return grammar;
    }

    boolean has(Trait trait) {
        return grammar.has(trait);
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int ahead) {
        return tokens.get(Math.min(index + ahead, tokens.size() - 1));
    }

    /** Returns the distance to the token after the parentheses that open at {@code ahead}, or else {@code ahead}. */
    int distancePastGroup(int ahead) {
        return peek(ahead).is("(") ? closing[index + ahead] + 1 - index : ahead;
    }

    /** Returns the distance to the token after the dotted name that comes next. */
    int distancePastName() {
        int ahead = 1;
        while (peek(ahead).is(".") && peek(ahead + 1).isName()) {
            ahead += 2;
        }
        return ahead;
    }

    Token next() {
        Token token = peek();
        index = Math.min(index + 1, tokens.size() - 1);
        return token;
    }

    /** Whether these keywords or symbols come next, in this order. */
    boolean at(String... sequence) {
        for (int i = 0; i < sequence.length; i++) {
            if (!peek(i).is(sequence[i])) {
                return false;
            }
        }
        return true;
    }

    boolean atAny(Set<String> choices) {
        return peek().kind() != Kind.QUOTED_NAME && choices.contains(peek().value());
    }

    /** Whether one of the grammar's operators that are words stands so far ahead. */
    boolean atOperator(int ahead, String word) {
        return peek(ahead).is(word) && grammar.operators().contains(word);
    }

    boolean accept(String... sequence) {
        boolean found = at(sequence);
        if (found) {
            index += sequence.length;
        }
        return found;
    }

    boolean acceptAny(String... choices) {
        for (String choice : choices) {
            if (accept(choice)) {
                return true;
            }
        }
        return false;
    }

    void expect(String... sequence) {
        for (String text : sequence) {
            expectAny(text);
        }
    }

    void expectAny(String... choices) {
        if (!acceptAny(choices)) {
            throw unexpected("\"" + String.join("\" or \"", choices).toUpperCase(Locale.ROOT) + "\"");
        }
    }

    /** Whether a parenthesised query comes next, as opposed to an expression or join that only begins with one. */
    boolean atSubquery() {
        return atSubquery(0);
    }

    boolean atSubquery(int distance) {
        if (!peek(distance).is("(")) {
            return false;
        }
        int ahead = distance + 1;
        for (; peek(ahead).is("(") && ahead <= DepthLimit.MAX_NESTING; ahead++) {
            Token after = peek(distancePastGroup(ahead));
            if (after.kind() == Kind.QUOTED_NAME || !AFTER_OPERAND.contains(after.value())) {
                return false;
            }
        }
        Token first = peek(ahead);
        return first.is("select")
                || first.is("with")
                || first.is("table")
                || (first.is("from") && has(Trait.FROM_FIRST))
                || (first.is("values") && (peek(ahead + 1).is("(") || has(Trait.BARE_VALUES)));
    }

    /** Whether a word that may name a column, table or alias comes next. */
    boolean atIdentifier() {
        Token token = peek();
        return token.kind() == Kind.QUOTED_NAME || (token.kind() == Kind.WORD && !grammar.isReserved(token.value()));
    }

    String identifier() {
        if (!atIdentifier()) {
            throw unexpected("a name");
        }
        return next().value();
    }

    /** Reads a name in a place where even a reserved word is one. */
    String label() {
        if (!peek().isName()) {
            throw unexpected("a name");
        }
        return next().value();
    }

    Expr number() {
        if (peek().kind() != Kind.NUMBER) {
            throw unexpected("a number");
        }
        return new Expr.Literal(next().span());
    }

    /** Reads a dotted name, up to but without any {@code .*}. */
    Name name() {
        List<Span> spans = new ArrayList<>(List.of(peek().span()));
        List<String> parts = new ArrayList<>(List.of(label()));
        while (at(".") && peek(1).isName()) {
            next();
            spans.add(peek().span());
            parts.add(label());
        }
        return new Name(parts, spans);
    }

    <T> List<T> list(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (acceptComma());
        return items;
    }

    /** Reads the comma after an item of a list, and returns whether another item follows. */
    boolean acceptComma() {
        return accept(",") && !(has(Trait.TRAILING_COMMAS) && atEndOfList());
    }

    /** Whether a clause or a closing bracket comes next. */
    boolean atEndOfList() {
        return (atAny(Keywords.CLAUSES) && !(at("qualify") && atIdentifier()))
                || atAny(CLOSERS)
                || atOperator(0, "minus")
                || peek().kind() == Kind.END;
    }

    <T> T parenthesised(Supplier<T> inside) {
        expect("(");
        T result = inside.get();
        expect(")");
        return result;
    }

    /** Limits the depth of nesting. Every recursive rule of the grammar must go through here. */
    <T> T nested(Supplier<T> inside) {
        return depth.descend(peek().span(), inside);
    }

    /** Returns the span from the given start to the last token read. */
    Span since(Span start) {
        return start.to(tokens.get(index - 1).span());
    }

    Fault unexpected(String wanted) {
        Token token = peek();
        String found = token.kind() == Kind.END
                ? "the end of the query"
                : "\"" + token.span().excerpt() + "\"";
        String advice = wanted.equals("a name") && token.kind() == Kind.WORD
                ? " It is a reserved word: as a name, it needs " + grammar.quoteDescription() + "."
                : Stream.of(tokens.get(Math.max(0, index - 1)), token)
                        .filter(near -> near.kind() != Kind.QUOTED_NAME)
                        .flatMap(near -> grammar.adviceOn(near.value()).stream())
                        .map(sentence -> " " + sentence)
                        .findFirst()
                        .orElse("");
        return Fault.invalid("Syntax error at %s: expected %s but found %s.%s"
                .formatted(token.span().position(), wanted, found, advice));
    }

    /** Refuses the construct that begins at the next token. */
    Fault refusal(String what, String advice) {
        return Fault.notAllowed(what, peek().span(), advice);
    }
}
