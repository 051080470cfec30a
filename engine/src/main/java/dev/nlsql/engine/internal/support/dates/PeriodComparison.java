package dev.nlsql.engine.internal.support.dates;

import static java.util.Objects.requireNonNull;

import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The periods that a text about a change compares, as in "Q3 against Q2" or "last month, year on year". Both ranges have
 * both their ends.
 *
 * @param period the one whose change is meant, if the text names it
 * @param baseline the one that it is compared with, if the text names it
 * @param yearEarlier whether it is compared with the same period a year before
 * @param otherWords the text without the words that were read
 */
public record PeriodComparison(
        @Nullable DateRange period, @Nullable DateRange baseline, boolean yearEarlier, String otherWords) {
    public static final PeriodComparison NONE = new PeriodComparison(null, null, false, "");

    private static final int MAX_TEXT_LENGTH = 1_000;
    private static final int MAX_PHRASE_WORDS = 8;
    private static final String VERSUS =
            "\\b(?:against|vs\\.?|versus|than|(?:as )?compared? (?:to|with)|relative to) (?:in |to )?";
    private static final Pattern YEAR_EARLIER = PeriodGrammar.compile("\\b(?:year (?:on|over) year|yoy)\\b|(?:" + VERSUS
            + "|\\bfrom )(?:the same \\w+ (?:of |in )?)?"
            + "(?:last year|(?:a|one|the) year (?:ago|earlier|before)|(?:the )?(?:previous|prior) year)\\b");
    private static final Pattern PERIOD_BEFORE = PeriodGrammar.compile("\\b(day|week|month|quarter) (?:on|over) \\1\\b|"
            + "(?:" + VERSUS + "|\\bfrom )(?:(?:the )?(?:previous|prior|preceding) (?:week|month|quarter|day|period)"
            + "|the (?:week|month|quarter|day|period|one) before(?! last))\\b");
    private static final Pattern FROM_TO = PeriodGrammar.compile("\\b(?:from|between) (.{1,30}?) (?:to|and) ");
    private static final Pattern BASELINE_LEAD = PeriodGrammar.compile(VERSUS + "|\\bsince ");
    private static final Pattern WORD = Pattern.compile("\\S*[\\p{L}\\d]");

    /** What {@link PeriodReader#findAll} passes over for lack of an "in" or the like. A month must not start a name. */
    private static final Pattern BARE_PERIOD = Pattern.compile(
            "\\b(?:[QqHh][1-4]\\b|(?=\\p{Lu})(?i:" + CalendarNames.MONTH + ")\\b(?!\\s+\\p{Lu}\\p{Ll}))");

    /** The words from {@code start} until {@code end}, of which {@code text} names the period. */
    private record Phrase(String text, int start, int end) {}

    public static PeriodComparison read(String text, LocalDate today, BusinessCalendar calendar) {
        return text.length() > MAX_TEXT_LENGTH
                ? new PeriodComparison(null, null, false, text)
                : new Reading(today, calendar).read(text);
    }

    public boolean isEmpty() {
        return period == null && !namesBaseline();
    }

    public boolean namesBaseline() {
        return baseline != null || yearEarlier;
    }

    /** Takes from the other what this one leaves open. */
    public PeriodComparison orElse(PeriodComparison other) {
        PeriodComparison versus = namesBaseline() ? this : other;
        return new PeriodComparison(
                period == null ? other.period : period, versus.baseline, versus.yearEarlier, otherWords);
    }

    private record Reading(LocalDate today, BusinessCalendar calendar) {
        PeriodComparison read(String whole) {
            boolean yearEarlier = YEAR_EARLIER.matcher(whole).find();
            String text = PERIOD_BEFORE
                    .matcher(YEAR_EARLIER.matcher(whole).replaceAll(" "))
                    .replaceAll(found -> found.group(1) == null ? " " : " by $1 ");
            Matcher pair = FROM_TO.matcher(text);
            if (pair.find() && isLongerThanADay(pair.group(1))) {
                Optional<Phrase> second = phraseAt(text, pair.start(), pair.end());
                if (second.isPresent()) {
                    return resolve(second.get().text, pair.group(1), without(text, second.get()));
                }
            }
            Optional<Phrase> baseline = BASELINE_LEAD
                    .matcher(text)
                    .results()
                    .flatMap(lead -> phraseAt(text, lead.start(), lead.end()).stream())
                    .findFirst();
            String before = baseline.map(phrase -> without(text, phrase)).orElse(text);
            Optional<Phrase> period = findPeriod(before);
            String rest = period.map(phrase -> without(before, phrase)).orElse(before);
            if (period.isPresent() && baseline.isPresent()) {
                return resolve(period.get().text, baseline.get().text, rest);
            }
            return new PeriodComparison(onToday(period), onToday(baseline), yearEarlier, rest);
        }

        /** A month or a quarter with no year takes it from the other period, such that the baseline comes first. */
        private PeriodComparison resolve(String period, String baseline, String rest) {
            DateRange actual = parse(period, today).orElseThrow();
            DateRange earlier = parse(baseline, today).orElseThrow();
            if (lacksYear(baseline)) {
                earlier = parse(baseline, requireNonNull(actual.start()).minusDays(1))
                        .orElse(earlier);
            } else if (lacksYear(period)) {
                LocalDate yearLater = requireNonNull(earlier.start()).plusYears(1);
                actual = parse(period, yearLater.isAfter(today) ? today : yearLater)
                        .orElse(actual);
            }
            return new PeriodComparison(actual, earlier, false, rest);
        }

        private static boolean lacksYear(String phrase) {
            return PeriodGrammar.match(phrase, 0)
                    .filter(PeriodGrammar.Match::lacksYear)
                    .isPresent();
        }

        private boolean isLongerThanADay(String phrase) {
            return parse(phrase, today)
                    .filter(range -> requireNonNull(range.start()).plusDays(1).isBefore(requireNonNull(range.end())))
                    .isPresent();
        }

        /** Of several periods, the latest is taken, since the others most likely describe which rows are meant. */
        private Optional<Phrase> findPeriod(String text) {
            // The reader takes "fall" before a period for the season. Its stand-in is just as long.
            String withoutSeason = text.replaceAll("(?i)\\bfall\\b", "drop");
            return phraseAt(text, 0, 0)
                    .filter(phrase -> text.substring(phrase.end).matches("\\W*"))
                    .or(() -> new PeriodReader(today, calendar)
                            .findAll(withoutSeason).stream()
                                    .filter(found -> isClosed(found.range()))
                                    .max(Comparator.comparing(found ->
                                            requireNonNull(found.range().start())))
                                    .map(found -> new Phrase(found.text(), found.leadStart(), found.end())))
                    .or(() -> BARE_PERIOD
                            .matcher(text)
                            .results()
                            .flatMap(word -> phraseAt(text, word.start(), word.start()).stream())
                            .findFirst());
        }

        /** Finds the longest period that begins at {@code start}. */
        private Optional<Phrase> phraseAt(String text, int leadStart, int start) {
            List<Integer> ends = WORD.matcher(text)
                    .region(start, text.length())
                    .results()
                    .limit(MAX_PHRASE_WORDS)
                    .map(MatchResult::end)
                    .sorted(Comparator.reverseOrder())
                    .toList();
            return ends.stream()
                    .map(end -> new Phrase(text.substring(start, end).strip(), leadStart, end))
                    .filter(phrase -> parse(phrase.text, today).isPresent())
                    .findFirst();
        }

        private @Nullable DateRange onToday(Optional<Phrase> phrase) {
            return phrase.flatMap(found -> parse(found.text, today)).orElse(null);
        }

        private Optional<DateRange> parse(String phrase, LocalDate seenOn) {
            return new PeriodReader(seenOn, calendar)
                    .parse(phrase)
                    .map(PeriodPhrase::range)
                    .filter(Reading::isClosed);
        }

        private static boolean isClosed(DateRange range) {
            return range.bounds().count() == 2;
        }

        private static String without(String text, Phrase phrase) {
            return text.substring(0, phrase.start) + " " + text.substring(phrase.end);
        }
    }
}
