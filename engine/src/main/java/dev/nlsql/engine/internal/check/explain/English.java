package dev.nlsql.engine.internal.check.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import dev.nlsql.catalog.internal.sampling.NameWords;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** The little grammar that explanations need. */
final class English {
    private static final Pattern WORD_BOUNDARY =
            Pattern.compile("[\\s\\p{Cc}_]++|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})");
    private static final Pattern UNCOUNTED = Pattern.compile(".*(staff|data|series|news|info|stock|inventory|[^sui]s)");
    private static final Map<String, String> ABBREVIATIONS = Map.of(
            "id", "ID",
            "num", "number",
            "qty", "quantity",
            "amt", "amount",
            "avg", "average",
            "cnt", "count",
            "pct", "percentage",
            "dept", "department",
            "dest", "destination",
            "ts", "timestamp");

    private static final int MAX_REMEMBERED = 5_000;
    private static final Function<String, String> READABLE = remembering(English::toWords);
    private static final Function<String, String> PLURAL = remembering(English::toPlural);
    private static final Pattern COMPOUND = Pattern.compile(" and | or | where |, ");
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");
    private static final Function<String, Pattern> MENTION = remembering(noun -> Pattern.compile(
            "(?i)(?<!\\p{L})(" + Pattern.quote(noun) + "|" + Pattern.quote(plural(noun)) + ")(?!\\p{L})"));

    private English() {}

    /** For what depends on a name alone. A template is explained again for each value, with the same few names. */
    static <T> Function<String, T> remembering(Function<String, T> function) {
        return CacheBuilder.newBuilder().maximumSize(MAX_REMEMBERED).build(CacheLoader.from(function::apply))
                ::getUnchecked;
    }

    /** Joins the items as "a", "a and b" or "a, b and c", with a last comma if an item has a conjunction of its own. */
    static String series(List<String> items, String conjunction) {
        int last = items.size() - 1;
        if (last < 1) {
            return String.join("", items);
        }
        boolean compound = items.subList(0, last).stream().anyMatch(COMPOUND.asPredicate());
        return String.join(", ", items.subList(0, last)) + (compound ? ", " : " ") + conjunction + " "
                + items.get(last);
    }

    /** Collects items into a {@link #series} with "and". */
    static Collector<String, ?, String> toSeries() {
        return Collectors.collectingAndThen(Collectors.toList(), items -> series(items, "and"));
    }

    /** {@code UnitPrice} and {@code unit_price} both give "unit price". */
    static String readable(String name) {
        return READABLE.apply(name);
    }

    private static String toWords(String name) {
        String words = WORD_BOUNDARY
                .splitAsStream(name)
                .filter(word -> !word.isEmpty())
                .map(word -> word.toLowerCase(Locale.ROOT))
                .map(word -> ABBREVIATIONS.getOrDefault(word, word))
                .collect(joining(" "));
        return words.isEmpty() ? quoted(name) : words;
    }

    static String quoted(String text) {
        return '"' + UNPRINTABLE.matcher(text).replaceAll(" ") + '"';
    }

    static String withoutArticle(String phrase) {
        return phrase.startsWith("the ") ? phrase.substring("the ".length()) : phrase;
    }

    static String withIndefiniteArticle(String noun) {
        return (noun.matches("(?i)(?!u[ns][ei]|eu)[aeiou].*") ? "an " : "a ") + noun;
    }

    static String singular(String noun) {
        int last = noun.lastIndexOf(' ') + 1;
        return noun.matches(".*(series|news)")
                ? noun
                : noun.substring(0, last) + NameWords.singular(noun.substring(last));
    }

    /** In "month of the order date" it is the month that there are several of. */
    static String plural(String noun) {
        return PLURAL.apply(noun);
    }

    private static String toPlural(String noun) {
        int end = StringUtils.indexOfAny(noun, " of ", " in ", " (");
        if (end > 0) {
            return toPlural(noun.substring(0, end)) + noun.substring(end);
        }
        if (noun.endsWith("person")) {
            return noun.replaceFirst("person$", "people");
        }
        if (!noun.matches(".*[a-zA-Z]") || UNCOUNTED.matcher(noun).matches()) {
            return noun;
        }
        return noun.matches(".*[^aeiou]y")
                ? noun.substring(0, noun.length() - 1) + "ies"
                : noun + (noun.matches(".*(s|x|ch|sh)") ? "es" : "s");
    }

    static String count(long number, String noun) {
        return number + " " + (number == 1 ? noun : plural(noun));
    }

    static boolean mentions(String text, String noun) {
        return MENTION.apply(noun).matcher(text).find();
    }
}
