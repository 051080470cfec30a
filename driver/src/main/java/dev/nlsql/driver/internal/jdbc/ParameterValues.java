package dev.nlsql.driver.internal.jdbc;

import dev.nlsql.engine.ErrorCode;
import dev.nlsql.engine.internal.ask.question.ParameterValue;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Clob;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a client binds to a parameter of a text. Tools send a date in many classes, and all get one spelling.
 *
 * @param zone the time zone in which a JDBC date or time is meant, if the caller gave one
 */
@SuppressWarnings("JavaUtilDate") // JDBC's setters take them.
record ParameterValues(int index, @Nullable Calendar zone) {
    /** Past this a number is written with its exponent, since 1E+999999999 in digits would fill the heap. */
    private static final int MAX_ZEROS = 1_000;

    ParameterValue read(@Nullable Object value) throws SQLException {
        if (value == null) {
            return ParameterValue.ALL;
        } else if (value instanceof Array array) {
            return read(array.getArray());
        } else if (value instanceof Collection<?> items) {
            return readList(items);
        } else if (value.getClass().isArray() && !(value instanceof byte[] || value instanceof char[])) {
            return readList(IntStream.range(0, java.lang.reflect.Array.getLength(value))
                    .mapToObj(i -> java.lang.reflect.Array.get(value, i))
                    .toList());
        }
        return readOne(inZone(value));
    }

    /** A NULL among the items equals nothing, as in SQL. */
    private ParameterValue readList(Collection<?> values) throws SQLException {
        List<String> items = new ArrayList<>();
        boolean typed = true;
        for (Object value : values.stream().filter(Objects::nonNull).toList()) {
            ParameterValue item = readOne(inZone(value));
            items.add(item.text());
            typed &= item.typed();
        }
        return items.isEmpty() ? ParameterValue.ALL : ParameterValue.of(List.copyOf(items), typed);
    }

    private ParameterValue readOne(Object value) throws SQLException {
        if (value instanceof Reader reader) {
            return ParameterValue.ofText(ParameterCopies.readText(reader, ParameterCopies.UNKNOWN_LENGTH));
        } else if (value instanceof Clob clob) {
            return readOne(clob.getCharacterStream());
        } else if (value instanceof CharSequence || value instanceof Character || value instanceof UUID) {
            return ParameterValue.ofText(value.toString());
        } else if (value instanceof BigDecimal number) {
            return ParameterValue.of(List.of(digits(number)), true);
        } else if (value instanceof Number
                || value instanceof Boolean
                || value instanceof java.util.Date
                || value instanceof TemporalAccessor) {
            return new ParameterValue(List.of(spell(value)), true, value.toString());
        }
        throw ErrorCode.UNSUPPORTED.error("Parameter " + index + " cannot be a "
                + value.getClass().getSimpleName() + "; bind a string, a number, a date or a list of them.");
    }

    private static String digits(BigDecimal number) {
        return Math.abs((long) number.scale()) > MAX_ZEROS ? number.toString() : number.toPlainString();
    }

    /** A midnight is its date. */
    private static String spell(Object value) {
        if ((value instanceof Double || value instanceof Float) && Double.isFinite(((Number) value).doubleValue())) {
            return digits(new BigDecimal(value.toString()).stripTrailingZeros());
        } else if (value instanceof Timestamp time) {
            return spell(time.toLocalDateTime());
        } else if (value instanceof java.util.Date date && !(date instanceof Date || date instanceof Time)) {
            return spell(new Timestamp(date.getTime()));
        } else if (value instanceof Instant instant) {
            ZonedDateTime local = instant.atZone(ZoneId.systemDefault());
            return spell(isMidnight(local.toLocalDateTime()) ? local : instant.atOffset(ZoneOffset.UTC));
        } else if (value instanceof ZonedDateTime time) {
            return spell(time.toOffsetDateTime());
        } else if (value instanceof OffsetDateTime time) {
            LocalDateTime local = time.toLocalDateTime();
            return spell(local) + (isMidnight(local) ? "" : time.getOffset());
        } else if (value instanceof LocalDateTime time) {
            return time.toLocalDate() + (isMidnight(time) ? "" : " " + DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        }
        return value.toString();
    }

    private static boolean isMidnight(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT);
    }

    private Object inZone(Object value) {
        if (zone == null || !(value instanceof java.util.Date date)) {
            return value;
        }
        Instant instant = date instanceof Timestamp exact ? exact.toInstant() : Instant.ofEpochMilli(date.getTime());
        LocalDateTime local =
                LocalDateTime.ofInstant(instant, zone.getTimeZone().toZoneId());
        if (date instanceof Date) {
            return local.toLocalDate();
        }
        return date instanceof Time ? local.toLocalTime() : local;
    }
}
