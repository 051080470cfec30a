package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.engine.internal.support.Timers;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import net.sf.jsqlparser.parser.CCJSqlParser;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.parser.StringProvider;
import net.sf.jsqlparser.parser.feature.FeatureConfiguration;
import net.sf.jsqlparser.statement.Statement;

/** JSqlParser with a time limit, on the caller's thread. It backtracks, so some short texts would take it for ever. */
final class BoundedParser extends CCJSqlParser {

    private BoundedParser(String sql) {
        super(new StringProvider(sql));
    }

    /** Returns empty if the text cannot be parsed in time. */
    static Optional<Statement> parse(String sql, boolean backslashEscapes, Duration limit) {
        long start = System.nanoTime();
        // Brackets are subscripts in some dialects, and quote names in others.
        return parse(sql, backslashEscapes, false, limit)
                .or(() -> sql.contains("[")
                        ? parse(sql, backslashEscapes, true, limit.minusNanos(System.nanoTime() - start))
                        : Optional.empty());
    }

    private static Optional<Statement> parse(
            String sql, boolean backslashEscapes, boolean bracketNames, Duration limit) {
        BoundedParser parser = new BoundedParser(sql);
        parser.withBackslashEscapeCharacter(backslashEscapes).withSquareBracketQuotation(bracketNames);
        Future<?> timer = Timers.schedule(limit, () -> parser.interrupted = true);
        try {
            return Optional.ofNullable(parser.Statement()).filter(statement -> !parser.interrupted);
        } catch (ParseException | RuntimeException | StackOverflowError unreadable) {
            return Optional.empty();
        } finally {
            timer.cancel(false);
        }
    }

    /** The flag alone only makes the parser try fewer alternatives. It calls this as it looks ahead. */
    @Override
    public FeatureConfiguration getConfiguration() {
        if (interrupted) {
            throw new CancellationException();
        }
        return super.getConfiguration();
    }

    /** To list the tokens that it expected, the parser would repeat every lookahead. */
    @Override
    public ParseException generateParseException(String production) {
        return new ParseException();
    }
}
