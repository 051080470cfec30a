package dev.nlsql.engine.internal.translate;

import dev.nlsql.engine.internal.dialect.Dialect;
import dev.nlsql.engine.internal.prompt.TimeWords;
import dev.nlsql.engine.internal.question.Brief;
import dev.nlsql.engine.internal.sql.Token;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds a relative date that a model worked out itself, which is right today and wrong once the SQL has been kept. */
final class FixedDates {

    private static final Pattern YEAR = Pattern.compile("(?<![\\d.])(20\\d\\d)(?:-\\d\\d|'|$)");

    private FixedDates() {}

    /** The doubt, if the question counts from today and the SQL has a recent date whose year no step gives. */
    static Optional<String> in(String sql, Brief brief, Dialect dialect, LocalDate today) {
        if (!TimeWords.countFromToday(brief.open())) {
            return Optional.empty();
        }
        String given = String.join("\n", brief.steps()) + brief.previousSql().orElse("");
        return dialect.lex(sql).stream()
                .filter(token -> token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER)
                .map(Token::span)
                .filter(constant -> YEAR.matcher(constant.text())
                        .results()
                        .map(year -> year.group(1))
                        .anyMatch(year ->
                                Math.abs(Integer.parseInt(year) - today.getYear()) <= 1 && !given.contains(year)))
                .findFirst()
                .map(constant -> "The question counts from today, and the query has the constant " + constant.excerpt()
                        + ", which will be out of date on a later day unless it is computed from the current date.");
    }
}
