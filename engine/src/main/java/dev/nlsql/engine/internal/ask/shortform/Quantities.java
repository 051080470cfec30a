package dev.nlsql.engine.internal.ask.shortform;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.catalog.internal.search.Stems;
import dev.nlsql.engine.internal.ask.shortform.Term.Constant;
import dev.nlsql.engine.internal.ask.shortform.Term.Count;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of a question, by what they are for.
 *
 * @param limit how many rows it asks for, as in "top 5"
 * @param counts conditions on how many rows of a table a group has, as in "more than 5 orders"
 * @param constants the others
 */
record Quantities(@Nullable Integer limit, List<Comparison> counts, List<String> constants) {
    private static final List<String> WORDS =
            List.of(("zero one two three four five six seven eight nine ten eleven twelve"
                            + " thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")
                    .split(" ", -1));
    private static final Pattern NUMBER = Pattern.compile(
            "(?i)(?<![\\p{L}\\d.])(?:(?<digits>(?:(?<!\\w)-)?\\d{1,15}(?:,\\d{3}){0,4}(?:\\.\\d{1,15})?)"
                    + "(?<scale>k| thousand| million| billion|%)?|(?<word>" + String.join("|", WORDS)
                    + "))(?![\\p{L}\\d])");
    private static final Pattern BEFORE_COUNTED = Pattern.compile("(?i)( or (more|fewer|less))?( of (our|the|their))?");
    private static final Map<String, Integer> SCALES = Map.of("k", 3, " thousand", 3, " million", 6, " billion", 9);
    private static final Map<String, String> OPERATORS = ImmutableMap.of(
            ".*\\b(at least|no (fewer|less) than) #.*|.*# or more.*", ">=",
            ".*\\b(at most|no more than|up to) #.*|.*# or (fewer|less).*", "<=",
            ".*\\b(more than|over|above) #.*", ">",
            ".*\\b(fewer than|less than|under|below) #.*", "<",
            ".*\\b(exactly|only|just|all) #.*", "=");
    private static final Pattern LIMIT = Pattern.compile(
            "(?s).*\\b(top|bottom|first|last|best|worst|latest)[ -]#.*"
                    + "|(.*\\b(the|our|which|what|list|show|me|name) )?# (most|least|best|worst|top|\\w+est|\\w+s)\\b.*|(.* )?which # .*");

    static Quantities read(Wording wording, Vocabulary vocabulary) {
        String text = wording.text();
        Integer limit = null;
        List<Comparison> counts = new ArrayList<>();
        List<String> constants = new ArrayList<>();
        for (Matcher number = NUMBER.matcher(text); number.find(); ) {
            String value = valueOf(number);
            String context = (text.substring(0, number.start()).replace('#', ' ') + "#"
                            + text.substring(number.end()).replace('#', ' '))
                    .toLowerCase(Locale.ROOT);
            Optional<String> operator = OPERATORS.keySet().stream()
                    .filter(context::matches)
                    .findFirst()
                    .map(OPERATORS::get);
            Optional<TableName> counted = wording.tableAfter(number.end() + skipped(text.substring(number.end())))
                    .filter(table -> !hasCountColumn(table, vocabulary));
            if (operator.isPresent() && counted.isPresent()) {
                counts.add(new Comparison(new Count(counted.get()), operator.get(), new Constant(value)));
            } else if (operator.isEmpty()
                    && value.matches("[1-9]\\d{0,5}")
                    && wording.asksForExtreme()
                    && LIMIT.matcher(context).matches()) {
                limit = Integer.valueOf(value);
            } else if (operator.isPresent() || !"one".equalsIgnoreCase(number.group("word"))) {
                constants.add(value);
                if ("%".equals(number.group("scale"))) {
                    constants.add(new BigDecimal(value).movePointLeft(2).toPlainString());
                }
            }
        }
        return new Quantities(limit, counts, constants);
    }

    /** Whether it has at most one condition on a count, which must hold whatever else does. */
    boolean isSimple(String question) {
        return counts.isEmpty() || (counts.size() == 1 && !question.matches("(?s).* or (?!more|fewer|less).*"));
    }

    /** The length of the words between a number and what it counts. */
    private static int skipped(String after) {
        Matcher between = BEFORE_COUNTED.matcher(after);
        return between.lookingAt() ? between.end() : 0;
    }

    private static String valueOf(Matcher number) {
        if (number.group("word") != null) {
            return String.valueOf(WORDS.indexOf(number.group("word").toLowerCase(Locale.ROOT)));
        }
        int scale =
                SCALES.getOrDefault(Strings.nullToEmpty(number.group("scale")).toLowerCase(Locale.ROOT), 0);
        return new BigDecimal(number.group("digits").replace(",", ""))
                .movePointRight(scale)
                .toPlainString();
    }

    /** "More than 5 products" may be about a column such as {@code number_of_products}. */
    private static boolean hasCountColumn(TableName table, Vocabulary vocabulary) {
        return vocabulary
                .fields(Kind.NUMBER)
                .anyMatch(field -> field.shortName().matches("(num|number|no|n)_.*|.*_count")
                        && Stems.of(field.shortName()).containsAll(Stems.of(vocabulary.nameOf(table))));
    }
}
