package dev.nlsql.engine.internal.warehouse.dialect.spark;

import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import java.time.LocalDate;

/** Spark's dates. Every function reads a timestamp in the session's zone. */
final class SparkDates extends DateSyntax {
    @Override
    public String plusDays(String date, String count) {
        return "date_add(%s, CAST(%s AS INT))".formatted(date, count);
    }

    @Override
    public String daysBetween(String from, String to) {
        return "datediff(%s, %s)".formatted(to, from);
    }

    @Override
    public String weekday(String date) {
        return "date_format(" + date + ", 'EEEE')";
    }

    @Override
    public String fromUnixTime(String seconds) {
        return "timestamp_seconds(floor(" + seconds + "))";
    }

    @Override
    public String toUnixTime(LocalDate day) {
        return "unix_seconds(TIMESTAMP '" + day + " 00:00:00')";
    }
}
