package dev.nlsql.engine.internal.compile.periods;

import dev.nlsql.catalog.internal.sampling.EpochUnit;
import dev.nlsql.engine.internal.support.dates.CalendarPeriod.Unit;
import dev.nlsql.engine.internal.warehouse.dialect.DateSyntax;
import dev.nlsql.engine.internal.warehouse.dialect.SqlLanguage;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** How a value holds a time. A range is written in the value's own form wherever that sorts, so that an index serves. */
sealed interface StoredTime {
    /** The least value that lies in a day. */
    String firstValue(LocalDate day, SqlLanguage language);

    /** The value as a date or a timestamp. */
    String toTime(String value, DateSyntax dates);

    /** What is compared with {@link #firstValue}. */
    default String toComparable(String value, DateSyntax dates) {
        return value;
    }

    /** The shortest period that it tells apart. */
    default Unit grain() {
        return Unit.DAY;
    }

    /** A date or a timestamp. */
    record Temporal(boolean zoned) implements StoredTime {
        @Override
        public String firstValue(LocalDate day, SqlLanguage language) {
            return language.comparableDay(day);
        }

        @Override
        public String toTime(String value, DateSyntax dates) {
            return zoned ? dates.inSessionZone(value) : value;
        }
    }

    /** Text of no known format, which the warehouse converts, or fails on. */
    record UnknownText() implements StoredTime {
        @Override
        public String firstValue(LocalDate day, SqlLanguage language) {
            return language.literal(day);
        }

        @Override
        public String toTime(String value, DateSyntax dates) {
            return dates.toDate(value);
        }

        @Override
        public String toComparable(String value, DateSyntax dates) {
            return toTime(value, dates);
        }
    }

    record UnixTime(EpochUnit unit) implements StoredTime {
        @Override
        public String firstValue(LocalDate day, SqlLanguage language) {
            return language.dates().toUnixTime(day) + (unit == EpochUnit.SECONDS ? "" : " * " + unit.perSecond());
        }

        /** The fraction of a second is dropped first, since rounding it could reach the next day. */
        @Override
        public String toTime(String value, DateSyntax dates) {
            return dates.fromUnixTime(
                    unit == EpochUnit.SECONDS
                            ? value
                            : "(%s - %s) / %d"
                                    .formatted(value, dates.remainder(value, unit.perSecond()), unit.perSecond()));
        }
    }

    /** Text or an integer that starts with a date in a layout such as {@code YYYY-MM-DD}, {@code YYYYMM} or {@code YYYY}. */
    record Digits(String layout, boolean number) implements StoredTime {
        static final String ISO = "YYYY-MM-DD";

        @Override
        public String firstValue(LocalDate day, SqlLanguage language) {
            if (!sorts()) {
                return language.literal(day);
            }
            String digits = DateTimeFormatter.ofPattern(layout.replace('Y', 'u').replace('D', 'd'), Locale.ROOT)
                    .format(day);
            return number ? digits : language.literal(digits);
        }

        @Override
        public String toTime(String value, DateSyntax dates) {
            String text = number ? dates.toText(value) : value;
            return dates.toDate(
                    layout.equals(ISO)
                            ? field(text, ISO)
                            : dates.concat(
                                    List.of(field(text, "YYYY"), "'-'", field(text, "MM"), "'-'", field(text, "DD"))));
        }

        private String field(String text, String letters) {
            return layout.contains(letters)
                    ? "substr(%s, %d, %d)".formatted(text, layout.indexOf(letters) + 1, letters.length())
                    : "'01'";
        }

        @Override
        public String toComparable(String value, DateSyntax dates) {
            return sorts() ? value : toTime(value, dates);
        }

        private boolean sorts() {
            return layout.startsWith("YYYY");
        }

        @Override
        public Unit grain() {
            return layout.contains("DD") ? Unit.DAY : layout.contains("MM") ? Unit.MONTH : Unit.YEAR;
        }
    }
}
