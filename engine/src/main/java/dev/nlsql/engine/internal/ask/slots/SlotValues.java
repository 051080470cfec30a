package dev.nlsql.engine.internal.ask.slots;

import dev.nlsql.engine.internal.warehouse.BoundSql;
import dev.nlsql.engine.internal.warehouse.dialect.Dialect;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses numbers and dates in the spellings that mean the same to everybody, and binds them. */
public final class SlotValues {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d{1,18})?");

    /** "1.500" is one and a half to some readers, and fifteen hundred to others. */
    private static final Pattern AMBIGUOUS_NUMBER = Pattern.compile("-?[1-9]\\d{0,2}\\.\\d{3}");

    private static final List<DateTimeFormatter> DATE_FORMATS = Stream.of(
                    "uuuu-MM-dd", "d MMMM uuuu", "d MMM uuuu", "MMMM d[,] uuuu", "MMM d[,] uuuu", "uuuu年M月d日")
            .map(pattern -> new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    .toFormatter(Locale.ENGLISH)
                    .withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private static final Pattern TIME_UNIT = Pattern.compile("(day|week|month|quarter|year)(?:s|ly)?");

    private SlotValues() {}

    /** Returns the narrowest type, as the warehouse types a literal: PostgreSQL cannot add a bigint to a date. */
    public static Optional<Object> parseNumber(String text) {
        if (!NUMBER.matcher(text).matches() || AMBIGUOUS_NUMBER.matcher(text).matches()) {
            return Optional.empty();
        }
        if (text.contains(".")) {
            return Optional.of(new BigDecimal(text));
        }
        long whole = Long.parseLong(text);
        return whole == (int) whole ? Optional.of((int) whole) : Optional.of(whole);
    }

    public static Optional<LocalDate> parseDate(String text) {
        for (DateTimeFormatter format : DATE_FORMATS) {
            try {
                return Optional.of(LocalDate.parse(text, format))
                        .filter(date -> date.getYear() >= 1 && date.getYear() <= 9999);
            } catch (DateTimeParseException anotherSpelling) {
                // The next may fit.
            }
        }
        return Optional.empty();
    }

    /** Reads "month", "months" or "monthly" as the unit that {@code PERIOD_START} and {@code date_trunc} take. */
    public static Optional<String> parseTimeUnit(String text) {
        Matcher unit = TIME_UNIT.matcher(text.strip().toLowerCase(Locale.ROOT).replace("daily", "day"));
        return unit.matches() ? Optional.of(unit.group(1)) : Optional.empty();
    }

    /** The label of an enum that a text means, in any letter case. Where there are no labels, any text stands. */
    public static Optional<String> toLabel(String text, List<String> labels) {
        return labels.isEmpty() || labels.contains(text)
                ? Optional.of(text)
                : labels.stream().filter(text::equalsIgnoreCase).findFirst();
    }

    public static BoundSql.Argument argument(@Nullable Object value, Dialect dialect) {
        return (statement, index) -> dialect.bind(statement, index, value);
    }
}
