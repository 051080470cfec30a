package dev.nlsql.engine.internal.ask.cache;

import static java.util.Objects.requireNonNull;

import dev.nlsql.catalog.internal.cache.CachedTranslation;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.model.Quoting;
import dev.nlsql.engine.internal.sql.Fault;
import dev.nlsql.engine.internal.sql.Token;
import dev.nlsql.engine.internal.warehouse.dialect.ScopedSchema;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides which questions have one translation. Letter case, spacing and a closing mark make no new question, unless they
 * belong to a value, and only the SQL can tell that. So a question is stored under its {@code folded} key, and under its
 * {@code exact} one if a question with another value is there already. Earlier releases used the exact text alone.
 */
record QuestionKey(List<String> steps, String folded, String exact) {
    private static final Pattern QUOTATION = Pattern.compile(Quoting.QUOTATION);

    static QuestionKey of(Question question, Snapshot snapshot) throws SQLException {
        return snapshot.memo().get(QuestionKey.class, question.steps(), () -> of(question.steps()));
    }

    static QuestionKey of(List<String> steps) {
        List<String> folded = steps.stream()
                .map(step -> QuestionText.foldCase(QuestionText.Step.parse(step).words()))
                .toList();
        List<String> exact = new ArrayList<>(steps);
        if (exact.equals(folded)) {
            exact.add("");
        }
        return new QuestionKey(steps, StableDigest.of(folded), StableDigest.of(exact));
    }

    /** Whether an entry that was made for the same folded words answers this question. */
    boolean fits(CachedTranslation cached, Snapshot snapshot) throws SQLException {
        if (cached.steps().equals(steps)) {
            return true;
        }
        CachedTranslation.Clarification asked = cached.asksBack();
        String reply = asked == null ? requireNonNull(cached.sql()) : String.join("\n", asked.choices());
        return snapshot.memo().get(Boolean.class, List.of(this, cached.steps(), reply), () -> {
            List<String> values = asked == null ? values(reply, snapshot.schema()) : asked.choices();
            return cached.steps().size() == steps.size()
                    && IntStream.range(0, steps.size())
                            .noneMatch(i ->
                                    hasOtherValue(steps.get(i), cached.steps().get(i), values));
        });
    }

    /** The text constants of some SQL, and its names of tables and columns that only their case tells from others. */
    private static List<String> values(String sql, ScopedSchema schema) {
        try {
            return schema.dialect().lex(sql).stream()
                    .filter(token ->
                            token.kind() == Token.Kind.STRING || (token.isName() && hasTwin(token.value(), schema)))
                    .map(token -> token.span().text())
                    .toList();
        } catch (Fault unreadable) {
            return List.of(sql);
        }
    }

    private static boolean hasTwin(String name, ScopedSchema schema) {
        return schema.visible().tables().stream()
                        .flatMap(table -> Stream.concat(Stream.of(table.name().name()), table.columnNames().stream()))
                        .filter(name::equalsIgnoreCase)
                        .distinct()
                        .count()
                > 1;
    }

    /** A word that is spelt as in the SQL means the same value, however the first question spelt it. */
    static boolean hasOtherValue(String asked, String first, List<String> values) {
        List<Word> words = Word.split(asked);
        List<Word> firstWords = Word.split(first);
        if (words.size() != firstWords.size() || !quotations(asked).equals(quotations(first))) {
            return true;
        }
        List<Word> inValues =
                values.stream().flatMap(value -> Word.split(value).stream()).toList();
        for (int i = 0; i < words.size(); i++) {
            Word word = words.get(i);
            if (!word.written().equals(firstWords.get(i).written())
                    && inValues.stream()
                            .anyMatch(part -> part.folded().equals(word.folded())
                                    && !part.written().equals(word.written()))) {
                return true;
            }
        }
        String closing = QuestionText.Step.parse(first).closing().strip();
        return !closing.isEmpty()
                && !asked.endsWith(closing)
                && values.stream().anyMatch(value -> value.matches("(?s).*" + Pattern.quote(closing) + "%?'?"));
    }

    private static List<String> quotations(String step) {
        return QUOTATION.matcher(step).results().map(MatchResult::group).toList();
    }
}
