package dev.nlsql.engine.internal.ask.verified;

import dev.nlsql.engine.internal.ask.slots.SlotValues;
import dev.nlsql.engine.internal.support.dates.BusinessCalendar;
import dev.nlsql.engine.internal.support.dates.PeriodPhrase;
import dev.nlsql.engine.internal.support.dates.PeriodReader;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The kind of value that a slot takes. */
sealed interface SlotType {
    /** Returns the phrase that users are shown. */
    String description();

    /** Returns a value to check the SQL with. It never comes from a row, since a message may show it. */
    @Nullable
    Object example();

    /** A slot whose value is read from the question alone. */
    enum Scalar implements SlotType {
        NUMBER("a number", 1),
        /** SQLite takes a negative limit for none. */
        COUNT("a whole number", 1),
        DATE("a date", LocalDate.EPOCH),
        /** For a column that keeps its dates as text. */
        DATE_TEXT("a date", LocalDate.EPOCH.toString()),
        /** The phrase of a {@code DURING}. */
        PERIOD("a period", "last month"),
        /** The unit of a {@code PERIOD_START} or a {@code date_trunc}. */
        TIME_UNIT("a unit of time", "month");

        private final String description;

        @SuppressWarnings("ImmutableEnumChecker")
        private final Object example;

        Scalar(String description, Object example) {
            this.description = description;
            this.example = example;
        }

        Optional<?> parse(String text) {
            return switch (this) {
                case NUMBER -> SlotValues.parseNumber(text);
                case COUNT ->
                    SlotValues.parseNumber(text).filter(number -> !text.startsWith("-") && !text.contains("."));
                case DATE -> SlotValues.parseDate(text);
                // Whether words are a period does not depend on the day or on the calendar.
                case PERIOD ->
                    new PeriodReader(LocalDate.EPOCH, BusinessCalendar.STANDARD)
                            .parse(text)
                            .map(PeriodPhrase::text);
                case TIME_UNIT -> SlotValues.parseTimeUnit(text);
                case DATE_TEXT -> SlotValues.parseDate(text).map(LocalDate::toString);
            };
        }

        @Override
        public String description() {
            return description;
        }

        @Override
        public Object example() {
            return example;
        }
    }

    /** A slot for a value that is stored in one of the targets. */
    record Stored(List<Target> targets) implements SlotType {
        @Override
        public String description() {
            return targets.stream().map(Target::name).distinct().collect(Collectors.joining(" or ", "a value of ", ""));
        }

        @Override
        public @Nullable Object example() {
            return null;
        }
    }

    /**
     * What a slot is compared with: a column, or an expression over one table.
     *
     * @param from the table, under the name that the expression knows it by
     * @param labels its values, if it is an enum
     */
    record Target(String name, String expression, String from, List<String> labels) {
        String typeQuery() {
            return select(false, expression + " IS NOT NULL");
        }

        String select(boolean distinct, String condition) {
            return "SELECT " + (distinct ? "DISTINCT " : "") + expression + " FROM " + from + " WHERE " + condition;
        }
    }
}
