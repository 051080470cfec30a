package dev.nlsql.engine.internal.verify.question;

import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.support.dates.TimeWords;
import dev.nlsql.engine.internal.verify.Evidence;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the years, months and periods before today that a question names, and by which its query cannot be limited. */
final class DroppedPeriods {
    /** A year in a language that {@link PeriodReader} does not read. It must be marked as one, since it may be an amount. */
    private static final Pattern YEAR_IN_OTHER_WORDS = Pattern.compile(
            "(?iU)(?<=\\b(?:im|jahr|en|em|de|nel|в) )(?:19|20)\\d\\d(?![\\w%]|[.,]\\d)|(?:19|20)\\d\\d(?=[年년])");

    private static final Pattern YEAR = Pattern.compile("(?:19|20)\\d\\d");

    private static final Pattern CLOCK =
            Pattern.compile("(?i)current_|now\\b|today|curdate|localtime|sysdate|utc_|unix|\\bage\\s*\\(|date\\(\\)");

    /** These find the latest or the previous period in the data. */
    private static final Pattern LATEST = Pattern.compile("(?i)\\b(max|lag|lead|over|limit|fetch|interval|exists)\\b");

    private static final Pattern PERIOD_NAME =
            Pattern.compile("(?i)last|latest|prev|prior|curr|recent|today|yesterday|ago|[ymqw]td|ttm|\\d");
    private static final Pattern YEAR_OR_DATE = Pattern.compile("(?s)\\D*(19|20)\\d\\d.*");

    /** A change is explained from the whole series, in which the analysis finds the period that is named. */
    private static final Pattern ASKS_WHY = Pattern.compile("(?i)\\b(why|what (caused|drove|explains))\\b");

    private DroppedPeriods() {}

    static boolean isYear(String text) {
        return text.matches("(19|20)\\d\\d");
    }

    static Stream<Evidence> find(String question, PeriodReader reader, QueryTraces traces) {
        if (CLOCK.matcher(traces.sql()).find() || (ASKS_WHY.matcher(question).find() && traces.hasRowsByPeriod())) {
            return Stream.empty();
        }
        List<String> periods =
                reader.findAll(question).stream().map(PeriodPhrase::text).toList();
        String named = String.join("; ", periods);
        Stream<String> years = Stream.concat(
                        YEAR.matcher(named).results(),
                        YEAR_IN_OTHER_WORDS.matcher(question).results())
                .map(MatchResult::group);
        Stream<String> missing = Stream.concat(
                years.filter(year -> !coversYear(Integer.parseInt(year), traces)),
                TimeWords.monthsAndYears(named).filter(month -> !isYear(month) && lacksMonth(month, traces)));
        boolean countsFromToday = TimeWords.isEnglish(question) ? surelyCounts(named) : surelyCounts(question);
        return Stream.concat(
                        missing.filter(period -> !traces.isInNotes(period))
                                .map(period -> DroppedFromQuestion.evidence("the period", period)),
                        countsFromToday && lacksRelativePeriod(traces)
                                ? Stream.of(DroppedFromQuestion.evidence("a period", "that counts from today"))
                                : Stream.empty())
                .filter(evidence -> traces.unexplainedFilters().stream().allMatch(traces::isAddedForMetric))
                .limit(1);
    }

    /** A range's bounds may lie in the years around, and a name may have the year in two digits. */
    private static boolean coversYear(int year, QueryTraces traces) {
        IntSummaryStatistics written = traces.constants().stream()
                .flatMap(text -> YEAR.matcher(text).results())
                .mapToInt(found -> Integer.parseInt(found.group()))
                .summaryStatistics();
        String shortYear = "%02d".formatted(year % 100);
        return (written.getCount() > 0 && written.getMin() - 1 <= year && year <= written.getMax() + 1)
                || Stream.concat(traces.constants().stream(), traces.names().stream())
                        .anyMatch(text -> text.contains(shortYear));
    }

    /** Only a query that has nothing finer than years lacks it for certain. */
    private static boolean lacksMonth(String month, QueryTraces traces) {
        return !traces.hasWordLike(month + " " + month.substring(0, 3) + " month")
                && !traces.sql().matches("(?is).*(month|%m|mm).*")
                && traces.names().stream().noneMatch(name -> name.matches(".*\\d.*"))
                && traces.constants().stream()
                        .noneMatch(text ->
                                text.matches("(?s).*\\d.*") && !isYear(text) && !text.matches("[01]|100(\\.0)?"));
    }

    private static boolean surelyCounts(String words) {
        return TimeWords.hasCommonRelativeDate(words) && TimeWords.surelyDependsOnToday(words);
    }

    private static boolean lacksRelativePeriod(QueryTraces traces) {
        return !LATEST.matcher(traces.sql()).find()
                && traces.constants().stream().noneMatch(YEAR_OR_DATE.asMatchPredicate())
                && traces.names().stream().noneMatch(PERIOD_NAME.asPredicate());
    }
}
