package dev.nlsql.engine.internal.ask.cache;

import com.google.common.base.Strings;
import dev.nlsql.catalog.internal.schema.Word;
import dev.nlsql.engine.internal.model.Quoting;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * Tells whether an edit of a text only corrects its writing: spacing, punctuation, letter case, English articles, and
 * single letters within words. Numbers, operators, names such as {@code net_price} and quotations must stay as they are.
 *
 * @param meaningful the words, in lower case, that cannot be typos, since the question, the SQL or its tables have them
 * @param values the words of the SQL's constants as it spells them, whose letter case and endings count too
 */
record SpellingEdit(Set<String> meaningful, Set<String> values) {
    private static final Pattern TOKEN = Pattern.compile("(" + Quoting.QUOTATION + ")"
            + "|[\\p{L}\\p{M}\\p{N}_]++(?:[.,:]\\p{N}++)*+|!=|(?<!\\p{L})-|-(?!\\p{L})|[^\\s.,;:!?'’\"。，；：！？-]");
    private static final Pattern PLAIN_WORD = Pattern.compile("\\p{Ll}++");
    private static final Set<String> ARTICLES = Set.of("a", "an", "the", "teh");

    /** One letter makes another word of too many shorter ones, as with "not" and "now". */
    private static final int MIN_LENGTH = 4;

    boolean isCorrection(String before, String after) {
        List<String> old = tokens(before);
        List<String> now = tokens(after);
        return old.size() == now.size()
                && valuesIn(after).containsAll(valuesIn(before))
                && IntStream.range(0, old.size())
                        .allMatch(i -> old.get(i).equals(now.get(i)) || isTypo(old.get(i), now.get(i)));
    }

    private List<String> valuesIn(String text) {
        return Word.split(text).stream()
                .map(Word::written)
                .filter(values::contains)
                .toList();
    }

    private static List<String> tokens(String text) {
        return TOKEN.matcher(text)
                .results()
                .map(token -> token.group(1) == null ? token.group().toLowerCase(Locale.ROOT) : token.group())
                .filter(token -> !ARTICLES.contains(token))
                .toList();
    }

    /** Another first or last letter is more often another word, as with "million" and "billion", or "payer" and "payee". */
    private boolean isTypo(String old, String now) {
        if (!PLAIN_WORD.matcher(old + now).matches() || Math.max(old.length(), now.length()) < MIN_LENGTH) {
            return false;
        }
        if (old.equals(now + "s") || now.equals(old + "s")) {
            return true;
        }
        int start = Strings.commonPrefix(old, now).length();
        int end =
                Strings.commonSuffix(old.substring(start), now.substring(start)).length();
        String taken = old.substring(start, old.length() - end);
        String put = now.substring(start, now.length() - end);
        boolean swapped = taken.length() == 2 && StringUtils.reverse(taken).equals(put);
        boolean replaced = taken.length() == 1 && put.length() == 1 && end > 0;
        return !meaningful.contains(old) && (swapped || (start > 0 && (replaced || (taken + put).length() == 1)));
    }
}
