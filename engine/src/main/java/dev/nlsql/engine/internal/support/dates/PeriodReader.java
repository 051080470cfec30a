package dev.nlsql.engine.internal.support.dates;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import dev.nlsql.engine.internal.support.dates.PeriodGrammar.Match;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads English phrases for periods as ranges of days. {@link PeriodGrammar} has the single periods, this class the ranges
 * that they bound, and {@link PeriodContext} tells where in a question such words mean no period.
 *
 * <p>No library serves. Natty and PrettyTime give instants, not ranges. Hawking is under the GPL and needs Stanford's
 * language models. Recognizers-Text gives ranges, but cannot be told on which day a week starts.
 */
public final class PeriodReader {
    /** Each phrase is judged against the whole question, which would take too long in pasted data. */
    private static final int MAX_QUESTION_LENGTH = 5_000;

    private static final Pattern WORD_START =
            Pattern.compile("(?<![\\p{L}\\d_$€£#@/.:])(?<!\\d[-,])(?:[A-Za-z\\d]|['\"]\\d)");

    /** Every phrase has one of these, which spares most questions the grammar. */
    private static final Pattern HINT = Pattern.compile(
            "(?i)\\d|day|tomorrow|week|month|quarter|half|year|fy|td\\b|\\b(?:" + CalendarNames.MONTH + ")\\b");

    private static final CharMatcher QUOTES = CharMatcher.anyOf("'\"");
    private static final Pattern LEAD = PeriodGrammar.compile("(?:in|during|for|on|over|within|throughout|of|from) ");
    private static final Pattern OPENING = PeriodGrammar.compile("(?<word>between|from|since|starting(?: from| in| on)?"
            + "|(?:on|in) or (?:after|before)|after|before|prior to|(?:earlier|later|more|less) than|at least|over"
            + "|until|till|through|up (?:to|until)(?: and including)?) ");
    private static final Pattern EDGE = PeriodGrammar.compile("(?:the )?(?:start|beginning|(?<end>end)) of ");
    private static final Pattern TO =
            PeriodGrammar.compile(",? (?:to|through|thru|until|till|up to) |\\s*[–—]\\s*|\\s-\\s|-(?=[a-z])");
    private static final Pattern AND = PeriodGrammar.compile(" and ");
    private static final Pattern NOW = PeriodGrammar.compile("(?:now|date|(?:the )?present)\\b");
    private static final Pattern OPEN_END = PeriodGrammar.compile(
            " (?:onwards?|(?:or|and) (?:later|(?<back>earlier))|or (?:after|(?<before>before))(?!\\s+\\w))\\b");

    /** "Compare 2024 to 2025" names two periods. */
    private static final String COMPARE = "compare ";

    /** It may run through today, or end on the same day of that period. */
    private static final Pattern EARLIER_TO_DATE =
            PeriodGrammar.compile("(?:the )?(?:last|previous|prior) (?:fiscal )?[a-z]+ to date");

    /** What was read, up to {@code end} in the text. */
    private record Read(int end, DateRange range, boolean relative) {}

    /** A period, or its first or last day, where it bounds a range. */
    private record Bound(Match match, boolean firstDay, boolean lastDay) {}

    private final LocalDate today;
    private final BusinessCalendar calendar;

    public PeriodReader(LocalDate today, BusinessCalendar calendar) {
        this.today = today;
        this.calendar = calendar;
    }

    /** Reads a text that is one period and nothing else, but for an "in" or the like before it. */
    public Optional<PeriodPhrase> parse(String phrase) {
        String text = phrase.strip().replace('_', ' ');
        return read(text, 0)
                .filter(read -> read.end == text.length())
                .or(() -> at(LEAD, text, 0).flatMap(lead -> read(text, lead.end())))
                .filter(read -> read.end == text.length())
                .map(read -> toPhrase(text, 0, 0, read));
    }

    /** The periods that a question surely names, in order. */
    public List<PeriodPhrase> findAll(String question) {
        if (question.length() > MAX_QUESTION_LENGTH || !HINT.matcher(question).find()) {
            return List.of();
        }
        List<PeriodPhrase> found = new ArrayList<>();
        Matcher word = WORD_START.matcher(question);
        for (int from = 0; word.find(from); ) {
            int start = word.start();
            Optional<Read> read = read(question, start);
            from = read.map(Read::end).orElse(start + 1);
            if (read.isPresent()) {
                PeriodContext context = new PeriodContext(question, start, from);
                if (context.meansPeriod(today)) {
                    found.add(toPhrase(question, start, context.leadStart(), read.get()));
                }
            }
        }
        return DependentPeriods.without(found, question);
    }

    private static PeriodPhrase toPhrase(String text, int start, int leadStart, Read read) {
        String words = QUOTES.removeFrom(CharMatcher.whitespace().collapseFrom(text.substring(start, read.end), ' '));
        return new PeriodPhrase(words, start, read.end, leadStart, read.range, read.relative);
    }

    private Optional<Read> read(String text, int start) {
        Optional<Matcher> opening = at(OPENING, text, start);
        if (opening.isEmpty()) {
            boolean compares = text.regionMatches(true, start - COMPARE.length(), COMPARE, 0, COMPARE.length());
            return bound(text, start)
                    .flatMap(first -> closed(first, TO, text)
                            .filter(range -> !compares)
                            .or(() -> withOpenEnd(first, text))
                            .or(() -> single(first)))
                    .filter(read -> !EARLIER_TO_DATE
                            .matcher(text)
                            .region(start, read.end)
                            .matches());
        }
        String word =
                PeriodGrammar.SEPARATOR.collapseFrom(opening.get().group("word").toLowerCase(Locale.ROOT), ' ');
        return bound(text, opening.get().end())
                .flatMap(first -> switch (word) {
                    case "between" -> closed(first, AND, text).or(() -> closed(first, TO, text));
                    // "Orders from March" are those of March, which is read next.
                    case "from" -> closed(first, TO, text).or(() -> withOpenEnd(first, text));
                    case "since" -> closed(first, TO, text).or(() -> open(word, first));
                    default -> open(word, first);
                })
                .or(() -> bound(text, start).flatMap(this::single));
    }

    private static Optional<Bound> bound(String text, int start) {
        Optional<Matcher> edge = at(EDGE, text, start);
        boolean last = edge.filter(found -> found.group("end") != null).isPresent();
        return PeriodGrammar.match(text, edge.map(Matcher::end).orElse(start))
                .map(match -> new Bound(match, edge.isPresent() && !last, last));
    }

    /** "The end of March" alone is a moment, and no period. */
    private Optional<Read> single(Bound period) {
        Match match = period.match;
        return new PeriodGrammar(today, calendar)
                .resolve(match)
                .filter(range -> !period.firstDay && !period.lastDay)
                .map(range -> new Read(match.end(), range, match.isRelative()));
    }

    private Optional<Read> open(String word, Bound bound) {
        boolean isAge = new PeriodGrammar(today, calendar).dateAgo(bound.match).isPresent();
        if (!isAge && word.matches("more than|less than|at least|over")) {
            return Optional.empty();
        }
        return days(bound, today)
                .map(days -> switch (word) {
                    case "after", "later than" -> new DateRange(bound.firstDay ? days.start() : days.end(), null);
                    case "less than" -> new DateRange(days.end(), today.plusDays(1));
                    case "before", "prior to", "earlier than", "more than", "over" ->
                        new DateRange(null, bound.lastDay ? days.end() : days.start());
                    case "since" -> new DateRange(bound.lastDay ? days.end() : days.start(), null);
                    default ->
                        word.matches("starting.*|.. or after")
                                ? new DateRange(days.start(), null)
                                : new DateRange(null, bound.firstDay ? days.start() : days.end());
                })
                .map(range -> new Read(bound.match.end(), range, bound.match.isRelative()));
    }

    private Optional<Read> withOpenEnd(Bound bound, String text) {
        return at(OPEN_END, text, bound.match.end()).flatMap(words -> {
            boolean back = words.group("back") != null || words.group("before") != null;
            return open(back ? "until" : "since", bound).map(read -> new Read(words.end(), read.range, read.relative));
        });
    }

    /** Both ends are included. An end with no year takes it from the other, as in "from March to May 2025". */
    private Optional<Read> closed(Bound first, Pattern link, String text) {
        Optional<Integer> next = at(link, text, first.match.end()).map(Matcher::end);
        Optional<Matcher> now = next.flatMap(start -> at(NOW, text, start));
        if (now.isPresent()) {
            return days(first, today)
                    .flatMap(days ->
                            between(days.start(), today.plusDays(1), now.get().end(), true));
        }
        return next.flatMap(start -> bound(text, start)).flatMap(last -> {
            boolean backwards = first.match.lacksYear() && !last.match.lacksYear();
            Optional<LocalDate> anchor = backwards
                    ? days(last, today).map(DateRange::start)
                    : days(first, today)
                            .map(days ->
                                    requireNonNull(days.start()).plusYears(1).minusDays(1));
            Optional<DateRange> from = anchor.flatMap(day -> days(first, backwards ? day : today));
            Optional<DateRange> to = anchor.flatMap(day -> days(last, last.match.lacksYear() ? day : today));
            boolean relative =
                    (first.match.isRelative() && !backwards) || (last.match.isRelative() && !last.match.lacksYear());
            return from.flatMap(
                    start -> to.flatMap(end -> between(start.start(), end.end(), last.match.end(), relative)));
        });
    }

    private static Optional<Read> between(
            @Nullable LocalDate start, @Nullable LocalDate end, int textEnd, boolean relative) {
        return Optional.of(new Read(textEnd, new DateRange(start, end), relative))
                .filter(read -> requireNonNull(start).isBefore(requireNonNull(end)));
    }

    /** The days that a bound stands for, as seen on a given day. */
    private Optional<DateRange> days(Bound bound, LocalDate seenOn) {
        PeriodGrammar grammar = new PeriodGrammar(seenOn, calendar);
        Optional<LocalDate> ago = grammar.dateAgo(bound.match).filter(day -> !bound.firstDay && !bound.lastDay);
        return grammar.resolve(bound.match)
                .map(range -> ago.or(() -> Optional.ofNullable(
                                bound.firstDay
                                        ? range.start()
                                        : bound.lastDay
                                                ? requireNonNull(range.end()).minusDays(1)
                                                : null))
                        .map(day -> new DateRange(day, day.plusDays(1)))
                        .orElse(range));
    }

    private static Optional<Matcher> at(Pattern pattern, String text, int start) {
        return Optional.of(pattern.matcher(text).region(start, text.length())).filter(Matcher::lookingAt);
    }
}
