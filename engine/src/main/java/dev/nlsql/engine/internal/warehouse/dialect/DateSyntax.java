package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;

/**
 * How a warehouse computes with dates. Each method takes operands and gives one, so none needs parentheses. What is not
 * abstract is written as most warehouses read it.
 */
public abstract class DateSyntax {
    /** The date on which the time's day, week from Monday, month, quarter or year starts. */
    public String startOf(Unit unit, String time) {
        return toDate(
                unit == Unit.DAY
                        ? time
                        : "date_trunc('%s', %s)".formatted(unit.name().toLowerCase(Locale.ROOT), time));
    }

    /** The date so many days or months after a time. To add months, give a day that every month has. */
    public String plus(String time, long count, Unit unit) {
        return toDate("%s %s INTERVAL '%d' %s".formatted(time, count < 0 ? "-" : "+", Math.abs(count), unit));
    }

    /** The date so many days after a date, where the number is a column. */
    public String plusDays(String date, String count) {
        return toDate("%s + %s * INTERVAL '1' DAY".formatted(date, count));
    }

    /** The date so many months after any date, or the last day of a month that lacks its day. */
    public String plusMonths(String date, long count) {
        return plus(date, count, Unit.MONTH);
    }

    /** The date of a time, or of text that is a date in ISO form. */
    public String toDate(String value) {
        return "CAST(" + value + " AS DATE)";
    }

    /** A timestamp with a zone, as the session's clock shows it. */
    public String inSessionZone(String time) {
        return time;
    }

    /** The number of days from the date of one time to that of another. Neither may be text with a time of day. */
    public String daysBetween(String from, String to) {
        return "(" + toDate(to) + " - " + toDate(from) + ")";
    }

    /** The name of a date's day of the week. */
    public String weekday(String date) {
        return "dayname(" + date + ")";
    }

    public String concat(List<String> texts) {
        return "(" + String.join(" || ", texts) + ")";
    }

    /** What is left of a division, as a term of a sum. */
    public String remainder(String number, long divisor) {
        return number + " % " + divisor;
    }

    /** The digits of an integer. */
    public String toText(String number) {
        return "CAST(" + number + " AS VARCHAR(20))";
    }

    /** The time in the session's zone that is so many seconds, which may be any expression, after 1970 began. */
    public abstract String fromUnixTime(String seconds);

    /** The seconds from 1970 to the start of a day in the session's zone, as an integer. */
    public abstract String toUnixTime(LocalDate day);
}
