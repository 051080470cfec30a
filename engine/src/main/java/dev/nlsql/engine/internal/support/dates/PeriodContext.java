package dev.nlsql.engine.internal.support.dates;

import java.time.LocalDate;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells from the words around a phrase whether it means the period that it would mean alone. What is found is applied as
 * a fact, while what is missed is merely left to the model, so a phrase in doubt is passed over.
 */
final class PeriodContext {
    /** How far back words are looked at. */
    private static final int MAX_CHARACTERS_BEFORE = 80;

    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*\"|“[^”]*”|`[^`]*`|(?<!\\w)'[^']*'(?!\\w)");
    private static final Pattern LEAD = ending("in|during|for|on|over|within|throughout|of|from");
    private static final Pattern TIME_LEAD = ending("in|during|throughout");

    /** The phrase is then a moment, a name, a part of a longer phrase, or counts from each row's own time. */
    private static final Pattern NO_PERIOD_BEFORE = ending(
            "(?:as|inclusive|exclusive) (?:of|at)|between|named|called|titled|every|each|per|same|its|their"
                    + "|his|her|whose|last|previous|prior|early|late|mid|spring|summer|autumn|fall|winter|christmas|easter|(?:older|newer|younger) than"
                    + "|(?:start|beginning|end|middle|rest|half|days?|weeks?|weekends?|months?|quarters?|spring|summer|autumn|fall"
                    + "|winter|(?:mon|tues|wednes|thurs|fri|satur|sun)day) of|(?:first|second|third|last) \\w+ in|week \\d+(?: of| in|,)?"
                    + "|(?:hours?|days?|weeks?|months?|years?) (?:from|ending|ended)|(?:days|weeks|months|years) to|(?:ending|ended)(?: in| on)?|due by|\\w+ed by"
                    + "|between \\S+(?: \\S+){0,2} and|from \\S+ (?:to|through)|\\d\\d?(?:st|nd|rd|th)? (?:to|and|or)|same \\w+(?: of| in| as)?");

    private static final Pattern FALL_AS_VERB =
            ending("(?:did|does|do|will)\\b.*\\b(?!(?:in|the|for|of|during|last|this)\\b)\\w+ fall");

    /** "Each month of last year" is all of last year. */
    private static final Pattern EVERY_PART = ending("(?:each|every|per|by|which|what) (?:day|week|month|quarter) of");

    private static final Pattern NO_PERIOD_AFTER = PeriodGrammar.compile(
            ",? (?:at )?\\d\\d?(?::\\d\\d|\\s?[ap]m\\b)"
                    + "| (?:end|morning|afternoon|evening|night|at noon|of (?:each|every|any|the|their|its|an?)|in (?:each|every|any)"
                    + "|(?:before|after|prior to|preceding|following|leading up to|ending|ended) "
                    + "(?:the|their|its|each|an?|they|that|on|in|\\d\\S*))\\b|\\s*\\((?:not |ex|in)clu|,? (?:not including|excluding|(?:in|ex)clusive of) (?:the )?(?:today|current|this|ongoing)");

    private static final Pattern COUNT_BEFORE = ending("(?:\\d+|an?|one|two|three) (?:day|week|month|year)s?");
    private static final Pattern YEARS_ALONE = PeriodGrammar.compile(
            "(?:(?<word>[a-z\\s]+) )?\\d{4}(?:\\D{1,12}\\d{4})?(?: (?:or|and|onwards?|to)\\b.*)?");
    private static final Pattern YEAR = Pattern.compile("\\d{4}");
    private static final Pattern YEAR_LEAD = ending("for|of|from|year(?: is| was)?");
    private static final Pattern LIST_LEAD = ending("the|our|vs\\.?|versus|compared?(?: to| with)?|against");
    private static final Pattern YEAR_LIST_BEFORE = ending("(?:19|20)\\d\\d(?:,|,? (?:and|or|with|to|vs\\.?|versus))");
    private static final Pattern YEAR_LIST_AFTER =
            PeriodGrammar.compile("(?:,|,? (?:and|or|vs\\.?|versus)) (?:19|20)\\d\\d\\b");
    private static final Pattern QUANTITY_BEFORE =
            ending("(?:price|cost|salary|salaries|amount|value|worth|weight|population"
                    + "|capacity|score|budget|balance|limit|size|length|height|quantity|total|excess|minimum|maximum|id|number|code"
                    + "|multiple|out|sold|paid)[sd]?(?: is| was| of)?(?: for| from| of)?");
    private static final Pattern QUANTITY_AFTER = PeriodGrammar.compile(
            "\\s*[$€£+]| (?:or (?:more|less|fewer)|usd|eur|gbp|kg|km"
                    + "|cc|people|(?:dollar|euro|pound|unit|item|piece|point|mile|meter|metre|gram|word|step|time|hour|minute|second|day)s)\\b");
    private static final Pattern PLURAL_AFTER =
            PeriodGrammar.compile(" (?!was|has|is|as|vs|versus|does|across)[a-z]+s\\b");

    private static final Pattern MONTH_ALONE =
            PeriodGrammar.compile("(?:(?<word>[a-z\\s]+) )?(?<month>" + CalendarNames.MONTH + ")");
    private static final Pattern MONTH_LEAD = ending("in|during|throughout|for");
    private static final Pattern NAME_BEFORE = ending("is|by|to|name|customer|user|employee|mr\\.?|mrs\\.?|ms\\.?");
    private static final Pattern SURNAME_AFTER = Pattern.compile("\\s+\\p{Lu}\\p{Ll}|['’]s\\b");
    private static final Pattern ANY_YEAR = PeriodGrammar.compile(
            "\\b(?:born|birthdays?|anniversar\\w+|(?:each|every|any|per|by|all) years?|usually|typically)\\b");
    static final Pattern PART_OF_YEAR = PeriodGrammar.compile(
            "\\b(?:" + CalendarNames.MONTH + "|[qh][1-4]|(?:first|second|third|fourth|\\d..) quarter|half)\\b");
    private static final Pattern STATE_BEFORE = PeriodGrammar.compile("\\b(?:have|has|are there|how old|age)\\b");

    private final String question;
    private final int start;
    private final String before;
    private final String phrase;
    private final String after;

    PeriodContext(String question, int start, int end) {
        this.question = question;
        this.start = start;
        this.before = question.substring(Math.max(0, start - MAX_CHARACTERS_BEFORE), start);
        this.phrase = question.substring(start, end);
        this.after = question.substring(end);
    }

    private static Pattern ending(String words) {
        return PeriodGrammar.compile("\\b(?:" + words + ") $");
    }

    int leadStart() {
        Matcher lead = LEAD.matcher(before);
        return lead.find() ? start - lead.group().length() : start;
    }

    boolean meansPeriod(LocalDate today) {
        if (isInQuotedText()
                || (follows(NO_PERIOD_BEFORE) && !follows(FALL_AS_VERB) && !follows(EVERY_PART))
                || precedes(NO_PERIOD_AFTER)
                || isIncomplete()) {
            return false;
        }
        Matcher years = YEARS_ALONE.matcher(phrase);
        if (years.matches() && !PART_OF_YEAR.matcher(phrase).find()) {
            return meansYears(years.group("word"), today);
        }
        Matcher month = MONTH_ALONE.matcher(phrase);
        if (month.matches() && !meansMonth(month.group("month"), month.group("word") != null)) {
            return false;
        }
        boolean mayRecur =
                PART_OF_YEAR.matcher(phrase).find() && !phrase.matches("(?is).*(\\d{4}|year|fy|last|next|this).*");
        return !(mayRecur && ANY_YEAR.matcher(question).find())
                && !(phrase.equalsIgnoreCase("today")
                        && follows(STATE_BEFORE)
                        && !question.matches("(?is).*\\w+ed\\b.*"));
    }

    private boolean isInQuotedText() {
        return QUOTED.matcher(question).results().anyMatch(quoted -> quoted.start() < start && start < quoted.end());
    }

    /** As in "30 days before March 2025", "the last 3 days of March", "30 February 2025" and "the first half", which may be a match's. */
    private boolean isIncomplete() {
        return (follows(COUNT_BEFORE) && phrase.matches("(?is)(before|after|prior|since|from)\\b.*"))
                || (phrase.matches("(?is)(the\\s+)?last\\b.*")
                        && after.matches(
                                "(?is)\\s+(of|in)\\s+(\\d|(this|last|data|q[1-4]|" + CalendarNames.MONTH + ")\\b).*"))
                || (before.matches("(?s).*\\b\\d\\d\\s+")
                        && PART_OF_YEAR.matcher(phrase).lookingAt())
                || phrase.matches("(?is).*\\bhalf|(the\\s+)?last\\s+day|the\\s+[qh]\\d")
                || (phrase.matches("(?i)[qh][1-4]")
                        && !follows(LEAD)
                        && !follows(LIST_LEAD)
                        && !before.isBlank()
                        && !after.matches("\\W*"));
    }

    /** A round number is a year only after a word that leads into a time, and before no plural. */
    private boolean meansYears(@Nullable String opening, LocalDate today) {
        List<Integer> years = YEAR.matcher(phrase)
                .results()
                .map(MatchResult::group)
                .map(Integer::valueOf)
                .toList();
        boolean round = years.stream().allMatch(year -> year % 50 == 0);
        String word = opening == null ? "" : opening;
        if (word.matches("(?is).*(year|fy|fiscal).*")) {
            return true;
        }
        if (precedes(QUANTITY_AFTER) || (round && precedes(PLURAL_AFTER))) {
            return false;
        }
        if (word.isEmpty() ? follows(TIME_LEAD) : !word.matches("(?i)between|from|up to")) {
            return true;
        }
        if (round || follows(QUANTITY_BEFORE)) {
            return false;
        }
        boolean recent = years.stream().allMatch(year -> Math.abs(year - today.getYear()) <= 10);
        return !word.isEmpty()
                || follows(YEAR_LEAD)
                || follows(YEAR_LIST_BEFORE)
                || precedes(YEAR_LIST_AFTER)
                || (recent && (before.isBlank() || follows(LIST_LEAD)));
    }

    /** April, May, June, August and Jan are people too, and "may" and "march" are verbs. */
    private boolean meansMonth(String month, boolean hasOpening) {
        boolean isName = month.length() <= 4 || month.matches("(?i)april|august");
        if (hasOpening || follows(TIME_LEAD)) {
            return !(isName && precedes(SURNAME_AFTER) && !follows(TIME_LEAD));
        }
        if (follows(MONTH_LEAD)
                || before.matches("(?is).*\\b(" + CalendarNames.MONTH + "),?\\s+(and|or|vs\\.?|versus|with)\\s+")) {
            return !precedes(SURNAME_AFTER);
        }
        return (!isName || month.equalsIgnoreCase("july")) && !month.equals("march") && !follows(NAME_BEFORE);
    }

    private boolean follows(Pattern words) {
        return words.matcher(before).find();
    }

    private boolean precedes(Pattern words) {
        return words.matcher(after).lookingAt();
    }
}
