package dev.nlsql.engine.internal.ask.verified;

import static dev.nlsql.catalog.internal.notes.QuestionText.STEP_SEPARATOR;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.nlsql.catalog.internal.notes.QuestionText;
import dev.nlsql.catalog.internal.notes.QuestionText.Step;
import dev.nlsql.catalog.internal.notes.TaughtEntry;
import dev.nlsql.engine.internal.ask.question.Question;
import dev.nlsql.engine.internal.ask.question.QuestionTemplate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * A taught question as fixed words with slots between them.
 *
 * @param key equal for the same question
 * @param words the case-folded text around the slots, so there is one more of these than there are slots
 * @param slots the slots' case-folded names
 */
record QuestionPattern(String key, List<String> words, List<String> slots) {
    private static final int MAX_VALUE_LENGTH = 200;
    private static final int MAX_TRIES = 1_000;

    /** A store returns the same instances until their file changes, so a write does not reparse every question. */
    private static final LoadingCache<TaughtEntry, QuestionPattern> CACHE =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(taught -> of(taught.steps())));

    /**
     * The part of a question that stands in a slot's place.
     *
     * @param closing the punctuation after it if it ends a step, which may be part of the value, as in "Acme Inc."
     * @param marksBefore how many parameters stand before it
     */
    record Capture(String text, String closing, int marksBefore) {
        /** Whether it is one parameter of a {@link QuestionTemplate}, perhaps in quotes. */
        boolean isParameter() {
            return StringUtils.strip(text, "'\"").equals(String.valueOf(QuestionTemplate.MARK));
        }
    }

    static QuestionPattern of(TaughtEntry taught) {
        return CACHE.getUnchecked(taught);
    }

    static QuestionPattern of(List<String> steps) {
        String folded = QuestionText.foldCase(QuestionText.joinSteps(steps));
        List<String> words = List.of(QuestionText.SLOT.split(folded, -1));
        return new QuestionPattern(QuestionText.key(steps), words, QuestionText.slotNames(folded));
    }

    /** Returns every way to match a question, as a capture for each slot; none if there are too many to try. */
    List<List<Capture>> match(Input input) {
        String text = input.folded();
        if (!text.startsWith(words.get(0)) || !text.endsWith(words.get(slots.size()))) {
            return List.of();
        }
        Search search = new Search(this, input);
        search.matchFrom(words.get(0).length(), List.of());
        return search.tries > MAX_TRIES ? List.of() : search.matches;
    }

    /** A question, prepared once for matching against many patterns. */
    record Input(String text, String folded, List<String> closings) {
        static Input of(Question question) {
            String text = QuestionText.joinSteps(question.steps());
            Stream<String> closings =
                    question.steps().stream().map(step -> Step.parse(step).closing());
            return new Input(text, QuestionText.foldCase(text), closings.toList());
        }

        private Capture capture(int start, int end) {
            boolean endsStep = end == text.length() || text.charAt(end) == STEP_SEPARATOR;
            int step = StringUtils.countMatches(text.substring(0, start), STEP_SEPARATOR);
            int marks = StringUtils.countMatches(text.substring(0, start), QuestionTemplate.MARK);
            return new Capture(text.substring(start, end), endsStep ? closings.get(step) : "", marks);
        }

        /** Whether a slot's edge here would split a word or a number. Scripts without spaces have no letter case. */
        private boolean splitsWord(int at) {
            if (at == 0 || at == text.length()) {
                return false;
            }
            int before = text.codePointBefore(at);
            int after = text.codePointAt(at);
            return (isCased(before) && isCased(after)) || (Character.isDigit(before) && Character.isDigit(after));
        }

        /** A capture does not start at a hyphen either: "store-5" is not store number -5. */
        private boolean splitsWordOrSign(int at) {
            return splitsWord(at)
                    || (at > 0 && text.charAt(at) == '-' && Character.isLetterOrDigit(text.codePointBefore(at)));
        }

        private static boolean isCased(int letter) {
            return Character.isUpperCase(letter) || Character.isLowerCase(letter);
        }
    }

    private static final class Search {
        private final QuestionPattern pattern;
        private final Input input;
        private final List<List<Capture>> matches = new ArrayList<>();
        private int tries;

        Search(QuestionPattern pattern, Input input) {
            this.pattern = pattern;
            this.input = input;
        }

        void matchFrom(int start, List<Capture> captures) {
            String text = input.folded();
            if (captures.size() == pattern.slots().size()) {
                if (start == text.length()) {
                    matches.add(captures);
                }
                return;
            }
            String next = pattern.words().get(captures.size() + 1);
            int last = Math.min(text.length(), start + MAX_VALUE_LENGTH);
            for (int end = start + 1; end <= last && text.charAt(end - 1) != STEP_SEPARATOR; end++) {
                boolean fits = next.isEmpty() ? end == text.length() : text.startsWith(next, end);
                if (fits && !input.splitsWordOrSign(start) && !input.splitsWord(end) && ++tries <= MAX_TRIES) {
                    List<Capture> more = new ArrayList<>(captures);
                    more.add(input.capture(start, end));
                    matchFrom(end + next.length(), more);
                }
            }
        }
    }
}
