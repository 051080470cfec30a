package dev.nlsql.engine.internal.warehouse.dialect.sqlite;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;

/** SQLite's dates, which are text. Its session's zone is the machine's. */
final class SqliteDates extends DateSyntax {
    @Override
    public String startOf(Unit unit, String time) {
        String modifiers = switch (unit) {
            case YEAR -> ", 'start of year'";
            case QUARTER -> ", 'start of month', '-' || ((strftime('%m', " + time + ") - 1) % 3) || ' months'";
            case MONTH -> ", 'start of month'";
            case WEEK -> ", '-6 days', 'weekday 1'";
            case DAY, HOUR -> "";
        };
        return "date(" + time + modifiers + ")";
    }

    @Override
    public String plus(String time, long count, Unit unit) {
        return "date(%s, '%+d %s')".formatted(time, count, unit == Unit.DAY ? "days" : "months");
    }

    /** SQLite runs over into the next month, and knows {@code 'floor'} only from version 3.46. */
    @Override
    public String plusMonths(String date, long count) {
        return ("min(date(%1$s, 'start of month', '%2$+d months', (strftime('%%d', %1$s) - 1) || ' days'),"
                        + " date(%1$s, 'start of month', '%3$+d months', '-1 days'))")
                .formatted(date, count, count + 1);
    }

    @Override
    public String toDate(String value) {
        return value;
    }

    @Override
    public String plusDays(String date, String count) {
        return "date(%s, %s || ' days')".formatted(date, count);
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "datetime(" + seconds + ", 'unixepoch', 'localtime')";
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "CAST(strftime('%s', '" + day + "', 'utc') AS INTEGER)";
    }

    @Override
    public String weekday(String date) {
        return "CASE strftime('%w', " + date + ") WHEN '0' THEN 'Sunday' WHEN '1' THEN 'Monday' WHEN '2' THEN 'Tuesday'"
                + " WHEN '3' THEN 'Wednesday' WHEN '4' THEN 'Thursday' WHEN '5' THEN 'Friday' WHEN '6' THEN 'Saturday' END";
    }

    @Override
    public String daysBetween(String from, String to) {
        return "CAST(julianday(date(%s)) - julianday(date(%s)) AS INTEGER)".formatted(to, from);
    }
}
