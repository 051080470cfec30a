package dev.nlsql.engine.internal.analysis.cause;

import static java.util.Objects.requireNonNull;

import dev.nlsql.engine.internal.support.dates.DateRange;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The time from {@code start} until, and without, {@code end}, and what the user is told that it is. */
record Interval(LocalDateTime start, LocalDateTime end, String name) {
    static Interval of(DateRange days) {
        return of(requireNonNull(days.start()), requireNonNull(days.end()));
    }

    static Interval of(LocalDate start, LocalDate end) {
        String name = start.getDayOfMonth() == 1 && start.plusMonths(1).equals(end)
                ? DateTimeFormatter.ofPattern("MMMM u", Locale.ENGLISH).format(start)
                : new DateRange(start, end).describe();
        return new Interval(start.atStartOfDay(), end.atStartOfDay(), name);
    }

    DateRange days() {
        return new DateRange(start.toLocalDate(), end.toLocalDate());
    }

    double seconds() {
        return (double) Duration.between(start, end).toSeconds();
    }

    boolean isWholeDays() {
        return start.toLocalTime().equals(LocalTime.MIDNIGHT)
                && end.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    /** Reaches from the earlier start to the later end. */
    Interval span(Interval other) {
        return new Interval(
                start.isBefore(other.start) ? start : other.start, end.isAfter(other.end) ? end : other.end, name);
    }

    boolean contains(Interval other) {
        return !other.start.isBefore(start) && !other.end.isAfter(end);
    }

    boolean overlaps(Interval other) {
        return other.start.isBefore(end) && start.isBefore(other.end);
    }
}
