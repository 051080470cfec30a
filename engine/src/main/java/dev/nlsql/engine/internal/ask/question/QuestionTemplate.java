package dev.nlsql.engine.internal.ask.question;

import com.google.common.base.Splitter;
import dev.nlsql.engine.internal.sql.Characters;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;

/**
 * A question whose parameters are kept apart from its fixed words.
 *
 * @param steps with a {@link #MARK} in the place of each value
 */
public record QuestionTemplate(List<String> steps, List<ParameterValue> values) {
    /** No question and no value may hold this character. */
    public static final char MARK = '\0';

    private static final Pattern WORD = Pattern.compile("\\p{IsHan}{1,2}|\\p{L}++");

    public QuestionTemplate withValues(List<ParameterValue> others) {
        return new QuestionTemplate(steps, others);
    }

    /** The ordinary question that has the values among its words. */
    public Question filled() {
        return filledWith(index -> values.get(index).text());
    }

    public Question filledVerbatim() {
        return filledWith(index -> values.get(index).verbatim());
    }

    public Question filledWith(IntFunction<String> text) {
        List<String> filled = new ArrayList<>();
        int index = 0;
        for (String step : steps) {
            List<String> parts = Splitter.on(MARK).splitToList(step);
            StringBuilder words = new StringBuilder(parts.get(0));
            for (String part : parts.subList(1, parts.size())) {
                words.append(text.apply(index++)).append(part);
            }
            filled.add(Characters.strip(words.toString()));
        }
        return new Question(List.copyOf(filled));
    }

    /**
     * The values of a question that has this one's fixed words, if it can be read in one way alone. Commas make a list
     * only where these values have one, or of numbers.
     */
    public Optional<List<ParameterValue>> readValues(Question question) {
        List<String> parts = fixedParts();
        String text = String.join("\n", question.steps());
        if (!Strings.CI.startsWith(text, parts.get(0).stripLeading())) {
            return Optional.empty();
        }
        List<ParameterValue> read = new ArrayList<>();
        int at = parts.get(0).stripLeading().length();
        for (int i = 0; i < values.size(); i++) {
            String next = i == values.size() - 1 ? parts.get(i + 1).stripTrailing() : parts.get(i + 1);
            int end = i == values.size() - 1 ? text.length() - next.length() : Strings.CI.indexOf(text, next, at + 1);
            if (end <= at || !text.regionMatches(true, end, next, 0, next.length())) {
                return Optional.empty();
            }
            String value = text.substring(at, end);
            List<String> items = value.equals(ParameterValue.ALL.text())
                    ? List.of()
                    : Splitter.on(", ").splitToList(value);
            boolean known = value.equals(values.get(i).text());
            if (!known && items.size() > 1 && values.get(i).items().size() == 1 && !value.matches("[-\\d., ]*")) {
                return Optional.empty();
            }
            read.add(known ? values.get(i) : ParameterValue.of(items, false));
            at = end + next.length();
        }
        boolean ambiguous = IntStream.range(1, read.size())
                .anyMatch(i -> Strings.CI.contains(read.get(i).text(), parts.get(i)));
        return ambiguous ? Optional.empty() : Optional.of(read);
    }

    /** The fixed words before each value, and then those after the last. */
    public List<String> fixedParts() {
        return Splitter.on(MARK).splitToList(String.join("\n", steps));
    }

    /** Whether a value has so much of the question's words that it is likely to say what is asked for. */
    public boolean isMostOfQuestion(int index) {
        ParameterValue value = values.get(index);
        long fixed = countWords(String.join(" ", steps));
        return !value.typed() && value.items().size() == 1 && (fixed < 2 || countWords(value.text()) > fixed);
    }

    private static long countWords(String text) {
        return WORD.matcher(text).results().count();
    }

    /** Without its last step, which must not be its only one. */
    public QuestionTemplate before() {
        List<String> earlier = steps.subList(0, steps.size() - 1);
        int count =
                (int) String.join("", earlier).chars().filter(c -> c == MARK).count();
        return new QuestionTemplate(earlier, values.subList(0, count));
    }
}
