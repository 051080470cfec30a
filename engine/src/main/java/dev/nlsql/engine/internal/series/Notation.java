package dev.nlsql.engine.internal.series;

import com.google.common.primitives.Longs;
import dev.nlsql.engine.internal.grid.Grid;
import java.sql.JDBCType;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How a column spells its periods. Periods that are worked out are spelled the same way, so that they join it. */
public final class Notation {
    private static final List<DateTimeFormatter> TEXTS = Stream.of(
                    "uuuu-MM-dd",
                    "uuuu-MM",
                    "uuuu",
                    "uuuu-MM-dd HH:mm:ss",
                    "uuuu-MM-dd'T'HH:mm:ss",
                    "uuuu-MM-dd HH:mm:ss.SSS",
                    "uuuu-MM-dd'T'HH:mm:ss'Z'",
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'",
                    "uuuu-MM-dd HH:mm",
                    "uuuu-MM-dd'T'HH:mm",
                    "uuuu-MM-dd HH",
                    "uuuu/MM/dd",
                    "uuuu/MM",
                    "uuuu-'Q'Q",
                    "uuuu 'Q'Q",
                    "uuuu'Q'Q",
                    "YYYY-'W'ww",
                    "uuuuMM",
                    "uuuuMMdd")
            .map(Notation::formatter)
            .toList();
    private static final Pattern CALENDAR_NUMBER = Pattern.compile("(19|20)\\d\\d(\\d\\d){0,2}");
    private static final Notation DATES = new Notation(JDBCType.DATE, null);
    private static final Notation MOMENTS = new Notation(JDBCType.TIMESTAMP, null);

    /** Periods that are merely numbered. They are held as that many seconds from 1970. */
    private static final Notation ORDINALS = new Notation(JDBCType.BIGINT, null);

    private final JDBCType type;
    private final @Nullable DateTimeFormatter format;

    private Notation(JDBCType type, @Nullable DateTimeFormatter format) {
        this.type = type;
        this.format = format;
    }

    private static DateTimeFormatter formatter(String pattern) {
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().appendPattern(pattern);
        if (pattern.contains("w")) {
            builder.parseDefaulting(ChronoField.DAY_OF_WEEK, 1);
        } else if (pattern.contains("Q")) {
            builder.parseDefaulting(IsoFields.DAY_OF_QUARTER, 1);
        } else {
            builder.parseDefaulting(ChronoField.MONTH_OF_YEAR, 1).parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        }
        // Britain numbers weeks as ISO 8601 does.
        return builder.parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
                .toFormatter(Locale.UK)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** The notation that reads every value but NULL, if there is one. */
    public static Optional<Notation> of(List<@Nullable Object> column) {
        List<Object> values =
                column.stream().filter(Objects::nonNull).distinct().toList();
        if (values.isEmpty()) {
            return Optional.empty();
        }
        return Stream.of(
                        Stream.of(DATES, MOMENTS),
                        TEXTS.stream().map(format -> new Notation(JDBCType.VARCHAR, format)),
                        TEXTS.stream().map(format -> new Notation(JDBCType.BIGINT, format)),
                        Stream.of(ORDINALS))
                .flatMap(notations -> notations)
                .filter(notation -> values.stream().allMatch(value -> notation.read(value) != null))
                .findFirst();
    }

    /** A period as somebody typed it, in any notation. */
    Optional<LocalDateTime> typed(String text) {
        if (!isCalendar()) {
            return Optional.ofNullable(Longs.tryParse(text)).map(this::read);
        }
        return of(List.of(text)).map(notation -> notation.read(text));
    }

    /** Null for a value that is not in this notation. */
    public @Nullable LocalDateTime read(@Nullable Object value) {
        if (value instanceof LocalDate date) {
            return type == JDBCType.DATE || type == JDBCType.TIMESTAMP ? date.atStartOfDay() : null;
        } else if (value instanceof LocalDateTime time) {
            return type == JDBCType.TIMESTAMP ? time : null;
        } else if (value instanceof String text && type == JDBCType.VARCHAR) {
            return parse(text);
        } else if (value instanceof Number number && type == JDBCType.BIGINT && isWhole(number.doubleValue())) {
            String digits = Long.toString(number.longValue());
            return format == null
                    ? LocalDateTime.ofEpochSecond(number.longValue(), 0, ZoneOffset.UTC)
                    : CALENDAR_NUMBER.matcher(digits).matches() ? parse(digits) : null;
        }
        return null;
    }

    private static boolean isWhole(double number) {
        return number == Math.rint(number) && Math.abs(number) < 1e15;
    }

    private @Nullable LocalDateTime parse(String text) {
        try {
            return LocalDateTime.parse(text, Objects.requireNonNull(format));
        } catch (DateTimeParseException inAnotherNotation) {
            return null;
        }
    }

    /** A value of {@link #type}. */
    public Object write(LocalDateTime time) {
        if (format != null) {
            String text = format.format(time);
            return type == JDBCType.VARCHAR ? text : (Object) Long.valueOf(text);
        }
        return switch (type) {
            case DATE -> time.toLocalDate();
            case TIMESTAMP -> time;
            default -> time.toEpochSecond(ZoneOffset.UTC);
        };
    }

    /** For a message. */
    public String show(LocalDateTime time) {
        return Grid.text(write(time));
    }

    public JDBCType type() {
        return type;
    }

    public boolean isCalendar() {
        return type != JDBCType.BIGINT || format != null;
    }
}
