package dev.nlsql.engine.internal.warehouse.dialect.mariadb;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** The dates of MariaDB and MySQL, which have no {@code date_trunc}. */
final class MariaDbDates extends DateSyntax {
    @Override
    public String startOf(Unit unit, String time) {
        return toDate(
                switch (unit) {
                    case YEAR -> "MAKEDATE(YEAR(%s), 1)".formatted(time);
                    case QUARTER -> "MAKEDATE(YEAR(%1$s), 1) + INTERVAL (QUARTER(%1$s) - 1) QUARTER".formatted(time);
                    case MONTH -> "DATE_FORMAT(" + time + ", '%Y-%m-01')";
                    case WEEK -> "%1$s - INTERVAL WEEKDAY(%1$s) DAY".formatted(time);
                    case DAY, HOUR -> time;
                });
    }

    @Override
    public String concat(List<String> texts) {
        return "CONCAT(" + String.join(", ", texts) + ")";
    }

    @Override
    public String toText(String number) {
        return "CAST(" + number + " AS CHAR)";
    }

    @Override
    public String plusDays(String date, String count) {
        return "(%s + INTERVAL %s DAY)".formatted(date, count);
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "FROM_UNIXTIME(" + seconds + ")";
    }

    /** The function gives NULL beyond the range of a {@code TIMESTAMP}, so there the day starts as in UTC. */
    @Override
    public String toUnixTime(LocalDate day) {
        return day.getYear() > 1970 && day.getYear() < 2038
                ? "UNIX_TIMESTAMP(DATE '" + day + "')"
                : "(" + day.atStartOfDay().toEpochSecond(ZoneOffset.UTC) + ")";
    }

    @Override
    public String daysBetween(String from, String to) {
        return "DATEDIFF(%s, %s)".formatted(to, from);
    }
}
