package dev.nlsql.engine.internal.warehouse.dialect.redshift;

import dev.nlsql.engine.internal.warehouse.dialect.DateaddSyntax;
import java.time.LocalDate;

/** Redshift's dates. It adds no interval of months to a column. */
final class RedshiftDates extends DateaddSyntax {
    @Override
    public String weekday(String date) {
        return "TRIM(TO_CHAR(" + date + ", 'Day'))";
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "(TIMESTAMPTZ '1970-01-01 00:00:00+00' + (%s) * INTERVAL '1 second')".formatted(seconds);
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "CAST(EXTRACT(EPOCH FROM TIMESTAMPTZ '" + day + "' AT TIME ZONE 'UTC') AS bigint)";
    }
}
