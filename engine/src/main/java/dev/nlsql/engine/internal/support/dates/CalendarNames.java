package dev.nlsql.engine.internal.support.dates;

import static java.util.Objects.requireNonNull;

import java.time.DayOfWeek;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The names of months and weekdays, in English and as the JDK has them for other languages. */
public final class CalendarNames {
    /** Patterns for the English names and their abbreviations. */
    public static final String MONTH = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
            + "|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?";

    static final String WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun";

    private static final Pattern ENGLISH =
            Pattern.compile("(?i)(?<!\\p{L})(?:" + MONTH + "|" + WEEKDAY + ")(?=s?(?!\\p{L}))");

    private CalendarNames() {}

    /** The month of a word that {@link #MONTH} matches. */
    static int monthNumber(String english) {
        String abbreviation = english.substring(0, 3).toLowerCase(Locale.ROOT);
        return "janfebmaraprmayjunjulaugsepoctnovdec".indexOf(abbreviation) / 3 + 1;
    }

    /** The text with each English name replaced. */
    public static String replaceEnglishNames(String text, String replacement) {
        return ENGLISH.matcher(text).replaceAll(replacement);
    }

    public static boolean hasEnglishName(String text) {
        return ENGLISH.matcher(text).find();
    }

    /** Whether the text names this month or weekday, in any language. */
    static boolean mentions(String text, Enum<?> monthOrDay) {
        Stream<String> english = ENGLISH.matcher(text).results().map(MatchResult::group);
        return english.anyMatch(name -> monthOrDay.name().regionMatches(true, 0, name, 0, 3))
                || requireNonNull(OtherLanguages.NAMES.get(monthOrDay))
                        .asPredicate()
                        .test(text);
    }

    /** The months and weekdays that the text names, in any language. */
    public static List<Enum<?>> findAll(String text) {
        return Stream.<Enum<?>>concat(Stream.of(Month.values()), Stream.of(DayOfWeek.values()))
                .filter(one -> mentions(text, one))
                .toList();
    }

    /** Loaded at first need, since reading the JDK's locales is slow. */
    private static final class OtherLanguages {
        private static final String LANGUAGES = "ar cs da de el es fi fr he hi hu id it nb nl pl pt ro ru sv th tr uk";
        private static final Map<Enum<?>, Pattern> NAMES = new HashMap<>();

        static {
            Stream.of(Month.values()).forEach(month -> NAMES.put(month, pattern(month::getDisplayName)));
            Stream.of(DayOfWeek.values()).forEach(day -> NAMES.put(day, pattern(day::getDisplayName)));
        }

        private static Pattern pattern(BiFunction<TextStyle, Locale, String> display) {
            Set<String> names = new HashSet<>();
            for (String language : LANGUAGES.split(" ", -1)) {
                Locale locale = Locale.forLanguageTag(language);
                names.add(display.apply(TextStyle.FULL, locale));
                names.add(display.apply(TextStyle.FULL_STANDALONE, locale));
            }
            // A name may have the ending of a grammatical case.
            String spaced = names.stream()
                    .filter(name -> name.chars().noneMatch(Character::isDigit))
                    .map(name -> name.length() < 5
                            ? Pattern.quote(name)
                            : Pattern.quote(name.substring(0, name.length() - 1)) + "\\p{L}{1,3}")
                    .collect(Collectors.joining("|", "(?<!\\p{L})(?:", ")(?!\\p{L})"));
            String unspaced = Stream.of(Locale.CHINESE, Locale.JAPANESE, Locale.KOREAN)
                    .map(locale -> "|(?<![十\\d])" + Pattern.quote(display.apply(TextStyle.FULL, locale)))
                    .collect(Collectors.joining());
            return Pattern.compile("(?iu)" + spaced + unspaced);
        }
    }
}
