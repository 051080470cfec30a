package dev.nlsql.engine.internal.mining.parse;

import dev.nlsql.catalog.internal.importer.sql.StatementSplitter;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What one statement says. {@code definesView} is whether it is a {@code CREATE VIEW}. */
public record MinedStatement(Outcome outcome, Set<Observation> observations, boolean definesView) {
    /** Ordinary statements take under a millisecond, and the first also loads the parser. */
    private static final Duration MAX_PARSE_TIME = Duration.ofSeconds(5);

    private static final Pattern QUERY = Pattern.compile("(?i)[(\\s]*+(select|with|update|delete|merge)\\b");

    /** The clauses before a query differ in every dialect and say nothing of use, so the parser is spared them. */
    private static final Pattern BEFORE_QUERY = Pattern.compile(
            "(?is)(?:(?:create|declare|prepare)\\b.{0,5000}?\\b(?:as|for)\\b|(?:insert|replace|explain|copy)\\b[^']{0,5000}?)"
                    + "(?=[(\\s]*+\\b(?:select|with\\s+(?:recursive|\\S+\\s+as))\\b)");

    private static final Pattern AFTER_QUERY = Pattern.compile(
            "(?is)\\b(with\\s+(no\\s+)?data|with\\s+(\\w+\\s+)?check\\s+option|with\\s+no\\s+schema\\s+binding|on\\s+conflict\\b.*"
                    + "|on\\s+duplicate\\s+key\\b.*|returning\\b[^)]*|to\\s+stdout\\b.*)$");
    private static final Pattern VIEW = Pattern.compile("(?is)create\\b.*\\bview\\b.*");
    private static final Pattern COMMAND = Pattern.compile(
            "(?i)(create|alter|drop|insert|replace|copy|set|reset|show|use|begin|start|commit|end|rollback|savepoint|release|grant|revoke"
                    + "|comment|analyze|vacuum|truncate|refresh|call|pragma|discard|deallocate|execute|fetch|close|lock|unlock|declare)\\b");

    /** What kind of statement it was. */
    public enum Outcome {
        READ,
        /** It has no query, like {@code SET}, or none on a table in scope. */
        IRRELEVANT,
        /** It was not parsed, since many like it were. */
        ALIKE,
        UNREADABLE
    }

    /** Takes a statement without comments or a semicolon. */
    public static MinedStatement of(String sql, MinedNames names) {
        Matcher head = BEFORE_QUERY.matcher(sql);
        if (head.lookingAt()) {
            String query = AFTER_QUERY.matcher(sql.substring(head.end())).replaceFirst("");
            return ofQuery(query, names, VIEW.matcher(head.group()).matches());
        }
        if (QUERY.matcher(sql).lookingAt()) {
            return ofQuery(sql, names, false);
        }
        return new MinedStatement(
                COMMAND.matcher(sql).lookingAt() ? Outcome.IRRELEVANT : Outcome.UNREADABLE, Set.of(), false);
    }

    private static MinedStatement ofQuery(String sql, MinedNames names, boolean definesView) {
        return observe(sql, names)
                .map(found ->
                        new MinedStatement(found.isEmpty() ? Outcome.IRRELEVANT : Outcome.READ, found, definesView))
                .orElseGet(() -> new MinedStatement(Outcome.UNREADABLE, Set.of(), false));
    }

    private static Optional<Set<Observation>> observe(String sql, MinedNames names) {
        try {
            boolean backslashEscapes =
                    names.schema().dialect().language().grammar().hasBackslashEscapes();
            return sql.length() >= StatementSplitter.MAX_LENGTH - 1
                    ? Optional.empty()
                    : BoundedParser.parse(sql, backslashEscapes, MAX_PARSE_TIME)
                            .map(statement -> QueryObserver.observe(statement, names));
        } catch (RuntimeException | StackOverflowError unusualTree) {
            return Optional.empty();
        }
    }
}
