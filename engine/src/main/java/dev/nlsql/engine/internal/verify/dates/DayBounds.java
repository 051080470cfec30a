package dev.nlsql.engine.internal.verify.dates;

import dev.nlsql.engine.internal.sql.Expr;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.support.dates.StatedDates;
import dev.nlsql.engine.internal.support.dates.TimeWords;
import dev.nlsql.engine.internal.verify.QueryUnderReview;
import dev.nlsql.engine.internal.verify.QuestionLanguage;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the date that bounds a range evidently stands for the end of its day. November may also be written as
 * {@code BETWEEN '2025-11-01' AND '2025-12-01'}, and adding a day to that would make it wrong.
 */
final class DayBounds {
    private static final Pattern MIDNIGHT = Pattern.compile(
            "(?i)midnight|\\b00:00|\\b12 ?am\\b|\\bstart of (the )?day|\\d hours\\b|\\b(at|as of|by|until) the (start|beginning) of");
    private static final Pattern BEFORE = Pattern.compile(
            "(?iU)(?<!\\bor |\\band )\\b(before|prior to|(earlier|older) than|exclusive|not including|vor|antes|avant|prima)\\b|之前|以前|より前");
    private static final Pattern AFTER =
            Pattern.compile("(?iU)(?<!\\bor |\\band )\\b(after|later than|nach|después|depois|après|dopo|после)\\b"
                    + "(?! \\d+(:\\d\\d| ?[ap]m)|.*\\b(since|from|starting) (\\w+ )?\\d)|之后|より後");
    private static final Pattern UP_TO_NOW = Pattern.compile("(?i)\\b(today|so far|to date|(until|till|to) now)\\b");

    /** The ways to write the last day of a period: by name, or as the day before another. */
    private static final Pattern DAY_BEFORE = Pattern.compile(
            "(?is)(last_day|eomonth).*|dateadd\\(\\W*d\\w*\\W+-1,.*|"
                    + ".*(-\\s*(interval\\s*)?'?|sub\\w*\\(.*,\\s*interval\\s*'?)1'?\\s*(days?)?'?\\)*(::\\w+|\\s+as\\s+date\\))?");

    private static final Pattern TODAY =
            Pattern.compile("(?i)current_date(\\(\\))?|curdate\\(\\)|cast\\(getdate\\(\\) as date\\)|"
                    + "today\\(\\)|date\\('now'(,\\s*'localtime')?\\)");
    private static final Pattern CALENDAR = Pattern.compile("(?i)month|year|week|quarter|last_day");

    /** Such a column holds the day on which the next period begins. */
    private static final Pattern EXCLUSIVE_END =
            Pattern.compile("(?i)valid|effective|expir|next|start|begin|exclusive");

    private final QueryUnderReview query;
    private final String question;

    DayBounds(QueryUnderReview query) {
        this.query = query;
        this.question = String.join("\n", query.question());
    }

    /** The date that a constant spells out, perhaps under a cast or in {@code date()}. */
    static Optional<LocalDate> constant(Expr day) {
        if (day instanceof Expr.Cast || (day.isCall("date") && day.operands().size() == 1)) {
            return constant(day.operand(0));
        }
        try {
            return Optional.of(LocalDate.parse(day.span().text().replace("'", "")));
        } catch (DateTimeParseException notADate) {
            return Optional.empty();
        }
    }

    boolean speaksOfMidnight() {
        return MIDNIGHT.matcher(question).find();
    }

    /** A question that cannot be read may speak of a midnight in any words, unless the day only closes its month. */
    boolean mayMeanMidnight(Expr day) {
        StatedDates stated = new StatedDates(question);
        return constant(query.definition(day))
                        .filter(date -> isLastOfMonth(date) && !stated.hasNumber(date.getDayOfMonth()))
                        .isEmpty()
                && !QuestionLanguage.isReadable(query);
    }

    /** For {@code <= end}, and {@code BETWEEN start AND end}. */
    boolean isLastDayIncluded(Expr end, @Nullable Expr start) {
        Expr defined = query.definition(end);
        Optional<LocalDate> constant = constant(defined);
        if (constant.isPresent()) {
            return isLastDayIncluded(constant.get(), Optional.ofNullable(start).flatMap(DayBounds::constant));
        }
        if (BEFORE.matcher(question).find()) {
            return false;
        }
        String text = defined.span().text();
        if (TODAY.matcher(text).matches()) {
            // "The last 30 days" may well leave out today.
            return UP_TO_NOW.matcher(question).find() || TimeWords.namesCurrentPeriod(question);
        }
        return query.storedColumn(end)
                .map(stored -> !EXCLUSIVE_END.matcher(stored.name()).find())
                .orElseGet(() -> DAY_BEFORE.matcher(text).matches()
                        && (start != null || CALENDAR.matcher(text).find()));
    }

    private boolean isLastDayIncluded(LocalDate end, Optional<LocalDate> start) {
        StatedDates stated = new StatedDates(question);
        if (stated.namesExactly(CalendarPeriod.of(end, Unit.DAY))) {
            return !BEFORE.matcher(question).find();
        }
        if (isLastOfMonth(end) && stated.namesPeriodEndingOn(end)) {
            return true;
        }
        boolean spansWholePeriods = start.filter(first -> first.isBefore(end)
                        && (first.plusDays(1).equals(end)
                                || first.getDayOfWeek() == end.getDayOfWeek()
                                || first.getDayOfMonth() == end.getDayOfMonth()
                                || stated.hasNumber(ChronoUnit.DAYS.between(first, end))))
                .isPresent();
        if (isLastOfMonth(end)
                && start.filter(first -> first.getDayOfMonth() == 1).isPresent()) {
            return true;
        }
        return end.getDayOfMonth() != 1
                && !stated.namesPeriodEndingOn(end.minusDays(1))
                && (!spansWholePeriods || stated.hasNumber(end.getDayOfMonth()))
                && !BEFORE.matcher(question).find();
    }

    /** Whether something shows that a constant end is the last day wanted, beyond that nothing speaks against it. */
    boolean isEvidentEnd(Expr end, @Nullable Expr start) {
        LocalDate last = constant(query.definition(end)).orElse(null);
        if (last == null || question.isEmpty() || isLastOfMonth(last)) {
            return true;
        }
        StatedDates stated = new StatedDates(question);
        return stated.namesPeriodEndingOn(last)
                || stated.hasNumber(last.getDayOfMonth())
                || Optional.ofNullable(start)
                        .flatMap(DayBounds::constant)
                        .map(first -> ChronoUnit.DAYS.between(first, last) + 1)
                        .filter(days -> days == 1 || days % 7 == 0 || stated.hasNumber(days))
                        .isPresent();
    }

    /** For {@code > day}. Where the day is the first one wanted, as after "since", only its midnight is lost. */
    boolean isLastDayExcluded(Expr day) {
        return constant(query.definition(day))
                .filter(last -> {
                    StatedDates stated = new StatedDates(question);
                    if (question.isEmpty()) {
                        return isLastOfMonth(last);
                    }
                    boolean named = stated.namesExactly(CalendarPeriod.of(last, Unit.DAY));
                    return AFTER.matcher(question).find()
                            ? stated.namesPeriodEndingOn(last) || stated.hasNumber(last.getDayOfMonth())
                            : !named && stated.namesPeriodBeginningOn(last.plusDays(1));
                })
                .isPresent();
    }

    private static boolean isLastOfMonth(LocalDate day) {
        return day.getDayOfMonth() == day.lengthOfMonth();
    }
}
