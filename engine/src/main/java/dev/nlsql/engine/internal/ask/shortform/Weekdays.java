package dev.nlsql.engine.internal.ask.shortform;

import java.time.DayOfWeek;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The days of the week to which a question keeps, as in "on Saturdays and Sundays".
 *
 * @param names in English, and none if the question names no day or sets days against each other
 * @param rest the question without them
 */
record Weekdays(List<String> names, String rest) {
    private static final String DAY = "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|weekends?|weekdays)";
    private static final Pattern ANY = Pattern.compile("(?i)\\b" + DAY + "\\b");
    private static final Pattern PHRASE = Pattern.compile("(?i)(?: (?:on|at|over|during|for)(?: an?| the)?)? ?\\b" + DAY
            + "(?:(?:,|,? and|,? or) (?:an? )?" + DAY + ")*\\b");

    static Weekdays read(String question) {
        Matcher phrase = PHRASE.matcher(question);
        if (!phrase.find()) {
            return new Weekdays(List.of(), question);
        }
        String before = question.substring(0, phrase.start());
        String rest = (before + question.substring(phrase.end())).strip();
        boolean isPlain = !ANY.matcher(rest).find()
                && !Stream.of(Cue.NEGATION, Cue.EXCLUSION, Cue.VERSUS).anyMatch(cue -> cue.isIn(rest))
                && !before.matches("(?is).*\\b(last|next|this|since|each|every|per|by)");
        String words = phrase.group().toLowerCase(Locale.ROOT);
        List<String> names = Stream.of(DayOfWeek.values())
                .filter(day -> words.contains(day.name().toLowerCase(Locale.ROOT))
                        || words.contains(day.compareTo(DayOfWeek.SATURDAY) >= 0 ? "weekend" : "weekdays"))
                .map(day -> day.getDisplayName(TextStyle.FULL, Locale.ENGLISH))
                .toList();
        return isPlain ? new Weekdays(names, rest) : new Weekdays(List.of(), question);
    }
}
