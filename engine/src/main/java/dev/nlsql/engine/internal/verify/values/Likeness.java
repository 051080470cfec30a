package dev.nlsql.engine.internal.verify.values;

import dev.nlsql.catalog.internal.sampling.NameWords;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.support.Countries;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * How sure it is that a text which no row holds was meant as a stored one. Many values are a letter away from another
 * that means something else, so a likeness of spelling is seldom evident.
 */
enum Likeness {
    NONE,
    POSSIBLE,
    EVIDENT;

    private static final int MAX_ABBREVIATION_LENGTH = 4;
    private static final Pattern SEPARATOR = Pattern.compile("(?<=\\p{L}{2})[ _-]+(?=\\p{L}{2})");
    private static final Set<String> NEGATIONS = NameWords.wordSet("no not non un never partially partly");
    private static final List<Set<String>> TRUTH_VALUES =
            List.of(NameWords.wordSet("true t yes y 1"), NameWords.wordSet("false f no n 0"));

    /**
     * What a column's values have in common.
     *
     * @param isCategory whether they are few, and repeat
     */
    record Style(boolean isCategory, int minLength, int maxLength) {
        static Style of(Collection<String> values, boolean isCategory) {
            var lengths =
                    values.stream().mapToInt(value -> value.strip().length()).summaryStatistics();
            return new Style(isCategory, lengths.getMin(), lengths.getMax());
        }
    }

    /** Whether they differ only in letter case, accents, surrounding spaces or what separates two words. */
    static boolean isSameButForSpelling(String one, String other) {
        return fold(one).equals(fold(other));
    }

    private static String fold(String text) {
        return SEPARATOR
                .matcher(StringUtils.stripAccents(text.strip()).toLowerCase(Locale.ROOT))
                .replaceAll(" ");
    }

    static Likeness of(String wanted, String stored, Style style) {
        List<String> one = Word.foldedWords(wanted);
        List<String> other = Word.foldedWords(stored);
        if (one.isEmpty() || other.isEmpty() || wanted.chars().noneMatch(Character::isLetter)) {
            return style.isCategory() && isSameTruth(wanted, stored) ? POSSIBLE : NONE;
        }
        String country = Countries.codeOf(wanted);
        if (!country.isEmpty() && !Countries.codeOf(stored).isEmpty()) {
            return country.equals(Countries.codeOf(stored)) ? EVIDENT : NONE;
        }
        if (style.maxLength() <= "false".length() && isSameTruth(wanted, stored)) {
            return EVIDENT;
        }
        String joined = String.join("", one);
        if (joined.equals(String.join("", other))) {
            // Signs tell A+ from A-, and C from C++.
            return joined.length() < 4 || StringUtils.containsAny(wanted + stored, "+#<>")
                    ? NONE
                    : joined.chars().anyMatch(Character::isDigit) ? POSSIBLE : EVIDENT;
        }
        Likeness ofWords = one.size() == other.size()
                ? ofWords(one, other, style.isCategory(), wanted.matches("\\p{Lu}\\p{Ll}.*"))
                : isPart(one, other) || isPart(other, one) ? POSSIBLE : NONE;
        return Collections.max(List.of(ofWords, ofAbbreviation(wanted.strip(), stored.strip(), style)));
    }

    private static boolean isSameTruth(String one, String other) {
        return TRUTH_VALUES.stream().anyMatch(same -> same.contains(fold(one)) && same.contains(fold(other)));
    }

    /** The least likeness of any pair of words. Among names, one letter makes another name. */
    private static Likeness ofWords(List<String> one, List<String> other, boolean isCategory, boolean mayBeName) {
        Likeness least = isCategory ? EVIDENT : POSSIBLE;
        for (int i = 0; i < one.size(); i++) {
            Likeness pair = one.get(i).equals(other.get(i)) ? EVIDENT : ofWord(one.get(i), other.get(i), mayBeName);
            least = Collections.min(List.of(least, pair));
        }
        return least;
    }

    private static Likeness ofWord(String one, String other, boolean mayBeName) {
        int length = Math.min(one.length(), other.length());
        if (length < 3 || one.charAt(0) != other.charAt(0) || !StringUtils.isAlpha(one + other)) {
            return NONE;
        }
        if (NameWords.singular(one).equals(NameWords.singular(other))
                || (length > 3 && stem(one).equals(stem(other)))) {
            return mayBeName && length < 8 ? POSSIBLE : EVIDENT;
        }
        int edits = LevenshteinDistance.getDefaultInstance().apply(one, other);
        if (edits == 1 && length >= 7 && !mayBeName) {
            return EVIDENT;
        }
        boolean isTransposed = edits == 2 && sorted(one).equals(sorted(other));
        return (length >= 4 && (one.startsWith(other) || other.startsWith(one)))
                        || (length >= 5 && (edits == 1 || isTransposed))
                        || (length >= 9 && edits == 2)
                ? POSSIBLE
                : NONE;
    }

    /** One form for "canceled" and "cancelled", and for "complete" and "completed". */
    private static String stem(String word) {
        return word.replaceAll("ed$|(?<=.{4})e$", "").replaceAll("(?<=...)([^aeiou])\\1", "$1");
    }

    private static List<Integer> sorted(String word) {
        return word.chars().sorted().boxed().toList();
    }

    private static boolean isPart(List<String> part, List<String> whole) {
        return String.join("", part).length() >= 3
                && Collections.indexOfSubList(whole, part) >= 0
                && whole.stream().noneMatch(word -> NEGATIONS.contains(word) && !part.contains(word));
    }

    /** It is evident where no value of the column is about as long as the wanted one. */
    private static Likeness ofAbbreviation(String wanted, String stored, Style style) {
        boolean wantsLongForm = wanted.length() > stored.length();
        String brief = (wantsLongForm ? stored : wanted).replace(".", "");
        String full = wantsLongForm ? wanted : stored;
        if (brief.length() > MAX_ABBREVIATION_LENGTH
                || !StringUtils.isAlpha(brief)
                || (full.length() <= MAX_ABBREVIATION_LENGTH && StringUtils.isAllUpperCase(full))) {
            return NONE;
        }
        String letters = fold(brief);
        List<String> words = Word.foldedWords(full);
        String initials = words.stream().map(word -> word.substring(0, 1)).collect(Collectors.joining());
        boolean isCode = brief.length() == 1 || StringUtils.isAllUpperCase(brief);
        boolean isInitials = letters.length() > 1 && letters.equals(initials);
        boolean isStart = fold(full).startsWith(letters);
        boolean isContraction = isCode && fold(full).matches(String.join(".*?", letters.split("", -1)) + ".*");
        if (wantsLongForm && style.maxLength() <= MAX_ABBREVIATION_LENGTH && wanted.length() > style.maxLength() + 1) {
            return isInitials || isContraction || (isStart && style.minLength() == style.maxLength()) ? EVIDENT : NONE;
        }
        if (!wantsLongForm && style.minLength() > brief.length()) {
            return isInitials || (isCode && isStart && style.isCategory())
                    ? EVIDENT
                    : (isContraction || isStart) && style.isCategory() ? POSSIBLE : NONE;
        }
        return isInitials && isCode ? POSSIBLE : NONE;
    }
}
