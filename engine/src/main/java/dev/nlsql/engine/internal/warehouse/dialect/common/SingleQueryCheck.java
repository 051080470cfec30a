package dev.nlsql.engine.internal.warehouse.dialect.common;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.NlsqlException;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Keywords;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.util.List;
import java.util.Set;

/** The check that every read-only transaction makes: one statement that starts as a query cannot end a transaction. */
public final class SingleQueryCheck {
    private static final List<String> STARTS = List.of("select", "with", "values", "table", "from", "(");

    /** Some databases need no semicolon between statements, and some write from within a {@code FROM}. */
    private static final Set<String> WRITES =
            Keywords.words("insert update delete merge into create alter drop grant commit rollback exec execute");

    private SingleQueryCheck() {}

    /** Returns the tokens, for a dialect that has more to refuse. */
    public static List<Token> require(SqlLanguage language, String sql) throws NlsqlException {
        List<Token> tokens;
        try {
            // A lexer knows no parameters. Like a question mark, a comma starts and ends no string or comment.
            tokens = language.lex(sql.replace('?', ','));
        } catch (Fault fault) {
            throw fault.code().error(fault.getMessage());
        }
        if (STARTS.stream().noneMatch(tokens.get(0)::is) || tokens.stream().anyMatch(token -> token.is(";"))) {
            throw refusal();
        }
        return tokens;
    }

    /** Also refuses any word that could write, for a warehouse that would not stop it. */
    public static void requireWithoutWrites(SqlLanguage language, String sql) throws NlsqlException {
        for (Token token : require(language, sql)) {
            if (token.kind() == Token.Kind.WORD && WRITES.contains(token.value())) {
                throw ErrorCode.REFUSED.error("Only a query can run, and "
                        + token.span().text() + " could write. If it is a name, put it in "
                        + language.grammar().quoteDescription() + ".");
            }
        }
    }

    public static NlsqlException refusal() {
        return ErrorCode.REFUSED.error(
                "Only a single query can run. Remove any other statement, and any semicolon in a comment.");
    }
}
