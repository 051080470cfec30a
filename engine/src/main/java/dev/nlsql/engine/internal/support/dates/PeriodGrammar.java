package dev.nlsql.engine.internal.support.dates;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.TemporalAdjusters;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The phrases for one closed period, and what each means. {@link PeriodReader} makes ranges of them.
 *
 * <ul>
 *   <li>"Last month" and "the last 3 full months" are whole periods that have ended. "This month" is all of it.
 *   <li>"The past 30 days", "the last 3 months" and "the last month" run from the date that long ago through today, which
 *       is what {@code >= current_date - 30} gives. Quarters and fiscal years are always whole.
 *   <li>Quarters, halves and years that count from today are fiscal, unless "calendar" is said. "2025" is a calendar year.
 *   <li>A month, day or quarter with no year is the latest that has begun.
 * </ul>
 */
final class PeriodGrammar {
    static final CharMatcher SEPARATOR = CharMatcher.whitespace().or(CharMatcher.is('-'));

    private static final List<String> ORDINALS = List.of("fir", "sec", "thi", "fou");

    private static final String COUNT = "(?<count>[1-9]\\d{0,3}|an?|" + String.join("|", StatedDates.NUMERALS)
            + "|couple of|fourteen|thirty|sixty|ninety)";
    private static final String KIND =
            "(?:(?<whole>(?:full|whole|completed?) )?(?<kind>fiscal |financial |calendar )?)";
    private static final String UNIT = KIND + "(?<unit>day|week|month|quarter|year|fy)s?";
    private static final String WHICH = "(?<which>this|current|last|previous|prior|next)";
    private static final String MONTH = "(?<month>" + CalendarNames.MONTH + ")";
    private static final String DAY = "(?<day>[0-3]?\\d)(?:st|nd|rd|th)?";
    private static final String LAST_DAY = "(?<until>[0-3]?\\d)(?:st|nd|rd|th)?";
    private static final String WEEKDAY = "(?<weekday>(?:mon|tues|wednes|thurs|fri|satur|sun)day)";
    private static final String ON_WEEKDAY = "(?:" + WEEKDAY + ",? )?";
    private static final String YEAR = "(?<year>(?:1[89]|20)\\d\\d)";
    private static final String FISCAL_YEAR =
            "(?:fy|fiscal(?: year)?|financial year)\\s?(?:(?<begins>(?:19|20)?\\d\\d)[-/])?(?<fy>(?:19|20)?\\d\\d)";
    private static final String PART = "(?:the )?" + KIND
            + "(?:(?<letter>[qh])(?<number>[1-4])|(?<ordinal>first|second|third|fourth|1st|2nd|3rd|4th|last|final)"
            + " (?:fiscal )?(?<part>quarter|half))";

    /** The year of a month, day or quarter. */
    private static final String OF_YEAR = "(?:,? (?:of |in )?(?:" + YEAR + "|" + FISCAL_YEAR + "|(?:the )?" + WHICH
            + " (?<fiscal>fiscal )?year)|,? of the year)";

    /** Tried first and alone, since programs send little else, and no other rule reads further. */
    private static final Rule ISO_DAY = new Rule(
            "(?<quote>['\"]?)" + YEAR + "[-/](?<month>\\d\\d?)[-/](?<day>\\d\\d?)\\k<quote>",
            PeriodGrammar::monthOrDay);

    private static final List<Rule> RULES = List.of(
            new Rule("today", (self, words) -> self.whole(Unit.DAY, self.calendar, 0, 1)),
            new Rule("yesterday", (self, words) -> self.whole(Unit.DAY, self.calendar, -1, 1)),
            new Rule("tomorrow", (self, words) -> self.whole(Unit.DAY, self.calendar, 1, 1)),
            new Rule("(?:the )?day before yesterday", (self, words) -> self.whole(Unit.DAY, self.calendar, -2, 1)),
            new Rule("(?:the )?" + UNIT + " before last", (self, words) -> self.whole(words, -2, 1)),
            new Rule(COUNT + " " + UNIT + " ago", (self, words) -> self.whole(words, -count(words), 1)),
            new Rule("(?:the )?(?:this|current) " + UNIT, (self, words) -> self.whole(words, 0, 1)),
            new Rule(
                    "(?<the>the |this )?(?<which>last|past|trailing|rolling|previous|prior|preceding|next|coming) (?:"
                            + COUNT + " )?" + UNIT + "(?:,? (?<current>excluding|not including|including) "
                            + "(?:(?<today>today)|(?:this|(?:the )?current) \\k<unit>))?",
                    PeriodGrammar::counted),
            new Rule("(?:the |this )?(?:current )?" + UNIT + " (?:to date|so far)", PeriodGrammar::toDate),
            new Rule("so far this " + UNIT, PeriodGrammar::toDate),
            new Rule(KIND + "f?(?<unit>[ymqw])td", PeriodGrammar::toDate),
            new Rule(
                    "(?:(?:the )?same|this) " + UNIT + " (?:of )?(?:last year|a year ago)", PeriodGrammar::yearEarlier),
            new Rule("last " + WEEKDAY, PeriodGrammar::lastWeekday),
            new Rule("since " + WEEKDAY + "(?!,? (?:the|last|of)\\b)", PeriodGrammar::sinceWeekday),
            new Rule(
                    "since the (?:start|beginning) of the " + UNIT + "(?! (?:of|in which|when|that|they|it)\\b)",
                    PeriodGrammar::toDate),
            new Rule("(?:(?:the )?(?:calendar )?year )?" + YEAR, (self, words) -> year(self.yearStart(words, false))),
            new Rule("(?:the )?" + FISCAL_YEAR, (self, words) -> year(self.yearStart(words, true))),
            new Rule(
                    "(?:the )?" + YEAR + " (?:fiscal|financial) year",
                    (self, words) -> year(self.yearStart(words, true))),
            new Rule(YEAR + "-(?<month>\\d\\d)", PeriodGrammar::monthOrDay),
            new Rule("(?:the month of )?" + MONTH + OF_YEAR + "?", PeriodGrammar::monthOrDay),
            new Rule(ON_WEEKDAY + MONTH + "\\.? " + DAY + OF_YEAR + "?", PeriodGrammar::monthOrDay),
            new Rule(ON_WEEKDAY + "(?:the )?" + DAY + " (?:of )?" + MONTH + OF_YEAR + "?", PeriodGrammar::monthOrDay),
            new Rule(
                    MONTH + "\\.? " + DAY + "(?:[-–]| to | through )" + LAST_DAY + OF_YEAR + "?(?! (?:"
                            + CalendarNames.MONTH + ")\\b)",
                    PeriodGrammar::monthOrDay),
            new Rule(DAY + "(?:[-–]| to )" + LAST_DAY + " " + MONTH + OF_YEAR + "?", PeriodGrammar::monthOrDay),
            new Rule("between " + DAY + " and " + LAST_DAY + " " + MONTH + OF_YEAR + "?", PeriodGrammar::monthOrDay),
            new Rule(
                    "the (?:" + COUNT + " )?(?<unit>month|quarter|year)s? (?<edge>ending|ended|to)(?: in)? " + MONTH
                            + " " + YEAR,
                    PeriodGrammar::endingIn),
            new Rule("(?<which>last|next|this) " + MONTH, PeriodGrammar::nearestMonth),
            new Rule(PART + OF_YEAR + "?", PeriodGrammar::quarterOrHalf),
            new Rule("(?:" + YEAR + "|" + FISCAL_YEAR + ")[\\s-]?" + PART, PeriodGrammar::quarterOrHalf),
            new Rule(
                    "(?:the )?(?<edge>first|last) " + COUNT + " (?<unit>day|month)s" + OF_YEAR,
                    PeriodGrammar::edgeOfYear));

    /** A phrase that ends at {@code end} in the text. */
    record Match(int end, Words words, BiFunction<PeriodGrammar, Words, DateRange> meaning) {
        /** Whether it is a month, a day or a quarter of no given year. */
        boolean lacksYear() {
            return Stream.of("month", "letter", "ordinal").anyMatch(words::has)
                    && Stream.of("year", "fy", "which").noneMatch(words::has);
        }

        boolean isRelative() {
            return !words.has("year") && !words.has("fy");
        }
    }

    /** The named groups of a rule that matched, in lower case. */
    record Words(Matcher found, Set<String> groups) {

        boolean has(String group) {
            return !get(group).isEmpty();
        }

        String get(String group) {
            String text = groups.contains(group) ? found.group(group) : null;
            return text == null ? "" : SEPARATOR.removeFrom(text.toLowerCase(Locale.ROOT));
        }

        int number(String group) {
            return Integer.parseInt(get(group));
        }
    }

    private record Rule(Pattern pattern, Set<String> groups, BiFunction<PeriodGrammar, Words, DateRange> meaning) {
        /** A phrase does not end within a word or a number, nor before the rest of a date or a time. */
        Rule(String regex, BiFunction<PeriodGrammar, Words, DateRange> meaning) {
            this(
                    compile(regex + "(?![\\p{L}\\d_%]|(?<=\\d)[-/.,:]\\d)"),
                    Pattern.compile("\\(\\?<(\\w+)>")
                            .matcher(regex)
                            .results()
                            .map(group -> group.group(1))
                            .collect(Collectors.toSet()),
                    meaning);
        }

        Optional<Match> match(String text, int start) {
            Matcher found = pattern.matcher(text).region(start, text.length());
            return found.lookingAt()
                    ? Optional.of(new Match(found.end(), new Words(found, groups), meaning))
                    : Optional.empty();
        }
    }

    private final LocalDate today;
    private final BusinessCalendar calendar;

    PeriodGrammar(LocalDate today, BusinessCalendar calendar) {
        this.today = today;
        this.calendar = calendar;
    }

    /** A space in the pattern stands for any white space, or for a hyphen. */
    static Pattern compile(String regex) {
        return Pattern.compile(regex.replace(" ", "(?:\\s{1,9}|-)"), Pattern.CASE_INSENSITIVE);
    }

    /** The longest phrase that starts there. Of two as long, the earlier rule's. */
    static Optional<Match> match(String text, int start) {
        return ISO_DAY.match(text, start)
                .or(() -> RULES.stream()
                        .flatMap(rule -> rule.match(text, start).stream())
                        .max(Comparator.comparingInt(Match::end)));
    }

    /** Empty for a date that does not exist, such as 30 February. */
    Optional<DateRange> resolve(Match match) {
        try {
            return Optional.of(match.meaning.apply(this, match.words));
        } catch (DateTimeException noSuchDate) {
            return Optional.empty();
        }
    }

    /** The date that "3 months ago" is where it bounds a range. */
    Optional<LocalDate> dateAgo(Match match) {
        Words words = match.words;
        return words.has("count") && !words.has("which") && !words.has("edge")
                ? Optional.of(unit(words).add(today, -count(words)))
                : Optional.empty();
    }

    private DateRange whole(Words words, int steps, int count) {
        return whole(unit(words), calendar(words), steps, count);
    }

    private DateRange whole(Unit unit, BusinessCalendar by, int steps, int count) {
        return DateRange.of(unit.add(by.startOf(unit, today), steps), count, unit);
    }

    private DateRange counted(Words words) {
        Unit unit = unit(words);
        int count = words.has("count") ? count(words) : 1;
        boolean ahead = words.get("which").matches("next|coming");
        if (words.has("today") && unit != Unit.DAY && !ahead) {
            return new DateRange(
                    unit.add(today, -count), today.plusDays(words.get("current").equals("including") ? 1 : 0));
        }
        if (words.get("current").equals("including")) {
            return whole(words, ahead ? 0 : 1 - count, count);
        }
        boolean whole = Stream.of("whole", "kind", "current").anyMatch(words::has)
                || unit == Unit.QUARTER
                || words.get("unit").equals("fy")
                || words.get("which").matches("previous|prior|preceding")
                || (words.get("which").matches("last|next") && !words.has("the") && !words.has("count"));
        if (whole) {
            return whole(words, ahead ? 1 : -count, count);
        }
        return ahead
                ? new DateRange(today, unit.add(today, count).plusDays(1))
                : new DateRange(unit.add(today, -count), today.plusDays(1));
    }

    private DateRange toDate(Words words) {
        return new DateRange(calendar(words).startOf(unit(words), today), today.plusDays(1));
    }

    /** The same week is 52 weeks back, so that it has the same weekdays. */
    private DateRange yearEarlier(Words words) {
        Unit unit = unit(words);
        LocalDate then = unit == Unit.WEEK ? today.minusWeeks(52) : today.minusYears(1);
        return DateRange.of(calendar(words).startOf(unit, then), 1, unit);
    }

    private DateRange lastWeekday(Words words) {
        return DateRange.of(today.with(TemporalAdjusters.previous(weekday(words))), 1, Unit.DAY);
    }

    private DateRange sinceWeekday(Words words) {
        return new DateRange(today.with(TemporalAdjusters.previousOrSame(weekday(words))), today.plusDays(1));
    }

    private DateRange endingIn(Words words) {
        LocalDate end = requireNonNull(monthOrDay(words).end());
        return new DateRange(unit(words).add(end, words.has("count") ? -count(words) : -1), end);
    }

    private DateRange monthOrDay(Words words) {
        return inYear(words, words.has("fy") || words.has("fiscal"), yearStart -> {
            LocalDate first = yearStart.plusMonths(Math.floorMod(month(words) - yearStart.getMonthValue(), 12));
            if (!words.has("day")) {
                return DateRange.of(first, 1, Unit.MONTH);
            }
            LocalDate day = first.withDayOfMonth(words.number("day"));
            LocalDate last = words.has("until") ? first.withDayOfMonth(words.number("until")) : day;
            if (last.isBefore(day)) {
                throw new DateTimeException("The days are out of order.");
            }
            return new DateRange(day, last.plusDays(1));
        });
    }

    private DateRange nearestMonth(Words words) {
        int ahead = month(words) - today.getMonthValue();
        int steps = switch (words.get("which")) {
            case "last" -> ahead < 0 ? ahead : ahead - 12;
            case "next" -> ahead > 0 ? ahead : ahead + 12;
            default -> ahead;
        };
        return whole(Unit.MONTH, calendar, steps, 1);
    }

    private DateRange quarterOrHalf(Words words) {
        int months = words.get("letter").equals("q") || words.get("part").equals("quarter") ? 3 : 6;
        String ordinal = words.get("ordinal");
        int number = words.has("number")
                ? words.number("number")
                : ordinal.matches("\\d..")
                        ? ordinal.charAt(0) - '0'
                        : ordinal.matches("last|final") ? 12 / months : ORDINALS.indexOf(ordinal.substring(0, 3)) + 1;
        if (number * months > 12) {
            throw new DateTimeException("A year has two halves.");
        }
        return inYear(
                words,
                !words.get("kind").equals("calendar"),
                yearStart -> DateRange.of(yearStart.plusMonths((number - 1L) * months), months, Unit.MONTH));
    }

    private DateRange edgeOfYear(Words words) {
        LocalDate start = yearStart(words, !words.has("year"));
        LocalDate first =
                words.get("edge").equals("first") ? start : unit(words).add(start.plusYears(1), -count(words));
        return DateRange.of(first, count(words), unit(words));
    }

    /** Places a part of a year in the year that the words give, or else in the latest in which it has begun. */
    private DateRange inYear(Words words, boolean fiscal, Function<LocalDate, DateRange> part) {
        LocalDate yearStart = yearStart(words, fiscal);
        DateRange range = part.apply(yearStart);
        boolean given = Stream.of("year", "fy", "which").anyMatch(words::has);
        return given || !requireNonNull(range.start()).isAfter(today) ? range : part.apply(yearStart.minusYears(1));
    }

    private LocalDate yearStart(Words words, boolean fiscal) {
        BusinessCalendar by = fiscal ? calendar : calendar.withoutFiscalYear();
        if (words.has("year") || words.has("fy")) {
            int year = words.number(words.has("year") ? "year" : "fy");
            LocalDate start = by.startOfYear(year >= 100 ? year : year < 70 ? 2000 + year : 1900 + year);
            if (words.has("begins") && (words.number("begins") - start.getYear()) % 100 != 0) {
                throw new DateTimeException("No fiscal year spans those two.");
            }
            return start;
        }
        int steps = words.get("which").matches("last|previous|prior")
                ? -1
                : words.get("which").equals("next") ? 1 : 0;
        return by.startOf(Unit.YEAR, today).plusYears(steps);
    }

    private static DateRange year(LocalDate start) {
        return DateRange.of(start, 1, Unit.YEAR);
    }

    private BusinessCalendar calendar(Words words) {
        return words.get("kind").equals("calendar") ? calendar.withoutFiscalYear() : calendar;
    }

    private static DayOfWeek weekday(Words words) {
        return DayOfWeek.valueOf(words.get("weekday").toUpperCase(Locale.ROOT));
    }

    private static int month(Words words) {
        String month = words.get("month");
        return StringUtils.isNumeric(month)
                ? Month.of(words.number("month")).getValue()
                : CalendarNames.monthNumber(month);
    }

    private static Unit unit(Words words) {
        return switch (words.get("unit").charAt(0)) {
            case 'd' -> Unit.DAY;
            case 'w' -> Unit.WEEK;
            case 'm' -> Unit.MONTH;
            case 'q' -> Unit.QUARTER;
            default -> Unit.YEAR;
        };
    }

    private static int count(Words words) {
        String count = words.get("count");
        return switch (count) {
            case "a", "an" -> 1;
            case "coupleof" -> 2;
            case "fourteen" -> 14;
            case "thirty" -> 30;
            case "sixty" -> 60;
            case "ninety" -> 90;
            default -> count.matches("\\d+") ? words.number("count") : StatedDates.NUMERALS.indexOf(count) + 1;
        };
    }
}
