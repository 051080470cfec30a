package dev.nlsql.engine.internal.warehouse.dialect.trino;

import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;

/** Trino's dates. */
final class TrinoDates extends DateSyntax {
    /** Each value keeps a zone of its own, by which it would be truncated. */
    @Override
    public String inSessionZone(String time) {
        return "at_timezone(" + time + ", current_timezone())";
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "from_unixtime(" + seconds + ")";
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "CAST(to_unixtime(with_timezone(TIMESTAMP '" + day + " 00:00:00', current_timezone())) AS bigint)";
    }

    @Override
    public String weekday(String date) {
        return "date_format(CAST(" + date + " AS TIMESTAMP), '%W')";
    }

    @Override
    public String daysBetween(String from, String to) {
        return "date_diff('day', %s, %s)".formatted(toDate(from), toDate(to));
    }
}
