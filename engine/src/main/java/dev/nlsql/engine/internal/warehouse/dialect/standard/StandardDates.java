package dev.nlsql.engine.internal.warehouse.dialect.standard;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;
import java.time.ZoneId;

/** Dates in standard SQL, which has neither {@code date_trunc} nor weekdays. The session's zone is taken to be the JVM's. */
final class StandardDates extends DateSyntax {
    @Override
    public String startOf(Unit unit, String time) {
        String day = toDate(time);
        String month = "%s - (EXTRACT(DAY FROM %s) - 1) * INTERVAL '1' DAY".formatted(day, time);
        return switch (unit) {
            case YEAR -> "(%s - (EXTRACT(MONTH FROM %s) - 1) * INTERVAL '1' MONTH)".formatted(month, time);
            case QUARTER -> "(%s - MOD(EXTRACT(MONTH FROM %s) - 1, 3) * INTERVAL '1' MONTH)".formatted(month, time);
            case MONTH -> "(" + month + ")";
            // That date is a Monday.
            case WEEK ->
                "(%1$s - MOD(EXTRACT(DAY FROM %1$s - DATE '1601-01-01'), 7) * INTERVAL '1' DAY)".formatted(day);
            case DAY, HOUR -> day;
        };
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "CAST(TIMESTAMP WITH TIME ZONE '1970-01-01 00:00:00+00:00' + (%s) * INTERVAL '1' SECOND AS TIMESTAMP)"
                .formatted(seconds);
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "CAST(" + day.atStartOfDay(ZoneId.systemDefault()).toEpochSecond() + " AS BIGINT)";
    }

    @Override
    public String daysBetween(String from, String to) {
        return "EXTRACT(DAY FROM %s - %s)".formatted(toDate(to), toDate(from));
    }
}
