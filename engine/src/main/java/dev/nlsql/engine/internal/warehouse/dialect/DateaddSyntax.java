package dev.nlsql.engine.internal.warehouse.dialect;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import java.util.Locale;

/** The dates of a warehouse that moves them with {@code DATEADD(unit, count, date)}. */
public abstract class DateaddSyntax extends DateSyntax {
    @Override
    public String plus(String time, long count, Unit unit) {
        return toDate("DATEADD(%s, %d, %s)".formatted(unit.name().toLowerCase(Locale.ROOT), count, time));
    }

    @Override
    public String plusDays(String date, String count) {
        return toDate("DATEADD(day, %s, %s)".formatted(count, date));
    }
}
