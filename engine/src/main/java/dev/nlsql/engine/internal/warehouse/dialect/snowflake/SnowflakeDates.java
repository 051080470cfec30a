package dev.nlsql.engine.internal.warehouse.dialect.snowflake;

import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateaddSyntax;
import java.time.LocalDate;

/** Snowflake's dates. */
final class SnowflakeDates extends DateaddSyntax {
    /** The week of {@code DATE_TRUNC} depends on a parameter. */
    @Override
    public String startOf(Unit unit, String time) {
        return unit == Unit.WEEK ? plusDays(toDate(time), "1 - DAYOFWEEKISO(" + time + ")") : super.startOf(unit, time);
    }

    @Override
    public String inSessionZone(String time) {
        return "CAST(" + time + " AS TIMESTAMP_LTZ)";
    }

    /** {@code DAYNAME} gives three letters. */
    @Override
    public String weekday(String date) {
        return "DECODE(DAYOFWEEKISO(" + date
                + "), 1, 'Monday', 2, 'Tuesday', 3, 'Wednesday', 4, 'Thursday', 5, 'Friday',"
                + " 6, 'Saturday', 7, 'Sunday')";
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "TO_TIMESTAMP_LTZ(" + seconds + ")";
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "DATE_PART(epoch_second, CAST('" + day + "' AS TIMESTAMP_LTZ))";
    }
}
