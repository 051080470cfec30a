package dev.nlsql.engine.internal.teach;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.nlsql.catalog.internal.meaning.Taught;
import dev.nlsql.catalog.internal.meaning.Wording;
import dev.nlsql.engine.internal.question.Question;
import java.util.ArrayList;
import java.util.List;

/**
 * A taught question as fixed words with slots between them.
 *
 * @param key equal for the same question
 * @param words folded; one more than there are slots
 * @param slots their names, folded
 */
record Phrase(String key, List<String> words, List<String> slots) {
    private static final int LONGEST_VALUE = 200;
    private static final int MOST_TRIES = 1_000;

    /** A store gives the same instances until their file changes, so one write does not read every question again. */
    private static final LoadingCache<Taught, Phrase> KNOWN =
            CacheBuilder.newBuilder().weakKeys().build(CacheLoader.from(taught -> of(taught.steps())));

    /**
     * The part of a question that stands where a slot does.
     *
     * @param closing the marks after it if it ends a step, which may be its own, as in "Acme Inc."
     */
    record Filler(String text, String closing) {}

    static Phrase of(Taught taught) {
        return KNOWN.getUnchecked(taught);
    }

    static Phrase of(List<String> steps) {
        String folded = Wording.fold(Wording.joined(steps));
        return new Phrase(
                Wording.key(steps),
                List.of(Wording.SLOT.split(folded, -1)),
                Wording.SLOT
                        .matcher(folded)
                        .results()
                        .map(slot -> slot.group(1))
                        .toList());
    }

    /** Every way to read a question as this one, with a filler for each slot; none if there are too many to try. */
    List<List<Filler>> readings(Asked asked) {
        String text = asked.folded();
        if (!text.startsWith(words.get(0)) || !text.endsWith(words.get(slots.size()))) {
            return List.of();
        }
        Search search = new Search(this, asked);
        search.from(words.get(0).length(), List.of());
        return search.tries > MOST_TRIES ? List.of() : search.readings;
    }

    /** A question, made ready to be held against many phrases. */
    record Asked(String text, String folded, List<String> closings) {
        static Asked of(Question question) {
            String text = Wording.joined(question.steps());
            return new Asked(
                    text,
                    Wording.fold(text),
                    question.steps().stream()
                            .map(step -> Wording.Step.of(step).closing())
                            .toList());
        }

        private Filler filler(int start, int end) {
            boolean endsStep = end == text.length() || text.charAt(end) == Wording.THEN;
            int step = (int)
                    text.chars().limit(start).filter(c -> c == Wording.THEN).count();
            return new Filler(text.substring(start, end), endsStep ? closings.get(step) : "");
        }

        /** Whether a slot's edge here would cut a word or a number in two. Scripts without spaces have no letter case. */
        private boolean cuts(int at) {
            if (at == 0 || at == text.length()) {
                return false;
            }
            int before = text.codePointBefore(at);
            int after = text.codePointAt(at);
            return (isCased(before) && isCased(after)) || (Character.isDigit(before) && Character.isDigit(after));
        }

        /** A filler does not start at a hyphen either: "store-5" is not store number -5. */
        private boolean cutsBefore(int at) {
            return cuts(at)
                    || (at > 0 && text.charAt(at) == '-' && Character.isLetterOrDigit(text.codePointBefore(at)));
        }

        private static boolean isCased(int letter) {
            return Character.isUpperCase(letter) || Character.isLowerCase(letter);
        }
    }

    private static final class Search {
        private final Phrase phrase;
        private final Asked asked;
        private final List<List<Filler>> readings = new ArrayList<>();
        private int tries;

        Search(Phrase phrase, Asked asked) {
            this.phrase = phrase;
            this.asked = asked;
        }

        void from(int start, List<Filler> fillers) {
            String text = asked.folded();
            if (fillers.size() == phrase.slots().size()) {
                if (start == text.length()) {
                    readings.add(fillers);
                }
                return;
            }
            String next = phrase.words().get(fillers.size() + 1);
            int last = Math.min(text.length(), start + LONGEST_VALUE);
            for (int end = start + 1; end <= last && text.charAt(end - 1) != Wording.THEN; end++) {
                boolean fits = next.isEmpty() ? end == text.length() : text.startsWith(next, end);
                if (fits && !asked.cutsBefore(start) && !asked.cuts(end) && ++tries <= MOST_TRIES) {
                    List<Filler> more = new ArrayList<>(fillers);
                    more.add(asked.filler(start, end));
                    from(end + next.length(), more);
                }
            }
        }
    }
}
