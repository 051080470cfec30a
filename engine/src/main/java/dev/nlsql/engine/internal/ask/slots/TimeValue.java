package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.support.dates.DateRange;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value that is a time: some whole days, or a moment within one. */
public sealed interface TimeValue {
    /** A date, perhaps with a time of day and an offset, as both SQL and a parameter write them. */
    Pattern ISO =
            Pattern.compile("(?<date>\\d{4}-\\d\\d-\\d\\d)(?:[ T](?<time>\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)"
                    + "(?<zone>Z| UTC| ?[-+]\\d\\d(?::?\\d\\d)?)?)?");

    record Days(DateRange range) implements TimeValue {
        static Days of(LocalDate day) {
            return new Days(new DateRange(day, day.plusDays(1)));
        }

        Optional<LocalDate> onlyDay() {
            return Optional.ofNullable(range.start())
                    .filter(day -> day.plusDays(1).equals(range.end()));
        }
    }

    record Moment(LocalDateTime time, @Nullable ZoneOffset offset) implements TimeValue {
        /** Many tools end a range of days so. */
        boolean endsDay() {
            return time.toLocalTime().isAfter(LocalTime.of(23, 59, 58, 999_999_999));
        }

        LocalDateTime at(@Nullable ZoneOffset other) {
            return offset == null || other == null
                    ? time
                    : time.atOffset(offset).withOffsetSameInstant(other).toLocalDateTime();
        }

        /** For {@link SqlLanguage#literal}. */
        public Temporal toTemporal() {
            return offset == null ? time : time.atOffset(offset);
        }
    }

    /** Reads a date, a timestamp or a period. A midnight is its day. */
    static Optional<TimeValue> parse(String text, PeriodReader periods) {
        return isSqlTime(text)
                ? parseMoment(text)
                        .map(moment -> moment.time.toLocalTime().equals(LocalTime.MIDNIGHT)
                                ? Days.of(moment.time.toLocalDate())
                                : moment)
                : periods.parse(text).map(period -> new Days(period.range()));
    }

    static boolean isSqlTime(String text) {
        return ISO.matcher(text).matches();
    }

    /** Reads a date as its midnight. */
    static Optional<Moment> parseMoment(String text) {
        Matcher parts = ISO.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            LocalTime time = LocalTime.parse(Objects.requireNonNullElse(parts.group("time"), "00:00"));
            String zone = parts.group("zone");
            return Optional.of(new Moment(
                            LocalDate.parse(parts.group("date")).atTime(time),
                            zone == null ? null : ZoneOffset.of(zone.strip().replace("UTC", "Z"))))
                    .filter(moment -> moment.time.getYear() > 0);
        } catch (DateTimeException noSuchTime) {
            return Optional.empty();
        }
    }
}
