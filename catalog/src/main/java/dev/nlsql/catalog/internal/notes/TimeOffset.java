package dev.nlsql.catalog.internal.notes;

import dev.nlsql.catalog.internal.notes.Accumulation.Unit;
import java.util.Locale;
import java.util.Optional;

/**
 * The earlier time from which a metric takes its value.
 *
 * @param count how many units earlier, or 0 for the start of the unit
 */
public record TimeOffset(int count, Unit unit) {
    /** Reads "1 month" or "start of month". */
    public static Optional<TimeOffset> parse(String text) {
        String words = text.strip().toLowerCase(Locale.ROOT);
        boolean toStart = words.startsWith("start of ");
        return Accumulation.parse(toStart ? words.replace("start of", "1") : words)
                .filter(Accumulation.Trailing.class::isInstance)
                .map(Accumulation.Trailing.class::cast)
                .map(length -> new TimeOffset(toStart ? 0 : length.count(), length.unit()));
    }

    public boolean isToStart() {
        return count == 0;
    }

    public String describe() {
        return isToStart()
                ? "at the start of the " + unit.word()
                : new Accumulation.Trailing(count, unit).text() + " earlier";
    }
}
