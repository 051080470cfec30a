package dev.nlsql.engine.internal.warehouse.dialect.sqlserver;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateaddSyntax;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;

/** SQL Server's dates. A session has no zone, so Unix times are read in UTC. {@code DATETRUNC} came only in 2022. */
final class SqlServerDates extends DateaddSyntax {
    @Override
    public String startOf(Unit unit, String time) {
        return switch (unit) {
            case YEAR -> "DATEFROMPARTS(YEAR(%s), 1, 1)".formatted(time);
            case QUARTER -> "DATEFROMPARTS(YEAR(%1$s), DATEPART(quarter, %1$s) * 3 - 2, 1)".formatted(time);
            case MONTH -> "DATEFROMPARTS(YEAR(%1$s), MONTH(%1$s), 1)".formatted(time);
            // That date is a Monday, whatever DATEFIRST says.
            case WEEK ->
                "DATEADD(day, -(DATEDIFF(day, CAST('0001-01-01' AS date), %1$s) %% 7), %1$s)".formatted(toDate(time));
            case DAY, HOUR -> toDate(time);
        };
    }

    @Override
    public String weekday(String date) {
        return "DATENAME(weekday, " + date + ")";
    }

    @Override
    public String concat(List<String> texts) {
        return "(" + String.join(" + ", texts) + ")";
    }

    /** The count must fit an {@code int}, so it is of minutes, which is enough to find the day. */
    @Override
    public String fromUnixTime(String seconds) {
        return "DATEADD(minute, FLOOR((%s) / 60), CAST('1970-01-01' AS datetime2))".formatted(seconds);
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "CAST(" + day.atStartOfDay().toEpochSecond(ZoneOffset.UTC) + " AS bigint)";
    }

    /** Without the casts, a {@code datetimeoffset} would count by its date in UTC. */
    @Override
    public String daysBetween(String from, String to) {
        return "DATEDIFF(day, %s, %s)".formatted(toDate(from), toDate(to));
    }
}
