package dev.nlsql.engine.internal.ask.shortform;

import dev.nlsql.catalog.internal.schema.TableName;
import dev.nlsql.engine.internal.ask.shortform.Term.Bucket;
import dev.nlsql.engine.internal.ask.shortform.Term.Field.Kind;
import dev.nlsql.engine.internal.ask.shortform.Term.Measure;
import dev.nlsql.engine.internal.knowledge.Snapshot;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.time.Period;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a question says of time. A small model ignores it or gets it wrong, so the engine applies it.
 *
 * @param rest the question without its periods
 * @param position where in {@code rest} the periods stood
 * @param unit what it asks to see the rows by, such as "month"
 * @param sideBySide whether it sets a figure for one period against that for another, each in its own column
 * @param understood false if it relates its periods in a way that the short form cannot express
 */
record TimeFacts(
        List<PeriodPhrase> periods,
        String rest,
        int position,
        @Nullable String unit,
        boolean sideBySide,
        boolean understood) {
    private static final List<String> UNITS = List.of("day", "week", "month", "quarter", "year");

    private static final Pattern UNIT = Pattern.compile(
            "(?i)\\b(?:(?:by|per|each|every|which|what|a|best|worst|top|busiest|\\w+est|\\d+|and|over|on)[ -](?:calendar |fiscal |single )?"
                    + "(day|week|month|quarter|year)s?(?! old)|(dai|week|month|quarter|year)ly|(annual)(?:ly)?|(over time|trend))\\b");
    private static final Pattern LINK = Pattern.compile(
            "(?i)( so far)?[ ,]*(and|or|vs\\.?|versus|against|to|with|than|(as )?compared? (to|with))?[ ,]*((all|the whole) of )?");

    /** A period that counts from another, and so is not read. */
    private static final Pattern EARLIER =
            Pattern.compile("(?i)\\b((the|a) (day|week|month|quarter|year|one) (before|earlier|prior)(?! (\\d|last\\b))"
                    + "|(previous|prior|preceding) (day|week|month|quarter|year|period|one))\\b");

    private static final Pattern SIDE_BY_SIDE = Pattern.compile(
            "(?i)\\b(side by side|next to|against|vs|versus|compar\\w+|(more|less|fewer|higher|lower)\\b.* than)\\b");

    /** As in "last month than in the month before". */
    private static final Pattern BEFORE_LAST = Pattern.compile(
            "(?i)(\\blast (week|month|quarter|year)\\b.*\\b(?:than|to|against|vs\\.?|versus|with))(?: in)? the (?:\\2 before|(?:previous|prior) \\2)\\b(?! \\w)");

    private static final Pattern YEAR = Pattern.compile("(?<!\\S)(19|20)\\d\\d(['’]s)? ");

    static TimeFacts read(String asked, Vocabulary vocabulary) {
        String question = BEFORE_LAST.matcher(asked).replaceFirst("$1 2 $2s ago");
        Snapshot snapshot = vocabulary.snapshot();
        if (!hasTimeColumn(new Wording(question, vocabulary), vocabulary)) {
            return new TimeFacts(List.of(), asked, 0, null, false, true);
        }
        PeriodReader reader = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        List<PeriodPhrase> periods = reader.findAll(question);
        String marked = periods.isEmpty() ? markYears(question, vocabulary) : question;
        List<PeriodPhrase> years = marked.equals(question) ? List.of() : reader.findAll(marked);
        TimeFacts time = years.isEmpty() ? of(question, periods) : of(marked, years);
        return time.hasOnlyYears() && hasYearColumn(new Wording(question, vocabulary), vocabulary)
                ? new TimeFacts(List.of(), question, 0, null, false, true)
                : time;
    }

    private boolean hasOnlyYears() {
        return (unit == null || unit.equals("year"))
                && periods.stream()
                        .allMatch(period -> period.text().matches("([a-z]+ )?\\d{4}( [a-z]+ \\d{4})?")
                                && Stream.of(
                                                period.range().start(),
                                                period.range().end())
                                        .allMatch(day -> day == null || day.getDayOfYear() == 1));
    }

    /** A table's own {@code year}, such as that of a season, need not be the year of its dates. */
    private static boolean hasYearColumn(Wording wording, Vocabulary vocabulary) {
        return vocabulary.measures().flatMap(Measure::names).noneMatch(wording::hasAllOf)
                && wording.tables().stream()
                        .flatMap(vocabulary::fields)
                        .anyMatch(field ->
                                field.kind() == Kind.NUMBER && field.shortName().equals("year"));
    }

    /** Puts "in" before a year that a metric follows, unless it is a bound, a limit or the number of a row. */
    private static String markYears(String question, Vocabulary vocabulary) {
        return YEAR.matcher(question).replaceAll(year -> {
            Wording after = new Wording(question.substring(year.end()), vocabulary);
            Wording before = new Wording(
                    question.substring(0, year.start()).replaceFirst("(?s).*\\s(?=(?!least|most)\\S)", ""), vocabulary);
            boolean beforeMetric = vocabulary
                    .measures()
                    .flatMap(Measure::names)
                    .flatMap(name -> after.findNoun(name).stream())
                    .anyMatch(span -> span.lowerEndpoint() == 0);
            boolean isNumber = before.has(Cue.COMPARISON, Cue.EXTREME)
                    || before.contentWords().stream().anyMatch(before::isName);
            return beforeMetric && !isNumber ? "in $0" : "$0";
        });
    }

    /** Only a change from each period to the next can stand for a comparison with an earlier one. */
    private static boolean leavesEarlierPeriod(String rest) {
        String without = EARLIER.matcher(rest).replaceAll("");
        return !without.equals(rest) && !(Cue.GROWTH.isIn(rest) && findUnit(without) != null);
    }

    private static TimeFacts of(String question, List<PeriodPhrase> periods) {
        if (periods.isEmpty()) {
            return new TimeFacts(periods, question, 0, findUnit(question), false, !leavesEarlierPeriod(question));
        }
        if (periods.size() == 2 && SIDE_BY_SIDE.matcher(question).find()) {
            String rest = question.substring(0, periods.get(0).leadStart()).stripTrailing()
                    + question.substring(periods.get(0).end(), periods.get(1).leadStart())
                            .replaceFirst(
                                    "(?i) (than|vs\\.?|versus|against|next to|compared? (to|with)|with|and)\\b.*", "")
                    + question.substring(periods.get(1).end());
            if (findUnit(rest) == null && (Cue.EACH.isIn(rest) || Cue.WHICH.isIn(rest))) {
                return new TimeFacts(
                        periods,
                        rest.replace(", side by side", ""),
                        periods.get(0).leadStart(),
                        null,
                        true,
                        true);
            }
        }
        String before = question.substring(0, periods.get(0).leadStart()).stripTrailing();
        String after = question.substring(periods.get(periods.size() - 1).end()).replaceFirst("^['’]s\\b", "");
        String rest = (before + after).replaceFirst("^[ ,]+", "");
        boolean linked = IntStream.range(1, periods.size())
                .allMatch(i -> LINK.matcher(question.substring(
                                periods.get(i - 1).end(), periods.get(i).leadStart()))
                        .matches());
        String unit = findUnit(rest);
        boolean compared =
                Cue.GROWTH.isIn(question) || (periods.size() > 1 && !question.matches("(?is)(?!.*er\\b).* or .*"));
        if (unit == null && compared) {
            unit = sharedUnit(periods);
        }
        return new TimeFacts(
                periods,
                rest,
                before.length(),
                unit,
                false,
                linked && (unit != null || !compared) && !leavesEarlierPeriod(rest));
    }

    /** Where the table that is asked about keeps a year as a number, the model compares it like any other. */
    private static boolean hasTimeColumn(Wording wording, Vocabulary vocabulary) {
        List<TableName> named = wording.tables();
        boolean timed = vocabulary
                        .fields(Kind.TIME)
                        .anyMatch(field -> !TimeColumns.isBookkeeping(field)
                                && (named.contains(field.owner()) || wording.mentions(field)))
                || vocabulary.measures().anyMatch(measure -> measure.names().anyMatch(wording::hasAllOf));
        boolean yearly = vocabulary
                .fields(Kind.NUMBER)
                .anyMatch(field -> field.shortName().contains("year")
                        && (named.contains(field.owner()) || wording.mentions(field)));
        return vocabulary.fields(Kind.TIME).findAny().isPresent() && (timed || !yearly);
    }

    private static @Nullable String findUnit(String text) {
        if (text.matches("(?is).*\\b(weekday|days? of (the )?week)\\b.*")) {
            return Bucket.WEEKDAY;
        }
        Matcher found = UNIT.matcher(text);
        if (!found.find()) {
            return null;
        }
        String word = found.group(3) != null
                ? "year"
                : found.group(4) != null ? "month" : Objects.requireNonNullElse(found.group(1), found.group(2));
        return word.toLowerCase(Locale.ROOT).replace("dai", "day");
    }

    /** The unit of which each period is one, or of which a lone period is two, as "from 2024 to 2025" is. */
    private static @Nullable String sharedUnit(List<PeriodPhrase> periods) {
        int count = periods.size() == 1 ? 2 : 1;
        List<Period> lengths =
                List.of(Period.ofDays(1), Period.ofWeeks(1), Period.ofMonths(1), Period.ofMonths(3), Period.ofYears(1));
        return IntStream.range(0, UNITS.size())
                .filter(i -> periods.stream()
                        .map(PeriodPhrase::range)
                        .allMatch(range -> range.start() != null
                                && range.start()
                                        .plus(lengths.get(i).multipliedBy(count))
                                        .equals(range.end())))
                .mapToObj(UNITS::get)
                .findFirst()
                .orElse(null);
    }
}
