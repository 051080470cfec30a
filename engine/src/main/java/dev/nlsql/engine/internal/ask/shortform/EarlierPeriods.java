package dev.nlsql.engine.internal.ask.shortform;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.time.LocalDate;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Rewrites a question so that it names both of the periods that it compares. */
record EarlierPeriods(LocalDate today, BusinessCalendar calendar) {
    /** A period that counts from another, and so is not read. */
    static final Pattern EARLIER = Pattern.compile("(?i)\\b(?:(?<same>the same \\w+ (?:of |in )?"
            + "(?:last year|a year (?:ago|earlier|before)|the (?:previous |prior )?year(?: before)?))"
            + "|(?:the|a) (?<before>day|week|month|quarter|year|one) (?:before|earlier|prior)(?! (?:\\d|last\\b))"
            + "|(?:the )?(?:previous|prior|preceding) (?<previous>day|week|month|quarter|year|period|one))\\b");

    private static final Pattern COMPARED =
            Pattern.compile("(?i)\\b(than|to|against|vs\\.?|versus|with|on|over|from|and)( in| for)? $");
    private static final Pattern YEAR = Pattern.compile("\\d{4}|(last|this) year");
    private static final Pattern YEAR_OVER_YEAR =
            Pattern.compile("\\b(?:in )?((?:19|20)\\d\\d) (?:over|on) ((?:19|20)\\d\\d)\\b");
    private static final Pattern PART_OF_YEAR =
            Pattern.compile("(?i)the (first|second|third|fourth) (half|quarter)\\b(?! of)");
    private static final int MAX_UNITS_AGO = 120;

    /** Returns the question as it is, unless it has one period and that implies a second. */
    String spellOut(String asked) {
        String question = YEAR_OVER_YEAR
                .matcher(asked)
                .replaceFirst("in $1 versus $2")
                // The reader passes over a period that follows "first ride in", since it may bound a ranking.
                .replaceFirst("(?i)\\b(their (very )?first \\w+) in\\b", "$1 during");
        List<PeriodPhrase> periods = new PeriodReader(today, calendar).findAll(question);
        if (periods.size() != 1 || periods.get(0).range().bounds().count() != 2) {
            return question;
        }
        PeriodPhrase period = periods.get(0);
        Matcher earlier = EARLIER.matcher(question);
        if (earlier.find()
                && COMPARED.matcher(question.substring(0, earlier.start())).find()) {
            return name(findEarlier(period.range(), earlier), period.relative())
                    .map(name -> question.substring(0, earlier.start()) + name + question.substring(earlier.end()))
                    .orElse(question);
        }
        Matcher year = YEAR.matcher(period.text());
        Matcher part = PART_OF_YEAR.matcher(question).region(period.end(), question.length());
        if (year.find()
                && part.find()
                && COMPARED.matcher(question.substring(0, part.start())).find()) {
            return question.substring(0, part.end()) + " of " + year.group() + question.substring(part.end());
        }
        boolean spansChange = Cue.GROWTH.isIn(question)
                && TimeFacts.findUnit(question) == null
                && period.text().matches("(?i)(from .* to|between .* and) .*");
        return spansChange ? nameEnds(period, question) : question;
    }

    /** "A year earlier" is the same period of that year, and "the month before" the period just before. */
    private DateRange findEarlier(DateRange range, Matcher earlier) {
        LocalDate start = requireNonNull(range.start());
        LocalDate end = requireNonNull(range.end());
        if (earlier.group("same") != null
                || earlier.group().toLowerCase(Locale.ROOT).contains("year")) {
            return new DateRange(start.minusYears(1), end.minusYears(1));
        }
        return new DateRange(start.minus(Period.between(start, end)), start);
    }

    /** A change "from March to May" is that between the two months. */
    private String nameEnds(PeriodPhrase period, String question) {
        Unit unit = calendar.largestUnitIn(period.range());
        LocalDate start = requireNonNull(period.range().start());
        LocalDate end = requireNonNull(period.range().end());
        if (unit.add(start, 1).equals(end)) {
            return question;
        }
        return name(new DateRange(start, unit.add(start, 1)), period.relative())
                .flatMap(first -> name(new DateRange(unit.add(end, -1), end), period.relative())
                        .map(last -> "in " + first + " versus " + last))
                .map(both -> question.substring(0, period.leadStart()) + both + question.substring(period.end()))
                .orElse(question);
    }

    /** A period that counts from today must go on doing so when its query is cached. */
    private Optional<String> name(DateRange range, boolean relative) {
        if (!relative) {
            return Optional.of(range.describe());
        }
        Unit unit = calendar.largestUnitIn(range);
        LocalDate current = calendar.startOf(unit, today);
        String word = unit.name().toLowerCase(Locale.ROOT);
        return IntStream.range(0, MAX_UNITS_AGO)
                .filter(ago -> range.equals(new DateRange(unit.add(current, -ago), unit.add(current, 1 - ago))))
                .mapToObj(ago -> ago < 2 ? (ago == 0 ? "this " : "last ") + word : ago + " " + word + "s ago")
                .findFirst();
    }
}
