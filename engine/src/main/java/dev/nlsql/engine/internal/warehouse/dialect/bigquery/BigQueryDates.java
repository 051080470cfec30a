package dev.nlsql.engine.internal.warehouse.dialect.bigquery;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;

/** BigQuery's dates. The session's zone is UTC, unless the project or the connection sets another. */
final class BigQueryDates extends DateSyntax {
    @Override
    public String startOf(Unit unit, String time) {
        return unit == Unit.DAY
                ? toDate(time)
                : "DATE_TRUNC(%s, %s)".formatted(toDate(time), unit == Unit.WEEK ? "ISOWEEK" : unit);
    }

    @Override
    public String plus(String time, long count, Unit unit) {
        return "DATE_ADD(%s, INTERVAL %d %s)".formatted(toDate(time), count, unit);
    }

    @Override
    public String plusDays(String date, String count) {
        return "DATE_ADD(%s, INTERVAL %s DAY)".formatted(date, count);
    }

    @Override
    public String weekday(String date) {
        return "FORMAT_DATE('%A', " + date + ")";
    }

    @Override
    public String remainder(String number, long divisor) {
        return "MOD(" + number + ", " + divisor + ")";
    }

    @Override
    public String toText(String number) {
        return "CAST(" + number + " AS STRING)";
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "TIMESTAMP_SECONDS(CAST(FLOOR(" + seconds + ") AS INT64))";
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "UNIX_SECONDS(TIMESTAMP '" + day + "')";
    }

    @Override
    public String daysBetween(String from, String to) {
        return "DATE_DIFF(%s, %s, DAY)".formatted(toDate(to), toDate(from));
    }
}
