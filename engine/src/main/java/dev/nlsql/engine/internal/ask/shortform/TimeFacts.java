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
 * @param question with a period that it only implies spelled out
 * @param rest the question without its periods and weekdays
 * @param position where in {@code rest} the periods stood
 * @param unit what it asks to see the rows by, such as "month"
 * @param weekdays the names of the days of the week to which it keeps
 */
record TimeFacts(
        String question,
        List<PeriodPhrase> periods,
        Relation relation,
        String rest,
        int position,
        @Nullable String unit,
        List<String> weekdays) {
    /** What the question does with its periods. */
    enum Relation {
        /** It asks for the rows of any of them. */
        TOGETHER,
        /** It sets a figure for one against that for the other, each in its own column. */
        SIDE_BY_SIDE,
        /** It asks for what has rows in the first and none in the second. */
        FIRST_ONLY,
        /** The second is that of an event of its own, as in "rides in May by members who joined in 2020". */
        APART,
        /** The short form cannot express it. */
        UNKNOWN
    }

    private static final List<String> UNITS = List.of("day", "week", "month", "quarter", "year");

    private static final Pattern UNIT = Pattern.compile(
            "(?i)\\b(?:(?:by|per|each|every|which|what|a|best|worst|top|busiest|\\w+est|\\d+|and|over|on|(?<=day |week |month |quarter |year )to|(?<=day-|week-|month-|quarter-|year-)to)[ -](?:calendar |fiscal |single )?"
                    + "(day|week|month|quarter|year)s?(?! old)|(dai|week|month|quarter|year)ly|(annual)(?:ly)?|(over time|trend))\\b");
    private static final Pattern LINK = Pattern.compile(
            "(?i)( so far)?[ ,]*(and|or|vs\\.?|versus|against|to|with|than|(as )?compared? (to|with))?[ ,]*((all|the whole) of )?");

    private static final Pattern COMPARED =
            Pattern.compile("(?i)\\b(more|less|fewer|higher|lower|better|worse)\\b.* than\\b");
    private static final Pattern OWN_EVENT = Pattern.compile(
            "(?is)(?!.*\\b(but|and|or|not?|than|also)\\b).*\\b(who|that|which)( \\w+)? \\w+(ed|orn)( up)? ");
    private static final Pattern NOT_AGAIN =
            Pattern.compile("(?i),? (but|and)\\b.{0,20}(\\b(not?|never|nothing|none)|n['’]t)\\b.{0,30}");

    private static final Pattern YEAR =
            Pattern.compile("(?<!\\S)(?:(of|from|in) )?((?:19|20)\\d\\d)(?:['’]s)?(?![\\w%-]|[.,]\\d)");
    private static final Pattern BEFORE_NUMBER = Pattern.compile(
            "(?is).*\\b(than|above|below|over|under|exceed\\w*|least|most|top|first|last|exactly|number|id|no\\.?|between|and|to|is|was) ");

    static TimeFacts read(String asked, Vocabulary vocabulary) {
        if (!hasTimeColumn(new Wording(asked, vocabulary), vocabulary)) {
            return none(asked);
        }
        Snapshot snapshot = vocabulary.snapshot();
        String question = new EarlierPeriods(snapshot.session().today(), snapshot.calendar()).spellOut(asked);
        PeriodReader reader = new PeriodReader(snapshot.session().today(), snapshot.calendar());
        List<PeriodPhrase> periods = reader.findAll(question);
        String marked = periods.isEmpty() ? markYears(question, vocabulary) : question;
        List<PeriodPhrase> years = marked.equals(question) ? List.of() : reader.findAll(marked);
        TimeFacts time = years.isEmpty() ? of(question, periods) : of(marked, years);
        if (time.hasOnlyYears() && hasYearColumn(new Wording(question, vocabulary), vocabulary)) {
            return none(asked);
        }
        return time.losesWords(vocabulary)
                ? of(time.question, time.periods, Relation.UNKNOWN, time.question, 0, null)
                : time;
    }

    /** In "Market in May against Castle in June", the words between the periods say more than how those relate. */
    private boolean losesWords(Vocabulary vocabulary) {
        if (relation != Relation.SIDE_BY_SIDE && relation != Relation.FIRST_ONLY) {
            return false;
        }
        String link = question.substring(periods.get(0).end(), periods.get(1).leadStart());
        Wording kept = new Wording(rest, vocabulary);
        return new Wording(Cue.VERSUS.blankIn(link), vocabulary)
                .contentWords().stream()
                        .filter(token ->
                                !token.isFiller() && !token.word().folded().endsWith("ed"))
                        .anyMatch(token -> !kept.hasAnyOf(token.word().folded()));
    }

    private static TimeFacts none(String question) {
        return new TimeFacts(question, List.of(), Relation.TOGETHER, question, 0, null, List.of());
    }

    boolean isUnderstood() {
        return relation != Relation.UNKNOWN;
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

    /** Puts "in" before a year in a question that names a metric, unless it is round, a bound, a limit or a row's number. */
    private static String markYears(String question, Vocabulary vocabulary) {
        Wording whole = new Wording(question, vocabulary);
        boolean namesMetric = vocabulary.measures().flatMap(Measure::names).anyMatch(whole::hasAnyOf);
        return YEAR.matcher(question).replaceAll(year -> {
            String before = question.substring(0, year.start());
            boolean isNumber = year.group(2).matches("..[05]0")
                    || before.matches("(?s).*[<>=] ")
                    || BEFORE_NUMBER.matcher(before).matches()
                    || new Wording(before.replaceFirst("(?s).*\\s(?=\\S*[^s\\s] $)|(?s).*", ""), vocabulary)
                            .tableAfter(0)
                            .isPresent()
                    || question.substring(year.end()).matches("(?is) (or|units|items|dollars|euros)\\b.*");
            return namesMetric && !isNumber ? "in " + year.group(2) : "$0";
        });
    }

    /** Only a change from each period to the next can stand for a comparison with an earlier one. */
    private static boolean leavesEarlierPeriod(String rest) {
        String without = EarlierPeriods.EARLIER.matcher(rest).replaceAll("");
        return !without.equals(rest) && !(Cue.GROWTH.isIn(rest) && findUnit(without) != null);
    }

    private static TimeFacts of(
            String question,
            List<PeriodPhrase> periods,
            Relation relation,
            String text,
            int position,
            @Nullable String unit) {
        Weekdays weekdays = Weekdays.read(text);
        return new TimeFacts(
                question,
                periods,
                relation,
                weekdays.rest(),
                Math.min(position, weekdays.rest().length()),
                unit,
                weekdays.names());
    }

    private static TimeFacts of(String question, List<PeriodPhrase> periods) {
        if (periods.isEmpty()) {
            Relation relation = leavesEarlierPeriod(question) ? Relation.UNKNOWN : Relation.TOGETHER;
            return of(question, periods, relation, question, 0, findUnit(question));
        }
        String before = question.substring(0, periods.get(0).leadStart()).stripTrailing();
        String after = question.substring(periods.get(periods.size() - 1).end()).replaceFirst("^['’]s\\b", "");
        String rest = (before + after).replaceFirst("^[ ,]+", "");
        List<String> links = IntStream.range(1, periods.size())
                .mapToObj(i -> question.substring(
                        periods.get(i - 1).end(), periods.get(i).leadStart()))
                .toList();
        if (links.size() == 1 && NOT_AGAIN.matcher(links.get(0)).matches()) {
            return of(question, periods, Relation.FIRST_ONLY, rest, before.length(), null);
        }
        if (links.size() == 1 && OWN_EVENT.matcher(links.get(0)).matches()) {
            String both = before + links.get(0).stripTrailing() + after;
            return of(question, periods, Relation.APART, both, both.length() - after.length(), findUnit(both));
        }
        if (links.size() == 1) {
            String between = links.get(0)
                    .replaceFirst("^['’]s\\b", "")
                    .replaceFirst(
                            "(?i),? (than|vs\\.?|versus|against|next to|(as )?compared? (to|with)|with|and|to|from|over)\\b.*",
                            "");
            String both =
                    (before + between + after).replace(", side by side", "").replaceFirst("^[ ,]+", "");
            if (isSideBySide(question, both)) {
                return of(question, periods, Relation.SIDE_BY_SIDE, both, before.length(), null);
            }
        }
        String unit = findUnit(rest);
        boolean compared =
                Cue.GROWTH.isIn(question) || (periods.size() > 1 && !question.matches("(?is)(?!.*er\\b).* or .*"));
        if (unit == null && compared) {
            unit = sharedUnit(periods);
        }
        boolean understood = links.stream().allMatch(LINK.asMatchPredicate())
                && (unit != null || !compared)
                && !leavesEarlierPeriod(rest);
        return of(question, periods, understood ? Relation.TOGETHER : Relation.UNKNOWN, rest, before.length(), unit);
    }

    /** With no group and no change to work out, each of two periods is better given a row. */
    private static boolean isSideBySide(String question, String rest) {
        boolean contrasts = Cue.VERSUS.isIn(question)
                || Cue.SIDE_BY_SIDE.isIn(question)
                || COMPARED.matcher(question).find();
        return findUnit(rest) == null
                && (Cue.GROWTH.isIn(rest)
                        || (contrasts
                                && (Cue.EACH.isIn(rest)
                                        || Cue.WHICH.isIn(rest)
                                        || rest.matches("(?is).*\\bhow (much|many) (more|less|fewer|\\w+er)\\b.*"))));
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

    static @Nullable String findUnit(String text) {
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
